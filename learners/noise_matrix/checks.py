"""Checks of noise matrices, class probabilities and the labels that index them."""

from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils import check_array

from learners.validation import Floats, check_numbers, check_weights

Indices = NDArray[np.intp]

# Loose enough for probabilities that were computed in single precision.
_SUM_TOLERANCE = 1e-4


def check_positive(name: str, value: object, *, or_zero: bool = False) -> float:
    """Return a finite parameter that is above 0."""
    if not isinstance(value, Real):
        raise TypeError(f"{name} must be a number, got {value!r}")
    number = float(value)
    if not (0 < number < np.inf or (or_zero and number == 0)):
        least = "at least" if or_zero else "above"
        raise ValueError(f"{name} must be finite and {least} 0, got {value!r}")
    return number


def encode(labels: NDArray[Any], classes: NDArray[Any]) -> Indices:
    """Return each label's position in ``classes``."""
    known = np.isin(labels, classes)
    if not known.all():
        row = known.argmin()
        raise ValueError(
            f"y has the label {labels.tolist()[row]!r} at row {row}, which was not seen in fit; "
            f"use one of {classes.tolist()}"
        )
    return np.searchsorted(classes, labels)


def check_noise_matrix(
    omega: ArrayLike, name: str = "omega", n_classes: int | None = None
) -> Floats:
    """Return a square matrix whose rows are probability distributions."""
    matrix = check_numbers(name, omega)
    if matrix.ndim != 2 or not 2 <= matrix.shape[0] == matrix.shape[1]:
        raise ValueError(f"{name} must be square and at least 2 by 2, got shape {matrix.shape}")
    if not _sums_to_one(matrix).all() and _sums_to_one(matrix.T).all():
        raise ValueError(
            f"the columns of {name} sum to 1 but its rows do not; transpose it, "
            "so that [j, k] is P(given k | true j)"
        )
    if n_classes not in (None, len(matrix)):
        raise ValueError(
            f"{name} has shape {matrix.shape} but n_classes is {n_classes}; "
            "give one row and one column for each class"
        )
    return _check_distributions(matrix, name)


def ordered_by_name(noise_matrix: Any, classes: list[Any]) -> Any:
    """Return a data frame with its rows and columns in the order of the classes that they name.

    Anything else is returned as it is, and so is an axis that is merely numbered.
    """
    if not hasattr(noise_matrix, "columns") or not hasattr(noise_matrix, "reindex"):
        return noise_matrix
    for axis in ("index", "columns"):
        names = list(getattr(noise_matrix, axis))
        are_classes = len(names) == len(classes) and set(names) == set(classes)
        if are_classes and names != list(range(len(names))):
            noise_matrix = noise_matrix.reindex(classes, axis=axis)
    return noise_matrix


def check_known_matrix(noise_matrix: ArrayLike | None, classes: NDArray[Any]) -> Floats | None:
    """Return a copy of a classifier's ``noise_matrix``, under which every label can occur."""
    if noise_matrix is None:
        return None
    ordered = ordered_by_name(noise_matrix, classes.tolist())
    omega = check_noise_matrix(ordered, "noise_matrix", len(classes))
    if not (possible := omega.any(axis=0)).all():
        raise ValueError(
            f"noise_matrix gives the label {classes[~possible].tolist()[0]!r} no chance, but y has "
            "it; order the rows and columns as the sorted labels"
        )
    return omega.copy()


def check_class_weight(class_weight: object, classes: NDArray[Any]) -> Floats | None:
    """Return a weight for each class, or None for "balanced", which only the fit can tell."""
    if isinstance(class_weight, str) and class_weight == "balanced":
        return None
    if class_weight is None:
        class_weight = {}
    if not isinstance(class_weight, Mapping):
        raise ValueError(
            "class_weight must be None, 'balanced' or a dict from class to weight, "
            f"got {class_weight!r}"
        )
    labels = classes.tolist()
    unknown = [label for label in class_weight if label not in labels]
    # A fold of a search may lack a class, so a spare key is a mistake only if one is also missing.
    if unknown and any(label not in class_weight for label in labels):
        raise ValueError(f"class_weight has the key {unknown[0]!r}; use the classes, {labels}")
    return np.array(
        [check_positive(f"class_weight[{k!r}]", class_weight.get(k, 1)) for k in labels]
    )


def check_jobs(n_jobs: object) -> None:
    """Refuse a number of jobs that joblib would, even where none is started."""
    if n_jobs is not None and (not isinstance(n_jobs, Integral) or n_jobs == 0):
        raise ValueError(f"n_jobs must be None, a count, or -1 for every core; got {n_jobs!r}")


def check_model_inputs(
    proba: ArrayLike, y: ArrayLike, omega: ArrayLike, sample_weight: ArrayLike | None
) -> tuple[Floats, Indices, Floats, Floats]:
    """Return class probabilities, column numbers, a noise matrix and weights that fit together."""
    matrix = check_noise_matrix(omega)
    table = _check_distributions(check_array(proba, dtype=np.float64, input_name="proba"), "proba")
    n_rows, n_classes = table.shape
    if n_classes != len(matrix):
        raise ValueError(
            f"proba has {n_classes} columns but omega has {len(matrix)} rows; "
            "give each one for every class"
        )
    columns = check_columns(y, n_rows, n_classes)
    return table, columns, matrix, check_weights(sample_weight, n_rows)


def check_columns(y: ArrayLike, n_rows: int, n_classes: int) -> Indices:
    """Return labels that are already column numbers."""
    labels = np.asarray(y)
    if labels.shape != (n_rows,):
        raise ValueError(f"y has shape {labels.shape} for {n_rows} rows; give one label a row")
    known = np.isin(labels, np.arange(n_classes))
    if not known.all():
        row = known.argmin()
        raise ValueError(
            f"y must hold class numbers from 0 to {n_classes - 1}, "
            f"got {labels.tolist()[row]!r} at row {row}"
        )
    return labels.astype(np.intp)


def _sums_to_one(table: Floats) -> NDArray[np.bool_]:
    return np.abs(table.sum(axis=1) - 1) <= _SUM_TOLERANCE


def _check_distributions(table: Floats, name: str) -> Floats:
    valid = _sums_to_one(table) & (table >= 0).all(axis=1)
    if not valid.all():
        row = valid.argmin()
        raise ValueError(
            f"each row of {name} must be probabilities that sum to 1, got {table[row]} at row {row}"
        )
    return table
