"""What the command writes: results on stdout, and its exit status."""

import json
import sys
from collections.abc import Iterable
from enum import IntEnum
from importlib.util import find_spec
from typing import Any

from theorems.report.lines import Line
from theorems.report.terminal import as_text, line_text

FORMAT = 1
COLOURS = {
    **dict.fromkeys(["proved", "closed", "exact", "accepted"], "green"),
    **dict.fromkeys(["refuted", "vacuous", "ill-defined", "rejected"], "red"),
    **dict.fromkeys(["tested", "unknown", "open", "undecided"], "yellow"),
}


class Status(IntEnum):
    AS_EXPECTED = 0
    SURPRISE = 1
    BAD_INPUT = 2
    UNDECIDED = 3
    INTERNAL_ERROR = 70
    INTERRUPTED = 130
    PIPE_CLOSED = 141


def gravest(statuses: Iterable[Status]) -> Status:
    """That of a run, given those of its parts."""
    order = [Status.AS_EXPECTED, Status.UNDECIDED, Status.SURPRISE, Status.INTERNAL_ERROR]
    return max(statuses, key=order.index, default=Status.AS_EXPECTED)


def show(lines: Iterable[Line]) -> None:
    if not sys.stdout.isatty() or not find_spec("rich"):
        print(as_text(lines), flush=True)
        return
    from rich.console import Console
    from rich.text import Text

    console = Console(soft_wrap=True)
    for line in lines:
        styled, start = Text(line_text(line)), 2 * line.depth
        styled.stylize(f"bold {COLOURS.get(line.label, '')}", start, start + len(line.label))
        console.print(styled)


def show_json(results: list[dict[str, Any]]) -> None:
    json.dump({"format": FORMAT, "results": results}, sys.stdout, indent=1)
    print()
