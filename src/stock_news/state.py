"""What a fit leaves behind, in a form that can be stored without pickle."""

from typing import Any


class State(dict[str, Any]):
    """Nested dicts and lists of JSON values and numeric NumPy arrays.

    Like a DataFrame, it has `attrs`, which carry its lineage.
    """

    def __init__(self, *args: Any, **items: Any) -> None:
        super().__init__(*args, **items)
        self.attrs: dict[str, Any] = {}
