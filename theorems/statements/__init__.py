"""The papers' statements, and results beyond them, as data.

A statement that is false as printed is named ``NAME-as-printed``, and names its true form.
"""

from types import MappingProxyType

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
    sampling,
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
        "Labels that are drawn": sampling.DRAWN_LABELS,
        "Learning from a sample": sampling.LEARNING,
        "Inequalities on means": convexity.ENTRIES,
        "Standard lemmas, which the prover cites by itself": (
            *convexity.LIBRARY,
            *sampling.LIBRARY,
        ),
    }
)
ENTRIES = MappingProxyType({entry.name: entry for topic in TOPICS.values() for entry in topic})
not_checked = MappingProxyType({statement.name: statement for statement in unchecked.ENTRIES})
