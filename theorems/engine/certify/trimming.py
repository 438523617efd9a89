"""Drops the facts and moves that a proof can do without."""

from dataclasses import replace

from theorems.engine.minimal import minimal
from theorems.engine.solvers.smt import Solver
from theorems.kernel.proof import Block, Fact, Have, Lift, Move, Part, Proof, SolverSaidSo, Use


def trimmed(proof: Proof, solver: Solver) -> Proof:
    blocks = {goal: _trimmed(block, solver)[0] for goal, block in proof.blocks.items()}
    return replace(proof, blocks=blocks)


def _trimmed(block: Block, solver: Solver) -> tuple[Block, set[str]]:
    """The shorter block, and the names of all the facts that it still uses."""
    core = _core(block, solver)
    needed = {fact.name for fact in core}
    moves: list[Move] = []
    for move in reversed(block.moves):
        if move.name not in needed:
            continue
        if isinstance(move, Have | Lift):
            inner, its_needs = _trimmed(move.proof, solver)
            needed |= its_needs
            move = replace(move, proof=inner)
        moves.append(move)
    return Block(tuple(reversed(moves)), SolverSaidSo(core)), needed


def _core(block: Block, solver: Solver) -> tuple[Fact, ...]:
    """A minimal contradictory set among the facts that the solver was given, in their order."""
    assert isinstance(block.closing, SolverSaidSo)
    facts = block.closing.facts
    steps = {m.name for m in block.moves if isinstance(m, Use) and m.source.part is Part.STEP}

    def suffices(positions: list[int]) -> bool:
        return solver.refutes(facts[i].term for i in sorted(positions))

    # Hypotheses are dropped before steps, because a proof from steps has simpler identities.
    order = sorted(range(len(facts)), key=lambda i: facts[i].name in steps)
    return tuple(facts[i] for i in sorted(minimal(order, suffices)))
