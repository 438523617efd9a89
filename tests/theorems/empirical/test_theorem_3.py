"""Theorem 3 is asymptotic: the learners' regrets obey its proof's bounds, and they fall."""

from dataclasses import dataclass

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy.special import expit, ndtr
from sklearn.base import clone

from samplers import SIN
from samplers.strategies import Flips, boundary_consistent_flips
from samplers.synthetic import SingleIndexModel
from tests.theorems.empirical.inputs import LEARNERS, ROUNDING, SEEDS, bcn, halved, pin, worst_rate
from theorems import catalogue
from theorems.empirical.cases import Case

LINKS = {
    "logistic": lambda z: expit(4 * z),
    "probit": lambda z: ndtr(2 * z),
    "ramp": lambda z: np.clip(0.5 + z, 0, 1),
    "skewed": lambda z: np.interp(z, [-0.2, 0, 2], [0.05, 0.5, 0.95]),
}


@dataclass(frozen=True)
class Problem:
    direction: list
    link: str
    flips: Flips
    seed: int

    @property
    def model(self):
        return SingleIndexModel(self.direction / np.linalg.norm(self.direction), LINKS[self.link])

    @property
    def noise(self):
        return SIN(self.model.w, neg=self.flips.neg, pos=self.flips.pos)

    def fit(self, learner, size, repeat=0):
        rng = np.random.default_rng([self.seed, size, repeat])
        X, y = self.model.sample(size, rng)
        labels = self.noise.corrupt(X, y, rng, classes=[0, 1])
        assume(0 < labels.sum() < size)
        return clone(LEARNERS[learner]).fit(X, labels)

    def populations(self, atoms):
        clean = self.model.population(atoms, self.seed)
        rates = self.noise.rates(clean.X)
        return clean, clean.corrupted(neg=rates.neg, pos=rates.pos)


def problems(*, label_independent):
    directions = st.lists(st.sampled_from([1.0, -1.0, 2.0, -3.0]), min_size=3, max_size=5)
    flips = boundary_consistent_flips(label_independent=label_independent)
    return st.builds(Problem, directions, st.sampled_from(list(LINKS)), flips.map(halved), SEEDS)


SIZES = st.sampled_from([30, 300, 1000])
each_learner = pytest.mark.parametrize("learner", LEARNERS)


@each_learner
@settings(max_examples=5)
@given(problems(label_independent=False), SIZES)
def test_clean_ranking_regret_obeys_the_chained_bound(learner, problem, size):
    """The bound holds on any distribution, so a few atoms of the model, exactly, will do."""
    clean, noisy = problem.populations(8)
    estimate = problem.fit(learner, size).predict_proba(clean.X)[:, 1]
    case = Case(
        catalogue["theorem-3-ranking-chain"],
        clean.weights,
        **bcn(clean, problem.flips, problem.noise.scores(clean.X)),
        rho_max=worst_rate(problem.flips),
        s=estimate,
    )
    case.assert_agrees("reg_rank", clean.ranking_regret(estimate), tolerance=ROUNDING)
    case.assert_agrees("reg_sq", noisy.regret(2 * estimate - 1, "square"), tolerance=ROUNDING)
    case.assert_holds()


@each_learner
@settings(max_examples=5)
@given(problems(label_independent=True), SIZES)
def test_clean_zero_one_regret_obeys_the_chained_bound(learner, problem, size):
    clean, noisy = problem.populations(64)
    estimate = problem.fit(learner, size).predict_proba(clean.X)[:, 1]
    case = Case(
        catalogue["theorem-3-classification-chain"],
        clean.weights,
        **pin(clean, problem.flips, problem.noise.scores(clean.X)),
        s=estimate,
    )
    assert float(case.sides()[0]) == pytest.approx(clean.regret(2 * estimate - 1), abs=ROUNDING)
    case.assert_agrees("reg_sq", noisy.regret(2 * estimate - 1, "square"), tolerance=ROUNDING)
    case.assert_holds()


def regrets(problem, learner, size, repeats):
    """The mean clean ranking regret and the mean clean zero-one regret."""
    clean = problem.model.population(2048)
    found = []
    for repeat in range(repeats):
        scores = problem.fit(learner, size, repeat).decision_function(clean.X)
        found.append([clean.ranking_regret(scores), clean.regret(scores)])
    return np.mean(found, axis=0)


@each_learner
@pytest.mark.parametrize("label_independent", [True, False])
@settings(max_examples=3)
@given(data=st.data())
def test_regrets_fall_as_the_sample_grows(learner, label_independent, data):
    """A hundred times the labels typically leaves a hundredth of the regret. Of 320 unseeded
    draws none left over 0.51, so the false-alarm rate is under 1% a draw, with 95% confidence."""
    problem = data.draw(problems(label_independent=label_independent))
    small, large = regrets(problem, learner, 40, 4), regrets(problem, learner, 4_000, 1)
    # Unequal flip probabilities move the threshold, and the theorem then promises no classifier.
    promised = [True, label_independent]
    assert (large < 0.75 * small)[promised].all(), (small, large)
