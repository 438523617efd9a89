"""Bounds on the size of an integrand, and on the sums and averages within it."""

from collections.abc import Sequence
from itertools import product

from theorems.engine.prove.prover import Depth
from theorems.engine.samples.algebra import plain, range_of
from theorems.engine.samples.clauses import matched
from theorems.engine.samples.context import Context
from theorems.engine.samples.ground import by_arithmetic, has_totals, outer_parts
from theorems.engine.samples.lemmas import View, averaged, by_either, by_lemma
from theorems.engine.samples.shown import Shown
from theorems.kernel.arithmetic import plus, times
from theorems.kernel.binding import free_variables, is_free_in, with_values
from theorems.kernel.terms import ONE, Apply, Binder, Number, Sort, Term, Variable

Ends = tuple[Term, Term]


def _totals(term: Term, varying: Sequence[Variable]) -> list[Binder]:
    binders = (each for each in outer_parts([term]) if isinstance(each, Binder))
    totals = (each for each in binders if each.reduction in ("sum", "E", "max", "min"))
    return [each for each in totals if any(is_free_in(variable, each) for variable in varying)]


def _ends(context: Context, term: Term, varying: Sequence[Variable]) -> Ends | None:
    """A guess at its range, as these variables and each total in it vary."""
    inner = {each: _ends_of_total(context, each, varying) for each in _totals(term, varying)}
    if None in inner.values():
        return None
    corners = product(*filter(None, inner.values()))
    terms = [with_values(term, dict[Term, Term](zip(inner, each, strict=True))) for each in corners]
    return range_of(context, terms, varying)


def _ends_of_total(context: Context, total: Binder, varying: Sequence[Variable]) -> Ends | None:
    variables, body = context.book.opened(total, varying)
    ends = _ends(context, body, [*varying, *variables])
    if ends and total.reduction == "sum" and total.count:
        return times(total.count, ends[0]), times(total.count, ends[1])
    return ends


def size_bound(context: Context, term: Term, varying: Sequence[Variable]) -> Term | None:
    """A generous guess."""
    ends = _ends(context, term, varying)
    return ends and plus([ONE, *(Apply("abs", plain(each)) for each in ends)])


def within_bounds(context: Context, goal: Term) -> Shown | None:
    """For a goal that follows from the ranges of its functions and of its totals."""
    varying = free_variables(goal)
    if not has_totals(goal):
        return by_either(context, goal, "a bound on an integrand")
    facts = filter(None, (_bounded(context, each, varying) for each in _totals(goal, varying)))
    return by_arithmetic(context, goal, with_totals=True, at_a_glance=True) or by_arithmetic(
        context, goal, *facts, with_totals=True
    )


def _bounded(context: Context, total: Binder, varying: Sequence[Variable]) -> Shown | None:
    if not (ends := _ends_of_total(context, total, varying)):
        return None
    variables, body = context.book.opened(total, varying)
    inner = _ends(context, body, [*varying, *variables])
    assert inner
    termwise = _between(body, inner)
    if not (shown := within_bounds(context, termwise)):
        return None
    if total.ranges_over is Sort.SAMPLE:
        return averaged(context, _between(total, ends), variables[0], shown, [body, *ends])

    def is_atom(part: Term) -> bool:
        return not isinstance(part, Number) and (
            part in inner or matched(body, part, variables) is not None
        )

    counts = context.with_facts([e for e in context.facts if e.body.operands[:1] == (total.count,)])
    view = View("the range of a total", is_atom=is_atom)
    return by_lemma(counts, _between(total, ends), view, shown, depth=Depth.COMBINATIONS)


def _between(term: Term, ends: Ends) -> Term:
    return Apply("and", Apply("<=", ends[0], term), Apply("<=", term, ends[1]))
