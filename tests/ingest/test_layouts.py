"""Every way of writing the same prices gives the same table; an unclear one gets a message."""

import bz2
import gzip
import io
import json
import lzma
import tarfile
import zipfile

import fsspec
import pandas as pd
import pyarrow as pa
import pytest
from kedro.io import DatasetError

from stock_news.datasets.input_table import InputTableDataset
from stock_news.errors import UserError
from tests.ingest.folder import ingest, noted, read

DATES = ["2020-04-02", "2020-04-03", "2020-04-06"]
CLOSES, VOLUMES = [1234.5, 1240.0, 1251.25], [3_200_000, 950_000, 1_000]
CLEAN = pd.DataFrame({"Date": pd.to_datetime(DATES), "Close": CLOSES, "Volume": VOLUMES})
CSV = CLEAN.to_csv(index=False)
RECORDS = json.loads(CLEAN.assign(Date=DATES).to_json(orient="records"))
EPOCHS = [1585800000, 1585886400, 1586145600]  # midnight in New York


def workbook(**sheets):
    with pd.ExcelWriter(buffer := io.BytesIO()) as writer:
        for name, table in sheets.items():
            table.to_excel(writer, sheet_name=name, index=False, startrow=2, startcol=1)
    return buffer.getvalue()


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return buffer.getvalue()


def tarred(name, text):
    member = tarfile.TarInfo(name)
    member.size = len(text)
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w:gz") as archive:
        archive.addfile(member, io.BytesIO(text.encode()))
    return buffer.getvalue()


def rows(dates, header="Date,Close,Volume"):
    lines = (f"{d},{c},{v}" for d, c, v in zip(dates, CLOSES, VOLUMES, strict=True))
    return "\n".join([header, *lines])


LAYOUTS = {
    "german.csv": "\ufeffKurse\r\n\r\nDatum;Schluss;Volumen\r\n06.04.2020;1.251,25;1.000\r\n;;\r\n"
    "03.04.2020;1.240,00;950.000\r\n02.04.2020;1.234,50;3.200.000\r\n",
    "dollars.csv": 'Date, Close/Last, Vol.\n04/06/2020, "$1,251.25", 1K\n'
    '04/03/2020, "$1,240", 950.0K\n04/02/2020, "$1,234.50", 3.2M\nDownloaded on 7 April\n',
    "tabs.tsv": "# Exported: today\n" + CSV.replace(",", "\t") + "Total\t3725.75\t4151000\n",
    "spaces.csv": "sep=;\ndate;close (EUR);volume\n2020-04-02;1 234,5 €;3\xa0200\xa0000\n"
    "2020-04-03;1 240 €;950 000\n2020-04-06;1 251,25 €;1 000",
    "day_first.csv": rows(["02/04/2020", "03/04/2020", "06/04/2020"]),
    "month_first.csv": rows(["4/2/20", "4/3/20", "4/6/20"]),
    "month_names.csv": rows(['"Apr 2, 2020"', "03-Apr-20", "Monday 6 April 2020"]),
    "compact.txt": rows([20200402, 20200403, 20200406], "<DATE>,<CLOSE>,<VOL>"),
    "serial.csv": rows([43923, 43924, 43927]),
    "offsets.csv": rows([f"{date} 00:00:00-04:00" for date in DATES], ",Close,Volume"),
    "stamped_at_noon.csv": rows([f"{date}T16:00:00Z" for date in DATES]),
    "index.parquet": CLEAN.set_index("Date"),
    "dates.parquet": CLEAN.assign(Date=CLEAN["Date"].dt.date),
    "book.xlsx": workbook(About=pd.DataFrame({"Note": ["none"]}), Prices=CLEAN),
    "records.json": json.dumps({"status": "ok", "data": {"rows": RECORDS}}),
    "lines.jsonl": "\n".join(map(json.dumps, RECORDS)),
    "by_column.json": CLEAN.to_json(date_format="iso"),
    "split.json": CLEAN.set_index("Date").to_json(orient="split", date_format="iso"),
    "by_date.json": json.dumps(
        {"Daily": {r["Date"]: {"4. close": r["Close"], "5. volume": r["Volume"]} for r in RECORDS}}
    ),
    "arrays.json": json.dumps({"t": EPOCHS, "c": CLOSES, "v": VOLUMES, "s": "ok"}),
    "deep_arrays.json": json.dumps(
        {"result": [{"timestamp": EPOCHS, "in": {"quote": [{"close": CLOSES, "volume": VOLUMES}]}}]}
    ),
    "a.csv.gz": gzip.compress(CSV.encode()),
    "a.CSV.bz2": bz2.compress(CSV.encode()),
    "a.csv.xz": lzma.compress(CSV.encode()),
    "a.csv.zst": pa.compress(CSV.encode(), "zstd", asbytes=True),
    "a.zip": zipped({"AAA.csv": CSV, "README.txt": "hello", "__MACOSX/._AAA.csv": "\0"}),
    "a.tar.gz": tarred("./AAA.csv", CSV),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_layouts_give_the_clean_table(tmp_path, name):
    prices = read(tmp_path, "prices", {f"prices.{name.partition('.')[2]}": LAYOUTS[name]})
    assert prices["date"].astype(str).tolist() == DATES
    assert prices["close"].tolist() == prices["adj_close"].tolist() == CLOSES
    assert prices["volume"].tolist() == VOLUMES


WIDE = pd.DataFrame(
    [[10, 20, 1, 2], [11, None, 3, None]],
    pd.DatetimeIndex(DATES[:2], name="Date"),
    pd.MultiIndex.from_product([["Close", "Volume"], ["C", "NA"]], names=["Price", "Ticker"]),
)
FLAT = WIDE.set_axis([f"{ticker}.{field}" for field, ticker in WIDE.columns], axis=1)
BY_TICKER = {
    "C": [{"t": DATES[0], "c": 10}, {"t": DATES[1], "c": 11}],
    "NA": [{"t": DATES[0], "c": 20}],
}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("prices.csv", WIDE.to_csv()),
        ("prices.csv", WIDE.swaplevel(axis=1).sort_index(axis=1).to_csv()),
        ("prices.csv", WIDE.rename_axis(columns=[None, None]).to_csv()),
        ("prices.csv", WIDE.reset_index().to_csv(index=False)),
        ("prices.csv", WIDE["Close"].to_csv()),
        ("prices.csv", FLAT.to_csv()),
        ("prices.parquet", WIDE),
        ("prices.json", json.dumps({"bars": BY_TICKER})),
    ],
)
def test_wide_tables_give_a_row_for_each_date_and_ticker(tmp_path, name, content):
    prices = read(tmp_path, "prices", {name: content})
    assert prices[["ticker", "close"]].values.tolist() == [["C", 10], ["C", 11], ["NA", 20]]


def test_a_folder_takes_tickers_from_paths_and_each_file_keeps_its_own_format(tmp_path):
    files = {
        "prices/BRK.B.csv": CSV,
        "prices/0700.HK.csv": rows(["02/04/2020", "03/04/2020", "06/04/2020"]),
        "prices/MSFT_2020-04-07.csv": rows(["04/02/2020", "04/03/2020", "04/06/2020"]),
        "prices/nasdaq/ibm.us.txt": CSV,
        "prices/ticker=XOM/part-0.parquet": CLEAN,
        "prices/KO/2020.csv": CSV,
        "prices/DATA.csv": CSV,
        "prices/.draft/ZZZ.csv": CSV,
        "prices/EMPTY.csv": "",
        "prices/notes.pdf": "%PDF",
    }
    prices = read(tmp_path, "prices", files)
    assert " ".join(prices["ticker"].unique()) == "0700.HK BRK.B DATA IBM KO MSFT XOM"
    assert prices["date"].astype(str).tolist() == DATES * 7
    assert noted(prices, "files") == [("noted", 1), ("noted", 1)]


@pytest.mark.parametrize(
    ("content", "message", "setting"),
    [
        ("date,close\n03/04/2020,1234\n", "input.date_order", {"date_order": "day_first"}),
        ("date;close\n2020-04-03;1.234\n", "input.decimal", {"decimal": "comma"}),
        ("date,Kurs\n2020-04-03,1234\n", "no column for close", {"columns": {"Kurs": "close"}}),
        (
            "Tag,close\n2020-04-03,1234\n",
            "input.columns.HEADER=date",
            {"columns": {"prices": {"Tag": "date"}, "news": {"close": "ignore"}}},
        ),
        ("date,close\n2020-04-03,1234".encode("utf-16"), "input.encoding", {"encoding": "utf-16"}),
    ],
)
def test_an_unclear_file_asks_for_the_setting_that_settles_it(tmp_path, content, message, setting):
    with pytest.raises(UserError, match=rf"prices\.csv.*{message}"):
        read(tmp_path, "prices", {"prices.csv": content})
    prices = read(tmp_path, "prices", {"prices.csv": content}, **setting)
    assert prices[["date", "close"]].values.tolist() == [[pd.Timestamp("2020-04-03"), 1234]]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"prices.txt.bak": CSV}, "has no prices"),
        ({"prices.csv": "date,close\n"}, "has no row"),
        ({"prices.csv": CSV, "prices.parquet": CLEAN}, "both prices.csv and prices.parquet"),
        ({"prices.csv": "date,close\n13/04/2020,1\n04/14/2020,1"}, "put the month first"),
        ({"prices.csv": "date,close\nApr 3,1\nApr 6,1"}, "'Apr 3'.*not a date"),
        ({"prices.csv": "date,close\n2020-04-03,twelve"}, "'twelve'.*not a number"),
        ({"prices.csv": "date,close\n2020-04-03,1,234.5"}, "3 fields under 2 headers"),
        ({"prices.csv": "date,close,Close\n2020-04-03,1,2"}, "more than one column for close"),
        ({"prices.csv": CSV[:-9]}, "breaks off"),
        ({"prices.csv": "<!DOCTYPE html><p>Sign in"}, "web page"),
        ({"prices.json": '{"Note": "Rate limit reached"}'}, "its headers are 'Note'"),
        ({"prices.json": json.dumps(RECORDS)[:-9]}, "damaged"),
        ({"prices.csv.gz": gzip.compress(CSV.encode())[:-9]}, "damaged"),
        ({"prices.parquet": CLEAN.to_parquet()[:-9]}, "damaged"),
        ({"prices.xlsx": LAYOUTS["book.xlsx"][:-99]}, "damaged"),
    ],
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(tmp_path, files, message):
    with pytest.raises((UserError, DatasetError), match=message):
        read(tmp_path, "prices", files)


def test_a_url_is_read_like_a_path():
    fsspec.filesystem("memory").pipe("/layouts/prices/AAA.csv", CSV.encode())
    assert ingest("memory://layouts", "prices")["prices"]["close"].tolist() == CLOSES


def test_lineage_follows_the_bytes(tmp_path):
    seen = []
    for content in (None, "a", "b", "a"):
        if content:
            (tmp_path / "news.csv").write_text(content)
        seen.append(InputTableDataset(str(tmp_path), "news").load().attrs["lineage"]["input_news"])
    assert len(set(seen)) == 3
    assert seen[1] == seen[3]
