from fractions import Fraction
from itertools import permutations, product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize_scalar
from scipy.stats import chisquare
from sklearn import metrics

from samplers import FiniteDistribution
from samplers.losses import SymmetricLoss
from samplers.strategies import distributions, scorers, symmetric_losses

HALF = Fraction(1, 2)
GRID = [Fraction(k, 12) for k in range(-12, 13)]
OF_MARGIN = {
    "zero_one": lambda m: (m < 0) + HALF * (m == 0),
    "ramp": lambda m: min(max((1 - m) / 2, 0), 1),
    "unhinged": lambda m: 1 - m,
    "hinge": lambda m: max(1 - m, 0),
    "square": lambda m: (1 - m) ** 2,
}
scored = distributions(max_atoms=4).flatmap(lambda d: st.tuples(st.just(d), scorers(len(d))))


def outcomes(distribution):
    """Each (chance, atom, label)."""
    for atom, (weight, eta) in enumerate(zip(distribution.weights, distribution.eta, strict=True)):
        yield weight * eta, atom, 1
        yield weight * (1 - eta), atom, -1


def enumerated_regret(distribution, scores, loss, candidates):
    risk = least = 0
    for weight, eta, score in zip(distribution.weights, distribution.eta, scores, strict=True):
        risks = [eta * loss(1, v) + (1 - eta) * loss(-1, v) for v in [score, *candidates]]
        risk, least = risk + weight * risks[0], least + weight * min(risks)
    return risk, risk - least


def enumerated_ranking_risk(distribution, scores):
    pairs = [
        (p * q, scores[i] - scores[j])
        for (p, i, y), (q, j, z) in product(outcomes(distribution), repeat=2)
        if y > z
    ]
    return sum(p * OF_MARGIN["zero_one"](gap) for p, gap in pairs) / sum(p for p, _ in pairs)


def enumerated_balanced_error(distribution, scores):
    rates = []
    for label in (1, -1):
        own = [(p, label * scores[i]) for p, i, y in outcomes(distribution) if y == label]
        rates.append(sum(p * OF_MARGIN["zero_one"](m) for p, m in own) / sum(p for p, _ in own))
    return sum(rates) / 2


@pytest.mark.parametrize("name", OF_MARGIN)
@given(case=scored)
def test_named_losses_agree_with_enumeration(name, case):
    distribution, scores = case
    candidates = [*GRID[::4], *(2 * distribution.eta - 1)]
    expected = enumerated_regret(
        distribution, scores, lambda y, v: OF_MARGIN[name](y * v), candidates
    )
    computed = distribution.risk(scores, name), distribution.regret(scores, name)
    assert computed == expected
    assert all(isinstance(value, Fraction) for value in computed)
    rounded = FiniteDistribution(distribution.eta.astype(float), weights=distribution.weights)
    assert rounded.regret(scores, name) == pytest.approx(float(expected[1]), abs=1e-14)


@given(scored, symmetric_losses())
def test_any_symmetric_loss_agrees_with_enumeration(case, loss):
    distribution, scores = case
    on_positive = dict(zip(GRID, loss.pos(np.array(GRID)), strict=True))

    def value(y, v):
        return on_positive[v] if y == 1 else loss.total - on_positive[v]

    expected = enumerated_regret(distribution, scores, value, GRID)
    assert (distribution.risk(scores, loss), distribution.regret(scores, loss)) == expected


@given(scored)
def test_ranking_agrees_with_enumeration(case):
    distribution, scores = case
    risk = enumerated_ranking_risk(distribution, scores)
    orders = permutations(range(len(scores)))
    least = min(enumerated_ranking_risk(distribution, order) for order in orders)
    assert distribution.ranking_risk(scores) == risk
    assert distribution.ranking_regret(scores) == risk - least


@given(scored)
def test_balanced_error_agrees_with_enumeration(case):
    distribution, scores = case
    error = enumerated_balanced_error(distribution, scores)
    signs = product([-1, 1], repeat=len(scores))
    least = min(enumerated_balanced_error(distribution, sign) for sign in signs)
    assert distribution.balanced_error(scores) == error
    assert distribution.balanced_regret(scores) == error - least


def test_floats_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    eta, weights = rng.random(500).round(1), rng.integers(0, 4, 500)
    scores = (eta - 0.5 + rng.normal(size=500)).round(1) + 0.05
    distribution = FiniteDistribution(eta, weights=weights)
    y, twice = np.repeat([1, 0], 500), np.tile(scores, 2)
    mass = {"sample_weight": np.concatenate([weights * eta, weights * (1 - eta)])}
    area = metrics.roc_auc_score(y, twice, **mass)
    best = metrics.roc_auc_score(y, np.tile(eta, 2), **mass)
    assert distribution.ranking_risk(scores) == pytest.approx(1 - area)
    assert distribution.ranking_regret(scores) == pytest.approx(best - area)
    balanced = metrics.balanced_accuracy_score(y, twice > 0, **mass)
    assert distribution.balanced_error(scores) == pytest.approx(1 - balanced)
    log_loss = metrics.log_loss(y, 1 / (1 + np.exp(-twice)), **mass)
    assert distribution.risk(scores, "logistic") == pytest.approx(log_loss)
    assert distribution.risk(scores, "hinge") == pytest.approx(metrics.hinge_loss(y, twice, **mass))


@pytest.mark.parametrize("eta", [0.0, 0.2, Fraction(1, 2), 1.0])
def test_logistic_regret_agrees_with_numerical_minimisation(eta):
    atom = FiniteDistribution([eta])
    least = minimize_scalar(lambda v: atom.risk([v], "logistic"), bounds=(-40, 40)).fun
    assert atom.regret([1], "logistic") == pytest.approx(atom.risk([1], "logistic") - least)


def test_corruption_is_exact_and_gives_each_class_its_rate():
    clean = FiniteDistribution([0, HALF, 1], weights=[1, 1, 2])
    noisy = clean.corrupted(neg=Fraction(2, 5), pos=[0, Fraction(1, 5), Fraction(1, 3)])
    assert noisy.eta.tolist() == [Fraction(2, 5), Fraction(3, 5), Fraction(2, 3)]
    assert noisy.base_rate == Fraction(7, 12)
    assert not clean.corrupted(neg=0.4, pos=0).exact


def test_samples_follow_the_distribution():
    """False-alarm rate: 1e-6."""
    frame = pd.DataFrame({"atom": [0, 1, 2]})
    X, y = FiniteDistribution([0.2, 0.7, 0.5], weights=[1, 3, 0], X=frame).sample(10_000, 0)
    counts = np.bincount(2 * X["atom"] + y)
    assert chisquare(counts, [2000, 500, 2250, 5250]).pvalue > 1e-6


def test_ties_zero_weights_and_close_scores():
    distribution = FiniteDistribution([Fraction(3, 4), 0, 1], weights=[1, 1, 0])
    assert distribution.regret([0, -1, -5]) == Fraction(1, 8)
    assert distribution.regret([1, -1, -5], "unhinged") == 0
    assert distribution.ranking_risk([7, 7, -5]) == HALF
    close = np.array([1 + 1e-7, 1, 0], dtype=np.float32)
    assert distribution.ranking_regret(close) == 0
    assert FiniteDistribution([0.75, 0.0, 0.0]).ranking_regret(close) == 0
    assert distribution.regret(lambda X: 0.5 - X[:, 0]) == 0


def test_inputs_are_neither_modified_nor_shared():
    eta, weights = np.array([0.25, 0.5]), np.array([2.0, 2.0])
    distribution = FiniteDistribution(eta, weights=weights)
    eta[0] = 1
    assert distribution.base_rate == 0.375
    assert weights.tolist() == [2, 2]


TWO = FiniteDistribution([0.2, 0.9])


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: FiniteDistribution([]), "no rows"),
        (lambda: FiniteDistribution([[0.5]]), "one number an atom"),
        (lambda: FiniteDistribution([0.5, np.nan]), "eta has NaN at row 1"),
        (lambda: FiniteDistribution([HALF, 1 + HALF**80]), "probability.* at row 1"),
        (lambda: FiniteDistribution([0.5, 0.5], weights=[1, -1]), "negative, got -1.0 at row 1"),
        (lambda: FiniteDistribution([0.5], weights=[0]), "all zero"),
        (lambda: FiniteDistribution([0.5], weights=[np.inf]), "weights has infinity"),
        (lambda: FiniteDistribution([0.5], weights=[1, 1]), "weights must give one number a row"),
        (lambda: FiniteDistribution([0.5], X=[[1], [2]]), "unequal lengths"),
        (lambda: FiniteDistribution([1.0, 1.0]).ranking_regret([0, 1]), "only one class"),
        (lambda: FiniteDistribution([0.0, 0.0]).balanced_error([0, 1]), "only one class"),
        (lambda: TWO.risk([0, np.inf]), "scores has infinity at row 1"),
        (lambda: TWO.ranking_regret([0]), "scores must give one number a row"),
        (lambda: TWO.risk([0, 1], "squared"), "unknown loss.*square"),
        (lambda: TWO.regret([0, 2], "unhinged"), "row 1.*clip"),
        (lambda: TWO.corrupted(neg=[0, 2], pos=0), "neg must be a probability.*row 1"),
        (lambda: TWO.sample(0), "n must be at least 1"),
        (lambda: SymmetricLoss(pos=abs, total=1, low=0, high=2), "high <= total"),
    ],
)
def test_bad_input_is_named(attempt, message):
    with pytest.raises(ValueError, match=message):
        attempt()
