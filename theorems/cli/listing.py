"""``noiseproof list``."""

from argparse import Namespace
from typing import Any

from theorems.claims import catalogue
from theorems.cli.output import Status, show, show_json
from theorems.report.lines import Line, counted
from theorems.statements import not_checked


def run(arguments: Namespace) -> Status:
    rows = [_row(claim, expected=claim.expect) for claim in catalogue.values()]
    rows += [_row(e, expected="unknown", reason=e.reason) for e in not_checked.values()]
    if arguments.json:
        show_json(rows)
        return Status.AS_EXPECTED
    width = max(len(row["name"]) for row in rows)
    for row in rows:
        show([Line([f"{row['name']:{width}}  {row['title']}"], label=row["expected"])])
        if "reason" in row:
            show([Line([f"not checked: {row['reason']}"], 1)])
    claims = counted(len(catalogue), "claim")
    show([Line([f"{claims}, each with its expected verdict; {len(not_checked)} not checked"])])
    return Status.AS_EXPECTED


def _row(entry: Any, **more: str) -> dict[str, str]:
    return {"name": entry.name, "title": entry.title, "source": entry.source, **more}
