"""Peng's text features of each stock-day: keywords, their polarity, and category tags."""

from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from stock_news.parallel import CachedMap
from stock_news.prices.panel import Panel
from stock_news.split import Split
from stock_news.state import State
from stock_news.text.keywords import WORD
from stock_news.text.subjects import parse, subject_of
from stock_news.text.vader import tone

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_PRIOR = 5
"""Imagined rows with every keyword, up as often as any: a rare word has little polarity."""


def count_terms(
    mentions: pd.DataFrame,
    panel: Panel,
    split: Split,
    vocabulary: State,
    parsed_per_row: int,
    cached_map: CachedMap,
    parser_model: Callable[[], Path],
) -> State:
    """A sparse row of counts for each stock-day with news, by `day` and then `stock` of the panel.

    Read it with `terms`. Each month is cached on its own, so new days cost only their month.
    """
    day, stock = panel.locate(mentions)
    in_split = split.contains("train", panel.days) | split.scored(panel.days)
    wanted = (day >= 0) & (stock >= 0) & panel.rows[day, stock] & in_split[day]
    wanted &= bool(vocabulary["keywords"])
    columns = ["date", "ticker", "published_at", "position", "sentence", "start", "end"]
    used = mentions.loc[wanted, columns].astype({"ticker": "str"})
    used = used.assign(cell=(day * len(panel.tickers) + stock)[wanted])
    used = used.sort_values(["cell", *columns[2:]], ascending=[True, False, True, True, True, True])
    cells, row = np.unique(used["cell"], return_inverse=True)
    month = used["date"].to_numpy().astype("datetime64[M]")
    bounds = [*np.unique(month, return_index=True)[1], len(used)]
    chunks = [
        used.iloc[first:stop][["sentence", "start", "end"]].assign(row=row[first:stop] - row[first])
        for first, stop in pairwise(bounds)
    ]
    shared = vocabulary["keywords"], list(vocabulary["categories"].values()), parsed_per_row
    parts = cached_map(read_rows, chunks, *shared, parser_model, label="Parsing months of news")
    lengths = np.concatenate([[0], *(np.bincount(part["row"]) for part in parts)])
    return State(
        vocabulary=dict(vocabulary),
        day=cells // len(panel.tickers),
        stock=cells % len(panel.tickers),
        offsets=lengths.cumsum(),
        term=np.concatenate([np.empty(0, "int32"), *(part["term"] for part in parts)]),
        value=np.concatenate([np.empty(0, "float32"), *(part["value"] for part in parts)]),
    )


def terms(counts: State, kind: str) -> "csr_array":
    """The columns of one kind: `keywords`, `signed` keywords, `categories`, `tone`, `sentences`."""
    from scipy.sparse import csr_array

    vocabulary = counts["vocabulary"]
    layout = _layout(len(vocabulary["keywords"]), len(vocabulary["categories"]))
    shape = len(counts["day"]), layout["sentences"].stop
    return csr_array((counts["value"], counts["term"], counts["offsets"]), shape)[:, layout[kind]]


def read_rows(
    mentions: pd.DataFrame,
    keywords: list[str],
    categories: list[list[str]],
    parsed_per_row: int,
    parser_model: Callable[[], Path],
) -> pd.DataFrame:
    """The `row`, `term` and `value` of each count. `mentions` come by `row`, the latest first.

    Keywords and categories count every sentence. Signs and tone come from each row's first
    `parsed_per_row`, which bounds the cost of a company that is never out of the news.
    """
    layout = _layout(len(keywords), len(categories))
    number = {word: term for term, word in enumerate(keywords)}
    terms_of = {word: [term] for word, term in number.items()}
    for term, words in enumerate(categories, layout["categories"].start):
        for word in words:
            terms_of.setdefault(word, []).append(term)
    found: list[tuple[int, int, float]] = []
    for row, sentence in zip(mentions["row"].tolist(), mentions["sentence"].tolist(), strict=True):
        words = WORD.findall(sentence.lower())
        found += [(row, term, 1) for word in words for term in terms_of.get(word, ())]
        found.append((row, layout["sentences"].start, 1))

    latest = mentions.groupby("row").head(parsed_per_row)
    for row, term, sign in _signs(latest, number, parser_model):
        found.append((row, layout["signed"].start + term, sign))
    which, distinct = pd.factorize(latest["sentence"])
    tones = pd.Series(tone(distinct)[which]).groupby(latest["row"].to_numpy()).mean()
    found += [(row, layout["tone"].start, value) for row, value in tones.items()]

    table = pd.DataFrame(found, columns=["row", "term", "value"])
    table = table.groupby(["row", "term"], as_index=False).sum().query("value != 0")
    return table.astype({"row": "int32", "term": "int32", "value": "float32"})


def _signs(
    mentions: pd.DataFrame, number: dict[str, int], parser_model: Callable[[], Path]
) -> list[tuple[int, int, int]]:
    """Each keyword's row, number and sign: -1 where its subject is not the row's company."""
    rows = list(mentions[["row", "sentence", "start", "end"]].itertuples(index=False, name=None))
    hits = {
        text: [
            (hit.start(), number[w])
            for hit in WORD.finditer(text)
            if (w := hit[0].lower()) in number
        ]
        for text in mentions["sentence"].unique()
    }
    named = list(dict.fromkeys(text for _, text, start, _ in rows if start >= 0 and hits[text]))
    subjects = {
        (text, offset): subject_of(document, offset)
        for text, document in zip(named, parse(named, parser_model), strict=True)
        for offset, _ in hits[text]
    }
    signs = []
    for row, text, start, end in rows:
        for offset, term in hits[text]:
            subject = subjects[text, offset] if start >= 0 else None
            about_it = subject is None or (start < subject[1] and end > subject[0])
            signs.append((row, term, 1 if about_it else -1))
    return signs


def weigh_keywords(counts: State, panel: Panel, split: Split) -> State:
    """The vocabulary with each keyword's `idf` and `polarity`, from the training rows.

    Polarity is PMI(word, up) - PMI(word, down), by the day's close-to-close return.
    """
    returns = split.outcomes(panel).labels("close_to_close")[counts["day"], counts["stock"]]
    training = split.contains("train", panel.days)[counts["day"]] & np.isfinite(returns)
    present, up = terms(counts, "keywords")[training] > 0, returns[training] > 0
    on_up, on_down = present[up].sum(axis=0), present[~up].sum(axis=0)
    up_share = (up.sum() + 1) / (len(up) + 2)
    return State(
        counts["vocabulary"],
        # One is added, or a keyword that is in every row would vanish.
        idf=np.log((len(up) + 1) / (on_up + on_down + 1)) + 1,
        polarity=np.log((on_up / up_share + _PRIOR) / (on_down / (1 - up_share) + _PRIOR)),
    )


def _layout(keywords: int, categories: int) -> dict[str, slice]:
    sizes = {"keywords": keywords, "signed": keywords, "categories": categories}
    sizes |= {"tone": 1, "sentences": 1}
    stops = np.cumsum(list(sizes.values())).tolist()
    return {kind: slice(stop - sizes[kind], stop) for kind, stop in zip(sizes, stops, strict=True)}
