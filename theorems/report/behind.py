"""The lets and averages behind the sides of a comparison, worked out on a witness."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from math import prod

from theorems.kernel.binding import free_variables
from theorems.kernel.evaluate import Undefined
from theorems.kernel.names import subterms, symbols
from theorems.kernel.reals import Undecided
from theorems.kernel.terms import Average, Sort, Term, Variable
from theorems.kernel.writing_out import entry_name
from theorems.language.claim import Problem
from theorems.language.entry_names import array_of
from theorems.language.exact import Exact, ExactWorld
from theorems.language.sorts import Member, Position
from theorems.language.syntax import Call, Name, Syntax
from theorems.plain import PlainWitness
from theorems.report.breakdowns import tables
from theorems.report.drawn import DrawnWorld, is_settled
from theorems.report.drawn_lines import DrawnLines
from theorems.report.lines import EQUALS, Line, Phrase, Said, Sign, as_lines, joined
from theorems.report.values import assigned, factor, with_decimals
from theorems.report.written import (
    Named,
    meaning,
    named_parts,
)

MOST_SUMMANDS = 6
MOST_NAMED = 12
MOST_TABLES = 6
NamedParts = Sequence[tuple[Named, Term]]


def behind(witness: PlainWitness, world: ExactWorld, sides: Sequence[Syntax]) -> list[Line]:
    return as_lines(_Behind(witness, world, sides).said())


class _Behind:
    def __init__(self, witness: PlainWitness, world: ExactWorld, sides: Sequence[Syntax]) -> None:
        self._witness, self._problem, self._world, self._sides = (
            witness,
            witness.problem,
            world,
            sides,
        )

    def said(self) -> Iterator[Said]:
        named = named_parts(self._problem, self._sides)
        parts = [(written, term) for written, term in named if self._has_a_value(term)]
        settled = [(written, term) for written, term in parts if is_settled(term)]
        yield from self._functions(settled)
        yield from self._arrays(parts)
        if not isinstance(self._world, DrawnWorld):
            yield from self._averages(settled)
            return
        found = tables(self._world, self._problem, self._sides, self._witness.at)[:MOST_TABLES]
        later = [each for each in settled if any(table.term in each[1].parts for table in found)]
        yield from self._averages([each for each in settled if each not in later])
        for table in found:
            yield from DrawnLines(self._world).table(table)
        yield from self._averages(later, are_spelt_out=[table.written for table in found])

    def _has_a_value(self, term: Term) -> bool:
        """Taken out of its loop, a quantified number would pass for a constant."""
        known = {array_of(name) for name in self._witness.constants}
        return term.sort is Sort.NUMBER and known.issuperset(symbols([term])[0])

    def _functions(self, parts: NamedParts) -> Iterator[Phrase]:
        """The value at each atom of the lets behind the sides, such as ``eta_bar(x)``."""
        shown: dict[str, tuple[Named, Term]] = {}
        for written, term in parts:
            is_a_let = written.name in self._problem.let and written not in self._sides
            is_of_one_instance = written.children == tuple(map(Name, term.instances))
            if is_a_let and is_of_one_instance and len(term.instances) == 1:
                shown.setdefault(written.name, (written, term))
        for written, term in list(shown.values())[:MOST_NAMED]:
            with suppress(Undefined, Undecided):  # It may stand in a branch that is not reached.
                values = [self._world.value(term, at) for at in self._world.placements(term)]
                at_atoms = ([*with_decimals(v), f" at atom {i}"] for i, v in enumerate(values, 1))
                yield [written, EQUALS, *joined(at_atoms)]

    def _arrays(self, parts: NamedParts) -> Iterator[Phrase]:
        """The same for the lets with subscripts, such as ``noisy[k](x)``."""
        whole = (w for w, term in parts if is_settled(term) or not getattr(w, "arguments", ()))
        for name in dict.fromkeys(written.name for written in whole):
            if name in self._problem.let and (entries := _entries_of(self._problem, name)):
                with suppress(Undefined, Undecided):
                    yield self._array(name, *entries)

    def _array(self, name: str, term: Term, classes: Sequence[Variable]) -> Phrase:
        by_atom: dict[tuple[int, ...], dict[str, Exact]] = {}
        for at in self._world.placements(term):
            entry = entry_name(name, [at[each.name] for each in classes])
            atoms = tuple(at[each] for each in term.instances)
            by_atom.setdefault(atoms, {})[entry] = self._world.value(term, at)
        return joined(
            [*assigned(entries), *(f" at atom {atom + 1}" for atom in atoms)]
            for atoms, entries in by_atom.items()
        )

    def _averages(
        self, parts: NamedParts, are_spelt_out: Sequence[Syntax] = ()
    ) -> Iterator[Phrase]:
        """Each average behind the sides, as the weighted sum that it is."""
        names: dict[Term, Syntax] = {}
        for written, term in parts:
            is_named = isinstance(term, Average) or written.name in self._problem.let
            if is_named and not free_variables(term) and _averages_in(term) > 0:
                names.setdefault(term, written)
        # The plain averages come first, as the rest are made of them.
        for term in sorted(list(names)[:MOST_NAMED], key=_nesting):
            with suppress(Undefined, Undecided):  # It may stand in a branch that is not reached.
                value = with_decimals(self._world.value(term, {}))
                if not are_spelt_out and (spelt_out := self._weighted_sum(term)):
                    yield joined([[names[term]], spelt_out, value], EQUALS)
                elif names[term] not in (*self._sides, *are_spelt_out):
                    yield [names[term], EQUALS, *value]

    def _weighted_sum(self, term: Term) -> Phrase:
        if not isinstance(term, Average) or len(self._world.weights) == 1:
            return []
        summands = []
        for atoms in self._world.atom_tuples(term.draws):
            weights = [self._world.weights[atom] for atom in atoms]
            factors = [*weights, self._world.value(term.body, {}, atoms)]
            if term.draws == 1 or prod(factors) != 0:
                summands.append(joined(map(factor, factors), Sign(" * ")))
        return joined(summands, Sign(" + ")) if len(summands) <= MOST_SUMMANDS else []


def _entries_of(problem: Problem, name: str) -> tuple[Term, list[Variable]] | None:
    """The term for any entry of a let that takes subscripts and at most an instance."""
    head = problem.let[name].left
    positions = [Position(name, i) for i in range(head.subscripts)]
    if not positions or len(head.parameters) > len(positions) + 1:
        return None
    known = problem.sorts.counts
    counts: dict[Member, Term] = {
        f"#{i}": known[each] for i, each in enumerate(positions) if each in known
    }
    classes = [Variable(str(each), Sort.CLASS, count) for each, count in counts.items()]
    sorts = replace(problem.sorts, counts={**known, **counts})
    subscripts = tuple(Name(each.name) for each in classes)
    entry = Call(name, head.parameters[len(positions) :], subscripts=subscripts)
    term = meaning(problem.revised(sorts=sorts), entry, Sort.NUMBER)
    return (
        (term, classes) if term and is_settled(term) and set(term.classes) == set(classes) else None
    )


def _averages_in(term: Term) -> int:
    return sum(part.op == "E over" for part in subterms(term))


def _nesting(term: Term) -> int:
    return _averages_in(term) + (0 if isinstance(term, Average) else 1)
