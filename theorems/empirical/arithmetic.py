"""The two ways to evaluate a term on a case: exactly, and in floats."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from theorems.empirical.case_data import Array, CaseData, as_typed
from theorems.engine.numeric.rows import Rows
from theorems.engine.refute.sizes import joined_by_and
from theorems.kernel.definedness import defined
from theorems.kernel.evaluate import At, OnReals, Undefined, World
from theorems.kernel.reals import Interval, Undecided
from theorems.kernel.terms import Term, symbols
from theorems.kernel.writing_out import entry_name
from theorems.language.errors import quote
from theorems.language.exact import ExactWorld, just_below
from theorems.language.printer import text

# Whether a statement about the real numbers alone holds, or None if that is not known.
Truth = Callable[[Term], bool | None]


class _IntervalWorld(World):
    truth: Truth

    def truth_of(self, statement: Term) -> bool | None:
        return self.truth(statement)


class _AlgebraicWorld(_IntervalWorld, ExactWorld):
    pass


class Exactly:
    """Each method raises Undecided, with the reason, where it has no answer."""

    def __init__(self, data: CaseData, truth: Truth) -> None:
        values: list[dict[str, Fraction]] = [{} for _ in data.weights]
        for name, array in data.functions.items():
            for atom, entries in zip(values, array, strict=True):
                atom |= by_entry({name: entries})
        weights = list(data.weights / data.weights.sum())
        parts = (by_entry(data.constants), weights, values, OnReals(data.formulas))
        self._world, self._algebra = _IntervalWorld(*parts), _AlgebraicWorld(*parts)
        self._world.truth = self._algebra.truth = truth

    def table(self, term: Term) -> Array:
        world = self._world
        cells = np.array([self.value(term, at) for at in world.placements(term)], dtype=object)
        classes = [len(world.classes(each.count)) for each in term.classes]
        return cells.reshape([len(world.weights)] * len(term.instances) + classes)

    def value(self, term: Term, at: At) -> Any:
        try:
            with suppress(Undecided):
                value = self._world.value(term, at)
                return value.low if isinstance(value, Interval) else value
            # Only a tie between irrational numbers needs algebra, which is slow.
            value = self._algebra.value(term, at)
        except Undefined as error:
            raise Undecided(f"{quote(text(error.term))} has no value") from None
        return value if isinstance(value, bool) else just_below(value)

    def first_failure(self, statement: Term) -> At | None:
        places = self._world.placements(statement)
        return next((at for at in places if not self.value(statement, at)), None)


class InFloats:
    """Offers what `Exactly` does."""

    def __init__(self, data: CaseData, truth: Truth) -> None:
        shares = data.weights / data.weights.max()  # The sum of huge weights would overflow.
        arrays = {**data.constants, **data.functions}
        over_the_reals = partial(_over_the_reals, data, truth)
        self._rows = Rows(shares, arrays, data.formulas, data.rounding, over_the_reals)

    def table(self, term: Term) -> Array:
        table = self._rows.table(term)
        if not np.isfinite(table).all():
            raise self._why_no_value(term)
        return table

    def value(self, term: Term, at: At) -> float:
        return self._rows.value(term, at)

    def first_failure(self, statement: Term) -> At | None:
        at = self._rows.first_failure(statement)
        if at is not None and np.isnan(self.value(statement, at)):
            raise self._why_no_value(statement)
        return at

    def _why_no_value(self, term: Term) -> Undecided:
        for need in joined_by_and(defined(term)):
            at = self._rows.first_failure(need)
            if at is not None and self.value(need, at) == 0:
                atoms = " and ".join(f"atom {at[name]}" for name in need.instances)
                place = f" at {atoms}" if atoms else ""
                return Undecided(f"a term has no value, as {quote(text(need))} fails{place}")
        return Undecided("a number is too large for floats; scale it down, or pass Fractions")


def _over_the_reals(data: CaseData, truth: Truth, statement: Term) -> bool:
    """It is proved for the constants as they were typed, and so cannot involve the atoms."""
    if statement.reach or statement.classes or statement.instances or symbols([statement])[1]:
        raise Undecided(
            "a statement about all real numbers depends on an instance or a class, which floats "
            "cannot settle; pass a few atoms, as Fractions"
        )
    constants = {name: as_typed(array, name) for name, array in data.constants.items()}
    one_atom = np.array([Fraction(1)], dtype=object)
    exact = replace(data, exact=True, weights=one_atom, constants=constants, functions={})
    return bool(Exactly(exact, truth).value(statement, {}))


def by_entry(arrays: Mapping[str, Any]) -> dict[str, Fraction]:
    """Each number, under a name such as ``T[0,1]``."""
    return {
        entry_name(name, at) if at else name: entry
        for name, array in arrays.items()
        for at, entry in np.ndenumerate(array)
    }
