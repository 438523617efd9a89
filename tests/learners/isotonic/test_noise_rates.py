"""Noise rates, the correction that uses them, and the flip function.

The statistical tests are seeded. On 100 other seeds the test of the correction raised one false
alarm, and on 30 the tests of one-sided and two-sided intervals raised one and two. The others
raised none in 100: a rate under 3% with 95% confidence.
"""

import numpy as np
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.special import expit
from scipy.stats import binomtest

from learners import Isotron, SLIsotron, estimate_noise_rates
from learners.isotonic.link import Link

both = pytest.mark.parametrize("learner", [Isotron, SLIsotron])


def flipped(seed, n=10_000, share=0.5, distance=5.0, neg=0.4, pos=0.1):
    rng = np.random.default_rng(seed)
    y = rng.random(n) < share
    X = rng.normal(size=(n, 3))
    X[:, 0] += distance * (y - 0.5)
    return X, y, y ^ (rng.random(n) < np.where(y, pos, neg))


@pytest.mark.parametrize(("share", "tolerance"), [(0.5, 0.03), (0.1, 0.07), (0.9, 0.07)])
def test_each_rate_is_found_for_its_own_class(share, tolerance, seed=0):
    X, _, noisy = flipped(seed, share=share)
    rates = estimate_noise_rates(X, noisy, n_resamples=1)
    assert_allclose([rates.neg, rates.pos], [0.4, 0.1], atol=tolerance)


def test_pure_ends_give_their_exact_frequencies_and_binomial_intervals():
    X, y = np.repeat([[0.0], [1.0]], 2, axis=0), ["ham", "spam"] * 2
    weight = [700, 300, 400, 3600]
    rates = estimate_noise_rates(X, y, sample_weight=weight, n_resamples=4000, random_state=0)
    assert_allclose([rates.neg, rates.pos], [0.3, 0.1])
    for interval, p, n in ((rates.neg_interval, 0.3, 1000), (rates.pos_interval, 0.1, 4000)):
        error = np.sqrt(p * (1 - p) / n)
        assert_allclose(interval, [p - 1.96 * error, p + 1.96 * error], atol=0.25 * error)


@pytest.mark.parametrize("seed", [130, 131, 190])
def test_rare_features_cannot_gather_a_tail_of_unflipped_rows(seed):
    """At these seeds, a tail of any width gives a ``neg`` that is too low by 0.13 or more."""
    rng, n = np.random.default_rng(seed), 3000
    y = rng.random(n) < 0.5
    X = np.eye(40)[rng.integers(40, size=n)] * (rng.random((n, 1)) < 0.4) * ~y[:, None]
    X[:, 0] = y + 0.05 * rng.normal(size=n)
    noisy = y ^ (rng.random(n) < np.where(y, 0.2, 0.4))
    corrected = Isotron(noise_rates="estimate").fit(X, noisy)
    for rates in (estimate_noise_rates(X, noisy, n_resamples=1), corrected.noise_rates_):
        assert_allclose([rates.neg, rates.pos], [0.4, 0.2], atol=0.08)


@pytest.mark.parametrize("end", ["neg", "pos"])
@pytest.mark.parametrize(("scale", "expected"), [(1, 2002 / 5040), (10, 2 / 40)])
def test_a_purer_end_is_believed_only_if_it_has_enough_rows(end, scale, expected):
    X, y = np.repeat([[0.0], [1.0], [2.0]], 2, axis=0), np.array([False, True] * 3)
    weight = scale * np.array([38, 2, 3000, 2000, 1000, 4000])
    rates = estimate_noise_rates(X, y ^ (end == "pos"), sample_weight=weight, n_resamples=1)
    assert getattr(rates, end) == pytest.approx(expected)


def test_clean_separated_classes_have_no_noise():
    X, y, _ = flipped(0, n=500, distance=20)
    rates = estimate_noise_rates(X, y, random_state=0)
    assert (rates.neg, rates.pos, rates.neg_interval) == (0, 0, (0, 0))


@pytest.mark.parametrize("distance", [0.5, 1.5])
def test_overlap_reads_as_noise_so_the_intervals_start_at_zero(distance, seed=0):
    X, _, noisy = flipped(seed, n=3000, distance=distance, neg=0.1, pos=0.05)
    with pytest.warns(UserWarning, match="classes overlap.*intervals start at 0"):
        rates = estimate_noise_rates(X, noisy, n_resamples=50, random_state=0)
    assert rates.neg_interval[0] == rates.pos_interval[0] == 0
    assert 0.1 < rates.neg < rates.neg_interval[1] < rates.neg + 0.1
    assert 0.05 < rates.pos < rates.pos_interval[1] < rates.pos + 0.1


def test_a_one_sided_interval_ends_just_past_wilsons_bound():
    X, y = np.repeat([[0.0], [1.0]], 2, axis=0), [0, 1] * 2
    with pytest.warns(UserWarning, match="too few"):
        rates = estimate_noise_rates(X, y, sample_weight=[21, 9, 4, 36], confidence=0.9)
    tails = binomtest(9, 30, alternative="less"), binomtest(4, 40, alternative="less")
    expected = [(0, tail.proportion_ci(0.9, "wilson").high + 0.01) for tail in tails]
    assert_allclose([rates.neg_interval, rates.pos_interval], expected)


def test_few_rows_cannot_show_that_the_classes_are_separable():
    X, _, noisy = flipped(0, n=100, distance=20)
    with pytest.warns(UserWarning, match="rows are too few"):
        assert estimate_noise_rates(X, noisy, n_resamples=20).neg_interval[0] == 0


@pytest.mark.filterwarnings("error")
def test_nearly_separable_classes_keep_both_ends(seed=0):
    X, _, noisy = flipped(seed, n=3000, distance=4)
    rates = estimate_noise_rates(X, noisy, n_resamples=50, random_state=0)
    assert 0.3 < rates.neg_interval[0] < rates.neg < rates.neg_interval[1] < 0.5


def test_the_seed_moves_only_the_intervals():
    X, _, noisy = flipped(0, n=500)
    first, again, other = (estimate_noise_rates(X, noisy, random_state=s) for s in (0, 0, 1))
    assert first == again
    assert (first.neg, first.pos) == (other.neg, other.pos)
    assert first.neg_interval != other.neg_interval
    narrow = estimate_noise_rates(X, noisy, confidence=0.5, random_state=np.random.RandomState(0))
    assert np.ptp(narrow.neg_interval) < 0.6 * np.ptp(first.neg_interval)


def test_untidy_input_gives_the_same_rates():
    X, _, noisy = flipped(0, n=500)
    tidy = estimate_noise_rates(X, noisy, n_resamples=1)
    for features, labels in ((sparse.coo_array(X), 2 * noisy - 1), (X.tolist(), noisy.astype(str))):
        rates = estimate_noise_rates(features, labels, n_resamples=1)
        assert_allclose([rates.neg, rates.pos], [tidy.neg, tidy.pos])


def test_features_that_say_nothing_warn_and_correct_nothing():
    X, y = np.zeros((20, 2)), np.arange(20) < 5
    with pytest.warns(UserWarning, match="too little"):
        rates = estimate_noise_rates(X, y, random_state=0)
    assert_allclose([rates.neg, rates.pos], [0.25, 0.75])
    with pytest.warns(UserWarning, match="too little"):
        model = SLIsotron(noise_rates="estimate").fit(X, y)
    assert_allclose(model.predict_proba(X)[:, 1], 0.25)


@pytest.mark.parametrize(
    "bad", [{"confidence": 95}, {"confidence": "high"}, {"n_resamples": 0}, {"random_state": -1}]
)
def test_bad_options_are_named(bad):
    with pytest.raises(ValueError, match=f"{next(iter(bad))} must"):
        estimate_noise_rates([[0], [1]], [0, 1], **bad)


@both
@pytest.mark.parametrize("rates", ["estimate", {"neg": 0.4, "pos": 0.1}])
def test_the_correction_recovers_the_clean_probability(learner, rates, seed=0):
    X, _, noisy = flipped(seed, n=20_000, distance=3)
    eta = expit(3 * X[:, 0])
    plain, corrected = learner().fit(X, noisy), learner(noise_rates=rates).fit(X, noisy)
    assert np.abs(plain.predict_proba(X)[:, 1] - (0.4 + 0.5 * eta)).mean() < 0.02
    assert np.abs(corrected.predict_proba(X)[:, 1] - eta).mean() < 0.04
    assert corrected.threshold_ == pytest.approx(0.65, abs=0.02)
    assert corrected.score(X, eta > 0.5) > 0.97 > plain.score(X, eta > 0.5)
    assert_array_equal(corrected.predict(X), corrected.decision_function(X) > 0)
    assert_array_equal(corrected.predict(X), X @ corrected.coef_[0] + corrected.intercept_ > 0)


def test_an_estimate_can_be_handed_to_a_learner():
    X, _, noisy = flipped(0, n=500)
    rates = estimate_noise_rates(X, noisy, n_resamples=1)
    used = SLIsotron(noise_rates=rates).fit(X, noisy).noise_rates_
    assert (used.neg, used.pos) == (rates.neg, rates.pos)


def test_the_flip_function_inverts_flipping():
    z = np.arange(-3.0, 4)
    clean, flip = expit(z), 0.4 * np.exp(-abs(z))
    link = Link(z, clean * (1 - flip) + (1 - clean) * flip)
    assert_allclose(link.flip_probability(z, expit), np.where(z == 0, np.nan, flip))


@both
def test_the_flip_function_is_recovered_from_noisy_labels(learner, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(50_000, 2))
    noisy = (X[:, 0] > 0) ^ (rng.random(len(X)) < 0.35 * np.exp(-(X[:, 0] ** 2)))
    z = np.array([-2, -1, -0.5, 0.5, 1, 2])
    recovered = learner().fit(X, noisy).link_.flip_probability(z, lambda z: z > 0)
    assert_allclose(recovered, 0.35 * np.exp(-(z**2)), atol=0.06)


@pytest.mark.parametrize(
    ("clean_link", "message"),
    [
        (lambda z: z, "gives 2 at row 1"),
        (lambda z: z * np.nan, "NaN at row 0"),
        (lambda z: z[:1], "length 1 for 2 rows"),
        ([0, 1], "must be a function"),
    ],
)
def test_a_bad_clean_link_is_named(clean_link, message):
    with pytest.raises((ValueError, TypeError), match=f"clean_link.*{message}"):
        Link(np.arange(2.0), np.arange(2.0)).flip_probability([0, 2], clean_link)


def test_the_link_holds_its_end_values_and_refuses_nan():
    link = Link(np.array([0.0, 2.0]), np.array([0.25, 0.75]))
    assert_allclose(link([-np.inf, -1, 1, 9]), [0.25, 0.25, 0.5, 0.75])
    with pytest.raises(ValueError, match="scores has NaN at row 1"):
        link([0, np.nan])


def test_the_plot_draws_the_link():
    link = Link(np.array([0.0, 2.0]), np.array([0.25, 0.75]))
    ax = Figure().subplots()
    assert link.plot(ax, label="fitted") is ax
    assert_array_equal(ax.lines[0].get_xydata(), [[0, 0.25], [2, 0.75]])
    assert ax.lines[0].get_label() == "fitted"
    assert "noisy" in ax.get_ylabel()
