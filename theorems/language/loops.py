"""The elaborator's work on loops: over the classes, the real numbers and the instances."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from theorems.kernel.binding import instance, over, quantified
from theorems.kernel.terms import REDUCTIONS, ZERO, Sort, Term, Variable, names_in
from theorems.language.classes import Classes, Elaborate
from theorems.language.measure import Measured, combine, require_sort
from theorems.language.scope import Role, Roles, Scope
from theorems.language.syntax import Loop, Reduction, Syntax


class Loops:
    def __init__(
        self, elaborate: Elaborate, roles: Roles, classes: Classes, numbers: Iterator[int]
    ) -> None:
        """The ``numbers`` tell binders apart."""
        self._elaborate, self._roles, self._classes = elaborate, roles, classes
        self._numbers = numbers
        self.idle: list[Loop] = []  # The quantifiers whose bodies do not use their variables.

    def reduction(self, tree: Reduction, scope: Scope, depth: int) -> Measured:
        definition = scope.definitions.get(tree.name)
        if tree.name in scope.arguments or (definition and definition.parameters):
            raise tree.place.error(f"your own {tree.name} takes no loop; rename it")
        return self._looped(tree, tree.loops, scope, depth)

    def _looped(self, tree: Reduction, loops: Sequence[Loop], scope: Scope, depth: int) -> Measured:
        """Each loop is a reduction of its own, and each ``if`` guards what follows it."""
        if not loops:
            return self._of_sort(tree.body, REDUCTIONS[tree.name], scope, depth)
        loop = loops[0]
        if loop.conditions and tree.name in ("max", "min"):
            raise loop.place.error(
                f"{tree.name} takes no 'if', as no class might be left; write a if c else b"
            )
        variable, inner = self.entered(loop, scope, depth)
        conditions = [self._of_sort(c, Sort.CONDITION, inner, depth) for c in loop.conditions]
        body = self._looped(tree, loops[1:], inner, depth + 1)
        for condition in reversed(conditions):
            if tree.name == "sum":
                body = combine("if", [condition, body, Measured(ZERO)], loop.place)
            else:
                guard = "implies" if tree.name == "all" else "and"
                body = combine(guard, [condition, body], loop.place)
        if loop.count:
            return _around(body, over(tree.name, variable, body.term))
        if not scope.call_place and variable.name not in names_in([body.term]):
            self.idle.append(loop)
        return _around(body, quantified(tree.name, [variable], body.term))

    def entered(self, loop: Loop, scope: Scope, depth: int) -> tuple[Variable, Scope]:
        """The loop's variable, and the scope of what stands in the loop."""
        name = loop.variable.name
        word = "reals" if loop.over_reals else "instances"
        if not loop.count and (word in scope.definitions or word in scope.arguments):
            raise loop.place.error(
                f"{word} reads two ways, as all of them and as your own {word}; rename yours, and "
                "narrow a loop with 'if'"
            )
        if loop.count:
            variable = self._classes.variable(name, self._classes.count(loop.count, scope, depth))
        elif loop.over_reals:
            variable = Variable(f"{name}#{next(self._numbers)}")
        else:
            return self._entered_over_instances(loop, scope)
        arguments = {**scope.arguments, name: Measured(variable)}
        return variable, replace(scope, arguments=arguments, loops=scope.loops | {name})

    def _entered_over_instances(self, loop: Loop, scope: Scope) -> tuple[Variable, Scope]:
        """As with an ``E``, a let that is named inside the loop is read in place."""
        name, number = loop.variable.name, next(self._numbers)
        if name in scope.definitions:
            raise loop.place.error(
                f"{name} is a let, and cannot be an instance; rename one of them"
            )
        self._roles.plays(name, Role.INSTANCE, loop.place)
        inner = replace(
            scope,
            arguments={other: each for other, each in scope.arguments.items() if other != name},
            loops=scope.loops - {name},
            quantifiers=frozenset({**dict(scope.quantifiers), name: number}.items()),
        )
        return instance(inner.passing(name, loop.place).as_instance), inner

    def _of_sort(self, tree: Syntax, sort: Sort, scope: Scope, depth: int) -> Measured:
        found = self._elaborate(tree, scope, depth + 1, sort)
        require_sort(found, sort, scope.place_of(tree))
        return found


def _around(body: Measured, binder: Term) -> Measured:
    return Measured(binder, body.size + 1, body.depth + 1, body.exponent)
