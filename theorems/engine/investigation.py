"""The ways to attack one conjecture, what they have found so far, and the verdict that follows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from theorems.engine.findings import Caveat, Example, Finding
from theorems.engine.minimal import minimal
from theorems.engine.prove.prover import Depth, Prover
from theorems.engine.refute.by_hypothesis import RandomSearch
from theorems.engine.refute.by_solver import AtomSearch
from theorems.engine.refute.shrinking import ever_simpler
from theorems.engine.refute.target import Sought, Target
from theorems.engine.solvers.smt import Solver
from theorems.kernel.check import Theorem
from theorems.kernel.proof import CONTRADICTION, Conjecture, Label, Part
from theorems.kernel.terms import FALSE


class Investigation:
    def __init__(self, conjecture: Conjecture, solver: Solver, seed: int) -> None:
        self._conjecture, self._solver = conjecture, solver
        self._prover = Prover(conjecture, solver)
        self._random = RandomSearch(conjecture, solver, seed)
        self._searches = {each: AtomSearch(Target(conjecture, each), solver) for each in Sought}
        self.example: Example | None = None  # It meets the hypotheses.
        self.theorem: Theorem | None = None
        self.witness: Example | None = None
        self.step_witness: Example | None = None
        self._contradictory: Sequence[int] = ()

    # The attacks.

    def look_for_example(self, atoms: int, *, persist: bool) -> None:
        search = self._searches[Sought.EXAMPLE_OF_THE_HYPOTHESES]
        self._keep_example(search.up_to(atoms, persist=persist))

    def sample_for_example(self, walks: int) -> None:
        """The solver does not know ``exp`` and ``log`` exactly, so its models may all be false."""
        search = self._searches[Sought.EXAMPLE_OF_THE_HYPOTHESES]
        if not search.is_algebraic:
            self._keep_example(self._random.run([search.target], walks))

    def _keep_example(self, example: Example | None) -> None:
        if example:
            self.example = self._random.start = example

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
        prover = Prover(Conjecture(given, (), FALSE), self._solver, vacuous=True)
        for depth in Depth:
            if prover.prove(CONTRADICTION, depth):
                break
        return prover.theorem()

    def prove(self, depth: Depth) -> None:
        """Prove the goals in order. Once one is stuck or false, only definedness is pursued."""
        is_stuck = bool(self.witness or self.step_witness)
        has_new_guard = False
        for goal in self._prover.open_goals:
            if is_stuck and not goal.definedness:
                continue
            if not self._prover.prove(goal, depth):
                is_stuck = True
            elif is_stuck and goal.part is Part.GIVEN:
                has_new_guard = True
        if has_new_guard:  # A hypothesis that is now known to be defined may guard an earlier one.
            self.prove(depth)
        self.theorem = self._prover.theorem()

    def refute(self, atoms: int, walks: int, *, persist: bool) -> Iterator[None]:
        """Look for a witness, and yield whenever it has been found or made simpler."""
        found = self._first_witness(atoms, walks, persist)
        if found:
            for simpler in ever_simpler(self._search_for(found), found):
                self.witness = simpler
                yield

    def _first_witness(self, atoms: int, walks: int, persist: bool) -> Example | None:
        searches = []
        if not self._is_defined:
            searches.append(self._searches[Sought.UNDEFINED_TERM])
        if not self.witness:
            searches.append(self._searches[Sought.COUNTEREXAMPLE])
        for search in searches:
            found = search.up_to(atoms, persist=persist) or search.on_atoms(self._prover.obstacles)
            if found:
                return found
        targets = [search.target for search in searches if not search.is_exhausted]
        return self._random.run(targets, walks) if targets and walks else None

    def _search_for(self, witness: Example) -> AtomSearch:
        return self._searches[Sought.UNDEFINED_TERM if witness.undefined else Sought.COUNTEREXAMPLE]

    def refute_step(self, atoms: int) -> None:
        """Look for a counterexample to the step at which the proof is stuck."""
        goal = next((each for each in self._prover.open_goals if not each.definedness), None)
        if goal is None or goal.part is not Part.STEP or self.step_witness or self.witness:
            return
        step = replace(self._conjecture, steps=(), show=self._conjecture.statements[goal])
        search = AtomSearch(Target(step, Sought.COUNTEREXAMPLE), self._solver)
        if found := search.up_to(atoms):
            for simpler in ever_simpler(search, found):
                self.step_witness = simpler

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
        cases = max(self._random.cases, 1 if self.example else 0)
        caveats = []
        if not cases:
            caveats.append(Caveat.NO_EXAMPLE_OF_THE_HYPOTHESES)
        if cut_short:
            caveats.append(cut_short)
        return Finding(
            "tested" if cases else "unknown",
            stuck_on=self._stuck_on(),
            step_witness=self.step_witness,
            cases=cases,
            atoms=self._searches[Sought.COUNTEREXAMPLE].excluded,
            caveats=tuple(caveats),
        )

    def _stuck_on(self) -> Label:
        goals = self._prover.open_goals
        return next(goal for goal in goals if not (self.step_witness and goal.definedness))

    def _proved(self, theorem: Theorem) -> Finding:
        if theorem.proof.vacuous:
            return Finding("vacuous", theorem.proof, contradictory=tuple(self._contradictory))
        caveats = () if self.example else (Caveat.NO_EXAMPLE_OF_THE_HYPOTHESES,)
        return Finding("proved", theorem.proof, caveats=caveats)

    def _refuted(self, witness: Example) -> Finding:
        caveats = []
        if witness.size > self._search_for(witness).excluded + 1:
            caveats.append(Caveat.FEWER_ATOMS_MAY_DO)
        if not self.is_settled:
            caveats.append(Caveat.MAY_BE_UNDEFINED_ELSEWHERE)
        verdict = "ill-defined" if witness.undefined else "refuted"
        return Finding(verdict, witness=witness, caveats=tuple(caveats))
