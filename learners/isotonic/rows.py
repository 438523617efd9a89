"""The training rows as the solvers see them: distinct, centred, and in a canonical order."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from learners.isotonic.regression import pool_runs, run_starts
from learners.isotonic.validation import Floats

_BLOCK_CELLS = 2**16


@dataclass(frozen=True)
class Rows:
    """Distinct rows of positive weight, standing for the centred matrix ``X - offset``.

    A dense ``X`` is centred already. A sparse one cannot be, so it carries its mean as ``offset``.
    The user's features are ``unit * (X - offset) + centre``.
    """

    X: Any
    offset: Floats
    centre: Floats
    unit: float
    y: Floats  # each row's share of positive labels
    weight: Floats  # sums to 1
    source: NDArray[np.intp]  # for each of the user's rows, its row here; -1 at weight zero

    def scores(self, w: Floats) -> Floats:
        """Multiply the centred matrix by ``w``."""
        product = self.X @ w
        product -= self.offset @ w
        return product

    def correlate(self, values: Floats) -> Floats:
        """Multiply the transpose of the centred matrix by ``values``."""
        return self.X.T @ values - np.multiply.outer(self.offset, values.sum(axis=0))

    def variances(self) -> Floats:
        """Return each column's weighted variance."""
        if not sparse.issparse(self.X):
            return np.einsum("i,ij,ij->j", self.weight, self.X, self.X)
        squares = self.X.power(2).T @ self.weight
        variances = squares - self.offset**2
        return np.where(variances > 1e-12 * squares, variances, 0.0)


def blocks(rows: int, columns: int) -> Iterator[slice]:
    """Cut the rows into pieces small enough that copying one costs no memory to speak of."""
    size = max(256, _BLOCK_CELLS // columns)
    return (slice(start, start + size) for start in range(0, rows, size))


def distinct_rows(X: Any, y: Floats, weight: Floats) -> Rows:
    """Merge equal rows of a dense or CSR matrix, adding their weights.

    A repeated row is then the same as a heavier one, leaving a row out leaves no copy of it
    behind, and the order of the rows does not matter.
    """
    if sparse.issparse(X):
        X = sparse.csr_array(X, dtype=np.float64, copy=True)
        X.sum_duplicates()
    keys = _row_hashes(X)
    order = np.flatnonzero(weight)
    order = order[np.argsort(keys[order])]
    starts = run_starts(keys[order])
    source = np.full(len(y), -1)
    source[order] = np.repeat(np.arange(len(starts)), np.diff(starts, append=len(order)))
    y, weight = pool_runs(starts, y[order], weight[order] / weight.max())
    weight /= weight.sum()
    order = order[starts]

    if sparse.issparse(X):
        X = X[order]
        unit = _power_of_two_above(X.data)
        X.data /= unit
        offset = X.T @ weight
        return Rows(X, offset, unit * offset, unit, y, weight, source)
    # Subtracting a row first leaves constant columns exactly zero.
    first = X[order[0]].astype(np.float64)
    centred = np.empty((len(order), X.shape[1]))
    for block in blocks(*centred.shape):
        np.subtract(X.take(order[block], axis=0), first, out=centred[block])
    mean = weight @ centred
    centred -= mean
    unit = _power_of_two_above(centred)
    centred /= unit
    return Rows(centred, np.zeros_like(mean), first + mean, unit, y, weight, source)


def _power_of_two_above(values: Floats) -> float:
    """Return a unit that keeps squares from overflowing and rounds nothing."""
    largest = max(values.max(initial=0), -values.min(initial=0))
    return float(np.ldexp(1.0, np.frexp(largest)[1]))


def _row_hashes(X: Any) -> NDArray[np.uint64]:
    """Hash each row's values to 64 bits, alike for every dtype and for dense and sparse."""
    salt = np.random.default_rng(0).integers(2**64, size=X.shape[1], dtype=np.uint64) | np.uint64(1)
    if sparse.issparse(X):
        cells = _scramble(X.data) * salt[X.indices]
        running = np.concatenate([np.zeros(1, dtype=np.uint64), np.cumsum(cells)])
        return np.diff(running[X.indptr])
    return np.concatenate([_scramble(X[block]) @ salt for block in blocks(*X.shape)])


def _scramble(values: NDArray[Any]) -> NDArray[np.uint64]:
    # Adding zero turns -0.0 into 0.0, which hashes to 0 like a cell that is not stored.
    bits = np.add(values, 0.0, dtype=np.float64).view(np.uint64)
    bits ^= bits >> np.uint64(32)
    bits *= np.uint64(0x9E3779B97F4A7C15)
    bits ^= bits >> np.uint64(32)
    return bits
