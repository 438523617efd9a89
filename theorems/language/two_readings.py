"""Spellings that Python reads in one way, and a reader of papers perhaps in another."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from theorems.kernel.terms import SIGNS
from theorems.language.errors import Place
from theorems.language.printer import looks_like_an_exponent
from theorems.language.slips import Kind, Slip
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
# Python's reading of these is the likelier one, so a spelling of it can be found by machine.
SLIPS = (
    (r"n\*-", "a star after a name reads two ways; write R_star - R for a name, or R*(-R)"),
    (
        r"n[-+*]\(n\)",
        "a mark between a name and a bracket reads two ways; write f_star(x), rho_pos(x) or "
        "rho_neg(x) for a function, or leave out the brackets, as in rho + a",
    ),
    (r",0,\d|\(0,\d+,", "0,5 reads two ways; write 0.5 for a decimal, or a space after each comma"),
    (
        rf"{_DIGITS}[·⋅](?!10\D)\d",
        "a raised point between digits reads two ways; write 1.5 for a decimal, or 1*5",
    ),
)
_EXPONENT_OR_DIVISOR = re.compile(r"(?:\*\*|\^) ?-?(?:(1) ?/ ?|(\d{1,9})/)(\d{1,9})(?![\d.])")
# What a paper's subscript +1 or -1 becomes when it is copied. This one is sought in the text.
_FLATTENED_SUBSCRIPT = re.compile(r"([α-ω𝛼-𝜔]|rho)[-+−–]1")
_LOGIC = ("and", "or", "not", "if", "else", "for", "in")


def refuse_two_readings(text: str, tokens: Sequence[Token], statement: str) -> list[Slip]:
    """Raise if the text has two equally likely readings. Returns the slips in it."""
    outline, offsets = _outline(text, tokens)
    for pattern, problem in REFUSED:
        if match := re.search(pattern, outline):
            raise Place(statement, text, offsets[match.end() - 1]).error(problem)
    _refuse_typeset_exponents(text, tokens, statement)
    _refuse_two_statements(text, tokens, statement)
    matches = ((re.search(pattern, outline), problem) for pattern, problem in SLIPS)
    found = [(offsets[match.end() - 1], problem) for match, problem in matches if match]
    for match in _EXPONENT_OR_DIVISOR.finditer(outline):
        if looks_like_an_exponent(p := int(match[1] or match[2]), q := int(match[3])):
            problem = f"this reads two ways; write a**({p}/{q}) for a power, or (a**{p})/{q}"
            found.append((offsets[match.end() - 1], problem))
    found += _bars_between_brackets(tokens)
    for token, sign, one in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if _FLATTENED_SUBSCRIPT.fullmatch(text, token.start, one.end):
            problem = "ρ+1 reads two ways; write rho_pos and rho_neg for two rates, or rho + 1"
            found.append((sign.start, problem))
    return [Slip(Kind.SPELLING, Place(statement, text, at), problem) for at, problem in found]


def _bars_between_brackets(tokens: Sequence[Token]) -> Iterator[tuple[int, str]]:
    """``P((a > 0) | (b > 0))`` is how NumPy and SymPy spell "or"."""
    kinds = "".join(token.kind if token.kind in "()|" else "." for token in tokens)
    depths = list(accumulate((kind == "(") - (kind == ")") for kind in kinds))
    for bar in (match.start() + 1 for match in re.finditer(r"\)\|\(", kinds)):
        start = next((i for i in range(bar, 0, -1) if depths[i - 1] < depths[bar]), 0)
        is_bracketed = min(depths[start + 1 : bar - 1], default=0) > depths[bar]
        if start and tokens[start - 1].value == "P" and is_bracketed:
            problem = "this bar reads two ways; write P(a or b), or P(a | b) with no inner brackets"
            yield tokens[bar].start, problem


def _outline(text: str, tokens: Sequence[Token]) -> tuple[str, list[int]]:
    """The outline, and for each of its characters where the token starts in the text."""
    pieces: list[str] = []
    offsets: list[int] = []
    end, is_in_a_set = 0, False
    for token in tokens:
        is_in_a_set = token.value == "{" or (is_in_a_set and token.value != "}")
        if token.start < end:  # A superscript is two tokens.
            continue
        piece = text[token.start : token.end]
        if token.kind == "name":
            piece = "n_" if piece.endswith("_") else "n"
        elif token.kind in ("-", *_LOGIC):
            piece = "-" if token.kind == "-" else "&"
        elif token.kind == "," and is_in_a_set:  # There it is no decimal comma.
            piece = ";"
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
