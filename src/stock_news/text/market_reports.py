"""Headlines that say which way the whole market is moving, such as "Futures slip before data"."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from stock_news.text.cues import first_direction
from stock_news.text.token_array import tokenize

_REGIONS = "europe|european|asia|asian|world|global|china|japan|uk|german|hk"
_MARKET = (
    r"(?i)\b(?:futures|wall st|wall street|stocks|equities|s&p;? 500|ftse|ftse100|dax|stoxx|nikkei"
    rf"|topix|hang seng|(?:{_REGIONS}) (?:shares|markets))\b"
)
_OTHER_MARKETS = (
    r"(?i)\b(?:oil|crude|gas|gasoline|gold|silver|copper|corn|wheat|soy|soybean|sugar|coffee|"
    r"cattle|hog|bund|gilt|bond|treasury|jgb|rate|penny) (?:futures|stocks)\b"
)
_WORDS_AFTER = 6


def market_direction(titles: pd.Series) -> pd.DataFrame:
    """For each title that reports a move: its `direction` (-2 to 2), and if of `futures`."""
    reports = titles[_holds(titles, _MARKET)]
    reports = reports[~_holds(reports, _OTHER_MARKETS)]
    after = pc.replace_substring_regex(pa.array(reports), f"^(?s:.*?){_MARKET}", "")
    direction = first_direction(tokenize(after.to_pandas()), _WORDS_AFTER)
    table = {"direction": direction, "futures": _holds(reports, r"(?i)\bfutures\b")}
    return pd.DataFrame(table, reports.index)[direction != 0]


def _holds(texts: pd.Series, pattern: str) -> np.ndarray:
    return np.asarray(pc.match_substring_regex(pa.array(texts), pattern))
