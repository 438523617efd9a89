"""Finite model finding for a conjecture about samples, at one extent after another."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import cached_property
from itertools import chain, islice

from theorems.engine import limits
from theorems.engine.counts import rules_out, tabular_search
from theorems.engine.findings import Caveat, Example
from theorems.engine.formulas.search import FormulaSearch
from theorems.engine.formulas.settling import Settler
from theorems.engine.grounded.extents import Extent, Extents
from theorems.engine.grounded.grounding import Grounding
from theorems.engine.polarity import speaks_of_reals
from theorems.engine.prove.prover import Prover
from theorems.engine.refute.by_solver import Atoms
from theorems.engine.refute.search import Effort, Search, Sources, Witness, first_fruitful
from theorems.engine.refute.target import Sought, Target, sought_by
from theorems.engine.solvers.smt import Solver
from theorems.kernel.proof import Conjecture
from theorems.kernel.terms import TooLarge, Unknown
from theorems.language.shapes import is_over_reals

ALL_MAY_BE_SMALLER = (
    Caveat.SMALLER_SAMPLES_MAY_DO,
    Caveat.FEWER_ATOMS_MAY_DO,
    Caveat.FEWER_CLASSES_MAY_DO,
)


class _Attempt:
    """One grounding, and the searches on it."""

    def __init__(self, grounding: Grounding, solver: Solver, seed: int) -> None:
        self.grounding, self._solver, self._seed = grounding, solver, seed
        terms = grounding.conjecture.terms
        self.nodes = len({part for term in terms for part in term.parts})
        self._make = FormulaSearch if speaks_of_reals(*terms) else tabular_search
        self.is_small = self.nodes <= limits.FEW_NODES_GROUNDED

    @cached_property
    def plain(self) -> Search:
        return self._make(self.grounding.conjecture, self._solver, self._seed)

    @cached_property
    def guided(self) -> Search:
        if (guided := self.grounding.guided) == self.grounding.conjecture:
            return self.plain
        return self._make(guided, self._solver, self._seed)

    def paced(self) -> AbstractContextManager[None]:
        """On a large grounding, the solver answers at once or not at all."""
        return nullcontext() if self.is_small else self._solver.hurrying()

    def finds(self, sought: Sought, effort: Effort) -> Iterator[Example]:
        """Ever simpler ones. Floating point goes first, as the terms have many cases."""
        ways = []
        if sought is Sought.COUNTEREXAMPLE:
            steps = max(effort.steps, limits.STEPS_BESIDE_SAMPLES[effort.persist])
            ways.append((self.guided, Effort(1, steps=steps, solve=False)))
        if not ways or (self.is_small and effort.persist):
            ways.append((self.plain, Effort(1, persist=effort.persist)))
        finds = first_fruitful(search.witnesses([sought], each) for search, each in ways)
        while True:
            with self.paced():
                found = next(finds, None)
            if not found:
                return
            yield found.example


class SampleSearch(Search):
    """Writes the conjecture out in constants, and runs the other searches on that."""

    def __init__(self, conjecture: Conjecture, solver: Solver, seed: int) -> None:
        super().__init__(conjecture, solver, seed)
        self._extents = Extents(conjecture)
        self._attempts: dict[tuple[Extent, Sought], _Attempt | None] = {}
        self._example: Extent | None = None
        self._latest_case: tuple[Extent, _Attempt, Example]
        parts = [part for term in conjecture.terms for part in term.parts]
        has_reals = any(is_over_reals(p) or (isinstance(p, Unknown) and p.numbers) for p in parts)
        self._settler = Settler(solver) if has_reals else None
        if has_reals:
            self.most_misses = limits.MOST_MISSES_WITH_FORMULAS

    def _attempt(self, extent: Extent, sought: Sought) -> _Attempt | None:
        """None if it is too large, or plainly has no find."""
        if (extent, sought) not in self._attempts:
            self._solver.seconds_left()
            self._attempts[extent, sought] = None
            with suppress(TooLarge):
                if self._extents.is_affordable(extent):
                    grounding = Grounding(self._conjecture, self._extents, extent, sought)
                    attempt = _Attempt(grounding, self._solver, self._seed)
                    self._attempts[extent, sought] = None if grounding.is_hopeless else attempt
        return self._attempts[extent, sought]

    def _within(
        self, budget: int, extents: Iterable[Extent], sought: Sought
    ) -> Iterator[tuple[Extent, _Attempt]]:
        """The first few, until their nodes have used the budget up."""
        for extent in extents:
            if attempt := self._attempt(extent, sought):
                yield extent, attempt
                if (budget := budget - attempt.nodes - limits.NODES_OF_AN_EXTENT) <= 0:
                    return

    def _judged(self, attempt: _Attempt, found: Example, sought: Sought) -> Example | None:
        """The find as one for the original. An undefined term comes first."""
        if not (example := attempt.grounding.restored(found)):
            return None
        kinds = [Sought.UNDEFINED_TERM, sought] if sought is Sought.COUNTEREXAMPLE else [sought]
        for target in (Target(self._conjecture, kind) for kind in kinds):
            if self._settler:
                judged = self._settler.judge(target, example)[0]
            else:
                judged = target.judge(example)
            if judged:
                return judged
        return None

    def example(self, effort: Effort) -> Example | None:
        sought = Sought.EXAMPLE_OF_THE_HYPOTHESES
        in_turn = self._extents.in_turn()
        extents = dict.fromkeys([*(each._replace(atoms=1) for each in in_turn[:1]), *in_turn])
        for extent, attempt in self._within(_budget(effort), extents, sought):
            for search in dict.fromkeys([attempt.plain, attempt.guided][: 1 + effort.persist]):
                with attempt.paced():
                    found = search.example(effort._replace(atoms=1))
                if found and (example := self._judged(attempt, found, sought)):
                    self._example = extent
                    return example
        return None

    def witnesses(
        self, sought: Sequence[Sought], effort: Effort, obstacles: Iterable[Atoms] = ()
    ) -> Iterator[Witness]:
        extents = self._extents.in_turn()
        return first_fruitful(
            self._ever_smaller(extent, attempt, attempt.finds(kind, effort), kind)
            for kind in sought
            for extent, attempt in self._within(_budget(effort), extents, kind)
        )

    def _ever_smaller(
        self, extent: Extent, attempt: _Attempt, finds: Iterator[Example], sought: Sought
    ) -> Iterator[Witness]:
        """The first find that stands, then one of the smallest extent, and then a simpler one."""
        judged = (self._judged(attempt, found, sought) for found in finds)
        if not (example := next(filter(None, judged), None)):
            return
        yield Witness(example, self._doubts(extent, None))
        effort = Effort(1, persist=True)
        below = self._within(limits.NODES_OF_A_DESCENT, self._extents.below(extent), sought)
        smaller = first_fruitful(
            self._ever_smaller(each, its, its.finds(sought, effort), sought) for each, its in below
        )
        if first := next(smaller, None):
            yield from chain([first], smaller)
            return
        simpler = (self._judged(attempt, found, sought) for found in reversed(list(finds)))
        example = next(filter(None, simpler), example)
        yield Witness(example, self._doubts(extent, None))
        yield Witness(example, self._doubts(extent, sought_by(example)))

    def _doubts(self, extent: Extent, sought: Sought | None) -> tuple[Caveat, ...]:
        """The ways in which a smaller witness may exist. With ``sought``, some are ruled out."""
        doubts = set()
        for each in self._extents.below(extent):
            if each.samples < extent.samples:
                doubt = Caveat.SMALLER_SAMPLES_MAY_DO
            elif each.atoms < extent.atoms:
                doubt = Caveat.FEWER_ATOMS_MAY_DO
            else:
                doubt = Caveat.FEWER_CLASSES_MAY_DO
            if doubt not in doubts and not (
                sought
                and doubt is not Caveat.SMALLER_SAMPLES_MAY_DO
                and self._has_none(each, sought)
            ):
                doubts.add(doubt)
        return tuple(each for each in ALL_MAY_BE_SMALLER if each in doubts)

    def _has_none(self, extent: Extent, sought: Sought) -> bool:
        attempt = self._attempt(extent, sought)
        if not attempt or not attempt.is_small or self._extents.loses_witnesses(extent):
            return False
        return rules_out(Prover(attempt.grounding.conjecture, self._solver), sought)

    def candidates(self) -> Iterator[Sources]:
        extents = dict.fromkeys([*self._extents.in_turn(), *filter(None, [self._example])])
        for extent, attempt in self._within(
            limits.NODES_OF_A_DESCENT, extents, Sought.COUNTEREXAMPLE
        ):
            sources = chain(*islice(attempt.guided.candidates(), limits.KINDS_OF_CASE))
            yield [self._from_source(extent, attempt, source) for source in sources]

    def _from_source(
        self, extent: Extent, attempt: _Attempt, source: Iterator[Example]
    ) -> Iterator[Example]:
        for found in source:
            if example := attempt.grounding.restored(found):
                self._latest_case = extent, attempt, found
                yield example

    def simplified(self, found: Example) -> Iterator[Witness]:
        extent, attempt, as_grounded = self._latest_case
        simpler = (each.example for each in attempt.guided.simplified(as_grounded))
        finds = chain([as_grounded], simpler)
        return self._ever_smaller(extent, attempt, finds, Sought.COUNTEREXAMPLE)

    def _try_case(self, candidate: Example) -> Example | None:
        if self._settler:
            return self._settler.try_out(self._conjecture, self._cases, candidate)
        return super()._try_case(candidate)


def _budget(effort: Effort) -> int:
    if effort.persist:
        return limits.NODES_PER_ATOM * (effort.atoms - 1) ** 2
    return limits.NODES_AT_FIRST
