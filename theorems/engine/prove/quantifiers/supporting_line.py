"""The tactic behind Jensen's inequality: a function of averages is traded for a line through it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from theorems.engine.prove.constraints import Constraint, constraints
from theorems.engine.prove.rows import Addend, negated
from theorems.engine.prove.subgoal import Subgoal
from theorems.engine.prove.tactics import almost_surely, arithmetic, lifting, ranges
from theorems.engine.prove.tactics.cases import rule_out
from theorems.engine.rewriting import averages, basic_parts, derivative
from theorems.kernel.arithmetic import times
from theorems.kernel.logic import negation
from theorems.kernel.proof import Block, Support
from theorems.kernel.terms import Apply, Unknown
from theorems.language.shapes import has_formula

AT_AN_END = (
    ranges.bound_each_average,
    arithmetic.close,
    lifting.against_the_goal,
    almost_surely.where_one_is_tight,
)


def through_the_averages(slopes: Mapping[str, Support], goal: Subgoal) -> Block | None:
    """``slopes`` has the move that names those of each convex or concave function."""
    supposed = [fact.term for fact in goal.facts if fact.name not in goal.uses]
    for constraint in constraints(supposed, goal.entails):
        values = [
            each
            for each in basic_parts([constraint.term])
            if has_formula(each) and each.name in slopes and averages(*each.operands)
        ]
        if values and (block := _by_lines(slopes, goal, constraint, values)):
            return block
    return None


def _by_lines(
    slopes: Mapping[str, Support], goal: Subgoal, constraint: Constraint, values: Sequence[Unknown]
) -> Block | None:
    """Where a mean is at an end of the interval, the function's argument is almost surely there."""
    centred, ends = [], []
    for value in values:
        (point,), move = value.operands, slopes[value.name]
        steepness = times(derivative(constraint.term, value), Unknown(move.slope, point))
        for average in averages(point):  # What is added to the constraint has the average zero.
            factor = times(steepness, derivative(point, average))
            centred += [Addend(factor, (average,)), Addend(-(factor * average))]
        ends += [
            Apply("<=" if ">" in each.op else ">=", point, each.operands[1]) for each in move.limits
        ]

    def inside(case: Subgoal) -> Block | None:
        row = negated([*constraint.row, *centred])
        return case.closed_by_one_of([case.lifted([row], not constraint.strict, "tangent")])

    if not ends:
        return inside(goal)
    at_ends = [
        (end, replace(goal, tactics=AT_AN_END, goal_hints=[end, *goal.goal_hints])) for end in ends
    ]
    return rule_out(
        goal, [(negation(Apply("or", *ends)), replace(goal, tactics=[inside])), *at_ends]
    )
