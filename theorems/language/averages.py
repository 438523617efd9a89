"""The elaborator's work on ``E``, ``P``, ``Var``, ``Cov`` and their conditionals."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import groupby

from theorems.kernel.binding import average_over, over
from theorems.kernel.names import unknowns
from theorems.kernel.terms import ZERO, Number, Sort, Term, Variable
from theorems.language.chances import averaged_over_draws
from theorems.language.classes import Classes, Elaborate
from theorems.language.errors import MAX_NODES, TOO_LARGE, Place
from theorems.language.loops import Loops
from theorems.language.measure import Measured, combine, require_sort
from theorems.language.scope import Passed, Scope
from theorems.language.slips import Kind, Slip, is_spelt_as_a_label
from theorems.language.syntax import Call, Literal, Operator, Reduction, Syntax

MOMENTS = {"Var": 1, "Cov": 2}  # How many arguments each takes.
AVERAGES = ("E", "P", *MOMENTS)


class Averages:
    """``drawn`` has the instances of each bare average, by the id of its call."""

    def __init__(
        self,
        elaborate: Elaborate,
        classes: Classes,
        loops: Loops,
        numbers: Iterator[int],
        fix: Collection[str],
        slips: list[Slip],
    ) -> None:
        """The ``numbers`` tell binders apart."""
        self._elaborate, self._classes, self._loops = elaborate, classes, loops
        self._numbers, self._fix, self._slips = numbers, fix, slips
        self._nodes = 0
        self.drawn: dict[int, dict[str, None]] = {}

    def bare(self, call: Call, word: str, scope: Scope, depth: int) -> Measured:
        """One with no loop, which binds every instance inside it. ``word`` says which kind."""
        place, (*values, last) = scope.place_of(call), call.arguments
        is_conditional = isinstance(last, Operator) and last.op == "|"
        value, *given = last.children if is_conditional else [last]

        def mean(tree: Syntax) -> Measured:
            """``E(f | c)`` is ``E(f if c else 0)/E(ind(c))``."""
            if not given:
                return self._average(tree, call, scope, depth)
            guarded = Operator("if", (*given, tree, Literal(Fraction(0))), place=place)
            sides = (guarded, _indicator(*given))
            return combine("/", [self._average(each, call, scope, depth) for each in sides], place)

        if word == "Var":
            square = Operator("**", (value, Literal(Fraction(2))), place=place)
            return combine("-", [mean(square), _squared(mean(value), place)], place)
        if word == "Cov":
            together = mean(Operator("*", (*values, value), place=place))
            return combine(
                "-", [together, combine("*", [mean(*values), mean(value)], place)], place
            )
        return mean(_indicator(value) if word == "P" else value)

    def _average(self, tree: Syntax, call: Call, scope: Scope, depth: int) -> Measured:
        place = scope.place_of(call)
        arguments = {
            name: replace(each, averaged_by=scope.let) if isinstance(each, Passed) else each
            for name, each in scope.arguments.items()
        }
        inner = replace(
            scope, average=next(self._numbers), arguments=arguments, quantifiers=frozenset()
        )
        inside = self._elaborate(tree, inner, depth + 1, None)
        require_sort(inside, Sort.NUMBER, scope.place_of(tree))
        drawn = [name for name in inside.term.instances if name not in self._fix]
        if not drawn:
            word = call.name if call.name in MOMENTS else "E"
            raise place.error(f"{word} has no instance to average over; {_remedy(inside.term)}")
        names, _, owners = zip(*(qualified.partition("#") for qualified in drawn), strict=True)
        self.drawn.setdefault(id(call), {}).update(dict.fromkeys(names))
        if len(set(owners)) > 1:
            problem = (
                "an argument brings an instance into this average, which reads as its own or as "
                "another; for its own, pass a function whose only instance is its parameter, "
                "and for another, name what is averaged, as in E(... for x2 in instances)"
            )
            self._slips.append(Slip(Kind.ARGUMENT, place, problem))
        return self._bound(drawn, inside, place)

    def with_loops(self, tree: Reduction, scope: Scope, depth: int) -> Measured:
        """One that names what it binds. An ``if`` makes it a conditional."""
        variables, body, given = self._loops.all_entered(tree, scope, depth)
        place = scope.place_of(tree)

        def mean(inside: Measured) -> Measured:
            if not given:
                return self._nested(variables, inside, place)
            guarded = combine("if", [given, inside, Measured(ZERO)], place)
            sides = (guarded, combine("ind", [given], place))
            return combine("/", [self._nested(variables, each, place) for each in sides], place)

        if tree.name == "Var":
            return combine("-", [mean(_squared(body, place)), _squared(mean(body), place)], place)
        return mean(combine("ind", [body], place) if tree.name == "P" else body)

    def _nested(self, variables: Sequence[Variable], inside: Measured, place: Place) -> Measured:
        """Neighbouring instances are drawn together. Each sample has an average of its own."""
        runs = groupby(variables, key=lambda each: each.count and each)
        for sample, run in reversed([(sample, list(run)) for sample, run in runs]):
            if isinstance(sample, Variable):
                self._look_into(inside, place)
                inside = _around(inside, over("E", sample, inside.term))
            else:
                names = [each.name for each in run]
                used = [name for name in inside.term.instances if name in names]
                inside = self._bound(used or names, inside, place)
        return inside

    def _bound(self, drawn: Sequence[str], inside: Measured, place: Place) -> Measured:
        self._look_into(inside, place)
        if (body := averaged_over_draws(drawn, inside.term, place)) is not inside.term:
            inside = inside._replace(term=body, size=body.size)
            drawn = [name for name in body.instances if name in drawn] or drawn[:1]
        return _around(inside, average_over(drawn, body))

    def _look_into(self, inside: Measured, place: Place) -> None:
        self._nodes += inside.size  # It is walked in full, though its parts may be shared.
        if self._nodes > MAX_NODES:
            raise place.error(TOO_LARGE)
        self._classes.refuse_everywhere(inside.term, place)
        for part in inside.term.parts:
            if isinstance(part, Variable) and part.sort in (Sort.NUMBER, Sort.CLASS):
                self._look_for_label(part, place)

    def _look_for_label(self, constant: Variable, place: Place) -> None:
        if is_spelt_as_a_label(name := constant.name) and name not in self._fix:
            problem = (
                f"{name} reads as the label of each instance or as one value for all; for the "
                f'label, write {name}(x), and for one value, fix = ["{name}"]'
            )
            kind = Kind.FOR_ALL if constant.count else Kind.NUMBER
            self._slips.append(Slip(kind, place, problem, (name,)))


def _around(inside: Measured, average: Term) -> Measured:
    return Measured(average, inside.size + 1, inside.depth + 1, inside.exponent)


def _squared(base: Measured, place: Place) -> Measured:
    return combine("**", [base, Measured(Number(2), value=Fraction(2))], place)


def _remedy(integrand: Term) -> str:
    if any(each.sort is Sort.SAMPLE for each in integrand.classes):
        return "a bare E never binds a sample, so write E(... for S in samples(n)), or mean"
    for name in integrand.instances:
        return f"{name} is fixed, so leave the E out, or write x"
    for name in unknowns([integrand]):
        return f"{name} is declared to take numbers, so write {name}(f(x)), or do not declare it"
    return "write eta(x) in place of eta"


def _indicator(condition: Syntax) -> Syntax:
    """``ind``, out of the reach of a let of that name."""
    return Operator("ind", (condition,), place=condition.place)
