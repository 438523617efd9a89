"""Sampling error: score intervals for a function of a few means.

A limit is the function's extreme over all distributions that Pearson's statistic, with one degree
of freedom, does not reject. For one proportion that is Wilson's interval. A kind of row that could
occur and did not still counts, so the interval does not collapse near 0 or 1.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.optimize import brentq
from scipy.sparse import issparse

from learners.validation import Floats

# From the means to a value and its gradient. The value is NaN where it has no meaning.
Function = Callable[[Floats], tuple[float, Floats]]

_STEPS = 40
_HALVINGS = 8
_TOLERANCE = 1e-3  # Of the margin.
_LEAST_GAP = 1e-14


@dataclass(frozen=True)
class Sample:
    """Independent rows, sorted into cells. ``values[c]`` is what a row of cell c adds to the means.

    ``values`` is dense or sparse. A cell may have a count of 0.
    """

    values: Any
    counts: Floats

    @cached_property
    def means(self) -> Floats:
        return self.counts @ self.values / self.counts.sum()

    @cached_property
    def covariance(self) -> Floats:
        """That of the means."""
        rows, means = self.counts.sum(), self.means
        products = (self.values.T * self.counts) @ self.values / rows
        if issparse(products):
            products = products.toarray()
        return (products - np.outer(means, means)) / rows


def linear(slope: Floats) -> Function:
    return lambda means: (float(slope @ means), slope)


def lower_limit(function: Function, samples: Sequence[Sample], z: float) -> float:
    """As `upper_limit`."""

    def negated(means: Floats) -> tuple[float, Floats]:
        value, slope = function(means)
        return -value, -slope

    return -upper_limit(negated, samples, z)


def upper_limit(function: Function, samples: Sequence[Sample], z: float) -> float:
    """Return the greatest plausible value at the sum of the independent samples' means.

    Frank and Wolfe's method: head for the plausible point that is best for the present gradient.
    """
    start = np.sum([sample.means for sample in samples], axis=0)
    means = start
    value, slope = function(means)
    for _ in range(_STEPS):
        target = start + _joint_shift(samples, slope, z)
        step = target - means
        if slope @ step <= _TOLERANCE * abs(slope @ (target - start)):
            break
        for _ in range(_HALVINGS):
            next_value, next_slope = function(means + step)
            if np.isnan(next_value):
                return np.inf
            if next_value > value:
                break
            step = step / 2
        else:
            break
        means, value, slope = means + step, next_value, next_slope
    return value


def _joint_shift(samples: Sequence[Sample], slope: Floats, z: float) -> Floats:
    """The margins of independent samples add as squares."""
    moved = [_tilted(each.values @ slope, each.counts, z) @ each.values for each in samples]
    shifts = np.subtract(moved, [each.means for each in samples])
    margins = np.maximum(shifts @ slope, 0)
    if not margins.any():
        return np.zeros_like(slope)
    return margins @ shifts / np.linalg.norm(margins)


def _tilted(gains: Floats, counts: Floats, z: float) -> Floats:
    """Return the plausible shares of the cells that have the greatest mean gain."""
    seen = np.flatnonzero(counts)
    if gains[seen].min() == gains.max():
        return counts / counts.sum()
    gaps = gains.max() - gains[seen]
    gaps /= gaps.max()
    # A continuity correction. Without it, one rare row brings the coverage down to 84%.
    kept = counts[seen].astype(np.float64)
    kept[gaps.argmax()] -= 0.5
    rows = kept.sum()
    observed, allowed = kept / rows, 1 + z**2 / rows

    # By Lagrange, a share is proportional to observed / sqrt(gap + t), for one number t.
    def shares_at(log_t: float) -> Floats:
        roots = np.sqrt(gaps + np.exp(log_t))
        return observed / roots * (observed @ roots) / allowed

    log_t = np.log(_LEAST_GAP)
    if shares_at(log_t).sum() > 1:
        most = np.log(1 + np.sqrt(rows) / z)
        log_t = brentq(lambda at: shares_at(at).sum() - 1, log_t, most, xtol=1e-6)
    shares = np.zeros(len(counts))
    shares[seen] = shares_at(log_t)
    shares[gains.argmax()] += 1 - shares.sum()  # What is left goes to a cell that was not seen.
    return shares
