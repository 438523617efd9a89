"""Takes a goal apart, and says which method is tried on each piece."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice

from theorems.engine import limits
from theorems.engine.prove.prover import Depth
from theorems.engine.rewriting import is_curved
from theorems.engine.samples import averaging
from theorems.engine.samples.averaging import Attempts, Show
from theorems.engine.samples.context import Context
from theorems.engine.samples.covering import Event, complement
from theorems.engine.samples.events import bounded_in, event_of, is_a_chance
from theorems.engine.samples.finishing import finished
from theorems.engine.samples.ground import by_arithmetic, outer_parts
from theorems.engine.samples.moments import values_in
from theorems.engine.samples.rewriting import back_from, rewritten, sample_averages
from theorems.engine.samples.shown import Shown
from theorems.engine.samples.tails import bounds_on
from theorems.kernel.binding import body_at, with_values
from theorems.kernel.logic import joined_by_and
from theorems.kernel.proof import Choose
from theorems.kernel.terms import ONE, Apply, Binder, Sort, Term, Variable
from theorems.language.shapes import is_an_extreme, is_over_classes, needs_sample_rules

Way = Callable[[Context, Term, Show], Attempts]


def show(context: Context, goal: Term) -> Shown | None:
    """Its free variables must be the book's."""
    book, is_ours = context.book, needs_sample_rules([goal])
    match goal:
        case Apply("and", parts):
            return book.all_of(goal, map(partial(show, context), parts))
        case Apply("implies", (condition, then)) if is_ours:
            return context.implication(condition, then, show)
        case Binder("all", over) if is_ours and over is not Sort.NUMBER:
            variables, body = book.opened(goal, context.assumed)
            return (inside := show(context, body)) and book.closing(goal, variables, inside)
    return next(filter(None, _attempts(context, goal)), None)


def _attempts(context: Context, goal: Term) -> Attempts:
    averages = sample_averages(context, [goal])
    if not averages:
        yield finished(context, goal)
        facts = values_in(context, [each.body for each in context.facts])
        yield finished(context, goal, *facts) if facts else None
        yield from averaging.by_exchange(context, goal, show)
        return
    if chosen := list(islice(_with_a_choice(context, goal, averages), 1)):
        yield from chosen
        return
    is_stated = {*averages} <= {*outer_parts(each.body for each in context.facts)}
    yield by_arithmetic(context, goal, with_totals=True, at_a_glance=not is_stated)
    yield _by_values(context, goal, averages)
    ways: list[Way] = [averaging.by_jensen, averaging.by_one_class, averaging.by_exchange]
    general: list[Way] = [averaging.by_each_sample, averaging.as_if_instances]
    # A chance that is compared with other averages over samples is seldom a matter of tails.
    ways += [_by_tails, *general] if all(map(is_a_chance, averages)) else [*general, _by_tails]
    if context.depth is Depth.FIRST_LOOK and all(map(is_a_chance, averages)) and is_curved(goal):
        ways.remove(averaging.as_if_instances)
    for way in ways:
        yield from way(context, goal, show)


def _with_a_choice(context: Context, goal: Term, averages: Sequence[Term]) -> Attempts:
    """Names a class at which an extreme is attained, or one that a fact says to exist."""
    book = context.book

    def named(binder: Binder) -> Variable:
        return book.variable(binder, [goal, *context.assumed], pool="attained")

    def without(k: Variable, binder: Binder, shown: Shown, *facts: Shown) -> Shown:
        assumed = [e for each in (shown, *facts) for e in each.assumed if e in context.assumed]
        choice = Choose(book.move("chosen"), binder, k)
        return book.by_logic(goal, [shown, *facts], choice, assumed=assumed)

    for extreme in (each for each in goal.parts if is_an_extreme(each) and not each.reach):
        attained = Apply("==", extreme, body_at(extreme, k := named(extreme)))
        inner, equation = context.supposing(attained), [book.assuming(attained)]
        shown = show(inner, rewritten(goal, equation))
        yield shown and without(k, extreme, back_from(inner, goal, equation, shown))
    counts = {part.count for each in averages for part in each.parts}
    for fact in context.facts:
        some = fact.body
        is_of_use = is_over_classes(some) and some.reduction == "any" and some.count in counts
        if (
            is_of_use
            and isinstance(some, Binder)
            and not (fact.variables or _is_met(context, some))
        ):
            shown = show(context.supposing(body_at(some, k := named(some))), goal)
            yield shown and without(k, some, shown, fact)


def _is_met(context: Context, some: Binder) -> bool:
    """Whether a class of which it speaks is at hand already."""
    rigid = (e for e in context.rigid if (e.sort, e.count) == (Sort.CLASS, some.count))
    parts = (joined_by_and(body_at(some, each)) for each in rigid)
    return any({*each} <= {*context.assumed} for each in parts)


def _by_values(context: Context, goal: Term, averages: Sequence[Term]) -> Shown | None:
    """With the averages over samples worked out, from the outside in."""
    if not (equations := values_in(context, [goal])):
        return None
    plainer = rewritten(goal, equations)
    if {*sample_averages(context, [plainer])} - {*averages}:
        shown = show(context, plainer)
    elif len(equations) == len(averages):
        in_loops = (each for each in equations if each.body.operands[0] not in goal.parts)
        shown = finished(context, plainer, *in_loops)
    else:
        return by_arithmetic(context, goal, *equations, with_totals=True, at_a_glance=True)
    return shown and back_from(context, goal, equations, shown)


def _by_tails(context: Context, goal: Term, _: object) -> Attempts:
    """The goal holds with a bound in the place of a chance."""
    for average, is_from_above, _ in bounded_in(goal, is_a_chance) if goal.op != "==" else ():
        sample = context.book.variable(average, [goal, *context.assumed])
        condition = event_of(average, sample)
        facts = [] if is_from_above else complement(context, condition, sample)
        event = Event(context, condition if is_from_above else Apply("not", condition), sample)
        for bound in _likeliest_bounds(event, goal):
            most = bound.body.operands[1]
            left = with_values(goal, {average: most if is_from_above else ONE - most})
            yield (shown := finished(context, left)) and by_arithmetic(
                context, goal, shown, bound, *facts
            )


def _likeliest_bounds(event: Event, goal: Term) -> Iterator[Shown]:
    """A claim with no exponential or logarithm seldom needs one. Each lemma takes its time."""
    depth, terms = event.context.depth, [goal, *(each.body for each in event.context.facts)]
    expects_exp = any(part.op in ("exp", "log") for term in terms for part in term.parts)
    for kind in dict.fromkeys([expects_exp, expects_exp or depth > Depth.FIRST_LOOK]):
        yield from islice(bounds_on(event, kind), limits.MOST_TAIL_BOUNDS[depth])
