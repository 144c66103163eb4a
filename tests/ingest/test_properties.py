"""Seeded properties: neither spelling nor the future changes a row, and junk never crashes."""

import csv
import json
from contextlib import suppress
from random import Random

import numpy as np
import pandas as pd
import pytest

from stock_news.errors import UserError
from tests.ingest.folder import read, walk
from tests.ingest.test_layouts import LAYOUTS
from tests.ingest.test_news import FEEDS

PRICES = ["open", "high", "low", "close"]


@pytest.mark.parametrize("seed", range(15))
def test_any_dialect_reads_back_as_what_was_written(tmp_path, seed):
    random = Random(seed)
    true = pd.concat([walk(25, seed, "NA"), walk(25, seed + 99, "TRUE")], ignore_index=True)
    true[PRICES] = (true[PRICES] * random.choice([1, 12.5, 900])).round(2)
    marks = str.maketrans(",.", random.choice([",.", ".,", " ,", "'."]))
    written = true.assign(
        date=true["date"].dt.strftime(
            random.choice(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%Y%m%d", "%d %b %Y"])
        ),
        volume=[f"{value:,.0f}".translate(marks) for value in true["volume"]],
        **{name: [f"{value:,.2f}".translate(marks) for value in true[name]] for name in PRICES},
    )
    written = written.sample(frac=1, random_state=seed)[random.sample(list(written), 7)]
    text = random.choice(["", "\ufeff", "Prices, daily\n\n"]) + written.rename(
        columns=random.choice([str.upper, str.title, " {} ".format])
    ).to_csv(
        index=False,
        sep=random.choice([",", ";", "\t", "|"]),
        lineterminator=random.choice(["\n", "\r\n", "\r"]),
        quoting=random.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    )
    prices = read(tmp_path, "prices", {"prices.csv": text})
    pd.testing.assert_frame_equal(prices[true.columns], true, check_exact=True)


@pytest.mark.parametrize("seed", range(8))
def test_any_title_and_instant_survive(tmp_path, seed):
    random = np.random.default_rng(seed)
    signs = list("aZ9 ,;|\t\n\"'\\=<>{}[]é株😀")
    titles = [f"{n} {''.join(random.choice(signs, 12))} x" for n in range(30)]
    instants = pd.to_datetime(np.sort(random.integers(10**7, 3 * 10**7, 30)) * 60 + 1, unit="s")
    zones = random.choice(["UTC", "America/New_York", "Asia/Kolkata", "Australia/Adelaide"], 30)
    stamps = [
        t.tz_localize("UTC").tz_convert(z).isoformat() for t, z in zip(instants, zones, strict=True)
    ]
    written = pd.DataFrame({"title": titles, "published_at": stamps})
    text = written.to_csv(index=False) if seed % 2 else json.dumps(written.to_dict("records"))
    news = read(tmp_path, "news", {"news.txt": text})
    assert news["title"].tolist() == titles
    assert news["published_at"].dt.tz_localize(None).tolist() == list(instants)


def troubled(seed):
    """Three stocks with splits, crashes, wrong prices and idle days."""
    random, stocks = np.random.default_rng(seed), []
    for ticker in "ABC":
        bars = walk(120, random.integers(1000), ticker)
        jumps = random.choice([1, 0.5, 3, 0.6, 40, 1 / 40], 120, p=[0.9, *[0.02] * 5])
        bars[PRICES] = bars[PRICES].mul(jumps.cumprod(), axis=0)
        bars["volume"] *= random.choice([1, 0, 9], 120, p=[0.9, 0.03, 0.07])
        bars["adj_close"] = np.nan if ticker == "A" else bars["close"] * 0.7
        stocks.append(bars)
    return pd.concat(stocks, ignore_index=True)


@pytest.mark.parametrize("seed", range(5))
def test_neither_later_prices_nor_a_rescaling_change_a_cleaned_row(tmp_path, seed):
    bars = troubled(seed)
    cut = bars["date"].iloc[50 + 10 * seed]
    changed = bars.where(bars["date"] <= cut, troubled(seed + 100), axis=0)
    sizes = [*PRICES, "adj_close", "volume"]
    scale = {"A": 8, "B": 0.25, "C": 1024}
    changed[sizes] = changed[sizes].mul(changed["ticker"].map(scale), axis=0)
    before, after, cut_short = (
        read(tmp_path, "prices", {"prices.parquet": table}).loc[lambda rows: rows["date"] <= cut]
        for table in (bars, changed, bars[bars["date"] <= cut])
    )
    after[sizes] = after[sizes].div(after["ticker"].map(scale), axis=0)
    assert before["suspect"].any()
    for other in (after, cut_short):
        assert before.reset_index(drop=True).equals(other.reset_index(drop=True))


@pytest.mark.parametrize("seed", range(4))
def test_later_stories_change_no_earlier_one(tmp_path, seed):
    def stories(seed, padded):
        random = np.random.default_rng(seed)
        minutes = random.integers(0, 60 * 24 * 60, 1500)
        minutes -= np.where(random.random(1500) < padded, minutes % 1440, 0)
        return pd.DataFrame(
            {
                "published_at": pd.Timestamp("2020-01-01", tz="UTC")
                + pd.to_timedelta(minutes, "m"),
                "title": [f"Story {n}" for n in random.integers(0, 200, 1500)],
                "body": random.choice(["", "Short.", "A longer body."], 1500),
            }
        )

    cut = pd.Timestamp("2020-02-10 14:00Z")
    early = stories(seed, 0.003).loc[lambda rows: rows["published_at"] < cut]
    late = stories(seed + 100, 0.5).loc[lambda rows: rows["published_at"] >= cut]
    before, after = (
        read(tmp_path, "news", {"news.parquet": table}).loc[lambda rows: rows["published_at"] < cut]
        for table in (early, pd.concat([late, early], ignore_index=True))
    )
    assert 0 < len(before) < len(early)
    assert before.equals(after)


@pytest.mark.parametrize("seed", range(2))
def test_a_damaged_file_gives_a_table_or_a_message(tmp_path, seed):
    random = np.random.default_rng(seed)
    for table, samples in (("prices", LAYOUTS), ("news", FEEDS)):
        for name, content in samples.items():
            content = content.to_parquet() if isinstance(content, pd.DataFrame) else content
            data = bytearray(content.encode() if isinstance(content, str) else content)
            at = random.integers(len(data))
            data[at : at + random.integers(4)] = random.choice(
                list(b'",;\n{}[]:-.09e '), 2
            ).tolist()
            with suppress(UserError):
                rows = read(tmp_path / table / name, table, {f"{table}/{name}": bytes(data)})
                assert rows.iloc[:, :2].notna().all(axis=None)
