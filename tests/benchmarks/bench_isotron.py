"""Isotron and SLIsotron beside tuned logistic regression and cleanlab.

python tests/benchmarks/bench_isotron.py --data DIR [PART ...]

DIR holds the .npz files that docs/benchmarks/isotron.md lists. Without it, the parts that need
real data are left out.
"""

import argparse
import tracemalloc
from pathlib import Path

import numpy as np
from cleanlab.classification import CleanLearning
from isotron_settings import (
    CLASS_CONDITIONAL,
    OTHER_PAIRS,
    PAPER_PAIRS,
    Problem,
    cpu_seconds,
    digits,
    print_header,
    print_row,
    skewed,
    tabular,
    tuned_logistic,
)
from noise_matrix_settings import TABLES
from scipy import sparse
from sklearn.calibration import CalibratedClassifierCV
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits

from learners import Isotron, SLIsotron


def clean_learning(X, y, C=1.0):
    model = CleanLearning(LogisticRegression(C=C), seed=0, find_label_issues_kwargs={"n_jobs": 1})
    return model.fit(X, y)


def then_pav(model, X, y):
    return CalibratedClassifierCV(FrozenEstimator(model), method="isotonic").fit(X, y)


# Each takes the problem and the models fitted before it, so that the slow peer is fitted once.
LEARNERS = {
    "SLIsotron": lambda p, _: SLIsotron().fit(p.X, p.noisy),
    "Isotron": lambda p, _: Isotron().fit(p.X, p.noisy),
    "SLIsotron, corrected": lambda p, _: SLIsotron(noise_rates="estimate").fit(p.X, p.noisy),
    "textbook Isotron": lambda p, _: Isotron(solver="textbook").fit(p.X, p.noisy),
    "logistic": lambda p, _: tuned_logistic(p.X, p.noisy),
    "logistic + PAV": lambda p, done: then_pav(done["logistic"], p.X, p.noisy),
    "cleanlab": lambda p, _: clean_learning(p.X, p.noisy),
    "cleanlab, tuned": lambda p, done: clean_learning(
        p.X, p.noisy, np.ravel(done["logistic"].C_)[0]
    ),
}
OURS = ["SLIsotron", "Isotron"]
PEERS = ["logistic", "logistic + PAV", "cleanlab, tuned"]


def compare(label, names, problems):
    """Print each learner's mean clean accuracy; return it and the mean CPU time, by name."""
    results = []
    for problem in problems:
        done, row = {}, []
        for name in names:
            seconds, done[name] = cpu_seconds(LEARNERS[name], problem, done)
            row.append((problem.accuracy(done[name]), seconds))
        results.append(row)
    accuracy, seconds = np.mean(results, axis=0).T
    print_row(label, *(f"{100 * value:.1f}" for value in accuracy))
    return dict(zip(names, accuracy, strict=True)), dict(zip(names, seconds, strict=True))


def print_seconds(seconds):
    print_row("seconds a fit", *(f"{value:.2g}" for value in seconds.values()))


def print_mean(results):
    accuracy = np.mean([list(result[0].values()) for result in results], axis=0)
    print_row("mean", *(f"{100 * value:.1f}" for value in accuracy))


def skewed_part(_):
    names = [*OURS, "textbook Isotron", *PEERS, "cleanlab"]
    print_header("link", *names)
    compare("sigmoid", names, (skewed("sigmoid", seed) for seed in range(3)))
    accuracy, seconds = compare("step", names, (skewed("step", seed) for seed in range(10)))
    print_seconds(seconds)
    print()
    for peer in ("logistic", "logistic + PAV"):
        print(f"step: {(1 - accuracy['SLIsotron']) / (1 - accuracy[peer]):.2f} of {peer}'s error")
    for peer in ("logistic", "cleanlab"):
        print(f"step: {seconds[peer] / seconds['SLIsotron']:.1f} times as fast as {peer}")


def paper_part(data):
    ours = [*OURS, "SLIsotron, corrected", "textbook Isotron"]
    noises = {"as printed": "printed", "as in the prose": "prose", "0.4/0.2": CLASS_CONDITIONAL}
    # The peers are slow on all of MNIST; they meet its test set in the part on other pairs.
    for pair, seeds, names in zip(PAPER_PAIRS, (5, 2), (ours + PEERS, ours), strict=True):
        print_header(pair[0], *names)
        for label, noise in noises.items():
            problems = (digits(data, *pair, noise, seed) for seed in range(seeds))
            _, seconds = compare(label, names, problems)
        print_seconds(seconds)


def pairs_part(data):
    names = [*OURS, "SLIsotron, corrected", *PEERS]
    for label, noise in (("0.4/0.2", CLASS_CONDITIONAL), ("as in the prose", "prose")):
        print_header(f"noise {label}", *names)
        results = []
        for k, pair in enumerate(OTHER_PAIRS):
            problem = digits(data, *pair, noise, seed=k)
            results.append(compare("{} {} v {}".format(*pair), names, [problem]))
        print_mean(results)


def tabular_part(data):
    names = [*OURS, "logistic"]
    print_header("data", *names)
    print_mean(
        [
            compare(name, names, (tabular(data, name, None, seed) for seed in range(20)))
            for name in TABLES
        ]
    )


def documents(rows, words, seed):
    """Sparse rows of 60 words from one of two Zipf vocabularies, with a fifth of labels flipped."""
    rng = np.random.default_rng(seed)
    y = rng.integers(2, size=2 * rows)
    frequency = rng.lognormal(sigma=0.5, size=(2, words)) / np.arange(10, words + 10)
    drawn = [rng.choice(words, size=(len(y), 60), p=row / row.sum()) for row in frequency]
    cells = np.repeat(np.arange(len(y)), 60), np.where(y[:, None], *drawn).ravel()
    X = normalize(sparse.csr_matrix((np.ones(60 * len(y)), cells), shape=(len(y), words)))
    return Problem(X[:rows], y[:rows] ^ (rng.random(rows) < 0.2), X[rows:], y[rows:])


def sparse_part(_):
    names = [*OURS, "logistic"]
    print_header("rows x columns", *names)
    for rows, words in ((2000, 50_000), (20_000, 50_000)):
        problems = (documents(rows, words, seed) for seed in range(2))
        print_seconds(compare(f"{rows:,} x {words:,}", names, problems)[1])


def scale_part(_):
    print_header("rows", "seconds", "peak memory over X, X included", "accuracy")
    times = []
    for rows in (100_000, 1_000_000):
        results = []
        for seed in range(3):
            problem = skewed("step", seed, rows)
            seconds, model = cpu_seconds(SLIsotron().fit, problem.X, problem.noisy, repeats=2)
            tracemalloc.start()
            SLIsotron().fit(problem.X, problem.noisy)
            peak = 1 + tracemalloc.get_traced_memory()[1] / problem.X.nbytes
            tracemalloc.stop()
            results.append((seconds, peak, 100 * problem.accuracy(model)))
        seconds, peak, accuracy = np.transpose(results)
        times.append(seconds.mean())
        print_row(f"{rows:,}", f"{times[-1]:.2f}", f"{peak.max():.2f}", f"{accuracy.mean():.1f}")
    print(f"\nten times the rows take {times[1] / times[0]:.1f} times as long")


SYNTHETIC = {"skewed": skewed_part, "sparse": sparse_part, "scale": scale_part}
REAL = {"paper": paper_part, "pairs": pairs_part, "tabular": tabular_part}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path)
    parser.add_argument("parts", nargs="*", help=", ".join(SYNTHETIC | REAL))
    arguments = parser.parse_args()
    available = SYNTHETIC | REAL if arguments.data else SYNTHETIC
    if unknown := set(arguments.parts) - set(available):
        parser.error(f"no part {min(unknown)}; choose from {', '.join(available)}, or give --data")
    with threadpool_limits(1):
        warm_up = skewed("step", 0, 500, 1)
        SLIsotron().fit(warm_up.X, warm_up.noisy)
        clean_learning(warm_up.X, warm_up.noisy)
        for part in arguments.parts or available:
            print(f"\n## {part}")
            available[part](arguments.data)


if __name__ == "__main__":
    main()
