"""Proves the goals of one conjecture, for all distributions, with lists of tactics."""

from collections.abc import Sequence
from enum import IntEnum
from fractions import Fraction

from theorems.engine.prove.facts import facts_of, instances_in
from theorems.engine.prove.subgoal import Stuck, Subgoal, Tactic
from theorems.engine.prove.sums.deduction import SumDeduction
from theorems.engine.prove.tactics import (
    almost_surely,
    arithmetic,
    cases,
    lifting,
    multipliers,
    ranges,
    sums,
    symmetry,
)
from theorems.engine.rewriting import averages
from theorems.engine.solvers.smt import Solver
from theorems.kernel.check import Checker, Theorem
from theorems.kernel.logic import negation
from theorems.kernel.proof import SUPPOSITION, Conjecture, Label


class Depth(IntEnum):
    """How much the prover tries."""

    FIRST_LOOK = 0
    COMBINATIONS = 1
    EVERYTHING = 2


QUICK_TACTICS: Sequence[Tactic] = (
    arithmetic.close,
    cases.of_the_goal,
    lifting.against_the_goal,
    lifting.against_a_hypothesis_alone,
)
TACTICS: dict[Depth, Sequence[Tactic]] = {
    Depth.FIRST_LOOK: (arithmetic.close_or_give_up, *QUICK_TACTICS[1:]),
    Depth.COMBINATIONS: (
        arithmetic.close,
        sums.in_normal_form,
        cases.of_the_goal,
        lifting.against_the_goal,
        lifting.against_a_hypothesis,
        almost_surely.where_one_is_tight,
        symmetry.of_pairs,
        multipliers.that_are_numbers,
        cases.of_a_hypothesis,
    ),
    Depth.EVERYTHING: (
        ranges.bound_each_average,
        arithmetic.close,
        cases.of_the_goal,
        lifting.against_the_goal,
        lifting.against_a_hypothesis,
        almost_surely.where_one_is_tight,
        multipliers.that_are_formulas,
        sums.briefly,
        cases.of_a_hypothesis,
    ),
}
# For a claim about classes. The tactics for averages follow, and use the same search on premises.
FOR_CLASSES: dict[Depth, Sequence[Tactic]] = {
    Depth.FIRST_LOOK: (sums.term_by_term,),
    Depth.COMBINATIONS: (sums.briefly,),
    Depth.EVERYTHING: (
        sums.at_length,
        cases.of_the_goal,
        lifting.against_the_goal,
        lifting.against_a_hypothesis,
        almost_surely.where_one_is_tight,
        symmetry.of_pairs,
        multipliers.that_are_numbers,
        cases.of_a_hypothesis,
    ),
}


class Prover:
    """Supposes that a goal is false, and looks for a contradiction that the kernel accepts."""

    def __init__(
        self,
        conjecture: Conjecture,
        solver: Solver,
        *,
        vacuous: bool = False,
        written_out: bool = False,
    ) -> None:
        self._solver = solver
        self._checker = Checker(
            conjecture, solver.refutes, vacuous=vacuous, written_out=written_out
        )
        self._deduction = SumDeduction(self._checker, solver)

    @property
    def obstacles(self) -> list[list[dict[str, Fraction]]]:
        """Sets of atoms that stood in a proof's way. Each may carry a counterexample."""
        return list(self._deduction.obstacles.values())

    @property
    def open_goals(self) -> list[Label]:
        return list(self._checker.open_goals)

    def theorem(self) -> Theorem | None:
        return None if self.open_goals else self._checker.theorem()

    def prove(self, goal: Label, depth: Depth) -> bool:
        """The quick tactics go first, and get more effort if that is what they lacked."""
        self._deduction.unanswered = 0
        if self._checker.counts:
            return self.prove_with(goal, FOR_CLASSES[depth])
        if depth is Depth.FIRST_LOOK:
            return self.prove_with(goal, TACTICS[depth])
        if self.prove_with(goal, QUICK_TACTICS):
            return True
        if self._deduction.unanswered:
            with self._solver.trying_harder():
                if self.prove_with(goal, QUICK_TACTICS):
                    return True
            if not averages(self._checker.open_goals[goal]):
                return False  # More facts would only slow the solver down further.
        return bool(self._checker.averages.own) and self.prove_with(goal, TACTICS[depth])

    def prove_with(self, goal: Label, tactics: Sequence[Tactic]) -> bool:
        supposed = facts_of(SUPPOSITION, negation(self._checker.open_goals[goal]))
        uses = [
            use
            for use in self._deduction.uses(instances_in(supposed))
            if averages(*(fact.term for fact in use.facts))
        ]
        known = [fact for use in uses for fact in use.facts]
        subgoal = Subgoal(
            self._deduction,
            tactics,
            facts=[*supposed, *known],
            goal_hints=[fact.term for fact in supposed if averages(fact.term)],
            given_hints=[fact.term for fact in known if averages(fact.term)],
            uses={use.move.name for use in uses},
        )
        try:
            block = subgoal.refute()
        except Stuck:
            return False
        if block:
            self._checker.establish(goal, block.after(*(use.move for use in uses)))
        return block is not None
