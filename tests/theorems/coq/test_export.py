"""``noiseproof export`` and ``theorems.export``."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.theorems.coq.by_hand import by_logic, claim, term
from tests.theorems.coq.running import LIBRARY, complaint, in_one_file, with_coq
from tests.theorems.kernel.writing import STORED
from tests.theorems.kernel.writing_5 import TIES
from theorems import Claim
from theorems.cli import main
from theorems.coq.files import coq_file
from theorems.kernel.binding import exists_over
from theorems.kernel.check import check
from theorems.kernel.proof import SHOW, Axiom, Proof, Support
from theorems.kernel.terms import Apply, Unknown

SQUARE = Claim(name="a square", show="a**2 >= 0")
CERTIFICATE = next(iter(STORED.values()))
HEADLINES = ["lemma-1", "proposition-3", "theorem-1", "theorem-2", "theorem-1-classes", "pinsker"]
HEADLINES += ["equation-8-as-printed"]
FILE = """
[[claim]]
name = "false"
show = "a**2 > 0"
expect = "refuted"

[[claim]]
name = "irrational"
given = "a**2 == 2"
show = "a > 0"
expect = "refuted"
"""


def listed(folder):
    lines = (folder / "_CoqProject").read_text().splitlines()
    return [line for line in lines[3:] if "/" not in line]


def test_claims_results_and_certificates_are_exported_alike(engine, tmp_path):
    stored = tmp_path / "stored.json"
    stored.write_text(CERTIFICATE)
    what = [SQUARE, engine.check(SQUARE), engine.check(SQUARE, certify=True), CERTIFICATE, stored]
    first, second, third, text, file = engine.export(what, coq=tmp_path / "coq")
    assert first == second == third and text == file
    assert (first.verdict, first.theorem, first.path.name) == ("proved", "a_square", "a_square.v")
    assert first.path.read_text().startswith(first.statement)
    assert listed(tmp_path / "coq") == sorted([first.path.name, file.path.name])


def test_a_certificate_is_checked_again(engine, tmp_path):
    forged = json.loads(engine.check(SQUARE, certify=True).certificate)
    forged["claim"]["show"] = "a**2 >= 1"
    (found,) = engine.export(json.dumps(forged), coq=tmp_path)
    assert (found.verdict, found.path, listed(tmp_path)) == ("rejected", None, [])
    assert "in 'show'" in found.reason


def test_no_file_takes_the_place_of_another(engine, tmp_path):
    names = ["Spec", "Sampling", "bridge", "a b", "A-B", "../up", "nul", "it's"]
    found = engine.export([SQUARE.revised(name=name) for name in names], coq=tmp_path)
    stems = ["Spec_2", "Sampling_2", "bridge_2", "a_b", "A_B_2", "up", "n_nul", "it_s"]
    assert [each.path for each in found] == [tmp_path / f"{stem}.v" for stem in stems]


def test_a_later_export_adds_to_the_project_and_drops_what_no_longer_holds(engine, tmp_path):
    engine.export([SQUARE, SQUARE.revised(name="other")], coq=tmp_path)
    date = (tmp_path / "Spec.v").stat().st_mtime_ns
    changed = Claim(name="other", given="a**2 == 2", show="a > 0")
    engine.export([changed, SQUARE.revised(name="third")], coq=tmp_path)
    assert listed(tmp_path) == ["a_square.v", "third.v"]
    assert (tmp_path / "other.v").exists() and (tmp_path / "Spec.v").stat().st_mtime_ns == date


@pytest.mark.parametrize("name", ["Spec.v", "_CoqProject", "Support/Basics.v"])
def test_another_project_is_left_alone(engine, tmp_path, name):
    (file := tmp_path / name).parent.mkdir(exist_ok=True)
    file.write_text("mine")
    with pytest.raises(ValueError, match="name another folder"):
        engine.export(SQUARE, coq=tmp_path)
    assert list(filter(Path.is_file, tmp_path.rglob("*"))) == [file] and file.read_text() == "mine"


@pytest.mark.parametrize("what", ["theorem-1", 3, [SQUARE, None]])
def test_what_is_no_claim_is_refused_before_anything_is_written(engine, tmp_path, what):
    with pytest.raises(TypeError, match=r"what: cannot export .* pass a Claim"):
        engine.export(what, coq=tmp_path)
    assert not any(tmp_path.iterdir())


def test_the_command_names_what_it_cannot_export(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.toml").write_text(FILE)
    (tmp_path / "certificates").mkdir()
    (tmp_path / "certificates" / "c.json").write_text(CERTIFICATE)
    assert main(["export", "a.toml", "certificates", "--coq", "out", "--json"]) == 3
    false, irrational, stored = json.loads(capsys.readouterr().out)["results"]
    assert (false["theorem"], irrational["file"]) == ("false_is_false", None)
    assert "is not a fraction" in irrational["reason"] and (tmp_path / stored["file"]).exists()
    (tmp_path / "certificates" / "c.json").write_text("{}")
    assert main(["export", "certificates/c.json", "--coq", "out"]) == 1
    assert "(not exported: malformed" in capsys.readouterr().out
    assert main(["export", "a.toml"]) == 2
    assert "--coq" in capsys.readouterr().err


def with_slopes_in_an_average():
    slopes = Support("s", term("phi(t)"), term("t"), "slope", convex=True)
    slope = Unknown("slope", term("f(x)"))
    exists = Axiom("e", "exists", (exists_over(["x"], Apply("sign", slope)),))
    return claim("exp(phi(a)) > 0", TIES), Proof({SHOW: by_logic().after(slopes, exists)})


def with_a_tie_that_is_never_reached():
    conjecture = claim("exp(a) > 0", "(E(ind(f(x) == f(x2))) if 1 > 2 else 0) >= 0")
    return conjecture, Proof({SHOW: by_logic()}, written_out=True)


def only_finite(example):
    conjecture, proof = example()
    return coq_file("n", conjecture, check(conjecture, proof).proof)


ONLY_FINITE = {with_slopes_in_an_average: "measurable", with_a_tie_that_is_never_reached: "Richter"}


@pytest.mark.parametrize(("example", "why"), ONLY_FINITE.items())
def test_a_theorem_for_finite_distributions_alone_says_so(example, why):
    file = only_finite(example)
    assert file.theorem == "n_for_finite_distributions" and why in file.only_finite
    assert "(finitely_many_instances : finite P)" in file.statement


@with_coq
def test_coq_accepts_such_theorems():
    assert complaint(in_one_file(map(only_finite, ONLY_FINITE))) is None


@with_coq
def test_make_checks_the_folder(tmp_path):
    shutil.copytree(LIBRARY / "Support", tmp_path / "Support")  # Compiled, which saves time.
    for path in (*LIBRARY.glob("Spec.*"), *LIBRARY.glob("Sampling.*"), LIBRARY / "_CoqProject"):
        shutil.copy2(path, tmp_path)
    assert main(["export", *HEADLINES, "--coq", str(tmp_path), "--timeout=120"]) == 0
    subprocess.run(
        ["coq_makefile", "-f", "_CoqProject", "-o", "Makefile"], cwd=tmp_path, check=True
    )
    subprocess.run(["make"], cwd=tmp_path, check=True)
    assert len(list(tmp_path.glob("*.vo"))) == len(HEADLINES) + 2
