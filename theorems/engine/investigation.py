"""The ways to attack one conjecture, what they have found so far, and the verdict that follows."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import product

from theorems.engine.counts import CountSearch, plain_search
from theorems.engine.findings import Caveat, Example, Finding, Remainder
from theorems.engine.following import Follower
from theorems.engine.formulas.search import FormulaSearch
from theorems.engine.minimal import minimal
from theorems.engine.polarity import speaks_of_reals
from theorems.engine.prove.prover import NO_LEMMAS, Depth, Lemmas, Prover
from theorems.engine.refute.cases import ENOUGH_CASES
from theorems.engine.refute.search import Search
from theorems.engine.refute.target import Sought
from theorems.engine.rewriting import has_variable_exponent
from theorems.engine.solvers.smt import OutOfTime, Solver
from theorems.kernel.check import Theorem
from theorems.kernel.names import free_counts, has_classes, names_in
from theorems.kernel.proof import CONTRADICTION, Conjecture, Label, Part
from theorems.kernel.terms import TooLarge
from theorems.language.chains import NO_OUTLINE, Outline

FEW_ATOMS, FEW_STEPS = 2, 80  # For a counterexample to a part of the proof.


def search_for(
    conjecture: Conjecture, solver: Solver, seed: int
) -> Search | CountSearch | FormulaSearch:
    make = FormulaSearch if speaks_of_reals(*conjecture.terms) else plain_search
    return make(conjecture, solver, seed)


def provers_for(
    conjecture: Conjecture, solver: Solver, *, vacuous: bool = False, lemmas: Lemmas = NO_LEMMAS
) -> Iterator[Prover]:
    """If every count is fixed, a second prover takes the classes one by one."""
    yield Prover(conjecture, solver, vacuous=vacuous, lemmas=lemmas)
    if has_classes(conjecture.terms) and not free_counts(conjecture.terms):
        with suppress(TooLarge):
            yield Prover(conjecture, solver, vacuous=vacuous, written_out=True, lemmas=lemmas)


class Investigation:
    def __init__(
        self,
        conjecture: Conjecture,
        solver: Solver,
        seed: int,
        lemmas: Lemmas = NO_LEMMAS,
        outline: Outline = NO_OUTLINE,
    ) -> None:
        self._conjecture, self._solver, self._seed = conjecture, solver, seed
        self._provers = list(provers_for(conjecture, solver, lemmas=lemmas))
        self._follower = Follower(outline, solver, self._gap)
        self._search = search_for(conjecture, solver, seed)
        self.example: Example | None = None  # It meets the hypotheses.
        self.theorem: Theorem | None = None
        self.witness: Example | None = None
        self.step_witness: Example | None = None
        self._false_step: Label | None = None
        self._glanced_at: set[Label] = set()
        self._missing_case: Example | None = None
        self._remainder: Remainder | None = None
        self._contradictory: Sequence[int] = ()
        self._proved_for: list[Mapping[str, int]] = []

    @property
    def _prover(self) -> Prover:
        """The one that has got furthest."""
        return min(self._provers, key=lambda prover: len(prover.open_goals))

    # The attacks.

    def look_for_example(self, atoms: int, walks: int, *, persist: bool) -> None:
        self.example = self._search.example(atoms, walks, persist=persist)

    def look_for_contradiction(self) -> None:
        everything = range(len(self._conjecture.given))
        if theorem := self._contradiction(everything):
            self.theorem, self._contradictory = theorem, everything

    def drop_needless_hypotheses(self) -> None:
        """From a contradiction."""
        self._contradictory = minimal(
            self._contradictory, lambda kept: self._contradiction(kept) is not None
        )

    def _contradiction(self, positions: Sequence[int]) -> Theorem | None:
        given = tuple(self._conjecture.given[i] for i in positions)
        fewer = replace(self._conjecture, given=given)  # The rest may say which names are counts.
        provers = list(provers_for(fewer, self._solver, vacuous=True))
        for depth, prover in product(Depth, provers):
            if prover.prove(CONTRADICTION, depth):
                return prover.theorem()
        return None

    def prove(self, depth: Depth) -> None:
        for prover in self._provers:
            if not self.theorem:
                self._prove_in_order(prover, depth)
                self.theorem = prover.theorem()

    def _prove_in_order(self, prover: Prover, depth: Depth) -> None:
        """Once a goal is stuck or false, only definedness is pursued."""
        is_stuck = bool(self.witness or self.step_witness)
        has_new_guard = False
        for goal in prover.open_goals:
            if is_stuck and not goal.definedness:
                continue
            if not self._follower.prove(prover, goal, depth):
                is_stuck = True
            elif is_stuck and goal.part is Part.GIVEN:
                has_new_guard = True
        if has_new_guard:  # A hypothesis that is now known to be defined may guard an earlier one.
            self._prove_in_order(prover, depth)

    def prove_for_some_counts(self, atoms: int) -> Iterator[None]:
        """That is never a proof for all, and only tells the reader more."""
        if isinstance(self._search, CountSearch) and not self.witness:
            for sizes in self._search.proved_sizes(atoms):
                if sizes not in self._proved_for:
                    self._proved_for.append(sizes)
                    yield

    def refute_in_floats(self, atoms: int) -> Iterator[None]:
        """With exp or log that takes a moment, while a proof can take long to fail."""
        parts = (part for term in self._conjecture.terms for part in term.parts)
        is_guided = self._conjecture.steps or self._conjecture.uses  # Then each goal is small.
        if not is_guided and any(
            part.op in ("exp", "log", "sigmoid") or has_variable_exponent(part) for part in parts
        ):
            sought = [] if self.witness else [Sought.COUNTEREXAMPLE]
            for found in self._search.witnesses(sought, atoms, 0, persist=False):
                self.witness = found
                yield

    def refute(self, atoms: int, walks: int, steps: int, *, persist: bool) -> Iterator[None]:
        """Look for a witness, and yield whenever it has been found or made simpler."""
        sought = [] if self._is_defined else [Sought.UNDEFINED_TERM]
        sought += [] if self.witness else [Sought.COUNTEREXAMPLE]
        obstacles = self._prover.obstacles
        witnesses = self._search.witnesses
        if not persist and isinstance(self._search, Search):
            witnesses = partial(self._search.witnesses, glance=True)  # A proof is tried next.
        for found in witnesses(
            sought, atoms, walks, persist=persist, steps=steps, obstacles=obstacles
        ):
            self.witness = found
            yield

    def try_enough_cases(self) -> Iterator[None]:
        """So that an undecided claim can be called tested."""
        if self.example and not self.theorem and not self.witness:
            for found in self._search.try_cases(ENOUGH_CASES):
                self.witness = found
                yield

    def refute_step(self, atoms: int) -> None:
        """Look for a false step: hard where the proof is stuck, and once briefly further on."""
        goals = [each for each in self._prover.open_goals if not each.definedness]
        for goal in (each for each in goals if each.part is Part.STEP):
            is_next = goal == goals[0]
            if not (self.step_witness or self.witness) and (
                is_next or goal not in self._glanced_at
            ):
                self._glanced_at.add(goal)
                step = replace(self._conjecture, steps=(), show=self._conjecture.statements[goal])
                most = atoms if is_next else FEW_ATOMS
                if found := self._counterexample(step, most, self._solver, persist=is_next):
                    self.step_witness, self._false_step = found, goal

    def look_for_missing_case(self) -> None:
        """Look for a point at which none of the written proof's last cases applies."""
        if coverage := self._follower.coverage:
            covered = Conjecture(self._conjecture.given, (), coverage)
            self._missing_case = self._counterexample(covered, FEW_ATOMS, self._solver)

    def examine_remainder(self, seconds: float) -> Iterator[None]:
        """That decides nothing, and tells the reader where the proof is stuck."""
        if self.theorem or self.witness or self.step_witness:
            return
        yield
        solver = Solver(seconds)
        if term := self._prover.remainder(self._stuck_on(), solver):
            self._remainder = Remainder(term)
            yield
            pointwise = Conjecture(self._conjecture.given, (), term)
            self._remainder = Remainder(term, self._counterexample(pointwise, FEW_ATOMS, solver))
            yield

    def _gap(self, goal: Label, sources: Collection[Label]) -> Example | None:
        """A counterexample to the step, if only the sources are given."""
        if any(label.part is Part.LEMMA for label in sources):
            return None  # Its hypotheses may rest on anything.
        statements = self._conjecture.statements
        given = tuple(statements[label] for label in sources)
        alone = Conjecture(given, (), statements[goal])
        return self._counterexample(alone, FEW_ATOMS, self._solver)

    def _counterexample(
        self, part: Conjecture, atoms: int, solver: Solver, *, persist: bool = True
    ) -> Example | None:
        counts = set(free_counts(self._conjecture.terms)) - set(free_counts(part.terms))
        if names_in(part.terms) & names_in(counts):
            return None  # Alone, the part would not say that a count is whole.
        search, simplest = search_for(part, solver, self._seed), None
        with suppress(OutOfTime):
            sought = [Sought.COUNTEREXAMPLE]
            for found in search.witnesses(sought, atoms, 0, persist=persist, steps=FEW_STEPS):
                simplest = found
        return simplest

    # What follows.

    @property
    def _is_defined(self) -> bool:
        return not any(goal.definedness for goal in self._prover.open_goals)

    @property
    def is_settled(self) -> bool:
        """A refutation is not final while an undefined term, which outranks it, may be found."""
        if self.witness:
            return self._is_defined or self.witness.undefined is not None
        return self.theorem is not None

    def finding(self, cut_short: Caveat | None = None) -> Finding:
        """``cut_short`` says why the search has ended early, if it has."""
        if self.theorem:
            return self._proved(self.theorem)
        if self.witness:
            return self._refuted(self.witness)
        cases = max(self._search.cases, 1 if self.example else 0)
        caveats = []
        if not cases:
            caveats.append(Caveat.NO_EXAMPLE_OF_THE_HYPOTHESES)
        if cut_short:
            caveats.append(cut_short)
        return Finding(
            "tested" if cases >= ENOUGH_CASES or self._search.has_tried_every_case else "unknown",
            gaps=dict(self._follower.gaps),
            stuck_on=self._stuck_on(),
            step_witness=self.step_witness,
            remainder=self._remainder,
            lacking=self._prover.lacking(self._stuck_on()),
            cases=cases,
            atoms=self._search.excluded if self._hypotheses_hold_on(self._search.excluded) else 0,
            proved_for=tuple(self._proved_for),
            caveats=tuple(caveats),
            unusable=self._prover.refused,
        )

    def _hypotheses_hold_on(self, atoms: int) -> bool:
        """On too few atoms for that, it would say nothing that there is no counterexample."""
        return self.example is not None and self.example.size <= atoms

    def _stuck_on(self) -> Label:
        return self._false_step or self._prover.open_goals[0]

    def _proved(self, theorem: Theorem) -> Finding:
        if theorem.proof.vacuous:
            return Finding("vacuous", theorem.proof, contradictory=tuple(self._contradictory))
        caveats = () if self.example else (Caveat.NO_EXAMPLE_OF_THE_HYPOTHESES,)
        gaps = dict(self._follower.gaps)
        return Finding(
            "proved", theorem.proof, gaps=gaps, missing_case=self._missing_case, caveats=caveats
        )

    def _refuted(self, witness: Example) -> Finding:
        caveats = list(self._search.caveats(witness))
        if not self.is_settled:
            caveats.append(Caveat.MAY_BE_UNDEFINED_ELSEWHERE)
        verdict = "ill-defined" if witness.undefined else "refuted"
        return Finding(verdict, witness=witness, caveats=tuple(caveats))
