"""Treat weights as counts, so that neither row order nor repeating a row changes a fit."""

from typing import Any, NamedTuple

import numpy as np

from learners.noise_matrix.checks import Indices
from learners.validation import Floats


class DistinctRows(NamedTuple):
    """Labelled rows, sorted by label, and the position here of each row that came in."""

    X: Any
    y: Indices
    weight: Floats
    position: Indices


def distinct_rows(X: Any, y: Indices, weight: Floats) -> DistinctRows:
    """Merge rows with equal features and label, in an order that depends on their values alone.

    The order is that of a fixed projection, which is the same for sparse and dense ``X`` and
    survives rounding to single precision.
    """
    projection = X @ np.random.default_rng(0).standard_normal(X.shape[1])
    order = np.lexsort((projection, y))
    X, y = X[order], y[order]
    differs = np.asarray((X[1:] != X[:-1]).sum(axis=1)).ravel() > 0
    is_first = np.append(True, differs | (y[1:] != y[:-1]))
    position = np.empty_like(order)
    position[order] = np.cumsum(is_first) - 1
    total = np.asarray(np.bincount(position, weight), dtype=np.float64)
    return DistinctRows(X if is_first.all() else X[is_first], y[is_first], total, position)


def held_out_weights(weight: Floats, n_folds: int) -> Floats:
    """Deal the rows to folds in turn, and return the weight in each, of shape (n_folds, n).

    A row of weight 3 is dealt three times. Rows sorted by label give stratified folds.
    """
    cards = np.clip(np.rint(weight), 1, 1e9).astype(np.int64)
    turn = (np.arange(n_folds)[:, None] - (np.cumsum(cards) - cards)) % n_folds
    return weight * ((cards // n_folds + (turn < cards % n_folds)) / cards)
