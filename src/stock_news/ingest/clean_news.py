"""News without its repeats. No story's fate depends on a later one."""

import html
import re
import unicodedata
from collections.abc import Collection

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from stock_news import schemas
from stock_news.ingest import tickers
from stock_news.ingest.quality import Notes, listed
from stock_news.ingest.reader import matches
from stock_news.names import MARKET
from stock_news.parallel import thread_map
from stock_news.tables import rows_where

REPEAT_WINDOW = np.timedelta64(4, "D")  # from a Friday to the Monday after, and less than a week
CHUNK = 100_000  # titles normalised at a time, to bound memory
PIECE_BYTES = 32_000_000  # of stories cleaned at a time
_MOST_PIECES = 32  # each costs a pass over all the rows

_NOT_PLAIN = r"&#?\w+;|[\x{a0}\x{300}-\x{36f}]|^\s*$"
_MARKUP = r"</(?:p|div|li|a|span|b|i|strong|em|td|h\d)>|<(?:br|img|p)[ />]"
# Lower case only, which spares a Reuters code such as <IBM.N>.
_BLOCK = re.compile(r"</?(p|div|br|li|ul|ol|tr|table|h\d|blockquote)\b[^<>]*>")
_INLINE = re.compile(r"<(script|style)\b[^<>]*>[^<]*|</?[a-z][a-z0-9]*(\s[^<>]*)?/?>")
_LOWER = np.frombuffer(bytes(range(256)).lower(), np.uint8)
_IS_WORD = np.array([chr(byte).isalnum() or byte > 127 for byte in range(256)])


def clean_news(rows: pd.DataFrame, priced: Collection[str], notes: Notes) -> pd.DataFrame:
    """The earliest copy of each story for each ticker, in order of time."""
    rows = rows.assign(ticker=tickers.respell(rows["ticker"], priced))
    rows["title"] = plain_text(rows["title"])
    rows = notes.drop("no text", rows, rows["title"].isna())
    if rows.empty:
        return schemas.empty(schemas.News)
    repeated = _repeats(rows)
    notes.add("a copy of an earlier story", "dropped", repeated.sum())
    keys = pa.Table.from_pandas(rows[["published_at", "title", "ticker"]], preserve_index=False)
    order = pc.sort_indices(keys, [(name, "ascending") for name in keys.column_names]).to_numpy()
    kept = order[~repeated[order]]
    wanted = rows.memory_usage().sum() // PIECE_BYTES + 1
    pieces = np.array_split(kept, min(wanted, len(kept), _MOST_PIECES))
    parts, marked = zip(*thread_map(_tidied, pieces, rows, label="Cleaning news"), strict=True)
    rows = pd.concat(parts, ignore_index=True)
    notes.add("HTML in the body, removed", "repaired", sum(marked))
    unpriced = rows["ticker"].notna() & ~rows["ticker"].isin([*priced, MARKET])
    notes.add(
        "a ticker with no prices",
        "noted",
        unpriced.sum(),
        listed(rows["ticker"][unpriced].unique()),
    )
    return rows


def _tidied(positions: np.ndarray, rows: pd.DataFrame) -> tuple[pd.DataFrame, int]:
    """The rows at `positions` with plain bodies, and the number that held HTML."""
    wanted = np.zeros(len(rows), bool)
    wanted[positions] = True
    part = rows_where(rows, wanted).take(positions.argsort().argsort())
    if (marked := matches(part["body"], _MARKUP)).any():
        part["body"] = part["body"].mask(marked, part["body"][marked].map(_without_markup))
    return part.assign(body=plain_text(part["body"])), int(marked.sum())


def plain_text(texts: pd.Series) -> pd.Series:
    """Text with HTML entities decoded, accents composed and no-break spaces made plain."""

    def plain(text: str) -> str | None:
        return (
            unicodedata.normalize("NFC", html.unescape(text)).replace("\xa0", " ").strip() or None
        )

    odd = matches(texts, _NOT_PLAIN)
    return texts.mask(odd, tickers.convert(texts[odd], plain)) if odd.any() else texts


def _repeats(rows: pd.DataFrame) -> np.ndarray:
    """Whether the same title came for the same ticker shortly before, or at once with more body."""
    chunks = [rows["title"].iloc[start : start + CHUNK] for start in range(0, len(rows), CHUNK)]
    titles = pa.chunked_array(thread_map(_normalised, chunks, label="Comparing titles"))
    text = titles.dictionary_encode().combine_chunks().indices.to_numpy().astype("int64")
    stock = pd.factorize(tickers.convert(rows["ticker"], tickers.key))[0] + 1
    story = text * (stock.max() + 1) + stock
    shared = np.flatnonzero(pd.Series(story).duplicated(keep=False))
    time = rows["published_at"].to_numpy("datetime64[us]")[shared]
    size = pc.binary_length(pa.array(rows["body"])).fill_null(0).to_numpy()[shared]
    order = np.lexsort((-size, time, story[shared]))
    repeated = np.zeros(len(rows), bool)
    repeated[shared[order[1:]]] = (np.diff(story[shared[order]]) == 0) & (
        np.diff(time[order]) <= REPEAT_WINDOW
    )
    return repeated


def _normalised(titles: pd.Series) -> pa.Array:
    """Titles without case, spaces or punctuation. The signs in `-5` and `1.5` stay."""
    if (foreign := ~titles.str.isascii()).any():
        titles = titles.mask(foreign, tickers.convert(titles[foreign], _plain_punctuation))
    text = pa.chunked_array(pa.array(titles, pa.large_string())).combine_chunks()
    _, offset_buffer, data_buffer = text.buffers()
    offsets = np.frombuffer(offset_buffer, np.int64)[text.offset : text.offset + len(text) + 1]
    data = np.frombuffer(data_buffer or b"", np.uint8)[offsets[0] : offsets[-1]]
    offsets = offsets - offsets[0]
    keep = _IS_WORD[data]
    signs = np.flatnonzero((data[:-1] == ord("-")) | (data[:-1] == ord(".")))
    signs = signs[(data[signs + 1] >= ord("0")) & (data[signs + 1] <= ord("9"))]
    keep[signs[~np.isin(signs + 1, offsets)]] = True
    ends = offsets - np.searchsorted(np.flatnonzero(~keep), offsets)
    buffers = [None, pa.py_buffer(ends), pa.py_buffer(_LOWER[data[keep]])]
    return pa.Array.from_buffers(pa.large_binary(), len(text), buffers)


def _plain_punctuation(title: str) -> str:
    return re.sub(
        "[\u00a1-\u00bf\u2000-\u206f\u3000-\u303f]",
        " ",
        unicodedata.normalize("NFKC", title).casefold().replace("−", "-"),
    )


def _without_markup(body: str) -> str:
    return _INLINE.sub("", _BLOCK.sub("\n", body)).strip()
