"""Theorem 3 at one sample size, with SLIsotron as the learner and the real noise samplers.

The rate of Proposition 6 is over 1/4 at this size, and the bounds then say nothing. So a far
smaller one stands in for that let. Each case has a false-alarm rate of 1e-6 over its seed, if the
squared error is within it on 9 samples of 10. It was on over 990 of 1,000 from another seed.
"""

import numpy as np
import pytest
from scipy.special import expit

from learners import SLIsotron
from samplers import LIN, PIN
from theorems import Case, Fitted, Noisy, Sampling, catalogue

DIRECTION = np.array([2, -2, 1]) / 3
X = np.random.default_rng(0).normal(size=(40, 3))
SIZES = {"n": 1500, "d": 3, "W": 1.5, "delta": 0.1, "rate": 0.004, "rho_max": 0.15}


def neg(X):
    return 0.15 * np.exp(-(np.minimum(X @ DIRECTION, 0) ** 2))


def pos(X):
    return neg(-X)


def case(theorem, read="predict_proba", noise=None):
    z = X @ DIRECTION
    if theorem == "classification":
        rates, flip, real = {"rho": neg(X)}, "rho(x)", PIN(neg)
    else:
        rates = {"rho_neg": neg(X), "rho_pos": pos(X), "z": z, "z_0": 0}
        flip, real = "rho_pos(x) if y(x) == 1 else rho_neg(x)", LIN(neg=neg, pos=pos)
    draw = {"y(x)": "1 if chance(eta(x)) else -1", "y_bar(x)": f"-y(x) if chance({flip}) else y(x)"}
    code = {
        "s": Fitted(SLIsotron(lipschitz=2), X, "y_bar", read=read),
        "y_bar": Noisy(noise or real, X, "y"),
    }
    claim, sampling = catalogue[f"theorem-3-{theorem}-at-n"], Sampling(repeats=40, draw=draw)
    return Case(claim, np.ones(len(X)), sampling, eta=expit(4 * z), **rates, **SIZES, **code)


@pytest.mark.parametrize(
    ("theorem", "bound", "of_a_coin"),
    [
        ("classification", "2*sqrt(rate)/(1 - 2*rho_max)", "E(zero_one_regret(eta(x), 0))"),
        (
            "ranking",
            "sqrt(rate)/(pi*(1 - pi)*(1 - 2*rho_max))",
            "E(pair_regret(eta(x), eta(x2), 0))/(pi*(1 - pi))",
        ),
    ],
)
def test_slisotron_meets_the_hypothesis_and_the_conclusion(theorem, bound, of_a_coin):
    found = case(theorem)
    found.assert_holds()
    assert found.value("P(squared(S) <= rate for S in samples(n))") >= 0.9
    assert found.sides()[0] == 1
    assert found.value(bound) < found.value(of_a_coin)


@pytest.mark.parametrize("theorem", ["classification", "ranking"])
def test_the_wrong_column_of_its_probabilities_is_caught(theorem):
    with pytest.raises(ValueError, match=r"'Proposition 6' fails, as 0 \(0 to 0\.\d+\) >= 0\.9"):
        case(theorem, read=lambda model, X: model.predict_proba(X)[:, 0])


def test_noise_with_its_rates_swapped_is_caught():
    with pytest.raises(ValueError, match="the sampler for y_bar gives"):
        case("ranking", noise=LIN(neg=pos, pos=neg))
