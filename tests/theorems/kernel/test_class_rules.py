"""Each rule about classes, used honestly, and with each of its side conditions forged."""

import json
from fractions import Fraction
from itertools import product

import pytest

from tests.theorems.kernel.writing import (
    against,
    assert_rejected,
    block,
    clash,
    goal,
    lifting,
    proof,
    summand,
    use,
    witness,
)
from tests.theorems.soundness.classes.meaning import Point
from theorems.certificates.rechecking import recheck
from theorems.kernel.binding import body_at, instance, substitute
from theorems.kernel.check import any_axiom
from theorems.kernel.definedness import defined
from theorems.kernel.finiteness import finite_is_enough
from theorems.kernel.formulas import read
from theorems.kernel.lifting import lift
from theorems.kernel.quantifier_rules import choose, instantiate
from theorems.kernel.rejection import Rejected
from theorems.kernel.terms import ZERO, Number, Sort, Unknown, Variable
from theorems.language.printer import text

K = Variable("K")
CLASSES = {"j": "K", "k": "K", "h": "K", "i": "d", "n": "3"}
SUM, TOP = "sum(p[k] for k in range(K))", "max(p[k] for k in range(K))"
# No finite distribution need share this average, so no other may be named beside it.
TIES = "E(ind(f(x) == f(x2))) >= 0"


def second(content, **more):
    return json.dumps(
        json.loads(content) | {"format": 2, "classes": CLASSES, "written_out": False} | more
    )


def term(written):
    classes = {name: read(count, None) for name, count in CLASSES.items()} | {"pair": K}
    return read(written, None, classes, dict.fromkeys(["near", "pair"], (Sort.INSTANCE,) * 2))


def placed(label, name="h", **classes):
    return use(label, name) | {"classes": classes}


def by_terms(body, op, over, inner):
    return {"name": "h", "termwise": body, "over": over, "is": op, "proof": inner}


def by_axiom(show, axiom, *of, given=()):
    move = {"name": "h", "axiom": axiom, "of": of}
    return second(proof(show, goal("show", clash(show), move), given=given))


def summed(op, given="p[j] {} 0", show=SUM + " {} 0", over=("k",), said=None, more=()):
    """From a sign for every class to that of the sum."""
    inner = block(clash(f"p[k] {op} 0", "u", "h"), placed("given 1", "u", j="k"))
    move = by_terms("p[k]", said or op, over, inner)
    shown = goal("show", clash(show.format(op)), *more, move)
    return second(proof(show.format(op), shown, given=[given.format(op)]))


@pytest.mark.parametrize("op", ["<", "<=", "==", ">=", ">"])
def test_a_sum_has_the_sign_of_its_terms(op):
    found = recheck(summed(op))
    assert (found.verdict, found.classes) == ("proved", {"j": "K"})


def test_terms_that_are_not_zero_may_cancel():
    assert_rejected(summed("!="), "does not keep this comparison")


def test_the_terms_must_have_the_sign():
    assert_rejected(summed(">", given="p[j] >= 0"), "left open|does not contradict")


def test_a_class_of_the_goal_is_not_summed_over():
    """Otherwise one positive entry would make the sum positive."""
    show = f"p[k] <= 0 or {SUM} > 0"
    move = by_terms("p[k]", ">", ["k"], block(clash("p[k] > 0", "goal", "h")))
    assert_rejected(second(proof(show, goal("show", clash(f"{SUM} > 0"), move))), "not fresh")


def test_a_class_is_summed_over_once():
    assert_rejected(summed(">=", over=("k", "k")), "twice")


def averaged(*more):
    inner = block(clash("f(y)**2 >= 0", "u", "h"), use("given 1", "u", x="y"))
    shown = goal("show", against("goal"), by_terms("f(y)**2", ">=", ["y"], inner))
    return second(proof("0 == 0", shown, given=["f(x)**2 >= 0", *more]))


def test_a_new_average_needs_a_finite_distribution_to_be_enough():
    assert recheck(averaged()).verdict == "proved"
    assert_rejected(averaged(TIES), "not known to exist")


def test_an_instance_of_the_goal_is_not_averaged_over():
    show = "f(y) <= 0 or E(f(x)) > 0"
    move = by_terms("f(y)", ">", ["y"], block(clash("f(y) > 0", "goal", "h")))
    assert_rejected(second(proof(show, goal("show", clash("E(f(x)) > 0"), move))), "not fresh")


def test_lifting_names_a_new_average_on_the_same_condition():
    def lifted(*given):
        inner = block(clash("0 + 1*f(y) >= 0", "u", "h"), use("given 1", "u", x="y"))
        move = lifting([summand("1", ("E(f(x))", "y"))], inner)
        return second(
            proof("0 == 0", goal("show", against("goal"), move), given=["f(x) >= 0", *given])
        )

    assert recheck(lifted()).verdict == "proved"
    assert_rejected(lifted(TIES), "not known to exist")


@pytest.mark.parametrize(
    ("average", "is_enough"),
    [
        ("E(exp(f(x)))", True),
        ("E(f(x)*g(x2) - (f(x) + g(x2))**2)", True),
        ("E(-f(x)/g(x2))", True),
        ("E(f(x) if g(x) > 0 and not g(x2) > 0 else 0)", True),
        ("E(T[h(x), h(x2)]*ind(h(x) != h(x2)))", True),
        ("E(sum(p[k](x)*p[k](x2) for k in range(K)))", True),
        ("sum(E(p[k](x)*p[k](x2)) for k in range(K))", True),
        ("E(abs(f(x) - E(f(x))))", True),
        ("E(ind(h(x) == h(x2) or implies(f(x) > 0, iff(f(x) > 1, f(x2) > 1))))", True),
        ("E((f(x) + f(x2))**0)", True),
        ("E(ind(h(x) == f(x2)))", False),
        ("E(near(x, x2))", False),
        ("E(ind(pair(x, x2) == h(x)))", False),
        ("E(p[pair(x, x2)])", False),
        ("ind(all(E(t*f(x)) > 0 for t in reals))", False),
        ("ind(all(t*E(f(x)) > 0 for t in reals))", True),
        ("ind(all(E(f(x)*f(y) for x in instances) > 0 for y in instances))", False),
        ("E(ind(f(x) == f(x2)))", False),
        ("E(f(x)*abs(f(x) - f(x2)))", False),
        ("E(1/(f(x) + f(x2)))", False),
        ("E(abs(f(x) - f(x2))/f(x))", False),
        ("E(abs(f(x) - f(x2))**2)", False),
        ("E((f(x) + f(x2))**(1/2))", False),
        ("E((f(x) + f(x2))**(-1))", False),
        ("E(f(x)**f(x2))", False),
        ("E(max(p[k](x)*p[k](x2) for k in range(K)))", False),
        ("E(sum(abs(p[k](x) - p[k](x2)) for k in range(K)))", False),
        ("max(E(abs(p[k](x) - p[k](x2))) for k in range(K))", False),
        ("E(f(x)*E(abs(f(x) - f(x2))))", False),
        ("E(abs(f(x) - f(y)) for x in instances)", False),
    ],
)
def test_when_a_finite_distribution_is_enough(average, is_enough):
    assert finite_is_enough([term("0 == 0"), term(f"{average} > 0")]) == is_enough


def picked(of, chosen="k", show=f"{TOP} <= 1"):
    moves = {"name": "h", "pick": chosen, "of": of}, placed("given 1", "u", j=chosen)
    identity = {
        "facts": [f"{of} - 1 > 0", f"p[{chosen}] - {of} == 0", f"1 - p[{chosen}] >= 0"],
        "sum": [{"weight": "1", "facts": [i]} for i in range(3)],
    }
    cases = {"identity": "1"}
    for fact, name in zip(identity["facts"], ("goal", "h", "u"), strict=True):
        cases = {"split": fact, "true": cases, "false": against(name)}
    return second(
        proof(show, goal("show", cases, *moves), given=["p[j] <= 1"], identities={"1": identity})
    )


def test_a_maximum_is_attained():
    assert recheck(picked(TOP)).verdict == "proved"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (picked(SUM, show=f"{SUM} <= 1"), "only a maximum or a minimum"),
        (picked("p[j]"), "maximum or minimum"),
        (picked(TOP, show=f"{TOP} <= 1 or p[k] > 0"), "not fresh"),
        (picked("max(T[j, k] for k in range(K))", chosen="j"), "not fresh"),
        (picked(TOP, chosen="i"), "another count"),
    ],
)
def test_a_forged_choose(content, message):
    assert_rejected(content, message)


@pytest.mark.parametrize("chosen", [Unknown("h", instance("x"), count=K), Number(0)])
def test_only_a_name_is_picked_or_summed_over(chosen):
    with pytest.raises(Rejected, match="not a name"):
        choose(term(TOP), chosen, [])
    with pytest.raises(Rejected, match="not a name"):
        lift([term(SUM)], ">", ((chosen,),))


@pytest.mark.parametrize(
    ("given", "show", "classes"),
    [
        ("p[j] > 0", "p[i] > 0", {"j": "i"}),
        ("p[j] > 0", "p[0] > 0", {"j": "0"}),
        ("p[n] > 0", "p[3] > 0", {"n": "3"}),
        ("p[n] > 0", "p[0] > 0", {"n": "-1"}),
        ("p[j] > 0", "p[j] > 0", {"j": "c"}),
    ],
)
def test_a_hypothesis_is_used_only_at_its_own_classes(given, show, classes):
    shown = goal("show", clash(show), placed("given 1", **classes))
    assert_rejected(second(proof(show, shown, given=[given])), "another count")


@pytest.mark.parametrize(("old", "new"), [("j", "k"), ("j", "h(x)"), ("n", "2")])
def test_a_hypothesis_holds_at_any_of_its_classes(old, new):
    shown = goal("show", clash(f"p[{new}] > 0"), placed("given 1", **{old: new}))
    assert (
        recheck(second(proof(f"p[{new}] > 0", shown, given=[f"p[{old}] > 0"]))).verdict == "proved"
    )


AXIOMS = {
    ("count", "K"): "K >= 1",
    ("range", "h(x)"): "h(x) >= 0 and h(x) + 1 <= K",
    ("whole", "j", "k"): "j == k or j + 1 <= k or k + 1 <= j",
    ("whole", "K", "2"): "K == 2 or K + 1 <= 2 or 2 + 1 <= K",
    ("congruence", "p[j]*p[k]", "p[h(x)]*p[k]", "j", "h(x)"): (
        "implies(j == h(x), p[j]*p[k] == p[h(x)]*p[k])"
    ),
    ("congruence", "p[j]*p[k]", "p[k]*p[h(x)]", "j", "k", "k", "h(x)"): (
        "implies(j == k == h(x), p[j]*p[k] == p[k]*p[h(x)])"
    ),
    ("rearrange", "sum(2 for k in range(K))", "2*K"): "sum(2 for k in range(K)) == 2*K",
}


def stated(name, *arguments):
    return any_axiom(name, list(map(term, arguments)), [K], finite_is_enough=True)


@pytest.mark.parametrize("arguments", AXIOMS)
def test_an_axiom_says_what_certificates_rely_on_and_holds(arguments):
    assert text(stated(*arguments)) == AXIOMS[arguments]
    for count in (1, 2, 3):
        for *entries, given in product(*[(-1, 0, 2)] * count, range(count)):
            constants = {"K": count} | {f"p[{k}]": Fraction(each) for k, each in enumerate(entries)}
            at = Point(constants, [1], [{"h": given}], {"j": "K", "k": "K"})
            assert at.outcomes(AXIOMS[arguments]) == {True}


@pytest.mark.parametrize(
    "arguments",
    [
        ("count", "c"),
        ("range", "c"),
        ("range", "2"),
        ("range", SUM),
        ("whole", "c", "1"),
        ("whole", "K", "1/2"),
        ("whole", "j", "p[j]"),
        ("congruence", "p[j]", "q[k]", "j", "k"),
        ("congruence", "f(x)", "f(y)", "j", "k"),
        ("congruence", "a", "b", "j", "k"),
        ("congruence", "p[j]", "c", "j", "k"),
        ("congruence", "p[j]", "p[j, k]", "j", "k"),
        ("congruence", "p[j] + 1", "p[k] - 1", "j", "k"),
        (
            "congruence",
            "sum(T[k, j] for k in range(K))",
            "sum(T[j, k] for k in range(K))",
            "j",
            "k",
        ),
        ("congruence", SUM, TOP, "j", "k"),
        ("congruence", "h(x)", "f(x)", "j", "k"),
        ("rearrange", "sum(T[k, j] for k in range(K))", "sum(T[j, k] for k in range(K))"),
        ("rearrange", "E(f(x)*g(x))", "E(f(x))*E(g(x))"),
        ("rearrange", "a/a", "1"),
    ],
)
def test_an_axiom_refuses_other_arguments(arguments):
    with pytest.raises(Rejected):
        stated(*arguments)


def test_an_axiom_is_not_about_a_piece_of_a_binder():
    with pytest.raises(Rejected, match="piece of a binder"):
        any_axiom("rearrange", [term(SUM).body, ZERO], [K])


def test_a_constant_is_not_passed_off_as_a_count():
    assert recheck(by_axiom("K >= 1", "count", "K", given=["p[j] > 0"])).verdict == "proved"
    assert_rejected(by_axiom("K >= 1", "count", "K"), "not an axiom")
    assert_rejected(by_axiom("d >= 1", "range", "i"), "a count is not one of the claim's")
    show = "sum(1 for k in range(d)) > 0"
    move = by_terms("1", ">", ["i"], block(against("h")))
    assert recheck(second(proof(show, goal("show", clash(show), move)))).verdict == "proved"
    assert_rejected(second(proof("d > 0", goal("show", clash("d > 0"), move))), "a count is not")


def test_averages_are_rearranged_only_where_a_finite_distribution_is_enough():
    sides = "E(f(x) + g(x))", "E(f(x)) + E(g(x))"
    assert recheck(by_axiom(" == ".join(sides), "rearrange", *sides)).verdict == "proved"
    assert_rejected(by_axiom(" == ".join(sides), "rearrange", *sides, given=[TIES]), "normal forms")


def test_only_fixed_counts_are_written_out():
    def written_out(count):
        show = f"sum(ind(k == k) for k in range({count})) == 3"
        return second(proof(show, goal("show", against("goal"))), written_out=True)

    assert recheck(written_out(3)).verdict == "proved"
    assert_rejected(written_out(4), "does not contradict")
    assert_rejected(written_out("K"), "not fixed")


def refuting(count, chosen=0, given="0", show="p[j] > 0 or p[h(x)] > 0"):
    constants = {"K": count, "p[0]": "0", "p[1]": "0", "p[2]": "0", "p[-1]": "0", "p[1/2]": "0"}
    atoms = [("1", {"h": given})]
    return second(witness("refuted", show, constants, atoms, at={"j": chosen, "x": 0}))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (refuting("3/2"), "not a whole number"),
        (refuting("0"), "not a whole number"),
        (refuting("2", chosen=2), "out of its range"),
        (refuting("2", chosen=-1), "out of its range"),
        (refuting("2", given="2"), "out of its range"),
        (refuting("2", given="1/2"), "out of its range"),
        (refuting("2", given="2", show="p[j] > 0 and p[h(x)] > 0"), "out of its range"),
        (refuting("2", chosen=2, show="0 > 0 and p[j] > 0"), "out of its range"),
        (refuting("1/2", show="K >= 1 and sum(1 for k in range(K)) > 0"), "not a whole number"),
    ],
)
def test_a_witness_keeps_its_counts_and_classes_in_range(content, message):
    assert recheck(refuting("2", chosen=1, given="1")).verdict == "refuted"
    assert_rejected(content, message)


@pytest.mark.parametrize(
    ("extreme", "at", "expected"),
    [(TOP, "j", ">= p[j]"), ("min(p[k] for k in range(K))", "h(x)", "<= p[h(x)]")],
)
def test_an_extreme_bounds_each_term(extreme, at, expected):
    assert instantiate(term(extreme), term(at)) == term(f"{extreme} {expected}")
    assert recheck(by_axiom(f"{extreme} {expected}", "extreme", extreme, at)).verdict == "proved"


@pytest.mark.parametrize(("extreme", "at"), [(SUM, "j"), (TOP, "i"), (TOP, "0"), (TOP, SUM)])
def test_nothing_else_does(extreme, at):
    with pytest.raises(Rejected):
        instantiate(term(extreme), term(at))


def test_a_minimum_is_attained():
    least = "min(p[k] for k in range(K))"
    assert choose(term(least), term("j"), []) == term(f"{least} == p[j]")


def test_a_bound_class_cannot_be_put_in():
    (bound,) = term(SUM).body.subscripts
    with pytest.raises(Rejected):
        body_at(term(SUM), bound)
    with pytest.raises(Rejected):
        substitute(term("p[j]"), {term("j"): bound})


def test_a_sum_is_defined_only_if_each_term_is():
    nested = term("sum(sum(1/T[j, k] for k in range(K)) for j in range(K))")
    assert text(defined(nested)) == "T[k1_K, k2_K] != 0"


def test_a_name_has_one_role():
    for show in ("x > 0 or p[j](x) > 0", "p[j] > p[j](x)", "p[j, k] > p[j](x)", "K(x) > p[j]"):
        assert_rejected(second(proof(show)), "two meanings")


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("E(f(x) for x in range(K))", "over each class"),
        ("sum(f(x) for x in instances)", "cannot be taken of"),
        ("sum(p[k] for k in range(K) if k > 0)", "not over a range"),
        ("exists(f(x) for x in instances)", "takes an average"),
        ("exists(exp(a))", "outside the claim"),
        ("p[0](1)", "not an instance"),
        ("abs(c)", "cannot be an unknown function"),
        ("E(c)", "cannot be an unknown function"),
    ],
)
def test_a_formula_that_is_no_part_of_the_format(written, message):
    with pytest.raises(Rejected, match=message):
        read(written, None, {"abs": K, "E": K})


def test_a_written_out_proof_speaks_of_entries_as_constants():
    shown = goal("show", clash("p[0] > 0"), use("given 1"))
    content = proof("p[0] > 0", shown, given=["all(p[k] > 0 for k in range(2))"])
    assert recheck(second(content, written_out=True)).verdict == "proved"


def test_a_fixed_count_needs_no_place_in_the_claim():
    show = "0 <= 0"
    moves = [{"name": "h", "axiom": "range", "of": ["n"]}]
    assert recheck(second(proof(show, goal("show", against("goal"), *moves)))).verdict == "proved"
