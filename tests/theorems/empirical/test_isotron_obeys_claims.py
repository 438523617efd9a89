"""The catalogue's claims, held against what Isotron learns from the samplers' noisy labels.

The bounds of Theorems 1 and 2 hold for every scorer, so that they hold says nothing of a learner.
Their tests ask for a small noisy regret, and for a bound that a random scorer then misses.
"""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone

from learners import Isotron
from samplers import BCN, SIN, FiniteDistribution
from samplers.strategies import boundary_consistent_flips, distributions
from tests.theorems.empirical.inputs import (
    LEARNERS,
    ROUNDING,
    SEEDS,
    bcn,
    halved,
    pin,
    problems,
    symmetric,
)
from theorems import Case, catalogue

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


# The noisy regret that 4,000 labels must reach. In 200 unseeded draws for each test and learner,
# the worst was 0.006 with the default solver, and 0.053 with the textbook's unsteady last iterate.
# The limits are about twice that or more, and a random scorer's clean regret was never under 0.27.
SMALL_REGRET = {"auto": 0.02, "textbook": 0.1}


@pytest.mark.parametrize("learner", LEARNERS)
@settings(max_examples=5)
@given(problems(label_independent=True))
def test_theorem_1_turns_the_learned_noisy_regret_into_a_small_clean_one(learner, problem):
    """None of those 200 draws failed: a false-alarm rate under 1.5% a draw, with 95% confidence."""
    model = clone(LEARNERS[learner]).fit(*problem.noisy_sample(4_000))
    clean, noisy = problem.populations(256)
    scores = model.decision_function(clean.X)
    noisy_regret = noisy.regret(scores)
    assert noisy_regret < SMALL_REGRET[model.solver]
    names = pin(clean, problem.flips, problem.index(clean.X)) | symmetric("zero_one", scores)
    case = Case(catalogue["theorem-1"], clean.weights, **names, reg_bar=noisy_regret)
    _, bound = case.sides()
    regret = clean.regret(2 * model.predict(clean.X) - 1)
    assert regret - ROUNDING <= bound < clean.regret(problem.random_scores(clean))


@pytest.mark.parametrize("learner", LEARNERS)
@settings(max_examples=5)
@given(problems(label_independent=False))
def test_theorem_2_turns_the_learned_noisy_regret_into_a_small_clean_one(learner, problem):
    """None of those 200 draws failed: a false-alarm rate under 1.5% a draw, with 95% confidence."""
    model = clone(LEARNERS[learner]).fit(*problem.noisy_sample(4_000))
    clean, noisy = problem.populations(512)
    # The probabilities are tied wherever the link is flat, and the scores are not.
    for scores in (model.decision_function(clean.X), model.predict_proba(clean.X)[:, 1]):
        assert noisy.ranking_regret(scores) < SMALL_REGRET[model.solver]
        case = problem.ranking_case(
            "theorem-2-bcn",
            pi=clean.base_rate,
            pi_bar=noisy.base_rate,
            reg_rank=clean.ranking_regret(scores),
            reg_rank_bar=noisy.ranking_regret(scores),
        )
        regret, bound = case.sides()
        assert regret - ROUNDING <= bound < clean.ranking_regret(problem.random_scores(clean))
