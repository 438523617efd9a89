"""Splits on ``or``, on ``!=``, on a product that is zero, and on an ``if`` around an average."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from theorems.engine.prove.constraints import vanishing_factors
from theorems.engine.prove.deduction import Derived, facts_of
from theorems.engine.prove.subgoal import Stuck, Subgoal
from theorems.engine.rewriting import averages, fully_unfold, rewrite
from theorems.kernel.logic import conjuncts, negation, normal
from theorems.kernel.proof import Block, Have
from theorems.kernel.terms import ZERO, Apply, Term, subterms

MOST_SPLITS = 8


class Branch(NamedTuple):
    condition: Term
    hints: list[Term]  # What the hints come to within it.


def of_the_goal(goal: Subgoal) -> Block | None:
    """Each case is simpler than the whole, so if one fails, the whole is not tried."""
    branches = _first_split(goal.goal_hints) if goal.splits < MOST_SPLITS else []
    if not branches:
        return None
    cases = [(each.condition, replace(goal, goal_hints=each.hints)) for each in branches]
    if block := _rule_out(goal, cases):
        return block
    raise Stuck


def of_a_hypothesis(goal: Subgoal) -> Block | None:
    branches = _first_split(goal.given_hints) if goal.splits < MOST_SPLITS else []
    cases = [(each.condition, replace(goal, given_hints=each.hints)) for each in branches]
    return _rule_out(goal, cases) if cases else None


def _rule_out(goal: Subgoal, cases: Sequence[tuple[Term, Subgoal]]) -> Block | None:
    excluded = []
    for condition, case in cases:
        name, statement = goal.deduction.name("case"), negation(condition)
        facts = [*goal.facts, *facts_of(name, condition)]
        proof = replace(case, facts=facts, splits=goal.splits + 1).refute()
        if proof is None:
            return None
        excluded.append(Derived(Have(name, statement, proof), facts_of(name, statement)))
    return goal.deduction.close(goal.facts, *excluded)


def _first_split(hints: Sequence[Term]) -> list[Branch]:
    """The branches of the first hint that has any."""
    for index, hint in enumerate(hints):
        if branches := _branches(hint):
            rest = [*hints[:index], *hints[index + 1 :]]
            return [
                Branch(condition, [each for each in (*conjuncts(within), *rest) if averages(each)])
                for condition, within in branches
            ]
    return []


def _branches(hint: Term) -> list[tuple[Term, Term]]:
    """Conditions of which one must hold, each with what the hint says there."""
    if hint.op == "or":
        return [(part, part) for part in hint.operands]
    for part in subterms(hint, enter_averages=False):
        basic = fully_unfold(part)
        if basic.op == "if" and averages(part):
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
