"""``Claim``, the catalogue of them, and loading claims and bounds from a file."""

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from theorems.language.claim import Bound, PlainClaim, Problem
from theorems.language.errors import ClaimError, unknown
from theorems.language.files import read_file
from theorems.report.html import as_html
from theorems.report.statement import statement_lines

if TYPE_CHECKING:
    from theorems.statements.entries import Entry

T = TypeVar("T", bound=Problem)


class Claim(PlainClaim):
    """For all constants, functions and distributions, ``given`` implies ``show``.

    Each formula is text in the claim language or a SymPy expression.

    Parameters
    ----------
    show
        The conclusion.
    given
        The hypotheses: one formula, a list, or a dict of named ones.
    steps
        Intermediate statements, in the same forms. Each is proved in turn and then available.
    proof
        A written proof, as text: chains of comparisons, each line with its reasons. Every line is
        checked, and one that does not follow from its reasons is reported.
    let
        Definitions, such as ``{"k": "1 - 2*rho", "shrink(e)": "k*e + rho"}``.
    draw
        Random labels that come with each instance, such as
        ``{"y(x)": "1 if chance(eta(x)) else -1"}``.
    functions
        The names of unknown functions that take a number, such as ``["phi"]``.
    instances
        Names other than ``x``, ``x2`` and ``x'`` that stand for any instance, such as ``["z"]``.
    fix
        Names that stand for one particular instance or class, the same in every statement.
    uses
        Lemmas: each a ``Claim``, a name in the catalogue, or a dict such as
        ``{"claim": jensen, "f(x)": "eta(x)"}`` that also replaces some of its names.
    name, title, source, comment
        Text for readers. It has no effect on the verdict.
    expect
        The verdict that counts as success.
    solve_for, in_terms_of
        For ``when``: the constant on which a condition is sought, and up to two others that the
        condition may mention. They have no effect on the verdict.

    Raises
    ------
    ValueError
        If a formula cannot be read. The message gives its place and the remedy.
    """

    @staticmethod
    def known_lemmas() -> Mapping[str, "Claim"]:
        return catalogue

    def _repr_html_(self) -> str:
        return as_html(statement_lines(self))


class CatalogueClaim(Claim):
    """A claim, with what the errata need to know of it."""

    true_form: str  # For one that is false as printed: the name of the entry that mends it.
    is_reconstructed: bool  # Whether it fills a gap in our copy of the paper.

    def __init__(self, *, true_form: str = "", is_reconstructed: bool = False, **rest: Any) -> None:
        super().__init__(**rest)
        vars(self).update(true_form=true_form, is_reconstructed=is_reconstructed)


class UnknownStatement(KeyError, ValueError):
    def __str__(self) -> str:
        return str(self.args[0])


class Catalogue(Mapping[str, Claim]):
    """The claims by name. Their entries need SymPy, so they are loaded when one is asked for."""

    def __init__(self) -> None:
        self._claims: dict[Entry, CatalogueClaim] = {}

    @property
    def _entries(self) -> Mapping[str, "Entry"]:
        from theorems.statements import ENTRIES

        return ENTRIES

    def __getitem__(self, name: str) -> Claim:
        from theorems.statements import not_checked

        if name in self._entries:
            return self.claim_of(self._entries[name])
        if name in not_checked:
            raise UnknownStatement(f"{name} is not checked. {not_checked[name].reason}")
        raise UnknownStatement(unknown("statement", name, [*self._entries, *not_checked]))

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def claim_of(self, entry: "Entry") -> CatalogueClaim:
        """The entry need not be listed yet."""
        if entry not in self._claims:
            uses = self._with_claims(entry.uses)
            self._claims[entry] = CatalogueClaim(name=entry.name, uses=uses, **entry.rest)
        return self._claims[entry]

    def _with_claims(self, uses: Any) -> Any:
        if isinstance(uses, dict):
            return uses | {"claim": self._with_claims(uses["claim"])}
        if isinstance(uses, list | tuple):
            return [self._with_claims(use) for use in uses]
        return self.claim_of(uses)


catalogue = Catalogue()


def load(path: str | os.PathLike[str]) -> list[Claim]:
    """The claims of a claim file, in order. Its ``[[bound]]`` tables are skipped.

    Raises
    ------
    ValueError
        If the file cannot be read, or holds no claim. The message gives the place.
    """
    return load_all(Claim, [path], path)


def load_bounds(path: str | os.PathLike[str]) -> list[Bound]:
    """The bounds of a claim file, in order. Its ``[[claim]]`` tables are skipped."""
    return load_all(Bound, [path], path)


def load_all(kind: type[T], paths: Iterable[str | os.PathLike[str]], named: object) -> list[T]:
    """The claims or the bounds of some files, which are ``named`` if they have none."""
    found = [each for path in paths for each in read_file(path, Claim) if isinstance(each, kind)]
    if not found:
        table = "[[bound]] table with 'maximize' or 'minimize'"
        missing = (
            f"bound; add a {table}"
            if kind is Bound
            else "claim; add a [[claim]] table with a 'show'"
        )
        raise ClaimError(f"{named}: no {missing}")
    return found
