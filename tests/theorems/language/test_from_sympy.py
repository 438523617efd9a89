from functools import reduce

import pytest
import sympy
from sympy import And, Eq, Function, Gt, Piecewise, Rational, Symbol, symbols

from theorems import Bound, Claim, check
from theorems.kernel.formulas import read
from theorems.kernel.terms import Sort
from theorems.notation import E, ind, noisy

a, b, x = symbols("a b x")
f = Function("f")


@pytest.mark.parametrize(
    ("expression", "text"),
    [
        (a - 2 * b / 3, "a - 2*b/3"),
        (-a / b**2, "-(a/b**2)"),
        (a ** Rational(-1, 2), "1/sqrt(a)"),
        (0.1 * a, "(1/10)*a"),
        (a + 1e-20, "a + 1/100000000000000000000"),
        (sympy.Float("0.12345678901234567891", 30), "12345678901234567891/100000000000000000000"),
        (sympy.E, "exp(1)"),
        (sympy.Mul(a, 1 / a, evaluate=False), "a/a"),
        (sympy.Add(a, a, -a, evaluate=False), "a + a - a"),
        (Piecewise((1, a < 0), (b, a < 1), (2, True)), "1 if a < 0 else b if a < 1 else 2"),
        (E(ind(f(x) > 0)), "E(ind(f(x) > 0))"),
        (noisy(a, pos=b, neg=0), "(1 - b)*a + 0*(1 - a)"),
        (Symbol("λ′"), "lambda'"),
    ],
)
def test_an_expression_is_read_without_simplifying(expression, text):
    assert Bound(maximize=expression).objective.term == read(text, Sort.NUMBER)


@pytest.mark.parametrize("partial", [1 / a, sympy.log(a), a**b, a ** Rational(1, 3)])
def test_the_guard_comes_first_whatever_order_sympy_keeps(partial):
    assert Claim(show=And(partial < 1, a > 0)).show.term.operands[0] == read("a > 0")


@pytest.mark.parametrize(
    ("assumptions", "hypothesis"),
    [
        ({"positive": True}, "> 0"),
        ({"extended_positive": True}, "> 0"),
        ({"nonnegative": True}, ">= 0"),
        ({"negative": True}, "< 0"),
        ({"nonpositive": True}, "<= 0"),
        ({"real": True, "positive": False}, "<= 0"),
        ({"nonzero": True}, "!= 0"),
        ({"zero": False}, "!= 0"),
        ({"zero": True}, "== 0"),
        ({"real": True}, None),
    ],
)
def test_a_declared_sign_becomes_a_hypothesis(assumptions, hypothesis):
    for declared in (Symbol("p", **assumptions), Function("p", **assumptions)(x)):
        given = [statement.term for statement in Claim(show=declared < a).given]
        assert given == ([read(f"{declared} {hypothesis}")] if hypothesis else [])


def test_a_hypothesis_that_sympy_erases_is_not_lost():
    p = Symbol("p", positive=True)
    assert check(Claim(given=[p > 0], show=p * a**2 >= 0)).verdict == "proved"


def nested(depth, wrap):
    return Gt(reduce(lambda inner, _: wrap(inner), range(depth), a), 0, evaluate=False)


@pytest.mark.parametrize(
    ("show", "message"),
    [
        *[
            (Symbol("n", **{fact: value}) + b, "claims range over the real numbers")
            for fact in ("integer", "rational", "algebraic", "transcendental", "even")
            for value in (True, False)
        ],
        (Symbol("n", real=False) + b, "claims range over the real numbers"),
        (Symbol("n", commutative=False) + b, "claims range over the real numbers"),
        (Symbol("a", positive=True) + a, "two different SymPy symbols"),
        (Symbol("η") + Symbol("eta"), "two different SymPy symbols"),
        (Function("f", positive=True)(x) + f(x), "two different SymPy functions"),
        (a + 0.9999999999999999, "not a short decimal"),
        (a + 0.1234567890123, "may have been rounded"),
        (a + sympy.Float("0.12345678901234567891", 20), "may have been rounded"),
        (a ** (1 / 3), r"Rational\(1, 3\)"),
        (a + sympy.Float("1e-2000"), "limit of 1,000 digits"),
        pytest.param(a + Rational(10**5000 + 1, 10**5000), "1,000 digits", id="long fraction"),
        (Piecewise((1, a > 0)), "must end with"),
        *[
            (outside, "outside the claim language")
            for outside in (sympy.sin(a), a * sympy.pi, a * sympy.I, a + sympy.oo, a * sympy.zoo)
        ],
        (Symbol("a b"), "cannot be a name"),
        (Symbol("True"), "cannot be a name"),
        (f(a + 1), "unknown function"),
    ],
)
def test_what_has_no_exact_reading_is_refused(show, message):
    with pytest.raises(ValueError, match=f"^show: .*{message}"):
        Claim(show=Eq(show, 1, evaluate=False))


def test_a_conclusion_that_sympy_has_decided_is_refused():
    with pytest.raises(ValueError, match="already reduced it to True"):
        Claim(show=Eq(a / a, 1))


def test_a_parameter_with_a_declared_sign_is_refused():
    # SymPy drops the Abs, which would prove the claim.
    with pytest.raises(ValueError, match="parameter t has a declared sign"):
        Claim(let={"size(t)": abs(Symbol("t", positive=True))}, show="size(-1) < 0")


def test_the_limits_hold_for_sympy():
    with pytest.raises(ValueError, match="limit of 100;"):
        Claim(show=nested(120, lambda inner: sympy.Abs(inner, evaluate=False)))
    with pytest.raises(ValueError, match="limit of 100,000 nodes"):
        Claim(show=nested(30, lambda inner: sympy.Pow(inner, inner, evaluate=False)))
    pieces = [(i, sympy.Lt(a, i, evaluate=False)) for i in range(600)]
    with pytest.raises(ValueError, match="limit of 100"):
        Bound(maximize=Piecewise(*pieces, (0, True), evaluate=False))
