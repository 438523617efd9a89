"""The searches on one grounding: in floating point first, as its terms have many cases."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import cached_property
from itertools import chain, islice
from typing import TYPE_CHECKING

from theorems.engine import limits
from theorems.engine.findings import Example
from theorems.engine.formulas.search import FormulaSearch
from theorems.engine.grounded.grounding import Grounding
from theorems.engine.polarity import speaks_of_reals
from theorems.engine.refute.finite import FiniteSearch
from theorems.engine.refute.layout import Layout
from theorems.engine.refute.search import Effort, Search, Sources, Witness
from theorems.engine.refute.target import Sought, Target
from theorems.engine.rewriting import is_curved
from theorems.engine.solvers.smt import Solver
from theorems.kernel.names import symbols

if TYPE_CHECKING:  # NumPy is loaded only once a claim needs it.
    from theorems.engine.refute.by_floats import FloatSearch


class Attempt:
    """Its finds are those of the grounded conjecture."""

    def __init__(self, grounding: Grounding, solver: Solver, seed: int) -> None:
        self.grounding, self._solver, self._seed = grounding, solver, seed
        self._terms = grounding.conjecture.terms
        self.nodes = len({part for term in self._terms for part in term.parts})
        self.is_small = self.nodes <= limits.FEW_NODES_GROUNDED
        self._has_formulas = speaks_of_reals(*self._terms)
        # What searching it takes from a budget of nodes.
        factor = limits.PRICE_OF_FORMULAS if self._has_formulas else 1
        self.price = factor * (self.nodes + limits.NODES_OF_AN_EXTENT)

    @cached_property
    def _search(self) -> Search:
        make = FormulaSearch if self._has_formulas else FiniteSearch
        return make(self.grounding.conjecture, self._solver, self._seed)

    @cached_property
    def _floats(self) -> "FloatSearch":
        from theorems.engine.refute.by_floats import FloatSearch

        return FloatSearch(Layout(self.grounding.steered, 1), self._seed, None)

    def _paced(self) -> AbstractContextManager[None]:
        """On a large grounding, the solver answers at once or not at all."""
        return nullcontext() if self.is_small else self._solver.hurrying()

    def example(self, effort: Effort) -> Example | None:
        with self._paced():
            found = self._search.example(effort._replace(atoms=1))
        valid = Target(self.grounding.conjecture, Sought.EXAMPLE_OF_THE_HYPOTHESES)
        if found or not effort.persist or self._has_formulas or self.is_excluded(valid.sought):
            return found
        likely = islice(self._floats.likely_cases(), limits.ROUNDED_EXAMPLES)
        return next(filter(None, map(valid.judge, likely)), None)

    def finds(self, sought: Sought, effort: Effort) -> Iterator[Example]:
        """Ever simpler ones."""
        if sought is Sought.COUNTEREXAMPLE and not self._has_formulas:
            self._solver.seconds_left()
            steps = max(effort.steps, limits.STEPS_BESIDE_SAMPLES[effort.persist])
            most = limits.MOST_NODES_CLIMBED // self.nodes
            if found := self._floats.counterexample(min(steps, most), selecting=True):
                yield from self.simplified(found)
                return
            # The solver only approximates exp, so it is of use there only if no point gets in.
            is_of_use = not (is_curved(*self._terms) and self._floats.has_points)
            if not (effort.persist and self.is_small and is_of_use):
                return
        yield from self._in_pace(
            self._search.witnesses([sought], Effort(1, persist=effort.persist))
        )

    def is_excluded(self, sought: Sought) -> bool:
        """Whether the solver shows at once that there is no find."""
        if not isinstance(self._search, FiniteSearch):
            return False
        search = self._search.by_solver[sought]
        with self._solver.hurrying():
            return search.is_exhausted or search.ask(search.layout(1), glance=True).contradiction

    def simplified(self, found: Example) -> Iterator[Example]:
        """From a counterexample, which comes first. With formulas it is the latest candidate."""
        names, _ = symbols(self._terms)
        if not self._has_formulas:  # It may have wishes too.
            found = replace(found, constants={name: found.constants[name] for name in names})
        yield found
        yield from self._in_pace(self._search.simplified(found))

    def _in_pace(self, finds: Iterator[Witness]) -> Iterator[Example]:
        while True:
            with self._paced():
                found = next(finds, None)
            if not found:
                return
            yield found.example

    def candidates(self) -> Sources:
        own = list(chain(*islice(self._search.candidates(), limits.KINDS_OF_CASE)))
        return own if self._has_formulas else [self._floats.likely_cases(), *own]
