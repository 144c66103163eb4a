# One column of `news`, which tells whether the market is simulated without loading the stories.
news_sources:
  type: pandas.ParquetDataset
  filepath: ${parameter:output_dir}/02_intermediate/news.parquet
  load_args: {columns: [source], read_dictionary: [source]}
  metadata: {kedro-viz: {layer: intermediate}}

report:
  type: stock_news.datasets.stored.TextDataset
  filepath: ${parameter:output_dir}/08_reporting/report.html
  metadata: {kedro-viz: {layer: reporting}}

"{name}_figure":
  type: stock_news.datasets.figure.FigureDataset
  filepath: ${parameter:output_dir}/08_reporting/figures/{name}.json
  metadata: {kedro-viz: {layer: reporting}}
