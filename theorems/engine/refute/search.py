"""All the searches for one conjecture that has no classes."""

from collections.abc import Iterable, Iterator, Sequence

from theorems.engine.findings import Caveat, Example
from theorems.engine.refute.by_hypothesis import RandomSearch
from theorems.engine.refute.by_solver import Atoms, AtomSearch
from theorems.engine.refute.shrinking import ever_simpler
from theorems.engine.refute.target import Sought, Target, sought_by
from theorems.engine.solvers.smt import Solver
from theorems.kernel.proof import Conjecture


class Search:
    def __init__(self, conjecture: Conjecture, solver: Solver, seed: int) -> None:
        self._random = RandomSearch(conjecture, solver, seed)
        self.by_solver = {each: AtomSearch(Target(conjecture, each), solver) for each in Sought}

    @property
    def cases(self) -> int:
        return self._random.cases

    @property
    def excluded(self) -> int:
        """There is no counterexample on this many atoms or fewer."""
        return self.by_solver[Sought.COUNTEREXAMPLE].excluded

    def example(self, atoms: int, walks: int, *, persist: bool) -> Example | None:
        """The solver does not know ``exp`` and ``log`` exactly, so with them there are walks."""
        search = self.by_solver[Sought.EXAMPLE_OF_THE_HYPOTHESES]
        found = search.up_to(atoms, persist=persist)
        if not found and walks and not search.is_algebraic:
            found = self._random.run([search.target], walks)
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
        obstacles: Iterable[Atoms] = (),
    ) -> Iterator[Example]:
        """The first that is found, and then ever simpler ones."""
        searches = [self.by_solver[each] for each in sought]
        tries = (s.up_to(atoms, persist=persist) or s.on_atoms(obstacles) for s in searches)
        found = next(filter(None, tries), None)
        targets = [search.target for search in searches if not search.is_exhausted]
        if not found and targets and walks:
            found = self._random.run(targets, walks)
        if found:
            yield from ever_simpler(self.by_solver[sought_by(found)], found)

    def caveats(self, witness: Example) -> list[Caveat]:
        is_fewest = witness.size <= self.by_solver[sought_by(witness)].excluded + 1
        return [] if is_fewest else [Caveat.FEWER_ATOMS_MAY_DO]
