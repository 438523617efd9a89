"""A proof in words: each goal, the statements on the way to it, and the rule behind each."""

from theorems.kernel.binding import total
from theorems.kernel.check import goals
from theorems.kernel.logic import negation
from theorems.kernel.proof import (
    SHOW,
    Axiom,
    Block,
    Have,
    Label,
    Lift,
    MeanValue,
    Move,
    Name,
    Pick,
    Termwise,
    Use,
    WithProof,
)
from theorems.kernel.rules import lifted
from theorems.kernel.terms import ZERO, Apply
from theorems.language.printer import text
from theorems.plain import PlainResult
from theorems.report.folding import Folder
from theorems.report.lines import Line, Phrase, indented, joined
from theorems.report.statement import by_label, reference, stated

# For each idea behind a lifting: what holds at fresh instances, and what follows.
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
    "symmetry": (
        "the inequality holds between the integrands, each added to its mirror image",
        "it holds for the averages, which the order of the instances does not change",
    ),
    "almost surely": (
        "the first sum of integrands is never negative, and the second inequality holds wherever "
        "that sum is zero",
        "it holds for the averages, as a non-negative term with average zero is almost surely zero",
    ),
}
AXIOMS = {
    "rearrange": "rearranging sums and averages",
    "count": "a count being at least 1",
    "range": "a class lying below its count",
    "whole": "counts and classes being whole numbers",
    "extreme": "what holds of all classes holding of each",
    "equal classes": "equal classes having equal values",
    **dict.fromkeys(
        ("log of product", "log of power", "log of exp", "exp of log", "exp of sum"),
        "the algebra of exp and log",
    ),
    "log increasing": "log being increasing",
    "log tangent": "log lying below its tangent",
    "log value": "the digits of a log",
    "box": "interval arithmetic on small boxes",
    **dict.fromkeys(("branches", "equal terms", "same quotient"), ""),  # They go without saying.
}
SLOPES = {
    ">": "that slope is positive",
    ">=": "that slope is not negative",
    "<=": "that slope is not positive",
    "<": "that slope is negative",
}


def derivation_lines(result: PlainResult) -> list[Line]:
    if result.proof is None or result.proof.vacuous:
        return []
    derivation = _Derivation(result)
    blocks = result.proof.blocks.items()
    opening = [Line(["with every class written out:"], 1)] if result.proof.written_out else []
    return opening + [line for goal, block in blocks for line in derivation.lines(goal, block)]


class _Derivation:
    def __init__(self, result: PlainResult) -> None:
        self._claim, self._goals = result.claim, goals(result.claim.conjecture)
        self._statements = by_label(result.claim)
        self._fold = Folder(result.claim).tidied
        self._side_statements = 0

    def lines(self, goal: Label, block: Block) -> list[Line]:
        if goal.definedness:
            condition = self._fold(self._goals[goal])
            heading = Line([f"{self._name(goal.subject)} is defined:  ", condition], 1)
        else:
            heading = stated(self._claim, goal, self._statements[goal])
        return [heading, *indented(indented(self._proof(goal, block)))]

    def _name(self, label: Label) -> str:
        if label.definedness:
            return f"{self._name(label.subject)} being defined"
        if label == SHOW:
            return "the conclusion"
        return reference(self._claim, label, self._statements[label])

    def _proof(self, goal: Label, block: Block) -> list[Line]:
        match block.moves:
            case (Lift() as only,) if not goal.definedness and self._is_the_goal(only, goal):
                return self._lifting(only)
        if not any(
            isinstance(move, WithProof | Pick) and not _is_a_link(move) for move in block.moves
        ):
            return [Line([self._reasons(block)[1]])]
        # The side statements may lean on the supposition, so it has to be said.
        return [Line(["suppose not; then"]), *self._contradiction(block)]

    def _is_the_goal(self, lift: Lift, goal: Label) -> bool:
        forms = (self._statements[goal].written, self._fold(self._goals[goal]))
        return text(self._fold(lifted(lift.sums, lift.strict))) in map(text, forms)

    def _contradiction(self, block: Block) -> list[Line]:
        lines, reason = self._reasons(block)
        return [*lines, Line([f"a contradiction, {reason}"])]

    def _lifting(self, lift: Lift) -> list[Line]:
        lines, reason = self._reasons(lift.proof)
        factors = (factor for one_sum in lift.sums for each in one_sum for factor in each.factors)
        drawn = len({name for factor in factors for name in factor.at})
        at = f"{drawn} fresh instances" if drawn > 1 else "a fresh instance"
        pointwise, averaged = LIFTINGS.get(lift.idea, LIFTINGS["lifting"])
        return [*lines, Line([f"{lift.idea}: at {at} {pointwise}, {reason}; so {averaged}"])]

    def _termwise(self, move: Termwise) -> list[Line]:
        lines, reason = self._reasons(move.proof)
        each = joined([self._fold(variable)] for variable in move.over)
        premise = self._fold(Apply(move.op, move.body, ZERO))
        heading: Phrase = ["term by term: for any ", *each, ",  ", premise]
        if not lines:
            return [Line([*heading, f",  {reason}"])]
        return [
            Line([*heading, ". Suppose not; then"]),
            *lines,
            Line([f"a contradiction, {reason}"]),
        ]

    def _reasons(self, block: Block) -> tuple[list[Line], str]:
        """The side statements that the block proves, and a phrase for all that it then uses."""
        lines, used, proved = [], [], []
        for move in block.moves:
            if isinstance(move, Use | Axiom) or _only_cites(move) or _is_a_link(move):
                used += self._sources(move)
            else:
                self._side_statements += 1
                proved.append(f"[{self._side_statements}]")
                heading, below = self._side_statement(move)
                lines += [Line([f"{proved[-1]}  ", *heading]), *indented(below)]
        sources = ", ".join([*filter(None, dict.fromkeys(used)), *proved])
        return lines, f"by arithmetic from {sources}" if sources else "by arithmetic"

    def _sources(self, move: Move) -> list[str]:
        """The statements and axioms that the move draws on, at any depth."""
        match move:
            case Use(_, source):
                return [self._name(source)]
            case Axiom(_, axiom):
                return [AXIOMS.get(axiom, f"the axiom '{axiom}'")]
            case Pick() | Name():
                return []
        return list(
            dict.fromkeys(name for inner in move.proof.moves for name in self._sources(inner))
        )

    def _side_statement(self, move: WithProof | Pick | Name) -> tuple[Phrase, list[Line]]:
        match move:
            case Lift(_, sums, strict):
                return [self._fold(lifted(sums, strict))], self._lifting(move)
            case Termwise(_, over, body, op):
                return [self._fold(Apply(op, total(over, body), ZERO))], self._termwise(move)
            case Pick(_, extreme, chosen):
                return [
                    "let ",
                    self._fold(chosen),
                    " be a class that attains ",
                    self._fold(extreme),
                ], []
            case Name(_, chosen, formula):
                return ["write ", self._fold(chosen), " for ", self._fold(formula)], []
            case MeanValue(_, function, point, start, end):
                where: Phrase = [
                    self._fold(point),
                    " between ",
                    self._fold(start),
                    " and ",
                    self._fold(end),
                ]
                rule = (
                    "by the mean-value theorem, this function has the slope of its chord at some "
                )
                return [rule, *where, ":"], [Line([self._fold(function)])]
            case Have(name, Apply("implies", (condition, then)), proof) if name.startswith("where"):
                lines, reason = self._reasons(proof)
                outcome = (
                    SLOPES[then.op]
                    if name.startswith("where it slopes")
                    else "the inequality holds"
                )
                return ["where ", self._fold(condition), f",  {outcome}"], [*lines, Line([reason])]
            case Have(name, statement, proof) if name.startswith("case"):
                heading: Phrase = ["the case ", self._fold(negation(statement)), " is ruled out:"]
                return heading, self._contradiction(proof)
        if _rearranges(move.proof):
            return [self._fold(move.statement)], [
                Line([f"by {', '.join(self._sources(move)[::-1])}"])
            ]
        lines, reason = self._reasons(move.proof)
        return [self._fold(move.statement)], [*lines, Line([reason])]


def _rearranges(block: Block) -> bool:
    return any(isinstance(move, Axiom) and move.axiom == "rearrange" for move in block.moves)


def _is_a_link(move: Move) -> bool:
    """Whether it is one of the small steps of algebra between those of an analysis."""
    return isinstance(move, Have) and move.name.startswith("link")


def _only_cites(move: Move) -> bool:
    """Whether it just takes one class's share of a statement about all."""
    if (
        not isinstance(move, Have)
        or move.name.startswith(("case", "where", "sign"))
        or _rearranges(move.proof)
    ):
        return False
    return bool(move.proof.moves) and all(
        isinstance(inner, Use | Axiom) for inner in move.proof.moves
    )
