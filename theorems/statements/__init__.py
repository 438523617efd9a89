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
from theorems.statements.entries import Entry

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

    def __init__(self, entries: Iterable[Entry]) -> None:
        self._entries = {entry.name: entry for entry in entries}

    def __getitem__(self, name: str) -> Claim:
        if name in self._entries:
            return self._entries[name].claim
        if name in not_checked:
            raise UnknownStatement(f"{name} is not checked. {not_checked[name].reason}")
        raise UnknownStatement(unknown("statement", name, [*self._entries, *not_checked]))

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)


catalogue = Catalogue(entry for entries in TOPICS.values() for entry in entries)
