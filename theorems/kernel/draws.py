"""Random draws: which a claim has, when their chances are a distribution, and summing them out."""

from collections.abc import Iterable
from functools import cache

from theorems.kernel.binding import body_at, fresh_variable, instance, opened, over, with_values
from theorems.kernel.names import has_samples, is_random, names_in
from theorems.kernel.rejection import require
from theorems.kernel.terms import ONE, ZERO, Apply, Binder, Draw, Member, Term, Variable

ANYWHERE = instance("x")


def draws_in(terms: Iterable[Term]) -> list[Draw]:
    """Each once, at the instance ``ANYWHERE``, and after those that its chances depend on.

    Together they must say what comes with one instance: each name has one law, which speaks of
    no free class, no sample, and no draw of another instance.
    """
    parts = (part for term in terms for part in term.parts if isinstance(part, Draw))
    draws = dict.fromkeys(Draw(each.name, ANYWHERE, each.law) for each in parts)
    require(len({each.name for each in draws}) == len(draws), "a draw has two laws")
    for draw in draws:
        is_closed = not (draw.law.reach or draw.law.instances or draw.law.classes)
        require(is_closed, "the chances of a draw depend on more than its instance")
        require(_is_of_one_instance(chances_of(draw)), "a law speaks of other instances' draws")
    return in_order(draws)


def _is_of_one_instance(term: Term) -> bool:
    """Whether its draws are all at ``ANYWHERE``, outside their laws, and it has no sample."""
    if isinstance(term, Draw):
        return term.at == ANYWHERE
    is_plain = not has_samples([term])
    return is_plain or (not is_random(term) and all(map(_is_of_one_instance, term.operands)))


def in_order(draws: Iterable[Draw]) -> list[Draw]:
    """By the length of the chain of draws that each depends on, and then by name."""

    @cache
    def depth(law: Term) -> int:
        return max((1 + depth(p.law) for p in law.parts if isinstance(p, Draw)), default=0)

    return sorted(draws, key=lambda draw: (depth(draw.law), draw.name))


def chances_of(draw: Draw) -> Term:
    """That of a coin, or the sum of those of a choice, at the draw's own instance."""
    return body_at(draw.law, draw.at)


def is_lawful(draw: Draw) -> Term:
    """That its chances are a distribution."""
    chances = chances_of(draw)
    if not (draw.count and isinstance(chances, Binder)):
        return Apply("and", Apply("<=", ZERO, chances), Apply("<=", chances, ONE))
    (outcome,), chance = opened(chances)
    return Apply("and", over("all", outcome, Apply(">=", chance, ZERO)), Apply("==", chances, ONE))


def draws_at(at: Variable, term: Term) -> list[Draw]:
    """Those of one free instance, in order. A law also has some, at its own bound instance."""
    found = {part for part in term.parts if isinstance(part, Draw) and part.at == at}
    return in_order(found)


def summed_out(at: Variable, body: Term) -> tuple[Term, list[Draw]]:
    """The body's mean over the draws of this instance; and those, as they went, the last first."""
    gone = []
    while draws := draws_at(at, body):
        draw, chances = draws[-1], chances_of(draws[-1])
        if draw.count and isinstance(chances, Binder):
            outcome = fresh_variable(chances, names_in([body]))
            weighted = body_at(chances, outcome) * with_values(body, {draw: outcome})
            body = over("sum", outcome, weighted)
        else:
            heads, tails = (with_values(body, {draw: each}) for each in (ONE, ZERO))
            body = chances * heads + (ONE - chances) * tails
        gone.append(draw)
    return body, gone


def has_draws_at_members_only(term: Term) -> bool:
    """Apart from those inside a law."""

    @cache
    def holds(part: Term) -> bool:
        if isinstance(part, Draw):
            return isinstance(part.at, Member) and holds(part.at)
        return all(map(holds, part.operands))

    return holds(term)
