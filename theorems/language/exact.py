"""Exact values of a claim's terms where a number may be irrational. No solver is involved.

Fractions stay fractions. Anything else is a SymPy number, whose sign is settled by interval
arithmetic, or, if it is zero, by algebra.
"""

from fractions import Fraction
from functools import reduce
from operator import mul
from typing import TYPE_CHECKING, Any

import sympy

from theorems.kernel.reals import Interval, Real, Undecided
from theorems.kernel.worlds import World
from theorems.language.from_sympy import Converter
from theorems.language.printer import text

if TYPE_CHECKING:
    from theorems.results import Witness

Number = Any  # A Fraction, or a SymPy number if it is irrational.
_ARITHMETIC = World({}, [], [])


class ExactWorld(World):
    def sign(self, value: Number) -> int:
        if not isinstance(value, sympy.Basic):
            return super().sign(value)
        try:
            return super().sign(enclose(value))
        except Undecided:
            if _is_zero(value):
                return 0
            raise

    def function(self, name: str, value: Number) -> Number:
        super().function(name, enclose(value))  # Refuses a value that is too large.
        return tidy(getattr(sympy, name)(value))

    def raised(self, base: Number, power: Number) -> Number:
        result = _ARITHMETIC.raised(enclose(base), enclose(power))
        if isinstance(result, Fraction):
            return result
        return tidy(sympy.Pow(base, power))


def world_of(witness: "Witness") -> ExactWorld:
    weights, values = zip(*((atom.weight, atom.values) for atom in witness.atoms), strict=True)
    return ExactWorld(witness.constants, weights, values)


def tidy(value: Number) -> Number:
    return Fraction(value.p, value.q) if isinstance(value, sympy.Rational) else value


def enclose(value: Number) -> Real:
    """The number if it is rational, and otherwise a narrow interval around it."""
    value = tidy(value)
    if not isinstance(value, sympy.Basic):
        return Fraction(value)
    if isinstance(value, sympy.CRootOf):
        width = Fraction(1, 10**40)
        middle = tidy(value.eval_rational(dx=sympy.Rational(width)))
        return Interval(middle - width, middle + width)
    parts = [enclose(argument) for argument in value.args]
    if value is sympy.E or isinstance(value, sympy.exp):
        return _ARITHMETIC.function("exp", *parts or [Fraction(1)])
    if isinstance(value, sympy.log) and _ARITHMETIC.sign(parts[0]) > 0:
        return _ARITHMETIC.function("log", *parts)
    if isinstance(value, sympy.Add):
        return sum(parts, Fraction(0))
    if isinstance(value, sympy.Mul):
        return reduce(mul, parts)
    if isinstance(value, sympy.Pow) and (value.exp.is_Integer or _ARITHMETIC.sign(parts[0]) > 0):
        return _ARITHMETIC.raised(*parts)
    raise Undecided(f"cannot enclose {value}")


def _is_zero(value: sympy.Expr) -> bool:
    if sympy.expand(sympy.numer(sympy.together(value))) == 0:
        return True
    if value.has(sympy.exp, sympy.log, sympy.E) or not value.is_algebraic:
        return False
    variable = sympy.Dummy()
    return bool(sympy.minimal_polynomial(value, variable) == variable)


def number_text(value: Number) -> str:
    """The number in the claim language, or in SymPy's notation if it has no formula there."""
    value = tidy(value)
    if not isinstance(value, sympy.Basic) or value.has(sympy.CRootOf):
        return str(value)
    return text(Converter().convert(value, "a value"))
