"""Theorem 3 at one sample size, with SLIsotron as the learner and the real noise samplers.

Each case has a false-alarm rate of 1e-6 over its seed, if SLIsotron's squared error is within its
rate on 9 samples of 10. It was on over 990 of 1,000 from another seed.
"""

import numpy as np
import pytest
from scipy.special import expit

from learners import SLIsotron
from samplers import LIN, PIN
from tests.theorems.empirical.samples import claims
from theorems import Case, Claim, Fitted, Noisy, Sampling

W = np.array([2, -2, 1]) / 3
X = np.random.default_rng(0).normal(size=(40, 3))
SIZE = {"n": 1500, "rate": 0.004, "delta": 0.1}
RANKING = Claim(
    let={
        "eta_bar(x)": "noisy(eta(x), neg=rho_neg(x), pos=rho_pos(x))",
        "pi": "E(eta(x))",
        "squared(S)": "E((s(S, x) - eta_bar(x))**2)",
        "regret(S)": "E(pair_regret(eta(x), eta(x2), s(S, x) - s(S, x2)))/(pi*(1 - pi))",
    },
    given=[
        "rho_neg(x) + rho_pos(x) <= 2*r < 1",
        "P(squared(S) > rate for S in samples(n)) <= delta",
    ],
    show="P(regret(S) > sqrt(rate)/(pi*(1 - pi)*(1 - 2*r)) for S in samples(n)) <= delta",
)


def neg(X):
    return 0.15 * np.exp(-((X @ W) ** 2))


def pos(X):
    return 0.5 * neg(X)


def case(theorem, read="predict_proba", noise=None):
    if theorem == "classification":
        claim, rates, flip, real = claims.SCORER, {"rho": neg(X)}, "rho(x)", PIN(neg)
    else:
        claim, rates = RANKING, {"rho_neg": neg(X), "rho_pos": pos(X)}
        flip, real = "rho_pos(x) if y(x) == 1 else rho_neg(x)", LIN(neg=neg, pos=pos)
    draw = {"y(x)": "1 if chance(eta(x)) else -1", "y_bar(x)": f"-y(x) if chance({flip}) else y(x)"}
    code = {
        "s": Fitted(SLIsotron(lipschitz=2), X, "y_bar", read=read),
        "y_bar": Noisy(noise or real, X, "y"),
    }
    named = {"eta": expit(4 * X @ W), "r": 0.15, **rates, **SIZE, **code}
    return Case(claim, np.ones(len(X)), Sampling(repeats=40, draw=draw), **named)


@pytest.mark.parametrize(
    ("theorem", "bound", "of_a_coin"),
    [
        ("classification", "2*sqrt(rate)/(1 - 2*r)", "E(zero_one_regret(eta(x), 0))"),
        (
            "ranking",
            "sqrt(rate)/(pi*(1 - pi)*(1 - 2*r))",
            "E(pair_regret(eta(x), eta(x2), 0))/(pi*(1 - pi))",
        ),
    ],
)
def test_slisotron_meets_the_hypothesis_and_the_conclusion(theorem, bound, of_a_coin):
    found = case(theorem)
    found.assert_holds()
    assert found.value("P(squared(S) > rate for S in samples(n))") == found.sides()[0] == 0
    assert found.value(bound) < found.value(of_a_coin)


@pytest.mark.parametrize("theorem", ["classification", "ranking"])
def test_the_wrong_column_of_its_probabilities_is_caught(theorem):
    with pytest.raises(ValueError, match=r"the hypothesis .* fails, as 1 \(0\.\d+ to 1\) <= 0\.1"):
        case(theorem, read=lambda model, X: model.predict_proba(X)[:, 0])


def test_noise_with_its_rates_swapped_is_caught():
    with pytest.raises(ValueError, match="the sampler for y_bar gives"):
        case("ranking", noise=LIN(neg=pos, pos=neg))
