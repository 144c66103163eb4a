"""Says what to download; the `downloads` dataset fetches and stores it."""

import pandas as pd

from stock_news.errors import UserError
from stock_news.parameters.core import ClockParameters
from stock_news.parameters.download import DownloadParameters, Order

_NEW_YORK = "America/New_York"
# Vendors take some minutes to settle a bar, and Alpaca's free plan withholds the last 15.
_SETTLING = pd.Timedelta(minutes=20)


def order_downloads(download: DownloadParameters, clock: ClockParameters) -> Order:
    return order_as_of(pd.Timestamp.now("UTC"), download, clock)


def order_as_of(now: pd.Timestamp, download: DownloadParameters, clock: ClockParameters) -> Order:
    """Fix the moment up to which data is wanted, so that no unfinished bar is stored."""
    exchange = clock.build()
    last_day = exchange.last_closed_day(now - _SETTLING)
    if download.start > last_day.date():
        raise UserError(
            f"download.start is {download.start}, after the last close ({last_day:%Y-%m-%d}). "
            "Choose an earlier date."
        )
    if download.market == "SPY" and "yahoo" in download.sources and exchange.zone != _NEW_YORK:
        raise UserError(
            f"download.market is SPY, which does not trade on {clock.exchange}. Name an index "
            "or fund of that exchange, or set it to null to use the mean of the stocks."
        )
    return Order(download, now, last_day, (now - _SETTLING).floor("5min"))
