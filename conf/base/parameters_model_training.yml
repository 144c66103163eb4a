dnn:
  features: [price, keywords, polarity, categories, tone]
  window: 5  # trading days of prices
  layers: [1024, 1024, 1024]
  epochs: 50
  patience: 3  # checks without a better validation loss; one each epoch, or each 100 steps
  batch_size: 200
  learning_rate: 0.0003
  max_rows: 300000  # a random sample, where the training period has more

lstm:
  size: 32
  input_size: 1  # closes in a window
  steps: 30  # windows that it reads
  epochs: 50
  patience: 3
  batch_size: 256
  learning_rate: 0.003
  max_rows: 100000

svr:
  window: 15
  penalty: 0.1  # C
  epsilon: 0.5  # in standard deviations of the stock's daily return
  max_rows: 1500  # each stock's latest training days
