"""How large a witness is, and which sizes to try in turn."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from itertools import chain, product
from typing import NamedTuple

from theorems.engine import limits
from theorems.engine.findings import Caveat
from theorems.engine.grounded.exchanging import is_exchangeable
from theorems.engine.grounded.steps import Steps
from theorems.engine.refute.sizes import Sizes, scales_in
from theorems.kernel.binding import closed
from theorems.kernel.draws import draws_in
from theorems.kernel.evaluate import World
from theorems.kernel.logic import joined_by_and
from theorems.kernel.names import free_counts, names_in
from theorems.kernel.proof import Conjecture
from theorems.kernel.reals import Undecided
from theorems.kernel.terms import Apply, Number, Term, Unknown, Variable
from theorems.language.shapes import is_learner, is_over_samples


class Extent(NamedTuple):
    """The sizes of a witness. They compare in the order in which they are kept small."""

    samples: tuple[int, ...]  # For each count that is the size of a sample, unless it is fixed.
    atoms: int
    classes: tuple[int, ...]  # For each other count.


class Extents:
    """Those of one conjecture."""

    def __init__(self, conjecture: Conjecture) -> None:
        self._conjecture = conjecture
        parts = [part for term in conjecture.terms for part in term.parts]
        sizes = {part.count for part in parts if is_over_samples(part)}
        counts = free_counts(conjecture.terms)
        self.sample_sizes = [each for each in counts if each in sizes]
        self._other_counts = [each for each in counts if each not in sizes]
        self.draws = draws_in(conjecture.terms)
        self._has_learners = any(map(is_learner, parts))
        self._is_exchangeable = all(is_exchangeable(closed(each)) for each in conjecture.terms)
        self._atoms_matter = self._has_learners or any(
            isinstance(p, Unknown) and p.at for p in parts
        )
        # Whether nothing can grow but the size of one sample, if that can.
        self.has_one_dimension = len(counts) <= 1 and not self._atoms_matter
        self._ladders = {count: self._ladder(count) for count in counts}

    def sizes(self, extent: Extent) -> dict[Variable, int]:
        counts = (*self.sample_sizes, *self._other_counts)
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
        """Sizes to try, each after its rank. Two classes come first, as one is seldom enough."""
        near = [each for each in scales_in(self._conjecture) if each <= limits.LARGEST_HINT]
        usual = sorted({*range(1, limits.LARGEST_COUNT + 1), *near})
        if count in self.sample_sizes:
            allowed = list(self.allowed(count, usual))
            ranks = {
                allowed[place - 1]: rank
                for rank, places in enumerate(limits.SAMPLE_SIZES)
                for place in places
                if place <= len(allowed)
            }
            large = self.allowed(count, limits.LARGE_SAMPLES)
            ranks = dict.fromkeys(large, len(limits.SAMPLE_SIZES)) | ranks
        else:
            allowed = list(self.allowed(count, [2, 3, 1, *usual[3:]]))
            first = allowed[: limits.CLASSES_BESIDE_SAMPLES]
            ranks = {size: limits.RANK_OF_A_CLASS * i for i, size in enumerate(first)}
        hinted = dict.fromkeys(self.allowed(count, near), limits.RANK_OF_A_HINT)
        return [(rank, size) for size, rank in (hinted | ranks).items()]

    @cached_property
    def in_turn(self) -> list[Extent]:
        """The likeliest to have a witness first."""
        ranks, atoms = zip(
            *(limits.RANKS_OF_ATOMS if self._atoms_matter else [(0, 1)]), strict=True
        )
        choices: list[tuple[int, Sizes]] = [(rank, (i,)) for i, rank in enumerate(ranks)]
        for ladder in map(self._ladders.__getitem__, (*self.sample_sizes, *self._other_counts)):
            longer = ((a + b, (*sizes, size)) for (a, sizes), (b, size) in product(choices, ladder))
            choices = sorted(longer)[: limits.MOST_EXTENTS]
        cut = 1 + len(self.sample_sizes)
        return [Extent(sizes[1:cut], atoms[sizes[0]], sizes[cut:]) for _, sizes in choices]

    def for_an_example(self) -> list[Extent]:
        """One atom comes first, also with large samples, which a hypothesis often asks for."""
        first = [each._replace(atoms=1) for each in self.in_turn[:1]]
        large = [
            each._replace(samples=(size,) * len(each.samples))
            for each in first
            for size in limits.LARGE_SAMPLES
        ]
        return list(dict.fromkeys([*first, *self.in_turn[:1], *large, *self.in_turn]))

    def below(self, extent: Extent) -> list[Extent]:
        """Those to try with one size lowered: to each of the least, and by each power of two."""
        found = []
        for lower in self._lowered(extent):
            steps = {len(lower) - 2**power for power in range(len(lower).bit_length())}
            found += [e for i, e in enumerate(lower) if i < limits.SIZES_ONE_BY_ONE or i in steps]
        return found

    def aslant(self, extent: Extent) -> list[Extent]:
        """Those to try that are smaller although they have one more atom, or one more class."""
        more = tuple(each + 1 for each in extent.classes)
        found = []
        for each in (each for each in self.below(extent) if each.classes == extent.classes):
            if each.samples < extent.samples and self._atoms_matter:
                found.append(each._replace(atoms=each.atoms + 1))
            if more:
                found.append(each._replace(classes=more))
        return found

    def doubts(self, extent: Extent) -> dict[Caveat, list[Extent]]:
        """The caveats of a witness, each with all the extents that have one such size lowered."""
        found = defaultdict(list)
        for each in chain(*self._lowered(extent)):
            if each.samples < extent.samples:
                found[Caveat.SMALLER_SAMPLES_MAY_DO].append(each)
            elif each.atoms < extent.atoms:
                found[Caveat.FEWER_ATOMS_MAY_DO].append(each)
            else:
                found[Caveat.FEWER_CLASSES_MAY_DO].append(each)
        return found

    def _lowered(self, extent: Extent) -> Iterator[list[Extent]]:
        """For one size after another, the extents that are lower in that alone."""

        def lower(counts: Sequence[Variable], sizes: Sizes) -> Iterator[list[Sizes]]:
            for i, count in enumerate(counts):
                allowed = self.allowed(count, range(1, sizes[i]))
                yield [(*sizes[:i], size, *sizes[i + 1 :]) for size in allowed]

        for samples in lower(self.sample_sizes, extent.samples):
            yield [extent._replace(samples=each) for each in samples]
        yield [extent._replace(atoms=each) for each in range(1, extent.atoms)]
        for classes in lower(self._other_counts, extent.classes):
            yield [extent._replace(classes=each) for each in classes]

    # What they cost.

    def is_by_counts(self, extent: Extent) -> bool:
        """Whether one sample is to stand for all its reorderings, on which learners then agree."""
        if not (self._is_exchangeable and self._has_learners):
            return self._is_exchangeable
        steps = self._steps(extent, by_counts=False)
        parts = (part for term in self._conjecture.terms for part in term.parts)
        return any(steps.turns(p) > limits.FEW_SAMPLES for p in parts if is_over_samples(p))

    def is_affordable(self, extent: Extent, statements: Sequence[Term]) -> bool:
        """Whether they can be written out, and the kernel can go through every sample."""
        written = self._steps(extent, self.is_by_counts(extent))
        return (
            self.steps_to_judge(extent, statements) <= limits.MOST_STEPS_OF_A_JUDGEMENT
            and sum(written.of(closed(each)) for each in statements) <= limits.MOST_NODES_GROUNDED
        )

    def steps_to_judge(self, extent: Extent, statements: Sequence[Term]) -> float:
        steps = self._steps(extent, by_counts=False)
        return sum(steps.of(closed(each)) for each in statements)

    def _steps(self, extent: Extent, by_counts: bool) -> Steps:
        return Steps(self.sizes(extent), extent.atoms, self.draws, by_counts)
