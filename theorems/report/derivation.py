"""A proof in words: each goal, the statements on the way to it, and the rule behind each."""

from theorems.language.printer import text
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
        self.fold = Folder(self.claim, [s.written for s in self.claim.statements]).tidied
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
                whose = self.labels[goal.removesuffix(" is defined")]
                heading = Line([f"{whose} is defined:  ", self.fold(reason.term)], 1)
            lines += [heading, *indented(indented(self._proof(reason, goal)))]
        return lines

    def _name(self, use: str) -> str:
        statement = use.removesuffix(" is defined")
        if statement not in self.labels:
            return f"the axiom '{use}'"
        if statement == use:
            return self.labels[use]
        return f"{self.labels[statement]} being defined"

    def _proof(self, reason: Reason, goal: str) -> list[Line]:
        if not reason.because:
            return [Line([_by(self._sources(reason))])]
        only, *others = reason.because
        if not others and not reason.uses and only.rule in LIFTINGS and goal in self.statements:
            stands_as = {text(self.statements[goal].written), text(self.fold(reason.term))}
            if text(self.fold(only.term)) in stands_as:
                return self._argument(only)
        # The side statements may lean on the supposition, so it has to be said.
        return [Line(["suppose not; then"]), *self._argument(reason)]

    def _sources(self, reason: Reason) -> list[str]:
        return [self._name(use) for use in reason.uses]

    def _argument(self, reason: Reason) -> list[Line]:
        """The side statements that the reason rests on, and then how it follows."""
        lines, sources = [], self._sources(reason)
        for side in reason.because:
            self.numbered += 1
            sources.append(label := f"[{self.numbered}]")
            lines += [Line([f"{label}  ", *self._side(side)]), *indented(self._argument(side))]
        if reason.rule not in LIFTINGS:
            return [*lines, Line([f"a contradiction, {_by(sources)}"])]
        pointwise, averaged = LIFTINGS[reason.rule]
        at = f"{reason.instances} fresh instances" if reason.instances > 1 else "a fresh instance"
        return [
            *lines,
            Line([f"{reason.rule}: at {at} {pointwise}, {_by(sources)}; so {averaged}"]),
        ]

    def _side(self, reason: Reason) -> Phrase:
        if reason.rule == "cases":
            return ["the case ", self.fold(("not", reason.term)), " is ruled out:"]
        return [self.fold(reason.term)]


def _by(sources: list[str]) -> str:
    return "by arithmetic" + f" from {', '.join(sources)}" * bool(sources)
