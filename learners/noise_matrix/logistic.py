"""Logistic regression, binary and multinomial, that learns its labels' noise matrix."""

import warnings
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted

from learners.noise_matrix import core
from learners.noise_matrix.base import NoiseMatrixClassifier
from learners.noise_matrix.checks import check_positive, encode
from learners.noise_matrix.priors import Prior, as_prior
from learners.noise_matrix.rows import distinct_rows
from learners.noise_matrix.solver import Design, Problem
from learners.noise_matrix.tuning import CrossValidation
from learners.validation import (
    Floats,
    check_count,
    check_features,
    check_labels,
    check_weights,
    find_classes,
)

# Sums of squares of larger features overflow.
_LARGEST_FEATURE = 1e100


class RobustLogisticRegression(NoiseMatrixClassifier):
    """Logistic regression for labels that an unknown noise matrix has flipped.

    It maximises ``sum(log Q[n, y[n]]) - |coef|^2 / (2 C)`` plus the prior's term, where
    ``Q = P @ noise_matrix_`` and P is the softmax model of the true class. The model is that of
    Bootkrajang and Chaijaruwanich, "Towards an improved label noise proportion estimation in
    small data: a Bayesian approach". Fitting draws no random numbers. As with any penalised
    linear model, put the features on comparable scales.

    Parameters
    ----------
    C : float or "auto", default="auto"
        The inverse of the penalty's strength, as in scikit-learn's ``LogisticRegression``.
        "auto" chooses it by the given labels' 5-fold cross-validated likelihood.
    prior : {"auto", "inferred", "dirichlet", "none"} or a prior object, default="auto"
        The prior on the noise matrix. "auto" is the inferred prior, weakened where rows are scarce
        and cross-validation speaks against it. It then re-estimates the noise matrix and the
        logits' scale on held-out scores, which changes probabilities but no prediction.
        Any other value gives the plain maximum of the objective.
    tol : float, default=1e-7
        Stop once the optimiser's steps raise the objective by less than this for each row.
    max_iter : int, default=1000
        The most steps of the optimiser.

    Attributes
    ----------
    classes_ : ndarray of shape (K,)
        The sorted labels.
    noise_matrix_ : ndarray of shape (K, K)
        ``[j, k] = P(given classes_[k] | true classes_[j])``. Rows sum to 1.
    wrong_label_proba_ : ndarray of shape (n,)
        The probability that each training label is wrong. If ``C`` or ``prior`` is "auto" it
        comes from the folds' models that did not see the row, and otherwise from the final model.
    coef_ : ndarray of shape (K, n_features), or (1, n_features) for two classes
    intercept_ : ndarray of shape (K,), or (1,) for two classes
    C_ : float
        The value of ``C`` that was used.
    prior_ : prior object
        The prior that was used.
    n_iter_ : int
        The optimiser's steps in the final fit.
    """

    def __init__(
        self,
        C: float | Literal["auto"] = "auto",
        *,
        prior: Prior | str = "auto",
        tol: float = 1e-7,
        max_iter: int = 1000,
    ) -> None:
        self.C = C
        self.prior = prior
        self.tol = tol
        self.max_iter = max_iter

    def fit(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fit the coefficients and the noise matrix to noisy labels.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n, n_features)
        y : array-like of shape (n,)
            The given labels.
        sample_weight : array-like of shape (n,), optional
            Counts: a weight of 2 is the row twice. Positive weights that average less than 1
            cannot be counts, and are scaled to average 1.
        """
        C = None if self.C == "auto" else check_positive("C", self.C)
        prior = (
            None if isinstance(self.prior, str) and self.prior == "auto" else as_prior(self.prior)
        )
        tol = check_positive("tol", self.tol, or_zero=True)
        max_iter = check_count("max_iter", self.max_iter)
        X = check_features(self, X, dtype=np.float64)
        if (largest := max(X.max(), -X.min())) > _LARGEST_FEATURE:
            raise ValueError(f"X has a value of size {largest:g}, too large to square; rescale X")
        labels = check_labels(y, X.shape[0])
        weight = check_weights(sample_weight, X.shape[0])
        self.classes_ = find_classes(labels, weight)
        kept = weight > 0
        weight = weight / min(weight[kept].mean(), 1)
        rows = distinct_rows(X[kept], encode(labels[kept], self.classes_), weight[kept])
        design = Design(rows.X, rows.weight)
        problem = Problem(design, rows.y, rows.weight[None], len(self.classes_))

        trial = None
        if C is None or prior is None:
            validation = CrossValidation(problem)
            trial = validation.best(C, prior)
            if prior is None:
                trial = validation.calibrate(trial)
            C, prior = trial.C, trial.prior
        model = problem.solve(C, prior, tol=tol, max_iter=max_iter)
        if model.n_iter >= max_iter:
            message = f"no convergence in max_iter={max_iter} steps; raise it or lower C"
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        coef, omega = model.coef[0], model.omega[0]
        if trial is not None and trial.calibration is not None:
            coef, omega = coef * trial.calibration.scale, trial.calibration.omega

        slopes, intercepts = design.in_original_features(coef)
        if len(self.classes_) == 2:
            slopes, intercepts = np.diff(slopes, axis=0), np.diff(intercepts)
        self.coef_, self.intercept_, self.noise_matrix_ = slopes, intercepts, omega
        self.C_, self.prior_, self.n_iter_ = C, prior, model.n_iter

        # A label that only weightless rows carry is no class of the model, so it is wrong.
        known = np.isin(labels, self.classes_)
        self.wrong_label_proba_ = np.ones(len(labels))
        self.wrong_label_proba_[known] = core.wrong_label_probability(
            self._proba(X)[known], encode(labels[known], self.classes_), omega
        )
        if trial is not None:
            held_out = validation.wrong_label_probability(trial, omega)
            self.wrong_label_proba_[kept] = held_out[rows.position]
        return self

    def decision_function(self, X: Any) -> Floats:
        """Return the true classes' logits: shape (n, K), or (n,) for the greater of two classes."""
        logits = self._read(X) @ self.coef_.T + self.intercept_
        return logits[:, 0] if len(self.classes_) == 2 else logits

    def predict_proba(self, X: Any) -> Floats:
        """Return the probability of each *true* class, of shape (n, K)."""
        return self._proba(self._read(X))

    def _read(self, X: Any) -> Any:
        check_is_fitted(self, "coef_")
        return check_features(self, X, dtype=np.float64, reset=False)

    def _proba(self, X: Any) -> Floats:
        logits = X @ self.coef_.T + self.intercept_
        if len(self.classes_) == 2:
            logits = np.hstack([np.zeros_like(logits), logits])
        return softmax(logits, axis=1)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags
