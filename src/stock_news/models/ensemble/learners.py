"""The two learners behind every forecast: boosted trees, and a smooth model that steadies them."""

import warnings
import zlib
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import bottleneck as bn
import numpy as np

from stock_news.models.ensemble.table import FeatureTable

_BATCH = 32_768
_ENOUGH_FOR_RIDGE = 100_000  # rows
_NETWORK_FROM = 20_000  # rows
_NETWORK_STEPS = 2_400


@dataclass(frozen=True)
class Job:
    """Labels to learn from the named features of `sample`; `direction` if they are returns."""

    sample: FeatureTable
    names: list[str]
    labels: dict[str, np.ndarray]
    direction: bool
    seed: int

    def known(self, enough: int | None = None) -> tuple[np.ndarray, np.ndarray]:
        """The features and the labels of the rows that have any label, thinned to `enough`."""
        labels = np.column_stack(list(self.labels.values()))
        rows = np.flatnonzero(np.isfinite(labels).any(axis=1))
        if enough:
            rows = rows[:: max(len(rows) // enough, 1)]
        return self.sample.matrix(self.names, rows), labels[rows]


def fit_trees(job: Job, rounds: int, rate: float, threads: int) -> dict[str, Any]:
    """LightGBM for one label. Returns are nearly all noise, so their splits are drawn at random."""
    import lightgbm

    features, labels = job.known()
    # Little data supports only a few small trees.
    thousands = len(labels) / 1000
    rounds = int(np.ceil(rounds * np.clip(thousands / 100, 0.3, 1)))
    settings = {
        "learning_rate": rate,
        "max_depth": 6 if job.direction else -1,
        "num_leaves": int(np.clip(thousands / 2, 6, 63 if job.direction else 31)),
        "extra_trees": job.direction,
        "feature_fraction": 0.2 if job.direction else 0.3,
        "min_data_in_leaf": int(np.clip(thousands, 20, 300 if job.direction else 100)),
        "lambda_l2": 300 if job.direction else 30,
        "max_bin": 31,
        "bin_construct_sample_cnt": 30_000,
        "feature_pre_filter": False,
        "seed": job.seed,
        "deterministic": True,
        "force_col_wise": True,
        "num_threads": threads,
        "verbose": -1,
    }
    # Quoted moves, a stock's or the market's, are too telling to leave to random splits alone.
    quoted = [
        at for at, name in enumerate(job.names) if job.direction and name.startswith("quoted_")
    ]
    rare = np.nan_to_num(features[:, quoted]).astype(float)
    line = np.linalg.solve(rare.T @ rare + 20 * np.eye(len(quoted)), rare.T @ labels[:, 0])
    data = lightgbm.Dataset(features, labels[:, 0] - rare @ line, params=settings).construct()
    del features
    text = lightgbm.train(settings, data, rounds).model_to_string()
    # The dump ends with the settings, the number of threads among them, which no forecast needs.
    packed = zlib.compress(text.partition("\nparameters:")[0].encode())
    return {
        "names": job.names,
        "model": np.frombuffer(packed, "uint8"),
        "quoted": quoted,
        "line": line,
        # The trees' weight beside the smooth model.
        "share": 0.9 if job.direction and thousands >= 100 else 0.5,
    }


def predict_trees(trees: dict[str, Any], features: np.ndarray) -> np.ndarray:
    straight = np.nan_to_num(features[:, trees["quoted"]]) @ trees["line"]
    return _booster(trees["model"].tobytes()).predict(features, num_threads=1) + straight


@lru_cache(maxsize=8)
def _booster(packed: bytes) -> Any:
    import lightgbm

    return lightgbm.Booster(model_str=zlib.decompress(packed).decode())


def fit_smooth(job: Job, network: bool) -> dict[str, Any]:
    """Ridge regression for all labels at once, and a small network on what it leaves over."""
    features, labels = job.known(None if network else _ENOUGH_FOR_RIDGE)
    thinned = features[:: max(len(features) // 30_000, 1)]
    centre = np.nan_to_num(bn.nanmedian(thinned, axis=0))
    # Most news features are zero on most days, so the scale is that of the other days.
    away = np.nan_to_num(thinned - centre)
    scale = np.sqrt((away**2).sum(axis=0) / np.maximum((away != 0).sum(axis=0), 1)) + 1e-4
    _standardise(features, centre, scale)
    means = np.nanmean(labels, axis=0)
    labels = np.nan_to_num(labels - means)

    penalty = 10_000 if job.direction else 300
    offset = features.mean(axis=0, dtype=float)
    gram, moment = penalty * np.eye(len(offset)), np.zeros((len(offset), len(means)))
    for start in range(0, len(features), _BATCH):
        batch = features[start : start + _BATCH] - offset
        gram += batch.T @ batch
        moment += batch.T @ labels[start : start + _BATCH]
    weights = np.linalg.solve(gram, moment)
    layers = []
    if network and len(features) >= _NETWORK_FROM:
        left_over = labels + offset @ weights - features @ weights.astype("float32")
        layers = _fit_network(features, left_over.astype("float32"), job.seed)
    return {
        "names": job.names,
        "labels": list(job.labels),
        "centre": centre,
        "scale": scale,
        "weights": weights,
        "intercept": means - offset @ weights,
        "layers": layers,
    }


def _fit_network(features: np.ndarray, labels: np.ndarray, seed: int) -> list[list[np.ndarray]]:
    from sklearn.neural_network import MLPRegressor

    warnings.filterwarnings("ignore", "Stochastic Optimizer: Maximum iterations")  # as intended
    network = MLPRegressor(
        hidden_layer_sizes=(64, 32), alpha=0.3, batch_size=512, warm_start=True, random_state=seed
    )
    epochs = int(np.clip(_NETWORK_STEPS * 512 / len(features), 2, 8))
    for passes, rate in ((epochs, 1e-3), (1, 2e-4)):  # a last, slow pass settles the weights
        network.set_params(max_iter=passes, learning_rate_init=rate).fit(features, 2 * labels)
    layers = [[w, b] for w, b in zip(network.coefs_, network.intercepts_, strict=True)]
    return [*layers[:-1], [part / 2 for part in layers[-1]]]


def predict_smooth(smooth: dict[str, Any], features: np.ndarray) -> dict[str, np.ndarray]:
    # In double precision, so that a row's result does not depend on its place in the batch.
    hidden = inputs = _standardise(features.astype(float), smooth["centre"], smooth["scale"])
    scores = inputs @ smooth["weights"] + smooth["intercept"]
    for weights, bias in smooth["layers"][:-1]:
        hidden = np.maximum(hidden @ weights + bias, 0)
    for weights, bias in smooth["layers"][-1:]:
        scores += hidden @ weights + bias
    return dict(zip(smooth["labels"], scores.T, strict=True))


def _standardise(features: np.ndarray, centre: np.ndarray, scale: np.ndarray) -> np.ndarray:
    features -= centre
    features /= scale
    np.clip(features, -5, 5, out=features)
    np.copyto(features, 0, where=np.isnan(features))
    return features
