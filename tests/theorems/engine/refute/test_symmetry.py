"""With many classes, an example has nearly all of them alike, and nothing is written out."""

import pytest

from theorems import Claim
from theorems.engine import tasks
from theorems.engine.prove.prover import Prover
from theorems.engine.refute.search import Effort
from theorems.engine.refute.sizes import Sized
from theorems.engine.refute.symmetry import symmetric_example
from theorems.engine.refute.target import Sought, Target
from theorems.engine.solvers.smt import Solver
from theorems.kernel.names import free_counts
from theorems.kernel.terms import Number


def example_of(given, classes=12):
    conjecture = Claim(given=given, show="K > 0").conjecture
    sized = Sized(conjecture, dict.fromkeys(free_counts(conjecture.terms), Number(classes)))
    return conjecture, symmetric_example(sized, Effort(2), Solver(300), seed=0)


@pytest.mark.parametrize(
    "given",
    [
        ["simplex(p)", "p[k](x) > 0"],
        ["stochastic(T)", "T[j, k] > 0", "implies(j != k, T[j, j] > 2*T[j, k])"],
        ["K == 12", "simplex(p)", "p[2](x) == 1/2", "p[0](x) == 1/4", "p[k](x) > 0"],
        ["w[k] > 0", "sum(T[j, k]*w[k] for j in range(K) for k in range(K)) == 7", "T[j, k] > 1"],
        ["prod(w[k] for k in range(K)) == 2**12", "w[k] == w[j]", "w[k] > 0"],
    ],
)
def test_it_meets_the_hypotheses_at_every_class(given):
    conjecture, example = example_of(given)
    assert Target(conjecture, Sought.EXAMPLE_OF_THE_HYPOTHESES).judge(example)


def test_there_is_none_if_the_hypotheses_have_two_counts():
    given = ["sum(p[k] for k in range(K)) == 1", "sum(q[k] for k in range(10)) == 1"]
    assert example_of(given)[1] is None


def test_there_is_none_if_the_classes_are_in_order():
    # Treating the classes as alike would miscount the pairs.
    pairs = "sum(ind(i < j) for i in range(K) for j in range(K))"
    assert example_of([f"c == {pairs}"])[1] is None


def prover_for_every_count(conjecture, solver, written_out=False, **rest):
    assert not written_out
    return Prover(conjecture, solver, **rest)


def test_a_proof_for_a_hundred_classes_writes_none_of_them_out(monkeypatch):
    monkeypatch.setattr(Sized, "written_out", None)
    monkeypatch.setattr("theorems.engine.investigation.Prover", prover_for_every_count)
    claim = Claim(
        let={"seen[k](x)": "sum(eta[j](x)*T[j, k] for j in range(K))"},
        given=["K == 100", "simplex(eta)", "stochastic(T)"],
        show="simplex(seen)",
    )
    *_, finding = tasks.check(claim.conjecture, 30, 0)
    assert (finding.verdict, finding.caveats) == ("proved", ())


def test_a_false_claim_about_many_classes_is_still_refuted(engine):
    claim = Claim(given=["K == 12", "simplex(p)"], show="p[k](x) <= 1/2")
    assert engine.check(claim).verdict == "refuted"
