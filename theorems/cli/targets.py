"""The claims that the command's arguments name."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from theorems.language.claim import Claim
from theorems.language.errors import unknown
from theorems.language.files import load


def read_targets(targets: Sequence[str]) -> tuple[list[Claim], list[Any]]:
    """The claims, and the catalogue's entries that are not checked. No target means all of it."""
    claims, unchecked = [], []
    for target in targets or _names():
        if targets and _is_file(target):
            claims += load(target)
            continue
        from theorems.statements import catalogue, not_checked

        if target in not_checked:
            unchecked.append(not_checked[target])
        elif target in catalogue:
            claims.append(catalogue[target])
        else:
            raise ValueError(unknown("file or catalogue name", target, _names()))
    return claims, unchecked


def _names() -> list[str]:
    # Building the catalogue takes time that a run on files alone need not spend.
    from theorems.statements import catalogue, not_checked

    return [*catalogue, *not_checked]


def _is_file(target: str) -> bool:
    return target.lower().endswith(".toml") or os.sep in target or Path(target).is_file()
