"""Finds the companies that news stories name, sentence by sentence."""

from stock_news.text.linking.mentions import OTHER_COMPANY, THIS_COMPANY, link

__all__ = ["OTHER_COMPANY", "THIS_COMPANY", "link"]
