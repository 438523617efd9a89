"""Iterative deepening: proving and refuting take turns, with growing effort."""

from collections.abc import Iterator
from contextlib import suppress

from theorems.engine import limits
from theorems.engine.findings import Caveat, Finding
from theorems.engine.investigation import Investigation
from theorems.engine.prove.prover import Depth
from theorems.engine.refute.search import AT_FIRST, Effort
from theorems.engine.solvers.smt import OutOfTime, Solver
from theorems.kernel.terms import TooLarge


def run(investigation: Investigation, solver: Solver) -> Iterator[Finding]:
    """What is known so far, again and again, so that the last stands if the search is killed."""
    spare = min(limits.SECONDS_FOR_A_REMAINDER, solver.seconds / 3)
    why = None
    try:
        for units, atoms, walks, steps in limits.ROUNDS:
            solver.effort = units
            for _ in _round(investigation, Effort(atoms, walks, steps, persist=True)):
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


def _round(investigation: Investigation, most: Effort) -> Iterator[None]:
    """Each depth of proof, with a search for a witness after it. Yields when there may be news."""
    investigation.look_for_example(AT_FIRST)
    investigation.look_for_contradiction(Depth.FIRST_LOOK)
    if not investigation.theorem:
        harder = Effort(most.atoms + 1, limits.WALKS_FOR_AN_EXAMPLE, persist=True)
        investigation.look_for_example(harder)
        yield from investigation.refute_in_a_hurry()
        if investigation.is_settled:
            return
    some = Effort(most.atoms - 1, most.walks // 4, persist=True)
    # A deep search for a proof about samples proves lemma after lemma, and so is slow to fail.
    efforts = (
        (some, most, most)
        if investigation.has_samples
        else (AT_FIRST._replace(perturb=True), some, most)
    )
    for depth, effort in zip(Depth, efforts, strict=True):
        yield
        investigation.prove(depth)
        investigation.look_for_contradiction(Depth.EVERYTHING if investigation.theorem else depth)
        if investigation.theorem:
            yield
            investigation.drop_needless_hypotheses()
            investigation.look_for_missing_case()
            return
        yield from investigation.refute(effort)
        if investigation.is_settled:
            return
        if effort.persist:
            investigation.refute_step(effort.atoms)
    yield from investigation.try_enough_cases()
    yield
    yield from investigation.prove_for_some_counts(most.atoms)
