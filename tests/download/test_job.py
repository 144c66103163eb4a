import pandas as pd

from tests.download.test_news_and_bars import feed, story
from tests.download.vendors import KEYS, history
from tests.support import run


def test_what_the_job_downloads_is_ingested(vendors, folder, tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("APCA_API_KEY_ID", KEYS["key_id"])
    monkeypatch.setenv("APCA_API_SECRET_KEY", KEYS["secret_key"])
    vendors.prices = {
        ticker: history([100 + day * step % 7 for day in range(19)])
        for ticker, step in [("NA", 2), ("M&M", 3), ("SPY", 1)]
    }
    vendors.stories = [story(1, "2024-03-06", symbol="NA")]
    vendors.files = {"/tagged/NA": feed(a="Tagged"), "/tagged/M&M": feed(), "/all": feed(b="Not")}
    settings = {
        "sources": "yahoo rss alpaca_news",
        "tickers": "NA M&M",
        "start": "2024-03-01",
        "feeds": f"{vendors.url}/tagged/?s={{ticker}} {vendors.url}/all",
    }
    started = pd.Timestamp.now("UTC")
    run("download", folder, tmp_path / "output", download=settings)
    run("ingestion", folder, tmp_path / "output")

    prices = pd.read_parquet(tmp_path / "output/02_intermediate/prices.parquet")
    assert prices["ticker"].value_counts().to_dict() == {"NA": 19, "M&M": 19}
    news = pd.read_parquet(tmp_path / "output/02_intermediate/news.parquet").set_index("title")
    assert news.loc["Story 1 on R&D at B&Q", "published_at"] == pd.Timestamp("2024-03-06 10:00Z")
    # The feeds date theirs in 2024, but may have rewritten them since.
    assert (news.loc[["Tagged", "Not"], "published_at"] >= started).all()
    assert news["ticker"].isna().to_dict() == {title: title == "Not" for title in news.index}
    written = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert KEYS["secret_key"] not in f"{written}{caplog.text}"
