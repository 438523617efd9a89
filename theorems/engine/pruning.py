"""Drops the moves whose facts no closing uses."""

from collections.abc import Callable
from dataclasses import replace

from theorems.kernel.proof import Block, Fact, Move, SolverSaidSo, WithProof

Core = Callable[[Block], tuple[Fact, ...]]  # The facts that are enough to close a block.


def pruned(block: Block, core: Core) -> Block:
    return _pruned(block, core)[0]


def _pruned(block: Block, core: Core) -> tuple[Block, set[str]]:
    """The shorter block, and the names of the facts from outside it that it still uses."""
    facts = core(block)
    needed = {fact.name for fact in facts}
    moves: list[Move] = []
    for move in reversed(block.moves):
        if move.name not in needed:
            continue
        if isinstance(move, WithProof):
            inner, its_needs = _pruned(move.proof, core)
            needed |= its_needs
            move = replace(move, proof=inner)
        needed.remove(move.name)
        moves.append(move)
    return Block(tuple(reversed(moves)), SolverSaidSo(facts)), needed
