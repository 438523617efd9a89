"""The value of a term on a distribution with many atoms, in floating point.

It follows ``kernel/evaluate.py``. A condition is 1 or 0, and whatever has no value is NaN. Each
instance and class in reach has an axis, and is taken a block at a time so that memory stays small.
"""

import math
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce
from itertools import repeat
from typing import Any

import numpy as np

from theorems.engine import limits
from theorems.engine.numeric.cloud import LARGEST, Array
from theorems.kernel.reals import Undecided
from theorems.kernel.rejection import require
from theorems.kernel.terms import (
    Apply,
    Average,
    Binder,
    BoundVariable,
    Number,
    Sort,
    Term,
    Unknown,
    Variable,
    is_whole,
    unfold,
)
from theorems.language.shapes import is_loop, is_over_reals

BLOCK = 2**15
COMPARISONS = {
    "<": np.less,
    "<=": np.less_equal,
    "==": np.equal,
    "!=": np.not_equal,
    ">=": np.greater_equal,
    ">": np.greater,
}
TOTAL = {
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
JOINED_BY = {
    "sum": np.add,
    "prod": np.multiply,
    "max": np.maximum,
    "any": np.maximum,
    "min": np.minimum,
    "all": np.minimum,
}
Values = Any  # A number, or an array that broadcasts against the axes of its scope.
Count = Term | None  # What a variable ranges over: so many classes, or else the atoms.


@dataclass(frozen=True)
class Scope:
    """Where the variables stand. The newest has the first axis."""

    free: Mapping[str, Values] = field(default_factory=dict)
    bound: tuple[Values, ...] = ()
    shape: tuple[int, ...] = ()
    instances: int = 0
    known: dict[Term, Values] = field(default_factory=dict)
    ranges: dict[object, Any] = field(default_factory=dict)  # For a subclass that bounds errors.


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
    over_the_reals
        Decides a closed statement about all real numbers.
    places
        The atom or the class of each free variable that is fixed. It has no axis.
    choices
        The formulas of a function that also takes instances or classes. Its array says which
        holds where.
    """

    weights: Array
    arrays: Mapping[str, Array]
    formulas: Mapping[str, Term] = field(default_factory=dict)
    over_the_reals: Callable[[Term], bool] | None = None
    places: Mapping[str, int] = field(default_factory=dict)
    choices: Mapping[str, Sequence[Term]] = field(default_factory=dict)
    _closed: Scope = field(default_factory=Scope)

    def table(self, term: Term) -> Array:
        """With an axis for each free instance, and then for each free class."""
        counts = list(axes_in(term, self.places).values())
        self._require_few(counts.count(None))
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
            return float(self._value(term, Scope(at)))

    def first_failure(self, statement: Term) -> dict[str, int] | None:
        """A place where it has no value or is false, with no allowance for rounding."""
        with np.errstate(all="ignore"):
            for places, scope in self._placements(statement):
                for at in self._places_where(self._value(statement, scope) != 1, places, scope):
                    return at
        return None

    def _places_where(
        self, chosen: Values, places: Sequence[Values], scope: Scope
    ) -> Iterator[dict[str, int]]:
        for found in np.argwhere(np.broadcast_to(chosen, scope.shape).T):
            at = (int(each.flat[i]) for each, i in zip(places, found, strict=True))
            yield dict(zip(scope.free, at, strict=True))

    def _placements(self, term: Term) -> Iterator[tuple[Sequence[Values], Scope]]:
        axes = axes_in(term, self.places)
        for block in self._blocks(Scope(), list(axes.values())):
            free = dict(zip(axes, block.bound, strict=True))
            yield block.bound, Scope(free, (), block.shape, block.instances)

    def _blocks(self, scope: Scope, counts: Sequence[Count]) -> Iterator[Scope]:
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
            inner = Scope(scope.free, (*scope.bound, places), shape, instances)
            yield from self._blocks(inner, counts[1:])

    def _size(self, count: Count) -> int:
        size = len(self.weights) if count is None else self._value(count, self._closed)
        require(size >= 1 and size % 1 == 0, "a count is not a whole number from 1 up")
        return int(size)

    def _require_few(self, instances: int) -> None:
        atoms = len(self.weights)
        if instances > 1 and atoms**instances > limits.MOST_TUPLES:
            most = math.floor(limits.MOST_TUPLES ** (1 / instances) + 1e-9)
            raise Undecided(
                f"a formula ranges over {instances} instances at once, which is too slow on "
                f"{atoms:,} atoms; pass at most {most:,}"
            )

    def _home(self, term: Term, scope: Scope) -> Scope:
        """The scope that keeps what is known of the term. A closed one is worked out once."""
        return scope if term.reach or axes_in(term, self.places) else self._closed

    def _value(self, term: Term, scope: Scope) -> Values:
        scope = self._home(term, scope)
        if term not in scope.known:
            scope.known[term] = self._computed(term, scope)
        return scope.known[term]

    def _computed(self, term: Term, scope: Scope) -> Values:
        if term.sort is Sort.CONDITION:
            return self._condition(term, scope, hope=None)
        match term:
            case Apply():
                return self._applied(term, scope)
            case Number(value):
                return np.float64(value) if abs(value) < LARGEST else np.float64(np.nan)
            case BoundVariable(index):
                return scope.bound[-1 - index]
            case Variable(name, sort) if sort is not Sort.NUMBER:
                return self.places[name] if name in self.places else scope.free[name]
            case Variable() | Unknown(numbers=()):
                return self._looked_up(term, scope, self.arrays[term.name])
            case Unknown():
                arguments = tuple(self._value(each, scope) for each in term.numbers)
                value = self._by_formula(
                    term, scope, lambda f: self._value(f, Scope(bound=arguments))
                )
                # The formula may leave out an argument that has no value.
                return value + 0 * sum(arguments)
            case Average():
                return self._averages(term, scope, lambda inner: [self._value(term.body, inner)])[0]
            case Binder(_, Sort.CLASS):
                return self._reduced(term, scope, lambda inner: self._value(term.body, inner))
        raise Undecided(f"a {type(term).__name__} has no value in floating point")

    def _looked_up(self, term: Term, scope: Scope, array: Array) -> Values:
        """The numbers of the array that stand at the term's instances and classes."""
        if not isinstance(term, Unknown):
            return array[()]
        if term.takes == (Sort.INSTANCE,):
            return array.take(self._value(term.operands[0], scope))
        places = (*term.at, *term.subscripts) if term.is_tabulated else term.places
        return array[tuple(np.asarray(self._value(each, scope), np.intp) for each in places)]

    def _by_formula(self, term: Unknown, scope: Scope, of: Callable[[Term], Values]) -> Values:
        """What is made ``of`` the formula that holds at each place."""
        if not term.places:
            return of(self.formulas[term.name])
        chosen = self._looked_up(term, scope, self.arrays[term.name])
        result: Values = 0.0
        for position in np.unique(chosen):
            result = np.where(chosen == position, of(self.choices[term.name][position]), result)
        return result

    def _averages(
        self, average: Average, scope: Scope, bodies: Callable[[Scope], Sequence[Values]]
    ) -> list[Values]:
        """The weights are added up as the values are, so that a sure event has chance just 1."""
        totals: Iterable[Values] = repeat(np.float64(0))
        mass = np.float64(0)
        axes = tuple(range(average.draws))
        for inner in self._blocks(scope, [None] * average.draws):
            weight = math.prod(self.weights.take(at) for at in inner.bound[len(scope.bound) :])
            sums = (np.sum(weight * body, axes) for body in bodies(inner))
            totals = list(map(np.add, totals, sums))
            mass = mass + np.sum(weight, axes)
        return [total / mass for total in totals]

    def _reduced(self, binder: Binder, scope: Scope, body: Callable[[Scope], Values]) -> Values:
        blocks = self._blocks(scope, [binder.count])
        parts = (self._joined(binder, inner, body(inner)) for inner in blocks)
        return reduce(JOINED_BY[binder.reduction], parts)

    def _joined(self, binder: Binder, inner: Scope, body: Values) -> Values:
        """The reduction over one block of the binder's variable."""
        return JOINED_BY[binder.reduction].reduce(np.broadcast_arrays(body, inner.bound[-1])[0])

    def _applied(self, term: Apply, scope: Scope) -> Values:
        if averages := _as_covariance(term):
            return self._covariance(*averages, scope)
        values = [self._value(operand, scope) for operand in term.operands]
        if term.op in TOTAL:
            return TOTAL[term.op](*values)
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
                return self._power(self._base(term, scope), b, is_whole(term.operands[1]))
        if (definition := unfold(term)) is term:
            raise Undecided(f"{term.op!r} has no value in floating point")
        return self._value(definition, scope)

    def _covariance(self, joint: Average, first: Term, second: Term, scope: Scope) -> Values:
        """About the means, as the difference of two averages loses digits if those are large."""

        def centred(mean: Term, inner: Scope) -> Values:
            return self._value(mean.operands[0], inner) - self._value(mean, scope)

        (value,) = self._averages(
            joint, scope, lambda at: [centred(first, at) * centred(second, at)]
        )
        return value

    def _base(self, power: Apply, scope: Scope) -> Values:
        return self._value(power.operands[0], scope)

    def _power(self, base: Values, exponent: Values, fixed_and_whole: bool) -> Values:
        if fixed_and_whole:
            has_value = (base != 0) | (exponent >= 0)
        else:
            has_value = (base > 0) | ((base == 0) & (exponent > 0))
        # NumPy gives 1 for NaN**0 and for 1**NaN.
        return np.where(has_value & ~np.isnan(base + exponent), base**exponent, np.nan)

    def _condition(self, term: Term, scope: Scope, hope: bool | None) -> Values:
        """``hope`` is the truth value that would help the whole statement, if one would."""
        if term.op in COMPARISONS:
            return self._compared(term, scope, hope)
        if is_over_reals(term):
            if self.over_the_reals is None:
                raise Undecided("floats cannot settle a statement about all real numbers")
            return np.float64(self.over_the_reals(term))
        if is_loop(term):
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

    def _compared(self, comparison: Term, scope: Scope, hope: bool | None) -> Values:
        """A subclass that allows for rounding leans towards the ``hope``."""
        left, right = (self._value(operand, scope) for operand in comparison.operands)
        difference = left - right
        return np.where(np.isfinite(difference), COMPARISONS[comparison.op](difference, 0), np.nan)


def axes_in(term: Term, fixed: Container[str]) -> dict[str, Count]:
    """What each free instance ranges over, and then each free class, unless it is ``fixed``."""
    free = dict.fromkeys(term.instances) | {each.name: each.count for each in term.classes}
    return {name: count for name, count in free.items() if name not in fixed}


def _as_covariance(term: Term) -> tuple[Average, Term, Term] | None:
    """For ``E(a*b) - E(a)*E(b)`` or ``E(a**2) - E(a)**2``: its first average, and the others."""
    match term:
        case Apply("-", (Average(draws, body) as joint, Apply("*" | "**", operands) as apart)):
            is_square = apart.op == "**" and operands[1] == Number(2)
            means = operands[:1] * 2 if is_square else operands
            if all(isinstance(each, Average) and each.draws == draws for each in means):
                inside = (each.operands[0] if each in means else each for each in operands)
                if (is_square or apart.op == "*") and body == Apply(apart.op, *inside):
                    return joint, means[0], means[1]
    return None
