"""The checked test rows, and the metric that is asked of them."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from learners.noise_matrix.checks import Indices

METRICS = {"accuracy": "accuracy", "balanced_accuracy": "balanced accuracy", "roc_auc": "AUC"}


@dataclass(frozen=True)
class Rows:
    """``predictions`` has class numbers, or scores for the AUC, of one model or of two.

    With two, the score is the first one's less the second one's.
    """

    metric: str
    classes: list[Any]
    given: Indices
    predictions: tuple[NDArray[Any], ...]

    @property
    def is_difference(self) -> bool:
        return len(self.predictions) == 2

    @property
    def least_score(self) -> float:
        """The greatest is always 1."""
        return -1.0 if self.is_difference else 0.0

    def subset(self, which: NDArray[Any]) -> "Rows":
        predictions = tuple(each[which] for each in self.predictions)
        return replace(self, given=self.given[which], predictions=predictions)

    def groups(self, for_scores: int) -> tuple[int, list[Indices]]:
        """A number of groups, and each model's group for each row: its class, or a rank of it."""
        if self.metric != "roc_auc":
            return len(self.classes), list(self.predictions)
        cuts = np.arange(1, for_scores) / for_scores
        return for_scores, [
            np.searchsorted(np.quantile(each, cuts, method="lower"), each)
            for each in self.predictions
        ]
