"""The soundness suite's long mode. Stop it at any time; the same command goes on from its log.

python -m tests.theorems.soundness.long_run LOG [--claims 20000] [--report]
"""

import argparse
import faulthandler
import json
import multiprocessing
import sys
import time
import warnings
from collections import Counter
from importlib import import_module
from pathlib import Path

from tests.theorems.soundness.in_process import in_process
from tests.theorems.soundness.judge import assess, search
from tests.theorems.soundness.random_claims import draw
from theorems import Claim, check

LOADED_LATE = ("solvers.linear", "solvers.symbolic", "refute.strategies")
LOADED_LATE += ("refute.by_floats", "prove.analysis.search")


def record(seed, timeout, checker):
    drawn, started = draw(seed), time.process_time()
    sampled = seed % 20 == 0  # These are also certified, and measure the brute force's power.
    result = checker(Claim(**drawn.texts()), timeout=timeout, seed=seed, certify=sampled)
    fault, found = assess(drawn, result)
    entry = {"seed": seed, "verdict": result.verdict, "averages": drawn.uses("E")}
    entry |= {"family": drawn.family, "example": "example" in found}
    if result.witness:
        entry["atoms"] = len(result.witness.atoms)
    if sampled:
        entry["certified"] = result.certified
        if result.verdict == "refuted":
            entry["found too"] = "counterexample" in search(drawn)
    if fault:
        entry |= {"fault": fault, "claim": drawn.texts()}
    return entry | {"seconds": round(time.process_time() - started, 3)}


def entries(log):
    lines = log.read_text().splitlines() if log.exists() else []
    return [json.loads(line) for line in lines]


def work(log, seeds, timeout, record, checker):
    warnings.simplefilter("ignore")
    for module in LOADED_LATE:  # Otherwise some claim's short time would go on loading it.
        import_module(f"theorems.engine.{module}")
    with log.open("a", buffering=1) as file:
        for seed in seeds:
            if checker is in_process:  # Z3 can overrun its time; this then ends the process.
                faulthandler.dump_traceback_later(10 * timeout + 3, exit=True)
            entry = record(seed, timeout, checker) | ({"stalled": True} if checker is check else {})
            file.write(json.dumps(entry) + "\n")


def run(log, seeds, timeout, record=record):
    """Log a record for each seed. One that stalls in process is tried again through ``check``."""

    def remaining():
        done = {entry["seed"] for entry in entries(log)}
        return [seed for seed in seeds if seed not in done]

    while batch := remaining()[: max(1000, len(seeds) // 10)]:
        arguments = (log, batch, timeout, record, in_process)
        process = multiprocessing.Process(target=work, args=arguments)
        process.start()
        process.join()
        if process.exitcode:
            work(log, remaining()[:1], timeout, record, check)


def report(done):
    print(f"{len(done):,} claims, {sum(entry['seconds'] for entry in done):,.0f} CPU-seconds")
    counts = Counter((entry["verdict"], entry["averages"]) for entry in done)
    for verdict, total in Counter(entry["verdict"] for entry in done).most_common():
        print(f"{verdict:12}{total:7,}{total / len(done):7.1%}{counts[verdict, True]:7,} with E")
    for verdict, key in [("proved", "example"), ("proved", "certified"), ("refuted", "found too")]:
        values = [entry[key] for entry in done if entry["verdict"] == verdict and key in entry]
        print(f"{verdict}, {key}: {sum(values):,} of {len(values):,}")
    print("witnesses by atoms:", sorted(Counter(e["atoms"] for e in done if "atoms" in e).items()))
    faults = [entry for entry in done if "fault" in entry]
    print(f"{len(faults)} faults", *map(json.dumps, faults), sep="\n")
    return bool(faults)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("log", type=Path)
    parser.add_argument("--claims", type=int, default=20_000)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--timeout", type=float, default=0.4)
    parser.add_argument("--report", action="store_true", help="only sum up the log")
    options = parser.parse_args()
    if not options.report:
        first = options.first_seed
        run(options.log, range(first, first + options.claims), options.timeout)
    sys.exit(report(entries(options.log)))
