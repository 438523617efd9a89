"""Exact numbers, vectors and matrices as pieces of a report."""

from collections.abc import Mapping
from fractions import Fraction
from math import log10

from theorems.language.exact import Exact, is_rational, number_text, tidy
from theorems.language.parser import parse
from theorems.language.syntax import Literal, Name
from theorems.report.lines import EQUALS, Phrase, Piece, joined

MOST_DIGITS = 4_000  # Python refuses to print many more.
Entries = Mapping[tuple[int, ...], Exact]  # By their subscripts. A plain number has none.


def number(value: Exact) -> Piece:
    value = tidy(value)
    if is_rational(value):
        digits = int(log10(max(abs(value.numerator), value.denominator))) + 1
        if digits > MOST_DIGITS:
            return f"(a number of over {MOST_DIGITS:,} digits)"
        return Literal(Fraction(value))
    try:
        return parse(number_text(value), "a value")
    except ValueError:  # A root of a polynomial has no formula in the claim language.
        return number_text(value)


def assigned(values: Mapping[str, Exact]) -> Phrase:
    """Entries such as ``T[0,1]`` are gathered into their arrays, row by row."""
    arrays: dict[str, dict[tuple[int, ...], Exact]] = {}
    for name, value in values.items():
        array, _, inside = name.rstrip("]").partition("[")
        subscripts = tuple(int(each) for each in inside.split(",") if each)
        arrays.setdefault(array, {})[subscripts] = value
    return joined([Name(name), EQUALS, *_nested(entries)] for name, entries in arrays.items())


def _nested(entries: Entries) -> Phrase:
    if () in entries:
        return [number(entries[()])]
    rows: dict[int, dict[tuple[int, ...], Exact]] = {}
    for (first, *rest), value in sorted(entries.items(), key=lambda entry: entry[0]):
        rows.setdefault(first, {})[tuple(rest)] = value
    return ["[", *joined(map(_nested, rows.values())), "]"]
