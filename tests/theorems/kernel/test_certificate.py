import ast
import json
import sys
from dataclasses import FrozenInstanceError
from pathlib import Path

import pytest

from tests.theorems.kernel.writing import STORED, assert_rejected
from theorems.kernel import certificate
from theorems.kernel.certificate import recheck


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
        (changed("parabola", format=2), "^format 2 needs a newer noiseproof"),
        (changed("parabola", verdict="tested"), "^'tested' is not a verdict with evidence"),
        (changed("parabola", verdict="vacuous"), "^malformed"),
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


def test_the_kernel_imports_only_the_standard_library_and_itself():
    imported = set()
    for path in Path(certificate.__file__).parent.glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                imported |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                imported.add(node.module)
    outside = {name for name in imported if name.split(".")[0] not in sys.stdlib_module_names}
    assert {name.rpartition(".")[0] for name in outside} == {"theorems.kernel"}
