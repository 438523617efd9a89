"""The exact value of an average over samples: of a polynomial in its members, or of a product."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from theorems.engine import limits
from theorems.engine.prove.prover import Depth
from theorems.engine.rewriting import factors_of
from theorems.engine.samples.algebra import linear, plain
from theorems.engine.samples.context import Context
from theorems.engine.samples.events import about_every_member, as_a_sum, literals, over_members
from theorems.engine.samples.ground import by_arithmetic, outer_parts
from theorems.engine.samples.lemmas import View, averaged, by_lemma
from theorems.engine.samples.monomials import Monomial, is_a_factor, monomials, polynomial
from theorems.engine.samples.products import value_of_product
from theorems.engine.samples.rewriting import rewritten
from theorems.engine.samples.shown import Shown
from theorems.kernel.arithmetic import plus, times
from theorems.kernel.binding import (
    average_at,
    body_at,
    instance,
    is_free_in,
    over,
    total,
    with_values,
)
from theorems.kernel.check import any_axiom
from theorems.kernel.names import has_samples
from theorems.kernel.normal_form import normal_form
from theorems.kernel.rejection import Rejected
from theorems.kernel.sample_rules import members_of
from theorems.kernel.terms import (
    ONE,
    ZERO,
    Apply,
    Binder,
    Number,
    Sort,
    Term,
    Variable,
)
from theorems.kernel.writing_out import JOINED_BY, joined


def value_of(context: Context, average: Binder) -> Shown | None:
    """That it equals a term in averages over instances. Those may still have draws in them."""
    (sample,), body = context.book.opened(average, context.assumed)
    ways = (_of_a_polynomial, _of_a_product, _written_out)
    return next(filter(None, (way(context, sample, body) for way in ways)), None)


def _by_axiom(context: Context, name: str, average: Term) -> Shown | None:
    """For positions that surely differ."""
    with suppress(Rejected):
        premise, conclusion = any_axiom(name, [average]).operands
        if holds := context.exists(premise):
            equation = conclusion.operands[1]
            return context.book.by_axiom(name, [average], equation, holds, is_glue=False)
    return None


# Polynomials.


def _of_a_polynomial(context: Context, sample: Variable, body: Term) -> Shown | None:
    average = over("E", sample, body)
    if not (terms := monomials(context.book, body, sample, context.assumed)):
        return of_members(context, sample, body)
    moments: dict[Term, Shown] = {}
    for product in dict.fromkeys(times(*each.factors) for each in terms if each.factors):
        if not (moment := of_members(context, sample, product)):
            return None
        moments[product] = moment

    def sides(some: Sequence[Monomial]) -> list[Term]:
        return [polynomial(some, lambda e, i=i: moments[e].body.operands[i]) for i in (0, 1)]  # type: ignore[misc]

    def is_atom(term: Term) -> bool:
        samples = (each for each in term.classes if each.sort is Sort.SAMPLE)
        return any(is_a_factor(term, each) for each in samples if each not in average.classes)

    expanded, value = sides(terms)
    termwise = (Apply("==", *sides([each])) for each in terms if each.bound and each.factors)
    steps = [Apply("==", average, expanded), *dict.fromkeys(termwise)]
    goal = Apply("==", average, _collected(value))
    view = View("linearity of the average over samples", sample.count, is_atom=is_atom)
    plain_facts = context.with_facts(
        [e for e in context.facts if not (e.variables or has_samples([e.body]))]
    )
    return by_lemma(
        plain_facts, goal, view, *moments.values(), steps=steps, depth=Depth.COMBINATIONS
    )


def _collected(term: Term) -> Term:
    """With the sums that only count worked out."""
    form = normal_form(term, enter_averages=False)
    products = (
        times(Number(c), *(total(bound, times(*factors)) for bound, factors in groups))
        for groups, c in form.items()
    )
    return plain(plus(products))


def of_members(context: Context, sample: Variable, body: Term) -> Shown | None:
    """For a function of some members. Two of them may be at one position."""
    book, average = context.book, over("E", sample, body)
    positions = [each.index for each in members_of(sample, body)]
    if all(isinstance(each, Number) for each in positions) or len(positions) == 1:
        return _by_axiom(context, "members", average)
    if len(positions) != 2:
        return None
    first, second = sorted(positions, key=lambda each: isinstance(each, Variable))
    same = over("E", sample, with_values(body, {second: first}))
    with suppress(Rejected):
        premise, conclusion = any_axiom("members", [average]).operands
        if (joint := context.exists(premise.operands[-1])) and (
            one := _by_axiom(context, "members", same)
        ):
            of_two = conclusion.operands[1].operands[1]
            apart = _factorised(context, of_two)
            sides = (one.body.operands[1], rewritten(of_two, apart))
            goal = Apply("==", average, Apply("if", Apply("==", first, second), *sides))
            rules = (
                book.axiom("members", average),
                book.axiom("congruence", average, same, second, first),
            )
            return by_arithmetic(context.with_facts(()), goal, one, joint, *rules, *apart)
    return None


def _factorised(context: Context, joint: Term) -> list[Shown]:
    """An equation, if the average of a pair is that of one function times that of another."""
    assert isinstance(joint, Binder)
    pair, body = context.book.opened(joint)
    factors = factors_of(body)
    own = [times(*(each for each in factors if is_free_in(at, each))) for at in pair]
    if any(all(is_free_in(at, each) for at in pair) for each in factors):
        return []
    goal = Apply(
        "==", joint, times(*(average_at([at], e) for at, e in zip(pair, own, strict=True)))
    )

    def is_atom(term: Term) -> bool:
        return len(term.instances) == 1 and term.op != "*"

    view = View("independence", is_atom=is_atom)
    return list(
        filter(None, [by_lemma(context.with_facts(()), goal, view, depth=Depth.COMBINATIONS)])
    )


# Products.


def _of_a_product(context: Context, sample: Variable, body: Term) -> Shown | None:
    """The integrand is a multiple of a product over the members, plus a constant."""
    for product, value, facts in as_products(context, sample, body):
        parts = linear(value, lambda part: is_free_in(sample, part))
        if list(parts.coefficients) != [product]:
            continue
        factor, rest = parts.coefficients[product], parts.rest
        of_product = over("E", sample, product)
        if not (apart := _by_axiom(context, "independent", of_product)):
            continue
        equal = Apply("==", body, factor * product + rest)
        if not (pointwise := by_arithmetic(context, equal, *facts)):
            continue
        average = over("E", sample, body)
        linearly = Apply("==", average, factor * of_product + rest)
        shown = [apart]
        if body != product:
            atoms = (body, product, factor, rest)
            shown.append(averaged(context, linearly, sample, pointwise, atoms))  # type: ignore[arg-type]
        of_factors = apart.body.operands[1]
        assert isinstance(of_factors, Binder)
        if power := value_of_product(context, of_factors):
            shown.append(power)
            of_factors = power.body.operands[1]  # type: ignore[assignment]
        whole = plus(each for each in (rest, times(factor, of_factors)) if each != ZERO)
        if None not in shown:
            return by_arithmetic(context.with_facts(()), Apply("==", average, whole), *shown)
    return None


def as_products(
    context: Context, sample: Variable, body: Term
) -> Iterator[tuple[Term, Term, list[Shown]]]:
    """A product, the body in terms of it, and facts that show the two to be equal."""
    book = context.book
    at = book.variable(instance(""), [body, *context.assumed])
    for part in (p for p in outer_parts([body]) if is_free_in(sample, p)):
        if part.op == "prod over":
            yield part, body, []
        elif part.op == "exp" and (mean := as_a_sum(context, part.operands[0], sample, at)):
            product = over_members(book, "prod", Apply("exp", mean.term), sample, at)
            facts = [value_of_product(context, product), mean.merged]
            value = product if mean.rest == ZERO else Apply("exp", mean.rest) * product
            yield product, with_values(body, {part: value}), list(filter(None, facts))
        elif part.op == "ind":
            for holds in (True, False):
                for every, fact in _as_every_member(context, part.operands[0], holds, sample, at):
                    product = over_members(book, "prod", Apply("ind", every), sample, at)
                    value = with_values(body, {part: product if holds else ONE - product})
                    yield (
                        product,
                        value,
                        [fact, *filter(None, [value_of_product(context, product)])],
                    )


def _as_every_member(
    context: Context, event: Term, holds: bool, sample: Variable, at: Variable
) -> Iterator[tuple[Term, Shown]]:
    """A condition, and that every member meets it just where the event holds, or fails."""
    found = literals(context.book, event, holds)
    for condition in about_every_member(context, found[0], sample, at) if len(found) == 1 else ():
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


# A fixed size.


def _written_out(context: Context, sample: Variable, body: Term) -> Shown | None:
    """Each loop over the members is written out, and they are then so many instances."""
    size = sample.count
    if not (isinstance(size, Number) and size.value <= limits.LARGEST_WRITTEN_SAMPLE):
        return None

    def written(term: Term) -> Term:
        if isinstance(term, Binder) and term.ranges_over is Sort.CLASS and term.count == size:
            bodies = (body_at(term, Number(i)) for i in range(int(size.value)))
            return joined(JOINED_BY[term.reduction], [written(each) for each in bodies])
        return (
            term.with_operands([*map(written, term.operands)]) if isinstance(term, Apply) else term
        )

    plainer = written(body)
    if plainer == body or not (value := of_members(context, sample, plainer)):
        return None
    view = View("writing a sample out")
    if not (
        pointwise := by_lemma(context, Apply("==", body, plainer), view, depth=Depth.COMBINATIONS)
    ):
        return None
    average = over("E", sample, body)
    equal = Apply("==", average, value.body.operands[0])
    same = averaged(context, equal, sample, pointwise, (body, plainer))
    goal = Apply("==", average, value.body.operands[1])
    return same and by_arithmetic(context.with_facts(()), goal, same, value)
