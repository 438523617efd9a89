"""What the solvers compute, against plain loops, refitting and known models.

The statistical tests are seeded. Each raised no false alarm on 100 other seeds: a rate under 3%
with 95% confidence.
"""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from scipy.optimize import lsq_linear
from scipy.special import expit
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression, Ridge

from learners import Isotron, SLIsotron
from learners.isotonic import ridge
from learners.isotonic.rows import labelled_rows

both = pytest.mark.parametrize("learner", [Isotron, SLIsotron])


def monotone_fit(z, y):
    return IsotonicRegression().fit_transform(z, y)


def lipschitz_fit(z, y):
    """Write the link as a first value plus bounded rises, and use bounded least squares."""
    knots = np.unique(z)
    steps = (z[:, None] >= knots).astype(float)
    bounds = np.r_[-9, np.zeros(len(knots) - 1)], np.r_[9, np.diff(knots)]
    return steps @ lsq_linear(steps, y, bounds, method="bvls", tol=1e-14).x


@pytest.mark.parametrize(("learner", "fit"), [(Isotron, monotone_fit), (SLIsotron, lipschitz_fit)])
def test_textbook_is_the_published_iteration(learner, fit):
    rng = np.random.default_rng(0)
    X = rng.normal(2, 3, size=(40, 3))
    y = (rng.random(40) < expit(X[:, 0] - X[:, 1])).astype(float)
    radius = np.linalg.norm(X, axis=1).max()
    ball, w = X / radius, np.zeros(3)
    for _ in range(7):
        w += np.mean((y - fit(ball @ w, y))[:, None] * ball, axis=0)
    model = learner(solver="textbook", max_iter=7).fit(X, y)
    assert model.n_iter_ == 7
    assert_allclose(model.coef_[0], w / radius, rtol=1e-7)
    assert_allclose(model.predict_proba(X)[:, 1], fit(ball @ w, y), atol=1e-8)


@pytest.mark.parametrize("container", [np.array, sparse.csr_array])
@pytest.mark.parametrize("shape", [(30, 4), (16, 25)])
def test_held_out_scores_are_those_of_refitting(container, shape):
    rng = np.random.default_rng(0)
    X = (rng.normal(1, size=shape) + rng.normal(size=(shape[0], 1))) * rng.uniform(1, 9, shape[1])
    y, counts = (X[:, 0] > np.median(X[:, 0])).astype(int), rng.integers(1, 3, len(X))
    fitted = ridge.fit_ridge(labelled_rows(container(X), y, counts)[0])
    # A penalty for each column is an ordinary ridge on rescaled columns.
    scaled = X / np.sqrt(fitted.penalty)
    reference = Ridge(alpha=counts.sum())
    assert_allclose(fitted.w, reference.fit(scaled, y, counts).coef_ / np.sqrt(fitted.penalty))
    for row in range(len(X)):
        rest = counts - (np.arange(len(X)) == row)
        predicted = reference.fit(scaled, y, rest).predict(scaled[[row]])[0]
        assert fitted.held_out[row] == pytest.approx(predicted - np.average(y, weights=rest))


@both
def test_large_sparse_data_is_solved_iteratively(learner, monkeypatch, seed=0):
    rng = np.random.default_rng(seed)
    y = rng.random(1600) < 0.5
    topic = np.arange(1000) % 2 == y[:, None]
    X = sparse.csr_array(rng.random(topic.shape) < np.where(topic, 0.05, 0.005), dtype=float)
    noisy = y[:800] ^ (rng.random(800) < 0.15)
    monkeypatch.setattr(ridge, "DIRECT_LIMIT", 100)
    fitted = ridge.fit_ridge(labelled_rows(X[:800], noisy, None)[0])
    root = np.sqrt(np.where(fitted.penalty > 0, fitted.penalty, 1))
    exact = Ridge(alpha=800).fit(X[:800].toarray() / root, noisy).coef_ / root
    assert np.linalg.norm(fitted.w - exact) < 0.01 * np.linalg.norm(exact)
    assert learner().fit(X[:800], noisy).score(X[800:], y[800:]) > 0.95


@both
def test_the_noisy_link_is_recovered(learner, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(20_000, 3))
    z = X @ [2, -1, 0]
    flip = 0.1 + 0.3 * np.exp(-(z**2))
    noisy_eta = flip + (1 - 2 * flip) * expit(3 * z)
    model = learner().fit(X, rng.random(len(z)) < noisy_eta)
    assert np.abs(model.predict_proba(X)[:, 1] - noisy_eta).mean() < 0.02
    assert_allclose(model.coef_[0], np.array([2, -1, 0]) / np.sqrt(5), atol=0.04)


@both
def test_skewed_features_mislead_logistic_regression_more(learner, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.lognormal(size=(20_000, 4))
    z = X @ [1, 1, 1, -0.5] - 3
    noisy = (z > 0) ^ (rng.random(len(z)) < np.where(z > 0, 0.05, 0.3))
    error = 1 - learner().fit(X, noisy).score(X, z > 0)
    assert error < 0.02
    assert error < 0.35 * (1 - LogisticRegression().fit(X, noisy).score(X, z > 0))


@both
def test_memorised_labels_do_not_make_the_link_confident(learner, seed=0):
    rng = np.random.default_rng(seed)
    X, y = rng.normal(size=(400, 600)), rng.random(200) < 0.5
    assert np.abs(learner().fit(X[:200], y).predict_proba(X[200:])[:, 1] - 0.5).mean() < 0.2


@both
def test_a_few_distinct_rows_get_their_own_frequencies(learner):
    X, y = np.repeat([[0.0], [1.0], [2.0]], 2, axis=0), [0, 1] * 3
    model = learner().fit(X, y, [9000, 1000, 8000, 2000, 1000, 9000])
    assert_allclose(model.predict_proba([[0], [1], [2]])[:, 1], [0.1, 0.2, 0.9], atol=1e-3)


@both
def test_heavy_tails_do_not_blur_the_boundary(learner, seed=0):
    X = np.random.default_rng(seed).standard_cauchy(size=(2000, 1))
    assert learner().fit(X, X[:, 0] > 0.2).score(X, X[:, 0] > 0.2) > 0.98
