"""Fit the sharpness of held-out class probabilities together with the noise matrix.

A hesitant classifier with little noise explains the labels nearly as well as a sharp one with
much. Penalised or averaging classifiers are hesitant, so with them the update understates the
noise. Held-out probabilities can be sharpened without overfitting.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from learners.noise_matrix import core
from learners.noise_matrix.checks import Indices
from learners.noise_matrix.priors import Prior
from learners.validation import Floats

# Three steps to each doubling, from 1/2 to 16.
_SCALE_STEPS = range(-3, 13)


class Calibration(NamedTuple):
    """A factor for the logits, what it gives, and the given labels' log-likelihood."""

    scale: float
    proba: Floats
    omega: Floats
    score: float


def calibrate(proba: Floats, y: Indices, weight: Floats, prior: Prior) -> Calibration:
    """Return the most probable scale and noise matrix, for probabilities that are all above 0."""
    logits = np.asfortranarray(np.log(proba))
    start = core.initial_matrix(proba.shape[1])

    def attempt(step: int) -> Calibration:
        scale = 2 ** (step / 3)
        scaled = softmax(scale * logits, axis=1)
        omega = core.climb(scaled, y, start, weight, prior, steps=40)
        score = weight @ np.log(core.label_likelihood(scaled, y, omega))
        return Calibration(scale, scaled, omega, float(score))

    @cache
    def posterior(step: int) -> float:
        fit = attempt(step)
        # Where the data cannot tell scales apart, the last term keeps the scale near 1.
        return float(fit.score + prior.log_density(fit.omega) - np.log(fit.scale) ** 2 / 4)

    return attempt(walk_uphill(posterior, 0, _SCALE_STEPS, least_gain=1e-6))


def walk_uphill(score: Callable[[int], float], start: int, steps: range, least_gain: float) -> int:
    """Return a local maximum near ``start``. Upwards it looks one step past a dip."""
    best = start
    for direction, reach in ((1, 2), (-1, 1)):
        candidate = best + direction
        while candidate in steps and abs(candidate - best) <= reach:
            if score(candidate) > score(best) + least_gain:
                best = candidate
            candidate += direction
        if best != start:
            break
    return best
