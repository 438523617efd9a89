"""What a claim assumes of its averages, and each side condition of the rules that conclude more."""

import json

import pytest

from tests.theorems.kernel.writing import assert_rejected
from tests.theorems.kernel.writing_4 import by_logic, instantiate, use
from tests.theorems.kernel.writing_5 import TABLES, TIES, axiom, certificate, claim, have, lifting
from theorems import recheck
from theorems.kernel import formulas
from theorems.kernel.certificate import tables_in
from theorems.kernel.check import Checker, any_axiom
from theorems.kernel.existence import assumed_by
from theorems.kernel.proof import Conjecture
from theorems.kernel.rejection import Rejected
from theorems.kernel.terms import TRUE, Apply

TRIVIAL = "exp(a) > 0"
EVERY = "for x in instances"


def term(text):
    return formulas.read(text, None, *tables_in(TABLES))


def is_accepted(content):
    return recheck(content).verdict == "proved"


@pytest.mark.parametrize(
    ("statement", "assumed"),
    [
        ("f(x) > a", []),
        ("E(f(x)) > E(f(y))", ["exists(E(f(x)))"]),
        ("E(a for x in instances) > 0", []),
        (
            f"E(near(y, x) {EVERY} for y in instances for z in instances) > 0",
            ["exists(E(near(y, x)))"],
        ),
        (
            "E(f(x)) > 0 and E(g(x)) > 0",
            ["exists(E(f(x)))", "implies(E(f(x)) > 0, exists(E(g(x))))"],
        ),
        ("a > 0 or E(f(x)) > 0", ["implies(not a > 0, exists(E(f(x))))"]),
        ("iff(a > 0, E(f(x)) > 0)", ["exists(E(f(x)))"]),
        ("phi(a) < s(E(f(x)), y)", ["exists(E(f(x)))"]),
        (
            "(E(f(x)) if a > 0 else E(g(x))) > 0",
            ["implies(a > 0, exists(E(f(x))))", "implies(not a > 0, exists(E(g(x))))"],
        ),
        ("E(p[k](x)) > 0", ["all(exists(E(p[k](x))) for k in range(K))"]),
        ("sum(E(f(x))*p[k] for k in range(K)) > 0", ["exists(E(f(x)))"]),
        (
            "any(t > 0 and E(t*f(x)) > 0 for t in reals)",
            ["all(implies(t > 0, exists(E(t*f(x)))) for t in reals)"],
        ),
        (
            f"E(E(near(x, y) for y in instances) {EVERY}) > 0",
            [
                f"exists(E(E(near(x, y) for y in instances) {EVERY}))",
                f"all(exists(E(near(x, y) for y in instances)) {EVERY})",
            ],
        ),
    ],
)
def test_each_average_is_assumed_to_exist_where_it_is_reached(statement, assumed):
    assert assumed_by([term(statement)]) == list(map(term, assumed))


def squares(*moves, given=(), show=TRIVIAL, **more):
    """On the way, the proof lifts with E(f(x)**2)."""
    lift = lifting("E(f(x)**2)", ">=", ["y"])
    return certificate(show, *moves, lift, given=[TIES, *given], **more)


def test_a_lifting_needs_its_averages_to_exist():
    assert is_accepted(squares(show="E(f(x)**2) >= 0"))
    assert_rejected(squares(), "not known to exist")
    assert_rejected(squares(given=["E(f(x)) > 0"]), "not known to exist")


def test_recheck_says_what_is_assumed():
    found = recheck(squares(given=["E(f(x)**2) > 0"]))
    assert found.assumes == ("exists(E(ind(f(x) == f(x2))))", "exists(E(f(x)**2))")


def test_a_step_assumes_nothing():
    content = json.loads(squares(steps=["E(f(x)**2) >= 0"]))
    content["proof"] = [content["proof"][0] | {"goal": "step 1"}]
    assert_rejected(json.dumps(content), "not known to exist")


def test_a_step_does_not_end_the_freedom_of_a_finite_distribution():
    steps = ["E(ind(f(x) == f(x2)))**2 >= 0"]
    content = claim(TRIVIAL, lifting("E(f(x)**2)", ">=", ["y"]), steps=steps)
    content["proof"].append({"goal": "step 1", **by_logic(also=["goal"])})
    assert is_accepted(json.dumps(content | {"lemmas": []}))


def test_a_guarded_average_exists_only_under_its_guard():
    guarded = "implies(b > 0, E(f(x)**2) > 0)"
    shown = have("exists(E(f(x)**2))", use("existence 2"), use("given 3"))
    assert is_accepted(squares(shown, given=[guarded, "b > 0"]))
    assert_rejected(squares(shown, given=[guarded, "b >= 0"]), "no contradiction")
    assert_rejected(squares(given=[guarded, "b > 0"]), "not known to exist")
    assert_rejected(squares(use("existence 3"), given=[guarded]), "cannot be used")


def test_a_family_gives_each_of_its_members():
    family = "all(exists(E(t*f(x)**2)) for t in reals)"
    member = have("exists(E(1*f(x)**2))", use("existence 2"), instantiate(family, "1"))
    moves = member, lifting("E(1*f(x)**2)", ">=", ["y"])
    given = [TIES, "all(E(t*f(x)**2) > 0 for t in reals)"]
    assert is_accepted(certificate(TRIVIAL, *moves, given=given))


def test_a_claim_does_not_itself_say_that_an_average_exists():
    """On finite distributions that is always true."""
    assert_rejected(certificate("exists(E(f(x)))"), "says itself")
    assert_rejected(certificate(TRIVIAL, given=["not exists(E(f(x)))"]), "says itself")


def test_what_is_mentioned_brings_no_count():
    with pytest.raises(Rejected, match="not one of the claim's"):
        Checker(Conjecture((), (), TRUE, mentioned=(term("E(p[k](x))"),)))


def premises(name, *of):
    statement = any_axiom(name, list(map(term, of)))
    assert statement.op == "implies" and statement.operands[1] == term(of[0])
    return statement.operands[0]


def all_of(*texts):
    return Apply("and", *map(term, texts))


@pytest.mark.parametrize(
    ("integrand", "parts"),
    [
        ("ind(f(x) > 0)*(a - sigmoid(f(x))) + sign(g(x))**2/a", []),
        ("max(abs(ind(f(x) > 0)), -ind(f(x) > a)) if g(x) > 0 else exp(a)", []),
        ("h(x)*h(x2) + 1", []),
        ("ind(f(x) > 0)**0", []),
        ("ind(f(x) > 0 and any(phi(t) > 0 for t in reals))", []),
        ("ind(all(p[k](x) > 0 for k in range(K)))", []),
        ("f(x) - g(x2)", ["f(x)", "g(x)"]),
        ("f(x) + a", ["f(x)"]),
        ("-f(x)", ["f(x)"]),
        ("abs(f(x))", ["f(x)"]),
        ("min(f(x), g(x))", ["f(x)", "g(x)"]),
        ("f(x) if f(x)**2 > 1 else g(x)", ["f(x)", "g(x)"]),
        ("a*f(x)", ["f(x)"]),
        ("f(x)*sigmoid(g(x))", ["f(x)"]),
        ("f(x)/a", ["f(x)"]),
        ("f(x)*g(x2)", ["f(x)", "g(x)"]),
        # Of these, the rule says only that they exist if they do.
        *[
            (each, [each])
            for each in [
                *["f(x)*g(x)", "f(x)*near(x, x2)", "a/f(x)", "ind(f(x) > 0)/g(x)", "f(x)**2"],
                *["sigmoid(f(x))**(-1)", "sigmoid(f(x))**(1/2)", "sigmoid(f(x))**a"],
                *["exp(f(x))", "log(sigmoid(f(x)))", "phi(sigmoid(f(x)))"],
            ]
        ],
    ],
)
def test_an_average_exists_if_those_of_its_parts_do(integrand, parts):
    expected = all_of(*(f"exists(E({each}))" for each in parts))
    assert premises("exists", f"exists(E({integrand}))") == expected


def test_a_free_instance_is_a_constant_and_a_sum_is_taken_term_by_term():
    assert premises("exists", f"exists(E(f(y)*g(x) {EVERY}))") == all_of("exists(E(g(x)))")
    assert premises("exists", "exists(E(sum(p[k](x)*q[j] for k in range(K))))") == all_of(
        "all(exists(E(p[k](x)*q[j])) for k in range(K))"
    )


def test_a_part_that_is_bounded_counts_as_such():
    bounded = premises("exists", "exists(E(f(x)**2*g(x)))", "E(f(x))", f"E(a {EVERY})")
    assert bounded == all_of(f"all(-a <= f(x) <= a {EVERY})", "exists(E(g(x)))")


def test_an_integrand_that_is_dominated_has_an_average():
    assert premises("dominated", "exists(E(f(x)))", "E(1 + g(x))") == all_of(
        "exists(E(1 + g(x)))", f"all(-(1 + g(x)) <= f(x) <= 1 + g(x) {EVERY})"
    )


@pytest.mark.parametrize(
    ("move", "message"),
    [
        (axiom("exists"), "not an axiom"),
        (axiom("exists", "E(f(x))"), "not an axiom"),
        (axiom("exists", f"all(f(x) > 0 {EVERY})"), "not an axiom"),
        (axiom("exists", "exists(E(f(x)))", "E(f(x))"), "not an axiom"),
        (axiom("exists", "exists(E(f(x)))", "E(f(x))", "E(abs(f(x)))"), "depends on the instance"),
        (axiom("exists", "exists(E(f(x)))", "E(f(x))", "1"), "not given as an average"),
        (axiom("dominated", "exists(E(f(x)))"), "not an axiom"),
        (axiom("dominated", "exists(E(f(x)))", "E(f(x))", f"E(1 {EVERY})"), "not an axiom"),
        (axiom("dominated", "exists(E(f(x)))", "E(near(x, y))"), "wrong number of instances"),
        (axiom("exists", "exists(E(ind(any(s(t, x) > 0 for t in reals))))"), "a quantifier"),
        (
            axiom(
                "exists",
                "exists(E(sum(ind(all(loss(k, t) > f(x) for t in reals)) for k in range(K))))",
            ),
            "a quantifier",
        ),
        (
            axiom(
                "dominated",
                f"exists(E(ind(all(near(x, y) > 0 for y in instances)) {EVERY}))",
                "E(f(x))",
            ),
            "a quantifier",
        ),
    ],
)
def test_a_forged_use_of_these_rules_is_rejected(move, message):
    assert_rejected(certificate(TRIVIAL, move), message)


def citing(*blocks, replaced="f(x)**2", given=()):
    lemma = claim("exp(p) > 0", given=["E(g(x)) > 0"])
    uses = [{"number": 1, "lemma": 0, "with": [{"replace": "g(x)", "by": replaced, **TABLES}]}]
    content = claim(TRIVIAL, use("lemma 1"), given=[TIES, *given], uses=uses, lemmas=[lemma])
    return json.dumps(content | {"proof": [*blocks, *content["proof"]]})


def test_a_lemma_is_of_use_once_its_averages_are_shown_to_exist():
    def shown(integrand):
        rule = axiom("exists", f"exists(E({integrand}))")
        return {"goal": "lemma 1 is defined", **by_logic(rule, also=["goal"])}

    assert is_accepted(citing(given=["E(f(x)**2) > 0"]))
    assert is_accepted(citing(shown("sigmoid(f(x))"), replaced="sigmoid(f(x))"))
    assert_rejected(citing(replaced="sigmoid(f(x))"), "'lemma 1' cannot be used")
    assert_rejected(citing(shown("f(x)**2")), "no contradiction")


def test_an_average_that_a_replacement_drops_is_still_needed():
    lemma = claim("exp(p) > 0", given=["phi(E(f(x)**2)) > 0"])
    uses = [{"number": 1, "lemma": 0, "with": [{"replace": "phi(t)", "by": "0", **TABLES}]}]
    content = certificate(TRIVIAL, use("lemma 1"), given=[TIES], uses=uses, lemmas=[lemma])
    assert_rejected(content, "cannot be used")


def test_written_out_an_average_exists_at_each_class():
    given = [TIES, "all(E(p[k](x)**2) > 0 for k in range(2))"]

    def at(chosen):
        move = lifting(f"E(p[{chosen}](x)**2)", ">=", ["y"])
        return certificate(TRIVIAL, move, given=given, written_out=True)

    assert is_accepted(at(1))
    assert_rejected(at(2), "not known to exist")
