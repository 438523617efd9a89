"""Terms as rational functions, to factor and differentiate them. This only guides the search."""

from collections.abc import Iterable
from fractions import Fraction
from operator import add, mul, sub, truediv
from typing import Any

import sympy

from theorems.engine.logic import plus, times
from theorems.kernel.terms import ONE, ZERO, Term, num, operands, unfold

ARITHMETIC = {"+": add, "-": sub, "*": mul, "/": truediv}
Polynomial = Any  # An element of a SymPy polynomial ring.


def _parts(term: Term) -> tuple[Term, ...] | None:
    """The operands of an arithmetic operation; None for anything that counts as a variable."""
    if term[0] in ARITHMETIC or term[0] in ("neg", "num"):
        return operands(term)
    return (term[1],) if term[0] == "**" and term[2][2] == 1 and term[2][1] <= 12 else None


class Rational:
    """The field of fractions in everything that is not arithmetic in some terms."""

    def __init__(self, terms: Iterable[Term]) -> None:
        pending = list(terms)
        found: dict[Term, None] = {}
        while pending:
            term = unfold(pending.pop())
            if (parts := _parts(term)) is None:
                found[term] = None
                parts = (term[1],) if term[0] == "**" else ()
            pending += parts
        self.variables: list[Term] = list(found)
        self.field, *generators = sympy.field([f"v{i}" for i in range(len(found) + 1)], sympy.QQ)
        self._generator = dict(zip(found, generators, strict=False))

    def fraction(self, term: Term) -> Any:
        """Raises ZeroDivisionError if a denominator is identically zero."""
        term = unfold(term)
        if term in self._generator:
            return self._generator[term]
        if term[0] == "num":
            return self.field(sympy.QQ(*term[1:]))
        parts = [self.fraction(part) for part in _parts(term) or ()]
        if term[0] == "**":
            return parts[0] ** term[2][1] if term[2][1] else self.field.one
        return -parts[0] if term[0] == "neg" else ARITHMETIC[term[0]](*parts)

    def monomials(self, polynomial: Polynomial) -> list[tuple[Fraction, list[Term]]]:
        """Each coefficient with its variables, repeated according to their powers."""
        return [
            (
                Fraction(int(c.numerator), int(c.denominator)),
                [v for v, power in zip(self.variables, powers, strict=False) for _ in range(power)],
            )
            for powers, c in polynomial.terms()
        ]

    def term(self, polynomial: Polynomial) -> Term:
        return plus(times(num(c), *variables) for c, variables in self.monomials(polynomial))

    def without_root(self, polynomial: Polynomial, root: Term) -> Polynomial:
        """For ``a*root**k + b``: ``a**q * radicand**k - (-b)**q``, with the root's order q."""
        variable, order = self._generator[root].numer, root[2][2]
        power = polynomial.degree(variable)
        a, b = (polynomial.coeff_wrt(variable, k) for k in (power, 0))
        if power < 1 or order > 4 or a * variable**power + b != polynomial:
            return polynomial
        return (self.fraction(root[1]) ** power * a**order - (-b) ** order).numer


def factors(polynomial: Polynomial) -> list[Polynomial]:
    return [factor for factor, _ in polynomial.factor_list()[1]] if polynomial else []


def derivative(term: Term, variable: Term) -> Term:
    """Parts that are neither arithmetic, ``exp``, ``log`` nor a power count as constant."""
    term = unfold(term)
    if term == variable:
        return ONE
    if term[0] not in (*ARITHMETIC, "neg", "**", "exp", "log"):
        return ZERO
    inner = [derivative(operand, variable) for operand in term[1:]]
    match term:
        case ("+", _, _):
            outer = [ONE, ONE]
        case ("-", _, _) | ("neg", _):
            outer = [ONE, num(-1)][-len(inner) :]
        case ("*", a, b):
            outer = [b, a]
        case ("/", a, b):
            outer = [("/", ONE, b), ("/", ("neg", a), ("*", b, b))]
        case ("**", a, ("num", n, d)):
            slope = ("**", a, num(n - 1)) if d == 1 and n else ("/", term, a)
            outer = [times(("num", n, d), a if (n, d) == (2, 1) else slope), ZERO]
        case ("log", a):
            outer = [("/", ONE, a)]
        case _:
            outer = [term]
    return plus(times(o, i) for o, i in zip(outer, inner, strict=True) if i != ZERO)
