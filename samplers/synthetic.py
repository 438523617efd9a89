"""Continuous distributions whose class probability is known."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit, log_ndtr, ndtri, ndtri_exp, softmax
from scipy.stats import multivariate_normal, qmc

from samplers._inputs import (
    Floats,
    Seed,
    as_floats,
    as_matrix,
    generator,
    linear_score,
    read_column,
    read_count,
    read_direction,
    read_features,
    read_number,
    read_probabilities,
    read_weights,
    require_finite,
)
from samplers._labels import read_binary_labels
from samplers.finite import FiniteDistribution

__all__ = ["GaussianMixture", "MarginModel", "SingleIndexModel"]


class _Synthetic(ABC):
    n_features: int

    @abstractmethod
    def eta(self, X: Any) -> Floats:
        """The chance of a positive label at each row of ``X``, of shape (n,)."""

    def sample(self, n: int, random_state: Seed = None) -> tuple[Floats, NDArray[np.int64]]:
        """Draw ``X`` of shape (n, d) and its 0/1 labels, row by row independently."""
        rng = generator(random_state, "sample")
        X = self._features_at(rng.random((read_count(n, "n"), self.n_features + 1)))
        return X, (rng.random(n) < self.eta(X)).astype(np.int64)

    def population(self, n: int = 2**16, random_state: Seed = 0) -> FiniteDistribution:
        """The distribution on ``n`` atoms (rounded up to a power of two), for risks and regrets.

        The atoms are scrambled Sobol' points and each carries its true ``eta``, so no label is
        drawn. The result is a quadrature rule, not exact: its spread over seeds shows its error.
        """
        sobol = qmc.Sobol(self.n_features + 1, rng=generator(random_state, "population"))
        X = self._features_at(sobol.random_base2((read_count(n, "n") - 1).bit_length()))
        return FiniteDistribution(self.eta(X), X=X)

    def _features_at(self, uniforms: Floats) -> Floats:
        inside = np.clip(uniforms, 2.0**-53, 1 - 2.0**-53)
        return self._features(inside[:, 0], ndtri(inside[:, 1:]))

    @abstractmethod
    def _features(self, uniform: Floats, normal: Floats) -> Floats:
        """Instances, from one uniform number and d standard normal numbers a row."""


class GaussianMixture(_Synthetic):
    """Gaussian components, each belonging to one of two classes.

    Parameters
    ----------
    means : array-like of shape (k, d)
    labels : array-like of shape (k,)
        Each component's class. The greater label is the positive one, which is sampled as 1.
    weights : array-like of shape (k,), optional
        Non-negative, and scaled here to sum to 1. Equal by default.
    covariances : float, or array-like of shape (d, d) or (k, d, d)
        A variance or a matrix for all components, or a matrix for each.
    """

    def __init__(
        self,
        means: ArrayLike,
        *,
        labels: ArrayLike,
        weights: ArrayLike | None = None,
        covariances: ArrayLike = 1.0,
    ) -> None:
        self._means = require_finite(as_floats(means, "means"), "means").copy()
        if self._means.ndim != 2 or self._means.size == 0:
            raise ValueError(f"means must have shape (components, d), got {self._means.shape}")
        k, self.n_features = self._means.shape
        self._positive = read_column(read_binary_labels(labels).codes, "labels", k)
        if self._positive.min() == self._positive.max():
            raise ValueError(f"labels has one class, {labels!r}; give each class a component")
        self._weights = read_weights(
            read_column(np.ones(k) if weights is None else weights, "weights", k)
        )
        self._covariances = _read_covariances(covariances, k, self.n_features)

    def eta(self, X: Any) -> Floats:
        """The chance of a positive label at each row of ``X``, by Bayes' rule."""
        points = as_floats(as_matrix(read_features(X)), "X")
        if points.shape[1] != self.n_features:
            raise ValueError(f"X must have {self.n_features} features, got {points.shape[1]}")
        used = np.flatnonzero(self._weights)
        log_joint = np.column_stack(
            [
                np.log(self._weights[c])
                + multivariate_normal.logpdf(points, self._means[c], self._covariances[c])
                for c in used
            ]
        )
        return np.minimum(softmax(log_joint, axis=1) @ self._positive[used], 1)

    def _features(self, uniform: Floats, normal: Floats) -> Floats:
        thresholds = np.cumsum(self._weights)
        component = thresholds[:-1].searchsorted(uniform * thresholds[-1], side="right")
        X = self._means[component]
        for c, root in enumerate(np.linalg.cholesky(self._covariances)):
            X[component == c] += normal[component == c] @ root.T
        return X


class SingleIndexModel(_Synthetic):
    """Standard normal features with ``eta = link(X @ w)``.

    Parameters
    ----------
    w : array-like of shape (d,)
    link : callable
        Maps an array of scores to probabilities. The logistic function by default.
    """

    def __init__(self, w: ArrayLike, link: Callable[[Floats], ArrayLike] = expit) -> None:
        if not callable(link):
            raise TypeError(f"link must be a function of the scores, got {link!r}")
        self.w = read_direction(w)
        self.n_features = len(self.w)
        self.link = link

    def eta(self, X: Any) -> Floats:
        """The chance of a positive label at each row of ``X``, of shape (n,)."""
        scores = linear_score(read_features(X), self.w)
        return read_probabilities(self.link(scores), "link", len(scores))

    def _features(self, uniform: Floats, normal: Floats) -> Floats:
        return normal


class MarginModel(SingleIndexModel):
    """Separable classes: standard normal features, given that ``abs(X @ w) >= margin``.

    The label is positive where ``X @ w > 0``. Inside the margin, where no instance falls, ``eta``
    rises linearly, as in Example 2 of Menon, van Rooyen and Natarajan, "Learning from binary labels
    with instance-dependent noise".

    Parameters
    ----------
    w : array-like of shape (d,)
        Not all zero.
    margin : float
        Above 0, in units of the score.
    """

    def __init__(self, w: ArrayLike, margin: float) -> None:
        super().__init__(w, self._ramp)
        self.margin = read_number(margin, "margin", positive=True)
        if not self.w.any():
            raise ValueError("w is all zero, so no instance has a margin; give it a direction")

    def _ramp(self, scores: Floats) -> Floats:
        return np.clip((scores + self.margin) / (2 * self.margin), 0, 1)

    def _features(self, uniform: Floats, normal: Floats) -> Floats:
        length = np.linalg.norm(self.w)
        unit = self.w / length
        # Each half of (0, 1) is the distribution function of one tail.
        log_tail = np.log(2 * np.minimum(uniform, 1 - uniform)) + log_ndtr(-self.margin / length)
        along = np.where(uniform < 0.5, 1, -1) * ndtri_exp(log_tail)
        return normal + np.outer(along - normal @ unit, unit)


def _read_covariances(covariances: ArrayLike, k: int, d: int) -> Floats:
    given = require_finite(as_floats(covariances, "covariances"), "covariances")
    if given.shape not in [(), (d, d), (k, d, d)]:
        raise ValueError(
            f"covariances must be a number or have shape {(d, d)} or {(k, d, d)}, got {given.shape}"
        )
    matrices = np.broadcast_to(given if given.ndim else given * np.eye(d), (k, d, d)).copy()
    for c, matrix in enumerate(matrices):
        if not np.allclose(matrix, matrix.T) or np.linalg.eigvalsh(matrix)[0] <= 0:
            raise ValueError(
                f"covariances must be symmetric and positive definite; that of component {c} is not"
            )
    return matrices
