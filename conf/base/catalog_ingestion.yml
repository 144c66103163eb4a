# The input folder's files as they are, and the validated tables made from them.

_input: &input
  type: stock_news.datasets.input_table.InputTableDataset
  path: ${parameter:input_dir}
  metadata: {kedro-viz: {layer: raw}}

_table: &table
  type: stock_news.datasets.table.TableDataset
  metadata: {kedro-viz: {layer: intermediate}}

input_prices: {<<: *input, table: prices}
input_market: {<<: *input, table: market}
input_news: {<<: *input, table: news}
input_companies: {<<: *input, table: companies}
input_earnings: {<<: *input, table: earnings}
input_universe: {<<: *input, table: universe}
input_signals: {<<: *input, table: signals}
input_bars: {<<: *input, table: bars}

prices:
  <<: *table
  filepath: ${parameter:output_dir}/02_intermediate/prices.parquet
  validator: {class: stock_news.schemas.Prices, "on": [save]}

market:
  <<: *table
  filepath: ${parameter:output_dir}/02_intermediate/market.parquet
  validator: {class: stock_news.schemas.Prices, "on": [save]}

news:
  <<: *table
  filepath: ${parameter:output_dir}/02_intermediate/news.parquet
  compressed: false
  validator: {class: stock_news.schemas.News, "on": [save]}

headlines:
  <<: *table
  filepath: ${parameter:output_dir}/02_intermediate/headlines.parquet
  compressed: false

companies:
  <<: *table
  filepath: ${parameter:output_dir}/02_intermediate/companies.parquet
  validator: {class: stock_news.schemas.Companies, "on": [save]}

earnings:
  <<: *table
  filepath: ${parameter:output_dir}/02_intermediate/earnings.parquet
  validator: {class: stock_news.schemas.Earnings, "on": [save]}

universe:
  <<: *table
  filepath: ${parameter:output_dir}/02_intermediate/universe.parquet
  validator: {class: stock_news.schemas.Universe, "on": [save]}

signals:
  <<: *table
  filepath: ${parameter:output_dir}/02_intermediate/signals.parquet
  validator: {class: stock_news.schemas.Signals, "on": [save]}

bars:
  <<: *table
  filepath: ${parameter:output_dir}/02_intermediate/bars.parquet
  validator: {class: stock_news.schemas.Bars, "on": [save]}

data_quality:
  <<: *table
  filepath: ${parameter:output_dir}/02_intermediate/data_quality.parquet
  csv:
    filepath: ${parameter:output_dir}/08_reporting/data_quality.csv
