"""The drawn labels of the claims, held against the real noise samplers.

Each case has a false-alarm rate of 1e-6 over its seed, and tests 100,000 labels.
"""

import numpy as np
import pytest
from scipy.special import expit

from samplers import LIN, PIN
from samplers.multiclass import MatrixNoise
from tests.theorems.empirical.samples import claims
from theorems import Case, Claim, Noisy, Sampling, catalogue

SAMPLING = Sampling(repeats=1000)
T = np.array([[0.7, 0.3, 0], [0.1, 0.6, 0.3], [0.2, 0.1, 0.7]])
PURELY_BY_INSTANCE = Claim(
    draw={
        "y(x)": "1 if chance(eta(x)) else -1",
        "y_bar(x)": "-y(x) if chance(rho(x)) else y(x)",
    },
    show="E(mean(y_bar(x) for x in S) for S in samples(n)) == E((1 - 2*rho(x))*(2*eta(x) - 1))",
)


def neg(X):
    return 0.3 * expit(X[:, 0])


def pos(X):
    return 0.4 * np.exp(-(X[:, 0] ** 2))


def features(atoms):
    return np.linspace(-2, 2, atoms)[:, None]


def definition_1(noise, atoms, name="lemma-1-from-definition-1"):
    X = features(atoms)
    named = {"eta": expit(2 * X[:, 0]), "rho_neg": neg(X), "rho_pos": pos(X)}
    named |= {"g": X[:, 0]} if "lemma" in name else {"s": X[:, 0], "loss": "max(0, 1 - t1*t2)"}
    return Case(catalogue[name], np.ones(atoms), SAMPLING, y_bar=Noisy(noise, X, "y"), **named)


def by_instance(y_bar, atoms=5):
    X = features(atoms)
    named = {"eta": expit(X[:, 0] + 1), "rho": pos(X), "n": 20}
    return Case(PURELY_BY_INSTANCE, np.ones(atoms), SAMPLING, y_bar=y_bar, **named)


def by_a_matrix(matrix):
    named = {"eta": [[0.98, 0.02, 0]], "T": T, "U": np.linalg.inv(T), "L": [[1, 2, 4]]}
    return Case(
        claims.BACKWARD, [1], SAMPLING, y_bar=Noisy(MatrixNoise(matrix), None, "y"), **named
    )


@pytest.mark.parametrize("name", ["lemma-1-from-definition-1", "proposition-3-from-definition-1"])
@pytest.mark.parametrize("atoms", [3, 10_000])
def test_lin_draws_the_labels_of_definition_1(atoms, name):
    definition_1(LIN(neg=neg, pos=pos), atoms, name).assert_holds()
    told = (
        r"sampler for y_bar gives -?1 with chance .* at atom \d+.* and y = -?1, and the claim says"
    )
    with pytest.raises(ValueError, match=f"{told}.*false-alarm rate of 1e-06"):
        definition_1(LIN(neg=pos, pos=neg), atoms, name)


def test_rates_that_are_right_only_on_average_are_caught():
    with pytest.raises(ValueError, match="and 127 more like it"):
        definition_1(LIN(neg=lambda X: neg(-X), pos=pos), 10_000)


def test_pin_flips_both_classes_alike():
    by_instance(Noisy(PIN(pos), features(5), "y")).assert_holds()
    for wrong in (PIN(lambda X: 0.85 * pos(X)), LIN(neg=0, pos=pos)):
        with pytest.raises(ValueError, match="the sampler for y_bar gives"):
            by_instance(Noisy(wrong, features(5), "y"))


def test_matrix_noise_draws_from_the_row_of_the_true_class():
    by_a_matrix(T).assert_holds()
    with pytest.raises(ValueError, match="gives 2 at atom 0 and y = 0, where that has no chance"):
        by_a_matrix(T[:, ::-1])
    # The class that is wrong here never occurs, and is tested all the same.
    with pytest.raises(ValueError, match="and y = 2, and the claim says"):
        by_a_matrix([*T[:2], [0.1, 0.2, 0.7]])


def test_the_learner_and_the_claim_see_the_labels_of_the_sampler():
    rho, given = pos(features(5)), []

    def flip(rows, y, rng):
        given.append(np.where(rng.random(len(rows)) < rho[rows], -y, y))
        return given[-1]

    estimate, _ = by_instance(flip).sides()
    assert estimate == pytest.approx(np.concatenate(given[1:]).mean())


def test_one_coin_for_all_rows_is_caught():
    with pytest.raises(ValueError, match="the sampler for y_bar gives"):
        by_instance(lambda rows, y, rho, rng: np.where(rng.random() < rho[rows], -y, y))


def test_a_sound_sampler_keeps_to_the_false_alarm_rate():
    """Over 40 seeds at a rate of 0.2, a sound test has over 20 alarms with chance 5e-6."""
    named = {"eta": [0.5, 0.5], "neg": [0.1, 0.1], "pos": [0.3, 0.3], "g": [1, 1]}
    y_bar, alarms = Noisy(LIN(neg=0.1, pos=0.3), None, "y"), 0
    for seed in range(40):
        sampling = Sampling(repeats=1000, false_alarm=0.2, seed=seed)
        try:
            Case(claims.LEMMA_1, [1, 1], sampling, y_bar=y_bar, **named)
        except ValueError:
            alarms += 1
    assert 1 <= alarms <= 20


def test_rates_that_go_by_position_are_refused():
    X = features(100_000)  # As many as the rows that are drawn.
    named = {"eta": expit(X[:, 0]), "rho": pos(X), "n": 1, "y_bar": Noisy(PIN(pos(X)), X, "y")}
    with pytest.raises(ValueError, match="rho") as error:
        Case(PURELY_BY_INSTANCE, np.ones(len(X)), SAMPLING, **named)
    assert "must be functions of the features" in error.value.__notes__[0]


@pytest.mark.parametrize(
    ("y_bar", "message"),
    [
        (lambda rows, y: (y + 1) // 2, "gives 0 at atom .* where that has no chance"),
        (lambda rows: 1, "return one label for each of the 100,000 rows"),
        (Noisy(PIN(0.1), None, "y_bar"), "y_bar asks for 'y_bar', and can have y"),
    ],
)
def test_a_wrong_sampler_is_refused(y_bar, message):
    with pytest.raises(ValueError, match=message):
        by_instance(y_bar)
