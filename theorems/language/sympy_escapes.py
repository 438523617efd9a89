"""Refuses a ``Piecewise`` whose condition SymPy may have moved out of what bound a name in it.

The binders of ``theorems.notation`` are sealed against that. SymPy's own ``Sum``, a user's
``Function`` that is named as an average, and a let that averages its argument are not. What SymPy
makes of those could also have been written directly, so it is refused by its shape.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import sympy
from sympy.core.function import AppliedUndef

from theorems.language.averages import AVERAGES
from theorems.language.definitions import Definition, used_by
from theorems.language.errors import Place
from theorems.language.names import canonical_name
from theorems.language.parser import BUILT_IN
from theorems.language.sorts import Sorts
from theorems.language.sympy_binders import SealingFunction, Sum
from theorems.language.sympy_scoping import Binder
from theorems.language.sympy_sealing import Sealed, nodes
from theorems.language.syntax import Call, Name, Operator, Reduction, Syntax, parts
from theorems.language.vocabulary import VOCABULARY

USE_OUR_SUM = "take Sum from theorems.notation, which SymPy leaves as written"


class Fold(NamedTuple):
    """A ``Piecewise`` or SymPy's own ``Sum``, with the conditions that it holds itself."""

    node: sympy.Basic
    conditions: Sequence[Syntax] = ()


@dataclass
class Folds:
    """The places in one formula at which SymPy may have moved a condition."""

    place: Place
    parameters: frozenset[str] = frozenset()
    found: list[Fold] = field(default_factory=list)

    def refuse_escapes(self, tree: Syntax, lets: Mapping[str, Definition], sorts: Sorts) -> None:
        """The ``tree`` is the whole formula."""
        for node, conditions in self.found:
            unsealed = [each for each in nodes(node, _is_open) if _is_open(each)]
            sums = [each for each in unsealed if isinstance(each, sympy.Sum) and each != node]
            self._refuse_summed_classes(sums, conditions)
            self._refuse_idle_sums(sums)
            self._refuse_averaged_instances(unsealed, conditions, lets, sorts)
        self._refuse_stray_classes(tree, sorts)

    def _refuse_summed_classes(
        self, sums: Sequence[sympy.Sum], conditions: Sequence[Syntax]
    ) -> None:
        summed = {canonical_name(variable.name) for each in sums for variable in each.variables}
        if names := summed & _free_names(conditions):
            raise self.place.error(
                f"{min(names)} is in the condition of a Piecewise, and a Sum inside that runs over "
                f"{min(names)}, so SymPy may have moved the condition out of the Sum; {USE_OUR_SUM}"
            )

    def _refuse_idle_sums(self, sums: Sequence[sympy.Sum]) -> None:
        """Where the branches of a moved condition come out equal, SymPy drops the condition."""
        for each in sums:
            if idle := set(each.variables).difference(nodes(each.function)):
                raise self.place.error(
                    f"an inner Sum does not use its variable {min(map(str, idle))}, so SymPy may "
                    f"have taken a condition out of it; {USE_OUR_SUM}"
                )

    def _refuse_averaged_instances(
        self,
        unsealed: Sequence[sympy.Basic],
        conditions: Sequence[Syntax],
        lets: Mapping[str, Definition],
        sorts: Sorts,
    ) -> None:
        calls = [each for each in unsealed if isinstance(each, AppliedUndef)]
        called = {canonical_name(each.func.__name__) for each in calls}
        built_in = called.intersection(AVERAGES) - {*lets, *self.parameters, *sorts.functions}
        for name in sorted(built_in - {"P"}):
            raise self.place.error(
                f"SymPy moves conditions out of a Function({name!r}) that stands in a Sum or a "
                f"Piecewise; take {name} from theorems.notation"
            )
        if not self._may_hold_an_instance(conditions, lets, sorts):
            return
        if "P" in built_in and any(map(_is_a_probability, calls)):
            raise self.place.error(
                "a Piecewise has an instance in its condition and holds a Function('P'), so SymPy "
                "may have moved the condition out of that; take P from theorems.notation"
            )
        if averaging := _averaging_lets(lets):
            # A parameter may be passed any of them.
            for name in sorted(called & {*averaging, *self.parameters}):
                raise self.place.error(
                    f"a Piecewise has an instance in its condition and holds {name}, which may "
                    "average its argument, so SymPy may have moved the condition out of that; "
                    "give the Piecewise or the call a let of its own, or use text"
                )

    def _may_hold_an_instance(
        self, conditions: Sequence[Syntax], lets: Mapping[str, Definition], sorts: Sorts
    ) -> bool:
        """Whether one stands outside every average, in them or in a let that they name."""
        of_numbers = {*BUILT_IN, *VOCABULARY, *sorts.functions}
        own = {*lets, *self.parameters, *sorts.functions}
        pending, seen = list(conditions), set()
        while pending:
            part = pending.pop()
            if id(part) in seen or _is_average(part, own):
                continue
            seen.add(id(part))
            pending += part.children
            if not isinstance(part, Name | Call):
                continue
            if part.name in self.parameters:
                return True
            if part.name in lets:
                pending.append(lets[part.name].body)
            elif isinstance(part, Call) and part.arguments and part.name not in of_numbers:
                return True
        return False

    def _refuse_stray_classes(self, tree: Syntax, sorts: Sorts) -> None:
        """SymPy drops a ``Sum`` whose sign it knows, and then only its variable is left."""
        tested = _free_names([each for fold in self.found for each in fold.conditions])
        stray = (tested & _free_names([tree])) - _free_names([tree], _without_tests)
        for name in sorted(stray - self.parameters):
            if name in sorts.counts:
                raise self.place.error(
                    f"the class {name} is free only in the condition of a Piecewise, so SymPy may "
                    f"have moved that out of a Sum over {name}; {USE_OUR_SUM}, or write ind(...) "
                    f"if any {name} is meant"
                )


def _is_open(node: sympy.Basic) -> bool:
    return not isinstance(node, Sealed | SealingFunction | Sum | Binder)


def _is_a_probability(call: AppliedUndef) -> bool:
    return bool(call.func.__name__ == "P" and len(call.args) == 1)


def _is_average(part: Syntax, own: Collection[str]) -> bool:
    """One that binds every instance in it. ``P(x)`` may be a user's function of the instance."""
    if not isinstance(part, Call) or part.name in own or part.subscripts:
        return False
    is_of_a_condition = all(isinstance(each, Operator | Reduction) for each in part.arguments)
    return part.name in AVERAGES and (part.name != "P" or is_of_a_condition)


def _averaging_lets(lets: Mapping[str, Definition]) -> set[str]:
    """The lets that take an argument and reach a bare average. One with loops binds no argument."""

    def has_an_average(let: Definition) -> bool:
        return any(isinstance(part, Call) and part.name in AVERAGES for part in parts(let.body))

    def may_average_an_argument(let: Definition) -> bool:
        averages = {name for name, each in used_by([let.body], lets).items() if each.parameters}
        receivers = {*AVERAGES, *let.parameters}
        receivers |= averages if any(has_an_average(lets[name]) for name in averages) else set()
        calls = (p for p in parts(let.body) if isinstance(p, Call) and p.name in receivers)
        passed = _free_names([each for call in calls for each in call.children])
        return not passed.isdisjoint(let.parameters[let.left.subscripts :])

    if not any(map(has_an_average, lets.values())):
        return set()
    return {name for name, let in lets.items() if may_average_an_argument(let)}


def _without_tests(part: Syntax) -> Sequence[Syntax]:
    return part.children[1:] if isinstance(part, Operator) and part.op == "if" else part.children


def _free_names(
    trees: Sequence[Syntax],
    children: Callable[[Syntax], Sequence[Syntax]] = lambda part: part.children,
) -> set[str]:
    """The names that are not called, and that no loop around them binds."""
    known: dict[int, set[str]] = {}

    def free(part: Syntax) -> set[str]:
        if id(part) not in known:
            names = {part.name} if isinstance(part, Name) else set().union(*inside(part))
            loops = part.loops if isinstance(part, Reduction) else ()
            known[id(part)] = names - {loop.variable.name for loop in loops}
        return known[id(part)]

    def inside(part: Syntax) -> Iterator[set[str]]:
        return map(free, children(part))

    return set().union(*map(free, trees))
