"""Each side condition of the rules of analysis, with a forged certificate that breaks it."""

import json
from pathlib import Path
from unittest.mock import patch

import pytest

from tests.theorems.kernel.writing import assert_rejected
from theorems import recheck


def certificate(show, *moves, signs, given=()):
    """The conclusion is shown by the rule of signs."""
    claim = {"given": given, "steps": [], "show": show}
    shown = [{"goal": "show", "moves": moves, "signs": ["goal", *signs]}]
    head = {"format": 3, "name": "n", "verdict": "proved", "classes": {}}
    return json.dumps(
        head | {"written_out": False, "claim": claim, "proof": shown, "identities": {}}
    )


def axiom(name, *of, called="h"):
    return {"name": called, "axiom": name, "of": of}


def use(number):
    return {"name": f"given {number}", "use": f"given {number}", "at": {}}


def mean_value(function, start, end, *signs, point="t"):
    proof = {"moves": [], "signs": ["m", *signs]}
    return {
        "name": "m",
        "mean value": function,
        "point": point,
        "from": start,
        "to": end,
        "proof": proof,
    }


def rising(function, slope, *, given=("v > 0",)):
    """That the function of v is above its value at 0, as its slope is positive in between."""
    here, there = (function.replace("t", each) for each in ("v", "0"))
    show = f"{here} - ({there}) > 0"
    rise = f"(v - 0)*({slope})"
    moves = [
        *map(use, range(1, len(given) + 1)),
        mean_value(function, "0", "v", "given 1"),
        axiom("equal terms", show, here, f"{there} + {rise}", called="chord"),
        axiom("same quotient", f"{there} + {rise} - ({there})", rise, called="cancel"),
        axiom(
            "equal terms",
            f"{there} + {rise} - ({there}) > 0",
            *(f"{there} + {rise} - ({there})", rise),
            called="rise",
        ),
    ]
    return certificate(show, *moves, signs=["given 1", "m", "chord", "cancel", "rise"], given=given)


def only(move, given=()):
    """A true claim, so that nothing but the move can be at fault."""
    uses = map(use, range(1, len(given) + 1))
    return certificate("exp(v) > 0", *uses, move, signs=[], given=given)


# From 1 upwards, t is (t - 1) + 1.
POSITIVE = {
    "moves": [
        axiom("same quotient", "t", "t - 1 + 1", called="split"),
        axiom("equal terms", "t > 0", "t", "t - 1 + 1"),
        axiom("same quotient", "2 - 1", "1", called="length"),
        axiom("equal terms", "2 - 1 > 0", "2 - 1", "1", called="upwards"),
    ],
    "signs": ["m", "split", "h", "length", "upwards"],
}


def test_an_honest_mean_value_is_accepted():
    assert recheck(rising("exp(t)", "exp(t)")).show == "exp(v) - (exp(0)) > 0"


def test_the_slope_is_the_kernels_own():
    assert_rejected(rising("exp(-t)", "exp(-t)"), "finds no contradiction")


@pytest.mark.parametrize(
    "function", ["1/t", "t**(-2)", "log(t)", "sqrt(t)", "t**(1/3)", "log(t**2)"]
)
def test_a_pole_or_a_gap_on_the_segment_is_rejected(function):
    assert recheck(only(mean_value(function, "1", "2") | {"proof": POSITIVE})).verdict == "proved"
    assert_rejected(only(mean_value(function, "-1", "2")), "finds no contradiction")


@pytest.mark.parametrize(
    ("function", "is_continuous"), [("sqrt(t)", True), ("log(t)", False), ("1/t", False)]
)
def test_an_end_of_the_segment_needs_continuity_and_no_more(function, is_continuous):
    content = only(mean_value(function, "0", "v", "given 1"), given=["v > 0"])
    if is_continuous:
        assert recheck(content).verdict == "proved"
    else:
        assert_rejected(content, "finds no contradiction")


def test_a_kink_under_a_root_is_rejected():
    """It is continuous everywhere, and has no slope at 0."""
    assert (
        recheck(only(mean_value("sqrt(t**2)", "0", "v", "given 1"), ["v > 0"])).verdict == "proved"
    )
    assert_rejected(only(mean_value("sqrt(t**2)", "-1", "1")), "finds no contradiction")


@pytest.mark.parametrize(
    "function",
    [
        *("ind(t > 0)", "sign(t)", "1 if t >= 0 else 0", "t + ind(t == 0)"),  # Jumps.
        *("abs(t)", "max(t, 0)", "min(t, 1 - t)", "exp(abs(t))"),  # Kinks.
        *("v**t", "t**v"),  # At a base of zero, either.
        *("E(t*f(x))", "sum(t*p[k] for k in range(2))", "max(t*p[k] for k in range(2))"),
    ],
)
def test_a_jump_a_kink_or_a_binder_is_rejected(function):
    assert_rejected(only(mean_value(function, "-1", "1")), "has cases, a sum or an average")


def test_cases_that_do_not_move_are_constants():
    assert recheck(only(mean_value("abs(v)*t + E(f(x))", "-1", "1"))).verdict == "proved"


def test_a_hypothesis_is_not_carried_from_the_end_to_the_inside():
    """v**2 - 2*v rises wherever v > 1, but at 3/2 it is below its value at 0."""
    slope = "2*t**1 + -1*2"
    given = ("v > 0", "2*v**1 + -1*2 > 0")
    content = json.loads(rising("t**2 - 2*t", slope, given=given))
    content["proof"][0]["signs"].append("given 2")
    assert_rejected(json.dumps(content), "finds no contradiction")
    # With the end's own name for the point, the hypothesis would speak of both.
    assert_rejected(json.dumps(content).replace('"point": "t"', '"point": "v"'), "is not fresh")
    # The same proof stands for a function whose slope is positive on the way.
    assert recheck(rising("t**2 + 2*t", "2*t**1 + 2", given=given)).verdict == "proved"


ways_to_name = pytest.mark.parametrize(
    "move",
    [
        lambda name: mean_value("1", "0", "1", point=name),
        lambda name: {"name": "h", "let": name, "be": "1"},
    ],
    ids=["mean value", "let"],
)


@ways_to_name
def test_a_new_number_is_new_to_a_hypothesis_that_is_used_only_later(move):
    assert recheck(certificate("exp(v) > 0", move("t"), signs=[], given=["c > 5"]))
    assert_rejected(certificate("exp(v) > 0", move("c"), signs=[], given=["c > 5"]), "not fresh")


@pytest.mark.parametrize("hidden", ["E(c*f(x)) > 0", "sum(1 for k in range(c)) > 0"])
@ways_to_name
def test_a_new_number_is_new_inside_binders_and_as_a_count(move, hidden):
    assert_rejected(certificate("exp(v) > 0", move("c"), signs=[], given=[hidden]), "not fresh")


@ways_to_name
def test_a_new_number_is_new_to_an_earlier_one(move):
    first = {"name": "first", "let": "t", "be": "5"}
    assert_rejected(certificate("exp(v) > 0", first, move("t"), signs=[]), "not fresh")


@pytest.mark.parametrize("name", ["2", "f(x)", "t + 1"])
@ways_to_name
def test_a_new_number_is_a_plain_name(move, name):
    assert_rejected(only(move(name)), "not a name")


@pytest.mark.parametrize(
    "move",
    [
        {"name": "h", "let": "t", "be": "t + 1"},
        mean_value("t", "0", "t"),
        mean_value("t", "t", "1"),
    ],
)
def test_a_new_number_does_not_speak_of_itself(move):
    assert_rejected(only(move), "not fresh")


@pytest.mark.parametrize(
    "new",
    [{"name": "h", "let": "t", "be": "f(y)"}, mean_value("t", "0", "f(y)")],
    ids=["let", "mean value"],
)
def test_a_number_that_depends_on_an_instance_is_not_averaged_as_a_constant(new):
    total = {"name": "s", "termwise": "exp(f(y) - t)", "over": ["y"], "is": ">"}
    total["proof"] = {"moves": [], "signs": ["s"]}
    assert recheck(certificate("exp(v) > 0", total, signs=[]))
    assert_rejected(certificate("exp(v) > 0", new, total, signs=[]), "not fresh")


@pytest.mark.parametrize(
    ("move", "message"),
    [
        (axiom("same quotient", "a/b + 1", "(a + 1)/b"), "two quotients differ"),
        (axiom("same quotient", "log(a*b)", "log(b*a)"), "two quotients differ"),
        (axiom("same quotient", "a/(b*c)", "a/b*c"), "two quotients differ"),
        (axiom("same quotient", "a/(b/c)", "a/b/c"), "two quotients differ"),
        (axiom("same quotient", "a/b**2", "a*b**2"), "two quotients differ"),
        (axiom("same quotient", "abs(a)", "a"), "a quotient has cases"),
        (axiom("same quotient", "1/abs(a)", "1/a"), "a quotient has cases"),
        (axiom("same quotient", "a**b", "exp(b*log(a))"), "a quotient has cases"),
        (axiom("log of product", "a", "a", "1/2"), "not a whole number"),
        (axiom("log of product", "a", "a", "b"), "not a whole number"),
        (axiom("exp of sum", "a", "a", "b"), "not a whole number"),
        (axiom("exp of sum", "a", "a"), "do not come in pairs"),
        (axiom("equal terms", "a > 0", "a > 0", "b > 0"), "wrong sort"),
        (axiom("log of power", "a", "b"), "not an axiom"),
        (axiom("exp of log", "a", "b"), "not an axiom"),
        (axiom("log value", "0"), "not an axiom"),
        (axiom("log value", "a"), "not an axiom"),
        (axiom("branches", "abs(a)"), "not an axiom"),
        (axiom("box", "exp(a) - 2", "a", "0", "1"), "not positive on its box"),
        (axiom("box", "a**2", "a", "-1", "1"), "not positive on its box"),
        (axiom("box", "(a - 1/3)**2", "a", "0", "1"), "do not show"),
        (axiom("box", "1/a**2", "a", "-1", "2"), "do not show"),
        (axiom("box", "5 - log(a)", "a", "0", "1"), "do not show"),
        (axiom("box", "1 + sqrt(a)", "a", "-1", "1"), "do not show"),
        (axiom("box", "1 + a + b", "a", "0", "1"), "a variable with no range"),
        (axiom("box", "1 - 2*ind(a == 1/3)", "a", "0", "1"), "has cases"),
        (axiom("box", "a", "a", "1", "-1"), "a range is not"),
        (axiom("box", "a", "a", "1", "b"), "a range is not"),
        (axiom("box", "a", "a", "1"), "a range is not"),
    ],
)
@patch("theorems.kernel.boxes.MOST_BOXES", 60)
def test_an_axiom_is_refused_outside_its_conditions(move, message):
    assert_rejected(only(move), message)


@pytest.mark.parametrize(
    ("show", "move", "guard"),
    [
        ("a/a == 1", axiom("same quotient", "a/a", "1"), "a != 0"),
        ("a/(a/b)/b == 1", axiom("same quotient", "a/(a/b)/b", "1"), "a != 0 and b != 0"),
        ("a**3/(a*a**2) == 1", axiom("same quotient", "a**3/(a*a**2)", "1"), "a != 0"),
        ("log(a**2) == 2*log(a)", axiom("log of product", "a**2", "a", "2"), "a > 0"),
        ("log(a**2) == 2*log(a)", axiom("log of power", "a", "2"), "a > 0"),
        ("exp(log(a)) == a", axiom("exp of log", "a", "1"), "a > 0"),
        ("log(a) <= a - 1", axiom("log tangent", "a"), "a > 0"),
        ("log(a) < log(b)", axiom("log increasing", "a", "b"), "a > 0 and a < b"),
        ("log(c) == log(a)", axiom("log of product", "c", "a", "1"), "a > 0 and c == a"),
        ("exp(c) == exp(a)*exp(b)", axiom("exp of sum", "c", "a", "1", "b", "1"), "c == a + b"),
        ("log(a) > 0", axiom("box", "log(a)", "a", "2", "3"), "a >= 2 and a <= 3"),
        ("iff(a > 0, b > 0)", axiom("equal terms", "a > 0", "a", "b"), "a == b"),
    ],
)
def test_an_axiom_says_nothing_without_each_of_its_premises(show, move, guard):
    def as_a_lemma(premises):
        statement = f"implies({' and '.join(premises) or 'True'}, {show})"
        return only(
            {"name": "l", "have": statement, "proof": {"moves": [move], "signs": ["l", "h"]}}
        )

    premises = guard.split(" and ")
    assert recheck(as_a_lemma(premises)).verdict == "proved"
    for dropped in premises:
        fewer = [each for each in premises if each != dropped]
        assert_rejected(as_a_lemma(fewer), "finds no contradiction")


@pytest.mark.parametrize(("old", "new"), [("b", "2"), ("2", "b")])
def test_nothing_is_put_into_an_exponent(old, new):
    """(-1)**2 is 1, but a variable power of -1 has no value, and so may be anything in a proof."""
    statement = f"implies({old} == {new}, iff(a**{old} > 0, a**{new} > 0))"
    proof = {"moves": [axiom("equal terms", f"a**{old} > 0", old, new)], "signs": ["l", "h"]}
    assert_rejected(only({"name": "l", "have": statement, "proof": proof}), "no contradiction")


@pytest.mark.parametrize(
    ("show", "given"),
    [
        ("a + b > 0", ["a > 0"]),
        ("a - b > 0", ["a > 0", "b > 0"]),
        ("a*b > 0", ["a > 0", "b >= 0"]),
        ("a**3 >= 0", []),
        ("a**2 > 0", []),
        ("a**0 <= 0", ["a == 0"]),
        ("a > 0", ["0 > a"]),
        ("a > 0", ["a > 0 or b > 0"]),
        ("E(f(x)) > 0", ["f(x) >= 0"]),
    ],
)
def test_the_rule_of_signs_shows_nothing_false(show, given):
    uses = [use(i) for i in range(1, len(given) + 1)]
    content = certificate(show, *uses, signs=[each["name"] for each in uses], given=given)
    assert_rejected(content, "finds no contradiction")


def test_the_rule_of_signs_takes_only_facts_that_are_there():
    assert_rejected(certificate("a > 0", signs=["given 1"], given=["a > 0"]), "is given no fact")


def test_the_kept_certificates_are_accepted():
    kept = Path(__file__).parents[2] / "release" / "format-3" / "certificates"
    assert [recheck(path.read_bytes()).verdict for path in kept.iterdir()] == ["proved"] * 5
