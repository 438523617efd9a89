"""The prover alone. ``soundness/samples`` has the false claims that it must not prove."""

from pathlib import Path

import pytest

from theorems import load
from theorems.engine.prove.prover import Depth
from theorems.engine.samples.prover import Theorems, provers_for
from theorems.engine.solvers.smt import Solver

HERE = Path(__file__).parent
# The benchmark decides the others of that file.
FURTHER = ("the sample variance", "symmetrisation", "a held-out set", "noise, bias")
TRUE_CLAIMS = [
    *load(HERE / "methods.toml"),
    *(claim for claim in load(HERE / "further.toml") if claim.name.startswith(FURTHER)),
]


@pytest.fixture(scope="module")
def solver():
    return Solver(3000)


@pytest.fixture(scope="module")
def prove(solver):
    """Shared, so that each tail bound is derived once."""
    return Theorems(solver)


@pytest.mark.parametrize("claim", TRUE_CLAIMS, ids=lambda claim: claim.name)
def test_a_true_claim_is_proved(solver, prove, claim):
    uses = enumerate(claim.conjecture.uses, 1)
    lemmas = {number: prove(use.lemma, Depth.EVERYTHING) for number, use in uses}
    prover = next(provers_for(claim.conjecture, solver, lemmas=lemmas, prove=prove))
    assert any(all(prover.prove(goal, depth) for goal in prover.open_goals) for depth in Depth)
    assert prover.theorem().conjecture == claim.conjecture
