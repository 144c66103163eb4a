"""Each node returns its table and the notes on what it dropped, repaired or flagged."""

import pandas as pd

from stock_news.ingest import clean_news, clean_prices, parse_news, parse_prices, side_tables
from stock_news.ingest.files import InputFiles
from stock_news.ingest.quality import Notes, gather
from stock_news.parameters.core import ClockParameters
from stock_news.parameters.input import InputParameters

Result = tuple[pd.DataFrame, pd.DataFrame]

_PARSERS = {
    "prices": parse_prices.parse_daily,
    "market": parse_prices.parse_daily,
    "bars": parse_prices.parse_bars,
    **dict.fromkeys(side_tables.MODELS, side_tables.parse_side_table),
}
_CLEANERS = {
    "news": clean_news.clean_news,
    "bars": clean_prices.clean_bars,
    **dict.fromkeys(side_tables.MODELS, side_tables.clean_side_table),
}


def parse(files: InputFiles, settings: InputParameters, clock: ClockParameters) -> Result:
    notes = Notes(files.table)
    return _PARSERS[files.table](files, settings, clock.build(), notes), notes.frame()


def parse_stories(
    files: InputFiles, prices: pd.DataFrame, settings: InputParameters, clock: ClockParameters
) -> Result:
    notes = Notes("news")
    priced = set(prices["ticker"].unique())
    return parse_news.parse_news(files, settings, clock.build(), priced, notes), notes.frame()


def clean_daily(table: str, parsed: pd.DataFrame, clock: ClockParameters) -> Result:
    notes = Notes(table)
    return clean_prices.clean_prices(_bare(parsed), clock.build(), notes), notes.frame()


def clean(table: str, parsed: pd.DataFrame, prices: pd.DataFrame) -> Result:
    notes = Notes(table)
    priced = prices["ticker"].unique().tolist()
    return _CLEANERS[table](_bare(parsed), priced, notes), notes.frame()


def gather_notes(*notes: pd.DataFrame) -> pd.DataFrame:
    return gather(notes)


def _bare(parsed: pd.DataFrame) -> pd.DataFrame:
    """A new frame on the same data, numbered from 0 even if a job has cut rows from it."""
    return pd.DataFrame(parsed).reset_index(drop=True)
