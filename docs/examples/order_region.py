"""Find just how strong each of Appendix C's three kinds of noise may be and still keep order.

Example 8 flips negatives below the boundary, and Example 9 positives. In Example 10 a negative
flips with chance ``a*eta`` and a positive with chance ``b*eta``; the paper takes a = b = 1/2.
Usage: ``python order_region.py [FOLDER]``.
"""

import sys
from pathlib import Path

from matplotlib.figure import Figure

from theorems import Claim, when


def order_is_kept(name, neg, pos, admissible, solve_for, in_terms_of=()):
    claim = Claim(
        name=name,
        let={"corrupt(e)": f"noisy(e, neg={neg}, pos={pos})"},
        given=[admissible, "0 <= p < q <= 1"],
        show="corrupt(p) < corrupt(q)",
    )
    result = when(claim, solve_for, in_terms_of, timeout=120)
    print(result, end="\n\n")
    assert result.exact
    return result


order_is_kept("Example 8", "a*ind(e <= 1/2)", "0", "0 <= a <= 1", "a")
order_is_kept("Example 9", "0", "a*ind(e <= 1/2)", "0 <= a <= 1", "a")
order_is_kept("Example 10, equal rates", "a*e", "a*e", "0 <= a <= 1", "a")
region = order_is_kept("Example 10", "a*e", "b*e", "0 <= a <= 1 and 0 <= b <= 1", "b", "a")

figure = Figure(figsize=(5.6, 5.2), layout="constrained")
ax = region.plot(figure.subplots())
ax.plot(0.5, 0.5, "*k", markersize=11)
ax.annotate("the paper's example", (0.5, 0.5), (0.53, 0.5))

folder = Path(sys.argv[1] if len(sys.argv) > 1 else ".")
folder.mkdir(parents=True, exist_ok=True)
figure.savefig(folder / "order_region.png", dpi=130)
