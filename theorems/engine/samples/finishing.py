"""Goals in which an average over samples is only a number, if there is one at all."""

from collections.abc import Iterator, Sequence

from theorems.engine.prove.prover import Depth
from theorems.engine.rewriting import factors_of
from theorems.engine.samples.algebra import plain
from theorems.engine.samples.context import Context
from theorems.engine.samples.events import slacks
from theorems.engine.samples.ground import by_arithmetic, has_totals, outer_parts
from theorems.engine.samples.lemmas import by_lemma, views
from theorems.engine.samples.products import bounds_on_product, is_a_product, value_of_product
from theorems.engine.samples.rewriting import back_from, rewritten, without_draws
from theorems.engine.samples.shown import Shown
from theorems.kernel.names import has_samples
from theorems.kernel.terms import ZERO, Apply, Number, Term


def finished(context: Context, goal: Term, *facts: Shown) -> Shown | None:
    """From the facts and the context, by arithmetic or by the general prover."""
    return next(filter(None, _ways(context, goal, facts)), None)


def _ways(context: Context, goal: Term, facts: Sequence[Shown]) -> Iterator[Shown | None]:
    is_total = has_totals(goal)
    yield by_arithmetic(context, goal, *facts, with_totals=True, at_a_glance=is_total)
    if is_total and (core := _without_scalars(context, goal)):
        yield (shown := finished(context, core, *facts)) and by_arithmetic(context, goal, shown)
    products = filter(is_a_product, outer_parts([goal]))
    values = list(filter(None, (value_of_product(context, each) for each in products)))
    equations = [*values, *without_draws(context, rewritten(goal, values))]
    for shown in _in_general(context, rewritten(goal, equations), facts):
        yield shown and back_from(context, goal, equations, shown)
    if is_total and context.depth > Depth.FIRST_LOOK:  # A lemma may have lacked an average.
        yield by_arithmetic(context, goal, *facts, with_totals=True)


def _in_general(context: Context, goal: Term, facts: Sequence[Shown]) -> Iterator[Shown | None]:
    products = filter(is_a_product, outer_parts([goal]))
    if bounds := [fact for each in products for fact in bounds_on_product(context, each, goal)]:
        yield by_arithmetic(context, goal, *facts, *bounds, with_totals=True, at_a_glance=True)
    equations = without_draws(context, *(each.body for each in (*facts, *context.facts)))
    for view in views(goal, "on every sample" if has_samples([goal]) else "in general"):
        yield by_lemma(context, goal, view, *facts, *bounds, *equations)


def _without_scalars(context: Context, goal: Term) -> Term | None:
    """An inequality between totals, less a factor that both sides have and whose sign is known."""
    if goal.op not in ("<=", ">=") or goal.operands[1] == ZERO:
        return None
    whole = plain(*slacks(goal))
    factors = factors_of(whole.operands[0] if whole.op == "/" else whole)
    varying = list(filter(has_totals, factors))
    if len(varying) != 1 or isinstance(scalar := plain(whole / varying[0]), Number):
        return None
    for op in (">=", "<="):
        if by_arithmetic(context, Apply(op, scalar, ZERO), at_a_glance=True):
            return Apply(op, varying[0], ZERO)
    return None
