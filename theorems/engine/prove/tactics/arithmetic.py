"""The facts contradict each other as they stand, with each average as a plain number."""

from theorems.engine.prove.subgoal import Stuck, Subgoal
from theorems.kernel.proof import Block


def close(goal: Subgoal) -> Block | None:
    return goal.deduction.close(goal.facts)


def close_or_give_up(goal: Subgoal) -> Block | None:
    """Once the solver has stalled, the claim may simply be false, so refuting gets a turn."""
    block = close(goal)
    if block is None and goal.deduction.unanswered:
        raise Stuck
    return block
