"""The engine beside Z3 alone, and rechecking beside finding. All times are CPU seconds.

python tests/benchmarks/bench_engine.py [lifting] [certificates]
"""

import argparse
import statistics
import time

import z3

from theorems import catalogue, recheck
from theorems.engine import tasks
from theorems.engine.refute.layout import Layout
from theorems.engine.refute.target import Sought, Target
from theorems.kernel.smtlib import Script

Z3_LIMIT = 20


def timed(action):
    started = time.process_time()
    result = action()
    return result, time.process_time() - started


def verdict_of(claim, certify=False):
    lemmas = [verdict_of(use.claim).lemma_proof for use in claim.uses]
    name = claim.name if certify else None
    *_, result = tasks.check(claim.conjecture, 30, 0, name, claim.outline, lemmas)
    return result


def z3_alone(claim, atoms):
    """The faster of Z3's default solver and its non-linear one, on the claim written out."""
    target = Target(claim.conjecture, Sought.COUNTEREXAMPLE)
    text = Script(target.formulas(Layout(claim.conjecture, atoms))).text
    outcomes = []
    for solver in (z3.Solver(), z3.SolverFor("QF_NRA")):
        solver.set(timeout=1000 * Z3_LIMIT)
        solver.from_string(text)
        answer, seconds = timed(solver.check)
        outcomes.append((answer == z3.unknown, seconds))
    return min(outcomes)


def lifting():
    verdict_of(catalogue["lemma-1"])  # Start-up.
    print("| statement | all distributions | Z3, 2 atoms | Z3, 3 atoms | ratio to 2 atoms |")
    print("|---|---|---|---|---|")
    for name in ("theorem-1", "theorem-2", "theorem-2-bcn"):
        runs = [timed(lambda name=name: verdict_of(catalogue[name])) for _ in range(5)]
        assert {result.verdict for result, _ in runs} == {"proved"}
        ours = statistics.median(seconds for _, seconds in runs)
        two, three = (z3_alone(catalogue[name].revised(steps=()), atoms) for atoms in (2, 3))
        cells = [f"{'no answer in ' * stuck}{seconds:.2f} s" for stuck, seconds in (two, three)]
        ratio = f"{'under ' * two[0]}{ours / two[1]:.2g}"
        print(f"| `{name}` | {ours:.2f} s | {cells[0]} | {cells[1]} | {ratio} |", flush=True)


def certificates():
    proved = [claim for claim in catalogue.values() if claim.expect == "proved"]
    times, missing = {}, []
    for claim in proved:
        result, finding = timed(lambda claim=claim: verdict_of(claim, certify=True))
        if result.certificate:
            times[claim.name] = finding, timed(lambda r=result: recheck(r.certificate))[1]
        else:
            missing.append(claim.name)
    print(f"certified: {len(times)} of {len(proved)}; not certified: {', '.join(missing)}")
    finding, rechecking = map(sum, zip(*times.values(), strict=True))
    print(f"found in {finding:.1f} s, rechecked in {rechecking:.2f} s: {finding / rechecking:.0f}x")
    ratios = {name: found / rechecked for name, (found, rechecked) in times.items()}
    print("below 10x:", {name: round(ratio, 1) for name, ratio in ratios.items() if ratio < 10})
    for name in (
        "lemma-1",
        "proposition-1",
        "proposition-3",
        "theorem-1",
        "theorem-2",
        "theorem-2-bcn",
    ):
        print(f"{name}: {times[name][0]:.2f} s, {times[name][1]:.3f} s, {ratios[name]:.0f}x")


if __name__ == "__main__":
    parts = {"lifting": lifting, "certificates": certificates}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="|".join(parts))
    for part in parser.parse_args().parts or parts:
        parts[part]()
