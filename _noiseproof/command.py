"""The entry point of the ``noiseproof`` command, which has its process to itself."""

import gc
from pkgutil import resolve_name

from _noiseproof.packages import prefer_ours
from _noiseproof.serve import ALLOCATIONS_PER_COLLECTION


def main() -> int:
    prefer_ours()
    gc.set_threshold(ALLOCATIONS_PER_COLLECTION)
    status = resolve_name("theorems.cli:main")()
    gc.freeze()  # Otherwise Python takes every term and SymPy expression apart as it exits.
    return status
