"""The entry point of the ``noiseproof`` command."""

from pkgutil import resolve_name

from _noiseproof.packages import prefer_ours


def main() -> int:
    prefer_ours()
    return resolve_name("theorems.cli:main")()
