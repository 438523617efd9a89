"""Fixed instances and classes, and averages that leave one free. NumPy says what is expected."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from tests.theorems.empirical.test_case_strategy import drawn, fails, least
from theorems import Case, Claim, cases

CLAIM = Claim(
    name="peak",
    fix=["x0", "j"],
    given={"top": "f(x) <= f(x0)", "likeliest": "eta[k](x0) <= eta[j](x0)"},
    let={"gap(x)": "f(x0) - f(x)"},
    show="E(gap(x)) >= g(x0)*p[j]",
)
w = np.array([1, 2, 0, 5])
f, g = np.array([3, -1, 7, 2]), np.array([4, 0, 1, -6])
eta, p = np.array([[1, 0, 5], [2, 2, 1], [0, 9, 3], [8, 1, 4]]), np.array([5, 2, -3])
DATA = {"f": f, "g": g, "eta": eta, "p": p}
GAPS = abs(g[:, None] - g)


@pytest.fixture(params=[int, float], ids=["exact", "floats"])
def weights(request):
    return w.astype(request.param)


def mean(values, where=True):
    return np.average(values, axis=-1, weights=np.broadcast_to(w * where, values.shape))


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("f(x0)", 7),
        ("gap(x)", 7 - f),
        ("eta[j](x0)", 9),
        ("eta[j](x)", eta[:, 1]),
        ("eta[k](x0)", eta[2]),
        ("eta[k](x) - eta[j](x0)*p[m]", eta[:, :, None] - 9 * p),
        ("g(x) > g(x0)", g > 1),
        ("E(g(x)*f(x0))", 7 * mean(g)),
        ("E(abs(g(x0) - g(x2)) for x2 in instances)", mean(GAPS[2])),
        ("E(abs(g(x) - g(x2)) for x2 in instances)", mean(GAPS)),
        ("E(E(abs(g(x) - g(x2)) for x2 in instances)**2)", mean(mean(GAPS) ** 2)),
        ("E(eta[k](x2)*abs(g(x) - g(x2)) for x2 in instances)", mean(GAPS[:, None] * eta.T)),
        ("P(g(x2) < g(x) for x2 in instances)", mean(g[:, None] > g)),
        ("E(f(x2) for x2 in instances if g(x2) <= g(x))", mean(f + 0 * GAPS, g[:, None] >= g)),
        ("Var(f(x))", np.cov(f, aweights=w, ddof=0)),
        ("Cov(f(x), g(x))", np.cov(f, g, aweights=w, ddof=0)[0, 1]),
        ("Var(f(x) | g(x) >= 0)", np.cov(f, aweights=w * (g >= 0), ddof=0)),
        ("Var(eta[k](x))", np.diag(np.cov(eta.T, aweights=w, ddof=0))),
        ("sum(Var(eta[k](x)) for k in range(K))", np.trace(np.cov(eta.T, aweights=w, ddof=0))),
        ("Var(f(x) - f(x2))", 2 * np.cov(f, aweights=w, ddof=0)),
        ("max(eta[k](x) for k in range(K) if k != j)", eta[:, [0, 2]].max(axis=1)),
        ("min(eta[k](x) for k in range(K) if p[k] > 0)", eta[:, p > 0].min(axis=1)),
        ("max(-p[k] for k in range(K) if p[k] > 0)", -2),
        ("max(log(p[k]) for k in range(K) if p[k] > 0)", np.log(5)),
        ("tanh(g(x)) + softplus(g(x))", np.tanh(g) + np.logaddexp(0, g)),
        ("log2(f(x0)) + ln(p[j])", np.log2(7) + np.log(2)),
    ],
)
def test_a_formula_has_numpys_value(weights, formula, expected):
    case = Case(CLAIM, weights, **DATA, x0=2, j=1)
    found = np.asarray(case.value(formula), dtype=float)
    assert found.shape == np.shape(expected)
    assert found == pytest.approx(np.asarray(expected, dtype=float))
    case.assert_agrees(formula, np.asarray(expected, dtype=float), tolerance=1e-9)


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("max(p[k] for k in range(K) if p[k] > 5)", "has no value"),
        ("E(f(x2) for x2 in instances if g(x2) < g(x))", "has no value"),
        ("hinge_loss(g(x), f(x))", "has no value"),
        ("1/(g(x0) - 1)", "has no value"),
        ("g(x) - E(abs(g(x) - g(x2)))", "this average reads two ways"),
        ("g(v)", "v is not spelt as an instance"),
    ],
)
def test_a_formula_without_one_value_is_refused(weights, formula, message):
    with pytest.raises(ValueError, match=message):
        Case(CLAIM, weights, **DATA, x0=2, j=1).value(formula)


def test_the_conclusion_is_judged_at_the_places(weights):
    case = Case(CLAIM, weights, **DATA, x0=2, j=1)
    assert case.sides() == (mean(7 - f), g[2] * p[1])
    assert not fails(case)
    with pytest.raises(AssertionError, match="fails with x0 at atom 2, j = 1, as"):
        Case(CLAIM, weights, **DATA | {"p": 10 * p}, x0=2, j=1).assert_holds()
    measured = Case(CLAIM, weights, **DATA, gap=[0, 0, 0, 1], x0=2, j=1)
    assert measured.sides() == (5 / 8, 2)


@pytest.mark.parametrize(
    ("places", "message"),
    [
        ({"x0": 0, "j": 2}, "'top' fails with x at atom 2, x0 at atom 0, as 7"),
        ({"x0": 2, "j": 2}, "'likeliest' fails with x0 at atom 2, k = 1, j = 2, as 9"),
        ({"j": 1}, "peak needs x0, which is fixed; pass the position of an atom, as in x0=0"),
        ({"x0": 2}, "peak needs j, which is fixed; pass the number of a class"),
        ({"x0": 4, "j": 1}, "x0 is the position of an atom, got 4; pass an integer from 0 to 3"),
        ({"x0": 2, "j": 3}, "j is the number of a class, got 3; pass an integer from 0 to 2"),
        *[({"x0": bad, "j": 1}, "x0 is the position") for bad in (-1, 1.5, True, "2", [2])],
        ({"x0": 2, "j": 1, "is_x0": [0, 0, 1, 0]}, "unknown name 'is_x0'"),
        ({"x0": 2, "j": 1, "k": 0}, "a value for k would have no effect"),
    ],
)
def test_a_wrong_place_is_named(weights, places, message):
    with pytest.raises(ValueError, match=message):
        Case(CLAIM, weights, **DATA, **places)


def test_a_fixed_constant_is_passed_as_any_other():
    assert Case(Claim(fix="y", show="E(y*f(x)) > 0"), w, f=f, y="1/3").sides()[0] == Fraction(
        11, 24
    )


def test_a_tie_at_a_fixed_instance_is_settled_exactly():
    claim = Claim(fix="x0", show="sigmoid(f(x0)) < 1 and f(x0) > 0")
    assert not fails(Case(claim, [1.0, 1.0], f=[-1.0, 100.0], x0=np.int64(1)))
    assert fails(Case(claim, [1.0, 1.0], f=[-1.0, 100.0], x0=0))


def test_a_statement_about_all_numbers_is_proved_at_a_fixed_instance(weights):
    claim = Claim(fix="x0", functions="phi", show="all(phi(t) >= f(x0) for t in reals)")
    assert [fails(Case(claim, weights, f=f, phi="t*t", x0=x0)) for x0 in (0, 1)] == [True, False]


def test_a_formula_that_ignores_its_argument_is_no_slip():
    claim = Claim(functions="phi", show="all(phi(t) >= a for t in reals)")
    assert [fails(Case(claim, [1], phi="0", a=a)) for a in (0, 1)] == [False, True]


def test_a_fixed_instance_costs_no_axis():
    claim = Claim(fix="x0", show="f(x) - f(x0) <= 50*E(abs(f(x) - f(x0)))")
    many = np.random.default_rng(0).normal(size=200_000)
    case = Case(claim, np.ones(len(many)), f=many, x0=123_456)
    assert case.sides()[1] == pytest.approx(50 * abs(many - many[123_456]).mean())
    assert not fails(case)
    assert not fails(Case(claim, [1] * 3000, f=range(3000), x0=7))


def test_an_average_that_leaves_an_instance_free_is_right_across_blocks():
    random = np.random.default_rng(0)
    many, shares = random.normal(size=700), random.random(700)
    case = Case(Claim(show="g(x) > 0"), shares, g=many)
    expected = np.average(abs(many[:, None] - many), axis=1, weights=shares)
    assert case.value("E(abs(g(x) - g(x2)) for x2 in instances)") == pytest.approx(expected)


@pytest.mark.parametrize("shares", [[1] * 1001, np.ones(10_001)], ids=["exact", "floats"])
@pytest.mark.parametrize("formula", ["{}", "E({})"])
def test_too_many_pairs_are_refused(shares, formula):
    case = Case(Claim(show="g(x) > 0"), shares, g=range(len(shares)))
    with pytest.raises(ValueError, match="instances"):
        case.value(formula.format("E(abs(g(x) - g(x2)) for x2 in instances)"))


def test_a_variance_keeps_its_digits_beside_a_large_mean():
    a, b = 1e9 + np.random.default_rng(0).normal(size=(2, 1000))
    case = Case(Claim(show="Cov(f(x), g(x)) <= Var(f(x))"), np.ones(1000), f=a, g=b)
    assert case.sides() == pytest.approx((np.cov(a, b, ddof=0)[0, 1], np.var(a)))


def test_a_place_is_not_mistaken_for_a_label():
    claim = Claim(fix="x0", show="f(x0) > 0")
    named = pd.Series([5.0, 6.0], index=["b", "a"])
    assert Case(claim, [1, 1], f=named, x0=1).value("f(x0)") == 6
    with pytest.raises(ValueError, match="x0=1 reads as a position or as a label of f"):
        Case(claim, [1, 1], f=pd.Series([5.0, 6.0], index=[1, 0]), x0=1)
    with pytest.raises(ValueError, match="x0 could follow either"):
        Case(claim, named.sort_index(), f=named, x0=1)


def test_drawn_cases_meet_the_hypotheses_at_their_places_and_vary_elsewhere():
    found = drawn(cases(CLAIM), 60)
    for case in found:
        a = case.arrays
        assert set(a) == {"K", "f", "g", "eta", "p", "x0", "j"}
        assert a["f"][a["x0"]] == a["f"].max()
        assert a["eta"][a["x0"], a["j"]] == a["eta"][a["x0"]].max()
        assert Case(CLAIM, case.weights, **a).value("f(x0)") == pytest.approx(a["f"].max())
    arrays = [case.arrays for case in found]
    assert len({a["x0"] for a in arrays}) > 2 and len({a["j"] for a in arrays}) > 2
    assert any((a["eta"][:, a["j"]] < a["eta"].max(axis=1)).any() for a in arrays)


def test_points_that_must_differ_are_drawn_apart():
    claim = Claim(
        fix=["x0", "x1", "i", "j"],
        given=["0 <= f(x) <= 1", "f(x0) == 0 and f(x1) == 1", "p[i] < p[j]", "E(f(x) - f(x1)) < 0"],
        show="p[k] > 0",
    )
    found = [case.arrays for case in drawn(cases(claim))]
    for a in found:
        assert (a["f"][a["x0"]], a["f"][a["x1"]]) == (0, 1) and a["p"][a["i"]] < a["p"][a["j"]]
    assert any(0 < each < 1 for a in found for each in a["f"])


@pytest.mark.parametrize(
    ("fixed", "least_count"), [({"j": 1}, 2), ({"j": 5}, 6), ({"j": 1, "K": 3}, 3)]
)
def test_a_class_can_be_chosen(fixed, least_count):
    found = [case.arrays for case in drawn(cases(CLAIM, max_atoms=2, **fixed), 15)]
    assert {a["j"] for a in found} == {fixed["j"]}
    assert min(a["K"] for a in found) == least_count
    assert all(a["eta"][a["x0"], a["j"]] == a["eta"][a["x0"]].max() for a in found)


@pytest.mark.parametrize("fixed", [{}, {"j": 2}])
def test_the_solver_places_what_is_fixed(fixed):
    claim = Claim(
        fix=["x0", "j"],
        instances="z",
        given=[
            "P(f(x) < f(x0)) == 6/19",
            "f(z) >= 0",
            "p[j] > 3 and sum(p[k] for k in range(K)) == 0",
        ],
        show="g(x0) > 0",
    )
    for case in drawn(cases(claim, max_atoms=3, **fixed), 8):
        a = case.arrays
        assert case.weights[a["f"] < a["f"][a["x0"]]].sum() == pytest.approx(6 / 19)
        assert a["p"][a["j"]] > 3 and fixed.items() <= a.items()


def test_a_failure_shrinks_and_shows_its_places():
    claim = Claim(name="top", fix="x0", given="0 <= f(x) <= f(x0)", show="f(x0) <= 0")
    assert repr(least(cases(claim), fails)) == "Case(<Claim 'top'>, [1], f=[1], x0=0)"


@pytest.mark.parametrize(
    ("claim", "fixed", "message"),
    [
        (CLAIM, {"x0": 0}, "x0 is an instance, and the atoms are drawn"),
        (CLAIM, {"j": 3, "K": 3}, "j is the number of a class, got 3; pass an integer from 0 to 2"),
        (
            Claim(fix="x0", given=["f(x0) > 1", "f(x) < 0"], show="a > 0"),
            {},
            r"contradict each other: f\(x0\) > 1; f\(x\) < 0$",
        ),
    ],
)
def test_what_cannot_be_drawn_is_named(claim, fixed, message):
    with pytest.raises(ValueError, match=message):
        drawn(cases(claim, **fixed))
