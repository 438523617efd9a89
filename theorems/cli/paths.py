"""The files that an argument of the command stands for."""

import os
from collections.abc import Sequence
from glob import glob
from pathlib import Path

from _noiseproof.options import SUFFIX


def expanded(pattern: str) -> list[str]:
    """The paths that match, as the shells of Windows leave that to us. With none, the text."""
    return [pattern] if os.path.lexists(pattern) else sorted(glob(pattern)) or [pattern]  # noqa: PTH207


def files_named(target: str) -> Sequence[str | Path]:
    """The claim files that a path, a folder or a pattern stands for."""
    return _claim_files_in(Path(target)) if os.path.isdir(target) else expanded(target)  # noqa: PTH112


def _claim_files_in(folder: Path) -> list[Path]:
    """At any depth, as pytest collects them, and so not in hidden folders."""
    names = glob("**/*", root_dir=folder, recursive=True)  # noqa: PTH207
    files = sorted(folder / name for name in names if name.lower().endswith(SUFFIX))
    if not files:
        raise ValueError(f"{folder}: no file there ends in {SUFFIX}; rename one, or name it")
    return files
