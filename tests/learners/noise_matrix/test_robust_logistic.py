"""The seeded statistical tests leave at least four standard errors between the mean that other
seeds give and the threshold, so a fresh seed would fail each about once in 10,000 runs."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.datasets import load_wine
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from learners import RobustLogisticRegression
from learners.noise_matrix import (
    DirichletPrior,
    LinearPenalty,
    log_posterior,
    solver,
    update_noise_matrix,
)
from learners.noise_matrix.rows import held_out_weights
from learners.noise_matrix.search import walk_uphill
from tests.benchmarks.noise_matrix_settings import make_task

TASK = make_task("G3_90", "pair", 0)


@pytest.mark.parametrize("name", ["G2_90", "G3_90"])
def test_with_the_matrix_held_at_the_identity_it_is_logistic_regression(name):
    task = make_task(name, "sym", 0)
    certain = DirichletPrior(strength=1e4, diagonal=1)
    ours = RobustLogisticRegression(0.3, prior=certain, tol=0).fit(task.X + 5, task.given)
    plain = LogisticRegression(C=0.3, tol=1e-10, max_iter=10_000).fit(task.X + 5, task.given)
    assert_allclose(ours.coef_, plain.coef_, atol=1e-4)
    assert_allclose(ours.predict_proba(task.X + 5), plain.predict_proba(task.X + 5), atol=1e-4)


@pytest.mark.parametrize("prior", ["none", "inferred", "dirichlet", LinearPenalty(3 * np.eye(3))])
def test_the_fit_is_a_fixed_point_of_the_update_and_a_maximum_in_the_coefficients(prior):
    model = RobustLogisticRegression(0.5, prior=prior, tol=0).fit(TASK.X, TASK.given)
    omega, coef = model.noise_matrix_, model.coef_
    updated = update_noise_matrix(model.predict_proba(TASK.X), TASK.given, omega, prior)
    assert_allclose(updated, omega, atol=1e-6)

    def objective(trial):
        model.coef_ = trial
        fit = log_posterior(model.predict_proba(TASK.X), TASK.given, omega, prior)
        return fit - (trial**2).sum() / (2 * 0.5)

    nudges = 1e-4 * np.eye(coef.size).reshape(-1, *coef.shape)
    assert max(objective(coef + nudge) for nudge in [*nudges, *-nudges]) < objective(coef)


def test_the_prior_helps_when_rows_are_scarce():
    gains = []
    for seed in range(20):
        task = make_task("G5_100", "pair", seed)
        fits = [RobustLogisticRegression(0.1, prior=p) for p in ("none", "inferred")]
        fits = [model.fit(task.X, task.given) for model in fits]
        errors = np.array([[task.error(m), task.matrix_error(m.noise_matrix_)] for m in fits])
        gains.append(errors[0] - errors[1])
    assert (np.mean(gains, axis=0) > [0.025, 0.25]).all()


@pytest.mark.parametrize(("name", "bayes_error"), [("G2_3000", 0.023), ("G5_3000", 0.071)])
def test_defaults_recover_the_matrix_the_classes_and_the_wrong_labels(name, bayes_error):
    task = make_task(name, "pair", 0)
    model = RobustLogisticRegression().fit(task.X, task.given)
    assert_allclose(model.noise_matrix_, task.omega, atol=0.1)
    assert task.error(model) < bayes_error + 0.02
    wrong = task.given != task.true
    for suspicion in (model.wrong_label_proba_, model.wrong_label_proba(task.X, task.given)):
        assert roc_auc_score(wrong, suspicion) > 0.97
        assert suspicion.mean() == pytest.approx(wrong.mean(), abs=0.03)


@pytest.mark.parametrize("name", ["G10_50", "iris_30"])
def test_defaults_do_no_harm_on_few_clean_labels(name):
    harm = []
    for seed in range(10):
        task = make_task(name, "clean", seed)
        models = RobustLogisticRegression(), LogisticRegression()
        ours, plain = (task.error(model.fit(task.X, task.given)) for model in models)
        harm.append(ours - plain)
    assert np.mean(harm) < 0.025


def test_features_on_very_different_scales_are_all_used():
    X, y = load_wine(return_X_y=True)
    for part in range(3):
        held_out = np.arange(len(y)) % 3 == part
        model = RobustLogisticRegression().fit(X[~held_out], y[~held_out])
        # Its one large feature alone gives about 0.7.
        assert model.score(X[held_out], y[held_out]) > 0.88


def test_neither_row_order_nor_units_change_the_defaults():
    model = RobustLogisticRegression().fit(TASK.X, TASK.given)
    other = RobustLogisticRegression().fit(1e8 * TASK.X[::-1], TASK.given[::-1])
    assert_allclose(other.predict_proba(1e8 * TASK.X), model.predict_proba(TASK.X), atol=1e-3)
    assert_allclose(other.wrong_label_proba_[::-1], model.wrong_label_proba_, atol=1e-3)


def test_a_weightless_row_has_no_influence_even_with_a_label_of_its_own():
    X, y = np.vstack([TASK.X, np.full(10, 1e6)]), np.append(TASK.given, 7)
    weighted = RobustLogisticRegression().fit(X, y, sample_weight=y != 7)
    model = RobustLogisticRegression().fit(TASK.X, TASK.given)
    assert_array_equal(weighted.coef_, model.coef_)
    assert_array_equal(weighted.wrong_label_proba_, [*model.wrong_label_proba_, 1])


def test_weights_that_sum_to_one_do_not_hand_the_fit_to_the_prior():
    shares = RobustLogisticRegression().fit(TASK.X, TASK.given, np.full(90, 1 / 90))
    assert_allclose(
        shares.coef_, RobustLogisticRegression().fit(TASK.X, TASK.given).coef_, atol=1e-3
    )


@pytest.mark.parametrize("container", [np.asarray, sparse.csr_array])
def test_data_too_large_to_rotate_gives_the_same_model(container, monkeypatch):
    X = np.maximum(TASK.X, 0)
    expected = RobustLogisticRegression(1, prior="inferred", tol=0).fit(X, TASK.given)
    monkeypatch.setattr(solver, "_MOST_AXES", 0)
    model = RobustLogisticRegression(1, prior="inferred", tol=0).fit(container(X), TASK.given)
    assert_allclose(model.predict_proba(X), expected.predict_proba(X), atol=1e-5)


def test_weights_are_dealt_to_folds_like_repeated_rows():
    counts = np.array([1, 7, 3, 1, 12])
    owner = np.repeat(np.arange(5), counts)
    expected = [np.bincount(owner[fold::5], minlength=5) for fold in range(5)]
    assert_allclose(held_out_weights(counts.astype(float), 5), expected)


@pytest.mark.parametrize(
    ("scores", "best"),
    [([0, 1, 2, 3, 4], 2), ([4, 3, 2, 1, 0], -2), ([0, 1, 2, 1, 3], 2), ([1, 1, 1, 1.05, 1], 0)],
)
def test_the_search_walks_uphill_within_its_range(scores, best):
    assert walk_uphill(lambda step: scores[step + 2], 0, range(-2, 3), least_gain=0.1) == best


def test_too_few_steps_give_a_warning():
    with pytest.warns(ConvergenceWarning, match="max_iter=2"):
        RobustLogisticRegression(1, prior="none", max_iter=2).fit(TASK.X, TASK.given)


@pytest.mark.parametrize(
    "setting",
    [{"C": 0}, {"C": np.inf}, {"C": "best"}, {"prior": "flat"}, {"tol": -1}, {"max_iter": 0}],
)
def test_bad_parameters_are_named(setting):
    with pytest.raises((TypeError, ValueError), match=f"^{next(iter(setting))}"):
        RobustLogisticRegression(**setting).fit(TASK.X, TASK.given)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"sample_weight": np.r_[1, -1, np.ones(88)]}, "negative.*row 1"),
        ({"sample_weight": np.r_[np.nan, np.ones(89)]}, "NaN"),
        ({"sample_weight": np.ones(3)}, "for 90 rows"),
        ({"sample_weight": TASK.given == 0}, "one class"),
        ({"X": 1e200 * TASK.X}, "rescale X"),
    ],
)
def test_bad_weights_and_overflowing_features_are_named(change, message):
    with pytest.raises(ValueError, match=message):
        RobustLogisticRegression().fit(**{"X": TASK.X, "y": TASK.given} | change)
