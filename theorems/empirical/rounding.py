"""Conditions in floats that allow for rounding, by interval arithmetic.

Each number that was passed stands for a narrow range around it. Carried through a term, the ranges
show how far rounding can have moved its value, even where large parts cancel.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, reduce
from itertools import product
from typing import NamedTuple

import numpy as np

from theorems.empirical.case_data import PRECISIONS, Array, Precision
from theorems.engine.numeric.rows import COMPARISONS, JOINED_BY, TOTAL, Rows, Scope, Values
from theorems.kernel.binding import applied
from theorems.kernel.evaluate import At
from theorems.kernel.reals import Undecided
from theorems.kernel.terms import (
    Apply,
    Average,
    Binder,
    Sort,
    Term,
    Unknown,
    Variable,
    is_whole,
    unfold,
)
from theorems.language.shapes import is_entry

OF_AN_OPERATION = 1e-15  # Its relative error in float64, with room to spare.
ALWAYS_A_TIE = PRECISIONS[8].relative  # Sides this close, for their size, need no ranges.
# The exact truth of a comparison, given where its free and its bound variables stand.
Settle = Callable[[Term, At, tuple[int, ...]], bool]
_CONTINUOUS = {op: TOTAL[op] for op in TOTAL.keys() - {"sign"}} | {
    "/": np.divide,
    "log": np.log,
    "**": np.power,
}


class Range(NamedTuple):
    """The least and the greatest that a value might be without rounding."""

    low: Values
    high: Values


@dataclass(frozen=True, kw_only=True)
class RoundedRows(Rows):
    """Rows on which a statement fails only by more than rounding can explain.

    Sides whose ranges overlap count as equal where that helps the statement, as for ``<=``. Where
    it does not, as for ``<``, no allowance can tell a true tie from a false one, and `failure` asks
    for the exact answer.
    """

    precisions: Mapping[str, Precision]  # Of each array.
    weight_precision: Precision
    _settle: Settle | None = None
    _array_errors: dict[str, Array] = field(default_factory=dict)

    def failure(self, statement: Term, settle: Settle) -> dict[str, int] | None:
        """The first place where it has no value or is false. Each stage is slower than the last."""
        settling = replace(self, _settle=settle)
        with np.errstate(all="ignore"):
            for places, scope in self._placements(statement):
                if np.all(self._condition(statement, scope, hope=None) == 1):
                    continue
                failed = self._condition(statement, scope, hope=True) != 1
                for at in self._places_where(failed, places, scope):
                    if settling._condition(statement, Scope(at), hope=True) != 1:
                        return at
        return None

    def _compared(self, comparison: Term, scope: Scope, hope: bool | None) -> Values:
        holds = super()._compared(comparison, scope, hope)
        if hope is None:
            return holds
        if hope != COMPARISONS[comparison.op](0, 0):
            return self._settled(comparison, scope, holds)
        left, right = (self._value(side, scope) for side in comparison.operands)
        missed = holds == (not hope)
        tied = abs(left - right) <= ALWAYS_A_TIE * np.maximum(abs(left), abs(right))
        if np.any(missed & ~tied):
            tied = tied | self._may_be_tied(comparison, scope)
        return np.where(missed & tied, hope, holds)

    def _settled(self, comparison: Term, scope: Scope, holds: Values) -> Values:
        """Where exact arithmetic has no answer either, that of the floats stands."""
        if self._settle is None:
            return holds
        doubtful = self._may_be_tied(comparison, scope) & ~np.isnan(holds)
        doubtful, holds, *bound = np.broadcast_arrays(doubtful, holds, *scope.bound)
        holds = holds.copy()
        with suppress(Undecided):
            for place in map(tuple, np.argwhere(doubtful)):
                variables = tuple(int(each[place]) for each in bound)
                holds[place] = self._settle(comparison, scope.free, variables)
        return holds

    def _may_be_tied(self, comparison: Term, scope: Scope) -> Values:
        left, right = (self._range(side, scope) for side in comparison.operands)
        return (left.low <= right.high) & (right.low <= left.high)

    def _base(self, power: Apply, scope: Scope) -> Values:
        """A root of what may be 0 but for rounding has a value."""
        base = super()._base(power, scope)
        if is_whole(power.operands[1]) or not np.any(base < 0):
            return base
        return np.where((base < 0) & (self._range(power.operands[0], scope).high >= 0), 0, base)

    def _range(self, term: Term, scope: Scope) -> Range:
        scope = self._home(term, scope)
        if term not in scope.ranges:
            value = self._value(term, scope)
            # After an overflow an end may be NaN, and the value then takes its place.
            low, high = self._inherited(term, scope)
            own = OF_AN_OPERATION * abs(value)
            scope.ranges[term] = Range(np.fmin(low - own, value), np.fmax(high + own, value))
        return scope.ranges[term]

    def _inherited(self, term: Term, scope: Scope) -> Range:
        """The range that follows from those of the term's parts."""
        value = self._value(term, scope)
        match term:
            case Variable(_, Sort.NUMBER) | Unknown(numbers=(), count=None):
                error = self._looked_up(term, scope, self._errors(term))
                return Range(value - error, value + error)
            case Unknown(numbers=numbers) if numbers:
                of = cache(lambda formula: self._range(applied(formula, numbers), scope))
                low = self._by_formula(term, scope, lambda formula: of(formula)[0])
                return Range(low, self._by_formula(term, scope, lambda formula: of(formula)[1]))
            case Average():
                return self._range_of_average(term, scope)
            case Binder("prod", Sort.CLASS):
                return self._range_of_product(term, scope)
            case Binder(_, Sort.CLASS):
                return self._range_over_classes(term, scope)
            case Apply("if", (condition, *branches)):
                is_first = self._value(condition, scope) == 1
                ends = zip(*(self._range(each, scope) for each in branches), strict=True)
                return Range(*(np.where(is_first, *each) for each in ends))
            case Apply(op) if op in _CONTINUOUS and (op != "**" or unfold(term) is term):
                at_points = [_CONTINUOUS[op](*each) for each in self._extreme_points(term, scope)]
                return Range(reduce(np.fmin, at_points), reduce(np.fmax, at_points))
            case Apply() if unfold(term) is not term:
                return self._range(unfold(term), scope)
        return Range(value, value)

    def _extreme_points(self, term: Apply, scope: Scope) -> Iterator[tuple[Values, ...]]:
        """The operands at which the operation may be least or greatest."""
        ends: list[tuple[Values, ...]] = [self._range(each, scope) for each in term.operands]
        last = self._value(term.operands[-1], scope)
        if term.op in ("/", "log"):
            # A range that reached the pole would be endless, and would excuse anything.
            ends[-1] = tuple(np.where(end / last < 1 / 2, last / 2, end) for end in ends[-1])
        if term.op in ("abs", "**"):
            ends[0] = (*ends[0], np.clip(0, *ends[0]))
        if term.op == "**":
            ends[1] = (last,)
        return product(*ends)

    def _range_of_average(self, average: Average, scope: Scope) -> Range:
        of_weights = average.draws * self.weight_precision.relative

        def ends(inner: Scope) -> Range:
            low, high = self._range(average.body, inner)
            return Range(low - of_weights * abs(low), high + of_weights * abs(high))

        return Range(*self._averages(average, scope, ends))

    def _range_over_classes(self, over: Binder, scope: Scope) -> Range:
        blocks = [
            [self._joined(over, inner, end) for end in self._range(over.body, inner)]
            for inner in self._blocks(scope, [over.count])
        ]
        return Range(*(reduce(JOINED_BY[over.reduction], end) for end in zip(*blocks, strict=True)))

    def _range_of_product(self, over: Binder, scope: Scope) -> Range:
        def widest(inner: Scope) -> Values:
            factor, (low, high) = self._value(over.body, inner), self._range(over.body, inner)
            return abs(factor) + np.maximum(high - factor, factor - low)

        value = self._value(over, scope)
        error = self._reduced(over, scope, widest) - abs(value)
        return Range(value - error, value + error)

    def _errors(self, term: Variable | Unknown) -> Array:
        """How far each number of the term's array may be from the one that it stands for."""
        if term.name not in self._array_errors:
            size, precision = abs(self.arrays[term.name]), self.precisions[term.name]
            errors = precision.relative * size + precision.smallest
            if is_entry(term):
                # Linear algebra leaves dust where a matrix or a row should hold 0.
                largest = size.max(tuple(range(len(term.at), size.ndim)), keepdims=True)
                errors += np.minimum(size, precision.dust * largest)
            self._array_errors[term.name] = np.asarray(errors)
        return self._array_errors[term.name]
