"""The claims and bounds that the command's arguments name."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from theorems.claims import Claim, catalogue, load_all
from theorems.cli.paths import files_named
from theorems.language.claim import Bound, Problem
from theorems.language.errors import nearest, quote, unknown

P = TypeVar("P", bound=Problem)


class Selection(NamedTuple, Generic[P]):
    chosen: Sequence[P]
    every: Sequence[P]  # With those that a name or -k has left out of their files.
    unchecked: Sequence[Any] = ()  # The catalogue's entries that are listed, but not checked.


class _Entries(Sequence[Claim]):
    """Each is read when it is reached, so that the first are solved in the meantime."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names = names

    def __getitem__(self, position: Any) -> Any:
        return catalogue[self._names[position]]

    def __len__(self) -> int:
        return len(self._names)


def read_claims(targets: Sequence[str], patterns: Sequence[str]) -> Selection[Claim]:
    """No target means the whole catalogue."""
    if not targets:
        return _whole_catalogue(patterns)
    parts = [
        _from_files(target, Claim) if _is_a_path(target) else _from_catalogue(target)
        for target in targets
    ]
    return _matching(parts, patterns)


def read_bounds(targets: Sequence[str], patterns: Sequence[str]) -> Selection[Bound]:
    return _matching([_from_files(target, Bound) for target in targets], patterns)


def _split(target: str) -> tuple[str, str | None]:
    """``FILE::NAME`` in its two parts, unless a file has that very name."""
    path, separator, name = target.partition("::")
    return (path, name) if separator and not _exists(target) else (target, None)


def _exists(path: str) -> bool:
    try:
        return Path(path).is_file()
    except OSError:  # With a long name behind it, the path is too long to look for.
        return False


def _is_a_path(target: str) -> bool:
    """An entry of the catalogue wins over a folder of its name."""
    path, _ = _split(target)
    if path.lower().endswith(".toml") or os.sep in path or _exists(path):
        return True
    return os.path.isdir(path) and path not in catalogue  # noqa: PTH112


def _from_files(target: str, kind: type[P]) -> Selection[P]:
    path, name = _split(target)
    problems = load_all(kind, files_named(path), path)
    chosen = [problem for problem in problems if name in (None, problem.name)]
    if not chosen:
        raise ValueError(f"{path}: {unknown('name', name, (each.name for each in problems))}")
    return Selection(chosen, problems)


def _from_catalogue(name: str) -> Selection[Claim]:
    # Loading the catalogue takes time that a run on files alone need not spend.
    from theorems.statements import not_checked

    if name in not_checked:
        return Selection([], [], [not_checked[name]])
    if name not in catalogue:
        raise ValueError(unknown("file or catalogue name", name, [*catalogue, *not_checked]))
    return Selection([catalogue[name]], [catalogue[name]])


def _whole_catalogue(patterns: Sequence[str]) -> Selection[Claim]:
    from theorems.statements import not_checked

    wanted = _wanted([*catalogue, *not_checked], patterns)
    chosen = _Entries([name for name in catalogue if name in wanted])
    unchecked = [entry for name, entry in not_checked.items() if name in wanted]
    return Selection(chosen, _Entries(list(catalogue)), unchecked)


def _matching(parts: Sequence[Selection[P]], patterns: Sequence[str]) -> Selection[P]:
    chosen = [each for part in parts for each in part.chosen]
    unchecked = [each for part in parts for each in part.unchecked]
    wanted = _wanted([each.name for each in (*chosen, *unchecked)], patterns)
    return Selection(
        [each for each in chosen if each.name in wanted],
        [each for part in parts for each in part.every],
        [each for each in unchecked if each.name in wanted],
    )


def _wanted(names: Sequence[str], patterns: Sequence[str]) -> set[str]:
    if not patterns:
        return set(names)
    wanted = {name for name in names if any(matches(name, pattern) for pattern in patterns)}
    if not wanted:
        guess = quote(nearest(patterns[0], names))
        raise ValueError(f"-k: no name matches {quote(patterns[0])}; the nearest is {guess}")
    return wanted


def matches(name: str, pattern: str) -> bool:
    """Whether the name holds the pattern's text, in any case. "and", "or" and "not" join texts."""

    def holds(phrase: str) -> bool:
        if phrase.startswith("not "):
            return not holds(phrase.removeprefix("not ").strip())
        return phrase.casefold() in name.casefold()

    return any(
        all(holds(phrase.strip()) for phrase in alternative.split(" and "))
        for alternative in pattern.split(" or ")
    )
