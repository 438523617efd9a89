"""The conditions that SymPy has no class for. It can join them, and cannot simplify them."""

import sympy
from sympy.core.symbol import Str
from sympy.logic.boolalg import Boolean
from sympy.printing.latex import LatexPrinter

from theorems.language.sympy_sealing import sealed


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


class Quantifier(OpaqueCondition):
    """Its arguments: "all" or "any", "reals" or "instances", the variable and the condition."""

    def __new__(
        cls, reduction: Str, over: Str, variable: sympy.Symbol, condition: Boolean
    ) -> Boolean:
        return super().__new__(cls, reduction, over, variable, sealed(condition))

    @property
    def bound_symbols(self) -> list[sympy.Symbol]:
        return [self.args[2]]

    @property
    def free_symbols(self) -> set[sympy.Basic]:
        return self.args[3].free_symbols - {self.args[2]}

    def _eval_subs(self, old: sympy.Basic, new: sympy.Basic) -> "Quantifier | None":
        variable = self.args[2]
        if variable in old.free_symbols:
            return self
        if variable in new.free_symbols and self.args[3].has(old):
            raise ValueError(f"{new} would be captured by the bound {variable}; rename one of them")
        return None

    def _sympystr(self, printer: sympy.StrPrinter) -> str:
        reduction, over, variable, condition = map(printer.doprint, self.args)
        return f"{reduction}({condition} for {variable} in {over})"

    def _latex(self, printer: LatexPrinter) -> str:
        reduction, over, variable, condition = self.args
        sign = r"\forall" if reduction.name == "all" else r"\exists"
        among = r" \in \mathbb{R}" if over.name == "reals" else ""
        inside = rf"{sign} {printer._print(variable)}{among}\colon {printer._print(condition)}"
        return rf"\left({inside}\right)"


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


def quantifier(reduction: str, variables: object, condition: object, over: str) -> Boolean:
    if over not in ("reals", "instances"):
        raise ValueError(f"over must be 'reals' or 'instances', got {over!r}")
    if not isinstance(condition, Boolean):
        remedy = "; write Eq(a, b) for a == b" if isinstance(condition, bool) else ""
        raise TypeError(
            f"condition must be one of SymPy's, such as t > 0, got {condition!r}{remedy}"
        )
    symbols = list(variables) if isinstance(variables, list | tuple) else [variables]
    if not symbols or not all(isinstance(each, sympy.Symbol) for each in symbols):
        raise TypeError(f"variables must be a Symbol or a list of them, got {variables!r}")
    for symbol in reversed(symbols):
        condition = Quantifier(Str(reduction), Str(over), symbol, condition)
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
