"""Contradicts one constraint on averages, by showing the opposite between the integrands."""

from collections.abc import Iterator, Sequence

from theorems.engine.prove.constraints import Constraint
from theorems.engine.prove.deduction import Derived
from theorems.engine.prove.rows import negated
from theorems.engine.prove.subgoal import Subgoal
from theorems.engine.rewriting import averages, is_curved
from theorems.kernel.proof import Block


def against_the_goal(goal: Subgoal) -> Block | None:
    return goal.closed_by_one_of(_liftings(goal, goal.goal_constraints))


def against_a_hypothesis(goal: Subgoal) -> Block | None:
    return goal.closed_by_one_of(_liftings(goal, goal.given_constraints))


def against_a_hypothesis_alone(goal: Subgoal) -> Block | None:
    """Where the goal has no average, only a hypothesis can be contradicted."""
    return None if goal.goal_hints else against_a_hypothesis(goal)


def _liftings(goal: Subgoal, constraints: Sequence[Constraint]) -> Iterator[Derived | None]:
    for constraint in constraints:
        strict = not constraint.strict
        rows = [(constraint.row, "lifting")]
        if not constraint.is_linear:
            rows += [(constraint.frozen(), "lifting"), (constraint.tangent(), "tangent")]
        # With exp or log, each further instance multiplies the cases, so a tangent goes first.
        is_dear = is_curved(*(average.body for average in averages(constraint.term)))
        for row, idea in reversed(rows) if is_dear else rows:
            yield goal.lifted([negated(row)], strict, idea)
