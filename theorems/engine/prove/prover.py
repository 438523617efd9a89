"""Proves the goals of one conjecture, for all distributions."""

from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from types import MappingProxyType

from theorems.engine.polarity import has_quantifier, speaks_of_reals
from theorems.engine.prove.facts import facts_of
from theorems.engine.prove.quantifiers.search import QuantifierSearch
from theorems.engine.prove.remainders import remainder
from theorems.engine.prove.standpoint import View
from theorems.engine.prove.subgoal import Tactic
from theorems.engine.prove.tactician import Depth as Depth
from theorems.engine.prove.tactician import Tactician
from theorems.engine.solvers.smt import Solver
from theorems.kernel.check import Checker, Theorem
from theorems.kernel.logic import negation
from theorems.kernel.proof import SUPPOSITION, Block, Conjecture, Fact, Label, Part
from theorems.kernel.rejection import Rejected
from theorems.kernel.terms import Term

Lemmas = Mapping[int, Theorem]  # By the number of their citation, from 1.
NO_LEMMAS: Lemmas = MappingProxyType({})


class Prover:
    """Supposes that a goal is false, and looks for a contradiction that the kernel accepts."""

    def __init__(
        self,
        conjecture: Conjecture,
        solver: Solver,
        *,
        vacuous: bool = False,
        written_out: bool = False,
        lemmas: Lemmas = NO_LEMMAS,
    ) -> None:
        self._checker = Checker(
            conjecture, solver.refutes, vacuous=vacuous, written_out=written_out
        )
        self.refused: dict[int, str] = {}  # Why the kernel will not have such a lemma.
        for number, lemma in lemmas.items():
            try:
                self._checker.cite(number, conjecture.uses[number - 1], lemma)
            except Rejected as why:
                self.refused[number] = str(why)
        self._solver, self._tactician = solver, Tactician(self._checker, solver)
        terms = conjecture.terms
        is_plain = not (lemmas or has_quantifier(*terms) or speaks_of_reals(*terms))
        self._by_quantifiers = None if is_plain else QuantifierSearch(self._checker, solver)

    @property
    def obstacles(self) -> list[list[dict[str, Fraction]]]:
        return self._tactician.obstacles

    @property
    def open_goals(self) -> list[Label]:
        return list(self._checker.open_goals)

    @property
    def known(self) -> Mapping[Label, Term]:
        return self._checker.known

    def theorem(self) -> Theorem | None:
        return None if self.open_goals else self._checker.theorem()

    def prove(self, goal: Label, depth: Depth) -> bool:
        if self._by_quantifiers:
            return self.shows(goal, self._by_quantifiers.refute(goal, depth))
        return self.shows(goal, self._tactician.refute(self._supposed(goal), depth))

    def block_from(
        self, goal: Label, depth: Depth, sources: Collection[Label], for_lemmas: Collection[Label]
    ) -> Block | None:
        """One that uses only the ``sources``, except to show the hypotheses of a lemma."""
        whole = self._checker
        known = {label: each for label, each in whole.known.items() if label in sources}
        view = View(whole.conjecture, known, whole.open_goals, whole.averages, whole.counts)
        terms = [whole.open_goals[goal], *known.values()]
        has_lemma = any(label.part is Part.LEMMA for label in known)
        if not (has_lemma or has_quantifier(*terms) or speaks_of_reals(*terms)):
            return Tactician(view, self._solver).refute(self._supposed(goal), depth)
        more = {
            label: each
            for label, each in whole.known.items()
            if label in for_lemmas and label.part is not Part.LEMMA
        }
        return QuantifierSearch(view, self._solver, more).refute(goal, depth)

    def remainder(self, goal: Label, solver: Solver) -> Term | None:
        return remainder(self._checker, goal, solver)

    def _supposed(self, goal: Label) -> list[Fact]:
        return facts_of(SUPPOSITION, negation(self._checker.open_goals[goal]))

    def prove_with(self, goal: Label, tactics: Sequence[Tactic]) -> bool:
        return self.shows(goal, self._tactician.refute_with(self._supposed(goal), tactics))

    def shows(self, goal: Label, block: Block | None) -> bool:
        if block:
            self._checker.establish(goal, block)
        return block is not None
