"""The data of ``k(x, x2)`` or ``s(t, x)``, with an axis for each instance and class."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from theorems.claims import Claim
from theorems.kernel.terms import Number, Sort, Term
from theorems.kernel.writing_out import entry_name
from theorems.language.entry_names import array_of, subscripts_of
from theorems.language.formulas import in_words
from theorems.language.sorts import Argument

Array = NDArray[Any]


def counts_of_axes(claim: Claim, name: str, takes: Sequence[Sort]) -> list[Term | None]:
    """None stands for the atoms."""
    places = (i for i, sort in enumerate(takes) if sort is not Sort.NUMBER)
    return [claim.sorts.counts.get(Argument(name, i)) for i in places]


def with_shape(name: str, takes: Sequence[Sort], array: Array, shape: tuple[int, ...]) -> Array:
    """One value stands for the same at every place."""
    if array.shape not in ((), shape):
        cells = "formulas" if Sort.NUMBER in takes else "numbers"
        raise ValueError(
            f"{name} has shape {array.shape}, and is a function of {in_words(takes)}; pass "
            f"{cells} in shape {shape}"
        )
    return np.broadcast_to(array, shape)


def numbered(texts: Array) -> tuple[Array, list[Any]]:
    """The distinct formulas, and for each place the position of its own among them."""
    positions = {text: i for i, text in enumerate(dict.fromkeys(texts.flat))}
    return np.vectorize(positions.get, otypes=[np.intp])(texts), list(positions)


class Formulas(Mapping[str, Term]):
    """All of a case's, as a world holds them. Those of a table are made when they are needed."""

    def __init__(
        self,
        plain: Mapping[str, Term],
        tables: Mapping[str, Array],
        choices: Mapping[str, Sequence[Term]],
        as_typed: Callable[[Any, str], Array],
    ) -> None:
        self._plain, self._tables, self._choices, self._as_typed = plain, tables, choices, as_typed

    def __getitem__(self, key: str) -> Term:
        name, places = array_of(key), subscripts_of(key)
        if not places:
            return self._plain[name]
        cell = self._tables[name][places]
        if name in self._choices:
            return self._choices[name][cell]
        return Number(self._as_typed(cell, name).item())

    def __iter__(self) -> Iterator[str]:
        yield from self._plain
        for name, table in self._tables.items():
            yield from (entry_name(name, at) for at in np.ndindex(table.shape))

    def __len__(self) -> int:
        return len(self._plain) + sum(table.size for table in self._tables.values())
