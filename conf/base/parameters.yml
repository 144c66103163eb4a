input_dir: data/01_raw/sample  # read, never written; the default is a simulated market
output_dir: data
seed: 0

clock:
  exchange: XNYS  # any ISO 10383 code that exchange-calendars knows
  # News must be out strictly before this: pre_open (30 minutes before the open), midnight,
  # previous_close, or a time of day at the exchange such as "08:30".
  cutoff: pre_open

# Dates left null share out the span in which news is dense, 60 : 20 : 20.
split:
  train_start: null
  validation_start: null
  test_start: null
  test_end: null

forecast:
  # A time, or `now`. Later input is ignored, and stale prices or a quiet feed end the run with an
  # error. A time without a zone is the exchange's.
  as_of: null

compute:
  workers: null  # local cores to use; null for all
  scheduler: null  # the address of a Dask scheduler, to use its workers instead
