"""Text to tokens, in the spellings that people type."""

import re
import unicodedata
from fractions import Fraction
from typing import Any, NamedTuple

from theorems.language.errors import MAX_BYTES, MAX_DIGITS, MAX_NODES, Place, quote
from theorems.language.names import ACCENTS, PRIMES, WORDS, canonical_name
from theorems.language.remedies import FOR_SYMBOL, FOR_WORD

SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
FRACTIONS = "¼½¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"
SYMBOLS = {
    **{op: op for op in ("**", "<=", ">=", "==", "!=", *"+-*/<>=(),[]|")},
    **{"^": "**", "≤": "<=", "⩽": "<=", "≥": ">=", "⩾": ">=", "≠": "!="},
    **{"−": "-", "–": "-", "×": "*", "·": "*", "⋅": "*", "∗": "*", "÷": "/", "⁄": "/"},
    **{"∧": "and", "∨": "or", "¬": "not", "∣": "|"},
}

_LETTER = rf"[^\W{SUPERSCRIPTS}{FRACTIONS}ʹ]"
_LONGEST_FIRST = sorted([*SYMBOLS, *FOR_SYMBOL], key=len, reverse=True)
_TOKEN = re.compile(
    r"(?P<space>(?:[\s\u200b\u2060\ufeff]|\#[^\n\r\x85\u2028\u2029]*)+)"
    rf"|(?P<fraction>[0-9]{{0,9}}[{FRACTIONS}])"
    r"|(?P<number>(?:[0-9]+(?:_[0-9]+)*\.?[0-9]*|\.[0-9]+)(?:[eE][+\-−]?[0-9]+)?)"
    rf"|(?P<power>⁻?[{SUPERSCRIPTS}]+)"
    r"|(?P<member>(?:[∈∊∉]|in)\s*\{)"
    rf"|(?P<name>{_LETTER}(?:{_LETTER}|[{''.join(ACCENTS)}])*[{''.join(PRIMES)}]*)"
    rf"|{'|'.join(map(re.escape, _LONGEST_FIRST))}|."
)


class Token(NamedTuple):
    kind: str  # "name", "number", or the symbol or word in its plain spelling
    value: Any  # A name's canonical form, or a number's Fraction.
    start: int
    end: int


def tokenize(text: str, statement: str) -> list[Token]:
    if len(text) > MAX_BYTES:
        raise Place(statement).error("the text is over the limit of 1 MB; split it up")
    tokens: list[Token] = []
    for match in _TOKEN.finditer(text):
        if match.lastgroup == "space":
            continue
        try:
            tokens += [Token(*read, *match.span()) for read in _read(match, tokens)]
        except ValueError as problem:
            raise Place(statement, text, match.start()).error(str(problem)) from None
        if len(tokens) > MAX_NODES:
            raise Place(statement).error(f"over the limit of {MAX_NODES:,} nodes; split it up")
    return tokens


def _read(match: re.Match[str], before: list[Token]) -> list[tuple[str, Any]]:
    spelt = match[0]
    match match.lastgroup:
        case "name":
            return [(WORDS[spelt], None) if spelt in WORDS else ("name", canonical_name(spelt))]
        case "number":
            return [("number", _number(spelt))]
        case "fraction":
            part = Fraction(unicodedata.normalize("NFKC", spelt[-1]).replace("⁄", "/"))
            return [("number", int(spelt[:-1] or 0) + part)]
        case "power":
            return [("**", None), ("number", _number(unicodedata.normalize("NFKC", spelt)))]
        case "member":
            return [*[("not", None)] * spelt.startswith("∉"), ("in", None), ("(", "{")]
    if spelt == "}":
        return [(")", spelt)]
    if spelt in SYMBOLS:
        return [(SYMBOLS[spelt], None)]
    raise ValueError(f"cannot read {quote(spelt)}; {_remedy(spelt, before)}")


def _remedy(symbol: str, before: list[Token]) -> str:
    first_word = before[0].value if before and before[0].kind == "name" else ""
    if symbol in ":." and first_word.lower() in FOR_WORD:  # As in "forall x: ...".
        return f"as for {first_word!r}, {FOR_WORD[first_word.lower()]}"
    return FOR_SYMBOL.get(symbol, "it is not part of the claim language")


def _number(spelt: str) -> Fraction:
    digits, _, exponent = spelt.replace("−", "-").replace("_", "").lower().partition("e")
    if len(exponent) > 9 or sum(map(str.isdigit, digits)) + abs(int(exponent or 0)) > MAX_DIGITS:
        raise ValueError(f"{quote(spelt)} is over the limit of {MAX_DIGITS:,} digits")
    return Fraction(digits) * Fraction(10) ** int(exponent or 0)


def factor_in(number: str) -> str | None:
    """The name that a number such as ``2e-1`` may hide: ``e``. Nobody writes 1*e as ``1e``."""
    match = re.fullmatch(r"([\d_.]+)([eE]\d*)([+\-−]\d+)?", number)
    return match[2] if match and _number(match[1]) != 1 else None
