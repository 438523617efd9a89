"""How far a mean must stray from its average for an event to happen."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from theorems.engine.samples.algebra import combination, linear, plain, values_at_corners
from theorems.engine.samples.context import Context
from theorems.engine.samples.events import slacks
from theorems.engine.samples.ground import by_arithmetic, instances_at, outer_parts, places_in
from theorems.engine.samples.rewriting import about_instances, rewritten, without_draws
from theorems.engine.samples.shown import Shown
from theorems.kernel.arithmetic import plus, times
from theorems.kernel.binding import body_at, is_free_in
from theorems.kernel.draws import summed_out
from theorems.kernel.terms import ZERO, Apply, Average, Term, Variable
from theorems.language.chances import tidied


class Gap(NamedTuple):
    """With the ``facts``, the conditions show by arithmetic that a number is at least ``size``."""

    size: Term
    facts: tuple[Shown, ...] = ()


class _Affine(NamedTuple):
    """A number that is ``rest`` plus the average of ``integrand``, which has no draws."""

    integrand: Term
    rest: Term


def _affine(number: Term, at: Variable) -> _Affine:
    def has_average(term: Term) -> bool:
        return any(isinstance(p, Average) and p.draws == 1 for p in outer_parts([term]))

    parts = linear(number, has_average)
    averages = {e: c for e, c in parts.coefficients.items() if isinstance(e, Average)}
    others = {e: c for e, c in parts.coefficients.items() if e not in averages}
    integrand = plus(times(c, summed_out(at, body_at(e, at))[0]) for e, c in averages.items())
    return _Affine(tidied(integrand), parts.rest + combination(others))


def gaps(context: Context, number: Term, conditions: Sequence[Term], at: Variable) -> Iterator[Gap]:
    """Lower bounds on a number that is affine in averages: with none of them if possible."""
    own = _affine(number, at)
    values = [plain(each) for (each,) in values_at_corners(context, [own.integrand], [at])]
    if len(set(values)) == 1 and not is_free_in(at, values[0]):
        size = plain(own.rest + values[0])
        if fact := _shown(context, Apply("==", number, size)):
            yield Gap(size, (fact,))
            return
    for slack, sources in _slacks(context, number, conditions, at):
        other = _affine(slack, at)
        for slope, offset in _lines(context, own.integrand, other.integrand, at):
            size = plain(own.rest + offset - slope * other.rest)
            if fact := _shown(context, Apply(">=", number, times(slope, slack) + size)):
                yield Gap(size, (fact, *sources))
                break
    equations = without_draws(context, number)
    yield Gap(rewritten(number, equations), tuple(equations))


def _slacks(
    context: Context, number: Term, conditions: Sequence[Term], at: Variable
) -> Iterator[tuple[Term, tuple[Shown, ...]]]:
    """What the conditions or the facts make at least 0, alone and in pairs."""
    places = places_in([number, *conditions, *context.rigid])
    about_averages = (
        e for e in context.facts if any(isinstance(p, Average) for p in outer_parts([e.body]))
    )
    facts = [each for fact in about_averages for each in instances_at(context, fact, places)]
    found: list[tuple[Term, tuple[Shown, ...]]] = [(s, ()) for e in conditions for s in slacks(e)]
    found += [(slack, (each,)) for each in facts for slack in slacks(each.body)]
    found = [each for each in found if _affine(each[0], at).integrand != ZERO]
    yield from found
    for (a, its), (b, others) in combinations(found, 2):
        yield a + b, its + others


def _lines(context: Context, own: Term, other: Term, at: Variable) -> Iterator[tuple[Term, Term]]:
    """Each slope from 0 up, and offset, with which the other integrand lies below its own."""
    corners = values_at_corners(context, [own, other], [at])
    points = list(dict.fromkeys((plain(a), plain(b)) for a, b in corners))
    lines: list[tuple[Term, Term]] = [(plain(a / b), ZERO) for a, b in points if b != ZERO]
    for (a, b), (c, d) in combinations(points[:6], 2):
        if plain(b - d) != ZERO:
            slope = plain((a - c) / (b - d))
            lines.append((slope, plain(a - slope * b)))
    for slope, offset in dict.fromkeys(lines):
        if slope != ZERO and not is_free_in(at, slope + offset):
            below = Apply(">=", own, slope * other + offset)
            if by_arithmetic(context, Apply("and", Apply(">=", slope, ZERO), below)):
                yield slope, offset


def _shown(context: Context, goal: Term) -> Shown | None:
    """For a comparison that holds instance by instance."""
    return about_instances(context, goal, "linearity of the average")
