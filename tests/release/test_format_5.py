"""Certificates with rules of existence, and with functions of any arguments, still recheck."""

import json
from pathlib import Path

import pytest

from theorems import recheck

KEPT = sorted(Path(__file__).with_name("format-5").glob("*.json"))


@pytest.mark.parametrize("path", KEPT, ids=lambda path: path.stem)
def test_a_kept_certificate_keeps_its_verdict(path):
    found, file = recheck(path.read_bytes()), json.loads(path.read_bytes())
    assert (file["format"], found.verdict, found.show) == (
        5,
        file["verdict"],
        file["claim"]["show"],
    )


def test_the_certificates_cover_what_is_new():
    tables = []
    for path in KEPT:
        json.loads(path.read_bytes(), object_hook=lambda table: tables.append(table) or table)
    assert {table.get("axiom") for table in tables} >= {"exists", "dominated"}
    assert {table.get("goal") for table in tables} >= {"lemma 1 is defined"}
    assert any(str(table.get("use")).startswith("existence") for table in tables)
    assert any(table.get("takes") for table in tables)
