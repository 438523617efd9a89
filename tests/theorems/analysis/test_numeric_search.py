"""The search in floating point, what counts as tested, and how its numbers are shown."""

from fractions import Fraction
from random import Random

import numpy as np
import pytest

from tests.theorems.analysis.random_terms import MP, SMOOTH, A, B, NoValue, TooLarge, draw, value
from theorems import Claim
from theorems.engine.investigation import Investigation
from theorems.engine.numeric.cloud import Cloud, exactly
from theorems.engine.refute.by_floats import FloatSearch
from theorems.engine.refute.layout import Layout
from theorems.engine.refute.target import Sought, Target
from theorems.engine.solvers.smt import Solver
from theorems.report.values import decimals


def test_the_true_value_lies_within_the_error_of_the_float():
    random, checked = Random(0), 0
    places = np.array([[-2, -0.5, 0.25, 1, 1 + 2**-30, 3], [1, 3, 0.25, -1, 1, 2**-20]])
    for _ in range(150):
        term = draw(random, 3, ops=[*SMOOTH, "abs", "min"])
        found, error = Cloud({A: exactly(places[0]), B: exactly(places[1])}, 6).number(term)
        for i, (a, b) in enumerate(places.T):
            try:
                true = value(term, {A: MP.mpf(a), B: MP.mpf(b)})
            except (NoValue, TooLarge):
                continue
            if np.isfinite(found[i]) and abs(true) > 1e-30:
                assert abs(found[i] - true) <= error[i], (term, a, b)
                checked += 1
    assert checked > 500


def search(given, show, atoms=1):
    conjecture = Claim(given=given, show=show).conjecture
    return conjecture, FloatSearch(Layout(conjecture, atoms), 0, None)


@pytest.mark.parametrize(
    ("given", "show", "atoms"),
    [
        (["0 < p < 1", "0 < q < 1"], "kl(p, q) >= 2.001*(p - q)**2", 1),
        (["0 < p < 1"], "-log(p) <= 20", 1),
        (
            ["a > 0", "b > 0", "c > 0", "a + b + c == 1"],
            "a*log(a) + b*log(b) + c*log(c) > -1.09",
            1,
        ),
        (["f(x) > 0", "E(f(x)) == 1"], "E(log(f(x))) >= -3", 2),
    ],
)
def test_it_finds_a_narrow_or_distant_failure_with_no_solver(given, show, atoms):
    conjecture, floats = search(given, show, atoms)
    assert Target(conjecture, Sought.COUNTEREXAMPLE).judge(floats.counterexample(steps=80))


def test_what_fails_only_in_floating_point_is_no_witness():
    _, floats = search(["a > 800"], "exp(-a) > 0")
    assert floats.counterexample(steps=5) is None


def finding_without_a_proof(given):
    conjecture = Claim(given=given, show="exp(a) > 0").conjecture
    investigation = Investigation(conjecture, Solver(300), 0)
    investigation.look_for_example(2, 10, persist=True)
    assert investigation.finding().verdict == "unknown"  # One case is too few.
    list(investigation.try_enough_cases())
    return investigation.finding()


@pytest.mark.parametrize(
    ("given", "cases"),
    [
        (["0 < a < 1/1000"], 100),
        (["E(f(x)) == a", "E(f(x)**2) == 1 + b", "b > 0"], 100),
        (["a == 1 or a == 2 or a == 3"], 3),
        (["a**2 == 2"], 2),
    ],
)
def test_tested_means_a_hundred_cases_or_all_that_there_are(given, cases):
    finding = finding_without_a_proof(given)
    assert (finding.verdict, finding.cases) == ("tested", cases)


def test_with_fewer_cases_it_is_unknown(engine):
    """The hypothesis also holds at a number that has no formula."""
    claim = Claim(given="exp(a) == 1 + 2*a", show="a < 1")
    finding = finding_without_a_proof(["exp(a) == 1 + 2*a"])
    assert (finding.verdict, finding.cases) == ("unknown", 1)
    result = engine.check(claim, timeout=1)
    assert result.verdict == "unknown"
    assert "1 valid case; too few to call it tested" in str(result)


@pytest.mark.parametrize(
    ("number", "shown"),
    [
        (Fraction(2, 3), "0.666666..."),
        (Fraction(-1234567, 1000), "-1234.56..."),
        (Fraction(1, 8), "0.125"),
        (Fraction(7, 10**50), "7e-50"),
        (Fraction(10**40, 3), "3.33333...e+39"),
        (Fraction(0), None),
    ],
)
def test_decimals_are_cut_off_and_say_so(number, shown):
    assert decimals(number) == shown


def test_a_report_gives_decimals_and_the_size_of_the_violation(engine):
    report = str(engine.check(Claim(given="a == 2", show="log(a) >= 7*a/20")))
    assert (
        f"log(a) = log(2) = {str(MP.log(2))[:8]}...   is not >=   7*a/20 = 7/10 = 0.7\n" in report
    )
    assert f"it fails by {str(MP.mpf(7) / 10 - MP.log(2))[:10]}...\n" in report + "\n"
    assert "it fails by 1/2" in str(engine.check(Claim(given="a == 1", show="a <= 1/2")))
    assert "fails by" not in str(engine.check(Claim(given="a == 1", show="a < 1")))


def test_cases_on_which_irrational_sides_tie_need_no_algebra(monkeypatch):
    """With exponents of many digits, a minimal polynomial would never be found."""
    monkeypatch.setattr("theorems.language.irrational.is_zero", None)
    conjecture = Claim(given=["a > 0", "b > 0"], show="(a*b)**q == a**q*b**q").conjecture
    investigation = Investigation(conjecture, Solver(300), 0)
    investigation.look_for_example(2, 10, persist=True)
    list(investigation.try_enough_cases())
    assert investigation.finding().cases == 100
