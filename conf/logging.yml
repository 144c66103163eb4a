version: 1
disable_existing_loggers: false
formatters:
  plain:
    format: "%(asctime)s %(message)s"
    datefmt: "%H:%M:%S"
handlers:
  console:
    class: logging.StreamHandler
    formatter: plain
    stream: ext://sys.stderr
loggers:
  stock_news: {level: INFO}
  kedro.io.catalog_config_resolver: {level: ERROR}  # announces every dataset that stays in memory
  # Set these three to INFO for Kedro's own account of every load, save and failure.
  kedro: {level: WARNING}
  kedro.pipeline.node: {level: CRITICAL}
  kedro.runner: {level: ERROR}
root:
  handlers: [console]
