"""Past a stated limit, a file is refused within a cap on memory and processor time."""

import gzip
import json
import subprocess
import sys
import zipfile

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from stock_news.errors import UserError
from tests.ingest.folder import ONE_PRICE, read
from tests.support import ROOT

WHEN = "2020-07-14T13:05:00Z"
CAPPED = """
import resource, sys
from stock_news.errors import UserError
from tests.ingest.folder import ingest

resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
resource.setrlimit(resource.RLIMIT_DATA, (3 * 2**30, 3 * 2**30))
for folder in sys.argv[1:]:
    try:
        ingest(folder, "news")
    except UserError as error:
        print("Refused:", error)
"""


def nested(levels):
    story = json.dumps({"time": WHEN, "title": '[[[{{{ "[[['})
    return "[" * (levels - 1) + story + "]" * (levels - 1)


def test_the_limits_are_where_the_docs_say(tmp_path):
    assert len(read(tmp_path / "a", "news", {"news.json": nested(100)})) == 1
    with pytest.raises(UserError, match="100 levels"):
        read(tmp_path / "a", "news", {"news.json": nested(101)})
    story = f"time,title,body\n{WHEN},T,{'x' * 999_999}"
    assert len(read(tmp_path / "b", "news", {"news.csv": story})) == 1
    with pytest.raises(UserError, match="1,000,000 bytes"):
        read(tmp_path / "b", "news", {"news.csv": story + "x"})


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
def test_files_that_would_fill_the_memory_are_refused(tmp_path):
    paths = [tmp_path / kind / f"news.{kind}" for kind in ("gz", "zip", "parquet", "json", "xml")]
    for path in paths:
        path.parent.mkdir()
        (path.parent / "prices.csv").write_text(ONE_PRICE)
    paths[0].write_bytes(gzip.compress(b"a" * 2**22) * 1000)
    with zipfile.ZipFile(paths[1], "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        archive.writestr("news.csv", b"a" * 130 * 2**20)
    title = pa.DictionaryArray.from_arrays(np.zeros(5000, "int32"), ["a" * 900_000])
    pq.write_table(pa.table({"time": [WHEN] * 5000, "title": title}), paths[2], store_schema=False)
    paths[3].write_text(nested(1_000_000))
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    paths[4].write_text(f'<?xml version="1.0"?><!DOCTYPE r [<!ENTITY e0 "a">{entities}]><rss>&e10;')
    command = [sys.executable, "-c", CAPPED, *(path.parent for path in paths)]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True)
    refusals = [line for line in result.stdout.splitlines() if line.startswith("Refused:")]
    causes = ["unpacks to more", "unpacks to more", "unpacks to more", "100 levels", "Entities"]
    assert [cause in line for cause, line in zip(causes, refusals, strict=True)] == [True] * 5
