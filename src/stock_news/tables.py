"""Picking rows from tables that hold much text."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike


def rows_where(table: pd.DataFrame, mask: ArrayLike) -> pd.DataFrame:
    """`table[mask]`, which would first copy all the text of each column into one buffer."""
    mask = np.asarray(mask, bool)
    columns = {name: column.array[mask] for name, column in table.items()}
    return pd.DataFrame(columns, table.index[mask], copy=False)
