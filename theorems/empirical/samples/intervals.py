"""Interval arithmetic on wide and endless ranges, such as confidence intervals.

A term is taken to have a value somewhere in its operands' ranges. NaN goes through.
"""

from collections.abc import Callable
from functools import reduce

import numpy as np

from theorems.empirical.rounding import Range
from theorems.engine.numeric.rows import JOINED_BY, TOTAL, Values
from theorems.kernel.terms import Apply, Number, Term, is_whole, unfold

EVERYTHING = Range(-np.inf, np.inf)


def of_operation(term: Apply, of: Callable[[Term], Range]) -> Range:
    """The range of a number, given a way to find those of its parts. A condition is 0 or 1."""
    if term.op not in ("abs", "min", "max", "sign", "ind") and unfold(term) is not term:
        return of(unfold(term))
    ranges = [of(each) for each in term.operands]
    a, b = ranges[0], ranges[-1]
    match term.op:
        case "ind":
            return a
        case "if":
            ends = zip(ranges[1], b, hull(ranges[1], b), strict=True)
            chosen = (np.where(a.low == 1, p, np.where(a.high == 0, q, r)) for p, q, r in ends)
            return Range(*(each + 0 * a.low for each in chosen))
        case "-":
            return Range(a.low - b.high, a.high - b.low)
        case "neg":
            return Range(-a.high, -a.low)
        case "*":
            return times(a, b)
        case "/":
            return times(a, _reciprocal(b))
        case "abs":
            return _size(a)
        case "log":
            return Range(*(np.log(np.maximum(each, 0)) for each in a))
        case "**":
            return _power(a, term.operands[1])
    return Range(*(TOTAL[term.op](*ends) for ends in zip(*ranges, strict=True)))


def hull(*ranges: Range) -> Range:
    lows, highs = zip(*ranges, strict=True)
    return Range(reduce(np.minimum, lows), reduce(np.maximum, highs))


def times(a: Range, b: Range) -> Range:
    products = (product(p, q) for p in a for q in b)
    return hull(*(Range(each, each) for each in products))


def product(p: Values, q: Values) -> Values:
    """An endless range holds only finite numbers, so 0 times its end is 0."""
    return np.where((p == 0) & np.isinf(q) | (q == 0) & np.isinf(p), 0, p * q)


def joined(reduction: str, a: Range, b: Range) -> Range:
    if reduction == "prod":
        return times(a, b)
    return Range(*(JOINED_BY[reduction](*ends) for ends in zip(a, b, strict=True)))


def repeated(reduction: str, a: Range, count: int) -> Range:
    """The reduction of so many numbers, each anywhere in the range."""
    if count == 1 or reduction not in ("sum", "prod"):
        return a
    half = repeated(reduction, a, count // 2)
    whole = joined(reduction, half, half)
    return joined(reduction, whole, a) if count % 2 else whole


def _size(a: Range) -> Range:
    return Range(abs(np.clip(0, *a)), np.maximum(abs(a.low), abs(a.high)))


def _reciprocal(a: Range) -> Range:
    low = np.where((a.low < 0) & (a.high >= 0), -np.inf, np.divide(1, a.high))
    high = np.where((a.low <= 0) & (a.high > 0), np.inf, np.divide(1, a.low))
    is_zero = (a.low == 0) & (a.high == 0)
    return Range(np.where(is_zero, np.nan, low), np.where(is_zero, np.nan, high))


def _power(base: Range, exponent: Term) -> Range:
    """A whole power from 0 up, or a root."""
    assert isinstance(exponent, Number)
    if not is_whole(exponent):
        base = Range(*(np.maximum(each, 0) for each in base))
    elif exponent.value % 2 == 0:
        base = _size(base)
    return Range(*(np.power(each, float(exponent.value)) for each in base))
