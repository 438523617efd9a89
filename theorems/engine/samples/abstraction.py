"""Purification: a name for each part of a term that the general prover could not read.

There are two views. At a fixed sample, instances stay what they are. Over the samples of one size,
each sample is an instance, and what is said of the true instances gets a name.
"""

from collections.abc import Callable, Collection, Sequence
from itertools import count

from theorems.engine.samples.shown import Book
from theorems.kernel.binding import (
    average_at,
    free_variables,
    instance,
    opened,
    over,
    with_values,
)
from theorems.kernel.names import names_in
from theorems.kernel.substitution import Replacement
from theorems.kernel.terms import Binder, Draw, Member, Sort, Term, Unknown, Variable


class Foreign(Exception):
    """A term has no counterpart in the view, so a number around it must get a name."""


class Abstraction:
    """Putting the ``replacements`` into what it returns gives the term back."""

    def __init__(
        self,
        book: Book,
        fixed: Collection[Variable],
        size: Term | None = None,
        is_atom: Callable[[Term], bool] = lambda _: False,
    ) -> None:
        """What is ``fixed`` shows in no result. With a ``size``, the view is over samples."""
        self._book, self._fixed, self.size, self._is_atom = book, fixed, size, is_atom
        self._names = (name for i in count(1) if (name := f"u{i}") not in book.taken)
        self._atoms: dict[Term, Replacement] = {}

    def __call__(self, term: Term) -> Term:
        """Raises Foreign if a condition in it can be neither kept nor named."""
        return self._abstract(term, ())

    @property
    def names(self) -> set[str]:
        return {getattr(head, "name", "") for head, _ in self._atoms.values()}

    def replacements(self, terms: Sequence[Term]) -> tuple[Replacement, ...]:
        """For the names that it has made up for these results."""
        used = names_in(terms)
        return tuple(e for e in self._atoms.values() if getattr(e.head, "name", "") in used)

    def _abstract(self, term: Term, numbers: tuple[Variable, ...]) -> Term:
        """The ``numbers`` are those of the quantifiers around the term."""
        try:
            if term.sort is Sort.NUMBER and self._is_atom(term):
                raise Foreign
            return self._kept(term, numbers)
        except Foreign:
            parameters = self._parameters(term, numbers)
            takes = [self._seen(each).sort for each in parameters]
            is_a_classifier = term.sort is Sort.CLASS and takes == [Sort.INSTANCE]
            if not (term.sort is Sort.NUMBER or is_a_classifier):
                raise
            return self._named(term, parameters)

    def _kept(self, term: Term, numbers: tuple[Variable, ...]) -> Term:
        if isinstance(term, Variable):
            if self._is_hidden(term):
                raise Foreign
            return self._seen(term)
        if isinstance(term, Binder):
            return self._binder(term, numbers)
        is_learner = isinstance(term, Unknown) and Sort.SAMPLE in term.takes
        if is_learner or isinstance(term, Member | Draw):
            raise Foreign
        return term.with_operands([self._abstract(each, numbers) for each in term.operands])

    def _binder(self, binder: Binder, numbers: tuple[Variable, ...]) -> Term:
        variables, body = opened(binder, {*self._book.taken, *(each.name for each in numbers)})
        if binder.reduction in ("prod", "exists") or any(map(self._is_hidden, variables)):
            raise Foreign
        outer = (each for each in binder.classes if not self._is_hidden(each))
        if binder.ranges_over is Sort.SAMPLE and any(e.sort is Sort.SAMPLE for e in outer):
            raise Foreign  # The general prover is at its best with no average at a fixed instance.
        if binder.ranges_over is Sort.NUMBER:
            numbers = (*numbers, *variables)
        inside, seen = self._abstract(body, numbers), list(map(self._seen, variables))
        if binder.reduction == "E":
            return average_at(seen, inside)
        return over(binder.reduction, seen[0], inside)

    def _is_hidden(self, variable: Variable) -> bool:
        if variable.sort is Sort.SAMPLE:
            return variable.count != self.size or variable in self._fixed
        return variable in self._fixed or (bool(self.size) and variable.sort is Sort.INSTANCE)

    def _seen(self, variable: Variable) -> Variable:
        return instance(f"x{variable.name}") if variable.sort is Sort.SAMPLE else variable

    def _parameters(self, term: Term, numbers: Sequence[Variable]) -> list[Variable]:
        """Classes come first, so that a function of them and of one instance is an array."""
        own = [each for each in free_variables(term) if not self._is_hidden(each)]
        own.sort(key=lambda each: each.sort is not Sort.CLASS)
        return [*own, *(each for each in numbers if each in term.parts)]

    def _named(self, term: Term, parameters: Sequence[Variable]) -> Term:
        """Terms that differ only in their parameters share a name."""
        among = term.count if term.sort is Sort.CLASS else None
        usual = self._book.variables(parameters, pool="parameter")
        body = with_values(term, dict(zip(parameters, usual, strict=True)))
        if body not in self._atoms:
            name = next(self._names)
            head: Term = Unknown(name, *usual, count=among) if usual else Variable(name)
            self._atoms[body] = Replacement(head, body)
        head = self._atoms[body].head
        at = map(self._seen, parameters)
        return Unknown(head.name, *at, count=among) if isinstance(head, Unknown) else head
