"""Exact numbers, vectors and matrices as pieces of a report."""

from collections.abc import Mapping
from decimal import ROUND_DOWN, Inexact
from fractions import Fraction
from math import log10

from theorems.kernel.reals import Interval, Undecided, decimal_context
from theorems.language.entry_names import array_of, subscripts_of
from theorems.language.exact import Exact, enclose, is_rational, number_text, tidy
from theorems.language.parser import parse
from theorems.language.printer import text
from theorems.language.syntax import Literal, Name, Operator
from theorems.report.lines import EQUALS, Phrase, Piece, joined

MOST_DIGITS = 4_000  # A longer number is left to the JSON report.
SIGNIFICANT_DIGITS = 6
LONGEST_PLAIN = 9  # In characters, as in 1234/5678.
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


def with_decimals(value: Exact, *, beside: Exact = 0) -> Phrase:
    """The exact number and, where it is irrational or long, its first digits too.

    A fraction also gets them ``beside`` an irrational number, so that the two can be compared.
    """
    exact, digits = number(value), decimals(value)
    length = len(exact if isinstance(exact, str) else text(exact))
    is_plain = isinstance(exact, Literal) and length <= LONGEST_PLAIN
    is_plain = is_plain and (is_rational(beside) or tidy(value).denominator == 1)
    return [exact] if is_plain or digits is None else [exact, EQUALS, digits]


def factor(value: Exact) -> Phrase:
    """With the brackets that it needs in a product."""
    is_plain = isinstance(value, Fraction) and value >= 0
    return [number(value)] if is_plain else ["(", number(value), ")"]


def squared(value: Exact) -> Phrase:
    base = number(value)
    return [
        f"({base})**2" if isinstance(base, str) else Operator("**", (base, Literal(Fraction(2))))
    ]


def size_of(value: Exact) -> Piece | None:
    """Without its sign, and in decimals unless it is a short fraction. None if it may be zero."""
    if (digits := decimals(value)) is None:
        return None
    is_short = is_rational(value) and max(abs(value.numerator), value.denominator) < 1000
    return number(abs(value)) if is_short else digits.removeprefix("-")


def decimals(value: Exact) -> str | None:
    """Cut off and not rounded, with dots if there are more. None if they are not known."""
    try:
        bounds = Interval.around(enclose(value))
        if bounds.sign() == 0:
            return None
    except Undecided:
        return None
    context = decimal_context(SIGNIFICANT_DIGITS, ROUND_DOWN)
    nearest_zero = min(bounds.low, bounds.high, key=abs)
    cut = context.divide(nearest_zero.numerator, nearest_zero.denominator)
    is_all = bounds.low == bounds.high and not context.flags[Inexact]
    digits, e, exponent = f"{cut.normalize(context) if is_all else cut:g}".partition("e")
    return f"{digits}{'' if is_all else '...'}{e}{exponent}"


def assigned(values: Mapping[str, Exact]) -> Phrase:
    """Entries such as ``T[0,1]`` are gathered into their arrays, row by row."""
    arrays: dict[str, dict[tuple[int, ...], Exact]] = {}
    for name, value in values.items():
        arrays.setdefault(array_of(name), {})[subscripts_of(name)] = value
    return joined([Name(name), EQUALS, *_nested(entries)] for name, entries in arrays.items())


def _nested(entries: Entries) -> Phrase:
    if () in entries:
        return with_decimals(entries[()])
    rows: dict[int, dict[tuple[int, ...], Exact]] = {}
    for (first, *rest), value in sorted(entries.items(), key=lambda entry: entry[0]):
        rows.setdefault(first, {})[tuple(rest)] = value
    return ["[", *joined(map(_nested, rows.values())), "]"]
