"""Tickers across tables, the small tables, the settings, and the stage as a whole."""

import pandas as pd
import pytest

from stock_news.errors import UserError
from tests.ingest.folder import noted, read, walk
from tests.support import parameters, run, write_input

PRICED = ["0700", "BRK.B", "NA", "ON", "TRUE", "VOD.L"]
PRICES = {"prices.csv": "date,ticker,close\n" + "".join(f"2020-04-03,{t},9\n" for t in PRICED)}


def test_tickers_stay_text_and_take_the_spelling_of_the_prices(tmp_path):
    written = ["700", "BRK-B", "NA", "NASDAQ:ON", "true", "VOD"]
    text = "Symbol,Company\n" + "".join(f"{ticker},Name\n" for ticker in written)
    assert (
        read(tmp_path, "companies", PRICES | {"companies.csv": text})["ticker"].tolist() == PRICED
    )


def test_companies(tmp_path):
    text = """ticker,name,aliases,valid_to
NA,Acme,"Acme Tools; Acme, Inc.",9999-12-31
ON,Orb,"Orbit, Orb, Inc.",2015-06-30
TRUE,,,
"""
    companies = read(tmp_path, "companies", PRICES | {"companies.csv": text})
    assert companies["aliases"].tolist()[:2] == ["Acme Tools|Acme, Inc.", "Orbit|Orb, Inc."]
    assert companies["valid_to"].tolist() == [pd.NaT, pd.Timestamp("2015-06-30"), pd.NaT]
    assert noted(companies, "no name") == [("flagged", 1)]


def test_signals_keep_their_numbers_and_a_date_counts_from_its_end(tmp_path):
    text = "available_at,ticker,Value,note,Beta\n2020-04-03,NA,(1.5),cheap,5%\n"
    signals = read(tmp_path, "signals", PRICES | {"signals.csv": text})
    assert signals.to_dict("records") == [
        {
            "available_at": pd.Timestamp("2020-04-04 03:59:59.999999Z"),
            "ticker": "NA",
            "Value": -1.5,
            "Beta": 0.05,
        }
    ]


def test_a_universe_that_matches_no_prices_is_refused(tmp_path):
    with pytest.raises(UserError, match=r"universe table \(ZZZ\)"):
        read(tmp_path, "universe", {"universe.csv": "ticker,start,end\nZZZ,2020-01-01,"})


def test_an_unreadable_end_of_membership_is_not_taken_for_no_end(tmp_path):
    text = "ticker,start,end\nNA,2019-01-01,2019-13-45\nON,2019-01-01,2020-01-01"
    with pytest.raises(UserError, match="2019-13-45"):
        read(tmp_path, "universe", PRICES | {"universe.csv": text})


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ({"news_ticker": True}, "in quotes"),
        ({"news_ticker": {"tencent": 448}}, "in quotes"),
        ({"timezone": "New_York"}, "America/New_York"),
        ({"columns": {"close": "Kurs"}}, "header first"),
    ],
)
def test_wrong_settings_are_refused_with_a_hint(setting, message):
    with pytest.raises(UserError, match=message):
        parameters(input=setting)


def test_the_stage_stores_every_table_even_for_a_few_days_of_prices(tmp_path):
    bars = walk(4)
    folder = write_input(tmp_path / "in", {"prices": pd.concat([bars, bars[:1]])})
    catalog = run("ingestion", folder, tmp_path / "out")
    assert catalog.load("prices")["close"].tolist() == bars["close"].tolist()
    assert catalog.load("news").empty
    assert str(catalog.load("news")["published_at"].dtype) == "datetime64[us, UTC]"
    quality = pd.read_csv(tmp_path / "out/08_reporting/data_quality.csv")
    assert quality.values.tolist() == [["prices", "a repeated row", "dropped", 1, "AAA 2019-01-02"]]


def test_a_table_pasted_from_markdown_gains_no_row(tmp_path):
    text = "```csv\nticker,name\nAAA,Acme\n```\n"
    assert read(tmp_path, "companies", {"companies.csv": text})["ticker"].tolist() == ["AAA"]
