from fractions import Fraction
from itertools import product

import pytest

from tests.theorems.soundness.brute_force import NoValue, Point
from tests.theorems.soundness.reading import tree_of
from theorems.kernel.terms import (
    Rejected,
    defined,
    fresh,
    instances,
    integrand,
    read,
    rename,
    subterms,
    unfold,
)
from theorems.kernel.worlds import World

A, B = ("const", "a"), ("const", "b")
VALUES = [Fraction(n) for n in ("-2", "-1/2", "0", "1/2", "1", "4")]


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("-6/4", ("num", -3, 2)),
        ("1/0", ("/", ("num", 1, 1), ("num", 0, 1))),
        ("0/2", ("num", 0, 1)),
        ("a/2", ("/", A, ("num", 2, 1))),
        ("2/a", ("/", ("num", 2, 1), A)),
        ("-a**b", ("neg", ("**", A, B))),
        ("a - b*a", ("-", A, ("*", B, A))),
        ("lambda", ("const", "lambda")),
        ("lambda'(x'')", ("app", "lambda'", "x''")),
        ("island + E", ("+", ("const", "island"), ("const", "E"))),
        ("a if True else b", ("if", ("and",), A, B)),
        ("ind(not False)", ("ind", ("not", ("or",)))),
        ("ind(a < b >= a)", ("ind", ("and", ("<", A, B), (">=", B, A)))),
        ("ind(a == b or a != b)", ("ind", ("or", ("==", A, B), ("!=", A, B)))),
    ],
)
def test_reading(text, term):
    assert read(text, "n") == term


@pytest.mark.parametrize(
    ("text", "message"),
    [
        *[(t, "cannot read") for t in ("", "0.5", "a.b", "a[0]", '"a"', "a # b", "a\n", "'a")],
        *[(t, "cannot read") for t in ("aʹ", "ａ")],  # Python would take each for another name.
        *[(t, "outside the claim") for t in ("1e3", "1j", "f(a, b)", "f(1)", "f(x=y)", "(a, b)")],
        *[(t, "mixed up") for t in ("a < b", "ind(a)", "1 + (a < b)", "a if b else 1", "-True")],
    ],
)
def test_text_outside_the_language_is_rejected(text, message):
    with pytest.raises(Rejected, match=message):
        read(text, "n")


@pytest.mark.parametrize("text", ["abs(a, b)", "min(a)", "max(a, b, a)", "E()"])
def test_a_function_takes_its_own_number_of_operands(text):
    with pytest.raises(ValueError, match="zip"):
        read(text, "n")


def test_an_average_binds_its_instances():
    term = read("f(y) + E(f(z)*g(x)*E(f(w))) + g(x)*f(y)", "n")
    assert instances(term) == ["y", "x"]
    assert [t[2] for t in subterms(term) if t[0] == "app"] == list("yzxwxy")
    exchanged = read("f(x) + E(f(z)*g(x)*E(f(w))) + g(y)*f(x)", "n")
    assert rename(term, {"x": "y", "y": "x", "z": "x"}) == exchanged
    assert rename(read("a*f(x) - 1", "n"), {"a": "b"}) == read("a*f(x) - 1", "n")


def test_an_integrand_needs_one_instance_for_each_of_its_own():
    average = read("E(f(y) - g(x)*E(f(x)))", "n")
    assert integrand(average, ["x", "z"]) == read("f(x) - g(z)*E(f(x))", "n")
    for at in (["x"], ["x", "y", "z"]):
        with pytest.raises(ValueError, match="zip"):
            integrand(average, at)


def test_fresh_instances_avoid_those_taken():
    assert fresh(2, {"y2"}) == ["y1", "y3"]


def value_or_none(text, a, b):
    try:
        return Point({"a": a, "b": b}, [1], {}, ties_are_equal=True).value(tree_of(text), {})
    except NoValue:
        return None


@pytest.mark.parametrize(
    "text",
    [
        *["b/a", "a/0", "sqrt(a)", "log(a)", "a**b", "a**-1", "a**-2", "a**(1/2)", "a**(-1/2)"],
        *["a**(2/3)", "a**0", "1/a + 1/b", "1/(1/a)", "0*log(a)", "max(1/a, 1/b)"],
        *["1/a if b > 0 else log(a)", "0 if 1/a > 0 else 1/b", "1/a if a != 0 else 0"],
        *[f"ind(1/b > 0 {op} a < 1 {op} 1/a > 0)" for op in ("and", "or")],
        *[f"ind({op}(b > 0, 1/a > 0))" for op in ("implies", "iff")],
    ],
)
def test_the_condition_for_a_value_agrees_with_evaluation(text):
    condition = defined(read(text, "n"), set())
    for a, b in product(VALUES, repeat=2):
        holds = World({"a": a, "b": b}, [], []).truth(condition, {})
        assert holds == (value_or_none(text, a, b) is not None), (a, b)


@pytest.mark.parametrize(
    ("text", "condition"),
    [
        ("a/2 + a**0 + a**2 + (a if a > 0 or b > 0 else exp(b))", "True"),
        ("1/a + 1/a", "a != 0"),
        ("f(y1)*E(1/(f(x) - f(z)))", "f(y2) - f(y3) != 0"),
        ("E(E(1/f(x)) if g(x) > 0 else 0)", "implies(g(y2) > 0, f(y3) != 0)"),
    ],
)
def test_conditions_as_a_certificate_must_state_them(text, condition):
    assert defined(read(text, "n"), {"y1"}) == read(condition, "c")


@pytest.mark.parametrize(
    "text",
    [
        *["abs(a)", "min(a, b)", "max(a, b)", "sign(a)", "ind(a < b)", "sqrt(a)", "sigmoid(a)"],
        *["a**-1", "a**(-3/2)", "a**(3/2)", "a**(2/3)", "a**b"],
    ],
)
def test_unfolding_keeps_the_value(text):
    term = read(text, "n")
    assert unfold(term) != term
    for a, b in product(VALUES, repeat=2):
        if (expected := value_or_none(text, a, b)) is not None:
            value = World({"a": a, "b": b}, [], []).value(unfold(term), {})
            assert float(getattr(value, "low", value)) == pytest.approx(float(expected))


@pytest.mark.parametrize("text", ["a**0", "a**1", "a**2", "a**(1/2)", "a + b", "exp(a)"])
def test_basic_operations_do_not_unfold(text):
    assert unfold(read(text, "n")) == read(text, "n")
