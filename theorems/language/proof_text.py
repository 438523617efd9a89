"""Cuts the text of a ``proof`` into paragraphs and rows. No formula is read here."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate

from theorems.language.errors import MAX_BYTES, MAX_PROOF_LINES, ClaimError, Place
from theorems.language.tokens import SYMBOLS

COMPARES = re.compile(r"[<>=≤≥⩽⩾≠]")
_RELATION = re.compile(r"==|<=|>=|!=|[=<>≤≥⩽⩾≠]")
_BY = re.compile(r"(?:^|\s)by(?:\s|$)")
_A_REASON = re.compile(r"[\w)\]']\s+by\s+(?!and |or |if |else |for )[\w(]")  # Not a constant.
_WHERE = re.compile(r"(?:^|,)\s*[Ww]here\s")
_OPERATOR = r"[-+*/^,|−–×·⋅÷∧∨]|\b(?:and|or|if|else|for|by)\b"
_GOES_ON = re.compile(rf"(?:{_OPERATOR}|{COMPARES.pattern})$")
_TAKES_UP = re.compile(_OPERATOR)


@dataclass
class Row:
    """A line, with any further lines that it runs on to."""

    number: int
    relation: str  # The one that it starts with, if any.
    text: str

    @property
    def place(self) -> Place:
        return place_of(self.number)

    @property
    def formula(self) -> str:
        return _BY.split(self.text, maxsplit=1)[0].strip()

    @property
    def reasons(self) -> list[str]:
        """What follows ``by``, cut at each comma outside brackets."""
        _, *after = _BY.split(self.text, maxsplit=1)
        if not after:
            return []
        text = after[0].strip()
        depths = accumulate(map(_opens, text))
        commas = [i for i, depth in enumerate(depths) if text[i] == "," and depth <= 0]
        ends = zip([-1, *commas], [*commas, len(text)], strict=True)
        pieces = [" ".join(text[start + 1 : end].split()) for start, end in ends]
        if not all(pieces):
            raise self.place.error("a reason is missing after 'by' or a comma; give one")
        return pieces


@dataclass
class Paragraph:
    number: int  # Of its first line.
    name: str = ""
    where: str = ""
    rows: list[Row] = field(default_factory=list)


def place_of(line: int) -> Place:
    return Place(f"proof, line {line}")


def looks_like_a_proof(text: str) -> bool:
    """Whether it has a heading, a reason, or a line that starts with a relation."""
    lines = [line.partition("#")[0].strip() for line in text.splitlines()]
    return any(":" in line or _RELATION.match(line) or _A_REASON.search(line) for line in lines)


def paragraphs(proof: str) -> list[Paragraph]:
    found: list[Paragraph] = []
    follows_a_gap = False
    for number, line in _lines(proof):
        if not line:
            follows_a_gap = True
            continue
        rows = found[-1].rows if found else []
        if rows and not follows_a_gap and _runs_on(rows[-1].text, line):
            rows[-1].text += f" {line}"
        elif relation := _RELATION.match(line):
            if not rows:
                raise place_of(number).error(
                    f"nothing stands to the left of {relation[0]!r}; start a chain with 'a <= b'"
                )
            plain = "==" if relation[0] == "=" else SYMBOLS[relation[0]]
            rows.append(Row(number, plain, line[relation.end() :]))
        elif _is_a_heading(line):
            found.append(_headed(number, line))
        elif found and not rows:
            rows.append(Row(number, "", line))
        else:
            found.append(Paragraph(number, rows=[Row(number, "", line)]))
        follows_a_gap = False
    for paragraph in found:
        if not paragraph.rows:
            raise place_of(paragraph.number).error("no chain follows this heading; write one")
    return found


def _lines(proof: str) -> Iterator[tuple[int, str]]:
    """Counted from the first that is not blank, and without their comments."""
    lines = proof.strip().splitlines()
    if len(proof) > MAX_BYTES or len(lines) > MAX_PROOF_LINES:
        raise ClaimError(
            f"proof: it is over the limit of {MAX_PROOF_LINES} lines or 1 MB; "
            "make a part of it a lemma"
        )
    for number, line in enumerate(lines, 1):
        if not line.lstrip().startswith("#"):
            yield number, line.partition("#")[0].strip()


def _opens(character: str) -> int:
    return (character in "([{") - (character in ")]}")


def _runs_on(before: str, line: str) -> bool:
    if sum(map(_opens, before)) > 0:
        return True
    if _GOES_ON.search(before[-10:]):
        return not _RELATION.match(line)
    return bool(_TAKES_UP.match(line)) and not line.endswith(":")


def _is_a_heading(line: str) -> bool:
    """A colon may also stand in the name of a reason."""
    heading, colon, _ = line.partition(":")
    name = _WHERE.split(heading, maxsplit=1)[0]
    return bool(colon) and not (COMPARES.search(name) and _BY.search(name))


def _headed(number: int, line: str) -> Paragraph:
    heading, _, rest = line.partition(":")
    name, *where = _WHERE.split(heading, maxsplit=1)
    if COMPARES.search(name):
        raise place_of(number).error("write a condition as in 'first case, where a <= b:'")
    rows = [Row(number, "", rest.strip())] if rest.strip() else []
    return Paragraph(number, " ".join(name.split()), "".join(where), rows)
