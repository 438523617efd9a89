"""Errors in a claim, the places they point at, and the limits on a claim's size."""

import re
from collections.abc import Iterable
from decimal import Decimal
from difflib import get_close_matches
from typing import NamedTuple

MAX_BYTES = 1_000_000
MAX_NESTING = 100
MAX_EXPONENT = 1_000
MAX_DEGREE = 2_000  # In one unknown. The solver's memory grows with its square.
MAX_DIGITS = 1_000
MAX_NODES = 100_000
MAX_LEMMAS = 50  # For one claim, with those that they use in turn.
MAX_PROOF_LINES = 500
TOO_LARGE = f"the claim expands past the limit of {MAX_NODES:,} nodes"
TOO_LONG = f"a number is over the limit of {MAX_DIGITS:,} digits"
TOO_DEEP = f"nesting is over the limit of {MAX_NESTING}; simplify the statement"
NO_LATEX = "write it without LaTeX: <= for \\le, * for \\cdot, eta for \\eta"


class ClaimError(ValueError):
    """A claim that cannot be read."""


class TwoReadings(ClaimError):
    """A claim that is refused, although version 0.1.0 would have taken one reading of it."""


class Place(NamedTuple):
    """A statement, such as ``given 2``, and a position in its text if it came from text."""

    statement: str
    text: str = ""
    offset: int = 0

    def __str__(self) -> str:
        if not self.text:
            return self.statement
        line = self.text.count("\n", 0, self.offset) + 1
        column = self.offset - self.text.rfind("\n", 0, self.offset)
        if line == 1:
            return f"{self.statement}, column {column}"
        return f"{self.statement}, line {line}, column {column}"

    def error(self, problem: str) -> ClaimError:
        short = re.sub(r"(\S{60})\S{4,}", r"\1...", problem)  # A name can be of any length.
        start = max(0, self.offset - 30)
        excerpt = " ".join(self.text[start : start + 70].split())
        if not excerpt:
            return ClaimError(f"{self}: {short}")
        return ClaimError(f"{self}: {short}\n  in {'...' if start else ''}{excerpt!r}")


NOWHERE = Place("the claim")


def quote(text: object) -> str:
    """Users' text, short and with control characters escaped, for a message."""
    is_a_number = isinstance(text, Decimal) or type(text) is int  # repr refuses a long one.
    shown = str(Decimal(text)) if is_a_number else repr(text)  # type: ignore[arg-type]
    return shown if len(shown) <= 60 else shown[:57] + "..."


def nearest(word: object, known: Iterable[str], cutoff: float = 0.0) -> str | None:
    by_lower = {candidate.lower(): candidate for candidate in known}
    matches = get_close_matches(str(word)[:100].lower(), by_lower, n=1, cutoff=cutoff)
    return by_lower[matches[0]] if matches else None


def unknown(what: str, word: object, known: Iterable[str]) -> str:
    return f"unknown {what} {quote(word)}; did you mean {nearest(word, known)!r}?"
