"""The NumPy evaluator, against the kernel's exact one and against formulas typed here."""

import re
from fractions import Fraction
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax

from theorems import Case, Claim, catalogue
from theorems.empirical import cases
from theorems.engine.numeric import rows
from theorems.kernel.terms import CALLED, OPERATIONS, Sort

EVERYTHING = Claim(
    name="everything",
    functions=["phi", "loss"],
    show="phi(a) + loss(f(x), g(x)) + T[h(x), k] >= sum(p[j](x) for j in range(d))",
)


def both_ways():
    """Eighths are floats, so the two cases hold the same numbers."""
    rng, atoms = np.random.default_rng(0), 5
    shapes = {"a": (), "f": atoms, "g": atoms, "T": (3, 3), "p": (atoms, 3)}
    named = {name: rng.integers(-8, 9, shape) / 8 for name, shape in shapes.items()}
    named |= {"h": rng.integers(3, size=atoms), "phi": "max(0, 1 - t)", "loss": "t1 - 2*t2"}
    weights = [3, 0, 1, 2, 1]
    return (Case(EVERYTHING, list(map(kind, weights)), **named) for kind in (Fraction, float))


@pytest.mark.parametrize("block", [2, 12, rows.BLOCK])
def test_every_form_has_its_exact_value_however_the_atoms_are_cut_up(monkeypatch, block):
    monkeypatch.setattr(rows, "BLOCK", block)
    exact, in_floats = both_ways()
    for formula in [
        "f(x) - 2*g(x2)",
        "T[k, j]*p[j](x)",
        "E((f(x) - E(f(x)))**2)",
        "E(abs(f(x) - g(x2))*f(x2)) + a",
        "E(f(x) | g(x) > 0) + P(h(x) == k | f(x) != 2)",
        "sum(p[j](x)*T[j, k] for j in range(d))",
        "E(max(p[k](x) for k in range(d)) - min(T[h(x), k] for k in range(d)))",
        "sum(a for k in range(d)) + sum(T[j, k] for j in range(d) for k in range(d) if j != k)",
        "E(log(1 + exp(f(x)))) + kl(1/4, sigmoid(a))",
        "phi(f(x)) + loss(g(x), E(phi(g(x))))",
        "ind(all(p[k](x) < 1/2 for k in range(d))) + 2*ind(any(p[k](x) > 3/4 for k in range(d)))",
        "all(f(x2) <= f(x) for x2 in instances) or any(g(x2) == f(x) for x2 in instances)",
    ]:
        expected, found = np.asarray(exact.value(formula)), in_floats.value(formula)
        assert found.shape == expected.shape and found.dtype != object, formula
        assert found * 1.0 == pytest.approx(expected.astype(float), abs=1e-14), formula


def calls():
    operands = {Sort.NUMBER: ["1/a", "b"], Sort.CONDITION: ["1/a > 0", "b >= 0"]}
    for name in sorted(CALLED):
        sorts = OPERATIONS[name].takes
        yield f"{name}({', '.join(operands[sort][i] for i, sort in enumerate(sorts))})"


@pytest.mark.parametrize(
    "formula",
    [
        *calls(),
        *["a**b", "a**-1", "(1/a)**0", "a**(3/2)", "1**(1/b)", "1/(1/a)", "exp(log(a))"],
        *["b if 1/a > 0 else -b", "xlogy(a, b)", "a != 0 and b/a > 0", "a == 0 or not 1/a < b"],
    ],
)
def test_an_operation_has_the_value_and_the_domain_that_the_kernel_gives_it(formula):
    claim = Claim(show="a <= b")
    for a, b in product([-2, 0, 0.5], repeat=2):
        exact, in_floats = (Case(claim, [weight], a=a, b=b) for weight in (1, 1.0))
        try:
            expected = float(exact.value(formula))
        except ValueError:
            with pytest.raises(ValueError, match="has no value"):
                in_floats.value(formula)
        else:
            assert float(in_floats.value(formula)) == pytest.approx(expected)


def test_theorem_1_on_many_rows():
    rng = np.random.default_rng(0)
    eta, rho, ell, weights = rng.random((4, 100_000)) * [[1], [0.4], [1], [9]]
    named = {"eta": pd.Series(eta), "rho": rho, "ell": ell, "lo": 0, "hi": 1, "C": 1}

    def regret(e):
        return np.average(e * ell + (1 - e) * (1 - ell) - np.minimum(e, 1 - e), weights=weights)

    case = Case(catalogue["theorem-1"], weights, rho_max=0.4, **named)
    expected = regret(eta), regret(eta + rho * (1 - 2 * eta)) / 0.2
    assert case.sides() == pytest.approx(expected, rel=1e-12)
    rho[77_777] = 0.45
    assert case.value("rho(x)").max() < 0.4
    with pytest.raises(ValueError, match=r"x at atom 77777, as 0.45 <= 0.4 is false"):
        Case(catalogue["theorem-1"], weights, rho_max=0.4, **named)


@pytest.mark.parametrize(("dtype", "too_far"), [(np.float64, 1e-9), (np.float32, 1e-4)])
def test_probabilities_may_miss_their_sum_by_rounding_and_no_more(dtype, too_far):
    p = softmax(np.random.default_rng(0).normal(size=(50, 7)).astype(dtype), axis=1)
    claim = Claim(given="simplex(p)", show="p[k](x) <= 1")
    assert (p.sum(axis=1, dtype=float) != 1).any()
    Case(claim, np.ones(50), p=p).assert_holds()
    p[31, 0] += too_far
    with pytest.raises(ValueError, match="fails with x at atom 31"):
        Case(claim, np.ones(50), p=p)


@pytest.mark.parametrize(
    ("show", "is_true"),
    [
        ("a == b and a <= b and not a > b", True),
        ("implies(a > b, a < 0)", True),
        ("iff(a > b, a < 0) and iff(a == b, a > 0)", True),
        ("all(v[k]*a <= v[k]*b for k in range(K))", True),
        ("10**9*a <= 10**9*b", True),
        ("sqrt(b - a) <= 1", True),
        ("a < b", False),
        ("a*b != b*a", False),
        ("a + 1e-9 <= b", False),
        ("iff(a >= b, a < 0)", False),
    ],
)
def test_rounding_is_forgiven_wherever_a_tie_would_make_the_conclusion_true(show, is_true):
    claim = Claim(given="v[k] > 0", show=show)
    case = Case(claim, [1.0], a=0.1 + 0.2, b=0.3, v=[1, 2])
    if is_true:
        case.assert_holds()
    else:
        with pytest.raises(AssertionError):
            case.assert_holds()


def holds(show, **named):
    atoms = max((len(each) for each in named.values() if np.ndim(each)), default=1)
    try:
        Case(Claim(show=show), np.ones(atoms), **named).assert_holds()
    except AssertionError:
        return False
    return True


@pytest.mark.parametrize(
    "show", ["f(x) <= g(x)", "f(x) == g(x)", "f(x) - g(x) == 0", "E(f(x)) <= E(g(x))"]
)
@pytest.mark.parametrize(
    ("f", "g", "dtype"),
    [
        (0.012, 0.003, np.float16),
        (2e-6, 1e-6, np.float32),
        (1e-11, -5e-11, np.float64),
        (1e-200, 0, np.float64),
    ],
)
def test_the_tolerance_follows_the_size_of_the_values(show, f, g, dtype):
    f, g = np.array([f], dtype), np.array([g], dtype)
    assert not holds(show, f=f, g=g)
    assert holds(show, f=f, g=np.nextafter(f, dtype(0)))


@pytest.mark.parametrize(
    ("show", "named"),
    [
        ("f(x) <= g(x)", {"f": [1e-11, 1e9], "g": [-5e-11, 1e9]}),
        ("a <= b + 0*f(x)", {"a": 1.001, "b": 1.0, "f": np.float16([1])}),
        ("min(f(x), g(x)) <= 0", {"f": [1e-12], "g": [1.0]}),
        ("(f(x) if g(x) > 0 else g(x)) <= 0", {"f": [1e-12], "g": [1.0]}),
        ("1/(1 - f(x)) <= 5", {"f": [1 - 1e-12]}),
        ("log(1 - f(x)) <= -40", {"f": [1 - 1e-12]}),
    ],
)
def test_a_large_or_a_coarse_number_elsewhere_excuses_nothing(show, named):
    assert not holds(show, **named)


@pytest.mark.parametrize("scale", [1e-12, 1, 1e12])
@pytest.mark.parametrize(
    "zero",
    [
        "3*f(x) - g(x) + off",
        "E(f(x) - E(f(x))) + off",
        "E(c(x)) + off",
        "abs(3*f(x) - g(x) + off)",
        "(3*f(x) - g(x) + off)**2",
        "max(0, 3*f(x) - g(x) + off)",
        "sqrt(abs(3*f(x) - g(x) + off))",
        "log((3*f(x) + off)/g(x))",
        "sum(p[k](x) for k in range(K)) + off",
        "max(p[k](x) for k in range(K)) - 3*f(x) + off",
    ],
)
def test_an_identity_that_cancels_holds_at_any_scale_and_a_small_slip_fails(zero, scale):
    f = np.random.default_rng(0).uniform(1, 2, 1000) * scale
    g = f / 7 * 21
    named = {"f": f, "g": g, "c": f - f.mean(), "p": np.column_stack([g, -f, -2 * f])}
    named = {name: each for name, each in named.items() if re.search(rf"\b{name}[(\[]", zero)}
    assert holds(f"{zero} == 0", **named, off=0)
    assert not holds(f"{zero} == 0", **named, off=1e-7 * scale)


def test_a_centred_variable_averages_0_on_a_million_rows():
    f = np.random.default_rng(0).normal(1e6, 1, 1_000_000)
    assert holds("E(f(x) - E(f(x))) == 0", f=f)
    assert not holds("E(f(x) - E(f(x))) == 1/100", f=f)


def test_an_unknown_function_passes_rounding_on():
    claim = Claim(functions=["phi"], show="phi(f(x)) == 0")
    Case(claim, [1.0], f=[0.1 + 0.2], phi="t - 3/10").assert_holds()
    with pytest.raises(AssertionError):
        Case(claim, [1.0], f=[1e-12], phi="t").assert_holds()


def test_dust_in_a_matrix_may_stand_for_0():
    claim = Claim(show="sum(T[j, i]*U[i, k] for i in range(K)) == ind(j == k)")
    Case(claim, [1.0], T=np.eye(2), U=[[1, 1e-17], [0, 1]]).assert_holds()
    with pytest.raises(AssertionError):
        Case(claim, [1.0], T=np.eye(2), U=[[1, 1e-11], [0, 1]]).assert_holds()


@pytest.mark.parametrize(("u", "a"), [(100, 0), (100, 101), (101, 100), (-800, 0), (1e-20, 0)])
def test_the_logistic_link_holds_where_floats_saturate(u, a):
    case = Case(catalogue["logistic-link"], [1.0], u=u, a=a)
    assert case.value("sigmoid(u)") in (0, 0.5, 1)
    case.assert_holds()


@pytest.mark.parametrize(
    ("show", "f", "is_true"),
    [
        ("sigmoid(f(x)) < 1", [0.0] * 100_000 + [100.0], True),
        ("all(sigmoid(f(x)) != 1 for x in instances)", [0.0, 100.0, 50.0], True),
        ("E(sigmoid(f(x))) < 1", [100.0, 200.0], True),
        ("all(sigmoid(f(x)*ind(k == 1)) < 1 for k in range(3))", [100.0], True),
        ("all(1 + f(x)*ind(k != 1) > 1 for k in range(3))", [1e-30], False),
        ("not 1 + f(x) <= 1", [1e-30], True),
        ("1 + f(x) > 1", [1e-30, 0.0], False),
        ("1 + f(x) > 1", [-1e-30], False),
        ("f(x) > 0.1", [0.1], False),
        ("3*f(x) < 0.3", [0.1], False),
        ("sigmoid(f(x)) < sigmoid(f(x))", [100.0], False),
        ("all(f(x) < 1 for x in instances)", [1.0] * 100_000, False),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_strict_comparison_that_ties_in_floats_is_decided_exactly(show, f, is_true):
    assert holds(show, f=f) == is_true


def test_a_tie_that_is_too_large_to_settle_fails_and_says_so():
    claim = Claim(show="E(sigmoid(f(x))) < 1")
    with pytest.raises(AssertionError, match=r"1.0 < 1.0 is false; this may be rounding"):
        Case(claim, np.ones(2000), f=np.full(2000, 100)).assert_holds()
    with pytest.raises(AssertionError, match=r"1.0 < 1.0 is false$"):
        Case(Claim(show="E(f(x)) < 1"), np.ones(20), f=np.ones(20)).assert_holds()


def test_a_sure_event_has_chance_just_1():
    weights = np.random.default_rng(0).random(70_001)
    with pytest.raises(ValueError, match=r"as 1.0 < 1.0 is false"):
        Case(Claim(given="E(f(x)) < 1", show="f(x) >= 0"), weights, f=np.ones(70_001))


@pytest.mark.parametrize(
    ("show", "atoms", "message"),
    [
        ("E(1/f(x)) > 0", 3, "no value, as .f.* != 0. fails at atom 0"),
        ("exp(1000*f(x)) >= 1", 3, "too large for floats"),
        ("f(x) - f(x2) < 1e9", 10_001, "2 instances at once.* 10,001 atoms; pass at most 10,000"),
        ("E(f(x)*f(x2)*f(x3)) >= 0", 465, "pass at most 464"),
        ("all(t*t >= -f(x) for t in reals)", 3, "pass a few atoms, as Fractions"),
    ],
)
def test_what_floats_cannot_settle_is_refused(show, atoms, message):
    with pytest.raises(ValueError, match=message):
        Case(Claim(show=show), np.ones(atoms), f=np.arange(atoms)).assert_holds()


def test_a_formula_cannot_count_up_to_a_fraction():
    with pytest.raises(ValueError, match="not a whole number"):
        Case(Claim(show="a > 0"), [1.0], a=2.5).value("sum(1 for k in range(a))")


def test_a_hypothesis_on_all_reals_is_proved_for_the_constants_as_typed(engine, monkeypatch):
    monkeypatch.setattr(cases, "check", engine.check)
    claim = Claim(
        functions=["phi"],
        given="all(phi(t) + phi(-t) == C for t in reals)",
        show="E(phi(s(x)) + phi(-s(x))) == C",
    )
    named = {"s": np.linspace(-1, 2, 1000), "C": 0.2}
    Case(claim, np.ones(1000), phi="1/10 - t", **named).assert_holds()
    with pytest.raises(ValueError, match="the hypothesis"):  # It fails only beyond the scores.
        Case(claim, np.ones(1000), phi="1/10 - min(t, 50)", **named)
    with pytest.raises(ValueError, match="neither proved nor refuted, as the verdict is ill-def"):
        Case(claim, np.ones(1000), phi="1/10 - 1/t", **named)
    with pytest.raises(ValueError, match=r"phi must be text for phi\(t\), got <ufunc"):
        Case(claim, np.ones(1000), phi=np.abs, **named)
