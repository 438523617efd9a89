"""Each rule earns its place: its example is proved with it, and not without."""

from pathlib import Path

import pytest

from tests.theorems.engine.prove.alone import PATIENT, claim_of, theorem_of
from theorems import recheck
from theorems.engine.prove.prover import Depth
from theorems.engine.prove.table import RULES

MANUAL = Path(__file__).parents[4] / "docs" / "explanation" / "proving.md"
# Without these, the search goes only as deep as it must with them.
SLOW_TO_FAIL = ("elimination", "common factors")
each_rule = pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.name)


@each_rule
def test_an_example_is_proved_by_its_rule_and_certified(engine, rule):
    result = engine.check(claim_of(rule.example), timeout=PATIENT, certify=True)
    assert recheck(result.certificate).verdict == "proved"
    assert any(cost.rule == rule.name and cost.successes for cost in result.trace)


@each_rule
def test_an_example_fails_with_its_rule_switched_off(rule):
    example, depth = claim_of(rule.example), Depth.EVERYTHING
    if rule.name in SLOW_TO_FAIL:
        depth = next(each for each in Depth if theorem_of(example, depth=each))
    assert theorem_of(example, [each for each in RULES if each != rule], depth) is None


def test_the_manual_describes_each_rule_once():
    tables = MANUAL.read_text(encoding="utf-8").split("| rule | what it does |")[1:]
    rows = (row for table in tables for row in table.split("\n\n")[0].splitlines()[2:])
    assert sorted(row.split("|")[1].strip() for row in rows) == sorted(rule.name for rule in RULES)
