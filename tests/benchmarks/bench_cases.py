"""A claim evaluated by `Case` in floats, beside the same formulas in plain NumPy in the same run.

Times are the least single-thread CPU time of several runs. Ours include reading the arrays and
checking the hypotheses, and the peer's do not.
"""

import argparse

import numpy as np
from bench_samplers import bytes_a_row, cpu_seconds
from scipy.special import expit, softmax
from threadpoolctl import threadpool_limits

from theorems import Case, catalogue


def theorem_1(n):
    """For the ramp loss. Each comparison returns our call and the peer's."""
    rng = np.random.default_rng(0)
    z, weights, rho_max = rng.normal(size=n), np.ones(n), 0.4
    eta, rho = expit(4 * z), rho_max * np.exp(-(z**2))
    ell = np.clip((1 - z - rng.normal(size=n)) / 2, 0, 1)

    def ours():
        named = {"eta": eta, "rho": rho, "rho_max": rho_max, "ell": ell, "lo": 0, "hi": 1, "C": 1}
        return Case(catalogue["theorem-1"], weights, **named).sides()

    def regret(e):
        return np.mean(e * ell + (1 - e) * (1 - ell) - np.minimum(e, 1 - e))

    def peer():
        return regret(eta), regret((1 - rho) * eta + rho * (1 - eta)) / (1 - 2 * rho_max)

    return ours, peer


def backward_correction(n, classes=10):
    rng = np.random.default_rng(0)
    eta, L = softmax(rng.normal(size=(n, classes)), axis=1), rng.random((n, classes))
    T = 0.7 * np.eye(classes) + 0.3 * softmax(rng.normal(size=(classes, classes)), axis=1)
    U, weights = np.linalg.inv(T), np.ones(n)

    def ours():
        claim = catalogue["backward-correction-unbiased"]
        return Case(claim, weights, eta=eta, T=T, U=U, L=L).sides()

    def peer():
        return np.sum((eta @ T) * (L @ U.T)) / n, np.sum(eta * L) / n

    return ours, peer


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    print(f"| {options.rows:,} rows | ours (s) | plain NumPy (s) | ratio | bytes a row |")
    print("|---|---|---|---|---|")
    comparisons = {"Theorem 1": theorem_1, "backward correction, 10 classes": backward_correction}
    with threadpool_limits(1):
        for name, make in comparisons.items():
            ours, peer = make(options.rows)
            np.testing.assert_allclose(ours(), peer(), rtol=1e-12)
            times = [(cpu_seconds(ours), cpu_seconds(peer)) for _ in range(options.runs)]
            ours_s, peer_s = np.min(times, axis=0)
            print(
                f"| {name} | {ours_s:.3f} | {peer_s:.3f} | {ours_s / peer_s:.1f} "
                f"| {bytes_a_row(ours, options.rows):.0f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
