"""Reading features, per-row numbers and seeds, with errors that name the first bad row."""

from __future__ import annotations

import sys
import zlib
from collections.abc import Callable, Iterator
from fractions import Fraction
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

Floats = NDArray[np.float64]
Seed = int | np.random.Generator | np.random.RandomState | None

_ROWS_A_BLOCK = 2**15
# Wide enough for probabilities that were computed in float32.
_ROW_SUM_TOLERANCE = 1e-5


def is_pandas(value: object, *kinds: str) -> bool:
    """Whether ``value`` is one of the named pandas types. Never imports pandas."""
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, tuple(getattr(pandas, kind) for kind in kinds))


def generator(random_state: Seed, purpose: str) -> np.random.Generator:
    """A generator whose stream, for an integer seed, belongs to ``purpose`` alone.

    People draw ``y`` and corrupt it with one seed. If both steps read the same uniforms, the flips
    would depend on the draw that made the label and the stated rates would be wrong.
    """
    if random_state is None or isinstance(random_state, np.random.Generator):
        return np.random.default_rng(random_state)
    if isinstance(random_state, np.random.RandomState):
        return np.random.default_rng(random_state.randint(2**31 - 1, size=4))
    seed = read_count(random_state, "random_state", least=0)
    stream = zlib.crc32(purpose.encode())
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(stream,)))


def blocks(n_rows: int) -> Iterator[slice]:
    """Slices that cover the rows, each small enough for its work to stay in the cache."""
    return (slice(start, start + _ROWS_A_BLOCK) for start in range(0, n_rows, _ROWS_A_BLOCK))


def read_count(value: object, name: str, *, least: int = 1) -> int:
    """A whole number of at least ``least``."""
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise TypeError(f"{name} must be a whole number, got {value!r}")
    if int(value) < least:
        raise ValueError(f"{name} must be at least {least}, got {value}")
    return int(value)


def read_number(value: object, name: str, *, positive: bool = False) -> float:
    """One finite number."""
    if not isinstance(value, Real):
        raise TypeError(f"{name} must be a number, got {value!r}")
    number = float(value)
    if not np.isfinite(number) or (positive and number <= 0):
        raise ValueError(f"{name} must be finite{' and above 0' * positive}, got {value}")
    return number


def read_probability(value: object, name: str) -> float:
    """One number in [0, 1]."""
    number = read_number(value, name)
    if not 0 <= number <= 1:
        raise ValueError(f"{name} must be a probability in [0, 1], got {value}")
    return number


def as_floats(values: Any, name: str) -> Floats:
    """``values`` as a dense float64 array of any shape, copied only where it must be."""
    if sparse.issparse(values):
        values = values.toarray()
    elif is_pandas(values, "Series", "DataFrame") and np.any(values.isna().to_numpy()):
        values = np.where(values.isna().to_numpy(), np.nan, values.to_numpy(dtype=object))
    try:
        array = np.asarray(values)
        if array.dtype.kind not in "biufO":
            raise TypeError(f"got values of type {array.dtype}")
        return array.astype(np.float64, copy=False)
    except (TypeError, ValueError) as error:
        raise TypeError(f"{name} must hold real numbers, in rows of one length: {error}") from None


def require_finite(values: Floats, name: str) -> Floats:
    """Refuse NaN and infinity."""
    with np.errstate(over="ignore", invalid="ignore"):
        if np.isfinite(values.sum()):  # The usual case, settled without a temporary array.
            return values
    finite = np.isfinite(values)
    if not finite.all():
        place = np.unravel_index(finite.argmin(), values.shape)
        raise _not_finite(name, values[place], place[0] if place else 0)
    return values


def _not_finite(name: str, value: float, row: object) -> ValueError:
    word = "NaN" if np.isnan(value) else "infinity"
    return ValueError(f"{name} has {word} at row {row}; drop or fill in such rows first")


def require_rows(values: NDArray[Any], name: str, n_rows: int) -> None:
    """Refuse anything but one value a row."""
    if values.shape != (n_rows,):
        first_bad = min(len(values), n_rows) if values.ndim == 1 else 0
        raise ValueError(
            f"{name} must give one number a row, shape ({n_rows},), got shape {values.shape}: "
            f"the lengths or shapes differ from row {first_bad} on"
        )


def read_column(values: Any, name: str, n_rows: int) -> Floats:
    """One finite number a row."""
    column = as_floats(values, name)
    require_rows(column, name, n_rows)
    return require_finite(column, name)


def read_probabilities(values: Any, name: str, n_rows: int) -> Floats:
    """One probability a row. A plain Python number stands for every row.

    A NumPy scalar does not: it is what a reduction returns when its ``axis`` was forgotten.
    """
    if type(values) in (int, float, Fraction):
        return np.broadcast_to(read_probability(values, name), n_rows)
    column = as_floats(values, name)
    require_rows(column, name, n_rows)
    return require_unit_interval(column, name)


def require_unit_interval(values: NDArray[Any], name: str) -> NDArray[Any]:
    """Refuse values outside [0, 1], and NaN."""
    if not (values.min() >= 0 and values.max() <= 1):
        place = np.unravel_index(((values >= 0) & (values <= 1)).argmin(), values.shape)
        value = "NaN" if values[place] != values[place] else values[place]
        raise ValueError(f"{name} must be a probability in [0, 1], got {value} at row {place[0]}")
    return values


def sums_to_one(values: Floats) -> NDArray[np.bool_]:
    """Whether each row does."""
    return abs(values.sum(axis=1) - 1) <= _ROW_SUM_TOLERANCE


def read_distributions(values: Any, name: str) -> Floats:
    """A new array whose rows are distributions over two or more classes."""
    table = as_floats(values, name)
    if table.ndim != 2 or table.shape[0] < 1 or table.shape[1] < 2:
        raise ValueError(
            f"{name} must have a row an instance and a column a class, got shape {table.shape}"
        )
    whole = sums_to_one(require_unit_interval(table, name))
    if not whole.all():
        row = whole.argmin()
        raise ValueError(
            f"the rows of {name} must sum to 1, got {table[row].sum():g} at row {row}; "
            "divide each by its sum"
        )
    return table / table.sum(axis=1, keepdims=True)


def read_weights(masses: NDArray[Any]) -> NDArray[Any]:
    """Finite masses, floats or Fractions, scaled to sum to 1."""
    if masses.min() < 0:
        row = (masses < 0).argmax()
        raise ValueError(f"weights must not be negative, got {masses[row]} at row {row}")
    if masses.max() == 0:
        raise ValueError("weights are all zero; make at least one positive")
    bounded = masses / masses.max()
    return bounded / bounded.sum()


def read_features(X: Any, n_rows: int | None = None) -> Any:
    """``X`` as a read-only float64 array, a CSR array, a data frame or an array of other objects.

    ``n_rows`` is the length of the labels or probabilities that go with it.
    """
    if is_pandas(X, "DataFrame"):
        features = _read_frame(X)
    elif sparse.issparse(X):
        features = _read_sparse(X)
    else:
        features = _read_array(X)
    _require_length(features, n_rows)
    return features


def check_unused_features(X: Any, n_rows: int) -> None:
    """Refuse what `read_features` refuses, but let None pass and convert no numeric array."""
    if X is None:
        return
    try:
        if not (isinstance(X, np.ndarray) and X.ndim and X.dtype.kind in "biuf"):
            X = read_features(X)
        elif X.dtype.kind == "f":
            require_finite(X, "X")
    except ValueError as error:
        raise ValueError(f"{error}, or pass X=None: this noise reads no feature") from None
    _require_length(X, n_rows)


def _require_length(features: Any, n_rows: int | None) -> None:
    if features.shape[0] == 0:
        raise ValueError("X has no rows; pass at least one")
    if n_rows is not None and features.shape[0] != n_rows:
        raise ValueError(
            f"unequal lengths: X has {features.shape[0]} rows and the values that go with it have "
            f"{n_rows}; pass one for each row"
        )


def _read_frame(frame: Any) -> Any:
    for name, column in frame.items():
        place = f"X (column {name!r})"
        missing = column.isna().to_numpy()
        if missing.any():
            raise _not_finite(place, np.nan, missing.argmax())
        if column.dtype.kind == "f":
            require_finite(column.to_numpy(dtype=np.float64), place)
    narrow = {name: np.float64 for name, dtype in frame.dtypes.items() if _wraps_or_rounds(dtype)}
    return frame.astype(narrow) if narrow else frame.copy()


def _wraps_or_rounds(dtype: Any) -> bool:
    return dtype.kind == "u" or (dtype.kind in "if" and getattr(dtype, "itemsize", 8) < 8)


def _read_sparse(X: Any) -> Any:
    matrix = sparse.csr_array(X, dtype=np.float64, copy=True)
    finite = np.isfinite(matrix.data)
    if not finite.all():
        entry = finite.argmin()
        raise _not_finite("X", matrix.data[entry], matrix.indptr.searchsorted(entry, "right") - 1)
    return matrix


def _read_array(X: Any) -> NDArray[Any]:
    try:
        array = np.asarray(X)
    except ValueError:
        raise ValueError("X has rows of unequal lengths; give each the same features") from None
    if array.ndim == 0:
        raise TypeError(f"X must have one row an instance, got {X!r}; pass an array or data frame")
    is_text = array.dtype.kind in "UST" or (
        array.dtype.kind == "O" and any(isinstance(cell, str) for cell in array.flat)
    )
    if not is_text:
        array = require_finite(as_floats(X if is_pandas(X, "Series") else array, "X"), "X")
    view = array.view()
    view.flags.writeable = False
    return view


def as_matrix(features: Any) -> Any:
    """The result of `read_features` as a numeric matrix, dense or sparse, of shape (n, d)."""
    if sparse.issparse(features):
        return features
    return as_floats(features, "X").reshape(features.shape[0], -1)


def read_direction(w: ArrayLike) -> Floats:
    """A private copy of a finite weight vector."""
    direction = require_finite(as_floats(w, "w"), "w").copy()
    if direction.ndim != 1 or len(direction) == 0:
        raise ValueError(f"w must have one weight a feature, shape (d,), got {direction.shape}")
    return direction


def linear_score(features: Any, w: Floats) -> Floats:
    """``X @ w``, for features that `read_features` returned."""
    matrix = as_matrix(features)
    if matrix.shape[1] != len(w):
        raise ValueError(
            f"X has {matrix.shape[1]} features but w has {len(w)} weights; give one a feature"
        )
    return matrix @ w


def apply_to_features(function: Callable[[Any], Any], features: Any, name: str) -> Any:
    """Call the function that a user passed as ``name``, once.

    Most are written for dense arrays, so a failure on anything else says what the function got.
    """
    if isinstance(features, np.ndarray):
        return function(features)
    try:
        return function(features)
    except Exception as error:
        is_sparse = sparse.issparse(features)
        kind, dense = ("sparse CSR array", "toarray") if is_sparse else ("data frame", "to_numpy")
        raise TypeError(
            f"{name} raised {error!r} on X, which is a {kind}; make {name} take one, or pass "
            f"X.{dense}()"
        ) from error
