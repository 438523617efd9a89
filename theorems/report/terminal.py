"""Reports as text. Importing this needs nothing but the standard library."""

from collections.abc import Iterable, Iterator

from theorems.language.printer import text
from theorems.report.lines import Calculation, Line, Phrase, printable

LABEL_WIDTH = len("refuted")
WIDTH, GAP = 100, 3
LONGEST_START = 20  # A longer one gets a line of its own.


def as_text(lines: Iterable[Line]) -> str:
    return "\n".join(map(line_text, lines))


def line_text(line: Line) -> str:
    margin = "  " * line.depth
    if line.calculation:
        rows = _aligned(line.calculation, WIDTH - len(margin))
        return "\n".join((margin + row).rstrip() for row in rows)
    label = f"{line.label:{LABEL_WIDTH}}  " if line.label else ""
    return (margin + label + phrase_text(line.pieces)).rstrip()


def phrase_text(pieces: Phrase) -> str:
    return printable("".join(piece if isinstance(piece, str) else text(piece) for piece in pieces))


def _aligned(calculation: Calculation, width: int) -> Iterator[str]:
    """The reasons stand in a column. One that has no room there goes below its row."""
    start = phrase_text([calculation.start])
    if len(start) > LONGEST_START:
        yield start
        start = " "
    formulas = [
        f"{'' if number else start:{len(start)}} {row.relation:2} {phrase_text([row.right])}"
        for number, row in enumerate(calculation.rows)
    ]
    reasons = [phrase_text(row.reason) for row in calculation.rows]
    rows = list(zip(formulas, reasons, strict=True))
    column = GAP + max((len(f) for f, r in rows if len(f) + GAP + len(r) <= width), default=0)
    for formula, reason in rows:
        if not reason or (len(formula) + GAP <= column <= width - len(reason)):
            yield f"{formula:{column}}{reason}"
        else:
            yield formula
            yield " " * (len(start) + 2 * GAP) + reason
