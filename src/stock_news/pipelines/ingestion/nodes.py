"""Each node returns its table and the notes on what it dropped, repaired or flagged.

The readers are imported on use, which keeps pandera out of every command's start-up.
"""

import pandas as pd

from stock_news.ingest.files import InputFiles
from stock_news.ingest.quality import Notes, gather
from stock_news.parameters.core import ClockParameters
from stock_news.parameters.input import InputParameters

Result = tuple[pd.DataFrame, pd.DataFrame]


def parse(files: InputFiles, settings: InputParameters, clock: ClockParameters) -> Result:
    from stock_news.ingest.parse_prices import parse_bars, parse_daily
    from stock_news.ingest.side_tables import parse_side_table

    parsers = {"prices": parse_daily, "market": parse_daily, "bars": parse_bars}
    parser, notes = parsers.get(files.table, parse_side_table), Notes(files.table)
    return parser(files, settings, clock.build(), notes), notes.frame()


def parse_stories(
    files: InputFiles, prices: pd.DataFrame, settings: InputParameters, clock: ClockParameters
) -> Result:
    from stock_news.ingest.parse_news import parse_news

    notes = Notes("news")
    priced = set(prices["ticker"].unique())
    return parse_news(files, settings, clock.build(), priced, notes), notes.frame()


def clean_daily(table: str, parsed: pd.DataFrame, clock: ClockParameters) -> Result:
    from stock_news.ingest.clean_prices import clean_prices

    notes = Notes(table)
    return clean_prices(_bare(parsed), clock.build(), notes), notes.frame()


def clean(table: str, parsed: pd.DataFrame, prices: pd.DataFrame) -> Result:
    from stock_news.ingest.clean_prices import clean_bars
    from stock_news.ingest.side_tables import clean_side_table

    cleaner = clean_bars if table == "bars" else clean_side_table
    notes = Notes(table)
    return cleaner(_bare(parsed), prices["ticker"].unique().tolist(), notes), notes.frame()


def clean_stories(parsed: pd.DataFrame, prices: pd.DataFrame) -> tuple[pd.DataFrame, ...]:
    """Also returns the news without bodies, which is all that most later nodes need to load."""
    from stock_news.ingest.clean_news import clean_news

    notes = Notes("news")
    news = clean_news(_bare(parsed), prices["ticker"].unique().tolist(), notes)
    return news, notes.frame(), news.drop(columns="body")


def gather_notes(*notes: pd.DataFrame) -> pd.DataFrame:
    return gather(notes)


def _bare(parsed: pd.DataFrame) -> pd.DataFrame:
    """A new frame on the same data, numbered from 0 even if a job has cut rows from it."""
    return pd.DataFrame(parsed).reset_index(drop=True)
