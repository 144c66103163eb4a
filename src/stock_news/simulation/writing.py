"""Fills story templates, a whole column of stories at a time."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from stock_news.simulation.templates import BACKGROUND, KINDS, MARKET_WIDE

_PARTS = re.compile(r"(\[.*?\]|\{.*?\})")
_FIGURES = {
    "percent": [f"{n}{unit}" for n in range(3, 40) for unit in (" percent", "%", " pct")],
    "money": [f"${n} million" for n in range(20, 990, 5)]
    + [f"${n / 10} billion" for n in range(11, 99)],
    "cents": [f"{n} cents" for n in range(12, 100)],
    "count": [f"{n:,}" for n in range(120, 5000, 20)],
    "staff": [f"{n:,}" for n in range(9000, 60100, 700)],
    "quarter": [f"{n}-quarter" for n in ("first", "second", "third", "fourth")],
    "region": ["Europe", "Asia", "Canada", "Brazil", "Mexico", "India", "Japan", "Australia"],
}


def write_stories(
    events: pd.DataFrame, companies: pd.DataFrame, body_share: float, rng: np.random.Generator
) -> pd.DataFrame:
    """Return a title for each event, and a body for ``body_share`` of them."""
    short = pa.array(companies["short_name"].tolist(), pa.large_string())
    full = pa.array(companies["name"].tolist(), pa.large_string())
    stock, other = events["stock"].to_numpy(), events["other"].to_numpy()
    # One draw picks all of a story's figures, so that its title and its body agree.
    draw = rng.integers(2**31, size=len(events))

    def fill(template: str, rows: np.ndarray) -> pa.Array:
        def expand(part: str) -> pa.Array:
            if part.startswith("["):
                options = [fill(option, rows) for option in part[1:-1].split("|")]
                return pc.choose(rng.integers(len(options), size=len(rows)), *options)
            if part in ("{name}", "{other}"):
                return short.take((stock if part == "{name}" else other)[rows])
            if part == "{full}":
                return full.take(stock[rows])
            values = _FIGURES[part[1:-1]] if part.startswith("{") else [part]
            return pa.array(values, pa.large_string()).take(draw[rows] % len(values))

        parts = [expand(part) for part in _PARTS.split(template) if part]
        return pc.binary_join_element_wise(*parts, pa.scalar("", pa.large_string()))

    stories = [pd.DataFrame({"title": [], "body": []}, dtype="str")]
    for _, group in events.groupby(["kind", "wording"]):
        kind, rows = KINDS[group["kind"].iloc[0]], group.index.to_numpy()
        long = rows[rng.random(len(rows)) < body_share]
        body = kind.detail if kind is MARKET_WIDE else f"{kind.detail} {BACKGROUND}"
        titles = pd.Series(fill(kind.titles[group["wording"].iloc[0]], rows), rows, dtype="str")
        bodies = pd.Series(fill(body, long), long, dtype="str")
        stories.append(pd.DataFrame({"title": titles, "body": bodies.reindex(rows)}))
    return pd.concat(stories).sort_index()
