"""Certificate files: writing them, and ``noiseproof recheck``. Standard library only."""

import re
import time
from argparse import Namespace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from theorems.cli.output import Status, show, show_json
from theorems.kernel.certificate import recheck
from theorems.report.files import write_whole
from theorems.report.lines import Line, counted, distinct

LONGEST_NAME = 80
DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)  # Not files on Windows.


class Folder:
    """Gives each claim of a run a file of its own, whatever its name."""

    def __init__(self, path: Path) -> None:
        self.path, self.taken = path, dict[str, int]()
        try:
            path.mkdir(parents=True, exist_ok=True)
            TemporaryDirectory(dir=path).cleanup()
        except OSError as error:
            problem = f"cannot write to {path} ({error.strerror}); name another folder"
            raise ValueError(f"--certificates: {problem}") from None

    def save(self, name: str, certificate: str | None) -> None:
        # A claim without a certificate keeps its name, so that the others' never shift.
        file_name = self._reserve(name)
        if certificate is not None:
            write_whole(self.path / file_name, certificate.encode())

    def _reserve(self, name: str) -> str:
        stem = re.sub(r"[^A-Za-z0-9_]+", "-", name)[:LONGEST_NAME].strip("-") or "claim"
        stem = f"claim-{stem}" if DEVICES.fullmatch(stem) else stem
        return f"{distinct(stem, self.taken)}.json"


def run(arguments: Namespace) -> Status:
    paths = [path for target in arguments.targets for path in _files(Path(target))]
    rows = []
    for path in paths:
        rows.append(row := _rechecked(path))
        if not arguments.json:
            show(_lines(row))
    accepted = sum(row["accepted"] for row in rows)
    if arguments.json:
        show_json(rows)
    else:
        total = counted(len(rows), "certificate")
        show([Line([f"{total}: {accepted} accepted, {len(rows) - accepted} rejected"])])
    return Status.AS_EXPECTED if accepted == len(rows) else Status.SURPRISE


def _files(path: Path) -> list[Path]:
    if not path.exists():
        raise ValueError(f"{path}: no such file or folder; check the path")
    files = sorted(filter(Path.is_file, path.glob("*.json"))) if path.is_dir() else [path]
    if not files:
        raise ValueError(f"{path}: no certificate; write some with 'check --certificates DIR'")
    return files


def _rechecked(path: Path) -> dict[str, Any]:
    content, started = path.read_bytes(), time.perf_counter()
    try:
        found = recheck(content)
    except ValueError as error:
        return {"file": str(path), "accepted": False, "reason": str(error)}
    return {
        "file": str(path),
        "accepted": True,
        "name": found.name,
        "verdict": found.verdict,
        "claim": {"given": found.given, "steps": found.steps, "show": found.show},
        "seconds": round(time.perf_counter() - started, 4),
    }


def _lines(row: dict[str, Any]) -> list[Line]:
    if not row["accepted"]:
        return [Line([row["file"]], label="rejected"), Line([row["reason"]], 1)]
    claim = row["claim"]
    return [
        Line([f"{row['name']}   (accepted from {row['file']})"], label=row["verdict"]),
        *(Line([f"given  {hypothesis}"], 1) for hypothesis in claim["given"]),
        *(Line([f"step   {step}"], 1) for step in claim["steps"]),
        Line([f"show   {claim['show']}"], 1),
    ]
