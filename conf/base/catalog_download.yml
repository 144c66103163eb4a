downloads:
  type: stock_news.datasets.vendors.dataset.DownloadDataset
  path: ${parameter:input_dir}
  credentials: alpaca
  metadata: {kedro-viz: {layer: raw}}
