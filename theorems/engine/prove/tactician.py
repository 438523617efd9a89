"""The lists of tactics, and their use on facts that have no quantifier left to open."""

from collections.abc import Sequence
from enum import IntEnum
from fractions import Fraction

from theorems.engine.prove.facts import instances_in
from theorems.engine.prove.standpoint import Standpoint
from theorems.engine.prove.subgoal import Stuck, Subgoal, Tactic
from theorems.engine.prove.sums.deduction import SumDeduction
from theorems.engine.prove.tactics import (
    almost_surely,
    arithmetic,
    budgets,
    cases,
    lifting,
    multipliers,
    ranges,
    sums,
    symmetry,
)
from theorems.engine.rewriting import averages
from theorems.engine.solvers.smt import Solver
from theorems.kernel.proof import Block, Fact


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
        budgets.at_the_limit,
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
        budgets.at_the_limit,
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


class Tactician:
    def __init__(self, standpoint: Standpoint, solver: Solver) -> None:
        self._standpoint, self._solver = standpoint, solver
        self._deduction = SumDeduction(standpoint, solver)

    @property
    def obstacles(self) -> list[list[dict[str, Fraction]]]:
        """Sets of atoms that stood in a proof's way. Each may carry a counterexample."""
        return list(self._deduction.obstacles.values())

    def refute(self, supposed: Sequence[Fact], depth: Depth) -> Block | None:
        """The quick tactics go first, and get more effort if that is what they lacked."""
        self._deduction.unanswered = 0
        if self._standpoint.counts:
            return self.refute_with(supposed, FOR_CLASSES[depth])
        if depth is Depth.FIRST_LOOK:
            return self.refute_with(supposed, TACTICS[depth])
        if block := self.refute_with(supposed, QUICK_TACTICS):
            return block
        if self._deduction.unanswered:
            with self._solver.trying_harder():
                if block := self.refute_with(supposed, QUICK_TACTICS):
                    return block
            if not averages(*(fact.term for fact in supposed)):
                return None  # More facts would only slow the solver down further.
        return self.refute_with(supposed, TACTICS[depth]) if self._standpoint.averages.own else None

    def refute_with(self, supposed: Sequence[Fact], tactics: Sequence[Tactic]) -> Block | None:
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
            return None
        return block.after(*(use.move for use in uses)) if block else None
