"""Labels of any type to class numbers, and back to the type that came in."""

from __future__ import annotations

import sys
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from samplers._inputs import is_pandas, require_finite


@dataclass(frozen=True)
class Labels:
    """``classes[codes]`` are the labels in ``source``."""

    source: Any
    classes: NDArray[Any]
    codes: NDArray[Any]
    #: Every label is 1, so the other class could as well be -1 as the 0 that was taken.
    guessed: bool = False

    def warn_if_guessed(self) -> None:
        """Warn the caller of ``corrupt`` if a class had to be guessed."""
        if self.guessed:
            warnings.warn(
                "every label in y is 1, so flipped labels become 0; pass classes=[0, 1] or "
                "classes=[-1, 1] to say which is meant",
                stacklevel=3,
            )

    def restore(self, codes: NDArray[Any]) -> Any:
        """The labels for a new array of class numbers, in the container and dtype of ``source``."""
        values = _look_up(self.classes, codes)
        source = self.source
        if is_pandas(source, "DataFrame"):
            return _like_pandas(source.iloc[:, 0], values, self.classes).to_frame(source.columns[0])
        if _is_pandas_column(source):
            return _like_pandas(source, values, self.classes)
        if isinstance(source, list | tuple):
            shape = (-1, 1) if np.ndim(source[0]) else (-1,)
            as_list = values.reshape(shape).tolist()
            return as_list if isinstance(source, list) else tuple(as_list)
        return values.reshape(np.shape(source))


def read_binary_labels(y: Any, classes: Any = None) -> Labels:
    """Labels of two classes. Code 1 is the greater label, the positive class."""
    if classes is not None:
        classes = np.sort(_read_classes(classes, 2))
    return read_labels(y, 2, classes)


def read_labels(y: Any, n_classes: int | None, classes: Any = None) -> Labels:
    """Labels of ``n_classes`` classes (None: as many as there are), sorted unless given."""
    values = read_values(y, "y")
    present, codes = factorize(values, "y")
    guessed = False
    if classes is not None:
        known = _read_classes(classes, n_classes)
    elif len(present) == n_classes or (n_classes is None and len(present) > 1):
        return Labels(y, present, codes)
    elif n_classes is not None and len(present) > n_classes:
        raise ValueError(
            f"y has {len(present)} classes ({_some(present)}) but the noise model is for "
            f"{n_classes}; use a model from samplers.multiclass with that many classes"
        )
    else:
        known, guessed = _evident_classes(y, present, n_classes or 2)
    codes = _renumber(present, codes, known, "y", "classes")
    return Labels(y, _in_dtype(known, values.dtype), codes, guessed)


def sorted_classes(classes: Any) -> NDArray[Any]:
    """Two or more different labels, sorted."""
    return np.sort(_read_classes(classes, None))


def number_labels(y: Any, known: NDArray[Any], name: str, among: str = "classes") -> NDArray[Any]:
    """Each label's place in ``known``, which an error calls ``among``."""
    return _renumber(*factorize(read_values(y, name), name), known, name, among)


def _renumber(
    present: NDArray[Any], codes: NDArray[Any], known: NDArray[Any], name: str, among: str
) -> NDArray[Any]:
    number = {label: code for code, label in enumerate(known.tolist())}
    for code, label in enumerate(present.tolist()):
        if label not in number:
            raise ValueError(
                f"{name} has the label {label!r} at row {(codes == code).argmax()}, which is not "
                f"among {among} ({_some(known)}); list every class"
            )
    renumber = np.array([number[label] for label in present.tolist()])
    return renumber.astype(np.min_scalar_type(len(known)))[codes]


def _is_pandas_column(y: Any) -> bool:
    if is_pandas(y, "Series", "Index"):
        return True
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(y, pandas.api.extensions.ExtensionArray)


def read_values(y: Any, name: str) -> NDArray[Any]:
    """The labels as an array of shape (n,)."""
    if _is_pandas_column(y) or is_pandas(y, "DataFrame"):
        missing = np.asarray(y.isna())
        if missing.any():
            raise _missing(name, np.argwhere(missing)[0, 0])
    try:
        values = np.asarray(y)
    except ValueError:
        raise ValueError(f"{name} must have one label a row, got rows of unequal lengths") from None
    if values.ndim == 2 and values.shape[1] == 1:
        values = values[:, 0]
    elif isinstance(y, list | tuple) and values.ndim == 1 and values.dtype.kind == "U":
        # NumPy would turn a NaN or a number among strings into a string.
        values = np.array(y, dtype=object)
    if values.ndim != 1:
        raise ValueError(f"{name} must have one label a row, shape (n,), got shape {values.shape}")
    if len(values) == 0:
        raise ValueError(f"{name} has no rows; pass at least one")
    return values


def _missing(name: str, row: object) -> ValueError:
    return ValueError(f"{name} has a missing label (NaN) at row {row}; drop such rows first")


def factorize(values: NDArray[Any], name: str) -> tuple[NDArray[Any], NDArray[Any]]:
    """The sorted distinct labels, and each row's place among them."""
    if values.dtype.kind == "O":
        return _factorize_objects(values, name)
    if values.dtype.kind == "f":
        require_finite(values, name)
    # Two classes are the common case, and need no sorting.
    differs = values != values[0]
    other = values[differs.argmax()]
    if np.array_equal(values == other, differs):
        pair = np.array([values[0], other], dtype=values.dtype)
        if other < values[0]:
            return pair[::-1], (~differs).view(np.uint8)
        return pair, differs.view(np.uint8)
    if values.dtype.kind in "iu" and values.min() >= 0 and values.max() < len(values):
        # Class numbers can be counted, which is several times quicker than sorting them.
        numbers = values.astype(np.intp, copy=False)
        occurs = np.bincount(numbers) > 0
        codes = numbers if occurs.all() else (np.cumsum(occurs) - 1)[numbers]
        return np.flatnonzero(occurs).astype(values.dtype), codes
    present = np.unique(values)
    return present, present.searchsorted(values)


def _factorize_objects(values: NDArray[Any], name: str) -> tuple[NDArray[Any], NDArray[Any]]:
    labels = values.tolist()
    distinct = dict.fromkeys(labels)
    for label in distinct:
        if _is_missing(label):
            raise _missing(name, next(row for row, other in enumerate(labels) if other is label))
    try:
        present = np.array(sorted(distinct), dtype=object)
    except TypeError:
        kinds = ", ".join(sorted({type(label).__name__ for label in distinct}))
        raise TypeError(f"{name} mixes labels of types {kinds}; convert them to one type") from None
    number = {label: code for code, label in enumerate(present)}
    return present, np.fromiter(map(number.__getitem__, labels), np.intp, len(labels))


def _is_missing(label: object) -> bool:
    if isinstance(label, float | np.floating):
        return not np.isfinite(label)
    return label is None or label is getattr(sys.modules.get("pandas"), "NA", None)


def _read_classes(classes: Any, n_classes: int | None) -> NDArray[Any]:
    known = read_values(classes, "classes")
    distinct, _ = factorize(known, "classes")
    if len(distinct) != len(known) or len(known) != (n_classes or max(len(known), 2)):
        raise ValueError(
            f"classes must list {n_classes or 'at least 2'} different labels, got {_some(known)}"
        )
    return known


def _evident_classes(y: Any, present: NDArray[Any], n_classes: int) -> tuple[NDArray[Any], bool]:
    """All the classes, for a batch that holds only some, and whether that took a guess."""
    categories = getattr(getattr(y, "dtype", None), "categories", ())
    if len(categories) == n_classes:
        return np.sort(np.asarray(categories)), False
    labels = present.tolist()
    if n_classes == 2 and isinstance(labels[0], bool | np.bool_):
        return np.array([False, True]), False
    if n_classes == 2 and labels == [-1]:
        return np.array([-1, 1]), False
    if set(labels) <= set(range(n_classes)):
        return np.arange(n_classes), n_classes == 2 and labels == [1] and present.dtype.kind != "u"
    raise ValueError(
        f"y holds only {len(labels)} of the {n_classes} classes ({_some(present)}), so the rest "
        "are unknown; pass them all as classes=[...]"
    )


def _in_dtype(classes: NDArray[Any], dtype: np.dtype[Any]) -> NDArray[Any]:
    """``classes`` in the labels' dtype, unless that would wrap a number or cut a string short."""
    if dtype.kind in "US":
        return np.array(classes.tolist())
    cast = classes.astype(dtype)
    return cast if cast.tolist() == classes.tolist() else classes


def _look_up(classes: NDArray[Any], codes: NDArray[Any]) -> NDArray[Any]:
    if classes.dtype.kind in "biuf" and classes.tolist() == list(range(len(classes))):
        return codes.astype(classes.dtype, copy=False)
    return classes[codes]


def _like_pandas(source: Any, values: NDArray[Any], classes: NDArray[Any]) -> Any:
    pandas = sys.modules["pandas"]
    dtype = source.dtype
    if isinstance(dtype, pandas.CategoricalDtype):
        unseen = [label for label in classes.tolist() if label not in dtype.categories]
        if unseen:
            dtype = pandas.CategoricalDtype([*dtype.categories, *unseen], dtype.ordered)
    elif isinstance(dtype, np.dtype):
        dtype = values.dtype
    elif dtype.kind in "biuf" and values.dtype != np.asarray(source[:1]).dtype:
        dtype = pandas.array(classes).dtype
    if isinstance(source, pandas.Series):
        return pandas.Series(values, index=source.index, name=source.name, dtype=dtype)
    if isinstance(source, pandas.Index):
        return pandas.Index(values, name=source.name, dtype=dtype)
    return pandas.array(values, dtype=dtype)


def _some(labels: NDArray[Any]) -> str:
    return ", ".join(map(repr, labels[:5].tolist())) + ", ..." * (len(labels) > 5)
