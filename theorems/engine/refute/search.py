"""The interface of the witness searches, and the loop that tests a conjecture on exact cases."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, tee
from typing import NamedTuple

from theorems.engine import limits
from theorems.engine.findings import Caveat, Example
from theorems.engine.refute.by_solver import Atoms
from theorems.engine.refute.cases import Cases
from theorems.engine.refute.target import Sought
from theorems.engine.solvers.smt import Solver
from theorems.kernel.proof import Conjecture

Sources = list[Iterator[Example]]  # Of one kind of case. The first is drawn from first.


class Effort(NamedTuple):
    """How hard a search tries."""

    atoms: int  # The most in a witness. More atoms also allow more classes.
    walks: int = 0  # Drawn by Hypothesis.
    steps: int = 0  # Of each point in floating point.
    persist: bool = False  # Whether to go on, with easier questions, once the solver has stalled.
    perturb: bool = False  # Whether to try a case in general position, even without persisting.


AT_FIRST = Effort(limits.ATOMS_AT_FIRST)


class Witness(NamedTuple):
    """A counterexample or an undefined term, with the ways in which it may not be the smallest."""

    example: Example
    caveats: tuple[Caveat, ...] = ()

    def without(self, caveat: Caveat) -> "Witness":
        return Witness(self.example, tuple(each for each in self.caveats if each is not caveat))


def first_fruitful(attempts: Iterable[Iterator[Witness]]) -> Iterator[Witness]:
    """The witnesses of the first attempt that has any. No later attempt is started."""
    for finds in attempts:
        if first := next(finds, None):
            yield first
            yield from finds
            return


class Search(ABC):
    """Looks for finite models of one conjecture, and remembers what it has ruled out."""

    # A source is left after so many candidates in a row that are no new case. With this many, a
    # source that lists every case gets past those that are known.
    most_misses = limits.ENOUGH_CASES

    def __init__(self, conjecture: Conjecture, solver: Solver, seed: int) -> None:
        self._conjecture, self._solver, self._seed = conjecture, solver, seed
        self._cases = Cases(conjecture)
        self.has_stalled = False  # Whether the solver had no answer on one atom, when last asked.

    @abstractmethod
    def example(self, effort: Effort) -> Example | None:
        """A distribution that meets the hypotheses."""

    @abstractmethod
    def witnesses(
        self, sought: Sequence[Sought], effort: Effort, obstacles: Iterable[Atoms] = ()
    ) -> Iterator[Witness]:
        """The first witness found, and then ever simpler ones. ``obstacles`` are atoms to try."""

    @abstractmethod
    def candidates(self) -> Iterator[Sources]:
        """Distributions that are likely to meet the hypotheses, those in general position first."""

    @abstractmethod
    def simplified(self, found: Example) -> Iterator[Witness]:
        """Ever simpler witnesses, from the latest candidate, which has failed."""

    @property
    def cases(self) -> int:
        """On how many distinct valid cases the conclusion has been evaluated exactly."""
        return len(self._cases)

    @property
    def has_tried_every_case(self) -> bool:
        """Whether the solver has shown that there is no valid case beside those."""
        return self._cases.are_all

    @property
    def excluded(self) -> int:
        """No counterexample, of any count or formula, has this many atoms or fewer."""
        return 0

    def proved_sizes(self, atoms: int) -> Iterator[dict[str, int]]:
        """Small values of the counts at which the conjecture is proved, until one fails."""
        return iter(())

    def try_cases(self, wanted: int) -> Iterator[Witness]:
        """Evaluate the conjecture on so many cases: a share of the first few kinds, then of any."""
        first, every = tee(self.candidates())
        few = limits.KINDS_OF_CASE
        for share, kinds in ((math.ceil(wanted / few), islice(first, few)), (wanted, every)):
            while self.cases < wanted and (sources := next(kinds, None)):
                if found := self._first_failure(sources, min(wanted, len(self._cases) + share)):
                    yield from self.simplified(found)
                    return

    def _first_failure(self, sources: Sources, wanted: float) -> Example | None:
        """The first counterexample among the candidates, unless enough cases come before it."""
        for source in sources:
            misses = 0
            while (before := len(self._cases)) < wanted and misses < self.most_misses:
                if not (candidate := next(source, None)):
                    break
                if found := self._try_case(candidate):
                    return found
                misses = 0 if len(self._cases) > before else misses + 1
        return None

    def _try_case(self, candidate: Example) -> Example | None:
        """Return the candidate if it is a counterexample, or else count it if it is valid."""
        return self._cases.try_out(candidate)
