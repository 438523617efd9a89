"""The first pass over a claim, which only finds out the sorts of its names."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import cast

from theorems.kernel.terms import Sort
from theorems.language.classes import ClassLearner, may_have_classes
from theorems.language.definitions import Definition, used_by
from theorems.language.elaborate import Elaborator
from theorems.language.labels import has_losses, labels_in
from theorems.language.scope import Scope
from theorems.language.sorts import Sorts
from theorems.language.syntax import Call, Syntax, parts
from theorems.language.unknowns import UnknownLearner


def learn_sorts(
    definitions: Mapping[str, Definition],
    given: Sequence[Syntax],
    others: Sequence[tuple[Syntax, Sort | None]],
    declared: Sorts,
) -> Sorts:
    """The sorts of a claim with these hypotheses, other statements and lets."""
    trees = [*given, *(tree for tree, _ in others)]
    trees += [let.body for let in used_by(trees, definitions).values()]
    has_classes, has_labels = may_have_classes(trees), has_losses(trees)
    calls = (part for tree in trees for part in parts(tree) if isinstance(part, Call))
    may_mix = bool(declared.functions) and any(len(call.arguments) > 1 for call in calls)
    if not (has_classes or may_mix or has_labels):
        return declared
    first_pass = Elaborator(definitions, declared, first_pass=True)
    hypotheses = [first_pass.term(tree, Sort.CONDITION) for tree in given]
    if has_labels:
        declared = replace(declared, labels=labels_in(hypotheses, declared.fix))
    for tree, sort in others if has_classes or may_mix else ():
        first_pass.term(tree, sort)
    declared = cast(UnknownLearner, first_pass.functions).sorts(hypotheses, declared)
    if not has_classes:
        return declared
    return cast(ClassLearner, first_pass.classes).sorts(hypotheses, Scope(definitions), declared)
