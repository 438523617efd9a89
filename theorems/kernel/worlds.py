"""The value of a term on a finite distribution, and whether that distribution is a witness."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import product
from math import prod
from typing import Any

from theorems.kernel.reals import Interval, Undecided
from theorems.kernel.terms import SIGNS, ZERO, Term, instances, unfold

At = Mapping[str, int]  # The atom at which each instance stands.


class Undefined(ArithmeticError):
    """The first argument is a term that has no value; the second, where it was reached."""


class World:
    """Constants, and atoms with their weights and function values."""

    def __init__(
        self,
        constants: Mapping[str, Any],
        weights: Sequence[Any],
        values: Sequence[Mapping[str, Any]],
    ) -> None:
        self.constants, self.weights, self.values = constants, weights, values
        self._averages: dict[Term, Any] = {}

    def placements(self, term: Term) -> Iterator[dict[str, int]]:
        """Every way to put the term's free instances on atoms."""
        names = instances(term)
        if len(self.weights) ** len(names) > 10**6:
            raise Undecided("over a million ways to place the instances")
        for atoms in product(range(len(self.weights)), repeat=len(names)):
            yield dict(zip(names, atoms, strict=True))

    def truth(self, condition: Term, at: At) -> bool:
        op, *parts = condition
        if op in SIGNS:
            return self.sign(self.value(parts[0], at) + -self.value(parts[1], at)) in SIGNS[op]
        if op in ("and", "or"):
            return (all if op == "and" else any)(self.truth(part, at) for part in parts)
        first = self.truth(parts[0], at)
        if op == "iff":
            return first == self.truth(parts[1], at)
        return not first or (op == "implies" and self.truth(parts[1], at))

    def value(self, term: Term, at: At) -> Any:
        match term:
            case ("num", n, d):
                return Fraction(n, d)
            case ("const", name):
                return self.constants[name]
            case ("app", function, instance):
                return self.values[at[instance]][function]
            case ("if", condition, a, b):
                return self.value(a if self.truth(condition, at) else b, at)
            case ("ind", condition):
                return Fraction(self.truth(condition, at))
            case ("E", inside):
                if term not in self._averages:
                    self._averages[term] = sum(
                        prod((self.weights[i] for i in on.values()), start=self.value(inside, on))
                        for on in self.placements(inside)
                    )
                return self._averages[term]
        a, b = self.value(term[1], at), self.value(term[2] if len(term) > 2 else ZERO, at)
        match term[0]:
            case "+":
                return a + b
            case "-":
                return a + -b
            case "*":
                return a * b
            case "neg":
                return -a
            case "sign":
                return Fraction(self.sign(a))
            case "abs":
                return -a if self.sign(a) < 0 else a
            case "min" | "max":
                return a if (self.sign(a + -b) < 0) == (term[0] == "min") else b
            case "exp":
                return self.function("exp", a)
            case "sigmoid":
                return (1 + self.function("exp", -a)) ** -1
            case "/" if self.sign(b):
                return a * b**-1
            case "log" if self.sign(a) > 0:
                return self.function("log", a)
            case "sqrt" | "**":
                power = unfold(term)[2] if term[0] == "sqrt" else term[2]
                return self._power(a, self.value(power, at), power[0] == "num", (term, at))
        raise Undefined(term, at)

    def _power(self, base: Any, power: Any, literal: bool, place: tuple[Term, At]) -> Any:
        whole = isinstance(power, Fraction) and power.denominator == 1
        if whole and literal and power >= 0:
            return self.raised(base, power)
        if self.sign(base) == 0 and self.sign(power) != 0:
            if self.sign(power) < 0:
                raise Undefined(*place)
            return Fraction(0)
        if self.sign(base) > 0 or (whole and literal):
            return self.raised(base, power)
        if whole or not isinstance(power, Fraction):
            raise Undecided("a variable exponent that may be whole, on a base that is not positive")
        raise Undefined(*place)

    def sign(self, value: Any) -> int:
        return value.sign() if isinstance(value, Interval) else (value > 0) - (value < 0)

    def function(self, name: str, value: Any) -> Any:
        result = getattr(Interval.around(value), name)()
        return result.low if result.low == result.high else result

    def raised(self, base: Any, power: Any) -> Any:
        """A whole power of any number, or any power of a positive one."""
        if isinstance(power, Fraction) and power.denominator == 1:
            end = Interval.around(base).high
            if abs(power) * (end.numerator.bit_length() + end.denominator.bit_length()) > 10**6:
                raise Undecided("a power with too many digits")
            return base ** int(power)
        result = self.function("exp", power * self.function("log", base))
        if isinstance(result, Interval) and isinstance(power, Fraction):
            guess = result.low.limit_denominator(10**20)
            p, q = map(Fraction, power.as_integer_ratio())
            with suppress(Undecided):  # Then the interval has to do.
                if self.raised(guess, q) == self.raised(base, p):
                    return guess
        return result

    def satisfies(self, given: Iterable[Term], *, where_defined: bool = False) -> bool:
        """Whether the weights are a distribution and each hypothesis holds at all instances."""
        if any(self.sign(w) < 0 for w in self.weights) or self.sign(sum(self.weights) + -1):
            return False
        for hypothesis in given:
            for at in self.placements(hypothesis):
                try:
                    if not self.truth(hypothesis, at):
                        return False
                except Undefined:
                    if not where_defined:
                        return False
        return True

    def first_undefined(self, statements: Iterable[Term]) -> Undefined | None:
        try:
            for statement in statements:
                for at in self.placements(statement):
                    self.truth(statement, at)
        except Undefined as undefined:
            return undefined
        return None
