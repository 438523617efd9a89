from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from hypothesis import Phase, find, given, settings
from hypothesis import strategies as st

from samplers import BCN, SIN, strategies

SCORES = np.array([Fraction(k, 6) for k in range(-8, 9)])


def keeps_order(eta, noisy):
    return all(b < d for (a, b), (c, d) in combinations(zip(eta, noisy, strict=True), 2) if a < c)


def example(strategy, condition):
    return find(strategy, condition, settings=settings(phases=[Phase.generate]))


@given(strategies.distributions(min_atoms=2, max_atoms=9))
def test_distributions_are_exact_and_ordered_by_their_feature(distribution):
    z = distribution.X[:, 0]
    assert 2 <= len(distribution) <= 9
    assert distribution.exact
    assert sum(distribution.weights) == 1
    assert 0 < distribution.base_rate < 1
    assert np.all(np.diff(z) > 0)
    assert np.all(np.diff(distribution.eta) >= 0)
    assert np.all(abs(z) <= 1)
    assert np.array_equal(z > 0, distribution.eta > 0.5)


@given(st.data(), st.booleans())
def test_flips_are_admissible(data, label_independent):
    for flips_of in (strategies.admissible_flips, strategies.boundary_consistent_flips):
        flips = data.draw(flips_of(label_independent=label_independent))
        neg, pos = flips.neg(SCORES), flips.pos(SCORES)
        assert min(*neg, *pos) >= 0
        assert max(neg + pos) < 1
        assert not label_independent or np.array_equal(neg, pos)
        np.testing.assert_allclose(flips.neg(SCORES.astype(float)), neg.astype(float), atol=1e-15)


@given(strategies.boundary_consistent_flips())
def test_boundary_consistent_flips_meet_b_and_c(flips):
    neg, pos = flips.neg(SCORES), flips.pos(SCORES)
    for values in (neg, pos):
        assert np.all(np.diff(values[SCORES <= 0]) >= 0)
        assert np.all(np.diff(values[SCORES >= 0]) <= 0)
    assert np.all(np.diff(pos - neg) <= 0)


@given(strategies.distributions(), strategies.boundary_consistent_flips())
def test_flips_work_with_both_models_and_keep_order(distribution, flips):
    exact = flips.corrupted(distribution).eta
    assert keeps_order(distribution.eta, exact)
    for noise in (
        BCN(lambda X: X[:, 0], neg=flips.neg, pos=flips.pos),
        SIN([1], neg=flips.neg, pos=flips.pos),
    ):
        rounded = noise.noisy_eta(distribution.X, distribution.eta)
        np.testing.assert_allclose(rounded, exact.astype(float), atol=1e-15)


def test_without_condition_c_fifty_examples_break_order(monkeypatch):
    def leave_as_drawn(neg_rises, pos_rises, neg_falls, pos_falls):
        return pos_rises, neg_falls

    monkeypatch.setattr(strategies, "_impose_condition_c", leave_as_drawn)

    @settings(max_examples=50, phases=[Phase.generate])
    @given(strategies.distributions(), strategies.boundary_consistent_flips())
    def order_is_kept(distribution, flips):
        assert keeps_order(distribution.eta, flips.corrupted(distribution).eta)

    with pytest.raises(AssertionError):
        order_is_kept()


@given(strategies.symmetric_losses())
def test_symmetric_losses_reach_their_stated_range(loss):
    values = loss.pos(SCORES)
    assert (min(values), max(values)) == (loss.low, loss.high)
    assert set(values + loss.neg(SCORES)) == {loss.total}
    assert min(loss.neg(SCORES)) >= 0


def test_the_awkward_cases_are_drawn():
    assert example(strategies.scorers(3), lambda s: len(set(s)) == 2 and 0 in s)
    assert example(strategies.distributions(), lambda d: 1 < len(set(d.eta)) < len(d))
    assert example(strategies.distributions(), lambda d: {0, 1} & set(d.eta))
    assert example(
        strategies.boundary_consistent_flips(),
        lambda f: len(set(f.pos(SCORES) - f.neg(SCORES))) > 1,
    )


def test_impossible_sizes_are_refused():
    with pytest.raises(ValueError, match="max_atoms must be at least 3"):
        strategies.distributions(min_atoms=3, max_atoms=2)
    with pytest.raises(ValueError, match="n_atoms"):
        strategies.scorers(0)
