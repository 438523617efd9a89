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
    quantified,
    with_values,
)
from theorems.kernel.terms import (
    FALSE,
    TRUE,
    ZERO,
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
from theorems.kernel.writing_out import write_out, written_cases

# Each of these is a polynomial in its operands, where a condition counts as 1 or 0.
_POLYNOMIAL = frozenset({"+", "-", "*", "neg", "if", "ind", "not", "and", "or", "implies", "iff"})


class Family(NamedTuple):
    """An average that depends on quantified numbers. It exists wherever the claim reaches it."""

    numbers: tuple[Variable, ...]
    average: Average
    reached: Term


class Occurrence(NamedTuple):
    """An average where a statement has it. What is bound around it there is free here."""

    average: Average
    numbers: tuple[Variable, ...]  # The quantified ones around it, the outermost first.
    guards: tuple[Term, ...]  # The statement reaches it where all of these hold.

    @property
    def family(self) -> Family | None:
        """None if it depends on no quantified number. A guard on other variables allows nothing."""
        average, numbers, guards = self
        if not (own := tuple(each for each in numbers if each.name in names_in([average]))):
            return None
        others = {each.name for each in numbers if each not in own}
        is_of_no_use = any(map(free_variables, (average, *guards))) or others & names_in(guards)
        return Family(own, average, FALSE if is_of_no_use else Apply("and", *guards))

    @property
    def statement(self) -> Term:
        """A closed statement that reaches the average just where the original one does."""
        body: Term = Apply("==", self.average, ZERO)
        for guard in reversed(self.guards):
            body = Apply("implies", guard, body)
        return quantified("all", [*free_variables(body), *self.numbers], body)


class Existing:
    """The averages of some statements; and all others, if only finite distributions matter."""

    def __init__(self, statements: Sequence[Term], *, written_out: bool = False) -> None:
        """With ``written_out``, it is about the statements with their classes written out."""
        self._statements = list(map(write_out, statements)) if written_out else statements
        parts = (part for statement in self._statements for part in statement.parts)
        self.own = frozenset(part for part in parts if isinstance(part, Average))
        if written_out and (original := Existing(statements)).families:
            # At some class an average may lose its quantified number. It still has its guard.
            sure = (each for each in original.occurrences if not (each.guards and each.family))
            cases = {case for each in sure for case in written_cases(each.average)}
            self.own = frozenset(each for each in self.own if each.reach or each in cases)

    def __contains__(self, average: Average) -> bool:
        return self.condition_for(average) == TRUE

    def condition_for(self, average: Average) -> Term | None:
        """One under which the average is known to exist, if there is any."""
        if average in self.own or self.finite_is_enough or is_bounded(average):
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

    def covers(self, statement: Term) -> bool:
        """Whether each average of another statement exists wherever that one needs it to."""
        if self.finite_is_enough:
            return True
        plain = {_closed(each.average) for each in self.occurrences if not each.family}
        for needed in occurrences(statement):
            if family := needed.family:
                is_known = family in self.families and family.reached != FALSE
            else:
                is_known = _closed(needed.average) in plain
            if not (is_known or is_bounded(needed.average)):
                return False
        return True

    @cached_property
    def occurrences(self) -> list[Occurrence]:
        """Those in the statements."""
        return [found for each in self._statements for found in occurrences(each)]

    @cached_property
    def families(self) -> list[Family]:
        """Those among the occurrences."""
        parts = (part for statement in self._statements for part in statement.parts)
        if not any(isinstance(part, Quantified) for part in parts):
            return []
        return [family for each in self.occurrences if (family := each.family)]

    @cached_property
    def finite_is_enough(self) -> bool:
        """Whether every distribution has the claim's averages in common with a finite one.

        By Richter's theorem it has, if they come down to finitely many over one instance each.
        """
        return not self.families and all(map(_averages_separate, self._statements))


def _closed(average: Average) -> Term:
    """The same for two averages that differ only in the names of their free variables."""
    return Occurrence(average, (), ()).statement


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


def occurrences(
    term: Term, numbers: tuple[Variable, ...] = (), guards: tuple[Term, ...] = ()
) -> Iterator[Occurrence]:
    """Each average in a term that stands under quantifiers over these numbers, and these guards."""
    if not any(isinstance(part, Average) for part in subterms(term)):
        return
    taken = names_in([term, *guards, *numbers]) if term.binds else set()
    if isinstance(term, Average):
        yield Occurrence(term, numbers, guards)
        yield from occurrences(integrand(term, fresh(term.draws, taken)), numbers, guards)
    elif isinstance(term, Quantified) and term.ranges_over is Sort.NUMBER:
        number = Variable(f"#{len(numbers)}")  # No claim has such a name.
        yield from occurrences(body_at(term, number), (*numbers, number), guards)
    elif isinstance(term, Quantified | Over):
        yield from occurrences(body_at(term, fresh_variable(term, taken)), numbers, guards)
    else:
        for position, operand in enumerate(term.operands):
            is_guarded = isinstance(term, Apply) and position > 0
            guard = operation(term.op).reaches(*term.operands[:position]) if is_guarded else None
            yield from occurrences(operand, numbers, (*guards, guard) if guard else guards)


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
