"""The record of a proof, and its replay by the kernel.

The provers only search. A goal counts once the kernel has followed every move and Z3 has refuted
facts that the kernel itself derived.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from theorems.engine.logic import conjuncts
from theorems.engine.smt import Solver, minimal
from theorems.kernel.rules import Checker
from theorems.kernel.terms import Term, require
from theorems.language.claim import Claim
from theorems.results import Reason


class Fact(NamedTuple):
    """One conjunct of the goal's negation, or of the move with this name."""

    name: str
    term: Term


def facts_of(name: str, term: Term) -> list[Fact]:
    return [Fact(name, conjunct) for conjunct in conjuncts(term)]


@dataclass(frozen=True)
class Move:
    name: str
    term: Term
    how: Mapping[str, Any]  # The move as the kernel reads it, with terms in place of texts.
    proof: "Block | None" = None
    rule: str = ""

    @property
    def facts(self) -> list[Fact]:
        return facts_of(self.name, self.term)


@dataclass(frozen=True)
class Block:
    """Moves that add facts, and the facts that then contradict each other."""

    moves: tuple[Move, ...]
    core: tuple[Fact, ...]

    def after(self, *moves: Move) -> "Block":
        return Block((*moves, *self.moves), self.core)

    def to_json(self, term: Callable[[Term], Any], cases: Callable[["Block"], Any]) -> Any:
        def convert(value: Any) -> Any:
            if isinstance(value, Mapping):
                return {key: convert(item) for key, item in value.items()}
            if isinstance(value, list):
                return [convert(item) for item in value]
            return term(value) if isinstance(value, tuple) else value

        moves = [
            {"name": move.name, **convert(move.how)}
            | ({"proof": move.proof.to_json(term, cases)} if move.proof else {})
            for move in self.moves
        ]
        return {"moves": moves, "cases": cases(self)}


class Replay(Checker):
    """The kernel's checker, with Z3's word in place of case splits and identities."""

    def __init__(self, claim: Claim, solver: Solver) -> None:
        given, steps = ([s.term for s in part] for part in (claim.given, claim.steps))
        super().__init__(given, steps, claim.show.term)
        self.solver = solver
        self.blocks: dict[str, Block] = {}
        self.proved: dict[str, Term] = {}

    def accept(self, goal: str, block: Block) -> None:
        self.establish(goal, block.to_json(lambda term: term, lambda inner: inner.core))
        self.blocks[goal], self.proved[goal] = block, self.known[goal]

    def term(self, text: Any, kind: str) -> Term:
        return text

    def close(self, facts: Mapping[str, Term], cases: Any) -> None:
        derived = {name: conjuncts(facts[name]) for name in {fact.name for fact in cases}}
        require(all(f.term in derived[f.name] for f in cases), "Z3 was given an underived fact")
        require(self.solver.refutes(f.term for f in cases), "Z3 finds no contradiction")


def trim(block: Block, solver: Solver) -> Block:
    """The block without the facts and moves that it can do without."""
    # Hypotheses are dropped before steps, because a proof from steps has simpler identities.
    steps = {move.name for move in block.moves if move.how.get("use", "").startswith("step")}
    ordered = sorted(block.core, key=lambda fact: fact.name in steps)
    place = {fact: position for position, fact in enumerate(block.core)}

    def suffices(facts: list[Fact]) -> bool:
        return solver.refutes(fact.term for fact in sorted(facts, key=place.__getitem__))

    core = tuple(sorted(minimal(ordered, suffices), key=place.__getitem__))
    needed, moves = {fact.name for fact in core}, []
    for move in reversed(block.moves):
        if move.name in needed:
            proof = move.proof and trim(move.proof, solver)
            needed |= _names(proof) if proof else set()
            moves.append(Move(move.name, move.term, move.how, proof, move.rule))
    return Block(tuple(reversed(moves)), core)


def _names(block: Block) -> set[str]:
    inner = (_names(move.proof) for move in block.moves if move.proof)
    return {fact.name for fact in block.core}.union(*inner)


def _reason(term: Term, block: Block, rule: str = "arithmetic", instances: int = 0) -> Reason:
    """The block as a reader wants it."""
    uses = (move.how.get("use") or move.how.get("axiom") for move in block.moves)
    because = tuple(
        _reason(move.term, move.proof, move.rule, _drawn(move))
        for move in block.moves
        if move.proof
    )
    return Reason(rule, term, tuple(dict.fromkeys(filter(None, uses))), because, instances)


def _drawn(move: Move) -> int:
    factors = (f for row in move.how.get("lift", ()) for s in row for f in s["factors"])
    return len({name for factor in factors for name in factor["at"]})


def derivation(goals: Mapping[str, Term], blocks: Mapping[str, Block]) -> dict[str, Reason]:
    return {goal: _reason(goals[goal], block) for goal, block in blocks.items()}
