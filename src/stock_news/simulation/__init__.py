"""A simulated market with a known link between its news and its prices."""

from stock_news.simulation.bars import simulate_bars
from stock_news.simulation.market import SOURCE, simulate_market

__all__ = ["SOURCE", "simulate_bars", "simulate_market"]
