"""What a tactic works on."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from theorems.engine.prove.constraints import Constraint, constraints
from theorems.engine.prove.deduction import Derived
from theorems.engine.prove.rows import MOST_FRESH, Row, draws, placed
from theorems.engine.prove.sums.deduction import SumDeduction
from theorems.kernel.proof import Block, Fact
from theorems.kernel.terms import Term

Tactic = Callable[["Subgoal"], Block | None]


class Stuck(Exception):
    """A tactic has seen that no later one need be tried, here or in any other case."""


@dataclass(frozen=True)
class Subgoal:
    """Facts that are to be refuted, and the tactics that may be used.

    *Hints* are the statements about averages that the search works on, simplified as cases are
    split. They are never assumed: only the facts are.
    """

    deduction: SumDeduction
    tactics: Sequence[Tactic]
    facts: Sequence[Fact]
    goal_hints: Sequence[Term]  # From the negation of the goal.
    given_hints: Sequence[Term]  # From the hypotheses, and from goals that are already proved.
    uses: Collection[str]  # The names of the facts that only repeat a known statement.
    splits: int = 0  # How many cases deep it is.

    def refute(self) -> Block | None:
        """What the first tactic to succeed returns."""
        for tactic in self.tactics:
            if block := tactic(self):
                return block
        return None

    def entails(self, statement: Term) -> bool:
        return self.deduction.entails(self.facts, statement)

    @cached_property
    def goal_constraints(self) -> list[Constraint]:
        return constraints(self.goal_hints, self.entails)

    @cached_property
    def given_constraints(self) -> list[Constraint]:
        return constraints(self.given_hints, self.entails)

    @property
    def constraints(self) -> list[Constraint]:
        return [*self.goal_constraints, *self.given_constraints]

    def lifted(self, rows: Sequence[Row], strict: bool, idea: str) -> Derived | None:
        """The lifting of these rows, if it holds at fresh instances, if need be symmetrised."""
        needed = draws(*rows)
        if needed > MOST_FRESH:
            return None
        fresh = self.deduction.fresh(self.facts, needed)
        for symmetric in (False, True) if needed > 1 else (False,):
            sums = [placed(row, fresh, symmetric=symmetric) for row in rows]
            if lifting := self.deduction.lifting(self.facts, sums, strict, idea):
                return lifting
        return None

    def closed_by_one_of(self, candidates: Iterable[Derived | None]) -> Block | None:
        """The block for the first move after which arithmetic finds a contradiction."""
        for candidate in candidates:
            if candidate and (block := self.deduction.close(self.facts, candidate)):
                return block
        return None
