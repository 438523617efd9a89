"""The worst case over all distributions: proofs close in from above, and witnesses from below."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from theorems.engine.finite import Quest
from theorems.engine.inquiry import Inquiry
from theorems.engine.logic import substitute
from theorems.engine.multipliers import Lead
from theorems.engine.proofs import Replay
from theorems.engine.prover import Depth, Prover
from theorems.engine.sampling import Sampler
from theorems.engine.search import Search
from theorems.engine.simplify import simplifications
from theorems.engine.smt import OutOfTime, Solver
from theorems.kernel.reals import Interval
from theorems.kernel.terms import num
from theorems.language.claim import Bound
from theorems.language.exact import Number, enclose, tidy, world_of
from theorems.results import Atom, BoundResult, Witness

NARROW = Fraction(1, 10**6)
LARGEST = 10**9
TURNS = 80


def extremes(bound: Bound, seconds: float, seed: int) -> Iterator[BoundResult]:
    """What is known so far, again and again. The last result is the answer."""
    solver = Solver(seconds)
    # This claim is true wherever it makes sense, so its verdict says whether the bound does.
    inquiry = Inquiry(bound.claim("==", None), solver, seed)
    *_, sense = inquiry.results()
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
        if inquiry.example:
            squeeze.start_from(inquiry.example)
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

    def start_from(self, example: Witness) -> None:
        at = next(world_of(example).placements(self.bound.objective.term))
        self.witness = replace(example, at=at)

    def _beyond(self, level: Fraction, or_at: bool = False) -> Search:
        """The search for counterexamples to the claim that the level is a bound."""
        op = ("<" if self.sign > 0 else ">") + "=" * (not or_at)
        claim = self.bound.claim(op, num(self.sign * level))
        return Search(Quest(claim, "counterexample"), self.solver)

    def _value(self, witness: Witness) -> Number:
        return tidy(world_of(witness).value(self.bound.objective.term, witness.at))

    def _reached(self, witness: Witness) -> Fraction:
        return Interval.around(enclose(self.sign * self._value(witness))).low

    def _keep(self, witness: Witness | None) -> bool:
        if not witness or (self.witness and self._reached(witness) < self._reached(self.witness)):
            return False
        self.witness = witness
        return True

    def _best_mixture(self, search: Search, leads: Iterable[Lead]) -> Witness | None:
        """The best weights on the atoms known so far: a linear program, solved exactly."""
        atoms = [values for lead in leads for values in search.atoms_of(lead)]
        if not atoms or not self.witness or self.witness.at:
            return None
        atoms += [dict(atom.values) for atom in self.witness.atoms if atom.values not in atoms]
        layout, point = search.pin(atoms)
        point |= {("const", name): value for name, value in self.witness.constants.items()}
        if not all(isinstance(value, Fraction) for value in point.values()):
            return None
        height, pins = ("const", "the objective"), {v: num(value) for v, value in point.items()}
        objective = ("*", num(self.sign), layout.write_out(self.bound.objective.term))
        formulas = [("==", height, objective), *search.formulas(layout)]
        answer = self.solver.maximum([substitute(f, pins) for f in formulas], height)
        if answer.status != "sat":
            return None
        world = layout.world(point | {w: answer.exact(w) for w in layout.free_weights})
        carried = tuple(Atom(w, v) for w, v in zip(world.weights, atoms, strict=True) if w)
        return search.quest.judge(world_of(replace(self.witness, atoms=carried)))

    def _decide(self, level: Fraction) -> bool:
        """Prove that the level is never exceeded, or exceed it. False if neither can be done."""
        search = self._beyond(level)
        prover = Prover(proof := Replay(search.quest.claim, self.solver))
        for depth, atoms in ((Depth.COMBINATIONS, 2), (Depth.RANGES, 4)):
            if self._keep(search.up_to(1, persist=False)):
                return True
            for goal in list(proof.goals):
                prover.prove(goal, depth)
            if not proof.goals:
                self.proved = level
                if not self.witness or self._reached(self.witness) < level:
                    self._keep(self._beyond(level, or_at=True).up_to(2))
                return True
            leads = prover.leads.values()
            found = self._best_mixture(search, leads) or search.follow(leads) or search.up_to(atoms)
            if self._keep(found):
                return True
        sampler = Sampler(search.quest.claim, self.seed)
        if self.witness:
            sampler.start_from(self.witness)
        return self._keep(sampler.run([search.quest], 10, self.solver))

    def narrow(self) -> Iterator[BoundResult]:
        floor = self._reached(self.witness) if self.witness else Fraction(-1)
        for turn in range(TURNS):
            yield self.result()
            floor = max(floor, self._reached(self.witness)) if self.witness else floor
            if floor == self.proved or (self.proved is None and floor > LARGEST):
                return
            if turn % 2 == 0 and floor.denominator < 10**4:
                level = floor
            elif self.proved is None:
                level = Fraction(math.floor(floor + abs(floor) * turn / 4) + 1)
            elif (gap := self.proved - floor) <= NARROW * max(Fraction(1), abs(floor)):
                self._decide(floor)
                return
            else:  # Simple fractions are the likeliest answers, but the gap has to shrink too.
                margin = gap / 3 * (turn % 2)
                level = simplest(floor + margin, self.proved - margin)
            if not self._decide(level):
                floor = level  # Undecided, so look for a proof further out.

    def simplified(self) -> Iterator[BoundResult]:
        if self.witness and self.proved is not None and self._reached(self.witness) == self.proved:
            for simpler in simplifications(self._beyond(self.proved, or_at=True), self.witness):
                self.witness = simpler
                yield self.result()

    def result(self) -> BoundResult:
        attained = self.witness and self._value(self.witness)
        proved = None if self.proved is None else self.sign * self.proved
        lower, upper = (attained, proved)[:: self.sign]
        notes = ["no bound was proved; there may be none"] * (proved is None)
        notes += ["no distribution that satisfies the hypotheses was found"] * (not self.witness)
        witness = self.witness and replace(self.witness, problem=self.bound)
        return BoundResult(self.bound, lower, upper, witness, (*self.bound.remarks, *notes))
