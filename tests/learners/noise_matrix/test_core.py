from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import minimize
from scipy.special import softmax

from learners.noise_matrix import (
    DirichletPrior,
    InferredPrior,
    LinearPenalty,
    NoPrior,
    core,
    likelihood_gradient,
    log_posterior,
    update_noise_matrix,
)

PROBA = [[0.8, 0.2], [0.6, 0.4], [0.1, 0.9]]
LABELS = [0, 1, 1]
OMEGA = [[0.9, 0.1], [0.4, 0.6]]
ALPHA = np.array([[0, 3, 1], [2, 0, 5], [1, 1, 0]])
# Each prior with its term of the objective, written out independently.
TERMS = [
    (NoPrior(), lambda omega: 0),
    (InferredPrior(), lambda omega: 2 * np.log(omega + 0.1).sum()),
    (DirichletPrior(), lambda omega: ((1 + 7 * np.eye(3)) * np.log(omega)).sum()),
    (LinearPenalty(ALPHA), lambda omega: -(ALPHA * omega).sum()),
]


@st.composite
def models(draw):
    """Probabilities as exact fractions, some of them 0; labels; a matrix; and a prior."""
    n_classes, n_rows = draw(st.integers(2, 4)), draw(st.integers(1, 8))

    def distributions(rows, least):
        counts = draw(arrays(int, (rows, n_classes), elements=st.integers(least, 20)))
        counts[counts.sum(axis=1) == 0, 0] = 1
        return np.array([[Fraction(c, sum(row)) for c in row] for row in counts.tolist()])

    y = draw(arrays(int, n_rows, elements=st.integers(0, n_classes - 1)))
    prior = draw(
        st.just(NoPrior())
        | st.builds(InferredPrior, st.floats(0, 50), st.floats(0.01, 2))
        | st.builds(DirichletPrior, st.integers(0, 50), st.integers(0, 10).map(lambda k: k / 10))
        | arrays(int, (n_classes, n_classes), elements=st.integers(-50, 50)).map(LinearPenalty)
    )
    return distributions(n_rows, 0), y, distributions(n_classes, 1), prior


def test_one_step_matches_exact_arithmetic():
    expected = [[297 / 431, 134 / 431], [1309 / 4001, 2692 / 4001]]
    assert_allclose(update_noise_matrix(PROBA, LABELS, OMEGA), expected, rtol=1e-14)


@given(models())
def test_gradient_matches_a_sum_of_fractions(model):
    proba, y, omega, _ = model
    expected = np.zeros_like(omega)
    for row, label in zip(proba, y, strict=True):
        expected[:, label] += row / (row @ omega[:, label])
    assert_allclose(likelihood_gradient(proba, y, omega), expected.astype(float), rtol=1e-13)


@given(models())
def test_updates_stay_on_the_simplex_and_never_lower_the_objective(model):
    proba, y, omega, prior = model
    for _ in range(4):
        before = log_posterior(proba, y, omega, prior)
        omega = update_noise_matrix(proba, y, omega, prior)
        assert omega.min() >= 0
        assert_allclose(omega.sum(axis=1), 1)
        assert log_posterior(proba, y, omega, prior) >= before - 1e-10


@pytest.mark.parametrize(("prior", "term"), TERMS)
def test_updates_reach_the_maximum_that_a_general_optimiser_finds(prior, term):
    rng = np.random.default_rng(0)
    proba = rng.dirichlet([0.2] * 3, size=150)
    y = rng.multinomial(1, proba @ (0.2 + 0.4 * np.eye(3))).argmax(axis=1)

    def objective(omega):
        return np.log((proba @ omega)[np.arange(150), y]).sum() + term(omega)

    best = minimize(lambda z: -objective(softmax(z.reshape(3, 3), axis=1)), np.zeros(9))
    omega = np.full((3, 3), 1 / 3)
    for _ in range(150):
        omega = update_noise_matrix(proba, y, omega, prior)
    assert_allclose(omega, softmax(best.x.reshape(3, 3), axis=1), atol=1e-4)
    assert log_posterior(proba, y, omega, prior) == pytest.approx(objective(omega))


@pytest.mark.parametrize(("price", "row"), [(3, [5 / 7, 2 / 7]), (4, [3 / 4, 1 / 4])])
def test_the_penalty_is_safe_where_the_printed_update_is_not(price, row):
    # S is 2 everywhere: as printed, 3 gives the row (2, -1), and 4 divides by zero.
    proba, y = np.eye(2)[[0, 0, 1, 1]], [0, 1, 0, 1]
    penalty = LinearPenalty([[0, price], [0, 0]])
    assert_allclose(update_noise_matrix(proba, y, np.full((2, 2), 0.5), penalty), [row, [0.5, 0.5]])


def test_a_class_without_evidence_keeps_its_row():
    omega = update_noise_matrix([[1, 0], [1, 0]], [0, 1], OMEGA, "none")
    assert_allclose(omega, [[0.5, 0.5], OMEGA[1]])


def test_a_label_that_the_model_holds_impossible_gives_no_nan():
    assert_array_equal(update_noise_matrix([[1, 0], [0, 1]], [1, 1], np.eye(2)), np.eye(2))


def test_weights_are_counts():
    weighted = update_noise_matrix(PROBA, LABELS, OMEGA, sample_weight=[2, 0, 1])
    repeated = update_noise_matrix([PROBA[0], PROBA[0], PROBA[2]], [0, 0, 1], OMEGA)
    assert_allclose(weighted, repeated)


def test_wrong_label_probability_is_bayes_rule():
    wrong = core.wrong_label_probability(np.array(PROBA), np.array(LABELS), np.array(OMEGA))
    assert_allclose(wrong, [8 / 80, 6 / 30, 1 / 55])


def test_class_order_undoes_a_cycle():
    omega = 0.1 + 0.7 * np.eye(3)
    shuffled = omega[[1, 2, 0]]
    assert_array_equal(shuffled[core.class_order(shuffled)], omega)


@pytest.mark.parametrize("function", [likelihood_gradient, update_noise_matrix, log_posterior])
@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"omega": np.transpose(OMEGA)}, "transpose"),
        ({"omega": [[0.9, 0.1], [1.2, -0.2]]}, "omega.*row 1"),
        ({"omega": [[0.9, 0.1], [np.nan, 1]]}, "omega.*row 1"),
        ({"omega": [[0.5, 0.5]]}, "square"),
        ({"omega": np.eye(3)}, "2 columns but omega has 3"),
        ({"proba": [[1, 0], [2, 3], [0, 1]]}, "proba.*row 1"),
        ({"proba": [[1, 0], [np.inf, 0], [0, 1]]}, "proba contains infinity"),
        ({"proba": np.empty((0, 2)), "y": []}, "0 sample"),
        ({"y": [0, 1]}, "for 3 rows"),
        ({"y": [-1, 1, 1]}, "got -1 at row 0"),
        ({"y": [0, 0.5, 1]}, "got 0.5 at row 1"),
        ({"sample_weight": [1, -1, 1]}, "negative"),
    ],
)
def test_bad_input_is_named(function, change, message):
    with pytest.raises(ValueError, match=message):
        function(**{"proba": PROBA, "y": LABELS, "omega": OMEGA} | change)


@pytest.mark.parametrize(
    ("make", "error", "message"),
    [
        (lambda: InferredPrior(-1), ValueError, "strength"),
        (lambda: InferredPrior("2"), TypeError, "strength"),
        (lambda: InferredPrior(offset=0), ValueError, "offset"),
        (lambda: DirichletPrior(np.nan), ValueError, "strength"),
        (lambda: DirichletPrior(diagonal=80), ValueError, "diagonal"),
        (lambda: LinearPenalty([1, 2]), ValueError, "square"),
        (lambda: LinearPenalty([[0, np.nan], [0, 0]]), ValueError, "NaN"),
        (lambda: LinearPenalty(ALPHA), ValueError, "2 classes"),
        (lambda: "infered", ValueError, "'inferred'"),
        (lambda: None, TypeError, "'none'"),
    ],
)
def test_bad_priors_are_named(make, error, message):
    with pytest.raises(error, match=message):
        update_noise_matrix(PROBA, LABELS, OMEGA, make())


def test_inputs_are_not_modified():
    proba, y, omega = inputs = [np.array(values) for values in (PROBA, LABELS, OMEGA)]
    update_noise_matrix(proba, y, omega)
    assert [values.tolist() for values in inputs] == [PROBA, LABELS, OMEGA]
