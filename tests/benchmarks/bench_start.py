"""Whole processes, in wall-clock seconds. Each is run in turn with its peer.

python tests/benchmarks/bench_start.py [--against CHECKOUT] [--repeats N]

With ``--against``, the entries of the first release are also timed in another checkout.
"""

import argparse
import compileall
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).parents[2]
CLAIM = 'given = "0 <= eta <= 1"\nshow = "eta*(1 - eta) <= 1/4"\n'
BARE_Z3 = """
import z3
eta, solver = z3.Real("eta"), z3.Solver()
solver.add(0 <= eta, eta <= 1, z3.Not(eta*(1 - eta) <= z3.Q(1, 4)))
assert solver.check() == z3.unsat
"""
SCRIPT = """
from theorems import Claim, check
assert check(Claim(given="0 <= eta <= 1", show="eta*(1 - eta) <= 1/4")).verdict == "proved"
"""


def compare(runs, repeats):
    """``runs`` holds a folder and Python's arguments for each name. The first is the peer."""
    times = {name: [] for name in runs}
    for _ in range(repeats):
        for name, (folder, *arguments) in runs.items():
            started = time.perf_counter()
            subprocess.run(
                [sys.executable, *arguments], cwd=folder, check=True, capture_output=True
            )
            times[name].append(time.perf_counter() - started)
    peer = statistics.median(next(iter(times.values())))
    for name, seconds in times.items():
        median = statistics.median(seconds)
        print(f"| {name} | {median:.2f} s | {median / peer:.2f} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", type=Path)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    for checkout in filter(None, (ROOT, options.against)):
        for package in ("theorems", "_noiseproof"):  # As installing them would.
            compileall.compile_dir(checkout / package, quiet=2)
    with tempfile.TemporaryDirectory() as scratch:
        (path := Path(scratch, "easy.toml")).write_text(CLAIM)
        easy = {
            "a bare Z3 script": (ROOT, "-c", BARE_Z3),
            "the command": (ROOT, "-m", "theorems", "check", path),
            "a Python script": (ROOT, "-c", SCRIPT),
        }
        compare(easy, 5 * options.repeats)
    if options.against:
        lines = (ROOT / "tests/release/catalogue.txt").read_text().splitlines()
        command = ("-m", "theorems", "check", *(line.split()[0] for line in lines))
        compare(
            {"the other": (options.against, *command), "this": (ROOT, *command)}, options.repeats
        )
