"""Finds the assumption that an average exists, at a place where a statement reaches it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from theorems.coq.draws import drawn_in, swaps
from theorems.coq.printing import call
from theorems.coq.scope import NotExported, Proved, Scope, conjunct
from theorems.kernel.binding import opened, with_values
from theorems.kernel.existence import exists
from theorems.kernel.logic import negation
from theorems.kernel.names import names_in
from theorems.kernel.terms import FALSE, TRUE, Apply, Binder, Term, Variable

Guards = Mapping[Term, str]  # Conditions that hold at a place, and their proofs.
Renaming = Mapping[Term, Term]
# Writing the classes out leaves these in an assumption, where it drops an ``if`` of the claim.
_EVIDENT = {TRUE: "I", negation(FALSE): "(fun absurd : False => absurd)"}


class _Operand(NamedTuple):
    """One of an ``and``."""

    position: int
    how_many: int


_Way = tuple[Term | _Operand, ...]  # Into a statement, past its variables, guards and operands.


class _Assumption(NamedTuple):
    """A proof, and one ``exists`` in its statement."""

    proof: str
    way: _Way
    conclusion: Term


class Existence:
    """What is assumed of the averages, as ``assumed_by`` states it."""

    def __init__(self, assumed: Sequence[Proved]) -> None:
        self._assumptions = [
            _Assumption(proof, *each)
            for statement, proof in assumed
            for each in _taken_apart(statement, (), {*names_in([statement])})
        ]

    def of(self, average: Binder, guards: Guards, scope: Scope) -> str:
        """A proof that it exists where these guards hold."""
        drawn, body = opened(average)
        wanted = exists(average)
        if wanted == TRUE:
            return call("Transfer.of_constant", scope.distribution, scope(body))
        known = {**_EVIDENT, **guards}
        proofs = (p for each in self._assumptions for p in _applied(each, wanted, known, scope))
        if (proof := next(proofs, None)) is None:
            raise NotExported("an average is not assumed to exist where a statement reaches it")
        order = drawn_in(body, drawn)
        if (needed := swaps(order, drawn)) != "[]":
            return call("Transfer.reordered", needed, str(len(order)), "_", proof)
        return proof


def _taken_apart(term: Term, way: _Way, taken: set[str]) -> Iterator[tuple[_Way, Term]]:
    """Each ``exists`` that the term asserts, and the way there."""
    match term:
        case Binder("exists"):
            yield way, term
        case Binder("all"):
            (variable,), body = opened(term, taken)
            yield from _taken_apart(body, (*way, variable), taken | {variable.name})
        case Apply("implies", (guard, rest)):
            yield from _taken_apart(rest, (*way, guard), taken)
        case Apply("and", parts):
            for position, part in enumerate(parts):
                yield from _taken_apart(part, (*way, _Operand(position, len(parts))), taken)


def _applied(assumption: _Assumption, wanted: Term, known: Guards, scope: Scope) -> Iterator[str]:
    """Each proof of what is wanted that the assumption gives."""
    variables = [each for each in assumption.way if isinstance(each, Variable)]
    first = _renamed(assumption.conclusion, wanted, variables, {})
    renamings = [] if first is None else [first]
    for guard in (e for e in assumption.way if isinstance(e, Term) and e not in variables):
        tried = (_renamed(guard, each, variables, old) for old in renamings for each in known)
        renamings = [each for each in tried if each is not None]
    for renaming in renamings:
        proof = assumption.proof
        for step in assumption.way:
            if isinstance(step, _Operand):
                proof = conjunct(proof, *step)
            elif isinstance(step, Variable):
                proof = scope.at(proof, [step], [renaming.get(step, step)])
            else:
                proof = call(proof, known[with_values(step, renaming)])
        yield proof


def _renamed(
    old: Term, new: Term, variables: Sequence[Variable], given: Renaming
) -> Renaming | None:
    """Extends a renaming of the variables to one that turns the old term into the new."""
    if old.size != new.size:
        return None
    renaming, pending = dict(given), [(old, new)]
    while pending:
        own, other = pending.pop()
        pending += zip(own.operands, other.operands, strict=False)
        is_alike = (own.sort, own.count) == (other.sort, other.count)
        if is_alike and own in variables and isinstance(other, Variable):
            renaming.setdefault(own, other)
    return renaming if with_values(old, renaming) == new else None
