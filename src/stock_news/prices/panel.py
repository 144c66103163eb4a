"""Prices as arrays with a row for each trading day and a column for each stock."""

from dataclasses import asdict, dataclass, field, fields, replace
from functools import cached_property
from typing import Any

import bottleneck as bn
import numpy as np
import pandas as pd

from stock_news.clock import Clock
from stock_news.errors import UserError
from stock_news.state import State


@dataclass(frozen=True, eq=False)
class Panel:
    """Adjusted prices. Row `t` holds what day `t` brought, so a feature must be `lag`ged.

    The last row is the forecast day, and is empty. Prices and volume are divided by each stock's
    first, so no level survives that a vendor's later restatement could mark.
    """

    clock: Clock
    days: pd.DatetimeIndex
    tickers: pd.Index
    sectors: list[str]
    """Each stock's sector, or an empty string."""
    open: np.ndarray
    high: np.ndarray
    low: np.ndarray
    close: np.ndarray
    log_volume: np.ndarray
    suspect: np.ndarray
    """Moves that are probably false. Models do not learn from them; scores and trades keep them."""
    member: np.ndarray
    """Whether the stock is in the user's universe on the day."""
    index_returns: np.ndarray
    """The `market` table's close-to-close, gap and open-to-close returns; NaN where unknown."""
    attrs: dict[str, Any] = field(default_factory=dict)

    @cached_property
    def rows(self) -> np.ndarray:
        """The stock-days to forecast: members with a previous close, whatever happens later."""
        return np.isfinite(lag(self.close)) & self.member

    @property
    def forecast_day(self) -> pd.Timestamp:
        return self.days[-1]

    def locate(self, table: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        """The row and the column of each (`date`, `ticker`) in `table`; -1 where there is none."""
        return self.days.get_indexer(table["date"]), self.columns(table["ticker"])

    def columns(self, tickers: pd.Series) -> np.ndarray:
        """The column of each ticker; -1 where there is none."""
        codes, distinct = pd.factorize(tickers)
        return np.append(self.tickers.get_indexer(distinct.astype("str")), -1)[codes]

    def hours_to_cutoff(self, day: np.ndarray, times: pd.Series) -> np.ndarray:
        """From each of `times` to the cutoff of the row `day`."""
        cutoffs = self.clock.sessions(self.days[0], self.days[-1])["cutoff"]
        return ((cutoffs.array[day] - times) / pd.Timedelta(hours=1)).to_numpy()

    def table(self, mask: np.ndarray, **arrays: np.ndarray) -> pd.DataFrame:
        """The cells of `mask`, by date and then ticker, with a column for each array."""
        day, stock = np.nonzero(mask)
        keys = {"date": self.days[day], "ticker": pd.Categorical.from_codes(stock, self.tickers)}
        return pd.DataFrame(keys | {name: array[mask] for name, array in arrays.items()})

    def tail(self, days: int) -> "Panel":
        """The last `days` rows."""
        dated = {
            item.name: value[-days:]
            for item in fields(self)
            if isinstance(value := getattr(self, item.name), np.ndarray | pd.DatetimeIndex)
        }
        return replace(self, **dated)  # type: ignore[arg-type]

    def to_state(self) -> dict[str, Any]:
        state = {item.name: getattr(self, item.name) for item in fields(self)}
        del state["attrs"]
        return state | {
            "clock": asdict(self.clock),
            "days": self.days.to_numpy().view("int64"),
            "tickers": self.tickers.tolist(),
        }

    @classmethod
    def from_state(cls, state: State) -> "Panel":
        typed = {
            "clock": Clock(**state["clock"]),
            "days": pd.DatetimeIndex(state["days"].view("datetime64[us]")),
            "tickers": pd.Index(state["tickers"], dtype="str"),
        }
        return cls(**(dict(state) | typed), attrs=state.attrs)


def lag(values: np.ndarray, days: int = 1) -> np.ndarray:
    """`values` moved `days` rows later: row `t` holds what was row `t - days`."""
    lagged = np.full_like(values, np.nan)
    lagged[days:] = values[: max(len(values) - days, 0)]
    return lagged


def rolling_mean(values: np.ndarray, window: int, least: int = 1) -> np.ndarray:
    """The mean of the last `window` rows, this one included, where `least` of them are known."""
    if least > len(values):
        return np.full_like(values, np.nan)
    return bn.move_mean(values, min(window, len(values)), least, axis=0)


def rolling_max(values: np.ndarray, window: int) -> np.ndarray:
    """The largest known value in the last `window` rows, this one included."""
    return bn.move_max(values, min(window, len(values)), 1, axis=0)


def daily_ranks(values: np.ndarray) -> np.ndarray:
    """Each finite value's rank within its row, from 1, with ties sharing their mean; else NaN."""
    known = np.isfinite(values)
    # A row that holds NaN sorts several times slower.
    return np.where(known, bn.rankdata(np.where(known, values, np.inf), axis=1), np.nan)


def build_panel(
    prices: pd.DataFrame,
    clock: Clock,
    market: pd.DataFrame | None = None,
    companies: pd.DataFrame | None = None,
    universe: pd.DataFrame | None = None,
) -> Panel:
    """Lay validated tables out from the first day with a price to the forecast day."""
    if prices.empty:
        raise UserError("The prices hold no complete close. Add prices, or move forecast.as_of.")
    days = clock.days(prices["date"].min(), clock.next_day(prices["date"].max()))
    stock, tickers = pd.factorize(prices["ticker"].astype("str"), sort=True)
    bars = _spread(prices, days, stock, len(tickers))
    index_returns = np.full((len(days), 3), np.nan)
    if market is not None and len(market):
        index = _spread(market, days, np.zeros(len(market), int), 1)
        index_returns = np.hstack(split_returns(index["open"], index["close"]))
    return Panel(
        clock=clock,
        days=days,
        tickers=tickers,
        sectors=_sectors(companies, tickers, days[np.isfinite(bars["close"]).argmax(axis=0)]),
        member=_membership(universe, days, tickers),
        index_returns=index_returns,
        **bars,
    )


def split_returns(opens: np.ndarray, closes: np.ndarray) -> tuple[np.ndarray, ...]:
    """The close-to-close return, then its overnight gap and its open-to-close part."""
    previous = lag(closes)
    return closes / previous - 1, opens / previous - 1, closes / opens - 1


def _spread(
    prices: pd.DataFrame, days: pd.DatetimeIndex, stock: np.ndarray, stocks: int
) -> dict[str, Any]:
    day = days.get_indexer(prices["date"])
    inside = day >= 0
    cells = day[inside] * stocks + stock[inside]

    def wide(name: str) -> np.ndarray:
        values = np.full(len(days) * stocks, np.nan)
        if name in prices:
            values[cells] = prices[name].to_numpy(float, na_value=np.nan)[inside]
        return np.where(values > 0, values, np.nan).reshape(len(days), stocks)

    def over_first(values: np.ndarray) -> np.ndarray:
        return values / values[np.isfinite(values).argmax(axis=0), np.arange(stocks)]

    given, close = wide("close"), over_first(wide("adj_close"))
    return {name: wide(name) / given * close for name in ("high", "low")} | {
        "open": np.where(wide("copied_open") > 0, np.nan, wide("open") / given * close),
        "close": close,
        "log_volume": np.log(over_first(wide("volume"))),
        "suspect": wide("suspect") > 0,
    }


def _sectors(
    companies: pd.DataFrame | None, tickers: pd.Index, listed: pd.DatetimeIndex
) -> list[str]:
    if companies is None or "sector" not in companies:
        return [""] * len(tickers)
    if "valid_from" in companies:
        # A stock keeps the sector that it had at its first price: a later one was not yet known.
        first_price = pd.Series(listed, tickers).reindex(companies["ticker"]).to_numpy()
        companies = companies[~(companies["valid_from"] > first_price)]
        companies = companies.sort_values("valid_from", na_position="first", kind="stable")
    sectors = companies.drop_duplicates("ticker").set_index("ticker")["sector"].astype("str")
    return sectors.reindex(tickers).fillna("").str.strip().str.title().tolist()


def _membership(
    universe: pd.DataFrame | None, days: pd.DatetimeIndex, tickers: pd.Index
) -> np.ndarray:
    if universe is None or universe.empty:
        return np.ones((len(days), len(tickers)), bool)
    member = np.zeros((len(days), len(tickers)), bool)
    starts = days.searchsorted(universe["start"].fillna(days[0]))
    stops = days.searchsorted(universe["end"].fillna(days[-1]), side="right")
    columns = tickers.get_indexer(universe["ticker"])
    for column, start, stop in zip(columns, starts, stops, strict=True):
        if column >= 0:
            member[start:stop, column] = True
    return member
