"""Finite model finding, by a portfolio of Z3, local search in floating point and random walks."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from random import Random
from typing import TYPE_CHECKING

from theorems.engine import limits
from theorems.engine.findings import Caveat, Example
from theorems.engine.refute.by_hypothesis import RandomSearch
from theorems.engine.refute.by_solver import Atoms, AtomSearch
from theorems.engine.refute.cases import towards_general_position
from theorems.engine.refute.layout import affordable_atoms, every_atom_matters, most_instances
from theorems.engine.refute.search import AT_FIRST, Effort, Search, Sources, Witness
from theorems.engine.refute.shrinking import ever_simpler
from theorems.engine.refute.target import Sought, Target, sought_by
from theorems.engine.solvers.smt import Solver
from theorems.kernel.proof import Conjecture

if TYPE_CHECKING:  # NumPy is loaded only once a claim needs it.
    from theorems.engine.refute.by_floats import FloatSearch


class FiniteSearch(Search):
    """The search for a conjecture with no classes, no unknown functions and no ``reals``."""

    def __init__(self, conjecture: Conjecture, solver: Solver, seed: int) -> None:
        super().__init__(conjecture, solver, seed)
        self._random = RandomSearch(conjecture, solver, seed)
        self._cases = self._random.cases
        self._shares = Random(seed)
        self._first_perturbation = self._perturbed(times=1)
        self._by_floats: dict[int, FloatSearch] = {}
        self.by_solver = {each: AtomSearch(Target(conjecture, each), solver) for each in Sought}

    @property
    def excluded(self) -> int:
        return self.by_solver[Sought.COUNTEREXAMPLE].excluded

    def example(self, effort: Effort) -> Example | None:
        search = self.by_solver[Sought.EXAMPLE_OF_THE_HYPOTHESES]
        found = search.up_to(effort.atoms, persist=effort.persist)
        if not found and effort.walks and not search.is_algebraic:  # Z3 only approximates exp.
            floats = self._in_floats(effort.atoms)
            likely = (
                case for e in floats for case in islice(e.likely_cases(), limits.ROUNDED_EXAMPLES)
            )
            found = next(filter(None, map(search.target.judge, likely)), None)
            found = found or self._random.run([search.target], effort.walks)
        if found:
            self._random.start = found
        return found

    def witnesses(
        self, sought: Sequence[Sought], effort: Effort, obstacles: Iterable[Atoms] = ()
    ) -> Iterator[Witness]:
        atoms, walks, steps, persist, perturb = effort
        searches, found = [self.by_solver[each] for each in sought], None
        if not self.by_solver[Sought.COUNTEREXAMPLE].is_algebraic:  # Z3 only approximates exp.
            found = self._counterexample(sought, atoms, max(steps, limits.LEAST_FLOAT_STEPS))
            searches = [s for s in searches if persist or s.target.sought is Sought.UNDEFINED_TERM]
        tries = (
            each.up_to(atoms, persist=persist) or each.on_atoms(obstacles) for each in searches
        )
        found = found or next(filter(None, tries), None)
        self.has_stalled = any(each.is_algebraic and not each.excluded for each in searches)
        may_perturb = (persist or perturb) and Sought.COUNTEREXAMPLE in sought
        if not found and may_perturb and self._random.start:
            found = self._first_failure([self._first_perturbation], math.inf)
        if not found and steps:
            found = self._counterexample(sought, atoms, steps)
        targets = [search.target for search in searches if not search.is_exhausted]
        if not found and targets and walks:
            found = self._random.run(targets, walks)
        if found:
            yield from self.simplified(found)

    def simplified(self, found: Example) -> Iterator[Witness]:
        search = self.by_solver[sought_by(found)]
        for each in ever_simpler(search, found):
            is_fewest = each.size <= search.excluded + 1
            yield Witness(each, () if is_fewest else (Caveat.FEWER_ATOMS_MAY_DO,))

    def candidates(self) -> Iterator[Sources]:
        more = self._perturbed(2 * limits.ENOUGH_CASES)  # Some will come twice.
        yield [self._perturbed(1), self._sampled(), more, self._solved()]

    def _perturbed(self, times: int) -> Iterator[Example]:
        """A case in general position and then those on the way to it, so many times over."""
        valid = self.by_solver[Sought.EXAMPLE_OF_THE_HYPOTHESES]
        start = self._solver.has_time() and (self._random.start or self.example(AT_FIRST))
        for _ in range(times):
            if not (start and (way := list(towards_general_position(valid, start, self._shares)))):
                return
            yield from reversed(way)

    def _sampled(self) -> Iterator[Example]:
        for search in reversed(list(self._in_floats(self._atoms_of_a_case))):
            yield from search.likely_cases()

    def _solved(self) -> Iterator[Example]:
        if self._solver.has_time():
            valid = self.by_solver[Sought.EXAMPLE_OF_THE_HYPOTHESES]
            yield from self._cases.from_solver(valid, self._affordable(self._atoms_of_a_case))

    @property
    def _atoms_of_a_case(self) -> int:
        return max(limits.ATOMS_OF_A_CASE, self._random.start.size if self._random.start else 1)

    def _affordable(self, atoms: int) -> int:
        """The most atoms, up to these, that can matter and can be evaluated in good time."""
        if not every_atom_matters(self._conjecture):
            atoms = min(atoms, max(1, most_instances(self._conjecture)))
        return min(atoms, affordable_atoms(self._conjecture))

    def _counterexample(self, sought: Sequence[Sought], atoms: int, steps: int) -> Example | None:
        """A counterexample from floating point, on atoms that the solver has not ruled out."""
        if Sought.COUNTEREXAMPLE not in sought:
            return None
        for search in self._in_floats(atoms, fewest=self.excluded + 1):
            self._solver.seconds_left()
            if found := search.counterexample(steps):
                return found
        return None

    def _in_floats(self, atoms: int, fewest: int = 1) -> Iterator["FloatSearch"]:
        from theorems.engine.refute.by_floats import FloatSearch

        for size in range(fewest, self._affordable(atoms) + 1):
            if size not in self._by_floats:
                layout = self.by_solver[Sought.COUNTEREXAMPLE].layout(size)
                self._by_floats[size] = FloatSearch(layout, self._seed, self._random.start)
            yield self._by_floats[size]
