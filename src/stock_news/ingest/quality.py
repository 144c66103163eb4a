"""The data-quality table: a count of every row that was dropped, repaired or flagged."""

import logging
from collections.abc import Iterable
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from stock_news.tables import rows_where

logger = logging.getLogger(__name__)

Action = Literal["dropped", "repaired", "flagged", "suspected", "noted"]
COLUMNS = {"table": "str", "issue": "str", "action": "str", "rows": "int64", "detail": "str"}
EXAMPLES = 5


class Notes:
    """Collects what happened to the rows of one table."""

    def __init__(self, table: str) -> None:
        self.table = table
        self._notes: list[tuple[str, str, str, int, str]] = []

    def add(self, issue: str, action: Action, rows: int, detail: str = "") -> None:
        """Record an issue, unless it touched no rows."""
        if not rows:
            return
        self._notes.append((self.table, issue, action, int(rows), detail))
        if action == "suspected":
            logger.warning("%s: %s. %s", self.table, issue, detail)

    def count(self, issue: str, action: Action, frame: pd.DataFrame, where: ArrayLike) -> None:
        """Record the rows of `frame` that the mask `where` selects, and name the first few."""
        rows = np.flatnonzero(where)
        if len(rows):
            first = frame.iloc[rows[:EXAMPLES]].filter(["ticker", "date", "timestamp", "source"])
            names = (" ".join(row.dropna()) for _, row in first.astype("str").iterrows())
            self.add(issue, action, len(rows), listed(names, more=len(rows) > EXAMPLES))

    def drop(self, issue: str, frame: pd.DataFrame, where: ArrayLike) -> pd.DataFrame:
        """Return `frame` without the rows that the mask `where` selects, and record them."""
        self.count(issue, "dropped", frame, where)
        return (
            rows_where(frame, ~np.asarray(where)).reset_index(drop=True) if np.any(where) else frame
        )

    def frame(self) -> pd.DataFrame:
        """One row for each call that recorded something."""
        return pd.DataFrame(self._notes, columns=list(COLUMNS)).astype(COLUMNS)


def listed(names: Iterable[object], more: bool = False) -> str:
    """The first few distinct names, for a message."""
    distinct = [name for name in dict.fromkeys(map(str, names)) if name]
    cut = distinct and (more or len(distinct) > EXAMPLES)
    return ", ".join(distinct[:EXAMPLES]) + (", ..." if cut else "")


def gather(notes: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """Merge the notes of all steps into one row for each table, issue and action."""
    groups = pd.concat(notes).groupby(["table", "issue", "action"], sort=False, as_index=False)
    return groups.agg(rows=("rows", "sum"), detail=("detail", listed)).astype(COLUMNS)
