"""Every forecast ever made, kept by date."""

from pathlib import Path
from typing import Any

import pandas as pd
from kedro.io import AbstractDataset

from stock_news.datasets.table import write_csv
from stock_news.digest import digest


class ForecastHistoryDataset(AbstractDataset[pd.DataFrame, pd.DataFrame]):
    """A folder of `<date>_<fingerprint>.csv`. A changed forecast is added; none is overwritten."""

    def __init__(self, path: str, metadata: dict[str, Any] | None = None) -> None:
        self._path = Path(path)
        self.metadata = metadata

    def load(self) -> pd.DataFrame:
        read = (
            pd.read_csv(path, converters={"ticker": str}, parse_dates=["date", "cutoff", "made_at"])
            for path in sorted(self._path.glob("*.csv"))
        )
        return pd.concat(read, ignore_index=True)

    def save(self, data: pd.DataFrame) -> None:
        if data.empty:
            return
        path = self._path / f"{data['date'].iloc[0]:%Y-%m-%d}_{digest(data.to_csv())[:8]}.csv"
        if not path.exists():
            write_csv(data.assign(made_at=pd.Timestamp.now("UTC").floor("s")), path)

    def _describe(self) -> dict[str, Any]:
        return {"path": str(self._path)}
