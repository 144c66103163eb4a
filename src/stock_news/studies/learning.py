"""Fitting scikit-learn models on samples that may be too poor to learn from."""

import warnings
from dataclasses import dataclass, replace
from typing import Any

import numpy as np


def fit(model: Any, features: Any, labels: np.ndarray) -> Any:
    """A fitted copy of `model`; a constant one where there is no feature or only one label."""
    from sklearn.base import clone, is_classifier
    from sklearn.dummy import DummyClassifier, DummyRegressor
    from sklearn.exceptions import ConvergenceWarning

    if not features.shape[1] or len(np.unique(labels)) < 2:
        model = DummyClassifier() if is_classifier(model) else DummyRegressor()
    # A study fixes the number of passes, as its paper does.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return clone(model).fit(features, labels)


@dataclass(frozen=True)
class TermModel:
    """A model on the `columns` of the terms that its training rows held often enough.

    With `binary`, it sees whether a term occurs, and not how often.
    """

    model: Any
    columns: np.ndarray
    binary: bool

    @classmethod
    def fit(
        cls, model: Any, counts: Any, labels: np.ndarray, least: int = 1, binary: bool = False
    ) -> "TermModel":
        unfitted = cls(model, np.flatnonzero(counts.sum(axis=0) >= least), binary)
        return replace(unfitted, model=fit(model, unfitted._features(counts), labels))

    def predict(self, counts: Any) -> np.ndarray:
        return self.model.predict(self._features(counts))

    def chance(self, counts: Any) -> np.ndarray:
        """The probability of the label True."""
        return self.model.predict_proba(self._features(counts))[:, self.model.classes_].sum(axis=1)

    def _features(self, counts: Any) -> Any:
        kept = counts[:, self.columns]
        return kept.sign() if self.binary else kept
