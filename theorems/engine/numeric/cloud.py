"""Running error analysis: the values of terms at many points, with bounds on their rounding."""

from collections.abc import Iterable, Mapping
from functools import reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from theorems.engine.rewriting import basic_parts
from theorems.kernel.logic import OPPOSITE, normal
from theorems.kernel.terms import SIGNS, Apply, Number, Sort, Term, unfold

Array = NDArray[np.float64]
Mask = NDArray[np.bool_]
ROUNDING = 1e-15  # Of one operation, with room to spare.
LARGEST = 10**300
LEAST_GAP = 1e-9  # Of a comparison that fails, however narrowly.


class Floats(NamedTuple):
    value: Array  # NaN where there is none.
    error: Array


def exactly(value: Array) -> Floats:
    return Floats(value, np.zeros_like(value))


def coordinates(terms: Iterable[Term]) -> list[Term]:
    """What the terms are functions of: constants, function values, averages, sums and classes."""
    leaves = (
        part
        for part in basic_parts(terms)
        if not isinstance(part, Apply | Number) or part.op == "ind"
    )
    return [part for part in leaves if part.sort is not Sort.CONDITION]


class Cloud:
    """Points, given as the values of each unknown. Numbers within their errors count as equal."""

    def __init__(self, columns: Mapping[Term, Floats], size: int) -> None:
        self.columns, self.size = dict(columns), size
        self._numbers = dict(columns)
        self._differences: dict[tuple[Term, ...], tuple[Array, Array]] = {}
        self._truths: dict[tuple[Term, bool], Mask] = {}

    def with_column(self, unknown: Term, values: Floats) -> "Cloud":
        cloud = Cloud({**self.columns, unknown: values}, self.size)
        if unknown not in self._numbers:  # Nothing that has been worked out depends on it.
            cloud._numbers |= self._numbers
            cloud._differences |= self._differences
            cloud._truths |= self._truths
        return cloud

    def where(self, kept: Mask) -> "Cloud":
        columns = {
            u: Floats(value[kept], error[kept]) for u, (value, error) in self.columns.items()
        }
        return Cloud(columns, int(kept.sum()))

    def number(self, term: Term) -> Floats:
        with np.errstate(all="ignore"):
            return self._number(term)

    def signs(self, term: Term) -> Array:
        """-1, 0 or 1 at each point, and NaN where the term has no finite value."""
        with np.errstate(all="ignore"):
            return _signs(self._number(term))

    def holds(self, condition: Term) -> Mask:
        with np.errstate(all="ignore"):
            return self._is(condition, True).copy()

    def gap(self, condition: Term, *, relative: bool = False) -> Array:
        """How far a condition in normal form is from holding: 0 if it does, inf if undefined."""
        with np.errstate(all="ignore"):
            return self._gap(condition, relative)

    def _gap(self, condition: Term, relative: bool) -> Array:
        if self._is(condition, True).all():
            return np.zeros(self.size)
        if condition.op not in SIGNS:
            parts = (self._gap(part, relative) for part in condition.operands)
            if condition.op == "and":
                return sum(parts, np.zeros(self.size))
            return reduce(np.minimum, parts, np.full(self.size, np.inf))
        difference, signs = self._difference(condition.operands)
        distance = abs(difference)
        if relative:
            distance = distance / sum(abs(self._number(each).value) for each in condition.operands)
            distance[signs == 0] = 1  # A tie would draw the search in, and is no nearer.
        gaps = np.where(np.isnan(signs), np.inf, distance + LEAST_GAP)
        return np.where(self._is(condition, True), 0, gaps)

    def _difference(self, sides: tuple[Term, ...]) -> tuple[Array, Array]:
        """That of the two sides of a comparison, and its signs."""
        if sides not in self._differences:
            difference = _applied("-", *map(self._number, sides))
            self._differences[sides] = difference.value, _signs(difference)
        return self._differences[sides]

    def _is(self, condition: Term, truth: bool) -> Mask:
        """Where the condition has this truth value. It has neither where it is undefined."""
        if (condition, truth) not in self._truths:
            self._truths[condition, truth] = self._decided(condition, truth)
        return self._truths[condition, truth]

    def _decided(self, condition: Term, truth: bool) -> Mask:
        op, parts = condition.op, condition.operands
        if op in SIGNS:
            _, signs = self._difference(parts)
            return reduce(np.logical_or, (signs == s for s in SIGNS[op if truth else OPPOSITE[op]]))
        if op == "not":
            return self._is(parts[0], not truth)
        if op not in ("and", "or"):
            if (definition := unfold(condition)) is not condition:
                return self._is(definition, truth)
            return self._is(normal(condition, truth), True)
        needs_all = truth == (op == "and")
        masks = [self._is(part, truth) for part in parts] or [np.full(self.size, needs_all)]
        return reduce(np.logical_and if needs_all else np.logical_or, masks)

    def _number(self, term: Term) -> Floats:
        if term not in self._numbers:
            self._numbers[term] = self._computed(term)
        return self._numbers[term]

    def _computed(self, term: Term) -> Floats:
        if isinstance(term, Number):
            value = float(term.value) if abs(term.value) < LARGEST else np.nan
            return Floats(np.full(self.size, value), np.full(self.size, abs(value) * ROUNDING))
        if (definition := unfold(term)) is not term:
            return self._number(definition)
        if term.op == "if":
            condition, *branches = term.operands
            first, second = self._is(condition, True), self._is(condition, False)
            then, otherwise = map(self._number, branches)
            pairs = zip(then, otherwise, strict=True)
            return Floats(*(np.where(first, a, np.where(second, b, np.nan)) for a, b in pairs))
        return _applied(term.op, *map(self._number, term.operands))


def _signs(number: Floats) -> Array:
    value, error = number
    return np.where(np.isfinite(value + error), np.sign(value) * (abs(value) > error), np.nan)


def _applied(op: str, *operands: Floats) -> Floats:
    result, inherited = _inherited(op, *operands)
    return Floats(result, inherited + abs(result) * ROUNDING)


def _inherited(op: str, *operands: Floats) -> tuple[Array, Array]:
    """The value, and the error that it inherits from the operands."""
    (a, in_a), (b, in_b) = operands[0], operands[-1]
    match op:
        case "+":
            return a + b, in_a + in_b
        case "-":
            return a - b, in_a + in_b
        case "neg":
            return -a, in_a
        case "*":
            return a * b, (abs(a) + in_a) * in_b + abs(b) * in_a
        case "/":
            quotient = np.where(abs(b) > in_b, a / b, np.nan)
            return quotient, (in_a + abs(quotient) * in_b) / (abs(b) - in_b)
        case "exp":
            return np.exp(a), np.exp(a) * np.expm1(in_a)
        case "log":
            return np.where(a > in_a, np.log(a), np.nan), in_a / (a - in_a)
        case "**":
            a = np.where(abs(a) > in_a, a, 0)  # A root of what may be zero has a value.
            return a**b, (abs(a) + in_a) ** b - abs(a) ** b
    raise ValueError(f"{op!r} has no value in floating point")
