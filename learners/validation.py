"""Checks of the numbers, weights and labels that both families of learners take."""

from collections.abc import Iterator
from contextlib import contextmanager
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils import column_or_1d
from sklearn.utils.multiclass import type_of_target
from sklearn.utils.validation import validate_data

Floats = NDArray[np.float64]


def check_numbers(name: str, values: ArrayLike) -> Floats:
    """Return ``values`` as a float64 array of the same shape."""
    try:
        array = np.asarray(values)
        if array.dtype.kind == "c":
            raise TypeError("found complex ones")
        return np.asarray(array, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise TypeError(f"{name} must hold real numbers ({error}); convert it first") from None


@contextmanager
def explaining_text_columns(X: Any) -> Iterator[None]:
    """Where X is refused and holds text, name the argument, the value and the remedy."""
    try:
        yield
    except ValueError:
        text = next(filter(_is_text, np.asarray(X, dtype=object).flat), None)
        if text is None:
            raise
        raise ValueError(
            f"X must hold numbers (found {text[:40]!r}); encode its text columns first, "
            "as with OneHotEncoder"
        ) from None


def _is_text(cell: Any) -> bool:
    """Whether the cell is a string that does not spell a number."""
    if not isinstance(cell, str | bytes):
        return False
    try:
        float(cell)
    except ValueError:
        return True
    return False


def check_features(estimator: Any, X: Any, **options: Any) -> Any:
    """Return X as scikit-learn validates it for the estimator, dense or CSR."""
    with explaining_text_columns(X):
        return validate_data(estimator, X, accept_sparse="csr", **options)


def check_vector(name: str, values: ArrayLike, rows: int | None = None) -> Floats:
    """Return ``values`` as a finite, non-empty float64 vector, of length ``rows`` if given."""
    vector = check_numbers(name, values)
    if vector.ndim != 1:
        raise ValueError(f"{name} has shape {vector.shape}; pass a vector with one value a row")
    if rows is not None and len(vector) != rows:
        raise ValueError(f"{name} has length {len(vector)} for {rows} rows; pass one value a row")
    if not len(vector):
        raise ValueError(f"{name} has no rows; pass at least one")
    if np.count_nonzero(np.isfinite(vector)) < len(vector):
        row = np.argmin(np.isfinite(vector))
        what = "NaN" if np.isnan(vector[row]) else "infinity"
        raise ValueError(f"{name} has {what} at row {row}; drop or fill that row")
    return vector


def check_weights(sample_weight: ArrayLike | None, rows: int) -> Floats:
    """Return one non-negative weight a row, not all zero."""
    if sample_weight is None:
        return np.ones(rows)
    weight = check_vector("sample_weight", sample_weight, rows)
    if weight.min() < 0:
        row = np.argmax(weight < 0)
        raise ValueError(
            f"sample_weight is negative, {weight[row]:g}, at row {row}; use 0 to leave a row out"
        )
    if not weight.any():
        raise ValueError("sample_weight is zero in every row; make at least one weight positive")
    return weight


def check_count(name: str, value: Any) -> int:
    """Return a whole number that is at least 1."""
    if not isinstance(value, Integral) or int(value) < 1:
        raise ValueError(f"{name} must be a whole number of at least 1, got {value!r}")
    return int(value)


def check_labels(y: Any, n_rows: int) -> NDArray[Any]:
    """Return one class label a row, of the type that came in."""
    if y is None:
        raise ValueError("this classifier requires y to be passed, but the target y is None")
    # Converted first, since scikit-learn would turn pandas' nullable types into floats.
    labels = column_or_1d(np.asarray(y), warn=True)
    if len(labels) != n_rows:
        raise ValueError(f"X has {n_rows} rows but y has {len(labels)}; give one label a row")
    if not n_rows:
        raise ValueError("X and y have no rows; give at least one of each class")
    _refuse_missing(labels, find_missing(labels))
    if labels.dtype.kind == "O":
        is_text = {isinstance(label, str) for label in labels}
        if len(is_text) > 1:
            raise TypeError("y mixes strings and numbers; convert all labels to one type")
        if is_text == {False}:
            labels = np.array(labels.tolist())
    kind = type_of_target(labels, input_name="y", raise_unknown=True)
    if kind not in ("binary", "multiclass"):
        raise ValueError(f"Unknown label type: y is {kind}; give class labels")
    return labels


def find_classes(labels: NDArray[Any], weight: Floats) -> NDArray[Any]:
    """Return the sorted labels of the rows that count."""
    classes = np.unique(labels[weight > 0])
    if len(classes) < 2:
        raise ValueError(
            f"y has only one class with any weight, {classes.tolist()[0]!r}; "
            "fitting needs rows of at least two classes"
        )
    return classes


def find_missing(labels: NDArray[Any]) -> NDArray[np.bool_]:
    """Return where a vector of labels has None, NaN, infinity or pandas' NA."""
    if labels.dtype.kind == "O":
        return np.array([_is_missing(label) for label in labels], dtype=bool)
    return ~np.isfinite(labels) if labels.dtype.kind == "f" else np.zeros(len(labels), dtype=bool)


def _is_missing(label: Any) -> bool:
    # NaN differs from itself, and pandas' NA answers a comparison with NA.
    return label is None or not isinstance(same := label == label, bool | np.bool_) or not same


def _refuse_missing(labels: NDArray[Any], missing: NDArray[np.bool_]) -> None:
    if missing.any():
        row = missing.argmax()
        raise ValueError(
            f"y contains NaN, infinity or a missing label: {labels[row]} at row {row}; "
            "drop or label that row"
        )
