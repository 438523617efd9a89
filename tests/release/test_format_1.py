"""Files of format 1 still load and recheck, and today's reports hold all that the kept ones do.

Each witness in the kept reports is the only one with so few atoms, so no search can find another.
"""

import json
from fractions import Fraction
from pathlib import Path

import pytest

from theorems import Claim, Result, check, load, load_bounds, recheck
from theorems.cli import main
from theorems.results import BoundResult

KEPT = Path(__file__).with_name("format-1")
CERTIFICATES = sorted(KEPT.glob("certificates/*.json"))
# Of these, only the type is promised.
FREE = {"seconds", "notes", "explanation", "latex", "reason", "title", "source", "file"}


def kept(name):
    return json.loads((KEPT / "reports" / f"{name}.json").read_text(encoding="utf-8"))


def unordered(witness):
    """The atoms may come in any order, and `at` counts them in that order."""
    atoms = witness["atoms"]
    return witness | {
        "atoms": sorted(atoms, key=lambda atom: Fraction(atom["weight"])),
        "at": {instance: atoms[index] for instance, index in witness.get("at", {}).items()},
    }


def losses(old, new, place=""):
    """The places at which ``new`` lacks or changes something of ``old``."""
    if type(old) is not type(new):
        return [place]
    if place.rpartition("/")[2] in FREE:
        return []
    if isinstance(old, dict):
        if "constants" in old and "atoms" in new:
            old, new = unordered(old), unordered(new)
        return [at for key in old for at in losses(old[key], new.get(key, ...), f"{place}/{key}")]
    if isinstance(old, list) and len(old) == len(new):
        return losses(dict(enumerate(old)), dict(enumerate(new)), place)
    return [] if old == new else [place]


def test_only_additions_and_free_text_may_differ():
    old = {"a": [{"b": "1/2", "c": None, "d": True}], "e": [1], "seconds": 0.5}
    assert not losses(old, old | {"new": 1, "seconds": 2.0})
    changed = {"a": [{"b": "0.5", "d": 1}], "e": [1, 2], "seconds": "2"}
    assert losses(old, changed) == ["/a/0/b", "/a/0/c", "/a/0/d", "/e", "/seconds"]


@pytest.mark.parametrize(
    ("report", "command", "status"),
    [
        ("check", "check every-key.toml one-claim.toml", 1),
        ("bound", "bound every-key.toml", 0),
        ("weaken", "weaken weaken.toml", 0),
        ("explain", "explain weaken.toml --latex", 0),
        ("recheck", "recheck certificates/lift.json weaken.toml", 1),
    ],
)
def test_a_report_keeps_every_key_and_its_meaning(report, command, status, monkeypatch, capsys):
    monkeypatch.chdir(KEPT)
    assert main([*command.split(), "--json", "--jobs", "1"]) == status
    assert not losses(kept(report), json.loads(capsys.readouterr().out))


def test_undecided_results_keep_their_keys():
    # Built by hand, because a stronger engine may decide them.
    false_step, too_hard = load(KEPT / "undecided.toml")
    (unbounded,) = load_bounds(KEPT / "undecided.toml")
    witness = check(Claim(given="0 <= a <= 1", show="a < 1")).witness
    results = [
        Result(false_step, "tested", cases=20, atoms=3, step_witness=witness, notes=("why",)),
        Result(too_hard, "unknown", notes=("why",)),
        BoundResult(unbounded, notes=("why",)),
    ]
    assert not losses(kept("undecided")["results"], [result.to_dict() for result in results])


def test_the_catalogue_keeps_its_names_and_verdicts(capsys):
    assert main(["list", "--json"]) == 0
    rows = {row["name"]: row for row in json.loads(capsys.readouterr().out)["results"]}
    lines = Path(__file__).with_name("catalogue.txt").read_text().splitlines()
    released = {name: {"expected": verdict} for name, verdict in map(str.split, lines)}
    assert not losses(released | {row["name"]: row for row in kept("list")["results"]}, rows)


def test_the_keys_that_no_report_shows_are_read():
    first, *_, fifth, sixth = load(KEPT / "every-key.toml")
    assert first.title == "Symmetric noise shrinks the base rate's distance from 1/2"
    assert (first.source, first.comment) == ("Folklore", "This k replaces the one above.")
    assert [hypothesis.name for hypothesis in first.given] == ["range", "admissible"]
    assert [step.name for step in first.steps] == ["pointwise"]
    assert [str(step) for step in (*fifth.steps, *sixth.steps)] == ["a > 1", "a*a <= a"]


@pytest.mark.parametrize("path", CERTIFICATES, ids=lambda path: path.stem)
def test_a_kept_certificate_rechecks(path):
    file, found = json.loads(path.read_bytes()), recheck(path.read_bytes())
    assert (found.name, found.verdict) == (file["name"], file["verdict"])
    claim = {"given": list(found.given), "steps": list(found.steps), "show": found.show}
    assert claim == file["claim"]


def test_the_certificates_cover_every_verdict_move_axiom_and_case():
    tables = []
    for path in CERTIFICATES:
        json.loads(path.read_bytes(), object_hook=lambda table: tables.append(table) or table)

    def values(key):
        return [table[key] for table in tables if key in table]

    assert set(values("verdict")) == {"proved", "vacuous", "refuted", "ill-defined"}
    of_exp = ["positive", "value", "increasing", "tangent", "trapezoid", "sum"]
    assert set(values("axiom")) >= {"root", "log", *(f"exp {name}" for name in of_exp)}
    assert set(values("strict")) == {True, False}
    assert {len(sums) for sums in values("lift")} >= {1, 2}
    assert {len(factors) for factors in values("factors")} >= {0, 1, 2}
    assert set(values("goal")) >= {"step 1", "show", "show is defined", "contradiction"}
    assert all(map(values, ["use", "have", "split", "contradicts", "identity", "square"]))
