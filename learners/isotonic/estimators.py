"""Isotron and SLIsotron as scikit-learn classifiers."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from learners.isotonic import solvers
from learners.isotonic.link import Link, halfway
from learners.isotonic.rows import distinct_rows
from learners.isotonic.validation import (
    Floats,
    check_binary_labels,
    check_count,
    check_lipschitz,
    check_weights,
)

# The weight of the index in `decision_function`, where it orders rows that the link ties.
_TIE_BREAK = 1e-4


class _SingleIndexClassifier(ClassifierMixin, BaseEstimator):
    """All but the bound on the link's slope."""

    solver: str
    max_iter: int

    def _slope_bound(self) -> float | None:
        """Return the bound, or None to leave it to the solver."""
        raise NotImplementedError

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fit the index and the link."""
        if self.solver not in ("auto", "textbook"):
            raise ValueError(f"solver must be 'auto' or 'textbook', got {self.solver!r}")
        max_iter, bound = check_count("max_iter", self.max_iter), self._slope_bound()
        features = validate_data(self, X, accept_sparse="csr")
        classes, positive = check_binary_labels(y)
        rows = distinct_rows(features, positive, check_weights(sample_weight, len(positive)))
        if self.solver == "textbook":
            fit = solvers.textbook(rows, 1.0 if bound is None else bound, max_iter)
        else:
            fit = solvers.preconditioned(rows, bound, max_iter)
        boundary = halfway(fit.link)
        self.classes_ = classes
        self.coef_ = fit.w[None] / rows.unit
        self.intercept_ = -(self.coef_ @ rows.centre) - boundary
        self.link_ = Link(fit.link.knots - boundary, fit.link.values)
        self.lipschitz_ = fit.lipschitz
        self.n_iter_ = fit.iterations
        return self

    def _index(self, X: ArrayLike) -> Floats:
        check_is_fitted(self, "link_")
        features = validate_data(self, X, accept_sparse="csr", reset=False)
        return features @ self.coef_[0] + self.intercept_[0]

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Estimate the probability of each noisy label."""
        index = self._index(X)
        positive = self.link_(index)
        return np.column_stack([1 - positive, positive])

    def decision_function(self, X: ArrayLike) -> Floats:
        """Rank rows by the index."""
        index = self._index(X)
        excess = self.link_(index) - 0.5
        rank = np.arctan(index / (np.ptp(self.link_.knots) or 1.0)) / np.pi + 0.5
        return excess + _TIE_BREAK * (rank - (excess <= 0))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Return the likelier class."""
        likelier = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likelier]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.classifier_tags.multi_class = False
        return tags


class Isotron(_SingleIndexClassifier):
    """A linear index with a non-decreasing link."""

    def __init__(self, *, solver: str = "auto", max_iter: int = 100) -> None:
        self.solver = solver
        self.max_iter = max_iter

    def _slope_bound(self) -> float:
        return np.inf


class SLIsotron(_SingleIndexClassifier):
    """A linear index with a non-decreasing link of bounded slope."""

    def __init__(
        self, *, lipschitz: float | None = None, solver: str = "auto", max_iter: int = 100
    ) -> None:
        self.lipschitz = lipschitz
        self.solver = solver
        self.max_iter = max_iter

    def _slope_bound(self) -> float | None:
        return None if self.lipschitz is None else check_lipschitz(self.lipschitz)
