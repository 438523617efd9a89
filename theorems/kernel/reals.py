"""Intervals with rational ends, for the values of roots, ``exp`` and ``log``."""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import (
    MAX_EMAX,
    MIN_EMIN,
    ROUND_CEILING,
    ROUND_FLOOR,
    Context,
    Decimal,
    InvalidOperation,
)
from fractions import Fraction

DIGITS = 50
LARGEST_EXPONENT = 10_000


class Undecided(ArithmeticError):
    """The value is too close to zero, or too large, to be judged."""


def decimal_context(digits: int, rounding: str) -> Context:
    """A context with every setting given, as any other would come from the caller's defaults."""
    return Context(digits, rounding, MIN_EMIN, MAX_EMAX, 1, 0, flags=[], traps=[InvalidOperation])


@dataclass(frozen=True)
class Interval:
    """Stands for some real number from ``low`` to ``high``. Each result holds the true one."""

    low: Fraction
    high: Fraction

    @staticmethod
    def around(value: "Real") -> "Interval":
        """The value as an interval, which may be a single point."""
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
        if n < 0 and self.low <= 0 <= self.high:
            raise Undecided("interval arithmetic cannot separate a divisor from zero")
        extremes = [self.low**n, self.high**n]
        if n > 0 and self.low < 0 < self.high:
            extremes.append(Fraction(0))
        return Interval(min(extremes), max(extremes))

    def sign(self) -> int:
        """The sign that all its points share."""
        if self.low > 0:
            return 1
        if self.high < 0:
            return -1
        if self.low == self.high:
            return 0
        raise Undecided("interval arithmetic cannot separate the two sides")

    def exp(self, digits: int = DIGITS) -> "Interval":
        """Encloses exp, which is rational at 0 alone."""
        if max(-self.low, self.high) > LARGEST_EXPONENT:
            raise Undecided(f"exp of a number beyond {LARGEST_EXPONENT:,}")
        return self._image(Context.exp, digits, exact_at=0)

    def log(self, digits: int = DIGITS) -> "Interval":
        """Encloses log of a positive interval. It is rational at 1 alone."""
        return self._image(Context.ln, digits, exact_at=1)

    def _image(
        self, increasing: Callable[[Context, Decimal], Decimal], digits: int, exact_at: int
    ) -> "Interval":
        """``decimal`` rounds exp and ln correctly, so the true value is within one last place."""
        ends = []
        for end, rounding, outwards in (
            (self.low, ROUND_FLOOR, Context.next_minus),
            (self.high, ROUND_CEILING, Context.next_plus),
        ):
            context = decimal_context(digits, rounding)
            argument = context.divide(end.numerator, end.denominator)
            value = increasing(context, argument)
            ends.append(Fraction(value if argument == exact_at else outwards(context, value)))
        return Interval(*ends)


Real = Fraction | Interval
