"""The searches for a conjecture about classes: at one size after another, the smallest first."""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice, takewhile

from theorems.engine.findings import Caveat, Example
from theorems.engine.prove.prover import Depth, Prover
from theorems.engine.refute.by_solver import Atoms
from theorems.engine.refute.search import Search
from theorems.engine.refute.sizes import LARGEST_SUGGESTED, Sized, small_sizes, suggested_sizes
from theorems.engine.refute.target import Sought, sought_by
from theorems.engine.solvers.smt import Solver
from theorems.kernel.names import free_counts, has_classes
from theorems.kernel.proof import Conjecture
from theorems.kernel.terms import Apply, Number, TooLarge

Sizes = tuple[int, ...]  # One for each count that is not fixed.
MOST_ATOMS = 4
MOST_CLASSES_FOR_WALKS = 4
MOST_PROVED_ONE_BY_ONE = 5
SIZES_OF_CASES = 3
MOST_NODES = 40_000  # Written out.


class CountSearch:
    """Offers what ``Search`` does. The more atoms it is asked to try, the more classes it tries."""

    excluded = 0  # What holds of some counts says nothing of all.

    def __init__(self, conjecture: Conjecture, solver: Solver, seed: int) -> None:
        self._conjecture, self._solver, self._seed = conjecture, solver, seed
        self._counts = free_counts(conjecture.terms)
        self._searches: dict[Sizes, tuple[Sized, Search] | None] = {}
        self._provers: dict[Sizes, Prover] = {}
        self._examples: dict[Sizes, Example] = {}
        self._caveats: list[Caveat] = []  # Those of the last witness.

    @property
    def cases(self) -> int:
        return sum(each[1].cases for each in self._searches.values() if each)

    @property
    def has_tried_every_case(self) -> bool:
        searches = [each[1] for each in self._searches.values() if each]
        return not self._counts and any(each.has_tried_every_case for each in searches)

    def try_cases(self, wanted: int) -> Iterator[Example]:
        share = math.ceil(wanted / SIZES_OF_CASES)
        for (sized, search), most in self._sources_of_cases(share, wanted):
            if self.cases >= wanted:
                return
            finds = search.try_cases(search.cases + min(most, wanted - self.cases))
            if witnesses := list(self._restored(sized, search, finds)):
                yield witnesses[-1]
                return

    def candidates(self) -> list[Iterator[Example]]:
        """Sources of distributions that meet the hypotheses, at a few small sizes."""
        valid = Sought.EXAMPLE_OF_THE_HYPOTHESES
        return [
            filter(None, map(partial(sized.restored, sought=valid), source))
            for (sized, search), _ in islice(self._sources_of_cases(1), SIZES_OF_CASES)
            for source in search.candidates()
        ]

    def _sources_of_cases(self, *shares: int) -> Iterator[tuple[tuple[Sized, Search], int]]:
        """A few small sizes, and those with an example. If each has few cases, ever larger ones."""
        small = small_sizes(len(self._counts), SIZES_OF_CASES)[::-1][:SIZES_OF_CASES]
        ready = list(filter(None, map(self._at, dict.fromkeys([*small, *self._examples]))))
        yield from ((each, share) for share in shares for each in ready)
        if self._counts and any(search.has_tried_every_case for _, search in ready):
            larger = ((size,) * len(self._counts) for size in range(1, LARGEST_SUGGESTED))
            yield from (
                (each, max(shares)) for each in takewhile(bool, map(self._at, larger)) if each
            )

    def _sized(self, sizes: Sizes) -> Sized:
        return Sized(self._conjecture, dict(zip(self._counts, map(Number, sizes), strict=True)))

    def _in_turn(
        self, atoms: int, *, with_suggested: bool
    ) -> Iterator[tuple[Sizes, Sized, Search]]:
        most = atoms + 1
        suggested = suggested_sizes(self._conjecture, above=most) if with_suggested else []
        for sizes in (*small_sizes(len(self._counts), most), *suggested):
            if ready := self._at(sizes):
                yield sizes, *ready

    def _at(self, sizes: Sizes) -> tuple[Sized, Search] | None:
        """None if it is too large."""
        if sizes not in self._searches:
            self._searches[sizes], sized = None, self._sized(sizes)
            with suppress(TooLarge):
                if sum(term.size for term in sized.written_out.terms) <= MOST_NODES:
                    search = Search(sized.written_out, self._solver, self._seed)
                    self._searches[sizes] = sized, search
        return self._searches[sizes]

    def example(self, atoms: int, walks: int, *, persist: bool) -> Example | None:
        for sizes, sized, search in self._in_turn(atoms, with_suggested=persist):
            found = self._example_at(sizes, search, min(atoms, MOST_ATOMS), walks, persist)
            if found and (example := sized.restored(found, Sought.EXAMPLE_OF_THE_HYPOTHESES)):
                return example
        return None

    def _example_at(
        self, sizes: Sizes, search: Search, atoms: int, walks: int = 0, persist: bool = False
    ) -> Example | None:
        if sizes not in self._examples and (found := search.example(atoms, walks, persist=persist)):
            self._examples[sizes] = found
        return self._examples.get(sizes)

    def witnesses(
        self,
        sought: Sequence[Sought],
        atoms: int,
        walks: int,
        *,
        persist: bool,
        steps: int = 0,
        obstacles: Iterable[Atoms] = (),
    ) -> Iterator[Example]:
        """Chance is slow, so it gets its turn only once the solver has had one at each size."""
        for by_chance in dict.fromkeys([(0, 0), (walks, steps)]):
            last = None
            for last in self._of_the_first_size(sought, atoms, *by_chance, persist=persist):
                yield last
            if last:
                return

    def _of_the_first_size(
        self, sought: Sequence[Sought], atoms: int, walks: int, steps: int, *, persist: bool
    ) -> Iterator[Example]:
        """Those of the first size that has any. Then the smaller sizes get a closer look."""
        for sizes, sized, search in self._in_turn(atoms, with_suggested=persist):
            # With more classes fewer atoms are tried, as the unknowns are their product.
            room = atoms + 3 - max(sizes, default=0) if persist else atoms - 1
            most = max(1, min(atoms, MOST_ATOMS, room))
            is_small = max(sizes, default=0) <= MOST_CLASSES_FOR_WALKS
            by_chance = bool((walks or steps) and is_small and self._example_at(sizes, search, 2))
            finds = search.witnesses(
                sought, most, walks * by_chance, persist=persist, steps=steps * by_chance
            )
            last = None
            for last in self._restored(sized, search, finds):
                yield last
            if last:
                yield from self._with_fewer_classes(sizes, last)
                return
            asked = [search.by_solver[each] for each in sought]
            if not persist and any(each.is_algebraic and not each.excluded for each in asked):
                return  # The solver has stalled, and with more classes it would again.

    def _restored(
        self, sized: Sized, search: Search, finds: Iterable[Example]
    ) -> Iterator[Example]:
        for found in finds:
            if witness := sized.restored(found, sought_by(found)):
                self._caveats = [Caveat.FEWER_CLASSES_MAY_DO, *search.caveats(found)]
                yield witness

    def _with_fewer_classes(self, sizes: Sizes, witness: Example) -> Iterator[Example]:
        """Each smaller size has a witness too, or a proof, or else is left in doubt."""
        kind, is_sure = sought_by(witness), True
        if len(sizes) == 1 and sizes[0] > MOST_PROVED_ONE_BY_ONE:
            fewer = Apply("<=", self._counts[0], Number(sizes[0] - 1))
            given = (*self._conjecture.given, fewer)
            prover = Prover(replace(self._conjecture, given=given), self._solver)
            is_sure = _rules_out(prover, kind)
        else:
            largest = max(sizes, default=1)
            for smaller, sized, search in self._in_turn(largest, with_suggested=False):
                if sum(smaller) >= sum(sizes) or search.by_solver[kind].is_exhausted:
                    continue
                if _rules_out(self._prover(smaller), kind):
                    continue
                finds = search.witnesses([kind], MOST_ATOMS - 1, 0, persist=True)
                if better := list(self._restored(sized, search, finds)):
                    witness = better[-1]
                    break
                is_sure = False
        if is_sure:
            self._caveats.remove(Caveat.FEWER_CLASSES_MAY_DO)
        yield witness

    def caveats(self, witness: Example) -> list[Caveat]:
        return self._caveats

    def _prover(self, sizes: Sizes) -> Prover:
        if sizes not in self._provers:
            self._provers[sizes] = Prover(self._sized(sizes).fixed, self._solver, written_out=True)
        return self._provers[sizes]

    def proved_sizes(self, atoms: int) -> Iterator[dict[str, int]]:
        """Those where the hypotheses can hold and the claim is proved, until one fails."""
        for sizes, _, search in self._in_turn(atoms, with_suggested=False) if self._counts else ():
            if self._example_at(sizes, search, 2):
                if not _rules_out(self._prover(sizes), Sought.COUNTEREXAMPLE):
                    return
                yield {count.name: size for count, size in zip(self._counts, sizes, strict=True)}


def plain_search(conjecture: Conjecture, solver: Solver, seed: int) -> Search | CountSearch:
    """For one with no unknown function of numbers, and no quantifier over them."""
    return (CountSearch if has_classes(conjecture.terms) else Search)(conjecture, solver, seed)


def _rules_out(prover: Prover, kind: Sought) -> bool:
    goals = [
        each for each in prover.open_goals if each.definedness or kind is Sought.COUNTEREXAMPLE
    ]
    return all(prover.prove(goal, Depth.COMBINATIONS) for goal in goals)
