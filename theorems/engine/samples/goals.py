"""Takes a goal apart, and says which method is tried on each piece."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice, product
from typing import TypeGuard

from theorems.engine import limits
from theorems.engine.prove.prover import Depth
from theorems.engine.rewriting import factors_of
from theorems.engine.samples.algebra import combination, linear, plain
from theorems.engine.samples.context import Context
from theorems.engine.samples.events import slacks
from theorems.engine.samples.ground import atoms_in, by_arithmetic, instances_at, outer_parts
from theorems.engine.samples.lemmas import View, averaged, by_lemma
from theorems.engine.samples.moments import value_of
from theorems.engine.samples.products import bounds_on_product, value_of_product
from theorems.engine.samples.rewriting import (
    back_from,
    exchanged,
    opened_parts,
    rewritten,
    without_draws,
)
from theorems.engine.samples.shown import Shown
from theorems.engine.samples.tails import Tail, complement, is_a_chance
from theorems.kernel.arithmetic import times
from theorems.kernel.binding import body_at, is_free_in, over, with_values
from theorems.kernel.names import has_samples
from theorems.kernel.proof import Choose
from theorems.kernel.terms import ONE, ZERO, Apply, Average, Binder, Member, Number, Sort, Term
from theorems.language.shapes import is_over_samples, needs_sample_rules


def show(context: Context, goal: Term) -> Shown | None:
    """Its free variables must be the book's."""
    book = context.book
    match goal:
        case Apply("and", parts):
            shown: list[Shown] = []
            for part in parts:
                if not (each := show(context, part)):
                    return None
                shown.append(each)
            return book.by_logic(goal, shown)
        case Apply("implies", (condition, then)) if needs_sample_rules([goal]):
            return context.implication(condition, then, show)
        case Binder("all", over_what) if over_what is not Sort.NUMBER and needs_sample_rules(
            [goal]
        ):
            variables, body = book.opened(goal, context.assumed)
            return (inside := show(context, body)) and book.closing(goal, variables, inside)
    if not _sample_averages(context, [goal]):
        return (
            _without_sample_averages(context, goal)
            or _by_values(context, goal)
            or _by_exchange(context, goal)
        )
    return _with_choices(context, goal)


def _sample_averages(context: Context, terms: Sequence[Term]) -> list[Binder]:
    parts = opened_parts(context, terms)
    return [each for each in parts if is_over_samples(each) and each.reduction == "E"]


def _without_sample_averages(context: Context, goal: Term, *facts: Shown) -> Shown | None:
    """Any that it has are taken for numbers, of which only the ``facts`` and the context speak."""
    has_totals = any(part.binds for part in goal.parts)
    if shown := by_arithmetic(context, goal, *facts, with_totals=True, at_a_glance=has_totals):
        return shown
    if has_totals and (core := _without_scalars(context, goal)):
        if shown := _without_sample_averages(context, core, *facts):
            return by_arithmetic(context, goal, shown)
    products = [e for e in outer_parts([goal]) if isinstance(e, Binder) and e.reduction == "prod"]
    values = list(filter(None, (value_of_product(context, each) for each in products)))
    equations = [*values, *without_draws(context, rewritten(goal, values))]
    plainer = rewritten(goal, equations)
    left = [each for each in products if each in plainer.parts]
    more = [fact for each in left for fact in bounds_on_product(context, each, [plainer])]
    shown = by_arithmetic(context, plainer, *facts, *more, with_totals=True) if products else None
    bodies = [each.body for each in (*facts, *context.facts)]
    more += without_draws(context, *bodies)
    for view in _views(plainer) if not shown else ():
        if shown := by_lemma(context, plainer, view, *facts, *more):
            break
    if shown:
        return back_from(context, goal, equations, shown)
    return by_arithmetic(context, goal, *facts, with_totals=True) if has_totals else None


def _without_scalars(context: Context, goal: Term) -> Term | None:
    """An inequality between totals, less a factor that both sides have and that is positive."""
    if goal.op not in ("<=", ">=") or goal.operands[1] == ZERO:
        return None
    (slack,) = slacks(goal)
    whole = plain(slack)
    factors = factors_of(whole.operands[0] if whole.op == "/" else whole)
    varying = [each for each in factors if any(part.binds for part in each.parts)]
    scalar = plain(whole / times(*varying))
    if len(varying) != 1 or isinstance(scalar, Number):
        return None
    for op in (">=", "<="):
        if by_arithmetic(context, Apply(op, scalar, ZERO), at_a_glance=True):
            return Apply(op, varying[0], ZERO)
    return None


def _views(goal: Term, size: Term | None = None) -> list[View]:
    """With its free classes hidden it may have none, which is quicker. Sums need them to show."""
    purpose = (
        "over the samples" if size else "on every sample" if has_samples([goal]) else "in general"
    )
    has_free_classes = any(each.sort is Sort.CLASS for each in goal.classes)
    return [View(purpose, size, fixes) for fixes in (True, False)[: 1 + has_free_classes]]


def _with_choices(context: Context, goal: Term) -> Shown | None:
    """A class at which an extreme is attained, or that a fact says to exist."""
    book = context.book
    averages = _sample_averages(context, [goal])
    for extreme in (p for p in goal.parts if _is_an_extreme(p) and not p.reach):
        if all(each in goal.classes for each in extreme.classes):
            k = book.variable(extreme, [goal, *context.assumed], pool="attained")
            attained = Apply("==", extreme, body_at(extreme, k))
            inner, equation = context.supposing(attained), [book.assuming(attained)]
            shown = _with_choices(inner, rewritten(goal, equation))
            shown = shown and back_from(inner, goal, equation, shown)
            return shown and _chosen(context, goal, Choose(book.move("chosen"), extreme, k), shown)
    for fact in context.facts:
        if (
            isinstance(some := fact.body, Binder)
            and some.reduction == "any"
            and some.ranges_over is Sort.CLASS
            and not fact.variables
        ):
            if any(some.count == each.count for average in averages for each in average.parts):
                k = book.variable(some, [goal, *context.assumed], pool="attained")
                others = context.with_facts([each for each in context.facts if each is not fact])
                if not _is_a_mark(context, some):
                    shown = _with_choices(others.supposing(body_at(some, k)), goal)
                    return shown and _chosen(
                        context, goal, Choose(book.move("chosen"), some, k), shown, fact
                    )
    return next(filter(None, _ways(context, goal)), None)


def _is_an_extreme(term: Term) -> TypeGuard[Binder]:
    return term.op in ("max over", "min over")


def _is_a_mark(context: Context, some: Binder) -> bool:
    """Whether a class of which it speaks is at hand already."""
    rigid = (each for each in context.rigid if each.count == some.count and each.sort is Sort.CLASS)
    return any(body_at(some, each) in context.assumed for each in rigid)


def _chosen(context: Context, goal: Term, choice: Choose, shown: Shown, *facts: Shown) -> Shown:
    assumed = [
        e for e in (*shown.assumed, *(a for f in facts for a in f.assumed)) if e in context.assumed
    ]
    return context.book.by_logic(goal, [shown, *facts], choice, assumed=assumed)


def _ways(context: Context, goal: Term) -> Iterator[Shown | None]:
    stated = atoms_in(each.body for each in context.facts)
    is_stated = atoms_in([goal]) & set(_sample_averages(context, [goal])) <= stated
    yield by_arithmetic(context, goal, with_totals=True, at_a_glance=not is_stated)
    yield _by_values(context, goal)
    # A chance that is compared with other averages over samples is seldom a matter of tails.
    is_a_tail = all(map(is_a_chance, _sample_averages(context, [goal])))
    yield from _by_jensen(context, goal)
    yield from _by_one_class(context, goal)
    yield _by_exchange(context, goal)
    ways = [_by_tail_bounds(context, goal), _over_samples(context, goal)]
    yield from chain(*(ways if is_a_tail else reversed(ways)))


def _values(context: Context, terms: Sequence[Term]) -> list[Shown]:
    return list(filter(None, (value_of(context, e) for e in _sample_averages(context, terms))))


def _by_values(context: Context, goal: Term) -> Shown | None:
    """With each average over samples worked out, from the outside in."""
    equations = _values(context, [goal])
    plainer = rewritten(goal, equations)
    before, left = (_sample_averages(context, [each]) for each in (goal, plainer))
    if set(left) - set(before):
        shown = _with_choices(context, plainer)
    else:
        facts = [each for each in equations if each.body.operands[0] not in goal.parts]
        if not before:
            facts += _values(context, [each.body for each in context.facts])
        elif len(equations) < len(before):
            shown = (
                by_arithmetic(context, goal, *equations, with_totals=True, at_a_glance=True)
                if equations
                else None
            )
            return shown
        shown = _without_sample_averages(context, plainer, *facts) if equations or facts else None
    return shown and back_from(context, goal, equations, shown)


def _by_tail_bounds(context: Context, goal: Term) -> Iterator[Shown | None]:
    terms = [goal, *(each.body for each in context.facts)]
    expects_exp = any(part.op in ("exp", "log") for term in terms for part in term.parts)
    for average, is_from_above, _ in _ends(goal, is_a_chance):
        (sample,), body = context.book.opened(average, [goal, *context.assumed])
        (event,), facts = body.operands, []
        if not is_from_above:
            facts = list(filter(None, [complement(context, event, sample)]))
            event = Apply("not", event)
        bounds = Tail(context, event, sample).bounds(expects_exp)
        for bound in islice(bounds, limits.MOST_TAIL_BOUNDS):
            yield _from_a_bound(context, goal, average, bound, facts)


def _from_a_bound(
    context: Context, goal: Term, average: Term, bound: Shown, complement: Sequence[Shown]
) -> Shown | None:
    """The goal holds with the bound in the place of the chance."""
    most = bound.body.operands[1]
    left = with_values(goal, {average: ONE - most if complement else most})
    shown = _without_sample_averages(context, left)
    return shown and by_arithmetic(context, goal, shown, bound, *complement)


def _is_linear_in(goal: Term, averages: Sequence[Term]) -> bool:
    """If so, and it holds of their integrands, it holds of them."""

    def varies(part: Term) -> bool:
        return not set(averages).isdisjoint(outer_parts([part]))

    parts = [linear(slack, varies).coefficients for slack in slacks(goal)]
    return bool(parts and parts[0]) and all(each in averages for each in parts[0])


def _over_samples(context: Context, goal: Term) -> Iterator[Shown | None]:
    """The goal holds sample by sample, or else follows as if each sample were an instance."""
    averages = _sample_averages(context, [goal])
    first = averages[0]
    (sample,), _ = context.book.opened(first, [goal, *context.assumed])

    alike = [each for each in averages if each.count == first.count]
    bodies = [body_at(each, sample) for each in alike]
    is_a_tail = len(alike) == 1 and is_a_chance(first) and not isinstance(goal.operands[-1], Number)
    if _is_linear_in(goal, alike) and not is_a_tail:
        if shown := show(context, with_values(goal, dict(zip(alike, bodies, strict=True)))):
            sure = (p for p in outer_parts([goal]) if set(alike).isdisjoint(outer_parts([p])))
            yield averaged(context, goal, sample, shown, [*bodies, *sure])
    inside = [p for fact in context.facts for p in _sums_over_members(context, fact, first, goal)]
    sums = (
        p
        for p in opened_parts(context, bodies)
        if _is_a_total_of_a_sample(p) and p.op == "sum over"
    )
    inside += [over("E", sample, each) for each in sums if is_free_in(sample, each)]
    values = [*_values(context, [goal]), *_values(context, inside)]
    equations = without_draws(context, *(each.body for each in values))
    for view in _views(goal, first.count)[::-1]:
        view = view._replace(is_atom=_is_a_total_of_a_sample)
        yield by_lemma(context, goal, view, *values, *equations)


def _ends(goal: Term, is_such: Callable[[Term], bool]) -> Iterator[tuple[Binder, bool, Term]]:
    """Each such average that the goal bounds: whether from above, and by what."""
    for slack in slacks(goal) if goal.op != "==" else ():
        parts = linear(slack, lambda part: any(map(is_such, outer_parts([part]))))
        for average, factor in parts.coefficients.items():
            if is_such(average) and isinstance(average, Binder):
                others = combination({e: c for e, c in parts.coefficients.items() if e != average})
                is_from_below = isinstance(sign := plain(factor), Number) and sign.value > 0
                yield average, not is_from_below, plain((parts.rest + others) / -factor)


def _by_jensen(context: Context, goal: Term) -> Iterator[Shown | None]:
    """The average of an ``abs`` or a root is at most the root of the average of its square."""

    def is_such(term: Term) -> bool:
        return is_over_samples(term) and term.body.op in ("abs", "sqrt")

    for average, is_from_above, end in _ends(goal, is_such):
        (sample,), body = context.book.opened(average, [goal, *context.assumed])
        (inner,) = body.operands
        square = over("E", sample, inner ** Number(2) if body.op == "abs" else inner)
        sign = is_from_above and show(
            context, Apply(">=", inner if body.op == "sqrt" else body, ZERO)
        )
        if sign and (small := show(context, Apply("<=", square, plain(end ** Number(2))))):
            fact = Apply("<=", average ** Number(2), square)
            if bound := averaged(context, fact, sample, sign, [inner]):
                yield by_arithmetic(context, goal, bound, small)


def _by_one_class(context: Context, goal: Term) -> Iterator[Shown | None]:
    """An extreme within an average is bounded by its term at a class that is at hand."""
    classes = [each for each in (*goal.classes, *context.rigid) if each.sort is Sort.CLASS]
    for average, is_from_above, _ in _ends(goal, is_over_samples):
        (sample,), body = context.book.opened(average, [goal, *context.assumed])
        for extreme, k in product(
            filter(_is_an_extreme, outer_parts([body])), dict.fromkeys(classes)
        ):
            if k.count == extreme.count:
                other, op = (
                    with_values(body, {extreme: body_at(extreme, k)}),
                    "<=" if is_from_above else ">=",
                )
                pointwise = by_arithmetic(context, Apply(op, body, other))
                relaxed = over("E", sample, other)
                bound = pointwise and averaged(
                    context, Apply(op, average, relaxed), sample, pointwise, (body, other)
                )
                shown = bound and show(context, with_values(goal, {average: relaxed}))
                yield shown and bound and by_arithmetic(context, goal, shown, bound)


def _by_exchange(context: Context, goal: Term) -> Shown | None:
    """With the averages over instances outermost, it may hold instance by instance."""
    nested = (e for e in outer_parts([goal]) if is_over_samples(e) and isinstance(e.body, Average))
    equations = list(filter(None, (exchanged(context, each) for each in nested)))
    plainer = rewritten(goal, equations)
    averages = [each for each in outer_parts([plainer]) if isinstance(each, Average)]
    is_random = has_samples(averages) and all(each.draws == 1 for each in averages)
    if not (is_random and _is_linear_in(plainer, averages)):
        return None
    at = context.book.variable(averages[0], [goal, *context.assumed])
    pointwise = show(context, with_values(plainer, {each: body_at(each, at) for each in averages}))
    view = View("averaging over the instances")
    shown = pointwise and by_lemma(context, plainer, view, pointwise, depth=Depth.COMBINATIONS)
    return shown and back_from(context, goal, equations, shown)


def _is_a_total_of_a_sample(term: Term) -> bool:
    return (
        isinstance(term, Binder)
        and any(isinstance(p, Member) and p.index.reach for p in term.parts)
        and not is_over_samples(term)
        and any(e.sort is Sort.SAMPLE and e.count == term.count for e in term.classes)
    )


def _sums_over_members(context: Context, fact: Shown, like: Binder, goal: Term) -> Iterator[Term]:
    """The averages of those that a fact about every sample has."""
    for sample in (e for e in fact.variables if (e.sort, e.count) == (Sort.SAMPLE, like.count)):
        for placed in instances_at(
            context,
            fact,
            [sample, *(e for e in (*goal.classes, *context.rigid) if e.sort is Sort.CLASS)],
        ):
            for part in outer_parts([placed.body]):
                if part.op == "sum over" and is_free_in(sample, part):
                    yield over("E", sample, part)
