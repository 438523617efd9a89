"""The assumption that the true labels of a random subset are known.

The trusted rows give the score. All rows give the noisy score, and so tell how lucky the trusted
ones were: a control variate, with the weight that leaves the least variance.
"""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from learners.guarantees.cells import samples_of
from learners.guarantees.contradictions import refuse_chosen_rows
from learners.guarantees.labels import as_column
from learners.guarantees.ratios import MeanOfRatios, ratio_interval
from learners.guarantees.result import Interval
from learners.guarantees.rows import Rows
from learners.guarantees.sampling import Sample
from learners.noise_matrix.checks import Indices
from learners.validation import Floats


def check_trusted(trusted: Any, n_rows: int) -> tuple[Indices, NDArray[Any]]:
    """Return the positions of the trusted rows, and their labels."""
    if not isinstance(trusted, tuple | list) or len(trusted) != 2:
        raise TypeError(
            f"trusted must be a pair (rows, labels), got a {type(trusted).__name__}; "
            "pass the positions of the rows, and their true labels"
        )
    positions = np.asarray(trusted[0])
    if positions.dtype == bool and positions.shape == (n_rows,):
        positions = np.flatnonzero(positions)
    if not positions.size:
        raise ValueError("trusted has no rows; pass at least one, or another assumption")
    if positions.ndim != 1 or positions.dtype.kind not in "iu":
        raise TypeError(
            f"trusted[0] holds {positions.dtype} in the shape {positions.shape}; pass a vector of "
            f"positions, or a mask of length {n_rows}"
        )
    distinct, repeats = np.unique(positions, return_counts=True)
    if outside := distinct[(distinct < 0) | (distinct >= n_rows)].tolist():
        raise ValueError(
            f"trusted[0] has the row {outside[0]}; pass positions from 0 to {n_rows - 1}, "
            "and not the values of an index"
        )
    if repeats.max() > 1:
        raise ValueError(
            f"trusted[0] repeats the row {distinct[repeats.argmax()]}; draw without replacement"
        )
    return positions.astype(np.intp), as_column("trusted[1]", trusted[1], len(positions))


class TrustedRows:
    """The rows at ``positions`` were drawn at random, and ``truth`` has their classes."""

    def __init__(self, positions: Indices, truth: Indices) -> None:
        self._positions, self._truth = positions, truth
        self.assumed = (
            f"the {len(positions):,} trusted rows were picked from them at random and have their "
            "true labels; the noise may be of any kind"
        )

    def statement(self, rows: Rows) -> str:
        return "trusted-rows"

    def interval(self, rows: Rows, z: float) -> Interval:
        refuse_chosen_rows(rows, self._positions)
        truth = self._truth
        if rows.metric == "accuracy":
            rows, truth = _with_three_classes(rows, self._positions, truth)
        identity = np.eye(len(rows.classes))
        to_classes = np.eye(1) if rows.metric == "accuracy" else identity

        trusted = rows.subset(self._positions)
        true, seen = samples_of(trusted, [truth, trusted.given], identity)
        alone = MeanOfRatios.of([true], to_classes, z)
        _, slope = alone(true.means)
        is_other = np.ones(len(rows.given), dtype=bool)
        is_other[self._positions] = False
        weight = is_other.mean() * best_weight(
            true.values @ slope, seen.values @ slope, true.counts
        )
        if weight == 0:
            return ratio_interval(rows, alone, [true], z)

        others = rows.subset(is_other)
        (noisy,) = samples_of(others, [others.given], identity)
        samples = [
            Sample(true.values - weight * seen.values, true.counts),
            Sample(weight * noisy.values, noisy.counts),
        ]
        measured = alone.measured & MeanOfRatios.of(samples, to_classes, z).measured
        return ratio_interval(rows, MeanOfRatios(to_classes, measured), samples, z)


def best_weight(gain: Floats, seen: Floats, counts: Floats) -> float:
    """Return the w in [0, 1] for which ``gain - w*seen`` varies least."""
    covariance = np.cov(gain, seen, aweights=counts, bias=True)
    if covariance[1, 1] < 1e-20:
        return 0.0
    return float(np.clip(covariance[0, 1] / covariance[1, 1], 0, 1))


def _with_three_classes(rows: Rows, positions: Indices, truth: Indices) -> tuple[Rows, Indices]:
    """Accuracy asks only whether a label is the first model's, the last one's or neither's."""

    def renamed(label: Indices, of: Rows) -> Indices:
        first, last = of.predictions[0], of.predictions[-1]
        return (label != first) * (1 + (label != last).astype(np.int8))

    predictions = tuple(renamed(each, rows) for each in rows.predictions)
    fewer = replace(
        rows, classes=[0, 1, 2], given=renamed(rows.given, rows), predictions=predictions
    )
    return fewer, renamed(truth, rows.subset(positions))
