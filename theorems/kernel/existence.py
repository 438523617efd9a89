"""Which averages a proof may name. Outside a finite distribution, an average need not exist."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from theorems.kernel.binding import (
    body_at,
    free_variables,
    fresh,
    fresh_variable,
    integrand,
    with_values,
)
from theorems.kernel.terms import (
    FALSE,
    TRUE,
    Apply,
    Average,
    Entry,
    Number,
    Over,
    Quantified,
    Sort,
    Term,
    Variable,
    names_in,
    operation,
    subterms,
)

# Each of these is a polynomial in its operands, where a condition counts as 1 or 0.
_POLYNOMIAL = frozenset({"+", "-", "*", "neg", "if", "ind", "not", "and", "or", "implies", "iff"})


class Family(NamedTuple):
    """An average that depends on quantified numbers. It exists wherever the claim reaches it."""

    numbers: tuple[Variable, ...]
    average: Average
    reached: Term


class Existing:
    """The claim's own averages; and all others, if finite distributions are all that matter."""

    def __init__(self, statements: Sequence[Term]) -> None:
        self._statements = statements
        parts = (part for statement in statements for part in subterms(statement))
        self.own = frozenset(part for part in parts if isinstance(part, Average))

    def __contains__(self, average: Average) -> bool:
        return self.condition_for(average) == TRUE

    def condition_for(self, average: Average) -> Term | None:
        """One under which the average is known to exist, if there is any."""
        if average in self.own or self.finite_is_enough:
            return TRUE
        if not self.families:
            return None
        if is_bounded(average):
            return TRUE
        conditions = []
        for family in self.families:
            values = dict(_facing(family.average, average, family.numbers))
            is_complete = len(values) == len(family.numbers)
            if is_complete and with_values(family.average, values) == average:
                conditions.append(with_values(family.reached, values))
        if TRUE in conditions:
            return TRUE
        return Apply("or", *conditions) if conditions else None

    @cached_property
    def families(self) -> list[Family]:
        """Those of the claim."""
        return [family for each in self._statements for family in _families(each, (), ())]

    @cached_property
    def finite_is_enough(self) -> bool:
        """Whether every distribution has the claim's averages in common with a finite one.

        By Richter's theorem it has, if they come down to finitely many over one instance each.
        """
        return not self.families and all(map(_averages_separate, self._statements))


def is_bounded(average: Average) -> bool:
    """Whether the integrand is built from indicators and constants, so that the average exists."""
    has_quantifier = any(isinstance(part, Quantified) for part in subterms(average))
    return not has_quantifier and _is_bounded(average.body)


def _is_bounded(term: Term) -> bool:
    """As a function of the instances."""
    is_closed = term.reach == 0 and not term.instances
    has_no_instance = all(part.sort is not Sort.INSTANCE for part in subterms(term))
    if is_closed or has_no_instance or term.sort is Sort.CONDITION:
        return True
    return term.op in _POLYNOMIAL and all(map(_is_bounded, term.operands))


def _families(
    term: Term, numbers: tuple[Variable, ...], reached: tuple[Term, ...]
) -> Iterator[Family]:
    """Those in a term that stands under quantifiers over these numbers, where it is ``reached``."""
    kinds = {type(part) for part in subterms(term)}
    if Average not in kinds or not (numbers or Quantified in kinds):
        return
    taken = names_in([term, *reached, *numbers])
    if isinstance(term, Average):
        if own := tuple(each for each in numbers if each.name in names_in([term])):
            yield Family(own, term, _where(term, own, numbers, reached))
        yield from _families(integrand(term, fresh(term.draws, taken)), numbers, reached)
    elif isinstance(term, Quantified) and term.ranges_over is Sort.NUMBER:
        number = Variable(f"#{len(numbers)}")  # No claim has such a name.
        yield from _families(body_at(term, number), (*numbers, number), reached)
    elif isinstance(term, Quantified | Over):
        yield from _families(body_at(term, fresh_variable(term, taken)), numbers, reached)
    else:
        for position, operand in enumerate(term.operands):
            is_guarded = isinstance(term, Apply) and position > 0
            guard = operation(term.op).reaches(*term.operands[:position]) if is_guarded else None
            yield from _families(operand, numbers, (*reached, guard) if guard else reached)


def _where(
    average: Term, own: Sequence[Variable], numbers: Sequence[Variable], reached: Sequence[Term]
) -> Term:
    """The guards around the average. They are of no use if they speak of any other variable."""
    others = {each.name for each in numbers if each not in own}
    if any(map(free_variables, (average, *reached))) or others & names_in(reached):
        return FALSE
    return Apply("and", *reached)


def _facing(pattern: Term, term: Term, numbers: Sequence[Term]) -> Iterator[tuple[Term, Term]]:
    """What the term has where the pattern has one of the numbers. It is only a guess."""
    if pattern in numbers and term.sort is Sort.NUMBER and term.reach == 0:
        yield pattern, term
    elif pattern.op == term.op:
        for pair in zip(pattern.operands, term.operands, strict=False):
            yield from _facing(*pair, numbers)


def _averages_separate(term: Term) -> bool:
    """Whether each average in the term depends on no outer instance, and separates."""
    if isinstance(term, Average):
        body = integrand(term, fresh(term.draws, ()))
        return not term.instances and _separates(body) and _averages_separate(body)
    if isinstance(term, Over | Quantified):
        return _averages_separate(_opened(term))
    return all(map(_averages_separate, term.operands))


def _separates(term: Term) -> bool:
    """Whether the term is a sum of products of functions of one instance each."""
    if len(term.instances) <= 1 or isinstance(term, Entry):  # There are finitely many entries.
        return True
    match term:
        case Over("sum"):
            return _separates(_opened(term))
        case Apply("==" | "!=", sides) if all(side.sort is Sort.CLASS for side in sides):
            return True
        case Apply("/", (above, below)):
            return _separates(above) and len(below.instances) <= 1
        case Apply("**", (base, Number(n))):
            return n.denominator == 1 and n >= 0 and _separates(base)
    return term.op in _POLYNOMIAL and all(map(_separates, term.operands))


def _opened(binder: Over | Quantified) -> Term:
    """The body, at any value."""
    return body_at(binder, fresh_variable(binder))
