"""Facts by name, and the block that leaves their contradiction to the solver."""

from collections.abc import Iterable, Sequence

from theorems.engine.solvers.axioms import Chosen
from theorems.kernel.logic import conjuncts
from theorems.kernel.proof import Axiom, Block, Fact, SolverSaidSo
from theorems.kernel.terms import Term


def facts_of(name: str, statement: Term) -> list[Fact]:
    return [Fact(name, conjunct) for conjunct in conjuncts(statement)]


def instances_in(facts: Iterable[Fact]) -> list[str]:
    return list(dict.fromkeys(name for fact in facts for name in fact.term.instances))


def closed_with(facts: Sequence[Fact], axioms: Sequence[Chosen]) -> Block:
    """The block that adds the axioms, and leaves the contradiction to the solver."""
    moves, asked = [], list(facts)
    for number, chosen in enumerate(axioms, 1):
        moves.append(Axiom(f"axiom {number}", chosen.name, chosen.of))
        asked += facts_of(f"axiom {number}", chosen.statement)
    return Block(tuple(moves), SolverSaidSo(tuple(dict.fromkeys(asked))))
