"""Constraint independence: hypotheses that share no name with the conclusion are set aside.

Each such group needs an example on one atom. Its values then hold at every atom of any other
example, so what is left has the same witnesses, on as many atoms, as the whole conjecture.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from theorems.engine.connection import connected
from theorems.engine.findings import Example
from theorems.engine.polarity import speaks_of_reals
from theorems.engine.refute.layout import most_instances
from theorems.engine.refute.search import Effort, Search, Witness
from theorems.engine.refute.target import Sought, Target, sought_by
from theorems.engine.solvers.smt import OutOfTime
from theorems.kernel.binding import free_variables
from theorems.kernel.definedness import defined
from theorems.kernel.evaluate import OnReals
from theorems.kernel.names import has_samples, names_in, symbols
from theorems.kernel.proof import Conjecture
from theorems.kernel.reals import Undecided
from theorems.kernel.terms import FALSE, TRUE, Term, TooLarge
from theorems.language.entry_names import array_of
from theorems.language.exact import Exact


class Slice:
    """A conjecture without its unrelated hypotheses, and the search on that."""

    def __init__(self, whole: Conjecture, search_for: Callable[[Conjecture], Search]) -> None:
        self._whole, self.conjecture = whole, whole
        self._aside: list[tuple[Search, Example]] = []
        for group in _unrelated(whole):
            part = Conjecture(group, (), FALSE)
            # A truth about the reals is proved for given atoms, so it would not carry over.
            is_of_its_atoms = speaks_of_reals(*group) and most_instances(part)
            # So is a learner's table, and each draw changes what a sample is.
            is_of_its_atoms = is_of_its_atoms or has_samples(group)
            with suppress(OutOfTime, TooLarge):
                if not is_of_its_atoms and all(defined(each) == TRUE for each in group):
                    self._set_aside(group, search_for(part))
        self.search = search_for(self.conjecture)

    def _set_aside(self, group: Sequence[Term], search: Search) -> None:
        if (example := search.example(Effort(1))) and example.size == 1:
            self._aside.append((search, example))
            kept = tuple(each for each in self.conjecture.given if each not in group)
            self.conjecture = replace(self.conjecture, given=kept)

    def example(self, effort: Effort) -> Example | None:
        """An example of all the hypotheses."""
        found = self.search.example(effort)
        return found and self._with_values(found, [example for _, example in self._aside])

    def completed(self, finds: Iterable[Witness]) -> Iterator[Witness]:
        """Witnesses of the slice as witnesses of the whole, which is evaluated on each."""
        for found in finds:
            example = self._with_values(found.example, [each.example for each in self._simplest])
            caveats = (caveat for each in (found, *self._simplest) for caveat in each.caveats)
            whole = Target(self._whole, sought_by(example))
            with suppress(Undecided):
                if not self._aside or whole.judge_in(example, example.world()):
                    yield Witness(example, tuple(dict.fromkeys(caveats)))

    @cached_property
    def _simplest(self) -> list[Witness]:
        """The simplest example of each group, found as a counterexample to "false"."""
        simplest = [Witness(example) for _, example in self._aside]
        with suppress(OutOfTime):
            for position, (search, _) in enumerate(self._aside):
                for found in search.witnesses([Sought.COUNTEREXAMPLE], Effort(1, persist=True)):
                    simplest[position] = found
        return simplest

    def _with_values(self, example: Example, others: Sequence[Example]) -> Example:
        for other in others:
            own, its = example.on_reals, other.on_reals
            example = replace(
                example,
                constants=self._merged(example.constants, other.constants),
                values=[self._merged(atom, other.values[0]) for atom in example.values],
                on_reals=OnReals(
                    {**own.functions, **its.functions},
                    {**own.truths, **its.truths},
                    {**own.points, **its.points},
                    own.draws,
                ),
                proofs={**example.proofs, **other.proofs},
            )
        return example

    def _merged(self, first: Mapping[str, Exact], second: Mapping[str, Exact]) -> dict[str, Exact]:
        """Both tables, in the order in which the whole conjecture has their names."""
        order = [name for names in symbols(self._whole.terms) for name in names]
        return dict(sorted({**first, **second}.items(), key=lambda e: order.index(array_of(e[0]))))


def _unrelated(conjecture: Conjecture) -> Iterator[tuple[Term, ...]]:
    """The connected components of the hypotheses, except for that of the steps and conclusion."""
    names = {
        term: names_in([term]) - {each.name for each in free_variables(term)}
        for term in conjecture.terms
    }
    left = {term: names[term] or {repr(term)} for term in conjecture.given}

    def component(start: Iterable[Hashable]) -> tuple[Term, ...]:
        found = connected(start, left)
        for term in found:
            del left[term]
        return tuple(found)

    component(name for term in (*conjecture.steps, conjecture.show) for name in names[term])
    while left:
        yield component(next(iter(left.values())))
