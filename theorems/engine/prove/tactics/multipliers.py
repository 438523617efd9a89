"""Contradicts a combination of constraints: one of them, plus multiples of the others."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction

from theorems.engine.prove.constraints import comparisons
from theorems.engine.prove.cutting_planes import CuttingPlanes, Signed
from theorems.engine.prove.deduction import Derived
from theorems.engine.prove.rows import Addend, Row, negated, scaled
from theorems.engine.prove.subgoal import Subgoal
from theorems.engine.rewriting import averages
from theorems.kernel.binding import instance
from theorems.kernel.logic import conjuncts
from theorems.kernel.names import symbols
from theorems.kernel.proof import Block
from theorems.kernel.terms import ONE, ZERO, Apply, Number, Term, Unknown, Variable

MOST_ANCHORS = 3
MOST_SCALES = 6
# Given the anchor and the other constraints: each list of rows that may be added to the anchor.
Choices = Callable[[Subgoal, Row, list[Signed]], Iterator[list[Signed]]]


def that_are_numbers(goal: Subgoal) -> Block | None:
    return goal.closed_by_one_of(_combinations(goal, lambda _, __, others: iter([others])))


def that_are_formulas(goal: Subgoal) -> Block | None:
    return goal.closed_by_one_of(_combinations(goal, _numbers_and_then_formulas))


def _combinations(goal: Subgoal, choices: Choices) -> Iterator[Derived | None]:
    for rows in _forms(goal):
        for index, anchor in enumerate(rows[:MOST_ANCHORS]):
            for others in choices(goal, anchor.row, rows[:index] + rows[index + 1 :]):
                search = CuttingPlanes(goal.deduction, goal.facts, [anchor, *others])
                lifting = search.run()
                # With added rows or several instances, the points are not atoms of a witness.
                are_atoms = len(search.fresh) == 1 and len(others) < len(rows)
                if not lifting and search.obstacles and are_atoms:
                    goal.deduction.obstacles[index] = _atoms(goal, search)
                yield lifting


def _atoms(goal: Subgoal, search: CuttingPlanes) -> list[dict[str, Fraction]]:
    _, functions = symbols(goal.deduction.checker.conjecture.terms)
    at = instance(search.fresh[0])
    return [{f: point.approximate(Unknown(f, at)) for f in functions} for point in search.obstacles]


def _forms(goal: Subgoal) -> Iterator[list[Signed]]:
    """The constraints as they are, and then with a tangent for each that is not linear."""
    yield [Signed(each.row, each.strict) for each in goal.constraints]
    if not all(each.is_linear for each in goal.constraints):
        yield [Signed(c.row if c.is_linear else c.tangent(), c.strict) for c in goal.constraints]


def _numbers_and_then_formulas(
    goal: Subgoal, anchor: Row, others: list[Signed]
) -> Iterator[list[Signed]]:
    yield others
    scales = _scales(goal, anchor)
    added = [*_scaled_rows(goal, others, scales), *_centred_averages(anchor, scales)]
    if added:
        yield [*others, *added]


def _scales(goal: Subgoal, anchor: Row) -> list[Term]:
    """Formulas that a multiplier is likely to be a multiple of."""
    given = [part for each in goal.deduction.checker.conjecture.given for part in conjuncts(each)]
    coefficients = [
        entry.coefficient
        for entry in anchor
        if entry.averages and not isinstance(entry.coefficient, Number)
    ]
    margins = [
        Apply("-", *part.operands)
        for part in comparisons(given)
        if not part.instances and not averages(part) and ZERO not in part.operands
    ]
    constants, _ = symbols([*(fact.term for fact in goal.facts), *given])
    return list(dict.fromkeys([*coefficients, *margins, *map(Variable, constants)]))[:MOST_SCALES]


def _scaled_rows(goal: Subgoal, rows: Sequence[Signed], scales: Sequence[Term]) -> Iterator[Signed]:
    """The rows, times each scale whose sign is known."""
    if not rows:
        return
    for scale in scales:
        for signed in (scale, -scale):
            if goal.entails(Apply(">=", signed, ZERO)):
                is_positive = goal.entails(Apply(">", signed, ZERO))
                for row, strict in rows:
                    yield Signed(scaled(row, signed), strict and is_positive)


def _centred_averages(anchor: Row, scales: Sequence[Term]) -> Iterator[Signed]:
    """An average that also stands as a constant gives rows ``scale*(integrand - average) == 0``."""
    inner = averages(
        *(part for each in anchor for part in (each.coefficient, *(a.body for a in each.averages)))
    )
    inner = [each for each in inner if not each.reach]
    for average in inner:
        for scale in dict.fromkeys([ONE, *inner, *scales]):
            row = scaled([Addend(ONE, (average,)), Addend(-average)], scale)
            yield Signed(row, strict=False)
            yield Signed(negated(row), strict=False)
