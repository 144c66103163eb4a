"""Finds news sources whose times look too early."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtri

from stock_news.audit.checks import FALSE_ALARMS, Finding
from stock_news.prices.history import History
from stock_news.prices.panel import lag, rolling_mean
from stock_news.text.cues import read_cues
from stock_news.text.quotes import quoted_moves
from stock_news.text.token_array import tokenize

PLAUSIBLE = 0.03
"""A correlation with later moves that slow reactions alone can explain."""

_LEAST = 50
_LATE_HOURS = 6
_PLAIN_REPORT = 0.1
_REMEDY = " That is implausible: check the source's zone (input.timezone) and dates."


def check_stamps(mentions: pd.DataFrame, news: pd.DataFrame, history: History) -> list[Finding]:
    """For each source, whether good or bad headlines track later moves better than they should.

    A price answers public news within minutes, so a true stamp lies inside the move that its story
    tracks best. With a wrong date, stories track the day after the next open better than that. With
    a wrong zone, those stamped in the last hours before the open track it far better than the rest.
    """
    panel = history.panel
    quotes = quoted_moves(mentions["masked"])
    is_title = (mentions["position"] == 0).to_numpy()
    quoted = np.isfinite(quotes) & ~is_title
    texts = pd.concat([mentions[is_title], mentions[quoted]])
    worded = read_cues(tokenize(mentions["masked"][is_title]))["wording"]
    wording = np.sign(np.r_[worded, quotes[quoted]])
    sources = news["source"].fillna("the news").array[texts["story"].to_numpy()]
    sources[len(worded) :] += ", share moves quoted in bodies"
    sessions = panel.clock.sessions(panel.days[0], panel.days[-1])
    opens, closes = pd.DatetimeIndex(sessions["open"]), pd.DatetimeIndex(sessions["close"])
    times = pd.DatetimeIndex(texts["published_at"])
    day, stock = opens.searchsorted(times, side="right"), panel.columns(texts["ticker"])
    used = (wording != 0) & (stock >= 0) & (day > 0) & (day < len(sessions) - 1)
    day, stock, times = day[used], stock[used], times[used]

    # Without opens, a whole day's return counts as its gap: it may have begun before the story.
    gap = np.where(np.isnan(history.gap), history.excess, history.gap)
    session = np.nan_to_num(history.session)
    in_session = np.where(np.isnan(history.gap), history.excess, session)[day - 1, stock]
    moves = {
        "around": gap[day, stock] + np.where(times < closes[day - 1], in_session, 0),
        "after": session[day, stock] + gap[day + 1, stock],
    }
    scale = 2 * lag(history.volatility)[day - 1, stock]
    table = pd.DataFrame(
        {
            "source": sources[used],
            "late": opens[day] - times < pd.Timedelta(hours=_LATE_HOURS),
            "day": day,
            "stock": stock,
            "wording": wording[used],
        }
        | {name: np.tanh(move / scale) for name, move in moves.items()}
    ).dropna()
    cells = table.groupby(["source", "late", "day", "stock"]).mean().reset_index()
    tracked: dict[str, dict[bool, _Tracking]] = defaultdict(dict)
    for (source, late), group in cells.groupby(["source", "late"]):
        if len(group) >= _LEAST:
            tracked[source][late] = _tracking(group)
    if not tracked:
        return [
            Finding("news times", None, f"No source has {_LEAST} plainly good or bad headlines.")
        ]
    margin = -ndtri(FALSE_ALARMS / len(tracked) / 3)
    return [_judge(source, groups, margin) for source, groups in tracked.items()]


def check_market_reports(overnight: pd.DataFrame, history: History) -> list[Finding]:
    """Whether the night's reports on the whole market know the session that follows them."""
    _, gap, session = history.outcomes.market.T
    swing = lag(rolling_mean(np.abs(history.outcomes.market[:, 0]), 20))
    days = pd.DataFrame(
        {
            "day": np.arange(len(gap)),
            "wording": overnight["move"].where(overnight["move"].abs() > _PLAIN_REPORT),
            "around": np.tanh(gap / swing),
            "after": np.tanh(session / swing),
        }
    ).dropna()
    check = "news times: market reports"
    if len(days) < _LEAST:
        detail = f"It needs {_LEAST} days with such a report and with opening prices."
        return [Finding(check, None, detail)] if overnight["move"].any() else []
    around, after, error = _tracking(days)
    passed = after + ndtri(FALSE_ALARMS) * error <= PLAUSIBLE
    detail = (
        f"Reports on the market from before the cutoff correlate {around:.2f} with its gap, and "
        f"{after:.2f} ± {error:.2f} with the session after the open."
    )
    return [Finding(check, bool(passed), detail + _REMEDY * (not passed))]


class _Tracking(NamedTuple):
    """Correlations of wording with the move around the stamp, and with the one after it."""

    around: float
    after: float
    error: float


def _tracking(cells: pd.DataFrame) -> _Tracking:
    values = cells[["wording", "around", "after"]]
    standard = (values - values.mean()) / (values.std(ddof=0) + 1e-9)
    around, after = (standard["wording"] * standard[name] for name in ("around", "after"))
    error = np.linalg.norm((after - after.mean()).groupby(cells["day"]).sum()) / len(cells)
    return _Tracking(around.mean(), after.mean(), float(error))


def _judge(source: str, groups: dict[bool, _Tracking], margin: float) -> Finding:
    too_early = any(
        after - margin * error > PLAUSIBLE and after > around
        for around, after, error in groups.values()
    )
    if len(groups) == 2:
        late, rest = groups[True], groups[False]
        surely = late.after - margin * np.hypot(late.error, rest.error)
        too_early |= surely > max(1.5 * rest.after, PLAUSIBLE)
    detail = " ".join(
        f"Those stamped {'within' if late else 'over'} {_LATE_HOURS} hours before an open "
        f"correlate {around:.2f} with the move around their stamp, and {after:.2f} ± {error:.2f} "
        "with the day after that open."
        for late, (around, after, error) in groups.items()
    )
    return Finding(f"news times: {source}", not too_early, detail + _REMEDY * bool(too_early))
