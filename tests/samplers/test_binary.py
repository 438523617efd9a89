import pickle
import subprocess
import sys

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB

from samplers import BCN, CCN, LIN, PIN, SIN
from samplers.shapes import Gaussian, Logistic, Margin, Step
from samplers.testing import assert_flips_as_stated

X = np.random.default_rng(0).normal(size=(2000, 2))
Z = X[:, 0] - 2 * X[:, 1]
Y = (Z + np.random.default_rng(1).normal(size=len(X)) > 0).astype(int)
NEAR, BELL = 0.4 * (abs(Z) <= 1), 0.2 * np.exp(-(Z**2) / 2)


def score(X):
    return X[:, 0] - 2 * X[:, 1]


# Each model, with its rates for a negative and for a positive label worked out separately.
MODELS = {
    "LIN": (LIN(neg=lambda X: Step(0.4)(score(X)), pos=0.1), NEAR, 0.1),
    "LIN by row": (LIN(neg=NEAR, pos=BELL), NEAR, BELL),
    "PIN": (PIN(lambda X: Gaussian(0.2)(score(X))), BELL, BELL),
    "CCN": (CCN(neg=0.4, pos=0.2), 0.4, 0.2),
    "BCN": (BCN(score, neg=Step(0.4), pos=Gaussian(0.2)), NEAR, BELL),
    "SIN": (SIN([1, -2], neg=Step(0.4), pos=Gaussian(0.2)), NEAR, BELL),
}
each_model = pytest.mark.parametrize(("noise", "neg", "pos"), MODELS.values(), ids=MODELS)


@each_model
def test_rates_go_to_the_right_class(noise, neg, pos):
    rates = noise.rates(X)
    np.testing.assert_allclose(rates.neg, neg)
    np.testing.assert_allclose(rates.pos, pos)
    np.testing.assert_allclose(noise.flip_probability(X, Y), np.where(Y == 1, pos, neg))


@each_model
def test_labels_follow_the_rates(noise, neg, pos):
    """False-alarm rate: 1e-6."""
    assert_flips_as_stated(noise.corrupt, X, Y, np.where(Y == 1, pos, neg))


@each_model
def test_noisy_eta_sums_over_the_true_label(noise, neg, pos):
    eta = np.linspace(0, 1, len(X))
    given_negative = eta * pos + (1 - eta) * (1 - neg)
    np.testing.assert_allclose(noise.noisy_eta(X, eta), 1 - given_negative, atol=1e-15)


@each_model
def test_scaling_meets_the_rate_and_keeps_the_shape(noise, neg, pos):
    before = np.where(Y == 1, pos, neg)
    scaled = noise.scaled_to(0.1, X, Y)
    assert type(scaled) is type(noise)
    np.testing.assert_allclose(scaled.flip_probability(X, Y), before * 0.1 / before.mean())
    np.testing.assert_allclose(noise.flip_probability(X, Y), before)


def test_the_largest_reachable_rate_is_met_and_no_more():
    noise = SIN([1, -2], neg=Step(0.3), pos=Step(0.3))
    share = np.mean(abs(Z) <= 1)
    assert noise.scaled_to(share, X, Y).flip_probability(X, Y).max() == 1
    with pytest.raises(ValueError, match=f"unreachable.*{share}"):
        noise.scaled_to(share + 0.001, X, Y)
    with pytest.raises(ValueError, match="unreachable"):
        PIN(0).scaled_to(0.1, X, Y)
    assert PIN(0).scaled_to(0, X, Y).flip_probability(X, Y).max() == 0


def test_a_rate_too_small_for_one_flip_a_batch_is_not_rounded_down():
    """False-alarm rate: 1e-6. With no flips at all this would fail, at exp(-60)."""
    assert_flips_as_stated(PIN(0.01).corrupt, None, [0, 1, 1], 0.01)


def test_reusing_the_seed_that_drew_the_labels_keeps_the_rates():
    """Sharing the stream would flip 40% of positives. False-alarm rate: under 1e-8."""
    y = np.random.default_rng(0).random(20_000) < 0.5
    assert np.mean(~PIN(0.2).corrupt(None, y, 0)[y]) == pytest.approx(0.2, abs=0.025)


@pytest.mark.filterwarnings("ignore:neg . pos should")
def test_each_row_of_a_long_batch_gets_its_own_rate():
    neg, pos, y = np.random.default_rng(0).integers(2, size=(3, 70_000))
    assert np.array_equal(LIN(neg=neg, pos=pos).corrupt(None, y), np.where(y, 1 - pos, neg))


def test_constant_rates_need_no_features():
    noise = CCN(neg=0.25, pos=0.5)
    assert noise.noisy_eta(None, [0, 0.5, 1]).tolist() == [0.25, 0.375, 0.5]
    with pytest.raises(TypeError, match="X must have one row"):
        SIN([1], neg=Step(0.1), pos=0.1).corrupt(None, [0, 1])


@pytest.mark.parametrize("model", [LIN, CCN])
def test_the_classes_are_keyword_only(model):
    with pytest.raises(TypeError, match="positional"):
        model(0.1, 0.2)


@pytest.mark.parametrize("classifier", [LogisticRegression(), GaussianNB()])
def test_noise_from_a_classifier_peaks_at_its_boundary(classifier):
    classifier.fit(X, np.array(["no", "yes"])[Y])
    noise = BCN.from_classifier(classifier, neg=Gaussian(0.4), pos=Gaussian(0.4))
    assert np.array_equal(noise.scores(X) > 0, classifier.predict(X) == "yes")
    confidence = classifier.predict_proba(X).max(axis=1)
    assert np.all(np.diff(noise.flip_probability(X, Y)[np.argsort(confidence)]) <= 1e-12)
    assert_flips_as_stated(noise.corrupt, X, Y, noise.flip_probability(X, Y))


@pytest.mark.parametrize(
    ("classifier", "message"),
    [
        (LogisticRegression(), "not fitted"),
        (GaussianNB().fit(X, np.arange(len(X)) % 3), "3 classes"),
        ("svm", "decision_function or predict_proba"),
    ],
)
def test_an_unfit_classifier_is_refused(classifier, message):
    with pytest.raises((ValueError, TypeError), match=message):
        BCN.from_classifier(classifier, neg=0.1, pos=0.1)


@pytest.mark.parametrize(
    ("shape", "heights"),
    [
        (Gaussian, [np.exp(-2), np.exp(-0.5), 1, np.exp(-0.125), 0]),
        (Logistic, [1 - np.tanh(1), 1 - np.tanh(0.5), 1, 1 - np.tanh(0.25), 0]),
        (Margin, [0, 0, 1, 0.5, 0]),
        (Step, [0, 1, 1, 1, 0]),
    ],
)
def test_shapes(shape, heights):
    function = shape(0.4, width=2, floor=0.1, center=1)
    np.testing.assert_allclose(function([-3, -1, 1, 2, 1e300]), 0.1 + 0.3 * np.array(heights))
    for bad in [{"peak": 1.5}, {"floor": 0.5}, {"width": 0}, {"center": np.nan}]:
        with pytest.raises(ValueError, match=next(iter(bad))):
            shape(**{"peak": 0.4} | bad)


def test_a_scaled_model_can_be_sent_to_a_worker():
    noise = MODELS["SIN"][0].scaled_to(0.1, X, Y)
    assert np.array_equal(
        pickle.loads(pickle.dumps(noise)).corrupt(X, Y, 0), noise.corrupt(X, Y, 0)
    )


def test_importing_loads_nothing_heavy():
    program = "import sys, samplers; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    heavy = {"hypothesis", "matplotlib", "pandas", "sklearn", "sympy", "torch", "z3"}
    assert "samplers" in loaded
    assert heavy.isdisjoint(loaded)
