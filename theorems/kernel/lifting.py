"""The lifting rule: what holds term by term holds of the totals. The trust page argues for it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, TypeGuard

from theorems.kernel.binding import body_at, exists_over, quantified
from theorems.kernel.proof import Places
from theorems.kernel.quantifier_rules import require_fresh
from theorems.kernel.rejection import Rejected, require
from theorems.kernel.terms import ZERO, Apply, Average, Binder, Sort, Term, Variable

_RING = ("+", "-", "*", "neg")


class Lifted(NamedTuple):
    """The conclusion follows from the premise at fresh variables, once the ``needs`` are met."""

    premise: Term
    conclusion: Term
    needs: tuple[Term, ...]  # Each says that an average exists.


def totals_in(term: Term) -> Iterator[Binder]:
    """The sums and averages in which the term is a polynomial, from left to right."""
    if term.op in _RING:
        for operand in term.operands:
            yield from totals_in(operand)
    elif _is_total(term):
        yield term


def _is_total(term: Term) -> TypeGuard[Binder]:
    """An average over samples is none. A lemma reaches those."""
    return isinstance(term, Average) or term.op == "sum over"


def lift(sums: Sequence[Term], op: str, at: Places, facts: Iterable[Term] = ()) -> Lifted:
    """The last of the sums compares with 0 as ``op`` says, unless an earlier one is positive.

    The ``facts`` may be used to show the premise, so they must not speak of its variables.
    """
    require(op in ("<", "<=", "==", ">=", ">"), "a total does not keep this comparison")
    require(sums, "a lifting has no sum")
    totals = [total for each in sums for total in totals_in(each)]
    require(len(at) == len(totals), "a lifting does not say where each total is taken")
    require_fresh([variable for each in at for variable in each or ()], [*sums, *facts])
    opener = _Opener(iter(at))
    terms, variables = zip(*map(opener.opened, sums), strict=True)
    _require_same_classes(variables)
    needs = tuple(dict.fromkeys(opener.needs))
    return Lifted(_first_is_positive(terms, op), _first_is_positive(sums, op), needs)


class _Opener:
    """Takes the totals in the order of ``totals_in``."""

    def __init__(self, at: Iterator[tuple[Variable, ...] | None]) -> None:
        self._at = at
        self.needs: list[Term] = []

    def opened(self, term: Term) -> tuple[Term, set[Variable]]:
        """Summed over the classes and averaged over the instances, the first gives the term."""
        if term.op in _RING:
            operands, variables = zip(*map(self.opened, term.operands), strict=True)
            every = set[Variable]().union(*variables)
            if term.op == "*":
                are_apart = len(every) == sum(map(len, variables))
                require(are_apart, "the factors of a product share a variable")
            else:
                _require_same_classes(variables)
            return term.with_operands(operands), every
        at = next(self._at) if any(totals_in(term)) else None
        if at is None:
            return term, set()
        require(len(set(at)) == len(at), "a variable is summed over twice")
        body = _inside(term, at)
        need = exists_over([each.name for each in at if each.sort is Sort.INSTANCE], body)
        self.needs.append(quantified("all", [each for each in at if each in need.classes], need))
        return body, set(at)


def _inside(total: Term, at: Sequence[Variable]) -> Term:
    """The body of as many totals, one inside the other, as bind these variables."""
    if not _is_total(total):
        raise Rejected("a total is taken at too many variables")
    body = body_at(total, *at[: total.binds])
    return _inside(body, at[total.binds :]) if at[total.binds :] else body


def _require_same_classes(variables: Iterable[set[Variable]]) -> None:
    """A term that ignores a class would be counted once for each."""
    classes = {frozenset(each for each in own if each.count) for own in variables}
    require(len(classes) == 1, "two terms are not summed over the same classes")


def _first_is_positive(numbers: Sequence[Term], op: str) -> Term:
    """The first number that is not zero is positive. The last compares with zero as ``op`` says."""
    statement = Apply(op, numbers[-1], ZERO)
    for earlier in reversed(numbers[:-1]):
        passed_over = Apply("and", Apply("==", earlier, ZERO), statement)
        statement = Apply("or", Apply(">", earlier, ZERO), passed_over)
    return statement
