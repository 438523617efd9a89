"""Irrational numbers, held exactly by SymPy. This is loaded only once there is one."""

from collections.abc import Sequence
from fractions import Fraction
from math import prod
from typing import Any

import sympy

from theorems.kernel.evaluate import World
from theorems.kernel.reals import Interval, Real, Undecided
from theorems.language.errors import MAX_DIGITS
from theorems.language.from_sympy import Converter
from theorems.language.printer import text

ROOT_WIDTH = Fraction(1, 10**40)
HIGHEST_POWER = 20


def tidy(value: sympy.Expr) -> Any:
    """The number as a Fraction if it is rational."""
    return Fraction(value.p, value.q) if isinstance(value, sympy.Rational) else value


def exp(value: Any) -> Any:
    return tidy(sympy.exp(value))


def log(value: Any) -> Any:
    return tidy(sympy.log(value))


def power(base: Any, exponent: Any) -> Any:
    return tidy(sympy.Pow(base, exponent))


def nearest_root(coefficients: Sequence[Fraction], near: Fraction) -> Any:
    """A real root of the polynomial, whose coefficients start with the highest."""
    roots = sympy.Poly(coefficients, sympy.Symbol("t")).real_roots()
    return min(roots, key=lambda root: abs(root.evalf(30) - near))


def enclose(value: sympy.Expr) -> Real:
    """The number if it is rational, and otherwise a narrow interval around it."""
    intervals = World({}, [], [])
    if isinstance(value, sympy.Rational):
        return tidy(value)
    if isinstance(value, sympy.CRootOf):
        middle = tidy(value.eval_rational(dx=sympy.Rational(ROOT_WIDTH)))
        return Interval(middle - ROOT_WIDTH, middle + ROOT_WIDTH)
    if value is sympy.E:
        return intervals.exp(Fraction(1))
    parts: list[Any] = [enclose(argument) for argument in value.args]
    if isinstance(value, sympy.Add):
        return sum(parts, Fraction(0))
    if isinstance(value, sympy.Mul):
        return prod(parts, start=Fraction(1))
    if isinstance(value, sympy.exp):
        return intervals.exp(*parts)
    if isinstance(value, sympy.log) and intervals.sign(parts[0]) > 0:
        return intervals.log(*parts)
    if isinstance(value, sympy.Pow) and (value.exp.is_Integer or intervals.sign(parts[0]) > 0):
        return intervals.raised(*parts)
    raise Undecided(f"cannot enclose {value}")


def is_zero(value: sympy.Expr) -> bool:
    """Whether algebra shows that the number is zero."""
    if _cancels(value):
        return True
    if value.has(sympy.log) and _has_small_coefficients(value):  # A sum of logs becomes a product.
        return _cancels(sympy.expand(sympy.exp(sympy.expand(value))) - 1)
    if value.has(sympy.exp, sympy.log, sympy.E) or not value.is_algebraic:
        return False
    variable = sympy.Dummy()
    return bool(sympy.minimal_polynomial(value, variable) == variable)


def _cancels(value: sympy.Expr) -> bool:
    return bool(sympy.expand(sympy.numer(sympy.together(value))) == 0)


def _has_small_coefficients(value: sympy.Expr) -> bool:
    coefficients = sympy.expand(value).as_coefficients_dict().values()
    return all(max(abs(each.p), each.q) <= HIGHEST_POWER for each in coefficients)


def formula(value: sympy.Expr) -> str:
    """The number in the claim language, or in SymPy's notation if it has no formula there."""
    if any(max(abs(each.p), each.q) >= 10**MAX_DIGITS for each in value.atoms(sympy.Rational)):
        return f"(a formula with a number of over {MAX_DIGITS:,} digits)"
    if value.has(sympy.CRootOf):
        return str(value)
    return text(Converter().convert(value, "a value").tree)
