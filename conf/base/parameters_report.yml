report:
  title: Does the news add anything?
  stocks: 650  # most stocks in the graph and the stock view; those with most news come first
