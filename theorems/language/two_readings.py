"""Spellings that Python reads in one way, and a reader of papers perhaps in another.

Where a writer is likely to mean the other, the text is refused. Where Python's reading is the
usual one, it stands, and the verdict carries a note.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

from theorems.kernel.terms import SIGNS
from theorems.language.errors import Place
from theorems.language.tokens import FRACTIONS, SUPERSCRIPTS, Token, factor_in

# The patterns see an outline of the formula: each name is "n", or "n_" if it ends in "_", each
# minus sign is "-", each word of logic is "&", and each gap between tokens is one space.
_DIGITS = r"(?<![\d.])\d+"
REFUSED = (
    (
        r"n_[-+]",
        "a sign after _ reads two ways; write rho_pos or rho_neg for a name, or rho_ + 1 for a sum",
    ),
    (
        r"(n_?∗|n_\*)[-+]|n_?[*∗]( [-+]|[-+] )|n_?∗\(n\)|(n\*\*|\)∗) [-+]",
        "a star after a name reads two ways; write R_star - R for a name, or R*(-R) for a product",
    ),
    (
        r"n[-+]( [-+]|[-+] )",
        "a sign after a name reads two ways; write rho_pos - a for a name, or rho + (-a) for a sum",
    ),
    (r"\+- ", "+- reads two ways; state the two signs separately, or write a + (-b)"),
    (
        r"\^ ?(\+|-( |[-+]|\(n\)))",
        "a raised sign reads two ways; write rho_pos or rho_neg for a name, max(0, a) for a "
        "positive part, or a**(-b) for a power",
    ),
    (r"\^ ?-?1 ?[/÷⁄] ?\d", "this reads two ways; write a**(1/2) for a root, or a/2"),
    (
        rf"([/÷⁄^]|\*\*) ?-?\d+⁄\d|⁄\d+ ?(\^|\*\*|[⁻{SUPERSCRIPTS}])",
        "this fraction reads two ways; write a/(1/2) to keep it whole, or (a/1)/2",
    ),
    (
        rf"[{SUPERSCRIPTS}] ?(\^|\*\*|⁻)|[{SUPERSCRIPTS}] [{SUPERSCRIPTS}]",
        "a power of a superscript reads two ways; write (a**2)**3, or a**(2**3)",
    ),
    (
        rf"\d[{FRACTIONS}] ?(\^|\*\*|[⁻{SUPERSCRIPTS}])",
        "a power of a mixed number reads two ways; write (1 + 1/2)**2, or 1 + (1/2)**2",
    ),
    (
        rf"(?<![\d.])0[·⋅]\d|{_DIGITS}[·⋅]0\d",
        "a raised point reads two ways; write 0.5 for a decimal, or 0*5 for a product",
    ),
    (
        r"\d ?[×·⋅] ?10-\d",
        "this reads two ways; write 2e-3 or 2*10**-3 for a power of ten, or 2*10 - 3",
    ),
    (
        rf"{_DIGITS},0\d",
        "this comma reads two ways; write 0.05 or 1000 for one number, or 0, 5 for two arguments",
    ),
)
NOTED = (
    (r"n\*-", "a star after a name is a product; if it is part of the name, write R_star"),
    (
        r"n[-+*]\(n\)",
        "a mark between a name and a bracket is arithmetic; for a function, write f_star(x), "
        "rho_pos(x) or rho_neg(x)",
    ),
    (r",0,\d|\(0,\d+,", "0,5 is two arguments; for a decimal, write 0.5"),
    (r"\*\* ?-?1 ?/ ?\d", "a**1/2 is (a**1)/2; for a root, write a**(1/2)"),
    (
        rf"{_DIGITS}[·⋅](?!10\D)\d",
        "a raised point between digits is a product; for a decimal, write 1.5",
    ),
)
# What a paper's subscript +1 or -1 becomes when it is copied. This one is sought in the text.
_FLATTENED_SUBSCRIPT = re.compile(r"([α-ω𝛼-𝜔]|\brho)[-+−–]1(?![\d.])")
_LOGIC = ("and", "or", "not", "if", "else", "for", "in")


def refuse_two_readings(text: str, tokens: Sequence[Token], statement: str) -> list[str]:
    """Raise if the text has two likely readings. Returns the notes on those that are less so."""
    outline, offsets = _outline(text, tokens)
    for pattern, problem in REFUSED:
        if match := re.search(pattern, outline):
            raise Place(statement, text, offsets[match.end() - 1]).error(problem)
    _refuse_typeset_exponents(text, tokens, statement)
    _refuse_two_statements(text, tokens, statement)
    notes = [note for pattern, note in NOTED if re.search(pattern, outline)]
    if _FLATTENED_SUBSCRIPT.search(text):
        notes.append("ρ+1 and ρ-1 are sums; for a value of each class, write rho_pos and rho_neg")
    return [f"{statement}: {note}" for note in notes]


def _outline(text: str, tokens: Sequence[Token]) -> tuple[str, list[int]]:
    """The outline, and for each of its characters where the token starts in the text."""
    pieces: list[str] = []
    offsets: list[int] = []
    end = 0
    for token in tokens:
        if token.start < end:  # A superscript is two tokens.
            continue
        piece = text[token.start : token.end]
        if token.kind == "name":
            piece = "n_" if piece.endswith("_") else "n"
        elif token.kind in ("-", *_LOGIC):
            piece = "-" if token.kind == "-" else "&"
        if token.start > end:
            piece = f" {piece}"
        pieces.append(piece)
        offsets += [token.start] * len(piece)
        end = token.end
    return "".join(pieces), offsets


def _refuse_typeset_exponents(text: str, tokens: Sequence[Token], statement: str) -> None:
    """``2e−1`` with a typeset minus comes from a formula, and not from a program."""
    for token in tokens:
        spelt = text[token.start : token.end]
        if token.kind == "number" and "−" in spelt and factor_in(spelt):
            raise Place(statement, text, token.start).error(number_or_product(spelt))


def number_or_product(spelt: str) -> str:
    """The two readings of a number such as ``2e-1``."""
    plain = spelt.replace("−", "-")
    mantissa, exponent = re.split("[eE]", plain)
    product = re.sub("([-+])", r" \1 ", f"{mantissa}*{plain[len(mantissa) :]}")
    return f"{spelt} reads two ways; write {product}, or {mantissa}*10**{exponent} for the number"


def _refuse_two_statements(text: str, tokens: Sequence[Token], statement: str) -> None:
    """A line that starts with a minus sign, with a comparison before it and another in it."""
    depth, compared, suspect = 0, False, None
    for previous, token in pairwise(tokens):
        depth += (previous.kind in ("(", "[")) - (previous.kind in (")", "]"))
        if depth > 0:
            continue
        starts_line = "\n" in text[previous.end : token.start]
        if token.kind in _LOGIC:
            compared, suspect = False, None
        elif token.kind in (*SIGNS, "="):
            if suspect and not starts_line:
                raise Place(statement, text, suspect.start).error(
                    "these lines read two ways; join two statements with 'and', or end the line "
                    "before with the minus sign"
                )
            compared, suspect = True, None
        elif starts_line:
            follows_a_value = previous.kind in ("name", "number", ")", "]")
            suspect = token if token.kind == "-" and compared and follows_a_value else None
