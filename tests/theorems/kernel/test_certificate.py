import ast
import json
import sys
from dataclasses import FrozenInstanceError
from pathlib import Path

import pytest

from tests.theorems.kernel.writing import STORED, against, assert_rejected, goal, proof, witness
from theorems.certificates.rechecking import recheck
from theorems.kernel import certificate


def changed(name, **keys):
    return json.dumps(json.loads(STORED[name]) | keys)


@pytest.mark.parametrize("name", STORED)
def test_a_stored_certificate_is_accepted_and_names_its_claim(name):
    file, found = json.loads(STORED[name]), recheck(STORED[name].encode())
    assert (found.name, found.verdict) == (name, file["verdict"])
    claim = {"given": list(found.given), "steps": list(found.steps), "show": found.show}
    assert claim == file["claim"]
    with pytest.raises(FrozenInstanceError):
        found.show = "False"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (changed("parabola", format=6), "^format 6 needs a newer noiseproof"),
        (changed("parabola", verdict="tested"), "^'tested' is not a verdict with evidence"),
        (changed("parabola", verdict="vacuous"), "^'show' is not an open goal"),
        (changed("parabola", verdict="refuted"), "^malformed"),
        (changed("exp-bound", verdict="proved"), "^malformed"),
        (changed("exp-bound", verdict="ill-defined"), "every term is defined"),
        (changed("parabola", proof=[]), "^nothing shows 'show'"),
        (STORED["parabola"].replace("<= 1/4", "<= 1/5"), "^in 'show': "),
        (changed("variance", claim=json.loads(STORED["parabola"])["claim"]), "^in 'show': "),
        (STORED["parabola"][:-1], "^not JSON, or cut short"),
        ("", "^not JSON"),
        *[(content, "^malformed") for content in ("[]", "null", b"\xff", None)],
        pytest.param("[" * 100_000, "^malformed", id="deep"),
    ],
)
def test_an_altered_certificate_is_rejected(content, message):
    assert_rejected(content, message)


@pytest.mark.parametrize(
    ("show", "given", "roles"),
    [
        ("f(a) > a or True", [], "'a' has two meanings"),
        ("E(f(a)) > 0 or True", ["a == 1"], "'a' has two meanings"),
        ("f(x) > 0 or True", ["x == 1"], "'x' has two meanings"),
        ("f(g) > g(x) or True", [], "'g' has two meanings"),
        ("f(x) > f or True", [], "'f' has two meanings"),
        ("E(f( x)) > x or True", [], "'x' has two meanings"),
        ("E(f( x)) > 0 or True", ["x == 1"], "'x' has two meanings"),
    ],
)
def test_a_name_with_two_roles_is_rejected(show, given, roles):
    assert_rejected(proof(show, goal("show", against("goal")), given=given), roles)


def test_bound_instances_that_a_release_named_like_a_constant_are_printed_apart():
    show = "E(f(x)*x2(x2)) > abs(x) + x3"
    values = {"x": "1", "x3": "0"}, [("1", {"f": "0", "x2": "0"})]
    assert recheck(witness("refuted", show, *values)).show == "E(f(x4)*x2(x5)) > abs(x) + x3"


def test_a_short_text_for_a_huge_claim_is_refused():
    show = "0 < " + "ind(0 < " * 28 + "a" + " < 2)" * 28 + " < 2"
    assert_rejected(proof(show, goal("show", against("goal"))), "limit of 2,000,000 nodes")


def test_a_goal_is_proved_once():
    once = goal("show", against("goal"))
    assert_rejected(proof("True", once, once), "proved twice")
    assert_rejected(proof("True", once | {"goal": "shown"}), "names no statement")


def test_the_kernel_imports_only_the_standard_library_and_itself():
    imported = set()
    for path in Path(certificate.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                imported |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                imported.add(node.module)
    outside = {name for name in imported if name.split(".")[0] not in sys.stdlib_module_names}
    assert {".".join(name.split(".")[:2]) for name in outside} == {"theorems.kernel"}
