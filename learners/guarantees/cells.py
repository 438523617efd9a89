"""Rows as cells, with what each adds to the numerators and the denominators of a metric.

Every metric is a mean of ratios. The values have a column for each numerator, and then as many for
the shares of the labels. Accuracy has one ratio, whose denominator is 1.
"""

from collections.abc import Sequence
from itertools import product

import numpy as np
from scipy.sparse import csr_array

from learners.guarantees.ranks import rank_samples
from learners.guarantees.rows import Rows
from learners.guarantees.sampling import Sample
from learners.noise_matrix.checks import Indices
from learners.validation import Floats

_SIGNS = (1, -1)  # Of the first model and of the second.
_MOST_DENSE = 16  # Up to this many classes, a dense table is the quicker.


def samples_of(rows: Rows, labelings: Sequence[Indices], inverse: Floats) -> list[Sample]:
    """Return a sample for each way to label the rows, all on the same cells.

    ``inverse`` is that of the noise matrix, so a label k counts ``inverse[k, j]`` for class j.
    """
    if rows.metric == "roc_auc":
        return rank_samples(labelings, rows.predictions, inverse[1, 1] - inverse[0, 1])
    cells, counts = _count([*labelings, *rows.predictions], len(inverse))
    unseen = _extreme_cells(cells[0], counts, inverse, len(cells))
    cells, counts = np.hstack([cells, unseen]), np.append(counts, np.zeros(unseen.shape[1]))
    labels, predictions = cells[: len(labelings)], cells[len(labelings) :]
    values = _hits if rows.metric == "accuracy" else _hits_by_class
    return [Sample(values(label, predictions, inverse), counts) for label in labels]


def _count(columns: Sequence[Indices], n_classes: int) -> tuple[Indices, Floats]:
    """Return each combination of classes that occurs, as a column, and how often it does."""
    shape = (n_classes,) * len(columns)
    codes = np.ravel_multi_index(tuple(columns), shape)
    if n_classes ** len(columns) <= len(codes):
        table = np.bincount(codes)
        codes, counts = np.flatnonzero(table), table[table > 0]
    else:
        codes, counts = np.unique(codes, return_counts=True)
    return np.array(np.unravel_index(codes, shape)), counts.astype(np.float64)


def _extreme_cells(label: Indices, counts: Floats, inverse: Floats, width: int) -> Indices:
    """The cells in which a row would count most. There can be too many to list them all."""
    rarest = np.argsort(np.bincount(label, counts, len(inverse)))[:3]
    heaviest = np.unravel_index([inverse.argmax(), inverse.argmin()], inverse.shape)
    return np.array(list(product(np.union1d(rarest, heaviest), repeat=width))).T


def _hits(label: Indices, predictions: Indices, inverse: Floats) -> Floats:
    hits = sum(sign * inverse[label, h] for sign, h in zip(_SIGNS, predictions, strict=False))
    return np.column_stack([hits, np.ones(len(label))])


def _hits_by_class(label: Indices, predictions: Indices, inverse: Floats) -> csr_array | Floats:
    hits = [sign * inverse[label, h] for sign, h in zip(_SIGNS, predictions, strict=False)]
    entries = np.concatenate([*hits, np.ones(len(label))])
    columns = np.concatenate([*predictions, len(inverse) + label])
    cells = np.tile(np.arange(len(label)), len(predictions) + 1)
    values = csr_array((entries, (cells, columns)), shape=(len(label), 2 * len(inverse)))
    return values.toarray() if len(inverse) <= _MOST_DENSE else values
