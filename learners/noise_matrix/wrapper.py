"""A noise matrix for any scikit-learn classifier that gives probabilities."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import MetaEstimatorMixin, clone
from sklearn.utils import check_random_state, get_tags
from sklearn.utils.parallel import Parallel, delayed
from sklearn.utils.validation import check_is_fitted, has_fit_parameter, validate_data

from learners.noise_matrix import core
from learners.noise_matrix.base import NoiseMatrixClassifier
from learners.noise_matrix.calibration import calibrate
from learners.noise_matrix.checks import Indices, encode
from learners.noise_matrix.priors import (
    InferredPrior,
    Prior,
    as_prior,
    mostly_right_prior,
    rows_are_scarce,
)
from learners.validation import Floats, check_count, check_labels, find_classes

_MATRIX_STEPS = 5
# With fewer, sharpening turns the classifier's own mistakes into noise.
_ROWS_AN_ENTRY_TO_CALIBRATE = 16
# Copies of a row that are lighter than this cost time and change little.
_LEAST_WEIGHT = 0.02
# Trees and neighbours give probabilities of exactly 0, which no label could overturn.
_DOUBT = 1e-3


class NoisyLabelClassifier(MetaEstimatorMixin, NoiseMatrixClassifier):
    """Train any probabilistic classifier through a noise matrix that is learned with it.

    Each round predicts every row with a model that did not see it, updates the noise matrix, and
    works out each row's distribution of true classes. The next models train on that: on weighted
    copies of the row if ``estimator.fit`` takes ``sample_weight``, and otherwise on one label
    drawn from it (at the end, the most probable one). That is ``n_rounds * n_folds + 1`` fits.
    From ``16 * K**2`` rows on, each round also fits the held-out probabilities' sharpness.

    Parameters
    ----------
    estimator : classifier with ``predict_proba``
        It is cloned, and gets ``X`` in the form that came in. It needs its own ``random_state``
        for repeatable results.
    prior : {"auto", "inferred", "dirichlet", "none"} or a prior object, default="auto"
        The prior on the noise matrix. "auto" is the inferred prior, or a weak Dirichlet prior
        with fewer than ``4 * K**2`` rows.
    n_rounds : int, default=3
    n_folds : int, default=5
    n_jobs : int, optional
        How many folds to fit at once, through joblib. It does not change the result.
    random_state : int, RandomState or None, default=0
        Decides the folds and the drawn labels.

    Attributes
    ----------
    classes_ : ndarray of shape (K,)
        The sorted labels.
    estimator_ : classifier
        The final model of the true class.
    noise_matrix_ : ndarray of shape (K, K)
        ``[j, k] = P(given classes_[k] | true classes_[j])``. Rows sum to 1.
    wrong_label_proba_ : ndarray of shape (n,)
        The probability that each training label is wrong, by a model that did not see the row.
    prior_ : prior object
        The prior that was used.
    """

    def __init__(
        self,
        estimator: Any,
        *,
        prior: Prior | str = "auto",
        n_rounds: int = 3,
        n_folds: int = 5,
        n_jobs: int | None = None,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.estimator = estimator
        self.prior = prior
        self.n_rounds = n_rounds
        self.n_folds = n_folds
        self.n_jobs = n_jobs
        self.random_state = random_state

    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Fit the classifier and the noise matrix to the rows ``X`` and their noisy labels."""
        if not hasattr(self.estimator, "predict_proba"):
            raise TypeError(
                f"estimator {self.estimator!r} has no predict_proba; "
                "wrap it in sklearn.calibration.CalibratedClassifierCV"
            )
        if get_tags(self.estimator).input_tags.pairwise:
            raise ValueError(
                f"estimator {self.estimator!r} takes a precomputed kernel or distances, whose "
                "rows cannot be repeated; let it compute them from features"
            )
        n_rounds = check_count("n_rounds", self.n_rounds)
        if check_count("n_folds", self.n_folds) < 2:
            raise ValueError(f"n_folds must be at least 2, got {self.n_folds}")
        X = _indexable(X)
        validate_data(self, X, skip_check_array=True)
        labels = check_labels(y, X.shape[0])
        weight = np.ones(len(labels))
        self.classes_ = find_classes(labels, weight)
        columns, n_classes = encode(labels, self.classes_), len(self.classes_)
        self.prior_ = self._choose_prior(len(labels), n_classes)
        rng = check_random_state(self.random_state)
        weighted = has_fit_parameter(self.estimator, "sample_weight")

        omega, belief = core.initial_matrix(n_classes), np.eye(n_classes)[columns]
        for _ in range(n_rounds):
            targets = belief if weighted else _draw(belief, rng)
            proba = self._out_of_fold_proba(X, columns, targets, rng)
            proba = (1 - _DOUBT) * proba + _DOUBT / n_classes
            if len(labels) >= _ROWS_AN_ENTRY_TO_CALIBRATE * omega.size:
                _, proba, omega, _ = calibrate(proba, columns, weight, self.prior_)
            else:
                omega = core.climb(proba, columns, omega, weight, self.prior_, _MATRIX_STEPS)
            belief = core.responsibilities(proba, columns, omega)

        targets = belief if weighted else np.eye(n_classes)[belief.argmax(axis=1)]
        if np.count_nonzero(_heavy_enough(targets).any(axis=0)) < 2:
            # No classifier can be fitted to one class, so the labels have to stand.
            targets = np.eye(n_classes)[columns]
        self.estimator_ = self._fit_estimator(X, np.arange(len(labels)), targets)
        self.noise_matrix_ = omega
        self.wrong_label_proba_ = core.wrong_label_probability(proba, columns, omega)
        return self

    def predict_proba(self, X: Any) -> Floats:
        """Return the probability of each *true* class, of shape (n, K)."""
        check_is_fitted(self, "estimator_")
        return self._proba_of(self.estimator_, X)

    def _choose_prior(self, n_rows: int, n_classes: int) -> Prior:
        if not (isinstance(self.prior, str) and self.prior == "auto"):
            return as_prior(self.prior)
        scarce = rows_are_scarce(n_rows, n_classes)
        return mostly_right_prior(n_classes) if scarce else InferredPrior()

    def _out_of_fold_proba(
        self, X: Any, y: Indices, targets: Floats, rng: np.random.RandomState
    ) -> Floats:
        # Dealt here, since StratifiedKFold refuses classes with fewer rows than folds.
        order = np.lexsort((rng.random_sample(len(y)), y))
        folds = [order[fold :: self.n_folds] for fold in range(min(self.n_folds, len(y)))]
        answers = Parallel(n_jobs=self.n_jobs)(
            delayed(self._predict_fold)(X, targets, fold) for fold in folds
        )
        proba = np.empty_like(targets)
        proba[np.concatenate(folds)] = np.vstack(answers)
        return proba

    def _predict_fold(self, X: Any, targets: Floats, held_out: Indices) -> Floats:
        training = np.delete(np.arange(len(targets)), held_out)
        present = _heavy_enough(targets[training]).any(axis=0)
        if present.sum() == 1:
            return np.tile(present.astype(np.float64), (len(held_out), 1))
        return self._proba_of(self._fit_estimator(X, training, targets), _take(X, held_out))

    def _fit_estimator(self, X: Any, rows: Indices, targets: Floats) -> Any:
        """Fit a clone to a copy of each row for each class that it may belong to."""
        copies, columns = np.nonzero(_heavy_enough(targets[rows]))
        weight = targets[rows[copies], columns]
        weighting = {} if (weight == 1).all() else {"sample_weight": weight}
        return clone(self.estimator).fit(
            _take(X, rows[copies]), self.classes_[columns], **weighting
        )

    def _proba_of(self, estimator: Any, X: Any) -> Floats:
        """Return a column for every class, including those that ``estimator`` never saw."""
        seen = estimator.predict_proba(X)
        proba = np.zeros((len(seen), len(self.classes_)))
        proba[:, np.searchsorted(self.classes_, estimator.classes_)] = seen
        if not np.isfinite(proba).all():
            raise ValueError(
                f"estimator {self.estimator!r} gave NaN or infinite probabilities; "
                "check that it can be fitted to X by itself"
            )
        return proba

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        inner = get_tags(self.estimator)
        tags.input_tags.sparse = inner.input_tags.sparse
        tags.input_tags.allow_nan = inner.input_tags.allow_nan
        tags.input_tags.positive_only = inner.input_tags.positive_only
        tags.non_deterministic = inner.non_deterministic
        if inner.classifier_tags is not None:
            tags.classifier_tags.poor_score = inner.classifier_tags.poor_score
            tags.classifier_tags.multi_class = inner.classifier_tags.multi_class
        return tags


def _heavy_enough(targets: Floats) -> Any:
    return targets >= np.minimum(_LEAST_WEIGHT, targets.max(axis=1, keepdims=True))


def _draw(belief: Floats, rng: np.random.RandomState) -> Floats:
    """Return one class a row, one-hot, drawn from that row's distribution."""
    passed = np.cumsum(belief[:, :-1], axis=1) <= rng.random_sample((len(belief), 1))
    return np.eye(belief.shape[1])[passed.sum(axis=1)]


def _indexable(X: Any) -> Any:
    """Return ``X`` in a form whose rows can be picked, changing it as little as possible."""
    if sparse.issparse(X):
        return X.tocsr()
    if hasattr(X, "columns"):
        return X
    # As fixed-width strings, documents would each take the room of the longest.
    texts = isinstance(X, list | tuple) and any(isinstance(row, str) for row in X)
    rows = np.asarray(X, dtype=object if texts else None)
    if rows.ndim == 0:
        raise TypeError(f"X must hold one row for each label, got {X!r}")
    return rows


def _take(X: Any, rows: Indices) -> Any:
    return X.iloc[rows] if hasattr(X, "iloc") else X[rows]
