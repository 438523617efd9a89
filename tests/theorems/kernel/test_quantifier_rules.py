"""Each side condition of the rules about quantifiers, with a forged certificate that breaks it."""

import pytest

from tests.theorems.kernel.writing import assert_rejected, summand
from tests.theorems.kernel.writing_4 import by_logic, certificate, choose, general, instantiate, use
from theorems import recheck
from theorems.kernel.names import names_in
from theorems.kernel.quantifier_rules import convexity
from theorems.kernel.terms import Variable

ALL_NUMBERS, ANY_NUMBER = "all(phi(t) > 0 for t in reals)", "any(phi(t) > 0 for t in reals)"
ALL_INSTANCES = "all(f(x) > 0 for x in instances)"
ANY_INSTANCE = "any(f(x) > 0 for x in instances)"
ALL_CLASSES, ANY_CLASS = "all(p[k] > 0 for k in range(K))", "any(p[k] > 0 for k in range(K))"
CLASSES = {"j": "K", "i": "K", "n": "d"}
KINDS = [
    (ALL_NUMBERS, ANY_NUMBER, "phi(a) > 0", "a", "w"),
    (ALL_INSTANCES, ANY_INSTANCE, "f(z) > 0", "z", "w"),
    (ALL_CLASSES, ANY_CLASS, "p[j] > 0", "j", "i"),
]


def from_hypothesis(given, show, *moves):
    return certificate(show, use("given 1"), *moves, given=[given], classes=CLASSES)


def is_accepted(content):
    return recheck(content).verdict == "proved"


@pytest.mark.parametrize(("every", "some", "here", "place", "_"), KINDS)
def test_a_value_is_put_in_one_way_only(every, some, here, place, _):
    assert is_accepted(from_hypothesis(every, here, instantiate(every, place)))
    assert_rejected(from_hypothesis(some, here, instantiate(some, place)), "no contradiction")
    assert is_accepted(
        certificate(f"implies({here}, {some})", instantiate(some, place), classes=CLASSES)
    )
    forged = certificate(f"implies({here}, {every})", instantiate(every, place), classes=CLASSES)
    assert_rejected(forged, "no contradiction")


@pytest.mark.parametrize(("every", "some", "here", "place", "new"), KINDS)
def test_what_exists_gets_a_new_name(every, some, here, place, new):
    honest = from_hypothesis(
        every, some, choose(some, new), instantiate(some, new, "j"), instantiate(every, new, "k")
    )
    assert is_accepted(honest)
    assert is_accepted(from_hypothesis(some, some, choose(every, new)))
    assert_rejected(from_hypothesis(some, here, choose(some, place)), "not fresh")


def test_the_name_is_new_to_a_hypothesis_that_is_used_later():
    given = [ANY_NUMBER, "phi(a) <= 0"]
    moves = use("given 1"), choose(ANY_NUMBER, "a"), use("given 2")
    assert_rejected(certificate("b > 0", *moves, given=given), "not fresh")


def test_the_name_is_new_to_the_statement_itself():
    """Otherwise a number above w would be w."""
    for statement in ("any(t > w for t in reals)", "any(f(x) > f(w) for x in instances)"):
        assert_rejected(certificate("exp(a) > 0", choose(statement, "w")), "not fresh")


def test_the_name_is_new_to_a_general_statement():
    moves = choose(ANY_NUMBER, "w", "first"), general(1, "exp(w) > 0"), use("given 1", "first")
    forged = certificate(
        "exp(a) > 0", *moves, choose("any(t < 0 for t in reals)", "w"), given=[ANY_NUMBER]
    )
    assert_rejected(forged, "not fresh")


@pytest.mark.parametrize(
    ("move", "message"),
    [
        (instantiate(ALL_NUMBERS, "j"), "does not range over"),
        (instantiate(ALL_NUMBERS, "a > 0"), "does not range over"),
        (instantiate(ALL_CLASSES, "a"), "another count"),
        (instantiate(ALL_CLASSES, "n"), "another count"),
        (instantiate("a > 0", "a"), "no quantified statement"),
        (choose(ANY_NUMBER, "0"), "not a name"),
        (choose(ANY_NUMBER, "K"), "not fresh"),
        (choose("any(q[k] > 0 for k in range(d))", "n"), "not one of the claim's"),
        (
            instantiate("all(sum(1 for k in range(t)) > 0 for t in reals)", "1"),
            "a count is quantified",
        ),
    ],
)
def test_a_quantifier_ranges_over_one_sort(move, message):
    assert_rejected(from_hypothesis(ALL_CLASSES, "exp(a) > 0", move), message)


def test_a_variable_exponent_stays_one():
    """At a negative base it has no value, and inside a proof it is an exp, and so positive."""
    statement = "all(a**t > 0 for t in reals)"
    forged = certificate(f"implies({statement}, a**3 > 0)", instantiate(statement, "3"))
    assert_rejected(forged, "no contradiction")


def test_a_general_statement_is_used_at_any_instance():
    moves = (
        general(1, "f(u) > 0", use("given 1"), instantiate(ALL_INSTANCES, "u")),
        use("general 1", u="z"),
    )
    assert is_accepted(certificate("f(z) > 0", *moves, given=[ALL_INSTANCES]))


@pytest.mark.parametrize(
    ("here", "there", "at"),
    [
        ("f(z) > 0", "f(x) > 0", {"at": {"z": "x"}}),
        ("p[j] > 0", "p[i] > 0", {"classes": {"j": "i"}}),
    ],
)
def test_what_is_supposed_of_one_place_is_not_made_general(here, there, at):
    moves = general(1, here, also=["goal"]), use("general 1") | at
    assert_rejected(certificate(f"implies({here}, {there})", *moves, classes=CLASSES), "not fresh")


def test_a_general_statement_needs_a_proof():
    assert_rejected(certificate("a > 0", general(1, "a > 0"), use("general 1")), "no contradiction")


def test_a_general_statement_does_not_outlive_its_block():
    """Inside, it rests on a supposition."""
    inner = by_logic(general(1, "a > 0", also=["h"]), also=["h"])
    have = {"name": "h", "have": "not (a > 0 and exp(a) < 0)", "proof": inner}
    assert_rejected(certificate("a > 0", have, use("general 1")), "cannot be used here")


def axiom(name, *of):
    return {"name": "h", "axiom": name, "of": of}


def test_equal_arguments_give_equal_values():
    same = axiom("equal arguments", "phi(a)", "phi(b)")
    assert is_accepted(certificate("implies(a == b, phi(a) == phi(b))", same))
    assert_rejected(certificate("phi(a) == phi(b)", same), "no contradiction")
    assert_rejected(certificate("implies(phi(a) == phi(b), a == b)", same), "no contradiction")
    pair = axiom("equal arguments", "psi(a, c)", "psi(b, e)")
    assert_rejected(
        certificate("implies(a == b, psi(a, c) == psi(b, e))", pair), "no contradiction"
    )


@pytest.mark.parametrize("other", ["psi(a)", "phi(a, a)"])
def test_the_values_are_of_one_function(other):
    forged = certificate("exp(a) > 0", axiom("equal arguments", "phi(a)", other))
    assert_rejected(forged, "differ in more than the pairs")


def test_only_an_indicator_is_zero_or_one():
    truth = f"ind({ALL_NUMBERS})"
    assert is_accepted(certificate(f"{truth} == 0 or {truth} == 1", axiom("indicator", truth)))
    for value in "01":
        assert_rejected(
            certificate(f"{truth} == {value}", axiom("indicator", truth)), "no contradiction"
        )
    assert_rejected(certificate("a == 0 or a == 1", axiom("indicator", "a")), "not an axiom")


def convex(op="<=", limits=""):
    guard = "0 <= t and t <= 1" + "".join(f" and {end} {limits}" for end in "uv" if limits)
    body = f"implies({guard}, phi(t*u + (1 - t)*v) {op} t*phi(u) + (1 - t)*phi(v))"
    return f"all(all(all({body} for t in reals) for v in reals) for u in reals)"


def lines(op=">=", guard=""):
    body = f"phi(v) {op} phi(u) + g(u)*(v - u)"
    body = f"implies({guard}, {body})" if guard else body
    return f"all(all({body} for v in reals) for u in reals)"


def supported(given, conclusion, **changes):
    """A true claim, whose proof shows on the way that the conclusion follows."""
    move = {
        "name": "s",
        "support": "phi(w)",
        "point": "w",
        "slope": "g",
        "convex": True,
        "limits": [],
    }
    have = {"name": "h", "have": conclusion, "proof": by_logic(also=["h", "s", "given 1"])}
    return certificate("exp(a) > 0", use("given 1"), move | changes, have, given=[given])


def test_a_convex_function_has_lines_below_it_and_a_concave_one_above():
    assert is_accepted(supported(convex(), lines()))
    assert is_accepted(supported(convex(">="), lines("<="), convex=False))
    assert_rejected(supported(convex(">="), lines()), "no contradiction")
    assert_rejected(supported(convex(), lines("<="), convex=False), "no contradiction")
    assert_rejected(supported(ALL_NUMBERS, lines()), "no contradiction")


@pytest.mark.parametrize(("op", "strict"), [(">=", ">"), ("<=", "<"), (">", ">"), ("<", "<")])
def test_on_an_interval_the_lines_are_at_inner_points_alone(op, strict):
    """-sqrt has none at 0."""
    given, limits = convex(limits=f"{op} 0"), [f"w {op} 0"]
    assert is_accepted(supported(given, lines(guard=f"u {strict} 0 and v {op} 0"), limits=limits))
    assert_rejected(
        supported(given, lines(guard=f"u {strict}= 0 and v {op} 0"), limits=limits),
        "no contradiction",
    )
    assert_rejected(supported(given, lines()), "no contradiction")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"slope": "phi"}, "slopes is not fresh"),
        ({"slope": "a"}, "slopes is not fresh"),
        ({"support": "psi(w)", "slope": "psi"}, "slopes is not fresh"),
        ({"limits": ["w > psi(0)"], "slope": "psi"}, "slopes is not fresh"),
        ({"limits": ["w != 0"]}, "no bound"),
        ({"limits": ["w*w > 1"]}, "no bound"),
        ({"limits": ["w < w*w"]}, "no bound"),
        ({"support": "sum(1 for k in range(w))"}, "not a number"),
    ],
)
def test_the_slopes_are_new_and_the_limits_make_an_interval(changes, message):
    assert_rejected(supported(convex(), "exp(a) > 0", **changes), message)


def lifted(average, hypothesis, *more):
    """That this average is not negative."""
    proof = by_logic(*(use(f"given {i + 2}") for i in range(len(more))), also=["h"])
    move = {"name": "h", "lift": [[summand("1", (average, "y"))]], "strict": False, "proof": proof}
    return certificate("exp(a) > 0", move, given=[hypothesis, *more])


PARETO = "all(implies(t >= 1, E(ind(f(x) >= t)) >= t) for t in reals)"
MOMENTS = "all(implies(t > 0, E(exp(t*f(x))) <= 2) for t in reals)"


def test_an_average_that_depends_on_a_number_ends_the_freedom_to_name_others():
    """A Pareto law meets such a hypothesis, and has no second moment."""
    assert is_accepted(lifted("E(f(x)**2)", "all(E(f(x)) >= t or t > 0 for t in reals)"))
    assert_rejected(lifted("E(f(x)**2)", PARETO), "not known to exist")
    termwise = {
        "name": "h",
        "termwise": "f(y)**2",
        "over": ["y"],
        "is": ">=",
        "proof": by_logic(also=["h"]),
    }
    assert_rejected(certificate("exp(a) > 0", termwise, given=[PARETO]), "not known to exist")


def test_a_bounded_average_always_exists():
    assert is_accepted(lifted("E(0*ind(f(x) > b))", PARETO))
    for average in (
        "E(0*f(x))",
        "E(f(x)*0 if f(x) > 0 else 0)",
        "E(0*ind(any(phi(t) > f(x) for t in reals)))",
    ):
        assert_rejected(lifted(average, PARETO), "not known to exist")


def test_such_an_average_exists_where_the_claim_reaches_it():
    assert is_accepted(lifted("E(exp(b*f(x)))", MOMENTS, "b > 0"))
    assert is_accepted(lifted("E(exp(2*f(x)))", MOMENTS))
    assert is_accepted(lifted("E(exp(b*f(x)))", "all(E(exp(t*f(x))) <= 2 for t in reals)"))
    assert_rejected(lifted("E(exp(b*f(x)))", MOMENTS), "no contradiction")
    assert_rejected(lifted("E(exp(-2*f(x)))", MOMENTS), "no contradiction")
    assert_rejected(lifted("E(exp(2*g(x)))", MOMENTS), "not known to exist")


@pytest.mark.parametrize(
    "hypothesis",
    [
        "all(all(implies(u > 0, E(exp(t*f(x))) <= 2) for u in reals) for t in reals)",
        "all(implies(exp(f(z)) > 0, E(exp(t*f(x))) <= 2) for t in reals)",
    ],
)
def test_a_guard_on_another_variable_shows_nothing(hypothesis):
    assert_rejected(lifted("E(exp(2*f(x)))", hypothesis), "not known to exist")


def test_a_number_stands_for_one_value_throughout_the_average():
    hypothesis = "all(E(exp(t*f(x) - t*g(x))) <= 2 for t in reals)"
    assert_rejected(lifted("E(exp(2*f(x) - 3*g(x)))", hypothesis), "not known to exist")


@pytest.mark.parametrize("quantifier", ["all", "any"])
def test_a_quantifier_needs_its_body_defined_at_every_value(quantifier):
    for statement in (
        f"{quantifier}(1/t != 0 for t in reals)",
        f"{quantifier}(1/f(x) != 0 for x in instances)",
    ):
        assert_rejected(
            certificate("exp(a) > 0", given=[statement]), "nothing shows 'given 1 is defined'"
        )
    assert_rejected(certificate("exp(a) > 0", given=["phi(1/a) > 0"]), "nothing shows")


@pytest.mark.parametrize(
    "given",
    [
        "all(f(t) > t for t in reals)",
        "all(x > 0 for x in instances)",
        "phi(a) > phi",
        "phi(a) > phi(a, a)",
    ],
)
def test_a_name_in_the_claim_has_one_meaning(given):
    assert_rejected(certificate("exp(a) > 0", given=[given]), "two meanings")


def test_the_variables_of_convexity_capture_no_name():
    point = Variable("p")
    names = [letter * length for letter in "abtv" for length in (1, 2, 3)]
    function = point
    for name in names:
        function = function * Variable(name)
    for name in names:
        alone = convexity(point * Variable(name), point, True)
        assert names_in([alone]) == {name}
    assert names_in([convexity(function, point, True)]) == set(names)
