"""The assumption of a known noise matrix."""

from typing import Any

import numpy as np

from learners.guarantees.cells import samples_of
from learners.guarantees.contradictions import refuse_impossible_labels
from learners.guarantees.ratios import MeanOfRatios, ratio_interval
from learners.guarantees.result import Interval
from learners.guarantees.rows import Rows
from learners.noise_matrix.checks import check_noise_matrix, ordered_by_name

_STATEMENTS = {
    "accuracy": "backward-correction-unbiased",
    "balanced_accuracy": "balanced-accuracy-matrix",
    "roc_auc": "auc-matrix",
}
# Beyond this, rounding to single precision could have hidden a singular matrix.
_WORST_CONDITION = 1e6


class KnownMatrix:
    """A row of true class j is labelled k with chance ``noise_matrix[j, k]``."""

    assumed = (
        "the noise is class-conditional: the chance of each label depends on the true class alone, "
        "exactly as in noise_matrix, and not otherwise on the row or its prediction"
    )

    def __init__(self, noise_matrix: Any, classes: list[Any]) -> None:
        matrix = check_noise_matrix(ordered_by_name(noise_matrix, classes), "noise_matrix")
        if len(matrix) != len(classes):
            raise ValueError(
                f"noise_matrix has {len(matrix)} rows for the {len(classes)} classes {classes}; "
                "pass labels= with the class of each row, in order"
            )
        sizes = np.linalg.svd(matrix, compute_uv=False)
        if sizes[0] > _WORST_CONDITION * sizes[-1]:
            raise ValueError(
                f"noise_matrix cannot be inverted (its least singular value is {sizes[-1]:.1g}), "
                "so the labels cannot tell some classes apart; pass trusted= instead"
            )
        self._inverse = np.linalg.inv(matrix / matrix.sum(axis=1, keepdims=True))

    def statement(self, rows: Rows) -> str:
        return _STATEMENTS[rows.metric]

    def interval(self, rows: Rows, z: float) -> Interval:
        refuse_impossible_labels(rows, self._inverse)
        samples = samples_of(rows, [rows.given], self._inverse)
        to_classes = np.eye(1) if rows.metric == "accuracy" else self._inverse
        return ratio_interval(rows, MeanOfRatios.of(samples, to_classes, z), samples, z)
