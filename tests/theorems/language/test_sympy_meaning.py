"""A claim in SymPy has the one meaning of its text, and is refused where that is."""

import pickle

import pytest
import sympy
from sympy import Abs, And, Contains, Eq, FiniteSet, Function, IndexedBase, Symbol, symbols

from theorems import Bound, Claim, check, notation
from theorems.notation import Cov, E, P, Sum, Var, convex, exists, for_all, hinge_loss, softplus

a, b, t, v, x, x0, x2, x3, X, y, z = symbols("a b t v x x0 x2 x3 X y z")
K, j, k, best = symbols("K j k best", integer=True)
f, g, h, label, phi = symbols("f g h label phi", cls=Function)
p = IndexedBase("p")
GAP = Abs(f(x) - f(x2))


def term(show, **rest):
    return Claim(show=show, **rest).show.term


@pytest.mark.parametrize(
    ("number", "written"),
    [
        (E(GAP, over=x2), "E(abs(f(x) - f(x2)) for x2 in instances)"),
        (E(GAP, over=[x, x2]), "E(abs(f(x) - f(x2)))"),
        (E(E(GAP, over=x2) ** 2), "E(E(abs(f(x) - f(x2)) for x2 in instances)**2)"),
        (E(f(z), over=z), "E(f(x))"),
        (P(f(x2) < f(x), over=x2), "P(f(x2) < f(x) for x2 in instances)"),
        (P(f(x2) < g(x3), over=(x2, x3)), "P(f(x) < g(x2))"),
        (Var(f(x)), "Var(f(x))"),
        (Cov(f(x), g(x)), "Cov(f(x), g(x))"),
        (Function("Var")(f(x)), "Var(f(x))"),
        (Function("Cov")(f(x), g(x)), "Cov(f(x), g(x))"),
        (sympy.tanh(a), "tanh(a)"),
        (softplus(a), "softplus(a)"),
        (Abs(sympy.tanh(f(x))), "abs(tanh(f(x)))"),
        (sympy.log(a, 2), "log2(a)"),
        (sympy.log(a, 2, evaluate=False), "log2(a)"),
        (sympy.log(a, b, evaluate=False), "log(a)/log(b)"),
        *[(Function(word)(a), f"{word}(a)") for word in ("tanh", "ln", "log2", "softplus")],
    ],
)
def test_a_word_is_read_as_its_text(number, written):
    assert term(number < t) == term(f"{written} < t")


@pytest.mark.parametrize(
    ("condition", "written"),
    [
        (Contains(label(x), FiniteSet(0, 1)), "label(x) in {0, 1}"),
        (Contains(a, FiniteSet(2)), "a in {2}"),
        (~Contains(a, FiniteSet(-1, 1)), "not (a in {-1, 1})"),
        (convex(softplus), "convex(softplus)"),
        (notation.increasing(sympy.tanh), "increasing(tanh)"),
        (
            And(hinge_loss(a, v) < 1, Contains(a, FiniteSet(-1, 1))),
            "a in {-1, 1} and hinge_loss(a, v) < 1",
        ),
    ],
)
def test_a_condition_is_read_as_its_text(condition, written):
    assert term(condition) == term(written)


def test_a_set_that_is_not_listed_is_refused():
    with pytest.raises(ValueError, match=r"Contains takes a FiniteSet, got 'Interval\(0, 1\)'"):
        Claim(show=Contains(a, sympy.Interval(0, 1)))


@pytest.mark.parametrize("word", ["tanh", "softplus", "Var"])
@pytest.mark.parametrize("kind", ["let", "functions"])
def test_a_users_function_is_the_users_as_in_text(word, kind):
    own = {"let": {f"{word}(u)": "3*u"}} if kind == "let" else {"functions": [word]}
    assert term(Function(word)(f(x)) < t, **own) == term(f"{word}(f(x)) < t", **own)
    assert term(Function(word)(f(x)) < t, **own) != term(f"{word}(f(x)) < t")


@pytest.mark.parametrize(
    ("number", "own", "message"),
    [
        (sympy.tanh(a), {"functions": "tanh"}, "tanh reads two ways"),
        (sympy.tanh(a), {"let": {"tanh(u)": "u"}}, "would be read as the let or parameter tanh"),
        (softplus(a), {"functions": "softplus"}, "softplus reads two ways"),
        (Var(f(x)), {"functions": "Var"}, "Var reads two ways"),
        (E(f(x), over=x), {"let": {"E(u)": "u"}}, "your own E takes no loop"),
        (Function("Cov")(a, x), {}, "no instance"),
    ],
)
def test_a_built_in_word_is_never_taken_for_a_users(number, own, message):
    with pytest.raises(ValueError, match=message):
        Claim(show=number < t, **own)


def test_instances_and_fixed_names_may_be_symbols():
    built = Claim(given=[f(z) <= f(x0), p[j] > 0], show=g(z) < p[k], instances=z, fix=[x0, j])
    written = Claim(
        given=["f(z) <= f(x0)", "p[j] > 0"], show="g(z) < p[k]", instances="z", fix=["x0", "j"]
    )
    assert built.conjecture == written.conjecture
    assert (
        Bound(given=f(x0) <= 1, maximize=f(x0), fix=x0).content
        == Bound(given="f(x0) <= 1", maximize="f(x0)", fix="x0").content
    )


@pytest.mark.parametrize(
    ("built", "written", "message"),
    [
        ({"show": g(v) < 1}, {"show": "g(v) < 1"}, "v is not spelt as an instance"),
        ({"show": f(x) < g(X)}, {"show": "f(x) < g(X)"}, "read as one instance or as two"),
        ({"given": Eq(f(x0), 1)}, {"given": "f(x0) == 1"}, "x0 reads as one particular instance"),
        ({"given": p[best] > 0}, {"given": "p[best] > 0"}, "best reads as one particular class"),
        ({"show": E(GAP) < g(x)}, {"show": "E(abs(f(x) - f(x2))) < g(x)"}, "reads two ways"),
        (
            {"show": for_all(x, Var(GAP) < g(x), over="instances")},
            {"show": "all(Var(abs(f(x) - f(x2))) < g(x) for x in instances)"},
            "reads two ways",
        ),
        (
            {"let": {"m(u)": E(Symbol("u") * g(x))}, "show": Function("m")(f(x)) < 1},
            {"let": {"m(u)": "E(u*g(x))"}, "show": "m(f(x)) < 1"},
            "an argument brings an instance",
        ),
        (
            {"let": {"m(u)": 2 * a}, "show": Function("m")(b + 1) < 1},
            {"let": {"m(u)": "2*a"}, "show": "m(b + 1) < 1"},
            "the same value whatever u is",
        ),
        (
            {"let": {"w": 2 * a, "m(a)": a + Symbol("w")}, "show": Function("m")(1) < 1},
            {"let": {"w": "2*a", "m(a)": "a + w"}, "show": "m(1) < 1"},
            "a reads as the parameter of m",
        ),
        (
            {"show": Sum(p[j], (k, 0, K - 1)) < 1},
            {"show": "sum(p[j] for k in range(K)) < 1"},
            "this loop does not use k",
        ),
        (
            {"show": E(f(x), over=x2) < 1},
            {"show": "E(f(x) for x2 in instances) < 1"},
            "this loop does not use x2",
        ),
        (
            {"show": E(f(x0), over=x0) < 1, "fix": x0},
            {"show": "E(f(x0) for x0 in instances) < 1", "fix": "x0"},
            "x0 is fixed, so no loop",
        ),
        ({"show": E(y * f(x)) < 1}, {"show": "E(y*f(x)) < 1"}, "y reads as the label"),
        (
            {"show": exists(t, f(x) < t)},
            {"show": "any(f(x) < t for t in reals)"},
            "one number for every x",
        ),
        (
            {"show": exists(t, sympy.Implies(t > 0, t < a))},
            {"show": "any(implies(t > 0, t < a) for t in reals)"},
            "reads two ways",
        ),
        (
            {"given": phi(v) > 0, "functions": phi},
            {"given": "phi(v) > 0", "functions": "phi"},
            "v reads as one number or as any",
        ),
    ],
)
def test_a_slip_is_refused_as_in_text(built, written, message):
    for form in (built, written):
        with pytest.raises(ValueError, match=message):
            Claim(**{"show": "c > 0", **form})


def test_hypotheses_that_make_an_array_constant_are_refused():
    with pytest.raises(ValueError, match="makes p the same at all classes"):
        check(Claim(given=p[k] <= p[j], show=Eq(p[k], p[j])))
    assert check(Claim(given=p[k] <= p[j], show=Eq(p[k], p[j]), fix=j)).verdict == "refuted"


w, q = Function("w", positive=True), IndexedBase("q", positive=True)
AT_INSTANCES, AT_CLASSES = "all(w(x) > 0 for x in instances)", "all(q[k] > 0 for k in range(K))"


@pytest.mark.parametrize(
    ("number", "declared", "hypothesis"),
    [
        (w(x0), {"fix": x0}, AT_INSTANCES),
        (w(x), {"fix": x}, AT_INSTANCES),
        (w(x2), {}, AT_INSTANCES),
        (E(w(z), over=z), {}, AT_INSTANCES),
        (w(z), {"instances": z}, "w(z) > 0"),
        (w(x0) - E(w(x) - w(x2)), {"fix": x0}, "w(x) > 0"),
        (q[j], {"fix": j}, AT_CLASSES),
        (q[best], {}, AT_CLASSES),
        (q[h(x)], {}, AT_CLASSES),
        (Sum(q[k], (k, 0, K - 1)), {}, AT_CLASSES),
        (w(j, x), {"fix": j}, "all(w[k](x) > 0 for k in range(K) for x in instances)"),
    ],
)
def test_a_declared_sign_holds_at_every_instance_and_class(number, declared, hypothesis):
    (found,) = Claim(show=number < t, **declared).given
    assert found.term == term(hypothesis, instances="z")


def test_a_sign_that_sympy_has_used_away_from_a_fixed_point_is_kept():
    # SymPy makes the first hypothesis True.
    claim = Claim(given=[w(x) > 0, w(x0) < 1], show="E(w(x)) > 0", fix=x0)
    assert check(claim).verdict == "proved"


def test_a_bound_instance_has_no_sign():
    signed = Symbol("x2", positive=True)
    with pytest.raises(ValueError, match="the instance x2 has a sign"):
        Claim(show=E(f(signed), over=signed) < 1)


NEAR = E(a * GAP, over=x2)


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (lambda e: e.subs(x, x0), E(a * Abs(f(x0) - f(x2)), over=x2)),
        (lambda e: e.subs(x2, x0), NEAR),
        (lambda e: e.subs(f(x2), 1), NEAR),
        (lambda e: e.subs(b, g(x2)), NEAR),
        (lambda e: e.subs(f, g), E(a * Abs(g(x) - g(x2)), over=x2)),
        (lambda e: e.subs({a: b, b: a}, simultaneous=True), E(b * GAP, over=x2)),
        (lambda e: e.xreplace({a: 2}), E(2 * GAP, over=x2)),
        (lambda e: pickle.loads(pickle.dumps(e)), NEAR),
        (sympy.expand, NEAR),
        (sympy.simplify, NEAR),
        (lambda e: e.doit(), NEAR),
    ],
)
def test_sympy_changes_only_what_an_average_leaves_free(change, expected):
    assert change(NEAR) == expected
    assert NEAR.free_symbols == {a, x}


@pytest.mark.parametrize("binder", [NEAR, for_all(x2, a < GAP, over="instances")])
@pytest.mark.parametrize(
    "change",
    [
        lambda e: e.subs(x, x2),
        lambda e: e.subs(a, g(x2)),
        lambda e: e.subs({f(x): g(x2)}, simultaneous=True),
        lambda e: e.xreplace({x: x2}),
    ],
)
def test_no_substitution_is_captured(binder, change):
    with pytest.raises(ValueError, match="would be captured by the bound x2"):
        change(binder)


def test_simplifying_the_logic_around_a_binder_captures_nothing():
    every = for_all(t, t**2 > a)
    assert sympy.simplify_logic((every & (b > 0)) | (every & (b <= 0)), deep=False) == every


def test_an_average_prints_what_it_binds():
    chance = P(f(x) < g(x2), over=[x, x2])
    assert str(chance) == "P(f(x) < g(x2) for x in instances for x2 in instances)"
    assert sympy.latex(E(a, over=x2)) == r"E_{x_{2}}{\left(a \right)}"
    assert "for x2 in instances" in sympy.pretty(1 + NEAR)


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: E(f(x), over="x"), "over must be a Symbol or a list of them, got 'x'"),
        (lambda: E(f(x), over=[]), "over must be a Symbol"),
        (lambda: P(f(x) == 1, over=x), r"write Eq\(a, b\)"),
    ],
)
def test_a_bad_argument_of_an_average_is_named(build, message):
    with pytest.raises(TypeError, match=message):
        build()


def test_the_sign_of_a_fixed_symbol_counts_even_if_every_formula_is_text():
    claim = Claim(show="E(v*f(x)) > 0", fix=sympy.Symbol("v", positive=True))
    assert [str(each) for each in claim.given] == ["v > 0"]
