from fractions import Fraction

import pytest

from tests.theorems.tolerant import TolerantClaim
from theorems import Claim
from theorems.kernel.formulas import read


@pytest.mark.parametrize(
    ("let", "written", "expanded"),
    [
        ({"k": "1 - a"}, "2*k**2", "2*(1 - a)**2"),
        ({"k": 0.1, "m": -3, "n": Fraction(2, 6)}, "k + m*n", "1/10 + -3*(1/3)"),
        ({"p": "a < b"}, "ind(not p)", "ind(not a < b)"),
        ({"m(a, b)": "a - b"}, "m(b, a) + m(b=a, a=1)", "(b - a) + (1 - a)"),
        # A parameter is not seen by the arguments.
        ({"k": "2", "m(k)": "k + 1"}, "m(a) + m(k)", "(a + 1) + (2 + 1)"),
        ({"m(x, x2)": "f(x) - f(x2)"}, "m(x2, x)", "f(x2) - f(x)"),
        # Nor does a let reach into the vocabulary, whose parameters are e, y and v.
        ({"e": "5", "v": "7"}, "unhinged_loss(-1, y*v)", "1 - -1*(y*7)"),
        ({"max(a, b)": "0"}, "hinge_loss(-1, y)", "max(0, 1 - -1*y)"),
        ({"noisy(a, b)": "a*b"}, "noisy(b, c)", "b*c"),
        ({}, "noisy + discord(x)", "noisy + discord(x)"),
        # Averages.
        ({"bar(x)": "2*f(x)"}, "E(bar(x2)*f(x2))", "E(2*f(x)*f(x))"),
        ({"mean": "E(f(x))"}, "E((f(x) - mean)**2)", "E((f(x) - E(f(x)))**2)"),
        ({"risk(h)": "E(h(x)*g(x))"}, "risk(f)", "E(f(x)*g(x))"),
        ({"risk(h)": "E(h(x))", "bar(t)": "2*f(t)"}, "risk(bar)", "E(2*f(x))"),
        ({"m(s, t)": "E(s*t)"}, "m(f(x), g(x)) + m(f(x), g(x2))", "E(f(x)*g(x)) + E(f(x)*g(x2))"),
        ({"m(t)": "t - E(t)"}, "m(f(x2))", "f(x2) - E(f(x))"),
        ({"m(t)": "f(t) - E(f(x))"}, "m(x)", "f(x) - E(f(x))"),
    ],
)
def test_expanding_a_let_captures_no_name(let, written, expanded):
    assert Claim(let=let, show=f"{written} > 0").show.term == read(f"{expanded} > 0")


@pytest.mark.parametrize(
    ("let", "written", "expanded", "remedy"),
    [
        # A parameter is not seen by the lets that the body uses.
        ({"k": "a", "m(a)": "a*k"}, "m(b)", "b*a", "pass it on to k"),
        ({"k(b)": "a*b", "m(a)": "k(a)"}, "m(b)", "a*b", "pass it on to k"),
        ({"k": "f(x)", "m(x)": "k + g(x)"}, "m(x2)", "f(x) + g(x2)", "pass it on to k"),
        ({"k(x)": "f(x)", "m(f)": "f(x2)*k(x2)"}, "m(g)", "g(x2)*f(x2)", "pass it on to k"),
        # An instance that an argument brings is drawn apart from the average's own.
        ({"m(t)": "E(t*g(x))"}, "m(f(x))", "E(f(x)*g(x2))", "pass a function"),
        (
            {"m(t)": "E(t*g(x))", "n(t)": "E(m(t*f(x)))"},
            "m(m(f(x)))",
            "E(E(f(x)*g(x2))*g(x))",
            "pass a function",
        ),
    ],
)
def test_a_name_that_only_looks_captured_is_refused(let, written, expanded, remedy):
    with pytest.raises(ValueError, match=remedy):
        Claim(let=let, show=f"{written} > 0")
    assert TolerantClaim(let=let, show=f"{written} > 0").show.term == read(f"{expanded} > 0")


@pytest.mark.parametrize(
    ("let", "show", "message"),
    [
        ({"m(t)": "f(t) - E(f(t))"}, "m(x) > 0", "instance parameter inside an E"),
        ({"k(s)": "f(s)", "m(t)": "E(k(t))"}, "m(x) > 0", "instance parameter inside an E"),
        ({"m(t)": "E(t)"}, "m(a) > 0", "no instance to average over"),
        ({"m(t)": "t"}, "m > 0", r"write m\(t\)"),
        ({"m(t)": "t"}, "m(a, b) > 0", "do not fit"),
        ({"m(t)": "t"}, "m(a, t=b) > 0", "do not fit"),
        ({"k": "1"}, "k(x) > 0", "takes no arguments"),
        ({"m(t)": "f(t)"}, "m(a + 1) > 0", "unknown function"),
    ],
)
def test_a_let_that_is_misused(let, show, message):
    with pytest.raises(ValueError, match=message):
        Claim(let=let, show=show)
