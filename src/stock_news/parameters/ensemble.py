"""Settings under `ensemble`."""

from typing import Annotated, Any, Literal

from pydantic import Field, PositiveInt, field_validator

from stock_news.names import TARGETS
from stock_news.parameters.core import Section, Spaced

_MONTHS = {"never": None, "yearly": 12, "half_yearly": 6, "quarterly": 3, "monthly": 1}


class EnsembleParameters(Section):
    targets: Annotated[list[str], Spaced, Field(min_length=1)]
    refit: Literal["never", "yearly", "half_yearly", "quarterly", "monthly"]
    rounds: PositiveInt
    max_rows: Annotated[int, Field(ge=1000)]

    @field_validator("targets")
    @classmethod
    def _known(cls, targets: Any) -> list[str]:
        if not set(targets) <= set(TARGETS):
            raise ValueError(f"the targets are {', '.join(TARGETS)}")
        return [target for target in TARGETS if target in targets]

    @property
    def refit_months(self) -> int | None:
        return _MONTHS[self.refit]
