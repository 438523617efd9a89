"""The error of estimate_noise_rates beside cleanlab's, and the coverage of its intervals.

python tests/benchmarks/bench_noise_rates.py [errors | intervals] [--data DIR] [--before CHECKOUT]
"""

import argparse
import warnings
from itertools import count, cycle
from pathlib import Path

import numpy as np
from cleanlab.count import estimate_py_noise_matrices_and_cv_pred_proba
from isotron_settings import (
    OTHER_PAIRS,
    PAPER_PAIRS,
    digits,
    print_header,
    print_row,
    synthetic,
    tabular,
    tuned_logistic,
)
from noise_matrix_settings import TABLES
from other_checkout import learners_in
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from learners import estimate_noise_rates
from samplers import CCN

NOISES = [CCN(neg=0.4, pos=0.2), CCN(neg=0.1, pos=0.3), CCN(neg=0.2, pos=0.2)]
# The intervals were tuned on seeds below 2000.
FIRST_SEED = 2000


def cleanlab_rates(X, y, C):
    classifier = LogisticRegression(C=C)
    matrix = estimate_py_noise_matrices_and_cv_pred_proba(X, y, clf=classifier, seed=0)[1]
    return matrix[1, 0], matrix[0, 1]  # cleanlab's columns are the true classes.


def compare(label, cases):
    """Print mean absolute errors over both rates, against the better of two cleanlab settings."""
    errors = []
    for X, y, noise in cases:
        truth = np.array([noise.neg, noise.pos])
        ours = estimate_noise_rates(X, y, n_resamples=1, random_state=0)
        tuned = np.ravel(tuned_logistic(X, y).C_)[0]
        estimates = (ours.neg, ours.pos), cleanlab_rates(X, y, 1.0), cleanlab_rates(X, y, tuned)
        errors.append(np.abs(estimates - truth).mean(axis=1))
    mean = np.mean(errors, axis=0)
    cells = [f"{error:.3f}" for error in mean]
    worst = np.max(errors, axis=0)[0]
    ratio = mean[0] / mean[1:].min()
    print_row(label, *cells, f"{ratio:.2f}", f"{worst:.3f}")


def with_noise(cases):
    """Number the cases, for a seed, and give them the noises in turn."""
    return zip(count(), cycle(NOISES), cases)


def synthetic_cases(name, share):
    for seed, noise, _ in with_noise(range(9)):
        rng = np.random.default_rng(seed)
        X, y = synthetic(name, rng, share)
        yield X, noise.corrupt(X, y, rng), noise


def real_cases(make, sources, repeats, first_seed=0):
    for seed, noise, source in with_noise(sources * repeats):
        problem = make(*source, noise, first_seed + seed)
        yield problem.X, problem.noisy, noise


def intervals_of(estimate, cases):
    """Return the truth, the estimate and the interval's ends, each of shape (draws, 2)."""
    draws = []
    for X, y, noise in cases:
        rates = estimate(X, y, random_state=0)
        ends = np.transpose([rates.neg_interval, rates.pos_interval])
        draws.append([(noise.neg, noise.pos), (rates.neg, rates.pos), *ends])
    return np.swapaxes(draws, 0, 1)


def intervals(options):
    """Each rate's coverage, and how far the intervals reach."""
    print_header(
        *("data", "draws", "neg covered", "pos covered", "two-sided", "upper end less estimate"),
        *("width", *(["width ÷ before"] if options.before else [])),
    )
    sets = [(name, tabular, [(options.data, name)], 90) for name in TABLES]
    pairs = [(options.data, *pair) for pair in OTHER_PAIRS]
    sets += [("five USPS pairs", digits, pairs[:5], 6), ("five MNIST pairs", digits, pairs[5:], 6)]
    sets.append(("usps_0_9", digits, [(options.data, *PAPER_PAIRS[0])], 30))
    reaches = []
    for label, *source in sets:
        truth, estimate, low, high = intervals_of(
            estimate_noise_rates, real_cases(*source, FIRST_SEED)
        )
        reaches.append(np.mean(high - estimate))
        covered = np.mean((low <= truth) & (truth <= high), axis=0)
        cells = [f"{share:.0%}" for share in (*covered, np.mean(low.any(axis=1)))]
        cells += [f"{reaches[-1]:.3f}", f"{np.mean(high - low):.3f}"]
        if options.before and source[0] is digits:
            *_, old_low, old_high = intervals_of(
                options.before.estimate_noise_rates, real_cases(*source, FIRST_SEED)
            )
            cells.append(f"{np.mean(high - low) / np.mean(old_high - old_low):.2f}")
        print_row(label, str(len(truth)), *cells)
    print(f"\nUpper end less estimate, mean over the tables: {np.mean(reaches[: len(TABLES)]):.3f}")


def errors(options):
    """The estimates' errors beside cleanlab's."""
    data = options.data
    print_header("data", "ours", "cleanlab", "cleanlab, tuned", "ratio", "our worst")
    for share in (0.5, 0.1):
        for name in ("gaussians", "skewed step", "skewed sigmoid"):
            compare(f"{name}, {share:.0%} positive", synthetic_cases(name, share))
    if data:
        others = [(data, *pair) for pair in OTHER_PAIRS]
        compare("ten other digit pairs", real_cases(digits, others, 1))
        for name in ("diabetis", "german", "heart", "image", "splice", "thyroid"):
            compare(name, real_cases(tabular, [(data, name)], 6))
        for pair, repeats in zip(PAPER_PAIRS, (6, 1), strict=True):
            compare(pair[0], real_cases(digits, [(data, *pair)], repeats))


def main():
    tables = {"errors": errors, "intervals": intervals}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", nargs="?", choices=tables, default="errors")
    parser.add_argument("--data", type=Path, help="without it, only synthetic data is used")
    parser.add_argument("--before", type=learners_in, help="another checkout to compare with")
    options = parser.parse_args()
    if options.table == "intervals" and options.data is None:
        parser.error("the intervals table needs --data DIR")
    warnings.simplefilter("ignore", ConvergenceWarning)  # From cleanlab's default classifier.
    warnings.filterwarnings("ignore", "the classes overlap|X says too little")
    with threadpool_limits(1):
        tables[options.table](options)


if __name__ == "__main__":
    main()
