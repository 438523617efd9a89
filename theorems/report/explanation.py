"""``explain``: a claim, its verdict and the reasons for it."""

from dataclasses import dataclass
from typing import Any

from theorems.language.claim import Claim
from theorems.report.as_json import to_dict
from theorems.report.derivation import derivation_lines
from theorems.report.html import as_html
from theorems.report.latex_document import as_latex, document
from theorems.report.lines import Line
from theorems.report.statement import section, statement_lines
from theorems.report.terminal import as_text
from theorems.report.verdicts import content
from theorems.results import Result


@dataclass(frozen=True)
class Explanation:
    """A claim with its derivation or its witness. It prints as text and renders in Jupyter."""

    result: Result

    def lines(self) -> list[Line]:
        proof = derivation_lines(self.result) if self.result.verdict == "proved" else []
        claim = statement_lines(self.result.claim, with_steps=not proof)
        return [*claim, *section("Proof", proof), *content(self.result)]

    def latex(self, *, standalone: bool = True) -> str:
        """A document for ``pdflatex``, or else its body alone, which needs amsmath and amssymb."""
        body = as_latex(self.lines())
        return document(body) if standalone else body

    def to_dict(self) -> dict[str, Any]:
        """The form that ``--json`` prints."""
        return to_dict(self.result) | {"explanation": str(self)}

    def __str__(self) -> str:
        return as_text(self.lines())

    def _repr_html_(self) -> str:
        return as_html(self.lines())


def explain(claim: Claim, *, timeout: float = 30, seed: int = 0) -> Explanation:
    """Check the claim, and lay out its statement, each step and the rule that justifies it.

    Parameters
    ----------
    timeout, seed
        As for ``check``.

    Returns
    -------
    Explanation
        It prints as text, renders itself in Jupyter, and gives a document through ``latex()``.
    """
    from theorems.engine.api import check  # Rendering alone loads no solver.

    # Certifying trims the derivation to what each goal really uses.
    return Explanation(check(claim, timeout=timeout, seed=seed, certify=True))
