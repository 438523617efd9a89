"""Claims with exp and log still load, and their certificates still recheck."""

import json
from pathlib import Path

import pytest

from theorems import catalogue, load, recheck
from theorems.kernel.analysis_rules import ANALYSIS_AXIOMS

KEPT = Path(__file__).with_name("format-3")


@pytest.mark.parametrize("claim", load(KEPT / "analysis.toml"), ids=lambda claim: claim.name)
def test_a_kept_claim_and_its_certificate_keep_their_verdict(engine, claim):
    content = (KEPT / "certificates" / f"{claim.name}.json").read_bytes()
    found, file = recheck(content), json.loads(content)
    assert (file["format"], found.verdict, found.show) == (3, claim.expect, file["claim"]["show"])
    assert engine.check(claim).verdict == claim.expect


def test_the_certificates_cover_every_new_move_and_axiom():
    tables = []
    for path in KEPT.glob("certificates/*.json"):
        json.loads(path.read_bytes(), object_hook=lambda table: tables.append(table) or table)
    assert {table.get("axiom") for table in tables} >= ANALYSIS_AXIOMS
    assert {key for table in tables for key in table} >= {"mean value", "let", "signs"}


def test_the_catalogue_keeps_these_names_and_verdicts():
    for name, verdict in map(str.split, (KEPT / "catalogue.txt").read_text().splitlines()):
        assert catalogue[name].expect == verdict
