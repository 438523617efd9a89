"""Compare classifiers on labels that are themselves noisy."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.pipeline import Pipeline

from learners.validation import Floats, check_labels, check_weights


def noisy_log_likelihood(
    estimator: Any, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None
) -> float:
    """Return the mean log-probability of the noisy labels ``y``. Greater is better.

    Pass it as ``scoring=`` to ``GridSearchCV`` or ``cross_val_score``. Accuracy and log-loss
    compare the *true* class's probabilities with noisy labels, and so reward a model for learning
    the noise. This scores ``predict_noisy_proba``, or ``predict_proba`` if the classifier has no
    model of the noise, so the two kinds can be compared.

    Parameters
    ----------
    estimator : fitted classifier, or a pipeline or search that ends in one
    X : array-like of shape (n, n_features)
    y : array-like of shape (n,)
        Labels from the same noisy source as the training labels. One that has no chance, as when
        a fold lacked its class, counts with the chance ``2**-52``.
    sample_weight : array-like of shape (n,), optional
    """
    proba, classes = _noisy_proba(estimator, X)
    labels = check_labels(y, len(proba))
    weight = check_weights(sample_weight, len(labels))
    is_given = labels.astype(object)[:, None] == classes.astype(object)
    if not is_given.any():
        raise ValueError(
            f"y has labels such as {labels.tolist()[0]!r}, and none was seen in fit; "
            f"use {classes.tolist()}"
        )
    chance = np.maximum((proba * is_given).sum(axis=1), np.finfo(np.float64).eps)
    return float(np.average(np.log(chance), weights=weight))


def _noisy_proba(estimator: Any, X: Any) -> tuple[Floats, NDArray[Any]]:
    """Return the chance of each given label, and the labels."""
    if hasattr(estimator, "best_estimator_"):
        return _noisy_proba(estimator.best_estimator_, X)
    if isinstance(estimator, Pipeline):
        for _, step in estimator.steps[:-1]:
            # A resampler has no transform, and acts only while fitting.
            X = step.transform(X) if hasattr(step, "transform") else X
        return _noisy_proba(estimator[-1], X)
    for method in ("predict_noisy_proba", "predict_proba"):
        if hasattr(estimator, method):
            proba = np.asarray(getattr(estimator, method)(X), dtype=np.float64)
            return proba, np.asarray(estimator.classes_)
    raise TypeError(
        f"estimator {estimator!r} has no predict_proba; pass a fitted classifier that has, "
        "or wrap it in sklearn.calibration.CalibratedClassifierCV"
    )
