"""What a worker process can be asked to do. Each task yields what it knows, again and again."""

from collections.abc import Iterator, Sequence

from theorems.engine import schedule
from theorems.engine.findings import Finding, WorstCase
from theorems.engine.investigation import Investigation
from theorems.engine.solvers.smt import Solver
from theorems.kernel.proof import Conjecture, Proof
from theorems.kernel.terms import Term


def check(
    conjecture: Conjecture,
    seconds: float,
    seed: int,
    certify_as: str | None = None,
    lemmas: Sequence[Proof | None] = (),
) -> Iterator[Finding]:
    """``certify_as`` asks for a certificate, and is the name to put in it.

    ``lemmas`` has the proof of each lemma that the conjecture uses, or None where there is none.
    """
    solver = Solver(seconds)
    for finding in schedule.run(Investigation(conjecture, solver, seed), solver):
        yield finding
    if certify_as is not None:
        from theorems.engine.certify.certificate import certified

        yield from certified(certify_as, conjecture, finding, solver)


def bound(
    given: tuple[Term, ...], objective: Term, maximize: bool, seconds: float, seed: int
) -> Iterator[WorstCase]:
    from theorems.engine.explore.bound import Objective, worst_case

    return worst_case(Objective(given, objective, 1 if maximize else -1), Solver(seconds), seed)
