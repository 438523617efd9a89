"""Upper bounds on the chance of an event on a sample.

Union bounds take it apart, down to events that Hoeffding's or Chebyshev's inequality, the
independence of the members, or a known statement can bound.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain, product, takewhile

from theorems.engine import limits
from theorems.engine.polarity import all_of
from theorems.engine.prove.intervals import stated_bounds
from theorems.engine.prove.prover import Depth
from theorems.engine.samples.algebra import linear, plain, range_of
from theorems.engine.samples.clauses import matched
from theorems.engine.samples.context import Context
from theorems.engine.samples.events import (
    about_every_member,
    as_a_mean,
    chance,
    literals,
    over_members,
    slacks,
)
from theorems.engine.samples.gaps import gaps
from theorems.engine.samples.ground import by_arithmetic, instances_at, outer_parts, places_in
from theorems.engine.samples.lemmas import View, applied, averaged, by_lemma
from theorems.engine.samples.moments import of_members, on_every_sample, value_of
from theorems.engine.samples.rewriting import about_instances, rewritten, without_draws
from theorems.engine.samples.shown import Shown
from theorems.kernel.arithmetic import plus, times
from theorems.kernel.binding import (
    average_at,
    body_at,
    instance,
    is_free_in,
    over,
    quantified,
    with_values,
)
from theorems.kernel.names import has_samples, names_in
from theorems.kernel.proof import Citation
from theorems.kernel.substitution import Replacement
from theorems.kernel.terms import (
    MINUS_ONE,
    ONE,
    ZERO,
    Apply,
    Binder,
    Number,
    Sort,
    Term,
    Unknown,
    Variable,
)
from theorems.language.shapes import is_learner


def is_a_chance(term: Term) -> bool:
    return term.op == "E over" and bool(term.count) and term.operands[0].op == "ind"


def standard(
    context: Context,
    name: str,
    values: Mapping[Term, Term],
    size: Term | None = None,
    facts: Sequence[Shown] = (),
) -> Shown | None:
    """The conclusion of a standard lemma, for these values of its names."""
    if not (lemma := context.lemmas.standard(name)):
        return None

    def discharge(goal: Term) -> Shown | None:
        if goal.op == "and":
            parts = list(takewhile(bool, map(discharge, goal.operands)))
            return context.book.by_logic(goal, parts) if len(parts) == len(goal.operands) else None
        return about_instances(context, goal, f"a hypothesis of {name}", *facts)

    citation = Citation(name, lemma, tuple(map(Replacement, values, values.values())), size)
    return applied(context, citation, discharge, Depth.EVERYTHING)


class Tail:
    """One event. Each bound is a statement ``chance(event) <= U``."""

    def __init__(self, context: Context, event: Term, sample: Variable, unions: int = 0) -> None:
        self._context, self._book = context, context.book
        self._event, self._sample, self._unions = event, sample, unions
        self._chance = chance(event, sample)
        self._at = self._book.variable(instance(""), [event, *context.assumed])
        every = literals(self._book, event)
        self._random = [each for each in every if is_free_in(sample, each)]
        self._sure = [each for each in every if each not in self._random]

    def bounds(self, expects_exp: bool) -> Iterator[Shown]:
        """``expects_exp`` if the claim has an exponential or a logarithm, and so needs one."""
        if self._learners:
            ways = [self._by_known(), self._by_learner(expects_exp)]
        elif expects_exp:
            ways = [self._by_known(), self._by_power(), self._by_hoeffding(), self._by_members()]
            ways += [self._by_union(expects_exp), self._by_cases(expects_exp)]
            ways += [self._by_shares(), self._by_bernstein(), self._by_chebyshev()]
        else:
            ways = [self._by_known(), self._by_members(), self._by_power(), self._by_chebyshev()]
            ways += [self._by_markov(), self._by_union(expects_exp), self._by_cases(expects_exp)]
            ways.append(self._by_hoeffding())
        return filter(None, chain(*ways))

    def _tidied(self, bound: Shown | None) -> Shown | None:
        """With its exponent in lowest terms."""
        if not bound or (most := bound.body.operands[1]).op != "exp":
            return bound
        (exponent,), context = most.operands, self._context
        if (simpler := plain(exponent)) == exponent or simpler.size > exponent.size:
            return bound
        same = by_arithmetic(context, Apply("==", simpler, exponent), at_a_glance=True)
        goal = Apply("<=", bound.body.operands[0], Apply("exp", simpler))
        if not same:
            return bound
        return self._book.by_axiom(
            "congruence", (goal, bound.body, simpler, exponent), goal, same, bound
        )

    @cached_property
    def _learners(self) -> list[Term]:
        """The classes that the sample decides."""
        places = (each for each in places_in([self._event]) if is_learner(each))
        return [each for each in places if is_free_in(self._sample, each)]

    def _covered(
        self, cover: Mapping[Term, Term], facts: Sequence[Shown], bounds: Sequence[Shown], by: Term
    ) -> Shown | None:
        """The bound ``by``, as on each sample the event is at most this combination of others.

        The ``facts`` show that, and the ``bounds`` are on the chances of the others.
        """
        context, sample, own = self._context, self._sample, Apply("ind", self._event)
        indicators = {Apply("ind", event): weight for event, weight in cover.items()}
        pointwise = Apply("<=", own, plus(times(w, each) for each, w in indicators.items()))
        if not (shown := by_arithmetic(context, pointwise, *facts)):
            return None
        most = plus(times(weight, chance(event, sample)) for event, weight in cover.items())
        atoms = (own, *indicators, *cover.values())
        if not (total := averaged(context, Apply("<=", self._chance, most), sample, shown, atoms)):
            return None
        if by == most:
            return total
        return by_arithmetic(context, Apply("<=", self._chance, by), total, *bounds)

    def _within(self, bound: Shown | None, *facts: Shown) -> Shown | None:
        """The same bound, for an event that lies within that one's."""
        if not bound:
            return None
        other, most = bound.body.operands
        assert isinstance(other, Binder)
        if other == self._chance:
            return bound
        (event,) = body_at(other, self._sample).operands
        return self._covered({event: ONE}, facts, [bound], most)

    # What is known.

    def _by_known(self) -> Iterator[Shown | None]:
        """The event implies one that a fact makes unlikely, or one of several."""
        context, sample = self._context, self._sample
        places = places_in([self._chance, *context.rigid])
        facts = (e for e in context.facts if any(map(is_a_chance, outer_parts([e.body]))))
        unlikely: dict[Term, None] = {}
        for fact in (each for fact in facts for each in instances_at(context, fact, places)):
            for slack in slacks(fact.body):
                parts = linear(slack, lambda part: any(map(is_a_chance, outer_parts([part]))))
                for other, sign in parts.coefficients.items():
                    if (
                        is_a_chance(other)
                        and isinstance(other, Binder)
                        and other.count == sample.count
                    ):
                        (event,) = body_at(other, sample).operands
                        is_likely = isinstance(sign := plain(sign), Number) and sign.value > 0
                        unlikely[Apply("not", event) if is_likely else event] = None
        for some in dict.fromkeys([*((each,) for each in unlikely), tuple(unlikely)]):
            if some and (implied := self._implies_one_of(some)):
                complements = [
                    complement(context, e.operands[0], sample) for e in some if e.op == "not"
                ]
                most = plus(
                    ONE - chance(e.operands[0], sample) if e.op == "not" else chance(e, sample)
                    for e in some
                )
                yield self._covered(
                    dict.fromkeys(some, ONE), [implied], [*filter(None, complements)], most
                )

    def _implies_one_of(self, events: Sequence[Term]) -> Shown | None:
        """By contraposition, which gives the general prover hypotheses and one goal."""
        context, book = self._context, self._book
        either = Apply("implies", self._event, Apply("or", *events))
        if shown := by_arithmetic(context, either, with_totals=True, at_a_glance=True):
            return shown
        none = all_of([each for event in events for each in literals(book, event, False)])
        goal = all_of(literals(book, self._event, False))
        view = View("on every sample")
        shown = context.implication(none, goal, lambda inner, then: by_lemma(inner, then, view))
        return shown and by_arithmetic(context.with_facts(()), either, shown)

    # Union bounds.

    def _by_learner(self, expects_exp: bool) -> Iterator[Shown | None]:
        """It gives some class, of which the hypotheses then hold."""
        context, chosen = self._context, self._learners[0]
        own = (each for each in places_in([self._event, *context.rigid]) if not is_learner(each))
        places = [each for each in own if not has_samples([each]) or each == self._sample]
        about_it = (
            each for each in context.facts if getattr(chosen, "name", "") in names_in([each.body])
        )
        placed = (each for fact in about_it for each in self._of_all_members(fact, places))
        facts = [each for each in placed if chosen in each.body.parts]
        k = self._book.variable(chosen, [self._event, *context.assumed])
        each_class = with_values(all_of([self._event, *(each.body for each in facts)]), {chosen: k})
        yield from self._over_classes(k, each_class, facts, expects_exp)

    def _of_all_members(self, fact: Shown, places: Sequence[Term]) -> Iterator[Shown]:
        """At the places, with an ``all`` around each variable for which there is none."""
        for placed in instances_at(self._context, fact, places):
            rest = [each for each in placed.variables if each not in places]
            yield self._book.closing(quantified("all", rest, placed.body), rest, placed)

    def _by_union(self, expects_exp: bool) -> Iterator[Shown | None]:
        """For an ``any``, a ``max`` or a ``min``, which is attained at some class."""
        for literal in self._random:
            for loop in (each for each in outer_parts([literal]) if isinstance(each, Binder)):
                is_attained = loop.reduction in ("max", "min") or (loop.op, loop) == (
                    "any over",
                    literal,
                )
                if (
                    is_attained
                    and loop.ranges_over is Sort.CLASS
                    and is_free_in(self._sample, loop)
                ):
                    (k,), body = self._book.opened(loop, [self._event, *self._context.assumed])
                    each_class = with_values(all_of([*self._sure, *self._random]), {loop: body})
                    yield from self._over_classes(k, each_class, [], expects_exp)
                    return

    def _over_classes(
        self, k: Variable, event: Term, facts: Sequence[Shown], expects_exp: bool
    ) -> Iterator[Shown | None]:
        """The event happens only where this one does for some class."""
        context, sample, count = self._context, self._sample, k.count
        if self._unions >= limits.MOST_UNIONS or not count:
            return
        happens = Apply(">", Apply("ind", event), ZERO)
        union = None
        for each in Tail(context, happens, sample, self._unions + 1).bounds(expects_exp):
            f, g = (Unknown(name, k, sample) for name in "fg")
            values = {Variable("K"): count, f: Apply("ind", event), g: ZERO}
            if not (union := union or standard(context, "union-bound", values, sample.count)):
                return
            (some, chances), most = union.body.operands, each.body.operands[1]
            whole = over("sum", k, most) if is_free_in(k, most) else count * most
            summed = by_lemma(
                context.with_facts(()),
                Apply("<=", chances, whole),
                View("summing over the classes", is_atom=lambda t, most=most: _is_like(t, most, k)),  # type: ignore[misc]
                each,
                depth=Depth.EVERYTHING,
            )
            bound = summed and by_arithmetic(
                context.with_facts(()), Apply("<=", some, whole), union, summed
            )
            yield self._within(bound, *facts)

    def _by_cases(self, expects_exp: bool) -> Iterator[Shown | None]:
        """For an ``or``, an ``abs``, or the ``max`` or ``min`` of two."""
        literal, cases = next(
            ((e, c) for e in self._random if (c := self._cases_of(e))), (None, [])
        )
        if not cases or self._unions >= limits.MOST_UNIONS:
            return
        others = [each for each in (*self._sure, *self._random) if each != literal]
        events = [all_of([*others, each]) for each in cases]
        tails = (Tail(self._context, each, self._sample, self._unions + 1) for each in events)
        for bounds in zip(*(each.bounds(expects_exp) for each in tails), strict=False):
            most = plus(each.body.operands[1] for each in bounds)
            yield self._covered(dict.fromkeys(events, ONE), (), bounds, most)

    def _cases_of(self, literal: Term) -> list[Term]:
        if literal.op == "or":
            return list(literal.operands)
        for part in (each for each in outer_parts([literal]) if is_free_in(self._sample, each)):
            if part.op in ("abs", "max", "min"):
                values = (
                    (part.operands[0], -part.operands[0]) if part.op == "abs" else part.operands
                )
                return [with_values(literal, {part: each}) for each in values]
        return []

    # Independence.

    def _by_members(self) -> Iterator[Shown | None]:
        """An event of one member or two has its chance exactly."""
        if value := of_members(self._context, self._sample, Apply("ind", self._event)):
            yield self._plainly(value)

    def _plainly(self, bound: Shown) -> Shown | None:
        """As an inequality, with no draws on its right."""
        equations = without_draws(self._context, bound.body.operands[1])
        goal = Apply("<=", bound.body.operands[0], rewritten(bound.body.operands[1], equations))
        return by_arithmetic(self._context, goal, bound, *equations)

    def _by_power(self) -> Iterator[Shown | None]:
        """Every member must meet a condition, which each fails with some chance."""
        context, sample, at, size = self._context, self._sample, self._at, self._sample.count
        assert size
        for literal in self._random:
            for condition in about_every_member(context, literal, sample, at):
                every = over_members(self._book, "all", condition, sample, at)
                if not (
                    implied := on_every_sample(context, Apply("implies", literal, every), sample)
                ):
                    continue
                if not (value := value_of(context, chance(every, sample))):
                    continue
                passes, where = average_at([at], Apply("ind", condition)), Apply("and", *self._sure)
                signs = by_lemma(
                    context.with_facts(()), Apply(">=", passes, ZERO), View("a chance")
                )
                exponent = size + ZERO if isinstance(size, Number) else size
                for gap, facts in gaps(context, ONE - passes, self._sure, at):
                    for most in (Apply("exp", -size * gap), (ONE - gap) ** exponent):
                        goal = Apply("<=", Apply("ind", where) * chance(every, sample), most)
                        bound = by_arithmetic(context, goal, value, *facts, *filter(None, [signs]))
                        yield bound and self._covered(
                            {every: Apply("ind", where)}, [implied], [bound], most
                        )

    # Concentration.

    def _deviations(self, literals: Sequence[Term]) -> Iterator[tuple[Term, Term, list[Shown]]]:
        """A term whose mean is so far above its average where the event happens, and why."""
        context, at = self._context, self._at
        for slack in (each for literal in literals for each in slacks(literal)):
            if mean := as_a_mean(context, slack, self._sample, at):
                needed = -mean.rest - average_at([at], mean.term)
                for gap, facts in gaps(context, needed, self._sure, at):
                    yield mean.term, gap, [mean.merged, *facts]

    def _values(self, term: Term, gap: Term) -> dict[Term, Term]:
        assert self._sample.count
        return {Variable("n"): self._sample.count, Unknown("f", self._at): term, Variable("t"): gap}

    def _by_hoeffding(self) -> Iterator[Shown | None]:
        for term, gap, facts in self._deviations(self._random):
            if ends := range_of(self._context, [term], [self._at]):
                values = self._values(term, gap) | dict(zip(map(Variable, "ab"), ends, strict=True))
                yield self._within(
                    self._tidied(standard(self._context, "hoeffding", values)), *facts
                )

    def _by_shares(self) -> Iterator[Shown | None]:
        """The multiplicative bounds of Chernoff, for a count that is too high or too low."""
        context, at = self._context, self._at
        for slack in (each for literal in self._random for each in slacks(literal)):
            mean = as_a_mean(context, slack, self._sample, at)
            ends = mean and range_of(context, [mean.term], [at])
            if not (mean and ends in ((ZERO, ONE), (MINUS_ONE, ZERO))):
                continue
            is_upper = ends == (ZERO, ONE)
            term = mean.term if is_upper else -mean.term
            level, average = -mean.rest if is_upper else mean.rest, average_at([at], term)
            for mu, facts in gaps(context, -average if is_upper else average, self._sure, at):
                mu = plain(-mu) if is_upper else mu
                share = plain(level / mu - ONE if is_upper else ONE - level / mu)
                name = "chernoff-upper-tail" if is_upper else "chernoff-lower-tail"
                values = self._values(term, share) | {Variable("mu"): mu}
                same = (
                    self._book.axiom(
                        "rearrange",
                        *(
                            over_members(self._book, "sum", e, self._sample, at)
                            for e in (mean.term, term)
                        ),
                    )
                    if is_upper
                    else self._book.axiom(
                        "rearrange",
                        over_members(self._book, "sum", term, self._sample, at),
                        -over_members(self._book, "sum", mean.term, self._sample, at),
                    )
                )
                yield self._within(standard(context, name, values, facts=facts), mean.merged, same)

    def _by_bernstein(self) -> Iterator[Shown | None]:
        """Its variance and its bound are guessed from the facts that speak of the average."""
        context, at = self._context, self._at
        for term, gap, facts in self._deviations(self._random):
            m = average_at([at], term)
            stated = [end for _, end in stated_bounds(each.body for each in context.facts)]
            variances = [
                each.body.operands[1]
                for each in context.facts
                if each.body.op in ("<=", "==")
                and any(p.op == "**" for p in each.body.operands[0].parts)
                and not each.variables
            ]
            ends = range_of(context, [term], [at])
            widths = [
                *([plain(ends[1] - ends[0])] if ends else []),
                *(e for e in stated if e.op != "neg" and not isinstance(e, Number)),
            ]
            own = average_at([at], term ** Number(2)) - m ** Number(2)
            for v, b in product(dict.fromkeys([*variances, own]), dict.fromkeys(widths)):
                values = self._values(term, gap) | {Variable("v"): v, Variable("b"): b}
                yield self._within(standard(context, "bernstein", values), *facts)

    def _by_chebyshev(self) -> Iterator[Shown | None]:
        """It bounds both tails at once, so one case of an ``abs`` shows what the term is."""
        sides = [(self._cases_of(each) or [each])[0] for each in self._random]
        for term, gap, facts in self._deviations(sides):
            bound = self._within(
                standard(self._context, "chebyshev", self._values(term, gap)), *facts
            )
            yield bound and self._plainly(bound)

    def _by_markov(self) -> Iterator[Shown | None]:
        """For a mean of terms that are not negative."""
        for slack in (each for literal in self._random for each in slacks(literal)):
            if mean := as_a_mean(self._context, slack, self._sample, self._at):
                values = self._values(mean.term, plain(-mean.rest))
                bound = standard(self._context, "markov-for-a-mean", values)
                bound = self._within(bound, mean.merged)
                yield bound and self._plainly(bound)


def _is_like(term: Term, other: Term, k: Variable) -> bool:
    """Whether it is the other, perhaps at another class."""
    return not isinstance(term, Number) and matched(other, term, [k]) is not None


def complement(context: Context, event: Term, sample: Variable) -> Shown | None:
    """That the chances of the event and of its negation sum to 1."""
    sides = (event, Apply("not", event))
    indicators = [Apply("ind", each) for each in sides]
    pointwise = by_arithmetic(context.with_facts(()), Apply("==", plus(indicators), ONE))
    goal = Apply("==", plus(chance(each, sample) for each in sides), ONE)
    return pointwise and averaged(context, goal, sample, pointwise, indicators)
