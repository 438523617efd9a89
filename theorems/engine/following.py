"""Follows a written proof: each line is tried from the reasons that it cites, and no others."""

from collections.abc import Callable, Collection

from theorems.engine.certify.trimming import trimmed_block
from theorems.engine.findings import Example
from theorems.engine.prove.prover import Depth, Prover
from theorems.engine.samples.prover import SampleProver
from theorems.engine.solvers.smt import Solver
from theorems.kernel.proof import SHOW, Block, Label, Part
from theorems.kernel.terms import Term
from theorems.language.chains import Outline

# Looks for a distribution on which the sources hold and the goal fails.
FindGap = Callable[[Label, Collection[Label]], Example | None]


class Follower:
    """``gaps`` has a counterexample for each line that was seen not to follow from its reasons."""

    def __init__(self, outline: Outline, solver: Solver, refute: FindGap) -> None:
        self._cited, self._inner = dict(outline.cited), frozenset(outline.inner)
        self._results, self._solver, self._refute = outline.results, solver, refute
        self.gaps: dict[Label, Example] = {}
        self._cases = outline.cases
        self._reaches_conclusion = False  # From the chains alone, with no hypothesis.

    def prove(self, prover: Prover | SampleProver, goal: Label, depth: Depth) -> bool:
        if not self._results:
            return prover.prove(goal, depth)
        return prover.shows(goal, self._block(prover, goal, depth))

    @property
    def coverage(self) -> Term | None:
        """What it takes for the proof's last cases to leave nothing out, if it rests on any."""
        cases = self._cases
        return None if not cases or (cases.may_swap and self._reaches_conclusion) else cases.cover

    def _block(self, prover: Prover | SampleProver, goal: Label, depth: Depth) -> Block | None:
        visible = {label for label in prover.known if label.subject not in self._inner}

        def from_these(sources: Collection[Label], how_deep: Depth = depth) -> Block | None:
            defined = (each.of_definedness for each in (goal, *sources))
            return prover.block_from(goal, how_deep, {*sources, *defined}, visible)

        if goal.definedness:  # One line is mostly defined for the same reason as the last.
            earlier = [label for label in prover.known if label.definedness]
            plain = [label for label in visible if label.part is not Part.LEMMA]
            further = visible if depth is Depth.EVERYTHING else plain
            return from_these([*further, *earlier])
        if goal == SHOW:
            block = from_these(self._results, Depth.FIRST_LOOK)
            self._reaches_conclusion = block is not None
            return block or from_these(visible)
        if goal not in self._cited:
            return from_these(visible)
        cited = self._cited[goal]
        if goal not in self.gaps:
            if block := from_these(cited):
                return block
            if depth > Depth.FIRST_LOOK and (gap := self._refute(goal, cited)):
                self.gaps[goal] = gap
        if goal not in self.gaps and depth < Depth.EVERYTHING:
            return None
        # The line may be true for other reasons. The report will name those that it needs.
        block = from_these([*visible, *cited])
        if block and goal not in self.gaps:
            with self._solver.trying_harder():  # That fails the run, so it must not be bad luck.
                block = from_these(cited, Depth.COMBINATIONS) or block
        return block and trimmed_block(block, self._solver, kept=cited)
