"""Sums and products as a reader would write them, and what the arithmetic takes for variables."""

from collections.abc import Iterable
from functools import reduce
from operator import mul

from theorems.kernel.terms import (
    MINUS_ONE,
    ONE,
    ZERO,
    Apply,
    Binder,
    Draw,
    Number,
    Sort,
    Term,
    Unknown,
    Variable,
    unfold,
)

LONGEST_FLAT_SUM = 16


def root_order(term: Term) -> int:
    """The q of ``a**(p/q)``, and 1 for anything else."""
    if term.op == "**" and isinstance(exponent := term.operands[1], Number):
        return exponent.value.denominator
    return 1


def is_opaque(term: Term) -> bool:
    """Whether an unfolded term is a variable of the arithmetic."""
    if isinstance(term, Apply):
        is_truth_value = term.op == "ind" and unfold(term) is term
        return term.op in ("exp", "log") or root_order(term) > 1 or is_truth_value
    if isinstance(term, Binder):
        return term.sort is not Sort.CONDITION or term.ranges_over is Sort.CLASS
    return isinstance(term, Variable | Unknown | Draw) and term.sort is not Sort.CONDITION


def fully_unfold(term: Term) -> Term:
    """The term with a basic operation at its top."""
    while (definition := unfold(term)) is not term:
        term = definition
    return term


def plus(terms: Iterable[Term]) -> Term:
    """The sum, with no ``+ -``, and grouped so that it stays shallow."""
    terms = list(terms)
    if len(terms) > LONGEST_FLAT_SUM:
        middle = len(terms) // 2
        return plus(terms[:middle]) + plus(terms[middle:])
    return reduce(_add, terms) if terms else ZERO


def _add(a: Term, b: Term) -> Term:
    """``a + b``, or else a difference."""
    size = _without_minus(b)
    return a + b if size is None else a - size


def _without_minus(term: Term) -> Term | None:
    """Minus the term, if its text would start with a minus sign."""
    match term:
        case Number(value) if value < 0:
            return Number(-value)
        case Apply("neg", (a,)):
            return a
        case Apply("*", (a, b)) if size := _without_minus(a):
            return times(size, b)
    return None


def times(*factors: Term) -> Term:
    """The product, with no factor 1 and no leading -1."""
    kept = [factor for factor in factors if factor != ONE]
    if len(kept) > 1 and kept[0] == MINUS_ONE:
        kept = [-kept[1], *kept[2:]]
    return reduce(mul, kept) if kept else ONE
