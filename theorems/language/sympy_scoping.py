"""What a quantifier and an average share in SymPy: variables that no substitution can reach."""

from collections.abc import Sequence
from typing import Any, Self

import sympy
from sympy.logic.boolalg import Boolean

from theorems.language.sympy_sealing import sealed


class Binder(sympy.Basic):
    """Its arguments: the variables, the body, the body's other symbols, and what is outside it.

    ``xreplace`` and a simultaneous ``subs`` ignore binders. They also rewrite the third argument,
    which then shows that a symbol has been captured.
    """

    def __new__(
        cls,
        variables: Sequence[Any],
        body: sympy.Basic,
        free: Sequence[Any] = (),
        *outside: sympy.Basic,
    ) -> Self:
        for each in free:
            _refuse_capture(each, variables)
        others = (each for each in body.free_symbols if isinstance(each, sympy.Symbol))
        # SymPy hides a part of the body behind a Dummy for a while, and puts it back by xreplace.
        watched = {each for each in others if each in free or not isinstance(each, sympy.Dummy)}
        free = sorted(watched.difference(variables), key=sympy.default_sort_key)
        own = (sympy.Tuple(*variables), sealed(body), sympy.Tuple(*free))
        return super().__new__(cls, *own, *map(sealed, outside))

    @property
    def bound_symbols(self) -> list[sympy.Symbol]:
        return list(self.args[0])

    @property
    def body(self) -> sympy.Basic:
        return self.args[1]

    @property
    def free_symbols(self) -> set[sympy.Basic]:
        """SymPy counts an entry such as ``p[h(x)]`` among them."""
        bound = set(self.bound_symbols)
        inside = {each for each in self.body.free_symbols if bound.isdisjoint(each.free_symbols)}
        return inside.union(*(each.free_symbols for each in self.args[3:]))

    def _eval_subs(self, old: sympy.Basic, new: sympy.Basic) -> Self:
        if not old.free_symbols.isdisjoint(self.bound_symbols):
            return self
        body, *outside = (each.subs(old, new) for each in (self.body, *self.args[3:]))
        entered = [] if body == self.body else [new, *new.free_symbols]
        if not entered and tuple(outside) == self.args[3:]:
            return self
        return type(self)(self.bound_symbols, body, [*entered, *self.args[2]], *outside)


def _refuse_capture(new: sympy.Basic, variables: Sequence[sympy.Symbol]) -> None:
    for variable in filter(new.free_symbols.__contains__, variables):
        raise ValueError(f"{new} would be captured by the bound {variable}; rename one of them")


def listed_symbols(variables: object, argument: str, *others: type) -> list[Any]:
    symbols = list(variables) if isinstance(variables, list | tuple) else [variables]
    if not symbols or not all(isinstance(each, (sympy.Symbol, *others)) for each in symbols):
        is_a_sample = any(isinstance(each, sympy.IndexedBase) for each in symbols)
        remedy = "; for a sample, write samples(S, n)" * is_a_sample
        raise TypeError(f"{argument} must be a Symbol or a list of them, got {variables!r}{remedy}")
    return symbols


def require_condition(condition: object) -> None:
    if not isinstance(condition, Boolean):
        remedy = "; write Eq(a, b) for a == b" if isinstance(condition, bool) else ""
        raise TypeError(
            f"condition must be one of SymPy's, such as t > 0, got {condition!r}{remedy}"
        )
