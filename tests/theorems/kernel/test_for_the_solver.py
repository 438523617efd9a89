"""The text for Z3, and the tidying of a family's formulas, keep the value of a term."""

from contextlib import suppress
from fractions import Fraction
from itertools import product
from math import prod
from random import Random

import pytest
import z3

from theorems.kernel.arithmetic import plus, times
from theorems.kernel.conditions import every, implying, some, with_numbers
from theorems.kernel.evaluate import Undefined, World
from theorems.kernel.formulas import read
from theorems.kernel.smtlib import Script
from theorems.kernel.terms import Apply, Number, Variable

LEAVES = ["a", "b", "a", "b", "0", "1", "-1", "2", "(1/2)", "(-3/2)"]
NUMBERS = ["({} + {})", "({} - {})", "({}*{})", "({}/{})", "(-{})", "({})**2", "({})**3", "({})**0"]
NUMBERS += ["abs({})", "sign({})", "min({}, {})", "max({}, {})", "({})**(-1)"]
CONDITIONS = ["({} and {})", "({} or {})", "(not {})", "implies({}, {})", "iff({}, {})"]
VALUES = [Fraction(n, 2) for n in (-2, -1, 0, 0, 1, 2, 4)]


def number(random, depth):
    if depth == 0:
        return random.choice(LEAVES)
    a, b = (number(random, random.randrange(depth)) for _ in range(2))
    cases = f"({{}} if {condition(random, depth - 1)} else {{}})"
    return random.choice([*NUMBERS, cases]).format(a, b)


def condition(random, depth):
    if depth and random.random() < 0.4:
        return random.choice(CONDITIONS).format(*(condition(random, depth - 1) for _ in range(2)))
    if random.random() < 0.1:
        return random.choice(["True", "False"])
    left, right = number(random, depth), random.choice(["0", number(random, depth)])
    return f"{left} {random.choice(['<', '<=', '==', '!=', '>=', '>'])} {right}"


def cases(seeds):
    """A condition, values for its constants, and its truth there, or None where it has none."""
    for random in map(Random, seeds):
        term, values, truth = (
            read(condition(random, 3)),
            {c: random.choice(VALUES) for c in "ab"},
            None,
        )
        with suppress(Undefined):
            truth = World(values, [], []).value(term, {})
        yield term, values, truth


def is_satisfiable(*formulas, hidden=()):
    solver = z3.Solver()
    solver.from_string(Script(formulas, hidden).text)
    return solver.check() == z3.sat


@pytest.mark.parametrize("batch", range(6))
def test_z3_is_told_what_a_term_means(batch):
    for term, values, truth in cases(range(batch, 360, 6)):
        pinned = [Apply("==", Variable(name), Number(value)) for name, value in values.items()]
        assert truth is None or is_satisfiable(*pinned, term) == truth
        assert truth is None or is_satisfiable(*pinned, Apply("not", term)) != truth


@pytest.mark.parametrize(
    "text",
    [
        *["a == 0 and 1/a == 0", "a*b > 0 and a < 0", "a*b < 0 and a < 0", "a**1001 > 1"],
        *["sqrt(a) > log(b) > exp(a)", "E(f(x)) < f(x) < max(p[k] for k in range(2))"],
        "all(t > 0 for t in reals) and not any(f(x) > 0 for x in instances)",
        " + ".join(["(" + " + ".join(["a*b"] * 20) + ")"] * 20) + " > 0",
    ],
)
def test_what_can_hold_is_never_a_contradiction(text):
    assert is_satisfiable(read(text))


@pytest.mark.parametrize("op", ["<", "<=", ">=", ">"])
def test_the_sign_of_a_product_is_told_by_its_factors(op):
    for a, b in product((-1, 0, 1), repeat=2):
        assert is_satisfiable(read(f"a*b {op} 0 and a == {a} and b == {b}")) == eval(f"a*b {op} 0")


def test_a_hidden_term_keeps_no_more_than_its_sign():
    size, both = read("abs(a)", None), read("a*b", None)
    assert is_satisfiable(read("abs(a) == 0"), read("a*b == -1"), hidden=[size, both])
    assert not is_satisfiable(read("abs(a) < 0"), hidden=[size])


def test_tidying_keeps_the_truth_and_the_lack_of_one():
    for term, values, truth in cases(range(1500)):
        tidied, found = with_numbers(term, {"a": values["a"]}), None
        with suppress(Undefined):
            found = World({"b": values["b"]}, [], []).value(tidied, {})
        assert found == truth


def test_joining_keeps_the_value():
    random, world = Random(0), World({"a": Fraction(3), "b": Fraction(5)}, [], [])
    for size in [*range(5)] * 30 + [40]:
        terms = [read(random.choice([*LEAVES, "-a", "-2*b", "-a*b"]), None) for _ in range(size)]
        values = [world.value(each, {}) for each in terms]
        assert world.value(plus(terms), {}) == sum(values)
        assert world.value(times(*terms), {}) == prod(values)
        signs = [Apply(">", each, Number(0)) for each in terms]
        assert world.value(every(*signs), {}) == all(each > 0 for each in values)
        assert world.value(some(*signs), {}) == any(each > 0 for each in values)
        holds = world.value(implying(every(*signs[:1]), every(*signs[1:])), {})
        assert holds == (any(v <= 0 for v in values[:1]) or all(v > 0 for v in values[1:]))
