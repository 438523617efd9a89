"""Polynomials with rational coefficients. The engine uses this type too."""

from collections.abc import Iterable
from fractions import Fraction
from math import gcd, lcm

from theorems.kernel.rejection import Rejected

Monomial = tuple[int, ...]  # The numbers of its variables, sorted, each as often as it divides.
Polynomial = dict[Monomial, Fraction | int]  # No coefficient is zero.
# A polynomial up to a constant factor: its monomials in order, with coprime whole coefficients.
Key = tuple[tuple[Monomial, int], ...]

MOST_WORK = 10**6  # For one multiplication, in products of short monomials.


class TooLargeToExpand(Rejected):
    """A product is beyond ``MOST_WORK``."""


def constant(value: Fraction | int) -> Polynomial:
    """The polynomial with this value everywhere."""
    return {(): value} if value else {}


def is_nonzero_constant(p: Polynomial) -> bool:
    """Whether p has the monomial 1, and no other."""
    return len(p) == 1 and () in p


def add(*summands: Polynomial) -> Polynomial:
    """The sum."""
    total: Polynomial = {}
    for summand in summands:
        for monomial, coefficient in summand.items():
            total[monomial] = total.get(monomial, 0) + coefficient
    return {monomial: coefficient for monomial, coefficient in total.items() if coefficient}


def scale(p: Polynomial, factor: Fraction | int) -> Polynomial:
    """The multiple."""
    if factor == 0:
        return {}
    return {monomial: coefficient * factor for monomial, coefficient in p.items()}


def multiply(p: Polynomial, q: Polynomial) -> Polynomial:
    """The product of two."""
    if _bulk(p) * _bulk(q) > MOST_WORK:
        raise TooLargeToExpand("a polynomial is too large to expand")
    rows = ({tuple(sorted(m + n)): c * d for n, d in q.items()} for m, c in p.items())
    return add(*rows)


def product(factors: Iterable[Polynomial]) -> Polynomial:
    """The product of any number."""
    result = constant(1)
    for factor in factors:
        result = multiply(result, factor)
    return result


def _bulk(p: Polynomial) -> int:
    """Its monomials, of which those with a high degree or a long coefficient count as several."""
    bulk = 0
    for monomial, coefficient in p.items():
        bits = coefficient.numerator.bit_length() + coefficient.denominator.bit_length()
        bulk += 1 + len(monomial) // 9 + bits // 99
    return bulk


def normalise(p: Polynomial) -> tuple[Key, Fraction]:
    """Write a non-zero p as factor * key, with the same key for all its multiples."""
    common = lcm(*(c.denominator for c in p.values()))
    whole = sorted((m, c.numerator * (common // c.denominator)) for m, c in p.items())
    divisor = gcd(*(c for _, c in whole))
    _, last_coefficient = whole[-1]
    if last_coefficient < 0:
        divisor = -divisor
    return tuple((m, c // divisor) for m, c in whole), Fraction(divisor, common)
