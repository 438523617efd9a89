"""A claim, its verdict and the reasons for it."""

from dataclasses import dataclass
from typing import Any

from theorems.plain import NoTruthValue, PlainResult
from theorems.report.as_json import to_dict
from theorems.report.derivation import derivation_lines
from theorems.report.existence import existence_lines
from theorems.report.html import as_html
from theorems.report.latex_document import as_latex, document
from theorems.report.latex_theorem import as_theorem
from theorems.report.lines import Line
from theorems.report.statement import section, statement_lines
from theorems.report.terminal import as_text
from theorems.report.verdicts import verdict_lines


@dataclass(frozen=True)
class Explanation(NoTruthValue):
    """A claim with its derivation or its witness. It prints as text and renders in Jupyter."""

    _what_to_test = 'test .result.verdict == "proved"'

    result: PlainResult

    def lines(self) -> list[Line]:
        proof = derivation_lines(self.result)
        claim = statement_lines(self.result.claim, with_steps=not proof)
        assumed = section("Assumed to exist", existence_lines(self.result.claim))
        return [*claim, *assumed, *section("Proof", proof), *verdict_lines(self.result)]

    def latex(self, *, standalone: bool = True) -> str:
        """A document for ``pdflatex``, or else its body alone, which needs amsmath and amssymb."""
        claim = self.result.claim
        if proof := derivation_lines(self.result):
            about = [
                Line([text], 1) for text in (claim.source, " ".join(claim.comment.split())) if text
            ]
            body = as_theorem(claim, proof) + as_latex([*verdict_lines(self.result), *about])
        else:
            body = as_latex(self.lines())
        return document(body) if standalone else body

    def to_dict(self) -> dict[str, Any]:
        """The form that ``--json`` prints."""
        return to_dict(self.result) | {"explanation": str(self)}

    def __str__(self) -> str:
        return as_text(self.lines())

    def _repr_html_(self) -> str:
        return as_html(self.lines())
