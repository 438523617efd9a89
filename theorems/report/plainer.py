"""Rewrites what the prover for samples has shown as a person would put it. The value is kept."""

from collections.abc import Callable
from fractions import Fraction

from theorems.kernel.arithmetic import times
from theorems.kernel.binding import average_at, body_at, over
from theorems.kernel.conditions import worked_out
from theorems.kernel.terms import (
    FALSE,
    TRUE,
    ZERO,
    Apply,
    Binder,
    Draw,
    Number,
    Term,
    Variable,
    is_whole,
)

Powers = dict[Term, int]


def plainer(term: Term, has_a_name: Callable[[Term], object], depth: int = 0) -> Term:
    """A part that has a name in the claim stays as it is, so that it is still known by it."""
    if not term.operands or isinstance(term, Draw) or has_a_name(term):
        return term
    if isinstance(term, Binder):
        bound = [Variable(f"#{depth + i}", term.ranges_over, term.count) for i in range(term.binds)]
        body = plainer(body_at(term, *bound), has_a_name, depth + term.binds)
        return (
            average_at(bound, body)
            if term.reduction == "E"
            else over(term.reduction, bound[0], body)
        )
    return _simplified(term.with_operands([plainer(e, has_a_name, depth) for e in term.operands]))


def _simplified(term: Term) -> Term:
    match term:
        case Apply(">", (Apply("ind", (condition,)), Number(0))):
            return condition
        case Apply("<=", (Apply("ind", (condition,)), Apply("ind", (then,)))):
            return Apply("implies", condition, then)
        case Apply("if", (condition, a, b)) if condition in (TRUE, FALSE):
            return a if condition == TRUE else b
        case Apply("/", (Number(0), _)):
            return ZERO
        case Apply("/", (above, Number(1))) | Apply(
            "**", (above, Apply("+", (Number(1), Number(0))))
        ):
            return above
        case Apply("**", (base, Apply("+", (Number() as exponent, Number(0))))):
            return base**exponent
        case Apply("exp", (exponent,)) if exponent.op in ("*", "/", "neg"):
            return Apply("exp", _as_one_product(exponent))
        case Apply(_, operands) if all(
            isinstance(e, Number) or e in (TRUE, FALSE) for e in operands
        ):
            return worked_out(term)
    return term


def _as_one_product(term: Term) -> Term:
    """Such as ``-2*n*t**2`` for ``-2*n*(2*t)**2/4``."""
    coefficient, powers = _factors(term, 1)
    above, below = (
        [
            base if abs(p) == 1 else base ** Number(abs(p))
            for base, p in powers.items()
            if p * sign > 0
        ]
        for sign in (1, -1)
    )
    top, bottom = coefficient.as_integer_ratio()
    if top == -1 and above:
        top, above[0] = 1, -above[0]
    whole = times(Number(top), *above)
    return whole / times(Number(bottom), *below) if below or bottom > 1 else whole


def _factors(term: Term, power: int) -> tuple[Fraction, Powers]:
    match term:
        case Number(value) if value:
            return value**power, {}
        case Apply("neg", (inner,)):
            coefficient, powers = _factors(inner, power)
            return coefficient * Fraction(-1) ** power, powers
        case Apply("**", (base, Number(n) as exponent)) if is_whole(exponent) and abs(n) < 10:
            return _factors(base, power * int(n))
        case Apply("*" | "/" as op, (a, b)):
            (c, left), (d, right) = _factors(a, power), _factors(b, power if op == "*" else -power)
            return c * d, {each: left.get(each, 0) + right.get(each, 0) for each in left | right}
    return Fraction(1), {term: power}
