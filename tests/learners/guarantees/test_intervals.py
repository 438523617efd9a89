"""The intervals of clean_score and clean_difference: their ends, coverage and width."""

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.stats import binom, norm
from sklearn.metrics import accuracy_score, balanced_accuracy_score, roc_auc_score

from learners import clean_difference, clean_score
from learners.guarantees.sampling import Sample, linear, upper_limit
from theorems import catalogue

Z = norm.ppf(0.975)
METRICS = {
    "accuracy": accuracy_score,
    "balanced_accuracy": balanced_accuracy_score,
    "roc_auc": roc_auc_score,
}
MATRIX = np.array([[0.9, 0.1], [0.2, 0.8]])
each_metric = pytest.mark.parametrize("metric", METRICS)


def draw(n_rows, metric, seed=0):
    """True labels, those that went through MATRIX, and two models' outputs."""
    rng = np.random.default_rng(seed)
    true = (rng.random(n_rows) < 0.4).astype(int)
    given = (rng.random(n_rows) < MATRIX[true, 1]).astype(int)
    first = 2 * true - 1 + rng.normal(size=n_rows)
    outputs = first.round(1), first + rng.normal(size=n_rows)
    return true, given, *(outputs if metric == "roc_auc" else np.greater(outputs, 0).astype(int))


def assumptions(true):
    count = len(true) // 4
    return {
        "noise_matrix": MATRIX,
        "max_rate": 0.2,
        "mean_rate": 0.14,
        "trusted": (range(count), true[:count]),
    }


@each_metric
def test_with_no_noise_the_estimate_is_scikit_learns(metric):
    true, given, first, second = draw(300, metric)
    expected = METRICS[metric](true, first), METRICS[metric](true, second)
    for y, stated in [
        (true, {"noise_matrix": np.eye(2)}),
        (true, {"max_rate": 0}),
        (true, {"mean_rate": 0}),
        (given, {"trusted": (np.ones(300, dtype=bool), true)}),
    ]:
        result = clean_score(y, first, metric=metric, **stated)
        assert result.low < result.estimate == pytest.approx(expected[0])
        assert result.estimate < result.high
        if metric == "accuracy" or not next(iter(stated)).endswith("rate"):
            result = clean_difference(y, first, second, metric=metric, **stated)
            assert result.estimate == pytest.approx(expected[0] - expected[1])


@each_metric
@pytest.mark.parametrize("name", ["noise_matrix", "max_rate", "mean_rate", "trusted"])
def test_many_rows_give_an_interval_around_the_true_score(metric, name):
    """At this confidence, a false alarm has a chance of 1 in 10,000."""
    true, given, first, second = draw(40_000, metric)
    options = {"metric": metric, "confidence": 0.9999, name: assumptions(true)[name]}
    truth = METRICS[metric](true, first)
    results = [(clean_score(given, first, **options), truth)]
    if metric == "accuracy" or not name.endswith("rate"):
        lead = truth - METRICS[metric](true, second)
        results.append((clean_difference(given, first, second, **options), lead))
    for result, expected in results:
        assert result.low < expected < result.high
        assert name.endswith("rate") or result.high - result.low < 0.04
        assert catalogue[result.statement].expect == "proved"
        assert name.replace("_", "-") in result.statement or not name.endswith("rate")


@each_metric
@pytest.mark.parametrize("name", ["noise_matrix", "trusted"])
def test_the_margin_is_that_of_the_estimates_spread(metric, name):
    """The spread of 40 draws fails this with a chance of about 1 in 100."""
    found = []
    for seed in range(40):
        true, given, first, _ = draw(2000, metric, seed)
        result = clean_score(given, first, metric=metric, **{name: assumptions(true)[name]})
        found.append((result.estimate, result.high - result.low))
    estimates, widths = np.transpose(found)
    assert 2 * Z * estimates.std(ddof=1) == pytest.approx(widths.mean(), rel=0.3)


def test_the_exact_coverage_of_an_accuracy_holds_up_to_0_and_1():
    hits = np.arange(201)
    results = [clean_score(np.arange(200) < k, np.ones(200), mean_rate=0) for k in hits]
    low, high = np.transpose([(each.low, each.high) for each in results])[:, :, None]
    truths = np.linspace(0, 1, 4001)
    covered = binom.pmf(hits[:, None], 200, truths) * ((low <= truths) & (truths <= high))
    assert 0.94 < covered.sum(axis=0).min() < covered.sum(axis=0).mean() < 0.96


@pytest.mark.parametrize("counts", [[30, 50, 15, 5], [3, 90, 7, 0], [100, 0, 0, 0]])
def test_a_limit_is_the_extreme_that_pearsons_statistic_allows(counts):
    gains, kept = np.array([-1.0, 0, 0.5, 3]), np.subtract(counts, [0.5, 0, 0, 0])

    def slack(p):
        return Z**2 / kept.sum() - np.sum((kept / kept.sum() - p) ** 2 / p)

    best = minimize(
        lambda p: -p @ gains / 100,
        (kept + 0.1) / (kept + 0.1).sum(),
        tol=1e-10,
        bounds=[(1e-7, 1)] * 4,
        constraints=[{"type": "ineq", "fun": slack}, {"type": "eq", "fun": lambda p: p.sum() - 1}],
    )
    assert best.success
    sample = Sample(gains[:, None], np.array(counts, dtype=float))
    assert upper_limit(linear(np.ones(1)), [sample], Z) == pytest.approx(-100 * best.fun, abs=1e-4)


@pytest.mark.parametrize(
    ("stated", "score", "difference"),
    [
        ({"mean_rate": 0.05}, (0.65, 0.75), (0, 0.2)),
        ({"max_rate": 0.2}, (0.5 / 0.8, 0.7 / 0.8), (0.04 / 0.8, 0.16 / 0.8)),
    ],
)
def test_the_interval_tends_to_the_sharp_bound(stated, score, difference):
    """Both models are right on half the rows, only the first on 20%, and only the second on 10%."""
    first, second = np.repeat([[1, 1, 0, 0], [1, 0, 1, 0]], [250_000, 100_000, 50_000, 100_000], 1)
    given = np.ones(len(first), dtype=int)
    for result, (low, high) in [
        (clean_score(given, first, **stated), score),
        (clean_difference(given, first, second, **stated), difference),
    ]:
        assert low - 0.003 < result.low < low
        assert high < result.high < high + 0.003


def test_coverage_holds_where_the_balanced_bound_has_a_corner():
    """A perfect model under the largest rate, with 100 rows of each class. The sum is exact."""
    predicted = np.repeat([0, 1], 100)

    def misses(*flips):
        given = predicted ^ (np.arange(200) % 100 < np.repeat(flips, 100))
        return clean_score(given, predicted, metric="balanced_accuracy", max_rate=0.2).high < 1

    # The more flips there are in one class, the fewer in the other lead to a miss.
    missed, most_covered = 0, 35
    for flips in range(5, 40):
        while most_covered >= 0 and misses(flips, most_covered):
            most_covered -= 1
        missed += binom.pmf(flips, 100, 0.2) * binom.sf(most_covered, 100, 0.2)
    assert 0.005 < missed < 0.035


@each_metric
def test_a_perfect_record_on_few_rows_is_no_certainty(metric):
    y = np.arange(40) % 2
    for stated in {"noise_matrix": np.eye(2)}, {"mean_rate": 0}, {"trusted": (range(20), y[:20])}:
        result = clean_score(y, y, metric=metric, **stated)
        assert 0.5 < result.low < 0.93 and result.high == pytest.approx(1)


def test_one_class_is_enough_for_accuracy():
    for stated in {"max_rate": 0}, {"trusted": (range(20), ["a"] * 20)}:
        low = clean_score(["a"] * 20, ["a"] * 20, **stated).low
        assert low == pytest.approx(0.025 ** (1 / 20), abs=0.01)  # Clopper and Pearson's.


def test_an_estimate_above_1_keeps_its_margin():
    y = np.arange(200) % 2
    result = clean_score(y ^ (np.arange(200) < 8), y, noise_matrix=[[0.9, 0.1], [0.1, 0.9]])
    assert result.low < 0.97 and result.estimate == result.high == 1


def test_a_class_too_rare_to_measure_may_have_any_recall():
    y = np.repeat([0, 1, 2], [5000, 5000, 2])
    result = clean_score(y, y, metric="balanced_accuracy", noise_matrix=np.eye(3))
    assert result.low == pytest.approx(2 / 3, abs=0.002) and result.high == pytest.approx(1)


def test_the_bias_of_many_small_classes_is_covered():
    """Each recall is 0.9 and is overestimated. Four draws miss twice with a chance under 1%."""
    rng, n_classes, n_rows = np.random.default_rng(0), 300, 24_000
    matrix = np.where(np.eye(n_classes), 0.6, 0.4 / (n_classes - 1))
    covered = 0
    for _ in range(4):
        true = rng.integers(n_classes, size=n_rows)
        given, predicted = (
            (true + (rng.random(n_rows) < rate) * rng.integers(1, n_classes, n_rows)) % n_classes
            for rate in (0.4, 0.1)
        )
        result = clean_score(given, predicted, metric="balanced_accuracy", noise_matrix=matrix)
        assert result.high - result.low < 0.05
        covered += result.low < 0.9 < result.high
    assert covered >= 3


@each_metric
def test_good_noisy_labels_narrow_what_trusted_rows_give(metric):
    true, _, first, _ = draw(8000, metric)
    given = true ^ (np.arange(8000) % 50 == 0)
    trusted = range(1000), true[:1000]
    helped = clean_score(given, first, metric=metric, trusted=trusted)
    alone = clean_score(given[:1000], first[:1000], metric=metric, trusted=trusted)
    assert helped.high - helped.low < 0.8 * (alone.high - alone.low)


@pytest.mark.parametrize("metric", ["accuracy", "balanced_accuracy"])
def test_trusted_rows_serve_many_classes(metric):
    """A false alarm has a chance of 1 in 10,000."""
    rng = np.random.default_rng(0)
    true = rng.choice(20, 40_000, p=np.arange(5, 25) / 290)
    given, first, second = (
        np.where(rng.random(len(true)) < rate, rng.integers(20, size=len(true)), true)
        for rate in (0.1, true / 40, 0.4)
    )
    options = {"metric": metric, "confidence": 0.9999, "trusted": (range(8000), true[:8000])}
    result = clean_difference(given, first, second, **options)
    lead = METRICS[metric](true, first) - METRICS[metric](true, second)
    assert lead - 0.03 < result.low < lead < result.high < lead + 0.03


@each_metric
def test_swapping_the_models_mirrors_the_difference(metric):
    true, given, first, second = draw(500, metric)
    for name in ("noise_matrix", "trusted"):
        options = {"metric": metric, name: assumptions(true)[name]}
        one = clean_difference(given, first, second, **options)
        other = clean_difference(given, second, first, **options)
        assert (one.low, one.high) == pytest.approx((-other.high, -other.low), abs=1e-3)


def test_more_confidence_gives_a_wider_interval():
    _, given, first, _ = draw(5000, "accuracy")
    narrow, wide = (clean_score(given, first, mean_rate=0, confidence=c) for c in (0.8, 0.99))
    ratio = (wide.high - wide.low) / (narrow.high - narrow.low)
    assert ratio == pytest.approx(norm.ppf(0.995) / norm.ppf(0.9), rel=0.01)
