"""Finds the moves that show an average to exist."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count
from typing import NamedTuple

from theorems.derived.liftings import sides
from theorems.kernel.assumptions import Assumptions
from theorems.kernel.binding import body_at, closed, free_variables, fresh_variable
from theorems.kernel.existence import existence_axiom
from theorems.kernel.logic import negation
from theorems.kernel.names import names_in
from theorems.kernel.proof import (
    Axiom,
    Block,
    BySigns,
    Choose,
    Generalise,
    Have,
    Instantiate,
    Lift,
    Move,
    Use,
)
from theorems.kernel.rejection import Rejected
from theorems.kernel.signs import check_signs
from theorems.kernel.terms import TRUE, Apply, Binder, Term, Variable, is_among
from theorems.kernel.writing_out import joined

EXISTENCE = "exists"  # The name of each move that is made here starts with it.
JUSTIFIED = "justified"  # And with this, that of a lifting together with what it needs.
FIRST_ASIDE = 1_000_001  # From this number on, a general statement only serves to bound something.
MOST_WAYS = 4  # In which the assumptions are matched with one average.


class Reason(NamedTuple):
    """Where the ``guard`` holds, the facts of the ``moves`` give a statement by logic alone."""

    guard: Term
    moves: tuple[Move, ...]


# The arguments that may be worth trying for each axiom about an ``exists``.
Guesses = Callable[[Binder], Iterable[tuple[str, tuple[Term, ...]]]]
# A move whose fact is this closed statement, if that follows from the hypotheses.
Prove = Callable[[Term], Move | None]


def _by_parts(condition: Binder) -> list[tuple[str, tuple[Term, ...]]]:
    return [("exists", (condition,))]


class Existing:
    """With no ``guesses`` and no way to ``prove``, it goes by the shape of an integrand alone."""

    def __init__(
        self,
        assumptions: Assumptions,
        guesses: Guesses = _by_parts,
        prove: Prove = lambda _: None,
    ) -> None:
        self.assumptions, self._guesses, self._prove = assumptions, guesses, prove
        self._numbers = count(1)
        self._reasons: dict[tuple[Term, ...], Reason | None] = {}

    def needs(self, move: Lift) -> list[Term]:
        """The averages of a lifting that have yet to be shown to exist."""
        if self.assumptions.finite_is_enough:  # The usual case, in which no total need be opened.
            return []
        return self.assumptions.lacking(Apply("and", *sides(move).needs))

    def before(self, move: Lift, at_hand: Sequence[Term] = ()) -> Reason | None:
        """What a lifting needs: one move for each average, which may use the guard.

        A guard that speaks of any instance or class is taken at those that are ``at_hand``.
        """
        needs = self.needs(move)
        reasons = [self.reason(need, at_hand) for need in needs]
        if not (whole := _together(reasons)):
            return None
        shown = (
            self._have(need, why.moves) for need, why in zip(needs, reasons, strict=True) if why
        )
        return Reason(whole.guard, tuple(shown))

    def _have(self, statement: Term, moves: Sequence[Move]) -> Have:
        name = self._name()
        return Have(name, statement, by_logic(name, moves))

    def block(self, name: str, statement: Term) -> Block | None:
        """One that refutes the fact of this name: that some averages do not exist."""
        moves = self._outright(statement, (), ())
        return None if moves is None else by_logic(name, moves)

    def _outright(
        self, statement: Term, supposed: tuple[Term, ...], at_hand: tuple[Term, ...]
    ) -> tuple[Move, ...] | None:
        """Moves that give the statement, where what is ``supposed`` holds."""
        match statement:
            case Binder("all"):
                like = fresh_variable(statement)
                chosen = Variable(f"any_{next(self._numbers)}", like.sort, like.count)
                inner = self._outright(body_at(statement, chosen), supposed, (*at_hand, chosen))
                return None if inner is None else (Choose(self._name(), statement, chosen), *inner)
            case Apply("implies", (guard, then)):
                return self._outright(then, (*supposed, guard), at_hand)
            case Apply("and", parts):
                moves: list[Move] = []
                for part in parts:
                    if (inner := self._outright(part, supposed, at_hand)) is None:
                        return None
                    moves.append(self._have(_implying(supposed, part), inner))
                return tuple(moves)
        if not (reason := self.reason(statement, at_hand)):
            return None
        with suppress(Rejected):
            check_signs([*supposed, negation(reason.guard)])
            return reason.moves
        shown = self._proved(reason.guard)
        return (*shown.moves, *reason.moves) if shown else None

    def _proved(self, statement: Term) -> Reason | None:
        """At all its free instances and classes, and so at these."""
        general = closed(statement)
        if not (move := self._prove(general)):
            return None
        moves = [move]
        for variable in free_variables(statement):
            assert isinstance(general, Binder)
            moves.append(Instantiate(self._name(), general, variable))
            general = body_at(general, variable)
        return Reason(TRUE, tuple(moves))

    def reason(self, condition: Term, at_hand: Sequence[Term] = ()) -> Reason | None:
        """For one ``exists``, perhaps at all classes. One with no guard is preferred."""
        if (key := (condition, *at_hand)) not in self._reasons:
            self._reasons[key] = None  # It cannot rest on itself.
            self._reasons[key] = self._reason(condition, at_hand)
        return self._reasons[key]

    def _reason(self, condition: Term, at_hand: Sequence[Term]) -> Reason | None:
        if condition == TRUE:
            return Reason(TRUE, ())
        if not (isinstance(condition, Binder) and condition.reduction == "exists"):
            moves = self._outright(condition, (), tuple(at_hand))
            if moves is None:
                return None
            return Reason(TRUE, (self._have(condition, moves),))
        assumed = self._assumed(condition, at_hand)
        if assumed and assumed.guard == TRUE:
            return assumed
        # Where the claim itself has the average, only its shape is looked at as well.
        guesses = _by_parts(condition) if assumed else self._guesses(condition)
        for axiom, of in guesses:
            derived = self._by_axiom(axiom, of, at_hand)
            if derived and (derived.guard == TRUE or not assumed):
                return derived
        return assumed

    def _by_axiom(self, axiom: str, of: tuple[Term, ...], at_hand: Sequence[Term]) -> Reason | None:
        try:
            premises = existence_axiom(axiom, of).operands[0].operands
        except Rejected:
            return None
        reasons: list[Reason | None] = []
        for premise in premises:
            if None in reasons:
                return None
            if premise == TRUE or any(part.op == "exists over" for part in premise.parts):
                reasons.append(self.reason(premise, at_hand))
            else:
                reasons.append(self._proved(premise))
        return _together([*reasons, Reason(TRUE, (Axiom(self._name(), axiom, of),))])

    def _assumed(self, condition: Term, at_hand: Sequence[Term]) -> Reason | None:
        """By the claim's own hypotheses about its averages."""
        ways: dict[Term, tuple[Move, ...]] = {}
        for label, statement in self.assumptions.statements.items():
            for guards, values in _ways(statement, condition, at_hand):
                steps = (Instantiate(self._name(), *each) for each in values)
                moves: tuple[Move, ...] = (Use(self._name(), label, {}), *steps)
                if not guards:
                    return Reason(TRUE, moves)
                if len(ways) < MOST_WAYS:
                    ways.setdefault(joined("and", guards), moves)
        every = tuple(move for moves in ways.values() for move in moves)
        return Reason(joined("or", list(ways)), every) if ways else None

    def _name(self) -> str:
        return f"{EXISTENCE} {next(self._numbers)}"


def is_about_existence(move: Move) -> bool:
    if isinstance(move, Generalise):
        return move.number >= FIRST_ASIDE
    return move.name.startswith(f"{EXISTENCE} ")


def by_logic(name: str, moves: Sequence[Move], *others: str) -> Block:
    """The facts of the moves contradict those of these names."""
    return Block(tuple(moves), BySigns((name, *others, *(move.name for move in moves))))


def under_guard(reason: Reason, guard: str) -> list[Move]:
    """The moves that ``before`` has made, for a place where the fact of this name has the guard."""
    moves: list[Move] = []
    for move in reason.moves:
        assert isinstance(move, Have)
        moves.append(replace(move, proof=by_logic(move.name, move.proof.moves, guard)))
    return moves


def _implying(supposed: Sequence[Term], statement: Term) -> Term:
    return Apply("implies", joined("and", supposed), statement) if supposed else statement


def _together(reasons: Sequence[Reason | None]) -> Reason | None:
    found = [each for each in reasons if each]
    if len(found) < len(reasons):
        return None
    guards = dict.fromkeys(each.guard for each in found if each.guard != TRUE)
    return Reason(joined("and", list(guards)), tuple(m for each in found for m in each.moves))


def _ways(
    statement: Term, condition: Term, at_hand: Sequence[Term]
) -> Iterator[tuple[list[Term], list[tuple[Binder, Term]]]]:
    """The guards under which the statement gives the condition, and the values to take it at."""
    match statement:
        case Binder("all"):
            variable = fresh_variable(statement, names_in([condition]))
            patterns = (p for p in body_at(statement, variable).parts if p.op == condition.op)
            inside = [p for p in patterns if variable.name in names_in([p])]
            found = [each for p in inside for each in _facing(p, condition, variable)]
            for value in (
                e for e in dict.fromkeys(found if inside else at_hand) if _fits(e, variable)
            ):
                for guards, values in _ways(body_at(statement, value), condition, at_hand):
                    yield guards, [(statement, value), *values]
        case Apply("implies", (guard, then)):
            for guards, values in _ways(then, condition, at_hand):
                yield [guard, *guards], values
        case Apply("and", parts):
            for part in parts:
                yield from _ways(part, condition, at_hand)
        case _ if statement == condition:
            yield [], []


def _fits(value: Term, variable: Variable) -> bool:
    return is_among(value, variable.count) if variable.count else value.sort is variable.sort


def _facing(pattern: Term, term: Term, variable: Variable) -> Iterator[Term]:
    """What the term has where the pattern has the variable. It is only a guess."""
    if pattern == variable and term.reach == 0:
        yield term
    elif pattern.op == term.op:
        for pair in zip(pattern.operands, term.operands, strict=False):
            yield from _facing(*pair, variable)
