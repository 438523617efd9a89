"""Reports as LaTeX that compiles with ``pdflatex``."""

from collections.abc import Iterable

from theorems.report.latex import RELATIONS, WIDTH, formula_lines, rows, visible_width
from theorems.report.latex_names import text_latex
from theorems.report.lines import Calculation, Line, Phrase, Piece, Sign

PREAMBLE = r"""\documentclass{article}
\usepackage{amsmath,amssymb,amsthm}
\addtolength{\textwidth}{3cm}
\addtolength{\oddsidemargin}{-1.5cm}
\allowdisplaybreaks
"""
SIGNS = RELATIONS | {"*": r"\cdot"}
DEEPEST = 6  # Further indentation would leave no room for the formulas.
LONGEST_START, REASON_WIDTH = 16, 28  # In characters of mathematics.
NEXT_ROW = " \\\\\n&\\qquad{} "


def document(body: str) -> str:
    return f"{PREAMBLE}\\begin{{document}}\n{body}\\end{{document}}\n"


def as_latex(lines: Iterable[Line]) -> str:
    """The body alone. It defines nothing, so it can stand in any paper."""
    paragraphs = "".join(map(paragraph, lines))
    return f"\\begingroup\\raggedright\\parskip=3pt\n{paragraphs}\\endgroup\\bigskip\n"


def paragraph(line: Line) -> str:
    if line.calculation:
        return _aligned(line.calculation)
    label = rf"\textbf{{{line.label}}}\quad " if line.label else ""
    space = r"\medskip" if line.label and not line.depth else ""
    indent = 1.5 * min(line.depth, DEEPEST)
    body = phrase_latex(line.pieces)
    if body.startswith("\n") and not label:  # A display would follow an empty line.
        space = r"\vspace{-\baselineskip}"
    keep = "" if body else r"\nopagebreak"
    margin = rf"\leftskip={indent + 1.5:g}em\relax\noindent\hspace*{{-1.5em}}"
    return f"{space}{{{margin}%\n{label}{body}\\par}}{keep}\n"


def _aligned(calculation: Calculation) -> str:
    """Each reason stands beside its row if all have room there, and otherwise below."""
    start = formula_lines(calculation.start)
    is_apart = len(start) > 1 or visible_width(start[0]) > LONGEST_START
    room = WIDTH - (0 if is_apart else visible_width(start[0]))
    rights = [formula_lines(row.right, room) for row in calculation.rows]
    widest = max(visible_width(line) for right in rights for line in right)
    is_beside = not is_apart and room - widest >= REASON_WIDTH
    lines = [f"&{NEXT_ROW.join(start)}"] if is_apart else []
    for number, (row, right) in enumerate(zip(calculation.rows, rights, strict=True)):
        left = r"&\quad" if is_apart else "&" if number else f"{start[0]} &"
        line = f"{left} {RELATIONS[row.relation]} {NEXT_ROW.join(right)}"
        if row.reason:
            reason = "".join(_piece(each, inline=True) for each in row.reason)
            place, share = (" &&", 0.33) if is_beside else (" \\\\*\n&\\qquad", 0.7)
            line += rf"{place} \parbox[t]{{{share}\linewidth}}{{\raggedright\small {reason}}}"
        lines.append(line)
    return "\\begin{align*}\n" + " \\\\\n".join(lines) + "\n\\end{align*}\n"


def phrase_latex(pieces: Phrase) -> str:
    return "".join(map(_piece, pieces))


def _piece(piece: Piece, *, inline: bool = False) -> str:
    if isinstance(piece, Sign):
        return rf" \({SIGNS.get(piece.strip(), piece.strip())}\) "
    if isinstance(piece, str):
        return text_latex(piece).replace("   ", r"\quad ").replace("  ", r"\enskip ")
    lines = formula_lines(piece)
    if len(lines) == 1 or inline:
        return rf"\({' '.join(lines)}\)"
    return f"\n\\begin{{align*}}{rows(lines)}\\end{{align*}}\n"
