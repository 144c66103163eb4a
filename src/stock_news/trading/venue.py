"""The prices at which a forecast can really be traded: those struck after its cutoff."""

from dataclasses import dataclass

import bottleneck as bn
import numpy as np

from stock_news.prices.panel import Panel, lag, rolling_mean

OPEN, CLOSE = 0, 1

_DAYS_TO_JUDGE_OPENS = 60
_SMALLEST_GAP = 1e-5
_SHARE_OF_REAL_GAPS = 0.25


@dataclass(frozen=True)
class Venue:
    """The test days. Arrays with three axes run over day, `OPEN` or `CLOSE`, and stock."""

    entry: int
    """`OPEN`, or `CLOSE` where opens are missing or not after the cutoff."""
    eligible: np.ndarray
    """The stock-days that may be ordered, judged before the cutoff."""
    quoted: np.ndarray
    """Whether there is a price, so that an order fills."""
    moves: np.ndarray
    """The return up to each open and close from the stock's last price; 0 where it has none."""
    delisted: np.ndarray
    """The day after a stock's last price."""

    def first_return(self) -> np.ndarray:
        """From each day's entry to the next close. NaN where no order would have filled."""
        earned = self.moves[:, CLOSE] if self.entry == OPEN else self.return_on_day(1)
        return np.where(self.quoted[:, self.entry], earned, np.nan)

    def return_on_day(self, later: int) -> np.ndarray:
        """The close-to-close return `later` days on. NaN where no order would have filled."""
        daily = (1 + self.moves[:, OPEN]) * (1 + self.moves[:, CLOSE]) - 1
        return np.where(self.quoted[:, self.entry], lag(daily[::-1], later)[::-1], np.nan)


def open_venue(panel: Panel, span: slice, delisting_return: float) -> Venue:
    """The venue for the rows `span` of the panel.

    The previous close is never an entry: the forecast is made from it.
    """
    sessions = panel.clock.sessions(panel.days[span.start], panel.days[span.stop - 1])
    in_time = (sessions["cutoff"] < sessions["open"]).to_numpy()[:, None]
    rows = panel.rows[span]
    real = _has_real_opens(panel)[span] & in_time
    entry = OPEN if 2 * (rows & real).sum() > rows.sum() else CLOSE

    prices = np.stack([np.where(real, panel.open[span], np.nan), panel.close[span]], axis=1)
    before = bn.push(panel.close[: span.start], axis=0)[-1:]
    marks = bn.push(np.vstack([before, prices.reshape(-1, len(panel.tickers))]), axis=0)
    moves = np.nan_to_num(marks[1:] / marks[:-1] - 1).reshape(prices.shape)

    gone = ~np.logical_or.accumulate(np.isfinite(panel.close[::-1]))[::-1]
    delisted = (gone & np.isfinite(lag(panel.close)))[span]
    moves[:, OPEN][delisted] = delisting_return
    eligible = rows & real if entry == OPEN else rows
    return Venue(entry, eligible, np.isfinite(prices), moves, delisted)


def _has_real_opens(panel: Panel) -> np.ndarray:
    """Whether a stock's recent opens differ from the closes around them.

    Some vendors fill the open with the previous close, and to buy at that is to trade the gap.
    """
    differs = np.abs(panel.open / lag(panel.close) - 1) > _SMALLEST_GAP
    differs &= np.abs(panel.open / panel.close - 1) > _SMALLEST_GAP
    share = rolling_mean(np.where(np.isfinite(panel.close), differs, np.nan), _DAYS_TO_JUDGE_OPENS)
    return lag(share) > _SHARE_OF_REAL_GAPS
