"""A proof about samples as a graph: each statement that it shows, and what that rests on."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from theorems.derived.existence import is_about_existence
from theorems.kernel.proof import (
    Axiom,
    Block,
    Generalise,
    Label,
    Lemma,
    Move,
    Part,
    Proof,
    Use,
    WithProof,
)
from theorems.kernel.terms import Term
from theorems.language.claim import PlainClaim
from theorems.language.shapes import needs_sample_rules
from theorems.report.sources import sources_of


@dataclass(frozen=True, eq=False)
class Step:
    """A goal has no ``statement`` of its own. Glue only moves quantifiers, or the like."""

    statement: Term | None
    is_glue: bool
    premises: tuple["Step | Label", ...]
    axioms: tuple[str, ...]
    lemma: Label | None

    @cached_property
    def is_about_existence(self) -> bool:
        return bool(self.statement and any(p.op == "exists over" for p in self.statement.parts))


def is_about_samples(claim: PlainClaim) -> bool:
    """Whether its proofs have this form."""
    return needs_sample_rules(claim.conjecture.terms)


def steps_of(claim: PlainClaim, proof: Proof, goal: Label) -> Step:
    """The last step of the goal's proof."""
    block, steps = proof.blocks[goal], dict[Label, Step]()

    def step(statement: Term | None, is_glue: bool, moves: list[Move]) -> Step:
        used = [each.source for each in moves if isinstance(each, Use)]
        lemma = next((e for e in used if e.part is Part.LEMMA and not e.definedness), None)
        others = [each for each in used if each.part is not Part.LEMMA]
        if lemma:
            is_the_writers = lemma.number <= len(claim.uses)
            others = [] if is_the_writers else _needed(proof.lemmas[lemma.number], others)
        return Step(
            statement,
            is_glue,
            tuple(steps.get(each, each) for each in others if each in steps or _is_stated(each)),
            tuple(each.axiom for each in moves if isinstance(each, Axiom)),
            lemma,
        )

    for move in block.moves:
        if isinstance(move, Generalise):
            inner = list(moves_in(move.proof))
            steps[move.label] = step(move.statement, is_about_existence(move), inner)
    return step(None, True, [each for each in block.moves if not isinstance(each, Generalise)])


def _is_stated(label: Label) -> bool:
    return label.part in (Part.GIVEN, Part.STEP) and not label.definedness


def moves_in(block: Block) -> Iterator[Move]:
    for move in block.moves:
        yield move
        if isinstance(move, WithProof):
            yield from moves_in(move.proof)


def _needed(lemma: Lemma, premises: list[Label]) -> list[Label]:
    """The prover offers a lemma of its own all that may help, one premise for each hypothesis."""
    conjecture = lemma.citation.lemma
    if len(premises) != len(conjecture.given) or needs_sample_rules(conjecture.terms):
        return premises
    blocks = (block for goal, block in lemma.proof.blocks.items() if not goal.definedness)
    used = {label for block in blocks for label in sources_of(block)}
    return [each for i, each in enumerate(premises, 1) if Label(Part.GIVEN, i) in used]


def drawn_on(claim: PlainClaim, proof: Proof, goal: Label) -> list[Label]:
    """As ``sources_of``, for a proof of either form."""
    if not is_about_samples(claim):
        return sources_of(proof.blocks[goal])
    found: dict[Label, None] = {}
    pending, seen = [steps_of(claim, proof, goal)], set()
    while pending:
        if (step := pending.pop()) not in seen and not step.is_about_existence:
            seen.add(step)
            found |= dict.fromkeys(e for e in (step.lemma, *step.premises) if isinstance(e, Label))
            pending += [each for each in reversed(step.premises) if isinstance(each, Step)]
    return list(found)
