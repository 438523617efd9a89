"""The cases of a statement: on ``or``, ``!=``, a product that is zero, or an ``if``."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from theorems.engine.prove.constraints import vanishing_factors
from theorems.engine.rewriting import outer_operands, rewrite
from theorems.kernel.arithmetic import fully_unfold
from theorems.kernel.logic import conjuncts, normal
from theorems.kernel.terms import ZERO, Apply, Term

Matters = Callable[[Term], object]  # Whether a term holds what the search works on.


class Branch(NamedTuple):
    condition: Term
    hints: list[Term]  # What the hints come to within it.
    is_a_test: bool = False  # Of an ``if``, and so not itself what the hint says.


def first_split(hints: Sequence[Term], matters: Matters) -> list[Branch]:
    """The branches of the first hint that has any."""
    for index, hint in enumerate(hints):
        if branches := _branches(hint, matters):
            rest = [*hints[:index], *hints[index + 1 :]]
            return [
                Branch(
                    condition,
                    list(filter(matters, (*conjuncts(within), *rest))),
                    condition != within,
                )
                for condition, within in branches
            ]
    return []


def _branches(hint: Term, matters: Matters) -> list[tuple[Term, Term]]:
    """Conditions of which one must hold, each with what the hint says there."""
    if hint.op == "or":
        return [(part, part) for part in hint.operands]
    pending = [hint]
    while pending:
        part = pending.pop()
        pending += reversed(outer_operands(part))
        basic = fully_unfold(part)
        if basic.op == "if" and matters(part):
            test, then, otherwise = basic.operands
            return [
                (condition, Apply("and", rewrite(hint, {part: branch}.get), condition))
                for condition, branch in ((test, then), (normal(test, False), otherwise))
            ]
    alternatives = []
    if hint.op == "!=":
        alternatives = [Apply("<", *hint.operands), Apply(">", *hint.operands)]
    elif hint.op == "==" and len(pieces := vanishing_factors(hint)) > 1:
        alternatives = [Apply("==", piece, ZERO) for piece in pieces]
    return [(part, part) for part in alternatives]
