"""Splits on ``or``, on ``!=``, on a product that is zero, and on an ``if`` around an average."""

from collections.abc import Sequence
from dataclasses import replace

from theorems.engine.prove.deduction import Derived
from theorems.engine.prove.facts import facts_of
from theorems.engine.prove.splits import first_split
from theorems.engine.prove.subgoal import Stuck, Subgoal
from theorems.engine.rewriting import averages
from theorems.kernel.logic import negation
from theorems.kernel.proof import Block, Have
from theorems.kernel.terms import Term

MOST_SPLITS = 8


def of_the_goal(goal: Subgoal) -> Block | None:
    """Each case is simpler than the whole, so if one fails, the whole is not tried."""
    branches = first_split(goal.goal_hints, averages) if goal.splits < MOST_SPLITS else []
    if not branches:
        return None
    cases = [(each.condition, replace(goal, goal_hints=each.hints)) for each in branches]
    if block := rule_out(goal, cases):
        return block
    raise Stuck


def of_a_hypothesis(goal: Subgoal) -> Block | None:
    branches = first_split(goal.given_hints, averages) if goal.splits < MOST_SPLITS else []
    cases = [(each.condition, replace(goal, given_hints=each.hints)) for each in branches]
    return rule_out(goal, cases) if cases else None


def rule_out(goal: Subgoal, cases: Sequence[tuple[Term, Subgoal]]) -> Block | None:
    """A later case may reach an average only because the earlier ones are ruled out."""
    excluded: list[Derived] = []
    earlier = [] if goal.deduction.checker.averages.finite_is_enough else excluded
    for condition, case in cases:
        name, statement = goal.deduction.name("case"), negation(condition)
        facts = [
            *goal.facts,
            *(f for each in earlier for f in each.facts),
            *facts_of(name, condition),
        ]
        proof = replace(case, facts=facts, splits=goal.splits + 1).refute()
        if proof is None:
            return None
        excluded.append(Derived(Have(name, statement, proof), facts_of(name, statement)))
    return goal.deduction.close(goal.facts, *excluded)
