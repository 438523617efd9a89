"""The elaborator's work on the declared functions, which take numbers and perhaps more."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from theorems.kernel.binding import instance
from theorems.kernel.terms import Sort, Term, Unknown, Variable
from theorems.language.classes import Classes, Elaborate
from theorems.language.errors import Place
from theorems.language.formulas import in_words
from theorems.language.instances import Instances
from theorems.language.measure import Measured, measured, require_sort
from theorems.language.samples import sort_in_a_sample
from theorems.language.scope import OUTSIDE, Passed, Role, Roles, Scope
from theorems.language.slips import Kind, Slip
from theorems.language.sorts import Argument, Kinds, Sorts
from theorems.language.syntax import Call, Syntax

BareName = Callable[[Syntax, Scope], Passed | None]
AsInstance = Callable[[str, Passed, Scope, Place], Term]  # For the function of that name.


class Unknowns:
    """``takes`` has the sorts of the arguments of each function that has been called."""

    def __init__(
        self,
        elaborate: Elaborate,
        bare_name: BareName,
        as_instance: AsInstance,
        roles: Roles,
        classes: Classes,
        sorts: Sorts,
        slips: list[Slip],
    ) -> None:
        self._elaborate, self._bare_name, self._as_instance = elaborate, bare_name, as_instance
        self._roles, self._classes, self._sorts, self._slips = roles, classes, sorts, slips
        self.takes: dict[str, tuple[Sort, ...]] = {}

    def __contains__(self, name: str) -> bool:
        return name in self._sorts.functions

    def value(self, name: str, call: Call, scope: Scope, depth: int) -> Measured:
        place, how_many = scope.place_of(call), len(call.arguments)
        if call.subscripts or call.keywords or not how_many:
            raise place.error(f"{name} takes its arguments by position; write {name}(a)")
        self._roles.plays(name, Role.UNKNOWN, place)
        arguments = [Argument(name, number) for number in range(how_many)]
        passed = list(zip(arguments, call.arguments, strict=True))
        takes = tuple(sort_in_a_sample(tree, scope) or self._sort_of(e) for e, tree in passed)
        self.require_arity(name, takes, place)
        operands = [
            self._of_a_sample(argument, tree, scope, depth)
            if sort_in_a_sample(tree, scope)
            else self._operand(argument, how_many, tree, scope, depth)
            for argument, tree in passed
        ]
        return measured(
            self._value(name, takes, [e.term for e in operands], place), operands, place
        )

    def require_arity(self, name: str, takes: tuple[Sort, ...], place: Place) -> None:
        if (at_first := len(self.takes.setdefault(name, takes))) != len(takes):
            raise place.error(
                f"{name} has {len(takes)} argument(s) here but {at_first} at "
                f"{self._roles[name].place}; a let can fix the others, as in g(v) = loss(1, v)"
            )

    def require_takes(self, name: str, takes: tuple[Sort, ...], place: Place) -> None:
        self.require_arity(name, takes, place)
        if takes != self.takes[name]:
            raise place.error(
                f"{name} takes {in_words(takes)} here but {in_words(self.takes[name])} at "
                f"{self._roles[name].place}; write it alike, or rename one of them"
            )

    def _of_a_sample(self, argument: Argument, tree: Syntax, scope: Scope, depth: int) -> Measured:
        """A sample, or one of its members."""
        return self._elaborate(tree, scope, depth + 1, None)

    def _sort_of(self, argument: Argument) -> Sort:
        if argument in self._sorts.of_instances:
            return Sort.INSTANCE
        return Sort.CLASS if argument in self._sorts.counts else Sort.NUMBER

    def _value(self, name: str, takes: tuple[Sort, ...], at: list[Term], place: Place) -> Term:
        self.require_takes(name, takes, place)
        value = Unknown(name, *at, takes=takes)
        if value.is_tabulated:
            spelt = f"{name}[k](x)" if value.at else f"{name}[k]"
            raise place.error(
                f"{name} takes no number, so it is an array; write {spelt}, and do not declare it"
            )
        return value

    def _operand(
        self, argument: Argument, how_many: int, tree: Syntax, scope: Scope, depth: int
    ) -> Measured:
        name, place, at = argument.function, scope.place_of(tree), self._bare_name(tree, scope)
        if argument in self._sorts.of_instances:
            if not at:
                raise place.error(
                    f"{name} takes an instance here, as it does elsewhere; write one, such as x"
                )
            return Measured(self._as_instance(name, at, scope, place))
        if at and at.name in self._sorts.doubtful:
            problem = (
                f"{at.name} reads as an instance or as one number; for any instance, write "
                f'instances = ["{at.name}"], and for one number, fix = ["{at.name}"]'
            )
            self._slips.append(Slip(Kind.NUMBER, at.place, problem, (at.name,)))
        operand = self._elaborate(tree, scope, depth + 1, None)
        if argument in self._sorts.counts:
            self._classes.place_at(argument, operand.term, place)
        else:
            require_sort(operand, Sort.NUMBER, place)
        return operand


class UnknownLearner(Unknowns):
    """Takes whatever may be an instance for one, and notes what shows that it is, or is not."""

    def __init__(self, *arguments: Any, instances: Instances) -> None:
        super().__init__(*arguments)
        self._instances, self._kinds = instances, Kinds()
        self._names: dict[str, list[Passed]] = {}  # That may be instances, where they are passed.
        self._of_numbers: set[Argument] = set()
        self._of_members: set[Argument] = set()

    def _of_a_sample(self, argument: Argument, tree: Syntax, scope: Scope, depth: int) -> Measured:
        if (
            operand := super()._of_a_sample(argument, tree, scope, depth)
        ).term.sort is Sort.INSTANCE:
            self._of_members.add(argument)
        return operand

    def _value(self, name: str, takes: tuple[Sort, ...], at: list[Term], place: Place) -> Term:
        return Unknown(name, *at)

    def _operand(
        self, argument: Argument, how_many: int, tree: Syntax, scope: Scope, depth: int
    ) -> Measured:
        at = self._bare_name(tree, scope)
        if at and how_many > 1 and self._instances.is_one(at):
            self._kinds.join(argument, at.name)
            self._names.setdefault(at.name, []).append(at)
            if at.name not in self._sorts.fix:
                return Measured(instance(at.as_instance))
            self._classes.may_be_a_class(argument, Variable(at.name), at.place)
            return Measured(instance(at.name))
        operand = self._elaborate(tree, scope, depth + 1, None)
        if operand.term.sort is not Sort.CLASS:
            require_sort(operand, Sort.NUMBER, scope.place_of(tree))
        self._classes.may_be_a_class(argument, operand.term, scope.place_of(tree))
        self._of_numbers.add(argument)
        return operand

    def sorts(self, given: Sequence[Term], declared: Sorts) -> Sorts:
        """A name that is spelt as an instance is one if the claim shows so anywhere."""
        is_alone = all(first.role is not Role.INSTANCE for first in self._roles.values())
        in_hypotheses = {name for term in given for name in term.instances}
        sure, doubtful = {*declared.of_instances, *self._of_members}, set[str]()
        for name, uses in self._names.items():
            kind, is_fixed = self._kinds.kind_of(name), name in declared.fix
            role = self._roles[name].role if name in self._roles else None
            is_averaged = not is_fixed and any(at.average != OUTSIDE for at in uses)
            is_a_number = role is not None or not self._of_numbers.isdisjoint(kind)
            is_shown = role is Role.INSTANCE or name in declared.instances
            is_shown |= not self._of_members.isdisjoint(kind)
            if is_shown or (is_averaged and is_alone and not is_a_number):
                sure.update(each for each in kind if isinstance(each, Argument))
            elif (is_averaged or name in in_hypotheses) and not (is_a_number or is_fixed):
                doubtful.add(name)
        return replace(declared, of_instances=frozenset(sure), doubtful=frozenset(doubtful))
