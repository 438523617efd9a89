"""The two usual shapes of a lifting: sums of products of averages, and one total."""

from collections.abc import Sequence
from typing import NamedTuple

from theorems.kernel.binding import instance, integrand, total
from theorems.kernel.lifting import Lifted, lift, totals_in
from theorems.kernel.proof import Block, BySigns, Lift
from theorems.kernel.terms import ZERO, Average, Term, Variable

TERMWISE = "termwise"
UNPROVED = Block((), BySigns(()))


class Factor(NamedTuple):
    """An average, and the fresh instances at which its integrand is taken."""

    average: Average
    at: tuple[str, ...]


class Summand(NamedTuple):
    """A coefficient times a product of averages."""

    coefficient: Term
    factors: tuple[Factor, ...]


Sum = tuple[Summand, ...]


def of_sums(name: str, sums: Sequence[Sum], strict: bool, proof: Block = UNPROVED) -> Lift:
    """The first sum that is not zero is positive. Unless ``strict``, all may be zero."""
    terms, at = [], list[tuple[Variable, ...] | None]()
    for summands in sums:
        whole: Term = ZERO
        for term, factors in summands:
            at += [None for _ in totals_in(term)]
            for average, names in factors:
                term = term * average
                at.append(tuple(map(instance, names)))
            whole = whole + term
        terms.append(whole)
    return Lift(name, tuple(terms), ">" if strict else ">=", tuple(at), proof)


def termwise(name: str, over: Sequence[Variable], body: Term, op: str, proof: Block) -> Lift:
    """The total over these classes and instances compares with zero as its body does."""
    at = (tuple(over),) if over else tuple(None for _ in totals_in(body))
    return Lift(name, (total(over, body),), op, at, proof, idea=TERMWISE)


def pointwise(summands: Sum) -> Term:
    """The sum, with each average replaced by its integrand."""
    whole: Term = ZERO
    for term, factors in summands:
        for average, at in factors:
            term = term * integrand(average, at)
        whole = whole + term
    return whole


def sides(move: Lift) -> Lifted:
    """Its premise, its conclusion, and what must exist."""
    return lift(move.sums, move.op, move.at)


def variables_of(move: Lift) -> list[Variable]:
    return list(dict.fromkeys(variable for each in move.at for variable in each or ()))
