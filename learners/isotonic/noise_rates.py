"""Class-conditional noise rates, read off the two ends of the index."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri
from sklearn.utils import check_array

from learners.isotonic.bins import Grid
from learners.isotonic.rows import Rows, labelled_rows
from learners.isotonic.solvers import gauss_newton
from learners.validation import Floats, check_count, explaining_text_columns

# How many standard errors a narrow tail must win by to be preferred to a wide one.
_CAUTION = 4.5
# The index was fitted to these labels, so it can gather a few unflipped rows at an end, beyond
# what standard errors allow for. A tail therefore needs this share of the rows on its side of the
# boundary, or else too many rows for the index to have picked.
_LEAST_SHARE_OF_SIDE = 1 / 3
_ENOUGH_ROWS_A_COLUMN = 100
# About how far choosing the purest tail lowers its share. A one-sided bound adds it back.
_TOO_PURE = 0.01
# Keeps rounding from deciding a choice.
_NEARLY = 1 - 1e-9
# The classes count as separable if at most this share of rows is on the wrong side of the
# boundary. More is allowed where the index falls into two clusters.
_MOST_OVERLAP, _MOST_OVERLAP_OF_CLUSTERS = 0.02, 0.12
# In standard deviations within a side. The halves of one normal distribution are 2.65 apart.
_CLUSTERS_APART = 3.1
# An index with fewer values has gaps whatever the classes are. Its sides must be twice as far
# apart, and with a quarter as many values no gap counts.
_VALUES_TO_SEE_CLUSTERS = 200
# To measure those shares, the smaller side must be worth this many clean rows.
_FEWEST_ROWS, _FEWEST_ROWS_OF_CLUSTERS = 240, 50


@dataclass(frozen=True, kw_only=True)
class NoiseRates:
    """The two rates of class-conditional noise.

    Attributes
    ----------
    neg : float
        The chance that a true negative is flipped.
    pos : float
        The chance that a true positive is flipped.
    """

    neg: float
    pos: float


@dataclass(frozen=True, kw_only=True)
class NoiseRateEstimate(NoiseRates):
    """Estimates of ``neg`` and ``pos``, with their uncertainty.

    Attributes
    ----------
    neg_interval, pos_interval : tuple of two floats
        Confidence intervals, low end first. Both start at 0 unless the classes look separable.
    """

    neg_interval: tuple[float, float]
    pos_interval: tuple[float, float]


def estimate_noise_rates(
    X: ArrayLike,
    y: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    confidence: float = 0.95,
    n_resamples: int = 500,
    random_state: int | np.random.Generator | np.random.RandomState | None = None,
) -> NoiseRateEstimate:
    """Estimate the two rates of class-conditional noise from noisy labels alone.

    The rows are ordered by the held-out index of an :class:`Isotron`. ``neg`` is the share of
    positive labels in a lower tail, and ``pos`` that of negative labels in an upper tail. Each
    tail is the one whose share has the least upper confidence bound, so it adapts to a rare class.
    It must hold a third of the rows on its side of the boundary, or 100 rows for each feature,
    so that a few outlying rows cannot decide it.

    **This assumes that each end of a linear index holds nearly pure rows of one class.** Without
    such rows the rates cannot be identified: overlap between the classes reads as noise, and the
    estimates are too high. So the intervals are two-sided only where the labels show nearly
    separable classes. Elsewhere they run from 0 to an upper bound, which overlap cannot break.

    Parameters
    ----------
    X : array-like or sparse matrix of shape (n, d)
    y : array-like of shape (n,)
        Noisy labels of two classes. The greater label is the positive class.
    sample_weight : array-like of shape (n,), optional
        As in :meth:`Isotron.fit`.
    confidence : float, default 0.95
        The level of the intervals. Two-sided ones come from resampled rows, with the index held
        fixed. One-sided ones end at Wilson's bound for the tail.
    n_resamples : int, default 500
    random_state : int, Generator or RandomState, optional
        Seeds the resampling. The estimates themselves are not random.

    Returns
    -------
    NoiseRateEstimate
        With ``neg``, ``pos``, ``neg_interval`` and ``pos_interval``.

    Warns
    -----
    UserWarning
        If the intervals are one-sided, or if the features say nothing about the labels. In the
        second case the two rates sum to 1.

    References
    ----------
    Menon, van Rooyen and Natarajan, "Learning from binary labels with instance-dependent noise",
    2018, Sections 5.4.1 and 7.3, read the rates from the range of the noisy probability.
    """
    if not isinstance(confidence, Real) or not 0 < float(confidence) < 1:
        raise ValueError(f"confidence must lie between 0 and 1, such as 0.95; got {confidence!r}")
    check_count("n_resamples", n_resamples)
    rng = _generator(random_state)
    with explaining_text_columns(X):
        features = check_array(X, accept_sparse="csr", dtype=np.float64, input_name="X")
    rows, _ = labelled_rows(features, y, sample_weight)
    index, shares = _label_shares(rows, gauss_newton(rows, np.inf, max_iter=100).link_scores)
    enough = _enough_rows(rows)
    neg, pos = _tail_rates(rows.count * shares, enough)
    two_sided = _warn_unless_identified(neg, pos) and _warn_unless_separable(
        index, rows.count * shares, neg, pos
    )
    if two_sided:
        draws = round(min(rows.count, 1e15))
        resamples = (rng.multinomial(draws, shares.ravel()) for _ in range(n_resamples))
        resampled = [_tail_rates(counts.reshape(shares.shape), enough) for counts in resamples]
        lower, upper = np.quantile(resampled, [(1 - confidence) / 2, (1 + confidence) / 2], axis=0)
        # The purest tail is a little too pure, and resampled ones more so. Mirroring undoes that.
        upper = np.clip(2 * np.array([neg, pos]) - lower, upper, 1)
    else:
        flipped, total = np.transpose(_tails(rows.count * shares, enough))
        bound = _wilson_upper(flipped, total, max(ndtri(confidence), 0))
        lower, upper = np.zeros(2), np.minimum(bound + _TOO_PURE, 1)
    low, high = lower.tolist(), upper.tolist()
    return NoiseRateEstimate(
        neg=neg,
        pos=pos,
        neg_interval=(min(low[0], neg), max(high[0], neg)),
        pos_interval=(min(low[1], pos), max(high[1], pos)),
    )


def rates_to_correct(rows: Rows, scores: Floats) -> NoiseRates:
    """Estimate the rates along ``scores``, or return zeros if they cannot be undone."""
    _, shares = _label_shares(rows, scores)
    neg, pos = _tail_rates(rows.count * shares, _enough_rows(rows))
    if _warn_unless_identified(neg, pos):
        return NoiseRates(neg=neg, pos=pos)
    return NoiseRates(neg=0.0, pos=0.0)


def read_rates(given: Any) -> NoiseRates:
    """Check rates that came as a mapping, or as an object with ``neg`` and ``pos``."""
    if isinstance(given, Mapping) and set(given) == {"neg", "pos"}:
        neg, pos = given["neg"], given["pos"]
    elif hasattr(given, "neg") and hasattr(given, "pos"):
        neg, pos = given.neg, given.pos
    else:
        raise ValueError(
            "noise_rates must be None, 'estimate', or named rates such as "
            f"{{'neg': 0.4, 'pos': 0.2}}; got {given!r}"
        )
    for name, rate in (("neg", neg), ("pos", pos)):
        if not isinstance(rate, Real) or not 0 <= float(rate) <= 1:
            raise ValueError(f"{name} in noise_rates must be a number in [0, 1], got {rate!r}")
    if neg + pos >= 1:
        raise ValueError(
            f"neg + pos in noise_rates must stay below 1 to undo the noise, got {neg} + {pos}"
        )
    return NoiseRates(neg=float(neg), pos=float(pos))


def _generator(random_state: Any) -> np.random.Generator:
    if isinstance(random_state, np.random.RandomState):
        random_state = random_state.randint(2**31 - 1)
    try:
        return np.random.default_rng(random_state)
    except (TypeError, ValueError):
        raise ValueError(
            "random_state must be a whole number of at least 0, a generator or None; "
            f"got {random_state!r}"
        ) from None


def _label_shares(rows: Rows, scores: Floats) -> tuple[Floats, Floats]:
    """Return values of the index, and the weight of negative (row 0) and positive labels there."""
    scores = scores / (rows.spread(scores) or 1.0)
    bins = Grid(rows, scores).pool(scores)
    shares = np.maximum(bins.weight * np.array([1 - bins.y, bins.y]), 0)
    return bins.scores, shares / shares.sum()


def _enough_rows(rows: Rows) -> float:
    return float(_ENOUGH_ROWS_A_COLUMN * np.count_nonzero(rows.variances()))


def _tail_rates(counts: Floats, enough: float) -> tuple[float, float]:
    neg, pos = (flipped / max(total, 1e-300) for flipped, total in _tails(counts, enough))
    return neg, pos


def _tails(counts: Floats, enough: float) -> list[tuple[float, float]]:
    """Return the flipped rows and all the rows, of the lower tail and of the upper."""
    negative, positive = counts
    below, above = (min(_LEAST_SHARE_OF_SIDE * side, enough) for side in _sides(counts))
    return [
        _purest_tail(positive, negative, below),
        _purest_tail(negative[::-1], positive[::-1], above),
    ]


def _sides(counts: Floats) -> tuple[float, float]:
    """Count the rows below and above the rising step that fits the labels with least squares."""
    below, positive = np.cumsum(counts.sum(axis=0)), np.cumsum(counts[1])
    share = below / below[-1]
    shortfall = np.maximum(share * positive[-1] - positive, 0)
    gain = shortfall / np.sqrt(np.maximum(share * (1 - share), 1e-300))
    step = np.argmax(gain >= _NEARLY * gain.max())
    return float(below[step]), float(below[-1] - below[step])


def _purest_tail(flipped: Floats, kept: Floats, fewest: float) -> tuple[float, float]:
    """Count the flipped rows and all rows of the prefix with the least bound on its share flipped.

    Only prefixes of at least ``fewest`` rows compete.
    """
    flipped, total = np.cumsum(flipped), np.cumsum(flipped + kept)
    bound = _wilson_upper(flipped, total, _CAUTION)
    end = np.argmin(np.where(total >= _NEARLY * fewest, bound, np.inf))
    return float(flipped[end]), float(total[end])


def _wilson_upper(flipped: Floats, total: Floats, standard_errors: float) -> Floats:
    share, square = flipped / np.maximum(total, 1e-300), standard_errors**2
    margin = standard_errors * np.sqrt(flipped * np.abs(1 - share) + square / 4)
    return (flipped + square / 2 + margin) / np.maximum(total + square, 1e-300)


def _warn_unless_identified(neg: float, pos: float) -> bool:
    identified = neg + pos < 1 - 1e-9
    if not identified:
        warnings.warn(
            f"X says too little about y to tell noise from overlap (neg = {neg:.2f}, "
            f"pos = {pos:.2f}), so no correction is possible; add rows or features",
            stacklevel=3,
        )
    return identified


def _look_separable(index: Floats, counts: Floats, neg: float, pos: float) -> bool:
    """Whether each side of the boundary is about as pure as its tail, by enough rows to tell."""
    total, signal = counts.sum(axis=0), 1 - neg - pos
    below, above = _sides(counts)
    worth = min(below, above) * signal**2
    if worth < _FEWEST_ROWS_OF_CLUSTERS:
        return False
    is_below = np.cumsum(total) * _NEARLY <= below
    disagreeing = counts[1, is_below].sum() + counts[0, ~is_below].sum()
    overlap = (disagreeing - neg * below - pos * above) / signal / total.sum()
    low, high = (np.average(index, weights=total * side) for side in (is_below, ~is_below))
    spread = np.sqrt(np.average((index - np.where(is_below, low, high)) ** 2, weights=total))
    least_gap = _CLUSTERS_APART * spread * (1 if len(index) >= _VALUES_TO_SEE_CLUSTERS else 2)
    if high - low > least_gap and 4 * len(index) >= _VALUES_TO_SEE_CLUSTERS:
        return overlap <= _MOST_OVERLAP_OF_CLUSTERS
    return overlap <= _MOST_OVERLAP and worth >= _FEWEST_ROWS


def _warn_unless_separable(index: Floats, counts: Floats, neg: float, pos: float) -> bool:
    separable = _look_separable(index, counts, neg, pos)
    if not separable:
        warnings.warn(
            "the classes overlap, or rows are too few to show that they do not, so "
            f"neg = {neg:.2f} and pos = {pos:.2f} may be too high and the intervals start at 0; "
            "rely on their upper ends, or add rows or features that part the classes",
            stacklevel=3,
        )
    return separable
