backtest:
  model: ensemble  # traded beside ensemble_price_only
  cost_bp: 5  # of the value of each purchase and each sale: commission, half the spread, impact
  quantiles: 5  # long the top one and short the bottom one
  hold_overnight: true  # rebalance at each open; false also sells everything at each close
  delisting_return: 0  # what a held stock returns after its last price; -0.3 is a stress test
