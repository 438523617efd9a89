"""The numbers that bind a name or guard a condition, as classes that SymPy cannot fold through."""

from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from theorems.language.sympy_sealing import sealed


class SealingFunction(AppliedUndef):
    """An undefined function that seals its arguments, also those that ``subs`` puts in later."""

    is_commutative = True  # Of a function of a condition, SymPy would not know that.

    def __new__(cls, *arguments: object, **options: object) -> sympy.Expr:
        return super().__new__(cls, *(sealed(sympy.sympify(a)) for a in arguments), **options)


class E(SealingFunction):
    """``E(f(x))``: the average over each instance inside it."""

    name = "E"


class P(SealingFunction):
    """``P(f(x) > 0)``: the probability of a condition."""

    name = "P"


class ind(SealingFunction):
    """``ind(a < b)``: 1 where the condition holds, and 0 elsewhere."""

    name = "ind"
    is_real = True


class Sum(sympy.Sum):
    """SymPy's ``Sum``, except that a ``Piecewise`` inside it stays where it is written."""

    def __new__(cls, function: object, *limits: Any, **assumptions: object) -> sympy.Expr:
        return super().__new__(cls, sealed(sympy.sympify(function)), *limits, **assumptions)
