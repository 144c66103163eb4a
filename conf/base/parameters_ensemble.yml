ensemble:
  targets:
    - close_to_close
    - excess_return
    - excess_gap
    - excess_open_to_close
    - move_size
    - abnormal_volume
  # Counted from split.validation_start: yearly, half_yearly, quarterly, monthly or never.
  refit: yearly
  rounds: 200  # trees for open-to-close; the other forecasts get about two thirds as many
  max_rows: 400000  # each fit trains on a random sample of this size, where there are more
