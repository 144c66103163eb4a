"""Finds news sources whose times look too early."""

import numpy as np
import pandas as pd
from scipy.special import ndtri

from stock_news.audit.checks import FALSE_ALARMS, Finding
from stock_news.models.ensemble.price_features import History
from stock_news.prices.panel import lag
from stock_news.text.cues import read_cues
from stock_news.text.token_array import tokenize

PLAUSIBLE = 0.1
"""The most that a headline's wording can honestly correlate with the next tradable move."""

_LEAST = 50
_LATE_HOURS = 6


def check_stamps(mentions: pd.DataFrame, news: pd.DataFrame, history: History) -> list[Finding]:
    """For each source, how well plainly good or bad headlines track the first session after them.

    A price answers public news within minutes, so by the next open little is left. A source that
    foretells the session was probably written during or after it. A wrong zone shows in the last
    hours before the open, and a wrong date at any hour, so the two are tested apart.
    """
    panel = history.panel
    titles = mentions[mentions["position"] == 0]
    wording = np.sign(read_cues(tokenize(titles["masked"]))["wording"].to_numpy())
    sessions = panel.clock.sessions(panel.days[0], panel.days[-2])
    times = pd.DatetimeIndex(titles["published_at"])
    day = pd.DatetimeIndex(sessions["open"]).searchsorted(times, side="right")
    stock = panel.columns(titles["ticker"])
    used = (wording != 0) & (stock >= 0) & (day > 0) & (day < len(sessions))
    day, stock = day[used], stock[used]
    # Without opens, the first return sure to begin after a story is that of the day after.
    moves = history.session / lag(history.volatility)
    if np.isnan(moves).all():
        moves = np.roll(history.excess / lag(history.volatility), -1, axis=0)
    wait = pd.DatetimeIndex(sessions["open"])[day] - times[used]
    table = pd.DataFrame(
        {
            "source": news["source"].fillna("the news").to_numpy()[titles["story"][used]],
            "late": wait < pd.Timedelta(hours=_LATE_HOURS),
            "day": day,
            "stock": stock,
            "wording": wording[used],
            "move": np.tanh(moves[day, stock] / 2),
        }
    ).dropna()
    cells = table.groupby(["source", "late", "day", "stock"]).mean().reset_index()
    groups = [group for _, group in cells.groupby(["source", "late"]) if len(group) >= _LEAST]
    if not groups:
        detail = f"Not tested: no source has {_LEAST} plainly good or bad headlines."
        return [Finding("news times", True, detail)]
    margin = -ndtri(FALSE_ALARMS / len(groups))
    return [_judge(group, margin) for group in groups]


def _judge(cells: pd.DataFrame, margin: float) -> Finding:
    wording, move = (
        (cells[name] - cells[name].mean()) / (cells[name].std(ddof=0) + 1e-9)
        for name in ("wording", "move")
    )
    product = wording * move
    tracking = product.mean()
    error = np.linalg.norm((product - tracking).groupby(cells["day"]).sum()) / len(cells)
    passed = bool(tracking - margin * error <= PLAUSIBLE)
    when = "within" if cells["late"].iloc[0] else "more than"
    detail = (
        f"Headlines stamped {when} {_LATE_HOURS} hours before an open correlate {tracking:.2f} "
        f"(± {error:.2f}) with the session after it, on {len(cells):,} stock-days."
    )
    if not passed:
        detail += " That is implausible: check this source's zone (input.timezone) and dates."
    return Finding(f"news times: {cells['source'].iloc[0]}", passed, detail)
