"""Runs an experiment's cells through joblib, and keeps each one that finishes."""

import hashlib
import json
import sqlite3
import time
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from typing import Any

from joblib import Parallel, delayed

from theorems.empirical.experiments.data import Dataset

Row = dict[str, Any]

_LIBRARIES = ("noiseproof", "numpy", "scipy", "scikit-learn")


@dataclass(frozen=True)
class Settings:
    """What the user chose that changes results."""

    quick: bool
    seed: int

    def seed_for(self, *names: object) -> int:
        """Return a seed that depends on the user's and on ``names``, not on the order of work."""
        return int(_digest([self.seed, *names])[:8], 16)


@dataclass(frozen=True)
class Cell:
    """One piece of work: ``measure(*arguments)`` returns rows, which all get ``labels``.

    The labels tell the cell from the experiment's others, and "set" among them names its data.
    If it trains one of this project's learners, ``package`` is where that is defined.
    """

    labels: Row
    measure: Callable[..., list[Row]]
    arguments: tuple[Any, ...]
    package: str | None = None


@contextmanager
def open_store(folder: Path) -> Iterator[sqlite3.Connection]:
    """Open the folder's record of finished cells. SQLite keeps each whole or not at all."""
    path = folder / "finished.sqlite"
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ValueError(
            f"--out {str(folder)!r} cannot be made ({error.strerror}); choose another folder"
        ) from None
    try:
        with closing(sqlite3.connect(path, isolation_level=None)) as store:
            store.execute("PRAGMA synchronous = NORMAL")
            store.execute("CREATE TABLE IF NOT EXISTS cells (key TEXT PRIMARY KEY, rows TEXT)")
            yield store
    except sqlite3.Error as error:
        raise ValueError(
            f"{str(path)!r} cannot be used ({error}); delete it or choose another --out"
        ) from None


def run_cells(
    name: str,
    cells: Sequence[Cell],
    *,
    settings: Settings,
    data: Mapping[str, Dataset],
    store: sqlite3.Connection,
    jobs: int | None,
    advance: Callable[[int], object],
) -> list[Row]:
    """Return every cell's rows, in the cells' order, and tell ``advance`` of those that finish.

    A stored cell is reused only if its labels, the settings, its data, its learner's source and
    the libraries' versions are all the same.
    """
    context = [name, settings.quick, settings.seed, [version(each) for each in _LIBRARIES]]
    contents = {label: dataset.digest() for label, dataset in data.items()}
    sources = {package: _source_digest(package) for package in {cell.package for cell in cells}}
    keys = [
        _digest(
            [context, cell.labels, contents.get(cell.labels.get("set", "")), sources[cell.package]]
        )
        for cell in cells
    ]
    finished = dict(store.execute("SELECT key, rows FROM cells"))
    waiting = {key: cell for key, cell in zip(keys, cells, strict=True) if key not in finished}
    advance(len(cells) - len(waiting))
    parallel = Parallel(n_jobs=jobs, return_as="generator_unordered")
    for key, rows in parallel(delayed(_measure)(*item) for item in waiting.items()):
        store.execute("INSERT OR REPLACE INTO cells VALUES (?, ?)", (key, rows))
        finished[key] = rows
        advance(1)
    return [row for key in keys for row in json.loads(finished[key])]


def _measure(key: str, cell: Cell) -> tuple[str, str]:
    started = time.process_time()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        rows = cell.measure(*cell.arguments)
    notes: Row = {"cpu_seconds": round((time.process_time() - started) / len(rows), 6)}
    if caught:
        notes["warnings"] = sorted({" ".join(str(each.message).split())[:120] for each in caught})
    return key, json.dumps([cell.labels | row | notes for row in rows], allow_nan=False)


def _source_digest(package: str | None) -> str | None:
    if package is None:
        return None
    modules = sorted(files(package).iterdir(), key=lambda module: module.name)
    return _digest([each.read_text("utf-8") for each in modules if each.name.endswith(".py")])


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()
