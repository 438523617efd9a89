"""Binders with a range: the classes of a count, the members of a sample, or all samples.

None is one of SymPy's own, so SymPy neither evaluates it nor moves anything out of it.
"""

from dataclasses import dataclass
from typing import ClassVar

import sympy
from sympy.printing.latex import LatexPrinter

from theorems.language.sympy_scoping import Binder


@dataclass(frozen=True)
class Samples:
    """``for sample in samples(size)``."""

    sample: sympy.Symbol
    size: sympy.Expr


def samples(sample: sympy.IndexedBase, size: sympy.Expr | int) -> Samples:
    """``for S in samples(n)``, as the ``over`` of an average or the variable of a quantifier.

    ``S`` is an ``IndexedBase``, and ``S[i]`` one of its instances.
    """
    if not isinstance(sample, sympy.IndexedBase):
        raise TypeError(f"a sample must be an IndexedBase, got {sample!r}; write IndexedBase('S')")
    if sample.shape is not None or {*sample.assumptions0} - {"commutative"}:
        raise ValueError(f"the sample {sample} has a shape or an assumption; declare neither")
    # Strict, because SymPy would otherwise run a string as code.
    return Samples(sample.label, sympy.sympify(size, strict=True))


class Looping(Binder):
    """It has one variable. Its range is a count, a sample, or the size of the samples."""

    word: ClassVar[str]
    is_over_samples: ClassVar[bool] = False

    @property
    def range(self) -> sympy.Basic:
        return self.args[3]

    def _sympystr(self, printer: sympy.StrPrinter) -> str:
        variable, body, among = map(printer.doprint, (*self.bound_symbols, self.body, self.range))
        if not isinstance(self.range, sympy.IndexedBase):
            among = f"{'samples' if self.is_over_samples else 'range'}({among})"
        return f"{self.word}({body} for {variable} in {among})"

    def _latex(self, printer: LatexPrinter) -> str:
        variable, body, among = map(printer._print, (*self.bound_symbols, self.body, self.range))
        if isinstance(self.range, sympy.IndexedBase):
            below = rf"{variable} \in {among}"
        else:
            below = (
                rf"{variable} \sim D^{{{among}}}"
                if self.is_over_samples
                else f"{variable} < {among}"
            )
        return rf"\operatorname{{{self.word}}}_{{{below}}}{{\left({body} \right)}}"


class LoopingNumber(Looping, sympy.Expr):
    is_commutative = True
    is_number = False


class MeanOverSamples(LoopingNumber):
    word, is_over_samples = "E", True


class ChanceOverSamples(LoopingNumber):
    word, is_over_samples = "P", True


class VarianceOverSamples(LoopingNumber):
    word, is_over_samples = "Var", True


class Total(LoopingNumber):
    word = "sum"


class Mean(LoopingNumber):
    word = "mean"


class Multiple(LoopingNumber):
    word = "prod"


def looped(kind: type[LoopingNumber], value: object, limits: tuple[object, ...]) -> sympy.Expr:
    """The first limit is the innermost, as in SymPy's ``Sum``."""
    if not limits:
        raise TypeError(f"{kind.word} needs a limit, such as (k, 0, K - 1) or (x, S)")
    result = sympy.sympify(value, strict=True)
    for variable, among in map(read_limit, limits):
        result = kind([variable], result, (), among)
    return result


def is_over_members(limit: object) -> bool:
    is_a_pair = isinstance(limit, tuple | list | sympy.Tuple) and len(limit) == 2
    return is_a_pair and isinstance(limit[1], sympy.IndexedBase)  # type: ignore[index]


def read_limit(limit: object) -> tuple[sympy.Basic, sympy.Basic]:
    """The variable, and its count or its sample."""
    if isinstance(limit, sympy.Idx) and limit.lower is not None:
        limit = (limit, limit.lower, limit.upper)
    match tuple(limit) if isinstance(limit, tuple | list | sympy.Tuple) else ():
        case (sympy.Symbol() as variable, sympy.IndexedBase() as sample):
            return variable, sample
        case (sympy.Symbol() | sympy.Idx() as variable, 0, last):
            return variable, sympy.sympify(last, strict=True) + 1
    raise TypeError(
        f"a limit runs over all classes or over a sample, got {limit!r}; write (k, 0, K - 1), or "
        "(x, S) with S = IndexedBase('S')"
    )


def mean(value: sympy.Expr, *limits: object) -> sympy.Expr:
    """``mean(value for x in S)`` for the limit ``(x, S)``. ``(k, 0, K - 1)`` runs over classes."""
    return looped(Mean, value, limits)


def Product(value: sympy.Expr, *limits: object) -> sympy.Expr:
    """``prod(value for ...)``, with limits as for `mean`. Unlike SymPy's, it stays as written."""
    return looped(Multiple, value, limits)
