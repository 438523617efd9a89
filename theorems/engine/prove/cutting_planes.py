"""Finds the multipliers under which constraints on averages contradict each other.

Constraints ``p_j >= 0`` on averages do so if some ``p_0 + sum m_j p_j``, with ``m >= 0``, is
negative at every instance. A linear program over the points seen so far proposes ``m``; the
solver proves the pointwise inequality, or returns a new point.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from theorems.derived.liftings import Sum, pointwise
from theorems.engine.prove.deduction import Deduction, Derived
from theorems.engine.prove.facts import facts_of
from theorems.engine.prove.rows import MOST_FRESH, Addend, Row, draws, placed, scaled
from theorems.engine.rewriting import averages, estimate
from theorems.engine.solvers.smt import Model
from theorems.kernel.proof import Fact
from theorems.kernel.terms import Apply, Number, Term

ROUNDS = 25
DENOMINATORS = (1, 2, 4, 10, 30, 100, 1000, 10**4, 10**6)
DEPTHS = (Fraction(1, 2), Fraction(1, 16), Fraction(1, 256))
Multipliers = tuple[Fraction, ...]


class Signed(NamedTuple):
    """A row whose average is positive if ``strict``, and otherwise not negative."""

    row: Row
    strict: bool


class _Cut(NamedTuple):
    """A point, and the value of each row there, scaled so that the largest is 1."""

    model: Model
    values: list[Fraction]


class CuttingPlanes:
    """The first of the ``rows`` has multiplier 1, and each of the others a non-negative one."""

    def __init__(self, deduction: Deduction, facts: Sequence[Fact], rows: Sequence[Signed]) -> None:
        self._deduction, self._facts, self._rows = deduction, facts, rows
        self._cuts: list[_Cut] = []
        self.fresh = deduction.fresh(facts, draws(*(each.row for each in rows)))
        self.obstacles: list[Model] = []  # Points on which no multipliers leave any margin.

    def run(self) -> Derived | None:
        """A lifting that contradicts the constraints."""
        if len(self.fresh) > MOST_FRESH:
            return None
        integrands = [pointwise(self._placed(each.row)) for each in self._rows]
        tried = set()
        for _ in range(ROUNDS):
            multipliers = self._propose()
            if multipliers is None or multipliers in tried:
                return None
            tried.add(multipliers)
            opposite = self._minus_combination(multipliers)
            strict = not self._has_slack(multipliers)
            outcome = self._deduction.try_lifting(self._facts, [opposite], strict, "multipliers")
            if not isinstance(outcome, Model):
                return outcome
            self._cut_at(outcome, integrands)
            # A point that only just fails makes a shallow cut, so ask for a deep one too.
            if deeper := self._deep_failure(pointwise(opposite)):
                self._cut_at(deeper, integrands)
        return None

    def _placed(self, row: Row) -> Sum:
        return placed(row, self.fresh, symmetric=True)

    def _minus_combination(self, multipliers: Multipliers) -> Sum:
        entries: list[Addend] = []
        for each, multiplier in zip(self._rows, multipliers, strict=True):
            if multiplier != 0:
                entries += scaled(each.row, Number(-multiplier))
        return self._placed(entries)

    def _has_slack(self, multipliers: Multipliers) -> bool:
        """Whether the combination's average is strictly positive."""
        return any(m != 0 and each.strict for m, each in zip(multipliers, self._rows, strict=True))

    def _deep_failure(self, value: Term) -> Model | None:
        for depth in DEPTHS:
            supposed = [*self._facts, *facts_of("deep", Apply("<=", value, Number(-depth)))]
            answer, _ = self._deduction.attempt(supposed, about=averages(value))
            if answer.model:
                return answer.model
        return None

    def _cut_at(self, model: Model, integrands: Sequence[Term]) -> None:
        values = [estimate(each, model.approximate) or Fraction(0) for each in integrands]
        largest = max(map(abs, values)) or 1
        self._cuts.append(_Cut(model, [value / largest for value in values]))

    def _propose(self) -> Multipliers | None:
        """The simplest multipliers near those with the widest margin on the points seen."""
        best = self._widest_margin()
        if best is None:
            return None
        for denominator in DENOMINATORS:
            rounded = (Fraction(1), *(Fraction(m).limit_denominator(denominator) for m in best))
            totals = [
                sum(m * v for m, v in zip(rounded, c.values, strict=True)) for c in self._cuts
            ]
            if all(total < 0 or (total == 0 and self._has_slack(rounded)) for total in totals):
                return rounded
        return None

    def _widest_margin(self) -> list[float] | None:
        cuts = [cut for cut in self._cuts if any(cut.values)]
        if not cuts:
            return [0.0] * (len(self._rows) - 1)
        from theorems.engine.solvers.linear import widest_margin

        margin = widest_margin([cut.values for cut in cuts])
        if margin is None:
            return None
        if margin.obstacles is not None:
            self.obstacles = [cuts[position].model for position in margin.obstacles]
        return margin.multipliers
