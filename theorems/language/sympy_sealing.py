"""Hides a ``Piecewise`` from SymPy's ``piecewise_fold``, and from little else.

The constructors of ``Sum`` and ``Piecewise`` call that function. It turns ``g(a if c else b)`` into
``g(a) if c else g(b)`` for every ``g``, also one that binds a name in ``c`` or guards ``c``. It has
no hook, and finds a ``Piecewise`` through ``args``. So a sealed formula keeps it out of ``args``.
"""

from collections.abc import Callable, Iterator
from typing import Any

import sympy
from sympy.functions.elementary.piecewise import ExprCondPair
from sympy.logic.boolalg import Boolean
from sympy.printing.printer import Printer


def sealed(formula: sympy.Basic) -> sympy.Basic:
    """The number or condition, in a form in which SymPy sees no ``Piecewise``."""
    if not any(isinstance(node, sympy.Piecewise) for node in nodes(formula)):
        return formula
    kind = SealedNumber if isinstance(formula, sympy.Expr) else SealedCondition
    return kind(Hidden(formula), *_open_parts(formula))


def nodes(
    formula: sympy.Basic, enters: Callable[[sympy.Basic], bool] = lambda _: True
) -> Iterator[sympy.Basic]:
    """The formula and the parts of those nodes that it ``enters``, each once however shared."""
    pending, seen = [formula], set()
    while pending:
        node = pending.pop()
        if isinstance(node, sympy.Basic) and node not in seen:
            seen.add(node)
            yield node
            if enters(node):
                pending += reversed(node.args)


class Hidden(sympy.Atom):
    """A formula that SymPy takes for a leaf."""

    def __new__(cls, formula: sympy.Basic) -> "Hidden":
        leaf: Hidden = super().__new__(cls)
        leaf.formula = formula
        return leaf

    def __getnewargs__(self) -> tuple[sympy.Basic]:
        return (self.formula,)

    def _hashable_content(self) -> tuple[sympy.Basic]:
        return (self.formula,)

    def sort_key(self, order: str | None = None) -> Any:
        return self.formula.sort_key(order)


class Sealed(sympy.Basic):
    """Its arguments: the hidden formula, and then its largest parts that hold no ``Piecewise``.

    Through those parts, ``has``, ``atoms``, ``replace`` and ``xreplace`` still reach the formula.
    """

    def __new__(cls, hidden: Hidden, *parts: sympy.Basic) -> sympy.Basic:
        pairs = zip(_open_parts(hidden.formula), parts, strict=True)
        if changes := {old: new for old, new in pairs if old != new}:
            return sealed(_rebuilt(hidden.formula, changes))
        return super().__new__(cls, hidden, *parts)

    @property
    def formula(self) -> sympy.Basic:
        return self.args[0].formula

    @property
    def free_symbols(self) -> set[sympy.Basic]:
        return set(self.formula.free_symbols)

    def sort_key(self, order: str | None = None) -> Any:
        return self.formula.sort_key(order)

    def _eval_subs(self, old: sympy.Basic, new: sympy.Basic) -> sympy.Basic:
        return sealed(self.formula.subs(old, new))

    def _sympystr(self, printer: Printer) -> Any:
        return printer._print(self.formula)

    _latex = _pretty = _sympyrepr = _sympystr


class SealedNumber(Sealed, sympy.Expr):
    is_commutative = True
    is_number = False


class SealedCondition(Sealed, Boolean):
    pass


def _open_parts(formula: sympy.Basic) -> list[sympy.Basic]:
    """The largest parts that hold no ``Piecewise``, in an order that the formula decides."""
    known: dict[sympy.Basic, bool] = {}

    def is_closed(node: sympy.Basic) -> bool:
        if node not in known:
            known[node] = isinstance(node, ExprCondPair) or any(map(is_closed, node.args))
        return known[node]

    return [node for node in nodes(formula, is_closed) if not is_closed(node)]


def _rebuilt(formula: sympy.Basic, changes: dict[sympy.Basic, sympy.Basic]) -> sympy.Basic:
    """Each open part is replaced as a whole, and never inside another one that stays."""
    return formula.xreplace({part: changes.get(part, part) for part in _open_parts(formula)})
