"""Users' names and text in LaTeX. Whatever they hold, the result is ASCII and inert."""

import re
import unicodedata

from theorems.report.lines import printable

_LETTERS = """alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma
tau upsilon phi chi psi omega varepsilon vartheta varphi ell
Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"""
GREEK = frozenset(_LETTERS.split())
ACCENTS = {"bar": "overline", "hat": "widehat", "tilde": "widetilde"}  # And their wide forms.
SPECIAL = {
    **{character: f"\\{character}" for character in "#$%&_{}"},
    **{"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': "''", "`": "{`}"},
    **{"–": "--", "—": "---", "‘": "{`}", "’": "'", "“": "``", "”": "''", "ß": r"{\ss}"},
    **{"≤": r"\(\le\)", "≥": r"\(\ge\)", "≠": r"\(\ne\)", "−": r"\(-\)", "×": r"\(\times\)"},
}
DIACRITICS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030c\u0327", "`'^~\"vc", strict=True))


def name_latex(name: str) -> str:
    r"""A name as mathematics: ``eta_bar'`` is ``\bar{\eta}'``, and a word stands upright."""
    stem = name.rstrip("'")
    primes = name[len(stem) :]
    first, *rest = stem.split("_")
    if numbered := re.fullmatch(r"([A-Za-z]+)(\d+)", first):
        first, rest = numbered[1], [numbered[2], *rest]
    if not (first in GREEK or re.fullmatch("[A-Za-z]", first)) or "" in rest:
        word, _, accent = stem.rpartition("_")
        accented = word and accent in ACCENTS
        return (rf"\{ACCENTS[accent]}{{{_word(word)}}}" if accented else _word(stem)) + primes
    symbol = _symbol(first)
    for accent in (part for part in rest if part in ACCENTS):
        symbol = rf"\{accent}{{{symbol}}}"
    subscript = ",".join(_symbol(part) for part in rest if part not in ACCENTS)
    return f"{symbol}_{{{subscript}}}{primes}" if subscript else symbol + primes


def _symbol(part: str) -> str:
    if part in GREEK:
        return f"\\{part}"
    return part if re.fullmatch(r"[A-Za-z]|[0-9]+", part) else _word(part)


def _word(word: str) -> str:
    spelt = re.sub(r"[^A-Za-z0-9_']", lambda found: f"(U{ord(found[0]):04X})", word)
    return r"\mathrm{" + spelt.replace("_", r"\_") + "}"


def text_latex(text: str) -> str:
    """Text as text. A character that ``pdflatex`` cannot set is given by its code point."""
    text = re.sub(r'(?<![^ (])"', "“", unicodedata.normalize("NFC", printable(text)))
    return "".join(map(_character, text))


def _character(character: str) -> str:
    if character in SPECIAL or character.isascii():
        return SPECIAL.get(character, character)
    letter, *marks = list(unicodedata.normalize("NFD", character))
    if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in DIACRITICS:
        return rf"\{DIACRITICS[marks[0]]}{{{letter}}}"
    if greek := re.fullmatch(r"GREEK (\w+) LETTER (\w+)", unicodedata.name(character, "")):
        spelt = greek[2].lower().replace("lamda", "lambda")
        if (spelt := spelt if greek[1] == "SMALL" else spelt.title()) in GREEK:
            return rf"\(\{spelt}\)"
    return f"[U+{ord(character):04X}]"
