"""The values of a constant for which a claim holds: all that no family of witnesses rules out."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import product
from typing import TypeGuard

from theorems.engine.explore.budgets import difference
from theorems.engine.explore.climbing.algebra import NoFormula
from theorems.engine.explore.climbing.ascent import Top, top_of
from theorems.engine.explore.climbing.cells import Cell, Wall, deciding
from theorems.engine.explore.climbing.peaks import Unbounded, fence, reach_of
from theorems.engine.explore.levels import simplest
from theorems.engine.explore.objective import Objective
from theorems.engine.explore.questions.answering import Answering
from theorems.engine.explore.questions.pieces import Piece, piece_of
from theorems.engine.explore.questions.regions import Stuck, holds_at
from theorems.engine.explore.questions.samples import Sample, Show
from theorems.engine.prove.prover import Lemmas
from theorems.engine.solvers.smt import Solver
from theorems.kernel.binding import body_at, fresh_variable
from theorems.kernel.conditions import every
from theorems.kernel.definedness import defined
from theorems.kernel.logic import conjuncts, negation
from theorems.kernel.names import names_in
from theorems.kernel.proof import Conjecture
from theorems.kernel.terms import TRUE, ZERO, Apply, Binder, Number, Sort, Term
from theorems.language.exact import ExactWorld, just_below
from theorems.language.shapes import is_quantifier

RETREATS = (Fraction(1, 50), Fraction(1, 4), Fraction(1))
CAUTIONS = (4, 32, 1000)


class WidestCondition(Answering):
    """Where a claim fails by most, it fails for the widest range of the constants."""

    def __init__(
        self,
        conjecture: Conjecture,
        names: Sequence[str],
        solver: Solver,
        seed: int,
        lemmas: Lemmas,
    ) -> None:
        self._conjecture, self._show = conjecture, conjecture.show
        while _is_about_all_numbers(self._show):  # A counterexample chooses those numbers too.
            self._show = body_at(
                self._show, fresh_variable(self._show, names_in([*conjecture.terms, self._show]))
            )
        self._is_creeping = False  # Some counterexample could not be made the worst of its kind.
        self._failure = negation(every(defined(self._show), self._show))
        super().__init__(conjecture.given, self._failure, names, solver, seed, lemmas)

    def guess(self) -> Term:
        unrefuted = negation(self.survey.covered)
        return self.regions.between(unrefuted, unrefuted)

    def claim(self, guess: Term) -> Conjecture:
        given = self.given if guess == TRUE else (*self.given, guess)
        return replace(self._conjecture, given=given)

    def counterexample(self, guess: Term) -> tuple[Term, Show]:
        return guess, negation

    def safer_guesses(self, guess: Term) -> Iterator[Term]:
        """A threshold that is only crept up on is moved to a round number beyond."""
        parts = conjuncts(guess) if self._is_creeping else ()
        if not parts or not all(map(_is_a_threshold, parts)):
            return
        for share in RETREATS:
            moved = [_moved_inwards(each, share) for each in parts]
            for chosen in list(product(*zip(parts, moved, strict=True)))[1:]:
                yield every(*chosen)

    def converse(self, guess: Term) -> tuple[Term, Term]:
        return negation(guess), self._failure

    def regions_of_the_converse(self, guess: Term) -> list[Term]:
        return [piece.valid for piece in self.survey.pieces]

    def learn_from(self, sample: Sample) -> None:
        setting, example = sample
        walls = list(deciding(setting.subject, example.world(), example.at))
        margin = next((wall.term for wall in reversed(walls) if wall.op != "=="), ZERO)
        objective = Objective(setting.given, margin, 1, setting.subject)
        here = {name: example.constants[name] for name in self.regions.constants}
        is_learnt = False
        for top in self._tops(objective, sample):
            if is_learnt and not top.is_climbed:
                return
            self._is_creeping |= not top.is_climbed
            with suppress(NoFormula):
                for piece in self._pieces(sample, top):
                    self.survey.add(piece)
                    is_learnt |= holds_at(piece.valid, here)
        if not is_learnt:
            raise Stuck

    def _tops(self, objective: Objective, sample: Sample) -> Iterator[Top]:
        """The last resort is the sample as it is."""
        constants, cell = self.survey.constants, Cell(objective, sample.example)
        try:
            yield from filter(None, [self.survey.peak(objective, sample)])
        except Unbounded:
            self._is_creeping = True
            yield top_of(cell, constants, fence(cell, constants, reach_of(cell, but=constants)))
            enough = Number(int(objective.height(sample.example)) + 1)
            yield top_of(cell, constants, [Wall(enough - cell.height, ">=")])
        yield top_of(cell, constants, climb=False)

    def _pieces(self, sample: Sample, top: Top) -> list[Piece]:
        general, constants = self.survey.generalised(top), self.survey.constants
        found = piece_of(sample.setting, top, general, constants)
        if top.is_climbed and (gap := difference(self._show)) and self._show.op != "==":
            self.proofs.add_hint(-gap, found, top, general)
        if not found.is_a_limit:
            return [found]
        # Short of the walls, the claim fails only if it does so with something to spare at them.
        limit = replace(found, valid=every(found.valid, Apply(">", found.height, ZERO)))
        margin, partial = general.formula(top.cell.height), list[Piece]()
        for clearance in (0, margin / 4, *(margin / (1 + margin) / each for each in CAUTIONS)):
            near = replace(limit, plain=general.family(clearance), is_a_limit=False)
            if self.is_valid_throughout(near, sample.setting.subject):
                return [near]
            if clearance != 0 and len(partial) < 2:
                partial.append(piece_of(sample.setting, top, general, constants, clearance))
        return [limit, *partial]


def _is_about_all_numbers(term: Term) -> TypeGuard[Binder]:
    if not is_quantifier(term):
        return False
    return term.reduction == "all" and term.ranges_over is Sort.NUMBER


def _is_a_threshold(condition: Term) -> bool:
    is_an_order = condition.op in ("<", "<=", ">", ">=")
    return is_an_order and sum(not names_in([side]) for side in condition.operands) == 1


def _moved_inwards(threshold: Term, share: Fraction) -> Term:
    """By at most this share of its size, to the roundest number there is."""
    sides = list(threshold.operands)
    position = 1 if names_in(sides[:1]) else 0
    near = just_below(ExactWorld({}, [], []).value(sides[position], {}))
    is_an_upper_limit = ("<" in threshold.op) == (position == 1)
    step = max(Fraction(1), abs(near)) * (-share if is_an_upper_limit else share)
    sides[position] = Number(simplest(*sorted([near, near + step])))
    return Apply(threshold.op[0] + "=", *sides)
