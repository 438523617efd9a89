"""The catalogue's claims, held against what Isotron learns from the samplers' noisy labels."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sklearn.base import clone

from learners import Isotron
from samplers import BCN, SIN, FiniteDistribution
from samplers.strategies import boundary_consistent_flips, distributions
from tests.theorems.empirical.inputs import LEARNERS, SEEDS, bcn, halved, pin, symmetric, worst_rate
from theorems import catalogue
from theorems.empirical.cases import Case

ISOTRONS = [name for name in LEARNERS if name.startswith("Isotron")]
# With a feature of its own for each atom, a learner can express any order and is told none.
ON_INDICATORS = {
    "SIN": lambda z, flips: SIN(z, neg=flips.neg, pos=flips.pos),
    "BCN": lambda z, flips: BCN(lambda X: z[X.argmax(axis=1)], neg=flips.neg, pos=flips.pos),
}


def assert_order_is_kept(clean, flips, z, model):
    ranking = model.decision_function(np.eye(len(clean)))
    names = bcn(clean, flips, z) | {"eta_bar": ranking}
    Case(catalogue["proposition-1"], clean.weights, **names).assert_holds()


@pytest.mark.parametrize("learner", ISOTRONS)
@pytest.mark.parametrize("model", ON_INDICATORS)
@settings(max_examples=6)
@given(boundary_consistent_flips().map(halved), st.permutations(range(9)), SEEDS)
def test_proposition_1_holds_for_the_ranking_learned_from_labels(
    model, learner, flips, order, seed
):
    """By Lemma 5, neighbours' noisy probabilities are at least 1/16 apart. By Hoeffding, 6,000
    labels each misorder them with chance under 1e-10: the false-alarm rate is under 1e-7."""
    eta = [Fraction(place, 8) for place in order]
    clean, z = FiniteDistribution(eta, X=np.eye(9)), np.array(order) / 4 - 1
    X, y = clean.sample(60_000, seed)
    labels = ON_INDICATORS[model](z, flips).corrupt(X, y, seed)
    positives, totals = labels @ X, X.sum(axis=0)
    assert_order_is_kept(clean, flips, z, fitted_to_counts(LEARNERS[learner], positives, totals))


@given(distributions(min_atoms=2), boundary_consistent_flips(), SEEDS)
def test_proposition_1_holds_for_the_learned_ranking_however_small_the_gaps(clean, flips, seed):
    """Noisy gaps go down to 1e-5, which takes more labels than fit in memory, so only their counts
    are drawn. By Hoeffding, chance misorders 1e12 labels an atom at a rate under 1e-30."""
    z, X = clean.X[:, 0], np.eye(len(clean))
    chances = ON_INDICATORS["SIN"](z, flips).noisy_eta(X, clean.eta)
    positives = np.random.default_rng(seed).binomial(10**12, chances)
    assert_order_is_kept(clean, flips, z, fitted_to_counts(Isotron(), positives, 10**12))


def fitted_to_counts(learner, positives, totals):
    X, y = np.tile(np.eye(len(positives)), (2, 1)), np.repeat([1, 0], len(positives))
    return clone(learner).fit(X, y, sample_weight=np.append(positives, totals - positives))


def learned_scores(learner, clean, flips, size, seed):
    """Exact scores in [-1, 1]. Few labels and a distracting feature leave some regret to bound."""
    distraction = np.random.default_rng(seed).normal(size=len(clean))
    atoms = np.column_stack([clean.X, distraction])
    X, y = FiniteDistribution(clean.eta, weights=clean.weights, X=atoms).sample(size, seed)
    labels = SIN([1, 0], neg=flips.neg, pos=flips.pos).corrupt(X, y, seed, classes=[0, 1])
    assume(0 < labels.sum() < size)
    scores = clone(LEARNERS[learner]).fit(X, labels).decision_function(atoms)
    return np.array([Fraction(score) for score in scores])


@pytest.mark.parametrize("learner", ISOTRONS)
@settings(max_examples=15)
@given(
    distributions(min_atoms=3),
    boundary_consistent_flips(label_independent=True),
    st.sampled_from([20, 200]),
    SEEDS,
)
def test_theorem_1_bounds_the_learned_scorers(learner, clean, flips, size, seed):
    scores = learned_scores(learner, clean, flips, size, seed)
    for loss in ("zero_one", "ramp", "unhinged"):
        Case(
            catalogue["theorem-1"],
            clean.weights,
            **pin(clean, flips, clean.X[:, 0]),
            **symmetric(loss, scores),
            reg=clean.regret(scores, loss),
            reg_bar=flips.corrupted(clean).regret(scores, loss),
        ).assert_holds()


@pytest.mark.parametrize("learner", ISOTRONS)
@settings(max_examples=15)
@given(distributions(min_atoms=3), boundary_consistent_flips(), st.sampled_from([20, 200]), SEEDS)
def test_theorem_2_bounds_the_learned_scorers(learner, clean, flips, size, seed):
    scores = learned_scores(learner, clean, flips, size, seed)
    Case(
        catalogue["theorem-2-bcn"],
        clean.weights,
        **bcn(clean, flips, clean.X[:, 0]),
        rho_max=worst_rate(flips),
        reg_rank=clean.ranking_regret(scores),
        reg_rank_bar=flips.corrupted(clean).ranking_regret(scores),
    ).assert_holds()
