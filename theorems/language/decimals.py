"""Numbers that arrive as floats. Each is read as the decimal that was typed, or refused."""

from decimal import Decimal
from fractions import Fraction

from theorems.language.errors import MAX_DIGITS, TOO_LONG, Place
from theorems.language.syntax import Literal

FLOAT_DIGITS = 15  # A decimal of this many digits survives the trip through a float.
LARGEST_DENOMINATOR = 10**5


def exactly(number: int | Fraction | Decimal, place: Place) -> Literal:
    if isinstance(number, Decimal):
        if not number.is_finite():
            raise place.error(f"{number} is not a real number; give it a finite value")
        if abs(number.adjusted()) > MAX_DIGITS or len(number.as_tuple().digits) > MAX_DIGITS:
            raise place.error(TOO_LONG)
    value = Fraction(number)
    if max(abs(value.numerator), value.denominator) >= 10**MAX_DIGITS:
        raise place.error(TOO_LONG)
    return Literal(value, place=place)


def from_float(number: float, place: Place) -> Literal:
    return as_typed(f"{number:.{FLOAT_DIGITS - 1}e}", number, place)


def as_typed(printed: str, nearest_float: float, place: Place) -> Literal:
    """The decimal behind a float, given in ``printed`` to as many digits as the float can hold.

    A float that needs more digits was computed, and so was one that a simple fraction explains.
    """
    decimal = Decimal(printed)
    literal = exactly(decimal, place)
    digits = "".join(map(str, decimal.as_tuple().digits))
    mantissa = Fraction(int(digits), 10 ** (len(digits) - 1))
    distance = abs(mantissa - mantissa.limit_denominator(LARGEST_DENOMINATOR))
    if float(printed) != nearest_float or 0 < distance < Fraction(10, 10 ** len(digits)):
        raise place.error(
            f"the float {float(nearest_float)!r} is not a short decimal; write it exactly, "
            "as in '1/3', Rational(1, 3) or Rational('0.1')"
        )
    if len(digits.rstrip("0")) > max(FLOAT_DIGITS, len(digits)) - 3:
        raise place.error(
            f"the float {decimal:.40g} may have been rounded; write it exactly, as in "
            f"'{decimal:.40g}' or Rational(1, 3)"
        )
    return literal
