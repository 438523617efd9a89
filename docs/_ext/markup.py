"""Reports and tables as MyST Markdown."""

import re
from collections.abc import Iterable, Sequence

from theorems.language.syntax import Syntax
from theorems.report.latex import formula, formula_lines, rows, visible_width
from theorems.report.latex_document import LONGEST_START, SIGNS
from theorems.report.lines import Calculation, Line, Piece, Sign, printable

WIDTH = 64  # About as many characters of mathematics as fit in the theme's column.
INDENT = 2  # The characters that one level of depth takes from that.
DEEPEST = 6  # The style sheet indents no further.
REASON_WIDTH = 20


def escaped(text: str) -> str:
    """Text that Markdown leaves as it is."""
    return re.sub(r"([^\w\s]|_)", r"\\\1", printable(text))


def typeset(formula: Syntax, width: int = WIDTH) -> str:
    """The formula as inline mathematics, in several rows if it is wider than ``width``."""
    lines = formula_lines(formula, width)
    latex = lines[0] if len(lines) == 1 else rf"\begin{{aligned}}[t]{rows(lines)}\end{{aligned}}"
    return _math(rf"\displaystyle {' '.join(latex.split())}")


def paragraphs(lines: Iterable[Line], heading: str = "##") -> list[str]:
    """A report's lines. A label that stands alone is a heading."""
    return [
        _paragraph(line) if line.pieces or not line.label else f"{heading} {line.label}"
        for line in lines
    ]


def table(header: Sequence[str], body: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *body))


def _math(latex: str) -> str:
    return f"{{math}}`{latex}`"


def _paragraph(line: Line) -> str:
    depth = min(line.depth, DEEPEST)
    if line.calculation:
        return _calculation(line.calculation, depth)
    label = f"**{escaped(line.label)}**&ensp;" if line.label else ""
    body = "".join(_piece(piece, WIDTH - INDENT * depth) for piece in line.pieces)
    return f"{{.report .depth-{depth}}}\n{label}{body}"


def _calculation(calculation: Calculation, depth: int) -> str:
    """A table with no rules. A long first term has a row of its own, above it."""
    start = calculation.start
    is_apart = visible_width(formula(start)) > LONGEST_START
    width = WIDTH - REASON_WIDTH - (0 if is_apart else visible_width(formula(start)))
    body = [
        (
            "" if number or is_apart else typeset(start),
            _math(SIGNS[relation]),
            typeset(right, width),
            "".join(_piece(piece, REASON_WIDTH) for piece in reason),
        )
        for number, (relation, right, reason) in enumerate(calculation.rows)
    ]
    above = f"{_paragraph(Line([start], depth))}\n\n" if is_apart else ""
    return f"{above}{{.calculation .depth-{depth}}}\n{table([' '] * 4, body)}"


def _piece(piece: Piece, width: int) -> str:
    if isinstance(piece, Sign):
        return f" {_math(SIGNS.get(piece.strip(), piece.strip()))} "
    if isinstance(piece, str):
        return re.sub("  +", "&ensp; ", escaped(piece))
    return typeset(piece, width)
