"""The formulas that a witness has for its functions, with names for their numbers."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from theorems.kernel.binding import applied, instance
from theorems.kernel.terms import Number, Sort, Term, Unknown, Variable
from theorems.language.entry_names import array_of, subscripts_of

_NOUNS = {
    Sort.NUMBER: ("a real number", "real numbers"),
    Sort.INSTANCE: ("an instance", "instances"),
    Sort.CLASS: ("a class", "classes"),
    Sort.SAMPLE: ("a sample", "samples"),
}


def parameters(name: str, arity: int) -> list[Variable]:
    """For the numbers that the function of this name takes."""
    letter = "u" if name.startswith("t") else "t"
    return [Variable(letter if arity == 1 else f"{letter}{i + 1}") for i in range(arity)]


def named_formula(name: str, arity: int, formula: Term) -> tuple[Term, Term]:
    """Such as ``phi(t)``, and the formula with t for its bound variable."""
    numbers = parameters(name, arity)
    return Unknown(name, *numbers), applied(formula, numbers)


def named_formulas(
    takes: Mapping[str, tuple[Sort, ...]], formulas: Mapping[str, Term]
) -> Iterator[tuple[str, Unknown, Term]]:
    """Each with its key. A head such as ``s(t, atom2)`` or ``loss(0, t)`` shows where it holds."""
    for name, sorts in takes.items():
        numbers = parameters(name, sorts.count(Sort.NUMBER))
        for key, formula in formulas.items():
            if array_of(key) == name:
                places, unplaced = iter(subscripts_of(key)), iter(numbers)
                arguments = [
                    next(unplaced) if sort is Sort.NUMBER else _place(next(places), sort)
                    for sort in sorts
                ]
                yield key, Unknown(name, *arguments, takes=sorts), applied(formula, numbers)


def _place(number: int, sort: Sort) -> Term:
    """A report counts the atoms from 1."""
    return Number(number) if sort is Sort.CLASS else instance(f"atom{number + 1}")


def in_words(takes: Sequence[Sort]) -> str:
    """Such as "2 real numbers", or "a real number and an instance"."""
    runs = [(_NOUNS[sort], len(list(same))) for sort, same in groupby(takes)]
    *others, last = (one if n == 1 else f"{n} {several}" for (one, several), n in runs)
    return f"{', '.join(others)} and {last}" if others else last
