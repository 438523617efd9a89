"""The ways to attack one conjecture, what they have found so far, and the verdict that follows."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain, islice

from theorems.engine import limits
from theorems.engine.counts import tabular_search
from theorems.engine.findings import Caveat, Example, Finding, Remainder
from theorems.engine.following import Follower
from theorems.engine.formulas.search import FormulaSearch
from theorems.engine.grounded.search import SampleSearch
from theorems.engine.minimal import minimal
from theorems.engine.polarity import speaks_of_reals
from theorems.engine.prove.prover import NO_LEMMAS, Depth, Lemmas, Prover
from theorems.engine.refute.search import AT_FIRST, Effort, Search, Witness
from theorems.engine.refute.sizes import has_many_classes
from theorems.engine.refute.slicing import Slice
from theorems.engine.refute.target import Sought
from theorems.engine.rewriting import is_bend
from theorems.engine.samples.prover import SampleProver, provers_for
from theorems.engine.solvers.smt import OutOfTime, Solver
from theorems.kernel.check import Theorem
from theorems.kernel.names import free_counts, has_samples, names_in
from theorems.kernel.proof import CONTRADICTION, SHOW, Conjecture, Label, Part
from theorems.language.chains import NO_OUTLINE, Outline
from theorems.language.shapes import needs_sample_rules

FOR_A_PART = Effort(limits.ATOMS_AT_FIRST, steps=limits.STEPS_FOR_A_PART, persist=True)


def search_for(conjecture: Conjecture, solver: Solver, seed: int) -> Search:
    if has_samples(conjecture.terms):
        return SampleSearch(conjecture, solver, seed)
    make = FormulaSearch if speaks_of_reals(*conjecture.terms) else tabular_search
    return make(conjecture, solver, seed)


class Investigation:
    """One conjecture's provers and searches. An attack that yields does so when there is news."""

    def __init__(
        self,
        conjecture: Conjecture,
        solver: Solver,
        seed: int,
        lemmas: Lemmas = NO_LEMMAS,
        outline: Outline = NO_OUTLINE,
    ) -> None:
        self._conjecture, self._solver, self._seed = conjecture, solver, seed
        self._further_provers = provers_for(conjecture, solver, lemmas=lemmas)
        self._provers = [next(self._further_provers)]
        self._follower = Follower(outline, solver, self._gap)
        self._slice = Slice(conjecture, partial(search_for, solver=solver, seed=seed))
        self._search = self._slice.search
        self.example: Example | None = None  # It meets the hypotheses.
        self.has_samples = needs_sample_rules(conjecture.terms)
        self.theorem: Theorem | None = None
        self.witness: Witness | None = None
        self.step_witness: Example | None = None
        self._false_step: Label | None = None
        self._glanced_at: set[Label] = set()
        self._missing_case: Example | None = None
        self._remainder: Remainder | None = None
        self._contradictory: Sequence[int] = ()
        self._proved_for: list[Mapping[str, int]] = []

    @property
    def _prover(self) -> Prover | SampleProver:
        """The prover that has got furthest."""
        return min(self._provers, key=lambda prover: len(prover.open_goals))

    # The attacks.

    def look_for_example(self, effort: Effort) -> None:
        if not (self.example or self.witness):
            self.example = self._slice.example(effort)

    def look_for_contradiction(self, depth: Depth = Depth.EVERYTHING) -> None:
        """Among the hypotheses, unless they are known to hold somewhere. It outranks a proof."""
        everything = range(len(self._conjecture.given))
        is_open = not (self.example or self.witness or self._contradictory)
        if is_open and (theorem := self._contradiction(everything, depth)):
            self.theorem, self._contradictory = theorem, everything

    def drop_needless_hypotheses(self) -> None:
        """Narrow a contradiction down to hypotheses of which none can be dropped."""
        self._contradictory = minimal(
            self._contradictory, lambda kept: self._contradiction(kept, max(Depth)) is not None
        )

    def _contradiction(self, positions: Sequence[int], deepest: Depth) -> Theorem | None:
        given = tuple(self._conjecture.given[i] for i in positions)
        fewer = replace(self._conjecture, given=given)  # The rest may say which names are counts.
        for prover in provers_for(fewer, self._solver, vacuous=True):
            if any(prover.prove(CONTRADICTION, depth) for depth in Depth if depth <= deepest):
                return prover.theorem()
        return None

    def prove(self, depth: Depth) -> None:
        for prover in self._provers_at(depth):
            if not self.theorem:
                self._prove_in_order(prover, depth)
                self.theorem = prover.theorem()

    def _provers_at(self, depth: Depth) -> Iterator[Prover | SampleProver]:
        """Classes are written out only once the other proof has failed, and many only at last."""
        yield self._provers[0]
        if not self.theorem and (depth == max(Depth) or not has_many_classes(self._conjecture)):
            self._provers += self._further_provers
            yield from self._provers[1:]

    def _prove_in_order(self, prover: Prover | SampleProver, depth: Depth) -> None:
        """Prove the open goals. Once one is stuck or false, only definedness is pursued."""
        is_stuck = bool(self.step_witness or (self.witness and depth > Depth.FIRST_LOOK))
        has_new_guard = False
        for goal in prover.open_goals:
            # Even in a false claim, a step may be why a later term is defined.
            is_idle = self.witness and (goal == SHOW or self._is_defined)
            if (is_stuck or is_idle) and not goal.definedness:
                continue
            if not self._follower.prove(prover, goal, depth):
                is_stuck = True
            elif is_stuck and goal.part is Part.GIVEN:
                has_new_guard = True
        if has_new_guard:  # A hypothesis that is now known to be defined may guard an earlier one.
            self._prove_in_order(prover, depth)

    def prove_for_some_counts(self, atoms: int) -> Iterator[None]:
        """Prove the claim at K = 2, 3, ... for the report. That is never a proof for every K."""
        if not self.witness:
            for sizes in self._search.proved_sizes(atoms):
                if sizes not in self._proved_for:
                    self._proved_for.append(sizes)
                    yield

    def refute_in_a_hurry(self) -> Iterator[None]:
        """Before any proof, as most false claims have a plain witness, and a proof fails slowly."""
        terms, sought = self._slice.conjecture.terms, [Sought.COUNTEREXAMPLE]
        if needs_sample_rules(terms):  # Even the proof that its terms are defined fails slowly.
            is_worth_it, sought = True, [Sought.UNDEFINED_TERM, *sought]
        elif any(is_bend(part) for term in terms for part in term.parts):
            is_worth_it = not (
                self._conjecture.steps or self._conjecture.uses
            )  # Else goals are small.
        else:
            is_worth_it = not speaks_of_reals(*terms)
        if is_worth_it and not self.witness:
            effort = Effort(self.example.size + 1) if self.example else AT_FIRST
            finds = self._search.witnesses(sought, effort)
            with self._solver.hurrying():
                first = list(islice(finds, 1))
            yield from self._keep(chain(first, finds))

    def refute(self, effort: Effort) -> Iterator[None]:
        """Look for an undefined term or a counterexample, and simplify it."""
        sought = [] if self._is_defined else [Sought.UNDEFINED_TERM]
        sought += [] if self.witness else [Sought.COUNTEREXAMPLE]
        yield from self._keep(self._search.witnesses(sought, effort, self._prover.obstacles))

    def try_enough_cases(self) -> Iterator[None]:
        """Evaluate an undecided claim on enough cases for it to be called tested."""
        if self.example and not self.theorem and not self.witness:
            yield from self._keep(self._search.try_cases(limits.ENOUGH_CASES))

    def _keep(self, finds: Iterable[Witness]) -> Iterator[None]:
        for found in self._slice.completed(finds):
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
                more = atoms if is_next else FOR_A_PART.atoms
                effort = FOR_A_PART._replace(atoms=more, persist=is_next)
                if found := self._counterexample(step, self._solver, effort):
                    self.step_witness, self._false_step = found, goal

    def look_for_missing_case(self) -> None:
        """Look for a point at which none of the written proof's last cases applies."""
        if coverage := self._follower.coverage:
            covered = Conjecture(self._conjecture.given, (), coverage)
            self._missing_case = self._counterexample(covered, self._solver)

    def examine_remainder(self, seconds: float) -> Iterator[None]:
        """Find the inequality at which the proof is stuck, for the report. It decides nothing."""
        if self.theorem or self.witness or self.step_witness:
            return
        yield
        solver = Solver(seconds)
        if term := self._prover.remainder(self._stuck_on(), solver):
            self._remainder = Remainder(term)
            yield
            pointwise = Conjecture(self._conjecture.given, (), term)
            self._remainder = Remainder(term, self._counterexample(pointwise, solver))
            yield

    def _gap(self, goal: Label, sources: Collection[Label]) -> Example | None:
        """A counterexample to the step, if only the sources are given."""
        if any(label.part is Part.LEMMA for label in sources):
            return None  # Its hypotheses may rest on anything.
        statements = self._conjecture.statements
        given = tuple(statements[label] for label in sources)
        alone = Conjecture(given, (), statements[goal])
        return self._counterexample(alone, self._solver)

    def _counterexample(
        self, part: Conjecture, solver: Solver, effort: Effort = FOR_A_PART
    ) -> Example | None:
        counts = set(free_counts(self._conjecture.terms)) - set(free_counts(part.terms))
        if names_in(part.terms) & names_in(counts):
            return None  # Alone, the part would not say that a count is whole.
        sliced, simplest = Slice(part, partial(search_for, solver=solver, seed=self._seed)), None
        with suppress(OutOfTime):
            for found in sliced.completed(sliced.search.witnesses([Sought.COUNTEREXAMPLE], effort)):
                simplest = found.example
        return simplest

    # What follows.

    @property
    def _is_defined(self) -> bool:
        return not any(goal.definedness for goal in self._prover.open_goals)

    @property
    def is_settled(self) -> bool:
        """A refutation is not final while an undefined term, which outranks it, may be found."""
        if self.witness:
            return self._is_defined or self.witness.example.undefined is not None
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
            "tested"
            if cases >= limits.ENOUGH_CASES or self._search.has_tried_every_case
            else "unknown",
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
        """On fewer atoms than an example needs, the lack of a counterexample says nothing."""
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

    def _refuted(self, witness: Witness) -> Finding:
        example, caveats = witness
        if not self.is_settled:
            caveats += (Caveat.MAY_BE_UNDEFINED_ELSEWHERE,)
        verdict = "ill-defined" if example.undefined else "refuted"
        return Finding(verdict, witness=example, caveats=caveats)
