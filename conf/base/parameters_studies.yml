studies:
  # The stocks of every study that uses a few. Empty: each takes its `stocks` most mentioned in the
  # training period.
  tickers: []

  ma:
    stocks: 29
    neutral_band: 0.01  # a daily return within this of zero is neutral
    min_count: 5  # a feature seen less often in training is pruned
    bigrams: false
    sigma: 2.0  # of MaxEnt's Gaussian prior
    months: 30  # as published, the span from which one month at a time is left out
    top_features: 5  # listed for each stock and direction

  li:
    stocks: 20
    blackout_days: 10  # trading days left out on each side of an earnings date
    history_days: 20
    hidden_units: 20
    batch_size: 20
    # The paper's text gives none of these three.
    epochs: 50
    learning_rate: 0.1
    l2: 0.0001

  peng:  # the network is that of `dnn`, and the text settings those of `news_nlp`
    # Stock-days with news, drawn at random from each period where it has more.
    train_rows: 40000
    validation_rows: 5000
    test_rows: 20000
    sweeps: false  # also vary the window, the depth, the learning rate and the batch size

  tipirisetty:  # the price models are those of `svr` and `lstm`
    stocks: 3
    # Drawn at random from each day that has more.
    market_headlines: 25
    stock_headlines: 10
    cnn_lstm: {epochs: 8, patience: 2, batch_size: 128, learning_rate: 0.003, max_rows: 10000}
