"""Finite model finding for a conjecture about classes, by iterative deepening on the counts."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile

from theorems.engine import limits
from theorems.engine.findings import Caveat, Example
from theorems.engine.prove.prover import Depth, Prover
from theorems.engine.refute.by_solver import Atoms
from theorems.engine.refute.finite import FiniteSearch
from theorems.engine.refute.search import (
    AT_FIRST,
    Effort,
    Search,
    Sources,
    Witness,
    first_fruitful,
)
from theorems.engine.refute.sizes import (
    Sized,
    Sizes,
    has_many_classes,
    small_sizes,
    suggested_sizes,
)
from theorems.engine.refute.symmetry import symmetric_example
from theorems.engine.refute.target import Sought, sought_by
from theorems.engine.samples.prover import SampleProver, provers_for
from theorems.engine.solvers.smt import Solver
from theorems.kernel.names import free_counts, has_classes
from theorems.kernel.proof import Conjecture
from theorems.kernel.terms import Apply, Number, Term, TooLarge


class CountSearch(Search):
    """Writes the classes out at one size after another, and runs a ``FiniteSearch`` on each."""

    def __init__(self, conjecture: Conjecture, solver: Solver, seed: int) -> None:
        super().__init__(conjecture, solver, seed)
        self._counts = free_counts(conjecture.terms)
        self._sized: dict[Sizes, Sized] = {}
        self._searches: dict[Sizes, FiniteSearch | None] = {}
        self._provers: dict[Sizes, Prover] = {}
        self._examples: dict[Sizes, Example] = {}

    @property
    def cases(self) -> int:
        on_walks = sum(each.cases for each in self._searches.values() if each)
        return max(len(self._cases), on_walks)  # The two may overlap.

    @property
    def has_tried_every_case(self) -> bool:
        return not self._counts and self._has_few_cases

    @property
    def _has_few_cases(self) -> bool:
        return any(each and each.has_tried_every_case for each in self._searches.values())

    def _at(self, sizes: Sizes) -> Sized:
        values: dict[Term, Term] = dict(zip(self._counts, map(Number, sizes), strict=True))
        return self._sized.setdefault(sizes, Sized(self._conjecture, values))

    def _search(self, sizes: Sizes) -> FiniteSearch | None:
        """The search at these sizes, unless the classes are too many to write out."""
        if sizes not in self._searches:
            self._searches[sizes] = None
            with suppress(TooLarge):
                written = self._at(sizes).written_out
                if sum(term.size for term in written.terms) <= limits.MOST_NODES_WRITTEN_OUT:
                    self._searches[sizes] = FiniteSearch(written, self._solver, self._seed)
        return self._searches[sizes]

    def _sizes(self, effort: Effort) -> list[Sizes]:
        most = effort.atoms + 1
        suggested = suggested_sizes(self._conjecture, above=most) if effort.persist else []
        return [*small_sizes(len(self._counts), most), *suggested]

    def _in_turn(self, effort: Effort) -> Iterator[tuple[Sizes, FiniteSearch]]:
        return ((sizes, each) for sizes in self._sizes(effort) if (each := self._search(sizes)))

    def example(self, effort: Effort) -> Example | None:
        on_few_atoms = effort._replace(atoms=min(effort.atoms, limits.MOST_ATOMS_WITH_CLASSES))
        examples = (self._example_at(sizes, on_few_atoms) for sizes in self._sizes(effort))
        return next(filter(None, examples), None)

    def _example_at(self, sizes: Sizes, effort: Effort) -> Example | None:
        if sizes in self._examples:
            return self._examples[sizes]
        sized, example = self._at(sizes), None
        if has_many_classes(sized.fixed):
            with suppress(TooLarge):
                example = symmetric_example(sized, effort, self._solver, self._seed)
        if not example and (search := self._search(sizes)) and (found := search.example(effort)):
            example = sized.restored(found, Sought.EXAMPLE_OF_THE_HYPOTHESES)
        return example and self._examples.setdefault(sizes, example)

    def witnesses(
        self, sought: Sequence[Sought], effort: Effort, obstacles: Iterable[Atoms] = ()
    ) -> Iterator[Witness]:
        if has_many_classes(self._conjecture) and not effort.persist:
            return iter(())  # Writing them out takes longer than most proofs do.
        # Chance is slow, so it gets its turn only once the solver has had one at each size.
        efforts = dict.fromkeys([effort._replace(walks=0, steps=0), effort])
        return first_fruitful(finds for e in efforts for finds in self._at_each_size(sought, e))

    def _at_each_size(
        self, sought: Sequence[Sought], effort: Effort
    ) -> Iterator[Iterator[Witness]]:
        for sizes, search in self._in_turn(effort):
            # With more classes fewer atoms are tried, as the unknowns are their product.
            classes = max(sizes, default=0)
            room = effort.atoms + 3 - classes if effort.persist else effort.atoms - 1
            here = effort._replace(
                atoms=max(1, min(effort.atoms, limits.MOST_ATOMS_WITH_CLASSES, room))
            )
            by_chance = (effort.walks or effort.steps) and classes <= limits.MOST_CLASSES_FOR_WALKS
            if not (by_chance and self._example_at(sizes, AT_FIRST)):
                here = here._replace(walks=0, steps=0)
            yield self._ever_smaller(sizes, search.witnesses(sought, here))
            self.has_stalled = search.has_stalled
            if self.has_stalled and not effort.persist:
                return  # With more classes it would stall again.

    def _ever_smaller(self, sizes: Sizes, finds: Iterable[Witness]) -> Iterator[Witness]:
        """The finds at these sizes, and then the outcome of a closer look at smaller sizes."""
        last = None
        for last in self._restored(sizes, finds):
            yield last
        if last:
            yield self._with_fewer_classes(sizes, last)

    def _restored(self, sizes: Sizes, finds: Iterable[Witness]) -> Iterator[Witness]:
        for found, caveats in finds:
            if example := self._at(sizes).restored(found, sought_by(found)):
                yield Witness(example, (Caveat.FEWER_CLASSES_MAY_DO, *caveats))

    def _with_fewer_classes(self, sizes: Sizes, witness: Witness) -> Witness:
        """The witness of the smallest size, with no caveat on that if the smaller are ruled out."""
        kind, is_sure = sought_by(witness.example), True
        if len(sizes) == 1 and sizes[0] > limits.MOST_PROVED_ONE_BY_ONE:
            fewer = Apply("<=", self._counts[0], Number(sizes[0] - 1))
            given = (*self._conjecture.given, fewer)
            prover = next(provers_for(replace(self._conjecture, given=given), self._solver))
            is_sure = rules_out(prover, kind)
        else:
            for smaller, search in self._in_turn(Effort(max(sizes, default=1))):
                if sum(smaller) >= sum(sizes) or search.by_solver[kind].is_exhausted:
                    continue
                if rules_out(self._prover(smaller), kind):
                    continue
                finds = search.witnesses(
                    [kind], Effort(limits.MOST_ATOMS_WITH_CLASSES - 1, persist=True)
                )
                if better := list(self._restored(smaller, finds)):
                    witness = better[-1]
                    break
                is_sure = False
        return witness.without(Caveat.FEWER_CLASSES_MAY_DO) if is_sure else witness

    def candidates(self) -> Iterator[Sources]:
        """Cases at a few small sizes. If one of those has few cases, at ever larger sizes too."""
        small = small_sizes(len(self._counts), limits.KINDS_OF_CASE)[::-1][: limits.KINDS_OF_CASE]
        yield from filter(None, map(self._sources, dict.fromkeys([*small, *self._examples])))
        if self._counts and self._has_few_cases:
            larger = ((size,) * len(self._counts) for size in range(1, limits.LARGEST_COUNT))
            yield from takewhile(bool, map(self._sources, larger))

    def _sources(self, sizes: Sizes) -> Sources:
        search = self._search(sizes)
        return [map(self._at(sizes).filled, e) for e in next(search.candidates())] if search else []

    def simplified(self, found: Example) -> Iterator[Witness]:
        sizes = tuple(int(found.constants[count.name]) for count in self._counts)
        search = self._search(sizes)
        assert search  # The case has come from it.
        return self._ever_smaller(sizes, search.simplified(found))

    def _prover(self, sizes: Sizes) -> Prover:
        if sizes not in self._provers:
            self._provers[sizes] = Prover(self._at(sizes).fixed, self._solver, written_out=True)
        return self._provers[sizes]

    def proved_sizes(self, atoms: int) -> Iterator[dict[str, int]]:
        for sizes, _ in self._in_turn(Effort(atoms)) if self._counts else ():
            if self._example_at(sizes, AT_FIRST):
                if not rules_out(self._prover(sizes), Sought.COUNTEREXAMPLE):
                    return
                yield {count.name: size for count, size in zip(self._counts, sizes, strict=True)}


def tabular_search(conjecture: Conjecture, solver: Solver, seed: int) -> Search:
    """The search for a conjecture whose witnesses are tables of numbers, with no formulas."""
    make = CountSearch if has_classes(conjecture.terms) else FiniteSearch
    return make(conjecture, solver, seed)


def rules_out(prover: Prover | SampleProver, kind: Sought) -> bool:
    goals = [
        each for each in prover.open_goals if each.definedness or kind is Sought.COUNTEREXAMPLE
    ]
    return all(prover.prove(goal, Depth.COMBINATIONS) for goal in goals)
