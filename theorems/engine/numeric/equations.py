"""Elimination: solves equations for their linear unknowns, as no random point would meet them."""

from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import cache

from theorems.engine import limits
from theorems.engine.numeric.cloud import coordinates
from theorems.engine.rewriting import outer_operands, rewrite
from theorems.kernel.terms import ONE, ZERO, Term, TooLarge


def solved(conditions: Sequence[Term], kept: Collection[Term] = ()) -> dict[Term, Term]:
    """A formula for each of some unknowns, in the others and in those that come before it."""
    equations = [each for each in dict.fromkeys(conditions) if each.op == "=="]
    uses = Counter(unknown for each in equations for unknown in coordinates([each]))
    # A definition by cases that no other equation speaks of can be worked out last, as it stands.
    last = [each for each in equations if _defines_by_cases(each, uses, kept)]
    equations = [each for each in equations if each not in last]
    formulas: dict[Term, Term] = {}
    for equation in sorted(equations, key=lambda each: each.size):
        with suppress(TooLarge):
            difference = equation.operands[0] - equation.operands[1]
            for unknown, formula in formulas.items():
                difference = rewrite(difference, {unknown: formula}.get)
            free = [each for each in coordinates([difference])[::-1] if each not in kept]
            linear = [each for each in free if _degree(difference, each) == 1]
            if linear and difference.size <= limits.LARGEST_FORMULA:
                chosen = min(linear, key=lambda each: (each not in equation.operands, uses[each]))
                formulas[chosen] = _root(difference, chosen)
    return dict(reversed(formulas.items())) | {e.operands[0]: e.operands[1] for e in last}


def _defines_by_cases(equation: Term, uses: Counter[Term], kept: Collection[Term]) -> bool:
    unknown, formula = equation.operands
    is_alone = uses[unknown] == 1 and unknown not in kept
    return formula.op == "if" and is_alone and unknown not in formula.parts


def _root(linear: Term, unknown: Term) -> Term:
    if linear.operands[0] == unknown and _degree(linear.operands[1], unknown) == 0:
        return linear.operands[1]
    at_zero, at_one = (rewrite(linear, {unknown: value}.get) for value in (ZERO, ONE))
    return at_zero / (at_zero - at_one)


def _degree(term: Term, unknown: Term) -> int:
    """The term's degree in the unknown: 0, 1, or more for any other dependence."""

    @cache
    def degree(part: Term) -> int:
        if part == unknown:
            return 1
        degrees = [degree(operand) for operand in outer_operands(part)]
        if part.op in ("+", "-", "neg") or (part.op == "/" and degrees[1] == 0):
            return max(degrees)
        return sum(degrees) if part.op == "*" else 2 * any(degrees)

    return degree(term)
