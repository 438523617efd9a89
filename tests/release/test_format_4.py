"""Claims with functions, quantifiers and lemmas still load, and their certificates recheck."""

import json
from pathlib import Path

import pytest

from theorems import catalogue, load, load_bounds, recheck

KEPT = Path(__file__).with_name("format-4")
REPORTS = {each["name"]: each for each in json.loads((KEPT / "report.json").read_text())["results"]}


@pytest.mark.parametrize("claim", load(KEPT / "functions.toml"), ids=lambda claim: claim.name)
def test_a_kept_claim_and_its_certificate_keep_their_verdict(engine, claim):
    content = (KEPT / "certificates" / f"{claim.name}.json").read_bytes()
    found, file = recheck(content), json.loads(content)
    assert (file["format"], found.verdict, found.show) == (4, claim.expect, file["claim"]["show"])
    report, kept = engine.check(claim).to_dict(), REPORTS[claim.name]
    assert report["verdict"] == claim.expect
    assert report.get("witness", {}).keys() >= kept.get("witness", {}).keys()


def test_the_certificates_cover_every_new_move_and_axiom():
    tables = []
    for path in KEPT.glob("certificates/*.json"):
        json.loads(path.read_bytes(), object_hook=lambda table: tables.append(table) or table)
    assert {table.get("axiom") for table in tables} >= {"equal arguments", "indicator"}
    keys = {key for table in tables for key in table}
    assert keys >= {"instantiate", "choose", "general", "support", "replace", "holds", "point"}


def test_the_catalogue_keeps_these_names_and_verdicts():
    for name, verdict in map(str.split, (KEPT / "catalogue.txt").read_text().splitlines()):
        assert catalogue[name].expect == verdict


def test_a_kept_question_keeps_its_answer_and_its_keys(engine):
    (problem,), (claim,) = load_bounds(KEPT / "questions.toml"), load(KEPT / "questions.toml")
    for command, result in (("bound", engine.bound(problem)), ("when", engine.when(claim))):
        (kept,), report = (
            json.loads((KEPT / f"{command}.json").read_text())["results"],
            result.to_dict(),
        )
        assert report.keys() >= kept.keys()
        assert report["families"][0].keys() >= kept["families"][0].keys()
        assert report.get("attained") or report.get("exact")


def test_a_kept_proof_still_follows_from_its_reasons(engine):
    (claim,) = load(KEPT / "proof.toml")
    explanation = engine.explain(claim)
    assert (explanation.result.verdict, explanation.result.notes) == ("proved", ())
    assert "by (probability), rho(x) >= 0" in str(explanation)


@pytest.mark.parametrize(
    ("name", "verdict", "last"),
    [
        ("average-of-a-step", "proved", "exists(E(g(x)**2 + 1))"),
        ("behind-a-guard", "proved", "exists(E(abs(f(x))))"),
        ("lemma-beside-pairs", "proved", "exists(E(ind(f(x) > 0)**2))"),
        ("member-of-a-family", "vacuous", "all(implies(t > 0, exists(E(t*f(x)))) for t in reals)"),
    ],
)
def test_a_kept_certificate_says_which_averages_it_has_assumed(name, verdict, last):
    found = recheck((KEPT / "averages" / f"{name}.json").read_bytes())
    assert (found.verdict, found.assumes[-1]) == (verdict, last)
