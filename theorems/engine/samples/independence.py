"""Averages over samples that the kernel's rules work out: of a few members, and of a product."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from theorems.engine.prove.prover import Depth
from theorems.engine.rewriting import factors_of
from theorems.engine.samples.algebra import linear
from theorems.engine.samples.context import Context
from theorems.engine.samples.events import about_every_member, as_a_sum, literals, over_members
from theorems.engine.samples.ground import by_arithmetic, outer_parts
from theorems.engine.samples.lemmas import View, averaged, by_lemma
from theorems.engine.samples.products import is_a_product, value_of_product
from theorems.engine.samples.rewriting import rewritten
from theorems.engine.samples.shown import Shown
from theorems.kernel.arithmetic import plus, times
from theorems.kernel.binding import average_at, instance, is_free_in, over, with_values
from theorems.kernel.check import any_axiom
from theorems.kernel.existence import exists
from theorems.kernel.rejection import Rejected
from theorems.kernel.sample_rules import as_instances, members_of
from theorems.kernel.terms import ONE, ZERO, Apply, Binder, Number, Term, Variable


def _by_axiom(context: Context, name: str, average: Term) -> Shown | None:
    """For positions that surely differ."""
    with suppress(Rejected):
        premise, conclusion = any_axiom(name, [average]).operands
        if holds := context.exists(premise):
            equation = conclusion.operands[1]
            return context.book.by_axiom(name, [average], equation, holds, is_glue=False)
    return None


class Pair(NamedTuple):
    """The average of a function of two members, whose positions may be equal."""

    joint: Binder  # Its value where they differ.
    same: Binder  # The average with the first position for both.
    first: Term
    second: Term


def as_a_pair(sample: Variable, body: Term) -> Pair | None:
    members = members_of(sample, body)
    positions = sorted((each.index for each in members), key=lambda e: isinstance(e, Variable))
    if len(positions) == 2 and isinstance(positions[1], Variable):
        with suppress(Rejected):
            same = over("E", sample, with_values(body, {positions[1]: positions[0]}))
            return Pair(as_instances(sample, members, body), same, *positions)
    return None


def of_members(context: Context, sample: Variable, body: Term) -> Shown | None:
    """An equation for the average of a function of some members."""
    book, average = context.book, over("E", sample, body)
    positions = [each.index for each in members_of(sample, body)]
    if len(positions) == 1 or all(isinstance(each, Number) for each in positions):
        return _by_axiom(context, "members", average)
    if not ((pair := as_a_pair(sample, body)) and (joint := context.exists(exists(pair.joint)))):
        return None
    factorised, are_one = _factorised(context, pair.joint), Apply("==", pair.first, pair.second)
    value, facts = rewritten(pair.joint, factorised), [joint, book.axiom("members", average)]
    if differ := by_arithmetic(context, Apply("not", are_one), at_a_glance=True):
        facts.append(differ)
    elif of_one := _by_axiom(context, "members", pair.same):
        value = Apply("if", are_one, of_one.body.operands[1], value)
        facts += [of_one, book.axiom("congruence", average, pair.same, pair.second, pair.first)]
    else:
        return None
    return by_arithmetic(context.with_facts(()), Apply("==", average, value), *facts, *factorised)


def _factorised(context: Context, joint: Binder) -> list[Shown]:
    """An equation, if the average of a pair is that of one function times that of another."""
    pair, body = context.book.opened(joint)
    factors = factors_of(body)
    if not all(sum(is_free_in(at, each) for at in pair) == 1 for each in factors):
        return []
    apart = (average_at([at], times(*filter(partial(is_free_in, at), factors))) for at in pair)
    view = View("independence", is_atom=lambda term: len(term.instances) == 1 and term.op != "*")
    goal = Apply("==", joint, times(*apart))
    shown = by_lemma(context.with_facts(()), goal, view, depth=Depth.COMBINATIONS)
    return [shown] if shown else []


class AsProduct(NamedTuple):
    """The ``facts`` show that an integrand equals ``value``, which has the ``product`` in it."""

    product: Term
    value: Term
    facts: list[Shown]


def of_a_product(context: Context, sample: Variable, body: Term) -> Shown | None:
    """An equation, if the integrand is a multiple of a product over the members plus a constant."""
    for product, value, facts in as_products(context, sample, body):
        parts = linear(value, partial(is_free_in, sample))
        average, of_product = (over("E", sample, each) for each in (body, product))
        if [*parts.coefficients] != [product]:
            continue
        if not (apart := _by_axiom(context, "independent", of_product)):
            continue
        factor, rest, equations = parts.coefficients[product], parts.rest, [apart]
        if is_a_product(of_factors := apart.body.operands[1]):
            equations += filter(None, [value_of_product(context, of_factors)])
        scaled = times(factor, rewritten(of_product, equations))
        goal = Apply("==", average, plus(each for each in (rest, scaled) if each != ZERO))
        if body != product:
            pointwise = by_arithmetic(context, Apply("==", body, factor * product + rest), *facts)
            linearly = Apply("==", average, factor * of_product + rest)
            atoms = (body, product, factor, rest)
            same = pointwise and averaged(context, linearly, sample, pointwise, atoms)
            equations += filter(None, [same])
        if shown := by_arithmetic(context.with_facts(()), goal, *equations):
            return shown
    return None


def as_products(context: Context, sample: Variable, body: Term) -> Iterator[AsProduct]:
    """An exponential of a sum is one, and so is the indicator of what every member does."""
    at = context.book.variable(instance(""), [body, *context.assumed])

    def of(factor: Term, *facts: Shown) -> tuple[Term, list[Shown]]:
        product = over_members(context.book, "prod", factor, sample, at)
        return product, [*facts, *filter(None, [value_of_product(context, product)])]

    for part in filter(partial(is_free_in, sample), outer_parts([body])):
        if is_a_product(part):
            yield AsProduct(part, body, [])
        elif part.op == "exp" and (total := as_a_sum(context, part.operands[0], sample, at)):
            product, facts = of(Apply("exp", total.term), total.merged)
            value = product if total.rest == ZERO else Apply("exp", total.rest) * product
            yield AsProduct(product, with_values(body, {part: value}), facts)
        for holds in (True, False) if part.op == "ind" else ():
            for condition, fact in _as_every_member(context, part.operands[0], holds, sample, at):
                product, facts = of(Apply("ind", condition), fact)
                value = product if holds else ONE - product
                yield AsProduct(product, with_values(body, {part: value}), facts)


def _as_every_member(
    context: Context, event: Term, holds: bool, sample: Variable, at: Variable
) -> Iterator[tuple[Term, Shown]]:
    """A condition, and that every member meets it just where the event holds, or fails."""
    literal, *others = literals(context.book, event, holds) or [event]
    for condition in () if others else about_every_member(context, literal, sample, at):
        every = over_members(context.book, "all", condition, sample, at)
        same = Apply("iff", event if holds else Apply("not", event), every)
        if fact := on_every_sample(context, same, sample):
            yield condition, fact


def on_every_sample(context: Context, goal: Term, sample: Variable) -> Shown | None:
    """For a statement that ties a loop over the members to another."""
    if shown := by_arithmetic(context, goal):
        return shown
    has_a_sum = any(p.op == "sum over" and is_free_in(sample, p) for p in outer_parts([goal]))
    view = View("a sum of terms with one sign")
    return by_lemma(context, goal, view, depth=Depth.COMBINATIONS) if has_a_sum else None
