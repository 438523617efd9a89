"""Drops the facts and moves that a proof can do without."""

from dataclasses import replace
from functools import partial

from theorems.engine.minimal import minimal
from theorems.engine.pruning import pruned
from theorems.engine.solvers.smt import Solver
from theorems.kernel.formats.writing import every_block
from theorems.kernel.proof import Block, Fact, Part, Proof, SolverSaidSo, Use


def trimmed(proof: Proof, solver: Solver) -> Proof:
    core = partial(_core, solver=solver)
    blocks = {goal: pruned(block, core) for goal, block in proof.blocks.items()}
    moves = (move for block in every_block(replace(proof, blocks=blocks)) for move in block.moves)
    cited = {m.source.number for m in moves if isinstance(m, Use) and m.source.part is Part.LEMMA}
    lemmas = {number: lemma for number, lemma in proof.lemmas.items() if number in cited}
    return replace(proof, blocks=blocks, lemmas=lemmas)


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
