"""Share moves that the news quotes from outside trading hours. They all but state the gap."""

import re

import numpy as np
import pandas as pd

from stock_news.text.cues import DIRECTION_OF, FIGURES
from stock_news.text.token_array import OTHER, THIS, holds

_OUTSIDE_HOURS = (
    r"after.?hours|after.?market|pre.?market|extended (?:trad|session|hours)"
    r"|(?:after|before) the (?:\w+ )?bell|before the (?:market )?open"
)
_OTHERS_PART = re.compile(rf"{OTHER}.*?(?={THIS}|$)")
_CLAUSE_BREAK = re.compile(r" (?:but|and|from|while|having|after(?= (?!trad)\w+ing )) |[;.] ")
_ABOUT_SHARES = re.compile(r"\b(?:shares|shrs|stock)\b|(?:to|at) \$\d")
_REGULAR_HOURS = re.compile(
    r"\b(?:clos(?:e|ed|ing)(?! to| bell)|finish\w*|end(?:ed|ing)|regular)\b"
)
_MOVE = re.compile(
    rf"\b({'|'.join(DIRECTION_OF)})\b(?:(?:\W+\w+){{0,4}}?\s(\d+(?:\.\d+)?) ?(?:%|percent|pct))?"
)
_PRICE = re.compile(r"(?:to|at|of|^) ?\$(\d+(?:\.\d+)?)")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3})")
_SUBJECT = re.compile(rf"\b(?:(shares|shrs|stock)|{'|'.join(FIGURES)})\b")
_UNSTATED_PERCENT = 1.5


def is_outside_hours(sentences: pd.Series) -> np.ndarray:
    """Which sentences speak of the hours before the open or after the close."""
    return holds(sentences, _OUTSIDE_HOURS)


def quoted_moves(masked: pd.Series) -> np.ndarray:
    """The move of this company's shares that each sentence quotes, in percent; NaN if none."""
    moves = np.full(len(masked), np.nan, "float32")
    wanted = is_outside_hours(masked)
    moves[wanted] = [_quoted_move(sentence) for sentence in masked[wanted]]
    return moves


def _quoted_move(sentence: str) -> float:
    own = _OTHERS_PART.sub("; ", _THOUSANDS.sub("", " ".join(sentence.lower().split())))
    if not _ABOUT_SHARES.search(own):
        return np.nan
    clauses = _CLAUSE_BREAK.split(own)
    closes = [float(p) for c in clauses if _REGULAR_HOURS.search(c) for p in _PRICE.findall(c)]
    for clause in clauses:
        when = re.search(_OUTSIDE_HOURS, clause)
        moves = [move for move in _MOVE.finditer(clause) if _is_of_shares(clause[: move.end()])]
        if when is None or not moves or _REGULAR_HOURS.search(clause[: when.start()]):
            continue
        nearest = min(
            moves, key=lambda move: max(when.start() - move.end(), move.start() - when.end())
        )
        way, price = DIRECTION_OF[nearest[1]], _PRICE.search(clause, nearest.end())
        if nearest[2]:
            return float(np.sign(way) * min(float(nearest[2]), 100))
        if price and closes and 0.5 * closes[0] < float(price[1]) < 2 * closes[0]:
            return 100 * (float(price[1]) / closes[0] - 1)
        return way * _UNSTATED_PERCENT
    return np.nan


def _is_of_shares(words: str) -> bool:
    """Whether the move that ends `words` is not one of profit, sales or the like."""
    return _SUBJECT.findall(words)[-1:] != [""]
