"""Writes down moves whose proofs are plain arithmetic. The kernel asks the solver about them."""

from collections.abc import Iterable, Sequence
from itertools import count
from typing import NamedTuple

from theorems.derived.liftings import termwise
from theorems.engine.prove.deduction import Deduction
from theorems.engine.prove.facts import facts_of
from theorems.kernel.binding import body_at, instance, numbered_class, total
from theorems.kernel.check import any_axiom
from theorems.kernel.logic import negation
from theorems.kernel.names import names_in
from theorems.kernel.proof import Axiom, Block, Choose, Fact, Have, Instantiate, Move, SolverSaidSo
from theorems.kernel.quantifier_rules import instantiate
from theorems.kernel.terms import ZERO, Apply, Binder, Term, Variable


class Lemma(NamedTuple):
    """Facts, and the moves that add them. It has no moves if the facts are at hand."""

    moves: tuple[Move, ...]
    facts: tuple[Fact, ...]


def at_hand(*facts: Fact) -> Lemma:
    return Lemma((), facts)


def stated(move: Move, statement: Term) -> Lemma:
    return Lemma((move,), tuple(facts_of(move.name, statement)))


class Writer:
    """Gives the moves and the fresh variables of one proof their names."""

    def __init__(self, deduction: Deduction) -> None:
        self.name, self._checker = deduction.name, deduction.checker
        statements = (*self._checker.known.values(), *self._checker.open_goals.values())
        self._taken = names_in((*self._checker.conjecture.terms, *statements))
        self._opened: dict[tuple[int, Term | None, int], Variable] = {}
        self._axioms: dict[tuple[str, tuple[Term, ...]], Lemma] = {}

    def fresh(self, among: Term | None) -> Variable:
        """A class of this count or, with none, an instance."""
        candidates = (numbered_class(i, among) if among else instance(f"z{i}") for i in count(1))
        variable = next(each for each in candidates if each.name not in self._taken)
        self._taken.add(variable.name)
        return variable

    def opened(self, kinds: Iterable[Term | None], depth: int) -> list[Variable]:
        """The same variables each time at one depth, so that the solver's answers are reused."""
        variables: list[Variable] = []
        for among in kinds:
            key = (depth, among, sum(each.count == among for each in variables))
            if key not in self._opened:
                self._opened[key] = self.fresh(among)
            variables.append(self._opened[key])
        return variables

    def axiom(self, axiom: str, *of: Term) -> Lemma:
        if (axiom, of) not in self._axioms:
            # The kernel will compare the normal forms, and once is enough.
            statement = (
                Apply("==", *of)
                if axiom == "rearrange"
                else any_axiom(axiom, of, self._checker.counts)
            )
            self._axioms[axiom, of] = stated(Axiom(self.name(axiom), axiom, of), statement)
        return self._axioms[axiom, of]

    def extreme(self, extreme: Term, at: Term) -> Lemma:
        """A maximum is at least its term at this class, and a minimum at most."""
        assert isinstance(extreme, Binder)
        if (key := ("extreme", (extreme, at))) not in self._axioms:
            move = Instantiate(self.name("extreme"), extreme, at)
            self._axioms[key] = stated(move, instantiate(extreme, at))
        return self._axioms[key]

    def pick(self, extreme: Binder) -> tuple[Variable, Lemma]:
        chosen = self.fresh(extreme.count)
        attained = Apply("==", extreme, body_at(extreme, chosen))
        return chosen, stated(Choose(self.name("pick"), extreme, chosen), attained)

    def have(self, statement: Term, *premises: Lemma) -> Lemma:
        name = self.name("lemma")
        return stated(Have(name, statement, _by_arithmetic(name, statement, premises)), statement)

    def termwise(self, over: Sequence[Variable], body: Term, op: str, *premises: Lemma) -> Lemma:
        """The sign of the total, from that of the body."""
        if not over:
            return self.have(Apply(op, body, ZERO), *premises)
        name = self.name("total")
        proof = _by_arithmetic(name, Apply(op, body, ZERO), premises)
        return stated(termwise(name, over, body, op, proof), Apply(op, total(over, body), ZERO))


def _by_arithmetic(name: str, statement: Term, premises: Sequence[Lemma]) -> Block:
    moves = {move.name: move for each in premises for move in each.moves}
    facts = [*facts_of(name, negation(statement)), *(f for each in premises for f in each.facts)]
    return Block(tuple(moves.values()), SolverSaidSo(tuple(dict.fromkeys(facts))))
