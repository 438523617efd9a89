"""Plain symbols are real, and an ``Idx`` is a class."""

from fractions import Fraction

import pytest
import sympy
from sympy import Abs, Function, Idx, IndexedBase, Sum, Symbol, conjugate, exp, im, log, re, sqrt

from theorems import Bound, Claim, check
from theorems.kernel.evaluate import Undefined, World
from theorems.notation import E

a, b, x = sympy.symbols("a b x")
K, d = sympy.symbols("K d", integer=True)
f, p = Function("f"), IndexedBase("p")
i, ranged = Idx("i"), Idx("i", K)


def value(number, **constants):
    world = World({name: Fraction(each) for name, each in constants.items()}, [], [])
    return world.value(Bound(maximize=number).objective.term, {})


def test_the_size_of_an_exponential_is_read():
    assert check(Claim(show=Abs(exp(a)) > a)).verdict == "proved"


@pytest.mark.parametrize(
    ("number", "written"),
    [
        (Abs(exp(a)), "exp(a)"),
        (Abs(2**a), "2**a"),
        (Abs(exp(a * b)), "exp(a*b)"),
        (E(Abs(exp(f(x)))), "E(exp(f(x)))"),
        (Abs(exp(E(f(x)))), "exp(E(f(x)))"),
        (conjugate(a), "a"),
        (im(a), "0*a"),
    ],
)
def test_a_real_part_is_the_number_itself(number, written):
    assert Bound(maximize=number).objective.term == Bound(maximize=written).objective.term


@pytest.mark.parametrize(
    ("number", "expected"),
    [(re(a**3), -8), (re(1 / a), Fraction(-1, 2)), (im(a**2), 0), (re(a * exp(a + 2) + 1), -1)],
)
def test_what_sympy_expands_keeps_its_value(number, expected):
    assert value(number, a=-2) == expected


def test_the_cosine_of_an_imaginary_part_is_one():
    assert Abs(exp(exp(a))) == exp(re(exp(a))) and re(exp(a)).has(sympy.cos)
    assert value(re(exp(a)), a=0) == 1


@pytest.mark.parametrize(
    "number",
    [Abs(exp(1 / a)), im(1 / a), conjugate(log(a)), im(b / a), re(log(a), evaluate=False)],
)
def test_a_real_reading_is_undefined_where_its_argument_is(number):
    with pytest.raises(Undefined):
        value(number, a=0, b=1)


@pytest.mark.parametrize("number", [Abs(exp(sqrt(a))), Abs(2 ** (log(a) + b)), im(log(a))])
def test_an_expansion_that_may_have_lost_a_domain_is_refused(number):
    with pytest.raises(ValueError, match=r"Abs\(\.\.\., evaluate=False\)"):
        Bound(maximize=number)


def test_any_other_cosine_is_refused():
    with pytest.raises(ValueError, match="outside the claim language"):
        Bound(maximize=sympy.cos(a + im(a)))


@pytest.mark.parametrize(
    ("number", "written"),
    [
        (Sum(p[i], (i, 0, K - 1)), "sum(p[i] for i in range(K))"),
        (Sum(p[ranged], ranged), "sum(p[i] for i in range(K))"),
        (Sum(p[ranged], (ranged, 0, K - 1)), "sum(p[i] for i in range(K))"),
        (Sum(p[Idx("i", 3)], Idx("i", 3)), "sum(p[i] for i in range(3))"),
        (Sum(E(f(ranged, x)), ranged), "sum(E(f[i](x)) for i in range(K))"),
        (p[i], "p[i]"),
        (p[ranged], "p[i]"),
        (p[Idx("i", d)] / Sum(p[Idx("j", d)], Idx("j", d)), "p[i]/sum(p[j] for j in range(d))"),
    ],
)
def test_an_index_is_a_class(number, written):
    assert Claim(show=number > a).conjecture == Claim(show=f"{written} > a").conjecture


def test_a_declared_range_may_be_that_of_a_fixed_count():
    claim = Claim(given="K == 3", show=p[Idx("i", 3)] > 0)
    assert claim.conjecture == Claim(given="K == 3", show="p[i] > 0").conjecture


def test_an_index_may_be_the_subscript_of_a_let():
    let = {"q[i]": 2 * p[ranged]}
    assert Claim(let=let, show="q[k] > 0").conjecture == Claim(show="2*p[k] > 0").conjecture
    with pytest.raises(ValueError, match=r"declared in range\(K\)"):
        Claim(let=let, show="sum(q[k] for k in range(d)) > 0")


@pytest.mark.parametrize(
    ("number", "message"),
    [
        (
            Sum(p[ranged], (ranged, 0, d - 1)),
            "declared from 0 to K - 1, and summed from 0 to d - 1",
        ),
        (Sum(p[Idx("i", (1, K))], Idx("i", (1, K))), "runs over all classes"),
        (p[Idx("i", (1, K))], "declared from 1 to K"),
        (p[Idx("i", K + 1)], "declared from 0 to K"),
        (p[Idx("i", 3)], r"declared in range\(3\)"),
        (p[Idx("i", d)], r"declared in range\(d\)"),
        (p[i] + p[ranged], "two different SymPy symbols"),
        (i + a, "integer=True"),
        (p[Idx(Symbol("i", integer=True) + 1)], "cannot be a name"),
    ],
)
def test_an_index_that_is_no_class_of_the_claim_is_refused(number, message):
    with pytest.raises(ValueError, match=f"^show: .*{message}"):
        Claim(show=number > b)
