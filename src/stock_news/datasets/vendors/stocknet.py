"""The StockNet archive of Xu and Cohen (2018): prices and tweets for 88 stocks."""

import io
import json
import zipfile
from pathlib import PurePosixPath

import pandas as pd

from stock_news.datasets.vendors.folder import Folder
from stock_news.datasets.vendors.web import VendorError, fetch

_LIMIT_MB = 2000
_UNPACKED_LIMIT_MB = 4000


def download_stocknet(folder: Folder, url: str) -> None:
    """Write the three tables, unless they are all there: the archive never changes."""
    files = {table: folder.file(table) for table in ("companies", "news", "prices")}
    missing = [table for table, file in files.items() if file.read()[0] is None]
    if not missing:
        return
    try:
        tables = _read_archive(zipfile.ZipFile(io.BytesIO(fetch(url, _LIMIT_MB))))
    except (zipfile.BadZipFile, KeyError, ValueError) as error:
        raise VendorError(
            f"the reply is not the StockNet archive ({error}); check download.stocknet_url"
        ) from None
    for table in missing:
        files[table].write(tables[table])


def _read_archive(archive: zipfile.ZipFile) -> dict[str, pd.DataFrame]:
    """Members are read in memory, so their names never become paths."""
    if sum(member.file_size for member in archive.infolist()) > _UNPACKED_LIMIT_MB * 2**20:
        raise VendorError(f"the archive unpacks to more than the limit of {_UNPACKED_LIMIT_MB} MB")
    companies, prices, tweets = [], [], []
    for member in (member for member in archive.infolist() if not member.is_dir()):
        path = PurePosixPath(member.filename)
        if path.name == "StockTable":
            companies.append(pd.read_csv(archive.open(member), sep="\t", dtype="str"))
        elif path.match("price/raw/*.csv"):
            prices.append(pd.read_csv(archive.open(member)).assign(ticker=path.stem))
        elif path.match("tweet/raw/*/????-??-??"):
            for tweet in map(json.loads, filter(bytes.strip, archive.read(member).splitlines())):
                # A lone half of an emoji, left by a tweet's truncation, is not valid text.
                text = tweet["text"].encode(errors="replace").decode()
                tweets.append((tweet["created_at"], text, path.parent.name))
    if not (companies and prices and tweets):
        raise ValueError("it lacks StockTable, price/raw or tweet/raw")

    listed = companies[0]
    daily = pd.concat(prices).rename(columns=lambda column: column.lower().replace(" ", "_"))
    news = pd.DataFrame(tweets, columns=["published_at", "title", "ticker"])
    times = pd.to_datetime(news["published_at"], format="%a %b %d %H:%M:%S %z %Y", utc=True)
    return {
        "companies": pd.DataFrame(
            {
                "ticker": listed["Symbol"].str.lstrip("$"),
                "name": listed["Company"].str.strip(),
                "sector": listed["Sector"],
            }
        ),
        "news": news.assign(published_at=times, source="twitter"),
        "prices": daily.assign(date=pd.to_datetime(daily["date"], format="%Y-%m-%d")),
    }
