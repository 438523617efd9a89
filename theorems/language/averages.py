"""The elaborator's work on ``E``, ``P`` and their conditionals."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from theorems.kernel.binding import average_over
from theorems.kernel.terms import Sort, Term, unknowns
from theorems.language.classes import Classes, Elaborate
from theorems.language.errors import MAX_NODES, TOO_LARGE, Place
from theorems.language.measure import Measured, combine, require_sort
from theorems.language.scope import Passed, Scope
from theorems.language.syntax import Literal, Operator, Syntax


class Averages:
    def __init__(self, elaborate: Elaborate, classes: Classes, numbers: Iterator[int]) -> None:
        """The ``numbers`` tell binders apart."""
        self._elaborate, self._classes, self._numbers = elaborate, classes, numbers
        self._nodes = 0
        # What ``cautions`` needs to know.
        self.drawn_names: list[str] = []
        self.lets_that_draw_more: list[str] = []

    def probability(self, event: Syntax, place: Place, scope: Scope, depth: int) -> Measured:
        if isinstance(event, Operator) and event.op == "|":
            happens, given = event.operands
            averaged: Syntax = Operator("|", (_indicator(happens), given), place=place)
        else:
            averaged = _indicator(event)
        return self.mean(averaged, place, scope, depth)

    def mean(self, tree: Syntax, place: Place, scope: Scope, depth: int) -> Measured:
        """``E(f | c)`` is ``E(f if c else 0)/E(ind(c))``."""
        if not (isinstance(tree, Operator) and tree.op == "|"):
            return self._average(tree, place, scope, depth)
        value, given = tree.operands
        guarded = Operator("if", (given, value, Literal(Fraction(0))), place=place)
        sides = [self._average(each, place, scope, depth) for each in (guarded, _indicator(given))]
        return combine("/", sides, place)

    def _average(self, tree: Syntax, place: Place, scope: Scope, depth: int) -> Measured:
        arguments = {
            name: replace(each, averaged_by=scope.let) if isinstance(each, Passed) else each
            for name, each in scope.arguments.items()
        }
        inner = replace(
            scope, average=next(self._numbers), arguments=arguments, quantifiers=frozenset()
        )
        inside = self._elaborate(tree, inner, depth + 1, None)
        require_sort(inside, Sort.NUMBER, scope.place_of(tree))
        self._nodes += inside.size  # It is walked in full, though its parts may be shared.
        if self._nodes > MAX_NODES:
            raise place.error(TOO_LARGE)
        drawn = inside.term.instances
        if not drawn:
            raise place.error(f"E has no instance to average over; {_remedy(inside.term)}")
        self._classes.refuse_everywhere(inside.term, place)
        self.drawn_names += [qualified.partition("#")[0] for qualified in drawn]
        if len({qualified.partition("#")[2] for qualified in drawn}) > 1:
            self.lets_that_draw_more.append(scope.let)
        average = average_over(drawn, inside.term)
        return Measured(average, inside.size + 1, inside.depth + 1, inside.exponent)


def _remedy(integrand: Term) -> str:
    for name in unknowns([integrand]):
        return f"{name} is declared to take numbers, so write {name}(f(x)), or do not declare it"
    return "write eta(x) in place of eta"


def _indicator(condition: Syntax) -> Syntax:
    """``ind``, out of the reach of a let of that name."""
    return Operator("ind", (condition,), place=condition.place)
