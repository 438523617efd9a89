from dataclasses import FrozenInstanceError
from fractions import Fraction
from itertools import combinations_with_replacement, product

import pytest

from tests.theorems.kernel.writing import assert_rejected, witness
from tests.theorems.soundness.brute_force import MP, TIE, NoValue, Point, inexact
from tests.theorems.soundness.reading import tree_of
from theorems.certificates.rechecking import recheck
from theorems.kernel.evaluate import Undefined, World
from theorems.kernel.formulas import read
from theorems.kernel.reals import Interval, Undecided
from theorems.kernel.terms import Number, Sort, Variable

VALUES = [Fraction(n) for n in ("-2", "-1/2", "0", "1/3", "1", "4")]
INTERVALS = [Interval(*ends) for ends in combinations_with_replacement(VALUES, 2)]


def value(text, **constants):
    return World({k: Fraction(v) for k, v in constants.items()}, [], []).value(
        read(text, Sort.NUMBER), {}
    )


def inside(interval):
    return [v for v in VALUES if interval.low <= v <= interval.high]


def hull(values):
    values = list(values)
    return Interval(min(values), max(values))


def test_interval_arithmetic_gives_the_exact_range():
    for p, q in product(INTERVALS[::2], INTERVALS[1::3]):
        assert p + q == hull(a + b for a in inside(p) for b in inside(q))
        assert p * q == hull(a * b for a in inside(p) for b in inside(q))
    for p in INTERVALS:
        assert (-p, 1 + p, -1 * p) == (hull(-a for a in inside(p)), p + 1, -p)
        for n in range(0 if 0 in inside(p) else -2, 4):
            assert p**n == hull(a**n for a in inside(p))


def test_an_interval_that_reaches_zero_has_no_sign_and_no_reciprocal():
    for p in INTERVALS:
        if len(signs := {(a > 0) - (a < 0) for a in inside(p)}) == 1:
            assert {p.sign()} == signs
            continue
        with pytest.raises(Undecided):
            p.sign()
        with pytest.raises(Undecided):
            p**-1


def test_an_interval_is_a_value():
    with pytest.raises(FrozenInstanceError):
        INTERVALS[0].low = 0


@pytest.mark.parametrize("digits", [1, 2, 50])
def test_exp_is_enclosed_at_any_precision(digits):
    for n in range(-70, 71, 3):
        ends = Fraction(n, 3), Fraction(n + 1, 3)
        found = Interval(*ends).exp(digits)
        assert inexact(found.low) <= MP.exp(inexact(ends[0]))
        assert MP.exp(inexact(ends[1])) <= inexact(found.high)


@pytest.mark.parametrize("gap", [Fraction(1, 3 * 10**k) for k in (0, 20, 49, 60)])
def test_log_is_enclosed_near_one(gap):
    for a in (1 - gap, 1 + gap):
        found = Interval(a, a).log()
        assert inexact(found.low) < MP.log(inexact(a)) < inexact(found.high)


@pytest.mark.parametrize(
    "text",
    [
        *["a + b", "a - b", "a*b", "b/a", "-a", "abs(a)", "sign(a)", "min(a, b)", "max(a, b)"],
        *["exp(a)", "log(a)", "sqrt(a)", "sigmoid(a)", "a**0", "a**1", "a**2", "a**-1"],
        *["a**(3/2)", "a**(-1/2)", "a**(1/3)", "abs(a)**(b + 1/4)", "(a*a + 1)**b", "0**(b + 1/4)"],
        "a**b",
        *["2**exp(b)", "exp(a)**(1/2)", "b/exp(a)", "abs(1 - exp(a))", "a**(1234567/10000000)"],
        *["1/a if b > 0 else 2", "ind(a <= b and not 1/a > 0)", "ind(a < b or 1/a > 0)"],
        *["ind(implies(b > 0, 1/a > 0))", "ind(iff(a > 0, b >= 0))", "ind(a == b) - ind(a != 0)"],
    ],
)
def test_values_agree_with_the_brute_force(text):
    for a, b in product(VALUES, VALUES if "b" in text.replace("abs", "") else [0]):
        try:
            expected = inexact(Point({"a": a, "b": b}, [1], {}).value(tree_of(text), {}))
        except NoValue:
            with pytest.raises(Undefined):
                value(text, a=a, b=b)
            continue
        found = Interval.around(value(text, a=a, b=b))
        assert inexact(found.low) - TIE <= expected <= inexact(found.high) + TIE
        assert found.high - found.low < 1e-44 * max(1, found.high)


@pytest.mark.parametrize(
    ("text", "exact"),
    [
        ("exp(0)", 1),
        ("log(1)", 0),
        ("sqrt(4/1001**2)", "2/1001"),
        ("8**(-2/3)", "1/4"),
        ("1**(1/2)", 1),
    ],
)
def test_rational_values_are_exact(text, exact):
    assert value(text) == Fraction(exact)


@pytest.mark.parametrize(
    "text",
    [
        *["exp(10001)", "exp(-10001)", "(10**1000)**1000", "(1/10**1000)**-1000"],
        *["sign(sqrt(2)**2 - 2)"],
    ],
)
def test_what_cannot_be_judged_is_not(text):
    with pytest.raises(Undecided):
        value(text)


@pytest.mark.parametrize("ends", [(-10_001, 0), (0, 10_001)])
def test_either_end_can_be_too_large_for_exp(ends):
    with pytest.raises(Undecided):
        Interval(*map(Fraction, ends)).exp()


def test_values_at_the_limits_are_judged():
    assert value("sign(exp(10000))*sign(exp(-10000))") == 1
    assert value("1**500000") == 1


def test_a_whole_power_does_not_need_the_sign_of_its_base():
    assert value("sign(1 - (sqrt(2)**2 - 2)**2)*sign((sqrt(2)**2 - 2)**0)") == 1


@pytest.mark.parametrize(("a", "b"), [(-1, "1/2"), (-1, 3), (-1, 0), (0, 0), (0, -1)])
def test_a_variable_exponent_needs_a_positive_base(a, b):
    with pytest.raises(Undefined):
        value("a**b", a=a, b=b)


def test_averages_draw_each_instance_independently():
    weights, f = [Fraction(1, 4), Fraction(3, 4), Fraction(0)], VALUES[3:]
    world = World({}, weights, [{"f": v} for v in f])
    for text in ("E(f(x)) - f(x)", "E(f(x)*abs(f(y) - f(x)))", "E((f(x) - E(f(x)))**2)"):
        expected = Point({}, weights, {"f": f}).value(tree_of(text), {"x": 2})
        assert world.value(read(text, Sort.NUMBER), {"x": 2}) == expected


def test_too_many_placements_are_refused():
    term = read("f(x) + f(y)", Sort.NUMBER)
    assert next(World({}, [0] * 1000, []).placements(term)) == {"x": 0, "y": 0}
    with pytest.raises(Undecided):
        next(World({}, [0] * 1001, []).placements(term))


def test_a_hypothesis_without_a_value_is_not_satisfied():
    assert not World({}, [1], [{}]).satisfies([read("1/0 > 0")])


def test_the_first_undefined_term_is_reported_with_its_place():
    world = World({}, [1, 0], [{"f": Fraction(1)}, {"f": Fraction(0)}])
    for text in ("1/f(x)", "f(x)**-1"):
        found = world.first_undefined([read("f(x) > 5"), read(f"{text} > 0")])
        assert (found.term, found.at) == (read(text, Sort.NUMBER), {"x": 1})


def two(*weights):
    return list(zip(weights, [{"f": "0"}, {"f": "1"}], strict=True))


@pytest.mark.parametrize(
    "content",
    [
        witness("refuted", "a > 0", {"a": "-1/2"}, given=["a < 0"]),
        witness("refuted", "f(x) <= E(f(x))", atoms=two("1", "0"), at={"x": 1}),
        witness("ill-defined", "1/a > 0", {"a": "0"}),
        witness("ill-defined", "True", {"a": "0"}, given=["1/a > 0"]),
        witness("ill-defined", "True", {"a": "0"}, steps=["1/a > 0"]),
        witness("ill-defined", "E(1/f(x)) > 0", atoms=two("0", "1")),
    ],
)
def test_a_witness_is_accepted(content):
    assert f'"{recheck(content).verdict}"' in content


INVALID = "a hypothesis fails, or the weights are not a distribution"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (witness("refuted", "a > 0", {"a": "1"}), "the conclusion holds"),
        (witness("refuted", "f(x) < 1", atoms=two("0", "1"), at={"x": 0}), "conclusion holds"),
        (witness("refuted", "a > 0", {"a": "0"}, given=["a > 0"]), INVALID),
        (witness("refuted", "a > 0", {"a": "0"}, given=["1/a > 0"]), INVALID),
        (witness("refuted", "False", atoms=two("1", "0"), given=["f(x) == f(y)"]), INVALID),
        (witness("refuted", "E(f(x)) <= 1", atoms=two("-1", "2")), INVALID),
        (witness("refuted", "E(f(x)) <= 1", atoms=two("0", "2")), INVALID),
        (witness("refuted", "E(0*f(x) + 1) == 1", atoms=two("0", "1/2")), INVALID),
        (witness("refuted", "False", atoms=[], given=["f(x) != f(x)"]), INVALID),
        (witness("refuted", "1/a != 0", {"a": "0"}), "the conclusion has no value"),
        (witness("refuted", "sqrt(2)**2 == 2"), "cannot separate"),
        (witness("refuted", "a > 0"), "malformed: KeyError"),
        (witness("ill-defined", "1/a > 0", {"a": "-1"}), "every term is defined"),
        (witness("ill-defined", "a == 0 or 1/a > 0", {"a": "0"}), "every term is defined"),
        (witness("ill-defined", "True", {"a": "0"}, given=["1/a > 0", "a > 0"]), INVALID),
        *[(witness("refuted", "a > 0", {"a": a}), "not a fraction") for a in ("0.0", "-1e9", "")],
    ],
)
def test_a_forged_witness_is_rejected(content, message):
    assert_rejected(content, message)


def test_nested_sums_keep_their_classes_apart():
    nested = "sum(sum(sum(i*j*j*k*k*k for i in range(2)) for j in range(3)) for k in range(4))"
    expected = sum(i * j**2 * k**3 for i, j, k in product(range(2), range(3), range(4)))
    assert World({}, [], []).value(read(nested, Sort.NUMBER, {}), {}) == expected


def test_an_average_is_taken_anew_for_each_class():
    mean = read("E(L[j](x))", Sort.NUMBER, {"j": Number(2)})
    world = World({}, [Fraction(1)], [{"L[0]": Fraction(5), "L[1]": Fraction(7)}])
    assert [world.value(mean, {"j": j}) for j in (0, 1)] == [5, 7]


@pytest.mark.parametrize(("text", "count"), [("j >= 0", 10**7), ("j >= k", 10**4)])
def test_too_many_classes_are_not_tried(text, count):
    statement = read(text, classes=dict.fromkeys("jk", Variable("K")))
    with pytest.raises(Undecided, match="classes"):
        World({"K": Fraction(count)}, [Fraction(1)], [{}]).satisfies([statement])
