"""Equals for equals, and averages with their draws summed out."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from theorems.engine.samples.bounding import size_bound
from theorems.engine.samples.context import Context
from theorems.engine.samples.ground import by_arithmetic
from theorems.engine.samples.lemmas import by_either
from theorems.engine.samples.shown import Shown
from theorems.kernel.binding import with_values
from theorems.kernel.check import any_axiom
from theorems.kernel.logic import joined_by_and
from theorems.kernel.names import has_samples
from theorems.kernel.rejection import Rejected
from theorems.kernel.terms import Average, Binder, Sort, Term
from theorems.language.shapes import is_over_samples


def rewritten(term: Term, equations: Sequence[Shown]) -> Term:
    """With each right side in the place of its left side, one equation after another."""
    for equation in equations:
        old, new = equation.body.operands
        term = with_values(term, {old: new})
    return term


def back_from(context: Context, goal: Term, equations: Sequence[Shown], shown: Shown) -> Shown:
    """The goal, from its ``rewritten`` form."""
    forms = [rewritten(goal, equations[:i]) for i in range(len(equations) + 1)]
    for equation, old, new in reversed(list(zip(equations, forms, forms[1:], strict=False))):
        if old != new:
            of = (old, new, *equation.body.operands)
            shown = context.book.by_axiom("congruence", of, old, equation, shown, is_glue=True)
    return shown


def opened_parts(context: Context, terms: Sequence[Term]) -> Iterator[Term]:
    """The parts outside every average, with each loop over classes opened."""
    pending, seen = list(terms)[::-1], set()
    while pending:
        if (part := pending.pop()) in seen:
            continue
        seen.add(part)
        yield part
        if not isinstance(part, Binder):
            pending += reversed(part.operands)
        elif part.ranges_over is Sort.CLASS:
            pending.append(context.book.opened(part, [*terms, *context.assumed])[1])


def sample_averages(context: Context, terms: Sequence[Term]) -> list[Binder]:
    return [e for e in opened_parts(context, terms) if is_over_samples(e) and e.reduction == "E"]


def without_draws(context: Context, *terms: Term) -> list[Shown]:
    """An equation for each average over instances that has draws in it."""
    averages = (each for each in opened_parts(context, terms) if isinstance(each, Average))
    return list(filter(None, (summed(context, each) for each in averages if has_samples([each]))))


def summed(context: Context, average: Term) -> Shown | None:
    premise, conclusion = any_axiom("draws", [average]).operands
    its_own, equation = conclusion.operands
    if equation.operands[1] == average or not (holds := context.exists(premise)):
        return None
    context.exists.learn(context.book.by_axiom("draws", [average], its_own, holds))
    return context.book.by_axiom("draws", [average], equation, holds, is_glue=False)


def exchanged(context: Context, average: Binder) -> Shown | None:
    """That an average of an average is the same the other way round."""
    (first,), inner = context.book.opened(average)
    assert isinstance(inner, Binder)
    (second,), body = context.book.opened(inner, [first])
    if not (bound := size_bound(context, body, [first, second])):
        return None
    with suppress(Rejected):
        premise, conclusion = any_axiom("exchange", [average, bound]).operands
        equation = list(joined_by_and(conclusion))[-1]
        if holds := context.exists(premise):
            return context.book.by_axiom(
                "exchange", [average, bound], equation, holds, is_glue=False
            )
    return None


def about_instances(context: Context, goal: Term, purpose: str, *facts: Shown) -> Shown | None:
    """For a goal with no samples, whose averages may have draws."""
    equations = without_draws(context, goal)
    if equations and (shown := by_arithmetic(context, goal, *facts, at_a_glance=True)):
        return shown
    shown = by_either(context, rewritten(goal, equations), purpose, *(() if equations else facts))
    return shown and back_from(context, goal, equations, shown)
