"""The statements of a proof about samples, in the claim's own names."""

from collections.abc import Iterator, Sequence

from theorems.derived.existence import is_about_existence
from theorems.kernel.binding import body_at, free_variables, instance, substitute
from theorems.kernel.conditions import every, implying
from theorems.kernel.logic import joined_by_and
from theorems.kernel.names import names_in
from theorems.kernel.proof import Block, Choose, Generalise, Label, Use
from theorems.kernel.terms import Apply, Sort, Term, Variable
from theorems.language.claim import PlainClaim
from theorems.language.printer import class_name, instance_names, sample_name
from theorems.language.syntax import Name, Syntax
from theorems.report.folding import Folder
from theorems.report.lines import Phrase, joined
from theorems.report.plainer import plainer
from theorems.report.sample_steps import moves_in


class Wording:
    """For the block of one goal."""

    def __init__(self, claim: PlainClaim, goal: Label, block: Block, folder: Folder) -> None:
        self._points, self._folder = claim.points, folder
        as_written, as_proved = claim.by_label[goal].term, claim.conjecture.statements[goal]
        self._own = {*(each.name for each in free_variables(as_written)), *claim.sorts.fix}
        # What ``fix`` has put in front of the goal goes without saying.
        self._supposed = set() if as_proved == as_written else {*_parts_of(as_proved)[0]}
        # The last move puts the goal's own variables for the prover's.
        uses = (each for each in block.moves if isinstance(each, Use))
        self._names: dict[Variable, Term] = {k: v for use in uses for k, v in use.classes.items()}
        self._attained: dict[Term, Term] = {}
        for glue in filter(is_about_existence, block.moves):
            for move in moves_in(glue.proof) if isinstance(glue, Generalise) else ():
                if isinstance(move, Choose) and move.of.sort is Sort.NUMBER:
                    self._take_as_attained(move)

    def _take_as_attained(self, choice: Choose) -> None:
        """The class is named once, and each later statement is about that one."""
        chosen = self._renamed(choice.chosen)
        attained = self._renamed(Apply("==", choice.of, body_at(choice.of, choice.chosen)))
        self._attained[chosen] = attained.operands[0]
        self._supposed.add(attained)

    def choices(self) -> Iterator[Phrase]:
        for chosen, extreme in self._attained.items():
            name, written = self._folded([chosen, extreme])
            yield ["let ", name, " be a class that attains ", written]

    def _folded(self, terms: Sequence[Term]) -> list[Syntax]:
        """No loop in one of them gets a name that is free in another."""
        free = {v.name for each in (*terms, *self._attained) for v in each.classes} | self._own
        added = free - self._folder.taken
        self._folder.taken |= added
        written = list(map(self._folder.tidied, terms))
        self._folder.taken -= added
        return written

    def as_said(self, statement: Term) -> Term:
        renamed = self._renamed(statement)
        conditions, body = _parts_of(renamed)
        left = every(*(each for each in conditions if not self._goes_without_saying(each)))
        return plainer(self._points.as_written(implying(left, body)), self._folder.known)

    def _goes_without_saying(self, condition: Term) -> bool:
        return condition in self._supposed or not self._points.is_free_of_marks(condition)

    def _renamed(self, statement: Term) -> Term:
        """A class or a sample keeps its name throughout, and an instance for one statement."""
        instances: dict[Variable, Term] = {}
        for variable in free_variables(statement):
            if variable in self._names or variable.name in self._own:
                continue
            used = names_in([*self._names.values(), *instances.values()])
            taken = {*self._folder.taken, *self._own, *used}
            if variable.sort is Sort.INSTANCE:
                instances[variable] = instance(*instance_names(1, taken))
            else:
                name = (sample_name if variable.sort is Sort.SAMPLE else class_name)(taken)
                self._names[variable] = Variable(name, variable.sort, variable.count)
        return substitute(statement, {**self._names, **instances})

    def stated(self, statement: Term) -> Phrase:
        """For one that is ``as_said``."""
        named = (each for each in free_variables(statement) if each not in self._attained)
        free = [each for each in named if each.name not in self._own]
        scopes: list[Phrase] = [
            [words, *joined([Name(each.name)] for each in some)]
            for words, is_a_sample in (("on every sample ", True), ("for every ", False))
            if (some := [each for each in free if (each.sort is Sort.SAMPLE) == is_a_sample])
        ]
        opening = [*joined(scopes, " and "), ",  "] if scopes else []
        conditions, body = _parts_of(statement)
        condition, then = self._folded([every(*conditions), body])
        return [*opening, "if  ", condition, "  then  ", then] if conditions else [*opening, then]


def _parts_of(statement: Term) -> tuple[list[Term], Term]:
    """Its conditions, and what it says under them."""
    conditions: list[Term] = []
    while statement.op == "implies":
        conditions += joined_by_and(statement.operands[0])
        statement = statement.operands[1]
    return conditions, statement
