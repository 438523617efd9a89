"""Labels of any type, as class numbers."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from learners.noise_matrix.checks import Indices
from learners.validation import find_missing


def as_column(name: str, values: Any, rows: int | None = None) -> NDArray[Any]:
    """Return a non-empty vector, of length ``rows`` if given."""
    column = np.asarray(values)
    if column.dtype.kind in "US" and isinstance(values, list | tuple):
        # NumPy would spell out a number or a NaN that stands among strings.
        column = np.asarray(values, dtype=object)
    if column.ndim == 2 and column.shape[1] == 1:
        column = column[:, 0]
    if column.ndim != 1:
        raise ValueError(f"{name} has shape {column.shape}; pass a vector with one label a row")
    if rows is not None and len(column) != rows:
        raise ValueError(f"{name} has length {len(column)} for {rows} rows; pass one label a row")
    if not len(column):
        raise ValueError(f"{name} is empty; pass at least one label")
    return column


def number_classes(
    columns: Mapping[str, NDArray[Any]], labels: Any
) -> tuple[list[Any], dict[str, Indices]]:
    """Return the classes, and each named column as positions among them.

    The classes are ``labels`` if given, and otherwise all that occur, sorted.
    """
    found = {name: _distinct(name, column) for name, column in columns.items()}
    _refuse_mixed_types(found)
    if labels is None:
        classes = sorted(set().union(*found.values()))
    else:
        classes = _listed_classes(labels, found)
    position = {label: i for i, label in enumerate(classes)}
    return classes, {name: _numbered(columns[name], found[name], position) for name in columns}


def _distinct(name: str, column: NDArray[Any]) -> list[Any]:
    """Sorted, unless the column holds objects. Only these are checked, which is much quicker."""
    if column.dtype.kind == "O":
        try:
            distinct = np.fromiter(set(column), dtype=object)
        except TypeError as error:
            raise TypeError(f"{name} must hold one label a row ({error})") from None
    else:
        distinct = np.unique(column)
    if find_missing(distinct).any():
        row = find_missing(column).argmax()
        raise ValueError(f"{name} has no label at row {row}, but {column[row]}; drop that row")
    found = [label.item() if isinstance(label, np.generic) else label for label in distinct]
    for label in found:
        if not isinstance(label, str | bytes | Real):
            raise TypeError(f"{name} has the label {label!r}; use strings, whole numbers or bools")
        if isinstance(label, float) and not label.is_integer():
            raise ValueError(
                f"{name} has {label!r}, which is no class label; pass classes, as from predict. "
                "Only the predictions for metric='roc_auc' are scores"
            )
    return found


def _refuse_mixed_types(found: Mapping[str, list[Any]]) -> None:
    examples = {
        Real if isinstance(label, Real) else type(label): f"{name} has {label!r}"
        for name, distinct in found.items()
        for label in distinct
    }
    if len(examples) > 1:
        raise TypeError(f"{' and '.join(examples.values())}; convert all labels to one type")


def _listed_classes(labels: Any, found: Mapping[str, list[Any]]) -> list[Any]:
    column = as_column("labels", labels)
    classes = column.tolist()
    if len(_distinct("labels", column)) < len(classes):
        raise ValueError(f"labels repeats a class, in {classes}; list each one once")
    for name, distinct in found.items():
        if strangers := set(distinct) - set(classes):
            raise ValueError(
                f"{name} has {min(strangers)!r}, which is not in labels={classes}; list every class"
            )
    return classes


def _numbered(column: NDArray[Any], distinct: list[Any], position: Mapping[Any, int]) -> Indices:
    if column.dtype.kind == "O":
        return np.fromiter(map(position.__getitem__, column), dtype=np.intp, count=len(column))
    numbers = np.array([position[label] for label in distinct], dtype=np.intp)
    if column.dtype.kind in "biu" and numbers.tolist() == distinct:
        return column.astype(np.intp, copy=False)
    return numbers[np.searchsorted(np.array(distinct, dtype=column.dtype), column)]
