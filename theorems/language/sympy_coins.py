"""``chance`` and ``choice`` in SymPy, where equal expressions are one and the same.

Each call is a coin of its own, so each has a serial number. A coin that stands in two places is
refused: text has no spelling for it, and the reader would look at only the first for where the
coin is reached.
"""

from collections import Counter

import sympy
from sympy.core.symbol import Str
from sympy.printing.latex import LatexPrinter

from theorems.language.errors import Place, quote
from theorems.language.sympy_conditions import OpaqueCondition
from theorems.language.sympy_loops import LoopingNumber, read_limit
from theorems.language.sympy_sealing import sealed
from theorems.language.syntax import Syntax


class Chance(OpaqueCondition):
    """Its arguments: its serial number, and its chance."""

    def __new__(cls, serial: Str, probability: sympy.Basic) -> "Chance":
        coin: Chance = sympy.Basic.__new__(cls, serial, sealed(probability))
        return coin

    def _sympystr(self, printer: sympy.StrPrinter) -> str:
        return f"chance({printer.doprint(self.args[1])})"

    def _latex(self, printer: LatexPrinter) -> str:
        return rf"\operatorname{{chance}}\left({printer._print(self.args[1])}\right)"


class Choice(LoopingNumber):
    """Its last argument is its serial number."""

    word = "choice"


def chance(probability: sympy.Expr | float) -> Chance:
    """The condition that a coin comes up, for use in a draw. Each call makes a new coin."""
    # Strict, because SymPy would otherwise run a string as code.
    return Chance(_serial(), sympy.sympify(probability, strict=True))


def choice(probability: sympy.Expr | float, limit: object) -> sympy.Expr:
    """A random class k, for use in a draw, with the limit ``(k, 0, K - 1)``. Each call is new."""
    variable, count = read_limit(limit)
    return Choice([variable], sympy.sympify(probability, strict=True), (), count, _serial())


def _serial() -> Str:
    """Later ones sort later, as text too."""
    return Str(f"{sympy.Dummy().dummy_index:020}")


class Coins:
    """Those of one claim."""

    def __init__(self) -> None:
        self._in_formula: dict[int, tuple[Syntax, Chance | Choice]] = {}  # By the id of the tree.
        self._used: set[Str] = set()

    def add(self, coin: Chance | Choice, tree: Syntax) -> Syntax:
        self._in_formula[id(tree)] = tree, coin
        return tree

    def refuse_repeats(self, formula: Syntax, place: Place) -> None:
        """In the formula that has just been converted, or between it and an earlier one."""
        if not self._in_formula:
            return
        coins, self._in_formula = self._in_formula, {}
        known: dict[int, Counter[int]] = {}

        def uses(tree: Syntax) -> Counter[int]:
            if id(tree) not in known:
                own = Counter([id(tree)] if id(tree) in coins else [])
                known[id(tree)] = sum(map(uses, tree.children), own)
            return known[id(tree)]

        for key, times in uses(formula).items():
            _, coin = coins[key]
            serial = coin.args[0 if isinstance(coin, Chance) else -1]
            if times > 1 or serial in self._used:
                raise place.error(
                    f"{quote(str(coin))} stands in two places, where you or SymPy put it, and "
                    "reads as one coin or as two; for two, call it twice, and for one, give it a "
                    'draw of its own, such as "flip(x)": "ind(chance(p))"'
                )
            self._used.add(serial)
