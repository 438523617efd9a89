"""Reports as HTML, for Jupyter. Formulas stay in the claim language, ready to be copied."""

from collections.abc import Iterable
from html import escape

from theorems.language.printer import text
from theorems.report.lines import Calculation, Line, Phrase, Piece, printable

# These keep MathJax 2 and 3 from reading dollars in a name as mathematics.
CLASSES = "noiseproof tex2jax_ignore mathjax_ignore"


def as_html(lines: Iterable[Line]) -> str:
    return "\n".join([f'<div class="{CLASSES}">', *map(_line, lines), "</div>"])


def _line(line: Line) -> str:
    label = f"<strong>{line.label}</strong>  " if line.label else ""
    style = f"margin-left: {1.5 * line.depth:g}em; white-space: pre-wrap"
    body = _table(line.calculation) if line.calculation else _phrase(line.pieces)
    return f'<div style="{style}">{label}{body}</div>'


def _table(calculation: Calculation) -> str:
    rows = []
    for number, (relation, right, reason) in enumerate(calculation.rows):
        left: Phrase = [] if number else [calculation.start]
        cells = (_phrase(left), _piece(relation), _piece(right), _phrase(reason))
        rows.append("".join(f'<td style="text-align: left">{cell}</td>' for cell in cells))
    return "<table>" + "".join(f"<tr>{row}</tr>" for row in rows) + "</table>"


def _phrase(pieces: Phrase) -> str:
    return "".join(map(_piece, pieces))


def _piece(piece: Piece) -> str:
    if isinstance(piece, str):
        return escape(printable(piece))
    return f"<code>{escape(printable(text(piece)))}</code>"
