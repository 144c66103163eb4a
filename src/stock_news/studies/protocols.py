"""The two ways to run a study: which day a story serves, and which rows a fit may see.

Both protocols are scored on the test period, so that their results can be compared.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from stock_news.errors import Skip, UserError
from stock_news.prices.panel import Panel
from stock_news.split import Split

Protocol = Literal["as_published", "point_in_time"]
AS_PUBLISHED: Protocol = "as_published"
POINT_IN_TIME: Protocol = "point_in_time"
PROTOCOLS = (AS_PUBLISHED, POINT_IN_TIME)

Dates: TypeAlias = pd.Series | pd.DatetimeIndex


class Fold(NamedTuple):
    """Masks of the rows that one fit learns from, and of the rows that it predicts."""

    train: np.ndarray
    test: np.ndarray

    def within(self, train: np.ndarray, test: np.ndarray | None = None) -> "Fold":
        """The fold less the rows outside these masks. One mask serves for both."""
        return Fold(self.train & train, self.test & (train if test is None else test))


def align(mentions: pd.DataFrame, panel: Panel, protocol: Protocol, lag: int = 0) -> pd.DataFrame:
    """`mentions` with the `date` that each serves and its row `day` in the panel.

    As published, a story serves the date on which it came out at the exchange, even after the
    close, or else the next trading day. Point in time, it serves the first day whose cutoff it
    precedes. `lag` moves either that many trading days later. Stories outside the panel are left
    out.
    """
    dates = mentions["date"]
    if protocol == AS_PUBLISHED:
        local = mentions["published_at"].dt.tz_convert(panel.clock.zone)
        dates = local.dt.tz_localize(None).dt.normalize()
    day = panel.days.searchsorted(dates) + lag
    inside = (dates >= panel.days[0]).to_numpy() & (day < len(panel.days))
    return mentions[inside].assign(date=panel.days[day[inside]], day=day[inside])


def by_time(dates: Dates, split: Split) -> list[Fold]:
    """One fit on the training and validation periods, for the test period. Studies tune nothing."""
    past = split.contains("train", dates) | split.contains("validation", dates)
    return [Fold(past, split.contains("test", dates))]


def forward(dates: Dates, train: np.ndarray, blocks: int = 5) -> list[Fold]:
    """Fits that predict each block of `train` days but the first from the blocks before it.

    With `by_time`, this gives the out-of-sample scores that a second model may learn from.
    """
    days = np.array_split(np.unique(np.asarray(dates)[train]), blocks)
    return [
        Fold(train & np.asarray(dates < block[0]), train & np.isin(dates, block))
        for block in days[1:]
        if len(block)
    ]


def leave_month_out(dates: Dates, split: Split, months: int) -> list[Fold]:
    """A fit for each test month on all the others, later ones too, so it looks ahead.

    The others are the test period and as many months before it as make `months` in all.
    """
    [(past, test)] = by_time(dates, split)
    month = np.asarray(dates).astype("datetime64[M]")
    window = test | (past & (month > np.datetime64(split.test_end, "M") - months))
    return [Fold(window & (month != one), test & (month == one)) for one in np.unique(month[test])]


def shuffled(dates: Dates, split: Split, folds: int, seed: int) -> list[Fold]:
    """Cross-validation over shuffled rows, which looks ahead. It predicts the test period."""
    [(past, test)] = by_time(dates, split)
    fold = np.random.default_rng(seed).permutation(len(dates)) % folds
    return [Fold((past | test) & (fold != one), test & (fold == one)) for one in range(folds)]


def out_of_fold(
    predict: Callable[[Fold], np.ndarray], folds: Iterable[Fold], rows: int
) -> np.ndarray:
    """`predict(fold)` for each fold's test rows; NaN for rows that no fold could predict."""
    values = np.full(rows, np.nan)
    for fold in folds:
        if fold.train.any() and fold.test.any():
            values[fold.test] = predict(fold)
    return values


def choose_stocks(
    mentions: pd.DataFrame, panel: Panel, split: Split, count: int, tickers: Sequence[str] = ()
) -> list[str]:
    """`tickers` if given, or else the `count` stocks most mentioned in the training period.

    Ties, as when there is no news, go to the longest history in that period.
    """
    if unknown := [ticker for ticker in tickers if ticker not in panel.tickers]:
        raise UserError(
            f"studies.tickers names {', '.join(unknown)}, which the prices do not hold. "
            "Give tickers as the prices spell them, or leave the list empty."
        )
    if tickers:
        return list(dict.fromkeys(tickers))
    column = panel.columns(mentions.loc[split.contains("train", mentions["date"]), "ticker"])
    mentioned = np.bincount(column[column >= 0], minlength=len(panel.tickers))
    history = panel.rows[split.contains("train", panel.days)].sum(axis=0)
    order = np.lexsort((-history, -mentioned))
    if not history.any():
        raise Skip("no stock has prices in the training period")
    return panel.tickers[order[history[order] > 0][:count]].tolist()
