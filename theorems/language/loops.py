"""The elaborator's work on loops: over classes, real numbers, instances, samples and members."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

from theorems.kernel.binding import instance, over, substitute
from theorems.kernel.names import names_in
from theorems.kernel.terms import ONE, REDUCTIONS, ZERO, Member, Number, Sort, Term, Variable
from theorems.language.classes import Classes, Elaborate
from theorems.language.measure import Measured, combine, require_sort
from theorems.language.samples import not_a_sample, sample_named
from theorems.language.scope import Role, Roles, Scope
from theorems.language.slips import Kind, Slip, is_idle_on_purpose
from theorems.language.syntax import Loop, Reduction, Syntax


class Entered(NamedTuple):
    """The variables of several loops, what stands in them, and their ``if``s joined by ``and``."""

    variables: list[Variable]
    body: Measured
    condition: Measured | None


class Loops:
    def __init__(
        self,
        elaborate: Elaborate,
        roles: Roles,
        classes: Classes,
        numbers: Iterator[int],
        fix: Collection[str],
        slips: list[Slip],
    ) -> None:
        """The ``numbers`` tell binders apart."""
        self._elaborate, self._roles, self._classes = elaborate, roles, classes
        self._numbers, self._fix, self._slips = numbers, fix, slips
        self._members: dict[Variable, Member] = {}  # What each x of a "for x in S" stands for.

    def reduction(self, tree: Reduction, scope: Scope, depth: int) -> Measured:
        if tree.name in ("max", "min") and any(loop.conditions for loop in tree.loops):
            return self._narrowed_extreme(tree, scope, depth)
        if tree.name == "mean":
            return self._mean(tree, scope, depth)
        return self._looped(tree, tree.loops, scope, depth)

    def _mean(self, tree: Reduction, scope: Scope, depth: int) -> Measured:
        """The sum over the number of its terms. With an ``if``, there may be none."""
        variables, body, passes = self.all_entered(tree, scope, depth)
        if passes:
            body = combine("if", [passes, body, Measured(ZERO)], tree.place)
            terms = self._reduced("sum", variables, combine("ind", [passes], tree.place))
        else:
            counts = (self._members[e].index.count if e.instances else e.count for e in variables)
            sizes = [Measured(each) for each in counts if each]
            terms = reduce(lambda a, b: combine("*", [a, b], tree.place), sizes)
        return combine("/", [self._reduced("sum", variables, body), terms], tree.place)

    def _reduced(self, reduction: str, variables: Sequence[Variable], body: Measured) -> Measured:
        """Over these variables, the first outermost. A member of a sample goes by its position."""
        for variable in reversed(variables):
            term = body.term
            if (member := self._members.get(variable)) and isinstance(member.index, Variable):
                term, variable = substitute(term, {variable: member}), member.index
            body = Measured(
                over(reduction, variable, term), body.size + 1, body.depth + 1, body.exponent
            )
        return body

    def _looped(self, tree: Reduction, loops: Sequence[Loop], scope: Scope, depth: int) -> Measured:
        """Each loop is a reduction of its own, and each ``if`` guards what follows it."""
        if not loops:
            return self._of_sort(tree.body, REDUCTIONS[tree.name].takes, scope, depth)
        loop = loops[0]
        variable, inner = self.entered(loop, scope, depth)
        conditions = [self._of_sort(c, Sort.CONDITION, inner, depth) for c in loop.conditions]
        body = self._looped(tree, loops[1:], inner, depth + 1)
        for condition in reversed(conditions):
            if tree.name in ("sum", "prod"):
                neutral = Measured(ZERO if tree.name == "sum" else ONE)
                body = combine("if", [condition, body, neutral], loop.place)
            else:
                guard = "implies" if tree.name == "all" else "and"
                body = combine(guard, [condition, body], loop.place)
        self._look_for_idleness(loop, variable, [body.term], scope)
        return self._reduced(tree.name, [variable], body)

    def all_entered(self, tree: Reduction, scope: Scope, depth: int) -> Entered:
        variables, conditions, inner = [], list[Measured](), scope
        for loop in tree.loops:
            variable, inner = self.entered(loop, inner, depth)
            variables.append(variable)
            conditions += [self._of_sort(c, Sort.CONDITION, inner, depth) for c in loop.conditions]
        sort = Sort.CONDITION if tree.name == "P" else Sort.NUMBER
        body = self._of_sort(tree.body, sort, inner, depth + len(variables))
        for loop, variable in zip(tree.loops, variables, strict=True):
            terms = [each.term for each in (body, *conditions)]
            self._look_for_idleness(loop, variable, terms, scope)
        joined = combine("and", conditions, tree.place) if len(conditions) > 1 else None
        return Entered(variables, body, joined or next(iter(conditions), None))

    def _narrowed_extreme(self, tree: Reduction, scope: Scope, depth: int) -> Measured:
        """A class that is left out counts with a value that is beaten by all that are left in."""
        variables, body, passes = self.all_entered(tree, scope, depth)
        assert passes

        def reduced(reduction: str, inside: Measured) -> Measured:
            return self._reduced(reduction, variables, inside)

        def where_it_passes(otherwise: Measured) -> Measured:
            return combine("if", [passes, body, otherwise], tree.place)

        beaten = reduced("min" if tree.name == "max" else "max", where_it_passes(Measured(ZERO)))
        some_passes = combine("ind", [reduced("any", passes)], tree.place)
        return combine("/", [reduced(tree.name, where_it_passes(beaten)), some_passes], tree.place)

    def _look_for_idleness(
        self, loop: Loop, variable: Variable, inside: Sequence[Term], scope: Scope
    ) -> None:
        """A loop over classes may ignore its variable in order to count, if it has no other."""
        name = loop.variable.name
        if scope.call_place or is_idle_on_purpose(name):
            return
        others = [each for term in inside for each in term.classes if each.sort is Sort.CLASS]
        if loop.is_over_classes and (variable in others or not others):
            return
        only_counts = loop.sample and all(isinstance(each, Number) for each in inside)
        if variable.name in names_in(inside) or only_counts:
            return
        if loop.is_over_classes:
            names = dict.fromkeys(each.name.partition("#")[0] or "a class" for each in others)
            meant = f"loop over {' or '.join(names)} if that is meant"
        elif loop.over_reals:
            meant = "loop over the number that is meant"
        elif loop.over_samples:
            meant = "loop over the sample that is meant"
        else:
            meant = (
                "a bare E binds its own instances, so name them, as in E(... for x2 in instances)"
            )
        problem = f"this loop does not use {name}; {meant}, or else write for _{name}"
        self._slips.append(Slip(Kind.IDLE_LOOP, loop.place, problem, (name,)))

    def entered(self, loop: Loop, scope: Scope, depth: int) -> tuple[Variable, Scope]:
        """The loop's variable, and the scope of what stands in the loop."""
        name = loop.variable.name
        word = "reals" if loop.over_reals else "instances"
        if name in self._fix and not scope.call_place:
            raise loop.place.error(
                f"{name} is fixed, so no loop can run over it; rename one of them"
            )
        if not (loop.count or loop.sample) and (
            word in scope.definitions or word in scope.arguments
        ):
            raise loop.place.error(
                f"{word} reads two ways, as all of them and as your own {word}; rename yours, and "
                "narrow a loop with 'if'"
            )
        if loop.sample:
            return self._entered_within(loop, loop.sample.name, scope)
        if loop.count:
            make = self._classes.sample if loop.over_samples else self._classes.variable
            variable = make(name, self._classes.count(loop.count, scope, depth))
        elif loop.over_reals:
            variable = Variable(f"{name}#{next(self._numbers)}")
        else:
            return self._entered_over_instances(loop, scope)
        arguments = {**scope.arguments, name: Measured(variable)}
        return variable, replace(scope, arguments=arguments, loops=scope.loops | {name})

    def _entered_within(self, loop: Loop, name: str, scope: Scope) -> tuple[Variable, Scope]:
        """Until the loop is closed, its variable is an instance like any other."""
        if not ((sample := sample_named(name, scope)) and sample.count):
            raise scope.place_of(loop.sample or loop).error(not_a_sample(name, scope))
        variable, inner = self._entered_over_instances(loop, scope)
        self._members[variable] = Member(sample, self._classes.variable("", sample.count))
        return variable, inner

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
            looped=scope.looped | {name},
            quantifiers=frozenset({**dict(scope.quantifiers), name: number}.items()),
        )
        return instance(inner.passing(name, loop.place).as_instance), inner

    def _of_sort(self, tree: Syntax, sort: Sort, scope: Scope, depth: int) -> Measured:
        found = self._elaborate(tree, scope, depth + 1, sort)
        require_sort(found, sort, scope.place_of(tree))
        return found
