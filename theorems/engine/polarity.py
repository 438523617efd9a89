"""Where the quantifiers of a statement stand, and whether each speaks of all values or of some."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from theorems.kernel.logic import negation
from theorems.kernel.terms import SIGNS, Apply, Binder, Sort, Term
from theorems.language.shapes import (
    has_formula,
    is_loop,
    is_over_classes,
    is_over_reals,
    is_quantifier,
)


class Occurrence(NamedTuple):
    """A quantifier that stands under connectives alone."""

    binder: Binder
    is_asserted: bool  # Or else denied.

    @property
    def is_universal(self) -> bool:
        return (self.binder.reduction == "all") == self.is_asserted

    @property
    def is_over_reals(self) -> bool:
        return is_over_reals(self.binder)


def has_quantifier(*terms: Term) -> bool:
    return any(is_quantifier(part) for term in terms for part in term.parts)


def speaks_of_reals(*terms: Term) -> bool:
    """Whether there is an unknown function of numbers, or a quantifier over them."""
    parts = (part for term in terms for part in term.parts)
    return any(has_formula(part) or is_over_reals(part) for part in parts)


def is_binder(term: Term) -> bool:
    """A quantifier over classes is left to the search on sums, unless there is more inside it."""
    if is_over_classes(term) and term.sort is Sort.CONDITION:
        return has_quantifier(term)
    return is_quantifier(term)


def signed_operands(term: Term, is_asserted: bool) -> list[tuple[Term, bool]]:
    """Of a connective. Anything else has none."""
    match term:
        case Apply("and" | "or", parts):
            return [(part, is_asserted) for part in parts]
        case Apply("not", (part,)):
            return [(part, not is_asserted)]
        case Apply("implies", (premise, conclusion)):
            return [(premise, not is_asserted), (conclusion, is_asserted)]
    return []


def occurrences(statement: Term, is_asserted: bool = True) -> Iterator[Occurrence]:
    if is_loop(statement) and is_binder(statement):
        yield Occurrence(statement, is_asserted)
    for part, sign in signed_operands(statement, is_asserted):
        yield from occurrences(part, sign)


def comparisons(statement: Term) -> Iterator[Term]:
    """Those that stand under connectives alone."""
    if statement.op in SIGNS:
        yield statement
    elif isinstance(statement, Apply):
        for part in statement.operands:
            yield from comparisons(part)


def rewritten(
    statement: Term, rule: Callable[[Term, bool], Term | None], is_asserted: bool = True
) -> Term:
    """Replace parts that stand under connectives alone. The rule is told if each is asserted."""
    if replacement := rule(statement, is_asserted):
        return replacement
    parts = [rewritten(part, rule, sign) for part, sign in signed_operands(statement, is_asserted)]
    return statement.with_operands(parts) if parts else statement


def with_body(statement: Term, occurrence: Occurrence, body: Term) -> Term:
    return rewritten(statement, lambda *found: body if found == occurrence else None)


def asserted_parts(statement: Term, is_asserted: bool = True) -> Iterator[Term]:
    """Conditions that all hold exactly where the statement does, or else fails."""
    op, parts = statement.op, statement.operands
    if op == "iff" and has_quantifier(statement):
        both_ways = Apply("and", Apply("implies", *parts), Apply("implies", *parts[::-1]))
        yield from asserted_parts(both_ways, is_asserted)
    elif op == "not" or op in (("and",) if is_asserted else ("or", "implies")):
        for part, sign in signed_operands(statement, is_asserted):
            yield from asserted_parts(part, sign)
    else:
        yield statement if is_asserted else negation(statement)


def alternatives(statement: Term) -> list[Term]:
    """Conditions of which one holds exactly where the statement does."""
    denied = asserted_parts(statement, False)
    return [each.operands[0] if each.op == "not" else negation(each) for each in denied]


def all_of(parts: Sequence[Term]) -> Term:
    return parts[0] if len(parts) == 1 else Apply("and", *parts)
