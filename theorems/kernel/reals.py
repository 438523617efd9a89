"""Intervals with rational ends, for the values of roots, exp and log."""

from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from fractions import Fraction


class Undecided(ArithmeticError):
    """The value is too close to zero, or too large, to be judged."""


@dataclass(frozen=True)
class Interval:
    low: Fraction
    high: Fraction

    @staticmethod
    def around(value: "Real") -> "Interval":
        return value if isinstance(value, Interval) else Interval(value, value)

    def __add__(self, other: "Real") -> "Interval":
        other = Interval.around(other)
        return Interval(self.low + other.low, self.high + other.high)

    def __mul__(self, other: "Real") -> "Interval":
        other = Interval.around(other)
        corners = [a * b for a in (self.low, self.high) for b in (other.low, other.high)]
        return Interval(min(corners), max(corners))

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> "Interval":
        return Interval(-self.high, -self.low)

    def __pow__(self, n: int) -> "Interval":
        if n < 0:
            self.sign()
        ends = [self.low**n, self.high**n] + [Fraction(0)] * (n > 0 and self.low < 0 < self.high)
        return Interval(min(ends), max(ends))

    def sign(self) -> int:
        if self.low <= 0 <= self.high and self.low != self.high:
            raise Undecided("interval arithmetic cannot separate the two sides")
        return (self.low > 0) - (self.high < 0)

    def exp(self, digits: int = 50) -> "Interval":
        if max(-self.low, self.high) > 10_000:
            raise Undecided("exp of a number beyond 10,000")
        return self._increasing("exp", digits)

    def log(self) -> "Interval":
        return self._increasing("ln", 50)

    def _increasing(self, function: str, digits: int) -> "Interval":
        # decimal rounds exp and ln correctly, so the true value is within one place of the result.
        ends = []
        for end, rounding, step in (
            (self.low, ROUND_FLOOR, Context.next_minus),
            (self.high, ROUND_CEILING, Context.next_plus),
        ):
            context = Context(prec=digits, rounding=rounding)
            argument = context.divide(end.numerator, end.denominator)
            value = getattr(context, function)(argument)
            exact = argument == (0 if function == "exp" else 1)
            ends.append(Fraction(value if exact else step(context, value)))
        return Interval(*ends)


Real = Fraction | Interval
