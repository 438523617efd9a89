"""What a statement over the reals comes to in one world: a statement about numbers alone."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from math import prod
from typing import Any, Protocol

from theorems.kernel.binding import quantified
from theorems.kernel.definedness import defined
from theorems.kernel.reals import Undecided
from theorems.kernel.terms import (
    TRUE,
    ZERO,
    Apply,
    Average,
    Binder,
    BoundVariable,
    Number,
    Sort,
    Term,
    Unknown,
    Variable,
    rebuilt,
)
from theorems.kernel.writing_out import JOINED_BY, joined

_ALWAYS_RATIONAL = frozenset({"+", "-", "*", "abs", "sign", "min", "max"})


class Values(Protocol):
    """What is needed of a world."""

    weights: Sequence[Any]

    def value(self, term: Term, at: Mapping[str, int], bound: tuple[Any, ...] = ()) -> Any:
        """Of any term."""

    def formula(self, term: Unknown, at: Mapping[str, int], bound: tuple[Any, ...]) -> Term:
        """Of a function that is not tabulated."""

    def atom_tuples(self, length: int) -> Iterator[tuple[int, ...]]:
        """Every way to put this many instances on atoms."""

    def classes(self, count: Term | None) -> range:
        """Those of a count."""

    def samples(self, size: Term | None) -> Iterator[tuple[Any, Any]]:
        """Each sample of this size, with its chance."""


def specialised(term: Term, world: Values, at: Mapping[str, int], bound: tuple[Any, ...]) -> Term:
    """The world's values, averages and formulas are put in. Only quantified numbers are left."""

    def inside(body: Term, *values: object) -> Term:
        return specialised(body, world, at, (*bound, *values))

    match term:
        case Binder(reduction, Sort.NUMBER, body):
            number = Variable(f"#{len(bound)}")
            return quantified(reduction, [number], inside(body, number))
        case Binder("all" | "any" as reduction, Sort.INSTANCE, body):
            return reduced(reduction, [inside(body, *atom) for atom in world.atom_tuples(1)])
        case Binder(reduction, Sort.CLASS, body):
            classes = world.classes(term.count)
            return reduced(reduction, [inside(body, Fraction(k)) for k in classes])
        case Binder("E", Sort.SAMPLE, body):
            return joined("+", [_number(p) * inside(body, s) for s, p in world.samples(term.count)])
        case Binder("all" | "any" as reduction, Sort.SAMPLE, body):
            return reduced(reduction, [inside(body, s) for s, _ in world.samples(term.count)])
        case Average(draws, body):
            summands = [
                _number(prod(world.weights[atom] for atom in atoms)) * inside(body, *atoms)
                for atoms in world.atom_tuples(draws)
            ]
            return joined("+", summands)
        case Unknown() if not term.is_tabulated:  # Its formula may leave out an undefined argument.
            arguments = tuple(map(inside, term.numbers))
            value = specialised(world.formula(term, at, bound), world, {}, arguments)
            doubtful = [ZERO * each for each in arguments if defined(each) != TRUE]
            return joined("+", [value, *doubtful])
        case BoundVariable(index) if isinstance(bound[-1 - index], Term):
            return bound[-1 - index]
        case Apply(op, operands):
            result = rebuilt(term, list(map(inside, operands)))
            is_plain = op in _ALWAYS_RATIONAL and all(
                isinstance(n, Number) for n in result.operands
            )
            return _number(world.value(result, {})) if is_plain else result
    return _number(world.value(term, at, bound))


def reduced(reduction: str, parts: Sequence[Term]) -> Term:
    """A reduction of listed parts. It looks at them all, where ``and`` and ``or`` stop early."""
    if reduction in ("all", "any") and any(defined(part) != TRUE for part in parts):
        extreme = "min" if reduction == "all" else "max"
        return Apply(">", joined(extreme, [Apply("ind", part) for part in parts]), ZERO)
    return joined(JOINED_BY[reduction], parts)


def _number(value: object) -> Term:
    """A value of the world, as a term."""
    if not isinstance(value, Fraction | int):
        raise Undecided("a statement about all real numbers holds an irrational value")
    return Number(value)
