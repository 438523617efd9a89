"""Goals about averages over samples that follow from simpler ones: the rules of any average."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product

from theorems.engine.prove.prover import Depth
from theorems.engine.samples.algebra import linear, plain
from theorems.engine.samples.context import Context
from theorems.engine.samples.events import bounded_in, is_a_chance, slacks
from theorems.engine.samples.ground import by_arithmetic, instances_at, outer_parts
from theorems.engine.samples.lemmas import View, averaged, by_lemma, views
from theorems.engine.samples.moments import values_in
from theorems.engine.samples.rewriting import (
    back_from,
    exchanged,
    opened_parts,
    rewritten,
    sample_averages,
    without_draws,
)
from theorems.engine.samples.shown import Shown
from theorems.kernel.binding import body_at, is_free_in, over, with_values
from theorems.kernel.names import has_samples
from theorems.kernel.terms import ZERO, Apply, Average, Number, Sort, Term, Variable
from theorems.language.shapes import is_an_extreme, is_over_classes, is_over_samples

Show = Callable[[Context, Term], Shown | None]
Attempts = Iterator[Shown | None]


def by_jensen(context: Context, goal: Term, show: Show) -> Attempts:
    """The average of an ``abs`` or a root is at most the root of the average of its square."""
    for average, is_from_above, end in bounded_in(goal, is_over_samples):
        (sample,), body = context.book.opened(average, [goal, *context.assumed])
        if not (is_from_above and body.op in ("abs", "sqrt")):
            continue
        (inner,) = body.operands
        square = over("E", sample, inner ** Number(2) if body.op == "abs" else inner)
        sign = show(context, Apply(">=", inner if body.op == "sqrt" else body, ZERO))
        if sign and (small := show(context, Apply("<=", square, plain(end ** Number(2))))):
            fact = Apply("<=", average ** Number(2), square)
            bound = averaged(context, fact, sample, sign, [inner])
            yield bound and by_arithmetic(context, goal, bound, small)


def by_one_class(context: Context, goal: Term, show: Show) -> Attempts:
    """An extreme within an average is bounded by its term at a class that is at hand."""
    for average, is_from_above, _ in bounded_in(goal, is_over_samples):
        (sample,), body = context.book.opened(average, [goal, *context.assumed])
        extremes, op = filter(is_an_extreme, outer_parts([body])), "<=" if is_from_above else ">="
        for extreme, k in product(extremes, _classes_at_hand(context, goal)):
            if k.count != extreme.count:
                continue
            other = with_values(body, {extreme: body_at(extreme, k)})
            if pointwise := by_arithmetic(context, Apply(op, body, other)):
                relaxed = over("E", sample, other)
                bound = averaged(
                    context, Apply(op, average, relaxed), sample, pointwise, (body, other)
                )
                if bound and (shown := show(context, with_values(goal, {average: relaxed}))):
                    yield by_arithmetic(context, goal, shown, bound)


def _classes_at_hand(context: Context, goal: Term) -> list[Variable]:
    return [e for e in dict.fromkeys([*goal.classes, *context.rigid]) if e.sort is Sort.CLASS]


def by_exchange(context: Context, goal: Term, show: Show) -> Attempts:
    """With the averages over instances outermost, it may hold instance by instance."""
    nested = (e for e in outer_parts([goal]) if is_over_samples(e) and isinstance(e.body, Average))
    equations = list(filter(None, (exchanged(context, each) for each in nested)))
    plainer = rewritten(goal, equations)
    averages = [each for each in outer_parts([plainer]) if isinstance(each, Average)]
    are_random = any(map(is_over_samples, (part for each in averages for part in each.parts)))
    if are_random and all(e.draws == 1 for e in averages) and _is_linear_in(plainer, averages):
        at = context.book.variable(averages[0], [goal, *context.assumed])
        pointwise = show(context, with_values(plainer, {e: body_at(e, at) for e in averages}))
        view = View("averaging over the instances")
        shown = pointwise and by_lemma(context, plainer, view, pointwise, depth=Depth.COMBINATIONS)
        yield shown and back_from(context, goal, equations, shown)


def _is_linear_in(goal: Term, averages: Sequence[Term]) -> bool:
    """If so, and it holds of their integrands, it holds of them."""

    def varies(part: Term) -> bool:
        return not set(averages).isdisjoint(outer_parts([part]))

    parts = [each for slack in slacks(goal) for each in linear(slack, varies).coefficients]
    return bool(parts) and all(each in averages for each in parts)


def by_each_sample(context: Context, goal: Term, show: Show) -> Attempts:
    """The goal holds sample by sample."""
    first, *others = sample_averages(context, [goal])
    alike = [first, *(each for each in others if each.count == first.count)]
    is_a_tail = is_a_chance(first) and not (alike[1:] or isinstance(goal.operands[-1], Number))
    if _is_linear_in(goal, alike) and not is_a_tail:
        sample = context.book.variable(first, [goal, *context.assumed])
        bodies: dict[Term, Term] = {each: body_at(each, sample) for each in alike}
        if shown := show(context, with_values(goal, bodies)):
            sure = (p for p in outer_parts([goal]) if bodies.keys().isdisjoint(outer_parts([p])))
            yield averaged(context, goal, sample, shown, [*bodies.values(), *sure])


def as_if_instances(context: Context, goal: Term, _: Show) -> Attempts:
    """The general prover takes each sample for an instance. It is told the average of each sum."""
    averages = sample_averages(context, [goal])
    sample = context.book.variable(averages[0], [goal, *context.assumed])
    places = [sample, *_classes_at_hand(context, goal)]
    about_samples = (each for each in context.facts if has_samples(each.variables))
    terms = [body_at(each, sample) for each in averages if each.count == sample.count]
    terms += [e.body for fact in about_samples for e in instances_at(context, fact, places)]
    sums = (p for p in opened_parts(context, terms) if p.op == "sum over" and _is_of_members(p))
    values = values_in(
        context, [goal, *(over("E", sample, e) for e in sums if is_free_in(sample, e))]
    )
    equations = without_draws(context, *(each.body for each in values))
    for view in reversed(views(goal, "over the samples", sample.count)):
        yield by_lemma(context, goal, view._replace(is_atom=_is_of_members), *values, *equations)


def _is_of_members(term: Term) -> bool:
    """Whether it is a loop over the positions of a free sample."""
    sizes = (each.count for each in term.classes if each.sort is Sort.SAMPLE)
    return is_over_classes(term) and term.count in sizes
