"""Fit and query any scikit-learn classifier on distributions over the classes."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.utils.validation import has_fit_parameter

from learners.noise_matrix.checks import Indices
from learners.validation import Floats

# Copies of a row that are lighter than this cost time and change little.
_LEAST_WEIGHT = 0.02


@dataclass(frozen=True)
class InnerFits:
    """A classifier, the rows, and the class that each row's label points to."""

    estimator: Any
    X: Any
    classes: NDArray[Any]
    meant: Indices

    def takes_weights(self) -> bool:
        """Whether weights reach the classifier, and every classifier inside it."""
        parts = self.estimator.get_params(deep=True).values()
        nested = [part for part in parts if hasattr(part, "fit") and hasattr(part, "predict")]
        return all(has_fit_parameter(part, "sample_weight") for part in [self.estimator, *nested])

    def predict_fold(self, targets: Floats, training: Indices, held_out: Indices) -> Floats:
        """Return the class probabilities of the held-out rows."""
        present = classes_present(targets[training])
        if present.sum() == 1:
            return np.tile(present.astype(np.float64), (len(held_out), 1))
        return proba_of(self.fit(targets, training), _take(self.X, held_out), self.classes)

    def fit(self, targets: Floats, rows: Indices) -> Any:
        """Return a fitted clone.

        A rare class can dwindle in a fold, or be judged all noise, and some classifiers then
        refuse the rows. So on a refusal the smallest classes get back every row with their label,
        held out or not. A refusal that outlasts this has another cause, and is passed on.
        """
        n_classes = len(self.classes)
        by_size = np.argsort(targets[rows].sum(axis=0), kind="stable")
        n_restored = 0
        while True:
            restored = np.isin(self.meant, by_size[:n_restored])
            mended = np.where(restored[:, None], np.eye(n_classes)[self.meant], targets)
            try:
                return self._fit_copies(mended, np.union1d(rows, np.flatnonzero(restored)))
            except ValueError:
                if n_restored == n_classes - 1:
                    raise
            n_restored = min(2 * n_restored + 1, n_classes - 1)

    def _fit_copies(self, targets: Floats, rows: Indices) -> Any:
        """Fit a clone to a copy of each row for each class that it may belong to."""
        copies, columns = np.nonzero(_heavy_enough(targets[rows]))
        weight = targets[rows[copies], columns]
        weighting = {} if (weight == 1).all() else {"sample_weight": weight}
        return clone(self.estimator).fit(
            _take(self.X, rows[copies]), self.classes[columns], **weighting
        )


def proba_of(fitted: Any, X: Any, classes: NDArray[Any]) -> Floats:
    """Return a column for every class, including those that the classifier never saw."""
    # Some classifiers, such as stacks, have the method only once they are fitted.
    if not hasattr(fitted, "predict_proba"):
        raise TypeError(
            f"estimator {fitted!r} has no predict_proba; "
            "wrap it in sklearn.calibration.CalibratedClassifierCV"
        )
    seen = fitted.predict_proba(X)
    proba = np.zeros((len(seen), len(classes)))
    proba[:, np.searchsorted(classes, fitted.classes_)] = seen
    if not np.isfinite(proba).all():
        raise ValueError(
            f"estimator {fitted!r} gave NaN or infinite probabilities; "
            "check that it can be fitted to X by itself"
        )
    return proba


def classes_present(targets: Floats) -> Any:
    """Return whether a fit to these targets would see each class."""
    return _heavy_enough(targets).any(axis=0)


def _heavy_enough(targets: Floats) -> Any:
    return targets >= np.minimum(_LEAST_WEIGHT, targets.max(axis=1, keepdims=True))


def _take(X: Any, rows: Indices) -> Any:
    return X.iloc[rows] if hasattr(X, "iloc") else X[rows]
