"""Lifting whose premise needs a name for what exists at the fresh instance."""

from collections.abc import Callable, Iterator

from theorems.engine.polarity import all_of
from theorems.engine.prove.deduction import Derived
from theorems.engine.prove.facts import facts_of
from theorems.engine.prove.rows import MOST_FRESH, draws, negated, placed
from theorems.engine.prove.subgoal import Subgoal
from theorems.engine.rewriting import averages
from theorems.kernel.logic import negation
from theorems.kernel.proof import Block, Have, Lift, SolverSaidSo
from theorems.kernel.rules import lift
from theorems.kernel.terms import Term

Refute = Callable[[str, Term], Block | None]  # The fact that has this name and says this.


def with_new_names(refute: Refute, goal: Subgoal) -> Block | None:
    return goal.closed_by_one_of(_liftings(refute, goal))


def _liftings(refute: Refute, goal: Subgoal) -> Iterator[Derived]:
    deduction, existing = goal.deduction, goal.deduction.checker.averages
    plain = [f for f in goal.facts if f.name not in goal.uses and not averages(f.term)]
    for constraint in goal.goal_constraints:
        if draws(constraint.row) > MOST_FRESH or not deduction.can_lift(averages(constraint.term)):
            continue
        fresh = deduction.fresh(goal.facts, draws(constraint.row))
        sums, strict = (placed(negated(constraint.row), fresh),), not constraint.strict
        premise, conclusion = lift(sums, strict, (fact.term for fact in goal.facts), existing)
        name, inner = deduction.name("lift"), deduction.name("lemma")
        facts = [*facts_of(name, negation(premise)), *plain]
        impossible = negation(all_of([fact.term for fact in facts]))
        if proof := refute(inner, negation(impossible)):
            closing = SolverSaidSo((*facts, *facts_of(inner, impossible)))
            block = Block((Have(inner, impossible, proof),), closing)
            yield Derived(Lift(name, sums, strict, block), facts_of(name, conclusion))
