"""If one constraint can hold only with equality, contradicts another where it does."""

from itertools import permutations

from theorems.engine.prove.rows import negated
from theorems.engine.prove.subgoal import Subgoal
from theorems.kernel.proof import Block

MOST_CONSTRAINTS = 8


def where_one_is_tight(goal: Subgoal) -> Block | None:
    linear = [each for each in goal.constraints if each.is_linear][:MOST_CONSTRAINTS]
    return goal.closed_by_one_of(
        goal.lifted([negated(tight.row), negated(other.row)], not other.strict, "almost surely")
        for tight, other in permutations(linear, 2)
        if not tight.strict
    )
