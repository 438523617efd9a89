"""Theorem 3 is asymptotic. Here the steps of its proof meet the learners at a finite size.

The noisy link is monotone and Lipschitz (Proposition 2), the learners estimate such a link, and a
small squared error then gives a clean regret that a random scorer misses.
"""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone

from learners import SLIsotron, lpav
from samplers import FiniteDistribution
from tests.theorems.empirical.inputs import LEARNERS, LINKS, ROUNDING, bcn, pin, problems
from theorems import Case, catalogue

# The textbook solver is left out. Where the noise is light, 100 of its steps leave a squared error
# at which the ranking bound says nothing.
ESTIMATORS = ["Isotron-auto", "SLIsotron-auto"]
LABELS = 20_000
# Twice the worst of 200 unseeded draws for each test and learner.
SMALL_SQUARE_REGRET = 0.006


def estimate(learner, problem, X):
    return clone(LEARNERS[learner]).fit(*problem.noisy_sample(LABELS)).predict_proba(X)[:, 1]


@pytest.mark.parametrize("learner", ESTIMATORS)
@settings(max_examples=4)
@given(problems(label_independent=False))
def test_theorem_3_turns_a_small_squared_error_into_a_small_ranking_regret(learner, problem):
    """None of those 200 draws failed: a false-alarm rate under 1.5% a draw, with 95% confidence."""
    clean, noisy = problem.populations(2048)
    scores = estimate(learner, problem, clean.X)
    square_regret = noisy.regret(2 * scores - 1, "square")
    assert square_regret < SMALL_SQUARE_REGRET
    case = problem.ranking_case(
        "theorem-3-ranking-chain",
        pi=clean.base_rate,
        reg_sq=square_regret,
        reg_rank=clean.ranking_regret(scores),
    )
    regret, bound = case.sides()
    assert regret <= bound < clean.ranking_regret(problem.random_scores(clean))


@pytest.mark.parametrize("learner", ESTIMATORS)
@settings(max_examples=4)
@given(problems(label_independent=True))
def test_theorem_3_turns_a_small_squared_error_into_a_small_zero_one_regret(learner, problem):
    """None of those 200 draws failed: a false-alarm rate under 1.5% a draw, with 95% confidence."""
    clean, noisy = problem.populations(256)
    scores = estimate(learner, problem, clean.X)
    case = Case(
        catalogue["theorem-3-classification-chain"],
        clean.weights,
        **pin(clean, problem.flips, problem.index(clean.X)),
        s=scores,
    )
    square_regret = noisy.regret(2 * scores - 1, "square")
    case.assert_agrees("reg_sq", square_regret, tolerance=ROUNDING)
    assert square_regret < SMALL_SQUARE_REGRET
    regret, bound = case.sides()
    assert float(regret) == pytest.approx(clean.regret(2 * scores - 1), abs=ROUNDING)
    assert regret <= bound < clean.regret(problem.random_scores(clean))


def slopes(problem):
    """Proposition 2's three constants. The knots of a flip function are 1/2 apart."""
    _, link = LINKS[problem.link]
    neg, pos = (2 * max(abs(np.diff(f.values))) for f in (problem.flips.neg, problem.flips.pos))
    return {"L": link, "L_neg": float(neg), "L_pos": float(pos)}


def assert_proposition_2_describes(problem, z, fitted):
    """A fitted link stands in for the noisy one, at its ends and at those of its steepest piece."""
    order = np.argsort(z)
    z, fitted = z[order], fitted[order]
    steepest = np.argmax(np.diff(fitted) / np.diff(z))
    kept = np.unique([0, steepest, steepest + 1, len(z) - 1])
    few = FiniteDistribution(problem.model.link(z[kept]))
    # A slope that is just at its bound may be rounded to above it.
    roomy = {name: slope + 1e-6 for name, slope in slopes(problem).items()}
    names = bcn(few, problem.flips, z[kept]) | roomy | {"eta_bar": fitted[kept]}
    Case(catalogue["proposition-2"], few.weights, **names).assert_holds()


@settings(max_examples=12)
@given(problems(label_independent=False))
def test_theorem_3_has_lpav_search_just_the_links_of_proposition_2(problem):
    """A constant that is too large lets the labels' jumps through, and one too small cannot
    give back the true link."""
    constant = sum(slopes(problem).values())
    X, labels = problem.noisy_sample(200)
    z = problem.index(X)
    assert_proposition_2_describes(problem, z, lpav(z, labels, constant))
    _, noisy = problem.populations(256)
    assert lpav(problem.index(noisy.X), noisy.eta, constant) == pytest.approx(noisy.eta, abs=1e-9)


@pytest.mark.parametrize("solver", ["auto", "textbook"])
@settings(max_examples=6)
@given(problems(label_independent=False))
def test_theorem_3_has_slisotron_return_a_link_of_proposition_2(solver, problem):
    learner = SLIsotron(lipschitz=sum(slopes(problem).values()), solver=solver)
    link = learner.fit(*problem.noisy_sample(200)).link_
    assert_proposition_2_describes(problem, link.knots, link.values)


def regrets(problem, learner, size, repeats):
    """The mean clean ranking regret and the mean clean zero-one regret."""
    clean = problem.model.population(2048)
    found = []
    for repeat in range(repeats):
        model = clone(LEARNERS[learner]).fit(*problem.noisy_sample(size, repeat))
        scores = model.decision_function(clean.X)
        found.append([clean.ranking_regret(scores), clean.regret(scores)])
    return np.mean(found, axis=0)


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize("label_independent", [True, False])
@settings(max_examples=3)
@given(data=st.data())
def test_theorem_3_has_the_regrets_fall_as_the_sample_grows(learner, label_independent, data):
    """A hundred times the labels typically leaves a hundredth of the regret. Of 320 unseeded
    draws none left over 0.51, so the false-alarm rate is under 1% a draw, with 95% confidence."""
    problem = data.draw(problems(label_independent=label_independent))
    small, large = regrets(problem, learner, 40, 4), regrets(problem, learner, 4_000, 1)
    # Unequal flip probabilities move the threshold, and the theorem then promises no classifier.
    promised = [True, label_independent]
    assert (large < 0.75 * small)[promised].all(), (small, large)
