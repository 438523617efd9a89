"""The assumption of a limit on the rate of noise: the worst case, joined with sampling error."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from numbers import Real
from typing import Any

import numpy as np
from scipy.optimize import brentq
from scipy.special import ndtr, ndtri

from learners.guarantees.ranks import rank_samples
from learners.guarantees.result import Interval
from learners.guarantees.rows import Rows
from learners.guarantees.sampling import Sample, linear, lower_limit, upper_limit
from learners.guarantees.worst_cases import MaxRate, MeanRate
from learners.validation import Floats

WorstCase = MaxRate | MeanRate

_NUDGE = 1e-7


class LimitedRate:
    """``name`` is ``"max_rate"`` or ``"mean_rate"``."""

    def __init__(self, name: str, rate: Any) -> None:
        if not isinstance(rate, Real) or isinstance(rate, bool):
            raise TypeError(f"{name} must be a number, got {rate!r}; write 20% as 0.2")
        share = float(rate)
        if not 0 <= share < 1:
            raise ValueError(f"{name} must be at least 0 and below 1, got {rate}; write 20% as 0.2")
        self._name = name
        self._worst: WorstCase
        if name == "max_rate":
            self._worst = MaxRate(share)
            self.assumed = (
                f"no row's label is wrong with a chance above {100 * share:g}%, whatever its "
                "features and its true class"
            )
        else:
            self._worst = MeanRate(share)
            self.assumed = (
                f"their source gets at most {100 * share:g}% of labels wrong, on any rows"
            )

    def statement(self, rows: Rows) -> str:
        """Refuses a metric that has none."""
        asked = f"metric={rows.metric!r}"
        if rows.metric != "accuracy" and rows.is_difference:
            raise self._no_theorem(f"a difference in {asked}")
        if rows.metric != "accuracy" and len(rows.classes) > 2:
            raise self._no_theorem(f"{asked} of {len(rows.classes)} classes")
        subject = "accuracy_difference" if rows.is_difference else rows.metric.removeprefix("roc_")
        return f"{subject}-{self._name}".replace("_", "-")

    def interval(self, rows: Rows, z: float) -> Interval:
        if rows.is_difference:
            return _difference(self._worst, rows, z)
        by_metric = {"accuracy": _accuracy, "balanced_accuracy": _balanced, "roc_auc": _auc}
        return by_metric[rows.metric](self._worst, rows, z)

    def _no_theorem(self, subject: str) -> ValueError:
        return ValueError(
            f"no theorem here bounds {subject} from {self._name}; pass noise_matrix= or trusted= "
            "instead, or use metric='accuracy'"
        )


def _accuracy(worst: WorstCase, rows: Rows, z: float) -> Interval:
    hits = np.count_nonzero(rows.given == rows.predictions[0])
    sample = Sample(np.eye(2), np.array([hits, len(rows.given) - hits], dtype=np.float64))
    right, wrong = (lower_limit(linear(each), [sample], z) for each in np.eye(2))
    return Interval(worst.least_accuracy(right), 1 - worst.least_accuracy(wrong), sample.means[0])


def _difference(worst: WorstCase, rows: Rows, z: float) -> Interval:
    differ = rows.predictions[0] != rows.predictions[1]
    u, v = (np.count_nonzero(differ & (each == rows.given)) for each in rows.predictions)
    d, n = np.count_nonzero(differ), len(differ)
    # The gaps are affine in (u, v, d), so each is a mean over these four kinds of row.
    gaps = np.array(
        [worst.greatest_gaps(*kind) for kind in [(1, 0, 1), (0, 1, 1), (0, 0, 1), (0, 0, 0)]]
    )
    # The worst noise can make all three tight, so they share the chance of an error.
    stricter = -ndtri(ndtr(-z) / 3)

    def greatest(ahead: int, behind: int) -> float:
        sample = Sample(gaps, np.array([ahead, behind, d - u - v, n - d], dtype=np.float64))
        return min(upper_limit(linear(each), [sample], stricter) for each in np.eye(3))

    return Interval(-greatest(int(v), int(u)), greatest(int(u), int(v)), (u - v) / n)


def _balanced(worst: WorstCase, rows: Rows, z: float) -> Interval:
    counts = np.bincount(2 * rows.predictions[0] + rows.given, minlength=4).astype(np.float64)
    tn, fn, fp, tp = counts
    # What each of those adds to the shares tp, tn and q.
    values = np.array([[0.0, 1, 0], [0, 0, 0], [0, 0, 1], [1, 0, 1]])
    # The bound stops tp and tn at 0. Where both are there, chance can raise either or both, and
    # the statistic is a mixture of chi-squares with one degree of freedom and with two.
    stricter = brentq(lambda at: ndtr(-at) + np.exp(-(at**2) / 2) / 4 - ndtr(-z), z, z + 1)
    low, of_opposite = (
        _least(worst.least_balanced, Sample(values, each), stricter)
        for each in (counts, np.array([fp, tp, tn, fn]))
    )
    return Interval(low, 1 - of_opposite, (tp / (tp + fn) + tn / (tn + fp)) / 2)


def _auc(worst: WorstCase, rows: Rows, z: float) -> Interval:
    (ranks,) = rank_samples([rows.given], rows.predictions)
    sample = replace(ranks, values=ranks.values[:, [0, -1]])
    lead, pi_bar = sample.means
    low = _least(worst.least_auc, sample, z)
    of_opposite = _least(worst.least_auc, replace(sample, values=sample.values * [-1, 1]), z)
    return Interval(low, 1 - of_opposite, 0.5 + lead / (2 * pi_bar * (1 - pi_bar)))


def _least(candidates: Callable[..., Floats], sample: Sample, z: float) -> float:
    """Each candidate gets its own limit: one that is not the least can have a wider margin."""

    def with_slope(which: int, means: Floats) -> tuple[float, Floats]:
        value = candidates(*means)[which]
        nudged = [candidates(*point)[which] for point in means + _NUDGE * np.eye(len(means))]
        return value, (np.array(nudged) - value) / _NUDGE

    count = len(candidates(*sample.means))
    return min(lower_limit(partial(with_slope, which), [sample], z) for which in range(count))
