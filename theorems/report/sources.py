"""Which statements a checked proof draws on."""

from collections.abc import Iterator
from itertools import filterfalse

from theorems.derived.existence import is_about_existence
from theorems.kernel.proof import Block, Generalise, Label, Part, Use, WithProof


def sources_of(block: Block) -> list[Label]:
    """Hypotheses, steps and lemmas. Not those that make a lemma apply or an average exist."""
    return list(dict.fromkeys(label for label in _sources(block) if not label.definedness))


def _sources(block: Block) -> Iterator[Label]:
    conditions = conditions_of_lemmas(block)
    for move in filterfalse(is_about_existence, block.moves):
        if isinstance(move, Use) and move.source.part is not Part.GENERAL:
            yield move.source
        elif isinstance(move, WithProof) and not (
            isinstance(move, Generalise) and move.label in conditions
        ):
            yield from _sources(move.proof)


def conditions_of_lemmas(block: Block) -> set[Label]:
    """The general statements of the block that serve only as hypotheses of a lemma."""
    for_a_lemma: set[Label] = set()
    for_more: set[Label] = set()
    for move in block.moves:
        used = set(_uses(move))
        applies_a_lemma = isinstance(move, Generalise) and any(
            isinstance(inner, Use) and inner.source.part is Part.LEMMA for inner in move.proof.moves
        )
        (for_a_lemma if applies_a_lemma else for_more).update(used)
    return {label for label in for_a_lemma - for_more if label.part is Part.GENERAL}


def _uses(move: object) -> Iterator[Label]:
    if isinstance(move, Use):
        yield move.source
    elif isinstance(move, WithProof):
        for inner in move.proof.moves:
            yield from _uses(inner)
