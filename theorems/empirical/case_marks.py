"""Marks by which a drawn case says where its fixed instances and classes stand.

The builder takes a statement to hold wherever its free variables stand. So each statement is put
under the condition that the fixed ones are at their marks, and the marks are set before it builds.
"""

from collections.abc import Iterable
from fractions import Fraction

from theorems.engine.refute.layout import value_at
from theorems.kernel.binding import is_free_in
from theorems.kernel.logic import joined_by_and
from theorems.kernel.terms import ZERO, Apply, Term, Unknown, Variable
from theorems.kernel.writing_out import entry_name, joined

MARK = "mark of "  # No claim can have a name with a space.


def is_a_mark(name: str) -> bool:
    return name.startswith(MARK)


def at_marks(statement: Term, points: Iterable[Variable]) -> Term:
    if not (own := [point for point in points if is_free_in(point, statement)]):
        return statement
    if statement.op == "and":  # The builder makes more of a part that has no condition.
        return joined("and", [at_marks(part, own) for part in joined_by_and(statement)])
    marks = (Unknown(MARK + point.name, point) for point in own)
    return Apply("implies", joined("and", [Apply(">", mark, ZERO) for mark in marks]), statement)


def mark_values(point: Variable, place: int, size: int) -> dict[Term, Fraction]:
    """1 at the point's place, and 0 at the other atoms or classes, of which there are ``size``."""
    name = MARK + point.name
    variables = (
        Variable(entry_name(name, (i,))) if point.count else value_at(name, i) for i in range(size)
    )
    return {each: Fraction(i == place) for i, each in enumerate(variables)}
