"""Carries the changes of a file's tables into its text, which keeps its comments and layout."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import tomlkit

from theorems.language.errors import ClaimError, quote
from theorems.language.toml import parse_document
from theorems.upgrade.tables import Table, rename_key

Route = tuple[str | int, ...]  # The keys and positions that lead to a value.


class Change(NamedTuple):
    route: Route
    old: Any  # None where the value is new.
    new: Any
    is_of_the_key: bool = False


def changes(old: Any, new: Any, route: Route = ()) -> Iterator[Change]:
    """An upgrade removes nothing, adds at the end, and renames a key in its place."""
    if isinstance(old, dict) and isinstance(new, dict):
        for (key, value), (new_key, new_value) in zip(old.items(), new.items(), strict=False):
            yield from changes(value, new_value, (*route, key))
            if key != new_key:
                yield Change((*route, key), key, new_key, is_of_the_key=True)
        yield from (Change((*route, key), None, new[key]) for key in list(new)[len(old) :])
    elif isinstance(old, list) and isinstance(new, list):
        for position, value in enumerate(new):
            yield from changes(
                old[position] if position < len(old) else None, value, (*route, position)
            )
    elif old != new:
        yield Change(route, old, new)


def rewritten(source: str, old: Table, new: Table) -> str:
    document, found = tomlkit.parse(source), list(changes(old, new))
    for route, was, value, is_of_the_key in found:
        if not is_of_the_key:
            holder = _at(document, route[:-1])
            if isinstance(value, str) and "\n" in value:  # It starts on a line of its own.
                escaped = (tomlkit.string(line).as_string()[1:-1] for line in value.split("\n"))
                value = tomlkit.value('"""\n' + "\n".join(escaped) + '"""')
            if isinstance(route[-1], int) and was is None:
                holder.append(value)
            else:
                holder[route[-1]] = value
    source = tomlkit.dumps(document)
    for change in found:
        source = _with_key(source, change) if change.is_of_the_key else source
    if parse_document(source) != new:
        raise ClaimError("its layout cannot be kept; give each claim a [[claim]] table of its own")
    return source


def _at(tables: Any, route: Route) -> Any:
    for step in route:
        tables = tables[step]
    return tables


def _with_key(source: str, change: Change) -> str:
    """In the text itself, as ``tomlkit`` would move the entry away from the comment above it."""
    wanted = parse_document(source)
    rename_key(_at(wanted, change.route[:-1]), change.old, change.new)
    for match in re.finditer(re.escape(change.old), source):
        candidate = source[: match.start()] + change.new + source[match.end() :]
        with suppress(ClaimError):
            if parse_document(candidate) == wanted:
                return candidate
    raise ClaimError(f"the key {quote(change.old)} cannot be renamed; call it {quote(change.new)}")
