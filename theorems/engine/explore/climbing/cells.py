"""The part of a problem around one distribution in which no case changes, so that all is smooth."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from theorems.engine.explore.objective import Objective
from theorems.engine.findings import Example
from theorems.engine.prove.quantifiers.arguments import Arguments
from theorems.engine.refute.layout import Layout
from theorems.engine.refute.target import Sought, Target
from theorems.kernel.algebra import TooLargeToExpand
from theorems.kernel.arithmetic import fully_unfold
from theorems.kernel.binding import rename
from theorems.kernel.definedness import defined
from theorems.kernel.evaluate import At, Undefined, World
from theorems.kernel.logic import negation, normal
from theorems.kernel.terms import ZERO, Apply, Term


class Wall(NamedTuple):
    """``term op 0``, where op is ``>``, ``>=`` or ``==``."""

    term: Term
    op: str


def deciding(condition: Term, world: World, at: At) -> Iterator[Wall]:
    """Comparisons that hold in this world, and that imply the condition. It must hold there."""
    condition = normal(condition)
    if condition.op == "and":
        for part in condition.operands:
            yield from deciding(part, world, at)
    elif condition.op == "or":
        holding = (part for part in condition.operands if _holds(part, world, at))
        yield from deciding(next(holding), world, at)
    else:
        left, right = condition.operands
        op = condition.op
        if op == "!=":
            op = "<" if world.value(Apply("<", left, right), at) else ">"
        if "<" in op:
            left, right = right, left
        yield Wall(left if right == ZERO else left - right, op.replace("<", ">"))


def _holds(condition: Term, world: World, at: At) -> bool:
    with suppress(Undefined):
        return bool(world.value(condition, at))
    return False


class Cell:
    """Its terms are written out on the witness's atoms, and have no ``if``. May raise Undecided."""

    def __init__(self, objective: Objective, witness: Example) -> None:
        self.witness = witness
        self.layout = Layout(objective.any_value.conjecture, witness.size)
        self.point = self.layout.point(witness, range(witness.size))
        weights = {f"weight {i}": weight for i, weight in enumerate(witness.weights)}
        self._world = Example(
            {**witness.constants, **weights}, witness.weights, witness.values
        ).world()
        self._atoms = {str(i): i for i in range(witness.size)}
        self._smooth: dict[Term, Term] = {}
        self._arguments = Arguments()
        self.walls: dict[Wall, None] = {}
        hypotheses = Target(self.layout.conjecture, Sought.EXAMPLE_OF_THE_HYPOTHESES)
        for formula in hypotheses.formulas(self.layout):
            self._require(formula)
        self._require(self._written_out(objective.where))
        self.height = self.term(objective.height_term)
        self._require(defined(self.height))

    def _written_out(self, term: Term) -> Term:
        places = {name: str(atom) for name, atom in self.witness.at.items()}
        return self.layout.write_out(rename(term, places))

    def term(self, term: Term) -> Term:
        """For one of the problem's."""
        return self._without_cases(self._written_out(term))

    def _require(self, condition: Term) -> None:
        for term, op in deciding(condition, self._world, self._atoms):
            smooth = self._without_cases(term)
            if op == ">" and len(factors := self._factors(smooth)) > 1:
                # Else, with one factor at zero, a climb could take the others anywhere.
                for factor in factors:
                    self._require(Apply("!=", factor, ZERO))
            else:
                self.walls[Wall(smooth, op)] = None

    def _factors(self, term: Term) -> list[Term]:
        with suppress(TooLargeToExpand):
            return self._arguments.factors(term)
        return [term]

    def _without_cases(self, term: Term) -> Term:
        if term not in self._smooth:
            basic = fully_unfold(term)
            if basic.op == "if":
                condition, then, otherwise = basic.operands
                holds = self._world.value(condition, self._atoms)
                self._require(condition if holds else negation(condition))
                basic = self._without_cases(then if holds else otherwise)
            elif isinstance(basic, Apply):
                basic = basic.with_operands([self._without_cases(each) for each in basic.operands])
            self._smooth[term] = basic
        return self._smooth[term]
