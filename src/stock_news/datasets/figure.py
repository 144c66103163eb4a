"""Plotly figures, which load as `Figure` objects and which `kedro viz` previews."""

import json
from pathlib import Path
from typing import Any

from kedro_datasets.plotly import JSONDataset

from stock_news.datasets.atomic import atomic_write


class FigureDataset(JSONDataset):
    """Kedro's Plotly dataset, saved atomically and from a plain dictionary, which is faster."""

    def save(self, data: dict[str, Any]) -> None:
        with atomic_write(Path(self._filepath)) as draft:
            draft.write_text(json.dumps(data), encoding="utf-8")
