"""What is declared of SymPy's symbols. SymPy may have used it, so it must hold in the claim."""

from collections.abc import Collection, Mapping
from fractions import Fraction
from typing import NamedTuple

import sympy

from theorems.kernel.terms import SIGNS, Sort
from theorems.language.definitions import Definition
from theorems.language.errors import Place
from theorems.language.printer import text
from theorems.language.sorts import Member, Position, Sorts
from theorems.language.sympy_signs import everywhere, loops_over
from theorems.language.syntax import (
    Call,
    Literal,
    Name,
    Operator,
    Reduction,
    Syntax,
    names_in,
)

SIGN_NAMES = {-1: "negative", 0: "zero", 1: "positive"}
# What SymPy knows of a symbol that may be any real number, or any of one sign.
OF_ANY_REAL: dict[str, bool | None] = {
    **dict.fromkeys(["real", "finite", "commutative"], True),
    **dict.fromkeys(["integer", "even", "odd", "rational", "irrational"]),
    **dict.fromkeys(["algebraic", "transcendental"]),
}
OF_ANY_WHOLE = {"even": None, "odd": None, "prime": None, "composite": None}


class DeclaredRange(NamedTuple):
    """A free class or the subscript of a let, and the count that its ``Idx`` declares."""

    member: Member
    size: str


class Assumptions:
    """Those of one claim."""

    def __init__(self, words: Collection[str]) -> None:
        """The built-in ``words`` take numbers, and no subscript."""
        self._words = words
        self._assumed: dict[Operator, None] = {}
        self._signed_functions: dict[str, tuple[str, Place]] = {}  # How each compares with 0.
        self._signs: dict[tuple[type, str], str] = {}
        self._whole: dict[str, Place] = {}  # The names that are declared to be whole numbers.
        self._ranges: dict[tuple[str, Place], DeclaredRange] = {}

    def sign_of(self, node: sympy.Basic, written: Name | Call, place: Place) -> str:
        """Its declared sign, which is the same wherever the name stands."""
        name = written.name
        op = declared_sign(node, name, place)
        if _is_whole(node):
            self._whole.setdefault(name, place)
        if self._signs.setdefault((type(written), name), op) != op:
            raise place.error(f"two different SymPy functions are named {name!r}; use one")
        return op

    def add(self, sign: Operator) -> None:
        self._assumed[sign] = None

    def add_everywhere(self, function: str, op: str, place: Place) -> None:
        self._signed_functions[function] = op, place

    def add_range(self, name: str, count: str, place: Place) -> None:
        self._ranges[name, place] = DeclaredRange(name, count)

    def hypotheses(
        self, takes: Mapping[str, tuple[Sort, ...]], lets: Collection[str], sorts: Sorts
    ) -> list[Syntax]:
        """The declared signs. That of a function of numbers holds at all of them."""
        taken = {*lets, *(name for _, name in self._signs)}
        found = list(everywhere(self._assumed, {*lets, *self._words}, taken, sorts))
        for name, (op, place) in self._signed_functions.items():
            loops = tuple(loops_over(name, takes.get(name, ()), taken, sorts))
            value = Call(name, tuple(loop.variable for loop in loops))
            if loops:
                found.append(Reduction("all", compared_with_0(op, value, place), loops))
        return found

    @property
    def signed_names(self) -> set[str]:
        return {*(names_in(each)[0] for each in self._assumed), *self._signed_functions}

    def refuse_on_parameters(self, definition: Definition, place: Place) -> None:
        """A parameter stands for any argument, so a sign that SymPy has relied on may not hold."""
        if names := self.signed_names.intersection(
            definition.parameters, names_in(definition.body)
        ):
            raise place.error(f"the parameter {min(names)} has a declared sign; use real=True")
        # A subscript is a class, so it may be declared whole.
        for number, name in enumerate(definition.parameters[: definition.left.subscripts]):
            if declared := self._ranges.get((name, place)):
                position = Position(definition.name, number)
                self._ranges[name, place] = declared._replace(member=position)
            if self._whole.get(name) == place:
                del self._whole[name]

    def require_whole_numbers(self, sorts: Sorts) -> None:
        """SymPy may have relied on a symbol's being whole, which only a class or a count is."""
        counts = {text(count) for count in (*sorts.counts.values(), *sorts.fixed)}
        for name, place in self._whole.items():
            if name not in sorts.counts and name not in counts:
                problem = f"{name} has integer=True, but claims range over the real numbers"
                raise place.error(f"{problem}; declare only real=True or a sign")
        fixed = {text(name): text(size) for name, size in sorts.fixed.items()}
        for (name, place), (member, count) in self._ranges.items():
            if isinstance(member, Position) and member not in sorts.counts:
                continue  # No statement uses the let.
            if member not in sorts.counts or text(sorts.counts[member]) != fixed.get(count, count):
                raise place.error(
                    f"{name} is declared in range({count}), which the claim does not give it; "
                    f"write Idx({name!r}), or sum over that range where {name} is a subscript"
                )


def declared_sign(node: sympy.Basic, name: str, place: Place, *, may_be_whole: bool = True) -> str:
    """How it is declared to compare with 0, if at all. Any other assumption is refused."""
    is_whole = may_be_whole and _is_whole(node)
    for fact, usual in (OF_ANY_WHOLE if is_whole else OF_ANY_REAL).items():
        declared = getattr(node, f"is_{fact}")
        if declared not in (None, usual) and not node.is_zero:
            problem = f"{name} has {fact}={declared}, but claims range over the real numbers"
            raise place.error(f"{problem}; declare only real=True or a sign")
    signs = {s for s, word in SIGN_NAMES.items() if getattr(node, f"is_{word}") is not False}
    return next((op for op in SIGNS if SIGNS[op] == signs), "")


def compared_with_0(op: str, value: Syntax, place: Place) -> Operator:
    return Operator(op, (value, Literal(Fraction(0))), place=place)


def _is_whole(node: sympy.Basic) -> bool:
    return bool(isinstance(node, sympy.Symbol) and node.is_integer and not node.is_zero)
