"""Tables, as Parquet for the pipeline and as CSV for people."""

import json
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from kedro_datasets._typing import TablePreview

from stock_news.datasets.atomic import atomic_write
from stock_news.datasets.stored import StoredDataset

_BATCH = 2**16
_ATTRS = b"stock_news"
_BYTES = {pa.binary(): pd.ArrowDtype(pa.large_binary())}  # not a Python object for each row


class TableDataset(StoredDataset[pd.DataFrame]):
    """A Parquet file that keeps the table's `attrs`, and not its index.

    Categorical columns are stored as plain text; those in `categories` load as categorical, to
    save memory. A table of text that many nodes load is several times faster if not `compressed`.
    With `csv`, a copy that is safe to open in a spreadsheet is written there too.
    """

    def __init__(
        self,
        filepath: str,
        optional: bool = False,
        categories: list[str] | None = None,
        csv: dict[str, str] | None = None,
        compressed: bool = True,
        metadata: dict[str, Any] | None = None,
    ) -> None:
        super().__init__(filepath, optional, metadata)
        self._categories = categories
        self._compression = "snappy" if compressed else "none"
        self._csv = csv and Path(csv["filepath"])

    def read(self, path: Path) -> pd.DataFrame:
        with pq.ParquetFile(path, read_dictionary=self._categories) as file:
            attrs = json.loads((file.metadata.metadata or {}).get(_ATTRS, "{}"))
            # Read whole, a column of text would pass through buffers of twice its size.
            rows = pa.Table.from_batches(file.iter_batches(_BATCH), file.schema_arrow)
        table = rows.to_pandas(self_destruct=True, split_blocks=True, types_mapper=_BYTES.get)
        table.attrs = attrs
        return table

    def write(self, data: pd.DataFrame, path: Path) -> None:
        table = pa.Table.from_pandas(data, preserve_index=False)
        repetitive = [field.name for field in table.schema if not pa.types.is_floating(field.type)]
        with pq.ParquetWriter(
            path,
            table.schema,
            compression=self._compression,
            store_schema=False,
            use_dictionary=repetitive,
        ) as writer:
            writer.write_table(table)
            writer.add_key_value_metadata({_ATTRS: json.dumps(data.attrs)})
        if self._csv:
            write_csv(data, self._csv)

    def preview(self, nrows: int = 10) -> TablePreview:
        """The first rows, for `kedro viz`."""
        with pq.ParquetFile(self._filepath) as file:
            first = next(file.iter_batches(nrows), None) or file.schema_arrow.empty_table()
        return TablePreview(first.to_pandas().map(lambda cell: str(cell)[:120]).to_dict("split"))


def write_csv(table: pd.DataFrame, path: Path) -> None:
    """Write a CSV in which no text can run as a spreadsheet formula."""
    safe = table.copy()
    for name in table.select_dtypes(["str", "object", "category"]):
        safe[name] = table[name].astype("str").str.replace(r"^(\s*[=+\-@])", r"'\1", regex=True)
    with atomic_write(path) as draft:
        safe.to_csv(draft, index=False)
