"""Find Theorem 1's constant from its hypotheses alone, for two classes and for any number.

Usage: ``python best_constant.py [FOLDER]``.
"""

import sys
from pathlib import Path

from matplotlib.figure import Figure

from theorems import Bound, bound

two = Bound(
    name="two classes",
    let={
        "eta_bar(x)": "noisy(eta(x), neg=rho(x), pos=rho(x))",
        "regret(p)": "E(zero_one_regret(p(x), s(x)))",
    },
    given=["0 <= eta(x) <= 1", "0 <= rho(x) <= R < 1/2", "regret(eta_bar) > 0"],
    maximize="regret(eta)/regret(eta_bar)",
    in_terms_of="R",
)
many = Bound(
    name="K classes",
    let={
        "eta_bar[k](x)": "(1 - rho(x))*eta[k](x) + rho(x)*(1 - eta[k](x))/(K - 1)",
        "regret(p)": "E(max(p[k](x) for k in range(K)) - p[h(x)](x))",
    },
    given=["K >= 2", "simplex(eta)", "0 <= rho(x) <= R < (K - 1)/K", "regret(eta_bar) > 0"],
    maximize="regret(eta)/regret(eta_bar)",
    in_terms_of=["R", "K"],
)

figure = Figure(figsize=(10, 4.2), layout="constrained")
for problem, ax in zip((two, many), figure.subplots(1, 2), strict=True):
    result = bound(problem, timeout=120)
    print(result, end="\n\n")
    assert result.attained
    result.plot(ax)

folder = Path(sys.argv[1] if len(sys.argv) > 1 else ".")
folder.mkdir(parents=True, exist_ok=True)
figure.savefig(folder / "best_constant.png", dpi=130)
