"""pav and lpav against convex solvers, closed forms and exact arithmetic."""

import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from learners import lpav, pav

both = pytest.mark.parametrize("fit", [pav, lambda z, y, **kw: lpav(z, y, 10.0, **kw)])


def duality_gap(z, y, w, lipschitz, u):
    """Bound how far `u` is from optimal, relative to its cost. `z` is increasing.

    The running sums of the weighted residuals are the constraints' multipliers.
    """
    rise, most = np.diff(u), lipschitz * np.diff(z)
    assert rise.min() >= 0
    assert (rise <= most + 1e-15).all()
    multiplier = np.cumsum(w * (y - u))
    assert abs(multiplier[-1]) < 1e-10 * w.sum()
    gap = np.maximum(multiplier[:-1], 0) @ rise + np.maximum(-multiplier[:-1], 0) @ (most - rise)
    return gap / (w @ (y - u) ** 2)


@given(st.lists(st.tuples(*(st.integers(a, 4) for a in (0, -4, 1))), min_size=1, max_size=7))
def test_pav_is_the_max_min_of_block_means(rows):
    def mean(low, high):
        inside = [(y, w) for z, y, w in rows if low <= z <= high]
        return Fraction(sum(y * w for y, w in inside), sum(w for _, w in inside))

    levels = {z for z, _, _ in rows}
    expected = [
        float(max(min(mean(a, b) for b in levels if b >= z) for a in levels if a <= z))
        for z, _, _ in rows
    ]
    assert_allclose(pav(*zip(*rows, strict=True)), expected, atol=1e-12)


@pytest.mark.parametrize("seed", range(24))
def test_lpav_matches_cvxpy_with_ties_and_weights(seed):
    cp = pytest.importorskip("cvxpy")
    rng = np.random.default_rng(seed)
    n = int(rng.integers(2, 200))
    z = rng.normal(size=n).round(seed % 3)
    y = rng.normal(z, 2) if seed % 2 else (rng.normal(z) > 0).astype(float)
    w, lipschitz = rng.uniform(0.1, 5, n), 10 ** rng.uniform(-2, 1.5)
    order = np.argsort(z)
    u = cp.Variable(n)
    rise = cp.diff(u[order])
    cp.Problem(
        cp.Minimize(w @ cp.square(u - y)), [rise >= 0, rise <= lipschitz * np.diff(z[order])]
    ).solve(solver=cp.CLARABEL, tol_gap_abs=1e-11, tol_gap_rel=1e-11, tol_feas=1e-11)
    fitted = lpav(z, y, lipschitz, w)
    # An interior-point answer is good to about the square root of its gap.
    assert_allclose(fitted, u.value, atol=2e-5)
    assert w @ (fitted - y) ** 2 == pytest.approx(w @ (u.value - y) ** 2, abs=1e-7)


@pytest.mark.parametrize("lipschitz", [1e-4, 1e-2, 1, 100])
@pytest.mark.parametrize("labels", ["random", "alternating", "falling", "rising", "waves"])
def test_lpav_is_optimal_where_its_tree_is_deep(labels, lipschitz):
    rng = np.random.default_rng(0)
    n = 30_000
    z, w = np.sort(rng.random(n)), rng.lognormal(size=n)
    y = {
        "random": rng.random(n) < z,
        "alternating": np.arange(n) % 2,
        "falling": 1 - z,
        "rising": z + rng.normal(scale=0.01, size=n),
        "waves": np.sin(200 * z),
    }[labels].astype(float)
    assert duality_gap(z, y, w, lipschitz, lpav(z, y, lipschitz, w)) < 1e-8


def test_the_duality_gap_notices_a_wrong_answer():
    z, w = np.arange(4.0), np.ones(4)
    assert duality_gap(z, z, w, 0.5, np.array([1.2, 1.4, 1.6, 1.8])) > 0.1


@pytest.mark.parametrize("lipschitz", [1e12, 1e300, np.inf])
def test_a_huge_bound_gives_pav(lipschitz):
    rng = np.random.default_rng(0)
    z, y = rng.normal(size=(2, 500))
    assert_allclose(lpav(z, y + z, lipschitz), pav(z, y + z), atol=1e-12)


def test_a_bound_of_zero_gives_the_weighted_mean():
    assert_allclose(lpav([0, 1, 2], [0, 1, 4], 0, [2, 1, 1]), 5 / 4)


@pytest.mark.parametrize("scale", [1e-300, 1.0, 1e308])
def test_two_points_split_the_excess_at_any_scale(scale):
    assert_allclose(lpav([-scale, scale], [-scale, scale], 0.5), [-scale / 2, scale / 2])


def test_a_light_row_after_a_heavy_one_is_fitted_exactly():
    assert_allclose(lpav([0, 1, 2], [0, 0.3, 1], 1, [1, 1e-30, 1]), [0, 0.3, 1], atol=1e-12)


@both
def test_tied_scores_are_pooled_in_any_order(fit):
    assert_allclose(fit([1, 1, 2], [1, 1, 0]), 2 / 3)
    assert_allclose(fit([2, 1, 1], [0, 1, 1]), 2 / 3)
    assert_allclose(fit([0, 0], [0, 1]), 1 / 2)
    assert_allclose(fit([0, 0], [1, 0]), 1 / 2)


@both
def test_rows_of_weight_zero_have_no_influence(fit):
    fitted = fit([-5, 0, 1, 4, 4, 9], [7, 0, -7, 1, 7, -7], sample_weight=[0, 1, 0, 1, 0, 0])
    assert_allclose(fitted, [0, 0, 1 / 4, 1, 1, 1], atol=1e-15)


FINITE = st.floats(allow_nan=False, allow_infinity=False)


@given(st.lists(FINITE, min_size=3, max_size=3, unique=True), FINITE, FINITE)
@example([3e-318, 0, 2e-316], 0.2, 0.6)
@example([-1.7e308, 0, 1.7e308], -1.7e308, 1.7e308)
@example([0, 1e-10, 2e-10], 0, 1e300)
def test_a_weightless_row_is_interpolated_at_any_scale(scores, first, second):
    a, b, c = map(Fraction, sorted(scores))
    low, high = sorted([first, second])
    expected = Fraction(low) + (b - a) / (c - a) * (Fraction(high) - Fraction(low))
    fitted = pav(sorted(scores), [low, 0, high], [1, 0, 1])
    assert_allclose(fitted[1], float(expected), rtol=0, atol=1e-14 * max(-low, high) + 1e-320)


@both
@pytest.mark.parametrize("scores", [[0, 0, 0], [0, 1, 2]])
def test_targets_whose_sum_overflows_have_a_mean(fit, scores):
    assert_allclose(fit(scores, [1.7e308, 1.6e308, 1.5e308]), 1.6e308)


def test_close_single_precision_scores_stay_distinct():
    z = np.array([0, 1e-7, 2e-7], dtype=np.float32)
    assert_allclose(pav(z, [0, 0.5, 1]), [0, 0.5, 1])
    assert_allclose(lpav(z, [0, 0.5, 1], 1e8), [0, 0.5, 1], atol=1e-15)


@both
@pytest.mark.parametrize("dtype", ["bool", "uint8", "float32", "Int64", "boolean", "category"])
def test_any_numeric_type_is_read(fit, dtype):
    y = pytest.importorskip("pandas").Series([1, 0, 1]).astype(dtype)
    assert_allclose(fit(np.array([200, 250, 255], dtype=np.uint8), y), [0.5, 0.5, 1])


@both
def test_strided_and_read_only_arrays_are_read(fit):
    table = np.array([[0.0, 1.0], [1.0, 0.0], [2.0, 1.0]])
    table.flags.writeable = False
    assert_allclose(fit(table[:, 0], table[:, 1]), [0.5, 0.5, 1])
    assert_allclose(fit(table[0], table[0]), [0, 1])


@both
@pytest.mark.parametrize("scores", [[0.0, 1.0, 2.0], [2.0, 0.0, 1.0]])
def test_inputs_are_neither_modified_nor_returned(fit, scores):
    z, y, w = np.array(scores), np.array(scores), np.array([1.0, 2.0, 3.0])
    fit(z, y, sample_weight=w)[:] = -1
    assert_array_equal([z, y, w], [scores, scores, [1, 2, 3]])


@both
@pytest.mark.parametrize(
    ("z", "y", "w", "message"),
    [
        ([0, np.nan], [0, 1], None, "scores has NaN at row 1"),
        ([0, 1], [np.inf, 1], None, "y has infinity at row 0"),
        ([], [], None, "scores has no rows"),
        ([0, 1], [0], None, "y has length 1 for 2 rows"),
        ([[0, 1]], [0, 1], None, r"scores has shape \(1, 2\)"),
        ([0, 1], ["no", "yes"], None, "y must hold real numbers"),
        ([0, 1j], [0, 1], None, "scores must hold real numbers"),
        ([0, 1], [0, 1], [1, -2], "sample_weight is negative, -2, at row 1"),
        ([0, 1], [0, 1], [1, np.nan], "sample_weight has NaN at row 1"),
        ([0, 1], [0, 1], [0, 0], "sample_weight is zero in every row"),
        ([0, 1], [0, 1], [1], "sample_weight has length 1"),
    ],
)
def test_bad_arrays_are_named(fit, z, y, w, message):
    with pytest.raises((ValueError, TypeError), match=message):
        fit(z, y, sample_weight=w)


@pytest.mark.parametrize("lipschitz", [-1, np.nan, "1", None, [1, 1]])
def test_a_bad_bound_is_named(lipschitz):
    with pytest.raises((ValueError, TypeError), match="lipschitz must be"):
        lpav([0, 1], [0, 1], lipschitz)


def test_numba_is_loaded_only_when_lpav_runs():
    script = """
import sys, learners
learners.pav([0, 1], [1, 0])
learners.Isotron().fit([[0], [1], [2]], [0, 1, 1])
print(sorted({"numba", "sympy", "z3", "torch", "matplotlib"} & set(sys.modules)))
learners.lpav([0, 1], [0, 1])
print("numba" in sys.modules)
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert run.stdout.split() == ["[]", "True"]
