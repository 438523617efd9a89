"""Which rows each fold trains on and holds out, from ``cv`` and ``groups``."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from sklearn.model_selection import check_cv
from sklearn.utils.parallel import Parallel, delayed

from learners.noise_matrix.checks import Indices
from learners.validation import Floats, find_missing

Split = tuple[Indices, Indices]

_MOST_MIXED = 0.1


@dataclass(frozen=True)
class Folds:
    """The weight of each row that each fold trains on and holds out, both of shape (folds, n).

    A held-out *entry* is a row in a fold that holds some of it out. A repeated row has several.
    An entry weighs its held-out weight times ``labels_a_row``, which is below 1 where the rows of
    a group only repeat one label.
    """

    training: Floats
    held_out: Floats
    groups: Indices | None = None
    labels_a_row: float = 1.0

    @classmethod
    def of_splits(cls, splits: list[Split], weight: Floats, groups: Indices | None) -> "Folds":
        training, held_out = np.zeros((2, len(splits), len(weight)))
        for fold, (train, test) in enumerate(splits):
            training[fold, train], held_out[fold, test] = weight[train], weight[test]
        return cls(training, held_out, groups)

    def of_rows(self, rows: Any) -> "Folds":
        """Return the folds of some of the rows."""
        groups = None if self.groups is None else self.groups[rows]
        return Folds(self.training[:, rows], self.held_out[:, rows], groups)

    def counting_labels(self, y: Indices) -> "Folds":
        """Return these folds, with a group's label counted once if groups nearly all have one."""
        if self.groups is None:
            return self
        n_groups = len(np.unique(self.groups))
        n_labels = len(np.unique(self.groups * (y.max() + 1) + y))
        # Unrelated rows would add a second label to many groups.
        if n_labels - n_groups > _MOST_MIXED * min(n_groups, len(y) - n_groups):
            return self
        return replace(self, labels_a_row=n_labels / len(y))

    @cached_property
    def entries(self) -> tuple[Indices, ...]:
        """The fold and the row of each entry."""
        return np.nonzero(self.held_out)

    @property
    def entry_rows(self) -> Indices:
        return self.entries[1]

    @property
    def entry_weights(self) -> Floats:
        return self.labels_a_row * self.held_out[self.entries]

    def at_entries(self, tables: Floats) -> Floats:
        """Map each fold's table of shape (K, n) to one of shape (K, entries)."""
        fold, row = self.entries
        return np.ascontiguousarray(tables[fold, :, row].T)

    def row_means(self, values: Floats) -> Floats:
        """Map a table of shape (entries, K) to the mean for each row, of shape (n, K)."""
        rows, totals = self.entry_rows, self.held_out.sum(axis=0)
        shares = (self.held_out[self.entries] / totals[rows], (rows, np.arange(len(rows))))
        return sparse.csr_array(shares) @ values


def fit_in_batches(
    fit: Callable[[slice], Any], n_folds: int, *, stacked: bool, n_jobs: int | None
) -> list[Any]:
    """Call ``fit`` on all the folds at once if ``stacked``, or else on each, in threads."""
    if stacked:
        return [fit(slice(None))]
    jobs = (delayed(fit)(slice(fold, fold + 1)) for fold in range(n_folds))
    return Parallel(n_jobs=n_jobs, prefer="threads")(jobs)


def check_groups(groups: ArrayLike | None, n_rows: int) -> Indices | None:
    """Return a number from 0 up for each row's group."""
    if groups is None:
        return None
    names = np.asarray(groups)
    if names.shape != (n_rows,):
        raise ValueError(f"groups has shape {names.shape} for {n_rows} rows; give one group a row")
    if (missing := find_missing(names)).any():
        row = missing.argmax()
        raise ValueError(f"groups has {names[row]} at row {row}; give that row a group of its own")
    try:
        distinct, numbers = np.unique(names, return_inverse=True)
    except TypeError:
        raise TypeError("groups mixes strings and numbers; convert them to one type") from None
    if len(distinct) < 2:
        raise ValueError(
            f"groups is {distinct.tolist()[0]!r} in every row, so nothing can be held out; "
            "give at least two groups"
        )
    return numbers


def count_of_folds(cv: Any) -> int | None:
    """Return the number of folds, or None if ``cv`` is a splitter or lists its splits."""
    if isinstance(cv, Integral) and int(cv) >= 2:
        return int(cv)
    if isinstance(cv, str) or not (hasattr(cv, "split") or isinstance(cv, Iterable)):
        raise ValueError(
            "cv must be a number of folds of at least 2, a splitter, "
            f"or a list of (train, test) row numbers; got {cv!r}"
        )
    return None


def dealt_splits(y: Indices, groups: Indices, n_folds: int, order: NDArray[Any]) -> list[Split]:
    """Deal whole groups to the folds in turn: by label, then by size, then by ``order``.

    scikit-learn's stratified splitters refuse classes with fewer rows than folds.
    """
    _, first, numbers, sizes = np.unique(
        groups, return_index=True, return_inverse=True, return_counts=True
    )
    turn = np.argsort(np.lexsort((order[first], -sizes, y[first])))
    fold_of_row = (turn % n_folds)[numbers]
    return [
        (np.flatnonzero(fold_of_row != fold), np.flatnonzero(fold_of_row == fold))
        for fold in range(min(n_folds, len(first)))
    ]


def given_splits(cv: Any, X: Any, labels: NDArray[Any], groups: Indices | None) -> list[Split]:
    """Return the splits of a splitter or a list, which must hold each row out exactly once."""
    rows = np.arange(len(labels))
    pairs = check_cv(cv).split(X, labels, **({} if groups is None else {"groups": groups}))
    try:
        splits = [(rows[train], rows[test]) for train, test in pairs]
    except IndexError as error:
        raise ValueError(f"cv must give numbers of the {len(rows)} rows, but {error}") from None
    times = np.zeros(len(rows), dtype=np.intp)
    for fold, (train, test) in enumerate(splits):
        np.add.at(times, test, 1)
        if not len(train) or not len(test):
            raise ValueError(f"cv has no rows on one side of split {fold}; use fewer folds")
        if np.isin(test, train).any():
            raise ValueError(f"cv trains on rows that it holds out in split {fold}; part them")
        if groups is not None and np.isin(groups[test], groups[train]).any():
            raise ValueError(
                f"cv puts rows of one group on both sides of split {fold}; "
                "give a number of folds, or a splitter such as GroupKFold"
            )
    if (times != 1).any():
        row = (times != 1).argmax()
        raise ValueError(
            f"cv holds row {row} out {times[row]} times; "
            "use one that holds each row out once, such as KFold"
        )
    return splits
