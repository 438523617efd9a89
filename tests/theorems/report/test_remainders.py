"""An undecided claim says where its proof stopped."""

from fractions import Fraction

import pytest

from theorems import Claim
from theorems.engine.investigation import Investigation
from theorems.engine.prove.prover import Depth
from theorems.engine.solvers.smt import Solver
from theorems.interpret import as_result


def stopped(**parts):
    """The result after the prover's first look, and no search for a counterexample."""
    claim = Claim(**parts)
    investigation = Investigation(claim.conjecture, Solver(30), 0, outline=claim.outline)
    investigation.prove(Depth.FIRST_LOOK)
    list(investigation.examine_remainder(30))
    return as_result(claim, investigation.finding())


def test_the_pointwise_inequality_is_shown_with_a_point_where_it_fails():
    result = stopped(given="E(f(x)**2) <= 1", show="E(f(x)) <= 1")
    assert "the proof stopped at this, for every x:  f(x) <= 1" in str(result)
    report = result.to_dict()
    assert (report["stopped_at"], result.witness) == ("f(x) <= 1", None)
    atoms = report["stopped_at_witness"]["atoms"]
    points = [(Fraction(each["weight"]), Fraction(each["values"]["f"])) for each in atoms]
    assert sum(weight * f * f for weight, f in points) <= 1 < max(f for _, f in points)


@pytest.mark.parametrize(
    ("show", "left"),
    [
        ("E(f(x)**2) >= 0 and E(cost(x)) <= 1", "cost(x) <= 1"),
        ("implies(c > 0, E(cost(x)) < c)", "implies(c > 0, cost(x) < c)"),
        ("c*c >= 0 and c >= 1", "c >= 1"),
    ],
)
def test_it_is_the_part_that_has_no_proof_in_the_claims_own_names(show, left):
    assert stopped(let={"cost(y)": "f(y)**3 - 1"}, show=show).to_dict()["stopped_at"] == left


def test_a_goal_with_no_average_is_not_repeated():
    assert "stopped" not in str(stopped(show="c >= 1"))


def test_a_long_list_of_hypotheses_is_counted_in_a_witness():
    given = [f"{name}(x) + {name}(x)**2 <= 100" for name in "fghuv"]
    assert "satisfies all 5 hypotheses" in str(stopped(given=given, show="E(f(x)) <= 1"))
    assert f"satisfies {given[0]}" in str(stopped(given=given[0], show="E(f(x)) <= 1"))
