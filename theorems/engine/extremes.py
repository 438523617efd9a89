"""The worst case over all distributions: proofs close in from one side, witnesses from the other."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from theorems.engine.finite import Quest, world_of
from theorems.engine.inquiry import Inquiry
from theorems.engine.proofs import Replay
from theorems.engine.prover import Prover
from theorems.engine.sampling import Sampler
from theorems.engine.search import Search
from theorems.engine.simplify import simplifications
from theorems.engine.smt import OutOfTime, Solver
from theorems.kernel.reals import Interval
from theorems.kernel.terms import num
from theorems.language.claim import Bound, Claim
from theorems.language.exact import enclose, tidy
from theorems.results import BoundResult, Witness

NARROW = Fraction(1, 10**6)
LARGEST = 10**9


def extremes(bound: Bound, seconds: float, seed: int) -> Iterator[BoundResult]:
    """What is known so far, again and again. The last result is the answer."""
    solver = Solver(seconds)
    # This claim is true wherever it makes sense, so its verdict says whether the bound does.
    *_, sense = Inquiry(bound.claim("==", None), solver, seed).results()
    if sense.verdict != "proved":
        why = {
            "vacuous": f"these hypotheses contradict each other: {'; '.join(sense.hypotheses)}",
            "ill-defined": "a term is undefined at the point shown",
        }.get(sense.verdict, "no proof was found that every term is defined")
        witness = sense.witness and replace(sense.witness, problem=bound)
        yield BoundResult(bound, witness=witness, notes=(why,))
        return
    squeeze = _Squeeze(bound, solver, seed)
    with suppress(OutOfTime):
        for effort in (1, 6):
            solver.effort = effort
            yield from squeeze.narrow()
        yield from squeeze.simplified()
    yield squeeze.result()


def simplest(low: Fraction, high: Fraction) -> Fraction:
    """The fraction strictly between the two that has the smallest denominator."""
    if low < 0:
        return Fraction(0) if high > 0 else -simplest(-high, -low)
    whole = math.floor(low)
    if whole + 1 < high:
        return Fraction(whole + 1)
    if low == whole:
        return whole + Fraction(1, math.floor(1 / (high - whole)) + 1)
    return whole + 1 / simplest(1 / (high - whole), 1 / (low - whole))


class _Squeeze:
    """Works on ``sign * objective``, so that it is always a maximum that is sought."""

    def __init__(self, bound: Bound, solver: Solver, seed: int) -> None:
        self.bound, self.solver, self.seed = bound, solver, seed
        self.sign = 1 if bound.direction == "maximize" else -1
        self.witness: Witness | None = None
        self.proved: Fraction | None = None

    def _claim(self, level: Fraction, strict: bool = False) -> Claim:
        op = ("<" if self.sign > 0 else ">") + "=" * (not strict)
        return self.bound.claim(op, num(self.sign * level))

    def _value(self, witness: Witness) -> object:
        return tidy(world_of(witness).value(self.bound.objective.term, witness.at))

    def _reached(self, witness: Witness) -> Fraction:
        return Interval.around(self.sign * enclose(self._value(witness))).low

    def _keep(self, witness: Witness | None) -> bool:
        better = witness and (
            not self.witness or self._reached(witness) >= self._reached(self.witness)
        )
        self.witness = witness if better else self.witness
        return bool(better)

    def _exceed(self, claim: Claim, prover: Prover | None = None) -> bool:
        search = Search(Quest(claim, "counterexample"), self.solver)
        witness = search.follow(prover.leads) if prover else search.up_to(2)
        witness = witness or (search.up_to(4) if prover else None)
        if witness is None and prover and not search.polynomial:
            sampler = Sampler(claim, self.seed)
            sampler.valid = self.witness and world_of(self.witness)
            witness = sampler.run([search.quest], 10, self.solver)
        return self._keep(witness)

    def _decide(self, level: Fraction) -> bool:
        """Prove that the level is never exceeded, or exceed it. False if neither can be done."""
        claim = self._claim(level)
        if self._exceed(claim):
            return True
        prover = Prover(proof := Replay(claim, self.solver))
        for _ in range(2):  # Hypotheses may guard each other in any order.
            for goal in list(proof.goals):
                if goal != "show":
                    prover.prove(goal, thorough=True)
        if not (prover.prove("show", thorough=True) and not proof.goals):
            return self._exceed(claim, prover)
        self.proved = level
        if not self._exceed(reach := self._claim(level, strict=True)) and prover.leads:
            self._exceed(reach, prover)
        return True

    def narrow(self) -> Iterator[BoundResult]:
        if not self.witness:
            self._exceed(
                self._claim(Fraction(-LARGEST)),
                Prover(Replay(self._claim(Fraction(0)), self.solver)),
            )
        floor = Fraction(-1) if self.witness is None else self._reached(self.witness)
        for turn in range(80):
            yield self.result()
            if self.witness:
                floor = max(floor, self._reached(self.witness))
            if self.proved is None:
                if floor > LARGEST:
                    return
                level = Fraction(math.ceil(floor + abs(floor) * turn + (turn > 0)))
            elif (gap := self.proved - floor) <= NARROW * max(1, abs(floor)):
                if self.witness and gap and floor == self._reached(self.witness):
                    self._decide(floor)
                return
            elif turn % 3 == 0 and floor.denominator < 10**4:
                level = floor
            else:
                margin = gap / 3 * (turn % 3 - 1 or Fraction(1, 1000))
                level = simplest(floor + abs(margin), self.proved - abs(margin))
            if not self._decide(level):
                floor = level  # Undecided, so look for a proof further out.

    def simplified(self) -> Iterator[BoundResult]:
        if self.witness and self._reached(self.witness) == self.proved and self.proved is not None:
            search = Search(
                Quest(self._claim(self.proved, strict=True), "counterexample"), self.solver
            )
            for self.witness in simplifications(search, self.witness):
                yield self.result()

    def result(self) -> BoundResult:
        attained = self.witness and self._value(self.witness)
        proved = None if self.proved is None else self.sign * self.proved
        lower, upper = (attained, proved)[:: self.sign]
        notes = ["no bound was proved; there may be none"] * (proved is None)
        notes += ["no distribution that satisfies the hypotheses was found"] * (not self.witness)
        witness = self.witness and replace(self.witness, problem=self.bound)
        return BoundResult(self.bound, lower, upper, witness, (*self.bound.remarks, *notes))
