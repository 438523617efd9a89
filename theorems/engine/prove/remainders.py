"""What is left of a goal that has no proof: an inequality between numbers, at single instances."""

from collections.abc import Iterator
from functools import partial

from theorems.derived.liftings import of_sums, sides
from theorems.engine.polarity import all_of, has_quantifier
from theorems.engine.prove.constraints import constraints
from theorems.engine.prove.deduction import Deduction
from theorems.engine.prove.facts import facts_of
from theorems.engine.prove.rows import draws, negated, placed
from theorems.engine.prove.standpoint import Standpoint
from theorems.engine.prove.tactician import Depth, Tactician
from theorems.engine.rewriting import averages
from theorems.engine.solvers.smt import Solver
from theorems.kernel.logic import OPPOSITE, negation
from theorems.kernel.names import names_in
from theorems.kernel.proof import SUPPOSITION, Label
from theorems.kernel.terms import Apply, Term
from theorems.language.printer import instance_names

MOST_PARTS, MOST_DRAWS = 8, 2
Part = tuple[tuple[Term, ...], Term]  # Some premises, and what is to follow from them.


def remainder(whole: Standpoint, goal: Label, solver: Solver) -> Term | None:
    """It only informs the reader. There is none if it would just repeat the goal."""
    statement = whole.open_goals[goal]
    parts = list(_parts(statement, ()))
    if has_quantifier(statement) or len(parts) > MOST_PARTS:
        return None
    known = {label: each for label, each in whole.known.items() if not has_quantifier(each)}
    view = Standpoint(whole.conjecture, known, {}, whole.averages, whole.counts)
    if len(parts) > 1:
        parts = [part for part in parts if not _is_quickly_proved(part, view, solver)]
    if not parts:
        return None
    premises, conclusion = parts[0]
    left = _pointwise(parts[0], view, solver) if averages(conclusion) else conclusion
    found = left and _under(premises, left)
    return None if found == statement else found


def _parts(statement: Term, premises: tuple[Term, ...]) -> Iterator[Part]:
    match statement:
        case Apply("and", conjuncts):
            for conjunct in conjuncts:
                yield from _parts(conjunct, premises)
        case Apply("implies", (premise, conclusion)):
            yield from _parts(conclusion, (*premises, premise))
        case Apply("==", sides) if averages(statement):
            yield premises, Apply("<=", *sides)
            yield premises, Apply(">=", *sides)
        case _:
            yield premises, statement


def _under(premises: tuple[Term, ...], conclusion: Term) -> Term:
    return Apply("implies", all_of(premises), conclusion) if premises else conclusion


def _is_quickly_proved(part: Part, view: Standpoint, solver: Solver) -> bool:
    supposed = facts_of(SUPPOSITION, negation(_under(*part)))
    return Tactician(view, solver).refute(supposed, Depth.FIRST_LOOK) is not None


def _pointwise(part: Part, view: Standpoint, solver: Solver) -> Term | None:
    """The premise of the lifting that the prover tries first."""
    _, conclusion = part
    if conclusion.op not in ("<", "<=", ">=", ">"):
        return None
    supposed, deduction = facts_of(SUPPOSITION, negation(_under(*part))), Deduction(view, solver)

    terms = view.conjecture.terms
    instances = {name for term in terms for name in term.instances}
    taken = (names_in(terms) - instances) | set(_under(*part).instances)
    denial = Apply(OPPOSITE[conclusion.op], *conclusion.operands)
    for constraint in constraints([denial], partial(deduction.entails, supposed)):
        row = constraint.row if draws(constraint.row) <= MOST_DRAWS else constraint.frozen()
        named = [average for entry in row for average in entry.averages]
        if named and not any(average.instances for average in named):
            fresh = instance_names(draws(row), taken)
            one_sum = placed(negated(row), fresh, symmetric=len(fresh) > 1)
            return sides(of_sums("", [one_sum], not constraint.strict)).premise
    return None
