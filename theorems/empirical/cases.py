"""A claim, evaluated on numbers that come from real samplers and learners."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from theorems.claims import Claim
from theorems.kernel.evaluate import Undefined, World
from theorems.kernel.reals import Interval
from theorems.kernel.terms import SIGNS, Term, symbols
from theorems.language.errors import quote, unknown
from theorems.language.parser import parse
from theorems.language.printer import text
from theorems.language.reader import Statement
from theorems.language.syntax import Syntax, names_in


class Case:
    """One finite distribution that satisfies a claim's hypotheses.

    A float counts as the rational it is. Results are exact Fractions; an irrational one is
    rounded to about 50 digits.

    Parameters
    ----------
    claim
    weights
        One non-negative number an atom. They are scaled to sum to 1.
    **named
        A number for each constant, and one number an atom for each function. Naming one of the
        claim's lets puts a measured value in the place of its formula.

    Raises
    ------
    ValueError
        If a hypothesis fails, or a name is missing or is not the claim's.
    """

    def __init__(self, claim: Claim, weights: Sequence[Any], /, **named: Any) -> None:
        written = [s.written for s in claim.statements] + [d.body for d in claim.let.values()]
        known = {name for term in written for name in names_in(term)} | set(claim.let)
        if strangers := sorted(named.keys() - known):
            raise ValueError(f"{claim.name}: {unknown('name', strangers[0], known)}")
        self._claim = claim.revised(let={n: d for n, d in claim.let.items() if n not in named})
        self._world = _world(weights, named)
        for hypothesis in claim.given:
            if failure := self._failure(hypothesis):
                raise ValueError(f"this is not a case of {claim.name}: the hypothesis {failure}")

    def value(self, formula: str) -> Any:
        """The value of a let such as ``"reg"`` or ``"eta_bar(x)"``, or of any other number.

        It is an array of Fractions with an axis for each free instance, or a Fraction if none.
        """
        return self._table(self._expanded(parse(formula, "formula")))

    def sides(self) -> tuple[Any, Any]:
        """The `value` of the left and of the right side of the conclusion."""
        show = self._expanded(self._claim.show.written)
        if show.op not in SIGNS:
            raise ValueError(
                f"the conclusion of {self._claim.name} is not one comparison; use assert_holds"
            )
        left, right = show.operands
        return self._table(left), self._table(right)

    def assert_holds(self) -> None:
        """Assert the conclusion, exactly, wherever its instances stand."""
        if failure := self._failure(self._claim.show):
            raise AssertionError(f"{self._claim.name}: the conclusion {failure}")

    def assert_agrees(self, formula: str, computed: Any, *, tolerance: float = 0) -> None:
        """Assert that ``computed`` has the formula's shape, and its `value` to ``tolerance``."""
        stated, found = np.asarray(self.value(formula)), _fractions(computed, "computed")
        if stated.shape != found.shape or np.max(abs(stated - found)) > tolerance:
            raise AssertionError(
                f"{self._claim.name}: {formula} is {stated.astype(float)}, but "
                f"{found.astype(float)} was computed (tolerance {tolerance:g})"
            )

    def _expanded(self, written: Syntax) -> Term:
        term = self._claim.expand(written)
        constants, functions = symbols([term])
        missing = [name for name in constants if name not in self._world.constants]
        missing += [f"{name}(x)" for name in functions if name not in self._world.values[0]]
        if missing:
            raise ValueError(
                f"{self._claim.name} needs {', '.join(missing)}; pass a number for a constant, "
                "and one number an atom for a function"
            )
        return term

    def _table(self, term: Term) -> Any:
        cells = np.array([value for _, value in self._everywhere(term)], dtype=object)
        return cells.reshape([len(self._world.weights)] * len(term.instances))[()]

    def _everywhere(self, term: Term) -> Iterator[tuple[dict[str, int], Any]]:
        for at in self._world.placements(term):
            try:
                value = self._world.value(term, at)
            except Undefined as error:
                raise ValueError(
                    f"{self._claim.name}: {quote(text(error.term))} has no value in this case"
                ) from None
            yield at, value.low if isinstance(value, Interval) else value

    def _failure(self, statement: Statement) -> str | None:
        for at, holds in self._everywhere(self._expanded(statement.written)):
            if not holds:
                places = ", ".join(f"{name} at atom {atom}" for name, atom in at.items())
                return f"{statement.name!r} fails" + (f" with {places}" if places else "")
        return None


def _world(weights: Sequence[Any], named: dict[str, Any]) -> World:
    shares = _fractions(weights, "weights")
    if shares.ndim != 1 or not shares.any() or min(shares) < 0:
        raise ValueError(f"weights must be non-negative and not all 0, got {quote(weights)}")
    arrays = {name: _fractions(value, name) for name, value in named.items()}
    for name, array in arrays.items():
        if array.shape not in ((), shares.shape):
            raise ValueError(
                f"{name} has shape {array.shape}; pass a number, or one for each of the "
                f"{len(shares)} atoms"
            )
    return World(
        {name: array[()] for name, array in arrays.items() if not array.ndim},
        list(shares / shares.sum()),
        [{name: a[atom] for name, a in arrays.items() if a.ndim} for atom in range(len(shares))],
    )


def _fractions(values: Any, name: str) -> Any:
    array = np.asarray(values, dtype=object)
    # A NumPy integer inside a Fraction would overflow silently.
    cells = (cell.item() if isinstance(cell, np.generic) else cell for cell in array.flat)
    try:
        return np.array([Fraction(cell) for cell in cells], dtype=object).reshape(array.shape)
    except (TypeError, ValueError, OverflowError):
        raise ValueError(f"{name} must hold finite numbers, got {quote(values)}") from None
