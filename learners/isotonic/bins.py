"""Link fitting in linear time, by pooling scores that are nearly equal."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from learners.isotonic.link import Link
from learners.isotonic.regression import fit_sorted
from learners.isotonic.rows import Rows
from learners.validation import Floats


@dataclass(frozen=True)
class Bins:
    """The occupied bins, in order of score."""

    of_row: NDArray[np.intp]
    scores: Floats  # the mean of each bin
    y: Floats
    weight: Floats

    def link(self, lipschitz: float) -> Link:
        """Fit the link to the bins' means."""
        values = fit_sorted(self.scores, self.y, self.weight, lipschitz)
        return Link(self.scores, np.clip(values, 0, 1))

    def error(self, link: Link) -> float:
        """Return the mean squared error of the rows' 0/1 labels about the link."""
        return float(self.weight @ (self.y * (1 - self.y) + np.square(self.y - link.values)))

    def best_bound(self, bounds: Floats, count: float) -> float:
        """Choose a bound on the slope by Mallows' estimate of the error on new rows.

        A fit has one degree of freedom, and one more for each gap where neither constraint binds.
        """
        errors = np.empty(len(bounds))
        freedom = np.empty(len(bounds))
        for k, bound in enumerate(bounds):
            link = self.link(bound)
            used = np.diff(link.values) / (bound * np.diff(link.knots))
            errors[k] = self.error(link)
            freedom[k] = 1 + np.count_nonzero((used > 1e-6) & (used < 1 - 1e-6))
        # Mallows has 2; 3 leans to the smoother link, which places the boundary better.
        risks = errors + 3 * errors.min() * freedom / count
        return float(bounds[np.argmax(risks <= risks.min() + 1e-12)])


class Grid:
    """Bins for scores of variance 1: narrowest at the median, and reaching to infinity."""

    def __init__(self, rows: Rows, scores: Floats) -> None:
        self.rows = rows
        self._positive_weight = rows.weight * rows.y
        # Irrational levels, so that rounding in the running weight cannot pick another row.
        levels = np.array([0.25, 0.5, 0.75]) + 1e-9 * np.pi
        low, self._median, high = np.quantile(
            scores, levels, weights=rows.weight, method="inverted_cdf"
        )
        #: The spread of the bulk of the scores: 1 if they are normal, less with heavy tails.
        self.bulk = float(min((high - low) / 1.35, 1.0)) if high - low > 1e-9 else 1.0
        self._per_side = int(np.clip(4 * np.sqrt(rows.count), 512, 8192))

    def pool(self, scores: Floats) -> Bins:
        """Pool the rows by ``scores``."""
        position = scores - self._median
        position /= np.abs(position) + self.bulk
        position *= self._per_side
        position += self._per_side + 0.5
        index = position.astype(np.intp)
        weight = np.asarray(np.bincount(index, self.rows.weight), dtype=np.float64)
        occupied = weight > 0
        weight = weight[occupied]
        return Bins(
            of_row=(np.cumsum(occupied) - 1)[index],
            scores=np.bincount(index, self.rows.weight * scores)[occupied] / weight,
            y=np.bincount(index, self._positive_weight)[occupied] / weight,
            weight=weight,
        )
