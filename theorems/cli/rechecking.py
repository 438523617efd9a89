"""``noiseproof recheck``. It needs nothing but the standard library."""

from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from _noiseproof.workers import OUT_OF_TIME, Workers
from theorems.certificates.rechecking import recheck
from theorems.cli.output import Status, show, show_json
from theorems.cli.paths import expanded
from theorems.kernel.formulas import instance_names
from theorems.kernel.terms import Sort
from theorems.language.slips import is_spelt_as_an_instance
from theorems.report.certified_claim import claim_lines
from theorems.report.lines import Line, counted


def run(arguments: Namespace) -> Status:
    named = (Path(path) for target in arguments.targets for path in expanded(target))
    paths = [file for path in named for file in certificate_files(path)]
    rows = []
    with Workers() as workers:
        for path in paths:
            rows.append({"file": str(path), **_within_time(workers, path, arguments.timeout)})
            if not arguments.json:
                show(_lines(rows[-1]))
    accepted = sum(row["accepted"] for row in rows)
    if arguments.json:
        show_json(rows)
    else:
        total = counted(len(rows), "certificate")
        show([Line([f"{total}: {accepted} accepted, {len(rows) - accepted} rejected"])])
    return Status.AS_EXPECTED if accepted == len(rows) else Status.SURPRISE


def certificate_files(path: Path) -> list[Path]:
    if not path.exists():
        raise ValueError(f"{path}: no such file or folder; check the path")
    files = sorted(filter(Path.is_file, path.glob("*.json"))) if path.is_dir() else [path]
    if not files:
        raise ValueError(f"{path}: no certificate; write some with 'check --certificates DIR'")
    return files


def _within_time(workers: Workers, path: Path, seconds: float) -> dict[str, Any]:
    """A file can be written to keep the kernel busy, so it is checked where that can be ended."""
    outcome = workers.run(f"{__name__}:task", path.read_bytes(), seconds=seconds)
    if outcome.mishap == OUT_OF_TIME:
        return {"accepted": False, "reason": f"not checked in {seconds:g} s; raise --timeout"}
    if outcome.mishap:
        return {"accepted": False, "reason": outcome.mishap}
    return outcome.last | {"seconds": round(outcome.seconds, 4)}


def task(content: bytes) -> Iterator[dict[str, Any]]:
    try:
        found = recheck(content)
    except ValueError as error:
        yield {"accepted": False, "reason": str(error)}
        return
    claim: dict[str, Any] = {"given": found.given, "steps": found.steps, "show": found.show}
    if found.classes:
        claim["classes"] = found.classes
    if found.functions:
        claim["functions"] = found.functions
    if found.takes:
        claim["takes"] = found.takes
    if found.assumes:
        claim["assumes"] = found.assumes
    texts = (*found.given, *found.steps, found.show)
    takes = {name: tuple(map(Sort, found.takes.get(name, ()))) for name in found.functions}
    instances = set().union(*(instance_names(each, takes) for each in texts))
    if unusual := sorted(name for name in instances if not is_spelt_as_an_instance(name)):
        claim["instances"] = unusual
    yield {"accepted": True, "name": found.name, "verdict": found.verdict, "claim": claim}


def _lines(row: dict[str, Any]) -> list[Line]:
    if not row["accepted"]:
        return [Line([row["file"]], label="rejected"), Line([row["reason"]], 1)]
    heading = Line([f"{row['name']}   (accepted from {row['file']})"], label=row["verdict"])
    return [heading, *claim_lines(row["claim"])]
