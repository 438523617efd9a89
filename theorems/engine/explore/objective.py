"""A number that is to be made as large as the hypotheses allow."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from theorems.engine.findings import Example
from theorems.engine.refute.target import Sought, Target
from theorems.engine.rewriting import estimate
from theorems.kernel.logic import conjuncts
from theorems.kernel.names import symbols
from theorems.kernel.proof import Conjecture
from theorems.kernel.terms import SIGNS, TRUE, Apply, Number, Term
from theorems.language.exact import Exact, just_below, tidy


@dataclass(frozen=True)
class Objective:
    """A *height* is ``sign * term``, so that it is always a maximum that is sought."""

    given: tuple[Term, ...]
    term: Term
    sign: int
    where: Term = TRUE  # Holds at the term's own free instances, and not at all of them.

    @property
    def height_term(self) -> Term:
        return self.term if self.sign > 0 else -self.term

    def within(self, limit: Term, *, strictly: bool = False) -> Term:
        """That the term does not pass the limit."""
        op = "<" if self.sign > 0 else ">"
        statement = Apply(op if strictly else f"{op}=", self.term, limit)
        return statement if self.where == TRUE else Apply("implies", self.where, statement)

    def stays_below(self, height: Fraction, *, strictly: bool = False) -> Conjecture:
        show = self.within(Number(self.sign * height), strictly=strictly)
        return Conjecture(self.given, (), show)

    @property
    def any_value(self) -> Target:
        """Seeks a distribution, and a place on it, at which the term has a value."""
        never = self.within(self.term, strictly=True)
        return Target(Conjecture(self.given, (), never), Sought.COUNTEREXAMPLE)

    def value(self, witness: Example) -> Exact:
        return tidy(witness.world().value(self.term, witness.at))

    def height(self, witness: Example) -> Fraction:
        return just_below(self.sign * self.value(witness))

    def placed(self, example: Example) -> Example:
        """With the term's free instances and classes somewhere."""
        return replace(example, at=next(example.world().placements(self.term)))


def numbers_compared_with(given: Sequence[Term]) -> list[Fraction]:
    comparisons = (part for each in given for part in conjuncts(each) if part.op in SIGNS)
    fixed = (side for each in comparisons for side in each.operands if symbols([side]) == ([], []))
    values = (estimate(side, lambda _: Fraction(0)) for side in fixed)
    return list(dict.fromkeys(value for value in values if value is not None))
