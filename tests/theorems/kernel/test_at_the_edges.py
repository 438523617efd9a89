"""The rules of arithmetic and analysis, at the points where a small slip would make them false."""

from fractions import Fraction
from itertools import product

import pytest

from theorems.kernel.analysis_rules import analysis_axiom
from theorems.kernel.arithmetic import is_opaque, root_order
from theorems.kernel.calculus import derivative, mean_value, require_fresh_number
from theorems.kernel.evaluate import World
from theorems.kernel.exponents import plain_value
from theorems.kernel.formulas import read
from theorems.kernel.quotients import divisors
from theorems.kernel.rejection import Rejected
from theorems.kernel.signs import check_signs
from theorems.kernel.terms import Sort, Variable

VALUES = [Fraction(n, 2) for n in (-6, -1, 0, 1, 2, 4, 6)]
T = Variable("t")


def number(text):
    return read(text, None)


def axiom(name, *arguments):
    return analysis_axiom(name, [*map(number, arguments)])


def value(term, **constants):
    return World({name: Fraction(each) for name, each in constants.items()}, [], []).value(term, {})


def test_a_fixed_exponent_has_the_value_that_python_gives():
    for a, b in product(VALUES, repeat=2):
        assert (plain_value("min", [a, b]), plain_value("max", [a, b])) == (min(a, b), max(a, b))
        assert plain_value("/", [a, b]) == (a / b if b else None)
        assert plain_value("**", [a, b]) == (a**b if a and b.denominator == 1 else None)


@pytest.mark.parametrize("base", [Fraction(2**40), Fraction(1, 2**40)])
def test_a_huge_exponent_is_refused_before_it_is_worked_out(base):
    with pytest.raises(Rejected, match="too many digits"):
        plain_value("**", [base, Fraction(10**5)])


@pytest.mark.parametrize("name", ["exp of sum", "log of product"])
def test_every_multiple_must_be_whole(name):
    with pytest.raises(Rejected, match="not a whole number"):
        axiom(name, "c", "a", "1", "b", "1/2")


@pytest.mark.parametrize("arguments", [("exp of sum", "c", "a", "1"), ("log tangent", "a")])
def test_an_axiom_says_nothing_where_its_premise_fails(arguments):
    assert axiom(*arguments).op == "implies"


def test_the_logarithm_of_a_small_number_has_bounds():
    assert value(axiom("log value", "1/2"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a + 1/b", ["b"]),
        ("(a/b)**2", ["b"]),
        ("a**(-2)", ["a**2"]),
        ("sqrt(1/b) + exp(1/b)", []),
        ("a/(b/c)", ["c", "b/c"]),
    ],
)
def test_the_divisors_of_a_quotient(text, expected):
    assert divisors(number(text)) == [*map(number, expected)]


def test_a_box_bounds_each_variable_by_its_own_range():
    ranges = ["a", "1", "2", "b", "3", "4", "c", "5", "5"]
    expected = "a >= 1 and a <= 2 and b >= 3 and b <= 4 and c >= 5 and c <= 5"
    for a, b, c in product(range(7), repeat=3):
        inside = axiom("box", "b - a + c - 5", *ranges).operands[0]
        assert value(inside, a=a, b=b, c=c) == eval(expected)
    with pytest.raises(Rejected, match="not positive"):
        axiom("box", "b - a + c - 7", *ranges)


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        (("a", "a", "b", "2"), "not a variable and two numbers"),
        (("a**101", "a", "1", "2"), "too high"),
        (("log(2) - log(2)",), "not seen to be positive"),
    ],
)
def test_what_a_box_cannot_take(arguments, why):
    with pytest.raises(Rejected, match=why):
        axiom("box", *arguments)


def test_the_slope_of_a_whole_power_needs_nothing_of_its_base():
    assert value(derivative(number("t**0"), T).slope, t=0) == 0
    slope, continuous, smooth = derivative(number("t**3"), T)
    assert (value(slope, t=-2), continuous, smooth) == (12, (), ())


@pytest.mark.parametrize(("start", "end"), [("a", "b"), ("b", "a")])
@pytest.mark.parametrize(("function", "a"), [("1/t", 0), ("sqrt(t)", -1)])
def test_a_function_must_be_continuous_at_both_ends(start, end, function, a):
    premise, _ = mean_value(number(function), T, number(start), number(end), ())
    assert not value(premise, a=a, b=2, t=a)
    assert value(premise, a=a, b=2, t=2)


@pytest.mark.parametrize("name", [number("a + 1"), Variable("y", Sort.INSTANCE)])
def test_a_new_number_is_a_plain_name(name):
    with pytest.raises(Rejected, match="not a name"):
        require_fresh_number(name, ())


def test_the_rule_of_signs_knows_nothing_of_a_root():
    with pytest.raises(Rejected, match="no contradiction"):
        check_signs([read("a < 0"), read("sqrt(a) == 0")])


def test_what_the_solver_takes_for_a_variable():
    variables = ["a", "a**(1/2)", "a**(1/3)", "all(p[k] > 0 for k in range(K))", "E(f(x))"]
    assert all(is_opaque(number(each)) for each in variables)
    assert not any(is_opaque(number(each)) for each in ["2", "a**2", "a + b", "ind(a > 0)"])
    assert [root_order(number(each)) for each in ("a", "a**2", "a**(2/3)")] == [1, 1, 3]
