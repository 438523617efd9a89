"""The exact value of an average over samples, where it has one in averages over instances."""

from collections.abc import Sequence
from functools import partial

from theorems.engine import limits
from theorems.engine.prove.prover import Depth
from theorems.engine.samples.algebra import plain
from theorems.engine.samples.context import Context
from theorems.engine.samples.ground import by_arithmetic, has_totals, outer_parts
from theorems.engine.samples.independence import of_a_product, of_members
from theorems.engine.samples.lemmas import View, averaged, by_lemma
from theorems.engine.samples.monomials import Monomial, is_a_factor, monomials, polynomial
from theorems.engine.samples.rewriting import rewritten, sample_averages
from theorems.engine.samples.shown import Shown
from theorems.kernel.arithmetic import plus, times
from theorems.kernel.binding import (
    is_free_in,
    over,
    total,
)
from theorems.kernel.normal_form import normal_form
from theorems.kernel.proof import Citation, Conjecture
from theorems.kernel.substitution import Replacement
from theorems.kernel.terms import (
    Apply,
    Binder,
    Number,
    Sort,
    Term,
    Variable,
    entry,
)
from theorems.kernel.writing_out import JOINED_BY, joined
from theorems.language.shapes import is_over_classes, is_over_samples


def value_of(context: Context, average: Binder) -> Shown | None:
    """That it equals a term in averages over instances. Those may still have draws in them."""
    (sample,), body = context.book.opened(average, context.assumed)
    ways = (_from_the_inside, _of_a_polynomial, of_a_product, _written_out)
    return next(filter(None, (way(context, sample, body) for way in ways)), None)


def values_in(context: Context, terms: Sequence[Term]) -> list[Shown]:
    """For those of their averages over samples that can be worked out."""
    return list(filter(None, (value_of(context, e) for e in sample_averages(context, terms))))


def _of_a_polynomial(context: Context, sample: Variable, body: Term) -> Shown | None:
    average = over("E", sample, body)
    if not (terms := monomials(context.book, body, sample, context.assumed)):
        return of_members(context, sample, body)
    moments: list[Shown] = []
    for product in dict.fromkeys(times(*each.factors) for each in terms if each.factors):
        if not (moment := of_members(context, sample, product)):
            return None
        moments.append(moment)
    values = {each.body.operands[0]: each.body.operands[1] for each in moments}

    def sides(some: Sequence[Monomial]) -> tuple[Term, Term]:
        of_each = partial(over, "E", sample)
        return polynomial(some, of_each), polynomial(some, lambda each: values[of_each(each)])

    def is_atom(term: Term) -> bool:
        samples = (each for each in term.classes if each.sort is Sort.SAMPLE)
        return any(is_a_factor(term, each) for each in samples if each not in average.classes)

    expanded, value = sides(terms)
    termwise = (Apply("==", *sides([each])) for each in terms if each.bound and each.factors)
    steps = [Apply("==", average, expanded), *dict.fromkeys(termwise)]
    goal = Apply("==", average, _collected(value))
    view = View("linearity of the average over samples", sample.count, is_atom=is_atom)
    sure = context.with_facts([e for e in context.facts if not (e.variables or has_totals(e.body))])
    return by_lemma(sure, goal, view, *moments, steps=steps, depth=Depth.COMBINATIONS)


def _collected(term: Term) -> Term:
    """With the sums that only count worked out."""
    form = normal_form(term, enter_averages=False)
    products = (
        times(Number(c), *(total(bound, times(*factors)) for bound, factors in groups))
        for groups, c in form.items()
    )
    return plain(plus(products))


def _from_the_inside(context: Context, sample: Variable, body: Term) -> Shown | None:
    """Averages over a second sample are worked out first."""
    inner = (
        each for each in outer_parts([body]) if is_over_samples(each) and each.reduction == "E"
    )
    values = [value_of(context, each) for each in inner if is_free_in(sample, each)]
    return _as_rewritten(context, sample, body, values)


def _written_out(context: Context, sample: Variable, body: Term) -> Shown | None:
    """For a small fixed size. The members are then so many instances."""
    size = sample.count
    if not (isinstance(size, Number) and size.value <= limits.LARGEST_WRITTEN_SAMPLE):
        return None
    loops = (each for each in outer_parts([body]) if is_over_classes(each) and each.count == size)
    equations = [_term_by_term(context, each) for each in loops if each.sort is Sort.NUMBER]
    return _as_rewritten(context, sample, body, equations)


def _term_by_term(context: Context, loop: Binder) -> Shown | None:
    (k,), body = context.book.opened(loop)
    assert isinstance(loop.count, Number)
    terms = [entry("a", Number(i)) for i in range(int(loop.count.value))]
    equal = Apply(
        "==", over(loop.reduction, k, entry("a", k)), joined(JOINED_BY[loop.reduction], terms)
    )
    citation = Citation(
        "writing a loop out", Conjecture((), (), equal), (Replacement(entry("a", k), body),)
    )
    return context.lemmas.cited(citation, Depth.COMBINATIONS, context.exists)


def _as_rewritten(
    context: Context, sample: Variable, body: Term, equations: Sequence[Shown | None]
) -> Shown | None:
    known = list(filter(None, equations))
    if not known or len(known) < len(equations):
        return None
    plainer = rewritten(body, known)
    average, other = (over("E", sample, each) for each in (body, plainer))
    pointwise = by_arithmetic(context.with_facts(()), Apply("==", body, plainer), *known)
    if not (pointwise and (value := value_of(context, other))):
        return None
    same = averaged(context, Apply("==", average, other), sample, pointwise, (body, plainer))
    goal = Apply("==", average, value.body.operands[1])
    return same and by_arithmetic(context.with_facts(()), goal, same, value)
