"""Signs that a fitted classifier, or its noise matrix, cannot be trusted.

Each public function returns a warning's text, or None.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import xlogy

from learners.noise_matrix import core
from learners.noise_matrix.checks import Indices
from learners.noise_matrix.families import NoNoise, SymmetricNoise
from learners.noise_matrix.folds import Folds
from learners.noise_matrix.head import HeldOut, best_head, fit_head
from learners.noise_matrix.neighbours import copied_share
from learners.validation import Floats

# Only rows that are clearly of a class show its flip rate, so some of the class must be such rows.
_CLEAR_ODDS, _LEAST_CLEAR_SHARE = 3.0, 0.03
# Features that add less than this to a row's held-out log-likelihood say little. The noise is then
# believed only if it explains the labels clearly better than no noise does.
_FAINT, _CLEAR_EVIDENCE = 0.04, 3.0
_CLUSTERED = 0.2


def one_class(predicted: Indices, classes: NDArray[Any]) -> str | None:
    """Whether every training row gets the same class."""
    if (predicted != predicted[0]).any():
        return None
    return (
        f"the model predicts the class {classes.tolist()[predicted[0]]!r} for every training row; "
        "add rows or features, weaken the regularisation, or pass class_weight='balanced'"
    )


def unidentified_rates(
    held_out: Floats, y: Indices, weight: Floats, omega: Floats, classes: NDArray[Any]
) -> str | None:
    """Whether held-out class probabilities (n, K) are too unsure to tell noise from overlap."""
    counts = np.bincount(y, weight)
    by_shares = xlogy(counts, counts / counts.sum()).sum()
    gain = weight @ np.log(core.label_likelihood(held_out, y, omega)) - by_shares
    unsure, is_faint = _unsure_classes(held_out, weight), gain < _FAINT * weight.sum()
    if unsure.any() or is_faint:
        # A penalised classifier hesitates even where the labels would let it be sure.
        logits, rows = np.log(np.maximum(held_out.T, core.TINY)), HeldOut(y, weight)
        head = best_head(logits, rows, fit_head(logits, rows, SymmetricNoise(len(omega))))
        unsure &= _unsure_classes(head.proba(logits), weight)
        clean = fit_head(logits, rows, NoNoise(len(omega)))
        is_faint &= head.score < clean.score + _CLEAR_EVIDENCE
    if is_faint:
        cause = "X says very little about held-out labels"
    elif unsure.any():
        cause = f"hardly any held-out row is clearly of the class {classes[unsure].tolist()[0]!r}"
    else:
        return None
    return (
        f"{cause}, so noise cannot be told from overlap and noise_matrix_ is a guess; "
        "add rows or features, or pass a known noise_matrix"
    )


def _unsure_classes(proba: Floats, weight: Floats) -> NDArray[np.bool_]:
    runner_up = np.partition(proba, -2, axis=1)[:, -2, None]
    in_clear_rows = weight @ (proba * (proba >= _CLEAR_ODDS * runner_up))
    return in_clear_rows < _LEAST_CLEAR_SHARE * (weight @ proba)


def copies_across_folds(X: Any, y: Indices, folds: Folds) -> str | None:
    """Whether many rows have near-copies in other folds that repeat their labels."""
    share = copied_share(X, y, folds)
    if not share:
        return None
    return (
        f"about {share:.0%} of the rows have copies or near-copies with the same label in other "
        "folds, so wrong labels look right; pass groups to fit, with one value for a row and all "
        "its copies"
    )


def mistakes_cluster(share: float) -> str | None:
    """Whether neighbours repeat too large a share of the apparent flips for those to be noise."""
    if share < _CLUSTERED:
        return None
    return (
        f"at least {share:.0%} of the labels that look wrong recur among their neighbours, so the "
        "boundary is not linear or the noise depends on the row, and noise_matrix_ is a guess; "
        "add features, or wrap a more flexible classifier in NoisyLabelClassifier"
    )
