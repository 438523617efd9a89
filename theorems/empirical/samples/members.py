"""Rows with an outcome for each coin: their chances, their labels, and drawing them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import prod
from typing import NamedTuple

import numpy as np

from theorems.empirical.case_data import Array
from theorems.empirical.rounding import RoundedRows
from theorems.empirical.samples.labels import ROW, Label
from theorems.engine.numeric.rows import BLOCK, Scope, Values
from theorems.kernel.binding import opened
from theorems.kernel.draws import chances_of
from theorems.kernel.reals import Undecided
from theorems.kernel.terms import Binder, Draw, Term
from theorems.language.draws import draw_of

MOST_NUMBERS = 50_000_000  # In one array.


class Members(NamedTuple):
    """Arrays of one shape."""

    atoms: Array
    outcomes: Mapping[str, Array]  # By the name of the coin.

    def each(self, change: Callable[[Array], Array]) -> "Members":
        return Members(change(self.atoms), {c: change(e) for c, e in self.outcomes.items()})

    def at(self, places: Array | slice | int) -> "Members":
        return self.each(lambda array: array[places])

    def having(self, outcomes: Mapping[str, Array]) -> "Members":
        return Members(self.atoms, {**self.outcomes, **outcomes})


@dataclass(frozen=True, kw_only=True)
class Law(RoundedRows):
    """The joint distribution of a row and its draws. Its methods take flat members."""

    labels: Mapping[str, Label]

    @property
    def coins(self) -> list[Draw]:
        return [coin for label in self.labels.values() for coin in label.coins]

    def size(self, count: Term | None) -> int:
        """That of a count, or else the number of atoms."""
        return self._size(count)

    def sides(self, coins: Sequence[Draw]) -> list[int]:
        return [self._size(coin.count) if coin.count else 2 for coin in coins]

    def label(self, name: str, members: Members) -> Array:
        """In integers, if it is whole."""
        values = self._at_members(self.labels[name].value, members)
        if np.isnan(values).any():
            raise Undecided(f"{name} has no value at atom {members.atoms[np.isnan(values)][0]}")
        whole = values.astype(np.int64)
        return whole if np.array_equal(whole, values) else values

    def chances(self, coin: Draw, members: Members) -> Array:
        """With a first axis for its outcomes. Rounding may have left one just below 0."""
        term = chances_of(coin)
        if not (coin.count and isinstance(term, Binder)):
            heads = np.clip(self._at_members(term, members), 0, 1)
            return np.stack([1 - heads, heads])
        (outcome,), chance = opened(term)
        classes = range(self._size(coin.count))
        table = np.maximum(
            [self._at_members(chance, members, {outcome.name: k}) for k in classes], 0
        )
        return np.asarray(table / table.sum(axis=0))

    def continued(self, members: Members, coins: Sequence[Draw]) -> tuple[Members, Array]:
        """Each member with each outcome of these coins, the last fastest; and its chance."""
        require_few(len(members.atoms) * prod(self.sides(coins)), "the outcomes of the draws")
        chance = np.ones(len(members.atoms))
        for coin, sides in zip(coins, self.sides(coins), strict=True):
            chance = (chance * self.chances(coin, members)).T.ravel()
            outcomes = np.tile(np.arange(sides), len(members.atoms))
            members = members.at(np.arange(len(outcomes)) // sides).having({coin.name: outcomes})
        return members, chance

    def tossed(self, members: Members, coin: Draw, rng: np.random.Generator) -> Members:
        outcomes = np.empty(len(members.atoms), np.min_scalar_type(*self.sides([coin])))
        for block in blocks(len(outcomes)):
            outcomes[block] = picked(self.chances(coin, members.at(block)), rng)
        return members.having({coin.name: outcomes})

    def _at_members(
        self, term: Term, members: Members, free: Mapping[str, int] | None = None
    ) -> Array:
        values = np.empty(len(members.atoms))
        with np.errstate(all="ignore"):
            for block in blocks(len(values)):
                atoms, outcomes = members.at(block)
                at = {f"coin {name}": each.astype(np.intp) for name, each in outcomes.items()}
                scope = Scope({ROW.name: atoms, **at, **(free or {})}, (), atoms.shape)
                values[block] = self._value(term, scope)
        return values

    def _computed(self, term: Term, scope: Scope) -> Values:
        if not isinstance(term, Draw):
            return super()._computed(term, scope)
        if term.at != ROW:
            raise Undecided(f"{draw_of(term)} is used at another row than its own")
        return scope.free[f"coin {term.name}"]


def blocks(length: int) -> Iterator[slice]:
    return (slice(start, start + BLOCK) for start in range(0, length, BLOCK))


def picked(chances: Array, rng: np.random.Generator) -> Array:
    """A place on the first axis for each column. One of chance 0 is never picked."""
    first, *rest = chances
    ends = [first]
    for each in rest:
        ends.append(ends[-1] + each)
    chosen = rng.random(len(first)) * ends.pop()
    return sum(((chosen >= end) for end in ends), np.zeros(len(first), np.intp))


def require_few(numbers: int, what: str) -> None:
    if numbers > MOST_NUMBERS:
        raise Undecided(
            f"{what} take {numbers:,} numbers, which is over {MOST_NUMBERS:,}; pass fewer atoms, a "
            "smaller sample size, or Sampling(repeats=...) with fewer"
        )
