"""What `clean_score` and `clean_difference` return."""

from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from math import ceil, floor
from typing import NamedTuple

from learners.guarantees.rows import METRICS, Rows


class Interval(NamedTuple):
    """Its numbers may still lie outside the metric's range."""

    low: float
    high: float
    estimate: float


@dataclass(frozen=True)
class Guarantee:
    """An interval for a score on true labels. Printing it shows ``sentence``.

    Attributes
    ----------
    low, high : float
    estimate : float
        Under ``max_rate`` and ``mean_rate`` nothing singles out a value, and this is the score on
        the noisy labels.
    statement : str
        The name of the entry of ``theorems.catalogue`` that has the formula.
    sentence : str
        The interval, and all that it assumes.
    """

    low: float
    high: float
    estimate: float
    statement: str
    sentence: str = field(repr=False)

    def __str__(self) -> str:
        return self.sentence


def guarantee(
    interval: Interval, rows: Rows, confidence: float, assumed: str, statement: str
) -> Guarantee:
    estimate = _clipped(interval.estimate, rows)
    # An estimate out of range takes its margin along, or the interval could shrink to a point.
    moved = estimate - interval.estimate
    low = _clipped(interval.low + min(moved, 0), rows)
    high = _clipped(interval.high + max(moved, 0), rows)

    subject, models = f"the {METRICS[rows.metric]} on true labels", "the model"
    if rows.is_difference:
        subject, models = f"{subject} of the first model, less that of the other,", "either model"
    sentence = (
        f"With {100 * confidence:.10g}% confidence, {subject} is between "
        f"{_rounded(low, floor)} and {_rounded(high, ceil)}, if the "
        f"{len(rows.given):,} rows are independent draws that played no part in making {models}, "
        f"and {assumed} ({statement})."
    )
    return Guarantee(low, high, min(max(estimate, low), high), statement, sentence)


def _clipped(value: float, rows: Rows) -> float:
    return float(min(max(value, rows.least_score), 1))


def _rounded(value: float, outwards: Callable[[Fraction], int]) -> str:
    return f"{outwards(1000 * Fraction(f'{value:.12f}')) / 1000:.3f}"
