"""Large moves: which are splits, which are probably false, and which are real.

Each is judged from its own bar and its stock's earlier bars, and only through ratios, so that
neither later data nor a rescaling can change the verdict.
"""

from dataclasses import dataclass
from functools import cached_property

import bottleneck as bn
import numpy as np

LARGE = np.log(1.2)
LOOKBACK = 20  # rows
WHOLE_RATIOS = np.log([1.5, 2, 2.5, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 25, 30, 40, 50, 100])
SURGE = 4  # times the usual volume; news that halves a stock brings 5 to 30 times


@dataclass(frozen=True)
class History:
    """Bars in order of ticker and date. Prices are raw; `factor` turns them into adjusted ones."""

    open: np.ndarray
    high: np.ndarray
    low: np.ndarray
    close: np.ndarray
    volume: np.ndarray
    factor: np.ndarray
    age: np.ndarray
    """How many earlier rows the stock has."""
    pause: np.ndarray
    """Trading days since the stock's previous row."""

    def change(self, values: np.ndarray) -> np.ndarray:
        """Each value over the one in the stock's previous row."""
        return values / previous(values, self.age)

    @cached_property
    def move(self) -> np.ndarray:
        """The adjusted log return."""
        return np.log(self.change(self.close) * self.change(self.factor))

    @cached_property
    def gap(self) -> np.ndarray:
        """Its overnight part."""
        return self.move + np.log(self.open / self.close)


def previous(values: np.ndarray, age: np.ndarray) -> np.ndarray:
    """The value in the same stock's previous row."""
    return np.where(age > 0, np.roll(values, 1), np.nan)


def recent_count(mask: np.ndarray, age: np.ndarray, rows: int) -> np.ndarray:
    """How many of the stock's previous `rows` rows are in `mask`."""
    total = np.append(0, mask.cumsum())
    return total[:-1] - total[np.arange(len(mask)) - np.minimum(age, rows)]


class LargeMoves:
    """The rows that moved a fifth or more, overnight or in all, each beside its recent past."""

    def __init__(self, history: History) -> None:
        self.history = history
        self.rows = rows = np.flatnonzero(np.fmax(abs(history.move), abs(history.gap)) > LARGE)
        self.move, self.gap = history.move[rows], history.gap[rows]
        self.jump = np.where(np.isnan(self.gap), self.move, self.gap)
        self.usual_move = np.nan_to_num(self._usual(abs(history.move)), nan=0.015)
        self.surge = history.volume[rows] / self._usual(
            np.where(history.volume > 0, history.volume, np.nan)
        )
        self.range = np.fmax(
            np.log(history.high[rows] / history.low[rows]), abs(self.move - self.gap)
        )

    def _usual(self, values: np.ndarray) -> np.ndarray:
        """The median of the stock's previous rows."""
        back = np.arange(1, LOOKBACK + 1)
        inside = back <= self.history.age[self.rows, None]
        window = np.where(inside, values[np.maximum(self.rows[:, None] - back, 0)], np.nan)
        return bn.nanmedian(window, axis=1)

    @cached_property
    def ratio(self) -> np.ndarray:
        """The nearest split to each jump, in new shares for an old one."""
        nearest = abs(abs(self.jump)[:, None] - WHOLE_RATIOS).argmin(axis=1)
        return np.exp(WHOLE_RATIOS[nearest]).round(1) ** -np.sign(self.jump)

    @cached_property
    def ordinary_day(self) -> np.ndarray:
        """Whether the day, once open, was like any other, with no rush of trading."""
        # A vendor may or may not have restated the volume for the split.
        surge = self.surge / np.maximum(self.ratio, 1)
        calm = ~(self.range > np.clip(6 * self.usual_move, 0.12, 0.2))
        return calm & ~(surge > SURGE)

    def near_a_split(self, tolerance: float) -> np.ndarray:
        """Whether the jump is a split's, within `tolerance`; a volatile stock gets half more."""
        return abs(self.jump + np.log(self.ratio)) < np.clip(
            2 * self.usual_move, tolerance, 1.5 * tolerance
        )


def split_ratios(history: History, stated: np.ndarray, may_infer: np.ndarray) -> np.ndarray:
    """For each row, the split that its prices still show; 1 where there is none.

    A `stated` split counts only if the prices jump by it, as many files list splits that they
    have already adjusted for. Rows in `may_infer` need a whole-ratio gap and an ordinary day.
    """
    ratios = np.ones(len(stated))
    large = LargeMoves(history)
    rows = large.rows
    # Real news moves a stock by a third often enough, so 3-for-2 needs volume to vouch for it.
    vouched = (abs(large.jump) > np.log(1.75)) | (large.near_a_split(0.02) & (large.surge < SURGE))
    traded = ~(history.volume[rows] == 0) & (history.pause[rows] <= 5)
    shown = large.near_a_split(0.04) & large.ordinary_day & ~np.isnan(large.gap) & vouched & traded
    ratios[rows] = np.where(shown & may_infer[rows], large.ratio, 1)
    rows = np.flatnonzero((stated > 0) & (stated != 1))
    jump = np.where(np.isnan(history.gap), history.move, history.gap)[rows]
    choices = np.stack([np.ones(len(rows)), stated[rows], 1 / stated[rows]])
    ratios[rows] = choices[
        np.nan_to_num(abs(jump + np.log(choices))).argmin(axis=0), np.arange(len(rows))
    ]
    return ratios


def suspect_moves(history: History) -> dict[str, np.ndarray]:
    """For each reason to doubt a move, the rows that it applies to."""
    large, age = LargeMoves(history), history.age
    rows, size = large.rows, abs(large.jump)
    has_open, busy = ~np.isnan(large.gap), large.surge > SURGE
    restated = abs(np.log(history.change(history.factor)[rows])) > 0.05
    far_out = size > 8 * large.usual_move
    split_like = (
        large.near_a_split(0.05) & large.ordinary_day & far_out & (has_open | (size > np.log(1.75)))
    )
    quiet = large.range < np.where(large.surge < 3, 0.06, 0.04)
    quiet &= ~(large.surge >= 3)
    vast = (abs(large.move) > np.log(10)) | (
        (abs(large.move) > np.log(3)) & ~busy & ~(large.range > 0.3)
    )
    stale = (history.volume == 0) & (history.move == 0)
    untraded = (history.volume == 0) & (recent_count(history.volume > 0, age, 250) > 0)

    def spread(verdicts: np.ndarray) -> np.ndarray:
        mask = np.zeros(len(age), bool)
        mask[rows] = verdicts
        return mask

    doubts = {
        "a jump on the day of an adjustment (a doubled or invented split, or a spin-off)": spread(
            restated & far_out & (abs(large.move) > LARGE)
        ),
        "a jump the size of a split (a missed split)": spread(split_like),
        "a jump with no trading to match (a wrong price, or a reused ticker)": spread(
            vast | (quiet & has_open & far_out & (size > np.log(1.4))) | untraded[rows]
        ),
        "a return after a long absence (perhaps a reused ticker)": (history.pause > LOOKBACK)
        & (age > 0),
    }
    doubted = np.logical_or.reduce(list(doubts.values()))
    erratic = (recent_count(doubted, age, 60) >= 2) | (recent_count(doubted, age, 1) > 0)
    flat = stale | ((history.high == history.low) & (history.volume >= 0))
    corrupt = erratic | (recent_count(flat, age, LOOKBACK) >= 3)
    doubts["a jump in a corrupt or barely traded series"] = spread(corrupt[rows])
    doubts["an unchanged price with no trading"] = stale
    return doubts
