"""News, typed: one row for each story and ticker, timed from when it may count."""

import ast
import re
import warnings
from collections.abc import Collection

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from stock_news import schemas
from stock_news.clock import Clock
from stock_news.errors import UserError
from stock_news.ingest import tickers, zones
from stock_news.ingest.columns import fold
from stock_news.ingest.dates import read_stamps
from stock_news.ingest.files import InputFiles, stem
from stock_news.ingest.quality import Notes, listed
from stock_news.ingest.reader import Batch, Origin, read_batches
from stock_news.ingest.stamps import NAT, Stamps
from stock_news.ingest.timing import is_padding, suspect_false_zones
from stock_news.names import MARKET
from stock_news.parameters.input import DEFAULT, InputParameters

MAX_STORY_BYTES = 1_000_000
TITLE_FROM_BODY = 300  # characters; a whole tweet
COLUMNS = ["published_at", "title", "body", "ticker", "source"]


def parse_news(
    files: InputFiles,
    settings: InputParameters,
    clock: Clock,
    priced: Collection[str],
    notes: Notes,
) -> pd.DataFrame:
    """`COLUMNS`, where `published_at` is the UTC instant from which the story counts.

    `priced` holds the tickers that have prices: a file named after one is news about it.
    """
    batches = read_batches(files, settings, notes)
    if not batches:
        return schemas.empty(schemas.News)
    frames = [_stories(batch, settings, clock, priced) for batch in batches]
    rows = pd.concat(frames, ignore_index=True)
    rows["feed"] = pd.api.types.union_categoricals([frame["feed"] for frame in frames])
    rows = notes.drop("no date", rows, rows["wall"].isna())
    rows = notes.drop("no text", rows, rows["title"].isna())
    _report_zones(rows, settings, notes)
    suspect_false_zones(rows, clock, notes)
    rows["published_at"] = zones.as_utc(_counts_from(rows, clock, notes))
    rows = rows[COLUMNS]
    positions, tags = tickers.split_tags(rows["ticker"])
    if len(positions) > len(rows):
        rows = rows.take(positions).reset_index(drop=True)
    return rows.assign(ticker=tags)


def _stories(
    batch: Batch, settings: InputParameters, clock: Clock, priced: Collection[str]
) -> pd.DataFrame:
    title, body = _texts(batch)
    source = batch.text("source").to_pandas()
    feed = _feeds(batch, source)
    given = {fold(name): zone for name, zone in settings.source_zones.items()}
    overridden = np.array([name in given for name in feed.categories], bool)[feed.codes]
    zone = pd.Categorical(
        [given.get(name, settings.zone_of("news")) for name in feed.categories]
    ).take(feed.codes)
    stamps = read_stamps(batch, "published_at", settings.date_order)
    stamps = Stamps(stamps.wall, np.where(overridden, NAT, stamps.utc), stamps.has_time)
    arrival = read_stamps(batch, "available_at", settings.date_order, strict=True)
    return pd.DataFrame(
        {
            "title": title,
            "body": body,
            "ticker": _tags(batch, settings, priced),
            "source": source,
            "feed": feed,
            "wall": stamps.wall,
            "utc": zones.place(batch, "published_at", stamps, zone),
            "zone": pd.Categorical.from_codes(
                np.where(np.isnat(stamps.utc), zone.codes, -1), zone.categories
            ).set_categories(sorted(set(settings.timezone.values()))),
            "has_time": stamps.has_time,
            "says_utc": stamps.wall == stamps.utc,
            "overridden": overridden,
            "available_at": zones.known_from(batch, "available_at", arrival, zone, clock)
            if "available_at" in batch
            else arrival.utc,
        },
        copy=False,
    )


def _texts(batch: Batch) -> tuple[pd.Series, pd.Series]:
    """The title and the body. Text that has no title, such as a tweet, lends its start as one."""
    title, body = batch.text("title"), batch.text("body", trim=False)
    if "summary" in batch:
        body = pc.coalesce(body, batch.text("summary"))
    size = sum(pc.binary_length(text).fill_null(0).to_numpy() for text in (title, body))
    if (huge := np.asarray(size) > MAX_STORY_BYTES).any():
        raise UserError(
            f"{batch.cite('published_at', huge)} for a story of more than {MAX_STORY_BYTES:,} "
            "bytes, which is the limit. Shorten or remove it, or close a quote that was left open."
        )
    titles, bodies = title.to_pandas(), body.to_pandas()
    if (untitled := titles.isna()).any():
        text = bodies[untitled].str.strip()
        titles = titles.fillna(text.str.slice(0, TITLE_FROM_BODY).where(text != ""))
        bodies = bodies.mask(untitled & (bodies.str.len() <= TITLE_FROM_BODY))
    if (literal := titles.str.startswith(("b'", 'b"'))).any():
        titles = titles.mask(literal, tickers.convert(titles[literal], _from_bytes_literal))
    return titles, bodies


def _from_bytes_literal(text: str) -> str:
    """Undo a Python program's printing of bytes, as in `b'It\\'s up'`."""
    if not re.fullmatch(r"""b(['"])(?:(?!\1)[^\\\n]|\\.)*+\1""", text):
        return text
    with warnings.catch_warnings(action="ignore"):
        try:
            return ast.literal_eval(text).decode().strip()
        except (ValueError, SyntaxError):
            return text[2:-1]


def _feeds(batch: Batch, source: pd.Series) -> pd.Categorical:
    """Each story's source or, failing that, its file's name without digits; spelled by `fold`."""
    files = [re.sub(r"\d", "", fold(stem(origin.name))) for origin in batch.origins]
    files = ["unnamed" if name in ("", "news", "market", DEFAULT) else name for name in files]
    codes, sources = pd.factorize(source)
    names = pd.Categorical(pd.array([*map(fold, sources), *files], dtype="str"))
    return names.take(np.where(codes < 0, len(sources) + batch.origin, codes))


def _tags(batch: Batch, settings: InputParameters, priced: Collection[str]) -> pd.Series:
    """The ticker column, filled from `input.news_ticker` or from the file's name."""
    given = {fold(stem(name)): ticker for name, ticker in settings.news_ticker.items()}

    def of_file(origin: Origin) -> str | None:
        parts = [fold(stem(part)) for part in reversed(origin.name.split("/"))]
        if ticker := next((given[part] for part in [*parts, DEFAULT] if part in given), None):
            return MARKET if ticker.lower() == "market" else ticker
        named = None if "ticker" in batch else tickers.from_path(origin.name)
        # Capitals only, since news/all.csv is not about the ticker ALL.
        return named if named in priced and str(named) in origin.name else None

    fallback = pd.array([of_file(origin) for origin in batch.origins], dtype="str").take(
        batch.origin
    )
    tags = batch.text("ticker").to_pandas()
    return tags.where(tags.notna() & (tags != "[]"), pd.Series(fallback))


def _report_zones(rows: pd.DataFrame, settings: InputParameters, notes: Notes) -> None:
    feeds = rows["feed"].cat.categories
    moved = rows["feed"][rows["overridden"]]
    notes.add(
        "times read in the zone given for their source",
        "repaired",
        len(moved),
        listed(moved.unique()),
    )
    for name in settings.source_zones:
        if fold(name) not in feeds:
            known = listed(rows["feed"].value_counts().index)
            detail = f"No story comes from {name}. The sources are {known}."
            notes.add("input.timezone names an unknown source", "suspected", 1, detail)


def _counts_from(rows: pd.DataFrame, clock: Clock, notes: Notes) -> np.ndarray:
    """The time as published, or the end of a date that has none; or `available_at`, if later."""
    times, arrival = rows["utc"].to_numpy(copy=True), rows["available_at"].to_numpy()
    undated = ~rows["has_time"].to_numpy() | np.isnat(times)
    padded, date = is_padding(rows, clock)
    moved = undated | padded
    wall = rows["wall"].to_numpy()[moved]
    ends = zones.end_of_dates(wall, times[moved], pd.Categorical(rows["zone"][moved]), clock)
    as_written = date[moved] == wall
    times[moved] = np.where(
        as_written, ends, zones.as_naive(clock.end_of_date(pd.Series(date[moved])))
    )
    for issue, mask in (
        ("a date with no time", undated),
        ("a date padded with midnight", padded & ~undated),
    ):
        notes.add(
            f"{issue}, counted from its end",
            "repaired",
            mask.sum(),
            listed(rows["feed"][mask].unique()),
        )
    notes.add("available later than published", "repaired", (arrival > times).sum())
    return np.fmax(times, arrival)
