"""Turns raw scores into forecasts, probabilities and intervals, learned on out-of-sample rows."""

from typing import NamedTuple

import numpy as np

_QUANTILES = (0.1, 0.9)
_LEAST_FOR_GROUP = 200
# What is believed before any evidence: the standard deviations of the chance of a rise less a
# half, of that chance's response to the score (0.43 for a score that is right on average), and of
# its response to the market's overnight move.
_PRIOR = np.array([0.01, 0.35, 0.07])
_LEAST_RESPONSE = 0.02


class Scores(NamedTuple):
    """For some rows: the raw score, the outcome's expected scale, and whether news is fresh.

    `market` is the whole market's move overnight as the news reports it, from -1 to 1. It has one
    value a day, too few for the learners.
    """

    raw: np.ndarray
    scale: np.ndarray
    news: np.ndarray
    market: np.ndarray


def calibrate_return(scores: Scores, actual: np.ndarray, day: np.ndarray) -> dict[str, np.ndarray]:
    """Regress the direction on the score, shrunk to a coin by as much as the evidence is thin.

    Errors are summed by day first, as stocks that move together are one observation.
    """
    design = np.column_stack([np.ones(len(actual)), scores.raw, scores.market])
    rise = (actual > 0) - 0.5
    inverse = np.linalg.inv(design.T @ design + 1e-6 * np.eye(len(_PRIOR)))
    plain = inverse @ design.T @ rise
    errors = rise - design @ plain
    by_day = np.column_stack([np.bincount(day, column * errors) for column in design.T])
    # Never surer than independent coin tosses would allow.
    noise = inverse @ by_day.T @ by_day @ inverse
    noise += np.diag(np.maximum(np.diag(inverse) / 4 - np.diag(noise), 0))
    prior = np.diag(_PRIOR**2)
    line = prior @ np.linalg.solve(prior + noise, plain)
    # A sliver of the score stays, so that stocks can still be ranked.
    line[1] = max(line[1], _LEAST_RESPONSE)
    lean = np.abs(design @ line) + 1e-9
    size = np.minimum(np.abs(actual), np.quantile(np.abs(actual), 0.995))
    fitted = {"line": line, "move": np.array(np.average(size, weights=lean))}
    forecast = 2 * _lean(fitted, scores) * fitted["move"]
    return fitted | {"quantiles": _quantiles((actual - forecast) / scores.scale, scores.news)}


def apply_return(fitted: dict[str, np.ndarray], scores: Scores) -> dict[str, np.ndarray]:
    lean = _lean(fitted, scores)
    return _with_interval(2 * lean * fitted["move"], fitted, scores) | {"prob_up": 0.5 + lean}


def calibrate_size(scores: Scores, actual: np.ndarray, day: np.ndarray) -> dict[str, np.ndarray]:
    """The score is already in the target's units, and needs only its interval."""
    return {"quantiles": _quantiles((actual - scores.raw) / scores.scale, scores.news)}


def apply_size(fitted: dict[str, np.ndarray], scores: Scores) -> dict[str, np.ndarray]:
    return _with_interval(scores.raw, fitted, scores)


def _lean(fitted: dict[str, np.ndarray], scores: Scores) -> np.ndarray:
    """The chance of a rise, less a half."""
    base, to_score, to_market = fitted["line"]
    return 0.45 * np.tanh((base + to_score * scores.raw + to_market * scores.market) / 0.45)


def _quantiles(errors: np.ndarray, news: np.ndarray) -> np.ndarray:
    """The bounds of 80% of the errors: a row for days without fresh news, and one for with."""
    groups = [errors[news == flag] for flag in (False, True)]
    return np.array(
        [np.quantile(g if len(g) >= _LEAST_FOR_GROUP else errors, _QUANTILES) for g in groups]
    )


def _with_interval(
    forecast: np.ndarray, fitted: dict[str, np.ndarray], scores: Scores
) -> dict[str, np.ndarray]:
    low, high = forecast + scores.scale * fitted["quantiles"][scores.news.astype(int)].T
    return {"forecast": forecast, "low": low, "high": high}
