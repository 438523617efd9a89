"""The claims and bounds that the command's arguments name."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from theorems.claims import Claim, load, load_bounds
from theorems.language.claim import Bound, Problem
from theorems.language.errors import nearest, quote, unknown

P = TypeVar("P", bound=Problem)


class Selection(NamedTuple, Generic[P]):
    chosen: list[P]
    every: list[P]  # With those that a name or -k has left out of their files.
    unchecked: list[Any]  # The catalogue's entries that are listed, but not checked.


def read_claims(targets: Sequence[str], patterns: Sequence[str]) -> Selection[Claim]:
    """No target means the whole catalogue."""
    selection = Selection[Claim]([], [], [])
    for target in targets or _catalogue_names():
        if targets and _is_file(_split(target)[0]):
            _add_from_file(selection, target, load)
        else:
            _add_from_catalogue(selection, target)
    return _matching(selection, patterns)


def read_bounds(targets: Sequence[str], patterns: Sequence[str]) -> Selection[Bound]:
    selection = Selection[Bound]([], [], [])
    for target in targets:
        _add_from_file(selection, target, load_bounds)
    return _matching(selection, patterns)


def _split(target: str) -> tuple[str, str | None]:
    """``FILE::NAME`` in its two parts, unless a file has that very name."""
    path, separator, name = target.partition("::")
    return (path, name) if separator and not _exists(target) else (target, None)


def _exists(path: str) -> bool:
    try:
        return Path(path).is_file()
    except OSError:  # With a long name behind it, the path is too long to look for.
        return False


def _is_file(target: str) -> bool:
    return target.lower().endswith(".toml") or os.sep in target or _exists(target)


def _add_from_file(selection: Selection[P], target: str, read: Callable[[str], list[P]]) -> None:
    path, name = _split(target)
    problems = read(path)
    chosen = [problem for problem in problems if name in (None, problem.name)]
    if not chosen:
        raise ValueError(f"{path}: {unknown('name', name, (each.name for each in problems))}")
    selection.chosen.extend(chosen)
    selection.every.extend(problems)


def _add_from_catalogue(selection: Selection[Claim], name: str) -> None:
    # Building the catalogue takes time that a run on files alone need not spend.
    from theorems.statements import catalogue, not_checked

    if name in not_checked:
        selection.unchecked.append(not_checked[name])
    elif name in catalogue:
        selection.chosen.append(catalogue[name])
        selection.every.append(catalogue[name])
    else:
        raise ValueError(unknown("file or catalogue name", name, _catalogue_names()))


def _catalogue_names() -> list[str]:
    from theorems.statements import catalogue, not_checked

    return [*catalogue, *not_checked]


def _matching(selection: Selection[P], patterns: Sequence[str]) -> Selection[P]:
    if not patterns:
        return selection
    chosen, unchecked = (
        [each for each in entries if any(matches(each.name, pattern) for pattern in patterns)]
        for entries in (selection.chosen, selection.unchecked)
    )
    if not chosen and not unchecked:
        names = [each.name for each in (*selection.chosen, *selection.unchecked)]
        guess = quote(nearest(patterns[0], names))
        raise ValueError(f"-k: no name matches {quote(patterns[0])}; the nearest is {guess}")
    return Selection(chosen, selection.every, unchecked)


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
