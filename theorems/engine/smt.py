"""Z3 on quantifier-free real arithmetic.

Averages, roots, ``exp`` and ``log`` are plain variables here, and a quotient by zero is arbitrary.
So "unsatisfiable" holds for the real functions too, while a model is only a candidate.
"""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeVar

import sympy
import z3

from theorems.engine.logic import is_opaque
from theorems.kernel.terms import CONDITIONS, Term, unfold
from theorems.language.exact import Number

# Effort is counted in Z3's resource units, so that answers do not depend on the machine's load.
UNITS_PER_EFFORT = 100_000
# Z3 counts some work too cheaply; the clock is the backstop.
SECONDS_PER_EFFORT = 1.5
OPERATIONS = {"neg": "-", "if": "ite", "==": "=", "iff": "=", "!=": "distinct"}
T = TypeVar("T")


class OutOfTime(Exception):
    pass


@dataclass(frozen=True)
class Answer:
    status: str  # "sat", "unsat" or "unknown"
    model: Any = None
    names: dict[Term, str] | None = None

    def _raw(self, variable: Term) -> Any:
        name = (self.names or {}).get(variable, "unconstrained")
        return self.model.eval(z3.Real(name, self.model.ctx), model_completion=True)

    def approximate(self, variable: Term) -> Fraction:
        value = self._raw(variable)
        return (value.approx(15) if z3.is_algebraic_value(value) else value).as_fraction()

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
            answer = self._ask(key, effort)
            self._answers[key] = answer, effort
        return answer

    def refutes(self, formulas: Iterable[Term], effort: float | None = None) -> bool:
        return self.solve(formulas, effort).status == "unsat"

    def _ask(self, formulas: Sequence[Term], effort: float) -> Answer:
        script = _Script()
        assertions = z3.parse_smt2_string(script.write(formulas), ctx=self._context)
        for solver in self._portfolio():
            seconds = min(self.seconds_left(), SECONDS_PER_EFFORT * max(1, effort))
            solver.set(rlimit=int(effort * UNITS_PER_EFFORT), timeout=int(1000 * seconds) + 1)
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


class _Script:
    """SMT-LIB text, which Z3 reads far faster than its Python API builds terms.

    Every name in it is ours, so no text of the user's reaches the solver.
    """

    def __init__(self) -> None:
        self.names: dict[Term, str] = {}
        self._lines: list[str] = []

    def write(self, formulas: Iterable[Term]) -> str:
        for formula in formulas:
            self._lines.append(f"(assert {self._name(formula)})")
        return "\n".join(self._lines)

    def _name(self, term: Term) -> str:
        if term[0] == "num":
            size = f"{abs(term[1])}.0" if term[2] == 1 else f"(/ {abs(term[1])}.0 {term[2]}.0)"
            return f"(- {size})" if term[1] < 0 else size
        term = unfold(term)
        if term not in self.names:
            body = None if is_opaque(term) or term[0] == "inverse" else self._body(term)
            name = self.names[term] = f"t{len(self.names)}"
            sort = "Bool" if term[0] in CONDITIONS else "Real"
            declared = f"(declare-const {name} {sort})"
            self._lines.append(f"(define-fun {name} () {sort} {body})" if body else declared)
            if term[0] == "inverse":
                below = self._name(term[1])
                self._lines.append(f"(assert (or (= {below} 0.0) (= (* {below} {name}) 1.0)))")
        return self.names[term]

    def _body(self, term: Term) -> str | None:
        match term:
            case ("and" | "or" as op,):
                return "true" if op == "and" else "false"
            case ("/", a, ("num", n, d)) if n:
                return f"(* {self._name(a)} {self._name(('num', d if n > 0 else -d, abs(n)))})"
            case ("/", a, b):
                return f"(* {self._name(a)} {self._name(('inverse', b))})"
            case ("**", a, ("num", n, 1)):
                return f"(* 1.0 1.0{f' {self._name(a)}' * n})" if n <= 1000 else None
        return f"({OPERATIONS.get(term[0], term[0])} {' '.join([self._name(t) for t in term[1:]])})"
