"""A proof in words: each goal, the statements on the way to it, and the rule behind each."""

from collections.abc import Sequence
from functools import partial

from theorems.kernel.binding import body_at, free_variables, instance, total
from theorems.kernel.check import goals
from theorems.kernel.citing import cited
from theorems.kernel.logic import negation
from theorems.kernel.proof import (
    SHOW,
    Axiom,
    Block,
    Choose,
    Generalise,
    Have,
    Instantiate,
    Label,
    Lift,
    MeanValue,
    Move,
    Name,
    Part,
    Pick,
    Proof,
    Support,
    Termwise,
    Use,
    WithProof,
)
from theorems.kernel.rules import lifted
from theorems.kernel.terms import ZERO, Apply, Quantified, Sort, Term, subterms
from theorems.language import syntax
from theorems.language.claim import PlainClaim
from theorems.language.printer import text
from theorems.plain import PlainResult
from theorems.report.folding import Folder
from theorems.report.lines import Line, Phrase, indented, joined
from theorems.report.origins import Origin, Origins, citations
from theorems.report.proof_names import ProofNames
from theorems.report.statement import by_label, lemma_references, reference, stated
from theorems.report.written import is_property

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
    "equal arguments": "equal arguments giving equal values",
    # These go without saying.
    **dict.fromkeys(("branches", "equal terms", "same quotient", "indicator"), ""),
}
SUPPOSED = "the supposition"
SLOPES = {
    ">": "that slope is positive",
    ">=": "that slope is not negative",
    "<=": "that slope is not positive",
    "<": "that slope is negative",
}


def derivation_lines(result: PlainResult) -> list[Line]:
    if result.proof is None or result.proof.vacuous:
        return []
    derivation = _Derivation(result.claim, result.proof)
    blocks = result.proof.blocks.items()
    opening = [Line(["with every class written out:"], 1)] if result.proof.written_out else []
    return opening + [line for goal, block in blocks for line in derivation.lines(goal, block)]


class _Derivation:
    def __init__(self, claim: PlainClaim, proof: Proof) -> None:
        self._claim, self._goals = claim, goals(claim.conjecture)
        self._statements = by_label(claim)
        self._folder = Folder(claim)
        self._side_statements = 0
        self._origins = Origins(claim)
        # What to cite for a lemma, a generalised statement, or one such as convex(phi).
        self._added: dict[Label, list[Origin]] = {}
        for label, statement in self._statements.items():
            self._origins.come_from(statement.term, self._name(label))
            if is_property(claim, statement.written, statement.term):
                self._added[label] = [Origin(statement.written)]
        references = dict(enumerate(lemma_references(claim), 1))
        for number, (citation, _) in proof.lemmas.items():
            name = references.get(number, f"({citation.name})")
            self._added[Label(Part.LEMMA, number)] = [Origin(name)]
            self._origins.come_from(cited(citation), name)

    def lines(self, goal: Label, block: Block) -> list[Line]:
        self._supposed = self._name(goal)
        self._names = ProofNames(self._folder.taken, self._goals[goal].instances)
        if goal.definedness:
            condition = self._fold(self._goals[goal])
            heading = Line([f"{self._name(goal.subject)} is defined:  ", condition], 1)
        else:
            heading = stated(self._claim, goal, self._statements[goal])
        return [heading, *indented(indented(self._proof(goal, block)))]

    def _fold(self, term: Term) -> syntax.Syntax:
        return self._folder.tidied(self._names.renamed(term))

    def _cited(self, origins: Sequence[Origin]) -> Phrase:
        """Within its own proof, a goal's quantifiers are those of its negation."""
        return citations(
            (
                each._replace(source=SUPPOSED) if each.source == self._supposed else each
                for each in origins
            ),
            self._fold,
        )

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
        lines, reason = self._reasons(block)
        if lines or SUPPOSED in reason:
            return _by_contradiction(lines, reason)
        return [Line(reason)]

    def _is_the_goal(self, lift: Lift, goal: Label) -> bool:
        forms = (self._statements[goal].written, self._fold(self._goals[goal]))
        return text(self._fold(lifted(lift.sums, lift.strict))) in map(text, forms)

    def _contradiction(self, block: Block) -> list[Line]:
        lines, reason = self._reasons(block)
        return [*lines, Line(["a contradiction, ", *reason])]

    def _lifting(self, lift: Lift) -> list[Line]:
        lines, reason = self._reasons(lift.proof)
        factors = (factor for one_sum in lift.sums for each in one_sum for factor in each.factors)
        drawn = list(dict.fromkeys(name for factor in factors for name in factor.at))
        at: Phrase = [f"{len(drawn)} fresh instances" if len(drawn) > 1 else "a fresh instance"]
        if any(map(self._names.has_shown, drawn)):
            at += [" ", *joined([self._fold(instance(name))] for name in drawn)]
        self._names.release(drawn)
        pointwise, averaged = LIFTINGS.get(lift.idea, LIFTINGS["lifting"])
        last = [f"{lift.idea}: at ", *at, f" {pointwise}, ", *reason, f"; so {averaged}"]
        return [*lines, Line(last)]

    def _termwise(self, move: Termwise) -> list[Line]:
        lines, reason = self._reasons(move.proof)
        each = joined([self._fold(variable)] for variable in move.over)
        premise = self._fold(Apply(move.op, move.body, ZERO))
        heading: Phrase = ["term by term: for any ", *each, ",  ", premise]
        self._names.release(variable.name for variable in move.over)
        if not lines:
            return [Line([*heading, ",  ", *reason])]
        return [
            Line([*heading, ". Suppose not; then"]),
            *lines,
            Line(["a contradiction, ", *reason]),
        ]

    def _reasons(self, block: Block) -> tuple[list[Line], Phrase]:
        """The side statements that the block proves, and a phrase for all that it then uses."""
        lines, used, proved = [], [], []
        for move, *further_choices in _with_choices_together(block.moves):
            if _is_bookkeeping(move):
                sources = self._sources(move)
                if isinstance(move, Generalise):  # It counts where it is used.
                    self._added[move.label] = sources
                else:
                    used += sources
                continue
            self._side_statements += 1
            number = f"[{self._side_statements}]"
            heading, below = self._shown(move, further_choices, number)
            lines += [Line([f"{number}  ", *heading]), *indented(below)]
            if isinstance(move, Generalise):
                self._added[move.label] = [Origin(number)]
            else:
                proved.append(Origin(number))
        cited = self._cited([*used, *proved])
        return lines, ["by arithmetic from ", *cited] if cited else ["by arithmetic"]

    def _sources(self, move: Move) -> list[Origin]:
        """The statements and axioms that the move draws on, at any depth."""
        match move:
            case Use(_, source, at, classes) if source in self._added:
                return [each.placed(at, classes) for each in self._added[source]]
            case Use(_, source):
                return [Origin(self._name(source))]
            case Axiom(_, axiom):
                return [Origin(AXIOMS.get(axiom, f"the axiom '{axiom}'"))]
            case Instantiate(_, quantifier, value):
                unnamed = partial(self._fold, quantifier)
                return [self._origins.put_in(quantifier, value, unnamed)]
            case Support():
                self._names.name_slopes(move.slope)
                self._origins.add_lines(move)
                return []
            case Pick() | Name() | Choose():
                return []
        sources = [each for inner in move.proof.moves for each in self._sources(inner)]
        if _instantiates(move):  # Then equal arguments only serve to spell a value as before.
            sources = [each for each in sources if each.source != AXIOMS["equal arguments"]]
        return list(dict.fromkeys(sources))

    def _shown(self, move: Move, further: Sequence[Move], number: str) -> tuple[Phrase, list[Line]]:
        """A side statement's heading, and the lines below it."""
        if isinstance(move, Choose):
            choices = [move, *(each for each in further if isinstance(each, Choose))]
            return self._choice(choices, number), []
        assert isinstance(move, WithProof | Pick | Name)
        if isinstance(move, Have | Generalise) and _takes_a_case(move):
            shown = self._stated(move), [Line(["by ", *self._cited(self._sources(move))])]
        else:
            shown = self._side_statement(move)
        if isinstance(move, Have | Generalise):
            self._origins.come_from(move.statement, number)
        if isinstance(move, Generalise):
            self._names.release(move.statement.instances)
        return shown

    def _stated(self, move: Have | Generalise) -> Phrase:
        variables = free_variables(move.statement) if isinstance(move, Generalise) else ()
        each = joined([self._fold(variable)] for variable in variables)
        return [*(["for any ", *each, ",  "] if each else []), self._fold(move.statement)]

    def _choice(self, choices: Sequence[Choose], number: str) -> Phrase:
        """Each takes the next quantifier off one statement."""
        first, last = choices[0], choices[-1]
        origin = self._origins.of(first.of)
        wanted = iter(origin.variables[len(origin.values) :] if origin else ())
        for choice in choices:
            self._names.choose(choice.chosen, next(wanted, ""))
        body = body_at(last.of, last.chosen)
        self._origins.come_from(body, number)
        outcome = "holds" if first.of.reduction == "any" else "fails"
        return [
            "choose ",
            *joined([self._fold(choice.chosen)] for choice in choices),
            f" so that this {outcome}, if it ever does:  ",
            self._fold(body),
        ]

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
                return ["where ", self._fold(condition), f",  {outcome}"], [*lines, Line(reason)]
            case Have(name, statement, proof) if name.startswith("case"):
                heading: Phrase = ["the case ", self._fold(negation(statement)), " is ruled out:"]
                return heading, self._contradiction(proof)
        heading = self._stated(move)
        if _rearranges(move.proof):
            return heading, [Line(["by ", *self._cited(self._sources(move)[::-1])])]
        lines, reason = self._reasons(move.proof)
        if lines and isinstance(move, Generalise):
            return heading, _by_contradiction(lines, reason)
        return heading, [*lines, Line(reason)]


def _by_contradiction(lines: list[Line], reason: Phrase) -> list[Line]:
    """The side statements may lean on the supposition, so it has to be said."""
    return [Line(["suppose not; then"]), *lines, Line(["a contradiction, ", *reason])]


def _with_choices_together(moves: Sequence[Move]) -> list[list[Move]]:
    """Each move alone, except for choices that open one run of like quantifiers."""
    groups: list[list[Move]] = []
    for move in moves:
        last = groups[-1][-1] if groups else None
        if (
            isinstance(move, Choose)
            and isinstance(last, Choose)
            and last.of.reduction == move.of.reduction
            and body_at(last.of, last.chosen) == move.of
        ):
            groups[-1].append(move)
        else:
            groups.append([move])
    return groups


def _is_bookkeeping(move: Move) -> bool:
    """Whether it needs no line of its own, so that only its sources are named."""
    if isinstance(move, Have | Generalise):
        return _is_a_link(move) or (_only_cites(move) and not _takes_a_case(move))
    return isinstance(move, Use | Axiom | Instantiate | Support)


def _rearranges(block: Block) -> bool:
    return any(isinstance(move, Axiom) and move.axiom == "rearrange" for move in block.moves)


def _is_a_link(move: Have | Generalise) -> bool:
    """Whether it is one of the small steps of algebra between those of an analysis."""
    return move.name.startswith("link")


def _only_cites(move: Have | Generalise) -> bool:
    """Whether it just takes a share of what is known, such as one class's."""
    if move.name.startswith(("case", "where", "sign")) or _rearranges(move.proof):
        return False
    if not move.proof.moves:
        return isinstance(move, Generalise) or move.name.startswith("consequence")
    return all(isinstance(inner, Use | Axiom | Instantiate) for inner in move.proof.moves)


def _instantiates(move: WithProof) -> bool:
    return any(isinstance(inner, Instantiate) for inner in move.proof.moves)


def _takes_a_case(move: Have | Generalise) -> bool:
    """Whether it states what a lemma comes to, or a quantified statement at some numbers."""
    if not _only_cites(move):
        return False
    moves = move.proof.moves
    if any(isinstance(each, Use) and each.source.part is Part.LEMMA for each in moves):
        return True
    at_numbers = any(
        isinstance(each, Instantiate) and each.at.sort is Sort.NUMBER for each in moves
    )
    return at_numbers and not any(isinstance(part, Quantified) for part in subterms(move.statement))
