"""The report's inputs for a made-up run, with text that tries to act as markup."""

import numpy as np
import pandas as pd

from stock_news.pipelines.backtest.nodes import trade_forecasts
from stock_news.pipelines.evaluation.nodes import score_predictions
from stock_news.report.results import Results
from stock_news.scoring.grids import count_mentions
from tests.scoring.made_up import gather, market, peeking, random_prices
from tests.support import parameters

SCRIPT = "</script><script>window.ran = 1</script><img src=x onerror='window.ran = 1'> <!--"
TICKER = '<a href="#x">A</a>'
SETTINGS = dict(parameters())


def made_up_run(stocks=6, days=160, news=True, skills=None):
    """`skills` gives the ensemble's skill for each target; the twin has none."""
    tickers = [TICKER, *(f"S{number:03}" for number in range(1, stocks))]
    companies = pd.DataFrame({"ticker": tickers, "name": SCRIPT, "sector": "<b>Tech</b>"})
    prices = random_prices(days, stocks)
    panel, split = market(*prices, days // 2, tickers=tickers, companies=companies)
    mentions = panel.table(np.random.default_rng(0).random(panel.rows.shape) < 0.3 * news)
    published_at = mentions["date"].dt.tz_localize("UTC")
    mentions = mentions.assign(published_at=published_at, sentence=SCRIPT, position=0)
    feed = pd.DataFrame({"date": panel.days, "stories": 2 * news, "missing": not news})

    outcomes = split.outcomes(panel)
    models = {"always_up": {"excess_return": {"forecast": np.full(panel.rows.shape, 1e-4)}}}
    for model, weight in (("ensemble", 1), ("ensemble_price_only", 0)) if skills else ():
        known = {name: weight * (skill or -0.001) for name, skill in skills.items()}  # never a copy
        models[model] = {name: peeking(outcomes[name], known[name], 0) for name in skills}
    table, news_days = gather(panel, split, models), count_mentions(mentions, panel)
    scores = score_predictions(table, news_days, feed, panel, split, SETTINGS["evaluation"])
    trades = trade_forecasts(table, news_days, panel, split, SETTINGS["backtest"])
    quality = pd.DataFrame({"table": ["news"], "action": "dropped", "rows": 3})
    skipped = pd.DataFrame(
        {"model": ["lstm" if skills else "ensemble"], "reason": "too little history."}
    )
    sources = pd.DataFrame({"source": ["wire"] * news})
    tables = (
        feed,
        sources,
        companies,
        mentions,
        quality.assign(issue=SCRIPT, detail=SCRIPT),
        skipped,
    )
    return Results(SETTINGS, panel, split, *tables, *scores, *trades)


def optional_tables(panel):
    tickers, weights = panel.tickers, np.linspace(-1, 1, len(panel.tickers))
    forecast = pd.DataFrame(
        {"date": panel.forecast_day, "ticker": tickers, "target": "excess_return"}
    )
    forecast = forecast.assign(
        prob_up=0.5 + weights / 20,
        expected_return=weights / 100,
        low=-0.02,
        high=0.02,
        expected_move=np.nan,
        expected_volume=1.5,
        headline=[SCRIPT, "Profit doubles", *[None] * (len(tickers) - 2)],
    )
    forecast.attrs["notes"] = ["A refit is overdue."]
    study = pd.DataFrame(
        {"experiment": ["direction"], "variant": SCRIPT, "protocol": "as_published"}
    )
    coverage = pd.DataFrame({"split": "test", "coverage": [0.1, 0.9], "always_up": 0.5})
    return {
        "forecast": forecast,
        "learned_phrases": pd.DataFrame({"kind": "tone", "phrase": SCRIPT, "weight": weights}),
        "keywords": pd.DataFrame({"word": SCRIPT, "polarity": weights}),
        "categories": pd.DataFrame({"category": ["lawsuit"], "word": SCRIPT}),
        "audit_findings": pd.DataFrame(
            {"check": ["shuffle"], "result": "passed", "detail": SCRIPT}
        ),
        "graph_edges": pd.DataFrame(
            {"ticker": tickers[1:], "neighbour": TICKER, "correlation": 0.4}
        ),
        "graph_coverage": coverage.assign(accuracy=0.52),
        "study_li": study.assign(
            metric="accuracy", value=0.6, paper_value=0.7, low=0.5, high=0.7, looks_ahead=True
        ),
    }
