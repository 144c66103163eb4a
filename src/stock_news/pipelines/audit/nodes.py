"""Reruns the real pipeline, in memory, on altered copies of the input."""

import logging
from typing import Any

import numpy as np
import pandas as pd
from kedro.io import DataCatalog, MemoryDataset
from kedro.pipeline import Pipeline
from kedro.runner import SequentialRunner

from stock_news.audit.checks import FAILED, NOT_TESTED, Finding, compare_past, confirm_chance
from stock_news.audit.scramble import Tables, keep_stocks, scramble_future, shuffle_directions
from stock_news.errors import UserError
from stock_news.models.registry import MODELS
from stock_news.parameters.audit import AuditParameters
from stock_news.parameters.core import SplitParameters
from stock_news.prices.history import History
from stock_news.prices.panel import Panel
from stock_news.split import Split

logger = logging.getLogger(__name__)

_PARSED = "parsed_"


def rerun_on_altered_input(
    subject: Pipeline,
    panel: Panel,
    split: Split,
    prices: pd.DataFrame,
    market: pd.DataFrame,
    settings: AuditParameters,
    seed: int,
    **inputs: Any,
) -> list[Finding]:
    """`subject` leads from the parsed tables, which are among `inputs`, to `predictions`."""
    random = np.random.default_rng(seed)
    days = panel.days[:-1][split.contains("test", panel.days[:-1])]
    if days.empty:
        raise UserError("There is no test day to audit. Give a longer history of prices.")
    traded = panel.tickers[panel.rows[panel.days.get_loc(days[0])]].tolist()
    tickers = random.permutation(traded)[: settings.stocks].tolist()
    parsed = {name.removeprefix(_PARSED): inputs[name] for name in inputs if _PARSED in name}
    tables = keep_stocks(parsed, tickers) if settings.stocks else parsed
    dates = {name: split.to_state()[name] for name in SplitParameters.model_fields}
    fixed = inputs | {"params:split": SplitParameters(**dates)}

    def predict(tables: Tables, purpose: str) -> pd.DataFrame:
        logger.info("Audit: running %s.", purpose)
        given = fixed | {_PARSED + name: table for name, table in tables.items()}
        return _run(subject, given, settings.models)

    original = predict(tables, "on the input as it is")
    findings = []
    for day in days[np.unique(np.linspace(0, len(days) - 1, settings.cutoffs).astype(int))]:
        cutoff = panel.clock.sessions(day, day)["cutoff"].iloc[0]
        scrambled = scramble_future(tables, day, cutoff, random)
        rerun = predict(scrambled, f"with everything after {cutoff:%Y-%m-%d %H:%M} UTC scrambled")
        findings.append(compare_past(original, rerun, day))
    kept = prices[prices["ticker"].isin(tables["prices"]["ticker"].unique())]
    tossed = {
        "prices": shuffle_directions(kept, random),
        "market": shuffle_directions(market, random),
    }
    return [*findings, confirm_chance(predict(tables | tossed, "with shuffled labels"))]


def _run(subject: Pipeline, inputs: dict[str, Any], models: list[str] | None) -> pd.DataFrame:
    known = [model.name for model in MODELS]
    if unknown := set(models or ()) - set(known):
        raise UserError(f"audit.models names {min(unknown)}. The models are {', '.join(known)}.")
    wanted = subject.to_outputs(*(f"{name}_predictions" for name in models or known))
    pipeline = wanted + subject.only_nodes_with_outputs("predictions")
    datasets = {name: MemoryDataset(copy_mode="assign") for name in pipeline.datasets()}
    for name in pipeline.inputs():  # a model that is not rerun has no predictions
        datasets[name].save(inputs.get(name, pd.DataFrame()))
    SequentialRunner().run(pipeline, DataCatalog(datasets))  # type: ignore[arg-type]
    return datasets["predictions"].load()


def check_news_times(
    mentions: pd.DataFrame, news: pd.DataFrame, overnight: pd.DataFrame, panel: Panel, split: Split
) -> list[Finding]:
    from stock_news.audit.stamps import check_market_reports, check_stamps

    history = History(panel, split)
    by_source = check_stamps(mentions, news, history) if len(mentions) else []
    return [*by_source, *check_market_reports(overnight, history)]


def list_findings(reruns: list[Finding], times: list[Finding], split: Split) -> pd.DataFrame:
    """`split` ties the table to this input, for the report."""
    rows = [(finding.check, finding.result, finding.detail) for finding in (*reruns, *times)]
    return pd.DataFrame(rows, columns=["check", "result", "detail"])


def give_verdict(findings: pd.DataFrame) -> None:
    """Ends the run with an error if any check failed."""
    for finding in findings.itertuples():
        logger.info("%s: %s. %s", finding.result.upper(), finding.check, finding.detail)
    failed, untested = (findings[findings["result"] == one] for one in (FAILED, NOT_TESTED))
    if len(failed):
        raise UserError(
            f"Audit FAILED {len(failed)} of {len(findings)} checks: "
            f"{'; '.join(failed['check'].unique())}. Do not trust this setup's scores."
        )
    logger.info(
        "Audit PASSED %d of %d checks: nothing was found to look ahead.%s",
        len(findings) - len(untested),
        len(findings),
        f" Not tested: {'; '.join(untested['check'])}." if len(untested) else "",
    )
