from fractions import Fraction as F

import numpy as np
import pytest

from theorems import Case, Claim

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


@pytest.mark.parametrize(
    ("passed", "read"),
    [
        (0.1, F(1, 10)),
        (0.123456789, F(123456789, 10**9)),
        (np.float32(0.1), F(1, 10)),
        (np.mean([1, 0, 0]), F(1, 3)),
        (1 - 1 / 3, F(2, 3)),
        (2.0**-40, F(1, 2**40)),
        (np.nextafter(0.5, 0), F(1, 2) - F(1, 2**54)),
    ],
)
def test_a_float_in_an_exact_case_is_read_as_typed(passed, read):
    assert case(c=passed).value("c") == read
    assert case(f=[passed, "3"]).value("f(x)").tolist() == [read, 3]
    case(c=passed).assert_agrees("2*c", 2 * passed)


def test_three_flips_in_ten_are_a_rate_of_0_3():
    claim = Claim(given="P(y(x) != z(x)) <= r", show="P(y(x) == z(x)) == 1 - r")
    Case(claim, [1] * 10, y=[1] * 10, z=[0] * 3 + [1] * 7, r=0.3).assert_holds()
    with pytest.raises(ValueError, match="as 2/5 <= 3/10 is false"):
        Case(claim, [1] * 10, y=[1] * 10, z=[0] * 4 + [1] * 6, r=0.3)


def test_numpy_integers_do_not_overflow():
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


LETS = Claim(
    name="lets",
    given="0 <= p[k](x) <= 1",
    let={
        "loss[k](x)": "1 - p[k](x)",
        "alias[k](x)": "loss[k](x)",
        "risk": "E(loss[h(x)](x))",
        "shrink(e)": "noisy(e, neg=r, pos=r)",
        "sigmoid(v)": "v/2",
        "mean(g)": "E(g(x))",
        "is_sure(x)": "p[h(x)](x) == 1",
        "aside": "2*r",
    },
    steps="aside == r + r",
    show="shrink(risk) + mean(f) + sigmoid(r) + P(is_sure(x)) + sum(alias[j](x) for j in range(K))"
    " >= abs(r)",
)
FOR_LETS = {"p": [[1, 0], [0, 1]], "h": [0, 0], "f": [1, 2], "r": 0}
MINE = [[5, 6], [7, 8]]


@pytest.mark.parametrize(
    "formula", ["loss[k](x)", "loss[j](x2)", "alias[k](x)", "1*loss[k](x) + 0"]
)
def test_a_value_passed_for_a_let_is_not_compared_with_itself(formula):
    with pytest.raises(ValueError, match="passed for the let loss; leave loss= out"):
        Case(LETS, [1, 1], **FOR_LETS, loss=MINE).assert_agrees(formula, MINE)


@pytest.mark.parametrize(
    ("formula", "right", "wrong"),
    [("risk", 6, 7), ("loss[h(x)](x)", [5, 7], [5, 8]), ("p[k](x)", np.eye(2), MINE)],
)
def test_what_is_worked_out_from_a_passed_let_is_compared(formula, right, wrong):
    replaced = Case(LETS, [1, 1], **FOR_LETS, loss=MINE)
    replaced.assert_agrees(formula, right)
    with pytest.raises(AssertionError, match="they differ"):
        replaced.assert_agrees(formula, wrong)


@pytest.mark.parametrize("name", ["noisy", "abs", "E", "x", "j", "k", "e", "g", "aside"])
def test_a_name_that_can_have_no_effect_is_refused(name):
    with pytest.raises(ValueError, match=f"a value for (the let )?{name} would have no effect"):
        Case(LETS, [1, 1], **FOR_LETS, **{name: [0, 1]})


@pytest.mark.parametrize("name", ["shrink", "sigmoid", "mean", "is_sure"])
def test_a_let_that_is_no_table_of_numbers_is_not_replaced(name):
    with pytest.raises(ValueError, match=rf"no array can stand for the let {name}\("):
        Case(LETS, [1, 1], **FOR_LETS, **{name: [0, 1]})


def test_a_let_that_other_passed_lets_hide_is_refused():
    with pytest.raises(ValueError, match="the let loss would have no effect"):
        Case(LETS, [1, 1], **FOR_LETS, loss=MINE, alias=MINE, risk=1)
    hidden_data = Case(CLAIM, [1, 1], **VALID, scaled=[4, 6])  # Only scaled reads c.
    assert hidden_data.sides() == (2, 5)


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
        ({"weights": None}, r"np.ones\(n\)"),
        ({"weights": [1] * 100_001}, "too many for exact arithmetic"),
        ({"f": [1.0, np.inf]}, r"f must hold finite numbers, got inf at \[1\]"),
        ({"f": [1, None]}, r"got None at \[1\]"),
        ({"f": [1, "a"]}, r"got 'a' at \[1\]"),
        ({"f": [1, 2j]}, "f must hold finite numbers"),
        ({"f": [1, [2, 3]]}, "rectangular"),
        ({"f": [0.0, 3.0]}, "'positive' fails with x at atom 0, as 0.0 > 0.0 is false"),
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


def test_a_claim_a_formula_and_a_tolerance_of_the_wrong_kind_are_named():
    with pytest.raises(TypeError, match=r'got .theorem-1.; pass .* catalogue\["name"\]'):
        Case("theorem-1", [1])
    with pytest.raises(TypeError, match="formula must be text"):
        case().value(3)
    with pytest.raises(ValueError, match="tolerance must be a number from 0 up, got nan"):
        case().assert_agrees("c", 5, tolerance=np.nan)


def test_a_failure_gives_the_two_sides_or_the_worst_place():
    with pytest.raises(AssertionError, match="as 3/2 <= 3/4 is false"):
        case(c="1/2").assert_holds()
    with pytest.raises(AssertionError, match=r"differ by 2 at \[1\]"):
        case().assert_agrees("f(x)", [2, 5])


AGREEMENT = Claim(name="agreement", given="stochastic(T)", show="E(T[y(x), y(x)]) <= 1")
WITH_CLASSES = {"T": [["2/3", "1/3"], [0, 1]], "y": [0, 1, 1]}


def test_the_repr_can_be_pasted_and_a_large_one_is_short():
    assert repr(Case(AGREEMENT, [2, 1, 1], **WITH_CLASSES)) == (
        "Case(<Claim 'agreement'>, [2, 1, 1], T=[['2/3', '1/3'], [0, 1]], y=[0, 1, 1])"
    )
    assert repr(Case(AGREEMENT, np.ones(1000), T=np.eye(2), y=np.ones(1000))) == (
        "Case(<Claim 'agreement'>, <1,000 numbers>, T=[[1.0, 0.0], [0.0, 1.0]], y=<1,000 numbers>)"
    )


def test_the_arrays_suit_numpy_code():
    exact = Case(AGREEMENT, [2, 1, 1], K=2, **WITH_CLASSES)
    T, y = exact.arrays["T"], exact.arrays["y"]
    assert exact.weights @ T[y, y] == pytest.approx(5 / 6)
    assert T.dtype == np.float64
    assert np.eye(exact.arrays["K"]).shape == T.shape
    assert exact.sides() == (F(5, 6), 1)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"y": [0, 2, 1]}, "y must give a class, got 2 at atom 1; number the classes from 0 to 1"),
        ({"y": [0, -1, 1]}, "got -1 at atom 1"),
        ({"T": np.eye(2), "y": [0, 0.5, 1]}, "got 0.5 at atom 1"),
        ({"K": 2.5}, "K is a number of classes, got 5/2"),
        ({"K": 3}, r"T has shape \(2, 2\); pass an array of shape \(3, 3\)"),
    ],
)
def test_classes_out_of_range_are_refused(changes, message):
    with pytest.raises(ValueError, match=message):
        Case(AGREEMENT, [2, 1, 1], **WITH_CLASSES | changes)


def test_a_tie_between_logarithms_is_settled():
    Case(Claim(show="log(a) + log(b) == log(a*b)"), [1], a=2, b=3).assert_holds()
    with pytest.raises(AssertionError):
        Case(Claim(show="log(a) + log(b) < log(a*b)"), [1], a=2, b=3).assert_holds()
