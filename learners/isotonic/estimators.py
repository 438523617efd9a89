"""Isotron and SLIsotron as scikit-learn classifiers."""

from abc import ABCMeta, abstractmethod
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from learners.isotonic.link import Link, crossing
from learners.isotonic.noise_rates import NoiseRates, rates_to_correct, read_rates
from learners.isotonic.regression import check_lipschitz
from learners.isotonic.rows import labelled_rows
from learners.isotonic.solvers import gauss_newton, textbook
from learners.validation import Floats, check_count, check_features

# The most that the index adds to `decision_function`, to order the rows that the link ties.
_TIE_BREAK = 1e-4


class _SingleIndexClassifier(ClassifierMixin, BaseEstimator, metaclass=ABCMeta):
    """Everything but the bound on the link's slope."""

    solver: str
    max_iter: int
    noise_rates: Any

    @abstractmethod
    def _slope_bound(self) -> float | None:
        """Return the bound, or None to leave it to the solver."""

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fit the index and the link. Nothing in it is random.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n, d)
        y : array-like of shape (n,)
            Noisy labels of two classes. The greater label is the positive class.
        sample_weight : array-like of shape (n,), optional
            Counts: 2 is a repeated row and 0 an absent one, so heavier weights mean less
            regularisation. Weights that average less than 1 are scaled to average 1.

        Returns
        -------
        self
        """
        if self.solver not in ("auto", "textbook"):
            raise ValueError(f"solver must be 'auto' or 'textbook', got {self.solver!r}")
        max_iter = check_count("max_iter", self.max_iter)
        bound = self._slope_bound()
        estimate = isinstance(self.noise_rates, str) and self.noise_rates == "estimate"
        rates = NoiseRates(neg=0.0, pos=0.0)
        if not estimate and self.noise_rates is not None:
            rates = read_rates(self.noise_rates)
        features = check_features(self, X, dtype=np.float64)
        rows, self.classes_ = labelled_rows(features, y, sample_weight)

        if self.solver == "textbook":
            fit = textbook(rows, 1.0 if bound is None else bound, max_iter)
        else:
            fit = gauss_newton(rows, bound, max_iter)
        self.noise_rates_ = rates_to_correct(rows, fit.link_scores) if estimate else rates
        self.threshold_ = (1 + self.noise_rates_.neg - self.noise_rates_.pos) / 2
        boundary = crossing(fit.link, self.threshold_)
        self.coef_ = fit.w[None] / rows.unit
        self.intercept_ = -(fit.w[None] @ rows.mean) - boundary
        self.link_ = Link(fit.link.knots - boundary, fit.link.values)
        self.lipschitz_ = fit.lipschitz
        self.n_iter_ = fit.iterations
        return self

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Return the likelier label of each row, shape (n,). A tie goes to the lesser label."""
        positive = self._probability(self._index(X)) > 0.5
        return self.classes_[positive.astype(np.intp)]

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Return the probability of each class, shape (n, 2).

        By default it is the probability of the *noisy* label: the chance that whoever labelled
        the training rows would give this one. With ``noise_rates`` it is corrected to the clean
        label's, ``(noisy - neg) / (1 - neg - pos)`` clipped to [0, 1].
        """
        positive = self._probability(self._index(X))
        return np.column_stack([1 - positive, positive])

    def predict_noisy_proba(self, X: ArrayLike) -> Floats:
        """Return the probability of each *noisy* label, shape (n, 2), with no correction."""
        index = self._index(X)
        positive = self.link_(index)
        return np.column_stack([1 - positive, positive])

    def decision_function(self, X: ArrayLike) -> Floats:
        """Return scores that rank the rows as the index does, shape (n,).

        A score is positive exactly where :meth:`predict` gives the positive class. It is within
        1e-4 of that class's probability less 1/2, so scores of different models can be compared,
        and it keeps rising where the link is flat.
        """
        index = self._index(X)
        excess = self._probability(index) - 0.5
        rank = 0.5 + np.arctan(index / (np.ptp(self.link_.knots) or 1.0)) / np.pi
        return excess + _TIE_BREAK * (rank - (excess <= 0))

    def _index(self, X: ArrayLike) -> Floats:
        check_is_fitted(self, "link_")
        features = check_features(self, X, reset=False)
        return features @ self.coef_[0] + self.intercept_[0]

    def _probability(self, index: Floats) -> Floats:
        neg, pos = self.noise_rates_.neg, self.noise_rates_.pos
        return np.clip((self.link_(index) - neg) / (1 - neg - pos), 0, 1)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.classifier_tags.multi_class = False
        return tags


class Isotron(_SingleIndexClassifier):
    """A binary classifier made of a linear index and a learned non-decreasing link.

    Boundary-consistent label noise changes the link of such a model but not its index, so it
    can be fitted to noisy labels without knowing the noise. Unless ``noise_rates`` is set,
    :meth:`predict_proba` estimates the *noisy* probability.

    Parameters
    ----------
    solver : {"auto", "textbook"}, default "auto"
        "auto" tunes its own regularisation, and scales the index to variance 1. "textbook" is the
        published iteration on rows scaled into the unit ball, and returns its last iterate.
    max_iter : int, default 100
        "textbook" takes exactly this many steps, and "auto" at most this many.
    noise_rates : None, "estimate", dict or object, default None
        Correct predictions and probabilities for class-conditional noise. Give the rates as
        ``{"neg": 0.4, "pos": 0.2}`` or as anything with those two attributes, or "estimate" to
        read them from the data under the assumption of :func:`estimate_noise_rates`.

    Attributes
    ----------
    classes_ : ndarray of shape (2,)
    coef_ : ndarray of shape (1, d)
    intercept_ : ndarray of shape (1,)
        The index is ``X @ coef_[0] + intercept_[0]``. It is 0 where the link crosses
        ``threshold_``, if it does.
    link_ : Link
        From the index to the noisy probability. Call it, or its ``plot`` or ``flip_probability``.
    lipschitz_ : float
        The bound on the slope of ``link_``; infinite for this class.
    noise_rates_ : NoiseRates
        The ``neg`` and ``pos`` that are corrected for; both 0 by default.
    threshold_ : float
        The noisy probability above which a row is positive: ``(1 + neg - pos) / 2``.
    n_iter_ : int

    References
    ----------
    Kalai and Sastry, "The Isotron algorithm: high-dimensional isotonic regression", 2009.

    Menon, van Rooyen and Natarajan, "Learning from binary labels with instance-dependent noise",
    2018, Section 5.
    """

    def __init__(
        self, *, solver: str = "auto", max_iter: int = 100, noise_rates: Any = None
    ) -> None:
        self.solver = solver
        self.max_iter = max_iter
        self.noise_rates = noise_rates

    def _slope_bound(self) -> float:
        return np.inf


class SLIsotron(_SingleIndexClassifier):
    """An :class:`Isotron` whose link has a bounded slope. Its attributes are the same.

    Unless ``noise_rates`` is set, :meth:`predict_proba` estimates the *noisy* probability.

    Parameters
    ----------
    lipschitz : float, optional
        The greatest slope of ``link_``. By default "auto" chooses it from the data, and
        "textbook" uses 1.
    solver : {"auto", "textbook"}, default "auto"
    max_iter : int, default 100
    noise_rates : None, "estimate", dict or object, default None
        These three are as in :class:`Isotron`.

    References
    ----------
    Kakade, Kalai, Kanade and Shamir, "Efficient learning of generalized linear and single index
    models with isotonic regression", 2011.
    """

    def __init__(
        self,
        *,
        lipschitz: float | None = None,
        solver: str = "auto",
        max_iter: int = 100,
        noise_rates: Any = None,
    ) -> None:
        self.lipschitz = lipschitz
        self.solver = solver
        self.max_iter = max_iter
        self.noise_rates = noise_rates

    def _slope_bound(self) -> float | None:
        return None if self.lipschitz is None else check_lipschitz(self.lipschitz)
