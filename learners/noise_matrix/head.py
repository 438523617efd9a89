"""A small model of the given labels on top of held-out logits: scale, offsets and noise matrix.

A penalised classifier is hesitant, and an unpenalised one memorises its labels. Both hide the
noise. Held-out logits have memorised nothing, so they can be sharpened, and the noise read off.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize, minimize_scalar
from scipy.special import log_softmax

from learners.noise_matrix import core
from learners.noise_matrix.checks import Indices
from learners.noise_matrix.families import (
    FreeNoise,
    KnownNoise,
    NoiseFamily,
    NoNoise,
    SymmetricNoise,
)
from learners.noise_matrix.solver import softmax_in_place
from learners.validation import Floats

# Sharpness is the typical gap between two classes' logits. Its prior, a gamma distribution with
# this mode, decides where sharper classes with more noise would explain the labels as well.
_USUAL_SHARPNESS = 5.0
# Imagined rows in each true class, so that a class cannot be explained away as noise.
_ROWS_A_CLASS = 2.0
# In units of held-out log-likelihood. A free matrix pays by rows or by entries, whichever is more.
_PRICE_OF_A_ROW, _PRICE_OF_AN_ENTRY = 0.25, 0.01
_STEPS_TO_REFIT = 10
# Where logits form clusters this many standard deviations apart, each row counts as this much of
# a checked row of its cluster's class.
_CLUSTERS_APART, _TRUST_IN_CLUSTERS = 4.5, 0.5


@dataclass(frozen=True)
class Head:
    """``P(true class) = softmax(scale * logits + offsets)``, followed by ``omega``.

    ``score`` is the log-likelihood of the given labels that it was fitted to.
    """

    family: NoiseFamily
    scale: float
    offsets: Floats
    omega: Floats
    score: float

    @property
    def evidence(self) -> float:
        """The score, less the price of a free matrix."""
        if not isinstance(self.family, FreeNoise):
            return self.score
        price = max(_PRICE_OF_A_ROW * len(self.omega), _PRICE_OF_AN_ENTRY * self.omega.size)
        return self.score - price

    def proba(self, logits: Floats) -> Floats:
        """Map logits (..., K, n) to the true classes' probabilities (..., n, K)."""
        return softmax_in_place(self.scale * logits + self.offsets[:, None]).mT

    def tempered(self, logits: Floats, y: Indices, weight: Floats, share: float) -> "Head":
        """Return the head for which this share of the apparent flips are true labels.

        It is less sure and finds less noise, and predicts the same classes.
        """
        if share == 0:
            return self
        given = np.eye(len(self.omega))[y]
        believed = core.responsibilities(self.proba(logits), y, self.omega)
        targets = weight[:, None] * (share * given + (1 - share) * believed)
        sharp = self.scale * logits.T + self.offsets

        def loss(log_factor: float) -> float:
            return -np.vdot(targets, log_softmax(np.exp(log_factor) * sharp, axis=1))

        factor = float(np.exp(minimize_scalar(loss, bounds=(-8, 0), options={"xatol": 1e-3}).x))
        head = replace(self, scale=factor * self.scale, offsets=factor * self.offsets)
        proba, omega = head.proba(logits), self.omega
        for _ in range(_STEPS_TO_REFIT):
            counts = omega * core.gradient(proba, y, omega, weight)
            seen = self.family.outcomes(counts) + self.family.imagined
            omega = self.family.matrix(seen / seen.sum(axis=1, keepdims=True))
        return replace(head, omega=omega)


class HeldOut(NamedTuple):
    """The given labels that heads are fitted to, their weights, and the rows' `clusters`."""

    y: Indices
    weight: Floats
    clusters: Floats | None = None


def clusters(logits: Floats, weight: Floats) -> Floats | None:
    """Return each row's cluster, one-hot and of shape (K, n), if the logits form K clear ones.

    Between tight clusters the labels fit hesitant classes without noise as well as sure ones with
    it. Rows that are repeated cluster whatever their classes are, so they show nothing.
    """
    n_classes, logits = len(logits), logits - logits.mean(axis=0)
    members = np.eye(n_classes)[logits.argmax(axis=0)]
    sizes = weight @ members
    if not sizes.all() or weight.mean() > 2:
        return None
    centres = (logits * weight) @ members / sizes
    within = ((logits - centres @ members.T) ** 2).sum(axis=0) @ weight / weight.sum()
    lead = centres.diagonal() - centres
    swing = (lead + lead.T)[~np.eye(n_classes, dtype=bool)].min()
    if swing <= _CLUSTERS_APART * np.sqrt(2 * within / (n_classes - 1)):
        return None
    return members.T


def fit_head(logits: Floats, rows: HeldOut, family: NoiseFamily, start: Head | None = None) -> Head:
    """Return the most probable head for logits of shape (K, n) that have no intercepts."""
    posterior = _Posterior(logits, rows, family)
    result = minimize(
        posterior.loss_and_gradient,
        posterior.pack(start),
        jac=True,
        method="L-BFGS-B",
        options={"maxiter": 60, "ftol": min(1e-3 / posterior.size, 1e-5)},
    )
    return posterior.head(result.x)


def best_head(logits: Floats, rows: HeldOut, fitted: Head) -> Head:
    """Return the head with the most evidence: for no noise, symmetric noise or a free matrix.

    ``fitted`` is the symmetric or the free head for these logits. One for a known matrix stays.
    """
    if isinstance(fitted.family, KnownNoise):
        return fitted
    if isinstance(fitted.family, FreeNoise):
        symmetric, free = fit_head(logits, rows, SymmetricNoise(len(logits)), fitted), fitted
    else:
        symmetric, free = fitted, fit_head(logits, rows, FreeNoise(fitted.omega), fitted)
    clean = fit_head(logits, rows, NoNoise(len(logits)))
    return max(clean, symmetric, free, key=lambda head: head.evidence)


class _Posterior:
    """Minus a head's log-posterior, as a function of one vector whose curvature is near 1."""

    def __init__(self, logits: Floats, rows: HeldOut, family: NoiseFamily) -> None:
        y, weight, members = rows
        self.y, self.weight, self.family = y, weight, family
        self.n_classes, self.size = len(logits), weight.sum()
        self.one_hot = np.eye(self.n_classes)[y]
        centred = logits - logits.mean(axis=0)
        mean_square_gap = 2 * (centred**2).sum(axis=0) @ weight / self.size / (self.n_classes - 1)
        self.typical_gap = np.sqrt(mean_square_gap) or 1.0
        self.logits = centred / self.typical_gap
        self.in_clusters = None if members is None else _TRUST_IN_CLUSTERS * weight * members
        self.label_counts = weight @ self.one_hot
        behind_each_root = (self.size + family.imagined.sum()) / max(len(family.start), 1)
        of_roots = np.full(family.start.size, 4 * behind_each_root)
        self.unit = 1 / np.sqrt(np.r_[0.1 * self.size + 1, 0.1 * self.label_counts + 1, of_roots])

    def pack(self, start: Head | None) -> Floats:
        sharpness, offsets = 2.0, np.log((self.label_counts + 1) / self.size)
        if start is not None:
            sharpness, offsets = start.scale * self.typical_gap, start.offsets
        roots = np.sqrt(self.family.start).ravel()
        return np.concatenate([[np.log(sharpness)], offsets, roots]) / self.unit

    def unpack(self, point: Floats) -> tuple[float, Floats, Floats, Floats]:
        """Return the sharpness, the offsets, the unnormalised roots and their distributions."""
        point = point * self.unit
        roots = point[1 + self.n_classes :].reshape(self.family.start.shape)
        roots[roots == 0] = core.TINY**0.5
        distributions = roots**2 / (roots**2).sum(axis=1, keepdims=True)
        sharpness = np.exp(np.clip(point[0], -20, 20))
        return sharpness, point[1 : 1 + self.n_classes], roots, distributions

    def explain(self, sharpness: float, offsets: Floats, omega: Floats) -> tuple[Floats, ...]:
        """Return P and the posterior over the true class, both (K, n), and each label's chance."""
        proba = softmax_in_place(sharpness * self.logits + offsets[:, None])
        joint = proba * omega[:, self.y]
        likelihood = np.maximum(joint.sum(axis=0), core.TINY)
        return proba, joint / likelihood, likelihood

    def loss_and_gradient(self, point: Floats) -> tuple[float, Floats]:
        sharpness, offsets, roots, distributions = self.unpack(point)
        family, weight = self.family, self.weight
        proba, belief, likelihood = self.explain(sharpness, offsets, family.matrix(distributions))
        class_sizes = proba @ weight
        value = weight @ np.log(likelihood) + np.vdot(family.imagined, np.log(distributions))
        value += _ROWS_A_CLASS * np.log(class_sizes * self.n_classes / self.size).sum()
        value += np.log(sharpness) - sharpness / _USUAL_SHARPNESS

        belief *= weight
        seen = family.outcomes(belief @ self.one_hot) + family.imagined
        in_roots = 2 * (seen - distributions * seen.sum(axis=1, keepdims=True)) / roots
        pull = _ROWS_A_CLASS / class_sizes
        in_logits = belief + proba * weight * (pull[:, None] - (pull @ proba + 1))
        if self.in_clusters is not None:
            value += np.vdot(self.in_clusters, np.log(proba))
            in_logits += self.in_clusters - _TRUST_IN_CLUSTERS * weight * proba
        in_sharpness = sharpness * (np.vdot(in_logits, self.logits) - 1 / _USUAL_SHARPNESS) + 1
        slope = np.concatenate([[in_sharpness], in_logits.sum(axis=1), in_roots.ravel()])
        return -float(value), -slope * self.unit

    def head(self, point: Floats) -> Head:
        sharpness, offsets, _, distributions = self.unpack(point)
        omega = self.family.matrix(distributions)
        proba, belief, likelihood = self.explain(sharpness, offsets, omega)
        if isinstance(self.family, FreeNoise):
            # So many parameters can fit chance, so each label is left out of its own matrix.
            imagined = self.family.imagined
            counts = (belief * self.weight) @ self.one_hot
            # Weights that average less than 1 are the shares of one label.
            own = belief * np.minimum(self.weight / min(self.weight.mean(), 1), 1)
            without = np.maximum(counts[:, self.y] - own, 0) + imagined[:, self.y]
            without /= (
                np.maximum(counts.sum(axis=1)[:, None] - own, 0) + imagined.sum(axis=1)[:, None]
            )
            likelihood = np.maximum((proba * without).sum(axis=0), core.TINY)
        score = float(self.weight @ np.log(likelihood))
        scale = float(sharpness / self.typical_gap)
        return Head(self.family, scale, offsets - offsets.mean(), omega, score)
