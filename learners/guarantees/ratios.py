"""An interval for a metric that the assumption pins down: a mean of ratios, one for each class."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from learners.guarantees.result import Interval
from learners.guarantees.rows import Rows
from learners.guarantees.sampling import Sample, lower_limit, upper_limit
from learners.validation import Floats

# A ratio has no limits if its denominator is within z standard errors of 0, and poor ones near it.
_CLEARANCE = 1.25


@dataclass(frozen=True)
class MeanOfRatios:
    """The means are numerators, and then shares of labels that ``inverse`` makes denominators.

    A ratio that is not ``measured`` counts as 0.
    """

    inverse: Floats
    measured: NDArray[np.bool_]

    @classmethod
    def of(cls, samples: Sequence[Sample], inverse: Floats, z: float) -> "MeanOfRatios":
        """Measures the classes that the samples show to occur."""
        _, shares = _parts(np.sum([sample.means for sample in samples], axis=0), inverse)
        _, variance = _errors(samples, inverse)
        return cls(inverse, shares > _CLEARANCE * z * np.sqrt(variance) + 1e-12)

    def __call__(self, means: Floats) -> tuple[float, Floats]:
        hits, shares = _parts(means, self.inverse)
        if (shares[self.measured] <= 0).any():
            return np.nan, np.zeros_like(means)
        weight = np.divide(1, shares, out=np.zeros_like(shares), where=self.measured)
        slope = np.append(weight, -self.inverse @ (hits * weight**2))
        return float(np.mean(hits * weight)), slope / len(hits)


def ratio_interval(
    rows: Rows, ratios: MeanOfRatios, samples: Sequence[Sample], z: float
) -> Interval:
    """A class that is too rare to measure is allowed any ratio."""
    offset, least, most = 0.0, rows.least_score, 1.0
    if rows.metric == "roc_auc":
        offset, least, most = (0.0, -2.0, 2.0) if rows.is_difference else (0.5, -1.0, 1.0)
    means = np.sum([sample.means for sample in samples], axis=0)
    hits, shares = _parts(means, ratios.inverse)
    guesses = np.divide(hits, shares, out=np.full(len(hits), (least + most) / 2), where=shares > 0)
    estimate = np.where(ratios.measured, guesses, np.clip(guesses, least, most)).mean()

    unmeasured = 1 - ratios.measured.mean()
    bias = _bias(ratios, samples, means) if rows.metric == "balanced_accuracy" else 0.0
    low = lower_limit(ratios, samples, z) + unmeasured * least - max(bias, 0)
    high = upper_limit(ratios, samples, z) + unmeasured * most - min(bias, 0)
    return Interval(offset + low, offset + high, offset + estimate)


def _parts(means: Floats, inverse: Floats) -> tuple[Floats, Floats]:
    return means[: len(inverse)], means[len(inverse) :] @ inverse


def _errors(samples: Sequence[Sample], inverse: Floats) -> tuple[Floats, Floats]:
    """Return each denominator's covariance with its numerator, and its variance."""
    n = len(inverse)
    with_shares = np.sum([sample.covariance[:, n:] for sample in samples], axis=0) @ inverse
    return with_shares[:n].diagonal(), np.maximum((inverse * with_shares[n:]).sum(axis=0), 0)


def _bias(ratios: MeanOfRatios, samples: Sequence[Sample], means: Floats) -> float:
    """By Beale's estimator. Over many classes the errors average out, and the biases do not."""
    hits, shares = (each[ratios.measured] for each in _parts(means, ratios.inverse))
    covariance, variance = (each[ratios.measured] for each in _errors(samples, ratios.inverse))
    unbiased = (hits * shares + covariance) / (shares**2 + variance)
    return float(np.sum(hits / shares - unbiased)) / len(ratios.inverse)
