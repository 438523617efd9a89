"""The one rule for sums and averages, and the one for equals, with each side condition forged."""

from fractions import Fraction
from itertools import product

import pytest

from tests.theorems.kernel.writing import assert_rejected
from tests.theorems.kernel.writing_4 import use
from tests.theorems.kernel.writing_5 import TABLES, TIES, axiom, certificate, lifting
from theorems import recheck
from theorems.kernel import formulas
from theorems.kernel.binding import instance
from theorems.kernel.certificate import tables_in
from theorems.kernel.check import any_axiom
from theorems.kernel.evaluate import World
from theorems.kernel.lifting import lift
from theorems.kernel.logic import conjuncts
from theorems.kernel.rejection import Rejected
from theorems.kernel.terms import TRUE

SUM, MEAN = "sum(p[k] for k in range(K))", "E(f(x))"
INNER = "E(near(x, z) for z in instances)"
TRIVIAL = "exp(a) > 0"


def term(text):
    return formulas.read(text, None, *tables_in(TABLES))


def lifted(sums, op, *at, facts=()):
    def variable(name):
        return term(name) if name in "jk" else instance(name)

    places = tuple(each and tuple(map(variable, each)) for each in at)
    return lift(list(map(term, sums)), op, places, list(map(term, facts)))


@pytest.mark.parametrize(
    ("whole", "at", "premise", "needs"),
    [
        (
            f"a*{MEAN} - -{MEAN}*E(g(x)) + 1",
            ["u", "u", "v"],
            "a*f(u) - -f(u)*g(v) + 1",
            [MEAN, "E(g(x))"],
        ),
        (f"{MEAN}*{MEAN}", [None, "u"], f"{MEAN}*f(u)", [MEAN]),
        (f"{SUM} - a*sum(q[k] for k in range(K))", ["j", "j"], "p[j] - a*q[j]", []),
        (f"{SUM}*{SUM}", ["j", "k"], "p[j]*p[k]", []),
        (f"{SUM} - 1", [None], f"{SUM} - 1", []),
        (
            f"exp({MEAN}) + max(p[k] for k in range(K))",
            [],
            f"exp({MEAN}) + max(p[k] for k in range(K))",
            [],
        ),
        ("sum(E(p[k](x)) for k in range(K))", ["j"], "E(p[j](x))", []),
        (INNER, ["u"], "near(x, u)", [INNER]),
        (f"E({INNER} for x in instances)", ["uv"], "near(u, v)", ["E(near(x, z))"]),
    ],
)
def test_each_total_is_taken_at_its_variables(whole, at, premise, needs):
    found = lifted([whole], "<", *at)
    assert found[:2] == (term(f"{premise} < 0"), term(f"{whole} < 0"))
    assert [each for each in found.needs if each != TRUE] == [term(f"exists({e})") for e in needs]


def test_an_average_in_a_sum_must_exist_at_every_class():
    (need,) = lifted(["sum(E(p[k](x)) for k in range(K))"], ">", "ju").needs
    assert need == term("all(exists(E(p[k](x))) for k in range(K))")


@pytest.mark.parametrize("op", ["<", "<=", "==", ">=", ">"])
def test_a_later_sum_counts_where_the_first_is_zero(op):
    premise, conclusion, _ = lifted([MEAN, "E(g(x))"], op, "u", "u")
    held = 0
    for f1, g1, f2, g2, weight in product(*[(-1, 0, 1)] * 4, (Fraction(0), Fraction(1, 3))):
        world = World({}, [weight, 1 - weight], [{"f": f1, "g": g1}, {"f": f2, "g": g2}])
        if world.satisfies([premise]):
            held += 1
            assert world.value(conclusion, {})
    assert held > 10


@pytest.mark.parametrize(
    ("sums", "at", "message"),
    [
        ([], [], "has no sum"),
        ([MEAN], [], "does not say where"),
        ([MEAN], ["u", "v"], "does not say where"),
        ([MEAN], ["uv"], "too many variables"),
        (["E(max(p[k](x) for k in range(K)))"], ["uj"], "too many variables"),
        ([MEAN], ["j"], "does not range over"),
        ([SUM], ["u"], "another count"),
        (["E(near(x, z))"], ["uu"], "summed over twice"),
        ([f"{MEAN}*{MEAN}"], ["u", "u"], "share a variable"),
        ([f"{SUM}*{SUM}"], ["j", "j"], "share a variable"),
        ([f"({MEAN} + 1)*-{MEAN}"], ["u", "u"], "share a variable"),
        # With each entry 1, the sum is K and not 1.
        ([f"{SUM} - 1"], ["j"], "same classes"),
        ([f"{SUM} + {SUM}"], ["j", "k"], "same classes"),
        ([SUM, "a"], ["j"], "same classes"),
        ([f"{MEAN} - f(u)"], ["u"], "not fresh"),
        ([MEAN, "f(u)"], ["u"], "not fresh"),
        ([INNER], ["x"], "not fresh"),
        (["sum(T[j, k] for k in range(K))"], ["j"], "not fresh"),
    ],
)
def test_a_forged_lifting_is_rejected(sums, at, message):
    with pytest.raises(Rejected, match=message):
        lifted(sums, ">=", *at)


def test_no_fact_speaks_of_any_of_the_variables():
    for fact in ("p[j] > 0", "f(u) > 0"):
        with pytest.raises(Rejected, match="not fresh"):
            lifted(["sum(E(p[k](x)) for k in range(K))"], ">", "ju", facts=["a > 0", fact])


def test_an_average_at_a_fixed_instance_is_lifted():
    move = lifting(INNER, ">", ["y"], moves=[use("given 1", x2="y")])
    found = recheck(certificate(f"{INNER} > 0", move, given=["near(x, x2) > 0"]))
    assert (found.verdict, found.takes) == ("proved", {"near": ("instance", "instance")})


def test_two_averages_in_a_row_need_the_joint_one():
    """Each inner and outer one may exist, and yet the two orders give different values."""
    twice = "E(E(near(x, z)**2 for z in instances) for x in instances)"
    move = lifting(twice, ">=", ["u", "v"])
    assert_rejected(certificate(f"{twice} >= 0", move), "not known to exist")
    joint = certificate(f"{twice} >= 0", move, given=["E(near(x, z)**2) > 0"])
    assert recheck(joint).verdict == "proved"


@pytest.mark.parametrize(
    ("of", "expected"),
    [
        (("s(a, x)", "s(b, x)", "a", "b"), "implies(a == b, s(a, x) == s(b, x))"),
        (
            ("loss(j, a)", "loss(k, b)", "j", "k", "a", "b"),
            "implies(j == k and a == b, loss(j, a) == loss(k, b))",
        ),
        (("E(a*f(x))", "E(b*f(x))", "a", "b"), "implies(a == b, E(a*f(x)) == E(b*f(x)))"),
        (("a < a", "a < b", "a", "b"), "implies(a == b, iff(a < a, a < b))"),
        (("c**a", "c**b", "a", "b"), "implies(a == b, c**a == c**b)"),
        (("sqrt(a)", "b**(1/2)", "a", "b"), "implies(a == b, sqrt(a) == b**(1/2))"),
    ],
)
def test_equals_stand_for_each_other(of, expected):
    assert conjuncts(any_axiom("congruence", list(map(term, of)))) == conjuncts(term(expected))


@pytest.mark.parametrize(
    ("of", "message"),
    [
        ((), "come in pairs"),
        (("a", "b", "a"), "come in pairs"),
        (("phi(a)", "phi(b)"), "differ in more"),
        (("phi(a)", "phi(b)", "b", "c"), "differ in more"),
        (("s(a, x)", "s(b, y)", "a", "b"), "differ in more"),
        (("phi(a)", "exp(b)", "a", "b"), "differ in more"),
        (("a + c", "b - c", "a", "b"), "differ in more"),
        (("a > 0 and c > 0", "b > 0 and c > 0 and c < 0", "a", "b"), "differ in more"),
        (("E(a*f(x))", "E(a*f(x) for x in instances for y in instances)"), "differ in more"),
        (("exp(c**a)", "exp(c**2)", "a", "2"), "differ in more"),  # At a negative c they differ.
        (("a > 0", "b > 0", "a > 0", "b > 0"), "wrong sort"),
    ],
)
def test_a_forged_congruence_is_rejected(of, message):
    assert_rejected(certificate(TRIVIAL, axiom("congruence", *of), given=[TIES]), message)
