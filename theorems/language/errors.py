"""Errors in a claim, the places they point at, and the limits on a claim's size."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches

MAX_BYTES = 1_000_000
MAX_NESTING = 100
MAX_EXPONENT = 1_000
MAX_DIGITS = 1_000
MAX_NODES = 100_000
TOO_LARGE = f"the claim expands past the limit of {MAX_NODES:,} nodes"
TOO_LONG = f"a number is over the limit of {MAX_DIGITS:,} digits"


class ClaimError(ValueError):
    """A claim that cannot be read."""


@dataclass(frozen=True, slots=True)
class Place:
    """A statement, such as ``given 2``, and a position in its text if it came from text."""

    statement: str
    text: str = ""
    offset: int = 0

    def __str__(self) -> str:
        if not self.text:
            return self.statement
        line = self.text.count("\n", 0, self.offset)
        column = self.offset - self.text.rfind("\n", 0, self.offset)
        return f"{self.statement}, {f'line {line + 1}, ' if line else ''}column {column}"

    def error(self, problem: str) -> ClaimError:
        start = max(0, self.offset - 30)
        excerpt = " ".join(self.text[start : start + 70].split())
        quoted = f"\n  in {'...' if start else ''}{excerpt!r}" if excerpt else ""
        short = re.sub(r"(\S{60})\S{4,}", r"\1...", problem)  # A name can be of any length.
        return ClaimError(f"{self}: {short}{quoted}")


class Located(str):
    """The operation of a written term, which remembers where it stood."""

    __slots__ = ("place",)
    place: Place


def located(op: str, place: Place) -> Located:
    result = Located(op)
    result.place = place
    return result


def quote(text: object) -> str:
    """Users' text, short and with control characters escaped, for a message."""
    shown = repr(text)
    return shown if len(shown) <= 60 else shown[:57] + "..."


def nearest(word: object, known: Iterable[str], cutoff: float = 0.0) -> str | None:
    by_lower = {candidate.lower(): candidate for candidate in known}
    matches = get_close_matches(str(word)[:100].lower(), by_lower, n=1, cutoff=cutoff)
    return by_lower[matches[0]] if matches else None


def unknown(what: str, word: object, known: Iterable[str]) -> str:
    return f"unknown {what} {quote(word)}; did you mean {nearest(word, known)!r}?"
