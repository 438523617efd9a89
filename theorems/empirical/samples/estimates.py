"""Statements that rest on drawn samples, and fail only where the data contradict them.

Each average over drawn samples has a confidence interval, and interval arithmetic carries those to
the comparisons. Unless some interval misses its average, a true statement holds.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, reduce
from math import prod
from typing import Self

import numpy as np

from theorems.empirical.rounding import Range
from theorems.empirical.samples import intervals
from theorems.empirical.samples.confidence import least_chance, least_mean
from theorems.empirical.samples.rows import SampledRows, chain, is_inside_samples
from theorems.engine.numeric.rows import Scope, Values, axes_in
from theorems.kernel.binding import applied
from theorems.kernel.reals import Undecided
from theorems.kernel.terms import (
    ONE,
    SIGNS,
    ZERO,
    Apply,
    Average,
    Binder,
    Sort,
    Term,
    Unknown,
)
from theorems.language.errors import quote
from theorems.language.printer import text
from theorems.language.shapes import is_learner, is_over_samples

ROOM = 1e-9  # For rounding in the ends of a term, as a share of their size.


@dataclass(frozen=True, kw_only=True)
class EstimatedRows(SampledRows):
    rate: float = 0  # The chance that one end of one interval misses.
    _estimated: dict[Term, bool] = field(default_factory=dict)
    _all_ends: dict[Term, Range] = field(default_factory=dict)

    def at_rate(self, term: Term, rate: float) -> Self:
        """Rows on which all the intervals in the term hold together, but for this chance."""
        ends = 2 * max(1, sum(self._places_of_intervals(term, ())))
        return replace(self, rate=rate / ends, _closed=Scope(known=self._closed.known))

    def is_estimated(self, term: Term) -> bool:
        if term not in self._estimated:
            binders = filter(is_over_samples, term.parts)
            self._estimated[term] = any(map(self.is_drawn, binders))
        return self._estimated[term]

    def interval(self, term: Term) -> Range:
        """Each end is as `table` gives it."""
        ends = np.empty((2, *map(self._size, axes_in(term, self.places).values())))
        with np.errstate(all="ignore"):
            for places, scope in self._placements(term):
                block = tuple(slice(each.flat[0], each.flat[-1] + 1) for each in places)
                for side, end in enumerate(self._bounds(term, scope)):
                    ends[side, ...][block] = np.broadcast_to(end, scope.shape).T
        return Range(*ends)

    def _places_of_intervals(self, term: Term, around: Sequence[int]) -> Iterator[int]:
        """How many each average has. ``around`` is how many values each bound variable takes."""
        if not self.is_estimated(term):
            return
        if is_over_samples(term) and self.is_drawn(term):
            if term.reduction == "E":
                free = prod(map(self._size, axes_in(term, self.places).values()))
                yield free * prod(around[-1 - index] for index, _, _ in term.dangling)
            binders = chain(term)
            inside = [*around, *[self.source.sampling.repeats] * len(binders)]
            yield from self._places_of_intervals(binders[-1].body, inside)
            return
        size = self._size(term.count) if isinstance(term, Binder) else 0
        values = self.source.kinds**size if is_over_samples(term) else size
        for operand in term.operands:
            yield from self._places_of_intervals(operand, [*around, *[values] * term.binds])

    def _compared(self, comparison: Term, scope: Scope, hope: bool | None) -> Values:
        if hope is None or not self.is_estimated(comparison):
            return super()._compared(comparison, scope, hope)
        left, right = (self._bounds(each, scope) for each in comparison.operands)
        least, most = left.low - right.high, left.high - right.low
        may_be = {-1: least < 0, 0: (least <= 0) & (most >= 0), 1: most > 0}
        helping = [sign for sign in may_be if (sign in SIGNS[comparison.op]) == hope]
        if not is_inside_samples(scope):
            for sign, end in ((1, least), (-1, most)):
                if sign not in helping and np.isinf(end).any() and self._is_unbounded(comparison):
                    raise Undecided(self._why_endless(comparison))
        helps = reduce(np.logical_or, (may_be[sign] for sign in helping))
        return np.where(np.isnan(least) | np.isnan(most), np.nan, helps == hope)

    def _is_unbounded(self, term: Term) -> bool:
        """Otherwise an endless interval is bad luck, as with a condition that was never drawn."""
        averages = (each for each in term.parts if is_over_samples(each) and each.op == "E over")
        return any(self.is_drawn(e) and np.isinf(self._ends(e.body)).any() for e in averages)

    def _why_endless(self, comparison: Term) -> str:
        learners = (p.name for p in comparison.parts if is_learner(p) and not p.count)
        for name in (e for e in learners if not np.isfinite(self.learners[e].ends).all()):
            return (
                f"no bound on {name} is known, so no number of samples could contradict an "
                f'average of it; pass Sampling(within={{"{name}": (0, 1)}}) with its range'
            )
        return (
            f"no bound is known on what {quote(text(comparison))} averages, so no number of "
            "samples could contradict it; bound that with min and max, or state a probability"
        )

    def _bounds(self, term: Term, scope: Scope) -> Range:
        """Those of a condition are 0 or 1."""
        if not self.is_estimated(term):
            if term.sort is Sort.NUMBER and not is_inside_samples(scope):
                return self._range(term, scope)
            return Range(self._value(term, scope), self._value(term, scope))
        scope = self._home(term, scope)
        if (key := ("bounds", term)) not in scope.ranges:
            scope.ranges[key] = self._estimate(term, scope)
        return Range(*scope.ranges[key])

    def _estimate(self, term: Term, scope: Scope) -> Range:
        if term.sort is Sort.CONDITION:
            return Range(*(self._condition(term, scope, hope) for hope in (False, True)))
        match term:
            case Apply():
                return intervals.of_operation(term, lambda part: self._bounds(part, scope))
            case Unknown(numbers=numbers):
                of = cache(lambda formula: self._bounds(applied(formula, numbers), scope))
                low = self._by_formula(term, scope, lambda formula: of(formula)[0])
                return Range(low, self._by_formula(term, scope, lambda formula: of(formula)[1]))
            case Average():
                return Range(*self._averages(term, scope, lambda at: self._bounds(term.body, at)))
            case Binder(_, Sort.SAMPLE) if self.is_drawn(term):
                return self._confidence(term, scope)
            case Binder(_, Sort.SAMPLE):
                return Range(*self._means(term, scope, self._bounds))
        assert isinstance(term, Binder)
        each_class = (
            Range(*ends)
            for inner in self._blocks(scope, [term.count])
            for ends in zip(
                *np.broadcast_arrays(*self._bounds(term.body, inner), inner.bound[-1])[:2],
                strict=True,
            )
        )
        return reduce(lambda a, b: intervals.joined(term.reduction, a, b), each_class)

    def _confidence(self, average: Binder, scope: Scope) -> Range:
        repeats, body = self.source.sampling.repeats, chain(average)[-1].body
        if _is_zero_or_one(body):
            low, high = (np.rint(e * repeats) for e in self._means(average, scope, self._bounds))
            misses = least_chance(repeats - high, repeats, self.rate)
            return Range(least_chance(low, repeats, self.rate), 1 - misses)
        ends = self._ends(body)
        least, most = ends.low - ROOM * abs(ends.low), ends.high + ROOM * abs(ends.high)

        def moments(body: Term, inner: Scope) -> list[Values]:
            low, high = (np.clip(each, least, most) for each in self._bounds(body, inner))
            above = low - least if np.isfinite(least) else np.where(np.isnan(low), np.nan, 0)
            below = most - high if np.isfinite(most) else np.where(np.isnan(high), np.nan, 0)
            return [above, above**2, below, below**2]

        sums = [each * repeats for each in self._means(average, scope, moments)]
        above, below = (least_mean(sums[i], sums[i + 1], repeats, self.rate) for i in (0, 2))
        return Range(least + above, most - below)

    def _ends(self, term: Term) -> Range:
        """A range that holds on every sample, drawn or not, and wherever the variables stand."""
        if term not in self._all_ends:
            low, high = self._widest(term)
            self._all_ends[term] = Range(np.fmax(low, -np.inf), np.fmin(high, np.inf))
        return self._all_ends[term]

    def _widest(self, term: Term) -> Range:
        if not (term.reach or axes_in(term, self.places) or self.is_estimated(term)):
            return Range(self._value(term, self._closed), self._value(term, self._closed))
        if term.sort is Sort.CLASS:
            return Range(0, self._size(term.count) - 1)
        match term:
            case Apply() if term.sort is Sort.NUMBER:
                return intervals.of_operation(term, self._ends)
            case Binder(reduction, Sort.CLASS, body) if term.sort is Sort.NUMBER:
                return intervals.repeated(reduction, self._ends(body), self._size(term.count))
            case Binder("E", _, body):
                return self._ends(body)
            case Unknown(name) if is_learner(term):
                return self.learners[name].ends
            case Unknown(name, numbers=()):
                return Range(self.arrays[name].min(), self.arrays[name].max())
            case Unknown(name, numbers=numbers):
                formulas = self.choices[name] if term.places else [self.formulas[name]]
                return intervals.hull(*(self._ends(applied(each, numbers)) for each in formulas))
        return Range(0, 1)  # A condition, or a coin.


def _is_zero_or_one(term: Term) -> bool:
    if term.op in ("if", "*", "prod over"):
        return all(map(_is_zero_or_one, term.operands[term.op == "if" :]))
    return term.op == "ind" or term in (ZERO, ONE)
