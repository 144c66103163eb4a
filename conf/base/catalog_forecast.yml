forecast:
  type: stock_news.datasets.table.TableDataset
  filepath: ${parameter:output_dir}/07_model_output/forecast.parquet
  csv:
    filepath: ${parameter:output_dir}/07_model_output/forecast.csv
  optional: true
  metadata: {kedro-viz: {layer: model_output}}

learned_phrases:
  type: stock_news.datasets.table.TableDataset
  filepath: ${parameter:output_dir}/08_reporting/tables/learned_phrases.parquet
  optional: true
  metadata: {kedro-viz: {layer: reporting}}

audit_findings:
  type: stock_news.datasets.table.TableDataset
  filepath: ${parameter:output_dir}/08_reporting/tables/audit.parquet
  csv:
    filepath: ${parameter:output_dir}/08_reporting/audit.csv
  optional: true
  metadata: {kedro-viz: {layer: reporting}}

forecast_history:
  type: stock_news.datasets.history.ForecastHistoryDataset
  path: ${parameter:output_dir}/07_model_output/forecast_history
  metadata: {kedro-viz: {layer: model_output}}
