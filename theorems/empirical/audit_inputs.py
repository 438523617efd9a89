"""Turns a learner, a pair of rates or a matrix into the binary noise model that is audited."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from samplers import BCN, LIN
from samplers.multiclass import MatrixNoise
from theorems.empirical.case_data import floats
from theorems.language.errors import quote

Floats = NDArray[np.float64]
ROW_SUM_ERROR = 1e-5  # Enough for probabilities in float32.


def read_noise(noise: Any, X: Any, eta: Any, positive: Any) -> tuple[LIN, Any, Any]:
    """A binary model, the rows to give it, and the chance of a positive label at each."""
    if hasattr(noise, "predict_proba") or hasattr(noise, "fit"):
        learner = _innermost(noise)
        matrix, classes = _learned_matrix(learner), np.asarray(learner.classes_).tolist()
        if eta is None:
            _require(X, "X", "the rows on which to audit the learner")
            # Class weights tilt what a learner predicts away from the chance of each class.
            eta = noise.predict_proba(X) / getattr(learner, "class_weight_", 1)
            eta = eta / eta.sum(axis=1, keepdims=True)
        noise, eta = _against_the_rest(matrix, classes, eta, positive)
    elif (rates := _rates(noise)) is None:
        matrix = _matrix(noise)
        noise, eta = _against_the_rest(matrix, range(len(matrix)), eta, positive)
    elif positive is not None:
        raise ValueError(
            f"positive is for a learner or a matrix, got {quote(positive)} with binary noise; "
            "leave it out"
        )
    else:
        _require(eta, "eta", "the chance of a positive clean label at each row")
        if isinstance(noise, LIN) and X is not None:
            return noise, X, eta
        noise = rates
    if isinstance(noise, BCN) or callable(noise.neg) or callable(noise.pos):
        _require(X, "X", "the rows, as this noise depends on them")
        return noise, X, eta
    # The noise does not read the features, which may be ones that only a pipeline understands.
    name, rows = ("eta", eta) if X is None else ("X", X)
    shape = (len(rows),) if isinstance(rows, list) else np.shape(rows)
    if shape[:1] == (0,):
        raise ValueError(f"{name} has no rows; pass at least one")
    return noise, np.zeros(shape[:1] or 1), eta


def _require(value: Any, name: str, what: str) -> None:
    if value is None:
        raise TypeError(f"{name} is missing; pass {what}")


def _innermost(learner: Any) -> Any:
    """The learner that a search has chosen, or that ends a pipeline."""
    if hasattr(learner, "best_estimator_"):
        return _innermost(learner.best_estimator_)
    return _innermost(learner.steps[-1][1]) if hasattr(learner, "steps") else learner


def _learned_matrix(learner: Any) -> Floats:
    name = type(learner).__name__
    if not hasattr(learner, "classes_"):
        raise ValueError(f"noise is a {name} that is not fitted; call its fit first")
    if hasattr(learner, "noise_matrix_"):
        return MatrixNoise(learner.noise_matrix_).matrix
    if not hasattr(learner, "noise_rates_"):
        raise TypeError(
            f"noise is a {name}, which has no model of the noise; fit it inside "
            "NoisyLabelClassifier, or pass a noise matrix"
        )
    if learner.noise_rates is None:
        raise ValueError(
            f'noise is a {name} that was fitted without noise rates; set noise_rates="estimate"'
        )
    neg, pos = learner.noise_rates_.neg, learner.noise_rates_.pos
    return np.array([[1 - neg, neg], [pos, 1 - pos]])


def _rates(noise: Any) -> LIN | None:
    if isinstance(noise, LIN):
        return noise
    if isinstance(noise, Mapping) and noise.keys() == {"neg", "pos"}:
        return LIN(**noise)
    # A tensor has a method called neg, and a data frame may have such columns.
    if hasattr(noise, "neg") and hasattr(noise, "pos") and not hasattr(noise, "shape"):
        return LIN(neg=noise.neg, pos=noise.pos)
    return None


def _matrix(noise: Any) -> Floats:
    if isinstance(noise, MatrixNoise):
        return noise.matrix
    if np.asarray(noise, dtype=object).ndim != 2:
        raise TypeError(
            "noise must be a binary model from samplers, a fitted learner, a noise-rate estimate "
            f"or a square matrix, got {quote(noise)}; wrap flip probabilities as "
            "LIN(neg=..., pos=...)"
        )
    return MatrixNoise(noise).matrix


def _against_the_rest(
    matrix: Floats, classes: Sequence[Any], eta: Any, positive: Any
) -> tuple[LIN, Any]:
    """A negative is given the positive label at the mean rate of the classes that it may be of."""
    _require(eta, "eta", "the chance of each clean class at each row")
    if positive is None and len(classes) == 2:
        positive = classes[1]
    if np.ndim(positive) or positive not in classes:
        raise ValueError(
            f"positive must be one of the classes {quote(list(classes))}, got {quote(positive)}; "
            "the audit is of one class against the rest"
        )
    chosen = classes.index(positive)
    into, pos = np.delete(matrix[:, chosen], chosen), np.delete(matrix[chosen], chosen).sum()
    if len(classes) == 2 and np.ndim(eta) < 2:
        return LIN(neg=into[0], pos=pos), eta
    chances = _class_probabilities(eta, len(classes))
    others = np.delete(chances, chosen, axis=1)
    others[~others.any(axis=1)] = 1  # Such a row has no negatives, so any rate describes it.
    neg = np.clip(others @ into / others.sum(axis=1), into.min(), into.max())
    return LIN(neg=neg, pos=min(pos, 1.0)), chances[:, chosen]


def _class_probabilities(eta: Any, classes: int) -> Floats:
    chances = floats(eta, "eta")
    if chances.shape[1:] != (classes,) or not len(chances):
        raise ValueError(
            f"eta must have shape (n, {classes}), got {chances.shape}; pass the chance of each "
            "clean class at each row"
        )
    totals = chances.sum(axis=1, keepdims=True)
    is_valid = (chances >= 0) & (abs(totals - 1) <= ROW_SUM_ERROR)
    if not is_valid.all():
        row = is_valid.all(axis=1).argmin()
        raise ValueError(
            f"eta must hold probabilities that sum to 1, got {chances[row]} at row {row}"
        )
    return chances / totals
