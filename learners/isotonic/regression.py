"""Isotonic regression, with and without a bound on the slope."""

from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import isotonic_regression

from learners.validation import Floats, check_vector, check_weights

_LEAST_WEIGHT = 1e-200
# Sums of larger targets can overflow, so those are divided by a power of two.
_LARGEST_TARGET, _SHRINK = 2.0**960, 2.0**64


def pav(scores: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Floats:
    """Fit the non-decreasing function of ``scores`` nearest to ``y`` in squared error.

    Parameters
    ----------
    scores : array-like of shape (n,)
        In any order. Rows with equal scores are pooled and get one value.
    y : array-like of shape (n,)
        Real targets.
    sample_weight : array-like of shape (n,), optional
        Non-negative. A row of weight zero has no influence: its value is interpolated between
        its neighbours', or is the end value if its score lies outside theirs.

    Returns
    -------
    ndarray of shape (n,)
        The fitted values, in input order.

    References
    ----------
    Ayer, Brunk, Ewing, Reid and Silverman, "An empirical distribution function for sampling
    with incomplete information", 1955.
    """
    return lpav(scores, y, np.inf, sample_weight)


def lpav(
    scores: ArrayLike,
    y: ArrayLike,
    lipschitz: float = 1.0,
    sample_weight: ArrayLike | None = None,
) -> Floats:
    """Fit the nearest non-decreasing function of ``scores`` with slope at most ``lipschitz``.

    The answer is exact up to rounding, and takes ``O(n log n)`` time on every input. The first
    call after installation compiles the solver, which is then cached on disk.

    Parameters
    ----------
    scores : array-like of shape (n,)
        In any order. Rows with equal scores are pooled and get one value.
    y : array-like of shape (n,)
        Real targets.
    lipschitz : float, default 1.0
        The greatest slope. 0 gives the weighted mean, and ``inf`` gives :func:`pav`.
    sample_weight : array-like of shape (n,), optional
        Non-negative. A row of weight zero has no influence: its value is interpolated between
        its neighbours', or is the end value if its score lies outside theirs.

    Returns
    -------
    ndarray of shape (n,)
        The fitted values, in input order.

    References
    ----------
    Kakade, Kalai, Kanade and Shamir, "Efficient learning of generalized linear and single index
    models with isotonic regression", 2011, pose the problem.
    """
    lipschitz = check_lipschitz(lipschitz)
    scores = check_vector("scores", scores)
    y = check_vector("y", y, len(scores))
    if max(y.max(), -y.min()) > _LARGEST_TARGET:
        return lpav(scores, y / _SHRINK, lipschitz / _SHRINK, sample_weight) * _SHRINK
    if sample_weight is None:
        return _fit_rows(scores, y, np.ones(len(y)), lipschitz)
    weight = check_weights(sample_weight, len(scores))
    kept = weight > 0
    weight = _relative_weights(weight)
    if kept.all():
        return _fit_rows(scores, y, weight, lipschitz)
    fitted = _fit_rows(scores[kept], y[kept], weight[kept], lipschitz)
    knots, first = np.unique(scores[kept], return_index=True)
    return _interpolate(scores, knots, fitted[first])


def _interpolate(points: Floats, knots: Floats, values: Floats) -> Floats:
    """Do ``np.interp`` without forming a slope, which overflows between very close knots."""
    points = np.clip(points, knots[0], knots[-1])
    left = np.searchsorted(knots, points, side="right") - 1
    right = np.minimum(left + 1, len(knots) - 1)
    low, high = knots[left], knots[right]
    # Halving is exact for large numbers, and keeps their differences finite.
    unit = np.where((low < -1) | (high > 1), 0.5, 1.0)
    gap = unit * high - unit * low
    share = (unit * points - unit * low) / np.where(gap > 0, gap, 1)
    return values[left] + share * (values[right] - values[left])


def check_lipschitz(lipschitz: Any) -> float:
    """Return a bound on a slope: a number from 0 to infinity."""
    if not isinstance(lipschitz, Real):
        raise TypeError(f"lipschitz must be a number, got {lipschitz!r}")
    if not float(lipschitz) >= 0:
        raise ValueError(f"lipschitz must be 0 or more, got {lipschitz}; use inf for no bound")
    return float(lipschitz)


def _relative_weights(weight: Floats) -> Floats:
    """Scale positive weights so that their sums cannot overflow, nor their products vanish."""
    return np.maximum(weight / weight.max(), _LEAST_WEIGHT)


def _fit_rows(scores: Floats, y: Floats, weight: Floats, lipschitz: float) -> Floats:
    if not np.count_nonzero(scores[:-1] >= scores[1:]):
        return fit_sorted(scores, y, weight, lipschitz)
    order = scores.argsort()
    scores, y, weight = scores[order], y[order], weight[order]
    is_start = np.ones(len(scores), dtype=bool)
    np.not_equal(scores[1:], scores[:-1], out=is_start[1:])
    (starts,) = is_start.nonzero()
    pooled = fit_sorted(scores[starts], *pool_runs(starts, y, weight), lipschitz)
    return spread_runs(pooled, starts, order)


def spread_runs(values: Floats, starts: np.ndarray, order: np.ndarray) -> Floats:
    """Give each row its run's value, and undo the sorting by ``order``."""
    if len(starts) < len(order):
        values = np.repeat(values, np.diff(starts, append=len(order)))
    unsorted = np.empty(len(order))
    unsorted[order] = values
    return unsorted


def pool_runs(starts: np.ndarray, y: Floats, weight: Floats) -> tuple[Floats, Floats]:
    """Return each run's weighted mean of ``y`` and total weight."""
    if len(starts) == len(y):
        return y, weight
    total = np.add.reduceat(weight, starts)
    return np.add.reduceat(weight * y, starts) / total, total


def fit_sorted(scores: Floats, y: Floats, weight: Floats, lipschitz: float) -> Floats:
    """Do :func:`lpav` on increasing scores, with positive weights of moderate size."""
    if lipschitz == np.inf:
        return isotonic_regression(y, weights=weight).x
    low, high = float(y[y.argmin()]), float(y[y.argmax()])
    if low == high or lipschitz == 0:
        return np.full(len(y), np.average(y, weights=weight))

    from learners.isotonic.lpav_kernel import solve_chain  # Numba is slow to import.

    if max(high - low, float(scores[-1]) - float(scores[0])) == np.inf:
        return 2 * fit_sorted(scores / 2, y / 2, weight, lipschitz)
    scores = np.ascontiguousarray(scores)
    if (low, high) == (0, 1):
        return solve_chain(scores, np.ascontiguousarray(y), weight, lipschitz)
    span = high - low
    return low + span * solve_chain(scores, (y - low) / span, weight, lipschitz / span)
