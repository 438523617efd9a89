"""The value of a term on a distribution with many atoms, in floating point.

It follows ``kernel/evaluate.py``. A condition is 1 or 0, and whatever has no value is NaN. Each
instance and class in reach has an axis, and is taken a block at a time so that memory stays small.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce
from typing import Any

import numpy as np

from theorems.engine.numeric.cloud import LARGEST, Array
from theorems.kernel.reals import Undecided
from theorems.kernel.rejection import require
from theorems.kernel.terms import (
    Apply,
    Average,
    BoundVariable,
    Classifier,
    Entry,
    Function,
    Number,
    Over,
    Quantified,
    Sort,
    Term,
    Unknown,
    Variable,
    is_whole,
    unfold,
)

BLOCK = 2**15
MOST_TUPLES = 10**8  # Of two instances or more.
_COMPARISONS = {
    "<": np.less,
    "<=": np.less_equal,
    "==": np.equal,
    "!=": np.not_equal,
    ">=": np.greater_equal,
    ">": np.greater,
}
_TOTAL = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "neg": np.negative,
    "exp": np.exp,
    "abs": np.abs,
    "sign": np.sign,
    "min": np.minimum,
    "max": np.maximum,
}
_JOINED_BY = {
    "sum": np.add,
    "max": np.maximum,
    "any": np.maximum,
    "min": np.minimum,
    "all": np.minimum,
}
Values = Any  # A number, or an array that broadcasts against the axes of its scope.
Count = Term | None  # What a variable ranges over: so many classes, or else the atoms.


@dataclass(frozen=True)
class _Scope:
    """Where the variables stand. The newest has the first axis."""

    free: Mapping[str, Values] = field(default_factory=dict)
    bound: tuple[Values, ...] = ()
    shape: tuple[int, ...] = ()
    instances: int = 0
    known: dict[Term, Values] = field(default_factory=dict)


@dataclass(frozen=True)
class Rows:
    """A distribution, as arrays.

    Attributes
    ----------
    weights
        They need not sum to 1.
    arrays
        An axis for each subscript. A function of the instance has that of the atoms first.
    formulas
        For the unknown functions of numbers, as in a witness.
    rounding
        Numbers this close, relative to the larger or to 1, may be equal but for rounding.
    over_the_reals
        Decides a closed statement about all real numbers.
    """

    weights: Array
    arrays: Mapping[str, Array]
    formulas: Mapping[str, Term] = field(default_factory=dict)
    rounding: float = 0
    over_the_reals: Callable[[Term], bool] | None = None
    _closed: _Scope = field(default_factory=_Scope)

    def table(self, term: Term) -> Array:
        """With an axis for each free instance, and then for each free class."""
        counts = _counts(term)
        self._require_few(len(term.instances))
        table = np.empty([self._size(count) for count in counts])
        with np.errstate(all="ignore"):
            for places, scope in self._placements(term):
                table[tuple(slice(each.flat[0], each.flat[-1] + 1) for each in places)] = (
                    np.broadcast_to(self._value(term, scope), scope.shape).T
                )
        return table

    def value(self, term: Term, at: Mapping[str, int]) -> float:
        """At one place for each free instance and class."""
        with np.errstate(all="ignore"):
            return float(self._value(term, _Scope(at)))

    def first_failure(self, statement: Term) -> dict[str, int] | None:
        """A place where it has no value, or is false by more than rounding can explain."""
        with np.errstate(all="ignore"):
            for places, scope in self._placements(statement):
                failed = self._condition(statement, scope, hope=True) != 1
                if np.any(failed):
                    first = np.argwhere(np.broadcast_to(failed, scope.shape).T)[0]
                    at = (int(each.flat[i]) for each, i in zip(places, first, strict=True))
                    return dict(zip(scope.free, at, strict=True))
        return None

    def _placements(self, term: Term) -> Iterator[tuple[Sequence[Values], _Scope]]:
        names = (*term.instances, *(each.name for each in term.classes))
        for block in self._blocks(_Scope(), _counts(term)):
            free = dict(zip(names, block.bound, strict=True))
            yield block.bound, _Scope(free, (), block.shape, block.instances)

    def _blocks(self, scope: _Scope, counts: Sequence[Count]) -> Iterator[_Scope]:
        """Scopes that bind so many more variables, and together give them every value."""
        if not counts:
            yield scope
            return
        self._require_few(scope.instances + counts.count(None))
        size, step = self._size(counts[0]), max(1, BLOCK // math.prod(scope.shape))
        instances = scope.instances + (counts[0] is None)
        for start in range(0, size, step):
            places = np.arange(start, min(start + step, size)).reshape(-1, *[1] * len(scope.shape))
            shape = (len(places), *scope.shape)
            inner = _Scope(scope.free, (*scope.bound, places), shape, instances)
            yield from self._blocks(inner, counts[1:])

    def _size(self, count: Count) -> int:
        size = len(self.weights) if count is None else self._value(count, self._closed)
        require(size >= 1 and size % 1 == 0, "a count is not a whole number from 1 up")
        return int(size)

    def _require_few(self, instances: int) -> None:
        atoms = len(self.weights)
        if instances > 1 and atoms**instances > MOST_TUPLES:
            most = math.floor(MOST_TUPLES ** (1 / instances) + 1e-9)
            raise Undecided(
                f"a formula ranges over {instances} instances at once, which is too slow on "
                f"{atoms:,} atoms; pass at most {most:,}"
            )

    def _value(self, term: Term, scope: _Scope) -> Values:
        if not (term.reach or term.instances or term.classes):
            scope = self._closed
        if term not in scope.known:
            scope.known[term] = self._computed(term, scope)
        return scope.known[term]

    def _computed(self, term: Term, scope: _Scope) -> Values:
        if term.sort is Sort.CONDITION:
            return self._condition(term, scope, hope=None)
        match term:
            case Apply():
                return self._applied(term, scope)
            case Number(value):
                return np.float64(value) if abs(value) < LARGEST else np.float64(np.nan)
            case BoundVariable(index):
                return scope.bound[-1 - index]
            case Variable(name, sort):
                return self.arrays[name][()] if sort is Sort.NUMBER else scope.free[name]
            case Function(name, (at,)) | Classifier(name, (at,)):
                return self.arrays[name].take(self._value(at, scope))
            case Entry():
                places = (self._value(each, scope) for each in (*term.at, *term.subscripts))
                return self.arrays[term.name][tuple(np.asarray(each, np.intp) for each in places)]
            case Unknown(name, operands):
                arguments = tuple(self._value(each, scope) for each in operands)
                value = self._value(self.formulas[name], _Scope(bound=arguments))
                # The formula may leave out an argument that has no value.
                return value + 0 * sum(arguments)
            case Average():
                return self._average(term, scope)
            case Over():
                return self._reduced(term, scope, lambda inner: self._value(term.body, inner))
        raise Undecided(f"a {type(term).__name__} has no value in floating point")

    def _average(self, average: Average, scope: _Scope) -> Values:
        """The weights are added up as the values are, so that a sure event has chance just 1."""
        total = mass = np.float64(0)
        axes = tuple(range(average.draws))
        for inner in self._blocks(scope, [None] * average.draws):
            weight = math.prod(self.weights.take(at) for at in inner.bound[len(scope.bound) :])
            total = total + np.sum(weight * self._value(average.body, inner), axes)
            mass = mass + np.sum(weight, axes)
        return total / mass

    def _reduced(
        self, binder: Over | Quantified, scope: _Scope, body: Callable[[_Scope], Values]
    ) -> Values:
        join = _JOINED_BY[binder.reduction]
        parts = (
            join.reduce(np.broadcast_arrays(body(inner), inner.bound[-1])[0])
            for inner in self._blocks(scope, [binder.count])
        )
        return reduce(join, parts)

    def _applied(self, term: Apply, scope: _Scope) -> Values:
        values = [self._value(operand, scope) for operand in term.operands]
        if term.op in _TOTAL:
            return _TOTAL[term.op](*values)
        a, b = values[0], values[-1]
        match term.op:
            case "ind":
                return a
            case "if":
                return np.where(a == 1, values[1], np.where(a == 0, b, np.nan))
            case "/":
                return a / np.where(b == 0, np.nan, b)
            case "log":
                return np.log(np.where(a > 0, a, np.nan))
            case "**":
                return self._power(a, b, fixed_and_whole=is_whole(term.operands[1]))
        if (definition := unfold(term)) is term:
            raise Undecided(f"{term.op!r} has no value in floating point")
        return self._value(definition, scope)

    def _power(self, base: Values, exponent: Values, fixed_and_whole: bool) -> Values:
        if fixed_and_whole:
            has_value = (base != 0) | (exponent >= 0)
        else:
            base = np.where((base < 0) & (base >= -self.rounding), 0, base)
            has_value = (base > 0) | ((base == 0) & (exponent > 0))
        # NumPy gives 1 for NaN**0 and for 1**NaN.
        return np.where(has_value & ~np.isnan(base + exponent), base**exponent, np.nan)

    def _condition(self, term: Term, scope: _Scope, hope: bool | None) -> Values:
        """Numbers within rounding count as equal wherever that gives the truth hoped for."""
        if term.op in _COMPARISONS:
            return self._compared(term, scope, hope)
        if isinstance(term, Quantified) and term.ranges_over is Sort.NUMBER:
            if self.over_the_reals is None:
                raise Undecided("floats cannot settle a statement about all real numbers")
            return np.float64(self.over_the_reals(term))
        if isinstance(term, Over | Quantified):
            return self._reduced(term, scope, lambda inner: self._condition(term.body, inner, hope))
        opposite = None if hope is None else not hope
        if term.op == "not":
            return 1 - self._condition(term.operands[0], scope, opposite)
        if term.op == "iff":
            both = np.minimum(*(self._condition(each, scope, hope) for each in term.operands))
            either = np.maximum(*(self._condition(each, scope, opposite) for each in term.operands))
            return np.maximum(both, 1 - either)
        if term.op not in ("and", "or"):
            return self._condition(unfold(term), scope, hope)
        unsettled = np.float64(term.op == "and")
        result: Values = unsettled
        for operand in term.operands:
            result = np.where(result == unsettled, self._condition(operand, scope, hope), result)
        return result

    def _compared(self, comparison: Term, scope: _Scope, hope: bool | None) -> Values:
        left, right = (self._value(operand, scope) for operand in comparison.operands)
        compare, difference = _COMPARISONS[comparison.op], left - right
        holds = compare(difference, 0)
        if hope == compare(0, 0) and np.any(holds != hope):
            size = np.maximum(np.maximum(abs(left), abs(right)), 1)
            holds = np.where(abs(difference) <= self.rounding * size, hope, holds)
        return np.where(np.isfinite(difference), holds, np.nan)


def _counts(term: Term) -> list[Count]:
    return [*[None] * len(term.instances), *(each.count for each in term.classes)]
