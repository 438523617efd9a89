"""The content of a report, which the terminal, HTML and LaTeX each render in their own way."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from theorems.language.syntax import Syntax


class Sign(str):
    """An operator between two pieces, such as ``" = "``: text, but mathematics in LaTeX."""


Piece = str | Syntax  # Text, or a formula.
Phrase = list[Piece]
EQUALS = Sign(" = ")


class Row(NamedTuple):
    relation: str
    right: Syntax
    reason: Phrase


class Calculation(NamedTuple):
    """A chain of comparisons, to be aligned at its relations."""

    start: Syntax
    rows: tuple[Row, ...]


@dataclass(frozen=True)
class Line:
    """A paragraph. ``label`` stands out in front of it: a verdict, or a section's heading."""

    pieces: Phrase
    depth: int = 0
    label: str = ""
    calculation: Calculation | None = None  # It stands in place of the pieces.


Said = Phrase | Line  # A line can have a depth of its own.


def as_lines(said: Iterable[Said]) -> list[Line]:
    """Without the empty phrases."""
    return [each if isinstance(each, Line) else Line(each) for each in said if each]


def indented(lines: Iterable[Line]) -> list[Line]:
    return [replace(line, depth=line.depth + 1) for line in lines]


def joined(phrases: Iterable[Phrase], separator: str = ", ") -> Phrase:
    return [piece for phrase in phrases for piece in (separator, *phrase)][1:]


def counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def printable(text: str) -> str:
    """The text on one line, with control, direction and invisible characters spelt out."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def printable_lines(message: str) -> str:
    return "\n".join(map(printable, message.split("\n")))


def distinct(name: str, taken: dict[str, int]) -> str:
    """The name, numbered if it is ``taken`` in any case of letters. The result is added there."""
    free = name
    while free.lower() in taken:
        taken[name.lower()] += 1
        free = f"{name}-{taken[name.lower()]}"
    taken[free.lower()] = 1
    return free
