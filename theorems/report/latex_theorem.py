"""A proved claim as ``theorem`` and ``proof`` environments, to be pasted into a paper."""

from collections.abc import Sequence

from theorems.kernel.names import has_samples
from theorems.kernel.proof import Part
from theorems.language.claim import PlainClaim
from theorems.report.latex import DISTRIBUTION, INSTANCES, formula_lines, rows
from theorems.report.latex_document import paragraph, phrase_latex
from theorems.report.latex_names import text_latex
from theorems.report.lines import Line, Phrase, joined
from theorems.report.statement import defined_as, fixed_lines, function_lines, lemma_lines
from theorems.report.written import definitions

LONGEST_NAME = 40  # A heading cannot break across lines.
# A paper's own environments are used where it has them.
ENVIRONMENTS = r"""\ifdefined\theorem\else\newtheorem{theorem}{Theorem}\fi
\ifdefined\proof\else\newenvironment{proof}{\par\noindent\emph{Proof.} }{\hfill\(\square\)\par}\fi
"""


def as_theorem(claim: PlainClaim, proof: Sequence[Line]) -> str:
    heading = f"[{{{text_latex(claim.name)}}}]\n" if len(claim.name) <= LONGEST_NAME else "\n"
    theorem = _environment("theorem", heading + _statement(claim))
    return ENVIRONMENTS + theorem + _environment("proof", "\n" + _proof(claim, proof))


def _environment(name: str, body: str) -> str:
    return f"\\begin{{{name}}}{body}\\end{{{name}}}\n"


def _statement(claim: PlainClaim) -> str:
    parts = [text_latex(claim.title.rstrip(".")) + ".\n"] if claim.title else []
    declared = (*function_lines(claim), *fixed_lines(claim))
    parts += [f"Here {phrase_latex(line.pieces)}.\n" for line in declared]
    if claim.draw:
        draws = _list([defined_as(each) for each in claim.draw.values()])
        parts += ["Each instance comes with these random draws, each by coins of its own:\n", draws]
    if has_samples(claim.conjecture.terms):
        own = ", each with its draws" if claim.draw else ""
        parts.append(
            rf"Let \({DISTRIBUTION}\) be any distribution on the set \({INSTANCES}\) of instances"
            f"{own}. The members of a sample are drawn from it independently.\n"
        )
    hypotheses: list[Phrase] = [
        [f"{claim.reference(label)}  ", statement.written]
        for label, statement in claim.by_label.items()
        if label.part is Part.GIVEN and not statement.of_draw
    ]
    parts += ["Suppose that\n", _list(hypotheses), "Then\n"] if hypotheses else ["We have\n"]
    parts.append(_environment("align*", rows(formula_lines(claim.show.written))))
    if lets := definitions(claim):
        parts += ["where\n", _list(list(map(defined_as, lets)))]
    return "\\raggedright\n" + "".join(parts)


def _list(items: Sequence[Phrase]) -> str:
    lines = "".join(f"\\item[] {phrase_latex(item)}\n" for item in items)
    return _environment("itemize", "\\itemsep=0pt\n" + lines)


def _proof(claim: PlainClaim, lines: Sequence[Line]) -> str:
    lemmas = joined((line.pieces for line in lemma_lines(claim)), "; ")
    parts = [f"We use {phrase_latex(lemmas)}.\n"] if lemmas else []
    for line in lines:
        if line.calculation or line.depth > 1:
            parts.append(("" if line.calculation else "\\par") + paragraph(line))
        else:  # A blank line at the start would part the word "Proof" from its text.
            parts.append(("\n\\noindent " if parts else "") + phrase_latex(line.pieces) + "\n")
    return "\\raggedright\n" + "".join(parts)
