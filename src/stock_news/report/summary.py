"""The verdict in plain words, for the top of the page and the end of a run."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from stock_news.report.results import Results, select
from stock_news.report.wording import MEANINGS, interval, label, listing, number
from stock_news.scoring import verdict
from stock_news.scoring.grids import ENSEMBLE
from stock_news.trading.portfolios import LONG_SHORT

SIMULATED = (
    "This market is simulated. Its companies, prices and stories are invented: "
    "the results say nothing about real markets."
)
_IMPLAUSIBLE_IC = 0.15
_MUCH_MISSING = 0.1


@dataclass(frozen=True)
class Summary:
    headline: str
    findings: dict[str, str]
    """A short question, and its answer."""
    doubts: list[str]
    """Reasons not to rely on the headline."""
    simulated: bool

    def lines(self) -> list[str]:
        """For a terminal, so without any control character that came with the input."""
        lines = [SIMULATED] * self.simulated + [self.headline]
        lines += [f"{question} {answer}" for question, answer in self.findings.items()]
        lines += [f"Warning: {doubt}" for doubt in self.doubts]
        return ["".join(filter(str.isprintable, line)) for line in lines]


def summarise(results: Results) -> Summary:
    headline, findings = _verdict(results)
    findings["After costs?"] = _costs(results)
    return Summary(headline, findings, list(_doubts(results)), results.simulated)


def _verdict(results: Results) -> tuple[str, dict[str, str]]:
    table = results.news_verdict
    yes, no = (select(table, answer=answer) for answer in (verdict.YES, verdict.NO))
    if not results.stories:
        return "No news was given, so these results use prices alone.", _skill(results)
    if yes.empty and no.empty:
        skipped = select(results.skipped_models, model=ENSEMBLE)["reason"].tolist()
        reason = f"The ensemble was skipped: {skipped[0]}" if skipped else "No ensemble was run."
        if (table["answer"] == verdict.TOO_FEW).any():
            reason = f"It needs {verdict.FEWEST_DAYS} test days with news, and news to train on."
        return "Whether the news adds anything could not be tested.", {"Why not?": reason}
    if yes.empty:
        detail = f"Over {table['days'].max():.0f} test days, any gain is within the reach of luck."
        detail += " A small one may have gone unseen."
        return "No: there is no evidence that the news adds to prices.", {"How sure?": detail}
    helps = f"It helps to forecast {listing([MEANINGS[name] for name in yes['target']])}."
    if len(no):
        helps += (
            f" It shows no clear gain for {listing([MEANINGS[n] for n in no['target']], 'or')}."
        )
    weakest = math.ceil(yes["p_adjusted"].max() * 1000) / 1000
    sure = (
        f"Over {yes['days'].max():.0f} days that no model was tuned on, each yes has "
        f"p ≤ {max(weakest, 0.001):.3f}"
    )
    if (asked := len(yes) + len(no)) > 1:
        sure += f", after allowing for asking about {asked} targets"
    headline = "Yes: the news adds to what prices already say."
    if "excess_open_to_close" in no["target"].tolist():
        headline = "Yes, the news adds to prices, but not clearly to the move that can be traded."
    elif "excess_open_to_close" not in yes["target"].tolist():
        helps += " The tradable move from open to close was not tested."
    return headline, {"For what?": helps, "How sure?": f"{sure}."}


def _skill(results: Results) -> dict[str, str]:
    target = results.split.headline_target
    scores = select(results.metrics, model=ENSEMBLE, split="test", rows="all", target=target)
    for row in select(scores, metric="accuracy").itertuples():
        judgement = "Yes" if row.low > row.baseline else "Not clearly"
        return {
            "Better than a naive guess?": f"{judgement}. On {MEANINGS[target]}, the ensemble was "
            f"right {row.value:.1%} of the time{_within(row, '.1%')}; always calling the commoner "
            f"direction scores {row.baseline:.1%}."
        }
    return {}


def _costs(results: Results) -> str:
    settings = results.backtest_summary.attrs
    if "skipped" in settings:
        return f"Nothing was traded. {settings['skipped']}"
    rows = select(results.backtest_summary, model=settings["model"], portfolio=LONG_SHORT)
    found = {row.metric: row for row in rows.itertuples()}
    if not found["daily_turnover"].value:
        return "Nothing was traded, as the forecasts never told one stock from another."
    net, even = found["annual_return"], found["break_even_bp"].value
    text = "A profit survives." if net.low > 0 else "No clear profit."
    text = "Trading on it lost money." if net.high < 0 else text
    text += (
        f" At {settings['cost_bp']:g} bp a trade, the long-short portfolio returned "
        f"{number(net.value, '+.1%')} a year{_within(net, '+.1%')}"
    )
    text += f" and breaks even at {even:.1f} bp." if even > 0 else " and lost before costs too."
    lead = found.get("annual_return_over_twin")
    if lead and lead.value and settings["model"] == ENSEMBLE:
        clear = "" if lead.low > 0 or lead.high < 0 else ", which could be luck"
        text += (
            f" Against prices alone, that is {number(lead.value, '+.1%')}{_within(lead, '+.1%')}"
        )
        text += f"{clear}."
    if net.low > 0 and settings["survivors_only"]:
        text += " The stocks look like survivors only, which can flatter this."
    return text


def _doubts(results: Results) -> Iterator[str]:
    for row in select(results.data_quality, action="suspected").itertuples():
        yield f"Suspected in {row.table}: {row.issue}. {row.detail}"
    if results.audit_findings is not None:
        for row in select(results.audit_findings, result="failed").itertuples():
            yield f"The audit failed its check “{row.check}”. {row.detail}"
    missing = results.feed.set_index("date")["missing"].reindex(results.test_days)
    if results.stories and missing.mean() > _MUCH_MISSING:
        yield f"The news feed was missing on {missing.sum()} of {len(missing)} test days."
    scores = select(results.metrics, split="test", rows="all", metric="rank_ic")
    scores = scores[(scores["target"] != "excess_gap") & (scores["low"] > _IMPLAUSIBLE_IC)]
    if len(scores) and not results.simulated:
        best = scores.loc[scores["value"].idxmax()]
        yield (
            f"A rank IC of {best['value']:.2f} ({best['model']}, {label(best['target']).lower()}) "
            "is too good for real markets, and usually means wrong time stamps or stale prices. "
            "Run `--pipelines audit`."
        )


def _within(row: pd.Series, spec: str) -> str:
    return f" (95% interval {text})" if (text := interval(row, spec)) else ""
