"""What a ``prod`` equals, and what bounds it."""

from collections.abc import Sequence

from theorems.engine.samples.algebra import combination, linear
from theorems.engine.samples.context import Context
from theorems.engine.samples.ground import by_arithmetic, outer_parts
from theorems.engine.samples.lemmas import View, by_lemma
from theorems.engine.samples.shown import Shown
from theorems.kernel.binding import body_at, is_free_in, over
from theorems.kernel.terms import ZERO, Apply, Binder, Number, Term


def value_of_product(context: Context, product: Binder) -> Shown | None:
    """An equation, for a factor that is an exponential, an indicator or the same throughout."""
    book, count = context.book, product.count
    (k,), factor = book.opened(product, context.assumed)
    assert count
    premises: list[Shown | None] = []
    if not is_free_in(k, factor):
        exponent = Apply("log", factor)
        value = factor ** (count + ZERO if isinstance(count, Number) else count)
        premises = [book.axiom("rearrange", over("sum", k, exponent), count * exponent)]
        premises.append(_not_negative(context, factor))
    elif factor.op == "exp":
        exponent = factor.operands[0]
        value = Apply("exp", over("sum", k, exponent))
    elif factor.op == "ind":
        exponent, value = ZERO, Apply("ind", over("all", k, factor.operands[0]))
        premises = [book.axiom("rearrange", over("sum", k, ZERO), ZERO)]
    else:
        return None
    if None in premises:
        return None
    rule = book.axiom("product", product, over("sum", k, exponent))
    return by_arithmetic(context, Apply("==", product, value), rule, *filter(None, premises))


def _not_negative(context: Context, factor: Term) -> Shown | None:
    goal = Apply(">=", factor, ZERO)
    return by_arithmetic(context, goal) or by_lemma(context, goal, View("the sign of an average"))


def bounds_on_product(context: Context, product: Binder, beside: Sequence[Term]) -> list[Shown]:
    """By the logarithms of its factors, and by each sum that is an exponent ``beside`` it."""
    (k,), factor = context.book.opened(product, [*beside, *context.assumed])
    exponents, facts = [Apply("log", factor), ZERO], []
    for power in (each.operands[0] for each in outer_parts(beside) if each.op == "exp"):
        sums = linear(power, lambda part: any(p.op == "sum over" for p in outer_parts([part])))
        totals = [e for e in sums.coefficients if e.op == "sum over" and e.count == product.count]
        if totals and totals == list(sums.coefficients):
            terms = {body_at(e, k): sums.coefficients[e] for e in totals if isinstance(e, Binder)}
            exponents.append(combination(terms))
            whole = combination(sums.coefficients)
            facts.append(context.book.axiom("rearrange", over("sum", k, exponents[-1]), whole))
    facts.append(context.book.axiom("rearrange", over("sum", k, ZERO), ZERO))
    return [*facts, *(context.book.axiom("product", product, over("sum", k, e)) for e in exponents)]
