"""Finds the companies that news stories name, sentence by sentence."""

from stock_news.text.linking.mentions import link

__all__ = ["link"]
