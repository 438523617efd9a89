"""A noise matrix for any scikit-learn classifier that gives probabilities."""

from collections.abc import Mapping
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import MetaEstimatorMixin
from sklearn.utils import check_array, check_random_state, get_tags
from sklearn.utils.parallel import Parallel, delayed
from sklearn.utils.validation import check_is_fitted, validate_data

from learners.noise_matrix import core, trust
from learners.noise_matrix.base import NoiseMatrixClassifier
from learners.noise_matrix.calibration import calibrate, implied_class_weight
from learners.noise_matrix.checks import (
    Indices,
    check_class_weight,
    check_jobs,
    check_known_matrix,
    encode,
)
from learners.noise_matrix.folds import (
    Folds,
    Split,
    check_groups,
    count_of_folds,
    dealt_splits,
    given_splits,
)
from learners.noise_matrix.inner import InnerFits, classes_present, proba_of
from learners.noise_matrix.priors import (
    InferredPrior,
    Prior,
    as_prior,
    mostly_right_prior,
    rows_are_scarce,
)
from learners.noise_matrix.progress import Progress
from learners.validation import Floats, check_count, check_labels, find_classes

_MATRIX_STEPS = 5
# With fewer, sharpening turns the classifier's own mistakes into noise.
_ROWS_AN_ENTRY_TO_CALIBRATE = 16
# Trees and neighbours give probabilities of exactly 0, which no label or weight could overturn.
_DOUBT = 1e-3


class NoisyLabelClassifier(MetaEstimatorMixin, NoiseMatrixClassifier):
    """Train any probabilistic classifier through a noise matrix that is learned with it.

    Each round predicts every row with a model that did not see it, updates the noise matrix, and
    works out each row's distribution of true classes. The next models train on that: on weighted
    copies of the row if the classifier and all those inside it take ``sample_weight``, and
    otherwise on one label drawn from it (at the end, the most probable one). That is
    ``n_rounds * n_folds + 1`` fits.

    From ``16 * K**2`` rows on, each round also fits the held-out probabilities' sharpness.
    A classifier's own class weights are taken out before the noise is read, and stay in its
    predictions.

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
    cv : int, splitter or list of (train, test) row numbers, optional
        Takes the place of ``n_folds``. Splits must hold each row out once.
    noise_matrix : array-like of shape (K, K), optional
        A known matrix, which is then not estimated. Its classes are the sorted labels, or those
        that a pandas frame names.
    class_weight : dict or "balanced", optional
        Multiplies the odds of each *true* class after the noise has been estimated. "balanced"
        uses the inverses of the true classes' estimated sizes.
    verbose : bool, default=False
        Whether to report each fold on the standard error.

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
    class_weight_ : ndarray of shape (K,)
        The class weights in ``predict_proba``: those asked for, times those found in ``estimator``.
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
        cv: Any = None,
        noise_matrix: ArrayLike | None = None,
        class_weight: Mapping[Any, float] | Literal["balanced"] | None = None,
        verbose: bool = False,
    ) -> None:
        self.estimator = estimator
        self.prior = prior
        self.n_rounds = n_rounds
        self.n_folds = n_folds
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.cv = cv
        self.noise_matrix = noise_matrix
        self.class_weight = class_weight
        self.verbose = verbose

    def fit(self, X: Any, y: ArrayLike, *, groups: ArrayLike | None = None) -> Self:
        """Fit the classifier and the noise matrix to the rows ``X`` and their noisy labels.

        Rows with the same value in ``groups``, such as the augmented copies of one image, stay in
        one fold. It warns as `RobustLogisticRegression.fit` does, but finds copies only where
        ``X`` is all numbers.
        """
        if not hasattr(self.estimator, "fit"):
            raise TypeError(f"estimator must be a scikit-learn classifier, got {self.estimator!r}")
        if get_tags(self.estimator).input_tags.pairwise:
            raise ValueError(
                f"estimator {self.estimator!r} takes a precomputed kernel or distances, whose "
                "rows cannot be repeated; let it compute them from features"
            )
        n_rounds = check_count("n_rounds", self.n_rounds)
        if check_count("n_folds", self.n_folds) < 2:
            raise ValueError(f"n_folds must be at least 2, got {self.n_folds}")
        check_jobs(self.n_jobs)
        progress, rng = Progress(self), check_random_state(self.random_state)
        X = _indexable(X)
        validate_data(self, X, skip_check_array=True)
        labels = check_labels(y, X.shape[0])
        weight, everyone = np.ones(len(labels)), np.arange(len(labels))
        classes = find_classes(labels, weight)
        columns, one_hot = encode(labels, classes), np.eye(len(classes))
        known = check_known_matrix(self.noise_matrix, classes)
        asked_weight = check_class_weight(self.class_weight, classes)
        prior = self._choose_prior(len(labels), len(classes))
        numbers = check_groups(groups, len(labels))
        n_folds = count_of_folds(self.n_folds if self.cv is None else self.cv)
        splits = [] if n_folds else given_splits(self.cv, X, labels, numbers)
        meant = columns if known is None else core.class_order(known)[columns]
        inner = InnerFits(self.estimator, X, classes, meant)
        weighted = inner.takes_weights()

        omega, belief = core.initial_matrix(len(classes)), one_hot[meant]
        for done in range(n_rounds):
            progress(f"round {done + 1} of {n_rounds}")
            targets = belief if weighted else _draw(belief, rng)
            if n_folds:
                together = everyone if numbers is None else numbers
                splits = dealt_splits(columns, together, n_folds, rng.random_sample(len(labels)))
            proba = self._out_of_fold_proba(inner, targets, splits, progress)
            own_weight = implied_class_weight(proba, targets)
            proba = core.reweighted(proba, 1 / own_weight)
            proba, omega = _read_noise(proba, columns, omega, prior, known)
            belief = core.responsibilities(proba, columns, omega)

        targets = belief if weighted else one_hot[belief.argmax(axis=1)]
        if np.count_nonzero(classes_present(targets)) < 2:
            # No classifier can be fitted to one class, so the labels have to stand.
            targets = one_hot[meant]
        progress("fitting all rows")
        self.estimator_ = inner.fit(targets, everyone)
        if asked_weight is None:
            asked_weight = core.balancing_weights(proba, columns, omega, weight) / own_weight
        self._asked_weight, self.class_weight_ = asked_weight, asked_weight * own_weight
        self.classes_, self.noise_matrix_, self.prior_ = classes, omega, prior
        self.wrong_label_proba_ = core.wrong_label_probability(proba, columns, omega)

        self._warn(trust.one_class(self.predict_proba(X).argmax(axis=1), classes))
        if (features := _as_numbers(X)) is not None:
            folds = Folds.of_splits(splits, weight, numbers)
            self._warn(trust.copies_across_folds(features, columns, folds))
        if known is None:
            self._warn(trust.unidentified_rates(proba, columns, weight, omega, classes))
        return self

    def predict_proba(self, X: Any) -> Floats:
        """Return the probability of each *true* class, of shape (n, K)."""
        check_is_fitted(self, "estimator_")
        proba = proba_of(self.estimator_, X, self.classes_)
        if (self._asked_weight == 1).all():
            return proba
        return core.reweighted(_with_doubt(proba), self._asked_weight)

    def _choose_prior(self, n_rows: int, n_classes: int) -> Prior:
        if not (isinstance(self.prior, str) and self.prior == "auto"):
            return as_prior(self.prior)
        scarce = rows_are_scarce(n_rows, n_classes)
        return mostly_right_prior(n_classes) if scarce else InferredPrior()

    def _out_of_fold_proba(
        self, inner: InnerFits, targets: Floats, splits: list[Split], progress: Progress
    ) -> Floats:
        answers = Parallel(n_jobs=self.n_jobs, return_as="generator")(
            delayed(inner.predict_fold)(targets, *split) for split in splits
        )
        proba = np.empty_like(targets)
        for fold, answer in enumerate(answers):
            proba[splits[fold][1]] = answer
            progress(f"fold {fold + 1} of {len(splits)} done")
        return _with_doubt(proba)

    def __setstate__(self, state: dict[str, Any]) -> None:
        added = {"_asked_weight": np.ones(len(state["classes_"]))} if "estimator_" in state else {}
        super().__setstate__(added | state)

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


def _read_noise(
    proba: Floats, y: Indices, omega: Floats, prior: Prior, known: Floats | None
) -> tuple[Floats, Floats]:
    """Return the held-out probabilities, sharpened if rows suffice, and the next matrix."""
    weight = np.ones(len(y))
    if known is not None or len(y) >= _ROWS_AN_ENTRY_TO_CALIBRATE * omega.size:
        fit = calibrate(proba, y, weight, prior, known)
        return fit.proba, fit.omega
    return proba, core.climb(proba, y, omega, weight, prior, _MATRIX_STEPS)


def _with_doubt(proba: Floats) -> Floats:
    return (1 - _DOUBT) * proba + _DOUBT / proba.shape[1]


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


def _as_numbers(X: Any) -> Any:
    """Return ``X`` as a table of finite numbers, or None if it is anything else."""
    try:
        return check_array(X, accept_sparse="csr", dtype=np.float64)
    except (TypeError, ValueError):
        return None
