study_peng:
  type: stock_news.datasets.table.TableDataset
  filepath: ${parameter:output_dir}/08_reporting/tables/study_peng.parquet
  csv:
    filepath: ${parameter:output_dir}/08_reporting/studies/peng.csv
  optional: true
  metadata: {kedro-viz: {layer: reporting}}

study_tipirisetty:
  type: stock_news.datasets.table.TableDataset
  filepath: ${parameter:output_dir}/08_reporting/tables/study_tipirisetty.parquet
  csv:
    filepath: ${parameter:output_dir}/08_reporting/studies/tipirisetty.csv
  optional: true
  metadata: {kedro-viz: {layer: reporting}}

study_ma:
  type: stock_news.datasets.table.TableDataset
  filepath: ${parameter:output_dir}/08_reporting/tables/study_ma.parquet
  csv:
    filepath: ${parameter:output_dir}/08_reporting/studies/ma.csv
  optional: true
  metadata: {kedro-viz: {layer: reporting}}

study_li:
  type: stock_news.datasets.table.TableDataset
  filepath: ${parameter:output_dir}/08_reporting/tables/study_li.parquet
  csv:
    filepath: ${parameter:output_dir}/08_reporting/studies/li.csv
  optional: true
  metadata: {kedro-viz: {layer: reporting}}

study_schumaker:
  type: stock_news.datasets.table.TableDataset
  filepath: ${parameter:output_dir}/08_reporting/tables/study_schumaker.parquet
  csv:
    filepath: ${parameter:output_dir}/08_reporting/studies/schumaker.csv
  optional: true
  metadata: {kedro-viz: {layer: reporting}}
