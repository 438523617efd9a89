"""Builds a term while measuring it, so that a limit is refused before the work is done."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import cache, reduce
from math import ceil, log10
from operator import or_
from typing import NamedTuple

from theorems.kernel.exponents import plain_value
from theorems.kernel.terms import Apply, Number, Sort, Term, folded
from theorems.language.errors import (
    MAX_DEGREE,
    MAX_DIGITS,
    MAX_EXPONENT,
    MAX_NESTING,
    MAX_NODES,
    TOO_LARGE,
    TOO_LONG,
    Place,
)

TOO_DEEP_WITH_LETS = f"with its lets, nesting is over the limit of {MAX_NESTING}"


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
    if (value := plain_value(op, [operand.value for operand in operands])) is not None:
        _limit_digits(value, place)
    return Measured(term, size, depth, exponent, value)


def branching(condition: Measured, then: Measured, otherwise: Measured, place: Place) -> Measured:
    """An ``if`` between numbers, or between conditions."""
    if then.term.sort is Sort.NUMBER:
        return combine("if", [condition, then, otherwise], place)
    if_so = combine("implies", [condition, then], place)
    return combine("and", [if_so, combine("or", [condition, otherwise], place)], place)


def _raised(base: Measured, power: Fraction, place: Place) -> Measured:
    term, exponent = base.term ** Number(power), base.exponent * max(Fraction(1), abs(power))
    if exponent > MAX_EXPONENT:
        raise place.error(f"an exponent is over the limit of {MAX_EXPONENT:,}")
    if base.value and power.denominator == 1:
        _limit_digits(base.value, place, abs(power))
    value = plain_value("**", [base.value, power])
    return Measured(term, exponent=exponent) if value is None else Measured(term, value=value)


def _limit_digits(value: Fraction, place: Place, power: Fraction | int = 1) -> None:
    if power * log10(max(abs(value.numerator), value.denominator)) > MAX_DIGITS:
        raise place.error(TOO_LONG)


def limit_degree(found: Measured, place: Place) -> None:
    """Lets can multiply an unknown by itself far more often than an exponent may."""

    @cache
    def degrees(term: Term) -> Counter[Term]:
        match term:
            case Apply("*" | "/", (a, b)):
                return degrees(a) + degrees(b)
            case Apply("**", (a, Number(n))):
                return Counter({unknown: d * ceil(abs(n)) for unknown, d in degrees(a).items()})
            case Number():
                return Counter()
        return reduce(or_, map(degrees, term.operands), Counter()) if term.op else Counter([term])

    may_be_over = found.size * found.exponent > MAX_DEGREE
    if may_be_over and max(degrees(found.term).values(), default=0) > MAX_DEGREE:
        raise place.error(f"multiplied out, a power is over the limit of {MAX_DEGREE:,}")


def require_sort(found: Measured, sort: Sort, place: Place) -> None:
    if found.term.sort is sort:
        return
    if found.term.sort is Sort.CLASS:
        remedy = "a class stands only in a subscript, or is compared with another"
    elif found.term.sort in (Sort.SAMPLE, Sort.INSTANCE):
        remedy = "pass it to a function, as in f(S[i]) or best(S)"
    elif sort is Sort.NUMBER:
        remedy = "write ind(...) for its 1 or 0"
    else:
        remedy = "compare it, as in a > 0"
    article = "an" if found.term.sort is Sort.INSTANCE else "a"
    raise place.error(
        f"{article} {found.term.sort.value} stands where a {sort.value} belongs; {remedy}"
    )
