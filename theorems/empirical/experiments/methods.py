"""The learners that the experiments compare, and the split that they train on."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split

from learners import Isotron, SLIsotron
from theorems.empirical.experiments.baselines import Design, logistic, ridge
from theorems.empirical.experiments.data import Array, Dataset

RIDGE, LOGISTIC, TEXTBOOK = "ridge", "logistic", "textbook Isotron"
TUNED, DEFAULT = "tuned logistic", "SLIsotron"
BASELINES = (RIDGE, LOGISTIC)
PUBLISHED = (*BASELINES, TEXTBOOK)
METHODS = (*PUBLISHED, TUNED, DEFAULT)
ISOTONIC = "learners.isotonic"

_FOLDS = 5
_CLEAR_RISE = 1e-4
_STRONGEST_FIRST = np.logspace(-4, 4, 17)


@dataclass(frozen=True)
class Split:
    """Training and test rows, with their clean labels."""

    X: Array
    X_test: Array
    y: Array
    y_test: Array


def split(dataset: Dataset, seed: int, train_size: float = 0.8) -> Split:
    """Split within each class, and drop the columns that are constant in training."""
    X, X_test, y, y_test = train_test_split(
        dataset.X, dataset.y, train_size=train_size, stratify=dataset.y, random_state=seed
    )
    varying = np.ptp(X, axis=0) > 0
    return Split(X.compress(varying, axis=1), X_test.compress(varying, axis=1), y, y_test)


def package_of(method: str) -> str | None:
    """Name the package of this project that defines the method, if one does."""
    return ISOTONIC if method in (TEXTBOOK, DEFAULT) else None


def fit(method: str, design: Design, y: Array) -> Any:
    """Return one of `METHODS`, fitted."""
    if method == TEXTBOOK:
        return Isotron(solver="textbook", max_iter=100).fit(design.compact, y)
    if method == DEFAULT:
        return SLIsotron().fit(design.X, y)
    if method == TUNED:
        return tuned_logistic(design.X, y)
    return {RIDGE: ridge, LOGISTIC: logistic}[method](design, y)


def accuracy(model: Any, rows: Split) -> float:
    """Return the percentage of test rows given their clean label."""
    return 100 * float(np.mean(model.predict(rows.X_test) == rows.y_test))


@config_context(assume_finite=True, skip_parameter_validation=True)
def tuned_logistic(X: Array, y: Array) -> LogisticRegression:
    """Fit logistic regression with the C of least cross-validated log loss on the given labels.

    The search runs from strong penalties to weak ones, whose fits are much the slowest, and stops
    once the loss has clearly risen.
    """
    mean = X.mean(axis=0)
    centred = (X - mean).astype(np.float32)
    fold = np.empty(len(y), dtype=int)
    fold[np.argsort(y, kind="stable")] = np.arange(len(y)) % _FOLDS
    training = [(centred[fold != k], y[fold != k]) for k in range(_FOLDS)]
    models = [LogisticRegression(warm_start=True, max_iter=1000) for _ in range(_FOLDS)]
    losses: list[float] = []
    for C in _STRONGEST_FIRST:
        chance = np.empty(len(y))
        for k, model in enumerate(models):
            model.C = C
            proba = model.fit(*training[k]).predict_proba(centred[fold == k])
            chance[fold == k] = np.sum(proba, axis=1, where=model.classes_ == y[fold == k, None])
        losses.append(-np.log(np.maximum(chance, 1e-15)).mean())
        if losses[-1] > min(losses) + _CLEAR_RISE:
            break
    best = LogisticRegression(C=_STRONGEST_FIRST[np.argmin(losses)], max_iter=1000).fit(centred, y)
    best.intercept_ = best.intercept_ - best.coef_ @ mean
    return best
