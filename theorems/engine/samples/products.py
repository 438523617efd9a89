"""What a ``prod`` equals, and what bounds it."""

from collections.abc import Iterator
from typing import TypeGuard

from theorems.engine.samples.algebra import combination, linear
from theorems.engine.samples.context import Context
from theorems.engine.samples.ground import by_arithmetic, has_totals, outer_parts
from theorems.engine.samples.lemmas import by_either
from theorems.engine.samples.shown import Shown
from theorems.kernel.binding import body_at, is_free_in, over
from theorems.kernel.terms import ZERO, Apply, Binder, Number, Term, Variable


def is_a_product(term: Term) -> TypeGuard[Binder]:
    return term.op == "prod over"


def to_the_power(base: Term, count: Term) -> Term:
    """A fixed count stays a variable exponent, which ``exp`` and ``log`` define."""
    return base ** (count + ZERO if isinstance(count, Number) else count)


def value_of_product(context: Context, product: Binder) -> Shown | None:
    """An equation, for a factor that is an exponential, an indicator or the same throughout."""
    book, count = context.book, product.count
    assert count
    (k,), factor = book.opened(product, context.assumed)
    exponent: Term
    if not is_free_in(k, factor):
        exponent, value = Apply("log", factor), to_the_power(factor, count)
        if not (sign := by_either(context, Apply(">=", factor, ZERO), "the sign of an average")):
            return None
        facts = [sign, book.axiom("rearrange", over("sum", k, exponent), count * exponent)]
    elif factor.op == "exp":
        exponent, facts = factor.operands[0], []
        value = Apply("exp", over("sum", k, exponent))
    elif factor.op == "ind":
        exponent, value = ZERO, Apply("ind", over("all", k, *factor.operands))
        facts = [book.axiom("rearrange", over("sum", k, ZERO), ZERO)]
    else:
        return None
    rule = book.axiom("product", product, over("sum", k, exponent))
    return by_arithmetic(context, Apply("==", product, value), rule, *facts)


def bounds_on_product(context: Context, product: Binder, goal: Term) -> Iterator[Shown]:
    """By each exponential that can be shown to bound its factors. A factor 0 makes it 0."""
    book = context.book
    (k,), factor = book.opened(product, [goal, *context.assumed])
    for exponent, total in _exponents(k, factor, goal):
        rule = book.axiom("product", product, whole := over("sum", k, exponent))
        *bounds, zero = rule.body.operands
        for premise, conclusion in (each.operands for each in bounds):
            assert isinstance(premise, Binder)
            if termwise := by_either(context, body_at(premise, k), "a bound on a factor"):
                yield book.by_logic(conclusion, [rule, book.closing(premise, [k], termwise)])
        yield (
            book.by_logic(zero, [rule]) if total == whole else book.axiom("rearrange", whole, total)
        )


def _exponents(k: Variable, factor: Term, goal: Term) -> Iterator[tuple[Term, Term]]:
    """Each with its sum over k: the factor's logarithm, 0, and those of the goal's exponentials."""
    yield Apply("log", factor), over("sum", k, Apply("log", factor))
    yield ZERO, ZERO
    for power in (each.operands[0] for each in outer_parts([goal]) if each.op == "exp"):
        parts = linear(power, has_totals).coefficients
        sums = [
            e for e in parts if isinstance(e, Binder) and (e.op, e.count) == ("sum over", k.count)
        ]
        if sums and len(sums) == len(parts):
            yield combination({body_at(each, k): parts[each] for each in sums}), combination(parts)
