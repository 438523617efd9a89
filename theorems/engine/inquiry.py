"""The order in which a claim is attacked, and the verdict that follows."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace
from typing import Any

from theorems.engine.certify import certified
from theorems.engine.finite import Quest
from theorems.engine.proofs import Replay, derivation
from theorems.engine.prover import Depth, Prover
from theorems.engine.sampling import Sampler
from theorems.engine.search import Search
from theorems.engine.simplify import simplifications
from theorems.engine.smt import OutOfTime, Solver, minimal
from theorems.language.claim import Claim, Statement
from theorems.language.errors import quote
from theorems.results import Result, Witness

# Each round: the solver's effort, the most atoms, and how many walks Hypothesis takes.
ROUNDS = ((1, 3, 20), (6, 5, 60), (40, 7, 0))
NO_EXAMPLE = "no distribution that satisfies the hypotheses was found; they may be contradictory"


def investigate(claim: Claim, seconds: float, seed: int, certify: bool) -> Iterator[Result]:
    """What is known so far, again and again. The last result is the verdict."""
    inquiry = Inquiry(claim, Solver(seconds), seed)
    for result in inquiry.results():
        yield result
    if certify:
        yield from certified(result, inquiry.proof)


class Inquiry:
    def __init__(self, claim: Claim, solver: Solver, seed: int) -> None:
        self.claim, self.solver = claim, solver
        self.proof = Replay(claim, solver)
        self.prover, self.sampler = Prover(self.proof), Sampler(claim, seed)
        self.examples, self.undefined, self.counterexamples = (
            Search(Quest(claim, kind), solver)
            for kind in ("example", "undefined", "counterexample")
        )
        self.example: Witness | None = None
        self.step_witness: Witness | None = None
        self.decided: Result | None = None

    def results(self) -> Iterator[Result]:
        notes = []
        try:
            for effort, atoms, walks in ROUNDS:
                self.solver.effort = effort
                if (yield from self._round(atoms, walks)):
                    return
                if self.step_witness:
                    break
        except OutOfTime:
            notes = ["the time ran out"]
        result = self.decided or self._undecided(*notes)
        if result.verdict == "refuted" and not self._defined:
            result = replace(result, notes=(*result.notes, "elsewhere a term may be undefined"))
        yield result

    def _round(self, atoms: int, walks: int) -> Generator[Result, None, bool]:
        """Returns whether the verdict is final."""
        if not self.example and not self.decided and self._vacuous(atoms):
            yield self._decide("vacuous", hypotheses=_names(self.claim.given))
            needed = minimal(self.claim.given, lambda some: bool(self._contradiction(some)))
            yield self._decide("vacuous", hypotheses=_names(needed))
            return True
        stages = zip(Depth, (2, atoms - 1, atoms), (0, walks // 4, walks), strict=True)
        for depth, most, examples in stages:
            yield self.decided or self._undecided()
            if self._advance(depth):
                steps = derivation(self.proof.proved, self.proof.blocks)
                yield self._decide("proved", *[NO_EXAMPLE] * (not self.example), derivation=steps)
                return True
            if witness := self._witness(most, examples, persist=depth > Depth.LIFTING):
                yield from self._simplified(witness)
            if self._settled():
                return True
            if depth:
                self._refute_step(most)
        return False

    def _witness(self, atoms: int, walks: int, persist: bool) -> Witness | None:
        searches = self._open_searches()
        for search in searches:
            if witness := search.up_to(atoms, persist) or search.follow(self.prover.leads.values()):
                return witness
        quests = [search.quest for search in searches if not search.exhausted]
        return self.sampler.run(quests, walks, self.solver) if quests and walks else None

    @property
    def _defined(self) -> bool:
        return not any(goal.endswith(" is defined") for goal in self.proof.goals)

    def _settled(self) -> bool:
        """A refutation is not final while an undefined term, which outranks it, may be found."""
        return bool(self.decided and (self._defined or self.decided.verdict == "ill-defined"))

    def _open_searches(self) -> list[Search]:
        return [self.undefined] * (not self._defined) + [self.counterexamples] * (not self.decided)

    def _advance(self, depth: Depth) -> bool:
        """Prove the goals in order. Once one is stuck, only definedness is pursued."""
        stuck, guarded = bool(self.decided or self.step_witness), False
        for goal in list(self.proof.goals):
            if goal.endswith(" is defined") or not stuck:
                done = self.prover.prove(goal, depth)
                guarded |= stuck and done and goal.startswith("given")
                stuck |= not done
        # A hypothesis that is now known to be defined may guard an earlier one.
        return self._advance(depth) if guarded else not self.proof.goals

    def _vacuous(self, atoms: int) -> bool:
        self.example = self.examples.up_to(2, persist=False)
        if not self.example and (proof := self._contradiction(self.claim.given)):
            self.proof = proof
            return True
        self.example = self.example or self.examples.up_to(atoms + 1)
        if not self.example and not self.examples.polynomial:
            self.example = self.sampler.run([self.examples.quest], 10, self.solver)
        if self.example:
            self.sampler.start_from(self.example)
        return False

    def _contradiction(self, given: Sequence[Statement]) -> Replay | None:
        proof = Replay(Claim(show="False").revised(given=tuple(given)), self.solver)
        proof.expect_contradiction()
        prover = Prover(proof)
        return proof if any(prover.prove("contradiction", depth) for depth in Depth) else None

    def _simplified(self, witness: Witness) -> Iterator[Result]:
        verdict = "ill-defined" if witness.undefined else "refuted"
        search = self.undefined if witness.undefined else self.counterexamples
        for simpler in simplifications(search, witness):
            unsure = len(simpler.atoms) > search.excluded + 1
            notes = ["a witness with fewer atoms may exist"] * unsure
            yield self._decide(verdict, *notes, witness=simpler)

    def _refute_step(self, most: int) -> None:
        stuck = next((g for g in self.proof.goals if not g.endswith(" is defined")), "show")
        if stuck != "show" and not self.step_witness and not self.decided:
            step = self.claim.steps[int(stuck.removeprefix("step ")) - 1]
            as_claim = self.claim.revised(steps=(), show=step)
            search = Search(Quest(as_claim, "counterexample"), self.solver)
            for simpler in simplifications(search, found) if (found := search.up_to(most)) else ():
                self.step_witness = simpler

    def _undecided(self, *notes: str) -> Result:
        cases = max(self.sampler.cases, int(self.example is not None))
        goal = next(iter(self.proof.goals))
        why = f"no proof was found {'that' if goal.endswith('defined') else 'of'} {goal}"
        if self.step_witness and isinstance(step := self.step_witness.problem, Claim):
            why = f"the step {quote(step.show.name)} is false; mend or remove it"
        return Result(
            self.claim,
            "tested" if cases else "unknown",
            notes=(*self.claim.remarks, why, *[NO_EXAMPLE] * (not cases), *notes),
            cases=cases,
            atoms=self.counterexamples.excluded,
            step_witness=self.step_witness,
        )

    def _decide(self, verdict: str, *notes: str, **evidence: Any) -> Result:
        self.decided = Result(self.claim, verdict, notes=(*self.claim.remarks, *notes), **evidence)
        return self.decided


def _names(statements: Sequence[Statement]) -> tuple[str, ...]:
    return tuple(statement.name for statement in statements)
