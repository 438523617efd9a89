"""Bounds on the chance of an event that rest on the independence of the members."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product

from theorems.engine.prove.prover import Depth
from theorems.engine.samples.algebra import plain, range_of, stated_ends
from theorems.engine.samples.context import Context
from theorems.engine.samples.covering import Event, with_plain_exponent
from theorems.engine.samples.events import (
    Total,
    about_every_member,
    as_a_mean,
    chance,
    over_members,
    slacks,
)
from theorems.engine.samples.gaps import gaps
from theorems.engine.samples.ground import by_arithmetic
from theorems.engine.samples.independence import of_members, on_every_sample
from theorems.engine.samples.lemmas import View, applied, by_lemma
from theorems.engine.samples.moments import value_of
from theorems.engine.samples.products import to_the_power
from theorems.engine.samples.rewriting import about_instances
from theorems.engine.samples.shown import Shown
from theorems.kernel.binding import average_at
from theorems.kernel.proof import Citation
from theorems.kernel.substitution import Replacement
from theorems.kernel.terms import ONE, ZERO, Apply, Number, Term, Unknown, Variable

Bounds = Iterator[Shown | None]


def standard(
    context: Context,
    name: str,
    values: Mapping[Term, Term],
    *facts: Shown,
    size: Term | None = None,
) -> Shown | None:
    """The conclusion of a standard lemma, for these values of its names."""
    if not (lemma := context.lemmas.standard(name)):
        return None

    def discharge(goal: Term) -> Shown | None:
        if goal.op == "and":
            return context.book.all_of(goal, map(discharge, goal.operands))
        return about_instances(context, goal, f"a hypothesis of {name}", *facts)

    citation = Citation(name, lemma, tuple(map(Replacement, values, values.values())), size)
    return applied(context, citation, discharge, Depth.EVERYTHING)


def _cited(event: Event, name: str, term: Term, *facts: Shown, **constants: Term) -> Shown | None:
    """One of the lemmas on the mean of ``f`` over a sample of size ``n``."""
    values: dict[Term, Term] = {Variable("n"): event.size, Unknown("f", event.at): term}
    values |= {Variable(constant): value for constant, value in constants.items()}
    return standard(event.context, name, values, *facts)


def _means(event: Event, literals: Sequence[Term], sign: int = 1) -> Iterator[Total]:
    """Each mean that, with its rest, has this sign where the event happens."""
    numbers = (each if sign > 0 else -each for literal in literals for each in slacks(literal))
    return filter(None, (as_a_mean(event.context, e, event.sample, event.at) for e in numbers))


def _deviations(event: Event, literals: Sequence[Term]) -> Iterator[tuple[Term, Term, list[Shown]]]:
    """A term whose mean is so far above its average where the event happens, and why."""
    for mean in _means(event, literals):
        needed = -mean.rest - average_at([event.at], mean.term)
        for gap, facts in gaps(event.context, needed, event.sure, event.at):
            yield mean.term, gap, [mean.merged, *facts]


def by_members(event: Event) -> Bounds:
    """An event of one member or two has its chance exactly."""
    indicator = Apply("ind", event.condition)
    yield event.without_draws(of_members(event.context, event.sample, indicator))


def by_power(event: Event) -> Bounds:
    """Every member must meet a condition, which each fails with some chance."""
    context, sample, at = event.context, event.sample, event.at
    for literal in event.random:
        for condition in about_every_member(context, literal, sample, at):
            every = over_members(context.book, "all", condition, sample, at)
            implied = on_every_sample(context, Apply("implies", literal, every), sample)
            if implied and (value := value_of(context, chance(every, sample))):
                yield from _powers(event, every, Apply("ind", condition), implied, value)


def _powers(event: Event, every: Term, indicator: Term, implied: Shown, value: Shown) -> Bounds:
    context, passes = event.context, average_at([event.at], indicator)
    where = Apply("ind", Apply("and", *event.sure))
    sign = by_lemma(context.with_facts(()), Apply(">=", passes, ZERO), View("a chance"))
    for gap, facts in gaps(context, ONE - passes, event.sure, event.at) if sign else ():
        for most in (Apply("exp", -event.size * gap), to_the_power(ONE - gap, event.size)):
            goal = Apply("<=", where * chance(every, event.sample), most)
            bound = by_arithmetic(context, goal, value, *facts, *filter(None, [sign]))
            yield bound and event.covered({every: where}, [implied], [bound], most)


def by_hoeffding(event: Event) -> Bounds:
    for term, gap, facts in _deviations(event, event.random):
        if ends := range_of(event.context, [term], [event.at]):
            bound = _cited(event, "hoeffding", term, t=gap, a=ends[0], b=ends[1])
            yield event.within(with_plain_exponent(event.context, bound), *facts)


def by_shares(event: Event) -> Bounds:
    """Chernoff's multiplicative bounds, for a count that is too high or too low."""
    context, at = event.context, event.at
    for sign, name in ((1, "chernoff-upper-tail"), (-1, "chernoff-lower-tail")):
        for mean in _means(event, event.random, sign):
            if range_of(context, [mean.term], [at]) != (ZERO, ONE):
                continue
            average = Number(-sign) * average_at([at], mean.term)
            for end, facts in gaps(context, average, event.sure, at):
                mu = plain(Number(-sign) * end)
                share = plain(Number(sign) * (-mean.rest / mu - ONE))
                bound = _cited(event, name, mean.term, *facts, t=share, mu=mu)
                yield event.within(bound, mean.merged)


def by_bernstein(event: Event) -> Bounds:
    """The bounds on the variance and on the term are guessed from those that are stated."""
    context, at = event.context, event.at
    stated = list(stated_ends(context))
    variances = [end for side, end in stated if any(p.op == "**" for p in side.parts)]
    sizes = [end for side, end in stated if side.op == "abs"]
    for term, gap, facts in _deviations(event, event.random):
        own = average_at([at], term ** Number(2)) - average_at([at], term) ** Number(2)
        widths = [plain(ends[1] - ends[0])] if (ends := range_of(context, [term], [at])) else []
        for v, b in product(
            [*variances, own] if variances else [], dict.fromkeys([*sizes, *widths])
        ):
            yield event.within(_cited(event, "bernstein", term, t=gap, v=v, b=b), *facts)


def by_chebyshev(event: Event) -> Bounds:
    """It bounds both tails at once, so one case of an ``abs`` shows what the term is."""
    sides = [(event.cases_of(each) or [each])[0] for each in event.random]
    for term, gap, facts in _deviations(event, sides):
        yield event.without_draws(event.within(_cited(event, "chebyshev", term, t=gap), *facts))


def by_markov(event: Event) -> Bounds:
    for mean in _means(event, event.random):
        bound = _cited(event, "markov-for-a-mean", mean.term, t=plain(-mean.rest))
        yield event.without_draws(event.within(bound, mean.merged))
