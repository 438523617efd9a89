"""The coverage, width and speed of clean_score and clean_difference, at 95% confidence.

True scores are scikit-learn's, on the whole population. A refusal counts as a miss. Times are the
least single-thread CPU time of five runs.
"""

import argparse
import csv
import time
from itertools import product
from pathlib import Path

import numpy as np
from clean_score_settings import METRICS, settings
from noise_matrix_settings import print_header, print_row
from scipy.stats import binomtest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from threadpoolctl import threadpool_limits

from learners import clean_score
from learners.guarantees.worst_cases import MaxRate, MeanRate

ASSUMPTIONS = ("noise_matrix", "max_rate", "mean_rate", "trusted")


def groups(options, assumptions=ASSUMPTIONS):
    """The settings of each metric and assumption, with the first cells of its row."""
    for is_difference, metric, assumption in product((False, True), METRICS, assumptions):
        chosen = options.metric in (None, metric) and options.assumption in (None, assumption)
        if chosen and (found := list(settings(metric, is_difference, assumption))):
            yield (metric + (", difference" if is_difference else ""), assumption), found


def intervals(setting, n_rows, draws):
    """Return the lows, the highs and the estimates."""
    seed = f"{setting.metric} {setting.is_difference} {setting.assumption} {setting.name}"
    rng, found = np.random.default_rng(list(seed.encode())), []
    for _ in range(draws):
        try:
            result = setting.call(setting.population.draw(n_rows, rng))()
            found.append((result.low, result.high, result.estimate))
        except ValueError:
            found.append((np.nan,) * 3)
    return np.transpose(found)


def coverage(options):
    print_header(
        *(f"{options.rows:,} rows", "assumption", "settings", "least coverage, %", "where"),
        *("mean coverage, %", "median width", "refused"),
    )
    for cells, found in groups(options):
        covered, widths, refused = [], [], 0
        for setting in found:
            low, high, _ = intervals(setting, options.rows, options.draws)
            truth = setting.score(setting.population.true)
            covered.append(100 * np.mean((low <= truth) & (truth <= high)))
            widths.append(np.nanmean(high - low))
            refused += np.isnan(low).sum()
        print_row(
            *(*cells, len(found), f"{min(covered):.1f}", found[np.argmin(covered)].name),
            *(f"{np.mean(covered):.1f}", f"{np.median(widths):.3f}", refused),
        )


def spread(options):
    """With a known matrix: the mean width over that of the middle 95% of the estimates."""
    print_header(
        *(f"{options.rows:,} rows", "settings", "median ratio", "greatest", "where"),
        *("settings over 1.3", "least coverage, %"),
    )
    for (name, _), found in groups(options, ["noise_matrix"]):
        ratios, covered = [], []
        for setting in found:
            low, high, estimate = intervals(setting, options.rows, options.draws)
            ratios.append(np.nanmean(high - low) / np.ptp(np.nanquantile(estimate, [0.025, 0.975])))
            truth = setting.score(setting.population.true)
            covered.append(100 * np.mean((low <= truth) & (truth <= high)))
        print_row(
            *(name, len(found), f"{np.median(ratios):.2f}", f"{max(ratios):.2f}"),
            *(found[np.argmax(ratios)].name, sum(r > 1.3 for r in ratios), f"{min(covered):.1f}"),
        )


def sharp_width(setting):
    """That of the catalogue's formula on the whole population. The tests show that it is sharp."""
    worst = {"max_rate": MaxRate, "mean_rate": MeanRate}[setting.assumption](setting.stated)
    weight, _, given, classes, _ = setting.population
    first, second = classes.T
    noisy, pi_bar = setting.score(given), weight @ given
    if setting.is_difference:
        u, v = (weight @ ((first != second) & (each == given)) for each in (first, second))
        d = weight @ (first != second)
        return worst.greatest_gaps(u, v, d).min() + worst.greatest_gaps(v, u, d).min()
    if setting.metric == "accuracy":
        ends = [worst.least_accuracy(each) for each in (noisy, 1 - noisy)]
    elif setting.metric == "roc_auc":
        lead = (2 * noisy - 1) * pi_bar * (1 - pi_bar)
        ends = [worst.least_auc(each, pi_bar) for each in (lead, -lead)]
    else:
        ends = [
            worst.least_balanced(weight @ (h * given), weight @ ((1 - h) * (1 - given)), weight @ h)
            for h in (first, 1 - first)
        ]
    return 1 - sum(max(np.min(end), 0) for end in ends)


def limit(options):
    """How much wider than the sharp bound the interval is, in the setting where that is most."""
    sizes = {1000: 100, 10_000: 30, 100_000: 10, 1_000_000: 3}
    print_header("metric", "assumption", "median sharp width", *(f"{n:,} rows" for n in sizes))
    for cells, found in groups(options, ["max_rate", "mean_rate"]):
        sharp = [sharp_width(setting) for setting in found]
        excess = []
        for n_rows, draws in sizes.items():
            widths = [np.ptp(intervals(each, n_rows, draws)[:2], axis=0).mean() for each in found]
            excess.append(max(np.subtract(widths, sharp), key=abs))
        print_row(*cells, f"{np.median(sharp):.3f}", *(f"{each:+.4f}" for each in excess))


def crowd(options):
    """Train on the crowd's labels of half the news items, and test on the other half."""
    with options.crowd.open(encoding="utf-8", newline="") as file:
        items = list(csv.DictReader(file))
    text, given, true = (np.array([item[key] for item in items]) for key in ("text", "label", "gt"))
    rng = np.random.default_rng(0)
    train, test = np.array_split(rng.permutation(len(items)), 2)
    words = TfidfVectorizer(sublinear_tf=True, min_df=2, stop_words="english")
    model = make_pipeline(words, LogisticRegression(max_iter=1000)).fit(text[train], given[train])
    given, true, predicted = given[test], true[test], model.predict(text[test])
    truth = np.mean(predicted == true)
    print(f"\nAccuracy: {np.mean(predicted == given):.3f} by the crowd, {truth:.3f} in truth.")

    print_header("test rows", "interval", "coverage, %", "mean width")
    for redrawn in (False, True):
        found = {}
        for _ in range(options.draws):
            rows = rng.choice(len(test), len(test), replace=redrawn)
            picked = rows[:300]
            ours = clean_score(given[rows], predicted[rows], trusted=(range(300), true[picked]))
            alone = binomtest(np.count_nonzero(predicted[picked] == true[picked]), 300)
            for name, (low, high) in {
                "clean_score": (ours.low, ours.high),
                "300 labels alone, Wilson": alone.proportion_ci(method="wilson"),
                "300 labels alone, Clopper-Pearson": alone.proportion_ci(method="exact"),
            }.items():
                found.setdefault(name, []).append((low <= truth <= high, high - low))
        for name, each in found.items():
            covered, width = np.mean(each, axis=0)
            kind = "redrawn" if redrawn else "fixed"
            print_row(kind, name, f"{100 * covered:.1f}", f"{width:.4f}")


def seconds(call):
    start = time.process_time()
    call()
    return time.process_time() - start


def speed(options):
    """The peer is scikit-learn's metric on the noisy labels, once for each model."""
    print_header("1,000,000 rows", "assumption", "classes", "ours (s)", "scikit-learn (s)", "ratio")
    rng = np.random.default_rng(0)
    for cells, found in groups(options):
        setting = found[-1]
        rows = setting.population.draw(1_000_000, rng)
        rows = rows._replace(
            scores=rows.scores + rng.normal(0, 0.01, rows.scores.shape)
        )  # No ties.
        models = np.ascontiguousarray(rows.predictions(setting.metric).T)

        def peer(setting=setting, given=rows.given, models=models):
            for each in models[: 1 + setting.is_difference]:
                METRICS[setting.metric](given, each)

        call = setting.call(rows)
        ours, theirs = np.min([(seconds(call), seconds(peer)) for _ in range(5)], axis=0)
        print_row(*cells, rows.n_classes, f"{ours:.3f}", f"{theirs:.3f}", f"{ours / theirs:.2f}")


def main():
    tables = {table.__name__: table for table in (coverage, spread, limit, crowd, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", nargs="+", choices=tables)
    parser.add_argument("--rows", type=int, default=200, help="for coverage and spread")
    parser.add_argument("--draws", type=int, default=1000, help="for each setting")
    parser.add_argument("--metric", choices=METRICS, help="only this one")
    parser.add_argument("--assumption", choices=ASSUMPTIONS, help="only this one")
    parser.add_argument("--crowd", type=Path, help="the CSV file of NoisyAG-News")
    options = parser.parse_args()
    if "crowd" in options.table and options.crowd is None:
        parser.error("the crowd table needs --crowd FILE")
    with threadpool_limits(1):
        for name in options.table:
            tables[name](options)


if __name__ == "__main__":
    main()
