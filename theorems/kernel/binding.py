"""Free and bound instances: renaming the first, and turning one kind into the other."""

from collections.abc import Collection, Mapping, Sequence
from functools import cache
from itertools import count, islice

from theorems.kernel.rejection import require
from theorems.kernel.terms import Average, BoundVariable, Sort, Term, Variable


def instance(name: str) -> Variable:
    """The free instance of this name."""
    return Variable(name, Sort.INSTANCE)


def fresh(how_many: int, taken: Collection[str]) -> list[str]:
    """The first names among y1, y2, ... that are not taken."""
    return list(islice((f"y{i}" for i in count(1) if f"y{i}" not in taken), how_many))


def rename(term: Term, names: Mapping[str, str]) -> Term:
    """Replace free instances by others, all at once."""
    changed = {old for old, new in names.items() if old != new}

    @cache
    def renamed(part: Term) -> Term:
        if changed.isdisjoint(part.instances):
            return part
        if isinstance(part, Variable):
            return instance(names[part.name])
        return part.with_operands([renamed(operand) for operand in part.operands])

    return renamed(term)


def average_over(names: Sequence[str], body: Term) -> Average:
    """The average of the body over these of its free instances. The others stay free."""
    require(body.reach == 0 and len(set(names)) == len(names), "these instances cannot be bound")

    @cache
    def bind(term: Term, depth: int) -> Term:
        if not term.instances:
            return term
        if isinstance(term, Variable) and term.name in names:
            return BoundVariable(depth + len(names) - 1 - names.index(term.name), Sort.INSTANCE)
        inner = depth + term.draws if isinstance(term, Average) else depth
        return term.with_operands([bind(operand, inner) for operand in term.operands])

    return Average(len(names), bind(body, 0))


def integrand(average: Average, at: Sequence[str]) -> Term:
    """The body of the average, with these free instances for its bound ones."""
    require(average.reach == 0, "an average is taken out of the binder around it")
    require(len(at) == average.draws, "an average is taken at the wrong number of instances")

    @cache
    def release(term: Term, depth: int) -> Term:
        if term.reach <= depth:
            return term
        if isinstance(term, BoundVariable):
            return instance(at[depth + len(at) - 1 - term.index])
        inner = depth + term.draws if isinstance(term, Average) else depth
        return term.with_operands([release(operand, inner) for operand in term.operands])

    return release(average.body, 0)
