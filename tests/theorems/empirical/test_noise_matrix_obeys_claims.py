"""The NumPy and torch updates of a two-class noise matrix, against the catalogue's formulas."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from learners.noise_matrix import (
    LinearPenalty,
    likelihood_gradient,
    log_posterior,
    update_noise_matrix,
)
from tests.theorems.empirical.inputs import ROUNDING
from theorems import catalogue
from theorems.empirical.cases import Case
from theorems.language.reader import Reader
from theorems.statements.noise_matrix import CELLS, LET

# An entry keeps only the lets that it uses, which for these is one row of the matrix.
DEFINITIONS = Reader(LET).definitions
PRINTED, SAFE = (
    catalogue[name].revised(let=DEFINITIONS)
    for name in ("printed-update-sums-to-one", "safe-update-simplex")
)
CHANCES = st.integers(1, 19).map(lambda k: Fraction(k, 20))
PRICES = st.lists(st.integers(-5, 40), min_size=4, max_size=4).map(lambda a: np.reshape(a, (2, 2)))


@dataclass(frozen=True)
class Model:
    rows: list  # Each has the probability of class 1, the given label, and how often it occurs.
    flips: tuple

    @property
    def omega(self):
        return np.array([[1 - self.flips[0], self.flips[0]], [self.flips[1], 1 - self.flips[1]]])

    def case(self, claim, alpha, **more):
        P, y, counts = zip(*self.rows, strict=True)
        for j, k in CELLS:
            more |= {f"omega_{j}{k}": self.omega[j, k], f"alpha_{j}{k}": alpha[j, k]}
        return Case(claim, counts, N=sum(counts), P=P, y=y, **more)

    def arrays(self):
        P, y, counts = (np.array(column) for column in zip(*self.rows, strict=True))
        return np.column_stack([1 - P, P]).astype(float), y, counts


ROWS = st.lists(st.tuples(CHANCES, st.integers(0, 1), st.integers(1, 3)), min_size=1, max_size=6)
MODELS = st.builds(Model, ROWS, st.tuples(CHANCES, CHANCES))


def numpy_update(model, **prior):
    proba, y, counts = model.arrays()
    return update_noise_matrix(proba, y, model.omega.astype(float), sample_weight=counts, **prior)


def torch_update(model, **prior):
    import torch

    from learners.torch import NoiseMatrixLoss

    loss = NoiseMatrixLoss(2, noise_matrix=model.omega.astype(float), **prior)
    for proba, label, count in zip(*model.arrays(), strict=True):  # Each is a batch.
        loss(torch.tensor(np.log([proba] * count)), torch.tensor([label] * count))
    loss.update()
    return loss.noise_matrix.numpy()


@pytest.fixture(scope="module", params=["numpy", "torch"])
def update(request):
    pytest.importorskip(request.param)
    return {"numpy": numpy_update, "torch": torch_update}[request.param]


def assert_matrix(case, name, computed):
    for j, k in CELLS:
        case.assert_agrees(f"{name}_{j}{k}", computed[j, k], tolerance=ROUNDING)


@given(MODELS)
def test_the_likelihood_gradient_is_s(model):
    proba, y, counts = model.arrays()
    S = likelihood_gradient(proba, y, model.omega.astype(float), sample_weight=counts)
    assert_matrix(model.case(PRINTED, np.zeros((2, 2))), "S", S)


@given(model=MODELS)
def test_no_prior_is_the_printed_update_with_no_penalty(update, model):
    assert_matrix(model.case(PRINTED, np.zeros((2, 2))), "printed", update(model, prior="none"))


@given(model=MODELS)
def test_the_default_is_the_printed_update_with_an_inferred_negative_penalty(update, model):
    alpha = -2 / (model.omega + Fraction(1, 10))
    assert_matrix(model.case(PRINTED, alpha), "printed", update(model))


@given(model=MODELS, alpha=PRICES)
def test_a_linear_penalty_is_the_safe_update(update, model, alpha):
    assert_matrix(model.case(SAFE, alpha), "safe", update(model, prior=LinearPenalty(alpha)))


@given(MODELS, PRICES, st.integers(0, 1))
def test_the_objective_has_the_slope_of_the_lagrangian(model, alpha, j):
    """Along a row, where the multiplier cancels. The central difference is good to 1e-6."""
    proba, y, counts = model.arrays()
    step = 1e-6 * np.outer(np.eye(2)[j], [1, -1])
    ahead, behind = (
        log_posterior(proba, y, omega, LinearPenalty(alpha), sample_weight=counts)
        for omega in (model.omega.astype(float) + step, model.omega.astype(float) - step)
    )
    case = model.case(SAFE, alpha, **{"lambda": 7})
    case.assert_agrees(f"slope_{j}0 - slope_{j}1", (ahead - behind) / 2e-6, tolerance=1e-6)
