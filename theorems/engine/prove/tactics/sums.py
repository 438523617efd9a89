"""Brings sums and averages to normal form, and argues term by term. See ``prove/sums``."""

from theorems.engine.prove.subgoal import Subgoal
from theorems.engine.prove.sums.search import PLANS
from theorems.kernel.proof import Block, Fact

FEWEST_QUESTIONS, FEW_QUESTIONS, MANY_QUESTIONS = 40, 150, 500


def in_normal_form(goal: Subgoal) -> Block | None:
    return goal.deduction.by_sums(_own(goal), [], FEW_QUESTIONS)[1]


def term_by_term(goal: Subgoal) -> Block | None:
    return goal.deduction.by_sums(_own(goal), PLANS[:2], FEWEST_QUESTIONS)[1]


def by_summed_hypotheses(goal: Subgoal) -> Block | None:
    return goal.deduction.by_sums(_own(goal), PLANS[1:2], FEWEST_QUESTIONS)[1]


def briefly(goal: Subgoal) -> Block | None:
    return goal.deduction.by_sums(_own(goal), PLANS, FEW_QUESTIONS)[1]


def at_length(goal: Subgoal) -> Block | None:
    questions = MANY_QUESTIONS * goal.deduction.solver.effort
    return goal.deduction.by_sums(_own(goal), PLANS, questions)[1]


def _own(goal: Subgoal) -> list[Fact]:
    """The search brings in the known statements by itself, where they bear on the goal."""
    return [fact for fact in goal.facts if fact.name not in goal.uses]
