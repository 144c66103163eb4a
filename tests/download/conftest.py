from functools import cache, partial
from urllib.parse import urlsplit

import pandas as pd
import pytest
import requests

from stock_news.datasets.vendors import web
from stock_news.datasets.vendors.dataset import fill_folder
from stock_news.parameters.core import ClockParameters
from stock_news.parameters.download import DownloadParameters
from stock_news.pipelines.download.nodes import order_as_of
from tests.download.vendors import KEYS, Vendors
from tests.support import parameters


@pytest.fixture
def vendors(monkeypatch, tmp_path_factory):
    """The stand-in server. Every request of the test goes there, whatever host it names."""
    import curl_cffi.requests
    import yfinance

    server = Vendors()
    send = requests.adapters.HTTPAdapter.send

    def to_loopback(adapter, request, **options):
        url = urlsplit(request.url)
        request.url = f"{server.url}{url.path}?{url.query}"
        return send(adapter, request, **options | {"proxies": {}})

    monkeypatch.setattr(requests.adapters.HTTPAdapter, "send", to_loopback)
    monkeypatch.setattr(curl_cffi.requests.Session, "request", lambda *a, **k: pytest.fail("live"))
    monkeypatch.setattr(yfinance, "Ticker", partial(yfinance.Ticker, session=requests.Session()))
    monkeypatch.setattr(web, "WAITS", (0, 0))
    yfinance.set_tz_cache_location(str(tmp_path_factory.getbasetemp() / "yfinance"))
    yfinance.data.YfData.cache_get.cache_clear()
    yield server
    server.shutdown()
    server.server_close()


@cache
def defaults():
    return parameters().download.model_dump()


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "input"


@pytest.fixture
def download(vendors, folder):
    """Download into `folder` as if it were `now` in UTC."""

    def run(now="2024-04-01 12:00", keys=KEYS, **given):
        usual = {"sources": "yahoo", "market": None, "start": "2024-01-01", "tickers": "AAA"}
        settings = DownloadParameters(**defaults() | usual | given)
        clock = ClockParameters(exchange="XNYS", cutoff="pre_open")
        order = order_as_of(pd.Timestamp(now, tz="UTC"), settings, clock)
        fill_folder(str(folder), order, keys)

    return run
