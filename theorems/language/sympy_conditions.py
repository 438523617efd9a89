"""The conditions that SymPy has no class for. It can join them, and cannot simplify them."""

from typing import ClassVar

import sympy
from sympy.core.symbol import Str
from sympy.logic.boolalg import Boolean
from sympy.printing.latex import LatexPrinter

from theorems.language.sympy_loops import Looping, Samples
from theorems.language.sympy_scoping import Binder, listed_symbols, require_condition


class OpaqueCondition(Boolean):
    """A condition whose arguments are not its logical parts."""

    @property
    def binary_symbols(self) -> set[sympy.Symbol]:
        # By default a symbol among the arguments is a truth value, and ITE(Eq(t, 0), ...) drops a
        # branch because a truth value is never 0.
        return set()

    def as_set(self) -> sympy.Set:
        # Piecewise asks this of a condition, and goes on without it after this error alone.
        raise NotImplementedError(f"{self} has no solution set")


class Quantifier(Binder, OpaqueCondition):
    """It has one variable."""

    reduction: ClassVar[str]
    over: ClassVar[str]

    def _sympystr(self, printer: sympy.StrPrinter) -> str:
        variable, condition = map(printer.doprint, (*self.bound_symbols, self.body))
        return f"{self.reduction}({condition} for {variable} in {self.over})"

    def _latex(self, printer: LatexPrinter) -> str:
        variable, condition = map(printer._print, (*self.bound_symbols, self.body))
        sign = r"\forall" if self.reduction == "all" else r"\exists"
        among = r" \in \mathbb{R}" if self.over == "reals" else ""
        return rf"\left({sign} {variable}{among}\colon {condition}\right)"


class AllReals(Quantifier):
    reduction, over = "all", "reals"


class AnyReal(Quantifier):
    reduction, over = "any", "reals"


class AllInstances(Quantifier):
    reduction, over = "all", "instances"


class AnyInstance(Quantifier):
    reduction, over = "any", "instances"


class AllSamples(Looping, OpaqueCondition):
    word, is_over_samples = "all", True


class AnySample(Looping, OpaqueCondition):
    word, is_over_samples = "any", True


class AllMembers(Looping, OpaqueCondition):
    word = "all"


class AnyMember(Looping, OpaqueCondition):
    word = "any"


QUANTIFIERS = {
    (kind.reduction, kind.over): kind for kind in (AllReals, AnyReal, AllInstances, AnyInstance)
}


class Property(OpaqueCondition):
    """Its arguments: a word such as "convex", the function at ``POINT``, and any numbers."""

    @property
    def free_symbols(self) -> set[sympy.Basic]:
        return super().free_symbols - {POINT}

    def _latex(self, printer: LatexPrinter) -> str:
        word, value, *numbers = self.args
        inside = ", ".join(map(printer._print, [value.func, *numbers]))
        return rf"\operatorname{{{word}}}\left({inside}\right)"

    def _sympystr(self, printer: sympy.StrPrinter) -> str:
        word, value, *numbers = self.args
        return f"{word}({', '.join([value.func.__name__, *map(printer.doprint, numbers)])})"


# A function is no SymPy expression until it is applied, so it is kept as its value here.
POINT = sympy.Dummy("point")


def quantifier(reduction: str, variables: object, condition: object, over: object) -> Boolean:
    is_in_a_sample = isinstance(over, sympy.IndexedBase)
    if not is_in_a_sample and over not in ("reals", "instances"):
        raise ValueError(f"over must be 'reals' or 'instances', got {over!r}; or pass a sample")
    require_condition(condition)
    of_samples, of_members = (
        (AllSamples, AllMembers) if reduction == "all" else (AnySample, AnyMember)
    )
    for each in reversed(listed_symbols(variables, "variables", Samples)):
        if isinstance(each, Samples):
            condition = of_samples([each.sample], condition, (), each.size)
        elif is_in_a_sample:
            condition = of_members([each], condition, (), over)
        else:
            condition = QUANTIFIERS[reduction, str(over)]([each], condition)
    return condition


def property_of(word: str, function: object, *numbers: object) -> Boolean:
    if not isinstance(function, sympy.FunctionClass) or 1 not in function.nargs:
        raise TypeError(
            f"{word} takes a function of one number, such as Function('phi'), got {function!r}; "
            "for a formula, give it a let such as g(v) = phi(-v), and pass Function('g')"
        )
    # Strict, because SymPy would otherwise run a string as code.
    constants = (sympy.sympify(number, strict=True) for number in numbers)
    return Property(Str(word), function(POINT), *constants)
