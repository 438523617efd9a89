"""An integrand as a polynomial in functions of the members of its sample."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from theorems.engine import limits
from theorems.engine.samples.shown import Book
from theorems.kernel.arithmetic import plus, times
from theorems.kernel.binding import instance, is_free_in, total, with_values
from theorems.kernel.sample_rules import members_of
from theorems.kernel.terms import MINUS_ONE, ONE, Apply, Binder, Number, Term, Variable


class Monomial(NamedTuple):
    """Summed over the ``bound`` classes. Only the ``factors`` depend on the sample."""

    bound: tuple[Variable, ...]
    coefficient: Term
    factors: tuple[Term, ...]


def is_a_factor(term: Term, sample: Variable) -> bool:
    """Whether it is a function of one member and not of its position, or cannot be taken apart."""
    if not is_free_in(sample, term):
        return False
    if len(members := members_of(sample, term)) == 1:
        rest = with_values(term, {members[0]: instance("x")})
        if not (is_free_in(sample, rest) or members[0].index in rest.classes):
            return True
    match term:
        case Apply("+" | "-" | "*" | "neg") | Binder("sum"):
            return False
        case Apply("/", (_, fixed)) | Apply("if", (fixed, _, _)):
            return is_free_in(sample, fixed)
        case Apply("**", (_, Number(n))):
            return not (n.denominator == 1 and 1 <= n <= 4)
    return True


def _monomials(
    book: Book, term: Term, sample: Variable, taken: tuple[Term, ...]
) -> Iterator[Monomial]:
    def of(part: Term, scale: Term = ONE, more: Sequence[Term] = ()) -> Iterator[Monomial]:
        for each in _monomials(book, part, sample, (*taken, *more)):
            yield each._replace(coefficient=times(scale, each.coefficient))

    if not is_free_in(sample, term) or is_a_factor(term, sample):
        yield Monomial((), ONE, (term,)) if is_free_in(sample, term) else Monomial((), term, ())
        return
    match term:
        case Apply("+" | "-" as op, (a, b)):
            yield from (*of(a), *of(b, ONE if op == "+" else MINUS_ONE))
        case Apply("neg", (a,)):
            yield from of(a, MINUS_ONE)
        case Apply("/", (a, b)):
            yield from of(a, ONE / b)
        case Apply("if", (condition, a, b)):
            yield from of(a, Apply("ind", condition))
            yield from of(b, ONE - Apply("ind", condition))
        case Apply("**", (a, Number(n))):
            yield from of(a if n == 1 else a * a ** Number(n - 1))
        case Apply("*", (a, b)):
            for p in of(a):
                for q in of(b, p.coefficient, p.bound):
                    yield Monomial(p.bound + q.bound, q.coefficient, p.factors + q.factors)
        case Binder():
            (k,), body = book.opened(term, taken)
            yield from (each._replace(bound=(k, *each.bound)) for each in of(body, ONE, [k]))


def monomials(
    book: Book, term: Term, sample: Variable, avoiding: Sequence[Term] = ()
) -> list[Monomial]:
    """There are none if they are too many, or if the term cannot be taken apart."""
    every = () if is_a_factor(term, sample) else _monomials(book, term, sample, (term, *avoiding))
    found = list(islice(every, limits.MOST_MONOMIALS_OF_MEMBERS + 1))
    return found if len(found) <= limits.MOST_MONOMIALS_OF_MEMBERS else []


def polynomial(some: Sequence[Monomial], value: Callable[[Term], Term]) -> Term:
    """Their sum, with a value in the place of the product of each one's factors."""
    return plus(
        total(bound, c * value(times(*factors)) if factors else c) for bound, c, factors in some
    )
