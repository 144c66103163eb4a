backtest_summary:
  type: stock_news.datasets.table.TableDataset
  filepath: ${parameter:output_dir}/08_reporting/tables/backtest_summary.parquet
  csv:
    filepath: ${parameter:output_dir}/08_reporting/backtest/summary.csv
  metadata: {kedro-viz: {layer: reporting}}

backtest_daily:
  type: stock_news.datasets.table.TableDataset
  filepath: ${parameter:output_dir}/08_reporting/tables/backtest_daily.parquet
  csv:
    filepath: ${parameter:output_dir}/08_reporting/backtest/daily.csv
  metadata: {kedro-viz: {layer: reporting}}

cost_sweep:
  type: stock_news.datasets.table.TableDataset
  filepath: ${parameter:output_dir}/08_reporting/tables/cost_sweep.parquet
  csv:
    filepath: ${parameter:output_dir}/08_reporting/backtest/cost_sweep.csv
  metadata: {kedro-viz: {layer: reporting}}

quantile_returns:
  type: stock_news.datasets.table.TableDataset
  filepath: ${parameter:output_dir}/08_reporting/tables/quantile_returns.parquet
  csv:
    filepath: ${parameter:output_dir}/08_reporting/backtest/quantile_returns.csv
  metadata: {kedro-viz: {layer: reporting}}

ic_decay:
  type: stock_news.datasets.table.TableDataset
  filepath: ${parameter:output_dir}/08_reporting/tables/ic_decay.parquet
  csv:
    filepath: ${parameter:output_dir}/08_reporting/backtest/ic_decay.csv
  metadata: {kedro-viz: {layer: reporting}}

event_study:
  type: stock_news.datasets.table.TableDataset
  filepath: ${parameter:output_dir}/08_reporting/tables/event_study.parquet
  csv:
    filepath: ${parameter:output_dir}/08_reporting/backtest/event_study.csv
  metadata: {kedro-viz: {layer: reporting}}
