"""The catalogue's claims, held against the samplers' labels, risks and regrets."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest

from samplers import BCN, CCN, LIN, PIN, SIN, FiniteDistribution
from samplers.losses import read_loss
from samplers.strategies import (
    Flips,
    PiecewiseLinear,
    admissible_flips,
    boundary_consistent_flips,
    distributions,
    symmetric_losses,
)
from tests.theorems.empirical.inputs import (
    ROUNDING,
    SEEDS,
    bcn,
    lin,
    pin,
    scored_distributions,
    symmetric,
    worst_rate,
)
from theorems import Case, catalogue

SYMMETRIC = st.sampled_from(["zero_one", "ramp", "unhinged"]) | symmetric_losses()
ANY_LOSS = SYMMETRIC | st.sampled_from(["hinge", "square"])


def constant(flips):
    return Flips(
        neg=PiecewiseLinear(flips.neg.values[:1] * 2), pos=PiecewiseLinear(flips.pos.values[:1] * 2)
    )


# For each model: flip functions that it can express, and the model made from them.
MODELS = {
    "LIN": (
        admissible_flips(),
        lambda f: LIN(neg=lambda X: f.neg(X[:, 0]), pos=lambda X: f.pos(X[:, 0])),
    ),
    "PIN": (admissible_flips(label_independent=True), lambda f: PIN(lambda X: f.pos(X[:, 0]))),
    "CCN": (
        admissible_flips().map(constant),
        lambda f: CCN(neg=f.neg.values[0], pos=f.pos.values[0]),
    ),
    "BCN": (boundary_consistent_flips(), lambda f: BCN(lambda X: X[:, 0], neg=f.neg, pos=f.pos)),
    "SIN": (boundary_consistent_flips(), lambda f: SIN([1], neg=f.neg, pos=f.pos)),
}


@pytest.mark.parametrize("model", MODELS)
@settings(max_examples=12)
@given(data=st.data(), clean=distributions(), seed=SEEDS)
def test_lemma_1_gives_the_law_of_the_sampled_labels(model, data, clean, seed):
    """At most 750 exact binomial tests at 1e-9: the false-alarm rate is under 1e-6."""
    flips, z = data.draw(MODELS[model][0]), clean.X[:, 0]
    noise = MODELS[model][1](flips)
    case = Case(catalogue["lemma-1"], clean.weights, **lin(clean, flips, z))
    case.assert_agrees("eta_bar(x)", noise.noisy_eta(clean.X, clean.eta), tolerance=ROUNDING)
    case.assert_agrees("eta_bar(x)", flips.corrupted(clean).eta)
    X, y = clean.sample(40_000, seed)
    labels = noise.corrupt(X, y, seed, classes=[0, 1])
    for score, chance in zip(z, case.sides()[1], strict=True):
        seen = labels[X[:, 0] == score]
        assert binomtest(int(seen.sum()), len(seen), float(chance)).pvalue > 1e-9


@given(scored_distributions(), admissible_flips(), ANY_LOSS)
def test_proposition_3_recovers_the_computed_risk_from_the_noisy_distribution(scored, flips, name):
    clean, scores = scored[0], np.array(scored[1])
    case = Case(
        catalogue["proposition-3"],
        clean.weights,
        **lin(clean, flips, clean.X[:, 0]),
        eta_bar=flips.corrupted(clean).eta,
        loss_neg=read_loss(name).neg(scores),
        loss_pos=read_loss(name).pos(scores),
    )
    assert case.sides() == (clean.risk(scores, name),) * 2


@pytest.mark.parametrize("model", ["BCN", "SIN"])
@settings(max_examples=50)
@given(distributions(min_atoms=2), boundary_consistent_flips())
def test_proposition_1_holds_for_the_noisy_probabilities(model, clean, flips):
    noise = MODELS[model][1](flips)
    Case(
        catalogue["proposition-1"],
        clean.weights,
        **bcn(clean, flips, noise.scores(clean.X)),
        eta_bar=noise.noisy_eta(clean.X, clean.eta),
    ).assert_holds()


LABELS_AN_ATOM = 40_000
# By Hoeffding, an atom's share of positive labels is further off with chance under 1e-9.
SAMPLING_ERROR = 0.0164
with_and_without_ties = pytest.mark.parametrize("tied", [False, True], ids=["any", "tied"])


def stated_by(noise, clean):
    return FiniteDistribution(noise.noisy_eta(clean.X, clean.eta), weights=clean.weights)


def drawn_by(noise, clean, seed):
    """The distribution of the labels that come out of ``corrupt``."""
    X, eta = (np.repeat(a, LABELS_AN_ATOM, axis=0) for a in (clean.X, clean.eta.astype(float)))
    y = np.random.default_rng(seed).random(len(eta)) < eta
    labels = noise.corrupt(X, y, seed).reshape(len(clean), LABELS_AN_ATOM)
    return FiniteDistribution(labels.mean(axis=1), weights=clean.weights)


@with_and_without_ties
@settings(max_examples=15)
@given(data=st.data(), flips=MODELS["PIN"][0], loss=SYMMETRIC, seed=SEEDS)
def test_theorem_1_holds_for_the_regrets_under_pin(tied, data, flips, loss, seed):
    """At most 180 atoms are sampled, so the false-alarm rate is under 1e-6."""
    clean, scores = data.draw(scored_distributions(tied=tied))
    scores, noise = np.array(scores), MODELS["PIN"][1](flips)
    names = pin(clean, flips, clean.X[:, 0]) | symmetric(loss, scores)
    case = Case(catalogue["theorem-1"], clean.weights, **names)
    case.assert_holds()
    case.assert_agrees("reg", clean.regret(scores, loss))
    case.assert_agrees("reg_bar", flips.corrupted(clean).regret(scores, loss))
    case.assert_agrees("reg_bar", stated_by(noise, clean).regret(scores, loss), tolerance=ROUNDING)
    # An atom's regret changes at most this many times as fast as its class probability.
    slope = 2 * float(names["hi"] - names["lo"])
    seen = drawn_by(noise, clean, seed).regret(scores, loss)
    case.assert_agrees("reg_bar", seen, tolerance=slope * SAMPLING_ERROR + ROUNDING)


@with_and_without_ties
@settings(max_examples=12)
@given(data=st.data(), flips=MODELS["PIN"][0].map(constant), loss=SYMMETRIC)
def test_theorem_1_is_attained_by_pin_at_a_constant_rate(tied, data, flips, loss):
    clean, scores = data.draw(scored_distributions(tied=tied))
    scores, noise = np.array(scores), PIN(float(flips.pos.values[0]))
    names = pin(clean, flips, clean.X[:, 0]) | symmetric(loss, scores)
    noisy_regret = stated_by(noise, clean).regret(scores, loss)
    case = Case(catalogue["theorem-1"], clean.weights, **names, reg_bar=noisy_regret)
    assert float(case.sides()[1]) == pytest.approx(float(clean.regret(scores, loss)), abs=1e-9)


@with_and_without_ties
@settings(max_examples=15)
@given(data=st.data(), flips=MODELS["BCN"][0], seed=SEEDS)
def test_theorem_2_holds_for_the_ranking_regrets_under_bcn(tied, data, flips, seed):
    """At most 180 atoms are sampled, so the false-alarm rate is under 1e-6."""
    clean, scores = data.draw(scored_distributions(tied=tied))
    noise = MODELS["BCN"][1](flips)
    names = bcn(clean, flips, clean.X[:, 0]) | {"s": scores, "rho_max": worst_rate(flips)}
    case = Case(catalogue["theorem-2-bcn"], clean.weights, **names)
    case.assert_holds()
    case.assert_agrees("pi", clean.base_rate)
    case.assert_agrees("reg_rank", clean.ranking_regret(scores))
    case.assert_agrees("reg_rank_bar", flips.corrupted(clean).ranking_regret(scores))
    stated, seen = stated_by(noise, clean), drawn_by(noise, clean, seed)
    for noisy, error in ((stated, ROUNDING), (seen, SAMPLING_ERROR)):
        case.assert_agrees("pi_bar", noisy.base_rate, tolerance=error)
        # Before it is divided by the base rates, a pair's regret is at most half its gap.
        undivided = noisy.ranking_regret(scores) * noisy.base_rate * (1 - noisy.base_rate)
        case.assert_agrees("reg_rank_bar*pi_bar*(1 - pi_bar)", undivided, tolerance=error)


def without_noise(name, clean, scores):
    return Case(catalogue[name], clean.weights, eta=clean.eta, s=scores)


@given(scored_distributions())
def test_ranking_risk_and_balanced_error_are_the_catalogues(scored):
    clean, scores = scored
    excess = clean.ranking_risk(scores) - clean.ranking_risk(clean.eta)
    ranking = without_noise("ranking-regret", clean, scores)
    ranking.assert_agrees("reg_rank", excess)
    ranking.assert_agrees(
        "E(pair_risk(eta(x), eta(x'), s(x) - s(x')))",
        clean.ranking_risk(scores) * clean.base_rate * (1 - clean.base_rate),
    )
    balanced = without_noise("balanced-regret", clean, scores)
    assert balanced.sides() == (clean.balanced_regret(scores),) * 2


@pytest.mark.parametrize("loss", ["zero_one", "ramp", "unhinged", "hinge", "square", "logistic"])
@settings(max_examples=10)
@given(scored_distributions(), st.sampled_from([1, Fraction(1, 3), 3]))
def test_losses_risks_and_regrets_are_the_vocabularys(loss, scored, stretch):
    clean, scores = scored[0], np.array(scored[1]) * stretch
    case = without_noise("section-2-1-2", clean, scores)
    exact = {"tolerance": ROUNDING if loss == "logistic" else 0}
    case.assert_agrees(f"{loss}_loss(-1, s(x))", read_loss(loss).neg(scores), **exact)
    case.assert_agrees(f"{loss}_loss(1, s(x))", read_loss(loss).pos(scores), **exact)
    case.assert_agrees(f"E({loss}_risk(eta(x), s(x)))", clean.risk(scores, loss), **exact)
    if loss not in ("unhinged", "logistic"):  # The vocabulary has no regret for these.
        case.assert_agrees(f"E({loss}_regret(eta(x), s(x)))", clean.regret(scores, loss))
