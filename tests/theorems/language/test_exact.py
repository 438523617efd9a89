from fractions import Fraction

import pytest
import sympy

from theorems import Bound
from theorems.kernel.formulas import read
from theorems.kernel.reals import Undecided
from theorems.language.exact import ExactWorld, irrational, number_text

t = sympy.Symbol("t")


@pytest.mark.parametrize(
    ("a", "true"),
    [
        (sympy.sqrt(2), "a*a == 2 and 14142/10000 < a < 14143/10000"),
        (sympy.CRootOf(t**5 - t - 1, 0), "a**5 == a + 1 and a > 1"),
        (Fraction(2), "sqrt(3 + 2*sqrt(a)) == 1 + sqrt(a)"),
        (Fraction(3), "exp(log(a)) == a and sigmoid(a) + sigmoid(-a) == 1"),
        (Fraction(1), "exp(a) != 2718281828459045235360287/10**24"),
    ],
)
def test_irrational_numbers_are_compared_exactly(a, true):
    assert ExactWorld({"a": a}, [], []).value(read(true), {})


def test_a_tiny_gap_is_not_taken_for_zero():
    with pytest.raises(Undecided):
        ExactWorld({}, [], []).value(read("sqrt(2) == sqrt(2 + 1/10**200)"), {})


@pytest.mark.parametrize("value", [Fraction(-3, 4), 1 - sympy.sqrt(2) / 2, sympy.exp(2) / 3])
def test_a_value_is_written_in_the_claim_language(value):
    term = Bound(maximize=number_text(value)).objective.term
    assert ExactWorld({}, [], []).value(term, {}) == value


@pytest.mark.parametrize(
    ("number", "expected"),
    [
        (sympy.log(1 + sympy.E) - sympy.log(1 + 1 / sympy.E) - 1, True),
        (2 * sympy.log(1 + sympy.E) - sympy.log(1 + 2 * sympy.E + sympy.E**2), True),
        (sympy.log(1 + sympy.E) - sympy.log(1 + 1 / sympy.E), False),
        (sympy.log(1 + sympy.exp(-200)), False),
        (10**9 * sympy.log(2) - sympy.log(3), False),
    ],
)
def test_a_sum_of_logarithms_is_zero_just_if_it_is(number, expected):
    assert (abs(number.evalf(300)) < 1e-200) == expected
    assert irrational().is_zero(number) == expected
