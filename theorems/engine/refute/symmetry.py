"""Symmetry reduction: an example of the hypotheses in which nearly all classes are alike.

Class 0 and the classes that the hypotheses name keep their own entries. Any other entry depends
only on which of its subscripts are equal, so a sum over a hundred classes has a few distinct terms.
"""

from collections.abc import Sequence
from functools import partial

from theorems.engine import limits
from theorems.engine.findings import Example
from theorems.engine.refute.finite import FiniteSearch
from theorems.engine.refute.search import Effort
from theorems.engine.refute.sizes import Sized, size_of
from theorems.engine.solvers.smt import Solver
from theorems.kernel.binding import average_over, body_at, opened, quantified
from theorems.kernel.names import counts_in
from theorems.kernel.proof import Conjecture
from theorems.kernel.terms import TRUE, ZERO, Apply, Average, Binder, Number, Sort, Term, entry
from theorems.kernel.writing_out import JOINED_BY, joined, write_out
from theorems.language.shapes import is_classifier, is_entry, is_over_classes


def symmetric_example(sized: Sized, effort: Effort, solver: Solver, seed: int) -> Example | None:
    """An example of the hypotheses of ``sized.original``, if they have one count, and no order."""
    given = sized.fixed.given
    parts = (part for term in given for part in term.parts)
    uses = [p for p in parts if is_entry(p) or any(e.sort is Sort.CLASS for e in p.operands)]
    named = max([1, *(size_of(e) for use in uses for e in use.operands if isinstance(e, Number))])
    is_ordered = any(isinstance(use, Apply) and use.op not in ("==", "!=") for use in uses)
    if len(counts_in(given)) > 1 or named > limits.MOST_NAMED_CLASSES or is_ordered:
        return None
    closed = (quantified("all", each.classes, each) for each in given)
    reduced = tuple(write_out(_by_orbits(each, named, named)) for each in closed)
    found = FiniteSearch(Conjecture(reduced, (), TRUE), solver, seed).example(effort)
    return found and sized.filled(found, partial(_representative, named))


def _representative(named: int, subscripts: Sequence[int]) -> list[int]:
    """The first subscripts that have the same named classes, and the same equalities."""
    others = list(dict.fromkeys(each for each in subscripts if each >= named))
    return [each if each < named else named + others.index(each) for each in subscripts]


def _by_orbits(term: Term, named: int, used: int) -> Term:
    """The term with each binder taken at the classes in use, and at one for all the others."""
    if is_classifier(term):
        return ZERO
    if is_over_classes(term):
        classes = range(min(used + 1, size_of(term)))
        bodies = [_by_orbits(body_at(term, Number(k)), named, max(used, k + 1)) for k in classes]
        if term.reduction == "sum" and used in classes:
            bodies[used] *= Number(size_of(term) - used)
        if term.reduction == "prod" and used in classes:
            bodies[used] **= Number(size_of(term) - used)
        return joined(JOINED_BY[term.reduction], bodies)
    if isinstance(term, Binder):
        variables, body = opened(term)
        if isinstance(term, Average):
            return average_over([each.name for each in variables], _by_orbits(body, named, used))
        return quantified(term.reduction, variables, _by_orbits(body, named, used))
    term = term.with_operands([_by_orbits(each, named, used) for each in term.operands])
    if is_entry(term):
        subscripts = _representative(named, [size_of(each) - 1 for each in term.subscripts])
        return entry(term.name, *map(Number, subscripts), *term.at)
    return term
