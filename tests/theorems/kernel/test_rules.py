from fractions import Fraction
from itertools import product

import mpmath
import pytest

from tests.theorems.kernel.writing import (
    against,
    assert_rejected,
    block,
    clash,
    goal,
    lifting,
    proof,
    split,
    summand,
    use,
)
from tests.theorems.soundness.brute_force import Point, inexact
from tests.theorems.soundness.reading import tree_of
from theorems.certificates.rechecking import recheck
from theorems.derived.liftings import Factor, Summand, of_sums, sides
from theorems.kernel.evaluate import World
from theorems.kernel.formulas import read
from theorems.kernel.rejection import Rejected
from theorems.kernel.rules import axiom
from theorems.kernel.terms import ONE, Number, Sort
from theorems.language.printer import text

VALUES = [Fraction(n) for n in ("-9", "-1", "-1/1000", "0", "1/1000", "1", "2", "9")]
AXIOMS = {
    ("root", "a", "2"): "implies(a >= 0, a**(1/2) >= 0 and (a**(1/2))**2 == a)",
    ("root", "a", "3"): "implies(a >= 0, a**(1/3) >= 0 and (a**(1/3))**3 == a)",
    ("log", "a"): "implies(a > 0, exp(log(a)) == a)",
    ("exp positive", "a"): "exp(a) > 0",
    ("exp increasing", "a", "b"): "iff(a < b, exp(a) < exp(b))",
    ("exp tangent", "a", "b"): "a == b or exp(a) > exp(b)*(1 + (a - b))",
    ("exp trapezoid", "a", "b"): "a >= b or 2*(exp(b) - exp(a)) < (b - a)*(exp(a) + exp(b))",
    ("exp sum", "a", "b", "c"): "iff(a + b < c, exp(a)*exp(b) < exp(c))"
    " and iff(a + b > c, exp(a)*exp(b) > exp(c))",
}
GOAL, MEAN = against("goal"), "E(f(x))"


def stated(name, *arguments):
    return axiom(name, *(read(argument, Sort.NUMBER) for argument in arguments))


@pytest.mark.parametrize("arguments", AXIOMS)
def test_an_axiom_holds_in_mpmath(arguments):
    tree = tree_of(text(stated(*arguments)))
    names = [name for name in arguments[1:] if name.isalpha()]
    for values in product(VALUES if len(names) < 3 else VALUES[1::2], repeat=len(names)):
        constants = dict(zip(names, values, strict=True))
        assert Point(constants, [1], {}, ties_are_equal=True).value(tree, {}), constants


@pytest.mark.parametrize("arguments", AXIOMS)
def test_an_axiom_says_what_stored_certificates_rely_on(arguments):
    assert stated(*arguments) == read(AXIOMS[arguments])


@pytest.mark.parametrize("a", [*VALUES, Fraction(1, 3), Fraction(-200, 7), Fraction(1, 10**30)])
def test_the_value_of_exp_is_enclosed_to_twelve_digits(a):
    statement = axiom("exp value", Number(a))
    low, high = statement.operands[0].operands[0].value, statement.operands[1].operands[1].value
    assert statement == read(f"{low} <= exp({a}) <= {high}")
    low, high = inexact(low), inexact(high)
    with mpmath.workdps(100):
        assert low <= mpmath.exp(inexact(a)) <= high <= low * (1 + 2e-10)


def test_the_value_of_exp_is_the_one_stored_certificates_rely_on():
    expected = "271828182845/100000000000 <= exp(1) <= 271828182847/100000000000"
    assert stated("exp value", "1") == read(expected)


@pytest.mark.parametrize(
    "arguments",
    [
        *[("root", "a", q) for q in ("1", "0", "-2", "5/2", "b")],
        *[("exp value", "a"), ("log", "a", "b"), ("exp negative", "a")],
    ],
)
def test_anything_else_is_no_axiom(arguments):
    with pytest.raises(Rejected, match="is not an axiom"):
        stated(*arguments)


@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize("names", ["f", "fg", "fgh"])
def test_lifting_is_a_lexicographic_order_and_holds_on_two_atoms(names, strict):
    averages = [read(f"E({name}(x))", Sort.NUMBER) for name in names]
    sums = [(Summand(ONE, (Factor(average, ("z",)),)),) for average in averages]
    premise, conclusion = sides(of_sums("h", sums, strict))[:2]
    rows, zero = list(product((-1, 0, 1), repeat=len(names))), (0,) * len(names)
    for atoms in product(rows, rows[:: len(names) ** 2]):
        values = [dict(zip(names, row, strict=True)) for row in atoms]
        world = World({}, [Fraction(1, 2)] * 2, values)
        sums_of_values = tuple(map(sum, zip(*atoms, strict=True)))
        for term, at, row in ((premise, {"z": 0}, atoms[0]), (conclusion, {}, sums_of_values)):
            assert world.value(term, at) == (row > zero if strict else row >= zero)
        assert world.value(conclusion, {}) or not world.satisfies([premise])


def test_a_product_of_averages_is_lifted_at_separate_instances():
    mean, pair = read(MEAN, Sort.NUMBER), read("E(g(x)*f(y))", Sort.NUMBER)
    factors = Factor(mean, ("u",)), Factor(pair, ("v", "w"))
    sums = [(Summand(read("a", Sort.NUMBER), factors), Summand(Number(-1), ()))]
    assert sides(of_sums("h", sums, False))[:2] == (
        read("0 + a*f(u)*(g(v)*f(w)) + -1 >= 0"),
        read("0 + a*E(f(x))*E(g(x)*f(y)) + -1 >= 0"),
    )


def mean_from_pointwise(given, show, strict):
    inner = block(clash(given.replace("x", "z"), "g", "h"), use("given 1", "g", x="z"))
    move = lifting([summand("1", (MEAN, "z"))], inner, strict)
    return proof(show, goal("show", clash(show), move), given=[given])


def test_lifting_keeps_the_strictness_that_was_shown():
    assert recheck(mean_from_pointwise("f(x) >= 0", f"{MEAN} >= 0", False)).verdict == "proved"
    assert recheck(mean_from_pointwise("f(x) > 0", f"{MEAN} > 0", True)).verdict == "proved"
    assert_rejected(mean_from_pointwise("f(x) >= 0", f"{MEAN} > 0", True), "left open")
    assert_rejected(mean_from_pointwise("f(x) >= 0", f"{MEAN} > 0", False), "left open")


def by_lifting(show, *summands):
    """Lifts a sum that is identically zero at its instances."""
    return proof(show, goal("show", clash(show), lifting(summands, block(against("h")))))


def test_averages_are_linear():
    summands = summand("1", ("E(2*f(x))", "z")), summand("-2", (MEAN, "z"))
    assert recheck(by_lifting(f"E(2*f(x)) >= 2*{MEAN}", *summands)).verdict == "proved"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            by_lifting(
                f"{MEAN}*{MEAN} >= E(f(x)**2)",
                summand("1", (MEAN, "z"), (MEAN, "z")),
                summand("-1", ("E(f(x)**2)", "z")),
            ),
            "share a variable",
        ),
        (
            by_lifting("E(ind(f(x) == f(y))) >= 1", summand("1", ("E(ind(f(x) == f(y)))", *"zz"))),
            "summed over twice",
        ),
        (
            by_lifting(f"{MEAN} >= f(x)", summand("1", (MEAN, "x")), summand("-f(x)")),
            "is not fresh",
        ),
        (
            by_lifting(f"{MEAN} >= a", summand("1", (MEAN, "z")), summand("-f(z)")),
            "is not fresh",
        ),
        (
            by_lifting("E(abs(f(x) - f(y))) >= 0", summand("1", ("E(0*g(x))", "z"))),
            "not known to exist",
        ),
        (by_lifting("-f(x) >= 0", summand("0", ("-f(x)", "z"))), "is not an average"),
        (by_lifting(f"{MEAN} >= 0", summand("1", (MEAN,))), "wrong number of instances"),
        (by_lifting(f"{MEAN} >= 0", summand("1", (MEAN, "z"))), "left open"),
    ],
)
def test_a_forged_lifting_is_rejected(content, message):
    assert_rejected(content, message)


def test_what_the_goal_assumes_of_an_instance_is_not_lifted():
    inner = block(clash("f(x) >= 0", "goal", "h"))
    cases = split(f"{MEAN} >= 0", GOAL, against("h"))
    move = lifting([summand("1", (MEAN, "x"))], inner)
    assert_rejected(proof(f"implies(f(x) >= 0, {MEAN} >= 0)", goal("show", cases, move)), "fresh")


def have(statement, inner):
    return {"name": "h", "have": statement, "proof": inner}


def test_an_intermediate_fact_needs_its_own_proof():
    move = have("a > 0", block(clash("a > 0", "g", "h"), use("given 1", "g")))
    honest = proof("a > 0", goal("show", clash("a > 0"), move), given=["a > 0"])
    assert recheck(honest).verdict == "proved"
    circular = have("a > 0", block(clash("a > 0", "h", "h")))
    assert_rejected(proof("a > 0", goal("show", clash("a > 0"), circular)), "does not contradict")


def test_facts_do_not_leave_the_proof_that_assumed_them():
    inner = block(against("h"), use("given 1", "inner"))
    forged = goal("show", against("inner"), have("True", inner))
    assert_rejected(proof("a > 0", forged, given=["False"]), "no fact 'inner'")


def test_steps_are_used_only_once_they_are_shown():
    from_step = goal("show", clash("a > 0"), use("step 1"))
    from_given = goal("step 1", clash("a > 0"), use("given 1"))
    claim = {"given": ["a > 0"], "steps": ["a > 0"]}
    assert recheck(proof("a > 0", from_given, from_step, **claim)).steps == ("a > 0",)
    assert_rejected(proof("a > 0", from_step, from_given, **claim), "'step 1' cannot be used")
    assert_rejected(proof("a > 0", from_given, **claim), "nothing shows 'show'")
    assert_rejected(proof("a > 0", goal("show", clash("a > 0"), use("show"))), "cannot be used")
    assert_rejected(proof("True", goal("show", GOAL), steps=["False"]), "nothing shows 'step 1'")


@pytest.mark.parametrize(
    ("claim", "missing"),
    [
        ({"show": "0*(1/0) == 0"}, "show"),
        ({"show": "True", "given": ["a > 0", "1/b > 0"]}, "given 2"),
        ({"show": "True", "given": ["E(1/f(x)) > 0"]}, "given 1"),
    ],
)
def test_every_statement_must_be_shown_defined(claim, missing):
    content = proof(claim["show"], goal("show", GOAL), given=claim.get("given", ()))
    assert_rejected(content, f"nothing shows '{missing} is defined'$")


@pytest.mark.parametrize("hypothesis", ["1/a > 0", "1/a >= 0"])
def test_a_hypothesis_does_not_guard_itself(hypothesis):
    # With 1/0 counted as 0, the first is false at a = 0 and the second true. Neither may count.
    forged = goal("given 1 is defined", clash("a != 0"), use("given 1"))
    assert_rejected(proof("True", forged, goal("show", GOAL), given=[hypothesis]), "not contradict")


def test_a_hypothesis_guards_another_where_it_is_defined():
    given = ["a > 0 and 1/b > 0", "1/a > 0"]
    cases = split("a > 0", GOAL, against("h"))
    content = proof("True", goal("given 2 is defined", cases, use("given 1")), given=given)
    assert_rejected(content, "nothing shows 'given 1 is defined', 'show'$")
    varying = [text.replace("a ", "f(x) ").replace("/b", "/g(x)") for text in given]
    cases = split("f(x) > 0", GOAL, against("h"))
    content = proof("True", goal("given 2 is defined", cases, use("given 1")), given=varying)
    assert_rejected(content, "nothing shows 'given 1 is defined', 'show'$")


def test_an_average_that_may_be_undefined_is_not_used():
    # Being defined at one instance would not make it defined.
    forged = goal("show", GOAL, use("given 1"))
    assert_rejected(proof("True", forged, given=["E(1/f(x)) > 0"]), "cannot be used")


def test_a_hypothesis_is_used_whole_once_it_is_defined():
    given = ["f(x) > 0", "E(1/f(x)) > 2"]
    guard = goal("given 2 is defined", clash("f(y1) > 0"), use("given 1", x="y1"))
    guard_show = {**guard, "goal": "show is defined"}
    show = goal("show", clash(given[1]), use("given 2"))
    assert recheck(proof(given[1], guard, guard_show, show, given=given)).verdict == "proved"
    circular = goal("show", clash(given[1]), use("show"))
    assert_rejected(proof(given[1], guard, guard_show, circular, given=given), "cannot be used")


def test_vacuous_needs_a_contradiction_among_the_hypotheses():
    def vacuous(*goals, given):
        return proof("1/0 > 0", *goals, given=given, steps=["False"], verdict="vacuous")

    both = goal("contradiction", clash("a > 0", "h", "g"), use("given 1"), use("given 2", "g"))
    assert recheck(vacuous(both, given=["a > 0", "a <= 0"])).verdict == "vacuous"
    assert_rejected(vacuous(both, given=["a > 0", "a >= 0"]), "does not contradict")
    assert_rejected(vacuous(given=["False"]), "nothing shows 'contradiction'")
    assert_rejected(vacuous(goal("contradiction", GOAL), given=[]), "does not contradict")
    from_step = goal("contradiction", against("h"), use("step 1"))
    assert_rejected(vacuous(from_step, given=[]), "cannot be used")
