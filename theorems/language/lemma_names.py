"""Which claims of a file the names under ``uses`` mean. Any other name is the catalogue's."""

from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from typing import Any

from theorems.language.citations import Lemmas, Uses
from theorems.language.claim import Problem
from theorems.language.declarations import listed
from theorems.language.errors import MAX_LEMMAS, ClaimError, quote

Table = Any  # A claim as TOML gives it.


def with_earlier_claims(
    uses: Uses, earlier: Sequence[Problem], rest: Sequence[Table], lemmas: Lemmas
) -> list[Any]:
    """``rest`` holds the claim's own table, and then those below it."""
    resolved = []
    for number, use in enumerate(listed(uses)[: MAX_LEMMAS + 1], 1):  # One more is refused.
        name = _named_by(use)
        found = [claim for claim in earlier if claim.name == name]
        if len(found) > 1:
            raise ClaimError(
                f"uses {number}: {len(found)} claims are named {quote(name)}; rename one"
            )
        if found:
            use = {**use, "claim": found[0]} if isinstance(use, Mapping) else found[0]
        elif isinstance(name, str):
            _refuse_later(name, rest, f"uses {number}")
            if name not in lemmas:
                _refuse_misspelt(name, earlier, f"uses {number}")
        resolved.append(use)
    return resolved


def _named_by(use: Any) -> Any:
    return use.get("claim") if isinstance(use, Mapping) else use


def _key(table: Table, wanted: str) -> Any:
    entries = table.items() if isinstance(table, Mapping) else ()
    return next((value for key, value in entries if key.strip().lower() == wanted), None)


def _refuse_later(name: str, rest: Sequence[Table], where: str) -> None:
    names = [_key(table, "name") for table in rest]
    if name not in names:
        return
    paths, seen = [[names[0], name]], {name}
    for path in paths:  # The list grows as it is read.
        if path[-1] == names[0]:
            raise ClaimError(f"{where}: a cycle, {' -> '.join(map(quote, path))}; break it")
        for used in map(_named_by, listed(_key(rest[names.index(path[-1])], "uses"))):
            if isinstance(used, str) and used in names and used not in seen:
                seen.add(used)
                paths.append([*path, used])
    raise ClaimError(f"{where}: {quote(name)} stands further down; move it above this claim")


def _refuse_misspelt(name: str, earlier: Sequence[Problem], where: str) -> None:
    """The catalogue would suggest one of its own names."""
    if close := get_close_matches(name[:200], [claim.name for claim in earlier], n=1, cutoff=0.7):
        raise ClaimError(f"{where}: unknown claim {quote(name)}; did you mean {quote(close[0])}?")
