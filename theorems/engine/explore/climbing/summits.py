"""A local maximum with no constant held fixed, in exact numbers."""

from contextlib import suppress
from typing import NamedTuple

from theorems.engine.explore.climbing.algebra import NoFormula
from theorems.engine.explore.climbing.generalising import Generalisation
from theorems.engine.explore.climbing.peaks import Peaks, Unbounded
from theorems.engine.explore.objective import Objective
from theorems.engine.explore.putting_in import member, with_fewer_atoms
from theorems.engine.findings import Example
from theorems.engine.solvers.smt import Solver
from theorems.kernel.evaluate import Undefined
from theorems.kernel.reals import Undecided
from theorems.kernel.terms import Apply, Term


class Summit(NamedTuple):
    witness: Example
    value: Term  # The objective's, exactly.


def exact_summit(objective: Objective, start: Example, solver: Solver, seed: int) -> Summit | None:
    with suppress(Unbounded, NoFormula, Undefined, Undecided):
        if top := Peaks(objective, [], [start], solver, seed).highest():
            general = Generalisation(top, {})
            value = general.algebra.term(objective.sign * general.formula(top.cell.height))
            witness = member(with_fewer_atoms(general.family()), {})
            world = witness.world()
            is_valid = world.is_distribution() and world.satisfies(objective.given)
            if is_valid and world.value(Apply("==", objective.term, value), witness.at):
                return Summit(witness, value)
    return None
