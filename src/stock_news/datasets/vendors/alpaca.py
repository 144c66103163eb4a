"""News, daily prices and five-minute bars from Alpaca, through alpaca-py."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pandas as pd

from stock_news.datasets.vendors.web import Session, VendorError, words_of
from stock_news.errors import UserError

_FIELDS = {"o": "open", "h": "high", "l": "low", "c": "close", "v": "volume"}
_TIME = "datetime64[us, UTC]"


@contextmanager
def _expecting_data() -> Iterator[None]:
    """The client lets an empty reply, or a proxy's page, fail as whatever error it happens to."""
    try:
        yield
    except (ValueError, TypeError, KeyError) as error:
        raise VendorError(f"the reply is not Alpaca's data ({type(error).__name__})") from None


class Alpaca:
    """Times are in UTC. No bar is asked for that ends after `settled`."""

    def __init__(self, keys: dict[str, Any], url: str | None, settled: pd.Timestamp) -> None:
        from alpaca.data.historical import NewsClient, StockHistoricalDataClient

        key, secret = (str(keys.get(name) or "").strip() for name in ("key_id", "secret_key"))
        if not all(re.fullmatch("[!-~]+", value) for value in (key, secret)):
            raise UserError(
                "Alpaca's keys are missing or malformed. Set APCA_API_KEY_ID and "
                "APCA_API_SECRET_KEY, or alpaca's key_id and secret_key in "
                "conf/local/credentials.yml."
            )
        self._settled = settled
        self._news = NewsClient(key, secret, raw_data=True, url_override=url)
        self._stocks = StockHistoricalDataClient(key, secret, raw_data=True, url_override=url)
        # The clients' own session has no timeout, and gives up well inside a rate limit's minute.
        self._news._session = self._stocks._session = Session()

    @_expecting_data()
    def news(self, ticker: str, start: pd.Timestamp, end: pd.Timestamp) -> pd.DataFrame:
        """Stories last edited in the span. Only their last text is served, so it is known then."""
        from alpaca.data.requests import NewsRequest

        request = NewsRequest(
            symbols=_symbol(ticker), start=start, end=end, sort="asc", include_content=True
        )
        reply: Any = self._news.get_news(request)
        rows = [
            (
                story["id"],
                pd.Timestamp(story["created_at"]),
                pd.Timestamp(story["updated_at"]),
                words_of(story["headline"]),
                words_of(story.get("content") or story.get("summary")),
                ticker,
                story.get("source") or "alpaca",
            )
            for story in reply.get("news") or []
        ]
        types = {"story_id": "str", "published_at": _TIME, "available_at": _TIME}
        types |= dict.fromkeys(["title", "body", "ticker", "source"], "str")
        return pd.DataFrame(rows, columns=list(types)).astype(types)

    def prices(self, ticker: str, first: pd.Timestamp) -> pd.DataFrame:
        """Prices by date. All are restated for splits; `adj_close` for dividends too."""
        split, adjusted = (
            self._bars(ticker, first.tz_localize("UTC"), self._settled, "1 Day", adjustment)
            for adjustment in ("split", "all")
        )
        rows = split.assign(adj_close=adjusted["close"])
        # A day is stamped with New York's midnight, which is on the same date in UTC.
        return rows.set_axis(pd.DatetimeIndex(rows.index).tz_localize(None).normalize())

    def bars(self, ticker: str, start: pd.Timestamp, end: pd.Timestamp) -> pd.DataFrame:
        """Five-minute bars as traded, stamped with their start, that are over by `end`."""
        rows = self._bars(ticker, start, end, "5 Min", "raw").reset_index()
        rows.insert(1, "ticker", pd.Series(ticker, rows.index, "str"))
        return rows[rows["timestamp"] + pd.Timedelta(minutes=5) <= end]

    @_expecting_data()
    def _bars(
        self, ticker: str, start: pd.Timestamp, end: pd.Timestamp, length: str, adjustment: str
    ) -> pd.DataFrame:
        from alpaca.data import Adjustment, DataFeed, StockBarsRequest, TimeFrame, TimeFrameUnit

        amount, unit = length.split()
        request = StockBarsRequest(
            symbol_or_symbols=_symbol(ticker),
            start=start.to_pydatetime(),
            end=end.to_pydatetime(),
            timeframe=TimeFrame(int(amount), TimeFrameUnit(unit)),
            adjustment=Adjustment(adjustment),
            feed=DataFeed.SIP,
        )
        reply: Any = self._stocks.get_stock_bars(request)
        rows = pd.DataFrame(reply.get(_symbol(ticker)) or [], columns=["t", *_FIELDS])
        times = pd.to_datetime(rows.pop("t"), utc=True).astype(_TIME).rename("timestamp")
        return rows.rename(columns=_FIELDS).astype(float).set_index(times)


def _symbol(ticker: str) -> str:
    return ticker.replace("-", ".")
