"""Symbolic evaluation: a term at every atom, class and sample, with a constant for each value."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations_with_replacement, product
from typing import Any, NamedTuple

from theorems.engine.grounded.folding import applied, by_cases, collected, folded
from theorems.engine.grounded.steps import Counts, size_of
from theorems.kernel.arithmetic import plus, times
from theorems.kernel.binding import over, quantified
from theorems.kernel.draws import ANYWHERE, is_lawful
from theorems.kernel.outcomes import Drawn, Sample, atom_of
from theorems.kernel.specialising import reduced
from theorems.kernel.terms import (
    ONE,
    TRUE,
    ZERO,
    Apply,
    Binder,
    BoundVariable,
    Draw,
    Member,
    Number,
    Sort,
    Term,
    Unknown,
    Variable,
)
from theorems.kernel.writing_out import JOINED_BY

Place = Any  # The number of an atom or a class, a member of a sample, or a sample.
Bound = tuple[Place | Term, ...]  # What the bound variables stand for, the innermost last.


class Cell(NamedTuple):
    """One place in the table of a function."""

    function: str
    places: tuple[Place, ...]


class Writer:
    """Writes closed terms out. All that is left are constants, and what speaks of real numbers.

    ``by_counts`` lets a sorted sample stand for all its reorderings. ``wary`` is for the search
    for an undefined term: no operand hides another, and chances need not be a distribution.
    """

    def __init__(
        self,
        sizes: Counts,
        atoms: int,
        draws: Sequence[Draw],
        *,
        by_counts: bool,
        wary: bool,
    ) -> None:
        self._sizes, self._draws, self._by_counts, self._wary = sizes, draws, by_counts, wary
        free: list[Term] = [Variable(f"weight#{atom}") for atom in range(atoms - 1)]
        self.weights = [*free, applied("-", ONE, plus(free))]
        self.names: dict[Cell, str] = {}
        self.classes: dict[Term, int] = {}  # For each constant that is a class, how many there are.
        self.learnt: set[Term] = set()  # The values of the learners.
        self._written: dict[tuple[Term, Bound], Term] = {}
        self._samples: dict[int, list[tuple[Sample, Term]]] = {}

    def size(self, count: Term | None) -> int:
        return size_of(count, self._sizes)

    def cell(self, function: str, places: Sequence[Place]) -> Cell:
        """The one that holds the function's value at these places."""
        if self._by_counts:
            places = [Sample(sorted(e)) if isinstance(e, Sample) else e for e in places]
        return Cell(function, tuple(map(atom_of, places)))

    def written(self, term: Term, bound: Bound = ()) -> Term:
        key = term, tuple([bound[-1 - index] for index, _, _ in term.dangling])
        if key not in self._written:
            self._written[key] = self._write(term, bound)
        return self._written[key]

    def _write(self, term: Term, bound: Bound) -> Term:
        match term:
            case Apply(_, operands):
                return folded(term, [self.written(each, bound) for each in operands])
            case Variable() if term in self._sizes:
                return Number(self._sizes[term])
            case BoundVariable(index) if term.sort is Sort.NUMBER:
                return bound[-1 - index]
            case BoundVariable() | Draw():
                return by_cases([(when, Number(k)) for when, k in self._options(term, bound)])
            case Unknown():
                return by_cases(list(self._values(term, bound)))
            case Binder(reduction, Sort.NUMBER, body):
                number = Variable(f"number#{term.size}")  # One inside it is smaller.
                return quantified(reduction, [number], self.written(body, (*bound, number)))
            case Binder():
                return self._reduced(term, bound)
        return term

    def _reduced(self, binder: Binder, bound: Bound) -> Term:
        turns = [(self.written(binder.body, bound + at), p) for at, p in self._turns(binder)]
        if binder.reduction == "E":
            chances: dict[Term, list[Term]] = defaultdict(list)
            for value, chance in turns:
                chances[value].append(chance)
            if len(chances) == 1:
                return next(iter(chances))
            return plus(times(collected("+", p), e) for e, p in chances.items() if e != ZERO)
        if self._wary and binder.sort is Sort.CONDITION:
            return reduced(binder.reduction, list(dict.fromkeys(value for value, _ in turns)))
        return collected(JOINED_BY[binder.reduction], (value for value, _ in turns))

    def _turns(self, binder: Binder) -> Iterator[tuple[Bound, Term]]:
        """What the binder's variables stand for in turn, and the chance of each."""
        if binder.ranges_over is Sort.CLASS:
            return (((k,), ONE) for k in range(self.size(binder.count)))
        if binder.ranges_over is Sort.SAMPLE:
            return (((sample,), p) for sample, p in self._sampled(self.size(binder.count)))
        tuples = product(range(len(self.weights)), repeat=binder.binds)
        return (
            (atoms, collected("*", [self.weights[i] for i in sorted(atoms)])) for atoms in tuples
        )

    # Samples.

    @cached_property
    def members(self) -> dict[Drawn, Term]:
        """Each atom with each outcome of the draws, and the chance of that."""
        members = {Drawn(atom, ()): weight for atom, weight in enumerate(self.weights)}
        for draw in self._draws:
            members = {
                Drawn(member.atom, (*member.outcomes, outcome)): applied("*", weight, chance)
                for member, weight in members.items()
                for outcome, chance in enumerate(self._chances(draw, member))
            }
        return members

    def _chances(self, draw: Draw, member: Drawn) -> list[Term]:
        if draw.count:
            (each,) = draw.law.body.operands
            chances = [self.written(each, (member, k)) for k in range(self.size(draw.count))]
        else:
            chance = self.written(draw.law.body, (member,))
            chances = [applied("-", ONE, chance), chance]
        if not self._wary:
            return chances
        is_one = self.written(over("all", ANYWHERE, is_lawful(draw)).body, (member,))
        return [applied("if", is_one, p, Number(int(k == 0))) for k, p in enumerate(chances)]

    def _sampled(self, size: int) -> list[tuple[Sample, Term]]:
        if size not in self._samples:
            members = self.members
            if self._by_counts:
                samples = list(combinations_with_replacement(members, size))
            else:
                samples = list(product(members, repeat=size))
            self._samples[size] = [(Sample(each), self._chance_of(each)) for each in samples]
        return self._samples[size]

    def _chance_of(self, sample: Sequence[Drawn]) -> Term:
        chance = collected("*", [self.members[each] for each in sorted(sample)])
        if not self._by_counts:
            return chance
        repeats = math.prod(map(math.factorial, Counter(sample).values()))
        return times(Number(math.factorial(len(sample)), repeats), chance)

    # Places, of which an unknown function may choose some.

    def _options(self, term: Term, bound: Bound) -> list[tuple[Term, Place]]:
        """The places that the term may stand for, each with the condition under which it does."""
        match term:
            case BoundVariable(index):
                return [(TRUE, bound[-1 - index])]
            case Number(value):
                return [(TRUE, int(value))]
            case Member():
                return [(when, s[i]) for when, (s, i) in self._jointly(term.operands, bound)]
            case Draw(name, member):
                position = [each.name for each in self._draws].index(name)
                return [(when, e.outcomes[position]) for when, e in self._options(member, bound)]
        chosen = self.written(term, bound)
        return [(applied("==", chosen, Number(k)), k) for k in range(self.size(term.count))]

    def _jointly(self, terms: Sequence[Term], bound: Bound) -> Iterator[tuple[Term, list[Place]]]:
        for choice in product(*(self._options(each, bound) for each in terms)):
            yield collected("and", (when for when, _ in choice)), [place for _, place in choice]

    def _values(self, term: Unknown, bound: Bound) -> Iterator[tuple[Term, Term]]:
        if term.count and self.size(term.count) == 1:
            yield TRUE, ZERO
            return
        numbers = [self.written(each, bound) for each in term.numbers]
        for when, places in self._jointly(term.places, bound):
            cell = self.cell(term.name, places)
            name = self.names.setdefault(cell, f"{term.name}#{len(self.names)}")
            value = Unknown(name, *numbers) if numbers and not term.count else Variable(name)
            if term.count:
                self.classes[value] = self.size(term.count)
            if Sort.SAMPLE in term.takes:
                self.learnt.add(value)
            yield when, value
