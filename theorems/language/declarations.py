"""``functions``: the names that a claim declares to be functions of numbers."""

from collections.abc import Iterable, Mapping
from typing import Any

from theorems.language.errors import ClaimError, Place, quote
from theorems.language.names import canonical_name
from theorems.language.parser import ALIASES, BUILT_IN
from theorems.language.syntax import Name


def listed(entries: Any) -> list[Any]:
    """The value of a key that takes nothing, one entry or several."""
    if entries is None:
        return []
    is_list = isinstance(entries, Iterable) and not isinstance(entries, str | bytes | Mapping)
    return list(entries) if is_list else [entries]


def declared(function: Any) -> Name:
    """The name of one entry, which is text or one of SymPy's undefined functions."""
    if isinstance(function, Name):  # A file's own are read once for all its claims.
        return function
    spelt = getattr(function, "name", None) if is_from_sympy(function) else function
    if not isinstance(spelt, str):
        raise TypeError(
            f"functions must be a list of names, such as ['phi'], got {quote(function)}"
        )
    try:
        name = canonical_name(spelt.strip())
    except ValueError:
        problem = f"{quote(spelt)} is not a name; write the names alone, as in ['phi', 'psi']"
        raise ClaimError(f"functions: {problem}") from None
    if name in (*BUILT_IN, *ALIASES, "True", "False"):
        raise ClaimError(f"functions: {name!r} is built in; choose another name")
    return Name(name, spelt.strip(), place=Place("functions"))


def is_from_sympy(value: object) -> bool:
    """Asking SymPy itself would load it, for a value that cannot be SymPy's unless it is loaded."""
    return not isinstance(value, str | Name) and any(
        str(kind.__module__).startswith("sympy.") for kind in type(value).__mro__
    )
