"""Builds a term while measuring it, so that a limit is refused before the work is done."""

import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from math import log10
from typing import NamedTuple

from theorems.kernel.terms import Number, Sort, Term, folded
from theorems.language.errors import (
    MAX_DIGITS,
    MAX_EXPONENT,
    MAX_NESTING,
    MAX_NODES,
    TOO_LARGE,
    TOO_LONG,
    Place,
)

TOO_DEEP_WITH_LETS = f"with its lets, nesting is over the limit of {MAX_NESTING}"
# An exponent made of these alone is a fixed number.
ARITHMETIC: dict[str, Callable[..., Fraction]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "neg": operator.neg,
    "abs": abs,
    "min": min,
    "max": max,
}


class Measured(NamedTuple):
    term: Term
    size: int = 1
    depth: int = 0
    exponent: Fraction | int = 1  # The largest product of nested exponents.
    value: Fraction | None = None  # Known if the term is plain arithmetic on numbers.


def measured(term: Term, operands: Sequence[Measured], place: Place) -> Measured:
    """A node over these operands, whose value is not known."""
    exponent = max(operand.exponent for operand in operands)
    return Measured(term, *_size_and_depth(operands, place), exponent)


def _size_and_depth(operands: Sequence[Measured], place: Place) -> tuple[int, int]:
    size = 1 + sum(operand.size for operand in operands)
    depth = 1 + max((operand.depth for operand in operands), default=0)
    if size > MAX_NODES:
        raise place.error(TOO_LARGE)
    if depth > 2 * MAX_NESTING:
        raise place.error(TOO_DEEP_WITH_LETS)
    return size, depth


def combine(op: str, operands: Sequence[Measured], place: Place) -> Measured:
    """The operation on these operands. An exponent whose value is known becomes one number."""
    size, depth = _size_and_depth(operands, place)
    if op == "**" and operands[1].value is not None:
        return _raised(operands[0], operands[1].value, place)._replace(size=size, depth=depth)
    exponent = max((operand.exponent for operand in operands), default=1)
    term = folded(op, *(operand.term for operand in operands))
    values = [operand.value for operand in operands]
    if op not in ARITHMETIC or None in values or (op == "/" and values[1] == 0):
        return Measured(term, size, depth, exponent)
    value = ARITHMETIC[op](*values)
    _limit_digits(value, place)
    return Measured(term, size, depth, exponent, value)


def _raised(base: Measured, power: Fraction, place: Place) -> Measured:
    term, exponent = base.term ** Number(power), base.exponent * max(Fraction(1), abs(power))
    if exponent > MAX_EXPONENT:
        raise place.error(f"an exponent is over the limit of {MAX_EXPONENT:,}")
    if not base.value or power.denominator != 1:
        return Measured(term, exponent=exponent)
    _limit_digits(base.value, place, abs(power))
    return Measured(term, value=base.value ** int(power))


def _limit_digits(value: Fraction, place: Place, power: Fraction | int = 1) -> None:
    if power * log10(max(abs(value.numerator), value.denominator)) > MAX_DIGITS:
        raise place.error(TOO_LONG)


def require_sort(found: Measured, sort: Sort, place: Place) -> None:
    if found.term.sort is sort:
        return
    if found.term.sort is Sort.CLASS:
        remedy = "a class stands only in a subscript, or beside == or !="
    elif sort is Sort.NUMBER:
        remedy = "write ind(...) for its 1 or 0"
    else:
        remedy = "compare it, as in a > 0"
    raise place.error(f"a {found.term.sort.value} stands where a {sort.value} belongs; {remedy}")
