"""Checks of the numbers that users pass to the learners."""

from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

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


def check_lipschitz(lipschitz: Any) -> float:
    """Return a bound on a slope: a number from 0 to infinity."""
    if not isinstance(lipschitz, Real):
        raise TypeError(f"lipschitz must be a number, got {lipschitz!r}")
    if not float(lipschitz) >= 0:
        raise ValueError(f"lipschitz must be 0 or more, got {lipschitz}; use inf for no bound")
    return float(lipschitz)


def check_count(name: str, value: Any) -> int:
    """Return a whole number that is at least 1."""
    if not isinstance(value, Integral) or int(value) < 1:
        raise ValueError(f"{name} must be a whole number of at least 1, got {value!r}")
    return int(value)
