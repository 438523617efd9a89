"""Hypotheses about averages: find multipliers by cutting planes.

Constraints ``p_j >= 0`` on averages contradict each other if some ``p_0 + sum lam_j p_j``, with
``lam >= 0``, is negative at every instance. A linear program over the points seen so far proposes
``lam``; the solver proves the pointwise inequality or returns a new point.
"""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from scipy.optimize import linprog

from theorems.engine.constraints import MOST_FRESH, Row, arity, placed, scaled
from theorems.engine.deduction import Deduction
from theorems.engine.logic import averages, estimate
from theorems.engine.proofs import Fact, Move, facts_of
from theorems.engine.smt import Answer
from theorems.kernel.rules import total
from theorems.kernel.terms import num

Lead = tuple[list[Answer], str]  # Points that may carry a counterexample, and their instance.
ROUNDS = 25
LARGEST = 1e5
DENOMINATORS = (1, 2, 4, 10, 30, 100, 1000, 10**4, 10**6)
DEPTHS = (Fraction(1, 2), Fraction(1, 16), Fraction(1, 256))


class Multipliers:
    """``anchor`` has multiplier 1; each of ``rows`` gets a non-negative one."""

    def __init__(
        self, deduction: Deduction, context: Sequence[Fact], anchor: Row, rows: Sequence[Row]
    ) -> None:
        self.deduction, self.context, self.rows = deduction, context, [anchor, *rows]
        self.fresh = deduction.fresh(context, arity(*self.rows))
        self.points: list[tuple[Answer, list[Fraction]]] = []
        self.support: list[Answer] = []

    def search(self, strict: bool, strict_rows: Sequence[bool]) -> Move | None:
        """A lifting move that contradicts the constraints. ``strict`` is the anchor's."""
        if len(self.fresh) > MOST_FRESH:
            return None
        pointwise = [total(placed(row, self.fresh, True), pointwise=True) for row in self.rows]
        tried = set()
        for _ in range(ROUNDS):
            weights = self._propose([strict, *strict_rows])
            if weights is None or weights in tried:
                return None
            tried.add(weights)
            chosen = [(row, w) for row, w in zip(self.rows, weights, strict=True) if w]
            combined = [summand for row, w in chosen for summand in scaled(row, num(-w))]
            summands = placed(combined, self.fresh, True)
            slack = _has_slack(weights, [strict, *strict_rows])
            outcome = self.deduction.try_lifting(self.context, [summands], not slack, "multipliers")
            if isinstance(outcome, Move):
                return outcome
            if outcome.status != "sat":
                return None
            # A point that only just fails makes a shallow cut, so ask for a deep one too.
            value = total(summands, pointwise=True)
            for depth in DEPTHS:
                supposed = [*self.context, *facts_of("deep", ("<=", value, num(-depth)))]
                deeper, _ = self.deduction.attempt(supposed, about=averages(value))
                if deeper.status == "sat":
                    break
            for answer in [outcome, *[deeper] * (deeper.status == "sat")]:
                values = [estimate(term, answer.approximate) or Fraction(0) for term in pointwise]
                largest = max(map(abs, values)) or 1
                self.points.append((answer, [value / largest for value in values]))
        return None

    def _propose(self, strict: Sequence[bool]) -> tuple[Fraction, ...] | None:
        """The simplest multipliers near those with the widest margin on the points seen."""
        size = len(self.rows) - 1
        points = [(answer, values) for answer, values in self.points if any(values)]
        best = np.zeros(size)
        if points:
            matrix = np.array([values for _, values in points], dtype=float)
            program = linprog(
                c=[*[1e-5] * size, -1],
                A_ub=np.column_stack([matrix[:, 1:], np.ones(len(points))]),
                b_ub=-matrix[:, 0],
                bounds=[*[(0, LARGEST)] * size, (None, 1)],
            )
            if not program.success:
                return None
            if program.x[-1] < 1e-9:
                carried = zip(points, program.ineqlin.marginals, strict=True)
                self.support = [answer for (answer, _), dual in carried if dual < -1e-12]
            best = program.x[:-1]
        for denominator in DENOMINATORS:
            weights = (Fraction(1), *(Fraction(w).limit_denominator(denominator) for w in best))
            sums = [sum(w * v for w, v in zip(weights, p, strict=True)) for _, p in self.points]
            if all(s < 0 or (s == 0 and _has_slack(weights, strict)) for s in sums):
                return weights
        return None


def _has_slack(weights: Sequence[Fraction], strict: Sequence[bool]) -> bool:
    return any(weight and is_strict for weight, is_strict in zip(weights, strict, strict=True))
