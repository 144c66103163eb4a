price_series:
  type: stock_news.datasets.state.StateDataset
  filepath: ${parameter:output_dir}/04_feature/price_series.safetensors
  metadata: {kedro-viz: {layer: feature}}
