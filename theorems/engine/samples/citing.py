"""The lemmas of one proof. The kernel hears of each only once a block uses it."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import count
from typing import NamedTuple

from theorems.engine.prove.facts import moves_in
from theorems.engine.prove.library import standard_lemmas
from theorems.engine.prove.prover import Depth
from theorems.engine.samples.context import Existing
from theorems.engine.samples.shown import Book, Shown, block_for, known
from theorems.kernel.binding import free_variables, substitute
from theorems.kernel.check import Checker, Theorem
from theorems.kernel.citing import cited
from theorems.kernel.proof import Block, Citation, Conjecture, Label, Part, Use
from theorems.kernel.substitution import Replacement
from theorems.kernel.terms import Term, Variable
from theorems.kernel.writing_out import joined

Prove = Callable[[Conjecture, Depth], Theorem | None]


class _Pending(NamedTuple):
    citation: Citation
    theorem: Theorem
    existence: Block | None  # That its averages exist, unless the claim assumes so.


class Citer:
    """``refused`` says why one of the claim's own lemmas, by its number, could not be used."""

    def __init__(
        self, checker: Checker, book: Book, prove: Prove, own: Mapping[int, Theorem]
    ) -> None:
        self._checker, self._book, self._prove, self._own = checker, book, prove, own
        self._uses = checker.conjecture.uses
        self._numbers = count(len(self._uses) + 1)
        self._pending: dict[Label, _Pending] = {}
        self._cited: dict[Citation, Shown] = {}
        self.refused: dict[int, str] = {}

    def forget(self) -> None:
        """What is known has changed, so a proof that some averages exist may no longer fit."""
        self._cited.clear()

    def establish(self, goal: Label, block: Block) -> None:
        """After each lemma that the block uses."""
        for label in [move.source for move in moves_in(block) if isinstance(move, Use)]:
            if pending := self._pending.pop(label, None):
                self._checker.cite(label.number, pending.citation, pending.theorem)
                if pending.existence:
                    self.establish(label.of_definedness, pending.existence)
        self._checker.establish(goal, block)

    def standard(self, name: str) -> Conjecture | None:
        for its_name, lemma in standard_lemmas().items():
            if lemma == self._checker.conjecture:
                break
            if its_name == name:
                return lemma
        return None

    def cited(self, citation: Citation, depth: Depth, exists: Existing) -> Shown | None:
        number = self._uses.index(citation) + 1 if citation in self._uses else 0
        free = _free_in(citation)
        # That its averages exist is a goal, whose variables no step may have.
        apart = self._book.variables(free, pool="cited")
        general = _renamed(citation, dict(zip(free, apart, strict=True)))
        if not (shown := self._cited.get(general) or self._anew(general, number, depth, exists)):
            return None
        self._cited[general] = shown
        return shown.at(
            dict(zip(apart, self._book.variables(free) if number else free, strict=True))
        )

    def _anew(
        self, citation: Citation, number: int, depth: Depth, exists: Existing
    ) -> Shown | None:
        needs = self._checker.assumptions.lacking_for(citation)
        existence = block_for(self._book, joined("and", needs), exists) if needs else None
        if needs and not existence:
            self.refused |= {number: "a lemma's average is not known to exist"} if number else {}
            return None
        if not (theorem := self._own[number] if number else self._prove(citation.lemma, depth)):
            return None
        self.refused.pop(number, None)
        label = Label(Part.LEMMA, number or next(self._numbers))
        if label not in self._checker.known:
            self._pending[label] = _Pending(citation, theorem, existence)
        return known(label, cited(citation))


def _free_in(citation: Citation) -> list[Variable]:
    pairs = ((head, each) for head, body in citation.replacements for each in free_variables(body))
    return list(dict.fromkeys(each for head, each in pairs if each not in head.operands))


def _renamed(citation: Citation, names: Mapping[Variable, Term]) -> Citation:
    def renamed(head: Term, body: Term) -> Replacement:
        free = {old: new for old, new in names.items() if old not in head.operands}
        return Replacement(head, substitute(body, free))

    return replace(citation, replacements=tuple(renamed(*each) for each in citation.replacements))
