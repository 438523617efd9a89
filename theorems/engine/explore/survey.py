"""Gathers families of distributions for a question, at one value of its constants after another."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from theorems.engine import schedule
from theorems.engine.explore import budgets
from theorems.engine.explore.algebra import NoFormula
from theorems.engine.explore.ascent import Top
from theorems.engine.explore.bound import making_sense
from theorems.engine.explore.few_classes import FewClasses
from theorems.engine.explore.generalising import Generalisation
from theorems.engine.explore.objective import Objective
from theorems.engine.explore.peaks import Peaks
from theorems.engine.explore.pieces import Piece
from theorems.engine.explore.putting_in import every, implying, member, some
from theorems.engine.explore.regions import Regions, Stuck, holds_at
from theorems.engine.findings import Example, Finding
from theorems.engine.investigation import Investigation, provers_for
from theorems.engine.minimal import minimal
from theorems.engine.polarity import speaks_of_reals
from theorems.engine.prove.prover import NO_LEMMAS, Depth, Lemmas
from theorems.engine.refute.by_solver import AtomSearch
from theorems.engine.refute.search import Search
from theorems.engine.refute.target import Sought, Target
from theorems.engine.solvers.smt import Solver
from theorems.kernel.binding import with_values
from theorems.kernel.evaluate import Undefined
from theorems.kernel.proof import Conjecture
from theorems.kernel.reals import Undecided
from theorems.kernel.terms import (
    ZERO,
    Apply,
    Number,
    Sort,
    Term,
    Variable,
    free_counts,
    has_classes,
    names_in,
)
from theorems.language.exact import is_rational, just_below

NAMED_CLASSES = (2, 3, 1)
LIKELY_COUNTS = (5, 4, 7, 3)
# A sample is moved by one of these, as at a round number more things tie than do elsewhere.
NUDGES = tuple(
    tuple(Fraction(s, d) for d in row for s in (1, -1))
    for row in ((7, 23, 211, 2003), (11, 29, 223, 2011), (13, 31, 227, 2017))
)
TRIALS = (
    "0",
    "1/100",
    "1/10",
    "1/4",
    "2/5",
    "49/100",
    "1/2",
    "3/4",
    "99/100",
    "1",
    "2",
    "3",
    "10",
    "1000",
)
MOST_TRIALS = 200
Show = Callable[[Term], Term]  # From the subject, a statement that a sample is to refute.


class Sample(NamedTuple):
    setting: FewClasses
    example: Example  # For the setting's problem.


class Survey:
    """The ``subject`` is the number that is bounded, or the condition under which a claim fails."""

    def __init__(
        self,
        given: tuple[Term, ...],
        subject: Term,
        names: Sequence[str],
        solver: Solver,
        seed: int,
        lemmas: Lemmas = NO_LEMMAS,
    ) -> None:
        self.given, self.names, self._solver, self._seed = given, names, solver, seed
        self._subject, self._lemmas = subject, lemmas
        self.is_within_reach = not speaks_of_reals(*given, subject)
        self.constants: list[Term] = [Variable(name) for name in names]
        self._counts = [each for each in free_counts([*given, subject]) if each.name in names]
        sizes = NAMED_CLASSES if free_counts([*given, subject]) else NAMED_CLASSES[:1]
        self._settings = [FewClasses(given, subject, names, size) for size in sizes]
        self._has_classes = has_classes([*given, subject])
        self.regions = Regions(given, names, solver)
        for count in self._counts:
            self.regions.counts_classes(count)
        self.pieces: list[Piece] = []
        self.ranges: list[Term] = []  # What the hypotheses on averages say of the constants.
        # For a piece: steps of which any one may help, and where they should hold.
        self._hints: dict[tuple[Term, ...], Term] = {}
        self._trials = self._likely_values()

    def sense(self) -> Finding:
        """A claim may be undefined for some values, and then fails there. An objective may not."""
        term = self._subject if self._subject.sort is Sort.NUMBER else ZERO
        return making_sense(self.given, term, self._solver, self._seed)[0]

    # Samples.

    def _likely_values(self) -> dict[Term, list[float]]:
        numbers = [sign * Fraction(each) for each in TRIALS for sign in (1, -1)]
        allowed = self.allowed
        points = (
            dict(zip(self.names, p, strict=True))
            for p in product(dict.fromkeys(numbers), repeat=len(self.names))
        )
        kept = [point for point in points if holds_at(allowed, point)]
        kept = kept[:: len(kept) // MOST_TRIALS + 1]
        return {Variable(name): [float(point[name]) for point in kept] for name in self.names}

    @property
    def allowed(self) -> Term:
        """What is plainly known of the constants, and of nothing else."""
        return every(*(each for each in self.regions.facts if names_in([each]) <= set(self.names)))

    def _target(self, setting: FewClasses, where: Term, show: Show) -> Target:
        conjecture = Conjecture((*setting.given, self.allowed, where), (), show(setting.subject))
        return Target(conjecture, Sought.COUNTEREXAMPLE)

    def sample(
        self, where: Term, show: Show, atoms: int, near: Example | None = None
    ) -> Sample | None:
        """A distribution with its constants ``where`` they are wanted. ``near`` may be one."""
        for setting in self._settings:
            target = self._target(setting, where, show)
            found = target.judge(near) if near and not self._has_classes else None
            search = Search(target.conjecture, self._solver, self._seed)
            finds = search.witnesses([Sought.COUNTEREXAMPLE], atoms, 0, persist=atoms > 2)
            if found := found or next(finds, None):
                found = self._in_general_position(target, where, found)
                values = [found.constants[name] for name in self.names]
                if all(map(is_rational, values)) and all(
                    found.constants[c.name] % 1 == 0 for c in self._counts
                ):
                    return Sample(setting, found)
        return None

    def _in_general_position(self, target: Target, where: Term, example: Example) -> Example:
        pins: dict[str, Fraction] = {}
        counts = [count.name for count in self._counts]
        for position, name in enumerate(dict.fromkeys([*counts, *self.names])):
            here = just_below(example.constants[name])
            if name in counts:
                values = [*map(Fraction, LIKELY_COUNTS), Fraction(-(-here // 1))]
            else:
                values = [here.limit_denominator(1000) + each for each in NUDGES[position]]
            for value in values:
                if moved := self._pinned_at(target, where, example, pins | {name: value}):
                    example, pins[name] = moved, value
                    break
        return example

    def _pinned_at(
        self, target: Target, where: Term, example: Example, pins: dict[str, Fraction]
    ) -> Example | None:
        equations = [Apply("==", Variable(name), Number(value)) for name, value in pins.items()]
        if self.regions.is_empty(where, *equations):
            return None
        if same := target.judge(replace(example, constants={**example.constants, **pins})):
            return same
        search = AtomSearch(target, self._solver)
        for size in range(example.size, max(2, example.size) + 1):
            layout = search.layout(size)
            answer = search.ask(layout, {Variable(name): value for name, value in pins.items()})
            if found := search.witness(layout, answer.model):
                return found
        return None

    # Families.

    def peak(self, objective: Objective, sample: Sample) -> Top | None:
        """It starts from the families that are known, so that they are kept where they will do."""
        pins = {name: sample.example.constants[name] for name in self.names}
        starts = []
        for piece in self.pieces:
            with suppress(Undefined, Undecided):
                if piece.setting is sample.setting and (
                    start := objective.any_value.judge(member(piece.plain, pins))
                ):
                    starts.append(start)
        return Peaks(
            objective, self.constants, [*starts, sample.example], self._solver, self._seed
        ).highest()

    def generalised(self, top: Top) -> Generalisation:
        return Generalisation(top, self._trials)

    def add(self, piece: Piece) -> None:
        self.regions.borders |= dict.fromkeys(piece.borders)
        for position, old in enumerate(self.pieces):
            if (old.family, old.height, old.is_a_limit) == (
                piece.family,
                piece.height,
                piece.is_a_limit,
            ):
                self.pieces[position] = replace(old, valid=some(old.valid, piece.valid))
                return
        self.pieces.append(piece)

    def add_hint(self, height: Term, piece: Piece, top: Top, general: Generalisation) -> None:
        """That the piece's height is not passed, at its prices for the budgets.

        ``height`` is in the question's own terms.
        """
        setting, world = piece.setting, top.cell.witness.world()

        def signed(term: Term) -> budgets.Quotient:
            above, below = budgets.as_quotient(term)
            is_negative = world.sign(world.value(setting.term(below), {})) < 0
            return (
                budgets.Quotient(-above, -below) if is_negative else budgets.Quotient(above, below)
            )

        gaps = filter(None, map(budgets.difference, budgets.on_averages(self.given)))
        lefts = [signed(gap).above for gap in gaps]
        steps: list[Term] = [Apply("<=", height, piece.height)]
        if lefts and not (height.instances or height.classes):
            quotient = signed(height)
            level = quotient.above - piece.height * quotient.below
            gain, *written = (top.cell.term(setting.term(each)) for each in (level, *lefts))
            with suppress(NoFormula):
                prices = [general.algebra.term(each) for each in general.prices(gain, written)]
                if any(price != ZERO for price in prices):
                    paid = list(zip(prices, lefts, strict=True))
                    steps.insert(0, budgets.priced(quotient, piece.height, paid))
        # A constant that only names an average may hide from the prover that it is one.
        equations = (e.operands for e in budgets.on_averages(self.given) if e.op == "==")
        named = {
            c: mean
            for sides in equations
            for c, mean in (sides, sides[::-1])
            if c in self.constants
        }
        steps.append(Apply("<=", height, with_values(piece.height, named)))
        self._hints[tuple(dict.fromkeys(steps))] = piece.valid

    # Proofs.

    def follows(self, conjecture: Conjecture, depth: Depth) -> bool:
        lemmas = self._lemmas if conjecture.uses else NO_LEMMAS
        for prover in provers_for(conjecture, self._solver, lemmas=lemmas):
            for each in (each for each in Depth if each <= depth):
                if all(prover.prove(goal, each) for goal in prover.open_goals):
                    return prover.theorem() is not None
        return False

    def narrow_away_from(self, region: Term) -> None:
        """Prove that the hypotheses rule out some of a region in which no sample was found."""
        point = self.regions.point(region)
        candidates = [c for c in self.regions.comparisons()[::-1] if c.op not in ("==", "!=")]
        for candidate in (c for c in candidates if point and not holds_at(c, point)):
            claim = Conjecture(self.given, tuple(self.ranges), candidate)
            if not self.regions.is_empty(candidate) and self.follows(claim, Depth.COMBINATIONS):
                self.ranges.append(candidate)
                self.regions.facts.append(candidate)
                return
        raise Stuck

    def proved_at_once(self, claim: Conjecture) -> Conjecture | None:
        bare = replace(claim, steps=())
        return bare if self.follows(bare, Depth.FIRST_LOOK) else None

    def proved_with_hints(self, claim: Conjecture) -> Conjecture | None:
        """With the steps that it takes."""

        def suffice(steps: Sequence[Term]) -> bool:
            return self.follows(replace(claim, steps=tuple(steps)), Depth.FIRST_LOOK)

        hints = list(filter(None, (self._step(claim.given, *each) for each in self._hints.items())))
        steps = [*self.ranges, *hints]
        if steps and suffice(steps):
            return replace(claim, steps=tuple(minimal(steps, suffice)))
        if hints and self.follows(replace(claim, steps=tuple(steps)), Depth.COMBINATIONS):
            return replace(claim, steps=tuple(steps))
        return None

    def _step(self, given: tuple[Term, ...], steps: Sequence[Term], valid: Term) -> Term | None:
        def holds(step: Term) -> bool:
            return self.follows(Conjecture(given, tuple(self.ranges), step), Depth.FIRST_LOOK)

        def holds_in_the_end(step: Term) -> bool:
            return self.follows(Conjecture(given, tuple(self.ranges), step), Depth.COMBINATIONS)

        with suppress(Stuck):
            where = self.regions.between(valid, valid)
            steps = list(dict.fromkeys([*steps, *(implying(where, step) for step in steps)]))
        return next(filter(holds, steps), None) or next(filter(holds_in_the_end, steps), None)

    def decided(self, conjecture: Conjecture) -> Finding:
        """As ``check`` would, except that the first witness will do."""
        lemmas = self._lemmas if conjecture.uses else NO_LEMMAS
        investigation = Investigation(conjecture, self._solver, self._seed, lemmas)
        for finding in schedule.run(investigation, self._solver):
            if finding.witness:
                break
        self._solver.effort = 1
        return finding
