"""Eq. 6, Eq. 7 and the sharp bound, side by side, with the true worst case.

One instance in a hundred has its label flipped with chance 0.49, and the rest are clean. How
large can the clean zero-one regret be, given the noisy one?
Usage: ``python regret_bounds.py [FOLDER]``.
"""

import sys
from fractions import Fraction
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from theorems import Claim, check

SHARE, RATE = Fraction(1, 100), Fraction(49, 100)
WEIGHTS = np.array([1 - SHARE, SHARE])
SHRINK = np.array([Fraction(1), 1 - 2 * RATE])  # 1 - 2 rho, where clean and where noisy.


def equation_6(noisy_regret):
    return noisy_regret / min(SHRINK)


def equation_7(noisy_regret, alpha):
    return equation_6(noisy_regret) ** (1 - alpha) * (WEIGHTS @ (1 / SHRINK)) ** alpha


def sharp_bound(noisy_regret):
    """At its best level t, which is one of the values of 1 - 2 rho."""
    return min(noisy_regret / t + WEIGHTS @ np.maximum(0, 1 - SHRINK / t) for t in SHRINK)


def is_the_worst_case(value, noisy_regret):
    """No distribution and scorer exceed the value, and some attain it."""
    given = [
        "0 <= eta(x) <= 1",
        f"rho(x) == 0 or rho(x) == {RATE}",
        f"E(ind(rho(x) == {RATE})) <= {SHARE}",
        f"E(zero_one_regret(noisy(eta(x), neg=rho(x), pos=rho(x)), s(x))) <= {noisy_regret}",
    ]
    at_most, below = (
        check(Claim(given=given, show=f"E(zero_one_regret(eta(x), s(x))) {op} {value}"))
        for op in ("<=", "<")
    )
    return at_most.verdict == "proved" and below.verdict == "refuted"


worst = {regret: sharp_bound(regret) for regret in (Fraction(1, 10**n) for n in (4, 3, 2))}
print("noisy regret   Eq. 6  Eq. 7 (alpha 1/2)   sharp bound")
for regret, sharp in worst.items():
    assert is_the_worst_case(sharp, regret)
    print(f"{regret!s:>12} {equation_6(regret)!s:>7} {equation_7(regret, 0.5):18.3f} {sharp!s:>13}")

figure = Figure(figsize=(6.4, 4.6), layout="constrained")
ax = figure.subplots()
regrets = np.geomspace(2e-5, 0.5, 300)
ax.loglog(regrets, [equation_6(r) for r in regrets], label="Eq. 6")
for alpha, style in ((0.25, "--"), (0.5, "-"), (0.75, ":")):
    values = [equation_7(r, alpha) for r in regrets]
    ax.loglog(regrets, values, style, color="C1", label=f"Eq. 7, α = {alpha}")
ax.loglog(regrets, [sharp_bound(r) for r in regrets], color="C2", label="sharp bound")
ax.loglog(list(worst), list(worst.values()), "ok", label="true worst case")
ax.axhline(1, color="grey", linewidth=0.8, label="no regret exceeds 1")
ax.set(xlabel="noisy zero-one regret", ylabel="bound on the clean regret", ylim=(8e-4, 3))
ax.set_title("1% of instances flip with chance 0.49; the rest are clean")
ax.legend(fontsize=8, loc="lower right", ncols=2)

folder = Path(sys.argv[1] if len(sys.argv) > 1 else ".")
folder.mkdir(parents=True, exist_ok=True)
figure.savefig(folder / "regret_bounds.png", dpi=130)
