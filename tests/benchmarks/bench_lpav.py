"""Time lpav beside CVXPY and SciPy, and search for its slowest input.

python tests/benchmarks/bench_lpav.py
"""

import argparse

import cvxpy as cp
import numpy as np
from isotron_settings import cpu_seconds, print_header, print_row
from scipy.optimize import isotonic_regression
from scipy.special import expit
from threadpoolctl import threadpool_limits

from learners import lpav


def typical(n, rng):
    """Sorted normal scores and labels from a logistic link, for a bound of 1 on the slope."""
    z = np.sort(rng.normal(size=n))
    return z, (rng.random(n) < expit(3 * z)).astype(float)


def shuffled(z, y, rng):
    order = rng.permutation(len(z))
    return z[order], y[order]


def clarabel(z, y):
    u = cp.Variable(len(y))
    rise = cp.diff(u)
    problem = cp.Problem(cp.Minimize(cp.sum_squares(u - y)), [rise >= 0, rise <= np.diff(z)])
    problem.solve(solver=cp.CLARABEL)
    return u.value


def median_seconds(function, inputs):
    """Each input is new, so that the processor cannot learn its branches."""
    return np.median([cpu_seconds(function, *arguments)[0] for arguments in inputs])


def beside_cvxpy(rng):
    print_header("n", "CVXPY, ms", "lpav, ms", "ratio", "ratio if unsorted", "greatest difference")
    for n, repeats in ((1_000, 41), (10_000, 7), (100_000, 1)):
        rounds = []
        for _ in range(repeats):  # Taking turns, so that other load slows both alike.
            inputs = [typical(n, rng) for _ in range(15)]
            mixed = [shuffled(*arguments, rng) for arguments in inputs]
            peer, answer = cpu_seconds(clarabel, *inputs[0])
            rounds.append((peer, median_seconds(lpav, inputs), median_seconds(lpav, mixed)))
        peer, ours, unsorted = np.median(rounds, axis=0)
        difference = np.abs(answer - lpav(*inputs[0])).max()
        times = f"{1e3 * peer:.0f}", f"{1e3 * ours:.3g}"
        ratios = f"{peer / ours:.0f}", f"{peer / unsorted:.0f}"
        print_row(f"{n:,}", *times, *ratios, f"{difference:.0e}")


def beside_scipy(rng):
    inputs = [typical(1_000_000, rng) for _ in range(5)]
    plain = median_seconds(lambda _, y: isotonic_regression(y), inputs)
    ours = median_seconds(lpav, inputs)
    unsorted = median_seconds(lpav, [shuffled(*arguments, rng) for arguments in inputs])
    print(f"\nn = 1e6: SciPy's PAV {plain:.3f} s; lpav {ours:.3f} s, {ours / plain:.1f} times that")
    print(f"lpav given unsorted rows: {unsorted:.3f} s, {unsorted / plain:.1f} times SciPy's")
    return ours


# The choices that make up an input. Long walks come from labels that swing and weights that grow.
GENES = {
    "labels": ["blocks", "coins", "uniform", "saw", "widening", "narrowing", "heavy tails"],
    "period": [1, 2, 3, 8, 64, 1000],
    "log10 of n * bound * range": list(range(-6, 10)),
    "log spread of gaps": [0, 1, 3, 6],
    "log spread of weights": [0, 1, 3, 10, 50],
    "log growth of weights": [-400, -10, 0, 10, 100, 400],
}


def hostile(genes, n):
    labels, period, reach, gaps, weights, growth = genes.values()
    rng, i = np.random.default_rng(0), np.arange(n)
    swing = (-1.0) ** (i // period)
    y = {
        "blocks": lambda: swing,
        "coins": lambda: rng.random(n) < 1 / (period + 1),
        "uniform": lambda: rng.random(n),
        "saw": lambda: i % (period + 1),
        "widening": lambda: swing * i / n,
        "narrowing": lambda: swing * (1 - i / n),
        "heavy tails": lambda: rng.standard_cauchy(n),
    }[labels]().astype(float)
    # Tiny gaps are raised so that no two scores tie.
    z = np.cumsum(np.maximum(rng.lognormal(0, gaps, n), 1e-4 * np.exp(gaps**2 / 2)))
    weight = np.exp(weights * rng.normal(size=n) + growth * i / n)
    return z / z[-1], y, 10.0**reach / n, weight


def search_for_worst(trials, typical_seconds, rng):
    """Draw inputs of 1e5 rows, mutate the slowest, and time the five slowest at 1e6."""
    found = []
    for trial in range(trials):
        genes = {name: rng.choice(values).item() for name, values in GENES.items()}
        if trial >= trials // 2:
            parent = found[rng.integers(min(5, len(found)))][1]
            genes = {name: (genes if rng.random() < 0.3 else parent)[name] for name in GENES}
        if all(genes != other for _, other in found):
            found.append((cpu_seconds(lpav, *hostile(genes, 100_000), repeats=2)[0], genes))
            found.sort(key=lambda entry: -entry[0])
    print(f"\nThe slowest of {len(found)} inputs:")
    for small, genes in found[:5]:
        large = cpu_seconds(lpav, *hostile(genes, 1_000_000), repeats=2)[0]
        print(
            f"{large:.3f} s at 1e6: {large / typical_seconds:.1f} times typical, "
            f"{large / small:.1f} times its own at 1e5; {genes}"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=200, help="inputs tried in the search")
    trials = parser.parse_args().trials
    rng = np.random.default_rng(0)
    with threadpool_limits(1):
        lpav(*typical(100, rng))
        clarabel(*typical(100, rng))
        beside_cvxpy(rng)
        search_for_worst(trials, beside_scipy(rng), rng)


if __name__ == "__main__":
    main()
