"""Logistic regression, binary and multinomial, that learns its labels' noise matrix."""

import warnings
from collections.abc import Mapping
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import softmax
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted

from learners.noise_matrix import core, trust
from learners.noise_matrix.base import NoiseMatrixClassifier
from learners.noise_matrix.checks import (
    Indices,
    check_class_weight,
    check_jobs,
    check_known_matrix,
    check_positive,
    encode,
)
from learners.noise_matrix.fitting import Fitter
from learners.noise_matrix.folds import (
    Folds,
    check_groups,
    count_of_folds,
    dealt_splits,
    given_splits,
)
from learners.noise_matrix.priors import Prior, as_prior
from learners.noise_matrix.progress import Progress
from learners.noise_matrix.rows import DistinctRows, distinct_rows, held_out_weights
from learners.noise_matrix.solver import Design, Problem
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

    The true class follows a softmax model P, and the given label follows ``Q = P @ noise_matrix_``.
    By default, held-out labels choose the regularisation, and whether the noise is absent,
    symmetric or a free matrix. With a ``prior``, it maximises
    ``sum(log Q[n, y[n]]) - |coef|^2 / (2 C)`` plus the prior's term, as in Bootkrajang and
    Chaijaruwanich, "Towards an improved label noise proportion estimation in small data: a
    Bayesian approach". Fitting is repeatable. As with any penalised linear model, put the features
    on comparable scales.

    Noise that depends on the row, as people's mistakes often do, is partly learned as signal.
    ``noise_matrix_`` then understates it, and the labels alone cannot show that.

    Parameters
    ----------
    C : float or "auto", default="auto"
        The inverse of the penalty's strength, as in scikit-learn's ``LogisticRegression``.
        "auto" chooses it by the given labels' cross-validated likelihood.
    prior : {"auto", "inferred", "dirichlet", "none"} or a prior object, default="auto"
        "auto" fits the noise matrix, the logits' scale and the intercepts to held-out logits.
        Any other value is a prior on the matrix, and gives the plain maximum of the objective.
    tol : float, default=1e-7
        Stop once the optimiser's steps raise the objective by less than this for each row.
    max_iter : int, default=1000
        The most steps of the optimiser.
    cv : int, splitter or list of (train, test) row numbers, default=5
        A number of stratified folds, or splits that hold each row out once.
    noise_matrix : array-like of shape (K, K), optional
        A known matrix, which is then not estimated. Its classes are the sorted labels, or those
        that a pandas frame names.
    class_weight : dict or "balanced", optional
        Multiplies the odds of each *true* class after the noise has been estimated. "balanced"
        uses the inverses of the true classes' estimated sizes.
    n_jobs : int, optional
        How many folds of a large sample to fit at once, in threads. It does not change the result.
    verbose : bool, default=False
        Whether to report each stage of the fit on the standard error.

    Attributes
    ----------
    classes_ : ndarray of shape (K,)
        The sorted labels.
    noise_matrix_ : ndarray of shape (K, K)
        ``[j, k] = P(given classes_[k] | true classes_[j])``. Rows sum to 1.
    noise_model_ : {"none", "symmetric", "free", "known"}
        The kind of matrix that it is.
    wrong_label_proba_ : ndarray of shape (n,)
        The probability that each training label is wrong. If ``C`` or ``prior`` is "auto" it
        comes from the folds' models that did not see the row, and otherwise from the final model.
    coef_ : ndarray of shape (K, n_features), or (1, n_features) for two classes
    intercept_ : ndarray of shape (K,), or (1,) for two classes
    class_weight_ : ndarray of shape (K,)
        The class weights, which ``intercept_`` includes.
    C_ : float
        The value of ``C`` that was used.
    prior_ : prior object
        The prior that was given, or else a Dirichlet prior that stands for ``noise_model_``.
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
        cv: Any = 5,
        noise_matrix: ArrayLike | None = None,
        class_weight: Mapping[Any, float] | Literal["balanced"] | None = None,
        n_jobs: int | None = None,
        verbose: bool = False,
    ) -> None:
        self.C = C
        self.prior = prior
        self.tol = tol
        self.max_iter = max_iter
        self.cv = cv
        self.noise_matrix = noise_matrix
        self.class_weight = class_weight
        self.n_jobs = n_jobs
        self.verbose = verbose

    def fit(
        self,
        X: Any,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        *,
        groups: ArrayLike | None = None,
    ) -> Self:
        """Fit the coefficients and the noise matrix to noisy labels.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n, n_features)
        y : array-like of shape (n,)
            The given labels.
        sample_weight : array-like of shape (n,), optional
            Counts: a weight of 2 is the row twice. Positive weights that average less than 1
            cannot be counts, and are scaled to average 1.
        groups : array-like of shape (n,), optional
            Rows with the same value, such as the augmented copies of one image, stay in one fold.

        Warns
        -----
        UserWarning
            If one class is predicted for every row, if near-copies of a row lie in different
            folds, or if the rows cannot tell noise from overlap.
        """
        C = None if self.C == "auto" else check_positive("C", self.C)
        prior = (
            None if isinstance(self.prior, str) and self.prior == "auto" else as_prior(self.prior)
        )
        tol = check_positive("tol", self.tol, or_zero=True)
        max_iter = check_count("max_iter", self.max_iter)
        check_jobs(self.n_jobs)
        progress = Progress(self)
        X = check_features(self, X, dtype=np.float64)
        if (largest := max(X.max(), -X.min())) > _LARGEST_FEATURE:
            raise ValueError(f"X has a value of size {largest:g}, too large to square; rescale X")
        labels = check_labels(y, X.shape[0])
        weight = check_weights(sample_weight, X.shape[0])
        classes = find_classes(labels, weight)
        known = check_known_matrix(self.noise_matrix, classes)
        class_weight = check_class_weight(self.class_weight, classes)
        kept = weight > 0
        weight = weight / min(weight[kept].mean(), 1)
        rows, folds = self._deal(X, labels, classes, weight, check_groups(groups, len(labels)))

        whole = Problem(Design(rows.X, rows.weight), rows.y, rows.weight[None], len(classes), known)
        fitter = Fitter(whole, folds.counting_labels(rows.y), tol, max_iter, self.n_jobs, progress)
        fit = fitter.selected(C) if prior is None else fitter.joint(C, prior)
        logits = X @ fit.slopes.T + fit.intercepts
        # A label that only weightless rows carry is no class of the model, so it is wrong.
        of_a_class = np.isin(labels, classes)
        proba, columns = softmax(logits, axis=1), encode(labels[of_a_class], classes)
        if fit.held_out is not None:
            proba[kept] = fit.held_out[rows.position]
        if class_weight is None:
            given = encode(labels[kept], classes)
            class_weight = core.balancing_weights(proba[kept], given, fit.omega, weight[kept])

        self.classes_, self.class_weight_ = classes, class_weight
        self.coef_, self.intercept_ = fit.slopes, fit.intercepts + np.log(class_weight)
        if len(classes) == 2:
            self.coef_, self.intercept_ = np.diff(self.coef_, axis=0), np.diff(self.intercept_)
        self.noise_matrix_, self.noise_model_ = fit.omega, fit.noise_model
        self.C_, self.prior_, self.n_iter_ = fit.C, fit.prior, fit.n_iter
        self.wrong_label_proba_ = np.ones(len(labels))
        self.wrong_label_proba_[of_a_class] = core.wrong_label_probability(
            proba[of_a_class], columns, fit.omega
        )

        if fit.n_iter >= max_iter:
            message = f"no convergence in max_iter={max_iter} steps; raise it or lower C"
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        self._warn(trust.one_class((logits[kept] + np.log(class_weight)).argmax(axis=1), classes))
        if fit.held_out is not None:
            self._warn(
                trust.copies_across_folds(whole.design.rows, rows.y, folds)
                or trust.mistakes_cluster(fit.shared_mistakes)
            )
        if fit.held_out is not None and known is None:
            self._warn(
                trust.unidentified_rates(fit.held_out, rows.y, rows.weight, fit.omega, classes)
            )
        return self

    def _deal(
        self,
        X: Any,
        labels: NDArray[Any],
        classes: NDArray[Any],
        weight: Floats,
        groups: Indices | None,
    ) -> tuple[DistinctRows, Folds]:
        """Return the rows of positive weight, and their folds."""
        n_folds, kept = count_of_folds(self.cv), weight > 0
        y, position = encode(labels[kept], classes), np.arange(np.count_nonzero(kept))
        rows = DistinctRows(X if kept.all() else X[kept], y, weight[kept], position)
        if n_folds is None:
            splits = given_splits(self.cv, X, labels, groups)
            return rows, Folds.of_splits(splits, weight, groups).of_rows(kept)
        if groups is not None:
            splits = dealt_splits(y, groups[kept], n_folds, order=groups[kept])
            return rows, Folds.of_splits(splits, rows.weight, groups[kept])
        rows = distinct_rows(rows.X, y, rows.weight)
        held_out = held_out_weights(rows.weight, n_folds)
        return rows, Folds(rows.weight - held_out, held_out)

    def decision_function(self, X: Any) -> Floats:
        """Return the true classes' logits: shape (n, K), or (n,) for the greater of two classes."""
        check_is_fitted(self, "coef_")
        X = check_features(self, X, dtype=np.float64, reset=False)
        logits = X @ self.coef_.T + self.intercept_
        return logits[:, 0] if len(self.classes_) == 2 else logits

    def predict_proba(self, X: Any) -> Floats:
        """Return the probability of each *true* class, of shape (n, K)."""
        logits = self.decision_function(X)
        if len(self.classes_) == 2:
            logits = np.column_stack([np.zeros_like(logits), logits])
        return softmax(logits, axis=1)

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(({"noise_model_": "free"} if "coef_" in state else {}) | state)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags
