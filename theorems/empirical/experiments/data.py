"""The data sets: from a folder, from OpenML, or bundled with scikit-learn."""

import hashlib
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray
from sklearn.datasets import fetch_openml, load_breast_cancer, load_digits, load_wine

Array = NDArray[Any]

# Fewer could leave a training set or one of its folds with a single class.
_FEWEST_ROWS_A_CLASS = 20


@dataclass(frozen=True)
class Dataset:
    """Float64 features of shape (n, d), labels from 0 of shape (n,), and where they came from."""

    X: Array
    y: Array
    origin: str

    def digest(self) -> str:
        """Identify the content, wherever it came from."""
        return hashlib.sha256(self.X.tobytes() + self.y.tobytes()).hexdigest()


@dataclass(frozen=True)
class _Source:
    file: str
    openml_id: int | None = None
    openml_shape: tuple[int, int] | None = None
    digits: tuple[int, int] | None = None  # the labels, for images with pixels from 0 to 255


def _benchmark(name: str, *openml: Any) -> tuple[str, _Source]:
    return name, _Source(f"raetsch_{name}.npz", *openml)


# OpenML's sets of the other names have other classes, rows or codings than Raetsch's.
BENCHMARKS = dict(
    [
        _benchmark("banana", 1460, (5300, 2)),
        _benchmark("breast_cancer"),
        _benchmark("diabetis", 37, (768, 8)),
        _benchmark("flare_solar"),
        _benchmark("german"),
        _benchmark("heart", 53, (270, 13)),
        _benchmark("image"),
        _benchmark("ringnorm", 1496, (7400, 20)),
        _benchmark("splice"),
        _benchmark("thyroid"),
        _benchmark("titanic"),
        _benchmark("twonorm", 1507, (7400, 20)),
        _benchmark("waveform"),
    ]
)
DIGITS = {
    # OpenML has the version of 9,298 images, not that of 1,100 images a digit.
    "usps": _Source("usps_0_9.npz", digits=(0, 9)),
    "mnist": _Source("mnist_6_7.npz", 554, (70_000, 784), digits=(6, 7)),
}
_SOURCES = BENCHMARKS | DIGITS


def load(names: Iterable[str], folder: Path | None) -> dict[str, Dataset]:
    """Load every set, or raise a ValueError. With a folder, OpenML is never asked."""
    names = list(dict.fromkeys(names))
    outside = [name for name in names if name in _SOURCES]
    if folder is None:
        if lacking := [name for name in outside if _SOURCES[name].openml_id is None]:
            raise ValueError(
                f"OpenML has {', '.join(lacking)} only in another preparation, if at all; pass "
                "--data DIR or --quick, or name sets that it has, as in digits:mnist"
            )
    elif not folder.is_dir():
        raise ValueError(f"--data {str(folder)!r} is not a folder; give the one with the files")
    elif missing := [
        _SOURCES[name].file for name in outside if not (folder / _SOURCES[name].file).is_file()
    ]:
        raise ValueError(
            f"--data {str(folder)!r} lacks {', '.join(missing)}; add what is missing, or name "
            "only the sets you have, as in benchmarks:banana"
        )

    def one(name: str) -> Dataset:
        if name not in _SOURCES:
            return _bundled(name)
        return _fetch(name) if folder is None else _read(folder, _SOURCES[name])

    return {name: one(name) for name in names}


def _bundled(name: str) -> Dataset:
    if name == "sklearn_cancer":
        X, y = load_breast_cancer(return_X_y=True)
    elif name == "sklearn_wine_1_rest":
        X, y = load_wine(return_X_y=True)
        y = y == 1
    else:
        X, y = load_digits(return_X_y=True)
        X = X / 16
        pair = {"sklearn_digits": None, "sklearn_0_9": (0, 9), "sklearn_6_7": (6, 7)}[name]
        if pair:
            X, y = X[np.isin(y, pair)], y[np.isin(y, pair)] == pair[1]
    return Dataset(X, y.astype(np.int64), "scikit-learn")


def _read(folder: Path, source: _Source) -> Dataset:
    try:
        with (folder / source.file).open("rb") as file:
            arrays = np.load(file, allow_pickle=False)
            X, y = arrays["X"], arrays["y"]
    except (OSError, ValueError, LookupError, EOFError, BadZipFile, zlib.error):
        raise ValueError(
            f"{source.file} cannot be read; it must be a NumPy archive with plain arrays X and y"
        ) from None
    return _checked(X, y, source, source.file)


def _fetch(name: str) -> Dataset:
    source = _SOURCES[name]
    origin = f"OpenML {source.openml_id}"
    remedy = f"pass --data DIR with {source.file}, or --quick"
    try:
        # The default parser needs pandas.
        X, y = fetch_openml(
            data_id=source.openml_id, return_X_y=True, as_frame=False, parser="liac-arff"
        )
    except (OSError, ValueError, HTTPException) as error:
        reason = " ".join(str(error).split())[:100]
        raise ValueError(f"could not fetch {name} from {origin} ({reason}); {remedy}") from None
    if X.shape != source.openml_shape:
        raise ValueError(f"{origin} has shape {X.shape}, not {source.openml_shape}; {remedy}")
    if source.digits:
        y = y.astype(int)
        X, y = X[np.isin(y, source.digits)], y[np.isin(y, source.digits)]
    return _checked(X, y, source, origin)


def _checked(X: Array, y: Array, source: _Source, origin: str) -> Dataset:
    def wrong(need: str) -> ValueError:
        return ValueError(f"{origin} must have {need}; replace it with a sound copy")

    if X.ndim != 2 or X.size == 0 or y.shape != X.shape[:1]:
        raise wrong(f"X of shape (n, d) and y of shape (n,), got {X.shape} and {y.shape}")
    if X.dtype.kind not in "biuf":
        raise wrong(f"numbers in X, got {X.dtype}")
    bad = ~np.isfinite(X).all(axis=1) | (y != y)
    if bad.any():
        raise wrong(f"finite values, got NaN or infinity at row {bad.argmax()}")
    if (X[0] == X).all():
        raise wrong("a feature that varies")
    classes, codes, counts = np.unique(y, return_inverse=True, return_counts=True)
    if len(classes) != 2:
        raise wrong(f"two classes, got {len(classes)}")
    if counts.min() < _FEWEST_ROWS_A_CLASS:
        raise wrong(f"at least {_FEWEST_ROWS_A_CLASS} rows of each class, got {counts.min()}")
    X = X.astype(np.float64)
    if source.digits:
        if tuple(classes.tolist()) != source.digits:
            raise wrong(f"the digits {source.digits} in y, got {tuple(classes.tolist())}")
        if X.min() < 0 or not 1 < X.max() <= 255:
            raise wrong(f"pixels from 0 to 255, got {X.min():g} to {X.max():g}")
        X /= 255
    return Dataset(X, codes.astype(np.int64), origin)
