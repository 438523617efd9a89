"""How the logistic model's defaults choose, and the parts that they are made of.

The statistical tests are seeded. Each passed on 30 other seeds, so its false-alarm rate is under
10% with 95% confidence.
"""

import warnings

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.optimize import approx_fprime
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss, roc_auc_score

from learners import RobustLogisticRegression
from learners.noise_matrix import families, fitting, head, selection, tuning
from learners.noise_matrix.soft_labels import fit_soft, own_influence
from learners.noise_matrix.solver import Design
from tests.benchmarks.noise_matrix_settings import embeddings, make_task, noise_model

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize(
    ("noise", "expected"), [("clean", "none"), ("sym", "symmetric"), ("pair", "free")]
)
def test_the_kind_of_noise_is_found(noise, expected, seed=0):
    rng = np.random.default_rng(seed)
    X, y, X_test, y_test = embeddings(6, 600, 20, rng, distance=10)
    noise = noise_model(noise, 6)
    model = RobustLogisticRegression().fit(X, noise.corrupt(None, y, rng))
    assert model.noise_model_ == expected
    assert_allclose(model.noise_matrix_, noise.matrix, atol=0.17 if expected == "free" else 0.06)
    assert model.score(X_test, y_test) > 0.98


@pytest.mark.parametrize("noise", ["clean", "sym", "pair"])
def test_tight_clusters_are_pure_classes_and_not_hesitant_ones(noise, seed=0):
    rng = np.random.default_rng(seed)
    X, y, *_ = embeddings(3, 300, 20, rng, distance=30)
    given = noise_model(noise, 3).corrupt(None, y, rng)
    model = RobustLogisticRegression().fit(X, given)
    assert_allclose(model.wrong_label_proba_, given != y, atol=0.2)


def test_with_more_features_than_rows_the_labels_are_not_memorised(seed=0):
    rng = np.random.default_rng(seed)
    X, y, X_test, y_test = embeddings(3, 240, 300, rng, distance=7)
    given = noise_model("pair", 3).corrupt(None, y, rng)
    model = RobustLogisticRegression().fit(X, given)
    assert (
        model.score(X_test, y_test) > LogisticRegression().fit(X, given).score(X_test, y_test) + 0.1
    )
    assert model.noise_matrix_.diagonal().mean() == pytest.approx(np.mean(given == y), abs=0.06)
    # The matrix is the one behind the predictions, so together they describe new noisy labels.
    expected = noise_model("pair", 3).matrix[y_test]
    assert np.abs(model.predict_noisy_proba(X_test) - expected).mean() < 0.09


def test_a_wrong_label_does_not_vouch_for_itself_in_the_next_round(monkeypatch):
    rng, rounds = np.random.default_rng(0), []
    X, y, *_ = embeddings(3, 150, 1000, rng, distance=9)
    given = noise_model("sym", 3).corrupt(None, y, rng)

    def recording(design, targets, weights, *arguments, **options):
        rounds.append((targets, weights))
        return fit_soft(design, targets, weights, *arguments, **options)

    monkeypatch.setattr(selection, "fit_soft", recording)
    # With groups the rows keep their order.
    RobustLogisticRegression(C=0.01).fit(X, given, groups=np.arange(150))
    targets, weights = rounds[1]
    belief_in_label = targets[:, given, np.arange(150)]
    assert np.average(belief_in_label, weights=weights * (given != y)) < 0.5


@pytest.mark.parametrize("seed", [25, 37, 40, 41])
def test_fifty_rows_with_symmetric_noise_give_both_classes(seed):
    """At these seeds, the joint model with a cross-validated C predicts one class."""
    task = make_task("G2_50", "sym", seed)
    with warnings.catch_warnings(action="ignore"):  # Some draws hold too little to trust.
        predicted = RobustLogisticRegression().fit(task.X, task.given).predict(task.X_test)
    assert 0.05 < predicted.mean() < 0.95


def test_a_boundary_that_is_not_linear_is_not_read_as_sure_classes_with_noise(seed=0):
    X = np.random.default_rng(seed).uniform(-1, 1, size=(2000, 2))
    y = (X[:, 0] > 0) ^ (np.abs(X[:, 1]) < 0.2)
    with pytest.warns(UserWarning, match="recur among their neighbours.*flexible classifier"):
        model = RobustLogisticRegression().fit(X[:1000], y[:1000])
    plain = LogisticRegression().fit(X[:1000], y[:1000])
    ours, theirs = (log_loss(y[1000:], m.predict_proba(X[1000:])) for m in (model, plain))
    assert ours < 1.15 * theirs


def test_where_no_noise_is_found_the_labels_are_still_ranked():
    task = make_task("G3_150", "clean", 0)
    model = RobustLogisticRegression().fit(task.X, task.given)
    labels = np.where(np.arange(5000) < 500, (task.y_test + 1) % 3, task.y_test)
    assert model.noise_model_ == "none"
    assert roc_auc_score(labels != task.y_test, model.wrong_label_proba(task.X_test, labels)) > 0.98


@pytest.mark.parametrize("noise", ["sym", "pair"])
def test_a_large_sample_is_searched_in_part_and_fitted_whole(noise, monkeypatch, capsys, seed=0):
    monkeypatch.setattr(fitting, "_ROWS_TO_SEARCH", 400)
    task = make_task("G2_4000", noise, seed)
    model = RobustLogisticRegression(verbose=True).fit(task.X, task.given)
    assert "searching on 40" in capsys.readouterr().err
    assert_allclose(model.noise_matrix_, task.omega, atol=0.05)
    assert task.error(model) < 0.04
    assert roc_auc_score(task.given != task.true, model.wrong_label_proba_) > 0.95


@pytest.mark.parametrize("prior", ["auto", "inferred"])
def test_the_number_of_jobs_changes_nothing(prior, monkeypatch):
    monkeypatch.setattr(tuning, "_MOST_LOGITS_TO_STACK", 0)
    task = make_task("G2_40", "pair", 0)
    one, two = (
        RobustLogisticRegression(prior=prior, n_jobs=jobs).fit(task.X, task.given)
        for jobs in (1, 2)
    )
    assert_array_equal(one.wrong_label_proba_, two.wrong_label_proba_)


@pytest.mark.parametrize("n_classes", [2, 3])
def test_soft_labels_are_weighted_copies_to_logistic_regression(n_classes):
    rng = np.random.default_rng(0)
    X, targets = rng.normal(size=(40, 4)) + 1, rng.dirichlet([0.5] * n_classes, size=40)
    design = Design(X, np.ones(40))
    coef, _ = fit_soft(design, targets.T, np.ones((1, 40)), 0.3, max_iter=500)
    plain = LogisticRegression(C=0.3, tol=1e-10).fit(
        X.repeat(n_classes, axis=0), np.tile(range(n_classes), 40), targets.ravel()
    )
    assert_allclose(design.proba(coef)[0], plain.predict_proba(X), atol=1e-6)


@pytest.mark.parametrize("copies", [1, 3])
@pytest.mark.parametrize("n_classes", [2, 4])
@pytest.mark.parametrize("container", [np.asarray, sparse.csr_array])
def test_a_rows_own_influence_is_near_that_of_refitting_without_it(container, n_classes, copies):
    rng, groups = np.random.default_rng(0), np.arange(40).repeat(copies)
    weights = np.vstack([np.ones(len(groups)), groups != np.arange(8)[:, None]]).astype(float)
    targets = np.eye(n_classes)[:, groups % n_classes]
    design = Design(rng.normal(size=(40, 15))[groups], weights[0])
    design.rows = container(design.rows)
    C, together = 0.1 / copies, groups if copies > 1 else None
    coef, _ = fit_soft(design, targets, weights, C, max_iter=500)
    scores, rows = design.scores(coef), copies * np.arange(8)
    exact = scores[0, :, rows] - scores[1 + np.arange(8), :, rows]
    ours = own_influence(
        design, coef[:1], targets, weights[:1], C, own_share=weights[0], groups=together
    )
    assert np.linalg.norm(ours[0, :, rows] - exact) < 0.15 * np.linalg.norm(exact)


@pytest.mark.parametrize(
    "family",
    [families.NoNoise(3), families.SymmetricNoise(3), families.FreeNoise(0.1 + 0.7 * np.eye(3))],
    ids=lambda family: family.name,
)
def test_the_heads_gradient_matches_finite_differences(family):
    rng = np.random.default_rng(0)
    rows = head.HeldOut(np.arange(20) % 3, rng.random(20), np.eye(3)[:, rng.integers(3, size=20)])
    posterior = head._Posterior(rng.normal(size=(3, 20)), rows, family)
    point = posterior.pack(None)
    point += 0.1 * rng.normal(size=len(point))
    expected = approx_fprime(point, lambda at: posterior.loss_and_gradient(at)[0])
    assert_allclose(posterior.loss_and_gradient(point)[1], expected, atol=1e-5)
