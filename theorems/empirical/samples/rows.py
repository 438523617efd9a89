"""The value of a term with samples in it, in floats. What rests on drawn ones is an estimate."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce
from itertools import product
from math import prod
from typing import NamedTuple, Protocol

import numpy as np

from theorems.empirical.case_data import Array
from theorems.empirical.rounding import Range, RoundedRows
from theorems.empirical.samples.learners import Signature, axes_of
from theorems.empirical.samples.members import require_few
from theorems.empirical.samples.source import Pool, Source
from theorems.engine.numeric.rows import BLOCK, COMPARISONS, JOINED_BY, Scope, Values, axes_in
from theorems.kernel.binding import replace_parts
from theorems.kernel.reals import Undecided
from theorems.kernel.terms import (
    Average,
    Binder,
    BoundVariable,
    Draw,
    Member,
    Sort,
    Term,
    Unknown,
    Variable,
)
from theorems.language.shapes import is_learner, is_over_samples

NEARLY_TIED = 1e-4  # Sides that are further apart, for their size or for 1, are not examined.
MOST_TUPLES = 100_000  # Of samples, for a learner that takes several.


class Picked(NamedTuple):
    """The value of a sample's variable."""

    pool: Pool
    places: Values
    layer: int = 0


class Tabulating(Protocol):
    """A `Learner`, or one that is made up."""

    signature: Signature
    ends: Range
    relative_error: float

    def table(self, pools: Sequence[Pool], samples: Sequence[Sequence[int]]) -> Array: ...


@dataclass(frozen=True, kw_only=True)
class SampledRows(RoundedRows):
    source: Source
    learners: Mapping[str, Tabulating]
    _tables: dict[object, Array] = field(default_factory=dict)

    def is_drawn(self, binder: Binder) -> bool:
        return not self.source.are_few([self._size(each.count) for each in chain(binder)])

    def on_each(self, pool: Pool, body: Term) -> Array:
        """The values of a term whose one bound variable is the sample."""
        scope = Scope(bound=(Picked(pool, np.arange(pool.length)),), shape=(pool.length,))
        with np.errstate(all="ignore"):
            return np.broadcast_to(self._value(body, scope), pool.length)

    def _samples(self, binder: Binder, scope: Scope) -> Iterator[tuple[Term, Scope, Values]]:
        """For each block of samples: the body, its scope, and their chances.

        Where they are drawn, a chain of like binders is run through side by side.
        """
        around = (scope.bound[-1 - i] for i, sort, _ in binder.dangling if sort is Sort.SAMPLE)
        first = max((each.layer + 1 for each in around), default=0)
        if self.is_drawn(binder):
            binders = chain(binder)
            pools = [
                self.source.drawn(self._size(b.count), first + i) for i, b in enumerate(binders)
            ]
        else:
            binders, pools = [binder], [self.source.every(self._size(binder.count))]
        outer = {id(e.places): e.pool.length for e in scope.bound if isinstance(e, Picked)}
        length, step = pools[0].length, max(1, BLOCK // prod(scope.shape))
        require_few(length * prod(outer.values()), "the samples inside others")
        for start in range(0, length, step):
            places = np.arange(start, min(start + step, length)).reshape(
                -1, *[1] * len(scope.shape)
            )
            bound = (*scope.bound, *(Picked(e, places, first + i) for i, e in enumerate(pools)))
            inner = Scope(scope.free, bound, (len(places), *scope.shape), scope.instances)
            chances = pools[0].chances
            yield (
                binders[-1].body,
                inner,
                np.ones(places.shape) if chances is None else chances[places],
            )

    def _means(
        self, binder: Binder, scope: Scope, of: Callable[[Term, Scope], Sequence[Values]]
    ) -> list[Values]:
        totals = [
            [np.sum(chances * each, axis=0) for each in (1, *of(body, inner))]
            for body, inner, chances in self._samples(binder, scope)
        ]
        mass, *sums = (sum(each) for each in zip(*totals, strict=True))
        return [each / mass for each in sums]

    def _computed(self, term: Term, scope: Scope) -> Values:
        match term:
            case Member():
                return self._of_member(term, scope, lambda pool: pool.members.atoms)
            case Draw(name, Member() as member):
                found = self._of_member(member, scope, lambda pool: pool.members.outcomes[name])
                return found.astype(np.intp)
            case Binder("E", Sort.SAMPLE):
                return self._means(term, scope, lambda body, at: [self._value(body, at)])[0]
            case Average() if is_inside_samples(scope) and (plain := _by_class(term)):
                return self._tabulated(*plain, scope)
        return self._learnt(term, scope) if is_learner(term) else super()._computed(term, scope)

    def _of_member(self, member: Member, scope: Scope, column: Callable[[Pool], Array]) -> Values:
        pool, places, _ = self._value(member.sample, scope)
        position = np.asarray(self._value(member.index, scope), np.intp)
        return column(pool).take(places * pool.size + position)

    def _learnt(self, term: Unknown, scope: Scope) -> Values:
        values = [self._value(each, scope) for each in term.operands]
        samples = [each for each in values if isinstance(each, Picked)]
        pools = tuple(each.pool for each in samples)
        is_side_by_side = all(each.places is samples[0].places for each in samples)
        lengths = [pool.length for pool in (pools[:1] if is_side_by_side else pools)]
        if (key := (term.name, pools, is_side_by_side)) not in self._tables:
            learner = self.learners[term.name]
            if len(lengths) > 1 and prod(lengths) > MOST_TUPLES:
                raise Undecided(
                    f"{term.name} would be called over {MOST_TUPLES:,} times; pass "
                    "Sampling(repeats=...) with fewer"
                )
            shape = (*lengths, *learner.signature.shape)
            require_few(prod(shape), f"the values of {term.name}")
            every = product(*map(range, lengths))
            tuples = [each * len(pools) if is_side_by_side else each for each in every]
            self._tables[key] = learner.table(pools, tuples).reshape(shape)
        places = (np.asarray(values[i], np.intp) for i in axes_of(term.takes))
        return self._tables[key][(*(e.places for e in samples[: len(lengths)]), *places)]

    def _tabulated(self, average: Term, chosen: Mapping[str, Term], scope: Scope) -> Values:
        """An average that is the same for many samples is worked out once for each class."""
        axes = axes_in(average, self.places)
        if not axes:
            return self._value(average, Scope())
        if average not in self._tables:
            self._tables[average] = self.table(average)
        places = (self._value(chosen[e], scope) if e in chosen else scope.free[e] for e in axes)
        return self._tables[average][tuple(np.asarray(each, np.intp) for each in places)]

    def _condition(self, term: Term, scope: Scope, hope: bool | None) -> Values:
        if not is_over_samples(term):
            return super()._condition(term, scope, hope)
        join = JOINED_BY[term.reduction]
        found = (
            join.reduce(np.broadcast_arrays(self._condition(body, inner, hope), chances)[0])
            for body, inner, chances in self._samples(term, scope)
        )
        holds = reduce(join, found)
        if hope == (term.reduction == "any") and self.is_drawn(term):
            return 0 * holds + hope  # A sample that was not drawn may be the one.
        return holds

    def _compared(self, comparison: Term, scope: Scope, hope: bool | None) -> Values:
        """A mean often lands just on a threshold. Rounding must not move it out of an event."""
        holds = super()._compared(comparison, scope, hope)
        if hope is not None or not is_inside_samples(scope):
            return holds
        left, right = (self._value(each, scope) for each in comparison.operands)
        gap = abs(left - right)
        if not np.any((gap > 0) & (gap <= NEARLY_TIED * np.maximum(1, abs(right)))):
            return holds
        is_tied = self._may_be_tied(comparison, scope) & ~np.isnan(holds)
        return np.where(is_tied, COMPARISONS[comparison.op](0, 0), holds)

    def _settled(self, comparison: Term, scope: Scope, holds: Values) -> Values:
        return holds  # Exact arithmetic cannot run a user's code again.

    def _inherited(self, term: Term, scope: Scope) -> Range:
        if is_learner(term):
            value = self._value(term, scope)
            error = 0 if term.count else self.learners[term.name].relative_error * abs(value)
            return Range(value - error, value + error)
        if not is_over_samples(term):
            return super()._inherited(term, scope)
        precisions = (self.weight_precision, *self.precisions.values())
        factors = self._size(term.count) * (1 + len(self.source.law.coins))
        of_chances = factors * max(each.relative for each in precisions)

        def ends(body: Term, inner: Scope) -> Range:
            low, high = self._range(body, inner)
            return Range(low - of_chances * abs(low), high + of_chances * abs(high))

        return Range(*self._means(term, scope, ends))


def chain(binder: Binder) -> list[Binder]:
    """It, and each binder of a sample with the same reduction that is the whole of the last."""
    body = binder.body
    goes_on = is_over_samples(body) and body.reduction == binder.reduction
    return [binder, *chain(body)] if goes_on and isinstance(body, Binder) else [binder]


def is_inside_samples(scope: Scope) -> bool:
    return any(isinstance(each, Picked) for each in scope.bound)


def _by_class(average: Average) -> tuple[Term, dict[str, Term]] | None:
    """The average with a free class for what one learner chooses, if nothing else is outside it."""
    chosen: dict[str, Term] = {}
    around = {index for index, _, _ in average.dangling}

    def rule(part: Term, _: Sequence[Term], depth: int) -> Term | None:
        if not (is_learner(part) and part.count and part.takes == (Sort.SAMPLE,)):
            return None
        (sample,) = part.operands
        if (index := sample.reach - 1 - depth) not in around:
            return None
        name = f"{part.name} of {index}"
        chosen[name] = part.with_operands([BoundVariable(index, Sort.SAMPLE, sample.count)])
        return Variable(name, Sort.CLASS, part.count)

    plain = replace_parts(average, rule)
    return None if plain.reach or len(chosen) > 1 else (plain, chosen)
