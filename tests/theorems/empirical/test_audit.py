import subprocess
import sys
from fractions import Fraction
from itertools import permutations, product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure
from scipy import sparse
from scipy.special import expit
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from learners import Isotron, RobustLogisticRegression
from learners.isotonic.noise_rates import NoiseRateEstimate
from samplers import BCN, CCN, LIN, PIN, SIN, FiniteDistribution, strategies
from samplers.multiclass import MatrixNoise
from samplers.shapes import Gaussian
from theorems import Case, catalogue, statements
from theorems.empirical.audit import audit
from theorems.statements import setting

Z = np.random.default_rng(0).normal(size=20_000)
X = Z[:, None]


def small_cases(count, most_rows):
    """Exact (eta, score, neg, pos) on coarse grids, so that ties of every kind are common."""
    rng = np.random.default_rng(0)
    for _ in range(count):
        n, spread = rng.integers(1, most_rows + 1), rng.choice([2, 3, 7])
        eta = rng.integers(0, 5, n)
        score = rng.integers(0, 3, n) + rng.choice([0, 2, 3]) * eta
        neg = rng.integers(0, spread, n)
        pos = neg if rng.random() < 0.3 else rng.integers(0, spread, n)
        exact = np.vectorize(lambda k, d: Fraction(int(k), d), otypes=[object])
        yield exact(eta, 4), score, exact(neg, 10), exact(pos, 10)


def broken_pairs(eta, score, neg, pos):
    """Each condition as the paper states it, tried on all pairs."""
    noisy = (1 - pos) * eta + neg * (1 - eta)
    boundary = max((z for z, e in zip(score, eta, strict=True) if e <= 0.5), default=-np.inf)

    def against_the_peak(i, j, f):
        rising, falling = score[i] <= score[j] <= boundary, boundary < score[i] <= score[j]
        return (rising and f[i] > f[j]) or (falling and f[i] < f[j])

    tests = {
        "condition_a": lambda i, j: eta[i] < eta[j] and score[i] >= score[j],
        "condition_b": lambda i, j: against_the_peak(i, j, neg) or against_the_peak(i, j, pos),
        "condition_c": lambda i, j: score[i] <= score[j] and pos[i] - neg[i] < pos[j] - neg[j],
        "order_preserving": lambda i, j: eta[i] < eta[j] and noisy[i] >= noisy[j],
    }
    pairs = list(permutations(range(len(eta)), 2))
    return {name: [pair for pair in pairs if breaks(*pair)] for name, breaks in tests.items()}


def is_consistent(pairs):
    return not (pairs["condition_a"] or pairs["condition_b"] or pairs["condition_c"])


def test_conditions_agree_with_all_pairs():
    seen = set()
    for eta, score, neg, pos in small_cases(600, 7):
        report = audit(BCN(score, neg=neg, pos=pos), score, eta)
        expected = broken_pairs(eta, score, neg, pos)
        for name, pairs in expected.items():
            condition = getattr(report, name)
            assert condition.rows.tolist() == sorted({row for pair in pairs for row in pair})
            assert condition.witness in (pairs or [()])
            seen.add((name, bool(condition), len(eta) > 2))
        assert report.admissible.rows.tolist() == np.flatnonzero(neg + pos >= 1).tolist()
        assert report.label_independent.rows.tolist() == np.flatnonzero(neg != pos).tolist()

        admissible, both_classes = max(neg + pos) < 1, 0 < sum(eta) < len(eta)
        applies = {
            "lemma-1": True,
            "proposition-3": admissible,
            "corollary-1": admissible and all(neg == pos),
            "theorem-1": admissible and all(neg == pos),
            "unequal-rates-regret": admissible and any(neg != pos),
            "proposition-1": admissible and is_consistent(expected),
            "theorem-2": admissible and both_classes and not expected["order_preserving"],
            "theorem-2-bcn": admissible and both_classes and is_consistent(expected),
        }
        assert list(report.theorems) == [name for name in applies if applies[name]]
        assert "proposition-1" not in report.theorems or report.order_preserving
    assert len(seen) == 16


def test_noise_without_a_score_is_consistent_if_any_score_makes_it_so():
    answers = []
    for eta, _, neg, pos in small_cases(200, 4):
        expected = any(
            is_consistent(broken_pairs(eta, score, neg, pos))
            for score in permutations(range(len(eta)))
        )
        assert bool(audit(LIN(neg=neg, pos=pos), eta, eta).boundary_consistent) == expected
        answers.append((expected, len(set(eta)) < len(eta)))
    assert len(set(answers)) == 4


def test_the_best_constant_is_the_worst_ratio_of_regrets_over_all_scorers():
    checked = 0
    for eta, _, neg, pos in small_cases(80, 4):
        report = audit(LIN(neg=neg, pos=pos), eta, eta)
        if report.best_constant is None or len(set(eta)) == 1:
            continue
        clean = FiniteDistribution(eta)
        noisy = clean.corrupted(neg=neg, pos=pos)
        regrets = [
            (clean.ranking_regret(scores), noisy.ranking_regret(scores))
            for scores in permutations(range(len(eta)))
        ]
        worst = max(regret / noisy_regret for regret, noisy_regret in regrets if regret)
        assert report.best_constant == pytest.approx(float(worst), rel=1e-12)
        checked += 1
    assert checked > 20


@settings(max_examples=60)
@given(strategies.distributions(), strategies.boundary_consistent_flips(), st.booleans())
def test_generated_boundary_consistent_noise_gets_its_theorems(distribution, flips, hide_score):
    noise = SIN([1], neg=flips.neg, pos=flips.pos)
    if hide_score:
        rates = noise.rates(distribution.X)
        noise = LIN(neg=rates.neg, pos=rates.pos)
    report = audit(noise, distribution.X, distribution.eta)
    assert report.boundary_consistent
    assert report.best_constant <= report.theorems["theorem-2-bcn"] * (1 + 1e-12)


@pytest.mark.parametrize("alpha", [0.05, 0.25, 0.5])
@pytest.mark.parametrize("eta", [Z > 0, expit(Z)], ids=["step", "logistic"])
def test_the_noise_of_section_7_2_grows_away_from_the_boundary(alpha, eta):
    def printed(z):
        return alpha * expit(z**2)

    def meant(z):
        return alpha * expit(-(z**2))

    report = audit(SIN([1], neg=printed, pos=printed), X, eta)
    assert report.condition_a
    assert report.condition_c
    assert not report.condition_b
    assert "proposition-1" not in report.theorems
    assert audit(SIN([1], neg=meant, pos=meant), X, eta).boundary_consistent


@pytest.mark.parametrize("eta", [Z > 0, expit(4 * Z)], ids=["step", "logistic"])
def test_the_skewed_benchmark_breaks_c_and_keeps_order(eta):
    noise = SIN(
        [1],
        neg=lambda z: 0.25 + 0.2 * np.exp(-4 * abs(z)),
        pos=lambda z: 0.05 + 0.4 * np.exp(-2 * abs(z)),
    )
    report = audit(noise, X, eta)
    assert report.condition_a
    assert report.condition_b
    assert not report.condition_c
    assert report.order_preserving
    assert list(report.theorems) == [
        "lemma-1",
        "proposition-3",
        "unequal-rates-regret",
        "theorem-2",
    ]


@pytest.mark.parametrize("steepness", [1e-3, 1, 40])
def test_rounding_neither_breaks_order_nor_moves_the_constant(steepness):
    eta = expit(steepness * Z)
    report = audit(CCN(neg=0.45, pos=0.5), X, eta)
    base, noisy_base = eta.mean(), 0.45 + 0.05 * eta.mean()
    expected = noisy_base * (1 - noisy_base) / (base * (1 - base)) / 0.05
    assert report.order_preserving
    assert report.best_constant == pytest.approx(expected, rel=1e-8)
    assert report.theorems["theorem-2-bcn"] == pytest.approx(expected)


def test_eta_that_differs_by_rounding_is_tied():
    noise, eta = PIN([0.2, 0.1]), [0.3, 0.1 + 0.2]
    assert audit(noise, eta, eta).order_preserving
    assert not audit(noise, eta, eta, tolerance=0).order_preserving


def test_theorem_1_has_the_constant_of_the_noisiest_row():
    report = audit(PIN([0.1, 0.4, 0.2]), [1, 2, 3], [0, 0.9, 1])
    assert report.theorems["theorem-1"] == pytest.approx(5)
    assert report.bound("theorem-1", 0.01) == pytest.approx(0.05)
    for theorem in ["lemma-1", "theorem-9"]:
        with pytest.raises(ValueError, match="those that do: theorem-1"):
            report.bound(theorem, 0.01)
    with pytest.raises(ValueError, match="noisy_regret"):
        report.bound("theorem-1", np.nan)


def test_the_catalogue_accepts_the_rows_for_each_theorem_that_the_audit_lists():
    """The conditions on pairs are settled by sorting there, and on every pair here."""
    listed = set()
    for eta, score, neg, pos in small_cases(60, 3):
        report = audit(BCN(score, neg=neg, pos=pos), score, eta)
        last_below = max((z for z, e in zip(score, eta, strict=True) if e <= 0.5), default=-1)
        names = {"eta": eta, "rho_neg": neg, "rho_pos": pos, "z": score}
        names["z_0"] = Fraction(2 * int(last_below) + 1, 2)
        for name, more in {
            "proposition-1": {},
            "theorem-2-bcn": {"rho_max": max(neg + pos) / 2, "s": -score},
        }.items():
            if name in report.theorems:
                Case(catalogue[name], [1] * len(eta), **names, **more).assert_holds()
                listed.add((name, len(eta)))
    assert {("proposition-1", 3), ("theorem-2-bcn", 2)} <= listed


def test_a_theorems_hypotheses_and_constant_are_read_from_the_catalogue(monkeypatch):
    changed = setting.entry(
        "theorem-1",
        "",
        noise=setting.PIN,
        given={"low": "rho(x) <= 1/4"},
        show="reg_01 <= 3*reg_01_bar/(1 - 2*rho_max)",
    )
    monkeypatch.setattr(statements, "ENTRIES", {**statements.ENTRIES, "theorem-1": changed})
    assert audit(PIN(0.25), eta=[0, 1]).theorems["theorem-1"] == pytest.approx(6)
    assert "theorem-1" not in audit(PIN(0.3), eta=[0, 1]).theorems


def test_nearly_equal_rates_get_a_bound_near_that_of_theorem_1():
    equal, near = (audit(CCN(neg=0.2, pos=pos), X, expit(Z)) for pos in (0.2, 0.201))
    assert "unequal-rates-regret" not in equal.theorems
    assert equal.bound("unequal-rates-regret", 0.06) == pytest.approx(0.1)
    assert near.theorems["unequal-rates-regret"] is None  # A factor alone would be no bound.
    assert near.bound("unequal-rates-regret", 0.05) == pytest.approx((0.05 + 0.001) / 0.599)
    assert 0 < near.bound("unequal-rates-regret", 0.05) - equal.bound("theorem-1", 0.05) < 0.002
    assert "<= 1.66945 x noisy zero-one regret + 0.00166945" in str(near)
    with pytest.raises(ValueError, match="those that do: unequal-rates-regret"):
        near.bound("theorem-1", 0.05)


def test_the_bound_for_unequal_rates_holds_for_every_classifier_and_is_attained():
    slacks = []
    for eta, _, neg, pos in small_cases(120, 3):
        report = audit(LIN(neg=neg, pos=pos), eta, eta)
        if "unequal-rates-regret" in report.theorems:
            clean = FiniteDistribution(eta)
            noisy = clean.corrupted(neg=neg, pos=pos)
            slacks += [
                report.bound("unequal-rates-regret", float(noisy.regret(signs)))
                - float(clean.regret(signs))
                for signs in product([-1, 1], repeat=len(eta))
            ]
    assert min(slacks) == pytest.approx(0, abs=1e-12)


MATRIX = [[0.7, 0.3], [0.1, 0.9]]


@pytest.mark.parametrize(
    "noise",
    [
        MATRIX,
        pd.DataFrame(MATRIX, columns=["neg", "pos"]),
        MatrixNoise(MATRIX),
        {"neg": 0.3, "pos": 0.1},
        NoiseRateEstimate(neg=0.3, pos=0.1, neg_interval=(0, 1), pos_interval=(0, 1)),
    ],
    ids=lambda noise: type(noise).__name__,
)
def test_rates_and_matrices_are_read_the_right_way_round(noise):
    for report in (audit(noise, eta=[0, 0.5, 1]), audit(noise, ["a", "b", "c"], [0, 0.5, 1])):
        assert report.noisy_eta == pytest.approx([0.3, 0.6, 0.9])


@pytest.mark.parametrize(
    "learner",
    [
        Isotron(noise_rates={"neg": 0.3, "pos": 0.1}),
        RobustLogisticRegression(C=10.0, class_weight={"no": 1, "yes": 3}),
        GridSearchCV(make_pipeline(StandardScaler(), Isotron(noise_rates="estimate")), {}, cv=2),
    ],
    ids=["isotron", "weighted", "search"],
)
def test_a_fitted_learner_gives_its_noise_and_its_class_probabilities(learner):
    rows = X[:600] + 3
    labels = np.array(["no", "yes"])[CCN(neg=0.3, pos=0.1).corrupt(None, Z[:600] > 0, 0) * 1]
    report = audit(learner.fit(rows, labels), rows)
    inner, seen = learner, rows
    if isinstance(learner, GridSearchCV):
        inner, seen = learner.best_estimator_[-1], learner.best_estimator_[0].transform(rows)
    inside = (report.eta > 0) & (report.eta < 1)  # Elsewhere the correction is clipped.
    assert inside.sum() > 10
    assert report.noisy_eta[inside] == pytest.approx(inner.predict_noisy_proba(seen)[inside, 1])
    assert (report.neg[0], report.pos[0]) == pytest.approx((0.3, 0.1), abs=0.07)
    assert audit(learner, rows, positive="no").pos == pytest.approx(report.neg)
    assert audit(learner, eta=[0, 1]).eta.tolist() == [0, 1]


def test_one_of_several_classes_is_audited_against_the_rest():
    rng = np.random.default_rng(0)
    eta = np.vstack([rng.dirichlet(np.ones(3), 20), np.eye(3)])
    matrix = np.array([[0.8, 0.15, 0.05], [0.1, 0.7, 0.2], [0.3, 0.1, 0.6]])
    for k in range(3):
        report = audit(matrix, eta=eta, positive=k)
        assert report.noisy_eta == pytest.approx((eta @ matrix)[:, k])
        assert report.pos == pytest.approx(1 - matrix[k, k])


def test_inadmissible_noise_is_reported_and_gets_no_bound():
    report = audit(LIN(neg=[0.1, 0.6], pos=0.5), [1, 2], [0, 1])
    assert report.best_constant is None
    with pytest.raises(ValueError, match=r"0.6 \+ 0.5 at row 1"):
        report.bound("theorem-2", 0.1)


def example_10():
    eta = np.array([0.25, 0.75, 0.875])
    return audit(PIN(eta / 2), eta, eta)


def test_the_summary_can_be_checked_with_a_pencil():
    lines = [" ".join(line.split()) for line in str(example_10()).splitlines()]
    start = lines.index("order-preserving no, at 2 rows")
    assert lines[start + 1 : start + 3] == [
        "row 1: eta 0.75, neg 0.375, pos 0.375, noisy eta 0.5625",
        "row 2: eta 0.875, neg 0.4375, pos 0.4375, noisy eta 0.546875",
    ]
    assert lines[-1].startswith("theorem-1 clean regret <= 8 x noisy regret")


def test_the_plot_marks_the_rows_that_break_order():
    kept, broken = example_10().plot(Figure().subplots()).collections
    assert kept.get_offsets().tolist() == [[0.25, 0.3125]]
    assert broken.get_offsets().tolist() == [[0.75, 0.5625], [0.875, 0.546875]]
    (thinned,) = audit(PIN(0.1), X, expit(Z)).plot(Figure().subplots()).collections
    assert len(thinned.get_offsets()) == 5000


def test_the_form_and_order_of_the_rows_do_not_matter():
    noise, features, eta = SIN([1], neg=Gaussian(0.3), pos=0.1), X[:50], expit(Z[:50])
    expected = audit(noise, features, eta)
    for convert, wrap in product(
        [pd.DataFrame, sparse.csr_array, np.ndarray.tolist], [list, pd.Series]
    ):
        report = audit(noise, convert(features[::-1]), wrap(eta[::-1]))
        assert sorted(49 - report.condition_c.rows) == expected.condition_c.rows.tolist()
        assert report.best_constant == pytest.approx(expected.best_constant)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"noise": lambda X: 0.1}, r"LIN\(neg="),
        ({"eta": [0.5, np.nan]}, "NaN at row 1"),
        ({"eta": [0.5, 1.5]}, "1.5 at row 1"),
        ({"eta": [0.5]}, "eta must give one number a row"),
        ({"X": [1, np.inf]}, "infinity at row 1"),
        ({"X": [], "eta": []}, "no rows"),
        ({"tolerance": -1}, "tolerance"),
        ({"eta": None}, "eta is missing"),
        ({"noise": PIN(abs), "X": None}, "X is missing"),
        ({"positive": 1}, "positive is for a learner or a matrix"),
        ({"noise": [0.1, 0.2]}, "or a square matrix"),
        ({"noise": np.transpose(MATRIX)}, "transpose it"),
        ({"noise": MATRIX, "X": [1, 2, 3]}, "eta must give one number a row"),
        ({"noise": MATRIX, "eta": [[0.5, 0.6]] * 2}, "sum to 1, got .* at row 0"),
        ({"noise": np.eye(3)}, r"one of the classes \[0, 1, 2\], got None"),
        ({"noise": np.eye(3), "positive": 0}, r"eta must have shape \(n, 3\)"),
        ({"noise": Isotron()}, "not fitted"),
        (
            {"noise": Isotron(solver="textbook", max_iter=1).fit(X[:20], Z[:20] > 0)},
            'noise_rates="estimate"',
        ),
        ({"noise": GaussianNB().fit(X[:20], Z[:20] > 0)}, "inside NoisyLabelClassifier"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises((ValueError, TypeError), match=message):
        audit(**{"noise": PIN(0.1), "X": [1, 2], "eta": [0.2, 0.8]} | arguments)


def test_importing_loads_no_solver():
    program = "import sys, theorems.empirical.audit; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "samplers" in loaded
    assert {"matplotlib", "sympy", "z3"}.isdisjoint(loaded)
