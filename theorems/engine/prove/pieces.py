"""Cuts a large polynomial inequality into smaller ones, when the solver has stalled on it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from theorems.engine.polynomials import as_term, by_power, in_order, variables_of
from theorems.engine.rewriting import basic_parts
from theorems.kernel.algebra import Polynomial
from theorems.kernel.arithmetic import plus
from theorems.kernel.cases import Expansion
from theorems.kernel.proof import Fact
from theorems.kernel.rejection import Rejected
from theorems.kernel.terms import ZERO, Apply, Term

FEWEST_VARIABLES = 10
MOST_CUTS = 3


class Cut(NamedTuple):
    """If the ``pieces`` and the ``identity`` hold, the ``comparison`` in ``fact`` does not."""

    fact: Fact
    comparison: Term
    identity: Term
    pieces: list[Term]


def cuts(facts: Sequence[Fact]) -> Iterator[Cut]:
    """A mixture is not negative if no component is, so one piece is made for each weight."""
    strict = [(f, part) for f in facts for part in basic_parts([f.term]) if part.op in ("<", ">")]
    if not strict:
        return
    fact, comparison = max(strict, key=lambda found: found[1].size)
    smaller, larger = comparison.operands if comparison.op == "<" else comparison.operands[::-1]
    expansion = Expansion()
    try:
        p = expansion.polynomial(smaller - larger)
    except Rejected:  # It has a quotient or cases.
        return
    if len(variables_of(p)) < FEWEST_VARIABLES:
        return
    variables = list(expansion.variables)
    for weights in _weights(p)[:MOST_CUTS]:
        pieces = [variables[w] * as_term(in_order(by_power(p, w)[1]), variables) for w in weights]
        identity = Apply("==", smaller - larger, plus(pieces))
        yield Cut(fact, comparison, identity, [Apply(">=", piece, ZERO) for piece in pieces])


def _weights(p: Polynomial) -> list[list[int]]:
    """Sets of variables of which each monomial has exactly one, the smallest set first."""
    found = set()
    for first in variables_of(p):
        chosen: list[int] = []
        for candidate in (first, *variables_of(p)):
            if all(sum(map(m.count, (*chosen, candidate))) <= 1 for m in p):
                chosen.append(candidate)
        if len(chosen) > 1 and all(sum(map(m.count, chosen)) == 1 for m in p):
            found.add(tuple(sorted(chosen)))
    return [list(each) for each in sorted(found, key=lambda each: (len(each), each))]
