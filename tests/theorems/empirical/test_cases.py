from fractions import Fraction as F

import numpy as np
import pytest

from theorems import Claim
from theorems.empirical.cases import Case

CLAIM = Claim(
    name="scaled",
    given={"positive": "f(x) > 0", "order": "implies(f(x) < f(x'), g(x) < g(x'))"},
    let={"mean": "E(f(x))", "scaled(x)": "c*f(x)"},
    show="mean <= E(scaled(x))",
)
VALID = {"f": [1, 3], "g": [0, 1], "c": 2}


def case(weights=(3, 1), **changes):
    return Case(CLAIM, weights, **VALID | changes)


def test_values_have_an_axis_for_each_instance():
    assert case().value("mean") == F(3, 2)
    assert case().value("scaled(x)").tolist() == [2, 6]
    assert case().value("f(x) - f(x')").tolist() == [[0, -2], [2, 0]]
    assert case().sides() == (F(3, 2), 3)


def test_floats_and_numpy_integers_are_exact():
    assert case(c=0.1).value("c") == F(3602879701896397, 2**55)
    assert case(c=np.int64(2**62)).value("c*c") == 2**124


def test_an_irrational_value_is_rounded_far_below_a_float():
    assert abs(case().value("sqrt(c)") ** 2 - 2) < 1e-45


def test_the_conclusion_is_held_with_no_tolerance():
    case(c=1).assert_holds()
    with pytest.raises(AssertionError, match="scaled: the conclusion"):
        case(c=np.nextafter(1, 0)).assert_holds()


def test_a_measured_value_takes_the_place_of_a_let():
    assert case(mean=4, scaled=[1, 5]).sides() == (4, 2)
    with pytest.raises(AssertionError):
        case(mean=4).assert_holds()


@pytest.mark.parametrize("computed", [[2, 6.001], [[2, 6]], 2])
def test_a_computed_value_must_have_the_shape_and_be_within_the_tolerance(computed):
    case().assert_agrees("scaled(x)", [2, 6.001], tolerance=0.01)
    with pytest.raises(AssertionError, match=r"scaled\(x\) is \[2. 6.\]"):
        case().assert_agrees("scaled(x)", computed, tolerance=1e-4)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"f": [0, 3]}, "hypothesis 'positive' fails with x at atom 0"),
        ({"g": [1, 1]}, "hypothesis 'order' fails with x at atom 0, x' at atom 1"),
        ({"meen": 1}, "did you mean 'mean'"),
        ({"g": 1}, r"needs g\(x\)"),
        ({"f": [1, 2, 3]}, r"f has shape \(3,\)"),
        ({"c": np.nan}, "c must hold finite numbers"),
        ({"weights": [2, -1]}, "weights must be non-negative"),
        ({"weights": [0, 0]}, "not all 0"),
    ],
)
def test_what_is_not_a_case_is_refused(changes, message):
    with pytest.raises(ValueError, match=message):
        case(**changes)


def test_what_has_no_value_is_refused():
    with pytest.raises(ValueError, match=r"'1/g\(x\)' has no value"):
        case().value("1/g(x)")
    with pytest.raises(ValueError, match="not one comparison"):
        Case(Claim(show="a > 0 or a <= 0"), [1], a=1).sides()
