"""Lifting whose premise needs a name for what exists at the fresh instance."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from theorems.derived.liftings import of_sums, sides
from theorems.engine.polarity import all_of
from theorems.engine.prove.deduction import Derived
from theorems.engine.prove.facts import facts_of
from theorems.engine.prove.rows import MOST_FRESH, draws, negated, placed
from theorems.engine.prove.subgoal import Subgoal
from theorems.engine.rewriting import averages
from theorems.kernel.logic import negation
from theorems.kernel.proof import Block, Have, SolverSaidSo
from theorems.kernel.terms import Term

Refute = Callable[[str, Term], Block | None]  # The fact that has this name and says this.


def with_new_names(refute: Refute, goal: Subgoal) -> Block | None:
    return goal.closed_by_one_of(_liftings(refute, goal))


def _liftings(refute: Refute, goal: Subgoal) -> Iterator[Derived]:
    deduction, terms = goal.deduction, [fact.term for fact in goal.facts]
    plain = [f for f in goal.facts if f.name not in goal.uses and not averages(f.term)]
    for constraint in goal.goal_constraints:
        if draws(constraint.row) > MOST_FRESH:
            continue
        fresh = deduction.fresh(goal.facts, draws(constraint.row))
        sums = (placed(negated(constraint.row), fresh),)
        move = of_sums(deduction.name("lift"), sums, not constraint.strict)
        if not deduction.checker.averages.allow(move, terms):
            continue
        inner, facts = deduction.name("lemma"), facts_of(move.name, negation(sides(move).premise))
        impossible = negation(all_of([fact.term for fact in (*facts, *plain)]))
        if proof := refute(inner, negation(impossible)):
            closing = SolverSaidSo((*facts, *plain, *facts_of(inner, impossible)))
            block = Block((Have(inner, impossible, proof),), closing)
            yield deduction.justified(replace(move, proof=block), terms)
