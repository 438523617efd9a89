"""Terms as quotients of polynomials, wherever none of their divisors is zero."""

from functools import cache

from theorems.kernel.algebra import normalise
from theorems.kernel.cases import Expansion, KnownSigns, Quotient
from theorems.kernel.rejection import require
from theorems.kernel.terms import ONE, Apply, Term, is_whole, unfold


class Quotients(Expansion):
    """Needs no case, and so does not know the signs of its denominators."""

    def __init__(self) -> None:
        super().__init__()
        self._known: dict[Term, Quotient] = {}

    def quotient(self, term: Term, case: KnownSigns | None = None) -> Quotient:
        """Of a term with no ``if`` outside the variables."""
        if term not in self._known:
            require(term.op != "if", "a quotient has cases")
            is_quotient = term.op == "/"
            self._known[term] = (
                self._over(*term.operands) if is_quotient else self._expand(term, {})
            )
        return self._known[term]

    def _over(self, above: Term, below: Term) -> Quotient:
        """One factor at a time, so that common denominators stay small."""
        match unfold(below):
            case Apply("*", (a, b)):
                return self.quotient(above / a / b)
            case Apply("/", (a, b)):
                return self.quotient(above / a * b)
            case Apply("**", (base, exponent)) if is_whole(exponent):
                return self.quotient(above * (ONE / base) ** exponent)
        p, q = self.quotient(above), self.quotient(below)
        # Either sign gives the same value.
        return self._divided(p, q, {normalise(q.above)[0]: {1}} if q.above else {})


def divisors(term: Term) -> list[Term]:
    """Those that ``Quotients`` divides by, or by the factors of which."""
    found: dict[Term, None] = {}

    @cache
    def visit(part: Term) -> None:
        if (definition := unfold(part)) is not part:
            return visit(definition)
        if part.op in ("+", "-", "*", "/", "neg") or (
            part.op == "**" and is_whole(part.operands[1])
        ):
            for operand in part.operands:
                visit(operand)
        if part.op == "/":
            found[part.operands[1]] = None
        return None

    visit(term)
    return list(found)
