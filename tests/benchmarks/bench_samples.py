"""A file of claims with draws and samples, against ``theorem-1`` in the same warm engine.

python -m tests.benchmarks.bench_samples [FILE]
"""

import sys
from statistics import median

from theorems import Engine, catalogue, load

REPEATS = 3


def timed(engine, claim):
    results = [engine.check(claim) for _ in range(REPEATS)]
    return results[-1], min(result.seconds for result in results)


def main(path="tests/theorems/engine/samples/further.toml"):
    with Engine() as engine:
        _, unit = timed(engine, catalogue["theorem-1"])
        rows = [timed(engine, claim) for claim in load(path)]
    for result, seconds in rows:
        print(f"{result.verdict:12}{seconds:6.2f} s {seconds / unit:6.1f}   {result.claim.name}")
    ratios, decided = [s / unit for _, s in rows], sum(result.as_expected for result, _ in rows)
    print(f"{decided} of {len(rows)} as expected; theorem-1 takes {unit:.3f} s")
    print(f"median ratio {median(ratios):.1f}, worst {max(ratios):.1f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
