"""``noiseproof bound`` as a whole process, here and in another checkout. Wall-clock seconds.

python -m tests.benchmarks.bench_bounds CHECKOUT [REPEATS]
"""

import json
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.bench_start import ROOT, compiled, medians

UNIT, REGRET = "0 <= f(x) <= 1", "E(zero_one_regret(f(x), s(x)))"
NOISY = "E(zero_one_regret(noisy(f(x), neg=r(x), pos=r(x)), s(x)))"
BOUNDS = {
    "clean regret, rates up to 1/8": (
        [UNIT, "0 <= r(x) <= 1/8", "E(r(x)) <= 1/10", f"{NOISY} <= 1/50"],
        REGRET,
    ),
    "clean regret, rates up to 0.49": (
        [UNIT, "0 <= r(x) <= 0.49", "E(r(x)) <= 0.05", f"{NOISY} <= 0.01"],
        REGRET,
    ),
    "a ratio of regrets": ([UNIT, "0 <= r(x) <= 3/10", f"{NOISY} > 0"], f"{REGRET}/{NOISY}"),
    "a majority of three": (
        ["0 <= r(x) <= 1/2", "E(r(x)) == 0.1"],
        "E(r(x)**3 + 3*r(x)**2*(1 - r(x)))",
    ),
    "a mean variance": ([UNIT], "E(f(x)*(1 - f(x)))"),
    "a concave mean": ([UNIT, "E(f(x)) >= 1/3"], "-E(f(x)*(2 - f(x)))"),
    "a second moment": ([UNIT, "E(f(x)) == 1/3"], "-E(f(x)**2)"),
    "a variance": ([UNIT], "E(f(x)**2) - E(f(x))**2"),
    "two instances": ([UNIT], "2*f(x2) - f(x)"),
    "a parabola": (["0 <= a <= 1"], "a*(3/2 - a)"),
    "a supremum": (["0 <= a < 1"], "a"),
    "a root of 2": (["a*a <= 2"], "a"),
    "no bound": (["f(x) >= 0"], "E(f(x))"),
}


def main(other, repeats="5"):
    compiled(ROOT, Path(other))
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "bound.toml")
        for name, (given, objective) in BOUNDS.items():
            path.write_text(f"[[bound]]\ngiven = {json.dumps(given)}\nmaximize = {objective!r}\n")
            runs = [(folder, "-m", "theorems", "bound", path) for folder in (other, ROOT)]
            theirs, ours = medians(runs, int(repeats), statuses=(0, 3))
            print(f"| {name} | {theirs:.2f} s | {ours:.2f} s | {theirs / ours:.1f} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
