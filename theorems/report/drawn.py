"""The outcomes, samples and learners of a witness, in the names of the claim's own draws."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from theorems.kernel.binding import applied, free_variables, instance, substitute
from theorems.kernel.draws import draws_at, in_order
from theorems.kernel.evaluate import At, Undefined, Value
from theorems.kernel.outcomes import Drawn
from theorems.kernel.outcomes import Sample as Members
from theorems.kernel.reals import Undecided
from theorems.kernel.terms import Draw, Number, Sort, Term, Unknown, Variable
from theorems.kernel.witness import places_of
from theorems.kernel.writing_out import entry_name
from theorems.language.claim import Problem
from theorems.language.exact import ExactWorld, tidy
from theorems.language.formulas import parameters
from theorems.language.printer import as_written, text
from theorems.language.shapes import is_learner, is_over_samples
from theorems.language.syntax import Call, Name, Syntax
from theorems.plain import Outcome, PlainWitness, Sample
from theorems.report.written import is_random, learner_call, spelling, valued, with_name

HERE = instance("#here")  # The instance at which each draw is read.


def draw_terms(problem: Problem) -> dict[str, Term]:
    """Each draw's formula at ``HERE``, in terms of its coins."""
    inner = with_name(problem, HERE.name, HERE)
    return {name: valued(inner, Call(name, (Name(HERE.name),))) for name in problem.draw}


def coins_in(term: Term) -> list[Draw]:
    """With those that their chances depend on, each at ``HERE``, the earliest first."""
    return in_order({Draw(p.name, HERE, p.law) for p in term.parts if isinstance(p, Draw)})


def has_draws(term: Term) -> bool:
    """At one of its free instances."""
    return any(draws_at(instance(name), term) for name in term.instances)


def is_settled(term: Term) -> bool:
    """Whether atoms and classes for its free names give it a value."""
    return not has_draws(term) and all(each.sort is Sort.CLASS for each in term.classes)


def as_spelt(term: Term, at: At) -> tuple[Term, At]:
    """With the variables of loops under the names that they were written with."""
    renamed = {v: Variable(spelling(v), v.sort, v.count) for v in free_variables(term)}
    return substitute(term, renamed), {name.partition("#")[0]: place for name, place in at.items()}


class Entry(NamedTuple):
    """One value of a function of a sample, as a formula in any numbers that it takes."""

    key: str
    head: Unknown
    formula: Term


class DrawnWorld(ExactWorld):
    """The witness's world, in which any instance can have an outcome for each draw.

    The kernel's has those draws alone that a sample shows. They stay in front, so that the outcomes
    of a sample's member are read as before.
    """

    def __init__(self, witness: PlainWitness, at: At | None = None) -> None:
        """The chances may depend on a class or a fixed instance, which then is ``at`` one place."""
        plain = self._plain = witness.world()
        self.problem, self.at = witness.problem, {**witness.at, **(at or {})}
        placed = {*self.at, HERE.name}
        self._draws = {
            name: term
            for name, term in draw_terms(self.problem).items()
            if placed.issuperset(each.name for each in free_variables(term))
        }
        coins = {each.name: each for each in plain.on_reals.draws}
        for coin in in_order({c for term in self._draws.values() for c in coins_in(term)}):
            coins.setdefault(coin.name, coin)
        on_reals = replace(plain.on_reals, draws=tuple(coins.values()))
        super().__init__(plain.constants, plain.weights, plain.values, on_reals)
        self._known: dict[object, Value] = {}
        self._samples: dict[range, list[tuple[Members, Value]]] = {}

    def value(self, term: Term, at: At, bound: tuple[Value, ...] = ()) -> Value:
        """A report asks for the same average over samples several times."""
        at = at or self.at
        if term.reach or not is_over_samples(term):
            return super().value(term, at, bound)
        key = (term, *(at[each.name] for each in free_variables(term)))
        if key not in self._known:
            self._known[key] = super().value(term, at, bound)
        return self._known[key]

    def samples(self, size: Term | None) -> Iterator[tuple[Members, Value]]:
        if (positions := self.classes(size)) not in self._samples:
            self._samples[positions] = list(self._plain.samples(size))
        return iter(self._samples[positions])

    def draws_of(self, drawn: Drawn) -> dict[str, Any]:
        """The value of each draw that these coins settle."""
        tossed = {each.name for each in self.on_reals.draws[: len(drawn.outcomes)]}
        values = {}
        for name, term in self._draws.items():
            if tossed.issuperset(each.name for each in coins_in(term)):
                with suppress(Undefined, Undecided):
                    values[name] = tidy(self.value(term, {**self.at, HERE.name: drawn}))
        return values

    def _described(self, chances: Mapping[Drawn, Value]) -> dict[Drawn, Outcome]:
        return {
            drawn: Outcome(drawn.atom, self.draws_of(drawn), drawn.outcomes, tidy(chance))
            for drawn, chance in chances.items()
        }

    @cached_property
    def outcomes(self) -> dict[Drawn, Outcome]:
        """All of them, or none if the claim has no draw or their chances are no distribution."""
        with suppress(Undecided):
            if self._draws and self.is_lawful:
                return self._described(self.members)
        return {}

    @cached_property
    def named_samples(self) -> dict[Members, Sample]:
        """Those of each size that the claim has, the shortest first."""
        parts = (part for each in self.problem.statements for part in each.term.parts)
        sizes = {len(self.classes(p.count)): p.count for p in parts if is_over_samples(p)}
        found: dict[Members, Sample] = {}
        with suppress(Undecided):  # An ill-defined claim may not get as far as its samples.
            members = self._described(self._plain.members)
            for length in sorted(sizes):
                for sample, chance in self.samples(sizes[length]):
                    own = tuple(members[each] for each in sample)
                    found[sample] = Sample(f"sample{len(found) + 1}", own, tidy(chance))
        return found

    @cached_property
    def entries(self) -> list[Entry]:
        """The table of each function of a sample, with heads such as ``s(sample3, atom1)``."""
        parts = (part for each in self.problem.statements for part in each.term.parts)
        found: dict[str, Entry] = {}
        for learner in dict.fromkeys(filter(is_learner, parts)):
            numbers = parameters(learner.name, len(learner.numbers))
            for places in places_of(learner, self):
                key = entry_name(learner.name, places)
                if key not in found and key in self.on_reals.functions:
                    formula = applied(self.on_reals.functions[key], numbers)
                    found[key] = Entry(key, self._head(learner, places, numbers), formula)
        return list(found.values())

    def _head(self, learner: Unknown, places: tuple[Any, ...], numbers: list[Variable]) -> Unknown:
        def argument(sort: Sort, place: Any) -> Term:
            if sort is Sort.SAMPLE:
                return Variable(self.named_samples[place].name, sort, Number(len(place)))
            if sort is Sort.INSTANCE:
                return instance(f"atom{place + 1}")
            return place if sort is Sort.NUMBER else Number(place)

        placed, unplaced = iter(places), iter(numbers)
        arguments = (
            argument(s, next(unplaced if s is Sort.NUMBER else placed)) for s in learner.takes
        )
        return Unknown(learner.name, *arguments, takes=learner.takes)

    def head_of(self, entry: Entry) -> Syntax:
        arguments = tuple(as_written(each) for each in entry.head.operands)
        return learner_call(self.problem.sorts, entry.head, arguments)

    @property
    def learners(self) -> dict[str, str]:
        return {text(self.head_of(each)): text(each.formula) for each in self.entries}


def world_of(witness: PlainWitness) -> DrawnWorld | None:
    """None if the claim has neither draws nor samples."""
    return DrawnWorld(witness) if is_random(witness.problem) else None
