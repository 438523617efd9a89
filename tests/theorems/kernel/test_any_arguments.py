"""What a function of any arguments might let through, each as a forged certificate."""

import json

import pytest

from tests.theorems.kernel.writing import assert_rejected
from tests.theorems.kernel.writing_5 import TABLES, TAKES, axiom, certificate, claim
from theorems import recheck
from theorems.kernel import formulas
from theorems.kernel.certificate import tables_in
from theorems.kernel.normal_form import normal_form
from theorems.kernel.writing_out import write_out

SWAP = {
    "classes": TABLES["classes"] | {"swap": "K"},
    "functions": [*TABLES["functions"], "swap"],
    "takes": TAKES | {"swap": ["class", "number"]},
}


def test_a_sum_keeps_one_term_only_at_a_class_that_does_not_depend_on_it():
    """A permutation may have no fixed point."""

    def counted(chosen, value):
        total = f"sum(ind(k == swap({chosen}, 0)) for k in range(K))"
        return certificate(f"{total} == {value}", axiom("rearrange", total, value), **SWAP)

    assert recheck(counted("j", "1")).verdict == "proved"
    assert_rejected(counted("k", "1"), "different normal forms")
    fixed_points = formulas.read(
        "sum(ind(k == swap(k, 0)) for k in range(K))", None, *tables_in(SWAP)
    )
    (((group,), _),) = normal_form(fixed_points, enter_averages=False).items()
    assert len(group.bound) == 1


def witness(show, functions, given=(), atoms=1, constants=(), **more):
    listed = [{"weight": f"1/{atoms}", "values": {}}] * atoms
    found = {"constants": dict(constants), "atoms": listed, "functions": functions, "at": {}}
    content = claim(show, given=given) | {"verdict": "refuted", "lemmas": []}
    return json.dumps(content | {"witness": found | more})


@pytest.mark.parametrize("place", [1, -1, 0.0, False, "00"])
def test_an_instance_stands_on_an_atom(place):
    """Elsewhere a formula would escape the hypotheses."""
    functions = {"near[0,0]": "1", f"near[{place},{place}]": "0"}
    forged = witness("near(x, x) > 0", functions, ["near(x, x) > 0"], at={"x": place})
    assert_rejected(forged, "not one of the atoms")


def test_a_witness_has_a_formula_for_each_place():
    pairs = {f"near[{i},{j}]": str(i - j) for i in range(2) for j in range(2)}
    show, at = "near(x, y) >= 0", {"x": 0, "y": 1}
    assert recheck(witness(show, pairs, atoms=2, at=at)).verdict == "refuted"
    assert_rejected(witness(show, pairs, atoms=2, at={"x": 1, "y": 0}), "conclusion holds")
    del pairs["near[1,1]"]
    assert_rejected(witness(show, pairs, atoms=2, at=at), "has no formula")


def test_each_formula_is_one_in_the_numbers_alone():
    def by_class(second, show="loss(j, 2) > loss(1, 3)"):
        functions = {"loss[0](t)": "t", **second}
        return witness(show, functions, constants={"K": "2"}, at={"j": 0})

    assert recheck(by_class({"loss[1](t)": "t + 1"})).takes == {"loss": ("class", "number")}
    assert_rejected(by_class({"loss[1](t)": "t - 2"}), "conclusion holds")
    assert_rejected(by_class({"loss[1](u, t)": "u"}), "not one of its arguments")
    assert_rejected(by_class({"loss[1](t)": "1/0"}), "not always defined")
    assert_rejected(
        by_class({"loss[1](t)": "t"}, "loss(j, 2) > 5 and loss(2, 0) > 0"), "no formula"
    )


def test_a_witness_has_no_class_from_a_formula():
    content = json.loads(
        witness("swap(j, 0) < K", {"swap[0](t)": "7"}, constants={"K": "1"}, at={"j": 0})
    )
    assert_rejected(json.dumps(content | SWAP), "out of its range")


@pytest.mark.parametrize(
    ("show", "takes", "message"),
    [
        ("phi(0) == phi[0]", {"phi": ["class"]}, "is an array"),
        ("E(s(x, x)) > 0", TAKES, "two meanings"),
        ("near(x) > 0", TAKES, "wrong number of arguments"),
        ("s(a, 1) > 0", TAKES, "not an instance"),
        ("loss(a, a) > 0", TAKES, "another sort"),
    ],
)
def test_the_claim_reads_as_its_tables_say(show, takes, message):
    assert_rejected(certificate(show, takes=takes), message)


def test_written_out_a_function_keeps_its_classes_as_numerals():
    show = "sum(loss(k, a)**2 for k in range(2)) + loss(h(x), a)**2 >= 0"
    tables = tables_in(TABLES | {"classes": {"h": "2"}})
    written = write_out(formulas.read(show, None, *tables))
    cases = "loss(0, a) if h(x) == 0 else loss(1, a)"
    expected = f"loss(0, a)**2 + loss(1, a)**2 + ({cases})**2 >= 0"
    assert written == formulas.read(expected, None, {}, tables[1])
