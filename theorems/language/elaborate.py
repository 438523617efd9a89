"""A syntax tree to a term of the kernel: lets are expanded, and names get their sorts.

An instance belongs to the ``E`` in which it was *named*. A let that is named directly is read in
place, so its instances are those of the place. An argument, and a let that is passed by name,
keep the instances of the place that passed them, whatever the receiver calls its own. The variable
of a loop over classes or numbers reaches a let only as a subscript or an argument.
"""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from itertools import count
from typing import cast

from theorems.kernel.binding import instance
from theorems.kernel.terms import SIGNS, Number, Sort, Term, Unknown, operation
from theorems.language.averages import MOMENTS, Averages
from theorems.language.classes import (
    PREDEFINED,
    Classes,
    ClassLearner,
    is_of_a_loop,
)
from theorems.language.definitions import Definition
from theorems.language.draws import Draws, reaching
from theorems.language.errors import MAX_NESTING, MAX_NODES, TOO_LARGE, Place, nearest, quote
from theorems.language.instances import Instances
from theorems.language.labels import as_label
from theorems.language.loops import Loops
from theorems.language.measure import (
    TOO_DEEP_WITH_LETS,
    Measured,
    branching,
    combine,
    limit_degree,
    require_sort,
)
from theorems.language.parameters import Parameters
from theorems.language.parser import AVERAGING, BUILT_IN, arity
from theorems.language.printer import text
from theorems.language.remedies import FOR_WORD, NO_DERIVATIVE
from theorems.language.samples import Samples, sample_named, sort_in_a_sample, takes_a_sample
from theorems.language.scope import OUTSIDE, Argument, Passed, Role, Roles, Scope
from theorems.language.slips import Slip, is_spelt_as_a_derivative
from theorems.language.sorts import Sorts
from theorems.language.syntax import (
    Call,
    Literal,
    Name,
    Operator,
    Reduction,
    Syntax,
    has_more_parts,
)
from theorems.language.tokens import factor_in
from theorems.language.two_readings import number_or_product
from theorems.language.unknowns import UnknownLearner, Unknowns
from theorems.language.vocabulary import LOSSES, OF_ONE_NUMBER, PROPERTIES, VOCABULARY


class Elaborator:
    """Elaborates the statements of one claim, in which a name plays one role throughout."""

    def __init__(
        self, definitions: Mapping[str, Definition], sorts: Sorts, *, first_pass: bool = False
    ) -> None:
        """In the ``first_pass``, only what is declared is known. ``classes`` learns the rest."""
        self._top = Scope(definitions)
        self.roles = Roles()
        self.slips: list[Slip] = []  # The reading goes on, and the reader refuses the first.
        self._sorts, self._is_first_pass = sorts, first_pass
        self.classes = (
            ClassLearner(self._elaborate, self.roles, sorts.fix)
            if first_pass
            else Classes(self._elaborate, self.roles, sorts)
        )
        shared = (count(OUTSIDE + 1), sorts.fix, self.slips)
        self.loops = Loops(self._elaborate, self.roles, self.classes, *shared)
        self.averages = Averages(self._elaborate, self.classes, self.loops, *shared)
        self._instances = Instances(sorts, self.slips)
        unknowns = partial(UnknownLearner, instances=self._instances) if first_pass else Unknowns
        readers = (self._elaborate, self._bare_name, self._as_instance)
        self.functions = unknowns(*readers, self.roles, self.classes, sorts, self.slips)
        self.draws = Draws(self._elaborate, self.classes, self.loops, sorts.fix)
        self._samples = Samples(
            self._elaborate,
            self._instance_in,
            self.functions.require_takes,
            self.roles,
            self.classes,
        )
        self._parameters = Parameters(sorts, self._instances, self.slips)
        self._may_hide: dict[str, Literal] = {}  # Such as "e", for the number 2e-1.
        self._plain_lets: dict[tuple[object, ...], Measured] = {}
        # Each is held to the limit, as either can grow while the other stays small.
        self._nodes_read = self._nodes_made = 0

    def term(self, tree: Syntax, sort: Sort | None = None) -> Term:
        if has_more_parts(tree, MAX_NODES):  # A chain uses its middle terms twice.
            raise tree.place.error(TOO_LARGE)
        earlier = len(self.slips)
        looped = {name: Measured(each) for name, each in self._sorts.looped.items()}
        result = self._elaborate(tree, replace(self._top, arguments=looped), 0, sort)
        self.slips[earlier:] = [s._replace(statement=tree.place) for s in self.slips[earlier:]]
        self._nodes_made += result.size
        if self._nodes_made > MAX_NODES:
            raise tree.place.error(TOO_LARGE)
        limit_degree(result, tree.place)
        if sort:
            require_sort(result, sort, tree.place)
        for name, number in self._may_hide.items():
            if name in self.roles and self.roles[name].role is Role.CONSTANT:
                raise number.place.error(number_or_product(number.spelt))
        return self.classes.statement(result.term, tree.place)

    def _elaborate(
        self, tree: Syntax, scope: Scope, depth: int, wanted: Sort | None = None
    ) -> Measured:
        """``wanted`` only tells a predefined condition from a user's function of the same name."""
        place = scope.place_of(tree)
        self._nodes_read += 1
        if self._nodes_read > MAX_NODES:
            raise place.error(TOO_LARGE)
        if depth > 2 * MAX_NESTING:
            raise place.error(TOO_DEEP_WITH_LETS)
        found = self._node(tree, scope, depth, wanted)
        return found if self._is_first_pass else self.draws.split(found, place)

    def _node(self, tree: Syntax, scope: Scope, depth: int, wanted: Sort | None) -> Measured:
        place = scope.place_of(tree)
        match tree:
            case Literal():
                return self._number(tree, scope)
            case Name(name):
                return self._name(name, place, scope, depth, wanted)
            case Call():
                return self._call(tree, scope, depth, wanted)
            case Reduction():
                return self._reduction(tree, scope, depth)
            case Operator("|"):
                raise place.error(
                    "'|' stands only in the built-in P, E, Var and Cov; rename your let"
                )
            case Operator(op):
                return self._operation(op, tree, scope, depth, wanted)
        raise TypeError(f"{tree!r} is not a formula")

    def _reduction(self, tree: Reduction, scope: Scope, depth: int) -> Measured:
        definition = scope.definitions.get(tree.name)
        if tree.name in scope.arguments or (definition and definition.parameters):
            raise tree.place.error(f"your own {tree.name} takes no loop; rename it")
        if tree.name == "choice":
            return self.draws.choice(tree, scope, depth)
        if tree.name in AVERAGING:
            return self.averages.with_loops(tree, scope, depth)
        return self.loops.reduction(tree, scope, depth)

    def _number(self, number: Literal, scope: Scope) -> Measured:
        if name := factor_in(number.spelt):
            let = scope.definitions.get(name)
            if name in scope.arguments or (let and not let.parameters):
                raise number.place.error(number_or_product(number.spelt))
            self._may_hide.setdefault(name, number)
        return Measured(Number(number.value), value=number.value)

    def _name(
        self, name: str, place: Place, scope: Scope, depth: int, wanted: Sort | None
    ) -> Measured:
        argument = scope.arguments.get(name)
        if isinstance(argument, Measured):
            return argument
        if argument:
            name, place, scope = argument.name, argument.place, self._top
        self._parameters.look_for_hidden(name, scope, place)
        if name in scope.loops:
            raise place.error(
                f"{name} reads two ways, as the variable of the loop in which {scope.let} is used "
                f"and as the claim's own; pass it to {scope.let}, or rename one of them"
            )
        if definition := scope.definitions.get(name):
            if definition.parameters:
                raise place.error(f"{name} needs its arguments; write {text(definition.head)}")
            use = (
                name,
                scope.average,
                scope.as_caller,
                scope.loops,
                scope.quantifiers,
                scope.looped,
            )
            if use not in self._plain_lets:
                inner = replace(scope.read_in_place(), let=name)
                self._plain_lets[use] = self._elaborate(definition.body, inner, depth + 1, wanted)
            return self._plain_lets[use]
        if name in self.functions:
            raise place.error(f"{name} is declared as a function; write {name}(a), or rename it")
        return Measured(self.classes.free_name(name, place))

    def _operation(
        self, op: str, whole: Syntax, scope: Scope, depth: int, wanted: Sort | None = None
    ) -> Measured:
        trees, place = whole.children, scope.place_of(whole)
        sorts = operation(op).sorts_of(len(trees))
        if op in ("min", "max") or (op == "if" and wanted is Sort.CONDITION):
            expected = sorts[:1] * len(trees)
        else:
            expected = sorts
        operands: list[Measured] = []
        for tree, sort in zip(trees, expected, strict=True):
            inner = reaching(op, operands, scope) if scope.drawing else scope
            operands.append(self._elaborate(tree, inner, depth + 1, sort))
        if op in SIGNS:
            are_classes = (
                self.classes.are_compared if op in ("==", "!=") else self.classes.are_ordered
            )
            if are_classes(operands[0], operands[1], place):
                return combine(op, operands, place)
        if op == "if" and scope.drawing and any(e.term.sort is Sort.CLASS for e in operands[1:]):
            return self.draws.one_of(whole, operands, scope)
        between_conditions = op == "if" and operands[1].term.sort is Sort.CONDITION
        if between_conditions or op in ("min", "max"):
            sorts = sorts[:1] * len(operands)
        for operand, sort, tree in zip(operands, sorts, trees, strict=True):
            require_sort(operand, sort, scope.place_of(tree))
        if between_conditions:
            return branching(operands[0], operands[1], operands[2], place)
        while op in ("min", "max") and len(operands) > 2:
            pairs = [operands[i : i + 2] for i in range(0, len(operands), 2)]
            operands = [combine(op, pair, place) if len(pair) == 2 else pair[0] for pair in pairs]
        return combine(op, operands, place)

    def _call(self, call: Call, scope: Scope, depth: int, wanted: Sort | None) -> Measured:
        """A parameter wins over a let, a let over a built-in, and that over the vocabulary."""
        name, place = call.name, scope.place_of(call)
        argument = scope.arguments.get(name)
        if sample := sample_named(name, scope):
            return self._samples.member(sample, call, scope, depth)
        if isinstance(argument, Passed):  # It means what it meant where it was passed.
            name = argument.name
            inner = Scope(
                self._top.definitions,
                argument.average,
                loops=argument.loops,
                quantifiers=argument.quantifiers,
                looped=frozenset(dict(argument.quantifiers)),
            )
        else:
            inner = scope.read_in_place()
        if argument is None:
            self._parameters.look_for_hidden(name, scope, place)
        definition = inner.definitions.get(name)
        if definition and definition.parameters and not isinstance(argument, Measured):
            if definition.is_draw:
                return self._draw(definition, call, scope, depth)
            return self._let(definition, inner, call, scope, depth, wanted)
        if name in self.functions and not definition and not isinstance(argument, Measured):
            return self.functions.value(name, call, scope, depth)
        if not (definition or isinstance(argument, Measured)):
            if name == "chance" and (scope.drawing or not self._may_be_a_function(call, scope)):
                return self.draws.chance(call, scope, depth)
            is_a_word = name in (*BUILT_IN, *VOCABULARY, *MOMENTS, "P")
            if takes_a_sample(call, scope) and not is_a_word:
                return self._learner(name, call, scope, depth)
        if call.subscripts:
            if definition or isinstance(argument, Measured):
                raise place.error(f"{name} takes no subscripts; write {name}*(...) for a product")
            at = self._instance(name, call, scope, depth) if call.arguments else None
            return self.classes.entry(name, call, at, scope, depth)
        if name in BUILT_IN:
            return self._built_in(name, call, scope, depth)
        if name in VOCABULARY and len(call.children) > 1 and name not in OF_ONE_NUMBER:
            return self._let(VOCABULARY[name], Scope(VOCABULARY, scope.average), call, scope, depth)
        if definition or isinstance(argument, Measured):
            raise place.error(f"{name} takes no arguments; write {name}*(...) for a product")
        if name in OF_ONE_NUMBER:
            return self._let(VOCABULARY[name], Scope(VOCABULARY, scope.average), call, scope, depth)
        if name in MOMENTS:
            if not len(call.children) == len(call.arguments) == MOMENTS[name]:
                raise place.error("write Var(f(x)), or Cov(f(x), g(x))")
            return self.averages.bare(call, name, scope, depth)
        only = call.arguments[0] if len(call.children) == len(call.arguments) == 1 else None
        if name == "P" and only and not self._is_bare_name(only, scope):
            return self.averages.bare(call, name, scope, depth)
        if name in PROPERTIES and self._is_property(call, wanted):
            return self._property(PROPERTIES[name], call, scope, depth)
        if name in PREDEFINED and only and wanted is Sort.CONDITION:
            if not self._is_bare_name(only, scope):
                raise place.error(f"{name} takes the name of an array alone, as in {name}(p)")
            array = cast(Passed, self._argument(only, scope, depth))
            return self.classes.predefined(name, array, scope, depth)
        if len(call.children) == len(call.arguments) > 1:
            return self._of_several_instances(name, call, scope, depth)
        at = self._instance(name, call, scope, depth)
        return Measured(self.classes.function_value(name, at))

    def _draw(self, draw: Definition, call: Call, scope: Scope, depth: int) -> Measured:
        at = None
        if len(call.children) == len(call.arguments) == 1:
            passed = self._bare_name(call.arguments[0], scope)
            at = (
                self._as_instance(draw.name, passed, scope, scope.place_of(call))
                if passed
                else self._instance_in(draw.name, call.arguments[0], scope, depth)
            )
        if at is None:
            raise scope.place_of(call).error(f"a draw takes one instance; write {text(draw.head)}")
        return self.draws.value(draw, at, self._top, depth)

    def _may_be_a_function(self, call: Call, scope: Scope) -> bool:
        """Outside a draw, ``chance(x)`` is a user's function of the instance."""
        passed = [self._bare_name(each, scope) for each in call.arguments]
        return bool(call.subscripts) or all(e and self._instances.is_one(e) for e in passed)

    def _learner(self, name: str, call: Call, scope: Scope, depth: int) -> Measured:
        if name in ("len", "mean", "sum", "prod", "all", "any"):
            remedy = FOR_WORD["len"] if name == "len" else f"write {name}(f(x) for x in S)"
            raise scope.place_of(call).error(f"{name} does not take a sample; {remedy}")
        return self._samples.function_value(name, call, scope, depth)

    def _instance_in(self, function: str, tree: Syntax, scope: Scope, depth: int) -> Term | None:
        """A member of a sample, or a name that is spelt or declared as an instance."""
        if sort_in_a_sample(tree, scope) is Sort.INSTANCE:
            return self._elaborate(tree, scope, depth + 1).term
        if (passed := self._bare_name(tree, scope)) and self._instances.is_one(passed):
            return self._as_instance(function, passed, scope, scope.place_of(tree))
        return None

    def _of_several_instances(self, name: str, call: Call, scope: Scope, depth: int) -> Measured:
        """Such as ``k(x, x2)``. With any other argument, the function must be declared."""
        place = scope.place_of(call)
        at = list(filter(None, (self._instance_in(name, e, scope, depth) for e in call.arguments)))
        if len(at) < len(call.arguments):
            raise place.error(self._not_a_function(name, call))
        self.roles.plays(name, Role.KERNEL, place)
        self.functions.require_arity(name, (Sort.INSTANCE,) * len(at), place)
        return Measured(Unknown(name, *at), size=1 + len(at))

    def _is_property(self, call: Call, wanted: Sort | None) -> bool:
        """Elsewhere ``convex(x)`` is a user's function of the instance."""
        names = [each.name for each in call.arguments if isinstance(each, Name)]
        is_of_a_function = any(name in self.functions for name in names)
        return wanted is Sort.CONDITION or len(call.children) > 1 or is_of_a_function

    def _property(self, word: Definition, call: Call, scope: Scope, depth: int) -> Measured:
        if not (call.arguments and self._is_bare_name(call.arguments[0], scope)):
            raise scope.place_of(call).error(
                f"write {text(word.head)} with the name of a function alone; for a formula, "
                "give it a let such as g(v) = phi(-v)"
            )
        name = cast(Passed, self._argument(call.arguments[0], scope, depth)).name
        if not (
            name in self.functions
            or name in self._top.definitions
            or name in (*BUILT_IN, *OF_ONE_NUMBER)
        ):
            raise scope.place_of(call).error(
                f"{word.name} takes a function of numbers, and {name} is none; declare it with "
                f'functions = ["{name}"], or define it in a let'
            )
        return self._let(word, Scope(PROPERTIES, scope.average), call, scope, depth)

    def _built_in(self, name: str, call: Call, scope: Scope, depth: int) -> Measured:
        place, least = scope.place_of(call), arity(name)
        takes_more = name in ("min", "max")
        fits = len(call.arguments) == least or (takes_more and len(call.arguments) > least)
        if call.keywords or not fits:
            wanted = f"{least} or more" if takes_more else least
            raise place.error(f"{name} takes {wanted} argument(s), none by keyword")
        if name == "E":
            return self.averages.bare(call, name, scope, depth)
        return self._operation(name, call, scope, depth)

    def _instance(self, name: str, call: Call, scope: Scope, depth: int) -> Term:
        """The one argument of an unknown function."""
        place = scope.place_of(call)
        takes_one = len(call.arguments) == 1 and not call.keywords
        at = self._argument(call.arguments[0], scope, depth) if takes_one else None
        if isinstance(at, Measured) and at.term.sort is Sort.INSTANCE:
            self.classes.is_applied(name, call, place)
            return at.term
        if isinstance(at, Measured) and at.term.sort is Sort.CLASS:
            raise place.error(f"a class is a subscript; write {name}[{text(call.arguments[0])}]")
        if isinstance(at, Measured) and is_of_a_loop(at.term):
            raise place.error(
                f"{name} is given a number that ranges over the reals; loop over the instances, "
                f'or declare functions = ["{name}"] for a function of numbers'
            )
        if not isinstance(at, Passed):
            raise place.error(self._not_a_function(name, call))
        self.classes.is_applied(name, call, place)
        return self._as_instance(name, at, scope, place)

    def _as_instance(self, name: str, at: Passed, scope: Scope, place: Place) -> Term:
        """For an argument of the function of this name."""
        is_fixed = at.name in self._sorts.fix
        if at.averaged_by and not is_fixed:
            raise place.error(
                f"let {at.averaged_by!r} puts its instance parameter inside an E, which would "
                "average over it; name what is averaged, as in E(... for x2 in instances), or give "
                "the average a let of its own, without the parameter"
            )
        self.roles.plays(at.name, Role.INSTANCE, at.place, applied=name)
        if at.name in self.functions:
            raise place.error(f"{at.name} is declared as a function, and cannot be an instance")
        self._instances.passed_to(name, at, scope)
        return instance(at.name if is_fixed else at.as_instance)

    def _not_a_function(self, name: str, call: Call) -> str:
        if name in VOCABULARY:
            return f"write {text(VOCABULARY[name].head)}, or {name}*(...) for a product"
        if is_spelt_as_a_derivative(name, {*self._sorts.functions, *self._top.definitions}):
            return NO_DERIVATIVE
        unknown = f"unknown function {quote(name)}"
        if remedy := FOR_WORD.get("pr" if name == "P" else name.lower()):
            return f"{unknown}; {remedy}"
        guess = nearest(name, [*BUILT_IN, *VOCABULARY, *self._top.definitions], cutoff=0.7)
        unknown += f"; did you mean {guess!r}? Or" if guess else ";"
        declared = f'functions = ["{name}"] for any function of numbers'
        if len(call.arguments) != 1:
            return (
                f"{unknown} define it in a let, or write {declared}: "
                "any other function takes instances alone"
            )
        product = f"{name}*({text(call.arguments[0])[:40]})"
        return (
            f"{unknown} write {product} for a product, {name}(x) for a function of the instance, "
            f"{declared}, or a let"
        )

    def _is_bare_name(self, tree: Syntax, scope: Scope) -> bool:
        """Whether it is a name that may yet turn out to have any role."""
        if not isinstance(tree, Name):
            return False
        if tree.name in scope.arguments:
            return isinstance(scope.arguments[tree.name], Passed)
        definition = scope.definitions.get(tree.name)
        return tree.name not in scope.loops and (definition is None or bool(definition.parameters))

    def _bare_name(self, tree: Syntax, scope: Scope) -> Passed | None:
        if not (isinstance(tree, Name) and self._is_bare_name(tree, scope)):
            return None
        if tree.name in scope.arguments:
            return cast(Passed, scope.arguments[tree.name])
        self._parameters.look_for_hidden(tree.name, scope, scope.place_of(tree))
        return scope.passing(tree.name, scope.place_of(tree))

    def _argument(self, tree: Syntax, scope: Scope, depth: int) -> Argument:
        if isinstance(tree, Name) and tree.name in scope.arguments:
            return scope.arguments[tree.name]
        return self._bare_name(tree, scope) or self._elaborate(tree, scope, depth + 1)

    def _let(
        self,
        definition: Definition,
        inner: Scope,
        call: Call,
        scope: Scope,
        depth: int,
        wanted: Sort | None = None,
    ) -> Measured:
        """The let's body, read in ``inner``, with the call's arguments, read in ``scope``."""
        split = definition.left.subscripts
        subscripts, by_position = definition.by_position[:split], definition.by_position[split:]
        passed = [*zip(by_position, call.arguments, strict=False), *call.keywords]
        complete = sorted(name for name, _ in passed) == sorted(definition.parameters[split:])
        if len(call.arguments) > len(by_position) or len(call.subscripts) != split or not complete:
            problem = f"the arguments do not fit; write {text(definition.head)}"
            raise scope.place_of(call).error(problem)
        arguments = {name: self._argument(tree, scope, depth) for name, tree in passed}
        if inner.definitions is VOCABULARY and definition.name in LOSSES:
            label = self._elaborate(dict(passed)["y"], scope, depth + 1)
            require_sort(label, Sort.NUMBER, scope.place_of(call))
            arguments["y"] = as_label(label, self._sorts.labels, scope.place_of(call))
        given = dict(arguments)
        classes = self.classes.subscripts(definition.name, call, scope, depth)
        standing = [self.classes.stand_in(each) for each in classes]
        arguments |= dict(zip(subscripts, map(Measured, standing), strict=True))
        inner = replace(inner, let=definition.name, arguments=arguments)
        if inner.definitions is VOCABULARY or inner.definitions is PROPERTIES:
            # The writer cannot see its text, so blame the call.
            inner = replace(inner, caller=None, call_place=scope.place_of(call))
        body = self._elaborate(definition.body, inner, depth + 1, wanted)
        if inner.definitions is self._top.definitions:
            self._parameters.look_for_idle(definition, given)
        for stand_in, chosen in zip(standing, classes, strict=True):
            body = self.classes.put_in(chosen, stand_in, body)
        return body
