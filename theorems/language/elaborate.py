"""A syntax tree to a term of the kernel: lets are expanded, and names get their sorts.

An instance belongs to the ``E`` in which it was *named*. A let that is named directly is read in
place, so its instances are those of the place. An argument, and a let that is passed by name,
keep the instances of the place that passed them, whatever the receiver calls its own.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import count
from typing import NamedTuple

from theorems.kernel.binding import average_over, instance
from theorems.kernel.terms import Function, Number, Sort, Term, Variable, operation
from theorems.language.definitions import Definition
from theorems.language.errors import MAX_NESTING, MAX_NODES, TOO_LARGE, Place, nearest, quote
from theorems.language.measure import TOO_DEEP_WITH_LETS, Measured, combine
from theorems.language.parser import BUILT_IN, arity
from theorems.language.printer import text
from theorems.language.remedies import FOR_WORD
from theorems.language.syntax import Call, Literal, Name, Operator, Syntax, has_more_parts
from theorems.language.tokens import factor_in
from theorems.language.two_readings import number_or_product
from theorems.language.vocabulary import VOCABULARY

OUTSIDE = 0  # The number of the place that is inside no E.


class Role(StrEnum):
    CONSTANT = "a number"
    FUNCTION = "a function"
    INSTANCE = "an instance"


@dataclass(frozen=True)
class Passed:
    """A bare name passed to a let, whose body may use it as a number, instance or function."""

    name: str
    place: Place
    average: int  # The E in which it was named.
    averaged_by: str = ""  # The let that has since put it inside an E of its own.


class Appearance(NamedTuple):
    role: Role
    place: Place
    applied: str  # For an instance: the function that it is passed to.


class Unseen(NamedTuple):
    """A name in a let, which is also a parameter of a let that uses it."""

    name: str
    let: str
    user: str
    in_other_average: bool


Argument = Measured | Passed


@dataclass(frozen=True, eq=False)
class Scope:
    """What the names mean in a statement, or in the body of one call of a let."""

    definitions: Mapping[str, Definition]
    average: int = OUTSIDE  # The E in which this text is read.
    let: str = ""
    arguments: Mapping[str, Argument] = field(default_factory=dict)
    caller: "Scope | None" = None  # The nearest let with parameters that led straight to this one.
    call_place: Place | None = None  # Where errors inside the vocabulary are reported.

    @property
    def as_caller(self) -> "Scope | None":
        return self if self.arguments else self.caller

    def place_of(self, tree: Syntax) -> Place:
        return self.call_place or tree.place


class Elaborator:
    """Elaborates the statements of one claim, in which a name plays one role throughout."""

    def __init__(self, definitions: Mapping[str, Definition]) -> None:
        self._top = Scope(definitions)
        self.roles: dict[str, Appearance] = {}
        # What ``cautions`` needs to know.
        self.averaged_names: list[str] = []
        self.lets_that_draw_more: list[str] = []
        self.unseen_parameters: list[Unseen] = []
        self._may_hide: dict[str, Literal] = {}  # Such as "e", for the number 2e-1.
        self._plain_lets: dict[tuple[str, int, Scope | None], Measured] = {}
        self._averages = count(OUTSIDE + 1)
        # Each is held to the limit, as each can grow while the other two stay small.
        self._nodes_read = self._nodes_made = self._nodes_averaged = 0

    def term(self, tree: Syntax, sort: Sort | None = None) -> Term:
        if has_more_parts(tree, MAX_NODES):  # A chain uses its middle terms twice.
            raise tree.place.error(TOO_LARGE)
        result = self._elaborate(tree, self._top, 0)
        self._nodes_made += result.size
        if self._nodes_made > MAX_NODES:
            raise tree.place.error(TOO_LARGE)
        if sort:
            _require_sort(result, sort, tree.place)
        for name, number in self._may_hide.items():
            if name in self.roles and self.roles[name].role is Role.CONSTANT:
                raise number.place.error(number_or_product(number.spelt))
        return result.term

    def _elaborate(self, tree: Syntax, scope: Scope, depth: int) -> Measured:
        place = scope.place_of(tree)
        self._nodes_read += 1
        if self._nodes_read > MAX_NODES:
            raise place.error(TOO_LARGE)
        if depth > 2 * MAX_NESTING:
            raise place.error(TOO_DEEP_WITH_LETS)
        match tree:
            case Literal():
                return self._number(tree, scope)
            case Name(name):
                return self._name(name, place, scope, depth)
            case Call():
                return self._call(tree, scope, depth)
            case Operator(op, operands):
                return self._operation(op, operands, place, scope, depth)
        raise TypeError(f"{tree!r} is not a formula")

    def _number(self, number: Literal, scope: Scope) -> Measured:
        if name := factor_in(number.spelt):
            let = scope.definitions.get(name)
            if name in scope.arguments or (let and not let.parameters):
                raise number.place.error(number_or_product(number.spelt))
            self._may_hide.setdefault(name, number)
        return Measured(Number(number.value), value=number.value)

    def _name(self, name: str, place: Place, scope: Scope, depth: int) -> Measured:
        argument = scope.arguments.get(name)
        if isinstance(argument, Measured):
            return argument
        if argument:
            name, place, scope = argument.name, argument.place, self._top
        self._look_for_parameter(name, scope)
        if definition := scope.definitions.get(name):
            if definition.parameters:
                raise place.error(f"{name} needs its arguments; write {text(definition.head)}")
            use = (name, scope.average, scope.as_caller)
            if use not in self._plain_lets:
                inner = Scope(scope.definitions, scope.average, name, caller=scope.as_caller)
                self._plain_lets[use] = self._elaborate(definition.body, inner, depth + 1)
            return self._plain_lets[use]
        self._plays(name, Role.CONSTANT, place)
        return Measured(Variable(name))

    def _operation(
        self, op: str, trees: Sequence[Syntax], place: Place, scope: Scope, depth: int
    ) -> Measured:
        operands = [self._elaborate(tree, scope, depth + 1) for tree in trees]
        between_conditions = op == "if" and operands[1].term.sort is Sort.CONDITION
        sorts = operation(op).sorts_of(len(operands))
        if between_conditions or op in ("min", "max"):
            sorts = sorts[:1] * len(operands)
        for operand, sort, tree in zip(operands, sorts, trees, strict=True):
            _require_sort(operand, sort, scope.place_of(tree))
        if between_conditions:
            condition, then, otherwise = operands
            if_so = combine("implies", [condition, then], place)
            if_not = combine("or", [condition, otherwise], place)
            return combine("and", [if_so, if_not], place)
        while op in ("min", "max") and len(operands) > 2:
            pairs = [operands[i : i + 2] for i in range(0, len(operands), 2)]
            operands = [combine(op, pair, place) if len(pair) == 2 else pair[0] for pair in pairs]
        return combine(op, operands, place)

    def _call(self, call: Call, scope: Scope, depth: int) -> Measured:
        """A parameter wins over a let, a let over a built-in, and that over the vocabulary."""
        name, place = call.name, scope.place_of(call)
        argument = scope.arguments.get(name)
        if isinstance(argument, Passed):  # It means what it meant where it was passed.
            name, inner = argument.name, Scope(self._top.definitions, argument.average)
        else:
            inner = Scope(scope.definitions, scope.average, caller=scope.as_caller)
        if argument is None:
            self._look_for_parameter(name, scope)
        definition = inner.definitions.get(name)
        if definition and definition.parameters and not isinstance(argument, Measured):
            return self._let(definition, inner, call, scope, depth)
        if name in BUILT_IN:
            return self._built_in(name, call, scope, depth)
        if name in VOCABULARY and len(call.children) > 1:
            inner = Scope(VOCABULARY, scope.average)
            return self._let(VOCABULARY[name], inner, call, scope, depth)
        if definition or isinstance(argument, Measured):
            raise place.error(f"{name} takes no arguments; write {name}*(...) for a product")
        return self._function_value(name, call, scope, depth)

    def _built_in(self, name: str, call: Call, scope: Scope, depth: int) -> Measured:
        place, least = scope.place_of(call), arity(name)
        takes_more = name in ("min", "max")
        fits = len(call.arguments) == least or (takes_more and len(call.arguments) > least)
        if call.keywords or not fits:
            wanted = f"{least} or more" if takes_more else least
            raise place.error(f"{name} takes {wanted} argument(s), none by keyword")
        if name == "E":
            return self._average(call.arguments[0], place, scope, depth)
        return self._operation(name, call.arguments, place, scope, depth)

    def _function_value(self, name: str, call: Call, scope: Scope, depth: int) -> Measured:
        place = scope.place_of(call)
        takes_one = len(call.arguments) == 1 and not call.keywords
        at = self._argument(call.arguments[0], scope, depth) if takes_one else None
        if not isinstance(at, Passed):
            raise place.error(self._not_a_function(name, call))
        if at.averaged_by:
            raise place.error(
                f"let {at.averaged_by!r} puts its instance parameter inside an E, which "
                "would average over it; give the average a let of its own, without the parameter"
            )
        self._plays(name, Role.FUNCTION, place)
        self._plays(at.name, Role.INSTANCE, at.place, applied=name)
        # Until an E binds it, an instance named inside one carries that E's number.
        qualified = at.name if at.average == OUTSIDE else f"{at.name}#{at.average}"
        return Measured(Function(name, instance(qualified)))

    def _not_a_function(self, name: str, call: Call) -> str:
        if name in VOCABULARY:
            return f"write {text(VOCABULARY[name].head)}, or {name}*(...) for a product"
        unknown = f"unknown function {quote(name)}"
        if remedy := FOR_WORD.get("pr" if name == "P" else name.lower()):
            return f"{unknown}; {remedy}"
        guess = nearest(name, [*BUILT_IN, *VOCABULARY, *self._top.definitions], cutoff=0.7)
        unknown += f"; did you mean {guess!r}? Or" if guess else ";"
        if len(call.arguments) != 1:
            return f"{unknown} define it in a let: a function of the instance takes one name"
        product = f"{name}*({text(call.arguments[0])[:40]})"
        return (
            f"{unknown} write {product} for a product, {name}(x) for a function of the instance, "
            "or a let"
        )

    def _argument(self, tree: Syntax, scope: Scope, depth: int) -> Argument:
        if isinstance(tree, Name):
            if tree.name in scope.arguments:
                return scope.arguments[tree.name]
            definition = scope.definitions.get(tree.name)
            if definition is None or definition.parameters:
                self._look_for_parameter(tree.name, scope)
                return Passed(tree.name, scope.place_of(tree), scope.average)
        return self._elaborate(tree, scope, depth + 1)

    def _let(
        self, definition: Definition, inner: Scope, call: Call, scope: Scope, depth: int
    ) -> Measured:
        """The let's body, read in ``inner``, with the call's arguments, read in ``scope``."""
        passed = [*zip(definition.by_position, call.arguments, strict=False), *call.keywords]
        complete = sorted(name for name, _ in passed) == sorted(definition.parameters)
        if len(call.arguments) > len(definition.by_position) or not complete:
            problem = f"the arguments do not fit; write {text(definition.head)}"
            raise scope.place_of(call).error(problem)
        arguments = {name: self._argument(tree, scope, depth) for name, tree in passed}
        inner = replace(inner, let=definition.name, arguments=arguments)
        if inner.definitions is VOCABULARY:  # The writer cannot see its text, so blame the call.
            inner = replace(inner, caller=None, call_place=scope.place_of(call))
        return self._elaborate(definition.body, inner, depth + 1)

    def _average(self, tree: Syntax, place: Place, scope: Scope, depth: int) -> Measured:
        arguments = {
            name: replace(each, averaged_by=scope.let) if isinstance(each, Passed) else each
            for name, each in scope.arguments.items()
        }
        inner = replace(scope, average=next(self._averages), arguments=arguments)
        inside = self._elaborate(tree, inner, depth + 1)
        _require_sort(inside, Sort.NUMBER, scope.place_of(tree))
        self._nodes_averaged += inside.size  # It is walked in full, though its parts may be shared.
        if self._nodes_averaged > MAX_NODES:
            raise place.error(TOO_LARGE)
        drawn = inside.term.instances
        if not drawn:
            raise place.error("E has no instance to average over; write eta(x) in place of eta")
        self.averaged_names += [qualified.partition("#")[0] for qualified in drawn]
        if len({qualified.partition("#")[2] for qualified in drawn}) > 1:
            self.lets_that_draw_more.append(scope.let)
        average = average_over(drawn, inside.term)
        return Measured(average, inside.size + 1, inside.depth + 1, inside.exponent)

    def _look_for_parameter(self, name: str, scope: Scope) -> None:
        """A let does not see the parameters of the let that uses it, as a writer may think."""
        caller = scope.caller
        while caller and name not in caller.arguments:
            caller = caller.caller
        if caller is None:
            return
        argument = caller.arguments[name]
        if not (isinstance(argument, Passed) and argument.name == name):
            in_other_average = caller.average != scope.average
            self.unseen_parameters.append(Unseen(name, scope.let, caller.let, in_other_average))

    def _plays(self, name: str, role: Role, place: Place, applied: str = "") -> None:
        first = self.roles.setdefault(name, Appearance(role, place, applied))
        if role is first.role:
            return
        applied = applied or first.applied
        remedy = "rename one of them"
        if applied.lower() in FOR_WORD:
            remedy = f"as for {applied!r}, {FOR_WORD[applied.lower()]}"
        elif guess := nearest(applied, BUILT_IN, cutoff=0.7):
            remedy = f"did you mean {guess!r} for {applied!r}?"
        elif applied:
            remedy += f", or write {applied}*{name} for a product"
        raise place.error(f"{name} is {role} here but {first.role} at {first.place}; {remedy}")


def _require_sort(found: Measured, sort: Sort, place: Place) -> None:
    if found.term.sort is not sort:
        remedy = (
            "write ind(...) for its 1 or 0" if sort is Sort.NUMBER else "compare it, as in a > 0"
        )
        raise place.error(
            f"a {found.term.sort.value} stands where a {sort.value} belongs; {remedy}"
        )
