"""What the experiments measure and conclude, against independent calculations."""

from collections import Counter
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from scipy.stats import ttest_rel
from sklearn.datasets import load_wine
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.preprocessing import scale

from theorems.empirical.experiments import (
    baselines,
    benchmarks,
    consistency,
    data,
    digits,
    methods,
    mixture,
    noise_rates,
    scarce_data,
)
from theorems.empirical.experiments.runner import Settings
from theorems.empirical.experiments.summary import Estimate, Finding, Results

FULL = Settings(quick=False, seed=0)


def exact_ranking_regret(peak, rho_avg):
    eta = [Fraction(i, 16) for i in range(1, 17)]
    rho = [Fraction(49, 100) if i == peak else rho_avg for i in range(1, 17)]
    noisy = [e * (1 - r) + (1 - e) * r for e, r in zip(eta, rho, strict=True)]

    def auc(scores):
        pairs = product(zip(eta, scores, strict=True), repeat=2)
        won = sum(a * (1 - b) * Fraction((s > t) + (s >= t), 2) for (a, s), (b, t) in pairs)
        return won / sum(eta) / (16 - sum(eta))

    return auc(eta) - auc(noisy)


@pytest.mark.parametrize("peak", [8, 16])
def test_a_huge_sample_has_the_exact_limiting_regrets(peak):
    # The nearest two noisy probabilities are 10,000 standard errors apart: no false alarm.
    [row] = consistency.measure(peak, 0.3, [10**14], seed=0)
    assert row["zero_one"] == pytest.approx(0, abs=1e-12)
    assert row["ranking"] == pytest.approx(exact_ranking_regret(peak, Fraction(3, 10)), abs=1e-12)
    assert (row["ranking"] > 0.01) == (peak == 16)


def test_the_mixtures_noisy_probability_is_the_papers():
    X = np.random.default_rng(0).normal(scale=0.2, size=(50, 2))
    z = 10 * X.sum(axis=1)
    eta, flip = 1 / (1 + np.exp(-z)), np.exp(-(z**2) / 4) / 2
    assert mixture.noisy_probability(X) == pytest.approx(eta * (1 - flip) + (1 - eta) * flip)


def test_the_printed_flips_grow_away_from_the_boundary_and_the_others_shrink():
    scores = np.sqrt(np.log([1, 3]))
    assert digits.flip_probability(scores, 0.4, "printed") == pytest.approx([0.2, 0.3])
    assert digits.flip_probability(-scores, 0.4, "boundary") == pytest.approx([0.2, 0.1])


def test_the_papers_digit_protocol_is_never_cut_and_learners_share_their_labels():
    [small] = data.load(["sklearn_6_7"], None).values()
    cells = list(digits.cells(FULL, {"mnist": small}))
    repeats = Counter((c.labels["flips"], c.labels["alpha"], c.labels["method"]) for c in cells)
    for alpha, method in product([0.1, 0.2, 0.3, 0.4, 0.5], methods.PUBLISHED):
        assert repeats["printed", alpha, method] == 25
    draws = {(c.labels["flips"], c.labels["alpha"], c.labels["repeat"]) for c in cells}
    assert len({c.arguments[-1].tobytes() for c in cells}) == len(draws)


@pytest.mark.parametrize("density", [0.1, 1])
def test_the_papers_baselines_agree_with_scikit_learn(density):
    rng = np.random.default_rng(0)
    # On the last columns, the penalty decides the coefficient.
    X = rng.random((400, 8)) * (rng.random((400, 8)) < density) * np.logspace(0, -4, 8)
    X[:, 1] = X[:, 0]
    y = (rng.random(400) < 0.3 + 0.6 * X[:, 0]).astype(int)
    peers = {
        baselines.ridge: RidgeClassifier(alpha=400e-8),
        baselines.logistic: LogisticRegression(C=1 / 400e-8, solver="newton-cholesky", tol=1e-12),
    }
    for ours, peer in peers.items():
        expected = peer.fit(X, y).decision_function(X)
        assert ours(baselines.Design(X), y).scores(X) == pytest.approx(expected, abs=2e-3)


def test_tuning_agrees_with_a_grid_search():
    X, y = load_wine(return_X_y=True)
    X = scale(X) + 5
    y[::4] = np.random.default_rng(0).integers(3, size=len(y[::4]))
    fold = np.argsort(np.argsort(y, kind="stable")) % 5
    search = GridSearchCV(
        LogisticRegression(solver="newton-cholesky"),
        {"C": np.logspace(-3, 1, 9)},
        scoring="neg_log_loss",
        cv=PredefinedSplit(fold),
    ).fit(X, y)
    tuned = methods.tuned_logistic(X, y)
    assert pytest.approx(search.best_params_["C"]) == tuned.C
    assert tuned.predict_proba(X) == pytest.approx(search.predict_proba(X), abs=0.01)


def test_noise_rates_are_not_swapped():
    # Each rate rests on 4,000 rows or more, so 0.05 is over 6 standard errors: false alarm < 1e-8.
    y = np.arange(10_000) % 2
    cells = noise_rates.cells(FULL, {"pure": data.Dataset(y[:, None].astype(float), y, "test")})
    rows = [row for cell in (next(cells), next(cells)) for row in cell.measure(*cell.arguments)]
    assert len(rows) == 4
    assert max(abs(row[key]) for row in rows for key in ("neg_error", "pos_error")) < 0.05


def test_a_gain_is_paired_on_the_repeats_in_common():
    ours, theirs = np.random.default_rng(0).normal(size=(2, 8))
    rows = [{"method": "a", "repeat": i, "score": ours[i]} for i in reversed(range(8))]
    rows += [{"method": "b", "repeat": i, "score": theirs[i]} for i in range(5)]
    gain = Results(rows).gain("score", "a", "b")
    assert gain.mean / gain.standard_error == pytest.approx(ttest_rel(ours[:5], theirs[:5])[0])
    assert [Estimate(mean, 1, 9).sign for mean in (-2.1, -1.9, 1.9, 2.1)] == [-1, 0, 0, 1]


def test_a_finding_names_the_cases_in_which_it_holds():
    verdicts = [Finding("", "", {"a": a, "b": b}).text()[2] for a, b in [(1, 1), (0, 1), (0, 0)]]
    assert verdicts == ["holds", "holds in part: b", "does not hold"]


@pytest.mark.parametrize(("lead", "verdict"), [(1, "holds"), (-1, "does not hold")])
def test_findings_follow_the_results(lead, verdict):
    def verdicts(experiment, winner, **levels):
        rows = [dict(zip(levels, each, strict=True)) for each in product(*levels.values())]
        for row in rows:
            score = 50 + row["repeat"] + lead * (row["method"] == winner)
            row.update(accuracy=score, error=100 - score, matrix_error=100 - score)
        return [finding.verdict for finding in experiment.report(Results(rows)).findings]

    shared = {"set": ["banana"], "repeat": [0, 1], "method": methods.METHODS}
    assert verdicts(benchmarks, methods.TEXTBOOK, **shared) == [verdict] * 2
    noises = {"flips": ["none", "printed", "boundary"], "alpha": [0.0, 0.5]}
    assert verdicts(digits, methods.TEXTBOOK, **shared, **noises)[:3] == [verdict] * 3
    shared["method"] = [methods.TUNED, "no prior", "inferred prior", "default"]
    noises = {"noise": ["symmetric", "pair"], "size": [50, 500]}
    assert verdicts(scarce_data, "inferred prior", **shared, **noises) == [verdict] * 4


def test_figures_label_every_axis():
    cells = list(consistency.cells(Settings(quick=True, seed=0), {}))[::10]
    rows = [cell.labels | row for cell in cells for row in cell.measure(*cell.arguments)]
    axes = consistency.report(Results(rows)).figure.axes
    assert len(axes) == 4 and all(panel.get_xlabel() and panel.get_ylabel() for panel in axes)
