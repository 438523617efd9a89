"""The worst clean scores that a limit on the noise allows, with no sampling error.

These are the catalogue's formulas. Where one has the unknown clean base rate ``pi``, a method
returns its values at the few rates that can be worst. A value below 0 stands for 0.

``tp`` and ``tn`` are the shares of rows on which the model and the given label both say positive,
and both negative. ``q`` is the share on which the model says positive, and ``pi_bar`` that on which
the label does. For ``lead``, see `learners.guarantees.ranks`.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from learners.validation import Floats

_RAREST = 1e-9  # Both classes occur.


@dataclass(frozen=True)
class MeanRate:
    """At most a share ``rate`` of the labels is wrong."""

    rate: float

    def least_accuracy(self, noisy: float) -> float:
        return noisy - self.rate

    def greatest_gaps(self, u: float, v: float, d: float) -> Floats:
        """Limits on one model's lead over another, of which the least is sharp.

        They differ on a share d. On u only the first has the label, and on v only the second.
        """
        return np.array([d, u + self.rate, u - v + 2 * self.rate])

    def least_balanced(self, tp: float, tn: float, q: float) -> Floats:
        m, pi_bar = self.rate, tp + 1 - q - tn
        if m >= tp + tn:
            return np.zeros(3)
        # Every wrong label is one that the model agrees with, so tp and tn limit their kinds.
        lowest, highest = pi_bar + m - 2 * min(m, tp), pi_bar - m + 2 * min(m, tn)
        return _over_base_rates(lambda pi: tp - (m + pi_bar - pi) / 2 - pi * q, lowest, highest)

    def least_auc(self, lead: float, pi_bar: float) -> Floats:
        m = self.rate
        return _over_base_rates(
            lambda pi: lead - m + (m**2 + (pi - pi_bar) ** 2) / 2, pi_bar - m, pi_bar + m
        )


@dataclass(frozen=True)
class MaxRate:
    """No row's label is wrong with a chance above ``rate``. The methods are as in `MeanRate`."""

    rate: float

    def least_accuracy(self, noisy: float) -> float:
        return (noisy - self.rate) / (1 - self.rate)

    def greatest_gaps(self, u: float, v: float, d: float) -> Floats:
        return np.array([d, u / (1 - self.rate), (u - v + self.rate * d) / (1 - self.rate)])

    def least_balanced(self, tp: float, tn: float, q: float) -> Floats:
        R = self.rate
        least_tp = max(0, (tp - R * q) / (1 - R))
        least_tn = max(0, (tn - R * (1 - q)) / (1 - R))
        pi = np.clip(least_tp + 1 - q - least_tn, _RAREST, 1 - _RAREST)
        return np.array([(least_tp / pi + least_tn / (1 - pi)) / 2])

    def least_auc(self, lead: float, pi_bar: float) -> Floats:
        R = self.rate
        if R < _RAREST:  # The formula divides by R. The weaker assumption costs nothing here.
            return MeanRate(R).least_auc(lead, pi_bar)

        def least_lead(pi: Floats) -> Floats:
            excess = pi_bar - (1 - R) * pi
            return (lead - excess * (R - excess) / R) / (1 - R)

        return _over_base_rates(least_lead, (pi_bar - R) / (1 - R), pi_bar / (1 - R))


def _over_base_rates(lead: Callable[[Floats], Floats], lowest: float, highest: float) -> Floats:
    """Return ``1/2 + lead(pi)/(2*pi*(1 - pi))`` at both ends, and where it could be flat.

    As ``lead`` is quadratic, this is a constant plus ``(lead(0)/odds + lead(1)*odds)/2``.
    """
    at_0, at_1 = np.sqrt(np.abs(lead(np.array([0.0, 1.0])))) + _RAREST
    flat = min(max(at_0 / (at_0 + at_1), lowest), highest)
    pi = np.clip([lowest, flat, highest], _RAREST, 1 - _RAREST)
    return 0.5 + lead(pi) / (2 * pi * (1 - pi))
