"""The samplers, ranking regret and the audit, each beside a peer in the same run.

Times are the least single-thread CPU time of several runs. Memory is the peak that tracemalloc
sees, in bytes a row, at the full size and at a tenth of it: equal figures mean linear memory.
"""

import argparse
import time
import tracemalloc

import numpy as np
from scipy.special import expit
from sklearn.metrics import roc_auc_score
from threadpoolctl import threadpool_limits

from samplers import BCN, CCN, LIN, PIN, SIN, FiniteDistribution
from samplers.multiclass import MatrixNoise
from theorems.empirical.audit import audit

W = np.array([0.6, -0.8])


def f_neg(z):
    return 0.25 + 0.2 * np.exp(-4 * abs(z))


def f_pos(z):
    return 0.05 + 0.4 * np.exp(-2 * abs(z))


def rho_neg(X):
    return f_neg(X[:, 0])


def rho_pos(X):
    return f_pos(X[:, 0])


def corruption_cases(n):
    """Each name, our call, and the same draw in bare NumPy with no checks."""
    rng = np.random.default_rng(0)
    X, y, digits = rng.normal(size=(n, 2)), rng.integers(2, size=n), rng.integers(10, size=n)

    def flip(chance):
        return y ^ (np.random.default_rng(0).random(n) < chance)

    def by_score(z):
        return flip(np.where(y, f_pos(z), f_neg(z)))

    def by_symmetric_matrix():
        rng = np.random.default_rng(0)
        return np.where(rng.random(n) < 0.3, (digits + rng.integers(1, 10, n)) % 10, digits)

    def ours(noise, labels=y):
        return lambda: noise.corrupt(X, labels, 0)

    yield "CCN", ours(CCN(neg=0.4, pos=0.2)), lambda: flip(np.where(y, 0.2, 0.4))
    yield "PIN", ours(PIN(rho_pos)), lambda: flip(rho_pos(X))
    yield "LIN", ours(LIN(neg=rho_neg, pos=rho_pos)), lambda: by_score(X[:, 0])
    yield "BCN", ours(BCN(lambda X: X[:, 0], neg=f_neg, pos=f_pos)), lambda: by_score(X[:, 0])
    yield "SIN", ours(SIN(W, neg=f_neg, pos=f_pos)), lambda: by_score(X @ W)
    yield "matrix, 10 classes", ours(MatrixNoise.symmetric(0.3, 10), digits), by_symmetric_matrix


def ranking_cases(n):
    """Each name, our call, and roc_auc_score on as many rows."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, 2))
    eta = expit(4 * X @ W)
    y, scores = rng.random(n) < eta, X @ W + rng.normal(size=n)
    tied_eta, tied_scores, shuffled = eta.round(2), scores.round(2), rng.permutation(eta)
    sin = SIN(W, neg=f_neg, pos=f_pos)
    lin = LIN(neg=lambda X: f_neg(X @ W), pos=lambda X: f_pos(X @ W))

    def peer():
        return roc_auc_score(y, scores)

    yield "ranking regret", lambda: FiniteDistribution(eta).ranking_regret(scores), peer
    yield (
        "ranking regret, tied scores",
        lambda: FiniteDistribution(eta).ranking_regret(tied_scores),
        lambda: roc_auc_score(y, tied_scores),
    )
    yield "audit, SIN", lambda: audit(sin, X, eta), peer
    yield "audit, LIN", lambda: audit(lin, X, eta), peer
    yield "audit, LIN, tied eta", lambda: audit(lin, X, tied_eta), peer
    yield "audit, (a), (b), (c) and order broken", lambda: audit(sin, X, shuffled), peer


def cpu_seconds(call):
    start = time.process_time()
    call()
    return time.process_time() - start


def bytes_a_row(call, n):
    tracemalloc.start()
    call()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / n


def report(cases, n, peer_name, runs):
    print(f"\n| {n:,} rows | ours (s) | {peer_name} (s) | ratio | bytes a row | at a tenth |")
    print("|---|---|---|---|---|---|")
    for (name, ours, peer), (_, smaller, _) in zip(cases(n), cases(n // 10), strict=True):
        ours_s, peer_s = np.min([(cpu_seconds(ours), cpu_seconds(peer)) for _ in range(runs)], 0)
        print(
            f"| {name} | {ours_s:.3f} | {peer_s:.3f} | {ours_s / peer_s:.2f} "
            f"| {bytes_a_row(ours, n):.0f} | {bytes_a_row(smaller, n // 10):.0f} |",
            flush=True,
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--labels", type=int, default=10_000_000, help="labels to corrupt")
    parser.add_argument("--rows", type=int, default=1_000_000, help="rows to rank and audit")
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    with threadpool_limits(1):
        report(corruption_cases, options.labels, "bare NumPy", options.runs)
        report(ranking_cases, options.rows, "roc_auc_score", options.runs)


if __name__ == "__main__":
    main()
