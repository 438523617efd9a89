"""For averages over pairs in which what compares the two instances cancels against its mirror."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from theorems.derived.liftings import pointwise
from theorems.engine.prove.deduction import Derived
from theorems.engine.prove.rows import Addend, Row, draws, negated, placed
from theorems.engine.prove.subgoal import Subgoal
from theorems.engine.prove.sums.forms import Forms
from theorems.engine.rewriting import estimate
from theorems.kernel.algebra import TooLargeToExpand
from theorems.kernel.arithmetic import plus, times
from theorems.kernel.binding import average_over
from theorems.kernel.proof import Block
from theorems.kernel.terms import Number, Term
from theorems.language.shapes import has_formula


def of_pairs(goal: Subgoal) -> Block | None:
    with suppress(TooLargeToExpand):
        return goal.closed_by_one_of(_liftings(goal))
    return None


def _liftings(goal: Subgoal) -> Iterator[Derived | None]:
    for constraint in goal.goal_constraints:
        if draws(constraint.row) == 2 and (rest := _what_is_left(goal, constraint.row)):
            yield goal.lifted([[*negated(constraint.row), *rest]], False, "symmetry")


def _what_is_left(goal: Subgoal, row: Row) -> Row | None:
    """The row's value if the two instances always tied, in terms of the claim's own averages."""
    forms, pair = Forms(enter_averages=True), goal.deduction.fresh(goal.facts, 2)
    tied = plus(
        times(Number(coefficient), *(_at_a_tie(forms.factor(group)) for group in groups))
        for groups, coefficient in forms.of(pointwise(placed(row, pair))).items()
    )
    own = {
        tuple(forms.of(each).items()): each
        for each in goal.deduction.checker.averages.own
        if not each.reach
    }
    rest = []
    for groups, coefficient in forms.of(average_over(pair, tied)).items():
        averages = [own.get((((group,), Fraction(1)),)) for group in groups if group.bound]
        if None in averages:
            return None
        plain = forms.product(coefficient, (group for group in groups if not group.bound))
        rest.append(Addend(plain, tuple(filter(None, averages))))
    return rest


def _at_a_tie(factor: Term) -> Term:
    if len(factor.instances) < 2:
        return factor
    if has_formula(factor):
        return factor.with_operands([_at_a_tie(each) for each in factor.operands])
    return Number(estimate(factor, lambda variable: Fraction(variable.op == "exp")) or 0)
