"""A proof in words: each goal, the statements on the way to it, and the rule behind each."""

from theorems.kernel.terms import Term
from theorems.report.folding import Folder
from theorems.report.lines import Line, Phrase, indented
from theorems.report.statement import labels, stated
from theorems.results import Reason, Result

# For each form of lifting: what holds at fresh instances, and what follows.
LIFTINGS = {
    "lifting": ("the inequality holds between the integrands", "it holds for the averages"),
    "range": ("the integrand keeps to this bound", "its average does"),
    "tangent": (
        "the inequality holds between the integrands, with each non-linear function of an "
        "average replaced by its tangent there",
        "it holds for the averages, where the tangents are exact",
    ),
    "multipliers": (
        "this combination of the goal and the hypotheses about averages holds between the "
        "integrands",
        "it holds for the averages",
    ),
    "almost surely": (
        "the first sum of integrands is never negative, and the second inequality holds wherever "
        "that sum is zero",
        "it holds for the averages, as a non-negative term with average zero is almost surely zero",
    ),
}


def derivation_lines(result: Result) -> list[Line]:
    return _Derivation(result).lines()


class _Derivation:
    def __init__(self, result: Result) -> None:
        self.claim, self.reasons = result.claim, result.derivation
        self.folder = Folder(self.claim, [s.written for s in self.claim.statements])
        self.labels = labels(self.claim) | {"show": "the conclusion"}
        self.statements = dict(zip(self.labels, self.claim.statements, strict=True))
        self.numbered = 0

    def lines(self) -> list[Line]:
        lines = []
        for goal, reason in self.reasons.items():
            if goal in self.statements:
                label = "(show)" if goal == "show" else self.labels[goal]
                heading = stated(label, self.statements[goal])
            else:
                heading = Line([f"{self._name(goal)}:  ", self._tidied(reason.term)], 1)
            lines += [heading, *indented(indented(self._argument(reason)))]
        return lines

    def _tidied(self, term: Term) -> Term:
        return self.folder.tidied(term)

    def _name(self, use: str) -> str:
        statement = use.removesuffix(" is defined")
        if statement not in self.labels:
            return f"the axiom '{use}'"
        return self.labels[statement] + use.removeprefix(statement)

    def _argument(self, reason: Reason) -> list[Line]:
        """The side statements that the reason rests on, and then how it follows."""
        lines, sources = [], [self._name(use) for use in reason.uses]
        for side in reason.because:
            self.numbered += 1
            sources.append(label := f"[{self.numbered}]")
            lines += [Line([f"{label}  ", *self._side(side)]), *indented(self._argument(side))]
        by = "by arithmetic" + f" from {', '.join(sources)}" * bool(sources)
        if reason.rule == "cases":
            return [*lines, Line([f"cases: in this one the goal follows {by}"])]
        if reason.rule not in LIFTINGS:
            return [*lines, Line([by])]
        pointwise, averaged = LIFTINGS[reason.rule]
        at = f"{reason.instances} fresh instances" if reason.instances > 1 else "a fresh instance"
        return [*lines, Line([f"{reason.rule}: at {at} {pointwise}, {by}; so {averaged}"])]

    def _side(self, reason: Reason) -> Phrase:
        if reason.rule == "cases":
            return ["suppose ", self._tidied(("not", reason.term))]
        return [self._tidied(reason.term)]
