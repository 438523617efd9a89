"""Claim files: TOML with a ``[let]`` table and ``[[claim]]`` and ``[[bound]]`` tables."""

import codecs
import os
import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from theorems.language.claim import Bound, Claim, Reader
from theorems.language.definitions import Definition, define
from theorems.language.errors import MAX_BYTES, MAX_NESTING, ClaimError, quote, unknown

FORMAT = 1
KEYS = {
    "claim": ("name", "title", "source", "comment", "let", "given", "steps", "show", "expect"),
    "bound": ("name", "let", "given", "maximize", "minimize"),
}
TOP_KEYS = ("format", "let", "claim", "bound")
BRITISH = {"maximise": "maximize", "minimise": "minimize"}


def load(path: str | os.PathLike[str]) -> list[Claim]:
    """The claims of a claim file, in order. Its ``[[bound]]`` tables are skipped.

    Raises
    ------
    ValueError
        If the file cannot be read, or holds no claim. The message gives the place.
    """
    return _only(Claim, path, "no claim; add a [[claim]] table with a 'show'")


def load_bounds(path: str | os.PathLike[str]) -> list[Bound]:
    """The bounds of a claim file, in order. Its ``[[claim]]`` tables are skipped."""
    return _only(Bound, path, "no bound; add a [[bound]] table with 'maximize' or 'minimize'")


def _only(kind: type, path: str | os.PathLike[str], missing: str) -> list[Any]:
    found = [problem for problem in read_file(path) if isinstance(problem, kind)]
    if not found:
        raise ClaimError(f"{path}: {missing}")
    return found


def read_file(path: str | os.PathLike[str]) -> list[Claim | Bound]:
    """Everything in a claim file. One bad statement fails the whole file."""
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"path must be a file's path, got {quote(path)}")
    try:
        return _problems(_document(Path(path)), Path(path).name.split(".")[0] or "claim")
    except (ValueError, TypeError) as error:
        raise ClaimError(f"{path}: {error}") from None


def _document(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise ClaimError(f"cannot be opened ({error.strerror}); check the path") from None
    if len(data) > MAX_BYTES:
        raise ClaimError("is over the limit of 1 MB; split it up")
    utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        source = data.decode("utf-16" if utf16 else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ClaimError(f"line {line} is not UTF-8; save the file as UTF-8") from None
    source = source.replace("\r\n", "\n").replace("\r", "\n")
    source = source.translate(dict.fromkeys(map(ord, "\u00a0\u2007\u202f"), " "))
    try:
        return tomllib.loads(source)
    except tomllib.TOMLDecodeError as error:
        remedy = 'write each statement in straight quotes, or in """ over several lines'
        if "'\\'" in str(error) or "escape" in str(error).lower():
            remedy = "write formulas without LaTeX: 1/2 for \\frac{1}{2}, eta for \\eta"
        if source.lstrip().startswith("```"):
            remedy = "remove the ``` lines around it"
        raise ClaimError(f"not valid TOML: {error}; {remedy}") from None
    except RecursionError:
        raise ClaimError(f"nesting is over the limit of {MAX_NESTING}") from None


def _tidy(table: Any, known: Iterable[str]) -> dict[str, Any]:
    if not isinstance(table, Mapping):
        raise ClaimError(f"expected a table, got {quote(table)}; start it with [[claim]]")
    tidy: dict[str, Any] = {}
    for spelt, value in table.items():
        key = BRITISH.get(spelt.strip().lower(), spelt.strip().lower())
        if key not in known:
            raise ClaimError(unknown("key", spelt, known))
        if key in tidy and key in KEYS and isinstance(value, list):
            raise ClaimError(f"[[{key}]] is spelt in two ways; use [[{key}]] throughout")
        if tidy.setdefault(key, value) is not value:
            raise ClaimError(f"the key {key!r} stands twice; keep one")
    return tidy


def _problems(document: dict[str, Any], stem: str) -> list[Claim | Bound]:
    top = _tidy(document, {*TOP_KEYS, *KEYS["claim"], *KEYS["bound"]})
    if (version := top.get("format", FORMAT)) != FORMAT or isinstance(version, bool):
        raise ClaimError(f"format is {quote(version)}; this noiseproof reads format = {FORMAT}")
    if loose := {key: value for key, value in top.items() if key not in TOP_KEYS}:
        if "claim" in top or "bound" in top:
            raise ClaimError(f"{next(iter(loose))!r} stands above the tables; move it into one")
        top["bound" if {"maximize", "minimize"} & set(loose) else "claim"] = loose
    shared = Reader(top.get("let")).definitions
    problems: list[Claim | Bound] = []
    for kind in KEYS:
        tables = top.get(kind, [])
        for position, table in enumerate(tables if isinstance(tables, list) else [tables], 1):
            try:
                problems.append(_problem(kind, table, shared, f"{stem}-{position}"))
            except (ValueError, TypeError) as error:
                name = table.get("name") if isinstance(table, Mapping) else None
                label = f"{kind} {position}" + (f" ({quote(name)})" if name else "")
                raise ClaimError(f"{label}: {error}") from None
    if not problems:
        misplaced = " (keys below [let] belong to it)" if {"show", "given"} & set(shared) else ""
        raise ClaimError(f"no claim{misplaced}; add a [[claim]] table with a 'show'")
    return problems


def _problem(kind: str, table: Any, shared: dict[str, Definition], name: str) -> Claim | Bound:
    keys: dict[str, Any] = {"name": name, "let": {}} | _tidy(table, KEYS[kind])
    if isinstance(keys["name"], str) and not keys["name"].strip():
        keys["name"] = name
    if isinstance(own := keys["let"], Mapping):
        replaced = {define(head, ()).name for head in own}
        keys["let"] = {k: v for k, v in shared.items() if k not in replaced} | dict(own)
    if kind == "bound":
        return Bound(**keys)
    if "show" not in keys:
        raise ClaimError('has no conclusion; add show = "..." above any [claim.given] table')
    return Claim(**keys)
