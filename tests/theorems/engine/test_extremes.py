from fractions import Fraction
from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st

from theorems import Bound, Claim
from theorems.engine.explore.levels import simplest

PATIENT = 300


def test_the_worst_clean_regret_closes(engine):
    noisy_regret = "E(zero_one_regret(noisy(eta(x), neg=rho(x), pos=rho(x)), s(x)))"
    problem = Bound(
        given=[
            "0 <= eta(x) <= 1",
            "0 <= rho(x) <= 0.49",
            "E(rho(x)) <= 0.05",
            f"{noisy_regret} <= 0.01",
        ],
        maximize="E(zero_one_regret(eta(x), s(x)))",
    )
    result = engine.bound(problem, timeout=PATIENT)
    assert result.lower == result.upper == Fraction(11, 100)
    clean = noisy = rate = 0
    for atom in result.witness.atoms:
        eta, rho, s = (atom.values[name] for name in ("eta", "rho", "s"))
        wrong = Fraction(1, 2) if s == 0 else (2 * eta - 1) * s < 0
        clean += atom.weight * abs(2 * eta - 1) * wrong
        noisy += atom.weight * abs(2 * eta - 1) * (1 - 2 * rho) * wrong
        rate += atom.weight * rho
    assert clean == Fraction(11, 100)
    assert noisy <= Fraction(1, 100)
    assert rate <= Fraction(1, 20)


@pytest.mark.parametrize(
    ("arguments", "answer"),
    [
        ({"given": "0 <= e <= 1", "maximize": "e*(3/2 - e)"}, "9/16"),
        ({"given": "0 <= f(x) <= 1", "minimize": "f(x) - 2*f(y)"}, "-2"),
        ({"given": ["0 <= f(x) <= 1", "E(f(x)) == 1/3"], "minimize": "E(f(x)**2)"}, "1/9"),
        ({"given": "0 <= f(x) <= 1", "maximize": "E(f(x)**2) - E(f(x))**2"}, "1/4"),
        ({"given": "0 <= a <= 1e10", "maximize": "a"}, "10000000000"),
        ({"given": "-3e40 <= a <= 0", "minimize": "a + 1"}, 1 - 3 * 10**40),
        ({"given": "0 <= f(x) <= 123456789", "maximize": "E(f(x)**2)"}, 123456789**2),
        ({"given": "0 <= a <= 1e-10", "maximize": "a"}, "1e-10"),
    ],
)
def test_known_extremes(engine, arguments, answer):
    result = engine.bound(Bound(**arguments), timeout=PATIENT)
    assert result.lower == result.upper == Fraction(answer)


def test_a_supremum_that_is_not_attained_stays_an_interval(engine):
    result = engine.bound(Bound(given="0 <= a < 1", maximize="a"))
    assert Fraction(999, 1000) < result.lower < result.upper == 1
    assert result.witness.constants["a"] == result.lower


def test_an_irrational_maximum_is_enclosed(engine):
    result = engine.bound(Bound(given="a*a <= 2", maximize="a"))
    assert result.lower**2 <= 2 < result.upper**2 < 2.001


def test_a_large_maximum_that_no_hypothesis_names_is_enclosed(engine):
    result = engine.bound(Bound(given="a*a <= 2e30", maximize="a"), timeout=PATIENT)
    assert result.lower**2 <= 2 * 10**30 < result.upper**2 < 2.001e30


def test_no_bound_is_invented(engine):
    result = engine.bound(Bound(given="a >= 0", maximize="a"))
    assert result.upper is None
    assert result.lower > 1000


@pytest.mark.parametrize(
    ("hypotheses", "words"), [(["a > 1", "a < 0"], "contradict"), (["0 <= a <= 1"], "undefined")]
)
def test_a_senseless_bound_says_why(engine, hypotheses, words):
    result = engine.bound(Bound(given=hypotheses, minimize="1/a"))
    assert (result.lower, result.upper) == (None, None)
    assert words in result.notes[0]


def test_weaken_sees_past_a_step_that_leans_on_an_idle_hypothesis(engine):
    claim = Claim(
        given={"idle": "a >= 0", "small": "a*a <= 1", "guard": "b != 0"},
        steps=["a*a <= a"],
        show="a*b/b <= 1",
    )
    needs = engine.weaken(claim).hypotheses
    assert [(need.needed, need.result.verdict) for need in needs] == [
        (False, "proved"),
        (True, "refuted"),
        (True, "ill-defined"),
    ]


@given(*[st.fractions(-3, 3, max_denominator=40)] * 2)
def test_simplest_has_the_smallest_denominator(one, other):
    low, high = min(one, other), max(one, other) + Fraction(1, 500)
    smallest = next(d for d in count(1) if Fraction((low * d) // 1 + 1, d) < high)
    assert low < simplest(low, high) < high
    assert simplest(low, high).denominator == smallest
