# What the files cannot say for themselves. docs/data.md explains each.
input:
  # The zone of times that state none, such as America/New_York; or one for each table or news
  # source, such as {default: UTC, bars: Europe/Warsaw, Benzinga: America/New_York}. A zone given
  # for a source overrides what that source states.
  timezone: null
  columns: {}  # the file's header and our column, such as {Kurs: close}
  # The ticker of news that has none, or `market`; or one for each file, such as {apple: AAPL}.
  news_ticker: null
  date_order: null  # day_first or month_first, for files in which every date is like 03/04/2020
  decimal: null  # point or comma, for files in which every number is like 1.234
  encoding: utf-8
