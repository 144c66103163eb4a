import shutil
from pathlib import Path

import pandas as pd
import pytest

from stock_news.datasets.vendors.folder import open_folder
from stock_news.errors import UserError
from tests.download.vendors import history
from tests.support import parameters

SAVED = Path(__file__).parent / "format_1"
"""A folder as the first release wrote it. Never regenerate it: later releases must extend it."""


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("[!.]*") if path.is_file()}


@pytest.fixture
def saved(vendors, folder):
    vendors.prices["AAA"] = history([10, 11, 12, 13])
    return shutil.copytree(SAVED, folder)


def test_a_folder_of_the_first_format_is_extended(download, vendors, saved):
    download("2024-04-02", sources="yahoo alpaca_news", tickers=[])
    assert pd.read_parquet(saved / "prices")["close"].tolist() == [10, 11, 12, 13]
    assert len(pd.read_parquet(saved / "news/alpaca_AAA.parquet")) == 1
    assert vendors.asked[-1][1]["start"].startswith("2024-03-31")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        (".download.json", '{"format": 2}', "newer release"),
        (".download.json", '{"for', "download.json is damaged"),
        ("prices/daily_AAA.parquet", "PAR1", "AAA.parquet is damaged"),
        ("prices.csv", "date,ticker,close", "never written over"),
    ],
)
def test_what_is_newer_damaged_or_foreign_is_left_alone(download, saved, name, text, message):
    (saved / name).write_text(text)
    before = contents(saved)
    with pytest.raises(UserError, match=message):
        download()
    assert contents(saved) == before


def test_the_users_own_files_are_never_replaced(download, saved):
    for name in ("companies", "market"):
        pd.DataFrame({"ticker": ["MINE"]}).to_parquet(saved / f"{name}.parquet")
    with pytest.raises(UserError, match=r"market\.parquet already holds"):
        download(market="AAA")
    for name in ("companies", "market"):
        assert pd.read_parquet(saved / f"{name}.parquet").shape == (1, 1)


def test_a_full_disk_leaves_the_files_whole(download, saved, monkeypatch):
    def run_out_of_space(table, path, **options):
        path.write_bytes(b"PAR1")
        raise OSError(28, "No space left on device")

    before = contents(saved)
    monkeypatch.setattr(pd.DataFrame, "to_parquet", run_out_of_space)
    with pytest.raises(UserError, match="No space"):
        download()
    assert contents(saved) == before


def test_a_second_download_is_refused(download, folder):
    with open_folder(str(folder)), pytest.raises(UserError, match="Another download"):
        download()


def test_the_sample_is_never_a_target(tmp_path):
    with pytest.raises(UserError, match="sample"), open_folder(f"{tmp_path}/data/01_raw/sample/"):
        pass
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("tickers", "message"),
    [("../../x", "up to 20"), ("A/B", "up to 20"), (True, "quote it"), (["A", 448], "quote it")],
)
def test_what_is_not_a_ticker_is_refused(tickers, message):
    with pytest.raises(UserError, match=message):
        parameters(download={"tickers": tickers})


def test_missing_tickers_or_keys_stop_the_job_before_any_request(download, vendors):
    with pytest.raises(UserError, match=r"download\.tickers is empty"):
        download(tickers=[])
    with pytest.raises(UserError, match="APCA_API_KEY_ID"):
        download(sources="yahoo alpaca_news", keys={"key_id": None, "secret_key": None})
    assert not vendors.asked
