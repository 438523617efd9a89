"""Draws and samples in SymPy give the terms that their text gives, or are refused."""

import pickle
from fractions import Fraction
from itertools import product
from math import prod
from random import Random

import pytest
import sympy
from sympy import (
    ITE,
    And,
    Eq,
    Function,
    Idx,
    IndexedBase,
    Ne,
    Not,
    Or,
    Piecewise,
    Rational,
    symbols,
)

from theorems import Case, Claim
from theorems.notation import (
    E,
    P,
    Product,
    Sum,
    Var,
    chance,
    choice,
    exists,
    for_all,
    ind,
    mean,
    samples,
)

a, b, t, x, x2, z = symbols("a b t x x2 z")
K, i, j, k, m, n = symbols("K i j k m n", integer=True)
f, g, eta, neg, pos, y, y_bar = symbols("f g eta neg pos y y_bar", cls=Function)
best, d, loss, s, w, avg = symbols("best d loss s w avg", cls=Function)
S, V, T, p = map(IndexedBase, "SVTp")
EACH, OTHER, POSITIONS, CLASSES = samples(S, n), samples(V, m), (i, 0, n - 1), (k, 0, K - 1)
IN_S = "for S in samples(n)"


def either(condition, then=1, otherwise=0):
    return Piecewise((then, condition), (otherwise, True))


def terms(**parts):
    return Claim(**parts).conjecture.terms


SAME = [
    (E(mean(f(x), (x, S)), over=EACH), f"E(mean(f(x) for x in S) {IN_S})"),
    (E(Sum(f(x), (x, S)), over=EACH), f"E(sum(f(x) for x in S) {IN_S})"),
    (E(Sum(f(S[i]), POSITIONS), over=EACH), f"E(sum(f(x) for x in S) {IN_S})"),
    (E(Product(f(S[i]), POSITIONS), over=EACH), f"E(prod(f(x) for x in S) {IN_S})"),
    (E(Product(f(x), (x, S)), over=samples(S, 3)), "E(prod(f(x) for x in S) for S in samples(3))"),
    (E(f(S[0]), over=samples(S, 2)), "E(f(S[0]) for S in samples(2))"),
    (Var(mean(f(x), (x, S)), over=EACH), f"Var(mean(f(x) for x in S) {IN_S})"),
    (P(for_all(x, f(x) > 0, over=S), over=EACH), f"P(all(f(x) > 0 for x in S) {IN_S})"),
    (P(exists(z, f(z) > 0, over=S), over=EACH), f"P(any(f(z) > 0 for z in S) {IN_S})"),
    (ind(for_all(EACH, w(S) > 0)), f"ind(all(w(S) > 0 {IN_S}))"),
    (ind(exists([EACH, OTHER], d(S, V) > 0)), f"ind(any(d(S, V) > 0 {IN_S} for V in samples(m)))"),
    (P(d(S, V) > 0, over=[OTHER, EACH]), f"P(d(S, V) > 0 for V in samples(m) {IN_S})"),
    (E(s(S, x), over=[x, EACH]), f"E(s(S, x) for x in instances {IN_S})"),
    (P(s(S, x) > 0, over=[EACH, x]), f"P(s(S, x) > 0 {IN_S} for x in instances)"),
    (E(E(s(x, S)), over=EACH), f"E(E(s(x, S)) {IN_S})"),
    (E(Sum(w(k, S), CLASSES), over=EACH), f"E(sum(w[k](S) for k in range(K)) {IN_S})"),
    (E(E(s(k, S, x)), over=EACH), f"E(E(s[k](S, x)) {IN_S})"),
    (E(loss(best(S), S[i]), over=EACH), f"E(loss[best(S)](S[i]) {IN_S})"),
    (E(mean(loss(best(S), z), (z, S)), over=EACH), f"E(mean(loss[best(S)](z) for z in S) {IN_S})"),
    (E(mean(g(z, S[i]), (z, S)), over=EACH), f"E(mean(g(z, S[i]) for z in S) {IN_S})"),
    (
        E(Sum(either(i < j, g(S[i], S[j])), (j, 0, n - 1), POSITIONS), over=EACH),
        f"E(sum(g(S[i], S[j]) for i in range(n) for j in range(n) if i < j) {IN_S})",
    ),
    (
        E(Sum(loss(k, x), (x, S), CLASSES), over=EACH),
        f"E(sum(loss[k](x) for k in range(K) for x in S) {IN_S})",
    ),
    (Product(2, CLASSES), "prod(2 for k in range(K))"),
    (Product(p[Idx("c", K)], Idx("c", K)), "prod(p[c] for c in range(K))"),
    (mean(p[k], CLASSES), "mean(p[k] for k in range(K))"),
    (Product(p[k], (k, 0, 2)).doit(), "prod(p[k] for k in range(3))"),
    (
        E(Product(either(f(x) > 0, a, b), (x, S)), over=EACH),
        f"E(prod(a if f(x) > 0 else b for x in S) {IN_S})",
    ),
]


@pytest.mark.parametrize(("value", "text"), SAME, ids=[text for _, text in SAME])
def test_a_form_gives_the_term_of_its_text(value, text):
    assert terms(show=value > t) == terms(show=f"{text} > t")
    again = pickle.loads(pickle.dumps(value)).subs(a, b + 1).subs(b + 1, a).xreplace({t: b})
    assert terms(show=again > t) == terms(show=f"{text} > t")


def test_a_form_is_printed_with_its_loop():
    value = E(mean(f(x), (x, S)) * ind(chance(a)), over=EACH)
    assert str(value) == f"E(ind(chance(a))*mean(f(x) for x in S) {IN_S})"
    assert sympy.latex(value).startswith(r"\operatorname{E}_{S \sim D^{n}}")


@pytest.mark.parametrize(("value", "text"), SAME[:2] + SAME[4:5] + SAME[6:7])
def test_no_condition_leaves_its_binder(value, text):
    inside = value.xreplace({f(x): either(g(x) > 0, f(x), 2)})
    text = text.replace("f(x)", "(f(x) if g(x) > 0 else 2)")
    folded = sympy.Sum(sympy.piecewise_fold(inside * p[k]), CLASSES)
    assert terms(show=folded > t) == terms(show=f"sum(p[k]*{text} for k in range(K)) > t")


def test_a_substitution_reaches_the_size_and_not_the_sample():
    value = E(Sum(f(S[i]), POSITIONS), over=EACH) / n
    for five in (value.subs(n, 5), value.xreplace({n: sympy.Integer(5)})):
        assert terms(show=five > t) == terms(
            show="E(sum(f(x) for x in S) for S in samples(5))/5 > t"
        )
    assert value.subs(S, V) == value
    assert value.free_symbols == {n}
    with pytest.raises(ValueError, match="would be captured by the bound S"):
        E(a * w(S), over=EACH).subs(a, d(S))


def test_a_let_takes_a_sample():
    show = P(avg(V) > t, over=OTHER) <= 1
    assert terms(show=show, let={"avg(S)": mean(s(S, x), (x, S))}) == terms(
        show="P(mean(s(V, x) for x in V) > t for V in samples(m)) <= 1"
    )


def test_definition_1_is_the_same_claim():
    show = "P(all(y_bar(x) == y(x) for x in S) for S in samples(n)) <= P(y_bar(x) == y(x))"
    flips = chance(either(Eq(y(x), 1), pos(x), neg(x)))
    draw = {"y(x)": either(chance(eta(x)), 1, -1), "y_bar(x)": either(flips, -y(x), y(x))}
    text = {
        "y(x)": "1 if chance(eta(x)) else -1",
        "y_bar(x)": "-y(x) if chance(pos(x) if y(x) == 1 else neg(x)) else y(x)",
    }
    assert terms(show=show, draw=draw) == terms(show=show, draw=text)


def test_a_noise_matrix_is_the_same_claim():
    draw = {"y(x)": choice(eta(k, x), CLASSES), "y_bar(x)": choice(T[y(x), k], CLASSES)}
    text = {
        "y(x)": "choice(eta[k](x) for k in range(K))",
        "y_bar(x)": "choice(T[y(x), k] for k in range(K))",
    }
    assert terms(show=P(Eq(y_bar(x), j)) >= 0, draw=draw) == terms(
        show="P(y_bar(x) == j) >= 0", draw=text
    )


def second_moment(formula, **named):
    return Case(Claim(draw={"y(x)": formula}, show="E(y(x)**2) >= 0"), [1], **named).sides()[0]


def test_each_call_is_a_coin_of_its_own():
    half, third = Rational(1, 2), Rational(1, 3)
    assert second_moment(ind(chance(half)) - ind(chance(half))) == half
    assert second_moment(ind(And(chance(half), chance(half)))) == half**2
    assert second_moment(ind(Ne(choice(third, (k, 0, 2)), choice(third, (k, 0, 2))))) == 2 * third
    coin = ind(chance(half))
    assert second_moment(coin + coin) == 2  # SymPy makes it 2*coin, which is one coin.


def test_a_guard_comes_before_its_coin():
    assert second_moment(ind(And(chance(a), a <= 1)), a=2) == 0


def random_draw(random, chances, depth=3):
    """A formula in SymPy, and its value as a function of the coins' outcomes."""

    def condition(depth):
        kind = random.choice(["coin"] * 2 + ["and", "or", "not", "ite", "test"] * (depth > 0))
        if kind == "coin":
            place = len(chances)
            chances.append(Fraction(random.choice([1, 1, 2]), 3))
            return chance(Rational(chances[-1])), lambda falls: falls[place]
        if kind == "test":
            number, of = random_draw(random, chances, depth - 1)
            return number > 0, lambda falls: of(falls) > 0
        (c, first), *rest = (condition(depth - 1) for _ in range({"not": 1, "ite": 3}.get(kind, 2)))
        if kind == "not":
            return Not(c), lambda falls: not first(falls)
        if kind == "ite":
            whole = ITE(c, rest[0][0], rest[1][0])
            return whole, lambda falls: rest[not first(falls)][1](falls)
        (other, second), (join, of) = rest[0], (And, all) if kind == "and" else (Or, any)
        return join(c, other), lambda falls: of([first(falls), second(falls)])

    kind = random.choice(["if", "if", "+", "ind"]) if depth else "number"
    if kind == "number":
        value = random.randint(-1, 2)
        return sympy.Integer(value), lambda falls: value
    if kind == "ind":
        test, holds = condition(depth - 1)
        return ind(test), lambda falls: int(holds(falls))
    (left, first), (right, second) = (random_draw(random, chances, depth - 1) for _ in range(2))
    if kind == "+":
        return left + right, lambda falls: first(falls) + second(falls)
    test, holds = condition(depth - 1)
    return either(test, left, right), lambda falls: (first if holds(falls) else second)(falls)


def test_random_draws_have_their_distribution_or_are_refused():
    read = 0
    for seed in range(80):
        formula, value = random_draw(Random(seed), chances := [], depth=2)
        moment = sum(
            prod(c if fall else 1 - c for c, fall in zip(chances, falls, strict=True))
            * (value(falls) + 2) ** 2
            for falls in product([False, True], repeat=len(chances))
        )
        claim = {"draw": {"y(x)": formula}, "show": "E((y(x) + f(x))**2) >= 0"}
        try:
            found = Case(Claim(**claim), [1], f=[2]).sides()[0]
        except ValueError as error:
            assert "stands in two places" in str(error), seed
            continue
        assert found == moment, (seed, formula)
        read += 1
    assert read >= 60


COIN, PICK = chance(a), choice(p[k], CLASSES)


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        ({"y(x)": either(f(x) > 0, ind(COIN), 2 * ind(COIN))}, "stands in two places"),
        ({"y(x)": ind(COIN) + ind(COIN.subs(a, b))}, "stands in two places"),
        ({"g(x)": ind(COIN), "y(x)": g(x) + ind(COIN)}, "stands in two places"),
        ({"y(x)": T[PICK, PICK]}, r"'choice\(p\[k\] for k in range\(K\)\)' stands in two places"),
        ({"y(x)": Sum(p[k] * ind(chance(a)), CLASSES)}, "reads as one coin or as many"),
        ({"y(x)": ind(Function("chance")(a))}, "take chance from theorems.notation"),
    ],
)
def test_a_coin_that_reads_two_ways_is_refused(draw, message):
    with pytest.raises(ValueError, match=message):
        Claim(draw=draw, show="E(y(x)) > 0")


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: sympy.Product(p[k], CLASSES), "take Product from theorems.notation"),
        (lambda: ind(chance(a)), "chance stands only in a draw"),
        (lambda: E(w(S), over=S), r"for a sample, write samples\(S, n\)"),
        (lambda: samples(a, n), "a sample must be an IndexedBase, got a"),
        (lambda: samples(IndexedBase("S", positive=True), n), "has a shape or an assumption"),
        (lambda: E(w(S), over=samples(S, n + 1)), "is not a count"),
        (lambda: E(mean(f(x), (x, V)), over=EACH), "V is not a sample that a loop binds"),
        (lambda: E(Function("v", positive=True)(S), over=EACH), "v has a declared sign and takes"),
        (lambda: mean(p[k], (k, 1, K)), "a limit runs over all classes or over a sample"),
        (lambda: mean(f(x)), "mean needs a limit"),
        (lambda: Var(f(x), over=x), r"over must be one samples\(S, n\)"),
        (lambda: chance("a"), "a"),
    ],
)
def test_an_unsafe_form_is_refused(make, message):
    with pytest.raises((ValueError, TypeError), match=message):
        Claim(show=make() > 0)


def test_a_declared_sign_holds_beyond_the_sample():
    v = Function("v", positive=True)
    (sign,) = Claim(show=E(Sum(v(S[i]), POSITIONS), over=EACH) > t).given
    assert str(sign) == "all(v(x) > 0 for x in instances)"
