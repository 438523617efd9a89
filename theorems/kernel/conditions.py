"""Conditions joined with no needless part, and terms with their plain arithmetic done."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from fractions import Fraction

from theorems.kernel.binding import (
    replace_parts,
    with_values,
)
from theorems.kernel.evaluate import Undefined, World
from theorems.kernel.reals import Undecided
from theorems.kernel.terms import (
    FALSE,
    ONE,
    TRUE,
    ZERO,
    Apply,
    Number,
    Sort,
    Term,
    Variable,
    rebuilt,
)


def every(*conditions: Term) -> Term:
    return _joined("and", conditions)


def some(*conditions: Term) -> Term:
    return _joined("or", conditions)


def _joined(op: str, conditions: Sequence[Term]) -> Term:
    flat = (part for each in conditions for part in (each.operands if each.op == op else [each]))
    kept = list(dict.fromkeys(flat))
    return kept[0] if len(kept) == 1 else Apply(op, *kept)


def implying(condition: Term, statement: Term) -> Term:
    return statement if condition == TRUE else Apply("implies", condition, statement)


def worked_out(term: Term) -> Term:
    """With what has no variable replaced by its value, where that is defined and rational."""

    def rule(part: Term, operands: Sequence[Term], _: int) -> Term | None:
        if not isinstance(part, Apply):
            return None
        if part.op == "if" and operands[0] in (TRUE, FALSE):
            return operands[1 if operands[0] == TRUE else 2]
        if part.op == "implies" and operands[0] in (TRUE, FALSE):
            return operands[1] if operands[0] == TRUE else TRUE
        if part.op == "and":
            return every(*operands)
        if part.op == "or":
            return TRUE if operands and operands[0] == TRUE else some(*operands)
        if all(isinstance(each, Number) or each in (TRUE, FALSE) for each in operands):
            with suppress(Undefined, Undecided):
                value = World({}, [], []).value(rebuilt(part, operands), {})
                if part.sort is Sort.CONDITION:
                    return TRUE if value else FALSE
                return Number(value) if isinstance(value, Fraction | int) else None
        if part.op in ("+", "-", "*", "/") and operands[1] == (ZERO if part.op in "+-" else ONE):
            return operands[0]
        if part.op in ("+", "*") and operands[0] == (ZERO if part.op == "+" else ONE):
            return operands[1]
        return None

    return replace_parts(term, rule)


def with_numbers(term: Term, values: Mapping[str, Fraction]) -> Term:
    pins: dict[Term, Term] = {Variable(name): Number(value) for name, value in values.items()}
    return worked_out(with_values(term, pins))
