"""The tables of a claim file as plain data, and the edits that an upgrade makes to them."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from theorems.language.declarations import listed
from theorems.language.definitions import read_head
from theorems.language.errors import Place
from theorems.language.files import KEYS, plain_key
from theorems.language.names import PRIMES, canonical_name
from theorems.language.parser import parse_with_slips
from theorems.language.printer import text
from theorems.language.syntax import Call, Loop, Operator, Reduction, Syntax

Table = dict[str, Any]
Cell = tuple[Any, Any]  # A table or a list, and the key or the position of a value in it.
STATEMENTS = ("given", "steps", "show", "maximize", "minimize")
_A_NAME = re.compile(rf"[^\W\d]\w*[{''.join(PRIMES)}]*")


def key_in(table: Table, wanted: str) -> str:
    """The key as the table spells it, or as it should if it has none."""
    return next((key for key in table if plain_key(key) == wanted), wanted)


def problem_tables(root: Table, kind: str) -> list[Table]:
    """A file with one claim or bound may hold its keys itself."""
    has_tables = any(key_in(root, each) in root for each in KEYS)
    return listed(root.get(key_in(root, kind))) if has_tables else [root]


def every_table(root: Table) -> list[Table]:
    found = [root, *(table for kind in KEYS for table in problem_tables(root, kind))]
    return list({id(table): table for table in found if isinstance(table, dict)}.values())


def cells(table: Table, *keys: str) -> Iterator[Cell]:
    """Those with a text under these keys, each of which may hold one, a list or a table."""
    for key in (key_in(table, each) for each in keys):
        value = table.get(key)
        found: list[Cell] = [(table, key)] if key in table else []
        if isinstance(value, list | dict):
            found = [
                (value, at) for at in (value if isinstance(value, dict) else range(len(value)))
            ]
        yield from ((holder, at) for holder, at in found if isinstance(holder[at], str))


def rename_key(table: Table, old: str, new: str) -> None:
    """It keeps its place."""
    entries = [(new if key == old else key, value) for key, value in table.items()]
    table.clear()
    table.update(entries)


def rename_everywhere(root: Table, old: str, new: str) -> None:
    """In every formula and declaration of the file."""

    def spelt(match: re.Match[str]) -> str:
        with suppress(ValueError):
            return new if canonical_name(match[0]) == old else match[0]
        return match[0]

    for table in every_table(root):
        uses = [use for use in listed(table.get(key_in(table, "uses"))) if isinstance(use, dict)]
        replaced = [(use, key) for use in uses for key in use if key != "claim"]
        for holder, at in [*cells(table, *STATEMENTS, "let", "proof", "functions"), *replaced]:
            if (
                isinstance(holder[at], str)
                and (changed := _A_NAME.sub(spelt, holder[at])) != holder[at]
            ):
                holder[at] = changed
        for use, key in replaced:
            rename_key(use, key, _A_NAME.sub(spelt, key))


def transformed(tree: Syntax, rule: Callable[[Syntax], Syntax]) -> Syntax:
    """The tree with the rule applied to each part, the innermost first."""

    def each(parts: tuple[Any, ...]) -> tuple[Any, ...]:
        return tuple(transformed(part, rule) for part in parts)

    match tree:
        case Call(_, arguments, keywords):
            named = tuple((key, transformed(value, rule)) for key, value in keywords)
            tree = replace(tree, arguments=each(arguments), keywords=named)
        case Operator(_, operands):
            tree = replace(tree, operands=each(operands))
        case Reduction(_, body, loops):
            tree = replace(tree, body=transformed(body, rule), loops=each(loops))
        case Loop(_, _, conditions):
            tree = replace(tree, conditions=each(conditions))
    return rule(tree)


def respelt(formula: str, change: Callable[[Syntax], Syntax]) -> str:
    """The text of the changed tree, with the comments that the formula had."""
    tree = change(parse_with_slips(formula, "formula").tree)
    return "  ".join([text(tree), *re.findall(r"#[^\n]*", formula)])


class Editor:
    """For one claim or bound of a file."""

    def __init__(self, root: Table, table: Table) -> None:
        self._root, self.table = root, table

    def _formulas(self) -> list[Cell]:
        return [*cells(self.table, *STATEMENTS, "let"), *cells(self._root, "let")]

    def add(self, key: str, entry: str, name: str = "") -> None:
        """To a list of names or statements. In a table, the entry gets the ``name``."""
        key = key_in(self.table, key)
        if isinstance(entries := self.table.get(key), dict):
            while name in entries:
                name += "_"
            entries[name] = entry
        elif entry not in listed(entries):
            self.table[key] = [*listed(entries), entry]

    def rewrite(self, place: Place, change: Callable[[Syntax], Syntax]) -> None:
        """The formula that has this place, which may be a part of a line of the proof."""
        new = respelt(place.text, change)
        if place.statement.startswith("proof"):
            words = r"\s+".join(map(re.escape, place.text.split()))
            key = key_in(self.table, "proof")
            self.table[key] = re.sub(rf"(?<![\w']){words}(?![\w'])", lambda _: new, self.table[key])
            return
        is_a_let = place.statement.startswith("let")
        key = place.statement.split()[0]
        own = self._formulas() if is_a_let else cells(self.table, key)
        for holder, at in own:
            if holder[at] == place.text:
                holder[at] = new

    def rewrite_all(self, rule: Callable[[Syntax], Syntax]) -> None:
        for holder, at in self._formulas():
            tree = parse_with_slips(holder[at], "formula").tree
            if transformed(tree, rule) != tree:
                holder[at] = respelt(holder[at], lambda each: transformed(each, rule))

    def let(self, name: str) -> Cell:
        """Where its definition is. The claim's own replaces the file's."""
        tables = (each.get(key_in(each, "let"), {}) for each in (self.table, self._root))
        return next((t, head) for t in tables for head in t if read_head(head).defined.name == name)
