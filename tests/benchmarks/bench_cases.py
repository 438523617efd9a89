"""A claim evaluated by `Case` in floats, beside the same formulas in plain NumPy in the same run.

Times are the least single-thread CPU time of several runs. Ours include reading the arrays and
checking the hypotheses, and the peer's do not. With --catalogue, it draws cases of every entry.
With --samples, it times claims about samples.
"""

import argparse
import time
from collections import Counter
from itertools import product

import numpy as np
from bench_samplers import bytes_a_row, cpu_seconds
from hypothesis import HealthCheck, given, settings
from scipy.special import expit, softmax
from threadpoolctl import threadpool_limits

from theorems import Case, Claim, Sampling, cases, catalogue
from theorems.kernel.names import subterms
from theorems.language.shapes import is_over_reals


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


def tail_bound(atoms, n, repeats=2000):
    """The peer draws the same number of samples, and gives the estimate alone."""
    f, t = np.random.default_rng(0).random(atoms), 0.2 / np.sqrt(n)
    claim = Claim(
        given=["0 <= f(x) <= 1", "t > 0"],
        show="P(mean(f(x) for x in S) - E(f(x)) >= t for S in samples(n)) <= exp(-2*n*t**2)",
    )

    def ours():
        case = Case(claim, np.ones(atoms), Sampling(repeats=repeats), f=f, n=n, t=t)
        case.assert_holds()
        return case

    def peer():
        rows = np.random.default_rng(1).integers(atoms, size=(repeats, n))
        return np.mean(f[rows].mean(axis=1) - f.mean() >= t)

    return ours, peer


def finite_class(atoms, n, models=10, repeats=2000):
    """The peer calls the same learner on each sample, and checks that it minimises."""
    rng, t, rho = np.random.default_rng(0), 0.2, 0.3
    h = np.where(rng.random((atoms, models)) < np.linspace(0, 0.5, models), -1.0, 1.0)
    claim = Claim(
        fix=["star"],
        draw={"y_bar(x)": "-h[star](x) if chance(rho) else h[star](x)"},
        let={"misses[k](S)": "sum(ind(h[k](x) != y_bar(x)) for x in S)"},
        given="all(misses[best(S)](S) <= misses[k](S) for k in range(H) for S in samples(n))",
        show="P(P(h[best(S)](x) != h[star](x)) >= t for S in samples(n)) "
        "<= H*exp(-n*t**2*(1 - 2*rho)**2/2)",
    )

    def best(rows, y_bar):
        return (h[rows] != y_bar[:, None]).sum(axis=0).argmin()

    def ours():
        named = {"h": h, "star": 0, "rho": rho, "t": t, "n": n, "best": best}
        case = Case(claim, np.ones(atoms), Sampling(repeats=repeats), **named)
        case.assert_holds()
        return case

    def peer():
        rng = np.random.default_rng(1)
        rows = rng.integers(atoms, size=(repeats, n))
        labels = h[rows, 0] * np.where(rng.random(rows.shape) < rho, -1, 1)
        chosen = np.array(list(map(best, rows, labels)))
        misses = (h[rows] != labels[..., None]).sum(axis=1)
        assert (misses[np.arange(repeats), chosen] == misses.min(axis=1)).all()
        return np.mean((h != h[:, :1]).mean(axis=0)[chosen] >= t)

    return ours, peer


def compare_on_samples(runs):
    print("| 2,000 samples | atoms | n | ours (s) | plain NumPy (s) | ratio |")
    print("|---|---|---|---|---|---|")
    comparisons = {"Hoeffding's bound": tail_bound, "a learner of 10 models": finite_class}
    for (name, make), (atoms, n) in product(comparisons.items(), [(10, 20), (100_000, 2000)]):
        ours, peer = make(atoms, n)
        assert abs(ours().sides()[0] - peer()) < 0.08
        ours_s, peer_s = np.min([(cpu_seconds(ours), cpu_seconds(peer)) for _ in range(runs)], 0)
        times = f"{ours_s:.4f} | {peer_s:.4f} | {ours_s / peer_s:.1f}"
        print(f"| {name} | {atoms:,} | {n:,} | {times} |", flush=True)


def compare(rows, runs):
    print(f"| {rows:,} rows | ours (s) | plain NumPy (s) | ratio | bytes a row |")
    print("|---|---|---|---|---|")
    comparisons = {"Theorem 1": theorem_1, "backward correction, 10 classes": backward_correction}
    for name, make in comparisons.items():
        ours, peer = make(rows)
        np.testing.assert_allclose(ours(), peer(), rtol=1e-12)
        ours_s, peer_s = np.min([(cpu_seconds(ours), cpu_seconds(peer)) for _ in range(runs)], 0)
        print(
            f"| {name} | {ours_s:.3f} | {peer_s:.3f} | {ours_s / peer_s:.1f} "
            f"| {bytes_a_row(ours, rows):.0f} |",
            flush=True,
        )


def drawn(claim, how_many):
    found = []

    @settings(
        max_examples=how_many,
        derandomize=True,
        deadline=None,
        suppress_health_check=[HealthCheck.too_slow],
    )
    @given(cases(claim))
    def collect(case):
        found.append(case)

    collect()
    return found


def outcome(case, *, in_floats=False):
    try:
        (Case(case.claim, case.weights, **case.arrays) if in_floats else case).assert_holds()
    except AssertionError:
        return "fails"
    except ValueError:
        return "refused"
    return "holds"


def survey(how_many):
    """An entry about all reals starts a solver for each new Case, so it is not redone in floats."""
    seconds, distinct, caught, true, floats = [], [], [], [], []
    for claim in catalogue.values():
        start = time.process_time()
        found = drawn(claim, how_many)
        seconds.append((time.process_time() - start) / len(found))
        distinct.append(len(set(map(repr, found))))
        if claim.expect != "proved":
            caught.append("fails" in map(outcome, found))
            continue
        true += map(outcome, found)
        if not any(is_over_reals(part) for t in claim.conjecture.terms for part in subterms(t)):
            floats += [(claim.name, outcome(case, in_floats=True)) for case in found]
    wrong = [each for each in floats if each[1] != "holds"]
    for what, figure in {
        "entries with cases": f"{len(distinct)} of {len(catalogue)}",
        "distinct cases an entry": f"median {np.median(distinct):.0f}, least {min(distinct)}",
        "CPU time a case": f"median {np.median(seconds):.3f} s, most {max(seconds):.3f} s",
        "cases of true entries that hold": f"{true.count('holds'):,} of {len(true):,}",
        "the same, rounded to floats": f"{len(floats) - len(wrong):,} of {len(floats):,}",
        "false entries with a case that fails": f"{sum(caught)} of {len(caught)}",
    }.items():
        print(f"| {what} | {figure} |")
    print("Not in floats:", dict(Counter(wrong)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--catalogue", type=int, metavar="N", help="cases to draw of each entry")
    parser.add_argument("--samples", action="store_true", help="claims about samples")
    options = parser.parse_args()
    with threadpool_limits(1):
        if options.catalogue:
            survey(options.catalogue)
        elif options.samples:
            compare_on_samples(options.runs)
        else:
            compare(options.rows, options.runs)


if __name__ == "__main__":
    main()
