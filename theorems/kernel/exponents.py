"""Which exponents are fixed numbers. Only a fixed whole one allows a negative base."""

import operator
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cache
from types import MappingProxyType

from theorems.kernel.evaluate import MOST_BITS
from theorems.kernel.rejection import require
from theorems.kernel.terms import Number, Term

_ARITHMETIC: Mapping[str, Callable[..., Fraction]] = MappingProxyType(
    {
        "+": operator.add,
        "-": operator.sub,
        "*": operator.mul,
        "/": operator.truediv,
        "neg": operator.neg,
        "abs": abs,
        "min": min,
        "max": max,
    }
)


def plain_value(op: str, values: Sequence[Fraction | None]) -> Fraction | None:
    """The result of an operation on numbers, if it is one that makes a fixed exponent."""
    numbers = [value for value in values if value is not None]
    if len(numbers) < len(values) or (op == "/" and numbers[1] == 0):
        return None
    if op == "**" and numbers[0] != 0 and numbers[1].denominator == 1:
        base, power = numbers
        bits = max(abs(base.numerator), base.denominator).bit_length() - 1
        require(abs(power) * bits <= MOST_BITS, "a power has too many digits")
        return base ** int(power)
    return _ARITHMETIC[op](*numbers) if op in _ARITHMETIC else None


def with_fixed_exponents(term: Term) -> Term:
    """The term as the claim language reads its text: ``a**(1 + 1)`` is ``a**2``."""

    @cache
    def value(part: Term) -> Fraction | None:
        if isinstance(part, Number):
            return part.value
        return plain_value(part.op, list(map(value, part.operands)))

    @cache
    def read(part: Term) -> Term:
        if part.op == "**" and (power := value(part.operands[1])) is not None:
            return read(part.operands[0]) ** Number(power)
        return part.with_operands(list(map(read, part.operands)))

    return read(term)
