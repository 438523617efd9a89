"""The samplers and learners for any number of classes, against the catalogue's statements."""

from fractions import Fraction

import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression

from learners import NoisyLabelClassifier, RobustLogisticRegression
from learners.noise_matrix import LinearPenalty, likelihood_gradient, update_noise_matrix
from samplers.multiclass import MatrixNoise, PartDependentNoise
from tests.theorems.empirical.inputs import ROUNDING, SEEDS
from theorems import catalogue
from theorems.empirical.cases import Case

ROWS = 3
SIZES = st.integers(2, 4)
few = settings(max_examples=8)


def exact(chances):
    """Floats whose rows sum to 1 up to rounding, as fractions whose rows sum to 1."""
    fractions = np.vectorize(Fraction, otypes=[object])(chances)
    return fractions / fractions.sum(axis=-1, keepdims=True)


def distributions(rng, *shape):
    return exact(rng.integers(1, 9, shape).astype(object))


def dominant(rng, classes):
    return (distributions(rng, classes, classes) + 2 * np.eye(classes, dtype=int)) / 3


def matrix_at_each_row(noise, X, classes):
    """T[n, j, k], from the sampler's own answer for every true class in turn."""
    every = np.arange(classes)
    return np.stack(
        [noise.label_probabilities(X, np.full(len(X), j), classes=every) for j in every], axis=1
    )


def symmetric_losses(rng, classes):
    """The absolute error of random predictions, which sums to 2K - 2 over the labels."""
    predicted = distributions(rng, ROWS, classes)
    return abs(np.eye(classes, dtype=int) - predicted[:, None, :]).sum(axis=2)


@few
@given(SEEDS, SIZES, st.sampled_from(["matrix", "parts"]))
def test_the_noisy_posterior_and_the_corrected_risk(seed, classes, kind):
    rng = np.random.default_rng(seed)
    X, eta = rng.normal(size=(ROWS, 2)), distributions(rng, ROWS, classes)
    matrix = MatrixNoise(dominant(rng, classes).astype(float))
    noise = (
        matrix if kind == "matrix" else PartDependentNoise(0.2, deviation=0.05, random_state=seed)
    )
    T = matrix_at_each_row(noise, X, classes)
    case = Case(catalogue["lemma-1-classes"], [1] * ROWS, eta=eta, T=exact(T))
    case.assert_holds()
    for j in range(classes):
        flips = noise.flip_probability(X, np.full(ROWS, j), classes=np.arange(classes))
        np.testing.assert_allclose(
            case.value("lost[k](x)")[:, j].astype(float), flips, atol=ROUNDING
        )
    inverses = [np.array(sympy.Matrix(each).inv().tolist(), dtype=str) for each in exact(T)]
    loss = rng.integers(0, 9, (ROWS, classes))
    Case(
        catalogue["proposition-3-classes"], [1] * ROWS, eta=eta, T=exact(T), U=inverses, L=loss
    ).assert_holds()


@few
@given(SEEDS, SIZES, st.sampled_from(["matrix", "parts"]))
def test_drawn_labels_have_the_stated_distribution(seed, classes, kind):
    """Each share is within six standard errors."""
    rng, rows = np.random.default_rng(seed), 20_000
    X, y, every = rng.normal(size=(rows, 2)), rng.integers(classes, size=rows), np.arange(classes)
    noise = (
        MatrixNoise(dominant(rng, classes).astype(float))
        if kind == "matrix"
        else PartDependentNoise(0.3)
    )
    chances, drawn = (
        noise.label_probabilities(X, y, classes=every),
        noise.corrupt(X, y, seed, classes=every),
    )
    T = exact([[chances[y == j].mean(axis=0) for j in every]])
    case = Case(catalogue["lemma-1-classes"], [1], eta=exact([np.bincount(y).astype(object)]), T=T)
    case.assert_agrees(
        "eta_bar[k](x)",
        [np.bincount(drawn, minlength=classes) / rows],
        tolerance=6 * 0.5 / rows**0.5,
    )


@few
@given(SEEDS, SIZES, st.integers(0, 9))
def test_uniform_noise_is_the_sampler_that_the_statements_mean(seed, classes, twentieths):
    rng, r = np.random.default_rng(seed), Fraction(twentieths, 20)
    eta, weights = distributions(rng, ROWS, classes), rng.integers(1, 5, ROWS)
    matrix = MatrixNoise.symmetric(float(r), classes).matrix
    L, M, C = symmetric_losses(rng, classes), symmetric_losses(rng, classes), 2 * classes - 2
    for name, more in {
        "symmetric-loss-affine-risk": {"C": C},
        "symmetric-loss-same-order": {"C": C, "M": M},
        "peer-loss-invariant": {},
        "label-smoothing-adds-noise": {},
        "negative-smoothing-removes-noise": {},
    }.items():
        case = Case(catalogue[name], weights, eta=eta, r=r, L=L, **more)
        case.assert_holds()
        case.assert_agrees("T[j, k]", matrix, tolerance=ROUNDING)
    y, h = rng.integers(classes, size=(2, ROWS))
    case = Case(catalogue["noisy-accuracy-uniform"], weights, K=classes, r=r, y=y, h=h)
    case.assert_holds()
    case.assert_agrees(
        "noisy_accuracy(h)", np.average(matrix[y, h], weights=weights), tolerance=ROUNDING
    )
    case = Case(catalogue["noisy-labels-agree"], weights, K=classes, r=r, y=y)
    assert float(case.sides()[1]) == pytest.approx((matrix**2).sum(axis=1)[0])


@few
@given(SEEDS, SIZES)
def test_complementary_labels_are_uniform_noise_at_rate_one(seed, classes):
    rng = np.random.default_rng(seed)
    eta, L = distributions(rng, ROWS, classes), symmetric_losses(rng, classes)
    told = eta.astype(float) @ MatrixNoise.symmetric(1, classes).matrix
    for name, more in (("unbiased", {}), ("symmetric", {"C": 2 * classes - 2})):
        case = Case(catalogue[f"complementary-labels-{name}"], [1] * ROWS, eta=eta, L=L, **more)
        case.assert_holds()
        case.assert_agrees("other[k](x)", told, tolerance=ROUNDING)


@few
@given(SEEDS, SIZES)
def test_the_update_for_any_number_of_classes(seed, classes):
    rng = np.random.default_rng(seed)
    p, omega = distributions(rng, ROWS, classes), distributions(rng, classes, classes)
    y, counts = rng.integers(classes, size=ROWS), rng.integers(1, 4, ROWS)
    alpha = rng.integers(0, 9, (classes, classes))
    named = {"p": p, "omega": omega, "y": y, "N": counts.sum()}
    arguments = (p.astype(float), y, omega.astype(float))
    case = Case(catalogue["update-classes-counts"], counts, **named)
    case.assert_holds()
    case.assert_agrees(
        "S[j, k]", likelihood_gradient(*arguments, sample_weight=counts), tolerance=1e-10
    )
    case = Case(catalogue["update-classes-simplex"], counts, alpha=alpha, **named)
    case.assert_holds()
    updated = update_noise_matrix(*arguments, LinearPenalty(alpha), sample_weight=counts)
    case.assert_agrees("safe[j, k]", updated, tolerance=ROUNDING)


@pytest.mark.parametrize(
    "learner",
    [RobustLogisticRegression(), NoisyLabelClassifier(LogisticRegression(), random_state=0)],
    ids=type,
)
@settings(max_examples=2)
@given(seed=SEEDS)
def test_a_fitted_learner_obeys_bayes_rule_through_its_matrix(learner, seed):
    rng, classes, rows = np.random.default_rng(seed), 3, 600
    y = rng.integers(classes, size=rows)
    X = 4 * np.eye(classes)[y] + rng.normal(size=(rows, classes))
    noise = MatrixNoise.pair(0.2, classes)
    model = learner.fit(X, noisy := noise.corrupt(None, y, seed))
    eta, T = exact(model.predict_proba(X[:ROWS])), exact(model.noise_matrix_)
    case = Case(catalogue["anchor-point-row"], [1] * ROWS, eta=eta, T=T)
    right = case.value("eta[k](x)*T[k, k]/eta_bar[k](x)")[range(ROWS), noisy[:ROWS]]
    np.testing.assert_allclose(
        1 - right.astype(float), model.wrong_label_proba(X[:ROWS], noisy[:ROWS]), atol=1e-9
    )
    h = model.predict(X)
    case = Case(
        catalogue["noisy-accuracy-gap"],
        [1] * rows,
        T=exact(noise.matrix),
        m=Fraction(59, 100),
        y=y,
        h=h,
    )
    case.assert_holds()
    case.assert_agrees("noisy_accuracy(h)", np.mean(h == noisy), tolerance=6 * 0.5 / rows**0.5)


def test_an_array_of_the_wrong_shape_is_refused():
    with pytest.raises(
        ValueError, match=r"T has shape \(2, 3, 3\); pass an array of shape \(2, 2\)"
    ):
        Case(catalogue["lemma-1-classes"], [1, 1], eta=np.eye(2), T=np.ones((2, 3, 3)))
