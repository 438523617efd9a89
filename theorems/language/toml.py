"""A claim file's bytes to its tables, with every number and every escape as it was typed."""

import re
import tomllib
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Any, NamedTuple

import webencodings

from theorems.language.errors import MAX_BYTES, MAX_NESTING, TOO_LONG, ClaimError
from theorems.language.escapes import from_file

_HEADER = re.compile(r"^[ \t]*\[\[?[ \t]*(claim|bound)[ \t]*(\.[^\]\n]*)?\]", re.I | re.MULTILINE)


class Source(NamedTuple):
    """A file's text with plain spaces and line breaks, and how it was saved."""

    text: str
    codec: str
    mark: str  # Its byte-order mark, if it has one.
    line_break: str

    def encoded(self, text: str) -> bytes:
        """Another text, saved in the same way."""
        return (self.mark + text.replace("\n", self.line_break)).encode(self.codec)


def parse_document(source: str) -> dict[str, Any]:
    try:
        document = tomllib.loads(source, parse_float=Decimal)
        # With the backslash of each escape doubled, the same tables hold the strings as typed.
        doubled = re.sub(r"(\\[befnrt])|\\.", lambda m: f"\\{m[0]}" if m[1] else m[0], source)
        typed = document if doubled == source else tomllib.loads(doubled)
        document = _marked(document, typed)
    except tomllib.TOMLDecodeError as error:
        raise ClaimError(f"not valid TOML: {error}; {_remedy(source)}") from None
    except (InvalidOperation, ValueError):  # A decimal's exponent, or a whole number's digits.
        raise ClaimError(TOO_LONG) from None
    except RecursionError:
        raise ClaimError(f"nesting is over the limit of {MAX_NESTING}") from None
    _refuse_stray_tables(source)
    return document


def read_source(path: Path) -> Source:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise ClaimError(f"cannot be opened ({error.strerror}); check the path") from None
    if len(data) > MAX_BYTES:
        raise ClaimError("is over the limit of 1 MB; split it up")
    try:
        # It heeds a byte-order mark.
        text, encoding = webencodings.decode(data, "utf-8", errors="strict")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise ClaimError(f"line {line} is not UTF-8; save the file as UTF-8") from None
    plain, codec = re.sub("[\u00a0\u2007\u202f]", " ", re.sub("\r\n?", "\n", text)), encoding.name
    mark = "\ufeff" * data.startswith("\ufeff".encode(codec))
    return Source(plain, codec, mark, "\r\n" if "\r\n" in text else "\n")


def _marked(value: Any, typed: Any) -> Any:
    """The value, in which each string knows how it was typed."""
    if isinstance(value, str):
        return from_file(value, typed)
    if isinstance(value, list):
        return [_marked(*pair) for pair in zip(value, typed, strict=True)]
    if isinstance(value, dict):
        keys = _marked(list(value), list(typed))
        return dict(zip(keys, _marked(list(value.values()), list(typed.values())), strict=True))
    return value


def _remedy(source: str) -> str:
    if source.lstrip().startswith("```"):
        return "remove the ``` lines around it"
    try:
        tomllib.loads(re.sub(r"\\(?=[^\n\"])", "", source))
    except (tomllib.TOMLDecodeError, RecursionError):
        return 'write each statement in straight quotes, or in """ over several lines'
    return "write formulas without LaTeX: 1/2 for \\frac{1}{2}, eta for \\eta"


def _refuse_stray_tables(source: str) -> None:
    """TOML gives ``[claim.given]`` to the last claim, even if a ``[[bound]]`` stands between."""
    current = None
    for header in _HEADER.finditer(source):
        kind, part = header[1].lower(), header[2]
        if part is None:
            current = kind
        elif current not in (None, kind):
            line = source.count("\n", 0, header.start()) + 1
            raise ClaimError(
                f"line {line}: [{kind}{part}] stands below a {current}; write [{current}{part}], "
                f"or move it below its {kind}"
            )
