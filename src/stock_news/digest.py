"""Fingerprints of content, for lineage and for the text cache."""

import json
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import xxhash
from pydantic import BaseModel


def digest(*values: Any) -> str:
    """A fingerprint of bytes, arrays, tables (less their index), settings and JSON values."""
    return xxhash.xxh3_128_hexdigest(json.dumps(values, default=_stand_in, sort_keys=True).encode())


def _stand_in(value: Any) -> Any:
    if isinstance(value, bytes | memoryview | pa.Buffer):
        return xxhash.xxh3_128_hexdigest(value)
    if isinstance(value, np.ndarray) and value.dtype != object:
        return [value.dtype.str, value.shape, value.tobytes()]
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, pd.Series):
        return value.to_frame("values")
    if isinstance(value, pd.DataFrame):
        table = pa.Table.from_pandas(value, preserve_index=False, nthreads=1)
        # `take` copies, which drops whatever a slice still shares with its parent table.
        rows = table.replace_schema_metadata().take(np.arange(len(value))).combine_chunks()
        stream = pa.BufferOutputStream()
        with pa.ipc.new_stream(stream, rows.schema) as writer:
            writer.write_table(rows)
        return stream.getvalue()
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json")
    if isinstance(value, set | frozenset):
        return sorted(value)
    raise TypeError(f"Cannot fingerprint a {type(value).__name__}.")
