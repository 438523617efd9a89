"""Cases of claims about ``k(x, x2)``, ``s(t, x)`` and ``loss(k, v)``."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import Phase, find, given, settings

from theorems import Case, Claim, cases

KERNEL = Claim(given="d(x, x2) >= 0", show="E(d(x, x2)*f(x)) <= E(d(x, x2))*top")
SCORE = Claim(functions="s", given="all(s(t, x) >= 0 for t in reals)", show="E(s(a, x)) >= 0")
LOSS = Claim(functions="loss", show="sum(E(loss(k, f(x))) for k in range(K)) >= E(loss(h(x), 1))")


@pytest.mark.parametrize("kind", [int, float])
def test_a_function_of_two_instances_is_a_matrix(kind):
    random = np.random.default_rng(0)
    d, f, weights = (random.integers(1, 9, shape).astype(kind) for shape in ((5, 5), 5, 5))
    case, p = Case(KERNEL, weights, d=d, f=f, top=9), weights / weights.sum()
    assert float(case.sides()[0]) == pytest.approx((p * f) @ d @ p)
    assert (case.value("d(x, x2)") == d).all() and (case.arrays["d"] == d).all()
    case.assert_holds()
    d[3, 1] = -1
    with pytest.raises(ValueError, match="not a case"):
        Case(KERNEL, weights, d=d, f=f, top=9)


def test_a_frame_is_read_by_its_labels():
    d = pd.DataFrame([[1.0, 2.0], [3.0, 4.0]], index=["a", "b"], columns=["b", "a"])
    weights, f = (pd.Series([1.0, 1.0], index=["a", "b"]) for _ in range(2))
    assert Case(KERNEL, weights, d=d, f=f, top=1).value("d(x, x)").tolist() == [2, 3]


def test_a_tie_in_floats_is_decided_for_the_numbers_as_typed():
    d = np.array([[0.5, 0.1], [0.2, 0.5]])
    Case(Claim(show="d(x, x2) < d(x, x2) + 10**-30"), np.ones(2), d=d).assert_holds()
    with pytest.raises(AssertionError):
        Case(Claim(show="d(x, x2) > 1/10"), np.ones(2), d=d).assert_holds()


def test_each_atom_has_a_formula_of_its_own():
    case = Case(SCORE, [1, 3], s=["t*t", "abs(t)"], a=-2)
    assert case.sides()[0] == Fraction(4 + 3 * 2, 4)
    assert case.arrays["s"].tolist() == ["t*t", "abs(t)"] and "abs(t)" in repr(case)
    assert Case(SCORE, [1, 3], s="t*t", a=-2).sides()[0] == 4
    with pytest.raises(ValueError, match="not a case"):
        Case(SCORE, [1, 3], s=["t*t", "t"], a=2)


@pytest.mark.parametrize("kind", [int, float])
def test_each_class_has_one_too_and_they_give_the_count(kind):
    case = Case(LOSS, np.ones(2, kind), loss=["t", "2*t", "t"], f=np.array([1, 2], kind), h=[1, 2])
    assert case.sides() == (6, 1.5)
    case.assert_holds()


@pytest.mark.parametrize(
    ("claim", "named", "message"),
    [
        (KERNEL, {"d": [1, 2], "f": [1, 1], "top": 1}, r"pass numbers in shape \(2, 2\)"),
        (KERNEL, {"f": [1, 1], "top": 1}, "needs d"),
        (SCORE, {"s": ["t"] * 3, "a": 1}, r"pass formulas in shape \(2,\)"),
        (SCORE, {"s": [1, 2], "a": 1}, "must be text"),
    ],
)
def test_a_table_of_another_shape_is_refused(claim, named, message):
    with pytest.raises(ValueError, match=message):
        Case(claim, [1, 1], **named)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(
    cases(SCORE), cases(Claim(given="d(x, x2) == d(x2, x)", show="E(d(x, x2)*(f(x) - f(x2))) == 0"))
)
def test_drawn_cases_meet_the_hypotheses(score, symmetric):
    score.assert_holds()
    assert (symmetric.arrays["d"] == symmetric.arrays["d"].T).all()


def test_drawn_cases_are_general_enough_to_break_a_false_claim():
    quick = settings(max_examples=300, database=None, derandomize=True, phases=[Phase.generate])
    false = Claim(show="E(d(x, x2)*f(x)) == E(d(x, x2)*f(x2))")
    assert find(cases(false), lambda case: np.ptp(case.sides()) != 0, settings=quick)
    assert find(cases(LOSS), lambda case: len(set(case.arrays["loss"])) > 1, settings=quick)
    with pytest.raises(ValueError, match="is drawn for each atom"):
        cases(false, d=1)
