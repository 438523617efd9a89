"""A question that neither paper asks: how many of the labels that say "positive" can be wrong?

The base rate is pi, and no instance is flipped more often than R. The answer is the catalogue's
entry ``wrong-positives``. Usage: ``python wrong_positives.py [FOLDER]``.
"""

import sys
from pathlib import Path

from matplotlib.figure import Figure

from theorems import Bound, bound, catalogue, check

problem = Bound(
    name="the share of positive labels that are wrong",
    let={"wrong": "E((1 - eta(x))*rho(x))/E(noisy(eta(x), neg=rho(x), pos=rho(x)))"},
    given=["0 <= eta(x) <= 1", "0 <= rho(x) <= R < 1/2", "E(eta(x)) == pi", "pi > 0"],
    maximize="wrong",
    in_terms_of=["pi", "R"],
)
result = bound(problem, timeout=120)
print(result, result.toml(), check(catalogue["wrong-positives"]), sep="\n\n")
assert result.attained

figure = Figure(figsize=(6.4, 4.4), layout="constrained")
result.plot(figure.subplots())

folder = Path(sys.argv[1] if len(sys.argv) > 1 else ".")
folder.mkdir(parents=True, exist_ok=True)
figure.savefig(folder / "wrong_positives.png", dpi=130)
