"""The elaborator's work on subscripts, counts and the predefined conditions on arrays.

A claim with any of these is elaborated twice. ``ClassLearner`` serves the first pass, which only
finds the sorts. ``Classes`` serves the second, and every claim without them.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from itertools import count

from theorems.kernel.binding import over, rename, substitute
from theorems.kernel.names import subterms
from theorems.kernel.terms import (
    ONE,
    TRUE,
    ZERO,
    Apply,
    Average,
    Number,
    Sort,
    Term,
    Unknown,
    Variable,
    entry,
    is_among,
    is_whole,
)
from theorems.language.errors import Place
from theorems.language.measure import Measured, require_sort
from theorems.language.printer import instance_names, text
from theorems.language.scope import Passed, Role, Roles, Scope
from theorems.language.shapes import is_function, is_learner
from theorems.language.sorts import Argument, Kinds, Member, Position, Shape, Sorts, fixed_counts
from theorems.language.syntax import Call, Loop, Name, Syntax, parts

# The predefined conditions, and the subscripts of an array that is named nowhere else.
PREDEFINED = {"simplex": 1, "stochastic": 2}
EVERYWHERE = -1  # Stands for the E of an instance that a predefined condition brings.
Elaborate = Callable[[Syntax, Scope, int, Sort | None], Measured]


def may_have_classes(trees: Iterable[Syntax]) -> bool:
    return any(
        (isinstance(part, Loop) and part.count)
        or (isinstance(part, Call) and (part.subscripts or part.name in PREDEFINED))
        for tree in trees
        for part in parts(tree)
    )


class Classes:
    def __init__(self, elaborate: Elaborate, roles: Roles, sorts: Sorts) -> None:
        self._elaborate, self._roles, self._sorts = elaborate, roles, sorts
        self._numbers = count(1)
        self._everywhere = f"{sorts.any_instance}#{EVERYWHERE}"
        self._predefined: set[Term] = set()

    # Names.

    def free_name(self, name: str, place: Place) -> Term:
        among = self._sorts.counts.get(name)
        self._roles.plays(name, Role.CLASS if among else Role.CONSTANT, place)
        return Variable(name, Sort.CLASS, among) if among else Variable(name)

    def is_applied(self, name: str, call: Call, place: Place) -> None:
        if not call.subscripts:
            role = Role.CLASSIFIER if name in self._sorts.counts else Role.FUNCTION
            self._roles.plays(name, role, place)

    def function_value(self, name: str, at: Term) -> Term:
        among = self._sorts.counts.get(name)
        return Unknown(name, at, count=among) if among else Unknown(name, at)

    def learner_value(self, name: str, at: Sequence[Term], takes: tuple[Sort, ...]) -> Term:
        return Unknown(name, *at, takes=takes, count=self._sorts.counts.get(name))

    def are_ordered(self, left: Measured, right: Measured, place: Place) -> bool:
        """Whether an inequality is between classes. That does not make a name a class."""
        sides = (left.term, right.term)
        are_classes = all(each.sort is Sort.CLASS or isinstance(each, Number) for each in sides)
        return are_classes and self.are_compared(left, right, place)

    def are_compared(self, left: Measured, right: Measured, place: Place) -> bool:
        """Whether an equation is between classes. If one side is a class, the other must be."""
        among = left.term.count if left.term.sort is Sort.CLASS else right.term.count
        if Sort.CLASS not in (left.term.sort, right.term.sort):
            return False
        for side in (left, right):
            _require_among(side.term, among, place)
        return True

    # Subscripts.

    def subscripts(self, array: str, call: Call, scope: Scope, depth: int) -> list[Term]:
        classes = []
        for number, tree in enumerate(call.subscripts):
            chosen = self._elaborate(tree, scope, depth + 1, None).term
            self.place_at(Position(array, number), chosen, scope.place_of(tree))
            classes.append(chosen)
        return classes

    def place_at(self, position: Position | Argument, chosen: Term, place: Place) -> None:
        _require_among(chosen, self._sorts.counts.get(position), place)

    def position_in(self, sample: Term, index: Term, place: Place) -> Term:
        _require_among(index, sample.count, place)
        return index

    def may_be_a_class(self, argument: Argument, passed: Term, place: Place) -> None:
        """Only the first pass has something to learn from that."""

    def entry(self, name: str, call: Call, at: Term | None, scope: Scope, depth: int) -> Measured:
        self._roles.plays(name, Role.ARRAY, scope.place_of(call))
        operands = [*self.subscripts(name, call, scope, depth), *([at] if at else [])]
        return Measured(entry(name, *operands), size=1 + len(operands))

    def stand_in(self, chosen: Term) -> Term:
        """What a let's body is read with. A classifier's instance is kept out of the let's E."""
        return self.variable("", chosen.count) if chosen.instances and chosen.count else chosen

    def put_in(self, chosen: Term, stand_in: Term, body: Measured) -> Measured:
        if stand_in == chosen or not isinstance(stand_in, Variable):
            return body
        averages = (part for part in subterms(body.term) if isinstance(part, Average))
        if not any(stand_in in average.classes for average in averages):
            return body._replace(term=substitute(body.term, {stand_in: chosen}))
        is_chosen = Apply("==", stand_in, chosen)
        if body.term.sort is Sort.CONDITION:
            return body._replace(term=over("any", stand_in, Apply("and", is_chosen, body.term)))
        return body._replace(term=over("sum", stand_in, Apply("if", is_chosen, body.term, ZERO)))

    # Counts.

    def variable(self, name: str, among: Term) -> Variable:
        return Variable(f"{name}#{next(self._numbers)}", Sort.CLASS, among)

    def count(self, tree: Syntax, scope: Scope, depth: int) -> Term:
        found = self._elaborate(tree, scope, depth + 1, None)
        among = found.term if found.value is None else Number(found.value)
        is_constant = isinstance(among, Variable) and among.sort is Sort.NUMBER
        is_constant = is_constant and not is_of_a_loop(among)
        if not (is_constant or (isinstance(among, Number) and is_whole(among) and among.value > 0)):
            raise scope.place_of(tree).error(
                f"{text(tree)} is not a count; write range(K) with one name, or a whole number "
                "from 1 up, and leave classes out with 'if'"
            )
        return self._sorts.fixed.get(among, among)

    def sample(self, name: str, size: Term) -> Variable:
        return Variable(f"{name}#{next(self._numbers)}", Sort.SAMPLE, size)

    def _of_sort(self, tree: Syntax, sort: Sort, scope: Scope, depth: int) -> Measured:
        found = self._elaborate(tree, scope, depth + 1, sort)
        require_sort(found, sort, scope.place_of(tree))
        return found

    # The predefined conditions.

    def predefined(self, word: str, array: Passed, scope: Scope, depth: int) -> Measured:
        """The entries are non-negative, and sum to 1 over the last subscript."""
        shape = _shape_of_a_let(word, array, scope) or self._sorts.shapes[array.name]
        counts = (self._sorts.counts[Position(array.name, i)] for i in range(shape.subscripts))
        *rows, last = classes = [self.variable("", among) for among in counts]
        entry = self._any_entry(array, classes, shape, scope, depth)
        condition = Apply(
            "and",
            over("all", last, Apply(">=", entry.term, ZERO)),
            Apply("==", over("sum", last, entry.term), ONE),
        )
        for row in reversed(rows):
            condition = Apply("and", *(over("all", row, part) for part in condition.operands))
        self._predefined.update(condition.operands)
        return Measured(condition, 2 * entry.size + 8, entry.depth + 4, entry.exponent)

    def _any_entry(
        self, array: Passed, classes: Sequence[Term], shape: Shape, scope: Scope, depth: int
    ) -> Measured:
        """The array at these classes, and at an instance of its own if it takes one."""
        subscripts = {f"#{i}": Measured(each) for i, each in enumerate(classes)}
        at = Passed(self._sorts.any_instance, array.place, EVERYWHERE, is_of_a_loop=True)
        inner = replace(scope, arguments={"#array": array, "#at": at, **subscripts})
        arguments = (Name("#at"),) if shape.takes_instance else ()
        call = Call("#array", arguments, subscripts=tuple(map(Name, subscripts)), place=array.place)
        return self._of_sort(call, Sort.NUMBER, inner, depth)

    def refuse_everywhere(self, part: Term, place: Place) -> None:
        """A statement can say "at every instance" only of itself as a whole."""
        if self._everywhere in part.instances:
            raise place.error(
                "simplex and stochastic speak of every instance, so only 'and' may join them to "
                "the rest; for one instance, write sum(p[k](x) for k in range(K)) == 1 and "
                "all(p[k](x) >= 0 for k in range(K))"
            )

    def statement(self, term: Term, place: Place) -> Term:
        if self._everywhere not in term.instances:
            return term
        pending = [term]
        for part in pending:  # The list grows as it is read.
            if part.op == "and":
                pending += part.operands
            elif part not in self._predefined:
                self.refuse_everywhere(part, place)
        return rename(term, {self._everywhere: self._sorts.any_instance})


class ClassLearner(Classes):
    """Takes every free name for a number, and notes what shows that it is a class."""

    def __init__(self, elaborate: Elaborate, roles: Roles, fix: Collection[str]) -> None:
        self._fix = fix
        super().__init__(elaborate, roles, Sorts(any_instance="#any"))
        self._kinds = Kinds()
        self._shapes: dict[str, Shape] = {}
        self._only_predefined: dict[str, Shape] = {}
        self._sizes: set[Term] = set()

    def sorts(self, given: Sequence[Term], top: Scope, declared: Sorts) -> Sorts:
        """What has been learnt from all the statements, of which these are the hypotheses."""
        shapes = self._only_predefined | self._shapes
        for array, shape in shapes.items():
            for position in (Position(array, i) for i in range(shape.subscripts)):
                self._kinds.join(position, position)
        fixed = fixed_counts(given)
        counts = self._kinds.counts(fixed, lambda: self._usual_count(top), self._sizes)
        others = [name for name, first in self._roles.items() if first.role is not Role.INSTANCE]
        (any_instance,) = instance_names(1, [*others, *top.definitions, *self._fix])
        return replace(
            declared, counts=counts, shapes=shapes, fixed=fixed, any_instance=any_instance
        )

    def _usual_count(self, top: Scope) -> Term:
        return Classes.count(self, Name("K", place=Place("the count of the subscripts")), top, 0)

    def learner_value(self, name: str, at: Sequence[Term], takes: tuple[Sort, ...]) -> Term:
        return Unknown(name, *at)

    def sample(self, name: str, size: Term) -> Variable:
        self._sizes.add(size)
        return super().sample(name, size)

    def position_in(self, sample: Term, index: Term, place: Place) -> Term:
        assert sample.count
        self.place_at(sample.count, index, place)
        return index if is_among(index, sample.count) else self.variable("", sample.count)

    def are_ordered(self, left: Measured, right: Measured, place: Place) -> bool:
        sorts = {left.term.sort, right.term.sort}
        return Sort.CLASS in sorts and sorts <= {Sort.CLASS, Sort.NUMBER}

    def are_compared(self, left: Measured, right: Measured, place: Place) -> bool:
        a, b = _member(left.term), _member(right.term)
        if a is not None and b is not None:
            self._kinds.join(a, b, place)
        sorts = (left.term.sort, right.term.sort)
        return Sort.CLASS in sorts and {*sorts} <= {Sort.CLASS, Sort.NUMBER}

    def place_at(self, position: Member, chosen: Term, place: Place) -> None:
        member = _member(chosen)
        if member is None and not isinstance(chosen, Number):
            _require_among(chosen, None, place)
        self._kinds.join(position, position if member is None else member, place)

    def may_be_a_class(self, argument: Argument, passed: Term, place: Place) -> None:
        if (member := _member(passed)) is not None:
            self._kinds.join(argument, member, place)

    def entry(self, name: str, call: Call, at: Term | None, scope: Scope, depth: int) -> Measured:
        """Any number with the same instances will do."""
        place, shape = scope.place_of(call), Shape(len(call.subscripts), at is not None)
        self._roles.plays(name, Role.ARRAY, place)
        if (first := self._shapes.setdefault(name, shape)) != shape:
            raise place.error(
                f"{name} has {_described(shape)} here but {_described(first)} at "
                f"{self._roles[name].place}; write it alike, or rename one of them"
            )
        operands = self.subscripts(name, call, scope, depth)
        return Measured(sum(operands, Unknown(name, at) if at else Variable(name)))

    def stand_in(self, chosen: Term) -> Term:
        if not chosen.instances or (member := _member(chosen)) is None:
            return chosen
        variable = Variable(f"#{next(self._numbers)}")
        self._kinds.join(variable.name, member)
        return variable

    def put_in(self, chosen: Term, stand_in: Term, body: Measured) -> Measured:
        """Any term with the classifier's instance in it will do."""
        if stand_in == chosen:
            return body
        if body.term.sort is Sort.CONDITION:
            return body._replace(term=Apply("and", body.term, Apply("<=", chosen, chosen)))
        return body._replace(term=body.term + chosen)

    def count(self, tree: Syntax, scope: Scope, depth: int) -> Term:
        among = super().count(tree, scope, depth)
        self._kinds.join(among, among)
        return among

    def predefined(self, word: str, array: Passed, scope: Scope, depth: int) -> Measured:
        if shape := _shape_of_a_let(word, array, scope):
            classes = [Variable(f"#{next(self._numbers)}") for _ in range(shape.subscripts)]
            self._any_entry(array, classes, shape, scope, depth)
        else:
            self._only_predefined.setdefault(array.name, Shape(PREDEFINED[word], False))
        return Measured(TRUE)


def is_of_a_loop(variable: Term) -> bool:
    """Until it is bound, it has a name that no writer can use."""
    return isinstance(variable, Variable) and "#" in variable.name


def _member(term: Term) -> Member | None:
    """What stands for the term among the kinds, if it could be a class."""
    if term.sort is Sort.CLASS:
        return term.count
    is_a_constant = isinstance(term, Variable) and term.sort is Sort.NUMBER
    is_a_value = is_function(term) or is_learner(term)
    return getattr(term, "name", None) if is_a_constant or is_a_value else None


def _described(shape: Shape) -> str:
    return f"{shape.subscripts} subscript(s) and {'an' if shape.takes_instance else 'no'} instance"


def _require_among(term: Term, among: Term | None, place: Place) -> None:
    if is_among(term, among):
        return
    if isinstance(term, Number) and isinstance(among, Number):
        raise place.error(f"{term.value} is not a class; they run from 0 to {among.value - 1}")
    if isinstance(term, Number) and among:
        raise place.error(
            f"{term.value} is a class only if the count is fixed; add a hypothesis such as "
            f"{text(among)} == 3, or write a letter for any class"
        )
    raise place.error("a class belongs here: a name such as k, or a classifier's value, h(x)")


def _shape_of_a_let(word: str, array: Passed, scope: Scope) -> Shape | None:
    if array.name not in scope.definitions:
        return None
    head = scope.definitions[array.name].left
    arguments = len(head.parameters) - head.subscripts
    if not head.subscripts or arguments > 1:
        raise array.place.error(f"{word} takes an array; give the let a head such as p[k](x)")
    return Shape(head.subscripts, arguments == 1)
