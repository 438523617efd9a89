"""The worst case over all distributions: proofs close in from above, and witnesses from below."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from theorems.engine import limits
from theorems.engine.explore.levels import next_level
from theorems.engine.explore.mixtures import best_mixture
from theorems.engine.explore.objective import Objective, numbers_compared_with
from theorems.engine.explore.sense import making_sense
from theorems.engine.findings import Example, Finding, WorstCase
from theorems.engine.investigation import search_for
from theorems.engine.polarity import speaks_of_reals
from theorems.engine.prove.prover import Depth, Prover, general_provers
from theorems.engine.refute.by_hypothesis import RandomSearch
from theorems.engine.refute.by_solver import Atoms, AtomSearch, pinned_values
from theorems.engine.refute.layout import Layout, Point
from theorems.engine.refute.search import Effort
from theorems.engine.refute.shrinking import ever_simpler
from theorems.engine.refute.target import Sought, Target
from theorems.engine.rewriting import with_numbers
from theorems.engine.solvers.smt import OutOfTime, Solver
from theorems.kernel.logic import conjuncts
from theorems.kernel.names import has_classes
from theorems.kernel.proof import Conjecture
from theorems.kernel.terms import Apply, Number, Term, TooLarge, Variable
from theorems.language.exact import is_rational

NARROW = Fraction(1, 10**6)
# Once a witness passes the first, the search goes on only if the second can be proved.
# A proof may square it, and Python writes no number of over 4,300 digits.
SUSPICIOUSLY_LARGE, LAST_RESORT = 10**9, Fraction(10**2000)
ROUND = 16  # A denominator.


def worst_case(objective: Objective, solver: Solver, seed: int) -> Iterator[WorstCase]:
    """What is known so far, again and again. The last is the answer."""
    sense, example = making_sense(objective.given, objective.term, solver, seed)
    if sense.verdict != "proved":
        yield WorstCase(sense)
        return
    terms = (*objective.given, objective.term)
    is_plain = not (has_classes(terms) or speaks_of_reals(*terms))
    bracket = (_Bracket if is_plain else _BracketByClaims)(objective, solver, seed)
    with suppress(OutOfTime, TooLarge):
        if example and bracket.start_from(example):
            yield bracket.known()
            return
        for effort in limits.EFFORTS_FOR_A_BOUND:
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
        self._claim: Conjecture | None = None  # The last that was proved.
        self._is_at_the_top = False  # The witness's own height is proved, and may be irrational.
        self._has_climbed = False

    def known(self) -> WorstCase:
        proved = None if self._proved is None else self._objective.sign * self._proved
        attained = self._objective.value(self._witness) if self._witness else None
        if self._is_at_the_top:
            proved = attained
        return WorstCase(Finding("proved"), proved, attained, self._witness, self._claim)

    def start_from(self, example: Example) -> bool:
        """True if that settles it."""
        self._witness = self._objective.placed(example)
        if optimum := best_mixture(self._objective, self._witness, self._solver):
            self._keep(optimum.witness)
            if optimum.reason:
                self._prove(optimum.height, Depth.COMBINATIONS, steps=(optimum.reason,))
            if self._proved == self._objective.height(self._witness):
                return True
            if not optimum.reason and self._climb():  # The best atoms are no corners.
                return True
        self._move_to_ends(self._witness)
        return False

    def narrow(self) -> Iterator[WorstCase]:
        if self._is_at_the_top:
            return
        floor = self._objective.height(self._witness) if self._witness else Fraction(-1)
        for turn in range(limits.MOST_LEVELS):
            yield self.known()
            if turn >= limits.LEVELS_BEFORE_CLIMBING and self._may_have_a_top() and self._climb():
                return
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

    def _climb(self) -> bool:
        """Go to a local maximum, exactly. True if its height is then proved to be the greatest."""
        if self._has_climbed:
            return False
        self._has_climbed = True
        from theorems.engine.explore.questions.maximum import exact_maximum

        witness, claim = exact_maximum(self._objective, self._witness, self._solver, self._seed)
        if self._keep(witness) and claim:
            self._claim, self._is_at_the_top = claim, True
        return self._is_at_the_top

    def _may_have_a_top(self) -> bool:
        """A round number that a strict hypothesis keeps out of reach is most likely the answer."""
        if self._proved is None or not self._witness:
            return False
        if self._proved == self._objective.height(self._witness):
            return False
        parts = (part for each in self._objective.given for part in conjuncts(each))
        return self._proved.denominator > ROUND or all(part.op not in ("<", ">") for part in parts)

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

    def _prove(self, level: Fraction, depth: Depth, steps: tuple[Term, ...] = ()) -> Prover:
        claim = replace(self._objective.stays_below(level), steps=steps)
        for prover in general_provers(claim, self._solver):
            for goal in prover.open_goals:
                prover.prove(goal, depth)
            if prover.theorem():
                self._proved, self._claim = level, claim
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
        return self._keep(random.run([search.target], limits.WALKS_FOR_A_LEVEL))

    def _move_to_ends(self, witness: Example) -> None:
        """Try each value at the numbers that the hypotheses compare with, however far off."""
        layout = Layout(self._objective.stays_below(Fraction(0)), witness.size)
        ends = numbers_compared_with(self._objective.given)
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
        model = self._solver.maximum([with_numbers(each, pins) for each in formulas], height)
        if model is None:
            return None
        mixture = layout.example(point | {w: model.exact(w) for w in layout.free_weights})
        carried = [i for i, weight in enumerate(mixture.weights) if weight != 0]
        weights, values = [mixture.weights[i] for i in carried], [atoms[i] for i in carried]
        return search.target.judge(Example(mixture.constants, weights, values))


class _BracketByClaims(_Bracket):
    """Over all counts and functions too. Each level is a claim like any other."""

    def start_from(self, example: Example) -> bool:
        """The entries of an array hang together, so none is moved alone."""
        self._witness = self._objective.placed(example)
        self._has_climbed = speaks_of_reals(*self._objective.given, self._objective.term)
        return self._climb()

    def _beyond(self, height: Fraction, atoms: int, *, or_at: bool = False) -> Iterator[Example]:
        conjecture = self._objective.stays_below(height, strictly=or_at)
        search = search_for(conjecture, self._solver, self._seed)
        found = search.witnesses([Sought.COUNTEREXAMPLE], Effort(atoms))
        return (witness for witness, _ in found if not witness.undefined)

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
