"""Which spellings are one name, and which only look as if they were."""

import re
import unicodedata
from collections.abc import Iterable

from theorems.language.errors import quote
from theorems.language.syntax import Call, Name

PRIMES = {"'": "'", "′": "'", "’": "'", "ʹ": "'", "″": "''"}
ACCENTS = {"\u0304": "_bar", "\u0305": "_bar", "\u0302": "_hat", "\u0303": "_tilde"}
WORDS = {
    spelt: word for word in ("and", "or", "not", "if", "else") for spelt in (word, word.upper())
}
# No typesetter tells these from the plain character: italics are the default in mathematics.
_SAME_SYMBOL = re.compile(
    r"MATHEMATICAL ITALIC .*|FULLWIDTH .*|.* LIGATURE .*|SUBSCRIPT \w+|MICRO SIGN|PLANCK CONSTANT"
)
# LaTeX's \phi and \epsilon are the variant letters, so the spelt-out name may be either.
_EITHER_FORM = {"phi": "φϕ", "epsilon": "εϵ"}


def canonical_name(spelt: str) -> str:
    """One spelling for each name: ``η′`` is ``eta'``, and ``ρ₁`` is ``rho1``."""
    stem = spelt.rstrip("".join(PRIMES))
    primes = "".join(PRIMES[mark] for mark in spelt[len(stem) :])
    if not stem.isascii():
        if any(unicodedata.decomposition(mark).startswith("<super>") for mark in set(stem)):
            raise ValueError(f"{quote(spelt)} has a raised letter; write a power as a**n")
        plain = unicodedata.normalize("NFKD", stem)
        spellings = {ord(character): _spelt_out(character) for character in set(plain)}
        stem = unicodedata.normalize("NFKC", plain.translate(spellings))
    if not (stem.isidentifier() and re.fullmatch(r"[^\Wʹ]+", stem)) or stem in WORDS:
        raise ValueError(f"{quote(spelt)} cannot be a name; use letters, digits and _")
    return stem + primes


def _spelt_out(character: str) -> str:
    match unicodedata.name(character, "").split():
        case ["GREEK", case, "LETTER", *_, letter]:
            letter = letter.replace("LAMDA", "LAMBDA")
            return letter.lower() if case == "SMALL" else letter.title()
    return ACCENTS.get(character, character)


def refuse_merged_symbols(uses: Iterable[Name | Call]) -> None:
    """Refuse two symbols, such as ``ℓ`` and ``l``, that have come to share a name."""
    seen: dict[str, dict[str, Name | Call]] = {}
    for use in uses:
        spelt = use.spelt or use.name
        others = seen.setdefault(use.name, {})
        if spelt in others:
            continue
        for other_spelt, other in others.items():
            if _looks(spelt).isdisjoint(_looks(other_spelt)):
                stem = use.name.rstrip("'")
                raise use.place.error(
                    f"{quote(spelt)} here and {quote(other_spelt)} at {other.place} would be one "
                    f"name; spell both alike, or rename one, as in {stem}_2"
                )
        others[spelt] = use


def _looks(spelt: str) -> set[str]:
    """How the name may look on paper, with the differences that mean nothing taken out."""
    look = "".join(map(_look, unicodedata.normalize("NFD", spelt)))
    looks = {look}
    for word, forms in _EITHER_FORM.items():
        looks = {each.replace(word, form) for each in looks for form in forms}
    return looks


def _look(character: str) -> str:
    if _SAME_SYMBOL.fullmatch(unicodedata.name(character, "")):
        _, *codes = unicodedata.decomposition(character).split()
        if codes:
            return "".join(_look(chr(int(code, 16))) for code in codes)
    if character in "φες":  # Each has a twin with the same name.
        return character
    return PRIMES.get(character) or _spelt_out(character)
