intraday:
  horizon_minutes: 20  # stories in the last this many minutes of a session are left out
  after_open_minutes: 60  # and so are those in the first this many
  min_count: 3  # a term seen less often in training is no feature
  folds: 10  # as published
  threshold: 0.01  # the forecast move beyond which the engine trades
  stake: 1000  # money in each trade
  cost_bps: 5  # each way, for the results after costs
