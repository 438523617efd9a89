"""The training rows as the solvers see them: weighted, and centred without a copy."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from learners.validation import Floats, check_labels, check_weights, find_classes

_BLOCK_CELLS = 2**15


@dataclass(frozen=True)
class Rows:
    """Rows of positive weight, standing for the centred matrix ``X - mean``."""

    X: Any  # float64, dense or CSR; possibly the user's own array
    unit: float  # the user's features are `unit * X`
    mean: Floats
    y: Floats  # 0 or 1
    weight: Floats  # sums to 1
    count: float  # how many observations the weights stand for

    def scores(self, w: Floats) -> Floats:
        """Multiply the centred matrix by ``w``."""
        product = self.X @ w
        product -= self.mean @ w
        return product

    def correlate(self, values: Floats) -> Floats:
        """Multiply the transpose of the centred matrix by ``values``."""
        return self.X.T @ values - self.mean * values.sum()

    def spread(self, scores: Floats) -> float:
        """Return the standard deviation of centred scores."""
        return float(np.sqrt(self.weight @ np.square(scores)))

    def variances(self) -> Floats:
        """Return each column's variance, or 0 where that is only rounding."""
        if sparse.issparse(self.X):
            variances, rounding = self.X.power(2).T @ self.weight - self.mean**2, 1e-12
        else:
            pieces = blocks(*self.X.shape)
            variances = sum(self.weight[b] @ np.square(self.X[b] - self.mean) for b in pieces)
            rounding = 1e-22
        return np.where(variances > rounding * self.mean**2, variances, 0.0)

    def covariance(self) -> Floats:
        """Return the covariance matrix of the columns."""
        root = np.sqrt(self.weight)[:, None]
        if sparse.issparse(self.X):
            weighted = self.X.multiply(root).tocsr()
            return (weighted.T @ weighted).toarray() - np.outer(self.mean, self.mean)
        covariance = np.zeros(2 * self.mean.shape)
        for block in blocks(*self.X.shape):
            weighted = self.X[block] - self.mean
            weighted *= root[block]
            covariance += weighted.T @ weighted
        return covariance


def blocks(rows: int, columns: int) -> Iterator[slice]:
    """Cut the rows into pieces that fit in the processor's cache."""
    size = max(512, _BLOCK_CELLS // columns)
    return (slice(start, start + size) for start in range(0, rows, size))


def labelled_rows(
    X: Any, y: ArrayLike, sample_weight: ArrayLike | None
) -> tuple[Rows, NDArray[Any]]:
    """Return the rows of a checked float64 matrix, dense or CSR, and the two classes.

    Weights are counts, so that a weight of 2 is a repeated row. Weights that average less than
    1 cannot be counts, and are read as scaled to average 1.
    """
    labels = check_labels(y, X.shape[0])
    weight = check_weights(sample_weight, len(labels))
    classes = find_classes(labels, weight)
    if len(classes) > 2:
        raise ValueError(
            f"Only binary classification is supported. y has {len(classes)} classes; "
            "keep two, or use sklearn.multiclass.OneVsRestClassifier"
        )
    positive = (labels == classes[1]).astype(np.float64)
    if sparse.issparse(X):
        X = sparse.csr_array(X, copy=not X.has_canonical_format)
        X.sum_duplicates()
    if not weight.all():
        kept = np.flatnonzero(weight)
        X, positive, weight = X[kept], positive[kept], weight[kept]
    cells = X.data if sparse.issparse(X) else X
    largest = max(cells.max(initial=0), -cells.min(initial=0))
    unit = 1.0
    if largest and not 1e-50 < largest < 1e50:  # Squares would overflow or vanish.
        X, unit = X / largest, float(largest)
    total = float(weight.sum())
    weight = weight / total
    return Rows(X, unit, X.T @ weight, positive, weight, max(total, len(weight))), classes
