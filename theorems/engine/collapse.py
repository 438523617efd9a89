"""The collapse test: whether the hypotheses force a function or an array to be constant.

"j is the likeliest class", typed as ``p[k] <= p[j]``, holds for every j and so makes all classes
equally likely. A model in which all values differ settles the test at once. A collapse is reported
only once it has been proved.
"""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import product
from typing import NamedTuple

from theorems.engine.findings import Collapse
from theorems.engine.minimal import minimal
from theorems.engine.prove.prover import Depth, general_provers
from theorems.engine.refute.layout import Layout, all_averages
from theorems.engine.refute.sizes import Sized
from theorems.engine.refute.target import Sought, Target
from theorems.engine.solvers.smt import OutOfTime, Solver
from theorems.kernel.binding import free_variables, instance, numbered_class, total
from theorems.kernel.names import free_counts
from theorems.kernel.proof import Conjecture
from theorems.kernel.terms import (
    FALSE,
    ZERO,
    Apply,
    Number,
    Sort,
    Term,
    TooLarge,
    Unknown,
    Variable,
)
from theorems.language.shapes import is_over_reals, needs_sample_rules

SIZES = (2, 3, 4)  # Of each count, in the search for a model.


class Direction(NamedTuple):
    """A function or an array at free variables, one of which is to vary."""

    value: Term
    varying: Variable

    @property
    def is_constant(self) -> Term:
        other = _variable(len(self.value.operands), self.varying)
        moved = [other if each == self.varying else each for each in self.value.operands]
        return Apply("==", self.value, self.value.with_operands(moved))

    @property
    def is_almost_surely_constant(self) -> Term:
        deviation = Apply("abs", self.value - total([self.varying], self.value))
        return Apply("<=", total([self.varying], deviation), ZERO)


def collapse_in(
    given: Sequence[Term], silent: Collection[int], names: Collection[str], solver: Solver
) -> Collapse | None:
    """For one of the ``names``. The ``silent`` hypotheses hold for all of some free name."""
    usable = {
        i: each
        for i, each in enumerate(given)
        if not (any(map(is_over_reals, each.parts)) or needs_sample_rules([each]))
    }
    suspects = [i for i in silent if i in usable]
    directions = _directions([usable[i] for i in suspects], names)
    with suppress(OutOfTime, TooLarge):
        test = _Test(solver)
        if not directions or test.can_vary(list(usable.values()), directions):
            return None
        for direction in directions:

            def collapses(kept: Sequence[int], direction: Direction = direction) -> bool:
                chosen = [each for i, each in usable.items() if i in kept or i not in suspects]
                return test.collapses(chosen, direction)

            if collapses(suspects) and not collapses([]):
                if test.follows(list(usable.values()), Depth.COMBINATIONS, FALSE):
                    return None  # The claim is vacuous, which says more.
                culprits = tuple(minimal(suspects, collapses))
                return Collapse(
                    getattr(direction.value, "name", ""), direction.varying.sort, culprits
                )
    return None


class _Test:
    def __init__(self, solver: Solver) -> None:
        self._solver = solver

    def can_vary(self, given: Sequence[Term], directions: Sequence[Direction]) -> bool | None:
        """Whether all of them do at once, on a few atoms of positive weight. None if unknown."""
        some_stays = Apply("or", *(each.is_constant for each in directions))
        whole = Conjecture(tuple(given), (), some_stays)
        for conjecture in _without_classes(whole):
            for atoms in (2, 3) if all_averages(whole) else (2,):
                layout = Layout(conjecture, atoms)
                formulas = Target(conjecture, Sought.COUNTEREXAMPLE).formulas(layout)
                equal = [Apply("==", each, Number(1, atoms)) for each in layout.free_weights]
                positive = [Apply(">", each, ZERO) for each in layout.weights]
                for weights in (equal, positive) if equal else ([],):  # Equal ones are far easier.
                    if not (answer := self._solver.glance([*weights, *formulas])).contradiction:
                        return True if answer.model else None
        return False

    def collapses(self, given: Sequence[Term], direction: Direction) -> bool:
        if varies := self.can_vary(given, [direction]):
            return False
        statements = [direction.is_constant]
        has_a_mean = (direction.value.sort, direction.varying.sort) == (Sort.NUMBER, Sort.INSTANCE)
        if has_a_mean and all_averages(Conjecture(tuple(given), (), FALSE)):
            statements.append(direction.is_almost_surely_constant)  # As by f(x) <= E(f(x)).
        # The deepest search is slow to fail, so it waits for evidence that it will not.
        depths = [each for each in Depth if varies is False or each < Depth.EVERYTHING]
        return any(self.follows(given, *pair) for pair in product(depths, statements))

    def follows(self, given: Sequence[Term], depth: Depth, statement: Term) -> bool:
        provers = general_provers(Conjecture(tuple(given), (), statement), self._solver)
        return any(all(each.prove(goal, depth) for goal in each.open_goals) for each in provers)


def _without_classes(conjecture: Conjecture) -> Iterator[Conjecture]:
    counts = free_counts(conjecture.terms)
    for size in SIZES if counts else SIZES[:1]:
        yield Sized(conjecture, dict.fromkeys(counts, Number(size))).written_out


def _directions(hypotheses: Sequence[Term], names: Collection[str]) -> list[Direction]:
    """Each argument of each function and array, if a free name of its sort is in a hypothesis."""
    sorts = {each.sort for hypothesis in hypotheses for each in free_variables(hypothesis)}
    found: dict[Direction, None] = {}
    for part in (part for hypothesis in hypotheses for part in hypothesis.parts):
        if isinstance(part, Unknown) and part.name in names and _can_be_moved(part):
            operands = enumerate(part.operands)
            value = part.with_operands(
                [e if e in part.numbers else _variable(i, e) for i, e in operands]
            )
            places = (each for each in free_variables(value) if each.sort in sorts)
            found |= dict.fromkeys(Direction(value, each) for each in places)
    return list(found)


def _can_be_moved(value: Unknown) -> bool:
    """Whether it has no numeral for a class, and its numbers are the same at every place."""
    are_constant = not any(each.reach or free_variables(each) for each in value.numbers)
    return are_constant and not any(isinstance(each, Number) for each in value.subscripts)


def _variable(number: int, like: Term) -> Variable:
    return numbered_class(number + 1, like.count) if like.count else instance(f"x{number + 1}")
