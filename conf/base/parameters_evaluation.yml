evaluation:
  # [low, high]: close_to_close moves in this range are left out of its direction scores, as the
  # ACL18 benchmark does with [-0.005, 0.0055]. The verdict and the backtest keep every row.
  dead_zone: null
