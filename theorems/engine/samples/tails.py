"""Union bounds take an event apart, down to those that a fact or a known inequality bounds."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product

from theorems.engine import limits
from theorems.engine.polarity import all_of
from theorems.engine.prove.prover import Depth
from theorems.engine.samples import concentration
from theorems.engine.samples.clauses import matched
from theorems.engine.samples.concentration import Bounds, standard
from theorems.engine.samples.covering import Event, complement
from theorems.engine.samples.events import (
    bounded_in,
    event_of,
    is_a_chance,
    literals,
    slacks,
)
from theorems.engine.samples.ground import by_arithmetic, instances_at, outer_parts, places_in
from theorems.engine.samples.lemmas import View, by_lemma
from theorems.engine.samples.shown import Shown
from theorems.kernel.arithmetic import plus
from theorems.kernel.binding import body_at, is_free_in, over, quantified, with_values
from theorems.kernel.names import has_samples
from theorems.kernel.terms import ONE, ZERO, Apply, Number, Term, Unknown, Variable, is_among
from theorems.language.shapes import is_an_extreme, is_learner, is_over_classes


def bounds_on(event: Event, expects_exp: bool, unions: int = 0) -> Iterator[Shown]:
    """The likeliest first. Those with an exponential lead if it ``expects_exp``."""
    splitter = _Splitter(event, expects_exp, unions)
    yield from filter(None, _by_what_is_known(event))
    if splitter.learners:
        ways = [splitter.by_learner()]
    elif expects_exp:
        first = (concentration.by_power, concentration.by_hoeffding, concentration.by_members)
        last = (concentration.by_shares, concentration.by_bernstein)
        ways = [*(e(event) for e in first), *splitter.ways, *(e(event) for e in last)]
    else:
        first = (concentration.by_members, concentration.by_power, concentration.by_chebyshev)
        ways = [*(each(event) for each in (*first, concentration.by_markov)), *splitter.ways]
    yield from (bound for way in ways for bound in way if bound)


def _by_what_is_known(event: Event) -> Bounds:
    """It implies one that a fact makes unlikely, or one of several."""
    context, sample = event.context, event.sample
    places = places_in([event.chance, *context.rigid])
    about_chances = (e for e in context.facts if any(map(is_a_chance, outer_parts([e.body]))))
    facts = (each for fact in about_chances for each in instances_at(context, fact, places))
    unlikely: dict[Term, tuple[Term, list[Shown]]] = {}  # Each with its chance, and why that is.
    for fact in facts:
        for other, is_from_above, _ in bounded_in(fact.body, is_a_chance):
            if other.count == event.size and is_from_above:
                unlikely[event_of(other, sample)] = other, []
            elif other.count == event.size:
                likely = event_of(other, sample)
                unlikely[Apply("not", likely)] = ONE - other, complement(context, likely, sample)
    for some in dict.fromkeys([*((each,) for each in unlikely), tuple(unlikely)]):
        if some and (implied := _implies_one_of(event, some)):
            most = plus(unlikely[each][0] for each in some)
            reasons = [reason for each in some for reason in unlikely[each][1]]
            yield event.covered(dict.fromkeys(some, ONE), [implied], reasons, most)


def _implies_one_of(event: Event, others: Sequence[Term]) -> Shown | None:
    """By contraposition, which gives the general prover hypotheses and one goal."""
    context, book = event.context, event.context.book
    either = Apply("implies", event.condition, Apply("or", *others))
    if shown := by_arithmetic(context, either, with_totals=True, at_a_glance=True):
        return shown
    none = all_of([each for other in others for each in literals(book, other, False)])
    goal = all_of(literals(book, event.condition, False))
    view, depth = View("on every sample"), max(context.depth, Depth.COMBINATIONS)
    shown = context.implication(none, goal, partial(by_lemma, view=view, depth=depth))
    return shown and by_arithmetic(context.with_facts(()), either, shown)


class _Splitter:
    """``learners`` are the classes in the event that its sample decides."""

    def __init__(self, event: Event, expects_exp: bool, unions: int) -> None:
        self._event, self._context, self._sample = event, event.context, event.sample
        self._expects_exp, self._unions = expects_exp, unions
        chosen = filter(is_learner, places_in([event.condition]))
        self.learners = [each for each in chosen if is_free_in(event.sample, each)]

    @property
    def ways(self) -> list[Bounds]:
        return [self._by_some_class(), self._by_cases()]

    def _bounds_on(self, part: Term) -> Iterator[Shown]:
        if self._unions < limits.MOST_UNIONS:
            event = Event(self._context, part, self._sample)
            yield from bounds_on(event, self._expects_exp, self._unions + 1)

    def by_learner(self) -> Bounds:
        """It gives some class, of which the hypotheses on it then hold."""
        context, condition, chosen = self._context, self._event.condition, self.learners[0]
        every = places_in([condition, *context.rigid])
        places = [each for each in every if each == self._sample or not has_samples([each])]
        about_it = (each for each in context.facts if any(map(is_learner, each.body.parts)))
        placed = (each for fact in about_it for each in self._at(fact, places))
        facts = [each for each in placed if chosen in each.body.parts]
        k = context.book.variable(chosen, [condition, *context.assumed])
        at_a_class = with_values(all_of([condition, *(each.body for each in facts)]), {chosen: k})
        yield from self._over_classes(k, at_a_class, facts)

    def _at(self, fact: Shown, places: Sequence[Term]) -> Iterator[Shown]:
        """With an ``all`` around a variable that has no place, and each extreme at each class."""
        for placed in instances_at(self._context, fact, places):
            extremes = filter(is_an_extreme, outer_parts([placed.body]))
            for extreme, k, slack in product(extremes, places, slacks(placed.body)):
                if is_among(k, extreme.count):
                    weaker = Apply(">=", with_values(slack, {extreme: body_at(extreme, k)}), ZERO)
                    shown = by_arithmetic(self._context, weaker, placed, at_a_glance=True)
                    yield from filter(None, [shown])
            rest = [each for each in placed.variables if each not in places]
            yield self._context.book.closing(quantified("all", rest, placed.body), rest, placed)

    def _by_some_class(self) -> Bounds:
        """For an ``any``, a ``max`` or a ``min``, which is attained at some class."""
        event, context = self._event, self._context
        somewhere = (each for each in event.random if each.op == "any over")
        loops = (*somewhere, *filter(is_an_extreme, outer_parts(event.random)))
        for loop in [e for e in loops if is_over_classes(e) and is_free_in(self._sample, e)][:1]:
            (k,), body = context.book.opened(loop, [event.condition, *context.assumed])
            at_a_class = with_values(all_of([*event.sure, *event.random]), {loop: body})
            yield from self._over_classes(k, at_a_class, [])

    def _over_classes(self, k: Variable, part: Term, facts: Sequence[Shown]) -> Bounds:
        """The event happens only where this part does at some class."""
        assert k.count
        context, indicator = self._context.with_facts(()), Apply("ind", part)
        f, g = (Unknown(name, k, self._sample) for name in "fg")
        values: dict[Term, Term] = {Variable("K"): k.count, f: indicator, g: ZERO}
        for each in self._bounds_on(Apply(">", indicator, ZERO)):
            if not (union := standard(context, "union-bound", values, size=self._event.size)):
                return
            (some, chances), most = union.body.operands, each.body.operands[1]
            whole = over("sum", k, most) if is_free_in(k, most) else k.count * most
            view = View("summing over the classes", is_atom=partial(_is_at_some_class, most, k))
            summed = by_lemma(context, Apply("<=", chances, whole), view, each, depth=max(Depth))
            bound = summed and by_arithmetic(context, Apply("<=", some, whole), union, summed)
            yield self._event.within(bound, *facts)

    def _by_cases(self) -> Bounds:
        event = self._event
        for literal in [each for each in event.random if event.cases_of(each)][:1]:
            others = [each for each in (*event.sure, *event.random) if each != literal]
            parts = [all_of([*others, each]) for each in event.cases_of(literal)]
            for bounds in zip(*map(self._bounds_on, parts), strict=False):
                most = plus(each.body.operands[1] for each in bounds)
                yield event.covered(dict.fromkeys(parts, ONE), (), bounds, most)


def _is_at_some_class(pattern: Term, k: Variable, term: Term) -> bool:
    return not isinstance(term, Number) and matched(pattern, term, [k]) is not None
