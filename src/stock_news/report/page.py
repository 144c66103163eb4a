"""Renders the report: one HTML file that needs no network."""

from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined
from plotly.offline import get_plotlyjs

from stock_news.report import charts, provenance, wording
from stock_news.report.network import network
from stock_news.report.results import Results, select
from stock_news.report.stocks import shown_stocks, stock_view
from stock_news.report.summary import SIMULATED, Summary
from stock_news.scoring.grids import TWIN
from stock_news.scoring.verdict import FALSE_YES_RATE, STOCKS_TO_RANK


def render(results: Results, summary: Summary) -> str:
    templates = Environment(
        loader=PackageLoader("stock_news.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    for name in ("label", "number", "interval", "p_value", "clip"):
        templates.filters[name] = getattr(wording, name)
    templates.filters["where"] = select
    templates.filters["records"] = lambda table: list(table.itertuples())
    shown = shown_stocks(results)
    return templates.get_template("report.html").render(
        vars(results) if results.stories else _without_twin(results),
        results=results,
        summary=summary,
        charts=charts,
        network=network(results, shown),
        stock_view=stock_view(results, shown),
        provenance=provenance,
        plotly=get_plotlyjs(),
        SCORES=wording.SCORES,
        SIMULATED=SIMULATED,
        STOCKS_TO_RANK=STOCKS_TO_RANK,
        FALSE_YES_RATE=FALSE_YES_RATE,
    )


def _without_twin(results: Results) -> dict[str, Any]:
    """Without news, the twin would only repeat each row and hide each line of the ensemble's."""
    return vars(results) | {
        name: table[~table.filter(["model", "other"]).isin([TWIN]).any(axis=1)]
        for name, table in vars(results).items()
        if isinstance(table, pd.DataFrame) and "model" in table
    }
