"""The elaborator's work on ``draw``, ``chance`` and ``choice``."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from theorems.kernel.binding import over, substitute, with_values
from theorems.kernel.conditions import every
from theorems.kernel.terms import ONE, ZERO, Apply, Draw, Sort, Term, Unknown, Variable, operation
from theorems.language.classes import Classes, Elaborate
from theorems.language.definitions import Definition
from theorems.language.errors import Place
from theorems.language.loops import Loops
from theorems.language.measure import Measured, branching, measured, require_sort
from theorems.language.scope import Drawing, Scope
from theorems.language.syntax import Call, Loop, Reduction, Syntax

IN_A_DRAW = 'stands only in a draw, as in draw."y(x)" = "1 if chance(eta(x)) else -1"'


class Draws:
    """``coins`` has the coins and choices of each draw that has been used, by its name."""

    def __init__(
        self, elaborate: Elaborate, classes: Classes, loops: Loops, fix: Collection[str]
    ) -> None:
        self._elaborate, self._classes, self._loops, self._fix = elaborate, classes, loops, fix
        self._formulas: dict[str, tuple[Variable, Measured]] = {}
        # A chain of comparisons reads its middle twice, and that must be one coin.
        self._made: dict[tuple[str, int], Draw] = {}
        self._cases: dict[str, tuple[Variable, list[Term]]] = {}
        self.coins: dict[str, list[Draw]] = {}

    def value(self, draw: Definition, at: Term, top: Scope, depth: int) -> Measured:
        """Its formula is read once, so each use at one instance has the same coins."""
        if draw.name not in self._formulas:
            self._formulas[draw.name] = self._formula(draw, top, depth)
        parameter, formula = self._formulas[draw.name]
        return formula._replace(term=substitute(formula.term, {parameter: at}))

    def _formula(self, draw: Definition, top: Scope, depth: int) -> tuple[Variable, Measured]:
        (parameter,), place = draw.left.parameters, draw.body.place
        loop = Loop(parameter, None, place=parameter.place)
        at, scope = self._loops.entered(loop, replace(top, let=draw.name), depth)
        self.coins[draw.name] = []
        scope = replace(scope, drawing=Drawing(draw.name, at, scope.binders))
        formula = self._elaborate(draw.body, scope, depth + 1, None)
        behind = (part for own, parts in self._cases.values() if own == at for part in parts)
        for name in (name for part in (formula.term, *behind) for name in part.instances):
            if name != at.name and name not in self._fix:
                raise place.error(
                    f"a draw comes with one instance, so it cannot depend on {name}; "
                    f"write {parameter.name}"
                )
        return at, formula

    def chance(self, call: Call, scope: Scope, depth: int) -> Measured:
        """That a coin comes up. One that is not reached has no chance of it."""
        drawing = self._drawing(call, "chance", scope)
        if len(call.children) != 1 or not call.arguments:
            raise call.place.error("write chance(p), with one number from 0 to 1")
        chance = self._elaborate(call.arguments[0], scope, depth + 1, None)
        require_sort(chance, Sort.NUMBER, call.arguments[0].place)
        law = over("chance", drawing.at, _where_reached(drawing, chance.term, ZERO))
        comes_up = Apply("==", self._coin(call, drawing, law), ONE)
        return Measured(comes_up, chance.size + 4, chance.depth + 3, chance.exponent)

    def choice(self, tree: Reduction, scope: Scope, depth: int) -> Measured:
        """A random class. One that an ``if`` leaves out has no chance."""
        drawing = self._drawing(tree, "choice", scope)
        if len(tree.loops) != 1 or not tree.loops[0].is_over_classes:
            raise tree.place.error("write choice(p[k] for k in range(K)), with one loop")
        (outcome,), chance, passes = self._loops.all_entered(tree, scope, depth)
        term = Apply("if", passes.term, chance.term, ZERO) if passes else chance.term
        assert outcome.count
        chances = over("sum", outcome, _where_reached(drawing, term, ONE / outcome.count))
        chosen = self._coin(tree, drawing, over("choice", drawing.at, chances))
        return Measured(chosen, chosen.size, chance.depth + 4, chance.exponent)

    def one_of(self, tree: Syntax, operands: Sequence[Measured], scope: Scope) -> Measured:
        """``a if c else b`` between classes: the kernel has none, so it is named till ``split``."""
        drawing, (condition, a, b) = self._drawing(tree, "an 'if' between classes", scope), operands
        require_sort(condition, Sort.CONDITION, tree.place)
        self._classes.are_compared(a, b, tree.place)
        name = f"#{len(self._cases)}"
        self._cases[name] = drawing.at, [each.term for each in operands]
        either = Unknown(name, drawing.at, count=a.term.count or b.term.count)
        return measured(either, operands, tree.place)

    def split(self, found: Measured, place: Place) -> Measured:
        """The first number or condition around such a class becomes an ``if`` itself."""
        if not self._cases or found.term.sort not in (Sort.NUMBER, Sort.CONDITION):
            return found
        named = (p for p in found.term.parts if isinstance(p, Unknown) and p.name in self._cases)
        if not (either := next(named, None)):
            return found
        at, parts = self._cases[either.name]
        condition, *classes = (substitute(each, {at: either.at[0]}) for each in parts)
        cases = (found._replace(term=with_values(found.term, {either: e})) for e in classes)
        then, otherwise = (self.split(each, place) for each in cases)
        return branching(Measured(condition, condition.size), then, otherwise, place)

    def _coin(self, tree: Syntax, drawing: Drawing, law: Term) -> Draw:
        if (key := (drawing.name, id(tree))) not in self._made:
            coins = self.coins[drawing.name]
            coins.append(Draw(f"{drawing.name}_{len(coins) + 1}", drawing.at, law))
            self._made[key] = coins[-1]
        return self._made[key]

    def _drawing(self, tree: Syntax, what: str, scope: Scope) -> Drawing:
        if not scope.drawing:
            raise scope.place_of(tree).error(f"{what} {IN_A_DRAW}")
        if scope.binders != scope.drawing.binders:
            raise tree.place.error(
                f"inside a loop or an average, {what} reads as one coin or as many; give it a "
                "draw of its own"
            )
        return scope.drawing


def reaching(op: str, earlier: Sequence[Measured], scope: Scope) -> Scope:
    """The scope of the next operand. In a draw, it knows where that is reached."""
    terms = [each.term for each in earlier]
    if not (scope.drawing and terms and terms[0].sort is Sort.CONDITION):
        return scope
    if op in ("and", "or") and any(each.sort is not Sort.CONDITION for each in terms):
        return scope  # The caller refuses it.
    guard = operation(op).reaches(*terms)
    reached = (*scope.drawing.reached, *filter(None, [guard]))
    return replace(scope, drawing=scope.drawing._replace(reached=reached))


def _where_reached(drawing: Drawing, chance: Term, otherwise: Term) -> Term:
    if not drawing.reached:
        return chance
    return Apply("if", every(*drawing.reached), chance, otherwise)


def draw_of(coin: Draw) -> str:
    """The name of the draw whose formula has this coin."""
    return coin.name.rpartition("_")[0]
