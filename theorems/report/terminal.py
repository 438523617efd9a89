"""Reports as text. Importing this needs nothing but the standard library."""

from collections.abc import Iterable

from theorems.language.printer import text
from theorems.report.lines import Line, printable

LABEL_WIDTH = len("refuted")


def as_text(lines: Iterable[Line]) -> str:
    return "\n".join(map(line_text, lines))


def line_text(line: Line) -> str:
    body = "".join(piece if isinstance(piece, str) else text(piece) for piece in line.pieces)
    label = f"{line.label:{LABEL_WIDTH}}  " if line.label else ""
    return ("  " * line.depth + label + printable(body)).rstrip()
