"""Claim files: TOML with a ``[let]`` table and ``[[claim]]`` and ``[[bound]]`` tables."""

import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from theorems.language.claim import Bound, PlainClaim, Problem
from theorems.language.declarations import declared, listed
from theorems.language.definitions import Definition, read_head
from theorems.language.errors import ClaimError, Place, quote, unknown
from theorems.language.lemma_names import with_earlier_claims
from theorems.language.proof_text import looks_like_a_proof
from theorems.language.reader import Reader, Statement
from theorems.language.slips import Kind, Slip
from theorems.language.toml import parse_document, read_source

FORMAT = 1
KEYS = {
    "claim": (
        "name",
        "title",
        "source",
        "comment",
        "let",
        "draw",
        "given",
        "steps",
        "show",
        "expect",
        "functions",
        "instances",
        "fix",
        "uses",
        "solve_for",
        "in_terms_of",
        "proof",
    ),
    "bound": (
        "name",
        "let",
        "draw",
        "given",
        "maximize",
        "minimize",
        "functions",
        "instances",
        "fix",
        "in_terms_of",
    ),
}
TOP_KEYS = ("format", "functions", "instances", "let", "draw", "claim", "bound")
BRITISH = {"maximise": "maximize", "minimise": "minimize"}
# In TOML, every key below a table's header belongs to that table. Swallowed in that way, each of
# the first would change the claim, and each of the second could become a statement.
DECISIVE = frozenset({"given", "steps", "show", "expect", "maximize", "minimize"})
DESCRIPTIVE = frozenset({"name", "title", "comment", "let"})
# These take names. As text, each is still a name that an entry may have.
LISTS = frozenset({"functions", "instances", "fix", "uses", "solve_for", "in_terms_of"})
A_NAME = r" *[^\W\d][\w-]* *"  # Of a function, or in the catalogue.
# The name of a hypothesis that is likely to be a key, misspelt and swallowed.
LIKE_A_KEY = re.compile(r"(step|proof|show|conclusion|expect|expected)s?[ _-]?\d*")


def read_file(
    path: str | os.PathLike[str], claim_type: type[PlainClaim] = PlainClaim
) -> list[Problem]:
    """Everything in a claim file. One bad statement fails the whole file."""
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"path must be a file's path, got {quote(path)}")
    try:
        tables = parse_document(read_source(Path(path)).text)
        return Document(tables, path, claim_type).problems()
    except (ValueError, TypeError) as error:
        raise _within(path, error) from None


class Document:
    """The tables of a claim file, and the classes to make of them."""

    def __init__(
        self,
        tables: dict[str, Any],
        path: str | os.PathLike[str],
        claim_type: type[PlainClaim],
        bound_type: type[Bound] = Bound,
    ) -> None:
        self._top = top = _top_level(tables)
        self._stem = Path(path).name.split(".")[0] or "claim"
        self._lemmas = claim_type.known_lemmas()
        self._types = {"claim": claim_type, "bound": bound_type}
        _refuse_swallowed_lists(top.get("let"))
        _refuse_swallowed_proof(top.get("let"), "let")
        self._shared = Reader(top.get("let"), draw=_draws(top)).definitions
        self._declared = {
            key: [declared(each, key) for each in listed(top.get(key))]
            for key in ("functions", "instances")
        }

    def tables(self, kind: str) -> list[Any]:
        found = self._top.get(kind, [])
        return found if isinstance(found, list) else [found]

    def problems(self) -> list[Problem]:
        _refuse_swallowed_names(self._top)
        problems: list[Problem] = []
        for kind in KEYS:
            for position in range(len(self.tables(kind))):
                problems.append(self.problem(kind, position, problems))
        used = {name for problem in problems for name in problem.let}
        _refuse_swallowed([name for name in self._shared if name not in used], "let", DECISIVE)
        if not problems:
            raise ClaimError("no claim; add a [[claim]] table with a 'show'")
        return problems

    def problem(self, kind: str, position: int, earlier: Sequence[Problem]) -> Problem:
        """That of one table, counted from 0. It may use the ``earlier`` ones as lemmas."""
        tables, number = self.tables(kind), position + 1
        table = tables[position]
        try:
            keys = _arguments(_tidy(table, KEYS[kind]), f"{self._stem}-{number}")
            if kind == "claim" and "show" not in keys:
                _refuse_swallowed([*self._shared, *keys["let"]], "let", {"show"})
                raise ClaimError('has no conclusion; add show = "..."')
            for key, shared in self._declared.items():
                keys[key] = [*shared, *listed(keys.get(key))]
            if "uses" in keys:
                keys["uses"] = with_earlier_claims(
                    keys["uses"], earlier, tables[position:], self._lemmas
                )
            return _problem(self._types[kind], keys, self._shared)
        except (ValueError, TypeError) as error:
            name = table.get("name") if isinstance(table, Mapping) else None
            label = f"{kind} {number} ({quote(name)})" if name else f"{kind} {number}"
            raise _within(label, error) from None


def _within(place: object, error: Exception) -> ClaimError:
    return (type(error) if isinstance(error, ClaimError) else ClaimError)(f"{place}: {error}")


def plain_key(spelt: str) -> str:
    key = spelt.strip().lower()
    return BRITISH.get(key, key)


def _tidy(table: Any, known: Collection[str]) -> dict[str, Any]:
    if not isinstance(table, Mapping):
        raise ClaimError(f"expected a table, got {quote(table)}; start it with [[claim]]")
    tidy: dict[str, Any] = {}
    for spelt, value in table.items():
        key = plain_key(spelt)
        if key not in known:
            raise ClaimError(unknown("key", spelt, known))
        if key in tidy and key in KEYS and isinstance(value, list):
            raise ClaimError(f"[[{key}]] is spelt in two ways; use [[{key}]] throughout")
        if key in tidy:
            raise ClaimError(f"the key {key!r} stands twice; keep one")
        tidy[key] = value
    return tidy


def _top_level(document: dict[str, Any]) -> dict[str, Any]:
    """The file's own keys. Those of a claim with no ``[[claim]]`` line are put into a table."""
    top = _tidy(document, {*TOP_KEYS, *KEYS["claim"], *KEYS["bound"]})
    version = top.get("format", FORMAT)
    if version != FORMAT or isinstance(version, bool):
        raise ClaimError(f"format is {quote(version)}; this noiseproof reads format = {FORMAT}")
    loose = {key: value for key, value in top.items() if key not in TOP_KEYS}
    if not loose:
        return top
    if "claim" in top or "bound" in top:
        raise ClaimError(f"{next(iter(loose))!r} stands above the tables; move it into one")
    kind = "bound" if "maximize" in loose or "minimize" in loose else "claim"
    return top | {kind: loose}


def _arguments(keys: dict[str, Any], default_name: str) -> dict[str, Any]:
    for table in ("given", "steps"):
        if isinstance(keys.get(table), Mapping):
            _refuse_swallowed(keys[table], table, DECISIVE | DESCRIPTIVE)
            _refuse_swallowed_lists(keys[table], table)
    for table in ("given", "steps", "let"):
        _refuse_swallowed_proof(keys.get(table), table)
    _refuse_swallowed_lists(keys.get("let"))
    name = keys.get("name", "")
    is_blank = isinstance(name, str) and not name.strip()
    return {"let": {}, **keys, "name": default_name if is_blank else name}


def _problem(make: Any, keys: dict[str, Any], shared: Mapping[str, Definition]) -> Problem:
    own = keys["let"]
    if not isinstance(own, Mapping):
        return make(**keys)  # It says what is wrong.
    replaced = [read_head(head).defined.name for head in own]
    heads = draws if isinstance(draws := _draws(keys), Mapping) else ()
    redrawn = [read_head(head, "draw").defined.name for head in heads]
    kept = {name: let for name, let in shared.items() if name not in (*replaced, *redrawn)}
    problem = make(**keys | {"let": {**kept, **own}})
    # A let that is used is meant, whatever its name.
    _refuse_swallowed([name for name in replaced if name not in problem.let], "let", DECISIVE)
    problem.heed([_assumed(each.name) for each in problem.given if _is_like_a_key(each)])
    return problem


def _draws(keys: Mapping[str, Any]) -> Any:
    if isinstance(draws := keys.get("draw", {}), Mapping):
        _refuse_swallowed(draws, "draw", KEYS["claim"])
    return draws


def _is_like_a_key(hypothesis: Statement) -> bool:
    return hypothesis.named and LIKE_A_KEY.fullmatch(plain_key(hypothesis.name)) is not None


def _assumed(name: str) -> Slip:
    problem = (
        "this is a hypothesis, and so is assumed; if it is to be proved, move it above the header "
        "of 'given', as steps, proof or show, and otherwise rename it"
    )
    return Slip(Kind.ENTRY, Place(f"given {quote(name)}"), problem, (name,))


def _refuse_swallowed_proof(entries: Any, table: str) -> None:
    """Format 1 lets an entry be named "proof", so only one laid out as a chain is refused."""
    if isinstance(entries, Mapping):
        texts = {key: body for key, body in entries.items() if isinstance(body, str)}
        chains = [key for key, body in texts.items() if looks_like_a_proof(body)]
        _refuse_swallowed(chains, table, {"proof"})


def _refuse_swallowed_lists(entries: Any, table: str = "let") -> None:
    if isinstance(entries, Mapping):
        lists = [key for key, value in entries.items() if isinstance(value, list | dict)]
        _refuse_swallowed(lists, table, DECISIVE | LISTS | {"draw"})


def _refuse_swallowed_names(top: dict[str, Any]) -> None:
    """Given as text, a key that takes names could pass for a let or a statement."""
    tables = [each for kind in KEYS for each in listed(top.get(kind)) if isinstance(each, Mapping)]

    def under(wanted: str) -> list[Any]:
        return [
            value
            for table in (top, *tables)
            for key, value in table.items()
            if plain_key(key) == wanted
        ]

    names = under("name")
    lets = {head.strip() for let in under("let") if isinstance(let, Mapping) for head in let}
    for table in ("let", "given", "steps"):
        for entries in (each for each in under(table) if isinstance(each, Mapping)):
            for key, body in entries.items():
                if plain_key(key) not in LISTS or not isinstance(body, str):
                    continue
                if table == "let":
                    is_meant = any(key.strip() in re.findall(r"\w+", each) for each in _texts(top))
                    is_a_name = body in names or re.fullmatch(A_NAME, body)
                else:
                    is_meant = body.strip() in (*lets, "True", "False") or not body.isascii()
                    is_a_name = re.fullmatch(A_NAME, body)
                if is_a_name and not is_meant:
                    _refuse_swallowed([key], table, LISTS)


def _texts(value: Any) -> Iterator[str]:
    """The texts in a part of a file, and not their keys."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | Mapping):
        for each in value.values() if isinstance(value, Mapping) else value:
            yield from _texts(each)


def _refuse_swallowed(names: Iterable[str], table: str, keys: Collection[str]) -> None:
    for name in names:
        if plain_key(name) in keys:
            raise ClaimError(
                f"the key {quote(name)} is in the wrong table: it has become an entry of "
                f"{table!r}; move it above that table's header, or rename the entry"
            )
