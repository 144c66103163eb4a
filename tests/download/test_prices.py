import pandas as pd
import pytest

from stock_news.errors import UserError
from tests.download.vendors import history

CLOSES = [100, 102, 101, 104, 103, 106, 108, 107, 110, 112]


def stored(folder, ticker="AAA"):
    return pd.read_parquet(folder / f"prices/daily_{ticker}.parquet")


def first_days_asked(vendors):
    return [f"{pd.Timestamp(int(q['period1']), unit='s'):%m-%d}" for _, q in vendors.asked]


def test_prices_names_and_the_market_are_stored(download, vendors, folder):
    vendors.prices = {name: history([10, 11], adjustment=0.5) for name in ("NA", "BRK-B", "^IDX")}
    download(tickers="na BRK.B", market="^IDX")
    assert stored(folder, "NA").iloc[1].to_dict() == {
        "date": pd.Timestamp("2024-03-05"),
        "ticker": "NA",
        **dict.fromkeys(["open", "high", "low", "close"], 11),
        "adj_close": 5.5,
        "volume": 1000,
    }
    assert pd.read_parquet(folder / "companies.parquet").to_numpy().tolist() == [
        ["NA", "NA Works Inc."],
        ["BRK-B", "BRK-B Works Inc."],
    ]
    assert set(pd.read_parquet(folder / "market.parquet")["ticker"]) == {"^IDX"}
    with pytest.raises(UserError, match=r"holds \^IDX"):
        download(tickers=[], market="NA")


@pytest.mark.parametrize("source", ["yahoo", "alpaca_prices"])
@pytest.mark.parametrize(("time", "days"), [("16:00", 2), ("21:10", 2), ("21:20", 3)])
def test_a_day_is_stored_only_once_it_has_closed(download, vendors, folder, source, time, days):
    vendors.prices["AAA"] = history([10, 11, 12], adjustment=0.5)  # the third closes at 21:00 UTC
    download(f"2024-03-06 {time}", sources=source)
    assert stored(folder)["adj_close"].tolist() == [5, 5.5, 6][:days]
    assert stored(folder)["date"].iloc[0] == pd.Timestamp("2024-03-04")


def test_a_rerun_asks_only_for_recent_days_of_every_stored_stock(download, vendors, folder):
    vendors.prices["AAA"] = history(CLOSES[:8])
    download()
    vendors.prices["AAA"] = history(CLOSES)
    download(tickers=[])
    assert first_days_asked(vendors) == ["01-01", "03-07"]
    assert stored(folder)["close"].tolist() == CLOSES


def test_an_earlier_start_extends_the_history_and_a_later_one_keeps_it(download, vendors, folder):
    vendors.prices["AAA"] = history(CLOSES)
    for start, days in [("2024-03-11", 5), ("2024-03-05", 9), ("2024-03-14", 9)]:
        download(start=start)
        assert len(stored(folder)) == days


def test_a_dividend_restates_the_whole_history(download, vendors, folder):
    vendors.prices["AAA"] = history(CLOSES[:8])
    download()
    vendors.prices["AAA"] = history(CLOSES, adjustment=0.9999)
    download()
    assert first_days_asked(vendors) == ["01-01", "03-07", "01-01"]
    assert stored(folder)["adj_close"].tolist() == pytest.approx([c * 0.9999 for c in CLOSES])


def test_days_that_the_vendor_dropped_stay_and_follow_a_split(download, vendors, folder):
    vendors.prices["AAA"] = history(CLOSES[:8])
    download()
    halved = [close / 2 for close in CLOSES]
    vendors.prices["AAA"] = history(halved, volume=2000).iloc[[3, 4, 6, 7, 8, 9]]
    download()
    assert stored(folder)["adj_close"].tolist() == stored(folder)["open"].tolist() == halved
    assert set(stored(folder)["volume"]) == {2000}


@pytest.mark.parametrize("other", [history(CLOSES[::-1]), history([5, 6], first="2024-03-25")])
def test_another_company_under_the_ticker_replaces_nothing(download, vendors, folder, other):
    vendors.prices["AAA"] = history(CLOSES)
    download()
    vendors.prices["AAA"] = other
    with pytest.raises(UserError, match="another company"):
        download()
    assert stored(folder)["close"].tolist() == CLOSES


def test_a_delisted_stock_keeps_its_history_and_fails_nothing(download, vendors, folder):
    vendors.prices = {"AAA": history(CLOSES), "BBB": history(CLOSES)}
    download(tickers="AAA BBB")
    del vendors.prices["AAA"]
    download()
    assert len(stored(folder)) == 10
    del vendors.prices["BBB"]
    with pytest.raises(UserError, match="no prices for any stock"):
        download()


def test_an_unknown_ticker_is_named_and_the_rest_are_stored(download, vendors, folder):
    vendors.prices["AAA"] = history(CLOSES)
    with pytest.raises(UserError, match=r"TYPO from yahoo .*check the ticker"):
        download(tickers="TYPO AAA")
    assert len(stored(folder)) == 10


@pytest.mark.parametrize("status", [429, 503])
def test_a_brief_fault_is_retried_and_a_lasting_one_stops(download, vendors, folder, status):
    vendors.prices = dict.fromkeys(["AAA", "BBB", "CCC"], history(CLOSES))
    vendors.faults = [status] * 3 + [200] + [status] * 50
    with pytest.raises(UserError, match="yahoo from BBB on"):
        download(tickers="AAA BBB CCC")
    assert len(stored(folder)) == 10
    assert not any(path.endswith("CCC") for path, _ in vendors.asked)
