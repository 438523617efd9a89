"""Keeps noiseproof's three packages apart from a project's own modules of the same names."""

import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path

HOME = Path(__file__).resolve().parents[1]
PACKAGES = ("theorems", "samplers", "learners")
REMEDY = "rename yours, or install noiseproof's command in an environment of its own"


class NameClash(ImportError, ValueError):
    """It is also a ValueError, which the command reports as bad input."""


class _OursFirst:
    def find_spec(self, name: str, *_: object, **__: object) -> ModuleSpec | None:
        return PathFinder.find_spec(name, [str(HOME)]) if name in PACKAGES else None


def prefer_ours() -> None:
    """For a process of noiseproof's own: the three names mean our packages, whatever the path."""
    sys.meta_path.insert(0, _OursFirst())


def require_ours(*names: str) -> None:
    """Raise if one of these names finds a project's module, here or in a child process."""
    for name in names:
        spec = sys.modules[name].__spec__ if name in sys.modules else None
        for found in (spec, PathFinder.find_spec(name)):
            if found and found.origin and not _is_ours(Path(found.origin).parent, name):
                raise NameClash(f"{found.origin} hides noiseproof's package {name!r}; {REMEDY}")


def _is_ours(folder: Path, name: str) -> bool:
    return folder.resolve() == HOME / name


class _HiddenFolders:
    def __init__(self, package: str, folders: Sequence[Path]) -> None:
        self._package, self._folders = package, folders

    def find_spec(self, name: str, *_: object, **__: object) -> None:
        if name.rpartition(".")[0] != self._package:
            return
        for folder in self._folders:
            if PathFinder.find_spec(name.rpartition(".")[2], [str(folder)]):
                raise NameClash(
                    f"noiseproof's package {self._package!r} hides the folder {folder}, which has "
                    f"no __init__.py; add one, {REMEDY}"
                )


def explain_hidden_folders(package: str) -> None:
    """A folder with no ``__init__.py`` loses to our package. Importing from it then says why."""
    folders = [Path(entry, package) for entry in sys.path]
    hidden = [each for each in folders if each.is_dir() and not (each / "__init__.py").exists()]
    if hidden:
        sys.meta_path.insert(0, _HiddenFolders(package, hidden))
