"""Headlines that say which way the whole market is moving, such as "Futures slip before data"."""

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from stock_news.text.cues import first_direction
from stock_news.text.token_array import holds, tokenize

_REGIONS = "europe|european|asia|asian|world|global|china|japan|uk|german|hk"
_MARKET = (
    r"(?i)\b(?:futures|wall st|wall street|stocks|equities|s&p;? 500|ftse|ftse100|dax|stoxx|nikkei"
    rf"|topix|hang seng|(?:{_REGIONS}) (?:shares|markets))\b"
)
_NO_REPORT = (
    r"(?i)\b(?:oil|crude|gas|gasoline|gold|silver|copper|corn|wheat|soy|soybean|sugar|coffee|"
    r"cattle|hog|brent|wti|bund|gilt|bond|treasury|jgb|rate|funds|vix|volatility|bitcoin|penny) "
    r"(?:futures|stocks)\b|wall st(?:reet)?\.?(?:'s)? (?:view|estimate|forecast|expectation|target)"
    r"|\b(?:eras|revers|giv|wip)\w+ (?:\w+ ){0,2}(?:gains|losses)|\bfails? to\b"
)
# Futures that trim their gains are still up.
_LESSENED = r"(?i)\b(?:trim|cut|narrow|reduc|slash)\w* (?:\w+ )?(gains|losses)"
_WORDS_AFTER = 6


def market_direction(titles: pd.Series) -> pd.DataFrame:
    """For each title that reports a move: its `direction` (-2 to 2), and if of `futures`."""
    reports = titles[holds(titles, _MARKET)]
    reports = reports[~holds(reports, _NO_REPORT)]
    after = pc.replace_substring_regex(pa.array(reports), f"^(?s:.*?){_MARKET}", "")
    after = pc.replace_substring_regex(after, _LESSENED, r"\1")
    direction = first_direction(tokenize(after.to_pandas()), _WORDS_AFTER)
    table = {"direction": direction, "futures": holds(reports, r"\bfutures\b")}
    return pd.DataFrame(table, reports.index)[direction != 0]
