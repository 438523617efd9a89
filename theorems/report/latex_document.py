"""Reports as LaTeX that compiles with ``pdflatex``."""

from collections.abc import Iterable

from theorems.report.latex import RELATIONS, formula_lines, rows
from theorems.report.latex_names import text_latex
from theorems.report.lines import Line, Piece, Sign

PREAMBLE = r"""\documentclass{article}
\usepackage{amsmath,amssymb}
\addtolength{\textwidth}{3cm}
\addtolength{\oddsidemargin}{-1.5cm}
\allowdisplaybreaks
"""
SIGNS = RELATIONS | {"*": r"\cdot"}
DEEPEST = 6  # Further indentation would leave no room for the formulas.


def document(body: str) -> str:
    return f"{PREAMBLE}\\begin{{document}}\n{body}\\end{{document}}\n"


def as_latex(lines: Iterable[Line]) -> str:
    """The body alone. It defines nothing, so it can stand in any paper."""
    paragraphs = "".join(map(_paragraph, lines))
    return f"\\begingroup\\raggedright\\parskip=3pt\n{paragraphs}\\endgroup\\bigskip\n"


def _paragraph(line: Line) -> str:
    label = rf"\textbf{{{line.label}}}\quad " if line.label else ""
    space = r"\medskip" if line.label and not line.depth else ""
    indent = 1.5 * min(line.depth, DEEPEST)
    body = "".join(map(_piece, line.pieces))
    if body.startswith("\n") and not label:  # A display would follow an empty line.
        space = r"\vspace{-\baselineskip}"
    keep = "" if body else r"\nopagebreak"
    margin = rf"\leftskip={indent + 1.5:g}em\relax\noindent\hspace*{{-1.5em}}"
    return f"{space}{{{margin}%\n{label}{body}\\par}}{keep}\n"


def _piece(piece: Piece) -> str:
    if isinstance(piece, Sign):
        return rf" \({SIGNS.get(piece.strip(), piece.strip())}\) "
    if isinstance(piece, str):
        return text_latex(piece).replace("   ", r"\quad ").replace("  ", r"\enskip ")
    lines = formula_lines(piece)
    if len(lines) == 1:
        return rf"\({lines[0]}\)"
    return f"\n\\begin{{align*}}{rows(lines)}\\end{{align*}}\n"
