"""The proofs that a question needs, with the steps that its families suggest."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from theorems.engine import schedule
from theorems.engine.explore import budgets
from theorems.engine.explore.climbing.algebra import NoFormula
from theorems.engine.explore.climbing.ascent import Top
from theorems.engine.explore.climbing.generalising import Generalisation
from theorems.engine.explore.questions.pieces import Piece
from theorems.engine.explore.questions.regions import Regions, Stuck, holds_at
from theorems.engine.explore.sense import making_sense
from theorems.engine.findings import Finding
from theorems.engine.investigation import Investigation
from theorems.engine.minimal import minimal
from theorems.engine.prove.prover import NO_LEMMAS, Depth, Lemmas, general_provers
from theorems.engine.solvers.smt import Solver
from theorems.kernel.binding import with_values
from theorems.kernel.conditions import implying
from theorems.kernel.definedness import defined
from theorems.kernel.logic import negation
from theorems.kernel.proof import Conjecture
from theorems.kernel.terms import (
    TRUE,
    ZERO,
    Apply,
    Term,
    Variable,
)


class Proofs:
    def __init__(
        self, given: tuple[Term, ...], regions: Regions, solver: Solver, seed: int, lemmas: Lemmas
    ) -> None:
        self._given, self._regions = given, regions
        self._solver, self._seed, self._lemmas = solver, seed, lemmas
        self.ranges: list[Term] = []  # What the hypotheses on averages say of the constants.
        self.reigns: dict[Term, Term] = {}  # For each height in a guess, where it is the greatest.
        self._hints: dict[Term, dict[Term, None]] = {}  # For a height, steps of which one may do.

    def sense(self, term: Term) -> Finding:
        return making_sense(self._given, term, self._solver, self._seed)[0]

    def add_hint(self, height: Term, piece: Piece, top: Top, general: Generalisation) -> None:
        """That the piece's height is not passed, at its prices for the budgets.

        ``height`` is in the question's own terms.
        """
        setting, world = piece.setting, top.cell.witness.world()
        signed = partial(budgets.with_positive_divisor, world=world, translated=setting.term)
        gaps = filter(None, map(budgets.difference, budgets.on_averages(self._given)))
        lefts = [signed(gap).above for gap in gaps]
        steps: list[Term] = [Apply("<=", height, piece.height)]
        if lefts and not (height.instances or height.classes):
            quotient = signed(height)
            level = quotient.above - piece.height * quotient.below
            gain, *written = (top.cell.term(setting.term(each)) for each in (level, *lefts))
            with suppress(NoFormula):
                prices = [
                    general.algebra.signed_term(each) for each in general.prices(gain, written)
                ]
                if any(price != ZERO for price in prices):
                    paid = list(zip(prices, lefts, strict=True))
                    steps.insert(0, budgets.priced(quotient, piece.height, paid))
        # A constant that only names an average may hide from the prover that it is one.
        equations = (e.operands for e in budgets.on_averages(self._given) if e.op == "==")
        named: dict[Term, Term] = {
            c: mean
            for sides in equations
            for c, mean in (sides, sides[::-1])
            if isinstance(c, Variable) and c.name in self._regions.constants
        }
        steps.append(Apply("<=", height, with_values(piece.height, named)))
        self._hints[piece.height] = dict.fromkeys(steps) | self._hints.get(piece.height, {})

    def follows(self, conjecture: Conjecture, depth: Depth) -> bool:
        lemmas = self._lemmas if conjecture.uses else NO_LEMMAS
        for prover in general_provers(conjecture, self._solver, lemmas=lemmas):
            for each in (each for each in Depth if each <= depth):
                if all(prover.prove(goal, each) for goal in prover.open_goals):
                    return prover.theorem() is not None
        return False

    def narrow_away_from(self, region: Term) -> None:
        """Prove that the hypotheses rule out some of a region in which no sample was found."""
        for candidate in self._ranges_without(region):
            if self.follows(
                Conjecture(self._given, tuple(self.ranges), candidate), Depth.COMBINATIONS
            ):
                self.ranges.append(candidate)
                self._regions.facts.append(candidate)
                return
        raise Stuck

    def _ranges_without(self, region: Term) -> Iterator[Term]:
        """One comparison is the easiest to prove. Failing that, all the rest is tried."""
        if point := self._regions.point(region):
            orders = (c for c in self._regions.comparisons()[::-1] if c.op not in ("==", "!="))
            yield from (c for c in orders if not (holds_at(c, point) or self._regions.is_empty(c)))
        yield self._regions.between(negation(region), negation(region))

    def proved_at_once(self, claim: Conjecture) -> Conjecture | None:
        bare = replace(claim, steps=())
        return bare if self.follows(bare, Depth.FIRST_LOOK) else None

    def proved_with_hints(self, claim: Conjecture) -> Conjecture | None:
        """With the steps that it takes."""

        def suffice(steps: Sequence[Term]) -> bool:
            return self.follows(replace(claim, steps=tuple(steps)), Depth.FIRST_LOOK)

        heights = self.reigns or self._hints
        hints = list(filter(None, (self._step(claim.given, each) for each in heights)))
        steps = [*self.ranges, *hints]
        if steps and suffice(steps):
            return replace(claim, steps=tuple(minimal(steps, suffice)))
        if hints and self.follows(replace(claim, steps=tuple(steps)), Depth.COMBINATIONS):
            return replace(claim, steps=tuple(steps))
        return None

    def _step(self, given: tuple[Term, ...], height: Term) -> Term | None:
        def holds(step: Term, depth: Depth) -> bool:
            return self.follows(Conjecture(given, tuple(self.ranges), step), depth)

        wheres = dict.fromkeys([TRUE, self.reigns.get(height, TRUE)])
        steps = [implying(where, step) for step in self._hints[height] for where in wheres]
        # A price may have no value at an end of the constants' range, as 1/sqrt(c) at 0.
        domains = (
            (step, self._regions.not_yet_known(defined(step))) for step in self._hints[height]
        )
        steps += [implying(domain, step) for step, domain in domains if domain != TRUE]
        depths = (Depth.FIRST_LOOK, Depth.COMBINATIONS)
        return next((step for depth in depths for step in steps if holds(step, depth)), None)

    def decided(self, conjecture: Conjecture) -> Finding:
        """As ``check`` would, except that the first witness will do."""
        lemmas = self._lemmas if conjecture.uses else NO_LEMMAS
        investigation = Investigation(conjecture, self._solver, self._seed, lemmas)
        for finding in schedule.run(investigation, self._solver):
            if finding.witness:
                break
        self._solver.effort = 1
        return finding
