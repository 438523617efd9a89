"""Events on a sample: their normal form, and their parts that are linear in sums over members."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from theorems.engine.samples.algebra import combination, linear, plain, range_of
from theorems.engine.samples.context import Context
from theorems.engine.samples.ground import by_arithmetic, outer_parts
from theorems.engine.samples.shown import Book, Shown
from theorems.kernel.binding import body_at, is_free_in, over, with_values
from theorems.kernel.logic import OPPOSITE
from theorems.kernel.terms import ONE, ZERO, Apply, Binder, Member, Number, Sort, Term, Variable
from theorems.language.shapes import is_over_samples


def chance(event: Term, sample: Variable) -> Binder:
    return over("E", sample, Apply("ind", event))


def is_a_chance(term: Term) -> bool:
    return is_over_samples(term) and term.reduction == "E" and term.body.op == "ind"


def event_of(chance: Term, sample: Variable) -> Term:
    assert isinstance(chance, Binder)
    return body_at(chance, sample).operands[0]


def literals(book: Book, event: Term, holds: bool = True) -> list[Term]:
    """Conditions that all hold just where the event does, or fails. None starts with ``not``."""

    def whole(part: Term, sign: bool) -> Term:
        found = literals(book, part, sign)
        return found[0] if len(found) == 1 else Apply("and", *found)

    match event:
        case Apply("not", (inner,)):
            return literals(book, inner, not holds)
        case Apply(">", (Apply("ind", (inner,)), Number(0))):
            return literals(book, inner, holds)
        case Apply("implies", (p, q)):
            return literals(book, Apply("or", Apply("not", p), q), holds)
        case Apply("and" | "or" as op, parts) if (op == "and") == holds:
            return [each for part in parts for each in literals(book, part, holds)]
        case Apply("and" | "or", parts):
            return [Apply("or", *(whole(part, holds) for part in parts))]
        case Apply(op, sides) if op in OPPOSITE:
            return [event if holds else Apply(OPPOSITE[op], *sides)]
        case Binder(reduction, over_what) if not holds and over_what is not Sort.NUMBER:
            (at,), body = book.opened(event)
            return [over("any" if reduction == "all" else "all", at, whole(body, False))]
    return [event if holds else Apply("not", event)]


def slacks(comparison: Term) -> list[Term]:
    """Numbers that it makes at least 0."""
    if comparison.op not in OPPOSITE or comparison.op == "!=":
        return []
    left, right = comparison.operands
    sides = {"<": [right - left], ">": [left - right], "=": [left - right, right - left]}
    return sides[comparison.op[0]]


def bounded_in(
    comparison: Term, is_such: Callable[[Term], bool]
) -> Iterator[tuple[Binder, bool, Term]]:
    """Each such total that it bounds: whether from above, and by what."""
    for slack in slacks(comparison):
        parts = linear(slack, lambda part: any(map(is_such, outer_parts([part]))))
        for total, factor in parts.coefficients.items():
            if is_such(total) and isinstance(total, Binder):
                others = combination({e: c for e, c in parts.coefficients.items() if e != total})
                is_from_below = isinstance(sign := plain(factor), Number) and sign.value > 0
                yield total, not is_from_below, plain((parts.rest + others) / -factor)


def of_each_member(book: Book, loop: Term, sample: Variable, at: Variable) -> Term | None:
    """The loop's body at an instance, if it runs over the members and sees no more of them."""
    if not (isinstance(loop, Binder) and loop.ranges_over is Sort.CLASS):
        return None
    if loop.count != sample.count:
        return None
    (position,), body = book.opened(loop)
    body = with_values(body, {Member(sample, position): at})
    return None if is_free_in(sample, body) or is_free_in(position, body) else body


def over_members(book: Book, reduction: str, body: Term, sample: Variable, at: Variable) -> Binder:
    position = book.variable(Variable("", Sort.CLASS, sample.count), [body])
    return over(reduction, position, with_values(body, {at: Member(sample, position)}))


class Total(NamedTuple):
    """A number is ``rest`` plus the sum, or else the mean, of ``term`` over the members."""

    term: Term
    rest: Term
    merged: Shown  # That the sum of the term is made of the number's own sums.


def as_a_sum(
    context: Context,
    number: Term,
    sample: Variable,
    at: Variable,
    weight: Callable[[Term], Term] = lambda coefficient: coefficient,
) -> Total | None:
    book, parts = context.book, linear(number, lambda part: is_free_in(sample, part))
    sums = (each for each in parts.coefficients if each.op == "sum over")
    terms = list(filter(None, (of_each_member(book, each, sample, at) for each in sums)))
    if not terms or len(terms) < len(parts.coefficients):
        return None
    weights = list(map(weight, parts.coefficients.values()))
    term = combination(dict(zip(terms, weights, strict=True)))
    whole = combination(dict(zip(parts.coefficients, weights, strict=True)))
    merged = book.axiom("rearrange", over_members(book, "sum", term, sample, at), whole)
    return Total(term, parts.rest, merged)


def as_a_mean(context: Context, number: Term, sample: Variable, at: Variable) -> Total | None:
    """A number that is a sum is scaled to a mean, which keeps its sign."""
    size = sample.count
    assert size
    total = as_a_sum(context, number, sample, at, lambda each: plain(size * each))
    if (
        total
        and size in total.term.parts
        and (unscaled := as_a_sum(context, number, sample, at, plain))
    ):
        return unscaled._replace(rest=total.rest / size)
    return total


def about_every_member(
    context: Context, literal: Term, sample: Variable, at: Variable
) -> Iterator[Term]:
    """Guesses at a condition that every member meets just where the literal holds.

    A sum says something of every member only at the end of its range.
    """
    book = context.book
    loops = [p for p in outer_parts([literal]) if isinstance(p, Binder) and is_free_in(sample, p)]
    if len(loops) != 1 or not (body := of_each_member(book, loops[0], sample, at)):
        return
    if literal.op == "all over":
        yield body
    elif loops[0].reduction in ("max", "min"):
        yield with_values(literal, {loops[0]: body})
    elif loops[0].reduction == "sum" and body.op == "ind" and sample.count:
        ends = (
            (ZERO, ONE, Apply("not", *body.operands)),
            (sample.count, sample.count - ONE, *body.operands),
        )
        for end, next_to_it, condition in ends:
            there, beside = (with_values(literal, {loops[0]: each}) for each in (end, next_to_it))
            if by_arithmetic(context, Apply("and", there, Apply("not", beside))):
                yield condition
    elif loops[0].reduction == "sum":
        for mean in (as_a_mean(context, each, sample, at) for each in slacks(literal)):
            ends_of_term = mean and range_of(context, [mean.term], [at])
            if mean and ends_of_term and plain(ends_of_term[1] + mean.rest) == ZERO:
                yield Apply(">=", mean.term + mean.rest, ZERO)
