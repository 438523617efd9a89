"""Guesses by algebra: linear parts, plainer forms, and the values at the corners of a range."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import islice, permutations, product
from typing import NamedTuple

from theorems.engine import limits
from theorems.engine.polynomials import Field, factors
from theorems.engine.samples.context import Context
from theorems.engine.samples.ground import by_arithmetic, outer_parts
from theorems.kernel.algebra import Polynomial
from theorems.kernel.algebra import product as product_of
from theorems.kernel.arithmetic import plus, times
from theorems.kernel.binding import free_variables, is_free_in, replace_parts, with_values
from theorems.kernel.logic import joined_by_and
from theorems.kernel.terms import (
    FALSE,
    ONE,
    SIGNS,
    TRUE,
    ZERO,
    Apply,
    Draw,
    Number,
    Sort,
    Term,
    Unknown,
    Variable,
    folded,
)
from theorems.language.chances import tidied
from theorems.language.shapes import is_over_reals

Corner = Mapping[Term, Term]


class Linear(NamedTuple):
    coefficients: dict[Term, Term]
    rest: Term = ZERO

    def scaled(self, by: Callable[[Term], Term]) -> "Linear":
        coefficients = {atom: by(each) for atom, each in self.coefficients.items()}
        return Linear(coefficients, ZERO if self.rest == ZERO else by(self.rest))

    def plus(self, other: "Linear") -> "Linear":
        both = dict(self.coefficients)
        for atom, each in other.coefficients.items():
            both[atom] = both[atom] + each if atom in both else each
        return Linear(both, plus(each for each in (self.rest, other.rest) if each != ZERO))


def linear(term: Term, varies: Callable[[Term], bool]) -> Linear:
    """As a sum of multiples of parts that vary. No coefficient does, and nor does the rest."""
    if not varies(term):
        return Linear({}, term)
    match term:
        case Apply("+", (a, b)):
            return linear(a, varies).plus(linear(b, varies))
        case Apply("-", (a, b)):
            return linear(a, varies).plus(linear(-b, varies))
        case Apply("neg", (a,)):
            return linear(a, varies).scaled(lambda each: folded("neg", each))
        case Apply("*", (a, b)) if not (varies(a) and varies(b)):
            factor, other = (b, a) if varies(a) else (a, b)
            return linear(other, varies).scaled(lambda each: times(factor, each))
        case Apply("/", (a, b)) if not varies(b):
            return linear(a, varies).scaled(lambda each: folded("/", each, b))
    return Linear({term: ONE})


def plain(term: Term) -> Term:
    """In lowest terms. Whatever is not arithmetic is left as it is written."""
    term = tidied(replace_parts(term, _without_squared_roots))
    if isinstance(term, Number):
        return term
    inner = (p for p in outer_parts([term]) if p.op not in ("", "+", "-", "*", "/", "neg", "**"))
    names = {part: Variable(f"#{i}") for i, part in enumerate(inner) if part.sort is Sort.NUMBER}
    named = with_values(term, dict[Term, Term](names))
    with suppress(ZeroDivisionError):
        field = Field(named)
        above, below = (_factored(field, each) for each in field.ratio(named))
        return with_values(
            above if below == ONE else above / below, {v: k for k, v in names.items()}
        )
    return term


def _without_squared_roots(part: Term, operands: Sequence[Term], _: int) -> Term | None:
    def squared(term: Term) -> Term:
        if term.op in ("*", "/"):
            return term.with_operands([squared(each) for each in term.operands])
        return term.operands[0] if term.op == "sqrt" else term ** Number(2)

    is_a_square = part.op == "**" and operands[1] == Number(2)
    return squared(operands[0]) if is_a_square and any(p.op == "sqrt" for p in part.parts) else None


def _factored(field: Field, p: Polynomial) -> Term:
    found = factors(p) if len(p) > 1 else []
    if sum(power for _, power in found) < 2:
        return field.term(p)
    whole = product_of(each for each, power in found for _ in range(power))
    monomial = next(iter(p))
    powers = (field.term(e) ** Number(n) if n > 1 else field.term(e) for e, n in found)
    return times(Number(Fraction(p[monomial]) / whole[monomial]), *powers)


def combination(coefficients: Mapping[Term, Term]) -> Term:
    return plus(times(c, atom) for atom, c in coefficients.items() if c != ZERO)


def values_at_corners(
    context: Context, terms: Sequence[Term], varying: Sequence[Variable]
) -> Iterator[list[Term]]:
    """Where each function, coin and condition of these variables is at an end of its range.

    What has no known range stays in them.
    """
    stated = list(stated_ends(context))
    values = (p for p in outer_parts(terms) if _varies(p, varying) and p.sort is Sort.NUMBER)
    exact = {each: found for each in values if (found := _every_value(context, each))}

    def cases(part: Term) -> Sequence[Term]:
        if part.op == "ind" or part.sort is Sort.CONDITION:
            return (ZERO, ONE) if part.op == "ind" else (FALSE, TRUE)
        return ()

    def ends(part: Term) -> Sequence[Term]:
        found = list(dict.fromkeys(end for side, end in stated if _is_alike(side, part)))
        return found if len(found) > 1 else ()

    for some in _corners(terms, exact):
        for decided in _corners(some, _outermost(some, cases, varying)):
            yield from _corners(decided, _outermost(decided, ends, varying))


def _varies(term: Term, varying: Sequence[Variable]) -> bool:
    return any(is_free_in(each, term) for each in varying)


def _outermost(
    terms: Sequence[Term], options: Callable[[Term], Sequence[Term]], varying: Sequence[Variable]
) -> dict[Term, Sequence[Term]]:
    """The outermost parts that vary and have options, with those."""
    found, pending = dict[Term, Sequence[Term]](), list(terms)
    while pending:
        if _varies(part := pending.pop(), varying):
            if own := options(part):
                found[part] = own
            elif isinstance(part, Apply):
                pending += part.operands
    return found


def _corners(terms: Sequence[Term], ends: Mapping[Term, Sequence[Term]]) -> Iterator[list[Term]]:
    for values in islice(product(*ends.values()), limits.MOST_CORNERS_OF_A_TERM):
        corner = dict(zip(ends, values, strict=True))
        yield [tidied(with_values(each, corner)) for each in terms]


def _every_value(context: Context, value: Term) -> list[Term]:
    """Of a coin, or of a function whose values a fact lists."""
    if isinstance(value, Draw):
        return [ZERO, ONE]
    for body in (each.body for each in context.facts if each.body.op == "or"):
        options = [each.operands for each in body.operands if each.op == "=="]
        are_its_own = all(_is_alike(a, value) and isinstance(b, Number) for a, b in options)
        if are_its_own and len(options) == len(body.operands):
            return [end for _, end in options]
    return []


def stated_ends(context: Context) -> Iterator[tuple[Term, Term]]:
    """Terms and their bounds, also from behind ``all`` over the reals, and of a distribution."""
    for fact in context.facts:
        body = fact.body
        while is_over_reals(body) and body.reduction == "all":
            body = body.body.operands[1] if body.body.op == "implies" else body.body
        for part in joined_by_and(body):
            for side, end in permutations(part.operands) if part.op in SIGNS else ():
                if not (end.reach or free_variables(end) or (fact.assumed and side.instances)):
                    yield side.operands[0] if side.op == "sum over" else side, end
                    if side.op == "abs":
                        yield from ((side.operands[0], each) for each in (end, folded("neg", end)))


def _is_alike(a: Term, b: Term) -> bool:
    """Whether they are the same but for the arguments of their functions."""
    if isinstance(a, Unknown):
        return isinstance(b, Unknown) and a.name == b.name
    if not (isinstance(a, Apply) and a.op == b.op and len(a.operands) == len(b.operands)):
        return a == b
    return all(map(_is_alike, a.operands, b.operands))


def range_of(
    context: Context, terms: Sequence[Term], varying: Sequence[Variable]
) -> tuple[Term, Term] | None:
    """A guess at the least and the greatest of their values, from those at the corners."""
    values = (each for corner in values_at_corners(context, terms, varying) for each in corner)
    ends = list(dict.fromkeys(map(plain, dict.fromkeys(values))))
    if any(_varies(each, varying) for each in ends):
        return None
    return _extreme(context, "min", ends), _extreme(context, "max", ends)


def _extreme(context: Context, op: str, ends: Sequence[Term]) -> Term:
    def beats(a: Term, b: Term) -> bool:
        comparison = tidied(Apply("<=" if op == "min" else ">=", a, b))
        if not comparison.operands:
            return comparison.op == "and"
        return by_arithmetic(context, comparison, at_a_glance=True) is not None

    best, *others = ends
    for each in others:
        if not beats(best, each):
            best = each if beats(each, best) else Apply(op, best, each)
    return best
