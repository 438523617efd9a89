"""Whether a question makes sense."""

from theorems.engine import schedule
from theorems.engine.findings import Example, Finding
from theorems.engine.investigation import Investigation
from theorems.engine.solvers.smt import Solver
from theorems.kernel.proof import Conjecture
from theorems.kernel.terms import (
    Apply,
    Term,
)


def making_sense(
    given: tuple[Term, ...], term: Term, solver: Solver, seed: int
) -> tuple[Finding, Example | None]:
    """Whether the hypotheses can hold and all is defined there, with an example of them."""
    investigation = Investigation(Conjecture(given, (), Apply("==", term, term)), solver, seed)
    *_, sense = schedule.run(investigation, solver)
    solver.effort = 1
    return sense, investigation.example
