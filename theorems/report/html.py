"""Reports as HTML, for Jupyter. Formulas stay in the claim language, ready to be copied."""

from collections.abc import Iterable
from html import escape

from theorems.language.printer import text
from theorems.report.lines import Line, Piece, printable

# These keep MathJax 2 and 3 from reading dollars in a name as mathematics.
CLASSES = "noiseproof tex2jax_ignore mathjax_ignore"


def as_html(lines: Iterable[Line]) -> str:
    return "\n".join([f'<div class="{CLASSES}">', *map(_line, lines), "</div>"])


def _line(line: Line) -> str:
    label = f"<strong>{line.label}</strong>  " if line.label else ""
    style = f"margin-left: {1.5 * line.depth:g}em; white-space: pre-wrap"
    return f'<div style="{style}">{label}{"".join(map(_piece, line.pieces))}</div>'


def _piece(piece: Piece) -> str:
    if isinstance(piece, str):
        return escape(printable(piece))
    return f"<code>{escape(printable(text(piece)))}</code>"
