"""What is tried when. Proving and refuting take turns, with growing effort."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from theorems.engine.findings import Caveat, Finding
from theorems.engine.investigation import Investigation
from theorems.engine.prove.prover import Depth
from theorems.engine.solvers.smt import OutOfTime, Solver
from theorems.kernel.terms import TooLarge


class Round(NamedTuple):
    effort: int  # The solver's.
    atoms: int
    walks: int  # Hypothesis's.
    steps: int  # Of each point in floating point.


ROUNDS = (
    Round(1, atoms=3, walks=20, steps=80),
    Round(6, atoms=5, walks=60, steps=300),
    Round(40, atoms=7, walks=0, steps=0),
)
ATOMS_AT_FIRST = 2
WALKS_FOR_AN_EXAMPLE = 10
SPARE_SECONDS = 3


def run(investigation: Investigation, solver: Solver) -> Iterator[Finding]:
    """What is known so far, again and again, so that the last stands if the search is killed."""
    spare = min(SPARE_SECONDS, solver.seconds / 3)
    why = None
    try:
        for each in ROUNDS:
            solver.effort = each.effort
            for _ in _round(investigation, each):
                yield investigation.finding()
            if investigation.is_settled or investigation.step_witness:
                break
    except OutOfTime:
        why = Caveat.OUT_OF_TIME
    except TooLarge:
        why = Caveat.TOO_LARGE
    yield investigation.finding(why)
    # The process is not killed at once. Cases need no solver, and the remainder gets its own.
    with suppress(OutOfTime, TooLarge):
        for _ in investigation.try_enough_cases() if why else ():
            yield investigation.finding(why)
    with suppress(OutOfTime, TooLarge):
        for _ in investigation.examine_remainder(spare):
            yield investigation.finding(why)
    if why:
        yield investigation.finding(why)


def _round(investigation: Investigation, limits: Round) -> Iterator[None]:
    """Yields whenever there may be news."""
    if not investigation.example and not investigation.witness:
        _examine_hypotheses(investigation, limits)
        if investigation.theorem:
            yield
            investigation.drop_needless_hypotheses()
            return
    yield from investigation.refute_in_floats(ATOMS_AT_FIRST)
    for depth, atoms, walks, steps in (
        (Depth.FIRST_LOOK, ATOMS_AT_FIRST, 0, 0),
        (Depth.COMBINATIONS, limits.atoms - 1, limits.walks // 4, 0),
        (Depth.EVERYTHING, limits.atoms, limits.walks, limits.steps),
    ):
        yield
        investigation.prove(depth)
        if investigation.theorem:
            investigation.look_for_missing_case()
            return
        yield from investigation.refute(atoms, walks, steps, persist=depth > Depth.FIRST_LOOK)
        if investigation.is_settled:
            return
        if depth > Depth.FIRST_LOOK:
            investigation.refute_step(atoms)
        if depth is Depth.EVERYTHING:
            yield from investigation.try_enough_cases()
            yield
            yield from investigation.prove_for_some_counts(limits.atoms)


def _examine_hypotheses(investigation: Investigation, limits: Round) -> None:
    """Find a distribution that meets them, or else prove that none does."""
    investigation.look_for_example(ATOMS_AT_FIRST, 0, persist=False)
    if investigation.example:
        return
    investigation.look_for_contradiction()
    if investigation.theorem:
        return
    investigation.look_for_example(limits.atoms + 1, WALKS_FOR_AN_EXAMPLE, persist=True)
