"""Logistic regression, binary and multinomial, that learns its labels' noise matrix."""

import warnings
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted, validate_data

from learners.noise_matrix import core
from learners.noise_matrix.base import NoiseMatrixClassifier
from learners.noise_matrix.checks import check_labels, check_weights, encode, find_classes
from learners.noise_matrix.priors import Floats, Prior, as_prior
from learners.noise_matrix.solver import Design, Problem


class RobustLogisticRegression(NoiseMatrixClassifier):
    """Logistic regression for labels that were flipped by an unknown noise matrix."""

    def __init__(
        self,
        C: float = 1.0,
        *,
        prior: Prior | str = "inferred",
        tol: float = 1e-6,
        max_iter: int = 200,
    ) -> None:
        self.C = C
        self.prior = prior
        self.tol = tol
        self.max_iter = max_iter

    def fit(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fit the coefficients and the noise matrix to noisy labels."""
        X = validate_data(self, X, accept_sparse="csr", dtype=np.float64)
        labels = check_labels(y, X.shape[0])
        weight = check_weights(sample_weight, X.shape[0])
        self.classes_ = find_classes(labels, weight)
        kept = weight > 0
        columns = encode(labels[kept], self.classes_)
        design = Design(X[kept], weight[kept])
        problem = Problem(design, columns, weight[None, kept], len(self.classes_))
        model = problem.solve(
            self.C, as_prior(self.prior), problem.start(), tol=self.tol, max_iter=self.max_iter
        )
        if not model.converged:
            message = f"no convergence in max_iter={self.max_iter} rounds; raise it or lower C"
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        order = core.class_order(model.omega[0])
        slopes, intercepts = design.in_original_features(model.coef[0, order])
        if len(order) == 2:
            slopes, intercepts = np.diff(slopes, axis=0), np.diff(intercepts)
        self.coef_, self.intercept_ = slopes, intercepts
        self.noise_matrix_ = model.omega[0, order]
        self.n_iter_ = model.n_iter
        return self

    def decision_function(self, X: Any) -> Floats:
        """Return the true classes' logits: shape (n, K), or (n,) for the greater of two classes."""
        check_is_fitted(self)
        X = validate_data(self, X, accept_sparse="csr", dtype=np.float64, reset=False)
        logits = X @ self.coef_.T + self.intercept_
        return logits[:, 0] if len(self.classes_) == 2 else logits

    def predict_proba(self, X: Any) -> Floats:
        """Return the probability of each *true* class, of shape (n, K)."""
        logits = self.decision_function(X)
        if logits.ndim == 1:
            logits = np.column_stack([np.zeros_like(logits), logits])
        return softmax(logits, axis=1)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags
