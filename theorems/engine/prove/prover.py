"""Proves the goals of one conjecture, for all distributions."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from types import MappingProxyType

from theorems.engine.polarity import all_of, has_quantifier, speaks_of_reals
from theorems.engine.prove.existence import Averages
from theorems.engine.prove.facts import facts_of
from theorems.engine.prove.quantifiers.search import QuantifierSearch
from theorems.engine.prove.remainders import remainder
from theorems.engine.prove.standpoint import Standpoint
from theorems.engine.prove.subgoal import Tactic
from theorems.engine.prove.tactician import Depth as Depth
from theorems.engine.prove.tactician import Tactician
from theorems.engine.solvers.smt import OutOfTime, Solver
from theorems.kernel.check import Checker, Theorem
from theorems.kernel.existence import exists
from theorems.kernel.logic import negation
from theorems.kernel.proof import SHOW, SUPPOSITION, Block, Conjecture, Fact, Label, Part
from theorems.kernel.rejection import Rejected, require
from theorems.kernel.terms import Average, Term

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
        self._solver, self._known = solver, dict(self._checker.known)
        assumptions = self._checker.assumptions
        statements = list(
            map(assumptions.as_proved, conjecture.given if vacuous else conjecture.terms)
        )
        self._averages = Averages(assumptions, statements, self._known, self._refute_aside)
        self._standpoint = Standpoint(
            conjecture, self._known, self._checker.open_goals, self._averages, self._checker.counts
        )
        self.refused: dict[int, str] = {}  # Why the kernel will not have such a lemma.
        for number, lemma in lemmas.items():
            try:
                self._cite(number, lemma)
            except Rejected as why:
                self.refused[number] = str(why)
        self._tactician = Tactician(self._standpoint, solver)
        terms = conjecture.terms
        is_plain = not (lemmas or has_quantifier(*terms) or speaks_of_reals(*terms))
        self._by_quantifiers = None if is_plain else QuantifierSearch(self._standpoint, solver)

    def _cite(self, number: int, lemma: Theorem) -> None:
        """Only if its averages are seen to exist, as that would otherwise stay an open goal."""
        citation, block = self._checker.conjecture.uses[number - 1], None
        if needs := self._checker.assumptions.lacking_for(citation):
            with suppress(OutOfTime):
                block = self._averages.existing.block(SUPPOSITION, all_of(needs))
            require(block, "a lemma's average is not known to exist")
        self._checker.cite(number, citation, lemma)
        self.shows(Label(Part.LEMMA, number, definedness=True), block)
        self._catch_up()

    def _catch_up(self) -> None:
        """That a lemma's averages exist is of no use to the tactics."""
        known = self._checker.known.items()
        self._known |= {
            e: each for e, each in known if not (e.part is Part.LEMMA and e.definedness)
        }
        self._averages.start_afresh()

    def _refute_aside(self, statement: Term) -> Block | None:
        """For a bound on an integrand. The goals stand as steps so that their names are taken."""
        whole = self._standpoint
        steps = (*whole.conjecture.steps, *whole.open_goals.values())
        aside = Standpoint(
            replace(whole.conjecture, steps=(*steps, statement)),
            {label: each for label, each in whole.known.items() if label.part is not Part.LEMMA},
            {SHOW: statement},
            Averages(self._checker.assumptions, (), {}, None),
            whole.counts,
        )
        return QuantifierSearch(aside, self._solver).refute(SHOW, Depth.FIRST_LOOK)

    def lacking(self, goal: Label) -> tuple[Term, ...]:
        """The goal's averages that a lifting would have needed to exist."""
        parts = self._checker.open_goals[goal].parts if self._averages.lacking else ()
        whole = (each for each in parts if isinstance(each, Average) and not each.reach)
        return tuple(dict.fromkeys(e for e in whole if exists(e) in self._averages.lacking))

    @property
    def obstacles(self) -> list[list[dict[str, Fraction]]]:
        return self._tactician.obstacles

    @property
    def open_goals(self) -> list[Label]:
        return list(self._checker.open_goals)

    @property
    def known(self) -> Mapping[Label, Term]:
        return self._known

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
        whole = self._standpoint
        known = {label: each for label, each in whole.known.items() if label in sources}
        view = Standpoint(whole.conjecture, known, whole.open_goals, whole.averages, whole.counts)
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
        return remainder(self._standpoint, goal, solver)

    def _supposed(self, goal: Label) -> list[Fact]:
        return facts_of(SUPPOSITION, negation(self._checker.open_goals[goal]))

    def prove_with(self, goal: Label, tactics: Sequence[Tactic]) -> bool:
        return self.shows(goal, self._tactician.refute_with(self._supposed(goal), tactics))

    def shows(self, goal: Label, block: Block | None) -> bool:
        if block:
            self._checker.establish(goal, self._averages.with_asides(block))
            self._catch_up()
        return block is not None
