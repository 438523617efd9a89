"""Fit the sharpness of held-out class probabilities together with the noise matrix.

A hesitant classifier with little noise explains the labels nearly as well as a sharp one with
much. Penalised or averaging classifiers are hesitant, so with them the update understates the
noise. Held-out probabilities can be sharpened without overfitting.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from learners.noise_matrix import core
from learners.noise_matrix.checks import Indices
from learners.noise_matrix.priors import Prior
from learners.noise_matrix.search import walk_uphill
from learners.validation import Floats

# Three steps to each doubling, from 1/2 to 16.
_SCALE_STEPS = range(-3, 13)
_SCALING_STEPS = 50


class Calibration(NamedTuple):
    """A factor for the logits, what it gives, and the given labels' log-likelihood."""

    scale: float
    proba: Floats
    omega: Floats
    score: float


def calibrate(
    proba: Floats, y: Indices, weight: Floats, prior: Prior, known: Floats | None
) -> Calibration:
    """Return the most probable scale and noise matrix, for probabilities that are all above 0."""
    logits = np.asfortranarray(np.log(proba))
    start = core.initial_matrix(proba.shape[1])

    def attempt(step: int) -> Calibration:
        scale = 2 ** (step / 3)
        scaled = softmax(scale * logits, axis=1)
        omega = core.climb(scaled, y, start, weight, prior, steps=40) if known is None else known
        score = weight @ np.log(core.label_likelihood(scaled, y, omega))
        return Calibration(scale, scaled, omega, float(score))

    @cache
    def posterior(step: int) -> float:
        fit = attempt(step)
        # Where the data cannot tell scales apart, the last term keeps the scale near 1.
        density = prior.log_density(fit.omega) if known is None else 0
        return float(fit.score + density - np.log(fit.scale) ** 2 / 4)

    return attempt(walk_uphill(posterior, 0, _SCALE_STEPS, least_gain=1e-6))


def implied_class_weight(proba: Floats, targets: Floats) -> Floats:
    """Return the class weights by which held-out probabilities stray from their targets' shares.

    Class weights, resampling and set priors all make a class look more common than it is, which
    would be read as flips. The weights are 1 unless they explain more than chance would.
    """
    n_rows, n_classes = proba.shape
    # One row a class keeps the weight of a class that has dwindled finite.
    sizes = targets.sum(axis=0) + 1
    weight = np.ones(n_classes)
    for _ in range(_SCALING_STEPS):
        weight *= (core.reweighted(proba, 1 / weight).sum(axis=0) + 1) / sizes
    gain = np.vdot(targets, np.log(core.reweighted(proba, 1 / weight) / proba))
    if gain < n_classes * np.log(n_rows) / 2:
        return np.ones(n_classes)
    return weight / weight.mean()
