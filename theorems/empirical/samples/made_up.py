"""The learners that `cases` supplies: on each sample, plain values that meet the hypotheses."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import prod

import numpy as np

from theorems.empirical.case_data import PRECISIONS, Array
from theorems.empirical.rounding import Range
from theorems.empirical.samples.intervals import EVERYTHING
from theorems.empirical.samples.learners import Signature
from theorems.empirical.samples.members import require_few
from theorems.empirical.samples.rows import SampledRows, Tabulating
from theorems.empirical.samples.source import Pool
from theorems.engine.numeric.rows import Scope
from theorems.kernel.binding import free_variables, opened, over, quantified
from theorems.kernel.names import names_in
from theorems.kernel.terms import Apply, Binder, Sort, Term
from theorems.language.shapes import is_learner, is_over_samples

TRIES = 24  # On each sample, for each choice of classes.
MOST_TRIES = 1000
# A try takes all of a learner's numbers on one sample from one of these.
PALETTES = np.array(
    [[0, 1, 1 / 2, 1 / 4, 3 / 4, 1 / 3], [0, 1] * 3, [-1, 1] * 3, [0, 1, -1, 1 / 2, 2, -1 / 2]]
)
PLAIN = Range(PALETTES.min(), PALETTES.max())


@dataclass
class _Table:
    """One try at a learner, on one pool."""

    signature: Signature
    values: Array
    ends = EVERYTHING
    relative_error = PRECISIONS[8].relative

    def table(self, pools: Sequence[Pool], samples: Sequence[Sequence[int]]) -> Array:
        return self.values[[each[0] for each in samples]]


class MadeUpLearners:
    """They are chosen together, as one hypothesis may speak of several."""

    rows: SampledRows  # Of the case, which in turn holds the learners.

    def __init__(
        self,
        seeds: Mapping[str, int],
        signatures: Mapping[str, Signature],
        given: Sequence[Term],
        fixed: Collection[str],
        within: Mapping[str, tuple[float, float]],
    ) -> None:
        self.seeds, self.signatures = seeds, signatures
        self._searched = [name for name in seeds if signatures[name].samples == 1]
        demands = (each for term in given for each in _demands(term, (), fixed))
        self._demands = [each for each in demands if self._is_searched(each.body)]
        are_stated = {name for each in self._demands for name, _ in self._stated(each.body)}
        self.ends = {
            name: Range(*within.get(name, EVERYTHING if name in are_stated else PLAIN))
            for name in seeds
        }
        self._chosen: dict[Pool, dict[str, Array]] = {}

    @property
    def learners(self) -> dict[str, Tabulating]:
        return {name: _MadeUpLearner(name, self) for name in self.seeds}

    def _is_searched(self, body: Term) -> bool:
        """Whether it speaks of these learners, and at its own sample alone."""
        inner = names_in(filter(is_over_samples, body.parts))
        own = names_in([body]).intersection(self.seeds)
        return bool(own) and inner.isdisjoint(self.seeds) and own <= {*self._searched}

    def on(self, pool: Pool) -> dict[str, Array]:
        """Where no try meets the hypotheses, the first stands, and the case is refused."""
        if pool not in self._chosen:
            demands = [
                e.body for e in self._demands if self.rows.source.law.size(e.count) == pool.size
            ]
            chosen: dict[str, Array] = {}
            is_open = np.ones(pool.length, bool)
            for tables in self._tries(pool, demands):
                tried = {name: _Table(self.signatures[name], e) for name, e in tables.items()}
                learners = {**self.rows.learners, **tried}
                rows = replace(self.rows, learners=learners, _tables={}, _closed=Scope())
                meets = is_open & np.all([rows.on_each(pool, e) == 1 for e in demands], axis=0)
                for name, table in tables.items():
                    chosen.setdefault(name, table.copy())[meets] = table[meets]
                if not (is_open := is_open & ~meets).any():
                    break
            self._chosen[pool] = chosen
        return self._chosen[pool]

    def _tries(self, pool: Pool, demands: Sequence[Term]) -> Iterator[dict[str, Array]]:
        """Each sample goes through all choices of single classes, from a place of its own."""
        keys = _keys(pool)
        single = {
            name: classes
            for name in self._searched
            if (classes := self.signatures[name].classes) and not self.signatures[name].shape
        }
        choices = prod(single.values())
        start = _mixed(keys, sum(self.seeds.values())) % choices
        rounds = 1 if len(single) == len(self._searched) else TRIES
        stated = {
            name: np.clip(self.rows.on_each(pool, other), *self.ends[name])
            for each in demands
            for name, other in self._stated(each)
        }
        for attempt in range(min(choices * rounds, max(choices, MOST_TRIES))):
            picked = np.unravel_index((start + attempt) % choices, [*single.values(), 1])
            tables = {name: self.plain(name, keys, attempt) for name in self._searched}
            tables |= {name: each.astype(float) for name, each in zip(single, picked, strict=False)}
            yield tables | stated if attempt // choices % 2 else tables

    def _stated(self, demand: Term) -> Iterator[tuple[str, Term]]:
        """The other side of a hypothesis such as ``t(S) == mean(f(x) for x in S)``."""
        sides = [demand.operands, demand.operands[::-1]] if demand.op in ("==", "<=", ">=") else []
        for own, other in sides:
            if not (is_learner(own) and own.takes == (Sort.SAMPLE,)) or own.count:
                continue
            if own.name in self.seeds and names_in([other]).isdisjoint(self.seeds):
                yield own.name, other

    def plain(self, name: str, keys: Array, attempt: int) -> Array:
        """Values that follow from each sample's key alone."""
        _, shape, classes = self.signatures[name]
        require_few(len(keys) * prod(shape), f"the values of {name}")
        own = _mixed(_mixed(keys, self.seeds[name]), attempt)[:, None]
        cells = _mixed(own.astype(np.uint64), np.arange(prod(shape)))
        numbers = np.clip(PALETTES[own % len(PALETTES), cells % 6], *self.ends[name])
        values = cells % classes if classes else numbers
        return np.asarray(values, float).reshape(len(keys), *shape)


class _MadeUpLearner:
    relative_error = _Table.relative_error

    def __init__(self, name: str, together: MadeUpLearners) -> None:
        self._name, self._together, self.signature = name, together, together.signatures[name]
        self.ends = together.ends[name]

    def table(self, pools: Sequence[Pool], samples: Sequence[Sequence[int]]) -> Array:
        columns = np.array(samples).T
        if len(pools) == 1:
            return np.asarray(self._together.on(pools[0])[self._name][columns[0]])
        keys = np.zeros(len(samples), np.uint64)
        for pool, places in zip(pools, columns, strict=True):
            keys = _mixed(keys, _keys(pool)[places])
        return self._together.plain(self._name, keys, 0)


def _keys(pool: Pool) -> Array:
    return np.frombuffer(b"".join(pool.keys), "<u8")[::2]


def _mixed(keys: Array, salt: Array | int) -> Array:
    """A hash of both, from 0 up."""
    mixed = keys.astype(np.uint64) + np.asarray(salt, np.uint64)
    for _ in range(2):
        mixed = (mixed ^ (mixed >> 29)) * np.uint64(0x9E3779B97F4A7C15)
    return (mixed >> 16).astype(np.int64)


def _demands(term: Term, guards: Sequence[Term], fixed: Collection[str]) -> Iterator[Binder]:
    """What a hypothesis says of every sample, with the ``all`` over the sample outermost."""
    if term.op == "and":
        for operand in term.operands:
            yield from _demands(operand, guards, fixed)
    elif term.op == "implies":
        yield from _demands(term.operands[1], [*guards, term.operands[0]], fixed)
    elif (
        isinstance(term, Binder) and term.reduction == "all" and term.ranges_over is not Sort.NUMBER
    ):
        _, body = opened(term, {*fixed, *names_in([term, *guards])})
        yield from _demands(body, guards, fixed)
    else:
        whole = Apply("implies", Apply("and", *guards), term) if guards else term
        free = [each for each in free_variables(whole) if each.name not in fixed]
        if len(samples := [each for each in free if each.sort is Sort.SAMPLE]) == 1:
            others = [each for each in free if each not in samples]
            yield over("all", samples[0], quantified("all", others, whole))
