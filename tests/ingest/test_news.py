"""When a story counts, whom it is about, and which copy stays."""

import json

import numpy as np
import pandas as pd
import pytest

from stock_news.errors import UserError
from stock_news.ingest import clean_news
from stock_news.names import MARKET
from stock_news.parallel import workers
from tests.ingest.folder import noted, read

NEW_YORK = "America/New_York"


def news(folder, content, name="news.csv", **settings):
    return read(folder, "news", {name: content}, **settings)


def stamped(*stamps):
    return "time,title\n" + "".join(f'"{stamp}",Story {n}\n' for n, stamp in enumerate(stamps))


def times(table):
    return table["published_at"].dt.strftime("%Y-%m-%d %H:%M:%S").tolist()


@pytest.mark.parametrize(
    "stamps",
    [
        ("2020-07-14T13:05:00Z", "2020-07-14 09:05:00-04:00", "2020-07-14T18:35:00+0530"),
        ("2020-07-14T13:05:00.000Z", "20200714T130500Z", "2020-07-14 15:05 Europe/Paris"),
        ("Tue, 14 Jul 2020 13:05 GMT", "Tue Jul 14 13:05:00 +0000 2020", "14.07.2020 15:05 CEST"),
        ("July 14, 2020 at 9:05 a.m. ET", "7/14/2020 10:05 PM JST", "9:05 AM ET Tue, 14 July 2020"),
        (1594731900, 1594731900000, 1594731900000000000),
    ],
)
def test_spellings_of_one_instant(tmp_path, stamps):
    assert times(news(tmp_path, stamped(*stamps))) == ["2020-07-14 13:05:00"] * 3


def test_times_without_a_zone_need_one_and_the_repeated_hour_counts_late(tmp_path):
    text = stamped("2020-03-06 09:00", "2020-03-09 09:00", "2020-11-01 01:30", "2020-12-01 9:00Z")
    with pytest.raises(UserError, match=r"news\.csv has '2020-03-06 09:00'.*input\.timezone"):
        news(tmp_path, text)
    assert times(news(tmp_path, text, timezone=NEW_YORK)) == [
        "2020-03-06 14:00:00",
        "2020-03-09 13:00:00",
        "2020-11-01 06:30:00",
        "2020-12-01 09:00:00",
    ]


@pytest.mark.parametrize(
    ("stamp", "zone", "counts_from"),
    [
        ("2020-07-14", None, "2020-07-15 03:59:59"),
        ("2020-07-14 00:00:00", None, "2020-07-15 03:59:59"),
        ("2020-07-14T00:00:00Z", None, "2020-07-15 03:59:59"),
        ("2020-07-14T04:00:00Z", None, "2020-07-15 03:59:59"),
        ("2020-07-14T00:00:00+09:00", None, "2020-07-15 03:59:59"),
        ("2020-07-14T00:00:00-07:00", None, "2020-07-15 06:59:59"),
        ("2020-07-14", "America/Los_Angeles", "2020-07-15 06:59:59"),
    ],
)
def test_a_date_counts_from_its_later_end(tmp_path, stamp, zone, counts_from):
    assert times(news(tmp_path, stamped(stamp), timezone=zone)) == [counts_from]


def test_midnight_is_believed_only_after_a_source_has_shown_that_it_does_not_pad(tmp_path):
    honest = pd.date_range("2020-01-01 00:07", periods=400, freq="130min", tz="UTC")
    padded = honest.where(np.arange(400) % 5 > 0, honest.normalize())
    midnight = pd.DatetimeIndex(["2020-03-03"], tz="UTC")
    parts = {"honest": honest, "padding": padded, "new": honest + pd.Timedelta(days=90)}
    table = pd.concat(
        pd.DataFrame({"published_at": stamps.append(midnight), "source": source})
        .assign(title=[*(f"{source} {n}" for n in range(400)), "asked"], ticker=source)
        for source, stamps in parts.items()
    )  # fmt: skip
    asked = news(tmp_path, table, "news.parquet").query("title == 'asked'")
    assert dict(zip(asked["source"], times(asked), strict=True)) == {
        "honest": "2020-03-03 00:00:00",
        "padding": "2020-03-04 04:59:59",
        "new": "2020-03-04 04:59:59",
    }


def test_the_later_of_publication_and_arrival_counts_and_no_date_never_does(tmp_path):
    text = """published_at,available_at,title
2020-07-14T10:00Z,2020-07-14T15:00Z,Late
2020-07-14T11:00Z,2020-07-14T09:00Z,Early
,2020-07-14T09:00Z,Undated
1970-01-01T00:00:00Z,,Placeholder
"""
    table = news(tmp_path, text)
    assert times(table) == ["2020-07-14 11:00:00", "2020-07-14 15:00:00"]
    assert noted(table, "no date") == [("dropped", 2)]


def test_a_false_zone_is_suspected_and_moves_only_when_its_source_is_named(tmp_path):
    random = np.random.default_rng(0)
    minutes = random.integers(6 * 60, 18 * 60, 200)
    local = pd.date_range("2020-04-01", periods=200) + pd.to_timedelta(minutes, "min")
    true = local.tz_localize(NEW_YORK).tz_convert("UTC")
    table = pd.DataFrame(
        {
            "published_at": true.append(local.tz_localize("UTC")),
            "title": [f"Story {n}" for n in range(400)],
            "source": ["Wire"] * 200 + ["Local.com"] * 200,
        }
    )
    first = news(tmp_path, table, "news.parquet")
    assert noted(first, "as UTC") == noted(first, "Local.com") == [("suspected", 200)]
    assert first["published_at"].tolist() == sorted(table["published_at"])
    fixed = news(tmp_path, table, "news.parquet", timezone={"Local": {"com": NEW_YORK}})
    assert fixed["published_at"].tolist() == list(true.repeat(2))
    assert not noted(fixed, "as UTC")
    mistyped = news(tmp_path, table, "news.parquet", timezone={"Locl": NEW_YORK})
    assert noted(mistyped, "unknown source") == [("suspected", 1)]


def test_the_earliest_copy_counts(tmp_path):
    text = """time,title,ticker,source,body
2020-07-02T10:00Z,ACME’S PROFIT: UP 1.5%,AAA,late,
2020-07-01T10:00Z,Acme's profit up 1.5%,AAA,bare,
2020-07-01T10:00Z,Acme&#39;s profit up 1.5%,aaa,full,The story.
2020-07-05T10:00Z,Acme's profit up 1.5%,AAA,chained,
2020-07-01T11:00Z,Acme's profit up 1.5%,BBB,other stock,
2020-07-01T12:00Z,Acme's profit up 15%,AAA,other figure,
2020-10-01T10:00Z,Acme's profit up 1.5%,AAA,next quarter,
"""
    table = news(tmp_path, text)
    assert table["source"].tolist() == ["full", "other stock", "other figure", "next quarter"]
    assert noted(table, "copy") == [("dropped", 3)]


WHEN = "2020-07-14T13:05:00Z"
BODY = "<p>Sales &amp; profit rose.</p>"
STORY = {"headline": "Acme wins", "created_at": WHEN, "summary": BODY}
FEEDS = {
    "lists.json": json.dumps(
        {"news": [STORY | {"symbols": ["AAA", "BBB"], "publisher": {"id": 1, "name": "Wire"}}]}
    ),
    "related.json": json.dumps(
        [STORY | {"content": "", "related": "AAA,BBB", "site": "Wire", "similar": [STORY]}]
    ),
    "utc.tsv": f"time (UTC)\ttitle\tbody\tticker\tsite\n"
    f"{WHEN[:-1]}\tAcme wins\t{BODY}\tAAA|BBB\tWire",
    "nested.jsonl": json.dumps(
        {"content": STORY, "site": "Wire", "tickers": [{"ticker": "AAA"}, {"ticker": "BBB"}]}
    ),
    "spaces.csv": f"date,title,text,stocks,source\n{WHEN},Acme wins,{BODY},$AAA $BBB,Wire",
    "lists.parquet": pd.DataFrame([STORY | {"tickers": ["AAA", "BBB"], "source": "Wire"}]),
    "rss.xml": f"""<rss><channel><title>Wire</title><item><title>Acme wins</title><pubDate>Tue, 14
Jul 2020 09:05:00 EDT</pubDate><description><![CDATA[{BODY}]]></description>
<tickers>AAA,BBB</tickers></item></channel></rss>""",
    "atom.xml": f"""<feed xmlns="http://www.w3.org/2005/Atom"><title>Wire</title><entry>
<title>Acme wins</title><updated>{WHEN}</updated><summary>Sales &amp; profit rose.</summary>
<tickers>AAA;BBB</tickers></entry></feed>""",
}


@pytest.mark.parametrize("name", FEEDS)
def test_feeds_give_a_row_for_each_tag(tmp_path, name):
    assert news(tmp_path, FEEDS[name], f"news/{name}").values.tolist() == [
        [pd.Timestamp(WHEN), "Acme wins", "Sales & profit rose.", ticker, "Wire"]
        for ticker in ("AAA", "BBB")
    ]


def test_a_column_for_each_headline_and_printed_bytes(tmp_path):
    text = """Date,Label,Top1,Top2\n13/08/2008,1,b'Caf\\xc3\\xa9 opens',"b""It's up""\"\n"""
    table = news(tmp_path, text, news_ticker="market")
    assert table[["title", "ticker"]].values.tolist() == [
        ["Café opens", MARKET],
        ["It's up", MARKET],
    ]


def test_untagged_files_get_a_ticker_from_the_settings_or_their_name(tmp_path):
    names = ["AAA/2020-07-14", "aaa.jsonl", "orchard.jsonl"]
    files = {f"news/{n}": json.dumps({"created_at": WHEN, "text": f"In {n}"}) for n in names}
    table = read(tmp_path, "news", files, news_ticker={"orchard": "ON"})
    assert table["ticker"].fillna("").tolist() == ["AAA", "", "ON"]


def test_a_stray_quote_never_swallows_later_stories(tmp_path):
    lines = [["time", "title"], [WHEN, '"Big loss'], [WHEN, "Second"], [WHEN, 'A 6" screen']]
    with pytest.raises(UserError, match="unclosed quote"):
        news(tmp_path, "\n".join(map(",".join, lines)))
    assert len(news(tmp_path, "\n".join(map("\t".join, lines)))) == 3
    escaped = news(tmp_path, f'time,title\n{WHEN},"A \\"big\\", bad loss"')
    assert escaped["title"].item() == 'A "big", bad loss'


def test_stories_cleaned_in_pieces_stay_whole_and_in_order(tmp_path, monkeypatch):
    monkeypatch.setattr(clean_news, "CHUNK", 7)
    monkeypatch.setattr(clean_news, "PIECE_BYTES", 500)
    numbers = np.random.default_rng(0).permutation([*range(50), 3, 20, 49])
    stories = pd.DataFrame(
        {
            "time": pd.Timestamp("2020-04-03 10:01", tz="UTC") + pd.to_timedelta(numbers, "min"),
            "title": [f"Story {n}" for n in numbers],
            "body": [f"<p>Body {n}</p>" if n % 10 == 0 else f"Body {n}" for n in numbers],
        }
    )
    with workers(3):
        table = read(tmp_path, "news", {"news/a.parquet": stories[:25], "news/b.pq": stories[25:]})
    assert table["title"].tolist() == [f"Story {n}" for n in range(50)]
    assert table["body"].tolist() == [f"Body {n}" for n in range(50)]
    assert noted(table, "HTML") == [("repaired", 5)]
    assert noted(table, "a copy") == [("dropped", 3)]
