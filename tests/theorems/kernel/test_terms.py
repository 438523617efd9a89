import pickle
from fractions import Fraction
from itertools import product

import pytest

from tests.theorems.soundness.brute_force import NoValue, Point
from tests.theorems.soundness.reading import tree_of
from theorems.kernel.binding import average_over, fresh, instance, integrand, over, rename
from theorems.kernel.definedness import defined
from theorems.kernel.evaluate import World
from theorems.kernel.formulas import read
from theorems.kernel.names import has_classes, subterms, symbols
from theorems.kernel.rejection import Rejected
from theorems.kernel.terms import (
    FALSE,
    ONE,
    TRUE,
    ZERO,
    Apply,
    Average,
    Binder,
    BoundVariable,
    Number,
    Sort,
    TooLarge,
    Unknown,
    Variable,
    entry,
    unfold,
)

A, B, K = Variable("a"), Variable("b"), Variable("K")
J = Variable("j", Sort.CLASS, K)
VALUES = [Fraction(n) for n in ("-2", "-1/2", "0", "1/2", "1", "4")]


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("-6/4", Number(-3, 2)),
        ("1/0", Apply("/", ONE, ZERO)),
        ("0/2", ZERO),
        ("a/2", Apply("/", A, Number(2))),
        ("2/a", Apply("/", Number(2), A)),
        ("-a**b", Apply("neg", Apply("**", A, B))),
        ("a - b*a", Apply("-", A, Apply("*", B, A))),
        ("lambda", Variable("lambda")),
        ("lambda'(x'')", Unknown("lambda'", instance("x''"))),
        ("island + E", Apply("+", Variable("island"), Variable("E"))),
        ("a if True else b", Apply("if", TRUE, A, B)),
        ("ind(not False)", Apply("ind", Apply("not", FALSE))),
        ("ind(a < b >= a)", Apply("ind", Apply("and", Apply("<", A, B), Apply(">=", B, A)))),
        ("ind(a == b or a != b)", Apply("ind", Apply("or", Apply("==", A, B), Apply("!=", A, B)))),
    ],
)
def test_reading(text, term):
    assert read(text, Sort.NUMBER) == term


@pytest.mark.parametrize(
    ("text", "message"),
    [
        *[(t, "cannot read") for t in ("", "0.5", "a.b", '"a"', "a # b", "a\n", "'a")],
        *[(t, "cannot read") for t in ("aʹ", "ａ")],  # Python would take each for another name.
        *[(t, "outside the claim") for t in ("1e3", "1j", "f(a, b)", "f(1)", "f(x=y)", "(a, b)")],
        *[(t, "outside the claim") for t in ("E()", "E(a, b)", "+a")],
        *[(t, "wrong sort") for t in ("ind(a)", "1 + (a < b)", "a if b else 1", "-True")],
        ("a < b", "mixed up"),
        ("E(f(x) > 0)", "cannot be taken of a condition"),
    ],
)
def test_text_outside_the_language_is_rejected(text, message):
    with pytest.raises(Rejected, match=message):
        read(text, Sort.NUMBER)


@pytest.mark.parametrize("text", ["abs(a, b)", "min(a)", "max(a, b, a)"])
def test_a_function_takes_its_own_number_of_operands(text):
    with pytest.raises(ValueError, match="wrong number of operands"):
        read(text, Sort.NUMBER)


def test_an_average_binds_its_instances():
    term = read("f(y) + E(f(z)*g(x)*E(f(w))) + g(x)*f(y)", Sort.NUMBER)
    assert term.instances == ("y", "x")
    assert symbols([term, A]) == (["a"], ["f", "g"])
    exchanged = read("f(x) + E(f(z)*g(x)*E(f(w))) + g(y)*f(x)", Sort.NUMBER)
    assert rename(term, {"x": "y", "y": "x", "z": "x"}) == exchanged
    assert rename(read("a*f(x) - 1", Sort.NUMBER), {"a": "b"}) == read("a*f(x) - 1", Sort.NUMBER)


def test_an_integrand_needs_one_instance_for_each_of_its_own():
    average = read("E(f(y) - g(x)*E(f(x)))", Sort.NUMBER)
    assert integrand(average, ["x", "z"]) == read("f(x) - g(z)*E(f(x))", Sort.NUMBER)
    for at in (["x"], ["x", "y", "z"]):
        with pytest.raises(ValueError, match="wrong number of instances"):
            integrand(average, at)


def test_averages_that_differ_only_in_bound_names_are_equal():
    one, renamed, other = (
        read(text, Sort.NUMBER)
        for text in ("E(f(x)*g(y)*f(x))", "E(f(y)*g(x)*f(y))", "E(f(x)*g(y)*f(y))")
    )
    assert one == renamed != other
    assert hash(one) == hash(renamed)


def test_an_average_may_leave_an_instance_free_and_never_captures_it():
    inner = average_over(["y"], read("f(x)*g(y)", Sort.NUMBER))
    outer = average_over(["x"], inner * inner * Unknown("g", instance("z")))
    f, g, weights = VALUES[:2], VALUES[3:5], [Fraction(1, 4), Fraction(3, 4)]
    world = World({}, weights, [{"f": a, "g": b} for a, b in zip(f, g, strict=True)])
    mean_g = weights[0] * g[0] + weights[1] * g[1]
    for atom in (0, 1):  # In turn, so that a value kept from the first would show.
        assert world.value(rename(inner, {"x": "y"}), {"y": atom}) == f[atom] * mean_g
        mean_square = weights[0] * f[0] ** 2 + weights[1] * f[1] ** 2
        assert world.value(outer, {"z": atom}) == mean_square * mean_g**2 * g[atom]
    assert integrand(outer, ["x"]) == inner * inner * Unknown("g", instance("z"))
    assert defined(average_over(["y"], read("1/(f(y1) - f(y))", Sort.NUMBER))) == read(
        "f(y1) - f(y2) != 0"
    )


@pytest.mark.parametrize(
    "make",
    [
        lambda: Apply("tanh", A),
        lambda: Apply("+", A, instance("x")),
        lambda: Apply("==", Variable("k", Sort.CLASS), ONE),
        lambda: Apply("and", TRUE, A),
        lambda: Unknown("f", TRUE),
        lambda: Unknown("f", A, takes=(Sort.INSTANCE,)),
        lambda: Unknown("f", J, takes=(Sort.CLASS, Sort.CLASS)),
        lambda: Average(1, TRUE),
        lambda: Average(-1, A),
        lambda: BoundVariable(-1, Sort.INSTANCE),
        lambda: average_over(["x", "x"], A),
        lambda: average_over(["x"], Unknown("f", BoundVariable(0, Sort.INSTANCE))),
        lambda: integrand(Average(1, Unknown("f", BoundVariable(1, Sort.INSTANCE))), ["x"]),
        lambda: BoundVariable(0, Sort.CLASS),
        lambda: Unknown("h", instance("x"), count=ZERO),
        lambda: entry("p"),
        lambda: entry("T", J, A),
        lambda: Apply("/", ONE, J),
        lambda: Apply("+", J, TRUE),
        lambda: Binder("sum", Sort.CLASS, K, TRUE),
        lambda: Binder("all", Sort.CLASS, K, ONE),
        lambda: Binder("sum", Sort.CLASS, ZERO, ONE),
        lambda: Binder("sum", Sort.CLASS, Number(3, 2), ONE),
        lambda: Binder("sum", Sort.CLASS, J, ONE),
        lambda: Binder("sum", Sort.CLASS, K + ONE, ONE),
        lambda: over("sum", instance("x"), ONE),
        lambda: over("max", A, ONE),
        lambda: Binder("exists", Sort.NUMBER, None, ONE),
        lambda: Binder("exists", Sort.INSTANCE, None, TRUE),
        lambda: Binder("all", Sort.INSTANCE, None, TRUE, binds=2),
        lambda: Binder("all", Sort.INSTANCE, K, TRUE),
        lambda: Binder("median", Sort.CLASS, K, ONE),
    ],
)
def test_a_term_that_is_not_well_formed_cannot_be_made(make):
    with pytest.raises(Rejected):
        make()


def test_a_term_is_a_value():
    term = read("E(f(x)*a) > -1/2 or g(y) > 0")
    assert pickle.loads(pickle.dumps(term)) == term
    assert Variable("x") != instance("x")
    assert entry("neg", J) != -J  # They are made from equal arguments.
    assert Number(-1) != Number(-2)  # Python gives these one hash.
    with pytest.raises(AttributeError):
        term.operands = ()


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
    condition = defined(read(text, Sort.NUMBER))
    for a, b in product(VALUES, repeat=2):
        holds = World({"a": a, "b": b}, [], []).value(condition, {})
        assert holds == (value_or_none(text, a, b) is not None), (a, b)


@pytest.mark.parametrize(
    ("text", "condition"),
    [
        ("a/2 + a**0 + a**2 + (a if a > 0 or b > 0 else exp(b))", "True"),
        ("1/a + 1/a", "a != 0"),
        ("f(y1)*E(1/(f(x) - f(z)))", "f(y2) - f(y3) != 0"),
        ("E(E(1/f(x)) if g(x) > 0 else 0)", "implies(g(y1) > 0, f(y2) != 0)"),
    ],
)
def test_conditions_as_a_certificate_must_state_them(text, condition):
    assert defined(read(text, Sort.NUMBER)) == read(condition)


@pytest.mark.parametrize(
    "text",
    [
        *["abs(a)", "min(a, b)", "max(a, b)", "sign(a)", "ind(a < b)", "sqrt(a)", "sigmoid(a)"],
        *["a**-1", "a**(-3/2)", "a**(3/2)", "a**(2/3)", "a**b"],
    ],
)
def test_unfolding_keeps_the_value(text):
    term = read(text, Sort.NUMBER)
    assert unfold(term) != term
    for a, b in product(VALUES, repeat=2):
        if (expected := value_or_none(text, a, b)) is not None:
            value = World({"a": a, "b": b}, [], []).value(unfold(term), {})
            assert float(getattr(value, "low", value)) == pytest.approx(float(expected))


@pytest.mark.parametrize("text", ["a**0", "a**1", "a**2", "a**(1/2)", "a + b", "exp(a)"])
def test_basic_operations_do_not_unfold(text):
    assert unfold(read(text, Sort.NUMBER)) == read(text, Sort.NUMBER)


@pytest.mark.parametrize("reduction", [all, any])
def test_unfolding_all_and_any_keeps_the_truth(reduction):
    term = read(f"{reduction.__name__}(p[k] > 0 for k in range(2))", classes={})
    assert unfold(term).op == ">"
    for entries in product([Fraction(0), Fraction(1)], repeat=2):
        world = World({"p[0]": entries[0], "p[1]": entries[1]}, [], [])
        assert world.value(unfold(term), {}) == reduction(entries)
    assert unfold(Binder("sum", Sort.CLASS, K, ONE)) == Binder("sum", Sort.CLASS, K, ONE)


@pytest.mark.parametrize("text", ["j + 1", "j - 1", "j*2", "-j"])
def test_a_class_is_a_number_in_a_polynomial(text):
    assert read(text, Sort.NUMBER, {"j": K}).classes == (J,)


def test_the_names_in_a_term():
    term = read("p[j] + L[h(x)](x) > c", classes={"j": K, "h": K})
    assert symbols([term]) == (["p", "K", "c"], ["L", "h"])
    assert has_classes([entry("p", ZERO)])
    assert has_classes([A + J])
    assert not has_classes([A + B])
    mean = read("E(f(x))", Sort.NUMBER)
    assert list(subterms(-mean, enter_averages=False)) == [-mean, mean]
    assert mean.body in subterms(mean)


def test_a_term_that_shares_its_parts_cannot_grow_without_limit():
    def doubled(times):
        return A if times == 0 else (half := doubled(times - 1)) + half

    assert doubled(3).size == 15
    with pytest.raises(TooLarge):
        doubled(40)
