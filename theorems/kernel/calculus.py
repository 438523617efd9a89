"""Derivatives, and the mean-value rule. The trust page argues for it."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from theorems.kernel.rejection import Rejected, require
from theorems.kernel.terms import (
    ONE,
    ZERO,
    Apply,
    Number,
    Sort,
    Term,
    Variable,
    folded,
    unfold,
)


class Derivative(NamedTuple):
    """A slope, and what it takes for a function to have it."""

    slope: Term
    continuous: tuple[Term, ...]  # It is continuous on any set throughout which these hold.
    smooth: tuple[Term, ...]  # Where these hold too, it has that slope.


def mean_value(
    function: Term, point: Variable, start: Term, end: Term, others: Iterable[Term]
) -> tuple[Term, Term]:
    """A premise about every point of a segment, and what then holds at one point inside it.

    The ``others`` are the facts and the claim. The point must be new to them, so that nothing is
    assumed of it but where it lies.
    """
    require_fresh_number(point, (start, end, *others))
    slope, continuous, smooth = derivative(function, point)
    on_segment, inside = (
        _between(start, point, end, ">=", "<="),
        _between(start, point, end, ">", "<"),
    )
    premise = Apply(
        "and",
        Apply("implies", on_segment, Apply("and", *continuous)),
        Apply("implies", inside, Apply("and", *smooth)),
    )
    rise = (end - start) * slope
    equation = Apply("==", at(function, point, end), at(function, point, start) + rise)
    return premise, Apply("or", Apply("==", end, start), Apply("and", inside, equation))


def _between(start: Term, point: Term, end: Term, upwards: str, downwards: str) -> Term:
    """The segment may run either way."""
    pairs = (end, start), (point, start), (end, point)
    ways = (Apply("and", *(Apply(op, *pair) for pair in pairs)) for op in (upwards, downwards))
    return Apply("or", *ways)


def require_fresh_number(name: Variable, terms: Iterable[Term]) -> None:
    """Require a plain constant, of which none of the terms speaks, even as a count."""
    require(isinstance(name, Variable) and name.sort is Sort.NUMBER, "a new number is not a name")
    pending, seen = list(terms), set()
    while pending:
        if (part := pending.pop()) not in seen:
            require(name not in (part, part.count), "the name of a new number is not fresh")
            seen.add(part)
            pending += part.operands


def at(function: Term, variable: Term, value: Term) -> Term:
    """The value of a function that ``derivative`` accepts. Its exponents are all fixed."""

    @cache
    def placed(part: Term) -> Term:
        if part == variable:
            return value
        if not isinstance(part, Apply):
            return part
        operands = tuple(map(placed, part.operands))
        return part if operands == part.operands else folded(part.op, *operands)

    return placed(function)


def derivative(function: Term, variable: Variable) -> Derivative:
    """Whatever does not mention the variable is a constant. The rest must be free of cases."""
    continuous: dict[Term, None] = {}
    smooth: dict[Term, None] = {}

    @cache
    def varies(term: Term) -> bool:
        return variable in (term, term.count) or any(map(varies, term.operands))

    @cache
    def slope(term: Term) -> Term:
        if not varies(term):
            return ZERO
        if term == variable:
            return ONE
        match term:
            case Apply("+", (a, b)):
                return _plus(slope(a), slope(b))
            case Apply("-", (a, b)):
                return _plus(slope(a), _times(Number(-1), slope(b)))
            case Apply("neg", (a,)):
                return folded("neg", slope(a))
            case Apply("*", (a, b)):
                return _plus(_times(slope(a), b), _times(a, slope(b)))
            case Apply("/", (a, b)):
                continuous[Apply("!=", b, ZERO)] = None
                return folded("/", _plus(slope(a), _times(-term, slope(b))), b)
            case Apply("exp", (a,)):
                return _times(term, slope(a))
            case Apply("log", (a,)):
                continuous[Apply(">", a, ZERO)] = None
                return slope(a) / a
            case Apply("**", (a, Number(n))) if unfold(term) is term and n.denominator == 1:
                return _times(Number(n) * a ** Number(n - 1), slope(a)) if n else ZERO
            case Apply("**", (a, Number(n))) if unfold(term) is term:
                continuous[Apply(">=", a, ZERO)] = None
                smooth[Apply(">", a, ZERO)] = None
                return _times(Number(n) * term, slope(a)) / a
            case Apply() if unfold(term) is not term:
                return slope(unfold(term))
        raise Rejected("a function that is differentiated has cases, a sum or an average")

    return Derivative(slope(function), tuple(continuous), tuple(smooth))


def _plus(a: Term, b: Term) -> Term:
    """With no summand 0."""
    if ZERO in (a, b):
        return b if a == ZERO else a
    return a + b


def _times(a: Term, b: Term) -> Term:
    """With no factor 0 or 1."""
    if ZERO in (a, b):
        return ZERO
    if ONE in (a, b):
        return b if a == ONE else a
    return a * b
