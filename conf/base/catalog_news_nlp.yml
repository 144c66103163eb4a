news_counts:
  type: stock_news.datasets.state.StateDataset
  filepath: ${parameter:output_dir}/04_feature/news_counts.safetensors
  metadata: {kedro-viz: {layer: feature}}

keywords:
  type: stock_news.datasets.table.TableDataset
  filepath: ${parameter:output_dir}/08_reporting/tables/keywords.parquet
  optional: true
  metadata: {kedro-viz: {layer: reporting}}

categories:
  type: stock_news.datasets.table.TableDataset
  filepath: ${parameter:output_dir}/08_reporting/tables/categories.parquet
  optional: true
  metadata: {kedro-viz: {layer: reporting}}
