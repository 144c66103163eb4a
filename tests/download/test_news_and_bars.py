import io
import json
import traceback
import zipfile

import pandas as pd
import pytest

from stock_news.datasets.vendors import rss
from stock_news.datasets.vendors.web import words_of
from stock_news.errors import UserError


def story(number, created, updated=None, symbol="AAA"):
    return {
        "id": number,
        "headline": f"Story {number} on R&D at B&amp;Q",
        "summary": "",
        "content": "<p>One <b>Co</b>'s day.</p><p>Two.</p><script>x()</script>",
        "created_at": f"{created}T10:00:00Z",
        "updated_at": f"{updated or created}T10:00:00Z",
        "symbols": [symbol, "ZZZ"],
        "source": "wire",
    }


def feed(**titles):
    items = "".join(
        f"<item><guid>{key}</guid><title>{title}</title>"
        "<pubDate>Tue, 05 Mar 2024 08:15:00 -0500</pubDate></item>"
        for key, title in titles.items()
    )
    return f'<rss version="2.0"><channel><title>Feed</title>{items}</channel></rss>'.encode()


def test_alpaca_news_is_paged_and_an_edit_counts_from_its_own_time(download, vendors, folder):
    vendors.stories = [story(n, f"2024-01-1{n}", symbol="BRK.B") for n in range(4)]
    vendors.stories.append(story(4, "2024-02-01", "2024-02-03", "BRK.B"))
    download(sources="alpaca_news", tickers="BRK-B NONE")
    news = pd.read_parquet(folder / "news")
    assert len(news) == 5
    assert news.iloc[4].drop("story_id").to_dict() == {
        "published_at": pd.Timestamp("2024-02-01 10:00Z"),
        "available_at": pd.Timestamp("2024-02-03 10:00Z"),
        "title": "Story 4 on R&D at B&Q",
        "body": "One Co's day. Two.",
        "ticker": "BRK-B",
        "source": "wire",
    }


def test_an_interrupted_download_resumes_where_it_stopped(download, vendors, folder):
    vendors.stories = [story(1, "2024-01-10"), story(2, "2024-03-30"), story(3, "2024-08-01")]
    vendors.faults = [429, 200, 500, 500, 500]
    with pytest.raises(UserError, match=r"HTTP 500.*again"):
        download("2024-09-01", sources="alpaca_news")
    assert len(pd.read_parquet(folder / "news")) == 2
    vendors.asked.clear()
    download("2024-09-01", sources="alpaca_news")
    assert vendors.asked[0][1]["start"].startswith("2024-03-30")
    assert pd.read_parquet(folder / "news")["story_id"].tolist() == ["1", "2", "3"]


def test_only_finished_bars_are_stored_and_none_twice(download, vendors, folder):
    vendors.bars = [f"2024-03-05T15:{minute:02}:00Z" for minute in range(0, 40, 5)]
    for now, count in [("15:37", 3), ("17:00", 8)]:
        download(f"2024-03-05 {now}", sources="alpaca_bars")
        stamps = pd.read_parquet(folder / "bars")["timestamp"]
        assert stamps.tolist() == [pd.Timestamp(time) for time in vendors.bars[:count]]


@pytest.mark.parametrize("secret", ["wrong-s3cr3t", "two\ns3cr3t", "curly’s3cr3t"])
def test_a_bad_key_fails_without_showing_it(download, folder, caplog, secret):
    with pytest.raises(UserError, match="keys") as failure:
        download(sources="alpaca_news", keys={"key_id": "id", "secret_key": secret})
    assert "s3cr3t" not in "".join(traceback.format_exception(failure.value)) + caplog.text


def test_a_page_in_place_of_data_marks_nothing_as_fetched(download, vendors, folder):
    vendors.faults = [203]
    with pytest.raises(UserError, match="not Alpaca's data"):
        download(sources="alpaca_news")
    assert not (folder / "news").exists()


def test_a_feed_accumulates_and_a_story_stays_as_first_seen(download, vendors, folder):
    feeds = f"{vendors.url}/feed/?s={{ticker}}"
    vendors.files["/feed/M&M.NS"] = feed(a="Gone tomorrow", b="Shares set to open")
    download(sources="rss", feeds=feeds, tickers="M&M.NS")
    vendors.files["/feed/M&M.NS"] = feed(b="Shares closed up 9%", c="New")
    download(sources="rss", feeds=feeds, tickers="M&M.NS")
    news = pd.read_parquet(folder / "news")
    assert news["title"].tolist() == ["Gone tomorrow", "Shares set to open", "New"]
    assert set(news["ticker"]) == {"M&M.NS"}


def test_bad_feeds_are_named_without_their_keys(download, vendors, folder, caplog, monkeypatch):
    monkeypatch.setattr(rss, "_LIMIT_MB", 1)
    vendors.files = {"/good": feed(a="Fine"), "/page": b"<html>Hi</html>", "/big": b" " * 2**21}
    feeds = [f"{vendors.url}/{name}?key=s3cr3t" for name in ("page", "absent", "big", "good")]
    with pytest.raises(UserError, match=r"not an RSS.*404.*limit of 1 MB") as failure:
        download(sources="rss", feeds=feeds, tickers=[])
    news = pd.read_parquet(folder / "news")
    assert news["title"].tolist() == ["Fine"]
    assert "s3cr3t" not in f"{failure.value}{caplog.text}{news.to_csv()}{[*folder.rglob('*')]}"


def test_stocknet_becomes_an_input_folder_once(download, vendors, folder):
    tweet = {"created_at": "Thu Jan 02 15:45:02 +0000 2014", "text": "$NA up \ud83d"}
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as files:
        files.writestr("top/StockTable", "Sector\tSymbol\tCompany\nEnergy\t$NA\tNorvia Inc. \n")
        files.writestr(
            "top/price/raw/NA.csv",
            "Date,Open,High,Low,Close,Adj Close,Volume\n2014-01-02,1,3,1,2,1.5,70\n"
            "2014-01-03,null,null,null,null,null,null\n",
        )
        files.writestr("top/tweet/raw/NA/2014-01-02", json.dumps(tweet) + "\n")
        files.writestr("top/tweet/preprocessed/NA/2014-01-02", json.dumps(tweet) + "\n")
    given = {"sources": "stocknet", "stocknet_url": f"{vendors.url}/all.zip"}

    vendors.files["/all.zip"] = archive.getvalue()[:200]
    with pytest.raises(UserError, match="not the StockNet archive"):
        download(**given)
    vendors.files["/all.zip"] = archive.getvalue()
    download(**given)
    download(**given)

    def rows(table):
        return pd.read_parquet(folder / f"{table}.parquet").to_numpy().tolist()

    assert len(vendors.asked) == 2
    assert rows("companies") == [["NA", "Norvia Inc.", "Energy"]]
    assert rows("news") == [[pd.Timestamp("2014-01-02 15:45:02Z"), "$NA up ?", "NA", "twitter"]]
    assert rows("prices")[0] == [pd.Timestamp("2014-01-02"), 1, 3, 1, 2, 1.5, 70, "NA"]


@pytest.mark.parametrize("title", ["Yield<inflation as Acme falls", "Acme <ACME.N> rises"])
def test_angle_brackets_that_are_no_markup_stay(title):
    assert words_of(f"<p>{title}</p>") == title
