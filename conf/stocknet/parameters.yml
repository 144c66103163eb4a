# The ACL18 benchmark of Xu and Cohen (2018):
#   kedro run --env stocknet --params input_dir=<the StockNet folder>
input_dir: data/01_raw/stocknet
output_dir: data/stocknet

# The protocol takes its text from the days before the forecast day.
clock:
  cutoff: midnight

split:
  train_start: 2014-01-01
  validation_start: 2015-08-01
  test_start: 2015-10-01
  test_end: 2015-12-31

evaluation:
  dead_zone: [-0.005, 0.0055]

ensemble:
  refit: never
