"""Distributions that are written in the claim language, with formulas for their numbers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from theorems.kernel.terms import Term, Variable


@dataclass(frozen=True)
class Family:
    """A finite distribution whose numbers are formulas in some constants."""

    constants: Mapping[str, Term]  # The others, with the class that each free one stands for.
    weights: Sequence[Term]
    values: Sequence[Mapping[str, Term]]
    at: Mapping[str, int] = field(default_factory=dict)
    # For each array, the free classes in its formula that stand for its subscripts.
    subscripts: Mapping[str, tuple[Variable, ...]] = field(default_factory=dict)
    # For each count that stays free, the distinct classes that the formulas single out.
    named_classes: tuple[tuple[Variable, ...], ...] = ()


class FamilyCase(NamedTuple):
    """The family to take where the condition holds, and that of no earlier case does."""

    condition: Term
    family: Family
