"""Claims about classes still load, and their certificates still recheck."""

import json
from pathlib import Path

import pytest

from theorems import catalogue, load, recheck

KEPT = Path(__file__).with_name("format-2")
CERTIFICATES = sorted(KEPT.glob("certificates/*.json"))


@pytest.mark.parametrize("claim", load(KEPT / "classes.toml"), ids=lambda claim: claim.name)
def test_a_kept_claim_and_its_certificate_keep_their_verdict(engine, claim):
    content = (KEPT / "certificates" / f"{claim.name}.json").read_bytes()
    found, file = recheck(content), json.loads(content)
    assert (file["format"], found.verdict, found.show) == (2, claim.expect, file["claim"]["show"])
    assert engine.check(claim).verdict == claim.expect


def test_the_certificates_cover_every_new_move_and_axiom():
    tables = []
    for path in CERTIFICATES:
        json.loads(path.read_bytes(), object_hook=lambda table: tables.append(table) or table)
    axioms = {"count", "range", "whole", "extreme", "equal classes", "rearrange"}
    assert {table.get("axiom") for table in tables} >= axioms
    assert all(
        any(table.get(key) for table in tables) for key in ("termwise", "pick", "written_out")
    )
    assert any("use" in table and "classes" in table for table in tables)


def test_the_catalogue_keeps_these_names_and_verdicts():
    for name, verdict in map(str.split, (KEPT / "catalogue.txt").read_text().splitlines()):
        assert catalogue[name].expect == verdict
