graph_edges:
  type: stock_news.datasets.table.TableDataset
  filepath: ${parameter:output_dir}/08_reporting/tables/graph_edges.parquet
  optional: true
  metadata: {kedro-viz: {layer: reporting}}

graph_coverage:
  type: stock_news.datasets.table.TableDataset
  filepath: ${parameter:output_dir}/08_reporting/tables/graph_coverage.parquet
  optional: true
  metadata: {kedro-viz: {layer: reporting}}
