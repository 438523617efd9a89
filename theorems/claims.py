"""``Claim``, and loading claims and bounds from a file."""

import os
from collections.abc import Iterable
from typing import TypeVar

from theorems.language.claim import Bound, PlainClaim, Problem
from theorems.language.errors import ClaimError
from theorems.language.files import read_file
from theorems.report.html import as_html
from theorems.report.statement import statement_lines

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
    functions
        The names of unknown functions of numbers, such as ``["phi"]``.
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

    def _repr_html_(self) -> str:
        return as_html(statement_lines(self))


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
