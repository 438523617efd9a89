"""Map where a two-parameter noise family breaks order, and then prove the boundary.

A negative flips with chance ``a*eta`` and a positive with chance ``b*eta``, so Example 10 is
a = b = 1/2. The noise grows past the class boundary, and Proposition 1 says nothing about it.
Usage: ``python order_region.py [FOLDER]``.
"""

import sys
from fractions import Fraction
from pathlib import Path

from matplotlib.figure import Figure

from theorems import Claim, check

LET = {"corrupt(e)": "noisy(e, neg=a*e, pos=b*e)"}
ADMISSIBLE = "a >= 0 and b >= 0 and a + b < 1"
STEPS = 7


def keeps_order(*given, let=LET):
    return check(Claim(given=[*given, "0 <= p < q <= 1"], let=let, show="corrupt(p) < corrupt(q)"))


# First, one claim for each point of a grid.
points = {"proved": [], "refuted": []}
for i in range(STEPS):
    for j in range(STEPS - i):
        a, b = Fraction(i, STEPS), Fraction(j, STEPS)
        points[keeps_order(let=LET | {"a": str(a), "b": str(b)}).verdict].append((a, b))

# The grid suggests the line a + 2b = 1. Two claims settle it for all parameters at once.
kept = keeps_order(ADMISSIBLE, "a + 2*b <= 1")
broken = check(
    Claim(
        given=[ADMISSIBLE, "a + 2*b > 1"],
        let=LET | {"peak": "(1 + a)/(2*(a + b))"},
        show="0 <= peak < 1 and corrupt(peak) > corrupt(1)",
    )
)
print(f"a + 2b <= 1 keeps order: {kept.verdict}\na + 2b > 1 breaks it: {broken.verdict}")
assert kept.verdict == broken.verdict == "proved"

figure = Figure(figsize=(5.6, 5.2), layout="constrained")
ax = figure.subplots()
ax.fill([0, 1, 0], [0, 0, 0.5], color="C0", alpha=0.15, label="a + 2b ≤ 1: order is always kept")
ax.fill([0, 1, 0], [0.5, 0, 1], color="C3", alpha=0.15, label="a + 2b > 1: some pair is reversed")
for verdict, style in (("proved", "oC0"), ("refuted", "xC3")):
    ax.plot(*zip(*points[verdict], strict=True), style, label=f"grid point, {verdict}")
ax.plot(0.5, 0.5, "*k", markersize=11, label="Example 10")
ax.text(0.8, 0.45, "not admissible", color="grey", ha="center")
ax.set(xlabel="a: a negative flips with chance aη", ylabel="b: a positive flips with chance bη")
ax.set(title="Where the noise keeps the order of η", aspect="equal")
ax.legend(fontsize=9)

folder = Path(sys.argv[1] if len(sys.argv) > 1 else ".")
folder.mkdir(parents=True, exist_ok=True)
figure.savefig(folder / "order_region.png", dpi=130)
