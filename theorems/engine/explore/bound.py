"""The worst case over all distributions: proofs close in from above, and witnesses from below."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction

from theorems.engine import schedule
from theorems.engine.explore.levels import next_level
from theorems.engine.findings import Example, Finding, WorstCase
from theorems.engine.investigation import Investigation, provers_for, search_for
from theorems.engine.polarity import speaks_of_reals
from theorems.engine.prove.prover import Depth, Prover
from theorems.engine.refute.by_hypothesis import RandomSearch
from theorems.engine.refute.by_solver import Atoms, AtomSearch, pinned_values
from theorems.engine.refute.layout import Layout, Point
from theorems.engine.refute.shrinking import ever_simpler
from theorems.engine.refute.target import Sought, Target
from theorems.engine.rewriting import estimate, substitute
from theorems.engine.solvers.smt import OutOfTime, Solver
from theorems.kernel.logic import conjuncts
from theorems.kernel.proof import Conjecture
from theorems.kernel.terms import (
    SIGNS,
    Apply,
    Number,
    Term,
    TooLarge,
    Variable,
    has_classes,
    symbols,
)
from theorems.language.exact import Exact, is_rational, just_below, tidy

NARROW = Fraction(1, 10**6)
# Once a witness passes the first, the search goes on only if the second can be proved.
SUSPICIOUSLY_LARGE, LAST_RESORT = 10**9, Fraction(10**3000)
EFFORTS = (1, 6)
TURNS = 80
WALKS = 10


@dataclass(frozen=True)
class Objective:
    """A *height* is ``sign * term``, so that it is always a maximum that is sought."""

    given: tuple[Term, ...]
    term: Term
    sign: int

    def stays_below(self, height: Fraction, *, strictly: bool = False) -> Conjecture:
        op = "<" if self.sign > 0 else ">"
        show = Apply(op if strictly else f"{op}=", self.term, Number(self.sign * height))
        return Conjecture(self.given, (), show)

    def value(self, witness: Example) -> Exact:
        return tidy(witness.world().value(self.term, witness.at))

    def height(self, witness: Example) -> Fraction:
        return just_below(self.sign * self.value(witness))


def worst_case(objective: Objective, solver: Solver, seed: int) -> Iterator[WorstCase]:
    """What is known so far, again and again. The last is the answer."""
    # This is true wherever it makes sense, so its verdict says whether the bound does.
    tautology = Conjecture(objective.given, (), Apply("==", objective.term, objective.term))
    investigation = Investigation(tautology, solver, seed)
    *_, sense = schedule.run(investigation, solver)
    if sense.verdict != "proved":
        yield WorstCase(sense)
        return
    is_plain = not (has_classes(tautology.terms) or speaks_of_reals(*tautology.terms))
    bracket = (_Bracket if is_plain else _BracketByClaims)(objective, solver, seed)
    with suppress(OutOfTime, TooLarge):
        if investigation.example:
            bracket.start_from(investigation.example)
        for effort in EFFORTS:
            solver.effort = effort
            yield from bracket.narrow()
        yield from bracket.simplify_witness()
    yield bracket.known()


class _Bracket:
    """The greatest height lies between that of ``witness`` and the one that is ``proved``."""

    def __init__(self, objective: Objective, solver: Solver, seed: int) -> None:
        self._objective, self._solver, self._seed = objective, solver, seed
        self._witness: Example | None = None
        self._proved: Fraction | None = None

    def known(self) -> WorstCase:
        proved = None if self._proved is None else self._objective.sign * self._proved
        attained = self._objective.value(self._witness) if self._witness else None
        return WorstCase(Finding("proved"), proved, attained, self._witness)

    def start_from(self, example: Example) -> None:
        at = next(example.world().placements(self._objective.term))
        self._witness = replace(example, at=at)
        self._move_to_ends(self._witness)

    def narrow(self) -> Iterator[WorstCase]:
        floor = self._objective.height(self._witness) if self._witness else Fraction(-1)
        for turn in range(TURNS):
            yield self.known()
            if self._witness:
                floor = max(floor, self._objective.height(self._witness))
            if self._proved is None and floor > SUSPICIOUSLY_LARGE:
                self._prove(LAST_RESORT, Depth.COMBINATIONS)
                if self._proved is None:
                    return
            if floor == self._proved:
                return
            level = next_level(turn, floor, self._proved)
            if level != floor and self._is_narrow(floor):
                self._decide(floor)
                return
            if not self._decide(level):
                floor = level  # Undecided, so look for a proof further out.

    def _is_narrow(self, floor: Fraction) -> bool:
        width = NARROW * max(Fraction(1), abs(floor))
        return self._proved is not None and self._proved - floor <= width

    def simplify_witness(self) -> Iterator[WorstCase]:
        if self._witness and self._objective.height(self._witness) == self._proved:
            for simpler in ever_simpler(self._search(self._proved, or_at=True), self._witness):
                self._witness = simpler
                yield self.known()

    def _search(self, height: Fraction, *, or_at: bool = False) -> AtomSearch:
        """The search for distributions beyond the height."""
        conjecture = self._objective.stays_below(height, strictly=or_at)
        return AtomSearch(Target(conjecture, Sought.COUNTEREXAMPLE), self._solver)

    def _keep(self, witness: Example | None) -> bool:
        height = self._objective.height
        if not witness or (self._witness and height(witness) < height(self._witness)):
            return False
        self._witness = witness
        return True

    def _prove(self, level: Fraction, depth: Depth) -> Prover:
        for prover in provers_for(self._objective.stays_below(level), self._solver):
            for goal in prover.open_goals:
                prover.prove(goal, depth)
            if prover.theorem():
                self._proved = level
                break
        return prover

    def _decide(self, level: Fraction) -> bool:
        """Prove that the level is never exceeded, or exceed it. False if neither can be done."""
        search = self._search(level)
        for depth, atoms in ((Depth.COMBINATIONS, 2), (Depth.EVERYTHING, 4)):
            if self._keep(search.up_to(1, persist=False)):
                return True
            obstacles = self._prove(level, depth).obstacles
            if self._proved == level:
                if not self._witness or self._objective.height(self._witness) < level:
                    self._keep(self._search(level, or_at=True).up_to(2))
                return True
            beyond = self._best_mixture(search, obstacles) or search.on_atoms(obstacles)
            if self._keep(beyond or search.up_to(atoms)):
                return True
        random = RandomSearch(search.target.conjecture, self._solver, self._seed)
        random.start = self._witness
        return self._keep(random.run([search.target], WALKS))

    def _move_to_ends(self, witness: Example) -> None:
        """Try each value at the numbers that the hypotheses compare with, however far off."""
        layout = Layout(self._objective.stays_below(Fraction(0)), witness.size)
        ends = _numbers_compared_with(self._objective.given)
        for variable in layout.variables:
            for end in ends:
                self._solver.seconds_left()
                point = layout.point(witness, range(witness.size)) | {variable: end}
                higher = self._objective.stays_below(self._objective.height(witness))
                target = Target(higher, Sought.COUNTEREXAMPLE)
                witness = target.judge(layout.example(point)) or witness
        self._keep(witness)

    def _best_mixture(self, search: AtomSearch, obstacles: Sequence[Atoms]) -> Example | None:
        """The best weights on the atoms known so far: a linear program, solved exactly."""
        atoms = [atom for obstacle in obstacles for atom in obstacle]
        if not atoms or not self._witness or self._witness.at:
            return None
        atoms += [atom for atom in self._witness.values if atom not in atoms]
        layout = search.layout(len(atoms))
        point: Point = pinned_values(atoms)
        point |= {Variable(name): value for name, value in self._witness.constants.items()}
        if not all(map(is_rational, point.values())):
            return None
        height = Variable("the objective")
        written = Number(self._objective.sign) * layout.write_out(self._objective.term)
        pins: dict[Term, Term] = {variable: Number(value) for variable, value in point.items()}
        formulas = [Apply("==", height, written), *search.formulas(layout)]
        model = self._solver.maximum([substitute(each, pins) for each in formulas], height)
        if model is None:
            return None
        mixture = layout.example(point | {w: model.exact(w) for w in layout.free_weights})
        carried = [i for i, weight in enumerate(mixture.weights) if weight != 0]
        weights, values = [mixture.weights[i] for i in carried], [atoms[i] for i in carried]
        return search.target.judge(Example(mixture.constants, weights, values))


class _BracketByClaims(_Bracket):
    """Over all counts and functions too. Each level is a claim like any other."""

    def _move_to_ends(self, witness: Example) -> None:
        """The entries of an array hang together, so none is moved alone."""

    def _beyond(self, height: Fraction, atoms: int, *, or_at: bool = False) -> Iterator[Example]:
        conjecture = self._objective.stays_below(height, strictly=or_at)
        search = search_for(conjecture, self._solver, self._seed)
        found = search.witnesses([Sought.COUNTEREXAMPLE], atoms, 0, persist=False)
        return (witness for witness in found if not witness.undefined)

    def _decide(self, level: Fraction) -> bool:
        for depth, atoms in ((Depth.COMBINATIONS, 2), (Depth.EVERYTHING, 4)):
            if self._keep(next(self._beyond(level, atoms), None)):
                return True
            self._prove(level, depth)
            if self._proved == level:
                self._keep(next(self._beyond(level, atoms, or_at=True), None))
                return True
        return False

    def simplify_witness(self) -> Iterator[WorstCase]:
        if self._witness and self._objective.height(self._witness) == self._proved:
            for simpler in self._beyond(self._proved, 4, or_at=True):
                self._witness = simpler
                yield self.known()


def _numbers_compared_with(given: Sequence[Term]) -> list[Fraction]:
    comparisons = (part for each in given for part in conjuncts(each) if part.op in SIGNS)
    fixed = (side for each in comparisons for side in each.operands if symbols([side]) == ([], []))
    values = (estimate(side, lambda _: Fraction(0)) for side in fixed)
    return list(dict.fromkeys(value for value in values if value is not None))
