price_features:  # spans of exponential averages, in trading days
  ema_span: 12
  rsi_span: 27  # Wilder's 14-day smoothing
  volatility_span: 60
