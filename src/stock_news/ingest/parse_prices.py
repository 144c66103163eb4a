"""Daily prices and intraday bars, typed, with one row for each ticker and date or time."""

from collections.abc import Callable

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from stock_news import schemas
from stock_news.clock import Clock
from stock_news.errors import UserError
from stock_news.ingest import tickers, zones
from stock_news.ingest.columns import fold
from stock_news.ingest.dates import dates_of, read_stamps
from stock_news.ingest.files import InputFiles
from stock_news.ingest.numbers import read_numbers
from stock_news.ingest.quality import Notes, listed
from stock_news.ingest.reader import Batch, read_batches
from stock_news.ingest.stamps import Stamps, midnight, to_utc
from stock_news.names import MARKET
from stock_news.parameters.input import DEFAULT, InputParameters

BAR = ["open", "high", "low", "close", "volume"]
DAILY = ["open", "high", "low", "close", "adj_close", "volume", "split", "total_return"]
UNNAMED = "STOCK"
SAME_PRICE = 5e-4  # relative; two exports of one price differ by their rounding
_CRSP = ("prc", "dlyprc")


def parse_daily(
    files: InputFiles, settings: InputParameters, clock: Clock, notes: Notes
) -> pd.DataFrame:
    """`prices` or `market`: date, ticker and `DAILY`, by ticker and date. What is not given is NaN.

    `split` is the file's split ratio for the day, and `total_return` is CRSP's return.
    """
    if files.table == "prices" and not files.files:
        raise UserError(
            f"{files.folder} has no prices. Add prices.csv, prices.parquet or a folder prices/ "
            "with the columns date, ticker and close."
        )
    batches = read_batches(files, settings, notes)
    name_of = _namer(files.table, settings, notes)
    frames = [_daily_rows(batch, name_of, settings, clock, notes) for batch in batches]
    rows = _one_row_each(frames, batches, "date", notes) if frames else None
    if rows is None or rows.empty:
        if files.table == "prices":
            raise UserError(
                f"{listed(file.name for file in files.files)} has no row with a date, a ticker "
                "and a close. Export the prices again."
            )
        return schemas.empty(schemas.Prices).reindex(columns=["date", "ticker", *DAILY])
    if files.table == "market" and rows["ticker"].nunique() > 1:
        raise UserError(
            f"The market table holds {listed(rows['ticker'].unique())}. Keep one index or fund."
        )
    return rows[["date", "ticker", *DAILY]]


def parse_bars(
    files: InputFiles, settings: InputParameters, clock: Clock, notes: Notes
) -> pd.DataFrame:
    """Intraday bars: timestamp (UTC), ticker and `BAR`, by ticker and time."""
    batches, frames = read_batches(files, settings, notes), []
    name_of = _namer("bars", settings, notes)
    for batch in batches:
        stamps = read_stamps(batch, "timestamp", settings.date_order, clock)
        if not (stamps.wall > midnight(stamps.wall)).any():
            raise UserError(
                f"{batch.origins[0].name} has no times of day. Put daily bars in prices, or name "
                "the column of times with input.columns.HEADER=time."
            )
        zone = zones.one_zone(settings.zone_of("bars"), len(batch))
        times = zones.as_utc(zones.place(batch, "timestamp", stamps, zone))
        keys = {"timestamp": times, "ticker": tickers.read_tickers(batch, name_of)}
        frames.append(
            pd.DataFrame(keys | read_numbers(batch, BAR, settings.decimal, notes)).assign(
                unfinished=False
            )
        )
    if not frames:
        return schemas.empty(schemas.Bars)
    return _one_row_each(frames, batches, "timestamp", notes)[["timestamp", "ticker", *BAR]]


def _namer(table: str, settings: InputParameters, notes: Notes) -> Callable[[str], str]:
    """How to name the rows of a file that has no ticker column."""

    def name_of(path: str) -> str:
        if table == "market":
            return "MARKET"
        name = tickers.from_path(path) or settings.news_ticker.get(DEFAULT, "market")
        if name.lower() not in ("market", MARKET.lower()):
            return name
        detail = f"{path} is read as {UNNAMED}. To name it, move it to {table}/TICKER.csv."
        notes.add("files with no ticker", "noted", 1, detail)
        return UNNAMED

    return name_of


def _daily_rows(
    batch: Batch,
    name_of: Callable[[str], str],
    settings: InputParameters,
    clock: Clock,
    notes: Notes,
) -> pd.DataFrame:
    stamps = read_stamps(batch, "date", settings.date_order, clock)
    adjusted = [] if "close" in batch else ["adj_open", "adj_high", "adj_low", "adj_volume"]
    values = read_numbers(batch, [*BAR, "adj_close", *adjusted], settings.decimal, notes)
    if "close" not in batch:
        if "open" in batch and "adj_open" not in batch:
            issue = "a raw open, high and low with only an adjusted close, left blank"
            notes.add(
                issue, "repaired", len(batch), listed(origin.name for origin in batch.origins)
            )
        values["volume"] = values["adj_volume" if "adj_volume" in batch else "volume"]
        values |= {name: values[f"adj_{name}"] for name in ("open", "high", "low", "close")}
    values["split"] = _split_ratios(batch)
    values["total_return"] = np.full(len(batch), np.nan)
    if fold(batch.headers.get("close", "")) in _CRSP:
        # Elsewhere a column named `ret` may hold anything, even tomorrow's return.
        values |= read_numbers(batch, ["total_return"], settings.decimal, notes)
        notes.add("a negative price (a bid-ask average)", "repaired", (values["close"] < 0).sum())
        values |= {name: abs(values[name]) for name in ("open", "high", "low", "close")}
    if "divisor" in batch and "adj_close" not in batch and np.isnan(values["total_return"]).all():
        divisor = read_numbers(batch, ["divisor"], settings.decimal, notes)["divisor"]
        divisor = np.where(divisor > 0, divisor, np.nan)
        values |= {"adj_close": values["close"] / divisor, "volume": values["volume"] * divisor}
    keys = {"date": dates_of(stamps, clock), "ticker": tickers.read_tickers(batch, name_of)}
    rows = pd.DataFrame(keys | {name: values[name] for name in DAILY}, copy=False)
    return rows.assign(
        unfinished=_unfinished(batch, rows, stamps, settings.zone_of(notes.table), clock)
    )


def _split_ratios(batch: Batch) -> np.ndarray:
    """Ratios written as `2`, `2:1` or `2/1`; 1 for a 0, which means no split."""
    if "split" not in batch:
        return np.full(len(batch), np.nan)
    text = pc.replace_substring(batch.text("split"), ",", ".")
    parts = pc.extract_regex(text, r"^(?P<new>[\d.]+)(?:\D+(?P<old>[\d.]+))?$").flatten()
    new, old = (pd.to_numeric(part.to_pandas(), errors="coerce") for part in parts)
    return (new / old.fillna(1)).replace([0, np.inf], 1).to_numpy(float)


def _unfinished(
    batch: Batch, rows: pd.DataFrame, stamps: Stamps, zone: str | None, clock: Clock
) -> np.ndarray:
    """Bars taken while their day was trading: by their stamp, or by when their file was saved."""
    dates = rows["date"]
    if dates.isna().all():
        return np.zeros(len(rows), bool)
    sessions = clock.sessions(dates.min(), dates.max())
    at = sessions.index.get_indexer(dates)
    opens, closes = (
        np.append(zones.as_naive(sessions[name]), np.datetime64("NaT"))[at]
        for name in ("open", "close")
    )
    saved = np.array([origin.modified or np.nan for origin in batch.origins]) * 1e6
    saved = saved.astype("datetime64[us]")[batch.origin]
    unfinished = (opens <= saved) & (saved < closes)
    if not (stamps.wall > midnight(stamps.wall)).any():
        return unfinished
    times = np.where(np.isnat(stamps.utc), to_utc(stamps.wall, zone or clock.zone), stamps.utc)
    inside = (
        (opens < times)
        & (times < closes - np.timedelta64(1, "m"))
        & (stamps.wall > midnight(stamps.wall))
    )
    stamped = rows[["ticker", "date"]].assign(time=stamps.wall).drop_duplicates()
    if len(stamped) > 3 * len(stamped[["ticker", "date"]].drop_duplicates()):
        raise UserError(
            f"{batch.origins[0].name} has many times in each day, so these are intraday bars. "
            "Move them to bars, and put one row a day in prices."
        )
    # Some vendors stamp every bar at noon, say. Only a time of day seen once is a snapshot.
    time_of_day = rows[["ticker"]].assign(time=stamps.wall - midnight(stamps.wall))
    return unfinished | (inside & ~time_of_day.duplicated(keep=False).to_numpy())


def _one_row_each(
    frames: list[pd.DataFrame], batches: list[Batch], when: str, notes: Notes
) -> pd.DataFrame:
    """Drop the rows that hold no finished bar, and all but one of a ticker's rows for a time."""
    names = [origin.name for batch in batches for origin in batch.origins]
    starts = np.cumsum([0, *(len(batch.origins) for batch in batches)])
    rows = pd.concat(frames, ignore_index=True)
    rows["file"] = np.concatenate(
        [batch.origin + start for batch, start in zip(batches, starts, strict=False)]
    )
    rows = notes.drop("no date", rows, rows[when].isna())
    rows = notes.drop("no ticker", rows, rows["ticker"].isna())
    rows = notes.drop("no close", rows, ~(rows["close"].abs() > 0))
    rows = notes.drop("an unfinished bar", rows, rows["unfinished"])
    rows = in_order(_one_spelling(rows, when), when)
    repeated = (rows["ticker"] == rows["ticker"].shift()) & (rows[when] == rows[when].shift())
    if not repeated.any():
        return rows
    copies = rows[repeated | repeated.shift(-1, fill_value=False)]
    copies = copies.assign(blanks=copies.isna().sum(axis=1))
    copies = copies.sort_values(["volume", "blanks"], ascending=[False, True], kind="stable")
    numbers = pd.Series(copies.index, copies.index)
    kept = copies.loc[
        numbers.groupby([copies["ticker"], copies[when]]).transform("first")
    ].set_axis(copies.index)

    def differs(column: str) -> pd.Series:
        return (abs(copies[column] / kept[column]) - 1).abs() > SAME_PRICE

    same = ~differs("close") & ~differs("adj_close" if "adj_close" in rows else "close")
    outside = (copies["high"] > kept["high"] * (1 + SAME_PRICE)) | (
        copies["low"] < kept["low"] * (1 - SAME_PRICE)
    )
    earlier = (copies["volume"] < kept["volume"]) & ~differs("open") & ~outside & differs("close")
    earlier &= copies["close"].div(kept["close"]).between(0.8, 1.25) | copies["open"].notna()
    if len(clashes := copies.index[~same & ~earlier]):
        one, other = kept.loc[clashes.min()], copies.loc[clashes.min()]
        column = "close" if differs("close")[clashes.min()] else "adj_close"
        raise UserError(
            f"{one['ticker']} has two rows for {str(one[when]).removesuffix(' 00:00:00')} that "
            f"disagree: {column} {one[column]:g} in {names[one['file']]} and {other[column]:g} in "
            f"{names[other['file']]}. Remove the wrong one; if they come from two downloads, "
            "keep the newer alone, as vendors restate history."
        )
    extra = copies.duplicated(["ticker", when])
    notes.count("an unfinished bar", "dropped", copies, extra & ~same)
    notes.count("a repeated row", "dropped", copies, extra & same)
    return rows.drop(copies.index[extra]).reset_index(drop=True)


def _one_spelling(rows: pd.DataFrame, when: str) -> pd.DataFrame:
    """Where the table itself has `BRK.B` and `BRK-B`, the one with the earlier date wins."""
    distinct = rows["ticker"].unique()
    if len(set(map(tickers.key, distinct))) == len(distinct):
        return rows
    by_age = rows.groupby("ticker")[when].min().sort_values(kind="stable").index
    return rows.assign(ticker=tickers.respell(rows["ticker"], sorted(by_age, key=str.islower)))


def in_order(rows: pd.DataFrame, when: str) -> pd.DataFrame:
    """The rows by ticker and then by the column `when`."""
    stock, time = pd.factorize(rows["ticker"], sort=True)[0], rows[when].to_numpy("datetime64[us]")
    step = np.diff(stock)
    if ((step > 0) | ((step == 0) & (time[1:] >= time[:-1]))).all():
        return rows
    return rows.take(np.lexsort((time, stock))).reset_index(drop=True)
