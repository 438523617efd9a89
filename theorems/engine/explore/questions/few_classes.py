"""A problem about any number of classes, on the distributions that treat all but a few alike.

What is left has no classes, and its count is a constant like any other. It only guides the search.
A class is a number here: first the named ones, and then those others that must be told apart.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import count as from_on

from theorems.kernel.binding import (
    average_over,
    body_at,
    fresh,
    fresh_variable,
    instance,
    integrand,
    quantified,
)
from theorems.kernel.conditions import every, implying, some, worked_out
from theorems.kernel.families import Family
from theorems.kernel.names import counts_in, free_counts, has_classes, names_in, subterms
from theorems.kernel.substitution import with_counts
from theorems.kernel.terms import (
    ZERO,
    Apply,
    Average,
    Binder,
    Number,
    Sort,
    Term,
    Unknown,
    Variable,
)
from theorems.kernel.writing_out import JOINED_BY, entry_name, joined
from theorems.language.shapes import is_classifier, is_entry, is_tabulated

Places = Mapping[Term, Term]  # The number of each free class.


class FewClasses:
    """A count among the ``constants`` has ``named`` classes singled out. Any other is that many."""

    def __init__(
        self, given: Sequence[Term], subject: Term, constants: Collection[str], named: int
    ) -> None:
        terms = [*given, subject]
        self._is_needed, self._named = has_classes(terms), named
        self._taken = names_in(terms)
        others = [each for each in free_counts(terms) if each.name not in constants]
        self._sizes: dict[Term, Term] = dict.fromkeys(others, Number(named))
        *given, subject = (with_counts(each, self._sizes) for each in terms)
        self._parts = [part for term in (*given, subject) for part in subterms(term)]
        self._placed = subject.classes
        self._counts = counts_in([*given, subject])
        self.subject = self.term(subject)
        self.given = tuple(given)
        if self._is_needed:
            closed = (quantified("all", each.classes, each) for each in given)
            self.given = (*map(self.term, closed), *self._on_classes())

    def _size(self, count: Term | None) -> int:
        return int(count.value) if isinstance(count, Number) else self._named

    def _on_classes(self) -> list[Term]:
        """There are enough of them, and a classifier or a free class is a named one."""
        ranges: dict[Term, Term | None] = {Variable(each.name): each.count for each in self._placed}
        for part in self._parts:
            if is_classifier(part):
                ranges[Unknown(part.name, instance("x"))] = part.count
        enough = [
            Apply(">=", c, Number(self._named)) for c in self._counts if isinstance(c, Variable)
        ]
        return enough + [
            some(*(Apply("==", each, Number(i)) for i in range(self._size(count))))
            for each, count in ranges.items()
        ]

    def term(self, term: Term) -> Term:
        if not self._is_needed:
            return term
        term = with_counts(term, self._sizes)
        return worked_out(self._plain(term, {each: Variable(each.name) for each in term.classes}))

    def _plain(self, term: Term, places: Places) -> Term:
        match term:
            case Variable(_, Sort.CLASS):
                return places[term]
            case Unknown(name) if term.count:
                return Unknown(name, *term.operands)
            case Unknown() if is_entry(term):
                return self._entry(term, [self._plain(each, places) for each in term.subscripts])
            case Binder(_, Sort.CLASS):
                return self._over(term, places)
            case Average(draws):
                names = fresh(draws, term.instances)
                return average_over(names, self._plain(integrand(term, names), places))
            case Binder(reduction):
                variable = fresh_variable(term)
                return quantified(
                    reduction, [variable], self._plain(body_at(term, variable), places)
                )
        return term.with_operands([self._plain(each, places) for each in term.operands])

    def _entry(self, entry: Unknown, chosen: Sequence[Term]) -> Term:
        counts = self._counts_of(entry.name)
        for position, each in enumerate(chosen):
            if not isinstance(each, Number):
                options = [Number(i) for i in range(self._size(counts[position]))]

                def at(option: Term, position: int = position) -> Term:
                    return self._entry(entry, [*chosen[:position], option, *chosen[position + 1 :]])

                return _by_cases(each, options[:-1], at, at(options[-1]))
        numbers, others = [], dict[Term | None, list[Term]]()
        for each, count in zip(chosen, counts, strict=True):
            assert isinstance(each, Number)
            if each.value < self._size(count):
                numbers.append(int(each.value))
            else:  # All that matters of the others is which of them are the same.
                seen = others.setdefault(count, [])
                seen += [] if each in seen else [each]
                numbers.append(self._named + seen.index(each))
        name = entry_name(entry.name, numbers)
        return Unknown(name, *entry.at) if entry.at else Variable(name)

    def _counts_of(self, array: str) -> list[Term]:
        uses = [p.subscripts for p in self._parts if is_entry(p) and p.name == array]
        counts = []
        for position in zip(*uses, strict=True):
            largest = max((each.value for each in position if isinstance(each, Number)), default=0)
            counts.append(
                next((each.count for each in position if each.count), Number(largest + 1))
            )
        return counts

    def _over(self, term: Binder, places: Places) -> Term:
        variable = fresh_variable(term)
        body = body_at(term, variable)

        def at(number: Term) -> Term:
            return self._plain(body, {**places, variable: number})

        around = (places[each] for each in term.classes if each.count == term.count)
        known = dict.fromkeys(Number(i) for i in range(self._size(term.count)))
        known |= dict.fromkeys(each for each in around if isinstance(each, Number))
        op = JOINED_BY[term.reduction]
        found = joined(op, [at(each) for each in known])
        if not isinstance(term.count, Variable):
            return found
        another = at(next(Number(i) for i in from_on() if Number(i) not in known))
        there_is_one = Apply(">", term.count, Number(len(known)))
        if op == "+":
            return found + (term.count - Number(len(known))) * another
        if op == "and":
            return every(found, implying(there_is_one, another))
        if op == "or":
            return some(found, every(there_is_one, another))
        return Apply("if", there_is_one, Apply(op, found, another), found)

    def with_classes(self, family: Family) -> Family:
        """A family for the problem without classes, as one for the original."""
        if not self._is_needed:
            return family
        names = (n for i in from_on(1) if (n := f"c{i}") not in self._taken)
        named: dict[Term | None, Sequence[Term]] = {}
        for count in self._counts:
            is_fixed, size = isinstance(count, Number), self._size(count)
            named[count] = [
                Number(i) if is_fixed else Variable(next(names), Sort.CLASS, count)
                for i in range(size)
            ]
        arrays = dict.fromkeys(p.name for p in self._parts if is_entry(p))
        subscripts = {array: self._subscripts(array) for array in arrays}

        def lifted(formulas: Mapping[str, Term], parts: Sequence[Term]) -> dict[str, Term]:
            found = {}
            for part in parts:
                assert isinstance(part, Variable) or is_tabulated(part)
                if is_entry(part):
                    found[part.name] = self._array(
                        formulas, part.name, subscripts[part.name], named
                    )
                elif part.count:
                    number = formulas.get(part.name, ZERO)
                    assert isinstance(number, Number)
                    found[part.name] = named[part.count][int(number.value)]
                else:
                    found[part.name] = formulas.get(part.name, ZERO)
            return found

        entries = [p for p in self._parts if is_entry(p)]
        numbers = [
            p
            for p in self._parts
            if isinstance(p, Variable) and p.name in family.constants and p.sort is Sort.NUMBER
        ]
        constants = [*numbers, *(each for each in entries if not each.at), *self._placed]
        functions = [p for p in self._parts if is_tabulated(p) and p.at]
        sizes = {
            each.name: size for each, size in self._sizes.items() if isinstance(each, Variable)
        }
        groups = (tuple(c for c in group if isinstance(c, Variable)) for group in named.values())
        return Family(
            sizes | lifted(family.constants, constants),
            family.weights,
            tuple(lifted(atom, functions) for atom in family.values),
            family.at,
            subscripts,
            tuple(filter(None, groups)),
        )

    def _subscripts(self, array: str) -> tuple[Variable, ...]:
        counts = self._counts_of(array)
        names = ["k"] if len(counts) == 1 else ["j", "k", *(f"k{i}" for i in range(2, len(counts)))]
        return tuple(
            Variable(name, Sort.CLASS, count) for name, count in zip(names, counts, strict=True)
        )

    def _array(
        self,
        formulas: Mapping[str, Term],
        array: str,
        subscripts: Sequence[Variable],
        named: Mapping[Term | None, Sequence[Term]],
        numbers: tuple[int, ...] = (),
    ) -> Term:
        """The formula of an entry, whose first subscripts are known to have these ``numbers``."""
        if len(numbers) == len(subscripts):
            return formulas.get(entry_name(array, numbers), ZERO)
        this = subscripts[len(numbers)]
        options = list(named.get(this.count) or map(Number, range(self._size(this.count))))
        for earlier, number in zip(subscripts, numbers, strict=False):
            if earlier.count == this.count and number == len(options):
                options.append(earlier)

        def at(option: Term | None) -> Term:
            number = options.index(option) if option else len(options)
            return self._array(formulas, array, subscripts, named, (*numbers, number))

        if isinstance(this.count, Number):
            return _by_cases(this, options[:-1], at, at(options[-1]))
        return _by_cases(this, options, at, at(None))


def _by_cases(
    chosen: Term, options: Sequence[Term], at: Callable[[Term], Term], otherwise: Term
) -> Term:
    result = otherwise
    for option in reversed(options):
        if (value := at(option)) != otherwise:
            result = Apply("if", Apply("==", chosen, option), value, result)
    return result
