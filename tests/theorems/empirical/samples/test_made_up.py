"""The cases that `cases` draws for claims with draws and samples."""

from itertools import product

import numpy as np
import pytest
from hypothesis import Phase, find, given, settings

from tests.theorems.empirical.samples import claims
from theorems import Case, Claim, Sampling, cases

NO_SHRINKING = settings(max_examples=200, phases=[Phase.generate])


def drawn(strategy, how_many=10):
    found = []
    settings(max_examples=how_many)(given(strategy)(lambda case: found.append(case)))()
    return found


@pytest.mark.parametrize(
    "name", ["LEMMA_1", "BACKWARD", "VARIANCE", "HOEFFDING", "FINITE_CLASS", "FLIPS", "SCORER"]
)
def test_a_true_claim_holds_on_its_cases_also_in_floats(name):
    found = drawn(cases(getattr(claims, name)))
    assert len(set(map(repr, found))) >= 5
    for case in found:
        case.assert_holds()
        again = Case(case.claim, case.weights, **case.arrays)
        for exact, rounded in zip(case.sides(), again.sides(), strict=True):
            assert np.array(exact, float) == pytest.approx(rounded)


def fails(case):
    try:
        case.assert_holds()
    except AssertionError:
        return True
    return False


def test_a_false_bound_has_a_case_that_fails():
    case = find(cases(claims.TOO_SHARP, t=0.5, n=1), fails, settings=NO_SHRINKING)
    f = case.arrays["f"]
    assert case.weights @ (f - case.weights @ f >= 0.5 - 1e-12) > np.exp(-9 / 4)


def test_a_made_up_learner_minimises_the_empirical_risk():
    for case in drawn(cases(claims.FINITE_CLASS, n=2, H=3)):
        loss, pairs = case.arrays["loss"], product(range(len(case.weights)), repeat=2)
        least = sum(case.weights[[*s]].prod() * loss[[*s]].mean(0).min() for s in pairs)
        assert float(case.value("E(emp[best(S)](S) for S in samples(n))")) == pytest.approx(least)


def test_a_made_up_estimator_meets_an_equation():
    claim = Claim(
        given="all(m(S) == mean(f(x) for x in S) + 1/7 for S in samples(n))",
        show="E(m(S) for S in samples(n)) == E(f(x)) + 1/7",
    )
    assert not any(map(fails, drawn(cases(claim))))


def test_large_samples_are_drawn_and_a_bound_on_them_is_set_to_suit():
    for case in drawn(cases(claims.SCORER, Sampling(repeats=200), n=30), 5):
        assert case.arrays["delta"] >= case.value("P(squared(S) > rate for S in samples(n))")
        case.assert_holds()


def test_a_learner_that_is_passed_is_used_and_never_excused():
    for case in drawn(cases(claims.FLIPS, best=claims.fewest_misses), 5):
        assert case.arrays["best"] is claims.fewest_misses
        case.assert_holds()
    with pytest.raises(ValueError, match=r"hypothesis 'minimises' fails on the sample .*, in Case"):
        hasty = cases(claims.FINITE_CLASS, n=2, H=2, best=lambda rows, loss: loss[rows[0]].argmin())
        NO_SHRINKING(given(hasty)(lambda case: None))()
