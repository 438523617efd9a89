"""Distributions on finitely many instances, with their risks and regrets."""

from __future__ import annotations

from fractions import Fraction
from numbers import Rational
from typing import Any

import numpy as np
from numpy.typing import NDArray

from samplers._inputs import (
    Seed,
    apply_to_features,
    as_floats,
    generator,
    is_pandas,
    read_column,
    read_count,
    read_features,
    read_probabilities,
    read_weights,
    require_unit_interval,
)
from samplers.losses import Loss, SymmetricLoss, read_loss

Array = NDArray[Any]
Number = Fraction | float


class FiniteDistribution:
    """A distribution over n instances (atoms) and a binary label.

    It is exact if ``eta`` and ``weights`` hold only integers and Fractions, with at least one
    Fraction. Its arrays then hold Fractions, a float score counts as the rational it is, and every
    result is a Fraction (the logistic loss aside). Otherwise it computes in float64.

    Wherever ``scores`` are expected, pass one finite number an atom or a function of ``X``. A
    score of 0, and a tie between two scores in a ranking, count as half a mistake.

    Parameters
    ----------
    eta : array-like of shape (n,)
        The chance of a positive label at each atom.
    weights : array-like of shape (n,), optional
        Non-negative, and scaled here to sum to 1. Equal by default.
    X : array-like, sparse matrix or data frame with n rows, optional
        The atoms' features. By default one column with each atom's number.

    Attributes
    ----------
    eta, weights : read-only ndarray of shape (n,)
    X : features with n rows
    exact : bool
    """

    def __init__(self, eta: Any, *, weights: Any = None, X: Any = None) -> None:
        if np.ndim(eta) != 1:
            raise ValueError(f"eta must have one number an atom, got shape {np.shape(eta)}")
        if len(eta) == 0:
            raise ValueError("eta has no rows; pass at least one")
        n_atoms = len(eta)
        weights = np.ones(n_atoms, dtype=int) if weights is None else weights
        self.exact = _is_exact(eta, weights)
        self.eta = require_unit_interval(self._column(eta, "eta", n_atoms), "eta").copy()
        self.weights = read_weights(self._column(weights, "weights", n_atoms))
        self.eta.flags.writeable = self.weights.flags.writeable = False
        self.X = read_features(np.arange(n_atoms)[:, None] if X is None else X, n_atoms)

    def __len__(self) -> int:
        return len(self.eta)

    def __repr__(self) -> str:
        if len(self) > 12:
            return f"<FiniteDistribution on {len(self)} atoms>"
        X = self.X.tolist() if isinstance(self.X, np.ndarray) else "..."
        return f"FiniteDistribution({self.eta.tolist()}, weights={self.weights.tolist()}, X={X})"

    @property
    def base_rate(self) -> Number:
        """The chance of a positive label."""
        return self._mean(self.eta)

    def corrupted(self, *, neg: Any, pos: Any) -> FiniteDistribution:
        """The distribution of the noisy label, given the flip probabilities of every atom.

        ``neg`` and ``pos`` are numbers or have shape (n,). The result is exact if this
        distribution is and they hold no float.
        """
        neg, pos = (self._rate(rate, name) for name, rate in {"neg": neg, "pos": pos}.items())
        kept_positives, flipped_negatives = self.eta * (1 - pos), (1 - self.eta) * neg
        noisy = np.minimum(kept_positives + flipped_negatives, 1)
        return FiniteDistribution(noisy, weights=self.weights, X=self.X)

    def sample(self, n: int, random_state: Seed = None) -> tuple[Any, Array]:
        """Draw ``n`` independent rows of ``X`` and their 0/1 labels."""
        rng = generator(random_state, "sample")
        atoms = rng.choice(len(self), read_count(n, "n"), p=self.weights.astype(float))
        y = (rng.random(n) < self.eta.astype(float)[atoms]).astype(np.int64)
        return (self.X.iloc[atoms] if is_pandas(self.X, "DataFrame") else self.X[atoms]), y

    def risk(self, scores: Any, loss: str | Loss | SymmetricLoss = "zero_one") -> Number:
        """The expected loss. `samplers.losses` lists the names of losses."""
        return self._mean(self._conditional_risk(self._scores(scores), read_loss(loss)))

    def regret(self, scores: Any, loss: str | Loss | SymmetricLoss = "zero_one") -> Number:
        """The `risk`, less the least risk of any scorer."""
        chosen, values = read_loss(loss), self._scores(scores)
        if isinstance(chosen, SymmetricLoss):
            self._require_allowed(values, chosen)
        return self._mean(self._conditional_risk(values, chosen) - chosen.least_risk(self.eta))

    def balanced_error(self, scores: Any) -> Number:
        """The mean of the false positive and false negative rates of ``sign(scores)``."""
        positives, negatives = self._class_weights()
        missed = read_loss("zero_one").pos(self._scores(scores))
        return _number((positives @ missed + negatives @ (1 - missed)) / 2)

    def balanced_regret(self, scores: Any) -> Number:
        """The `balanced_error`, less that of the best scorer, ``eta - base_rate``."""
        return self.balanced_error(scores) - self.balanced_error(self.eta - self.base_rate)

    def ranking_risk(self, scores: Any) -> Number:
        """One minus the area under the ROC curve, in O(n log n).

        It is the chance that a random positive scores below an independent random negative, with
        a tie counted as half. Both may be the same atom.
        """
        positives, negatives = self._class_weights()
        return _misranked(self._scores(scores), positives, negatives)

    def ranking_regret(self, scores: Any) -> Number:
        """The `ranking_risk`, less that of the best scorer, ``eta``, in O(n log n)."""
        positives, negatives = self._class_weights()
        least = _misranked(self.eta, positives, negatives)
        return max(_misranked(self._scores(scores), positives, negatives), least) - least

    def _column(self, values: Any, name: str, n_atoms: int) -> Array:
        column = read_column(values, name, n_atoms)
        return _fractions(values) if self.exact else column

    def _scores(self, scores: Any) -> Array:
        values = apply_to_features(scores, self.X, "scores") if callable(scores) else scores
        return self._column(values, "scores", len(self))

    def _rate(self, rate: Any, name: str) -> Array:
        rate = np.full(len(self), rate) if np.ndim(rate) == 0 else rate
        rounded = read_probabilities(rate, name, len(self))
        if self.exact and _is_exact(rate, self.weights):
            return require_unit_interval(_fractions(rate), name)
        return rounded

    def _mean(self, values: Array) -> Number:
        return _number(self.weights @ values)

    def _conditional_risk(self, scores: Array, loss: Loss | SymmetricLoss) -> Array:
        return self.eta * loss.pos(scores) + (1 - self.eta) * loss.neg(scores)

    def _require_allowed(self, scores: Array, loss: SymmetricLoss) -> None:
        values = as_floats(loss.pos(scores), "the loss")
        rounding = 1e-12 * float(loss.total)
        excess = np.maximum(float(loss.low) - values, values - float(loss.high))
        outside = (excess > rounding) & (self.weights > 0)
        if outside.any():
            row = outside.argmax()
            raise ValueError(
                f"scores has {scores[row]} at row {row}, where the loss leaves its range "
                f"[{loss.low}, {loss.high}], so regret is undefined; clip the scores "
                "(to [-1, 1] for the unhinged loss)"
            )

    def _class_weights(self) -> tuple[Array, Array]:
        """The distribution of the atom given a positive label, and given a negative one."""
        positives, negatives = self.weights * self.eta, self.weights * (1 - self.eta)
        if not (positives.any() and negatives.any()):
            raise ValueError(
                f"eta gives only one class (base rate {self.base_rate}); ranking and balanced "
                "error need both"
            )
        return positives / positives.sum(), negatives / negatives.sum()


def _misranked(scores: Array, positives: Array, negatives: Array) -> Number:
    order = np.argsort(scores)
    ranked = scores[order]
    tie_starts = np.flatnonzero(np.concatenate([[True], ranked[1:] != ranked[:-1]]))
    positives, negatives = positives[order], negatives[order]
    if len(tie_starts) < len(scores):
        positives = np.add.reduceat(positives, tie_starts)
        negatives = np.add.reduceat(negatives, tie_starts)
    return _number(negatives @ (np.cumsum(positives) - positives / 2))


def _is_exact(*columns: Any) -> bool:
    arrays = [np.asarray(column) for column in columns]
    objects = [array for array in arrays if array.dtype.kind not in "biu"]
    return all(isinstance(value, Rational) for array in objects for value in array.flat) and any(
        isinstance(value, Fraction) for array in objects for value in array.flat
    )


def _fractions(values: Any) -> Array:
    cells = np.asarray(values, dtype=object).tolist()
    plain = (cell.item() if isinstance(cell, np.generic) else cell for cell in cells)
    return np.array([Fraction(cell) for cell in plain], dtype=object)


def _number(value: Any) -> Number:
    return value if isinstance(value, Fraction) else float(value)
