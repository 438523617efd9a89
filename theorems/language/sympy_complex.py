"""What SymPy writes for complex numbers, as it does in ``Abs(exp(a))``, which is ``exp(re(a))``.

Every term of a claim is real wherever it is defined. So each of these has a real reading, which
keeps its argument and is therefore undefined at the same places.
"""

from collections.abc import Iterable
from fractions import Fraction

import sympy

from theorems.language.errors import Place
from theorems.language.sympy_sealing import nodes
from theorems.language.syntax import Literal, Operator, Syntax

# SymPy brings these in for the logarithm or the root of a number that may be negative.
ANGLES = (sympy.arg, sympy.atan2)
KEEP_ABS = "write Abs(..., evaluate=False), so that SymPy does not expand it for complex numbers"


def has_a_real_reading(node: sympy.Basic) -> bool:
    if isinstance(node, sympy.cos | sympy.sin):
        return _vanishes(node.args[0])
    return isinstance(node, sympy.re | sympy.im | sympy.conjugate)


def real_reading(node: sympy.Basic, argument: Syntax, place: Place) -> Syntax:
    """The node, given the reading of its one argument. That of ``cos`` and ``sin`` is 0."""
    if isinstance(node, sympy.im):
        return Operator("*", (Literal(Fraction(0)), argument), place=place)
    if isinstance(node, sympy.cos):
        return Operator("+", (Literal(Fraction(1)), argument), place=place)
    return argument


def refuse_widened_logarithms(met: Iterable[sympy.Basic], place: Place) -> None:
    """SymPy turns ``re(log(a))`` into ``log(Abs(a))``, which is defined at more places.

    ``met`` holds all the nodes of one formula.
    """
    met = list(met)
    if not any(isinstance(node, sympy.re | sympy.im) for node in met):
        return
    for logarithm in (node for node in met if isinstance(node, sympy.log)):
        if any(isinstance(node, sympy.Abs) for node in nodes(logarithm)):
            raise place.error(f"SymPy may have put the Abs into {logarithm}; {KEEP_ABS}")


def _vanishes(node: sympy.Basic) -> bool:
    """Whether imaginary parts make it 0 wherever it is defined."""
    if isinstance(node, sympy.Add):
        return all(map(_vanishes, node.args))
    if isinstance(node, sympy.Mul):
        return any(map(_vanishes, node.args))
    if isinstance(node, sympy.sin) or (isinstance(node, sympy.Pow) and node.exp.is_positive):
        return _vanishes(node.args[0])
    return isinstance(node, sympy.im)
