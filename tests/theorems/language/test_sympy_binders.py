"""SymPy's own rewriting never changes what a binder binds without a refusal."""

import pickle
from collections import Counter

import pytest
import sympy
from sympy import ITE, Abs, And, Eq, Function, IndexedBase, Piecewise, Symbol, symbols

from tests.theorems.language.sympy_trees import compare
from theorems import Claim, check, notation
from theorems.notation import Cov, E, P, Var, exists, for_all, ind, lipschitz, xlogy

a, b, t, x, x2 = symbols("a b t x x2")
K, j, k = symbols("K j k", integer=True)
f, g, eta, phi = symbols("f g eta phi", cls=Function)
p, T = IndexedBase("p"), IndexedBase("T")


def size(v):
    return Piecewise((v, v > 0), (-v, True))


def one_if(condition):
    return Piecewise((1, condition), (0, True))


def total(body, variable=k, count=K):
    """SymPy's own sum."""
    return sympy.Sum(body, (variable, 0, count - 1))


def sealed_total(body, variable=k, count=K):
    return notation.Sum(body, (variable, 0, count - 1))


def term(show, **rest):
    return Claim(show=show, **rest).show.term


def test_a_condition_stays_inside_its_average():
    show = total(E(size(eta(k, x)))) <= total(Abs(E(eta(k, x))))
    assert check(Claim(show=show)).verdict == "refuted"


SIZE = "(eta[k](x) if eta[k](x) > 0 else -eta[k](x))"
BINDERS = {
    "E": (lambda: E(size(eta(k, x))), f"E({SIZE})"),
    "E after subs": (lambda: E(b).subs(b, size(eta(k, x))), f"E({SIZE})"),
    "E after xreplace": (lambda: E(b).xreplace({b: size(eta(k, x))}), f"E({SIZE})"),
    "E over": (lambda: E(size(eta(k, x)), over=x), f"E({SIZE} for x in instances)"),
    "E over after subs": (
        lambda: E(b * f(x), over=x).subs(b, size(p[k])),
        "E((p[k] if p[k] > 0 else -p[k])*f(x) for x in instances)",
    ),
    "P over": (lambda: P(size(eta(k, x)) > 1, over=x), f"P({SIZE} > 1 for x in instances)"),
    "Var": (lambda: Var(size(eta(k, x))), f"Var({SIZE})"),
    "Cov": (lambda: Cov(f(x), size(eta(k, x))), f"Cov(f(x), {SIZE})"),
    "P": (lambda: P(size(eta(k, x)) > 1), f"P({SIZE} > 1)"),
    "exists": (
        lambda: ind(exists(x, size(eta(k, x)) > 1, over="instances")),
        f"ind(any({SIZE} > 1 for x in instances))",
    ),
    "for_all": (
        lambda: ind(for_all(t, one_if(t < p[k]) > a)),
        "ind(all((1 if t < p[k] else 0) > a for t in reals))",
    ),
    "Sum": (
        lambda: sealed_total(one_if(T[j, k] > 0), j),
        "sum(1 if T[j, k] > 0 else 0 for j in range(K))",
    ),
    "a guard in ind": (
        lambda: ind(And(p[k] > 0, one_if(sympy.log(p[k]) > 0) > a)),
        "ind(p[k] > 0 and (1 if log(p[k]) > 0 else 0) > a)",
    ),
    "a guard in the vocabulary": (
        lambda: xlogy(p[k], one_if(sympy.log(p[k]) > 0)),
        "xlogy(p[k], 1 if log(p[k]) > 0 else 0)",
    ),
}
AROUND = {
    "Sum": (total, "sum({} for k in range(K))"),
    "condition": (lambda v: total(one_if(v > 2)), "sum(1 if {} > 2 else 0 for k in range(K))"),
    "log": (lambda v: total(sympy.log(v)), "sum(log({}) for k in range(K))"),
    "power": (lambda v: total(v**3), "sum({}**3 for k in range(K))"),
    "Min": (lambda v: total(sympy.Min(b, v)), "sum(min(b, {}) for k in range(K))"),
    "piecewise_fold": (lambda v: total(sympy.piecewise_fold(2 * v)), "sum(2*{} for k in range(K))"),
}


@pytest.mark.parametrize(("around", "around_text"), AROUND.values(), ids=AROUND)
@pytest.mark.parametrize(("binder", "binder_text"), BINDERS.values(), ids=BINDERS)
def test_a_binder_is_read_as_written(binder, binder_text, around, around_text):
    assert term(around(binder()) > b) == term(f"{around_text.format(binder_text)} > b")


def test_a_quantifier_stays_whole_as_the_condition_of_a_piecewise():
    show = one_if(for_all(t, one_if(t > a) > b)) > 0
    assert term(show) == term("(1 if all((1 if a < t else 0) > b for t in reals) else 0) > 0")


def test_a_quantified_condition_may_choose_inside_a_condition():
    show = one_if(Piecewise((a, for_all(t, t**2 > a)), (b, True)) > 0) > 0
    written = "(1 if (a > 0 if all(a < t**2 for t in reals) else b > 0) else 0) > 0"
    assert term(show) == term(written)


@pytest.mark.parametrize(
    ("branch", "written"),
    [(for_all(a, a > b), "all(a > b for a in reals)"), (lipschitz(phi, a), "lipschitz(phi, a)")],
)
def test_a_number_in_a_condition_is_not_taken_for_a_truth_value(branch, written):
    expected = term(f"{written} if a == 0 else b > 0", functions="phi")
    assert term(ITE(Eq(a, 0), branch, b > 0), functions="phi") == expected


def scaled(function=f, factor=a):
    return E(factor * size(function(x)))


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (lambda e: e.subs(a, 2), scaled(factor=2)),
        (lambda e: e.subs(f, g), scaled(g)),
        (lambda e: e.subs(f(x), g(x)), scaled(g)),
        (lambda e: e.subs(size(f(x)), g(x)), E(a * g(x))),
        (lambda e: e.subs({a: b, b: a}, simultaneous=True), scaled(factor=b)),
        (lambda e: e.xreplace({f(x): g(x)}), scaled(g)),
        (lambda e: e.replace(f, g), scaled(g)),
        (lambda e: pickle.loads(pickle.dumps(e)), scaled()),
        (sympy.expand, scaled()),
        (sympy.simplify, scaled()),
        (lambda e: e.doit(), scaled()),
    ],
)
def test_sympy_still_works_on_an_average_of_cases(change, expected):
    assert change(scaled()) == expected


@pytest.mark.parametrize("show", [str, sympy.latex, sympy.pretty])
def test_an_average_of_cases_prints_as_any_function_does(show):
    assert show(scaled()) == show(Function("E")(a * size(f(x))))


def test_the_symbols_of_an_average_of_cases_are_in_sight():
    assert scaled().free_symbols == {a, x} and scaled().has(f(x))


@pytest.mark.parametrize(
    ("number", "message"),
    [
        (total(Abs(total(size(T[j, k]), j))), "a Sum inside that runs over j"),
        (total(total(a * total(size(T[j, k]), j)), j), "a Sum inside that runs over j"),
        (one_if(total(size(p[j]), j) > 1), "a Sum inside that runs over j"),
        # SymPy decides both Sum(1, ...) > 0 and Sum(0, ...) > 0, so no Sum is left.
        (one_if(total(one_if(p[j] > 0), j, 3) > 0), "the class j is free only in the condition"),
        # Both branches are Sum(0, ...)*Sum(1, ...), so no condition is left.
        (
            total(total(one_if(T[j, k] > 0), j) * total(Piecewise((0, T[j, k] > 0), (1, True)), j)),
            "does not use its variable j",
        ),
        (total(Function("E")(size(eta(k, x)))), "take E from theorems.notation"),
        (one_if(Function("E")(size(f(x))) > 1), "take E from theorems.notation"),
        (total(Function("Var")(size(eta(k, x)))), "take Var from theorems.notation"),
        (one_if(Function("Cov")(f(x), size(f(x))) > 1), "take Cov from theorems.notation"),
        (one_if(Function("P")(size(E(b * f(x) * g(x2), over=x2)) > 1) > a), "take P from"),
        (total(Function("P")(size(eta(k, x)) > 1)), "take P from theorems.notation"),
        (one_if(Function("P")(size(f(x)) > 1) > a), "take P from theorems.notation"),
    ],
)
def test_a_condition_that_has_escaped_is_refused(number, message):
    with pytest.raises(ValueError, match=f"^show: .*{message}"):
        Claim(show=number > b)
    with pytest.raises(ValueError, match=f"^let 'w': .*{message}"):
        Claim(let={"w": number}, show="w > b")


@pytest.mark.parametrize(
    ("number", "written"),
    [
        (total(size(p[k])), "sum(p[k] if p[k] > 0 else -p[k] for k in range(K))"),
        (size(p[k]), "(p[k] if p[k] > 0 else -p[k])"),
        (
            total(total(one_if(Eq(j, k)), j)),
            "sum(1 if j == k else 0 for k in range(K) for j in range(K))",
        ),
        (
            total(Abs(total(T[j, k], j))),
            "sum(abs(sum(T[j, k] for j in range(K))) for k in range(K))",
        ),
        (one_if(total(p[k]) > 0), "(1 if sum(p[k] for k in range(K)) > 0 else 0)"),
        (total(Function("P")(eta(k, x) > 0)), "sum(P(eta[k](x) > 0) for k in range(K))"),
        (one_if(Function("P")(f(x) > 0) > 0), "(1 if P(f(x) > 0) > 0 else 0)"),
        (Function("E")(size(f(x))), "E(f(x) if f(x) > 0 else -f(x))"),
        (Piecewise((E(f(x)), g(x) > 0), (0, True)), "(E(f(x)) if g(x) > 0 else 0)"),
    ],
)
def test_a_condition_that_cannot_have_escaped_is_read(number, written):
    assert term(number > b) == term(f"{written} > b")


LETS = {
    "mean(v)": "E(v*g(x))",
    "twice(v)": "2*mean(v)",
    "apply(h, v)": "h(v)",
    "plain(v)": "E(v)",
    "spread(v)": "Var(v)",
    "weighed(v)": "E(v*g(x) for x in instances)",
    "w": "f(x)",
    "centred(v)": "v - E(g(x))",
    "risk(h)": "E(h(x))",
}
mean, twice, apply, centred, risk = symbols("mean twice apply centred risk", cls=Function)
plain, spread, weighed = symbols("plain spread weighed", cls=Function)
FOLDED = "weighed(eta[k](x)) if eta[k](x) > 0 else weighed(-eta[k](x))"


@pytest.mark.parametrize(
    "number",
    [
        total(mean(size(eta(k, x)))),
        total(spread(size(eta(k, x)))),
        total(twice(size(eta(k, x)))),
        total(apply(Symbol("mean"), size(eta(k, x)))),
        one_if(mean(size(f(x))) > 1),
        one_if(mean(size(Symbol("w"))) > 1),
    ],
)
def test_a_condition_that_has_escaped_from_a_let_is_refused(number):
    with pytest.raises(ValueError, match="may average its argument"):
        Claim(let=LETS, show=number > b)


def test_a_let_may_hide_the_instance_of_a_condition():
    with pytest.raises(ValueError, match="take P from"):
        Claim(let=LETS, show=one_if(Function("P")(size(Symbol("w")) > 1) > a) > b)


@pytest.mark.parametrize(
    ("number", "written"),
    [
        (plain(size(f(x))), "plain(f(x) if f(x) > 0 else -f(x))"),
        (total(weighed(size(eta(k, x)))), f"sum({FOLDED} for k in range(K))"),
        (Piecewise((mean(b), a > 0), (0, True)), "(mean(b) if a > 0 else 0)"),
        (Piecewise((centred(b), f(x) > 0), (0, True)), "(centred(b) if f(x) > 0 else 0)"),
        (Piecewise((risk(Symbol("f")), g(x) > 0), (0, True)), "(risk(f) if g(x) > 0 else 0)"),
    ],
)
def test_a_condition_that_no_let_can_have_averaged_is_read(number, written):
    assert term(number > b, let=LETS) == term(f"{written} > b", let=LETS)


def test_a_let_may_choose_by_its_subscripts():
    let = {"flip[j, k]": Piecewise((a, Eq(j, k)), (b, True))}
    assert term("flip[m, n] > 0", let=let) == term("(a if m == n else b) > 0", given="p[m] > p[n]")


def test_the_variable_of_a_sum_may_not_exclude_the_first_class():
    positive = Symbol("k", integer=True, positive=True)
    with pytest.raises(ValueError, match="its Sum starts at 0"):  # SymPy has made the sum 0.
        Claim(show=total(sympy.KroneckerDelta(positive, 0), positive, 2) < a)
    counted = Symbol("k", integer=True, nonnegative=True)
    claim = Claim(show=total(p[counted], counted) > 0)
    assert claim.conjecture == Claim(show="sum(p[k] for k in range(K)) > 0").conjecture


def test_a_delta_with_a_range_is_refused():
    with pytest.raises(ValueError, match="takes no range"):
        Claim(show=total(sympy.KroneckerDelta(j, k, (1, 2))) > 0)


def test_random_formulas_mean_what_their_text_means():
    comparisons = [compare(seed) for seed in range(250)]
    assert [each.detail for each in comparisons if each.outcome == "misread"] == []
    tally = Counter(each.outcome for each in comparisons)
    assert tally["refused"] + tally["not built by SymPy"] < 35
    assert tally["same"] > 180
