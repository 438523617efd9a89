"""The two ways to evaluate a term on a case: exactly, and in floats."""

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cache, cached_property, partial
from itertools import product
from math import prod
from typing import Any, NamedTuple, TypeVar

import numpy as np

from theorems.empirical.case_data import Array, CaseData, as_typed, floats
from theorems.empirical.rounding import RoundedRows
from theorems.engine.numeric.rows import axes_in
from theorems.kernel.binding import free_variables
from theorems.kernel.definedness import defined
from theorems.kernel.evaluate import MOST_PLACEMENTS, At, OnReals, Undefined, Value, World
from theorems.kernel.logic import joined_by_and
from theorems.kernel.reals import Interval, Undecided
from theorems.kernel.terms import Average, Binder, Sort, Term
from theorems.kernel.writing_out import entry_name
from theorems.language.errors import quote
from theorems.language.exact import ExactWorld, just_below
from theorems.language.printer import text
from theorems.language.shapes import has_formula, is_quantifier

MOST_WORK_ON_TIES = 10_000  # In comparisons, for one statement in floats.
WORK_OF_AN_ATOM = 10  # In an average, whose exact sum gets longer with each.
# Whether a statement about the real numbers alone holds, or None if that is not known.
Truth = Callable[[Term], bool | None]
R = TypeVar("R", bound=RoundedRows)


class Failure(NamedTuple):
    at: At
    caveat: str = ""  # The end of the message, if rounding could not be ruled out.
    reason: str = ""  # For a statement about samples, in the place of its two sides.


class _IntervalWorld(World):
    truth: Truth

    def truth_of(self, statement: Term) -> bool | None:
        return self.truth(statement)

    @cached_property
    def _known(self) -> dict[tuple[object, ...], Value]:
        return {}

    def _average(self, average: Average, at: At, bound: tuple[Value, ...]) -> Value:
        """One at a fixed instance or class is worked out once, as a closed one is."""
        return self._once(super()._average, average, at, bound)

    def _over_samples(self, term: Binder, at: At, bound: tuple[Value, ...]) -> Value:
        return self._once(super()._over_samples, term, at, bound)

    def _once(
        self, of: Callable[..., Value], term: Term, at: At, bound: tuple[Value, ...]
    ) -> Value:
        if term.reach:
            return of(term, at, bound)
        key = (term, *(at[each.name] for each in free_variables(term)))
        if key not in self._known:
            self._known[key] = of(term, at, bound)
        return self._known[key]


class _AlgebraicWorld(_IntervalWorld, ExactWorld):
    pass


class _TieWorld(_IntervalWorld):
    """Gives up, by Undecided, once its averages and quantifiers have visited too many atoms."""

    work_left = MOST_WORK_ON_TIES

    def spend(self, work: int) -> None:
        self.work_left -= work
        if self.work_left < 0:
            raise Undecided("that would take too long")

    def atom_tuples(self, length: int) -> Iterator[tuple[int, ...]]:
        self.spend(WORK_OF_AN_ATOM * len(self.weights) ** length)
        return super().atom_tuples(length)


class _AlgebraicTieWorld(_TieWorld, ExactWorld):
    pass


class _OnDemand(Sequence[Any]):
    """An item for each atom, made when it is first asked for."""

    def __init__(self, atoms: int, make: Callable[[int], Any]) -> None:
        self._atoms, self._make = range(atoms), cache(make)

    def __len__(self) -> int:
        return len(self._atoms)

    def __getitem__(self, atom: Any) -> Any:
        return self._make(self._atoms[int(atom)])


class Exactly:
    """Each method raises Undecided, with the reason, where it has no answer."""

    def __init__(self, data: CaseData, truth: Truth, on_reals: OnReals | None = None) -> None:
        values: list[dict[str, Fraction]] = [{} for _ in data.weights]
        for name, array in data.functions.items():
            for atom, entries in zip(values, array, strict=True):
                atom |= by_entry({name: entries})
        weights = list(data.weights / data.weights.sum())
        parts = (by_entry(data.constants), weights, values, on_reals or data.on_reals)
        self._world, self._algebra = _IntervalWorld(*parts), _AlgebraicWorld(*parts)
        self._world.truth = self._algebra.truth = truth
        self._places = data.places

    def table(self, term: Term) -> Array:
        cells = np.array([self.value(term, at) for at in self._placements(term)], dtype=object)
        return cells.reshape([len(each) for each in self._ranges(term).values()])

    def _ranges(self, term: Term) -> dict[str, range]:
        world, axes = self._world, axes_in(term, self._places).items()
        atoms = range(len(world.weights))
        return {name: world.classes(count) if count else atoms for name, count in axes}

    def _placements(self, term: Term) -> Iterator[At]:
        ranges = self._ranges(term)
        instances = len(ranges.keys() & term.instances)
        if len(self._world.weights) ** max(instances, _draws(term, self._places)) > MOST_PLACEMENTS:
            raise Undecided(f"there are over {MOST_PLACEMENTS:,} ways to place the instances")
        if prod(len(ranges.get(each.name, [0])) for each in term.classes) > MOST_PLACEMENTS:
            raise Undecided(f"there are over {MOST_PLACEMENTS:,} ways to choose the classes")
        for chosen in product(*ranges.values()):
            yield {**self._places, **dict(zip(ranges, chosen, strict=True))}

    def value(self, term: Term, at: At) -> Any:
        return _exact_value(self._world, self._algebra, term, at)

    def first_failure(self, statement: Term) -> Failure | None:
        places = self._placements(statement)
        return next((Failure(at) for at in places if not self.value(statement, at)), None)


def _draws(term: Term, fixed: Container[str]) -> int:
    """The most instances that one of its averages depends on, bound or left free."""

    @cache
    def most(part: Term, around: int) -> int:
        if not isinstance(part, Average):
            return max((most(each, around) for each in part.operands), default=0)
        free = around if part.reach else sum(name not in fixed for name in part.instances)
        return max(free + part.draws, most(part.body, free + part.draws))

    return most(term, 0)


def _exact_value(
    intervals: World, algebra: World, term: Term, at: At, bound: tuple[Fraction, ...] = ()
) -> Any:
    try:
        with suppress(Undecided):
            value = intervals.value(term, at, bound)
            return value.low if isinstance(value, Interval) else value
        # Only a tie between irrational numbers needs algebra, which is slow.
        value = algebra.value(term, at, bound)
    except Undefined as error:
        raise Undecided(f"{quote(text(error.term))} has no value") from None
    return value if isinstance(value, bool) else just_below(value)


class _ExactTies:
    """Decides comparisons at a few places of a case in floats, for its numbers as typed."""

    def __init__(self, data: CaseData, truth: Truth) -> None:
        self._data, self._truth = data, truth
        self.caveat = ""

    def holds(self, comparison: Term, at: At, bound: tuple[int, ...]) -> bool:
        intervals, algebra = self._worlds
        try:
            intervals.spend(1)
            at = {**self._data.places, **at}
            return _exact_value(intervals, algebra, comparison, at, tuple(map(Fraction, bound)))
        except Undecided as why:
            self.caveat = f"; this may be rounding, and was not settled exactly, as {why}"
            raise

    @cached_property
    def _worlds(self) -> tuple[_TieWorld, _TieWorld]:
        data, atoms = self._data, len(self._data.weights)

        @cache
        def chances() -> Array:
            weights = as_typed(data.weights, "weights")
            return weights / weights.sum()

        def values(atom: int) -> dict[str, Fraction]:
            return by_entry({f: as_typed(array[atom], f) for f, array in data.functions.items()})

        parts = (
            by_entry({name: as_typed(array, name) for name, array in data.constants.items()}),
            _OnDemand(atoms, lambda atom: chances()[atom]),
            _OnDemand(atoms, values),
            data.on_reals,
        )
        intervals, algebra = _TieWorld(*parts), _AlgebraicTieWorld(*parts)
        intervals.truth = algebra.truth = self._truth
        return intervals, algebra


class InFloats:
    """Offers what `Exactly` does."""

    def __init__(self, data: CaseData, truth: Truth) -> None:
        self._data, self._truth = data, truth
        self._rows = rows_of(RoundedRows, data, truth)

    def table(self, term: Term) -> Array:
        table = self._rows.table(term)
        if not np.isfinite(table).all():
            raise self._why_no_value(term)
        return table

    def value(self, term: Term, at: At) -> float:
        return self._rows.value(term, at)

    def first_failure(self, statement: Term) -> Failure | None:
        failure = self._failure(statement)
        if failure and np.isnan(self.value(statement, failure.at)):
            raise self._why_no_value(statement)
        return failure

    def _failure(self, statement: Term) -> Failure | None:
        ties = _ExactTies(self._data, self._truth)
        at = self._rows.failure(statement, ties.holds)
        return None if at is None else Failure({**self._data.places, **at}, ties.caveat)

    def _why_no_value(self, term: Term) -> Undecided:
        for need in joined_by_and(defined(term)):
            if (failure := self._failure(need)) and self.value(need, failure.at) == 0:
                atoms = " and ".join(f"atom {failure.at[name]}" for name in need.instances)
                place = f" at {atoms}" if atoms else ""
                return Undecided(f"a term has no value, as {quote(text(need))} fails{place}")
        return Undecided(
            "a number is too small or too large for floats; scale it, or pass Fractions"
        )


def rows_of(kind: type[R], data: CaseData, truth: Truth, **more: Any) -> R:
    """The data in floats, even if they are exact."""
    shares = data.weights / data.weights.max()  # The sum of huge weights would overflow.
    arrays = {**data.constants, **data.functions, **data.tables}
    if data.exact:
        shares = floats(shares, "weights")
        arrays = {f: each if f in data.choices else floats(each, f) for f, each in arrays.items()}
    return kind(
        shares,
        arrays,
        data.formulas,
        partial(_over_the_reals, data, truth),
        data.places,
        data.choices,
        precisions=data.precisions,
        weight_precision=data.weight_precision,
        **more,
    )


def _over_the_reals(data: CaseData, truth: Truth, statement: Term) -> bool:
    """It is proved for the constants as they were typed, and so involves no atom but fixed ones."""
    if (
        statement.reach
        or axes_in(statement, data.places)
        or any(map(_binds_atoms, statement.parts))
        or any(has_formula(part) and part.at for part in statement.parts)
    ):
        raise Undecided(
            "a statement about all real numbers depends on an instance or a class, which floats "
            "cannot settle; pass a few atoms, as Fractions"
        )
    constants = {name: as_typed(array, name) for name, array in data.constants.items()}
    atoms = [data.places[name] for name in statement.instances] or [0]
    functions = {name: as_typed(array[atoms], name) for name, array in data.functions.items()}
    weights = np.full(len(atoms), Fraction(1), dtype=object)
    exact = replace(data, exact=True, weights=weights, constants=constants, functions=functions)
    at = {**data.places, **{name: atom for atom, name in enumerate(statement.instances)}}
    return bool(Exactly(exact, truth).value(statement, at))


def _binds_atoms(term: Term) -> bool:
    binds_one = is_quantifier(term) and term.ranges_over is Sort.INSTANCE
    return binds_one or isinstance(term, Average)


def by_entry(arrays: Mapping[str, Any]) -> dict[str, Fraction]:
    """Each number, under a name such as ``T[0,1]``."""
    return {
        entry_name(name, at) if at else name: entry
        for name, array in arrays.items()
        for at, entry in np.ndenumerate(array)
    }
