"""Finite model finding for a conjecture about samples, at one extent after another."""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain

from theorems.engine import limits
from theorems.engine.counts import rules_out
from theorems.engine.findings import Caveat, Example
from theorems.engine.formulas.settling import Settler
from theorems.engine.grounded.attempt import Attempt
from theorems.engine.grounded.extents import Extent, Extents
from theorems.engine.grounded.grounding import Grounding, statements_for
from theorems.engine.refute.by_solver import Atoms
from theorems.engine.refute.search import Effort, Search, Sources, Witness, first_fruitful
from theorems.engine.refute.sizes import Sized
from theorems.engine.refute.target import Sought, Target, sought_by
from theorems.engine.samples.prover import provers_for
from theorems.engine.solvers.smt import OutOfTime, Solver
from theorems.kernel.names import symbols
from theorems.kernel.proof import Conjecture
from theorems.kernel.terms import Apply, Number, Term, TooLarge, Unknown
from theorems.language.shapes import is_over_reals


class SampleSearch(Search):
    """Writes the conjecture out in constants, and runs the other searches on that."""

    def __init__(self, conjecture: Conjecture, solver: Solver, seed: int) -> None:
        super().__init__(conjecture, solver, seed)
        self._extents = Extents(conjecture)
        self._attempts: dict[tuple[Extent, Sought], Attempt | None] = {}
        self._example: Extent | None = None
        self._latest_case: tuple[Extent, Attempt, Example]
        parts = [part for term in conjecture.terms for part in term.parts]
        has_reals = any(is_over_reals(p) or (isinstance(p, Unknown) and p.numbers) for p in parts)
        self._settler = Settler(solver) if has_reals else None
        if has_reals:
            self.most_misses = limits.MOST_MISSES_WITH_FORMULAS

    @property
    def has_tried_every_case(self) -> bool:
        """There may be just one, as with a fair coin and a fixed sample size."""
        has_no_values = self._extents.has_one_dimension and not symbols(self._conjecture.terms)[0]
        return has_no_values and not self._settler and self.cases > 0

    def _attempt(self, extent: Extent, sought: Sought) -> Attempt | None:
        """None if it is too large."""
        if (extent, sought) not in self._attempts:
            self._attempts[extent, sought] = None
            with suppress(TooLarge):
                if self._extents.is_affordable(extent, statements_for(sought, self._conjecture)):
                    grounding = Grounding(self._conjecture, self._extents, extent, sought)
                    self._attempts[extent, sought] = Attempt(grounding, self._solver, self._seed)
        return self._attempts[extent, sought]

    def _within(
        self, budget: float, extents: Iterable[Extent], sought: Sought
    ) -> Iterator[tuple[Extent, Attempt]]:
        """The first that may have a find, and as many more as the budget has the nodes for."""
        is_first = True
        for extent in extents:
            if attempt := self._attempt(extent, sought):
                if attempt.grounding.is_hopeless:
                    budget -= attempt.nodes
                elif is_first or attempt.nodes <= budget:
                    yield extent, attempt
                    budget, is_first = budget - attempt.price, False
                else:
                    budget -= limits.NODES_OF_AN_EXTENT
                if budget <= 0:
                    return

    def _judged(self, attempt: Attempt, found: Example, sought: Sought) -> Example | None:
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
        budget = limits.NODES_FOR_AN_EXAMPLE * (effort.atoms - 1 if effort.persist else 1)
        for extent, attempt in self._within(budget, self._extents.for_an_example(), sought):
            found = attempt.example(effort)
            if found and (example := self._judged(attempt, found, sought)):
                self._example = extent
                return example
        return None

    def witnesses(
        self, sought: Sequence[Sought], effort: Effort, obstacles: Iterable[Atoms] = ()
    ) -> Iterator[Witness]:
        budget = limits.NODES_AT_FIRST[effort.perturb]
        if effort.persist:
            budget = limits.NODES_PER_ATOM * max(1, effort.atoms - 1) ** 2
        return first_fruitful(
            self._ever_smaller(extent, attempt, attempt.finds(kind, effort), kind)
            for kind in sought
            for extent, attempt in self._within(budget, self._extents.in_turn, kind)
        )

    def _ever_smaller(
        self, extent: Extent, attempt: Attempt, finds: Iterator[Example], sought: Sought
    ) -> Iterator[Witness]:
        """The first find that stands, then one of the smallest extent, and then a simpler one."""
        judged = (self._judged(attempt, found, sought) for found in finds)
        if not (example := next(filter(None, judged), None)):
            return
        doubts = self._extents.doubts(extent)
        yield Witness(example, tuple(doubts))
        effort = Effort(1, persist=True)
        below = chain(
            self._within(math.inf, self._extents.below(extent), sought),
            self._within(limits.NODES_OF_A_DESCENT, self._extents.aslant(extent), sought),
        )
        smaller = first_fruitful(
            self._ever_smaller(each, its, its.finds(sought, effort), sought) for each, its in below
        )
        if first := next(smaller, None):
            yield from chain([first], smaller)
            return
        simpler = (self._judged(attempt, found, sought) for found in reversed(list(finds)))
        yield (witness := Witness(next(filter(None, simpler), example), tuple(doubts)))
        sought = sought_by(witness.example)
        for doubt, lower in reversed(doubts.items()):
            if doubt is Caveat.SMALLER_SAMPLES_MAY_DO and not self._extents.has_one_dimension:
                is_sure = all(self._is_proved(e, sought) for e in self._on_smaller_samples(extent))
            else:
                is_few = len(lower) <= limits.SIZES_ONE_BY_ONE
                is_sure = is_few and all(self._has_none(each, sought) for each in lower)
            if is_sure:
                yield (witness := witness.without(doubt))

    def _has_none(self, extent: Extent, sought: Sought) -> bool:
        attempt = self._attempt(extent, sought)
        if not attempt or not attempt.grounding.is_complete:
            return False
        if attempt.grounding.is_hopeless or attempt.is_excluded(sought):
            return True
        return attempt.is_small and self._is_proved(attempt.grounding.conjecture, sought)

    def _on_smaller_samples(self, extent: Extent) -> Iterator[Conjecture]:
        """The conjecture for each way to have them. No search on a few atoms can rule those out."""
        fixed: dict[Term, Term] = {}
        for count, size in zip(self._extents.sample_sizes, extent.samples, strict=True):
            lower = list(self._extents.allowed(count, range(1, size)))
            if len(lower) <= limits.SAMPLES_PROVED_ONE_BY_ONE:
                yield from (
                    Sized(self._conjecture, fixed | {count: Number(n)}).fixed for n in lower
                )
            else:
                rest = Sized(self._conjecture, dict(fixed)).fixed
                yield replace(rest, given=(*rest.given, Apply("<=", count, Number(size - 1))))
            fixed[count] = Number(size)

    def _is_proved(self, conjecture: Conjecture, sought: Sought) -> bool:
        """At a glance, as the verdict waits for it, and only a caveat is at stake."""
        solver = Solver(min(limits.SECONDS_FOR_A_CAVEAT, self._solver.seconds_left()))
        with suppress(OutOfTime), solver.hurrying():
            return any(rules_out(each, sought) for each in provers_for(conjecture, solver))
        return False

    def candidates(self) -> Iterator[Sources]:
        extents = dict.fromkeys([*self._extents.in_turn, *filter(None, [self._example])])
        quick = (
            each
            for each in extents
            if self._extents.steps_to_judge(each, self._conjecture.terms) <= limits.STEPS_OF_A_CASE
        )
        for extent, attempt in self._within(limits.NODES_FOR_CASES, quick, Sought.COUNTEREXAMPLE):
            yield [self._from_source(extent, attempt, each) for each in attempt.candidates()]

    def _from_source(
        self, extent: Extent, attempt: Attempt, source: Iterator[Example]
    ) -> Iterator[Example]:
        for found in source:
            if example := attempt.grounding.restored(found):
                self._latest_case = extent, attempt, found
                yield example

    def simplified(self, found: Example) -> Iterator[Witness]:
        extent, attempt, as_grounded = self._latest_case
        finds = attempt.simplified(as_grounded)
        return self._ever_smaller(extent, attempt, finds, Sought.COUNTEREXAMPLE)

    def _try_case(self, candidate: Example) -> Example | None:
        if self._settler:
            return self._settler.try_out(self._conjecture, self._cases, candidate)
        return super()._try_case(candidate)
