"""``functions``, ``instances`` and ``fix``: the names whose meaning a claim declares."""

from collections.abc import Iterable, Mapping
from typing import Any

from theorems.language.errors import ClaimError, Place, quote
from theorems.language.names import canonical_name
from theorems.language.parser import ALIASES, BUILT_IN
from theorems.language.syntax import Name

EXAMPLES = {"functions": ["phi", "psi"], "instances": ["z", "w"], "fix": ["x0", "j"]}


def listed(entries: Any) -> list[Any]:
    """The value of a key that takes nothing, one entry or several."""
    if entries is None:
        return []
    is_list = isinstance(entries, Iterable) and not isinstance(entries, str | bytes | Mapping)
    return list(entries) if is_list else [entries]


def declared(entry: Any, key: str = "functions") -> Name:
    """The name of one entry, which is text, or one of SymPy's symbols or undefined functions."""
    if isinstance(entry, Name):  # A file's own are read once for all its claims.
        return entry
    spelt = getattr(entry, "name", None) if is_from_sympy(entry) else entry
    if not isinstance(spelt, str):
        raise TypeError(
            f"{key} must be a list of names, such as {EXAMPLES[key][:1]}, got {quote(entry)}"
        )
    try:
        name = canonical_name(spelt.strip())
    except ValueError:
        problem = f"{quote(spelt)} is not a name; write the names alone, as in {EXAMPLES[key]}"
        raise ClaimError(f"{key}: {problem}") from None
    if name in ("True", "False") or (key == "functions" and name in (*BUILT_IN, *ALIASES)):
        raise ClaimError(f"{key}: {name!r} is built in; choose another name")
    return Name(name, spelt.strip(), place=Place(key))


def is_from_sympy(value: object) -> bool:
    """Asking SymPy itself would load it, for a value that cannot be SymPy's unless it is loaded."""
    return not isinstance(value, str | Name) and any(
        str(kind.__module__).startswith("sympy.") for kind in type(value).__mro__
    )
