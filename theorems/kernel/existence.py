"""Which averages a proof may name. Outside a finite distribution, an average need not exist."""

from collections.abc import Sequence
from functools import cached_property

from theorems.kernel.binding import body_at, fresh, fresh_class, integrand
from theorems.kernel.terms import Apply, Average, Entry, Number, Over, Sort, Term, subterms

# Each of these is a polynomial in its operands, where a condition counts as 1 or 0.
_POLYNOMIAL = frozenset({"+", "-", "*", "neg", "if", "ind", "not", "and", "or", "implies", "iff"})


class Existing:
    """The claim's own averages; and all others, if finite distributions are all that matter."""

    def __init__(self, statements: Sequence[Term]) -> None:
        self._statements = statements
        parts = (part for statement in statements for part in subterms(statement))
        self.own = frozenset(part for part in parts if isinstance(part, Average))

    def __contains__(self, average: object) -> bool:
        return average in self.own or self.finite_is_enough

    @cached_property
    def finite_is_enough(self) -> bool:
        """Whether every distribution has the claim's averages in common with a finite one.

        By Richter's theorem it has, if they come down to finitely many over one instance each.
        """
        return all(map(_averages_separate, self._statements))


def _averages_separate(term: Term) -> bool:
    """Whether each average in the term depends on no outer instance, and separates."""
    if isinstance(term, Average):
        body = integrand(term, fresh(term.draws, ()))
        return not term.instances and _separates(body) and _averages_separate(body)
    if isinstance(term, Over):
        return _averages_separate(_opened(term))
    return all(map(_averages_separate, term.operands))


def _separates(term: Term) -> bool:
    """Whether the term is a sum of products of functions of one instance each."""
    if len(term.instances) <= 1 or isinstance(term, Entry):  # There are finitely many entries.
        return True
    match term:
        case Over("sum"):
            return _separates(_opened(term))
        case Apply("==" | "!=", sides) if all(side.sort is Sort.CLASS for side in sides):
            return True
        case Apply("/", (above, below)):
            return _separates(above) and len(below.instances) <= 1
        case Apply("**", (base, Number(n))):
            return n.denominator == 1 and n >= 0 and _separates(base)
    return term.op in _POLYNOMIAL and all(map(_separates, term.operands))


def _opened(reduced: Over) -> Term:
    """The body, at any class."""
    return body_at(reduced, fresh_class(reduced.count, [each.name for each in reduced.classes]))
