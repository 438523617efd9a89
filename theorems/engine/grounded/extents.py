"""How large a witness is, what it costs to write out and to judge, and which to try in turn."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import islice, product
from typing import NamedTuple

from theorems.engine import limits
from theorems.engine.grounded.exchanging import is_exchangeable
from theorems.engine.refute.sizes import scales_in
from theorems.kernel.binding import closed
from theorems.kernel.draws import draws_in
from theorems.kernel.evaluate import World
from theorems.kernel.logic import joined_by_and
from theorems.kernel.names import free_counts, names_in
from theorems.kernel.proof import Conjecture
from theorems.kernel.reals import Undecided
from theorems.kernel.terms import Apply, Binder, Draw, Number, Sort, Term, Unknown, Variable
from theorems.language.shapes import is_learner, is_over_samples


class Extent(NamedTuple):
    """The sizes of a witness. They compare in the order in which they are kept small."""

    samples: tuple[int, ...]  # For each count that is the size of a sample, unless it is fixed.
    atoms: int
    classes: tuple[int, ...]  # For each other count.


class Extents:
    """Those of one conjecture."""

    def __init__(self, conjecture: Conjecture) -> None:
        self._conjecture, self._statements = conjecture, list(map(closed, conjecture.terms))
        parts = [part for term in conjecture.terms for part in term.parts]
        sizes = {part.count for part in parts if is_over_samples(part)}
        counts = free_counts(conjecture.terms)
        self.sample_sizes = [each for each in counts if each in sizes]
        self.other_counts = [each for each in counts if each not in sizes]
        self.draws = draws_in(conjecture.terms)
        self._has_learners = any(map(is_learner, parts))
        self._is_exchangeable = all(map(is_exchangeable, self._statements))
        self.atoms_matter = self._has_learners or any(
            isinstance(p, Unknown) and p.at for p in parts
        )
        self._ladders = {count: self._ladder(count) for count in counts}

    def sizes(self, extent: Extent) -> dict[Variable, int]:
        counts = (*self.sample_sizes, *self.other_counts)
        return dict(zip(counts, (*extent.samples, *extent.classes), strict=True))

    # Which sizes.

    def allowed(self, count: Variable, sizes: Sequence[int]) -> Iterator[int]:
        """Those that no hypothesis about this count alone rules out."""
        parts = (part for each in self._conjecture.given for part in joined_by_and(each))
        own = [
            part
            for part in parts
            if all(isinstance(e, Apply | Number) or e == count for e in part.parts)
            if names_in([part])
        ]

        def is_allowed(size: int) -> bool:
            with suppress(Undecided):
                world = World({count.name: Fraction(size)}, [Fraction(1)], [{}])
                return world.satisfies(own, where_defined=True)
            return True

        return filter(is_allowed, sizes)

    def _ladder(self, count: Variable) -> list[tuple[int, int]]:
        """Sizes to try, each with its rank. Two classes come first, as one is seldom enough."""
        near = [each for each in scales_in(self._conjecture) if each <= limits.LARGEST_SAMPLE]
        every = sorted({*range(1, limits.LARGEST_COUNT + 1), *near})
        if count in self.sample_sizes:
            allowed = list(self.allowed(count, every))
            rungs = [allowed[i - 1] for i in limits.SAMPLE_SIZES if i <= len(allowed)]
            ranked = list(enumerate(rungs))
        else:
            allowed = list(self.allowed(count, [2, 3, 1, *every[3:]]))
            rungs = list(islice(allowed, limits.CLASSES_BESIDE_SAMPLES))
            ranked = [(limits.RANK_OF_A_CLASS * i, size) for i, size in enumerate(rungs)]
        hinted = [size for size in near if size in allowed and size not in rungs]
        return ranked + [(limits.RANK_OF_A_HINT, size) for size in hinted]

    def in_turn(self) -> list[Extent]:
        """Those that can be afforded, the likeliest to have a witness first."""
        atoms = limits.RANKS_OF_ATOMS if self.atoms_matter else ((0, 1),)
        ladders = [self._ladders[count] for count in (*self.sample_sizes, *self.other_counts)]
        choices: list[tuple[int, tuple[int, ...]]] = [(rank, (size,)) for rank, size in atoms]
        for ladder in ladders:
            longer = ((a + b, (*sizes, size)) for (a, sizes), (b, size) in product(choices, ladder))
            choices = sorted(longer)[: limits.MOST_EXTENTS]
        cut = 1 + len(self.sample_sizes)
        return [Extent(sizes[1:cut], sizes[0], sizes[cut:]) for _, sizes in sorted(choices)]

    def below(self, extent: Extent) -> list[Extent]:
        """Smaller ones that are near it in all else, the smallest first."""
        samples, atoms, classes = extent
        roomier = [
            (atoms, classes),
            (atoms + self.atoms_matter, classes),
            (atoms, tuple(each + 1 for each in classes)),
        ]
        found = {
            Extent(fewer, *rest)
            for fewer in self._lowered(self.sample_sizes, samples)
            for rest in roomier
        }
        found |= {Extent(samples, fewer, classes) for fewer in range(1, atoms)}
        found |= {Extent(samples, atoms, e) for e in self._lowered(self.other_counts, classes)}
        return sorted(found)

    def _lowered(
        self, counts: Sequence[Variable], sizes: tuple[int, ...]
    ) -> Iterator[tuple[int, ...]]:
        """One size at a time: to each of the least, and by each power of two."""
        for position, (count, size) in enumerate(zip(counts, sizes, strict=True)):
            least = islice(self.allowed(count, range(1, size)), limits.SIZES_ONE_BY_ONE)
            steps = [size - 2**power for power in range((size - 1).bit_length())]
            for lower in {*least, *self.allowed(count, steps)}:
                yield (*sizes[:position], lower, *sizes[position + 1 :])

    # What they cost.

    def is_by_counts(self, extent: Extent) -> bool:
        """Whether one sample is to stand for all its reorderings, on which learners then agree."""
        if not (self._is_exchangeable and self._has_learners):
            return self._is_exchangeable
        walk = self._walk(extent, by_counts=False)
        parts = (part for term in self._statements for part in term.parts)
        return any(walk.turns(p) > limits.FEW_SAMPLES for p in parts if is_over_samples(p))

    def loses_witnesses(self, extent: Extent) -> bool:
        return self._has_learners and self.is_by_counts(extent)

    def is_affordable(self, extent: Extent) -> bool:
        """Whether it can be written out, and the kernel can go through every sample."""
        judging = self._walk(extent, by_counts=False)
        if sum(map(judging.steps, self._statements)) > limits.MOST_STEPS_OF_A_JUDGEMENT:
            return False
        return self.nodes(extent) <= limits.MOST_NODES_GROUNDED

    def nodes(self, extent: Extent) -> float:
        """Roughly, once it is written out."""
        return sum(map(self._walk(extent, self.is_by_counts(extent)).steps, self._statements))

    def _walk(self, extent: Extent, by_counts: bool) -> "_Walk":
        return _Walk(self.sizes(extent), extent.atoms, self.draws, by_counts)


class _Walk:
    """Counts the steps of going through a term at every atom, class and sample."""

    def __init__(
        self, sizes: Mapping[Variable, int], atoms: int, draws: Sequence[Draw], by_counts: bool
    ) -> None:
        self._sizes, self._atoms, self._by_counts = sizes, atoms, by_counts
        self._members = atoms * math.prod(self._size(each.count or Number(2)) for each in draws)
        self._steps: dict[Term, float] = {}

    def _size(self, count: Term | None) -> int:
        assert isinstance(count, Number | Variable)
        return int(count.value) if isinstance(count, Number) else self._sizes[count]

    def turns(self, binder: Binder) -> float:
        if binder.ranges_over is Sort.INSTANCE:
            return float(self._atoms**binder.binds)
        if binder.ranges_over is not Sort.SAMPLE:
            return self._size(binder.count) if binder.count else 1
        size = self._size(binder.count)
        if size * math.log(self._members) > math.log(limits.MOST_STEPS_OF_A_JUDGEMENT):
            return math.inf
        return math.comb(size + self._members - 1, size) if self._by_counts else self._members**size

    def steps(self, term: Term) -> float:
        if term not in self._steps:
            operands = (term.at,) if isinstance(term, Draw) else term.operands
            inner = sum(map(self.steps, operands))
            if isinstance(term, Binder):
                inner = self.turns(term) * (inner + 1)
            self._steps[term] = 1 + inner
        return self._steps[term]
