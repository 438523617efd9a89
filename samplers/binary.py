"""The five models of binary label noise.

They are Definitions 1 to 4 and 6 of Menon, van Rooyen and Natarajan, "Learning from binary labels
with instance-dependent noise".
"""

from __future__ import annotations

import copy
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from samplers._inputs import (
    Floats,
    Seed,
    apply_to_features,
    as_floats,
    blocks,
    check_unused_features,
    generator,
    linear_score,
    read_column,
    read_direction,
    read_features,
    read_probabilities,
    read_probability,
)
from samplers._labels import read_binary_labels

Rate = Callable[[Any], Any] | ArrayLike


@dataclass(frozen=True, kw_only=True, eq=False)
class Rates:
    """Both flip probabilities of every row.

    Attributes
    ----------
    neg : ndarray of shape (n,)
        The chance that the row's label is flipped if it is truly negative.
    pos : ndarray of shape (n,)
        The chance that it is flipped if it is truly positive.
    """

    neg: Floats
    pos: Floats

    def noisy_eta(self, eta: ArrayLike) -> Floats:
        """The chance of a positive noisy label, as in `LIN.noisy_eta`."""
        clean = read_probabilities(eta, "eta", len(self.neg))
        return (1 - self.pos) * clean + self.neg * (1 - clean)


class LIN:
    """Label- and instance-dependent noise: the general binary model.

    The positive class is the greater label. Labels may be numbers, booleans or strings, in a list,
    an array or a pandas column. ``X`` may be a list, an array, a sparse matrix or a data frame, and
    must be finite. Rows are matched by position, never by index.

    Parameters
    ----------
    neg, pos : callable, float or array-like of shape (n,)
        The chance that a true negative, and a true positive, is flipped. A function maps ``X`` to
        one probability a row. It gets a data frame as a data frame, sparse features as a CSR array
        and anything else as a read-only float64 array. If it raises on either of the first two,
        that becomes the cause of a TypeError.
    """

    def __init__(self, *, neg: Rate, pos: Rate) -> None:
        self.neg = _read_rate(neg, "neg")
        self.pos = self.neg if pos is neg else _read_rate(pos, "pos")

    def __repr__(self) -> str:
        return f"{type(self).__name__}(neg={self.neg!r}, pos={self.pos!r})"

    def rates(self, X: Any) -> Rates:
        """Both flip probabilities of every row of ``X``, whatever its label."""
        features = read_features(X)
        rates = self._evaluate(features, features.shape[0])
        return Rates(neg=rates.neg.copy(), pos=rates.pos.copy())

    def flip_probability(self, X: Any, y: Any, *, classes: ArrayLike | None = None) -> Floats:
        """The chance that `corrupt` changes each label, of shape (n,)."""
        codes = read_binary_labels(y, classes).codes
        rates = self._rates_of(X, len(codes))
        return np.where(codes, rates.pos, rates.neg)

    def noisy_eta(self, X: Any, eta: ArrayLike) -> Floats:
        """The chance of a positive noisy label, ``(1 - pos) eta + neg (1 - eta)`` (Lemma 1).

        ``eta``, of shape (n,), is the chance of a positive clean label.
        """
        if X is None:
            return self._rates_of(None, max(np.size(eta), 1)).noisy_eta(eta)
        return self.rates(X).noisy_eta(eta)

    def corrupt(
        self, X: Any, y: Any, random_state: Seed = None, *, classes: ArrayLike | None = None
    ) -> Any:
        """Flip each label independently, with its `flip_probability`.

        Parameters
        ----------
        X : array-like, sparse matrix or data frame with n rows
            May be None where the model has no function and no score.
        y : array-like of shape (n,)
            The clean labels. They are not modified.
        random_state : int, Generator, RandomState or None
            The same integer gives the same labels. Its stream is not that of
            ``numpy.random.default_rng(seed)``, so the seed that drew ``y`` is safe to reuse.
        classes : two labels, optional
            Needed where ``y`` holds one class and is not 0/1, -1/1, boolean or categorical.

        Returns
        -------
        labels
            In the container and dtype of ``y``.

        Warns
        -----
        UserWarning
            Where ``neg + pos >= 1``, since no guarantee survives such noise; and where every label
            is 1, since the other class is then taken to be 0 and may be -1.
        """
        labels = read_binary_labels(y, classes)
        rates = self._rates_of(X, len(labels.codes))
        _warn_if_inadmissible(rates)
        labels.warn_if_guessed()
        rng = generator(random_state, "corrupt")
        is_positive = labels.codes.astype(bool)
        for block in blocks(len(is_positive)):
            positive = is_positive[block]
            draws = rng.random(len(positive))
            flips_if_neg, flips_if_pos = draws < rates.neg[block], draws < rates.pos[block]
            positive ^= (positive & flips_if_pos) | (~positive & flips_if_neg)
        return labels.restore(is_positive.view(np.uint8))

    def scaled_to(self, rate: float, X: Any, y: Any, *, classes: ArrayLike | None = None) -> Self:
        """A copy whose mean `flip_probability` on ``(X, y)`` is ``rate``.

        Both flip functions are multiplied by one factor, which keeps their shapes. Nothing is
        clipped: a rate that would take some probability above 1 is a ValueError.
        """
        target = read_probability(rate, "rate")
        codes = read_binary_labels(y, classes).codes
        rates = self._rates_of(X, len(codes))
        mean = np.where(codes, rates.pos, rates.neg).mean()
        largest = max(rates.neg.max(), rates.pos.max())
        reachable = mean / largest if mean else 0.0
        if target > reachable * (1 + 1e-12):
            raise ValueError(
                f"rate={rate} is unreachable: at a mean rate of {reachable:.6g} this noise can be "
                "scaled no further; ask for less or use a wider flip function"
            )
        factor = float(target / mean) if target else 0.0
        scaled = copy.copy(self)
        scaled.neg = _scale(self.neg, factor)
        scaled.pos = scaled.neg if self.pos is self.neg else _scale(self.pos, factor)
        return scaled

    def _rates_of(self, X: Any, n_rows: int) -> Rates:
        if callable(self.neg) or callable(self.pos) or isinstance(self, BCN):
            return self._evaluate(read_features(X, n_rows), n_rows)
        check_unused_features(X, n_rows)
        return _rates_at(self, None, n_rows)

    def _evaluate(self, features: Any, n_rows: int) -> Rates:
        return _rates_at(self, features, n_rows)


class PIN(LIN):
    """Purely instance-dependent noise: both classes flip with the same chance.

    Parameters
    ----------
    rho : callable, float or array-like of shape (n,)
        The chance of a flip, as for `LIN`.
    """

    def __init__(self, rho: Rate) -> None:
        self.neg = self.pos = _read_rate(rho, "rho")

    def __repr__(self) -> str:
        return f"PIN({self.neg!r})"


class CCN(LIN):
    """Class-conditional noise: the chance of a flip depends on the true class alone.

    Parameters
    ----------
    neg, pos : float
        The chance that a true negative, and a true positive, is flipped.
    """

    def __init__(self, *, neg: float, pos: float) -> None:
        super().__init__(neg=read_probability(neg, "neg"), pos=read_probability(pos, "pos"))


class BCN(LIN):
    """Noise that depends on the instance through a score.

    It is boundary-consistent if (a) the score orders instances as the class probability does,
    (b) both flip functions rise up to the class boundary and fall after it, and (c) ``pos - neg``
    never rises. These depend on the data, so they are not enforced: `theorems.audit` checks them.

    Parameters
    ----------
    score : callable or array-like of shape (n,)
        Maps ``X`` to one finite score a row.
    neg, pos : callable or float
        Map an array of scores to probabilities. `samplers.shapes` has the usual ones.
    """

    def __init__(self, score: Rate, *, neg: Rate, pos: Rate) -> None:
        super().__init__(neg=neg, pos=pos)
        self._score = score if callable(score) else as_floats(score, "score").copy()

    @staticmethod
    def from_classifier(classifier: Any, *, neg: Rate, pos: Rate) -> BCN:
        """Noise driven by a fitted binary classifier, whose boundary is at score 0.

        The score is its ``decision_function`` or, without one, the difference of its two
        ``predict_proba`` columns, in [-1, 1].
        """
        return BCN(_ClassifierScore(classifier), neg=neg, pos=pos)

    def scores(self, X: Any) -> Floats:
        """The score of every row of ``X``, of shape (n,)."""
        return self._scores(read_features(X)).copy()

    def _scores(self, features: Any) -> Floats:
        return read_column(_value_at(self._score, features, "score"), "score", features.shape[0])

    def _evaluate(self, features: Any, n_rows: int) -> Rates:
        scores = self._scores(features).view()
        scores.flags.writeable = False
        return _rates_at(self, scores, n_rows)


class SIN(BCN):
    """Single-index noise: `BCN` with the linear score ``X @ w``.

    Parameters
    ----------
    w : array-like of shape (d,)
    neg, pos : callable or float
        Map an array of scores to probabilities.
    """

    def __init__(self, w: ArrayLike, *, neg: Rate, pos: Rate) -> None:
        self.w = read_direction(w)
        super().__init__(self._index, neg=neg, pos=pos)

    def _index(self, features: Any) -> Floats:
        return linear_score(features, self.w)

    def _scores(self, features: Any) -> Floats:
        # The index takes every kind of features, so its errors need no advice on them.
        return read_column(self._index(features), "score", features.shape[0])


class _ClassifierScore:
    def __init__(self, classifier: Any) -> None:
        if not (hasattr(classifier, "decision_function") or hasattr(classifier, "predict_proba")):
            raise TypeError(
                f"classifier must have decision_function or predict_proba, got {classifier!r}"
            )
        if not hasattr(classifier, "classes_"):
            raise ValueError(f"classifier {classifier!r} is not fitted; call its fit first")
        if len(classifier.classes_) != 2:
            raise ValueError(
                f"classifier has {len(classifier.classes_)} classes, not 2; "
                "use samplers.multiclass.GapNoise for more"
            )
        self.classifier = classifier

    def __call__(self, features: Any) -> Any:
        if hasattr(self.classifier, "decision_function"):
            return self.classifier.decision_function(features)
        probabilities = self.classifier.predict_proba(features)
        return probabilities[:, 1] - probabilities[:, 0]


@dataclass(frozen=True)
class _Scaled:
    function: Callable[[Any], Any]
    factor: float

    def __call__(self, inputs: Any) -> Any:
        return _scale(self.function(inputs), self.factor)


def _scale(rate: Any, factor: float) -> Any:
    if callable(rate):
        return _Scaled(rate, factor)
    product = factor * as_floats(rate, "a flip probability")
    # At the largest reachable rate, rounding can take the largest probability just past 1.
    product = np.where(abs(product - 1) < 1e-11, 1.0, product)
    return product if product.ndim else float(product)


def _read_rate(rate: Any, name: str) -> Any:
    if callable(rate):
        return rate
    if isinstance(rate, Real):
        return read_probability(rate, name)
    if np.ndim(rate) == 0 or len(rate) == 0:
        raise TypeError(f"{name} must be a function, a number or one number a row, got {rate!r}")
    return read_probabilities(rate, name, len(rate)).copy()


def _value_at(rate: Any, inputs: Any, name: str) -> Any:
    return apply_to_features(rate, inputs, name) if callable(rate) else rate


def _rates_at(noise: LIN, inputs: Any, n_rows: int) -> Rates:
    name = "rho" if isinstance(noise, PIN) else "neg"
    neg = read_probabilities(_value_at(noise.neg, inputs, name), name, n_rows)
    if noise.pos is noise.neg:
        return Rates(neg=neg, pos=neg)
    pos = read_probabilities(_value_at(noise.pos, inputs, "pos"), "pos", n_rows)
    return Rates(neg=neg, pos=pos)


def _warn_if_inadmissible(rates: Rates) -> None:
    # A constant rate is one number broadcast, with stride 0, and need not be read n times.
    if sum(rate.max() if rate.strides[0] else rate[0] for rate in (rates.neg, rates.pos)) < 1:
        return
    too_noisy = rates.neg + rates.pos >= 1
    if too_noisy.any():
        row = too_noisy.argmax()
        warnings.warn(
            f"neg + pos should stay below 1, got {rates.neg[row]:g} + {rates.pos[row]:g} at row "
            f"{row}; the labels are sampled, but such noise cannot be inverted or bounded",
            stacklevel=3,
        )
