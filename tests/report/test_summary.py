import re
from dataclasses import replace

import pandas as pd
import pytest
import yaml

from stock_news.parameters import check_parameters
from stock_news.report import provenance
from stock_news.report.page import render
from stock_news.report.summary import summarise
from tests.report.made_up import made_up_run
from tests.support import ROOT, run, write_input


def words(results):
    page = render(results, summarise(results))
    return " ".join(re.sub(r"(?s)<(script|style).*?</\1>|<.*?>", " ", page).split())


def test_a_gain_in_the_gap_is_not_sold_as_a_profit(full_run):
    summary = summarise(full_run)
    assert summary.headline.startswith("Yes")
    assert "not clearly to the move that can be traded" in summary.headline
    helps, no_gain = summary.findings["For what?"].split("no clear gain")
    assert "overnight gap" in helps
    assert "open to close" in no_gain
    assert "A profit survives" not in summary.findings["After costs?"]


def test_useless_news_is_called_so():
    assert summarise(made_up_run(skills={"excess_return": 0})).headline.startswith("No:")


def test_a_result_too_good_to_be_true_is_doubted_unless_simulated():
    results = made_up_run(skills={"excess_open_to_close": 2})
    summary = summarise(results)
    assert summary.findings["After costs?"].startswith("A profit survives")
    assert "too good" in summary.doubts[0]
    simulated = summarise(replace(results, news_sources=pd.DataFrame({"source": ["simulated"]})))
    assert (summary.simulated, simulated.simulated, simulated.doubts) == (False, True, [])


def test_suspicions_and_failed_audits_stand_beside_the_verdict(full_run):
    results = replace(
        full_run,
        data_quality=full_run.data_quality.assign(action="suspected", issue="false \x1b[2Jzone"),
        audit_findings=full_run.audit_findings.assign(result="failed"),
    )
    lines = "\n".join(summarise(results).lines())
    assert "Warning: Suspected in news: false [2Jzone" in lines
    assert "Warning: The audit failed" in lines
    assert "The audit failed" in words(results).split("For what?")[0]


def test_validation_scores_never_reach_the_page(full_run):
    metrics = full_run.metrics.copy()
    metrics.loc[metrics.split == "validation", ["value", "low", "high", "baseline"]] = 0.987
    changed = replace(full_run, metrics=metrics)
    assert render(changed, summarise(changed)) == render(full_run, summarise(full_run))


@pytest.mark.parametrize("stocks", [1, 5])
def test_the_page_reads_without_news(stocks):
    text = words(made_up_run(stocks, news=False, skills={"excess_return": 0}))
    assert "No news was given" in text
    assert not re.search(r"\b(nan|None|simulated\.|Returns around news|[Pp]rices only)\b", text)


@pytest.mark.parametrize("days", [6, 160])
def test_the_page_reads_when_every_model_is_skipped(days):
    text = words(made_up_run(days=days))
    assert "The ensemble was skipped: too little history." in text
    assert "Nothing was traded" in text
    assert not re.search(r"\b(nan|None)\b", text)


@pytest.mark.parametrize(
    ("given", "shown"),
    [
        ("s3://key:se/cr@et@bucket/in", "s3://bucket/in"),
        ("zip::https://example.org/in.zip?token=secret#secret", "zip::https://example.org/in.zip"),
        ("https://user:sec?ret@example.org/in", "https://"),
        ("data/what?", "data/what?"),
    ],
)
def test_settings_reproduce_the_run_and_hold_no_secret(full_run, given, shown):
    used = full_run.parameters | {"input_dir": given}
    settings = yaml.safe_load(provenance.settings(replace(full_run, parameters=used)))
    assert settings["input_dir"] == shown
    assert "download" not in settings
    assert check_parameters(used | settings).split.test_start == full_run.split.test_start.date()


def test_a_run_on_five_sample_stocks_ends_with_the_verdict_and_its_files(tmp_path, capsys):
    prices = pd.read_parquet(ROOT / "data/01_raw/sample/prices.parquet")
    prices = prices[prices.ticker.isin(prices.ticker.unique()[:5]) & (prices.date >= "2022")]
    catalog = run("quick", write_input(tmp_path / "in", {"prices": prices}), tmp_path / "out")
    said = capsys.readouterr().out
    assert "This market is simulated" in said
    assert "No news was given" in said
    assert str(tmp_path / "out/08_reporting/report.html") in said
    assert set(catalog.load("news_verdict").answer) == {"no news given"}
    metrics = pd.read_csv(tmp_path / "out/08_reporting/metrics.csv")
    assert set(metrics.rows) == {"all"}
    assert catalog.load("accuracy_figure").data[0].x
