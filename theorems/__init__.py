"""Claims about label noise, and their checking.

Names are imported on first use, so that ``recheck`` needs nothing but the standard library.
"""

from importlib import import_module
from pkgutil import extend_path
from typing import TYPE_CHECKING, Any

from _noiseproof.packages import require_ours

if TYPE_CHECKING:
    from theorems.api import Engine, bound, check, explain, export, weaken, when
    from theorems.certificates.rechecking import recheck
    from theorems.claims import Claim, catalogue, load, load_bounds
    from theorems.empirical.audit import audit
    from theorems.empirical.cases import Case
    from theorems.empirical.samples.options import Fitted, Noisy, Sampling
    from theorems.empirical.strategy import cases
    from theorems.language.claim import Bound
    from theorems.results import Result, Witness

# A project's own folder of this name, if it has no __init__.py, would otherwise be hidden.
__path__ = extend_path(__path__, __name__)

_HOMES = {
    **dict.fromkeys(["Engine", "bound", "check", "explain", "export", "weaken", "when"], "api"),
    **dict.fromkeys(["Claim", "catalogue", "load", "load_bounds"], "claims"),
    **dict.fromkeys(["Result", "Witness"], "results"),
    **dict.fromkeys(["Fitted", "Noisy", "Sampling"], "empirical.samples.options"),
    "Bound": "language.claim",
    "Case": "empirical.cases",
    "audit": "empirical.audit",
    "cases": "empirical.strategy",
    "recheck": "certificates.rechecking",
}

__all__ = [
    "Bound",
    "Case",
    "Claim",
    "Engine",
    "Fitted",
    "Noisy",
    "Result",
    "Sampling",
    "Witness",
    "audit",
    "bound",
    "cases",
    "catalogue",
    "check",
    "explain",
    "export",
    "load",
    "load_bounds",
    "recheck",
    "weaken",
    "when",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'theorems' has no attribute {name!r}")
    if name == "audit":
        require_ours("samplers")
    return getattr(import_module(f"theorems.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
