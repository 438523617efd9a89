"""Every mutant of every proved entry. Run again with the same log, it retries what is undecided.

python -m tests.theorems.mutation.long_run LOG [--timeout 30] [--only PREFIX] [--report]
"""

import argparse
import json
import sys
from collections import Counter
from pathlib import Path

from tests.theorems.mutation.mutants import KINDS, mutants, proved_entries
from tests.theorems.mutation.verdicts import HINTED, SETTLED, decide, is_certified, witness_stands
from tests.theorems.tolerant import TolerantEngine
from theorems.kernel.terms import Apply
from theorems.language.printer import text


def statement(mutant):
    """The mutant in full, so that a log does not speak for an entry that has changed since."""
    return text(Apply("implies", Apply("and", *mutant.original.conjecture.given), mutant.show))


def record(engine, mutant, timeout):
    result = decide(engine, mutant, timeout)
    entry = {"name": mutant.name, "verdict": result.verdict, "notes": result.notes}
    if result.witness:
        entry["atoms"] = len(result.witness.atoms)
        if not witness_stands(mutant, result.verdict, result.witness):
            entry["verdict"] = "false witness"
    if result.verdict == "proved":
        entry["certified"] = is_certified(engine, result.claim, timeout)
    return entry | {"seconds": round(result.seconds, 2), "statement": statement(mutant)}


def read(log):
    lines = log.read_text().splitlines() if log.exists() else []
    return {entry["statement"]: entry for entry in map(json.loads, lines)}


def run(log, chosen, timeout):
    done = read(log)
    with log.open("a", buffering=1) as file, TolerantEngine() as engine:
        for mutant in sorted(chosen, key=lambda mutant: statement(mutant) in done):
            if done.get(statement(mutant), {}).get("verdict") not in SETTLED:
                file.write(json.dumps(record(engine, mutant, timeout)) + "\n")


def report(log, chosen):
    """Print the counts, and return whether every mutant is settled."""
    done = read(log)
    rows = [(mutant, done.get(statement(mutant), {"verdict": "not run"})) for mutant in chosen]
    print(f"{len(rows)} mutants of {len({mutant.original.name for mutant in chosen})} entries")
    print("| change | mutants |", " | ".join(SETTLED), "| open |")
    for kind in [*KINDS, "all"]:
        count = Counter(entry["verdict"] for m, entry in rows if kind in (m.kind, "all"))
        settled = [count[verdict] for verdict in SETTLED]
        print("", kind, count.total(), *settled, count.total() - sum(settled), "", sep=" | ")
    print("witnesses by atoms:", Counter(e["atoms"] for _, e in rows if "atoms" in e))
    print(f"{HINTED}:", sum(HINTED in entry.get("notes", ()) for _, entry in rows))
    print("proved and certified:", sum(entry.get("certified", False) for _, entry in rows))
    killed = {mutant.original.name for mutant, entry in rows if entry["verdict"] == "refuted"}
    print("entries with no refuted mutant:", sorted({m.original.name for m in chosen} - killed))
    unsettled = [(mutant, entry) for mutant, entry in rows if entry["verdict"] not in SETTLED]
    for mutant, entry in unsettled:
        print(mutant.name, entry["verdict"], *entry.get("notes", ()), sep="; ")
    return not unsettled


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("log", type=Path)
    parser.add_argument("--timeout", type=float, default=30)
    parser.add_argument("--only", default="", help="the start of the mutants' names")
    parser.add_argument("--report", action="store_true", help="only sum up the log")
    options = parser.parse_args()
    everything = (mutant for claim in proved_entries() for mutant in mutants(claim))
    selected = [mutant for mutant in everything if mutant.name.startswith(options.only)]
    if not options.report:
        run(options.log, selected, options.timeout)
    sys.exit(not report(options.log, selected))
