"""Daily prices and company names from Yahoo Finance, through yfinance."""

import pandas as pd

from stock_news.datasets.vendors.updates import PRICES
from stock_news.datasets.vendors.web import Unavailable, retrying


class Yahoo:
    """Keeps in `names` the company name that comes with each reply."""

    def __init__(self) -> None:
        self.names: dict[str, str] = {}

    def prices(self, ticker: str, first: pd.Timestamp) -> pd.DataFrame:
        """Prices by the exchange's date. All are restated for splits; `adj_close` for dividends."""
        return retrying(lambda: self._prices(ticker, first))

    def _prices(self, ticker: str, first: pd.Timestamp) -> pd.DataFrame:
        import yfinance
        from yfinance import exceptions

        # By default a failure is only logged, and looks like a stock without prices.
        yfinance.config.debug.hide_exceptions = False
        try:
            stock = yfinance.Ticker(ticker)
            rows = stock.history(start=f"{first:%Y-%m-%d}", auto_adjust=False, actions=False)
        except exceptions.YFTickerMissingError:
            return pd.DataFrame(columns=PRICES)
        except exceptions.YFRateLimitError:
            raise Unavailable("Yahoo is limiting requests") from None
        except (OSError, ValueError, exceptions.YFException) as error:
            raise Unavailable(f"no usable answer from Yahoo ({type(error).__name__})") from None
        about = stock.get_history_metadata()
        if name := about.get("longName") or about.get("shortName"):
            self.names[ticker] = name
        rows = rows.set_axis(pd.DatetimeIndex(rows.index).tz_localize(None).normalize())
        return rows.rename(columns=lambda column: column.lower().replace(" ", "_"))
