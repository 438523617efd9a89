"""Claims about label noise, and their checking.

Names are imported on first use, so that ``recheck`` and the pytest plugin load no solver.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from theorems.empirical.audit import audit
    from theorems.engine.api import bound, check, weaken
    from theorems.kernel.certificate import recheck
    from theorems.language.claim import Bound, Claim
    from theorems.language.files import load, load_bounds
    from theorems.report.explanation import explain
    from theorems.results import Result, Witness
    from theorems.statements import catalogue

_HOMES = {
    "Bound": "language.claim",
    "Claim": "language.claim",
    "Result": "results",
    "Witness": "results",
    "audit": "empirical.audit",
    "bound": "engine.api",
    "catalogue": "statements",
    "check": "engine.api",
    "explain": "report.explanation",
    "load": "language.files",
    "load_bounds": "language.files",
    "recheck": "kernel.certificate",
    "weaken": "engine.api",
}

__all__ = [
    "Bound",
    "Claim",
    "Result",
    "Witness",
    "audit",
    "bound",
    "catalogue",
    "check",
    "explain",
    "load",
    "load_bounds",
    "recheck",
    "weaken",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'theorems' has no attribute {name!r}")
    return getattr(import_module(f"theorems.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
