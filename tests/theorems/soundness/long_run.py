"""Random claims of every family against brute force. Stop it at any time; it goes on from its log.

python -m tests.theorems.soundness.long_run LOG [--claims 50000] [--shard 1/2] [--family NAME]
python -m tests.theorems.soundness.long_run LOG [LOG ...] --report

Each shard needs a log of its own. A seed alone decides its family and its claim.
Claims with draws and samples come only with ``--family samples``, and need ``--timeout 0.3``.
"""

import argparse
import json
import sys
from collections import Counter
from functools import partial
from pathlib import Path

from tests.theorems.soundness import prover_alone
from tests.theorems.soundness.families import FAMILIES, SHARE_CERTIFIED, record
from tests.theorems.soundness.resuming import entries, run

VERDICTS = ("proved", "refuted", "vacuous", "ill-defined", "tested", "unknown")
VERDICTS += ("refused", "crashed", "skipped")


def _column(done):
    """The table's cells for these entries."""

    def among(key, *verdicts):
        values = [each[key] for each in done if key in each and each["verdict"] in verdicts]
        return f"{sum(values):,} of {len(values):,}"

    counts = Counter(entry.get("verdict", "crashed") for entry in done)
    return {
        "claims": f"{len(done):,}",
        **{f"`{verdict}`": f"{counts[verdict]:,}" for verdict in VERDICTS},
        "proofs whose hypotheses were met": among("judged", "proved"),
        "witnesses that could be evaluated": among("judged", "refuted", "ill-defined"),
        "certificates found and rechecked": among("certified", *VERDICTS),
        "stalled, and tried again in a worker": f"{sum('stalled' in each for each in done):,}",
        "CPU ms a claim": f"{1000 * sum(each.get('seconds', 0) for each in done) / len(done):.0f}",
        "faults": f"{sum('fault' in each for each in done):,}",
    }


def report(done):
    """Prints the table and every fault, and says whether there is one."""
    groups = {name: [each for each in done if each.get("family") == name] for name in FAMILIES}
    columns = {name: _column(group) for name, group in (groups | {"all": done}).items() if group}
    print("| |", " | ".join(columns), "|\n|---" + "|---" * len(columns) + "|")
    for row in columns.get("all", ()):
        print("|", " | ".join([row, *(column[row] for column in columns.values())]), "|")
    faults = [entry for entry in done if "fault" in entry]
    print(f"{len(faults)} faults", *map(json.dumps, faults), sep="\n")
    return bool(faults)


def _shard(text):
    number, shards = map(int, text.split("/"))
    if not 1 <= number <= shards:
        raise ValueError(text)
    return slice(number - 1, None, shards)


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("logs", type=Path, nargs="+")
    parser.add_argument("--claims", type=int, default=50_000, help="in all the shards together")
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--shard", type=_shard, default="1/1", help="such as 1/2 or 2/2")
    parser.add_argument("--family", choices=FAMILIES, help="draw every claim from this one")
    parser.add_argument("--timeout", type=float, default=0.05, help="CPU time, if general")
    parser.add_argument("--certify", type=float, default=SHARE_CERTIFIED, help="a share of them")
    parser.add_argument("--prover-alone", action="store_true", help="on false claims only")
    parser.add_argument("--report", action="store_true", help="only sum up the logs")
    options = parser.parse_args(arguments)
    if not options.report:
        if len(options.logs) > 1:
            parser.error("a run writes one log")
        seeds = range(options.first_seed, options.first_seed + options.claims)[options.shard]
        one = prover_alone.record if options.prover_alone else record
        one = partial(one, only=options.family, share_certified=options.certify)
        run(options.logs[0], seeds, options.timeout, one)
    return report([entry for log in options.logs for entry in entries(log)])


if __name__ == "__main__":
    sys.exit(main())
