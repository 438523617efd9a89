"""All the searches for one conjecture that has no classes."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from random import Random
from typing import TYPE_CHECKING

from theorems.engine.findings import Caveat, Example
from theorems.engine.refute.by_hypothesis import RandomSearch
from theorems.engine.refute.by_solver import Atoms, AtomSearch
from theorems.engine.refute.cases import in_general_position
from theorems.engine.refute.layout import affordable_atoms, every_atom_matters, most_instances
from theorems.engine.refute.shrinking import ever_simpler
from theorems.engine.refute.target import Sought, Target, sought_by
from theorems.engine.solvers.smt import Solver
from theorems.kernel.proof import Conjecture

if TYPE_CHECKING:  # NumPy is loaded only once a claim needs it.
    from theorems.engine.refute.by_floats import FloatSearch

FEW_STEPS = 25
ATOMS_OF_A_CASE = 3
FEW = 5


class Search:
    def __init__(self, conjecture: Conjecture, solver: Solver, seed: int) -> None:
        self._random = RandomSearch(conjecture, solver, seed)
        self._conjecture, self._solver, self._seed = conjecture, solver, seed
        self._has_tried_general_position = False
        self._by_floats: dict[int, FloatSearch] = {}
        self.by_solver = {each: AtomSearch(Target(conjecture, each), solver) for each in Sought}

    @property
    def cases(self) -> int:
        return len(self._random.cases)

    @property
    def has_tried_every_case(self) -> bool:
        return self._random.cases.are_all

    @property
    def excluded(self) -> int:
        """There is no counterexample on this many atoms or fewer."""
        return self.by_solver[Sought.COUNTEREXAMPLE].excluded

    def example(self, atoms: int, walks: int, *, persist: bool) -> Example | None:
        """The solver does not know ``exp`` and ``log`` exactly, so with them there are walks."""
        search = self.by_solver[Sought.EXAMPLE_OF_THE_HYPOTHESES]
        found = search.up_to(atoms, persist=persist)
        if not found and walks and not search.is_algebraic:
            likely = (islice(each.likely_cases(), FEW) for each in self._in_floats(atoms))
            found = next(filter(None, map(search.target.judge, chain.from_iterable(likely))), None)
            found = found or self._random.run([search.target], walks)
        if found:
            self._random.start = found
        return found

    def witnesses(
        self,
        sought: Sequence[Sought],
        atoms: int,
        walks: int,
        *,
        persist: bool,
        steps: int = 0,
        obstacles: Iterable[Atoms] = (),
        glance: bool = False,
    ) -> Iterator[Example]:
        """The first that is found, and then ever simpler ones. ``steps`` are in floating point."""
        searches = [self.by_solver[each] for each in sought]
        # The solver does not know exp and log exactly, so with them floating point goes first.
        is_algebraic = self.by_solver[Sought.COUNTEREXAMPLE].is_algebraic
        found = None if is_algebraic else self._counterexample(sought, atoms, max(steps, FEW_STEPS))
        if not is_algebraic and not persist:
            searches = [each for each in searches if each.target.sought is Sought.UNDEFINED_TERM]
        tries = (
            s.up_to(atoms, persist=persist, glance=glance) or s.on_atoms(obstacles)
            for s in searches
        )
        found = found or next(filter(None, tries), None)
        if not found and persist and Sought.COUNTEREXAMPLE in sought:
            found = self._in_general_position()
        if not found and steps:
            found = self._counterexample(sought, atoms, steps)
        targets = [search.target for search in searches if not search.is_exhausted]
        if not found and targets and walks:
            found = self._random.run(targets, walks)
        if found:
            yield from ever_simpler(self.by_solver[sought_by(found)], found)

    def _in_general_position(self) -> Example | None:
        """A counterexample on the way from the first valid case to such a one. It looks once."""
        if self._has_tried_general_position or not (start := self._random.start):
            return None
        self._has_tried_general_position = True
        valid = self.by_solver[Sought.EXAMPLE_OF_THE_HYPOTHESES]
        moved = in_general_position(valid, start, Random(self._seed))
        return self._random.cases.try_out(moved, math.inf)

    def _counterexample(self, sought: Sequence[Sought], atoms: int, steps: int) -> Example | None:
        """In floating point, on the numbers of atoms that the solver has not ruled out."""
        if Sought.COUNTEREXAMPLE not in sought:
            return None
        for search in self._in_floats(atoms, fewest=self.excluded + 1):
            self._solver.seconds_left()
            if found := search.counterexample(steps):
                return found
        return None

    def _in_floats(self, atoms: int, fewest: int = 1) -> Iterator["FloatSearch"]:
        from theorems.engine.refute.by_floats import FloatSearch

        most = min(atoms, affordable_atoms(self._conjecture))
        if not every_atom_matters(self._conjecture):
            most = min(most, max(1, most_instances(self._conjecture)))
        for size in range(fewest, most + 1):
            if size not in self._by_floats:
                layout = self.by_solver[Sought.COUNTEREXAMPLE].layout(size)
                self._by_floats[size] = FloatSearch(layout, self._seed, self._random.start)
            yield self._by_floats[size]

    def try_cases(self, wanted: int) -> Iterator[Example]:
        """Evaluate the claim exactly on so many cases. It yields as ``witnesses`` does."""
        cases, found = self._random.cases, self._in_general_position()
        if not (found or len(cases) >= wanted or cases.are_all):
            found = cases.try_out(chain(*self.candidates()), wanted)
        if found:
            yield from ever_simpler(self.by_solver[Sought.COUNTEREXAMPLE], found)

    def candidates(self) -> list[Iterator[Example]]:
        """Sources of distributions that are likely to meet the hypotheses."""
        start, solving = self._random.start, self.by_solver[Sought.EXAMPLE_OF_THE_HYPOTHESES]
        searches = list(self._in_floats(max(ATOMS_OF_A_CASE, start.size if start else 1)))
        likely = chain.from_iterable(each.likely_cases() for each in reversed(searches))
        models = self._random.cases.from_solver(solving, len(searches))
        return [likely, models] if self._solver.has_time() else [likely]

    def caveats(self, witness: Example) -> list[Caveat]:
        is_fewest = witness.size <= self.by_solver[sought_by(witness)].excluded + 1
        return [] if is_fewest else [Caveat.FEWER_ATOMS_MAY_DO]
