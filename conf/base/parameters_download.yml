# Lists may also be given as words with spaces between: --params 'download.tickers=AAPL MSFT'
download:
  # yahoo, rss and stocknet need no key; alpaca_prices, alpaca_news and alpaca_bars need one.
  sources: [yahoo, rss]
  tickers: []  # stocks already in the folder are brought up to date as well
  market: SPY  # an index or fund; null for none
  start: "2016-01-01"
  # RSS or Atom. An address with {ticker} is asked once for each stock, and its stories are tagged.
  feeds:
    - "https://feeds.finance.yahoo.com/rss/2.0/headline?s={ticker}&region=US&lang=en-US"
  alpaca_url: null  # a proxy or sandbox to use in place of Alpaca's own address
  stocknet_url: https://github.com/yumoxu/stocknet-dataset/archive/330708b5ddc359961078bef469f43f48992fd6e4.zip
