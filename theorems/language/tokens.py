"""Text to tokens: the spellings that people type, and the remedy for those we cannot guess."""

import re
import unicodedata
from collections.abc import Iterator
from fractions import Fraction
from typing import Any, NamedTuple

from theorems.language.errors import MAX_BYTES, MAX_DIGITS, MAX_NODES, Place, quote

SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
FRACTIONS = "¼½¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"
PRIMES = {"'": "'", "′": "'", "’": "'", "ʹ": "'", "″": "''"}
ACCENTS = {"\u0304": "_bar", "\u0305": "_bar", "\u0302": "_hat", "\u0303": "_tilde"}
SYMBOLS = {
    **{op: op for op in ("**", "<=", ">=", "==", "!=", *"+-*/<>=(),[]")},
    **{"^": "**", "≤": "<=", "⩽": "<=", "≥": ">=", "⩾": ">=", "≠": "!="},
    **{"−": "-", "–": "-", "×": "*", "·": "*", "⋅": "*", "∗": "*", "÷": "/", "⁄": "/"},
    **{"∧": "and", "∨": "or", "¬": "not"},
}
WORDS = {
    spelt: word for word in ("and", "or", "not", "if", "else") for spelt in (word, word.upper())
}
REMEDIES = {
    **dict.fromkeys(("<=>", "<->", "⇔", "↔", "⟺"), "write iff(p, q)"),
    **dict.fromkeys(("=>", "->", "⇒", "→", "⟹"), "write implies(p, q), or >= for 'at least'"),
    **dict.fromkeys(("\\frac", "//"), "write a fraction as 1/2 or (a)/(b)"),
    **dict.fromkeys("\"'“”‘’", "a claim has no strings; remove the quotes"),
    **dict.fromkeys("{}", "group with ( and )"),
    "=<": "write <=",
    "||": "write 'or', or abs(...) for an absolute value",
    "|": "write abs(...) for an absolute value, or 'or'",
    "&": "write 'and'",
    "!": "write 'not', or != for 'differs from'",
    "√": "write sqrt(...)",
    "%": "write 5% as 0.05",
    "\\": "write it without LaTeX: <= for \\le, * for \\cdot, eta for \\eta",
    ".": "a claim has no attributes; write a product with *",
}

_LETTER = rf"[^\W{SUPERSCRIPTS}{FRACTIONS}ʹ]"
_TOKEN = re.compile(
    r"(?P<space>(?:[\s\u200b\u2060\ufeff]|\#[^\n\r\x85\u2028\u2029]*)+)"
    rf"|(?P<fraction>[0-9]{{0,9}}[{FRACTIONS}])"
    r"|(?P<number>(?:[0-9]+(?:_[0-9]+)*\.?[0-9]*|\.[0-9]+)(?:[eE][+\-−]?[0-9]+)?)"
    rf"|(?P<power>⁻?[{SUPERSCRIPTS}]+)"
    rf"|(?P<name>{_LETTER}(?:{_LETTER}|[{''.join(ACCENTS)}])*[{''.join(PRIMES)}]*)"
    rf"|{'|'.join(map(re.escape, sorted([*SYMBOLS, *REMEDIES], key=len, reverse=True)))}|."
)


class Token(NamedTuple):
    kind: str  # "name", "number", or the symbol or word itself
    value: Any
    start: int
    end: int


def tokenize(text: str, statement: str) -> list[Token]:
    if len(text) > MAX_BYTES:
        raise Place(statement).error("the text is over the limit of 1 MB; split it up")
    tokens: list[Token] = []
    previous = None
    for match in _TOKEN.finditer(text):
        if match.lastgroup == "space":
            continue
        try:
            if previous == "power" and (match.lastgroup == "power" or match[0] in ("**", "^")):
                raise ValueError("a power of a superscript reads two ways; write (a**2)**3")
            previous = match.lastgroup
            tokens += (Token(*read, *match.span()) for read in _read(match.lastgroup, match[0]))
        except ValueError as problem:
            raise Place(statement, text, match.start()).error(str(problem)) from None
        if len(tokens) > MAX_NODES:
            raise Place(statement).error(f"over the limit of {MAX_NODES:,} nodes; split it up")
    return tokens


def _read(group: str | None, spelt: str) -> Iterator[tuple[str, Any]]:
    if group == "name":
        yield (WORDS[spelt], None) if spelt in WORDS else ("name", canonical_name(spelt))
    elif group == "number":
        yield "number", _number(spelt)
    elif group == "fraction":
        part = Fraction(unicodedata.normalize("NFKC", spelt[-1]).replace("⁄", "/"))
        yield "number", int(spelt[:-1] or 0) + part
    elif group == "power":
        yield "**", None
        yield "number", _number(unicodedata.normalize("NFKC", spelt))
    elif spelt in SYMBOLS:
        yield SYMBOLS[spelt], None
    else:
        raise ValueError(f"cannot read {quote(spelt)}; {REMEDIES.get(spelt, 'remove it')}")


def _number(spelt: str) -> Fraction:
    digits, _, exponent = spelt.replace("−", "-").replace("_", "").lower().partition("e")
    if len(exponent) > 9 or sum(map(str.isdigit, digits)) + abs(int(exponent or 0)) > MAX_DIGITS:
        raise ValueError(f"{quote(spelt)} is over the limit of {MAX_DIGITS:,} digits")
    return Fraction(int(spelt)) if spelt.isdigit() else Fraction(f"{digits}e{int(exponent or 0)}")


def canonical_name(spelt: str) -> str:
    """One spelling for each name: ``η′`` is ``eta'``, and ``ρ₁`` is ``rho1``."""
    stem = spelt.rstrip("".join(PRIMES))
    primes = "".join(PRIMES[mark] for mark in spelt[len(stem) :])
    if not stem.isascii():
        if any(unicodedata.decomposition(mark).startswith("<super>") for mark in set(stem)):
            raise ValueError(f"{quote(spelt)} has a raised letter; write a power as a**n")
        plain = unicodedata.normalize("NFKD", stem)
        spellings = {ord(character): _spell(character) for character in set(plain)}
        stem = unicodedata.normalize("NFKC", plain.translate(spellings))
    if not (stem.isidentifier() and re.fullmatch(r"[^\Wʹ]+", stem)) or stem in WORDS:
        raise ValueError(f"{quote(spelt)} cannot be a name; use letters, digits and _")
    return stem + primes


def _spell(character: str) -> str:
    match unicodedata.name(character, "").split():
        case ["GREEK", case, "LETTER", *_, letter]:
            letter = letter.replace("LAMDA", "LAMBDA")
            return letter.lower() if case == "SMALL" else letter.title()
    return ACCENTS.get(character, character)
