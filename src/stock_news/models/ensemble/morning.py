"""The forecast day's rows, from a saved ensemble and the latest input."""

import numpy as np
import pandas as pd

from stock_news.errors import Skip, UserError
from stock_news.feed import judge_feed
from stock_news.models.ensemble import news_features, price_features
from stock_news.models.ensemble.forecaster import forecast_rows, usable_fit
from stock_news.models.ensemble.overnight import read_overnight_market
from stock_news.models.ensemble.schedule import refit_dates
from stock_news.models.ensemble.sentences import read_mentions, score_mentions
from stock_news.models.ensemble.table import news_table, price_table
from stock_news.names import RETURN_TARGETS
from stock_news.parallel import CachedMap
from stock_news.prices.panel import Panel
from stock_news.prices.targets import SIZE_FLOOR
from stock_news.split import Split
from stock_news.state import State
from stock_news.tables import rows_where

COLUMNS = [
    *("date", "ticker", "target", "benchmark", "prob_up", "expected_return", "low", "high"),
    *("headline", "expected_move", "expected_volume", "cutoff", "model_id"),
]
_QUIET = "The news feed is missing or far below its usual flow before {day:%Y-%m-%d}"


def news_horizon(panel: Panel) -> pd.Timestamp:
    """News from before this time cannot affect the forecast day.

    It is the start of a month, as are the chunks of the text cache.
    """
    first = panel.days[-news_features.LOOKBACK :][0]
    return (first - pd.Timedelta(days=14)).replace(day=1).tz_localize("UTC")


def check_prices(panel: Panel, as_of: pd.Timestamp) -> None:
    """Refuse prices that lack the last close before `as_of`."""
    closed = panel.clock.last_closed_day(as_of)
    ended = f"they end on {panel.days[-2]:%Y-%m-%d}"
    problem = ended if panel.days[-2] < closed else _lacking_closes(panel)
    if problem:
        raise UserError(
            f"Prices are stale: the last close before forecast.as_of was on {closed:%Y-%m-%d}, "
            f"but {problem}. Update the prices and run again."
        )


def _lacking_closes(panel: Panel) -> str | None:
    last = f"a close on {panel.days[-2]:%Y-%m-%d}"
    if (have := panel.rows[-1].sum()) < (had := panel.rows[-2].sum()) / 2:
        return f"only {have} of {had} stocks have {last}"
    if np.isnan(panel.index_returns[-2, 0]) and np.isfinite(panel.index_returns[-22:]).any():
        return f"the market table lacks {last}"
    return None


def morning_forecast(
    model: State,
    panel: Panel,
    news: pd.DataFrame,
    mentions: pd.DataFrame,
    signals: pd.DataFrame,
    index: str | None,
    cache: CachedMap,
    as_of: pd.Timestamp | None,
) -> pd.DataFrame:
    """A row for each stock with a last close, best first, with warnings in `attrs["notes"]`.

    With `as_of`, later input is ignored, and a feed that has gone quiet is an error.
    """
    split, day = Split.from_state(model["split"]), panel.forecast_day
    if "skipped" in model:
        raise Skip(f"the ensemble was skipped, as {model['skipped']}")
    panel = panel.tail(price_features.LOOKBACK)
    cutoff = panel.clock.sessions(day, day)["cutoff"].iloc[0]
    horizon, until = news_horizon(panel), min(cutoff, as_of or cutoff)
    recent = rows_where(
        news[["published_at", "title"]], news["published_at"].between(horizon, until)
    )
    feed = judge_feed(recent, panel, until)
    mentions = rows_where(mentions, mentions["published_at"].between(horizon, until))
    signals = signals[signals["available_at"] <= until]

    notes = (
        [] if (lacking := _lacking_closes(panel)) is None else [f"Prices are behind: {lacking}."]
    )
    fit = usable_fit(model["fits"], day)
    if fit is not None and feed["missing"].iloc[-1]:
        if as_of is not None:
            raise UserError(_QUIET.format(day=day) + ". Update the news and run again.")
        notes.append(_QUIET.format(day=day) + ", so this forecast is from prices alone.")
        fit = None
    if (fit := fit or usable_fit(model["twin"]["fits"], day)) is None:
        raise Skip(
            f"the forecast day is {day:%Y-%m-%d}, but the saved models have seen data up to "
            f"{split.test_start:%Y-%m-%d}. Give later prices, or refit with an earlier split."
        )
    if (due := refit_dates(split, model["twin"]["refit_months"], day)[-1]) > pd.Timestamp(
        fit["date"]
    ):
        notes.append(
            f"A refit was due on {due:%Y-%m-%d}; this forecast uses the fit of {fit['date']}. "
            "Run `--pipelines quick` to refit."
        )

    scored = score_mentions(read_mentions(mentions, panel, cache), model["reactions"]["fits"])
    overnight = read_overnight_market(recent, panel)
    graphs = model["twin"]["graphs"]
    table = price_table(panel, split, graphs, signals, day)
    table |= news_table(panel, split, graphs, scored, overnight, feed, day)
    results = forecast_rows(fit, table, np.arange(len(table.day)))
    target = next((t for t in (split.headline_target, *RETURN_TARGETS) if t in results), None)
    if target is None:
        return no_forecast("No return is among ensemble.targets, so there is no forecast.")

    def size(name: str) -> np.ndarray | float:
        return np.exp(results[name]["forecast"]) if name in results else np.nan

    forecast = pd.DataFrame(results[target]).rename(columns={"forecast": "expected_return"})
    forecast = forecast.assign(
        date=day,
        ticker=panel.tickers[table.stock],
        target=target,
        benchmark="none" if target == "close_to_close" else index or "mean of the stocks",
        headline=_headlines(scored[scored["date"] == day], news).reindex(table.stock).array,
        expected_move=np.maximum(size("move_size") - SIZE_FLOOR, 0),
        expected_volume=size("abnormal_volume"),
        cutoff=cutoff,
        model_id=fit["id"],
    )
    forecast = forecast[COLUMNS].sort_values("prob_up", ascending=False, kind="stable")
    forecast.attrs["notes"] = notes
    return forecast


def no_forecast(reason: str) -> pd.DataFrame:
    table = pd.DataFrame(columns=COLUMNS, dtype="str")
    table.attrs["notes"] = [reason]
    return table


def _headlines(scored: pd.DataFrame, news: pd.DataFrame) -> pd.Series:
    """For each stock, the title of the story with the most tone and size, fresh news first."""
    strength = scored["tone"].abs().fillna(0) + 0.25 * scored["size"].clip(lower=0).fillna(0) + 0.01
    weight = strength * scored["relevance"] * np.where(scored["fresh"], 1, 0.2)
    stories = weight.groupby([scored["stock"], scored["story"]]).sum().sort_values(kind="stable")
    best = stories.index.to_frame(index=False).drop_duplicates("stock", keep="last")
    return news["title"].iloc[best["story"]].set_axis(best["stock"])
