metrics:
  type: stock_news.datasets.table.TableDataset
  filepath: ${parameter:output_dir}/08_reporting/tables/metrics.parquet
  csv:
    filepath: ${parameter:output_dir}/08_reporting/metrics.csv
  metadata: {kedro-viz: {layer: reporting}}

model_comparisons:
  type: stock_news.datasets.table.TableDataset
  filepath: ${parameter:output_dir}/08_reporting/tables/model_comparisons.parquet
  csv:
    filepath: ${parameter:output_dir}/08_reporting/model_comparisons.csv
  metadata: {kedro-viz: {layer: reporting}}

news_verdict:
  type: stock_news.datasets.table.TableDataset
  filepath: ${parameter:output_dir}/08_reporting/tables/news_verdict.parquet
  csv:
    filepath: ${parameter:output_dir}/08_reporting/news_verdict.csv
  metadata: {kedro-viz: {layer: reporting}}

confidence_curves:
  type: stock_news.datasets.table.TableDataset
  filepath: ${parameter:output_dir}/08_reporting/tables/confidence_curves.parquet
  metadata: {kedro-viz: {layer: reporting}}

daily_ic:
  type: stock_news.datasets.table.TableDataset
  filepath: ${parameter:output_dir}/08_reporting/tables/daily_ic.parquet
  metadata: {kedro-viz: {layer: reporting}}
