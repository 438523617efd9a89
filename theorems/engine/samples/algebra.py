"""Guesses by algebra: linear parts, plainer forms, and the values at the corners of a range."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import islice, product
from typing import NamedTuple

from theorems.engine import limits
from theorems.engine.polynomials import Field, factors
from theorems.engine.prove.intervals import stated_bounds
from theorems.engine.samples.context import Context
from theorems.engine.samples.ground import by_arithmetic, outer_parts
from theorems.kernel.algebra import Polynomial
from theorems.kernel.algebra import product as product_of
from theorems.kernel.arithmetic import plus, times
from theorems.kernel.binding import is_free_in, with_values
from theorems.kernel.terms import (
    ONE,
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
    term = tidied(term)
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


def _factored(field: Field, p: Polynomial) -> Term:
    if len(p) < 2 or len(found := factors(p)) == 1 and found[0][1] == 1:
        return field.term(p)
    whole = product_of(each for each, power in found for _ in range(power))
    monomial = next(iter(p))
    powers = (field.term(e) ** Number(n) if n > 1 else field.term(e) for e, n in found)
    return times(Number(Fraction(p[monomial]) / whole[monomial]), *powers)


def combination(coefficients: Mapping[Term, Term]) -> Term:
    return plus(times(c, atom) for atom, c in coefficients.items() if c != ZERO)


def values_at_corners(
    context: Context, terms: Sequence[Term], at: Variable
) -> Iterator[list[Term]]:
    """Of terms in one instance: where each function, coin and condition is at an end of its range.

    What has no known range stays in them.
    """
    parts = [p for p in outer_parts(terms) if is_free_in(at, p) and p.sort is Sort.NUMBER]
    ends = {p: _ends(context, p) for p in parts if isinstance(p, Unknown | Draw)}
    exact = {part: each for part, (each, is_all) in ends.items() if is_all}
    for some in _corners(terms, exact):
        conditions = {
            part: [ZERO, ONE]
            for part in (p.operands[0] if p.op == "if" else p for p in outer_parts(some))
            if is_free_in(at, part) and (part.op == "ind" or part.sort is Sort.CONDITION)
        }
        for decided in _corners(some, _outermost(some, conditions)):
            left = set(outer_parts(decided))
            yield from _corners(decided, {p: e for p, (e, _) in ends.items() if e and p in left})


def _outermost(terms: Sequence[Term], conditions: Mapping[Term, object]) -> dict[Term, list[Term]]:
    found, pending = dict[Term, list[Term]](), list(terms)
    while pending:
        if (part := pending.pop()) in conditions:
            found[part] = [ZERO, ONE] if part.op == "ind" else [Apply("or"), Apply("and")]
        elif isinstance(part, Apply):
            pending += part.operands
    return found


def _corners(terms: Sequence[Term], ends: Mapping[Term, Sequence[Term]]) -> Iterator[list[Term]]:
    for values in islice(product(*ends.values()), limits.MOST_CORNERS_OF_A_TERM):
        corner = dict(zip(ends, values, strict=True))
        yield [tidied(with_values(each, corner)) for each in terms]


def _ends(context: Context, value: Unknown | Draw) -> tuple[list[Term], bool]:
    """Those that the facts state, and whether they are all of its values."""
    if isinstance(value, Draw):
        return [ZERO, ONE], True
    bodies = [fact.body for fact in context.facts]
    for body in (each for each in bodies if each.op == "or"):
        options = [each.operands for each in body.operands if each.op == "=="]
        if len(options) == len(body.operands) and all(
            _is_alike(side, value) and isinstance(end, Number) for side, end in options
        ):
            return [end for _, end in options], True
    stated = (end for side, end in stated_bounds(bodies) if _is_alike(side, value))
    ends = list(dict.fromkeys(stated))
    return (ends if len(ends) > 1 else []), False


def _is_alike(a: Term, b: Unknown) -> bool:
    return isinstance(a, Unknown) and a.name == b.name


def range_of(context: Context, term: Term, at: Variable) -> tuple[Term, Term] | None:
    """A guess at its least and its greatest value, from those at the corners."""
    values = dict.fromkeys(each for (each,) in values_at_corners(context, [term], at))
    ends = list(dict.fromkeys(map(plain, values)))
    if any(is_free_in(at, each) for each in ends):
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
