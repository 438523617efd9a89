"""A claim, evaluated on numbers that come from real samplers and learners."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import count, takewhile
from typing import Any

import numpy as np

from theorems.api import check
from theorems.claims import Claim
from theorems.kernel.binding import with_values
from theorems.kernel.evaluate import OnReals, Undefined, World
from theorems.kernel.formats.writing import named_formula
from theorems.kernel.reals import Interval, Undecided
from theorems.kernel.terms import (
    SIGNS,
    BoundVariable,
    Number,
    Sort,
    Term,
    symbols,
    unknowns,
)
from theorems.kernel.terms import names_in as names_in_terms
from theorems.kernel.writing_out import entry_name
from theorems.language.elaborate import Elaborator, learn_sorts
from theorems.language.errors import quote, unknown
from theorems.language.parser import parse
from theorems.language.printer import text
from theorems.language.reader import Statement
from theorems.language.sorts import Position, Sorts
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
        A number for each constant, and one number an atom for each function. An array has one
        more axis for each subscript, after that of the atoms, and gives the size of its counts.
        Naming one of the claim's lets puts a measured value in the place of its formula.
        An unknown function of numbers is a formula in ``t``, or in ``t1``, ``t2``, ..., as in a
        witness. What the claim says of all real numbers is then proved or refuted, not sampled.

    Raises
    ------
    ValueError
        If a hypothesis fails, or a name is missing or is not the claim's.
    """

    def __init__(self, claim: Claim, weights: Sequence[Any], /, **named: Any) -> None:
        written = [s.written for s in claim.statements] + [d.body for d in claim.let.values()]
        known = {name for term in written for name in names_in(term)} | set(claim.let)
        known |= set(symbols(claim.conjecture.terms)[0])  # A count need not be written.
        if strangers := sorted(named.keys() - known):
            raise ValueError(f"{claim.name}: {unknown('name', strangers[0], known)}")
        self._claim = claim.revised(let={n: d for n, d in claim.let.items() if n not in named})
        self._world = _world(weights, named, claim)
        for hypothesis in claim.given:
            if failure := self._failure(hypothesis):
                raise ValueError(f"this is not a case of {claim.name}: the hypothesis {failure}")

    def value(self, formula: str) -> Any:
        """The value of a let such as ``"reg"`` or ``"eta_bar(x)"``, or of any other number.

        It is an array of Fractions with an axis for each free instance and then for each free
        class, or a Fraction if there is none.
        """
        claim, written = self._claim, parse(formula, "formula")
        others = [(each.written, Sort.CONDITION) for each in (*claim.steps, claim.show)]
        given = [each.written for each in claim.given]
        sorts = learn_sorts(claim.let, given, [*others, (written, None)], claim.sorts.functions)
        term = self._checked(claim.revised(sorts=sorts).expand(written))
        # The classes' axes go in the order in which the formula names them.
        names = [each.name for each in term.classes]
        order = [name for name in dict.fromkeys([*names_in(written), *names]) if name in names]
        axes = [*range(len(term.instances)), *(len(term.instances) + names.index(n) for n in order)]
        return np.transpose(self._table(term), axes) if names else self._table(term)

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
        return self._checked(self._claim.expand(written, Sort.CONDITION))

    def _checked(self, term: Term) -> Term:
        constants, functions = symbols([term])
        fixed, varying = (
            {key.partition("[")[0] for key in keys}
            for keys in (self._world.constants, self._world.values[0])
        )
        missing = [name for name in constants if name not in fixed]
        missing += [f"{name}(x)" for name in functions if name not in varying]
        missing += [
            f"{name}(t)" for name in unknowns([term]).keys() - self._world.on_reals.functions.keys()
        ]
        if missing:
            raise ValueError(
                f"{self._claim.name} needs {', '.join(missing)}; pass a number for a constant, "
                "one number an atom for a function, and a formula for a function of numbers"
            )
        return term

    def _table(self, term: Term) -> Any:
        cells = np.array([value for _, value in self._everywhere(term)], dtype=object)
        classes = [len(self._world.classes(each.count)) for each in term.classes]
        return cells.reshape([len(self._world.weights)] * len(term.instances) + classes)[()]

    def _everywhere(self, term: Term) -> Iterator[tuple[dict[str, int], Any]]:
        for at in self._world.placements(term):
            try:
                value = self._world.value(term, at)
            except Undefined as error:
                raise ValueError(
                    f"{self._claim.name}: {quote(text(error.term))} has no value in this case"
                ) from None
            except Undecided as why:
                raise ValueError(f"{self._claim.name}: in this case, {why}") from None
            yield at, value.low if isinstance(value, Interval) else value

    def _failure(self, statement: Statement) -> str | None:
        term = self._expanded(statement.written)
        for at, holds in self._everywhere(term):
            if not holds:
                places = ", ".join(
                    f"{name} at atom {value}" if name in term.instances else f"{name} = {value}"
                    for name, value in at.items()
                )
                return f"{statement.name!r} fails" + (f" with {places}" if places else "")
        return None


class _ProvingWorld(World):
    """Asks the engine whether a statement about all real numbers holds."""

    def truth_of(self, statement: Term) -> bool | None:
        return _truth(statement)


@lru_cache(maxsize=256)
def _truth(statement: Term) -> bool | None:
    return {"proved": True, "refuted": False}.get(check(Claim(show=text(statement))).verdict)


def _formula(name: str, arity: int, written: Any) -> Term:
    head, _ = named_formula(name, arity, Number(0))
    usage = f"{name} must be text for {text(head)}, got {quote(written)}; use no other name"
    if not isinstance(written, str):
        raise ValueError(usage)
    term = Elaborator({}, Sorts()).term(parse(written, name), Sort.NUMBER)
    if not names_in_terms([term]) <= names_in_terms(head.operands):
        raise ValueError(usage)
    places = (BoundVariable(index, Sort.NUMBER) for index in range(arity))
    return with_values(term, dict(zip(reversed(head.operands), places, strict=True)))


def _world(weights: Sequence[Any], named: dict[str, Any], claim: Claim) -> World:
    shares = _fractions(weights, "weights")
    if shares.ndim != 1 or not shares.any() or min(shares) < 0:
        raise ValueError(f"weights must be non-negative and not all 0, got {quote(weights)}")
    arities = unknowns(claim.conjecture.terms)
    formulas = {
        name: _formula(name, n, named[name]) for name, n in arities.items() if name in named
    }
    arrays = {name: _fractions(each, name) for name, each in named.items() if name not in arities}
    fixed = claim.sorts.fixed.items()
    constants = {text(name): size.value for name, size in fixed if isinstance(size, Number)}
    values: list[dict[str, Any]] = [{} for _ in shares]
    for name, array in sorted(arrays.items(), key=lambda item: item[1].ndim):
        sizes = _sizes(claim, name, array, constants)
        if array.shape not in (sizes, (*shares.shape, *sizes)):
            each = f"an array of shape {sizes}" if sizes else "a number"
            raise ValueError(
                f"{name} has shape {array.shape}; pass {each}, or one for each of the "
                f"{len(shares)} atoms"
            )
        if array.shape == sizes:
            constants |= _by_entry(name, array)
        else:
            for atom, entries in zip(values, array, strict=True):
                atom |= _by_entry(name, entries)
    return _ProvingWorld(constants, list(shares / shares.sum()), values, OnReals(formulas))


def _by_entry(name: str, array: Any) -> dict[str, Any]:
    return {entry_name(name, at) if at else name: entry for at, entry in np.ndenumerate(array)}


def _sizes(claim: Claim, name: str, array: Any, constants: dict[str, Any]) -> tuple[int, ...]:
    """The counts of the name's subscripts. One that is not known yet is taken from the array."""
    positions = takewhile(claim.sorts.counts.__contains__, (Position(name, i) for i in count()))
    counts = [claim.sorts.counts[position] for position in positions]
    for among, size in zip(reversed(counts), reversed(array.shape), strict=False):
        if not isinstance(among, Number):
            constants.setdefault(text(among), Fraction(size))
    return tuple(
        int(each.value if isinstance(each, Number) else constants.get(text(each), 1))
        for each in counts
    )


def _fractions(values: Any, name: str) -> Any:
    array = np.asarray(values, dtype=object)
    # A NumPy integer inside a Fraction would overflow silently.
    cells = (cell.item() if isinstance(cell, np.generic) else cell for cell in array.flat)
    try:
        return np.array([Fraction(cell) for cell in cells], dtype=object).reshape(array.shape)
    except (TypeError, ValueError, OverflowError):
        raise ValueError(f"{name} must hold finite numbers, got {quote(values)}") from None
