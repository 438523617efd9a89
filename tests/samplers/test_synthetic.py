import numpy as np
import pytest
from scipy import integrate, stats
from scipy.special import expit

from samplers.synthetic import GaussianMixture, MarginModel, SingleIndexModel

MEANS = [[0, 0], [2, 1], [-1, 2]]
COVARIANCES = [np.eye(2), [[2, 0.9], [0.9, 0.5]], 0.3 * np.eye(2)]
MIXTURE = GaussianMixture(MEANS, labels=[0, 1, 1], weights=[2, 1, 1], covariances=COVARIANCES)
MODELS = [MIXTURE, SingleIndexModel([3, -4]), MarginModel([3, -4], 2)]


def first_feature(X):
    return X[:, 0]


def test_mixture_eta_is_bayes_rule():
    X = np.random.default_rng(0).normal(size=(20, 2))
    a, b, c = (stats.multivariate_normal(*p).pdf(X) for p in zip(MEANS, COVARIANCES, strict=True))
    np.testing.assert_allclose(MIXTURE.eta(X), (b + c) / (2 * a + b + c))
    assert MIXTURE.eta([[1e3, -1e3]]).tolist() == [0]


def test_mixture_classes_have_the_stated_moments():
    """Each tolerance is over six standard errors."""
    model = GaussianMixture(MEANS[:2], labels=[-1, 1], weights=[1, 3], covariances=COVARIANCES[:2])
    X, y = model.sample(100_000, 0)
    assert y.mean() == pytest.approx(0.75, abs=0.01)
    for label in (0, 1):
        np.testing.assert_allclose(X[y == label].mean(axis=0), MEANS[label], atol=0.04)
        np.testing.assert_allclose(np.cov(X[y == label].T), COVARIANCES[label], atol=0.07)


def test_population_risks_of_two_gaussians_have_their_closed_forms():
    population = GaussianMixture([[-1, 0], [1, 0]], labels=[0, 1]).population()
    phi = stats.norm.cdf
    assert population.risk(first_feature) == pytest.approx(phi(-1), abs=1e-4)
    assert population.regret(first_feature) == pytest.approx(0, abs=1e-12)
    assert population.ranking_risk(first_feature) == pytest.approx(phi(-(2**0.5)), abs=1e-4)
    diagonal = population.X.sum(axis=1)
    regret = phi(-1) - phi(-(2**0.5))
    assert population.ranking_regret(diagonal) == pytest.approx(regret, abs=1e-3)
    assert population.risk(first_feature, "square") == pytest.approx(1, abs=1e-3)


def test_population_risk_of_a_single_index_model_agrees_with_quadrature():
    expected, _ = integrate.quad(lambda z: 2 * expit(-z) * stats.norm.pdf(z, scale=5), 0, np.inf)
    population = SingleIndexModel([3, -4]).population()
    assert population.risk(lambda X: X @ [3, -4]) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("margin", [2, 100])
def test_the_margin_model_is_a_normal_with_a_band_removed(margin):
    """False-alarm rate: 3e-6."""
    X, y = MarginModel([3, -4], margin).sample(5000, 0)
    along, across = X @ [0.6, -0.8], X @ [0.8, 0.6]
    assert np.array_equal(y, along > 0)
    assert stats.kstest(abs(along), stats.truncnorm(margin / 5, np.inf).cdf).pvalue > 1e-6
    assert abs(along).min() >= margin / 5 - 1e-12
    assert stats.kstest(across, stats.norm.cdf).pvalue > 1e-6
    assert stats.binomtest(int(y.sum()), 5000).pvalue > 1e-6


@pytest.mark.parametrize("model", MODELS)
def test_the_same_seed_gives_the_same_sample(model):
    first, again, other = (np.column_stack(model.sample(50, seed)) for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)
    assert len(model.population(100)) == 128


@pytest.mark.parametrize("model", MODELS)
def test_bad_features_are_named(model):
    with pytest.raises(ValueError, match="features"):
        model.eta([[1, 2, 3]])
    with pytest.raises(ValueError, match="NaN at row 1"):
        model.eta([[1, 2], [np.nan, 0]])


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: GaussianMixture([0, 1], labels=[0, 1]), "means must have shape"),
        (lambda: GaussianMixture(MEANS, labels=[0, 1]), "labels must give one number a row"),
        (lambda: GaussianMixture(MEANS, labels=[0, 0, 0]), "one class"),
        (lambda: GaussianMixture(MEANS, labels=[0, 1, 2]), "3 classes"),
        (lambda: GaussianMixture(MEANS, labels=[0, 1, 1], weights=[1, -1, 1]), "negative"),
        (lambda: GaussianMixture(MEANS, labels=[0, 1, 1], covariances=0), "positive definite"),
        (lambda: GaussianMixture(MEANS, labels=[0, 1, 1], covariances=[1, 1]), "shape"),
        (lambda: SingleIndexModel([1], lambda z: z).sample(9, 0), "link must be a probability"),
        (lambda: MarginModel([0, 0], 1), "all zero"),
        (lambda: MarginModel([1, 0], 0), "margin"),
    ],
)
def test_bad_arguments_are_named(attempt, message):
    with pytest.raises(ValueError, match=message):
        attempt()
