"""``noiseproof check`` on a file of 1,000 claims against one of 100.

    python tests/benchmarks/bench_scaling.py [--jobs N]

Half of the claims are true and half are false, and half speak of averages. The memory is the
peak of the largest process. Exits 1 if the time grows more than 12-fold, or the memory by a tenth.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SHAPES = [
    ("0 <= eta <= 1", "eta*(1 - eta) <= 1/4 + 1/{n}", "proved"),
    ("0 <= eta <= 1", "eta*(1 - eta) <= 1/4 - 1/{n}", "refuted"),
    ("0 <= eta(x) <= 1", "E(eta(x)**2) <= E(eta(x)) + 1/{n}", "proved"),
    ("0 <= eta(x) <= 1", "E(eta(x)) <= E(eta(x)**2) + 1/{n}", "refuted"),
]


def claim_file(size):
    shapes = (SHAPES[i % len(SHAPES)] for i in range(size))
    return "".join(
        f'[[claim]]\ngiven = "{given}"\nshow = "{show.format(n=n)}"\nexpect = "{expect}"\n'
        for n, (given, show, expect) in enumerate(shapes, 10)
    )


def measure(size, jobs):
    """Wall seconds, CPU seconds and megabytes."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "many.toml")
        path.write_text(claim_file(size))
        started = time.monotonic()
        command = [sys.executable, "-m", "theorems", "check", path, "--jobs", str(jobs)]
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{size} claims: a verdict was not the expected one")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return time.monotonic() - started, usage.ru_utime + usage.ru_stime, megabytes


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--jobs", type=int, default=1)
    jobs = parser.parse_args().jobs
    rows = {f"{size:,} claims": measure(size, jobs) for size in (100, 1000)}
    rows["ratio"] = [large / small for small, large in zip(*rows.values(), strict=True)]
    print(f"{'':14}{'wall s':>10}{'CPU s':>10}{'peak MB':>10}")
    for label, row in rows.items():
        print(f"{label:14}" + "".join(f"{value:10.2f}" for value in row))
    _, cpu, memory = rows["ratio"]
    return int(cpu > 12 or memory > 1.1)


if __name__ == "__main__":
    sys.exit(main())
