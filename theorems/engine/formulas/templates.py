"""The shapes of formula that are tried for an unknown function: sums of a few basic ones."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import combinations

from theorems.engine.rewriting import plus, times
from theorems.kernel.terms import (
    ONE,
    ZERO,
    Apply,
    BoundVariable,
    Number,
    Sort,
    Term,
    Unknown,
    Variable,
    subterms,
    unknowns,
)

MOST_OWN_KNOTS = 4
Basis = Callable[[Term], list[Term]]  # Beside a constant and the argument itself.


def _hinges(*knots: Fraction | int) -> Basis:
    def beyond(t: Term, knot: Fraction | int) -> Term:
        if knot == 0:
            return t
        return t - Number(knot) if knot > 0 else Number(knot) - t

    return lambda t: [Apply("max", ZERO, beyond(t, knot)) for knot in knots]


def _square(t: Term) -> list[Term]:
    return [t ** Number(2)]


def _jumps(t: Term) -> list[Term]:
    return [Apply("ind", Apply(op, t, ZERO)) for op in (">", "==")]


def _squashed(t: Term) -> list[Term]:
    """It is bounded, and yet strictly increasing."""
    return [t / (ONE + Apply("abs", t))]


def _bases(terms: Sequence[Term]) -> Iterator[Basis]:
    """The plainest first."""
    yield lambda _: []
    yield _hinges(0)
    yield _hinges(0, 1, -1)
    yield _square
    calls = (part for term in terms for part in subterms(term) if isinstance(part, Unknown))
    own = {each.value for call in calls for each in call.operands if isinstance(each, Number)}
    yield _hinges(
        *dict.fromkeys([Fraction(0), Fraction(1), Fraction(1, 2), *sorted(own)[:MOST_OWN_KNOTS]])
    )
    yield lambda t: [*_hinges(0)(t), *_jumps(t)]
    yield _squashed


class Template:
    """For each unknown function: formulas in its arguments, each with a constant as its factor."""

    def __init__(self, arities: Mapping[str, int], basis: Basis) -> None:
        self._summands = {
            name: {Variable(f"{name} {i}"): each for i, each in enumerate(_in_each(arity, basis))}
            for name, arity in arities.items()
        }

    def has(self, constant: str) -> bool:
        return any(Variable(constant) in summands for summands in self._summands.values())

    def formulas(self, values: Mapping[str, Fraction] | None = None) -> dict[str, Term]:
        """With these values for the constants, or else with the constants themselves."""

        def factor(constant: Variable) -> Term:
            return constant if values is None else Number(values.get(constant.name, 0))

        return {
            name: plus(times(factor(c), each) for c, each in summands.items() if factor(c) != ZERO)
            for name, summands in self._summands.items()
        }


def _in_each(arity: int, basis: Basis) -> list[Term]:
    """With several arguments, their products and differences count too."""
    arguments: list[Term] = [BoundVariable(i, Sort.NUMBER) for i in reversed(range(arity))]
    own = [each for argument in arguments for each in basis(argument)]
    pairs = list(combinations(arguments, 2)) if own else []
    mixed = [each for a, b in pairs for each in (a * b, *basis(a - b)[:1])]
    return [ONE, *arguments, *own, *mixed]


def templates(terms: Sequence[Term]) -> list[Template]:
    """With no unknown function there is one, which is empty."""
    arities = unknowns(terms)
    return [Template(arities, basis) for basis in _bases(terms)][: None if arities else 1]
