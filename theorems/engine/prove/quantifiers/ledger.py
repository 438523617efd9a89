"""The statements that have been derived for one goal, each with the move that adds it."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from typing import NamedTuple

from theorems.engine.prove.deduction import Derived, use_of
from theorems.engine.prove.facts import facts_of
from theorems.kernel.binding import free_variables, instance, substitute
from theorems.kernel.logic import negation
from theorems.kernel.proof import Block, Fact, Generalise, Have, Label, Move, Part, SolverSaidSo
from theorems.kernel.terms import Binder, Sort, Term, Variable
from theorems.language.shapes import is_over_reals


class Names:
    """New names for moves and variables, throughout one proof."""

    def __init__(self, taken: Iterable[str]) -> None:
        self._taken, self._last = set(taken), 0

    def copy(self) -> "Names":
        other = Names(())
        other.take_over(self)
        return other

    def take_over(self, other: "Names") -> None:
        self._taken, self._last = set(other._taken), other._last

    def number(self) -> int:
        self._last += 1
        return self._last

    def move(self, kind: str) -> str:
        return f"{kind} {self.number()}"

    def unused(self, stem: str) -> str:
        name = next(f"{stem}{i}" for i in count(1) if f"{stem}{i}" not in self._taken)
        self._taken.add(name)
        return name

    def like(self, variable: Term) -> Variable:
        """A class of the same count, or else an instance."""
        if variable.count:
            return Variable(self.unused("c"), Sort.CLASS, variable.count)
        return instance(self.unused("u"))

    def for_binder(self, binder: Binder) -> Variable:
        if is_over_reals(binder):
            return Variable(self.unused("w"))
        return self.like(binder)


class Entry(NamedTuple):
    """A statement, and what brings it into a block.

    A general one holds at all values of its free variables. Any other is about the goal's own.
    """

    statement: Term
    is_general: bool
    from_the_goal: bool
    moves: tuple[Move, ...] = ()
    facts: tuple[Fact, ...] = ()

    def part(self, statement: Term) -> "Entry":
        is_general = self.is_general and bool(free_variables(statement))
        return self._replace(statement=statement, is_general=is_general)


def added(move: Move, fact: Term) -> Derived:
    return Derived(move, facts_of(move.name, fact))


def used(label: Label, statement: Term, at: Mapping[Variable, Term]) -> Entry:
    """A known statement, at other variables that are as general."""
    use, placed = use_of(label, at), substitute(statement, at)
    return Entry(placed, True, False, (use,), tuple(facts_of(use.name, placed)))


class Ledger:
    """``known`` and ``local`` hold what the tactics may use, once ``moves`` have been made."""

    def __init__(self, names: Names, known: Mapping[Label, Term]) -> None:
        self.names, self.known = names, dict(known)
        self.local: list[Entry] = []
        self.moves: list[Move] = []

    def make(self, move: Move, fact: Term, like: Entry) -> Entry:
        """A move that names something, and so must stand in the outermost block."""
        self.moves.append(move)
        return Entry(fact, False, like.from_the_goal, (), tuple(facts_of(move.name, fact)))

    def derive(
        self,
        statement: Term,
        premises: Sequence[Entry | Derived],
        *,
        is_general: bool,
        from_the_goal: bool,
    ) -> Entry:
        """It must follow from the premises by arithmetic. The kernel will ask the solver."""
        moves = [
            move
            for each in premises
            for move in (each.moves if isinstance(each, Entry) else [each.move])
        ]
        facts = tuple(dict.fromkeys(fact for each in premises for fact in each.facts))

        def proof(name: str) -> Block:
            supposed = facts_of(name, negation(statement))
            distinct = {move.name: move for move in moves}
            return Block(tuple(distinct.values()), SolverSaidSo((*supposed, *facts)))

        is_closed = not free_variables(statement)
        if (is_general and not is_closed) or (is_closed and not from_the_goal):
            label = Label(Part.GENERAL, self.names.number())
            self.moves.append(Generalise(label.number, statement, proof(str(label))))
            self.known[label] = statement
            at: dict[Variable, Term] = {each: each for each in free_variables(statement)}
            entry = used(label, statement, at)
            return entry._replace(is_general=not is_closed, from_the_goal=from_the_goal)
        name = self.names.move("consequence")
        self.moves.append(Have(name, statement, proof(name)))
        self.local.append(Entry(statement, False, from_the_goal, (), (*facts_of(name, statement),)))
        return self.local[-1]
