"""Exact values of a claim's terms where a number may be irrational. No solver is involved.

Fractions stay fractions. Anything else is a SymPy number, whose sign is settled by interval
arithmetic or, if it is zero, by algebra.
"""

from fractions import Fraction
from types import ModuleType
from typing import Any

from theorems.kernel.evaluate import World
from theorems.kernel.reals import Interval, Real, Undecided
from theorems.language.printer import fraction_text

Exact = Any  # A Fraction, or a SymPy number if it is irrational.


def irrational() -> ModuleType:
    """The module for irrational numbers, which loads SymPy."""
    from theorems.language import irrational

    return irrational


def is_rational(value: Exact) -> bool:
    return isinstance(value, Fraction | int)


def tidy(value: Exact) -> Exact:
    """The number as a Fraction if it is rational."""
    return value if is_rational(value) else irrational().tidy(value)


def enclose(value: Exact) -> Real:
    """The number if it is rational, and otherwise a narrow interval around it."""
    return Fraction(value) if is_rational(value) else irrational().enclose(value)


def just_below(value: Exact) -> Fraction:
    """The number if it is rational, and otherwise a fraction a little under it."""
    return Interval.around(enclose(value)).low


def number_text(value: Exact) -> str:
    value = tidy(value)
    return fraction_text(value) if is_rational(value) else irrational().formula(value)


class ExactWorld(World):
    """The kernel's evaluator, with exact numbers where it would use intervals."""

    def sign(self, value: Exact) -> int:
        try:
            return super().sign(enclose(value))
        except Undecided:
            if irrational().is_zero(value):
                return 0
            raise

    # Intervals go first in each of these. They refuse what is too large, and spot what is rational.

    def exp(self, value: Exact) -> Exact:
        near = super().exp(enclose(value))
        return near if is_rational(near) else irrational().exp(value)

    def log(self, value: Exact) -> Exact:
        near = super().log(enclose(value))
        return near if is_rational(near) else irrational().log(value)

    def raised(self, base: Exact, exponent: Exact) -> Exact:
        near = World({}, [], []).raised(enclose(base), enclose(exponent))
        return near if is_rational(near) else irrational().power(base, exponent)
