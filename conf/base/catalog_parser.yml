parser_model:
  type: stock_news.datasets.parser_model.ParserModelDataset
  metadata:
    kedro-viz:
      layer: raw
