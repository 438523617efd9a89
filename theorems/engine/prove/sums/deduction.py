"""Puts the search on sums at the service of the tactics."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property

from theorems.engine.prove.deduction import Deduction
from theorems.engine.prove.sums.scope import Allowance, OutOfQuestions, Scope
from theorems.engine.prove.sums.search import AS_IT_IS, PLANS, Plan, in_normal_form, refute
from theorems.engine.prove.sums.writer import Writer
from theorems.engine.pruning import pruned
from theorems.engine.solvers.smt import Answer
from theorems.kernel.algebra import TooLargeToExpand
from theorems.kernel.proof import Block, Fact, SolverSaidSo
from theorems.kernel.terms import Term

QUESTIONS_FOR_A_PREMISE = 100
FEW_FACTS = 6


class _NotPlain(Exception):
    """The solver has stalled on a lemma that was written down without asking it."""


class SumDeduction(Deduction):
    """In a claim about classes, every question about arithmetic goes through that search."""

    @cached_property
    def _writer(self) -> Writer:
        return Writer(self)

    @cached_property
    def _outermost(self) -> dict[tuple[Term, ...], Scope]:
        """For each state of what the checker knows."""
        return {}

    def by_sums(
        self, facts: Sequence[Fact], plans: Sequence[Plan], questions: int
    ) -> tuple[Answer, Block | None]:
        """The solver's last answer, and any block that refutes the facts.

        With no plan, they are only brought to normal form.
        """
        known, answer = tuple(self.checker.known.values()), Answer()
        with suppress(OutOfQuestions, _NotPlain, TooLargeToExpand):
            if known not in self._outermost:
                self._outermost[known] = Scope(self, self._writer)
            scope = self._outermost[known].inner()
            scope.allowance = Allowance(questions)
            hints = scope.assume(facts)
            if block := refute(scope, hints, plans) if plans else in_normal_form(scope):
                return Answer(contradiction=True), pruned(block, self._core)
            answer = scope.answer
        return answer, None

    def _core(self, block: Block) -> tuple[Fact, ...]:
        """The kernel checks each lemma that is kept, so it pays to know which are needed."""
        assert isinstance(block.closing, SolverSaidSo)
        facts = block.closing.facts
        if not self.solver.refutes(fact.term for fact in facts):
            raise _NotPlain
        if len(facts) <= FEW_FACTS:
            return facts
        needed = self.solver.core([fact.term for fact in facts])
        return tuple(fact for fact in facts if fact.term in needed)

    def attempt(
        self, facts: Sequence[Fact], about: Iterable[Term] | None = None, *, for_model: bool = False
    ) -> tuple[Answer, Block]:
        if not self.checker.counts:
            return super().attempt(facts, about, for_model=for_model)
        plans = [AS_IT_IS] if about is None else PLANS  # A premise gets the whole search.
        answer, block = self.by_sums(facts, plans, QUESTIONS_FOR_A_PREMISE)
        return answer, block or Block((), SolverSaidSo(()))
