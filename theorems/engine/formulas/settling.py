"""The verifier of CEGIS: each statement about all reals is proved or disproved, never sampled."""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from theorems.engine.findings import Example
from theorems.engine.polarity import Occurrence
from theorems.engine.prove.prover import Depth, Prover
from theorems.engine.prove.quantifiers.arguments import Arguments
from theorems.engine.prove.quantifiers.candidates import Choice, Universal
from theorems.engine.refute.cases import Cases
from theorems.engine.refute.target import Sought, Target
from theorems.engine.solvers.smt import Solver
from theorems.kernel.binding import body_at
from theorems.kernel.definedness import defined
from theorems.kernel.proof import Conjecture, Proof
from theorems.kernel.reals import Undecided
from theorems.kernel.specialising import specialised
from theorems.kernel.terms import Binder, Number, Term, TooLarge
from theorems.kernel.witness import settling, totality
from theorems.language.exact import ExactWorld
from theorems.language.shapes import is_quantifier

# The example with its proofs if it is what is sought, or else numbers at which it has failed.
Judgement = tuple[Example | None, list[Choice]]


class Settled(NamedTuple):
    holds: bool | None = None
    proof: Proof | None = None
    # Where the body of a leading ``all`` fails, that of an ``any`` holds, or it has no value.
    at: Choice = ()


class Settler:
    """Decides statements about the reals, and remembers them, as many worlds share one."""

    def __init__(self, solver: Solver) -> None:
        self._solver = solver
        self._answers: dict[Term, Settled] = {}

    def judge(self, target: Target, example: Example) -> Judgement:
        world = _SettlingWorld(example, self)
        with suppress(Undecided, TooLarge):
            judged, formulas = target.judge_in(example, world), example.on_reals.functions.values()
            if judged and all(world.value(totality(each), {}) for each in formulas):
                return replace(judged, on_reals=world.on_reals, proofs=world.proofs), []
        return None, world.exceptions

    def try_out(self, conjecture: Conjecture, cases: Cases, candidate: Example) -> Example | None:
        """As ``Cases.try_out``. A case counts only if the conclusion is seen to hold too."""
        if candidate in cases:
            return None
        whole = replace(conjecture, given=(*conjecture.given, conjecture.show))
        if self.judge(Target(whole, Sought.EXAMPLE_OF_THE_HYPOTHESES), candidate)[0]:
            cases.add(candidate)
            return None
        return self.judge(Target(conjecture, Sought.COUNTEREXAMPLE), candidate)[0]

    def settle(self, statement: Binder) -> Settled:
        if statement not in self._answers:
            self._answers[statement] = self._settled(statement)
        return self._answers[statement]

    def _settled(self, statement: Binder) -> Settled:
        is_all = statement.reduction == "all"
        universal = Universal(Occurrence(statement, is_all), Arguments())
        if outside := universal.failing(defined(universal.body), self._solver):
            return Settled(at=outside)
        exception = universal.exception(self._solver)
        for depth in (Depth.FIRST_LOOK, Depth.COMBINATIONS):
            for holds in (not is_all,) if exception else (is_all, not is_all):
                prover = Prover(settling(statement, holds), self._solver)
                if all(prover.prove(goal, depth) for goal in prover.open_goals):
                    theorem = prover.theorem()
                    return Settled(holds, (theorem and theorem.proof) or None, exception)
        return Settled()


class _SettlingWorld(ExactWorld):
    def __init__(self, example: Example, settler: Settler) -> None:
        self._truths: dict[Term, bool] = {}
        self._points: dict[Term, Fraction] = {}
        on_reals = replace(example.on_reals, truths=self._truths, points=self._points)
        super().__init__(example.constants, example.weights, example.values, on_reals)
        self._settler = settler
        self.proofs: dict[Term, Proof] = {}
        self.exceptions: list[Choice] = []

    def truth_of(self, statement: Term) -> bool | None:
        assert is_quantifier(statement)
        holds, proof, at = self._settler.settle(statement)
        if holds is not None and proof:
            self._truths[statement], self.proofs[statement] = holds, proof
        if at:
            self.exceptions.append(at)
        inner: Term = statement
        for value in at:
            assert isinstance(value, Number) and is_quantifier(inner)
            self._points[specialised(inner, self, {}, ())] = value.value
            inner = body_at(inner, value)
        return holds
