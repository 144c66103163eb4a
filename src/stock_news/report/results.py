"""Everything that the report is made from."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from stock_news.prices.panel import Panel
from stock_news.split import Split

_TICKERS_TO_RECOGNISE = 3


@dataclass(frozen=True)
class Results:
    """Each field is the dataset of that name. None means not run, or run on another input."""

    parameters: dict[str, Any]
    panel: Panel
    split: Split
    feed: pd.DataFrame
    news_sources: pd.DataFrame
    companies: pd.DataFrame
    mentions: pd.DataFrame
    data_quality: pd.DataFrame
    skipped_models: pd.DataFrame
    metrics: pd.DataFrame
    model_comparisons: pd.DataFrame
    news_verdict: pd.DataFrame
    confidence_curves: pd.DataFrame
    daily_ic: pd.DataFrame
    backtest_summary: pd.DataFrame
    backtest_daily: pd.DataFrame
    cost_sweep: pd.DataFrame
    quantile_returns: pd.DataFrame
    ic_decay: pd.DataFrame
    event_study: pd.DataFrame
    forecast: pd.DataFrame | None = None
    learned_phrases: pd.DataFrame | None = None
    audit_findings: pd.DataFrame | None = None
    keywords: pd.DataFrame | None = None
    categories: pd.DataFrame | None = None
    graph_edges: pd.DataFrame | None = None
    graph_coverage: pd.DataFrame | None = None
    study_peng: pd.DataFrame | None = None
    study_tipirisetty: pd.DataFrame | None = None
    study_ma: pd.DataFrame | None = None
    study_li: pd.DataFrame | None = None
    study_schumaker: pd.DataFrame | None = None

    @cached_property
    def stories(self) -> int:
        return int(self.feed["stories"].sum())

    @cached_property
    def test_days(self) -> pd.DatetimeIndex:
        days = self.panel.days[:-1]
        return days[self.split.contains("test", days)]

    @cached_property
    def names(self) -> dict[str, str]:
        """Each ticker's latest company name."""
        named = self.companies.dropna(subset="name")
        if "valid_from" in named:
            named = named.sort_values("valid_from", na_position="first")
        return dict(zip(named["ticker"], named["name"], strict=True))

    @cached_property
    def simulated(self) -> bool:
        """Whether every story is simulated or, with no news, the stocks are the sample's."""
        from stock_news.simulation import SOURCE, simulate_market

        if len(self.news_sources):
            return bool((self.news_sources["source"] == SOURCE).all())
        tickers = self.panel.tickers
        sample = simulate_market(days=2, stories_per_stock_day=0)["companies"]["ticker"]
        return len(tickers) >= _TICKERS_TO_RECOGNISE and bool(tickers.isin(sample).all())


def select(table: pd.DataFrame, **values: Any) -> pd.DataFrame:
    """The rows of `table` that have these values."""
    for name, value in values.items():
        table = table[table[name].to_numpy() == value]
    return table
