"""The elaborator's work on the declared functions of numbers."""

from theorems.kernel.terms import Sort, Unknown
from theorems.language.classes import Elaborate
from theorems.language.errors import Place
from theorems.language.measure import Measured, measured, require_sort
from theorems.language.scope import Role, Roles, Scope
from theorems.language.syntax import Call


class Unknowns:
    def __init__(self, elaborate: Elaborate, roles: Roles, declared: frozenset[str]) -> None:
        self._elaborate, self._roles, self._declared = elaborate, roles, declared
        self.arities: dict[str, int] = {}  # Of those that have been called.

    def __contains__(self, name: str) -> bool:
        return name in self._declared

    def value(self, name: str, call: Call, scope: Scope, depth: int) -> Measured:
        place, how_many = scope.place_of(call), len(call.arguments)
        if call.subscripts or call.keywords or not how_many:
            raise place.error(f"{name} takes numbers alone, by position; write {name}(a)")
        self._roles.plays(name, Role.UNKNOWN, place)
        self._require_arity(name, how_many, place)
        operands = [self._elaborate(tree, scope, depth + 1, None) for tree in call.arguments]
        for operand, tree in zip(operands, call.arguments, strict=True):
            require_sort(operand, Sort.NUMBER, scope.place_of(tree))
        return measured(Unknown(name, *(each.term for each in operands)), operands, place)

    def _require_arity(self, name: str, how_many: int, place: Place) -> None:
        if (at_first := self.arities.setdefault(name, how_many)) != how_many:
            raise place.error(
                f"{name} has {how_many} argument(s) here but {at_first} at "
                f"{self._roles[name].place}; a let can fix the others, as in g(v) = loss(1, v)"
            )
