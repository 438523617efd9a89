"""Hypotheses on averages, as budgets that each instance draws on."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from theorems.engine.findings import Example
from theorems.engine.rewriting import averages
from theorems.kernel.arithmetic import plus, times
from theorems.kernel.logic import conjuncts
from theorems.kernel.terms import ONE, SIGNS, ZERO, Apply, Average, Term
from theorems.language.exact import ExactWorld


class Quotient(NamedTuple):
    above: Term
    below: Term


class Budget(NamedTuple):
    """What is ``left`` of it is not negative, and is zero if it must be spent."""

    left: Term
    must_be_spent: bool


def as_quotient(term: Term) -> Quotient:
    """With the divisors that hold an average brought to the top."""
    if not averages(term) or term.op not in ("+", "-", "*", "/", "neg"):
        return Quotient(term, ONE)
    parts = [as_quotient(each) for each in term.operands]
    (a, b), (c, d) = parts[0], parts[-1]
    if term.op == "neg":
        return Quotient(-a, b)
    if term.op == "*":
        return Quotient(a * c, times(b, d))
    if term.op == "/":
        return Quotient(times(a, d), times(b, c)) if averages(c) else Quotient(times(a, d) / c, b)
    if b == d:
        return Quotient(Apply(term.op, a, c), b)
    return Quotient(Apply(term.op, times(a, d), times(c, b)), times(b, d))


def with_positive_divisor(
    term: Term, world: ExactWorld, translated: Callable[[Term], Term] = lambda term: term
) -> Quotient:
    """``translated`` puts a term into the world's names, if it has others."""
    above, below = as_quotient(term)
    is_negative = below != ONE and world.sign(world.value(translated(below), {})) < 0
    return Quotient(-above, -below) if is_negative else Quotient(above, below)


def is_affine(term: Term) -> bool:
    """Whether the term is the average of itself with each average replaced by its integrand."""
    if isinstance(term, Average):
        return term.draws == 1 and not averages(term.body)
    varying = [each for each in term.operands if averages(each)]
    if term.op == "*" and len(varying) > 1:
        return False
    if term.op == "/" and averages(term.operands[1]):
        return False
    return not varying or (term.op in ("+", "-", "*", "/", "neg") and all(map(is_affine, varying)))


def on_averages(given: Sequence[Term]) -> list[Term]:
    return [part for each in given for part in conjuncts(each) if averages(part)]


def difference(comparison: Term) -> Term | None:
    """The greater side less the other. None unless it bounds a number that has no free name."""
    if comparison.op not in SIGNS.keys() - {"!="} or comparison.instances or comparison.classes:
        return None
    smaller, greater = comparison.operands[:: 1 if "<" in comparison.op else -1]
    if comparison.op == "==":
        smaller, greater = greater, smaller
    return greater if smaller == ZERO else greater - smaller


def budgets(given: Sequence[Term], example: Example) -> list[Budget]:
    """Each divisor is taken to have the sign that it has in the example."""
    return [
        Budget(with_positive_divisor(gap, example.world()).above, each.op == "==")
        for each in on_averages(given)
        if (gap := difference(each))
    ]


def priced(height: Quotient, level: Term, prices: Sequence[tuple[Term, Term]]) -> Term:
    """That the height stays at the level even if what is left of each budget is paid out.

    It is one inequality between averages, which lifting can prove. The bound follows from it.
    """
    paid = (times(price, left) for price, left in prices if price != ZERO)
    return Apply("<=", plus([height.above, *paid]), times(level, height.below))
