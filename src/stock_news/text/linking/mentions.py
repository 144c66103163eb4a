"""The table of mentions: one row for each sentence and company."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from stock_news.text.linking.directory import compile_directory, expand
from stock_news.text.linking.matching import Batch, find_mentions
from stock_news.text.linking.names import ticker_key
from stock_news.text.linking.page import Ints, Page
from stock_news.text.token_array import OTHER, THIS

LEAD_SENTENCES = 3  # stand for a tagged body that never names its company
BATCH_BYTES = 8_000_000  # bounds memory; the result does not depend on it


def link(news: pd.DataFrame, companies: pd.DataFrame) -> pd.DataFrame:
    """Find the companies in each sentence of the news. docs/linking.md describes the columns.

    The links of a story depend only on that story and on the company rows valid on its UTC date,
    so they cannot look ahead, and any part of the news can be linked alone.
    """
    entries = companies[["ticker", "name", "aliases"]].astype(object).fillna("")
    directory = compile_directory(tuple(entries.itertuples(index=False, name=None)))
    tag_codes, tag_names = pd.factorize(news["ticker"])
    tag_keys = np.array([ticker_key(tag) for tag in tag_names], object)
    numbers, keys = pd.factorize(np.append(directory.keys, tag_keys))
    tickers, tags = numbers[: len(entries)], np.append(numbers[len(entries) :], -1)[tag_codes]
    days = _days(news["published_at"], 0)
    validity = _days(companies["valid_from"], -(2**31)), _days(companies["valid_to"], 2**31)
    titles, bodies = (pa.array(news[name].astype("str"), pa.large_string()) for name in _TEXTS)

    sizes = sum(pc.binary_length(text).fill_null(0).to_numpy() + 10 for text in (titles, bodies))
    firsts = np.flatnonzero(np.diff(np.cumsum(sizes) // BATCH_BYTES, prepend=-1))
    parts = []
    for first, stop in zip([0, *firsts[1:]], [*firsts[1:], len(news)], strict=True):
        rows = slice(first, stop)
        page = Page(titles[rows], bodies[rows])
        batch = Batch(page, days[rows], tags[rows], directory, pd.Index(keys), tickers, *validity)
        part = _link_batch(batch)
        parts.append(part.assign(story=part["story"] + first))

    links = pd.concat(parts, ignore_index=True)
    story, row = links["story"].to_numpy(), links.pop("row").to_numpy()
    spellings = pd.Index([*entries["ticker"], *tag_names], dtype="str")
    spelling = np.where(tags[story] < 0, row, len(entries) + tag_codes[story])
    links.insert(0, "ticker", spellings.take(spelling))
    links.insert(0, "published_at", news["published_at"].array.take(story))
    alphabetical = spellings.argsort().argsort()[spelling]
    order = np.lexsort((alphabetical, links["position"], story))
    return links.take(order).reset_index(drop=True)


_TEXTS = ("title", "body")


def _days(times: pd.Series, missing: int) -> Ints:
    days = pd.to_datetime(times, utc=True).dt.tz_localize(None).to_numpy().astype("datetime64[D]")
    return np.where(np.isnat(days), missing, days.astype(np.int64))


def _link_batch(batch: Batch) -> pd.DataFrame:
    page = batch.page
    spans, starts, ends = find_mentions(batch)
    spans["sentence"] = np.searchsorted(starts, spans["start"].to_numpy(), "right") - 1
    spans["end"] = np.minimum(spans["end"], ends[spans["sentence"].to_numpy()])
    titles = np.searchsorted(starts, page.field_starts[::2])  # each story's first sentence

    tag = batch.tags[spans["story"].to_numpy()]
    named = spans[np.where(tag < 0, spans["row"] >= 0, spans["ticker"] == tag)]
    named = named.drop_duplicates(["sentence", "ticker"])
    links = pd.concat([named, _implied(batch, named, titles, len(starts))], ignore_index=True)
    story, sentence, start, end = (
        links[column].to_numpy() for column in ("story", "sentence", "start", "end")
    )
    unnamed = start < 0
    unnamed_in_story = ~np.isin(story, named["story"])
    texts = page.cut(starts[sentence], ends[sentence])
    return pd.DataFrame(
        {
            "row": links["row"],
            "sentence": pd.array(texts, "str"),
            "story": story,
            "position": sentence - titles[story],
            "start": np.where(unnamed, -1, start - starts[sentence]),
            "end": np.where(unnamed, -1, end - starts[sentence]),
            "masked": pd.array(_mask(page, links, spans, starts, ends), "str"),
            "companies": _count(spans, "sentence", len(starts))[sentence] + unnamed,
            "story_companies": _count(spans, "story", len(titles))[story] + unnamed_in_story,
        }
    )


def _implied(batch: Batch, named: pd.DataFrame, titles: Ints, sentences: int) -> pd.DataFrame:
    """The sentences that a tag links although they do not name its company."""
    tagged = np.flatnonzero(batch.tags >= 0)
    in_body = named["sentence"].to_numpy() > titles[named["story"].to_numpy()]
    lead = np.where(np.isin(tagged, named["story"][in_body]), 0, LEAD_SENTENCES)
    stops = np.minimum(titles[tagged] + 1 + lead, np.append(titles[1:], sentences)[tagged])
    owner, sentence = expand(titles[tagged], stops)
    story = tagged[owner]
    implied = pd.DataFrame({"story": story, "sentence": sentence, "ticker": batch.tags[story]})
    return implied[~np.isin(sentence, named["sentence"])].assign(start=-1, end=-1, row=-1)


def _count(spans: pd.DataFrame, unit: str, size: int) -> Ints:
    """Distinct companies in each unit. Neither share classes nor former names count twice."""
    units = spans[unit].to_numpy()
    by_company, by_ticker = (
        np.bincount(pd.unique(units << 32 | spans[column].to_numpy()) >> 32, minlength=size)
        for column in ("company", "ticker")
    )
    return np.minimum(by_company, by_ticker)


def _mask(
    page: Page, links: pd.DataFrame, spans: pd.DataFrame, starts: Ints, ends: Ints
) -> pa.Array:
    """Each link's sentence, put together from the text between mentions and a token for each."""
    mentions = spans.drop_duplicates("start")
    start, end, home = (mentions[column].to_numpy() for column in ("start", "end", "sentence"))
    sentence = links["sentence"].to_numpy()
    first, stop = np.searchsorted(home, sentence), np.searchsorted(home, sentence, "right")
    previous_end = np.append(0, end)
    leads = page.cut(np.maximum(previous_end[:-1], starts[home]), start)
    rests = page.cut(np.maximum(previous_end[stop], starts[sentence]), ends[sentence])

    owner, mention = expand(first, stop)
    wanted = pd.Series(start[mention] << 32 | links["ticker"].to_numpy()[owner])
    is_this = wanted.isin(spans["start"].to_numpy() << 32 | spans["ticker"].to_numpy())
    this, other, nothing = pa.array([THIS, OTHER, ""], pa.large_string())
    tokens = pc.if_else(is_this.to_numpy(), this, other)
    pieces = pc.binary_join_element_wise(leads.take(mention), tokens, nothing)
    heads = pa.LargeListArray.from_arrays(np.append(0, np.cumsum(stop - first)), pieces)
    return pc.binary_join_element_wise(pc.binary_join(heads, nothing), rests, nothing)
