"""What rests on drawn samples fails where they contradict it, and rarely otherwise."""

import numpy as np
import pytest
from scipy.stats import binom, binomtest

from tests.theorems.empirical.samples import claims
from theorems import Case, Claim, Sampling
from theorems.empirical.samples.confidence import least_mean

COIN = {"f": [0.0, 1.0], "n": 40}
TAIL = "P(avg(S) >= 0.6 for S in samples(n))"
TRUE_TAIL = binom.sf(23, 40, 0.5)


def holds(show, sampling=None, **named):
    try:
        Case(Claim(let=claims.AVERAGE, show=show), [1, 1], sampling, **COIN | named).assert_holds()
    except AssertionError:
        return False
    return True


def test_a_probability_has_the_exact_binomial_interval():
    case = Case(claims.VARIANCE, [1, 1], Sampling(false_alarm=0.01), **COIN)
    hits = round(case.value(TAIL) * 2000)
    assert case.interval(TAIL) == pytest.approx(binomtest(hits, 2000).proportion_ci(0.99))


def test_the_rate_is_shared_among_statements_and_classes():
    claim = Claim(
        let=claims.AVERAGE,
        given=f"{TAIL} <= 1",
        show="all(P(avg(S) >= c[k] for S in samples(n)) <= 0 for k in range(K))",
    )
    case = Case(claim, [1, 1], Sampling(false_alarm=0.01), c=[0.6] * 5, **COIN)
    low, high = binomtest(round(case.value(TAIL) * 2000), 2000).proportion_ci(1 - 0.01 / 2 / 5)
    with pytest.raises(AssertionError, match=rf"\({low:.4g} to {high:.4g}\) <= 0 is false"):
        case.assert_holds()


def test_a_violated_bound_is_told_with_its_estimate_and_rate():
    Case(claims.HOEFFDING, [1, 1], t=0.1, **COIN).assert_holds()
    told = (
        r"as 0\.1\d+ \(0\.\d+ to 0\.1\d+\) <= 0\.0273\d+ is false; that is by 2,000 drawn samples"
    )
    with pytest.raises(AssertionError, match=f"{told}, at a false-alarm rate of 1e-06$"):
        Case(claims.TOO_SHARP, [1, 1], t=0.1, **COIN).assert_holds()


@pytest.mark.parametrize(
    "show",
    [
        "{} == c",
        "not {} != c",
        "{} <= c",
        "-{} >= -c",
        "1/{} >= 1/c",
        "log({}) <= log(c)",
        "abs({} - c) < 1/1000",
        "sqrt({})*{} <= c**(3/2)",
        "ind({} > c) == 0",
        "(1 if {} <= c else 0) == 1",
        "implies({} > c, c > 1)",
        "iff({} <= c, c > 0)",
        "sigmoid({}) <= sigmoid(c)",
        "E(f(x)*{}) <= c/2",
        "prod({} for _k in range(2)) <= c**2",
    ],
)
def test_an_interval_goes_through_any_formula(show):
    show = show.replace("{}", TAIL)
    assert holds(show, c=TRUE_TAIL + 1e-6)
    assert not holds(show, c=TRUE_TAIL / 2)


@pytest.mark.parametrize(
    ("show", "named"),
    [
        (f"{TAIL} == c", {"c": TRUE_TAIL}),
        (
            "P(mean(g[k](x) for x in S) >= 0.6 for S in samples(n)) == c and E(f(x)) > 0",
            {
                "c": TRUE_TAIL,
                "g": np.array([np.random.default_rng(k).permutation(8) % 2 for k in range(30)]).T,
            },
        ),
    ],
    ids=["one", "a free class"],
)
def test_false_alarms_keep_to_their_rate(show, named):
    """Over 60 seeds at a rate of 0.2, a sound case has over 27 with chance 1e-5."""
    claim, atoms = Claim(let=claims.AVERAGE, show=show), 8
    alarms = 0
    for seed in range(60):
        sampling = Sampling(repeats=200, false_alarm=0.2, seed=seed)
        case = Case(claim, np.ones(atoms), sampling, f=np.arange(atoms) % 2, n=40, **named)
        try:
            case.assert_holds()
        except AssertionError:
            alarms += 1
    assert 1 <= alarms <= 27


@pytest.mark.parametrize(
    ("draw", "mean"),
    [
        (lambda rng, size: rng.random(size), 0.5),
        (lambda rng, size: 100.0 * (rng.random(size) < 0.01), 1),
        (lambda rng, size: rng.pareto(1.5, size), 2),
        (lambda rng, size: 1.0 * (rng.random(size) < 0.99), 0.99),
    ],
)
def test_the_lower_bound_on_a_mean_holds_for_any_tail(draw, mean):
    values = draw(np.random.default_rng(0), (300, 1000))
    bounds = least_mean(values.sum(axis=0), (values**2).sum(axis=0), 300, rate=0.05)
    assert np.mean(bounds > mean) <= 0.05
    assert mean != 0.5 or np.median(bounds) > 0.42


def test_a_bounded_average_can_be_contradicted_from_both_sides():
    variance = "E((avg(S) - E(f(x)))**2 for S in samples(n))"
    assert holds(f"{variance} == 1/(4*n)")
    assert not holds(f"{variance} == 1/(8*n)")
    assert not holds(f"{variance} == 1/(2*n)")


def test_an_average_of_a_learner_needs_its_range():
    unbiased = Claim(show="E(m(S) for S in samples(n)) == E(f(x))")

    def case(estimator, **within):
        return Case(unbiased, [1, 1], Sampling(within=within), m=estimator, **COIN)

    with pytest.raises(ValueError, match=r'no bound on m is known.*within=\{"m": \(0, 1\)\}'):
        case(np.mean).assert_holds()
    case(lambda rows: rows.mean(), m=(0, 1)).assert_holds()
    with pytest.raises(AssertionError):
        case(lambda rows: 0.9 * rows.mean(), m=(0, 1)).assert_holds()
    with pytest.raises(ValueError, match="m must give a finite number from 0 to 1, got "):
        case(lambda rows: rows.sum(), m=(0, 1)).assert_holds()


def test_an_average_with_no_known_bound_is_refused():
    with pytest.raises(ValueError, match="no bound is known on what"):
        holds("E(1/avg(S) for S in samples(n)) >= 100")


def test_a_squared_error_is_contradicted_with_no_range():
    bound = "E((m(S) - E(f(x)))**2 for S in samples(n)) <= 1/(4*n)"
    assert holds(bound, m=lambda rows: rows.mean())
    assert not holds(bound, m=lambda rows: rows[:10].mean())


def test_an_event_that_was_never_drawn_contradicts_nothing():
    assert holds("P(avg(S) == 1 for S in samples(n)) > 0")
    assert holds("E(avg(S) for S in samples(n) if avg(S) == 1) <= 1")
    assert holds("E(avg(S) - 2 for S in samples(n) if avg(S) == 1) == -1")
    assert holds("any(avg(S) == 1 for S in samples(n))")
    assert holds("not all(avg(S) < 1 for S in samples(n))")
    assert not holds("any(avg(S) > 1 for S in samples(n))", n=5)
    assert not holds("not any(avg(S) > 0.6 for S in samples(n))")


def test_a_hypothesis_is_judged_as_the_conclusion_is():
    claim = Claim(let=claims.AVERAGE, given={"rare": f"{TAIL} <= c"}, show="c > 0.133")
    with pytest.raises(ValueError, match=r"hypothesis 'rare' fails.*false-alarm rate of 1e-06"):
        Case(claim, [1, 1], c=0.05, **COIN)
    with pytest.raises(AssertionError, match="did not settle the hypothesis 'rare', which may be"):
        Case(claim, [1, 1], c=0.13, **COIN).assert_holds()


def test_choosing_a_model_needs_the_union_bound():
    loss = np.random.default_rng(0).integers(2, size=(200, 60))
    named = {"loss": loss, "t": 0.15, "n": 30, "best": claims.minimiser}
    sampling = Sampling(repeats=300)
    Case(claims.FINITE_CLASS, np.ones(200), sampling, **named).assert_holds()
    with pytest.raises(AssertionError, match="300 drawn samples"):
        Case(claims.NO_UNION_BOUND, np.ones(200), sampling, **named).assert_holds()
