"""Picking rows from tables that hold much text."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike


def rows_where(table: pd.DataFrame, mask: ArrayLike) -> pd.DataFrame:
    """As `table[mask]`, which first copies all the text of each column into one buffer."""
    mask = np.asarray(mask, bool)
    columns = [column.reset_index(drop=True)[mask] for _, column in table.items()]
    return pd.concat(columns, axis=1).set_axis(table.index[mask])
