"""Replaces constants, counts and functions, all at once. A statement about all of them survives."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from theorems.kernel.binding import replace_parts, with_values
from theorems.kernel.names import counts_in
from theorems.kernel.rejection import Rejected, require
from theorems.kernel.terms import (
    Binder,
    BoundVariable,
    Draw,
    Sort,
    Term,
    Unknown,
    Variable,
    is_among,
)


class Replacement(NamedTuple):
    """A constant, or a function at free variables, and what is to stand for it."""

    head: Term
    body: Term


def with_counts(term: Term, sizes: Mapping[Term, Term]) -> Term:
    """The term with numbers in the place of the constants that are these counts."""
    return instantiated(term, [Replacement(*pair) for pair in sizes.items()])


def instantiated(term: Term, replacements: Sequence[Replacement]) -> Term:
    """In one pass, which never looks into a replacement. A variable exponent stays one."""
    for replacement in replacements:
        _require_same_sort(replacement)
    by_name = {_name(each.head): each for each in replacements}
    require(len(by_name) == len(replacements), "a name is replaced twice")
    sizes: dict[Term, Term] = dict(replacements)

    def rule(part: Term, operands: Sequence[Term], _: int) -> Term | None:
        count = part.count and sizes.get(part.count, part.count)
        if _name(part) not in by_name:
            return None if count == part.count else _recounted(part, operands, count)
        head, body = by_name[_name(part)]
        arguments = dict(zip(head.operands, operands, strict=True))
        fits = count is None or is_among(body, count)
        fits &= all(_fits(each, parameter) for parameter, each in arguments.items())
        require(fits, "a class is replaced by one of another count")
        return with_values(body, arguments)

    return replace_parts(term, rule)


def _fits(argument: Term, parameter: Term) -> bool:
    """A parameter that has a count takes only the classes, or the samples, of that count."""
    if parameter.sort is Sort.SAMPLE:
        return argument.count == parameter.count
    return parameter.count is None or is_among(argument, parameter.count)


def _name(term: Term) -> object:
    """What all values of one function have in common. A constant is its own name."""
    return (term.name, term.takes, term.sort) if isinstance(term, Unknown) else term


def _require_same_sort(replacement: Replacement) -> None:
    """The head is a name at distinct variables, and the body is a whole term of the same sort."""
    head, body = replacement
    is_a_name = isinstance(head, Unknown) or (
        isinstance(head, Variable) and head.sort is Sort.NUMBER
    )
    are_names = all(isinstance(each, Variable) for each in head.operands)
    are_distinct = len(set(head.operands)) == len(head.operands)
    require(is_a_name and are_names and are_distinct, "a head is not a name")
    require(set(counts_in([body])).isdisjoint(head.operands), "a parameter is used as a count")
    is_of_its_sort = is_among(body, head.count) if head.count else body.sort is Sort.NUMBER
    require(is_of_its_sort and body.reach == 0, "a replacement is of another sort")


def _recounted(part: Term, operands: Sequence[Term], count: Term | None) -> Term:
    """A class, a sample or a reduction over these operands, with another count."""
    match part:
        case Variable(name):
            return Variable(name, part.sort, count)
        case BoundVariable(index):
            return BoundVariable(index, part.sort, count)
        case Unknown(name):
            return Unknown(name, *operands, takes=part.takes, count=count)
        case Binder(reduction, ranges_over):
            return Binder(reduction, ranges_over, count, operands[0])
        case Draw():
            return part.with_operands(operands)
    raise Rejected(f"a {type(part).__name__} has no count")
