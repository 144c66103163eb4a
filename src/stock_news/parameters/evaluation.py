"""Settings under `evaluation`."""

from typing import Annotated

from pydantic import field_validator

from stock_news.parameters.core import Section, Spaced


class EvaluationParameters(Section):
    dead_zone: Annotated[tuple[float, float] | None, Spaced]

    @field_validator("dead_zone")
    @classmethod
    def _around_zero(cls, zone: tuple[float, float] | None) -> tuple[float, float] | None:
        if zone and not -0.1 < zone[0] <= 0 <= zone[1] < 0.1:
            raise ValueError("give two returns either side of zero, such as [-0.005, 0.0055]")
        return zone
