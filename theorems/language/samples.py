"""The elaborator's work on a sample's members, and on functions of a sample."""

from collections.abc import Callable

from theorems.kernel.terms import Member, Sort, Term
from theorems.language.classes import Classes, Elaborate
from theorems.language.errors import Place
from theorems.language.measure import Measured
from theorems.language.printer import text
from theorems.language.remedies import ALL_OF_THEM
from theorems.language.scope import Role, Roles, Scope
from theorems.language.syntax import Call, Name, Syntax

# The instance that a tree names, for the function of that name. None if it names none.
InstanceIn = Callable[[str, Syntax, Scope, int], Term | None]
RequireTakes = Callable[[str, tuple[Sort, ...], Place], None]


def sample_named(name: str, scope: Scope) -> Term | None:
    argument = scope.arguments.get(name)
    is_one = isinstance(argument, Measured) and argument.term.sort is Sort.SAMPLE
    return argument.term if is_one and isinstance(argument, Measured) else None


def sort_in_a_sample(tree: Syntax, scope: Scope) -> Sort | None:
    """That of a sample or of a member, which shows without reading the tree."""
    match tree:
        case Name(name) if isinstance(argument := scope.arguments.get(name), Measured):
            sort = argument.term.sort
            return sort if sort in (Sort.SAMPLE, Sort.INSTANCE) else None
        case Call(name) if sample_named(name, scope):
            return Sort.INSTANCE
    return None


def takes_a_sample(call: Call, scope: Scope) -> bool:
    return any(sort_in_a_sample(each, scope) is Sort.SAMPLE for each in call.arguments)


def not_a_sample(name: str, scope: Scope) -> str:
    if name in scope.loops and name not in scope.arguments:
        return f"{scope.let} does not see the {name} of the loop in which it is used; pass it on"
    return f"{name} is not a sample that a loop binds, and {ALL_OF_THEM}"


class Samples:
    def __init__(
        self,
        elaborate: Elaborate,
        instance_in: InstanceIn,
        require_takes: RequireTakes,
        roles: Roles,
        classes: Classes,
    ) -> None:
        self._elaborate, self._instance_in = elaborate, instance_in
        self._require_takes, self._roles, self._classes = require_takes, roles, classes

    def member(self, sample: Term, call: Call, scope: Scope, depth: int) -> Measured:
        """``S[i]``."""
        place = scope.place_of(call)
        if len(call.children) != 1 or not call.subscripts:
            raise place.error(
                f"{call.name} is a sample; write {call.name}[i] for one instance of it"
            )
        index = self._elaborate(call.subscripts[0], scope, depth + 1, None).term
        return Measured(Member(sample, self._classes.position_in(sample, index, place)), size=3)

    def function_value(self, name: str, call: Call, scope: Scope, depth: int) -> Measured:
        """Such as ``best(S)``, ``s(S, x)`` or ``w[k](S)``."""
        place = scope.place_of(call)
        if call.keywords:
            raise place.error(f"{name} takes its arguments by position; write {name}(S, x)")
        self._roles.plays(name, Role.LEARNER, place)
        operands = self._classes.subscripts(name, call, scope, depth)
        takes = [Sort.CLASS] * len(operands)
        for tree in call.arguments:
            is_a_sample = sort_in_a_sample(tree, scope) is Sort.SAMPLE
            at = (
                self._elaborate(tree, scope, depth + 1, None).term
                if is_a_sample
                else self._instance_in(name, tree, scope, depth)
            )
            if at is None:
                raise scope.place_of(tree).error(
                    f"{text(tree)[:40]} is no sample or instance; for a class, write {name}[k](S), "
                    f'and for a number, declare functions = ["{name}"]'
                )
            operands.append(at)
            takes.append(at.sort)
        self._require_takes(name, tuple(takes), place)
        value = self._classes.learner_value(name, operands, tuple(takes))
        return Measured(value, size=1 + len(operands))
