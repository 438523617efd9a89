"""Witnesses with samples. The smallest sizes were worked out by hand."""

import json
from fractions import Fraction

import pytest

from theorems import Claim, recheck
from theorems.engine import limits, tasks
from theorems.engine.certify.certificate import certified
from theorems.engine.findings import Caveat, Finding
from theorems.engine.investigation import Investigation, search_for
from theorems.engine.refute.search import AT_FIRST, Effort
from theorems.engine.refute.target import Sought
from theorems.engine.solvers.smt import Solver
from theorems.kernel.outcomes import Drawn
from theorems.kernel.witness import check_witness

LETS = {
    "avg(S)": "mean(f(x) for x in S)",
    "R[k]": "E(loss[k](x))",
    "emp[k](S)": "mean(loss[k](x) for x in S)",
}
COIN = {"z(x)": "ind(chance(p))"}
UNIT, TAIL = ["0 <= f(x) <= 1"], ["0 <= f(x) <= 1", "t > 0"]
MINIMISES = ["0 <= loss[k](x) <= 1", "all(emp[best(S)](S) <= emp[k](S) for k in range(H) ~)"]
HARD = Effort(2, persist=True)


def conjecture_of(given, show, **more):
    *given, show = (each.replace("~", "for S in samples(n)") for each in (*given, show))
    return Claim(**{"let": LETS, "draw": COIN, "given": given, "show": show} | more).conjecture


def simplest(conjecture, effort=AT_FIRST):
    *_, witness = search_for(conjecture, Solver(300), 0).witnesses([Sought.COUNTEREXAMPLE], effort)
    example = witness.example
    check_witness(conjecture, example.world(), example.at, ill_defined=False)
    return witness


@pytest.fixture
def briefly(monkeypatch):
    """Most of the time goes on seeking a smaller witness, and on proving that there is none."""
    monkeypatch.setattr(limits, "SECONDS_FOR_A_CAVEAT", 0)
    monkeypatch.setattr(limits, "STEPS_BESIDE_SAMPLES", (15, 15))


def test_hoeffding_with_a_wrong_constant_fails_on_one_toss_of_a_fair_coin():
    conjecture = conjecture_of(TAIL, "P(avg(S) - E(f(x)) >= t ~) <= exp(-3*n*t**2)")
    *_, finding = tasks.check(conjecture, 300, seed=0, certify_as="wrong")
    assert (finding.verdict, finding.caveats) == ("refuted", ())
    assert finding.witness.constants == {"n": 1, "t": Fraction(1, 2)}
    assert finding.witness.weights == [Fraction(1, 2)] * 2
    assert recheck(finding.certificate).verdict == "refuted"


@pytest.mark.usefixtures("briefly")
@pytest.mark.parametrize(
    ("given", "show", "size", "atoms"),
    [
        # The variance of a sum of n fair coins is n/4.
        (UNIT, "Var(sum(f(x) for x in S) ~) <= 3/4", 4, 2),
        (UNIT, "E(sum(f(x) for x in S) ~) <= 4*sqrt(n)", 17, 1),
        ([*UNIT, "n >= 21"], "E(avg(S) ~) < 1", 21, 1),
        (["0 <= p <= 1"], "P(any(z(x) == 1 for x in S) ~) <= 2*p", 3, 1),
        (
            [*UNIT, "all(f(S[pick(S)]) >= f(S[i]) for i in range(n) ~)"],
            "E(f(S[pick(S)]) ~) == E(f(x))",
            2,
            2,
        ),
    ],
)
def test_a_witness_has_the_smallest_sample_and_then_the_fewest_atoms(given, show, size, atoms):
    example, _ = simplest(conjecture_of(given, show), HARD)
    assert (example.constants["n"], example.size) == (size, atoms)


def test_a_caveat_stays_just_where_a_smaller_witness_is_not_ruled_out(monkeypatch):
    conjecture = conjecture_of(UNIT, "E(sum(f(x) for x in S) ~) <= 1")
    monkeypatch.setattr(limits, "SECONDS_FOR_A_CAVEAT", 300)
    assert simplest(conjecture).caveats == ()
    monkeypatch.setattr(limits, "SECONDS_FOR_A_CAVEAT", 0)
    assert simplest(conjecture).caveats == (Caveat.SMALLER_SAMPLES_MAY_DO,)


def test_a_witness_that_is_not_the_smallest_says_so(monkeypatch):
    # It fails at n = 1 too, but only on four atoms.
    show = "n == 1 and not (f(x) < f(x2) < f(x3) < f(x4)) and E(avg(S) ~) <= 1"
    monkeypatch.setattr(limits, "NODES_OF_A_DESCENT", 1)
    example, caveats = simplest(conjecture_of(UNIT, show), HARD)
    assert (example.constants["n"], caveats) == (2, (Caveat.SMALLER_SAMPLES_MAY_DO,))


@pytest.mark.usefixtures("briefly")
def test_a_learner_is_filled_in_to_meet_its_hypothesis():
    # Even a learner that is blind to the order has 2**7 tables, and the losses allow few.
    show = "P(R[best(S)] > R[k] + t ~) <= 2*H*exp(-2*n*t**2)"
    example, _ = simplest(conjecture_of([*MINIMISES, "t > 0", "n == 6"], show), HARD)
    assert (example.constants["H"], example.size, len(example.on_reals.functions)) == (2, 2, 64)


@pytest.mark.usefixtures("briefly")
def test_a_fixed_class_and_drawn_labels():
    conjecture = conjecture_of(
        [
            "h[k](x) in {-1, 1}",
            "0 <= p < 1/2",
            "all(wrong[best(S)](S) <= wrong[k](S) for k in range(H) ~)",
        ],
        "P(P(h[best(S)](x) != h[star](x)) > 0 ~) == 0",
        let={"wrong[k](S)": "sum(ind(h[k](x) != y(x)) for x in S)"},
        draw={"y(x)": "-h[star](x) if chance(p) else h[star](x)"},
        fix="star",
    )
    example, _ = simplest(conjecture)
    assert (example.constants["n"], example.size, example.constants["H"]) == (1, 1, 2)


@pytest.mark.parametrize(
    ("given", "show", "more"),
    [
        ([*UNIT, "convex(phi)"], "E(phi(avg(S)) ~) <= phi(E(f(x)))", {"functions": "phi"}),
        (UNIT, "all(implies(t > 0, P(avg(S) - E(f(x)) >= t ~) <= 1/(16*t**2)) for t in reals)", {}),
    ],
)
def test_what_is_said_of_the_reals_is_certified(given, show, more):
    conjecture = conjecture_of(given, show, **more)
    *_, (example, _) = search_for(conjecture, Solver(300), 0).witnesses(
        [Sought.COUNTEREXAMPLE], HARD
    )
    assert (example.constants["n"], example.size) == (1, 2)
    *_, finding = certified("reals", conjecture, Finding("refuted", witness=example), Solver(300))
    assert json.loads(finding.certificate)["witness"]["reals"]


def test_an_undefined_term_names_its_sample():
    conjecture = conjecture_of(["0 < p < 1"], "E(log(mean(1 - z(x) for x in S)) ~) <= 0")
    *_, finding = tasks.check(conjecture, 300, seed=0, certify_as="undefined")
    assert finding.witness.at == {"S": (Drawn(0, (1,)),)}
    assert [each.name for each in finding.witness.undefined.classes] == ["S"]
    assert json.loads(finding.certificate)["verdict"] == "ill-defined"


@pytest.mark.parametrize("show", ["E(z(x)) <= 0", "E(sum(z(x) for x in S) ~) <= 0"])
@pytest.mark.parametrize("given", ["p >= 2", "0 <= p <= 1.001"])
def test_chances_that_are_no_distribution_outrank_other_verdicts(given, show):
    *_, finding = tasks.check(conjecture_of([given], show), 300, seed=0)
    assert (finding.verdict, finding.witness.constants["p"] > 1) == ("ill-defined", True)


def test_an_example_has_a_large_sample_where_a_hypothesis_asks_for_one():
    given = ["0 <= p <= 1", "t == 1/100", "n >= log(40)/t**2"]
    search = search_for(conjecture_of(given, "E(z(S[pick(S)]) ~) <= 1"), Solver(300), seed=0)
    assert search.example(AT_FIRST).constants["n"] >= 36889


def test_a_bound_that_fails_only_on_too_many_samples_gets_its_cases():
    conjecture = conjecture_of(UNIT, "Var(sum(f(x) for x in S) ~) <= 5")
    search = search_for(conjecture, Solver(300), seed=0)
    assert not list(search.try_cases(limits.ENOUGH_CASES))
    assert search.cases == limits.ENOUGH_CASES


def test_a_claim_with_no_value_to_choose_has_one_case():
    show = "P(sum(z(x) for x in S) >= 3 for S in samples(4)) <= 5/16"
    search = search_for(conjecture_of([], show, draw={"z(x)": "ind(chance(1/2))"}), Solver(300), 0)
    assert not list(search.try_cases(limits.ENOUGH_CASES))
    assert (search.cases, search.has_tried_every_case) == (1, True)


def test_unrelated_hypotheses_get_their_values():
    given = [*UNIT, "c > 3", "E(s(V) for V in samples(m)) >= 2"]
    conjecture = conjecture_of(given, "Var(avg(S) ~) <= 1/(5*n)")
    *_, finding = tasks.check(conjecture, 300, seed=0, certify_as="sliced")
    assert finding.witness.constants == {"c": 4, "m": 1, "n": 1}
    assert finding.certificate


@pytest.mark.usefixtures("briefly")
def test_a_false_step_is_refuted():
    step = "Var(avg(S) for S in samples(n)) <= 1/(4*n**2)"
    investigation = Investigation(
        conjecture_of(UNIT, "E(avg(S) ~) <= 1", steps=step), Solver(300), 0
    )
    investigation.refute_step(atoms=2)
    assert investigation.step_witness.constants == {"n": 2}
