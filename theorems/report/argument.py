"""The prover's own proof of one statement, in words. It is direct wherever it can be."""

from collections.abc import Sequence
from typing import NamedTuple, TypeGuard

from theorems.derived.equalities import number_named_by
from theorems.derived.liftings import TERMWISE, sides, variables_of
from theorems.kernel.binding import body_at, free_variables, instance
from theorems.kernel.logic import negation
from theorems.kernel.proof import Block, Choose, Generalise, Have, Lift, MeanValue, Move, WithProof
from theorems.kernel.terms import SIGNS, ZERO, Apply, Binder, Number, Sort, Term, Variable
from theorems.language.printer import text
from theorems.language.syntax import Syntax
from theorems.report import moves
from theorems.report.folding import as_quantifier
from theorems.report.lines import Line, Phrase, indented, joined
from theorems.report.mentions import SUPPOSED, Mentions
from theorems.report.origins import Origin
from theorems.report.rule_words import LIFTINGS, SLOPES
from theorems.report.sources import conditions_of_lemmas


class Reasons(NamedTuple):
    """The side statements that a block proves, and all that it then uses."""

    lines: list[Line]
    used: list[Origin]


class Argument:
    def __init__(self, mentions: Mentions) -> None:
        self._mentions, self._fold, self._by = mentions, mentions.fold, mentions.by
        self._side_statements = 0
        self._facts: dict[str, list[Origin]] = {}  # What to cite for those of enclosing blocks.

    def proof(self, statement: Syntax, supposition: str, block: Block) -> list[Line]:
        """The block refutes the statement's negation, which is the fact named ``supposition``."""
        leaning = moves.leaning_on(supposition, block)
        if not leaning.intersection(m.name for m in block.moves if not moves.is_bookkeeping(m)):
            if isinstance(only := moves.sole_move(block), Lift):
                used = self._mentioned(supposition, block)
                lines, conclusion = self._summed_up(only)
                return [*lines, self._outcome(only, conclusion, statement, used)]
            if lines := self._identity(statement, supposition, block):
                return lines
        lines, used = self._reasons(supposition, block)
        reason = self._by(used)
        if not lines and SUPPOSED not in reason:
            return [Line(reason)]
        if SUPPOSED in reason or any(_needs_the_supposition(m, leaning) for m in block.moves):
            return [Line(["suppose not; then"]), *lines, Line(["a contradiction, ", *reason])]
        return [*lines, Line(["so it holds ", *reason])]

    def _mentioned(self, supposition: str, block: Block) -> list[Origin]:
        """What the block uses, apart from the moves that get a line."""
        self._facts.update({move.name: [] for move in block.moves})
        unseen = tuple(filter(moves.is_bookkeeping, block.moves))
        return self._reasons(supposition, Block(unseen, block.closing)).used

    def _reasons(
        self, supposition: str, block: Block, called: str = "what was supposed"
    ) -> Reasons:
        lines, used, proved = [], [], []
        own = {supposition, *(move.name for move in block.moves)}
        outer = [name for name in moves.facts_used_unseen(block) if name and name not in own]
        from_outside = [origin for name in outer for origin in self._facts.get(name, ())]
        self._facts[supposition] = [Origin(called)]
        leaning, conditions = moves.leaning_on(supposition, block), conditions_of_lemmas(block)
        for move, *further_choices in moves.with_choices_together(block.moves):
            if isinstance(move, Generalise) and move.label in conditions and moves.is_routine(move):
                sources = self._plain_sources(move)
            elif moves.is_bookkeeping(move):
                sources = self._mentions.sources(move)
                used += [] if isinstance(move, Generalise) else sources
                sources = [*sources, *self._facts[supposition]] if move.name in leaning else sources
            else:
                self._side_statements += 1
                number = f"[{self._side_statements}]"
                heading, below = self._shown(move, further_choices, number, move.name in leaning)
                lines += [Line([f"{number}  ", *heading]), *indented(below)]
                sources = [Origin(number)]
                proved += [] if isinstance(move, Generalise) else sources
            if isinstance(move, Generalise):  # It counts where it is used.
                self._mentions.added[move.label] = sources
            self._facts.update({each.name: sources for each in (move, *further_choices)})
        return Reasons(lines, [*used, *from_outside, *proved])

    def _plain_sources(self, move: Generalise) -> list[Origin]:
        """Without the places at which they are used, which only the unseen lines would explain."""
        return [Origin(each.source) for each in self._mentioned(move.name, move.proof)]

    # From each instance or class to averages and sums.

    def _summed_up(self, move: Lift) -> tuple[list[Line], Syntax]:
        """The lines that show the premise, and the conclusion."""
        opening, (premise, conclusion, _) = LIFTINGS.get(move.idea, ("", ""))[0], sides(move)
        heading: Phrase = [f"{opening}for every ", *self._variables(move), ",  "]
        stated = self._fold(premise)
        below = self.proof(stated, move.name, move.proof)
        self._mentions.names.release(each.name for each in variables_of(move))
        return _with_proof([*heading, stated], below), self._fold(conclusion)

    def _variables(self, move: Lift) -> Phrase:
        return joined([self._fold(each)] for each in variables_of(move))

    def _outcome(
        self, move: Lift, conclusion: Syntax, statement: Syntax, used: list[Origin]
    ) -> Line:
        kinds = {"summing" if each.count else "averaging" for each in variables_of(move)}
        how = " and ".join(sorted(kinds, reverse=True)) or "averaging"
        why = LIFTINGS.get(move.idea, ("", ""))[1]
        if text(conclusion) == text(statement):
            return Line([f"{how} gives the statement{why}"])
        rest = [", and the statement follows ", *self._by(used)]
        return Line([f"{how} gives  ", conclusion, why, *rest])

    def _identity(self, statement: Syntax, supposition: str, block: Block) -> list[Line]:
        """Two liftings of opposite inequalities are one of an equation."""
        shown = [move for move in block.moves if not moves.is_bookkeeping(move)]
        cases = [move for move in shown if isinstance(move, Have) and moves.is_a_case(move)]
        lifts = [lift for case in cases if (lift := _plain_lifting(case))]
        if not len(shown) == len(cases) == len(lifts) == 2:
            return []
        first = lifts[0]
        difference, opposite = (sides(each).premise.operands[0] for each in lifts)
        if not self._mentions.folder.cancel(difference, opposite):
            return []
        used = self._mentioned(supposition, block)
        used += [each for case in cases for each in self._mentioned(case.name, case.proof)]
        heading: Phrase = ["for every ", *self._variables(first), ",  "]
        equation = self._fold(Apply("==", difference, ZERO))
        reason = self._by(
            [each for lift in lifts for each in self._mentioned(lift.name, lift.proof)]
        )
        self._mentions.names.release(each.name for each in variables_of(first))
        averaged = self._fold(Apply("==", first.sums[0], ZERO))
        outcome = self._outcome(first, averaged, statement, used)
        return [*_with_proof([*heading, equation], [Line(reason)]), outcome]

    # Side statements.

    def _shown(
        self, move: Move, further: Sequence[Move], number: str, leans: bool
    ) -> tuple[Phrase, list[Line]]:
        """A side statement's heading, and the lines below it."""
        if isinstance(move, Choose) and moves.opens_a_quantifier(move):
            choices = [move, *(each for each in further if isinstance(each, Choose))]
            return self._choice(choices, number), []
        move = moves.unwrapped(move)
        assert isinstance(move, WithProof | Choose)
        if isinstance(move, Have | Generalise) and moves.instantiates_something(move):
            shown = self._stated(move), [Line(self._by(self._mentions.sources(move)))]
        elif isinstance(move, Have) and moves.is_a_case(move) and not _is_a_part(move, leans):
            lines, used = self._reasons(move.name, move.proof, f"the case in {number}")
            heading: Phrase = ["the case ", self._fold(negation(move.statement)), " is ruled out:"]
            shown = heading, [*lines, Line(["a contradiction, ", *self._by(used)])]
        else:
            shown = self._side_statement(move)
        if isinstance(move, Have | Generalise):
            self._mentions.origins.come_from(move.statement, number)
        if isinstance(move, Generalise):
            self._mentions.names.release(move.statement.instances)
        return shown

    def _stated(self, move: Have | Generalise) -> Phrase:
        variables = free_variables(move.statement) if isinstance(move, Generalise) else ()
        statement = move.statement
        opened: list[Variable] = []
        while _is_about_all_instances(statement):  # As the conclusion of a lemma is.
            opened.append(instance(f"#{len(opened)}"))
            statement = body_at(statement, opened[-1])
        each = joined([self._fold(variable)] for variable in (*variables, *opened))
        phrase: Phrase = [*(["for every ", *each, ",  "] if each else []), self._fold(statement)]
        self._mentions.names.release(variable.name for variable in opened)
        return phrase

    def _choice(self, choices: Sequence[Choose], number: str) -> Phrase:
        """Each takes the next quantifier off one statement."""
        first, last = choices[0], choices[-1]
        origin = self._mentions.origins.of(first.of)
        wanted = iter(origin.variables[len(origin.values) :] if origin else ())
        for choice in choices:
            self._mentions.names.choose(choice.chosen, next(wanted, ""))
        body = body_at(last.of, last.chosen)
        self._mentions.origins.come_from(body, number)
        return self._chosen([choice.chosen for choice in choices], first.of, body)

    def _chosen(self, names: Sequence[Term], quantifier: Binder, body: Term) -> Phrase:
        outcome = "holds" if quantifier.reduction == "any" else "fails"
        return [
            "choose ",
            *joined([self._fold(name)] for name in names),
            f" so that this {outcome}, if it ever does:  ",
            self._fold(body),
        ]

    def _side_statement(self, move: WithProof | Choose) -> tuple[Phrase, list[Line]]:
        fold = self._fold
        match move:
            case Lift():
                lines, conclusion = self._summed_up(move)
                return [conclusion], [*lines, self._outcome(move, conclusion, conclusion, [])]
            case Choose(_, some, chosen) if formula := number_named_by(some):
                return ["write ", fold(chosen), " for ", fold(formula)], []
            case Choose(_, extreme, chosen) if quantifier := as_quantifier(extreme):
                return self._chosen([chosen], quantifier, body_at(quantifier, chosen)), []
            case Choose(_, extreme, chosen):
                return ["let ", fold(chosen), " be a class that attains ", fold(extreme)], []
            case MeanValue(_, function, point, start, end):
                where: Phrase = [fold(point), " between ", fold(start), " and ", fold(end)]
                rule = "by the mean-value theorem, this function has the slope of its chord"
                return [f"{rule} at some ", *where, ":"], [Line([fold(function)])]
            case Have(name, Apply("implies", (condition, then)), proof) if name.startswith("where"):
                is_a_slope = name.startswith("where it slopes")
                outcome = SLOPES[then.op] if is_a_slope else "the inequality holds"
                lines, used = self._reasons(name, proof)
                return ["where ", fold(condition), f",  {outcome}"], [*lines, Line(self._by(used))]
        heading = self._stated(move)
        if move.statement.op in SIGNS and all(
            isinstance(side, Number) for side in move.statement.operands
        ):
            heading = ["the terms cancel, which leaves  ", *heading]
        return heading, self.proof(fold(move.statement), move.name, move.proof)


def _with_proof(heading: Phrase, below: list[Line]) -> list[Line]:
    if len(below) == 1:
        return [Line([*heading, "   ", *below[0].pieces])]
    return [Line(heading), *indented(below)]


def _is_about_all_instances(statement: Term) -> TypeGuard[Binder]:
    match statement:
        case Binder("all", Sort.INSTANCE):
            return True
    return False


def _plain_lifting(case: Have) -> Lift | None:
    """Its only move, if that lifts one weak inequality by arithmetic, with no use of the case."""
    move = moves.sole_move(case.proof)
    if not isinstance(move, Lift) or move.idea == TERMWISE or move.op != ">=" or len(move.sums) > 1:
        return None
    leans = move.name in moves.leaning_on(case.name, case.proof)
    return move if not leans and all(map(moves.is_bookkeeping, move.proof.moves)) else None


def _is_a_part(case: Have, leans: bool) -> bool:
    """Whether ruling it out proves a comparison, with no help from the supposition."""
    return not leans and _bare(case.statement).op in SIGNS


def _bare(condition: Term) -> Term:
    return _bare(condition.operands[0]) if condition.op == "not" else condition


def _needs_the_supposition(move: Move, leaning: set[str]) -> bool:
    return moves.opens_a_quantifier(move) or (
        move.name in leaning and not moves.is_bookkeeping(move)
    )
