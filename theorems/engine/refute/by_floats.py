"""Falsification by stochastic local search in floating point. A find is confirmed exactly."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property

import numpy as np

from theorems.engine import limits
from theorems.engine.findings import Example
from theorems.engine.numeric.cloud import Array
from theorems.engine.numeric.region import Region
from theorems.engine.refute.layout import Layout, Point
from theorems.engine.refute.target import Sought, Target
from theorems.kernel.logic import negation, normal
from theorems.kernel.terms import Apply
from theorems.language.exact import just_below


class FloatSearch:
    """The search on one number of atoms. ``start`` is a valid case, should it draw none."""

    def __init__(self, layout: Layout, seed: int, start: Example | None) -> None:
        self._layout, self._start = layout, start
        hypotheses = Target(layout.conjecture, Sought.EXAMPLE_OF_THE_HYPOTHESES).formulas(layout)
        random = np.random.default_rng([abs(seed), layout.size])
        self._region = Region(hypotheses, layout.variables, random, limits.FLOAT_REACH)
        self._steps_taken = 0

    @cached_property
    def _inside(self) -> Array:
        if self._start is None:
            return self._region.sample(limits.FLOAT_POINTS)
        atoms = [i % self._start.size for i in range(self._layout.size)]
        point = self._layout.point(self._start, atoms)
        return self._region.sample(limits.FLOAT_POINTS, lambda each: just_below(point[each]))

    @property
    def has_points(self) -> bool:
        """Whether any that it has drawn meets the hypotheses."""
        return bool(self._inside.shape[1])

    def counterexample(self, steps: int, *, selecting: bool = False) -> Example | None:
        """The most coarsely rounded counterexample that exact evaluation confirms."""
        if steps <= self._steps_taken or not self.has_points:
            return None
        self._steps_taken, region, conjecture = steps, self._region, self._layout.conjecture
        shown = self._layout.everywhere(conjecture.show, up_to_symmetry=True)
        failure = normal(Apply("or", *map(negation, shown)))
        starts = self._inside[:, np.resize(np.arange(self._inside.shape[1]), limits.FLOAT_POINTS)]
        target = Target(conjecture, Sought.COUNTEREXAMPLE)
        found = region.climb(starts, failure, steps, selecting=selecting)
        for fineness, rounded in enumerate(_ever_finer(found)) if found.shape[1] else ():
            near = rounded.astype(float)
            still = (region.gap(near) == 0) & (region.cloud(near).gap(failure) == 0)
            smallest = sorted(rounded.T[still], key=lambda point: sum(map(abs, point)))
            for example in map(self._exact, smallest[: limits.TRIES_FOR_A_ROUNDING]):
                # Algebra on a tie can take for ever, unless the numbers are simple.
                if witness := target.judge(
                    example, with_algebra=fineness < limits.GRIDS_WITH_ALGEBRA
                ):
                    return witness
        return None

    def likely_cases(self) -> Iterator[Example]:
        """Distributions with rational values that meet the hypotheses in floating point."""
        left = self._inside
        for digits in limits.SIGNIFICANT_DIGITS[1:]:
            rounded = _to_digits(left, digits)
            still = self._region.gap(rounded.astype(float)) == 0
            yield from map(self._exact, rounded.T[still])
            left = left[:, ~still]

    def _exact(self, free: np.ndarray) -> Example:
        """The distribution with these free values, and those that the equations then fix."""
        point: Point = dict.fromkeys(self._layout.variables, Fraction(0))
        point |= dict(zip(self._region.free, free, strict=True))
        return self._layout.example(self._layout.repaired(point, self._region.formulas))


def _ever_finer(points: Array) -> Iterator[np.ndarray]:
    """The points as fractions: on grids, and then to so many significant digits."""
    for denominator in limits.ROUNDING_GRIDS:
        yield np.frompyfunc(lambda x, d: Fraction(round(Fraction(x) * d), d), 2, 1)(
            points, denominator
        )
    for digits in limits.SIGNIFICANT_DIGITS:
        yield _to_digits(points, digits)


def _to_digits(points: Array, digits: int) -> np.ndarray:
    return np.frompyfunc(lambda x: Fraction(f"{x:.{digits - 1}e}"), 1, 1)(points)
