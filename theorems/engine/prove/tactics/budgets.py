"""For "if this average is at most c, then ...": shows the conclusion with the average for c."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from theorems.engine.prove.subgoal import Stuck, Subgoal
from theorems.engine.prove.tactics.cases import rule_out
from theorems.engine.rewriting import averages, rewrite
from theorems.kernel.proof import Block
from theorems.kernel.terms import Number, Term


def at_the_limit(goal: Subgoal) -> Block | None:
    for hint in goal.goal_hints:
        for hypothesis, limit, spent in _budgets(goal):
            tight = rewrite(hint, {limit: spent}.get)
            if tight == hint or not goal.entails(tight):
                continue
            others = [each for each in goal.given_hints if each != hypothesis]
            case = replace(goal, goal_hints=[tight], given_hints=others)
            with suppress(Stuck):
                if block := rule_out(goal, [(tight, case)]):
                    return block
    return None


def _budgets(goal: Subgoal) -> Iterator[tuple[Term, Term, Term]]:
    """Each hypothesis that has averages on just one side, with the limit and that side."""
    for hypothesis in goal.given_hints:
        if hypothesis.op in ("<", "<=", "==", ">=", ">") and not hypothesis.instances:
            for limit, spent in (hypothesis.operands, hypothesis.operands[::-1]):
                is_a_formula = not (isinstance(limit, Number) or averages(limit))
                if is_a_formula and averages(spent) and limit not in spent.parts:
                    yield hypothesis, limit, spent
