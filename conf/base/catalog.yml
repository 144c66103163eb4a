# What the stages share. Each stage's own datasets are in catalog_<stage>.yml.

panel:
  type: stock_news.datasets.state.PanelDataset
  filepath: ${parameter:output_dir}/03_primary/panel.safetensors
  metadata: {kedro-viz: {layer: primary}}

feed:
  type: stock_news.datasets.table.TableDataset
  filepath: ${parameter:output_dir}/03_primary/feed.parquet
  metadata: {kedro-viz: {layer: primary}}

split:
  type: stock_news.datasets.state.SplitDataset
  filepath: ${parameter:output_dir}/03_primary/split.json
  metadata: {kedro-viz: {layer: primary}}

mentions:
  type: stock_news.datasets.table.TableDataset
  filepath: ${parameter:output_dir}/03_primary/mentions.parquet
  compressed: false
  metadata: {kedro-viz: {layer: primary}}

news_days:
  type: stock_news.datasets.table.TableDataset
  filepath: ${parameter:output_dir}/03_primary/news_days.parquet
  categories: [ticker]
  metadata: {kedro-viz: {layer: primary}}

text_cache:
  type: stock_news.datasets.text_cache.TextCacheDataset
  path: ${parameter:output_dir}/cache

"{name}_model":
  type: stock_news.datasets.state.StateDataset
  filepath: ${parameter:output_dir}/06_models/{name}.safetensors
  metadata: {kedro-viz: {layer: models}}

"{name}_predictions":
  type: stock_news.datasets.table.TableDataset
  filepath: ${parameter:output_dir}/07_model_output/by_model/{name}.parquet
  optional: true
  categories: [ticker, target]
  metadata: {kedro-viz: {layer: model_output}}

predictions:
  type: stock_news.datasets.table.TableDataset
  filepath: ${parameter:output_dir}/07_model_output/predictions.parquet
  categories: [ticker, model, target, split]
  metadata: {kedro-viz: {layer: model_output}}

skipped_models:
  type: stock_news.datasets.table.TableDataset
  filepath: ${parameter:output_dir}/07_model_output/skipped_models.parquet
  metadata: {kedro-viz: {layer: model_output}}

# Anything else passes between nodes in memory, uncopied: nodes never change their inputs.
"{in_memory}":
  type: kedro.io.MemoryDataset
  copy_mode: assign
