"""Drops the moves whose facts no closing uses."""

from collections.abc import Callable
from dataclasses import replace

from theorems.kernel.proof import Block, BySigns, Fact, Move, Part, SolverSaidSo, Use, WithProof

Core = Callable[[Block], tuple[Fact, ...]]  # The facts that are enough for the solver.


def pruned(block: Block, core: Core) -> Block:
    return _pruned(block, core)[0]


def _pruned(block: Block, core: Core) -> tuple[Block, set[str]]:
    """The shorter block, and the names of the facts from outside it that it still uses."""
    closing: BySigns | SolverSaidSo
    if isinstance(block.closing, BySigns):
        closing, needed = block.closing, set(block.closing.facts)
    else:
        closing = SolverSaidSo(core(block))
        needed = {fact.name for fact in closing.facts}
    moves: list[Move] = []
    for move in reversed(block.moves):
        if move.name not in needed:
            continue
        if isinstance(move, WithProof):
            inner, its_needs = _pruned(move.proof, core)
            needed |= its_needs
            move = replace(move, proof=inner)
        needed.remove(move.name)
        if isinstance(move, Use) and move.source.part is Part.GENERAL:
            needed.add(str(move.source))
        moves.append(move)
    return Block(tuple(reversed(moves)), closing), needed
