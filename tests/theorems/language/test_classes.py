"""Subscripts, loops and conditionals mean what Python would make of them, or are refused."""

import pickle
from random import Random

import pytest
import sympy

from tests.theorems.soundness.classes.claims import point
from theorems import Claim
from theorems.kernel.evaluate import World
from theorems.kernel.names import classes_in
from theorems.language.errors import ClaimError
from theorems.notation import E

EACH = "for k in range(K)"


@pytest.mark.parametrize(
    ("let", "short", "spelt_out"),
    [
        ({}, "simplex(p)", f"all(p[k] >= 0 {EACH}) and sum(p[k] {EACH}) == 1"),
        (
            {},
            "simplex(eta) and eta[a](x) < 1",
            f"eta[a](x) >= 0 and sum(eta[k](x) {EACH}) == 1 and eta[a](x) < 1",
        ),
        ({}, "stochastic(T)", f"T[a, b] >= 0 and sum(T[a, k] {EACH}) == 1"),
        ({"U[j, k]": "T[k, j]"}, "stochastic(U)", f"T[a, b] >= 0 and sum(T[k, a] {EACH}) == 1"),
        ({"u[j, k]": "ind(j == k)"}, "u[a, b] == 1", "a == b"),
        (
            {"row[j]": f"sum(T[j, k]*p[k] {EACH})"},
            f"sum(row[k] {EACH}) > 1",
            f"sum(T[j, k]*p[k] {EACH} for j in range(K)) > 1",
        ),
        (
            {"total(v)": f"sum(v[k] {EACH})", "w[k]": "p[k]*q[k]"},
            "total(w) > 1/4",
            f"sum(p[k]*q[k] {EACH}) > 1/4",
        ),
        (
            {"times(v)": f"sum(v*p[k] {EACH})"},
            f"max(times(q[k]) {EACH}) > 1/2",
            f"max(q[j]*sum(p[k] {EACH}) for j in range(K)) > 1/2",
        ),
        (
            {"mean[k]": "E(L[k](x))"},
            "E(mean[h(x)]) > 1/2",
            f"sum(P(h(x) == k)*E(L[k](x)) {EACH}) > 1/2",
        ),
        ({}, f"any(q[k] > 0 {EACH} if k != a)", f"sum(ind(q[k] > 0 and k != a) {EACH}) > 0"),
        ({}, f"all(q[k] > 0 {EACH} if k != a)", f"sum(ind(q[k] <= 0 and k != a) {EACH}) == 0"),
        (
            {},
            f"K == 1 or max(q[k] {EACH} if k != a) > 0",
            f"K == 1 or sum(ind(q[k] > 0 and k != a) {EACH}) > 0",
        ),
        ({}, "P(f(x) > 0 or f(x) < 0 | f(x) < 2 or True) > 1/2", "E(ind(f(x) != 0)) > 1/2"),
        (
            {},
            "P(f(x) == 0) == 1 or E(1/f(x) | f(x) != 0) > 1",
            "P(f(x) == 0) == 1 or E(1/f(x) if f(x) != 0 else 0) > P(f(x) != 0)",
        ),
    ],
)
def test_it_means_the_same_as_in_python(let, short, spelt_out):
    term, random, seen = Claim(let=let, show=short).show.term, Random(0), set()
    for size in [(1, 1), (2, 2), (3, 2), (2, 3)] * 8:
        at = point(random, *size)
        if random.random() < 0.3:
            at.constants["T[0,0]"] = at.constants["p[0]"] = at.atoms[-1]["eta[0]"] = -1
        holds = World(at.constants, at.weights, at.atoms).satisfies([term])
        assert holds == (at.outcomes(spelt_out) == {True})
        seen.add(holds)
    assert seen == {True, False}


@pytest.mark.parametrize(
    ("given", "show", "classes"),
    [
        ([], "T[j, k] > 0", {"j": "K", "k": "K"}),
        ([], "p[j] > sum(1 for i in range(n))", {"j": "n"}),
        ([], f"W[j, m] > sum(W[k, i] {EACH} for i in range(d))", {"j": "K", "m": "d"}),
        (["g(x) == h(x)"], "p[h(x)] > 0", {"g": "K", "h": "K"}),
        (["K == 3"], "p[j] > p[2]", {"j": "3"}),
        ([], "j == k and h(x) == k", {}),
    ],
)
def test_which_names_are_classes(given, show, classes):
    claim = Claim(given=given, show=show)
    assert classes_in(claim.conjecture.terms) == classes
    assert pickle.loads(pickle.dumps(claim)).conjecture == claim.conjecture


@pytest.mark.parametrize(
    ("show", "message"),
    [
        (f"sum(p[k] {EACH}) == sum(p[i] for i in range(d))", "mixes classes"),
        ("p[0] > 0", "only if the count is fixed"),
        ("p[3] > sum(p[k] for k in range(3))", "run from 0 to 2"),
        ("p[k + 1] > 0", "a class belongs here"),
        ("implies(a < k, p[k] > 0)", "only in a subscript, or is compared with another"),
        (f"sum(k {EACH}) > 0", "only in a subscript"),
        ("p[j] > p[j, k]", "write it alike"),
        ("p[j] > p[j](x)", "write it alike"),
        ("p[j] > p", "rename"),
        ("T[j][k] > 0", r"write T\[j, k\]"),
        (f"sum(p(k) {EACH}) > 0", r"write p\[k\]"),
        ("sum(p[k] for k in range(K - 1)) > 0", "not a count"),
        ("sum(p[k] for k in range(0)) > 0", "not a count"),
        ("sum(p[k] for k in range(1, K)) > 0", "range"),
        ("implies(simplex(p), p[k](x) <= 1)", "every instance"),
        ("P(a(x) > 0 | b(x) > 0 | c(x) > 0) > 0", r"\|"),
        ("|a| > 0", "abs"),
    ],
)
def test_what_has_no_one_meaning_is_refused(show, message):
    with pytest.raises(ClaimError, match=message):
        Claim(show=show)


@pytest.mark.parametrize("word", ["sum", "all", "any", "P", "simplex", "stochastic", "range"])
def test_a_new_word_stays_a_function_where_it_was_one(word):
    assert Claim(show=f"{word}(x) > 0").show.term.operands[0].name == word


@pytest.mark.parametrize("word", ["P", "simplex"])
def test_a_let_wins_over_a_new_word(word):
    claim = Claim(let={f"{word}(c)": "not c"}, show=f"{word}(a > 0)")
    assert claim.show.term == Claim(show="not a > 0").show.term


def test_a_hypothesis_about_a_special_class_is_refused():
    with pytest.raises(ClaimError, match=r'fix = \["best"\]'):
        Claim(given="p[k] <= p[best]", show="p[k] > 0")


def test_sympy_says_the_same():
    K, j, k = sympy.symbols("K j k", integer=True)
    T, x, eta, h = (
        sympy.IndexedBase("T"),
        sympy.Symbol("x"),
        *sympy.symbols("eta h", cls=sympy.Function),
    )
    left = sympy.Sum(sympy.KroneckerDelta(j, k) * T[j, k], (j, 0, K - 1), (k, 0, K - 1))
    written = Claim(show=sympy.Le(left, E(eta(h(x), x)), evaluate=False))
    in_text = f"sum(T[j, k]*ind(j == k) {EACH} for j in range(K)) <= E(eta[h(x)](x))"
    assert written.show.term == Claim(show=in_text).show.term
    with pytest.raises(ClaimError, match="runs over all classes"):
        Claim(show=sympy.Sum(T[k, k], (k, 1, K)) > x)


@pytest.mark.parametrize(
    ("let", "used"),
    [({"w": "p[k]"}, "w"), ({"w[j]": "T[j, k]"}, "w[k]"), ({"w(c)": "c*v", "v": "p[k]"}, "w(2)")],
)
def test_a_loop_does_not_capture_a_name_in_a_let(let, used):
    with pytest.raises(ClaimError, match="k reads two ways"):
        Claim(let=let, show=f"sum({used} {EACH}) > 0")


def test_a_let_that_is_passed_keeps_its_own_classes():
    claim = Claim(let={"w[j]": "T[j, k]", "total(v)": f"sum(v[k] {EACH})"}, show="total(w) > 0")
    assert claim.show.term == Claim(show="sum(T[j, k] for j in range(K)) > 0").show.term


def test_sympy_passes_an_array_by_name():
    P, simplex, f = sympy.symbols("P simplex f", cls=sympy.Function)
    claim = Claim(
        given=simplex(sympy.IndexedBase("p", real=True)), show=P(f(sympy.Symbol("x")) > 0) <= 1
    )
    assert claim.conjecture == Claim(given="simplex(p)", show="P(f(x) > 0) <= 1").conjecture
