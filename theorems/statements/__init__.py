"""The papers' statements, and results beyond them, as data.

A statement that is false as printed is named ``NAME-as-printed``, and names its true form.
"""

from collections.abc import Iterable, Iterator, Mapping
from types import MappingProxyType

from theorems.claims import Claim
from theorems.language.errors import unknown
from theorems.statements import (
    anchors,
    any_classes,
    any_function,
    classification,
    convexity,
    corruption,
    guarantees,
    information,
    margin_condition,
    margin_losses,
    noise_matrix,
    order,
    positive_unlabelled,
    ranking,
    robust_losses,
    sharper,
    single_index,
    unchecked,
    validation,
)

TOPICS = MappingProxyType(
    {
        "The noisy distribution": corruption.ENTRIES,
        "Classification": classification.ENTRIES,
        "Order": order.ENTRIES,
        "Ranking": ranking.ENTRIES,
        "Single-index models": single_index.ENTRIES,
        "Any loss and any link": any_function.ENTRIES,
        "Sharper bounds": sharper.ENTRIES,
        "The noise matrix": noise_matrix.ENTRIES,
        "Any number of classes": any_classes.ENTRIES,
        "Symmetric losses": robust_losses.SYMMETRIC_LOSSES,
        "Corrected losses": robust_losses.CORRECTIONS,
        "Divergence and cross entropy": information.ENTRIES,
        "Noisy validation": validation.ENTRIES,
        "Clean scores from noisy labels": guarantees.ENTRIES,
        "Margin losses": margin_losses.ENTRIES,
        "Positive and unlabelled examples": positive_unlabelled.ENTRIES,
        "Anchor points": anchors.ENTRIES,
        "The margin condition": margin_condition.ENTRIES,
        "Inequalities on means": convexity.ENTRIES,
    }
)
not_checked = MappingProxyType({statement.name: statement for statement in unchecked.ENTRIES})


class UnknownStatement(KeyError, ValueError):
    def __str__(self) -> str:
        return str(self.args[0])


class Catalogue(Mapping[str, Claim]):
    """The claims by name."""

    def __init__(self, claims: Iterable[Claim]) -> None:
        self._claims = {claim.name: claim for claim in claims}

    def __getitem__(self, name: str) -> Claim:
        if name in self._claims:
            return self._claims[name]
        if name in not_checked:
            raise UnknownStatement(f"{name} is not checked. {not_checked[name].reason}")
        raise UnknownStatement(unknown("statement", name, [*self._claims, *not_checked]))

    def __iter__(self) -> Iterator[str]:
        return iter(self._claims)

    def __len__(self) -> int:
        return len(self._claims)


catalogue = Catalogue(claim for entries in TOPICS.values() for claim in entries)
