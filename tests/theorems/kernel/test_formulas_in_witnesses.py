"""A witness with formulas: what it says of all real numbers needs a proof."""

import json
from fractions import Fraction

import pytest

from tests.theorems.kernel.writing import assert_rejected
from tests.theorems.kernel.writing_4 import by_logic, choose, claim
from theorems import Claim, recheck
from theorems.kernel import formulas
from theorems.kernel.evaluate import OnReals, World
from theorems.kernel.reals import Undecided
from theorems.kernel.specialising import specialised
from theorems.kernel.terms import BoundVariable, Number, Sort, Variable

NOT_NEGATIVE = "all(phi(t) >= 0 for t in reals)"


def settled(statement, holds=True):
    """It is proved by naming an exception, and the rule of signs."""
    shown = {"goal": "show", **by_logic(choose(statement, "w"), also=["goal"])}
    return {"statement": statement, "holds": holds, "proof": [shown], "identities": {}}


def witness(show, functions, *reals, given=(), atoms=(("1", {}),), verdict="refuted"):
    listed = [{"weight": weight, "values": values} for weight, values in atoms]
    found = {"constants": {}, "atoms": listed, "functions": functions, "reals": reals}
    return json.dumps(
        claim(show, given=given) | {"verdict": verdict, "witness": found, "lemmas": []}
    )


def test_a_hypothesis_over_the_reals_is_proved_for_the_formula():
    proof = settled("all(t**2 >= 0 for t in reals)")
    assert recheck(
        witness("phi(0) > 0", {"phi(t)": "t**2"}, proof, given=[NOT_NEGATIVE])
    ).functions == ("phi",)
    assert_rejected(
        witness("phi(0) > 0", {"phi(t)": "t**2"}, given=[NOT_NEGATIVE]), "nothing shows"
    )
    assert_rejected(
        witness("phi(0) > 0", {"phi(t)": "t**3"}, proof, given=[NOT_NEGATIVE]), "nothing shows"
    )
    assert_rejected(
        witness("phi(1) > 0", {"phi(t)": "t**2"}, proof, given=[NOT_NEGATIVE]), "conclusion holds"
    )


def test_a_point_proves_nothing_of_the_rest():
    sample = {"statement": "all(t**3 >= 0 for t in reals)", "point": "1"}
    forged = witness("phi(0) > 0", {"phi(t)": "t**3"}, sample, given=[NOT_NEGATIVE])
    assert_rejected(forged, "nothing shows")


def test_the_proof_is_checked_and_is_of_what_is_said():
    false = settled("all(t**3 >= 0 for t in reals)")
    assert_rejected(
        witness("phi(0) > 0", {"phi(t)": "t**3"}, false, given=[NOT_NEGATIVE]), "no contradiction"
    )
    denied = settled("all(t**2 >= 0 for t in reals)", holds=False)
    assert_rejected(witness(NOT_NEGATIVE, {"phi(t)": "t**2"}, denied), "no contradiction")


def test_a_point_can_show_that_a_term_has_no_value():
    show, statement = "all(1/phi(t) != 0 for t in reals)", "all(1/t != 0 for t in reals)"
    at = {point: {"statement": statement, "point": point} for point in "01"}
    assert (
        recheck(witness(show, {"phi(t)": "t"}, at["0"], verdict="ill-defined")).verdict
        == "ill-defined"
    )
    assert_rejected(witness(show, {"phi(t)": "t"}, at["1"], verdict="ill-defined"), "nothing shows")


@pytest.mark.parametrize(
    ("functions", "message"),
    [
        ({}, "has no formula"),
        ({"phi(t)": "t - 1 if t > 0 else a"}, "not one of its arguments"),
        ({"phi(t, u)": "t - u"}, "not one of its arguments"),
        ({"phi(t, t)": "0"}, "distinct names"),
        ({"phi(1)": "0"}, "distinct names"),
        ({"phi(t)": "-1/t"}, "nothing shows"),
        ({"phi(t)": "1/0 if t == 0 else 0"}, "nothing shows"),
    ],
)
def test_a_function_is_total(functions, message):
    assert recheck(witness("phi(1) > 0", {"phi(t)": "t - 1"})).verdict == "refuted"
    assert_rejected(witness("phi(1) > 0", functions), message)


def test_the_arguments_keep_their_order():
    assert recheck(witness("phi(1, 2) > 0", {"phi(t, u)": "t - u"})).verdict == "refuted"
    assert_rejected(witness("phi(2, 1) > 0", {"phi(t, u)": "t - u"}), "conclusion holds")


def test_an_instance_of_probability_zero_counts():
    atoms = ("1", {"f": "1"}), ("0", {"f": "0"})
    every, some = "all(f(x) > 0 for x in instances)", "any(f(x) == 0 for x in instances)"
    assert recheck(witness(every, {}, given=[some], atoms=atoms)).verdict == "refuted"
    assert_rejected(witness("1 < 0", {}, given=[every], atoms=atoms), "a hypothesis fails")
    assert_rejected(
        witness("any(1/f(x) > 0 for x in instances) and 1 < 0", {}, atoms=atoms), "no value"
    )


def read(text):
    return formulas.read(text, classes={"k": Variable("K")}, functions={"phi": (), "psi": ()})


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("E(ind(f(x) <= t)) <= a*t", "1/4*ind(0 <= t) + 3/4*ind(2 <= t) <= 3*t"),
        ("E(f(x)*f(z)) < t", "1/16*0 + 3/16*0 + (3/16*0 + 9/16*4) < t"),
        ("phi(a - t) > f(y)", "2*(3 - t) > 2"),
        ("psi(1/t) > 0", "5 + 0*(1/t) > 0"),
        ("t**a > 0", "t**(3 + 0) > 0"),
        ("any(f(x) > t for x in instances)", "0 > t or 2 > t"),
        ("all(t/f(x) > 0 for x in instances)", "min(ind(t/0 > 0), ind(t/2 > 0)) > 0"),
        ("any(t/f(x) > 0 for x in instances)", "max(ind(t/0 > 0), ind(t/2 > 0)) > 0"),
        ("sum(p[j]*t for j in range(K)) > p[k]", "7*t + 8*t > 7"),
        ("any(u > t + a for u in reals)", "any(u > t + 3 for u in reals)"),
    ],
)
def test_what_a_statement_comes_to_in_a_world(body, expected):
    functions = {"phi": Number(2) * BoundVariable(0, Sort.NUMBER), "psi": Number(5)}
    constants = {name: Fraction(n) for name, n in {"a": 3, "K": 2, "p[0]": 7, "p[1]": 8}.items()}
    atoms = [{"f": Fraction(0)}, {"f": Fraction(2)}]
    world = World(constants, [Fraction(1, 4), Fraction(3, 4)], atoms, OnReals(functions))
    found = specialised(read(f"all({body} for t in reals)"), world, {"y": 1, "k": 0}, ())
    assert found == read(f"all({expected} for t in reals)")


def test_an_irrational_value_is_not_rounded():
    world = World({"a": 2**0.5}, [Fraction(1)], [{}])
    with pytest.raises(Undecided):
        specialised(read("all(t*t >= a for t in reals)"), world, {}, ())


def test_nested_numbers_and_a_formula_s_arguments_keep_their_places():
    def term(text):
        return Claim(functions="phi", show=text).show.term

    first, second, third = (BoundVariable(index, Sort.NUMBER) for index in (2, 1, 0))
    world = World({}, [1], [{}], OnReals({"phi": first - second / third}))
    loops = "for t in reals for u in reals for v in reals"
    found = specialised(term(f"all(phi(v, t, 2) <= u {loops})"), world, {}, ())
    assert found == term(f"all(v - t/2 <= u {loops})")
