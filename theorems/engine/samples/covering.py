"""An event on a sample, and the step from a bound on other events to one on its own chance."""

from collections.abc import Mapping, Sequence

from theorems.engine.samples.algebra import plain
from theorems.engine.samples.context import Context
from theorems.engine.samples.events import chance, event_of, literals
from theorems.engine.samples.ground import by_arithmetic, outer_parts
from theorems.engine.samples.lemmas import averaged
from theorems.engine.samples.rewriting import rewritten, without_draws
from theorems.engine.samples.shown import Shown
from theorems.kernel.arithmetic import plus, times
from theorems.kernel.binding import instance, is_free_in, with_values
from theorems.kernel.terms import ONE, Apply, Term, Variable


class Event:
    """A *bound* on it is a statement ``chance <= U``.

    Attributes
    ----------
    random, sure
        The conditions that make it up: those that depend on the sample, and the others.
    at
        An instance that stands for any member.
    """

    def __init__(self, context: Context, condition: Term, sample: Variable) -> None:
        assert sample.count
        self.context, self.condition, self.sample = context, condition, sample
        self.chance, self.size = chance(condition, sample), sample.count
        self.at = context.book.variable(instance(""), [condition, *context.assumed])
        every = literals(context.book, condition)
        self.random = [each for each in every if is_free_in(sample, each)]
        self.sure = [each for each in every if each not in self.random]

    def covered(
        self, cover: Mapping[Term, Term], facts: Sequence[Shown], bounds: Sequence[Shown], by: Term
    ) -> Shown | None:
        """The bound ``by``, as on each sample its indicator is at most a weighted sum of others.

        The ``facts`` show that, and the ``bounds`` are on the chances of the others.
        """
        context, sample, own = self.context, self.sample, Apply("ind", self.condition)
        weights = {Apply("ind", other): weight for other, weight in cover.items()}
        pointwise = Apply("<=", own, plus(times(w, each) for each, w in weights.items()))
        if not (shown := by_arithmetic(context, pointwise, *facts)):
            return None
        most = plus(times(weight, chance(other, sample)) for other, weight in cover.items())
        atoms = (own, *weights, *weights.values())
        total = averaged(context, Apply("<=", self.chance, most), sample, shown, atoms)
        if not total or by == most:
            return total
        return by_arithmetic(context, Apply("<=", self.chance, by), total, *bounds)

    def within(self, bound: Shown | None, *facts: Shown) -> Shown | None:
        """The same bound, as the facts show that this event lies within that one's."""
        if not bound or bound.body.operands[0] == self.chance:
            return bound
        other, most = bound.body.operands
        return self.covered({event_of(other, self.sample): ONE}, facts, [bound], most)

    def without_draws(self, bound: Shown | None) -> Shown | None:
        """From a bound or an equation, one that has the draws on its right summed out."""
        if not bound:
            return None
        equations = without_draws(self.context, most := bound.body.operands[1])
        goal = Apply("<=", self.chance, rewritten(most, equations))
        return by_arithmetic(self.context, goal, bound, *equations)

    def cases_of(self, literal: Term) -> list[Term]:
        """Those of an ``or``, an ``abs``, or the ``max`` or ``min`` of two."""
        if literal.op == "or":
            return list(literal.operands)
        for part in (each for each in outer_parts([literal]) if is_free_in(self.sample, each)):
            if part.op in ("abs", "max", "min"):
                values = [*part.operands, -part.operands[0]][:2]
                return [with_values(literal, {part: each}) for each in values]
        return []


def with_plain_exponent(context: Context, bound: Shown | None) -> Shown | None:
    """For a bound that is an exponential."""
    if not bound:
        return None
    own, most = bound.body.operands
    (exponent,) = most.operands
    simpler = plain(exponent)
    is_shorter = simpler.size < exponent.size
    same = is_shorter and by_arithmetic(context, Apply("==", simpler, exponent), at_a_glance=True)
    if not same:
        return bound
    goal = Apply("<=", own, Apply("exp", simpler))
    of = (goal, bound.body, simpler, exponent)
    return context.book.by_axiom("congruence", of, goal, same, bound)


def complement(context: Context, event: Term, sample: Variable) -> list[Shown]:
    """That the chances of the event and of its negation sum to 1."""
    sides = (event, Apply("not", event))
    indicators = [Apply("ind", each) for each in sides]
    pointwise = by_arithmetic(context.with_facts(()), Apply("==", plus(indicators), ONE))
    goal = Apply("==", plus(chance(each, sample) for each in sides), ONE)
    shown = pointwise and averaged(context, goal, sample, pointwise, indicators)
    return [shown] if shown else []
