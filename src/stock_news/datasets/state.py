"""Fitted models and other arrays, as one safetensors file each: no pickle."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy

from stock_news.datasets.stored import StoredDataset
from stock_news.digest import digest
from stock_news.errors import UserError
from stock_news.prices.panel import Panel
from stock_news.split import Split
from stock_news.state import State

FORMAT_VERSION = 1
_ARRAY = "__array__"


class StateDataset(StoredDataset[State]):
    """A `State`, with a format version and a checksum."""

    def read(self, path: Path) -> State:
        return _read(path)

    def write(self, data: State, path: Path) -> None:
        _write(data, data.attrs, path)


class PanelDataset(StoredDataset[Panel]):
    """The day-by-stock arrays."""

    def read(self, path: Path) -> Panel:
        return Panel.from_state(_read(path))

    def write(self, data: Panel, path: Path) -> None:
        _write(data.to_state(), data.attrs, path)


class SplitDataset(StoredDataset[Split]):
    """The resolved split, as JSON."""

    def read(self, path: Path) -> Split:
        stored = json.loads(path.read_bytes())
        split = Split.from_state(stored["split"])
        split.attrs.update(stored["attrs"])
        return split

    def write(self, data: Split, path: Path) -> None:
        path.write_text(json.dumps({"split": data.to_state(), "attrs": data.attrs}, indent=1))


def _write(content: dict[str, Any], attrs: dict[str, Any], path: Path) -> None:
    arrays: dict[str, np.ndarray] = {}

    def set_aside(value: Any) -> Any:
        if isinstance(value, np.generic):
            return value.item()
        if not isinstance(value, np.ndarray):
            raise TypeError(f"A state holds arrays and JSON, not a {type(value).__name__}.")
        key = str(len(arrays))
        arrays[key] = np.asarray(value, order="C")
        return {_ARRAY: key}

    text = json.dumps({"content": content, "attrs": attrs}, default=set_aside)
    header = {"format": str(FORMAT_VERSION), "checksum": digest(text, arrays), "json": text}
    path.write_bytes(safetensors.numpy.save(arrays, header))


def _read(path: Path) -> State:
    try:
        with safetensors.safe_open(path, "np") as file:
            header, names = file.metadata() or {}, file.keys()
            arrays = {name: file.get_tensor(name) for name in names}
    except safetensors.SafetensorError as error:
        raise ValueError(error) from error
    if int(header["format"]) > FORMAT_VERSION:
        raise UserError(
            f"{path} has format {header['format']}, and this release reads up to "
            f"{FORMAT_VERSION}. Upgrade stock_news."
        )
    if digest(header["json"], arrays) != header["checksum"]:
        raise ValueError("its checksum does not match")
    stored = json.loads(
        header["json"], object_hook=lambda item: arrays[item[_ARRAY]] if _ARRAY in item else item
    )
    state = State(stored["content"])
    state.attrs = stored["attrs"]
    return state
