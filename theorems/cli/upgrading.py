"""``noiseproof upgrade``."""

import json
from argparse import Namespace
from pathlib import Path
from typing import Any

from _noiseproof.workers import Workers
from theorems.api import collapse_test
from theorems.claims import Claim
from theorems.cli.output import Status, show, show_json
from theorems.cli.paths import files_named
from theorems.engine.findings import Collapse
from theorems.language.claim import Problem
from theorems.language.files import Document
from theorems.language.toml import parse_document, read_source
from theorems.report.files import write_whole
from theorems.report.lines import Line, counted
from theorems.upgrade.source import Change, changes, rewritten
from theorems.upgrade.upgrading import upgraded


def run(arguments: Namespace) -> Status:
    """No file is written unless all of them can be upgraded."""
    paths = dict.fromkeys(Path(p) for target in arguments.targets for p in files_named(target))
    with Workers() as workers:
        drafts = {path: _draft(path, workers, arguments.timeout) for path in paths}
    for path, (content, made) in drafts.items():
        if made:
            write_whole(path.resolve(), content)
        if not arguments.json:
            heading = Line([f"{path}: {counted(len(made), 'change') if made else 'no change'}"])
            show([heading, *(Line([_described(_row(each))], 1) for each in made)])
    if arguments.json:
        rows = ((str(path), list(map(_row, made))) for path, (_, made) in drafts.items())
        show_json([{"file": file, "changes": made} for file, made in rows])
    return Status.AS_EXPECTED


def _draft(path: Path, workers: Workers, seconds: float) -> tuple[bytes, list[Change]]:
    def collapse(problem: Problem) -> Collapse | None:
        outcome = collapse_test(workers, problem, seconds)
        if outcome.crash:
            raise RuntimeError(outcome.crash)
        return outcome.last

    try:
        source = read_source(path)
        old = parse_document(source.text)
        if not (made := list(changes(old, new := upgraded(old, path, collapse)))):
            return b"", []
        text = rewritten(source.text, old, new)
        Document(parse_document(text), path, Claim).problems()
        return source.encoded(text), made
    except (ValueError, TypeError) as error:
        raise ValueError(f"{path}: {error}") from None


def _row(change: Change) -> dict[str, Any]:
    steps = (f" {step + 1}" if isinstance(step, int) else f", {step}" for step in change.route)
    return {"where": "".join(steps).removeprefix(", "), "old": change.old, "new": change.new}


def _described(row: dict[str, Any]) -> str:
    old, new = (json.dumps(row[key], ensure_ascii=False) for key in ("old", "new"))
    return f"{row['where']}: " + (f"added {new}" if row["old"] is None else f"{old} is now {new}")
