"""Tries thousands of cases at once in floating point, and confirms exactly what it finds."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cached_property

import numpy as np

from theorems.engine.findings import Example
from theorems.engine.numeric.cloud import Array
from theorems.engine.numeric.region import Region
from theorems.engine.refute.layout import Layout, Point
from theorems.engine.refute.target import Sought, Target
from theorems.kernel.evaluate import Undefined
from theorems.kernel.logic import negation, normal
from theorems.kernel.reals import Undecided
from theorems.kernel.terms import Apply
from theorems.language.exact import just_below, tidy

POINTS = 512
REACH = 2.5
DENOMINATORS = (1, 2, 4, 10, 20, 100, 1000)
SIMPLE_GRIDS = 3  # The first of those.
SIGNIFICANT_DIGITS = (2, 4, 8, 16)
TRIES_FOR_A_ROUNDING = 3


class FloatSearch:
    """On one number of atoms. ``start`` is a valid case, in case it finds none by itself."""

    def __init__(self, layout: Layout, seed: int, start: Example | None) -> None:
        self._layout, self._start = layout, start
        hypotheses = Target(layout.conjecture, Sought.EXAMPLE_OF_THE_HYPOTHESES).formulas(layout)
        random = np.random.default_rng([abs(seed), layout.size])
        self._region = Region(hypotheses, layout.variables, random, REACH)
        self._steps_taken = 0

    @cached_property
    def _inside(self) -> Array:
        if self._start is None:
            return self._region.sample(POINTS)
        atoms = [i % self._start.size for i in range(self._layout.size)]
        point = self._layout.point(self._start, atoms)
        return self._region.sample(POINTS, lambda each: just_below(point[each]))

    def counterexample(self, steps: int) -> Example | None:
        """The most coarsely rounded one that exact evaluation confirms."""
        if steps <= self._steps_taken or not self._inside.shape[1]:
            return None
        self._steps_taken, region, conjecture = steps, self._region, self._layout.conjecture
        shown = self._layout.everywhere(conjecture.show, up_to_symmetry=True)
        failure = normal(Apply("or", *map(negation, shown)))
        starts = self._inside[:, np.resize(np.arange(self._inside.shape[1]), POINTS)]
        target = Target(conjecture, Sought.COUNTEREXAMPLE)
        found = region.climb(starts, failure, steps)
        for fineness, rounded in enumerate(_ever_finer(found)) if found.shape[1] else ():
            near = rounded.astype(float)
            still = (region.gap(near) == 0) & (region.cloud(near).gap(failure) == 0)
            plainest = sorted(rounded.T[still], key=lambda point: sum(map(abs, point)))
            for example in filter(None, map(self._exact, plainest[:TRIES_FOR_A_ROUNDING])):
                # Algebra on a tie can take for ever, unless the numbers are simple.
                if witness := target.judge(example, with_algebra=fineness < SIMPLE_GRIDS):
                    return witness
        return None

    def likely_cases(self) -> Iterator[Example]:
        """Distributions with rational values that meet the hypotheses in floating point."""
        left = self._inside
        for digits in SIGNIFICANT_DIGITS[1:]:
            rounded = _to_digits(left, digits)
            still = self._region.gap(rounded.astype(float)) == 0
            yield from filter(None, map(self._exact, rounded.T[still]))
            left = left[:, ~still]

    def _exact(self, free: np.ndarray) -> Example | None:
        """The values that the equations fix are worked out from the free ones."""
        layout = self._layout
        point: Point = dict.fromkeys(layout.variables, Fraction(0))
        point |= dict(zip(self._region.free, free, strict=True))
        with suppress(Undefined, Undecided):
            for unknown, formula in self._region.formulas.items():
                point[unknown] = tidy(layout.value(formula, point))
            return layout.example(point)
        return None


def _ever_finer(points: Array) -> Iterator[np.ndarray]:
    """The points as fractions: on grids, and then to so many significant digits."""
    for denominator in DENOMINATORS:
        yield np.frompyfunc(lambda x, d: Fraction(round(Fraction(x) * d), d), 2, 1)(
            points, denominator
        )
    for digits in SIGNIFICANT_DIGITS:
        yield _to_digits(points, digits)


def _to_digits(points: Array, digits: int) -> np.ndarray:
    return np.frompyfunc(lambda x: Fraction(f"{x:.{digits - 1}e}"), 1, 1)(points)
