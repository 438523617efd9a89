"""The numbers that bind a name or guard a condition, as classes that SymPy cannot fold through."""

from typing import Any, ClassVar

import sympy
from sympy.core.function import AppliedUndef
from sympy.printing.latex import LatexPrinter

from theorems.language.sympy_loops import (
    ChanceOverSamples,
    MeanOverSamples,
    Samples,
    Total,
    VarianceOverSamples,
    is_over_members,
    looped,
)
from theorems.language.sympy_scoping import Binder, listed_symbols, require_condition
from theorems.language.sympy_sealing import sealed


class SealingFunction(AppliedUndef):
    """An undefined function that seals its arguments, also those that ``subs`` puts in later."""

    is_commutative = True  # Of a function of a condition, SymPy would not know that.

    def __new__(cls, *arguments: object, **options: object) -> sympy.Expr:
        return super().__new__(cls, *(sealed(sympy.sympify(a)) for a in arguments), **options)


class NamedAverage(Binder, sympy.Expr):
    """An average over the instances that it names."""

    word: ClassVar[str]
    is_commutative = True
    is_number = False

    def _sympystr(self, printer: sympy.StrPrinter) -> str:
        loops = (f"for {printer.doprint(each)} in instances" for each in self.bound_symbols)
        return f"{self.word}({printer.doprint(self.body)} {' '.join(loops)})"

    def _latex(self, printer: LatexPrinter) -> str:
        *variables, body = map(printer._print, (*self.bound_symbols, self.body))
        return rf"{self.word}_{{{', '.join(variables)}}}{{\left({body} \right)}}"


class MeanOver(NamedAverage):
    word = "E"


class ChanceOver(NamedAverage):
    word = "P"


def _averaged(
    body: sympy.Basic, over: object, of_instances: type[Binder], of_samples: type[Binder]
) -> sympy.Expr:
    """Neighbouring instances are drawn together. Each sample has an average of its own."""
    variables = listed_symbols(over, "over", Samples)
    while variables:
        if isinstance(last := variables.pop(), Samples):
            body = of_samples([last.sample], body, (), last.size)
        else:
            run = [last]
            while variables and not isinstance(variables[-1], Samples):
                run.insert(0, variables.pop())
            body = of_instances(run, body)
        of_instances, of_samples = MeanOver, MeanOverSamples
    return body


class E(SealingFunction):
    """``E(f(x))``: the average over each instance inside it.

    ``E(value, over=x2)`` and ``over=[x2, x3]`` average over those alone, and leave the rest free.
    ``over=samples(S, n)`` averages over the samples of size n.
    """

    name = "E"

    def __new__(cls, value: object, *, over: object = None, **options: object) -> sympy.Expr:
        if over is None:
            return super().__new__(cls, value, **options)
        # Strict, because SymPy would otherwise run a string as code.
        return _averaged(sympy.sympify(value, strict=True), over, MeanOver, MeanOverSamples)


class P(SealingFunction):
    """``P(f(x) > 0)``: the probability of a condition. ``over`` is as for `E`."""

    name = "P"

    def __new__(cls, condition: object, *, over: object = None, **options: object) -> sympy.Expr:
        if over is None:
            return super().__new__(cls, condition, **options)
        require_condition(condition)
        return _averaged(condition, over, ChanceOver, ChanceOverSamples)


class Var(SealingFunction):
    """``Var(f(x))``: the variance over each instance inside it, or ``over=samples(S, n)``."""

    name = "Var"

    def __new__(cls, value: object, *, over: object = None, **options: object) -> sympy.Expr:
        if over is None:
            return super().__new__(cls, value, **options)
        if not isinstance(over, Samples):
            raise TypeError(f"over must be one samples(S, n) in Var, got {over!r}; or use text")
        return VarianceOverSamples([over.sample], sympy.sympify(value, strict=True), (), over.size)


class Cov(SealingFunction):
    """``Cov(f(x), g(x))``: the covariance over each instance inside it."""

    name = "Cov"


class ind(SealingFunction):
    """``ind(a < b)``: 1 where the condition holds, and 0 elsewhere."""

    name = "ind"
    is_real = True


class Sum(sympy.Sum):
    """SymPy's ``Sum``, except that a ``Piecewise`` inside it stays where it is written.

    The limit ``(x, S)`` runs over a sample.
    """

    def __new__(cls, function: object, *limits: Any, **assumptions: object) -> sympy.Expr:
        if any(map(is_over_members, limits)):
            return looped(Total, function, limits)
        return super().__new__(cls, sealed(sympy.sympify(function)), *limits, **assumptions)
