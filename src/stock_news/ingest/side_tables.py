"""The small tables beside prices and news: companies, earnings, universe and signals."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from stock_news import schemas
from stock_news.clock import Clock
from stock_news.errors import UserError
from stock_news.ingest import tickers, zones
from stock_news.ingest.clean_news import plain_text
from stock_news.ingest.dates import read_dates, read_stamps
from stock_news.ingest.files import InputFiles
from stock_news.ingest.numbers import read_numbers
from stock_news.ingest.quality import Notes, listed
from stock_news.ingest.reader import Batch, Unreadable, read_batches
from stock_news.parameters.input import InputParameters

MODELS = {
    "companies": schemas.Companies,
    "earnings": schemas.Earnings,
    "universe": schemas.Universe,
    "signals": schemas.Signals,
}
_NEEDED = {"earnings": "date", "signals": "available_at"}


def parse_side_table(
    files: InputFiles, settings: InputParameters, clock: Clock, notes: Notes
) -> pd.DataFrame:
    """The columns of the table's model, and for `signals` every numeric column too."""
    empty, frames = schemas.empty(MODELS[files.table]), []
    for batch in read_batches(files, settings, notes):
        columns = {}
        for name, kind in empty.dtypes.items():
            if name == "ticker":
                columns[name] = tickers.read_tickers(batch, tickers.from_path)
            elif name == "available_at":
                zone = zones.one_zone(settings.zone_of(files.table), len(batch))
                stamps = read_stamps(batch, name, settings.date_order)
                columns[name] = zones.as_utc(zones.known_from(batch, name, stamps, zone, clock))
            elif kind == "str":
                columns[name] = plain_text(batch.text(name).to_pandas())
            else:
                columns[name] = read_dates(batch, name, settings.date_order, clock)
        if columns["ticker"].isna().all():
            raise UserError(
                f"{batch.origins[0].name} has no tickers. Add a ticker column, or say which one "
                "it is with input.columns.HEADER=ticker."
            )
        if files.table == "signals":
            columns |= _factors(batch, settings, notes)
        frames.append(pd.DataFrame(columns))
    rows = pd.concat(frames, ignore_index=True) if frames else empty
    if "aliases" in rows:
        # Commas part aliases only where nothing else does, and never before `Inc` and its like.
        aliases = rows["aliases"].str.replace(r"""^\[['"]?|['"]?\]$""", "", regex=True)
        aliases = aliases.str.replace(r"""['"],\s*['"]|\s*[;|]\s*""", "|", regex=True)
        commas = aliases.str.replace(
            r",\s*+(?!(?i:inc|ltd|llc|l\.?p|co|corp|plc|n\.?[av]|s\.?a)\b)", "|", regex=True
        )
        aliases = aliases.where(aliases.str.contains("|", regex=False), commas)
        rows["aliases"] = aliases.where(aliases != "")
    return rows


def clean_side_table(rows: pd.DataFrame, priced: Collection[str], notes: Notes) -> pd.DataFrame:
    """Complete and distinct rows, with tickers spelled as in `priced`."""
    rows = notes.drop("no ticker", rows, rows["ticker"].isna())
    rows = rows.assign(ticker=tickers.respell(rows["ticker"], priced))
    if needed := _NEEDED.get(notes.table):
        rows = notes.drop("no date", rows, rows[needed].isna())
    rows = notes.drop("a repeated row", rows, rows.duplicated())
    for start, end in (("start", "end"), ("valid_from", "valid_to")):
        if start in rows:
            rows = notes.drop("an end before its start", rows, rows[end] < rows[start])
    if "name" in rows:
        notes.count(
            "no name to find in news", "flagged", rows, rows["name"].isna() & rows["aliases"].isna()
        )
    if notes.table == "signals":
        issue = "a second row for one ticker and time; the last is kept"
        rows = notes.drop(issue, rows, rows.duplicated(["available_at", "ticker"], keep="last"))
    unpriced = ~rows["ticker"].isin(priced)
    if notes.table in ("universe", "signals") and len(rows) and unpriced.all():
        raise UserError(
            f"No ticker of the {notes.table} table ({listed(rows['ticker'].unique())}) has prices "
            f"({listed(priced)}). Spell them alike, or remove that table."
        )
    notes.add(
        "a ticker with no prices",
        "noted",
        unpriced.sum(),
        listed(rows["ticker"][unpriced].unique()),
    )
    order = [needed, "ticker"] if needed else ["ticker"]
    return rows.sort_values(order, kind="stable", ignore_index=True)


def _factors(batch: Batch, settings: InputParameters, notes: Notes) -> dict[str, np.ndarray]:
    factors: dict[str, np.ndarray] = {}
    for name in batch.headers:
        if name in ("available_at", "ticker"):
            continue
        try:
            factors |= read_numbers(batch, [name], settings.decimal, notes)
        except Unreadable:
            notes.add("columns that are not numbers, left out", "noted", 1, name)
    if not factors:
        raise UserError(
            f"{batch.origins[0].name} has no column of numbers. Add a signal, or remove the file."
        )
    return factors
