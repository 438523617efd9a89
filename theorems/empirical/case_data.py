"""Reads the arrays and formulas that a user passes for a claim's names."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import count, takewhile
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from theorems.claims import Claim
from theorems.empirical.axis_labels import Axis, axes_of
from theorems.empirical.case_names import names_of, require_effective
from theorems.empirical.case_places import aligned_at, read_place
from theorems.empirical.case_tables import Formulas, counts_of_axes, numbered, with_shape
from theorems.kernel.binding import applied, with_values
from theorems.kernel.evaluate import MOST_PLACEMENTS, OnReals
from theorems.kernel.names import names_in
from theorems.kernel.terms import BoundVariable, Number, Sort, Term, Variable
from theorems.language.elaborate import Elaborator
from theorems.language.errors import quote
from theorems.language.formulas import named_formula, parameters
from theorems.language.parser import parse
from theorems.language.printer import text
from theorems.language.sorts import Position, Sorts

Array = NDArray[Any]
MOST_EXACT_ATOMS = 100_000
LARGEST_TYPED_DENOMINATOR = 10_000
WEIGHTS = "the weights"  # Their name among the arrays. No claim can have it.


class Precision(NamedTuple):
    """How far a float may be from the number that it stands for."""

    relative: float  # As a share of its own size.
    dust: float  # An entry below this share of the largest in its matrix or row may stand for 0.
    smallest: float  # The least positive number of its type.


# By the bytes of a float. Each allows for some arithmetic in that type before it was passed.
PRECISIONS = {
    2: Precision(3e-3, 1e-3, 2.0**-24),
    4: Precision(1e-5, 1e-6, 2.0**-149),
    8: Precision(1e-10, 1e-13, 0),
}


@dataclass(frozen=True)
class CaseData:
    """Every array holds Fractions if it is ``exact``, and otherwise float64."""

    exact: bool
    weights: Array  # As they were passed.
    constants: Mapping[str, Array]  # With the counts.
    functions: Mapping[str, Array]  # The first axis is that of the atoms.
    formulas: Mapping[str, Term]
    whole: frozenset[str]  # The names of counts and classifiers.
    precisions: Mapping[str, Precision]  # Of the constants and functions, as they were passed.
    weight_precision: Precision
    axes: Sequence[Axis]  # With their labels in the order that the arrays now have.
    places: Mapping[str, int]  # The atom or the class of each fixed instance or class.
    tables: Mapping[str, Array]  # Numbers, or else positions among that function's ``choices``.
    choices: Mapping[str, Sequence[Term]]

    @property
    def on_reals(self) -> OnReals:
        return OnReals(Formulas(self.formulas, self.tables, self.choices, as_typed))


def read_data(claim: Claim, weights: Any, named: Mapping[str, Any]) -> CaseData:
    """Raises ValueError unless each name is the claim's, and has numbers in the right shape."""
    require_effective(claim, named)
    formulas = read_formulas(claim, named)
    passed = {name: _array(each, name) for name, each in numbers_in(claim, named).items()}
    shares, tables = _array(weights, "weights"), names_of(claim).tables
    of_formulas = (name for name in named if Sort.NUMBER in tables.get(name, ()))
    choices, positions = _read_choices({name: named[name] for name in of_formulas}, tables)
    every = [shares, *passed.values()]
    has_float_array = any(each.ndim and _has_float(each) for each in every)
    exact = any(map(_has_fraction, every)) or not has_float_array
    if shares.ndim != 1 or not len(shares):
        raise ValueError(
            f"weights must hold one number an atom, got {quote(weights)}; "
            "pass np.ones(n) for n rows of equal weight"
        )
    if exact and len(shares) > MOST_EXACT_ATOMS:
        raise ValueError(
            f"{len(shares):,} atoms are too many for exact arithmetic, which takes up to "
            f"{MOST_EXACT_ATOMS:,}; pass the weights as floats, and no Fraction"
        )
    convert = as_typed if exact else floats
    weight_precision, shares = _precision(shares), convert(shares, "weights")
    if shares.min() < 0 or shares.max() == 0:
        raise ValueError(f"weights must be non-negative and not all 0, got {quote(weights)}")

    arrays = {name: convert(each, name) for name, each in passed.items()} | positions
    counts = read_counts(claim, arrays)
    plain = [name for name in arrays if name not in tables]
    of_atoms = [name for name in plain if _is_of_atoms(claim, name, arrays[name], counts, shares)]
    for name in filter(tables.__contains__, list(arrays)):
        shape = table_shape(claim, name, counts, len(shares))
        arrays[name] = with_shape(name, tables[name], arrays[name], shape)
    classifiers = names_of(claim).classifiers
    axes = axes_of(WEIGHTS, weights, shares, [None]) + read_axes(claim, named, arrays)
    axes += [Axis(f"the classes that {name} gives", among) for name, among in classifiers.items()]
    points, places = names_of(claim).points, read_places(claim, named, counts, len(shares))
    at = {points[name]: place for name, place in places.items()}
    arrays, axes = aligned_at(at, {WEIGHTS: shares, **arrays}, axes)
    shares = arrays.pop(WEIGHTS)
    functions = {name: arrays.pop(name) for name in of_atoms}
    by_places = {name: arrays.pop(name) for name in tables if name in named}
    constants = {name: convert(size, name) for name, size in counts.items()} | arrays
    for name, among in classifiers.items():
        if name in functions and (size := size_of(among, counts)):
            _require_classes(name, functions[name], size)
    precisions = dict.fromkeys(counts, PRECISIONS[8])
    precisions |= {name: _precision(array) for name, array in passed.items()}
    whole = frozenset([*counts, *classifiers])
    return CaseData(
        exact,
        shares,
        constants,
        functions,
        formulas,
        whole,
        precisions,
        weight_precision,
        axes,
        places,
        by_places,
        choices,
    )


def _read_choices(
    passed: Mapping[str, Any], tables: Mapping[str, Sequence[Sort]]
) -> tuple[dict[str, list[Term]], dict[str, Array]]:
    """For functions with a formula at each place: the distinct ones, and which stands where."""
    choices, positions = {}, {}
    for name, texts in passed.items():
        positions[name], distinct = numbered(_array(texts, name))
        choices[name] = [formula(name, tables[name].count(Sort.NUMBER), e) for e in distinct]
    return choices, positions


def table_shape(claim: Claim, name: str, counts: Mapping[str, int], atoms: int) -> tuple[int, ...]:
    axes = counts_of_axes(claim, name, names_of(claim).tables[name])
    return tuple(size_of(among, counts) or 1 if among else atoms for among in axes)


def numbers_in(claim: Claim, named: Mapping[str, Any]) -> dict[str, Any]:
    """What was passed, without the formulas and the places."""
    names = names_of(claim)
    of_formulas = (name for name, takes in names.tables.items() if Sort.NUMBER in takes)
    others = {*names.arities, *of_formulas, *names.points}
    return {name: each for name, each in named.items() if name not in others}


def read_places(
    claim: Claim, named: Mapping[str, Any], counts: Mapping[str, int], atoms: int
) -> dict[str, int]:
    """Those that were passed for the claim's fixed instances and classes."""
    return {
        name: read_place(point, named[name], size_of(point.count, counts) if point.count else atoms)
        for name, point in names_of(claim).points.items()
        if name in named
    }


def _is_of_atoms(
    claim: Claim, name: str, array: Array, counts: Mapping[str, int], weights: Array
) -> bool:
    """Whether the array has an axis for the atoms. Raises ValueError if its shape is wrong."""
    sizes = subscript_sizes(claim, name, counts)
    if array.shape not in (sizes, (len(weights), *sizes)):
        each = f"an array of shape {sizes}" if sizes else "a number"
        raise ValueError(
            f"{name} has shape {array.shape}; pass {each}, or one for each of the "
            f"{len(weights)} atoms"
        )
    return array.shape != sizes


def _precision(array: Array) -> Precision:
    return PRECISIONS[min(array.itemsize, 8) if array.dtype.kind == "f" else 8]


def read_axes(claim: Claim, named: Mapping[str, Any], arrays: Mapping[str, Array]) -> list[Axis]:
    """The axes of arrays that were read from ``named``, and have the right shapes."""
    axes = []
    for name, array in arrays.items():
        subscripts = _axes(claim, name)
        counts = [*[None] * (array.ndim - len(subscripts)), *subscripts]
        axes += axes_of(name, named[name], array, counts)
    return axes


def read_formulas(claim: Claim, named: Mapping[str, Any]) -> dict[str, Term]:
    """Those that were passed for the claim's unknown functions of numbers."""
    arities = names_of(claim).arities
    return {name: formula(name, n, named[name]) for name, n in arities.items() if name in named}


def formula(name: str, arity: int, written: Any) -> Term:
    """Its last argument is the bound variable 0."""
    head, _ = named_formula(name, arity, Number(0))
    usage = f"{name} must be text for {text(head)}, got {quote(written)}"
    if not isinstance(written, str):
        raise ValueError(f"{usage}; write its formula in the claim language")
    term = Elaborator({}, Sorts()).term(parse(written, name), Sort.NUMBER)
    if not names_in([term]) <= names_in(head.operands):
        raise ValueError(f"{usage}; use no other name")
    places = (BoundVariable(index, Sort.NUMBER) for index in range(arity))
    return with_values(term, dict(zip(reversed(head.operands), places, strict=True)))


def formula_text(claim: Claim, name: str, term: Term) -> str:
    """What `formula` reads back."""
    names = names_of(claim)
    arity = names.arities.get(name) or names.tables[name].count(Sort.NUMBER)
    return text(applied(term, parameters(name, arity)))


def read_counts(claim: Claim, arrays: Mapping[str, Array]) -> dict[str, int]:
    """The size of each count that is passed, is fixed by a hypothesis, or is that of an axis."""
    fixed = claim.sorts.fixed.items()
    sizes = {text(name): int(size.value) for name, size in fixed if isinstance(size, Number)}
    for name in filter(arrays.__contains__, names_of(claim).counts):
        size = arrays[name][()]
        if arrays[name].ndim or size % 1 or not 1 <= size <= MOST_PLACEMENTS:
            what = (
                "the size of a sample" if name in names_of(claim).sizes else "a number of classes"
            )
            raise ValueError(
                f"{name} is {what}, got {size}; pass a whole number from 1 to {MOST_PLACEMENTS:,}"
            )
        sizes[name] = int(size)
    for name, array in sorted(arrays.items(), key=lambda item: item[1].ndim):
        last_first = reversed(_axes(claim, name))
        for among, size in zip(last_first, reversed(array.shape), strict=False):
            if isinstance(among, Variable):
                sizes.setdefault(text(among), size)
    return sizes


def subscript_sizes(claim: Claim, name: str, counts: Mapping[str, int]) -> tuple[int, ...]:
    return tuple(size_of(among, counts) or 1 for among in _subscripts(claim, name))


def _axes(claim: Claim, name: str) -> Sequence[Term | None]:
    """The counts of the last axes of the name's array."""
    takes = names_of(claim).tables.get(name)
    return counts_of_axes(claim, name, takes) if takes else _subscripts(claim, name)


def _subscripts(claim: Claim, name: str) -> list[Term]:
    """The count of each."""
    positions = takewhile(claim.sorts.counts.__contains__, (Position(name, i) for i in count()))
    return [claim.sorts.counts[position] for position in positions]


def size_of(among: Term | None, counts: Mapping[str, int]) -> int | None:
    if isinstance(among, Number):
        return int(among.value)
    return counts.get(text(among)) if among else None


def _require_classes(name: str, array: Array, size: int) -> None:
    wrong = np.flatnonzero((array % 1 != 0) | (array < 0) | (array >= size))
    if len(wrong):
        raise ValueError(
            f"{name} must give a class, got {array[wrong[0]]} at atom {wrong[0]}; number the "
            f"classes from 0 to {size - 1}"
        )


def _array(values: Any, name: str) -> Array:
    try:
        array = np.asarray(values)
    except (TypeError, ValueError, RuntimeError) as error:
        raise ValueError(
            f"{name} must be a number or a rectangular array, got {quote(values)}"
        ) from error
    if array.dtype.kind not in "biufOU" or np.ma.is_masked(values):
        raise ValueError(f"{name} must hold finite numbers, got {quote(values)}")
    # NumPy would turn the floats in a list with text into text.
    return np.asarray(values, dtype=object) if array.dtype.kind == "U" else array


def _has_fraction(array: Array) -> bool:
    """Text such as "1/3" is one too."""
    cells = array.flat if array.dtype.kind == "O" else ()
    return any(isinstance(cell, Fraction | str) for cell in cells)


def _has_float(array: Array) -> bool:
    cells = array.flat if array.dtype.kind == "O" else ()
    return array.dtype.kind == "f" or any(isinstance(cell, float | np.floating) for cell in cells)


def fractions(values: Any, name: str) -> Array:
    """A float counts as the rational that it is."""
    array = _array(values, name)
    result = np.empty(array.shape, dtype=object)
    for at, cell in np.ndenumerate(array):
        # A NumPy integer inside a Fraction would overflow silently.
        plain = cell.item() if isinstance(cell, np.generic) else cell
        try:
            result[at] = Fraction(plain)
        except (TypeError, ValueError, ArithmeticError):
            raise _not_finite(name, plain, at) from None
    return result


def as_typed(values: Any, name: str) -> Array:
    """As `fractions`, but 0.1 is 1/10 and ``2/3`` is 2/3."""
    array = _array(values, name)
    result = fractions(array, name)
    for at, cell in np.ndenumerate(array):
        if isinstance(cell, float | np.floating):
            result[at] = _typed(cell)
    return result


def _typed(number: float | np.floating) -> Fraction:
    """The plain fraction or the short decimal behind a float. Any other was computed, and stays."""
    stored = Fraction(*number.as_integer_ratio())
    plain = stored.limit_denominator(LARGEST_TYPED_DENOMINATOR)
    # A float can hold 1/2 or 1 itself, so its neighbours mean something else.
    if plain.denominator.bit_count() > 1 and abs(plain - stored) * 10**15 <= abs(stored):
        return plain
    decimal = f"{number:.{np.finfo(type(number)).precision}g}"
    return Fraction(decimal) if type(number)(decimal) == number else stored


def floats(values: Any, name: str) -> Array:
    """A copy, in float64."""
    array = _array(values, name)
    if array.dtype.kind == "O":
        array = fractions(array, name)
    try:
        result = array.astype(np.float64)
    except OverflowError:
        raise ValueError(f"{name} holds a number too large for floats; pass Fractions") from None
    if not np.isfinite(result).all():
        at = tuple(np.argwhere(~np.isfinite(result))[0].tolist())
        raise _not_finite(name, result[at].item(), at)
    return result


def _not_finite(name: str, cell: Any, at: tuple[int, ...]) -> ValueError:
    place = f" at {list(at)}" if at else ""
    return ValueError(f"{name} must hold finite numbers, got {quote(cell)}{place}")
