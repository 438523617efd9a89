"""The values of terms with draws and samples, against closed forms and plain loops."""

from fractions import Fraction
from itertools import product
from math import comb, prod

import numpy as np
import pytest
from scipy.stats import binom

from tests.theorems.empirical.samples import claims
from theorems import Case, Claim, Sampling

F, WEIGHTS = [0, Fraction(1, 2), 1], [1, 1, 2]


def test_few_samples_give_fractions():
    case = Case(claims.VARIANCE, WEIGHTS, f=F, n=3)
    assert case.sides() == (Fraction(11, 64) / 3, Fraction(11, 64) / 3)
    assert case.interval("P(avg(S) == 1 for S in samples(n))") == (Fraction(1, 8),) * 2


@pytest.mark.parametrize("kind", [Fraction, float])
@pytest.mark.parametrize(
    ("formula", "of"),
    [
        (
            "E(prod(1 - 2*f(x) for x in S) for S in samples(n))",
            lambda s: prod(1 - 2 * e for e in s),
        ),
        ("E(max(f(x) for x in S) for S in samples(n))", max),
        (
            "P(all(f(S[i]) < f(S[j]) for i in range(n) for j in range(n) if i < j) "
            "for S in samples(n))",
            lambda s: s[0] < s[1] < s[2],
        ),
        (
            "E(P(f(x) < avg(S)) for S in samples(n))",
            lambda s: (sum(s) > 0) / 4 + (sum(s) > 1.5) / 4,
        ),
    ],
)
def test_an_average_over_few_samples_is_the_weighted_sum(kind, formula, of):
    rows = product(range(3), repeat=3)
    total = sum(prod(WEIGHTS[i] for i in each) * of([F[i] for i in each]) for each in rows) / 64
    case = Case(claims.VARIANCE, WEIGHTS, f=list(map(kind, F)), n=3)
    assert case.value(formula) == pytest.approx(total, abs=1e-14)


@pytest.mark.parametrize("kind", [Fraction, float])
def test_each_member_has_coins_of_its_own(kind):
    rates = {"eta": [kind(0.25)], "neg": [kind(0.125)], "pos": [kind(0.5)]}
    claim = Claim(
        draw=claims.DEFINITION_1,
        show="P(sum(ind(y_bar(x) == 1) for x in S) == 2 for S in samples(n)) <= 1",
    )
    p = 0.25 * 0.5 + 0.75 * 0.125
    assert Case(claim, [1], n=4, **rates).sides()[0] == pytest.approx(comb(4, 2) * (p - p * p) ** 2)
    low, high = Case(claim, [1], n=12, **rates).interval(str(claim.show).removesuffix(" <= 1"))
    assert low < binom.pmf(2, 12, p) < high < low + 0.11


def test_drawn_classes_follow_the_rows_of_the_matrix():
    claim = Claim(
        draw=claims.BY_A_MATRIX,
        let={"share[j, k](S)": "mean(ind(y(x) == j and y_bar(x) == k) for x in S)"},
        show="E(share[j, k](S) for S in samples(n)) == E(eta[j](x))*T[j, k]",
    )
    T, eta = np.array([[0.8, 0.2, 0], [0, 0.5, 0.5], [0.1, 0, 0.9]]), [[1, 0, 0], [0.2, 0.3, 0.5]]
    case = Case(claim, [1, 3], T=T, eta=eta, n=50)
    case.assert_holds()
    joint = np.array([[0.4], [0.225], [0.375]]) * T
    assert case.sides()[0] == pytest.approx(joint, abs=0.01)
    assert (case.sides()[0] == 0).tolist() == (T == 0).tolist()


def test_rounding_does_not_move_a_mean_off_its_threshold():
    assert 0.6 - 0.5 < 0.1
    case = Case(claims.HOEFFDING, [1.0, 1.0], f=[0.0, 1.0], n=5, t=0.1)
    assert case.sides()[0] == pytest.approx(0.5)


@pytest.mark.parametrize("n", [2, 30])
def test_two_samples_are_independent(n):
    case = Case(claims.VARIANCE, [1.0, 1.0], Sampling(repeats=500), f=[0.0, 1.0], n=n)
    pairs = "P(avg(S) == avg(V) for S in samples(n) for V in samples(n))"
    nested = "E(2*P(avg(S) == avg(V) for V in samples(n)) for S in samples(n))/2"
    for low, high in map(case.interval, (pairs, nested)):
        assert low - 1e-12 <= binom.pmf(n, 2 * n, 0.5) <= high + 1e-12 < 0.5


def test_an_inner_sample_is_drawn_apart_from_the_outer_one():
    case = Case(claims.VARIANCE, [1.0, 1.0], Sampling(repeats=50), f=[0.0, 1.0], n=40)
    same = "all(f(S[i]) == f(V[i]) for i in range(n))"
    assert case.value(f"E(2*P({same} for V in samples(n)) for S in samples(n))") == 0


def test_a_learner_has_its_risk_on_each_sample():
    loss = np.random.default_rng(0).random((3, 4))
    case = Case(claims.FINITE_CLASS, WEIGHTS, loss=loss, t=0.1, n=3, best=claims.minimiser)
    shares = np.array(WEIGHTS) / 4
    samples = map(list, product(range(3), repeat=3))
    risk = sum(shares[s].prod() * shares @ loss[:, loss[s].sum(0).argmin()] for s in samples)
    assert case.value("E(R[best(S)] - R[k] for S in samples(n))") == pytest.approx(
        risk - shares @ loss
    )


def test_the_seed_decides_the_estimate():
    def estimate(seed):
        return Case(claims.VARIANCE, WEIGHTS, Sampling(seed=seed), f=F, n=20).sides()[0]

    assert estimate(1) == estimate(1) != estimate(2)


def test_a_product_may_miss_by_rounding_alone():
    claim = Claim(show="prod(p[k] for k in range(K)) + c == 0")
    Case(claim, [1.0], p=[-0.1, 0.7, 0.3], c=0.021).assert_holds()
    with pytest.raises(AssertionError):
        Case(claim, [1.0], p=[-0.1, 0.7, 0.3], c=0.0210001).assert_holds()


@pytest.mark.parametrize("kind", [Fraction, float])
def test_chances_that_are_no_distribution_are_told_with_their_row(kind):
    rates = {"neg": [0, 0], "pos": [0, 0], "g": [1, 1]}
    with pytest.raises(ValueError, match="the chances of y are no distribution with x at atom 1"):
        Case(claims.LEMMA_1, [1, 1], eta=[kind(0.5), kind(1.5)], **rates)


def test_chances_may_sum_to_one_but_for_rounding():
    named = {"eta": [[0.1, 0.2, 0.7000000000000003]], "L": [[1, 2, 3]], "U": np.eye(3)}
    Case(claims.BACKWARD, [1], T=np.eye(3), **named).assert_holds()
    with pytest.raises(ValueError, match="the chances of y_bar are no distribution"):
        Case(claims.BACKWARD, [1], T=np.eye(3) / 2, **named | {"U": 2 * np.eye(3)})


def test_a_measured_let_gives_a_draw_its_chances():
    claim = Claim(
        let={"p(x)": "sigmoid(z(x))"}, draw={"y(x)": "ind(chance(p(x)))"}, show="E(y(x)) > 0"
    )
    assert Case(claim, [1, 1], p=[0.25, 0.75]).sides()[0] == 0.5
    with pytest.raises(ValueError, match="the chances of y are no distribution with x at atom 0"):
        Case(claim, [1, 1], p=[-0.25, 0.75])


def test_a_draw_has_no_value_at_a_row():
    case = Case(claims.LEMMA_1, [1], eta=[0.5], neg=[0], pos=[0], g=[1])
    with pytest.raises(ValueError, match="y is random"):
        case.value("y(x)")


@pytest.mark.parametrize("n", [2, 40])
def test_a_term_without_a_value_on_a_sample_is_refused(n):
    claim = Claim(show="E(1/min(f(x) for x in S) for S in samples(n)) >= 0")
    with pytest.raises(ValueError, match=r"has no value.* on the sample with rows \["):
        Case(claim, [1.0, 1.0], f=[0.0, 1.0], n=n).assert_holds()


def test_too_many_members_are_refused_at_once():
    with pytest.raises(ValueError, match="2,000,000,000 numbers, which is over 50,000,000"):
        Case(claims.VARIANCE, [1, 1], f=[0, 1], n=10**6).assert_holds()
