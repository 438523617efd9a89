"""Builds a term while measuring it, so that a limit is refused before the work is done."""

import operator
from collections.abc import Sequence
from fractions import Fraction
from math import log10
from typing import NamedTuple

from theorems.kernel.terms import Term, build, num
from theorems.language.errors import (
    MAX_DIGITS,
    MAX_EXPONENT,
    MAX_NESTING,
    MAX_NODES,
    TOO_LARGE,
    TOO_LONG,
    Place,
)

ARITHMETIC = {
    **{"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv},
    **{"neg": operator.neg, "abs": abs, "min": min, "max": max},
}


class Measured(NamedTuple):
    term: Term
    size: int = 1
    depth: int = 0
    exponent: Fraction | int = 1  # The largest product of nested exponents.
    value: Fraction | None = None  # Known if the term is plain arithmetic on numbers.


def combine(op: str, parts: Sequence[Measured], place: Place) -> Measured:
    if not parts:
        return Measured((op,))
    terms, sizes, depths, exponents, values = zip(*parts, strict=True)
    size, depth, exponent = 1 + sum(sizes), 1 + max(depths), max(exponents)
    if size > MAX_NODES:
        raise place.error(TOO_LARGE)
    if depth > 2 * MAX_NESTING:
        raise place.error(f"with its lets, nesting is over the limit of {MAX_NESTING}")
    value = None
    if op == "**" and (power := values[1]) is not None:
        terms, exponent = (terms[0], num(power)), exponents[0] * max(1, abs(power))
        if exponent > MAX_EXPONENT:
            raise place.error(f"an exponent is over the limit of {MAX_EXPONENT:,}")
        if (base := values[0]) and power.denominator == 1:
            _limit_digits(base, place, abs(power))
            value, exponent = base ** int(power), 1
    elif op in ARITHMETIC and None not in values and (op != "/" or values[1]):
        _limit_digits(value := ARITHMETIC[op](*values), place)  # type: ignore[operator]
    return Measured(build(op, *terms), size, depth, exponent, value)


def _limit_digits(value: Fraction, place: Place, power: Fraction | int = 1) -> None:
    if power * log10(max(abs(value.numerator), value.denominator)) > MAX_DIGITS:
        raise place.error(TOO_LONG)
