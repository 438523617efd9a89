"""Exchangeability: whether a statement is blind to the order within each of its samples."""

from collections import defaultdict
from itertools import count

from theorems.kernel.terms import Apply, BoundVariable, Draw, Member, Term


def is_exchangeable(statement: Term) -> bool:
    """Of a closed statement, if its learners are blind to that order too.

    Each position must be bound inside the one sample that it picks from, and be used otherwise
    only to be told from another position of that sample.
    """
    uses: dict[int, set[int | None]] = defaultdict(
        set
    )  # For each variable, the samples it indexes.
    compared: list[tuple[int, int]] = []
    numbers = count()  # An inner variable gets a higher one.

    def visit(term: Term, bound: tuple[int, ...]) -> bool:
        match term:
            case Member(BoundVariable(sample), BoundVariable(index)):
                uses[bound[-1 - index]].add(bound[-1 - sample])
                return index < sample
            case Member():
                return False
            case Apply("==" | "!=", (BoundVariable(first), BoundVariable(second))):
                compared.append((bound[-1 - first], bound[-1 - second]))
                return True
            case BoundVariable(index):
                uses[bound[-1 - index]].add(None)
            case Draw():
                return visit(term.at, bound)
        inner = (*bound, *(next(numbers) for _ in range(term.binds)))
        return all(visit(operand, inner) for operand in term.operands)

    return (
        visit(statement, ())
        and all(len(each) == 1 for each in uses.values())
        and all(uses[a] - {None} == uses[b] - {None} for a, b in compared)
    )
