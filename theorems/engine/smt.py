"""Z3 on quantifier-free real arithmetic.

Averages, roots, ``exp`` and ``log`` are plain variables here, and a quotient by zero is arbitrary.
So "unsatisfiable" holds for the real functions too, while a model is only a candidate.
"""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, TypeVar

import sympy
import z3

from theorems.engine.smtlib import Script, generalisations
from theorems.kernel.terms import Term
from theorems.language.exact import Number

# Effort is counted in Z3's resource units, so that answers do not depend on the machine's load.
UNITS_PER_EFFORT = 100_000
# Z3 counts some work too cheaply; the clock is the backstop.
SECONDS_PER_EFFORT = 1.5
T = TypeVar("T")


class OutOfTime(Exception):
    pass


@dataclass(frozen=True)
class Answer:
    status: str  # "sat", "unsat" or "unknown"
    model: Any = None
    names: dict[Term, str] | None = None
    _near: dict[Term, Fraction] = field(default_factory=dict)

    def _raw(self, variable: Term) -> Any:
        name = (self.names or {}).get(variable, "unconstrained")
        return self.model.eval(z3.Real(name, self.model.ctx), model_completion=True)

    def approximate(self, variable: Term) -> Fraction:
        if variable not in self._near:
            value = self._raw(variable)
            rational = value.approx(15) if z3.is_algebraic_value(value) else value
            self._near[variable] = Fraction(rational.as_string())
        return self._near[variable]

    def exact(self, variable: Term) -> Number:
        value, near = self._raw(variable), self.approximate(variable)
        if not z3.is_algebraic_value(value):
            return near
        coefficients = [c.as_fraction() for c in value.poly()][::-1]
        roots = sympy.Poly(coefficients, sympy.Symbol("t")).real_roots()
        return min(roots, key=lambda root: abs(root.evalf(30) - near))


class Solver:
    """Answers the questions about one claim, until a deadline."""

    def __init__(self, seconds: float) -> None:
        self.deadline = time.monotonic() + seconds
        self.effort = 1.0
        self._context = z3.Context()
        self._answers: dict[tuple[Term, ...], tuple[Answer, float]] = {}
        self._generalised: dict[tuple[Term, ...], float] = {}

    @contextmanager
    def trying_harder(self) -> Iterator[None]:
        usual, self.effort = self.effort, 6 * self.effort
        try:
            yield
        finally:
            self.effort = usual

    def has_time(self) -> bool:
        return time.monotonic() < self.deadline

    def seconds_left(self) -> float:
        if (left := self.deadline - time.monotonic()) <= 0:
            raise OutOfTime
        return left

    def solve(self, formulas: Iterable[Term], effort: float | None = None) -> Answer:
        key, effort = tuple(dict.fromkeys(formulas)), effort or self.effort
        answer, spent = self._answers.get(key, (Answer("unknown"), 0.0))
        if answer.status == "unknown" and spent < effort:
            answer = self._ask(Script(key), effort)
            self._answers[key] = answer, effort
        return answer

    def refutes(self, formulas: Iterable[Term]) -> bool:
        return self.decide(formulas).status == "unsat"

    def decide(self, formulas: Iterable[Term]) -> Answer:
        """Like ``solve``, with more ways to reach "unsat"."""
        key = tuple(dict.fromkeys(formulas))
        answer = self.solve(key)
        if answer.status == "unknown" and self._generalised.get(key, 0) < self.effort:
            self._generalised[key] = self.effort
            for hidden in generalisations(key):
                if (general := self._ask(Script(key, hidden), self.effort)).status == "unsat":
                    self._answers[key] = general, self.effort
                    return general
        return answer

    def maximum(self, formulas: Iterable[Term], variable: Term) -> Answer:
        """A model in which the variable is greatest. Z3 manages this for linear formulas."""
        script, optimizer = Script(formulas), z3.Optimize(ctx=self._context)
        optimizer.set(rlimit=UNITS_PER_EFFORT, timeout=int(1000 * min(1, self.seconds_left())) + 1)
        optimizer.add(z3.parse_smt2_string(script.text, ctx=self._context))
        optimizer.maximize(z3.Real(script.names[variable], self._context))
        with suppress(z3.Z3Exception):
            if optimizer.check() == z3.sat:
                return Answer("sat", optimizer.model(), script.names)
        return Answer("unknown")

    def _ask(self, script: Script, effort: float) -> Answer:
        assertions = z3.parse_smt2_string(script.text, ctx=self._context)
        for solver in self._portfolio():
            seconds = min(self.seconds_left(), SECONDS_PER_EFFORT * max(1, effort))
            solver.set(rlimit=int(effort * UNITS_PER_EFFORT), timeout=int(1000 * seconds) + 1)
            solver.set(ctrl_c=False)
            solver.add(assertions)
            try:
                status = str(solver.check())
            except z3.Z3Exception:  # How some tactics report that they ran out of resources.
                continue
            if status != "unknown":
                return Answer(status, solver.model() if status == "sat" else None, script.names)
        return Answer("unknown")

    def _portfolio(self) -> Iterable[Any]:
        # Neither wins everywhere: one is complete, the other is better with many cases.
        yield z3.Tactic("qfnra-nlsat", self._context).solver()
        yield z3.SimpleSolver(ctx=self._context)


def minimal(items: Sequence[T], suffices: Callable[[list[T]], bool]) -> list[T]:
    """A sublist that suffices, from which no item can be dropped. Early items go first."""
    kept, size = list(items), max(1, len(items) // 2)
    while True:
        start = 0
        while start < len(kept):
            if suffices(rest := kept[:start] + kept[start + size :]):
                kept = rest
            else:
                start += size
        if size == 1:
            return kept
        size = max(1, size // 3)
