"""What may be used at one place in a proof about samples."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol

from theorems.engine.prove.arithmetic import Arithmetic
from theorems.engine.prove.prover import Depth
from theorems.engine.samples.clauses import clauses, guards_of, implying, matched
from theorems.engine.samples.shown import Book, Shown, variables_in
from theorems.kernel.logic import joined_by_and
from theorems.kernel.proof import Citation, Conjecture
from theorems.kernel.terms import Apply, Term, Variable


class Existing(Protocol):
    def __call__(self, statement: Term) -> Shown | None:
        """Shows that some averages exist, or any premise of a rule about them, assuming nothing."""

    def learn(self, shown: Shown) -> None:
        """A rule has shown that one more does."""


class Lemmas(Protocol):
    def standard(self, name: str) -> Conjecture | None:
        """One of the standard lemmas, unless it comes after the claim among them."""

    def cited(self, citation: Citation, depth: Depth, exists: Existing) -> Shown | None:
        """What it says, if it is proved and its averages are seen to exist."""


@dataclass(frozen=True, eq=False)
class Context:
    """The ``facts`` are clauses. They hold where the ``assumed`` conditions do."""

    book: Book
    arithmetic: Arithmetic
    lemmas: Lemmas
    exists: Existing
    depth: Depth
    facts: tuple[Shown, ...] = ()
    assumed: tuple[Term, ...] = ()

    @cached_property
    def rigid(self) -> list[Variable]:
        return variables_in(self.assumed)

    def knowing(self, statements: Iterable[Shown]) -> "Context":
        found = (part for each in statements for part in clauses(self.book, each, self.assumed))
        return replace(self, facts=_distinct([*self.facts, *map(self._discharged, found)]))

    def supposing(self, condition: Term) -> "Context":
        """What was known under this condition is then known outright."""
        parts = list(joined_by_and(condition))
        inner = replace(self, assumed=(*self.assumed, *parts))
        facts = _distinct(map(inner._discharged, self.facts))
        return replace(inner, facts=facts).knowing(map(self.book.assuming, parts))

    def implication(
        self, condition: Term, then: Term, show: Callable[["Context", Term], Shown | None]
    ) -> Shown | None:
        inner = self.supposing(condition)
        if not (shown := show(inner, then)):
            return None
        assumed = [each for each in shown.assumed if each in self.assumed]
        return self.book.by_logic(Apply("implies", condition, then), [shown], assumed=assumed)

    def _discharged(self, clause: Shown) -> Shown:
        """Without those of its guards that are assumed, at the variables that they have there."""
        guards, _ = guards_of(clause.body)
        pairs = ((guard, each) for guard in guards for each in self.assumed)
        for guard, condition in pairs:
            if (values := matched(guard, condition, clause.variables)) is not None:
                others = [each for each in clause.variables if each not in values]
                apart = self.book.variables(others, self.assumed)
                placed = clause.at({**dict(zip(others, apart, strict=True)), **values})
                guards, then = guards_of(placed.body)
                body = implying([each for each in guards if each != condition], then)
                assumed = [*placed.assumed, condition]
                return self._discharged(self.book.by_logic(body, [placed], assumed=assumed))
        return clause

    def with_facts(self, facts: Sequence[Shown]) -> "Context":
        return replace(self, facts=tuple(facts))


def _distinct(facts: Iterable[Shown]) -> tuple[Shown, ...]:
    """The first of those that say the same but for the names of their variables."""
    kept: list[Shown] = []
    for fact in facts:
        if not any(_says_the_same(each, fact) for each in kept):
            kept.append(fact)
    return tuple(kept)


def _says_the_same(a: Shown, b: Shown) -> bool:
    is_as_general = len(a.variables) == len(b.variables) and a.body.size == b.body.size
    return is_as_general and matched(a.body, b.body, a.variables) is not None
