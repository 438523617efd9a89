"""``noiseproof upgrade`` keeps what version 0.1.0 took a claim file to mean."""

import json
import re
from pathlib import Path

import pytest

from theorems import load
from theorems.cli import main
from theorems.kernel import formulas
from theorems.language.files import read_file
from theorems.upgrade.upgrading import meaning

KEPT = Path(__file__).parent
OLD = (KEPT / "format-4/misread.toml").read_text(encoding="utf-8")
READ = json.loads((KEPT / "format-4/misread.json").read_text(encoding="utf-8"))
RENAMED = {"tanh(": "my_tanh(", "Var(": "my_Var(", "phi'(": "phi_prime("}


@pytest.fixture(scope="module")
def upgraded(tmp_path_factory):
    (path := tmp_path_factory.mktemp("upgrade") / "old.toml").write_text(OLD, encoding="utf-8")
    assert main(["upgrade", str(path)]) == 0
    return path


def test_the_old_file_is_refused_with_a_pointer(capsys):
    assert main(["check", str(KEPT / "format-4/misread.toml")]) == 2
    assert "noiseproof upgrade" in capsys.readouterr().err


def test_each_statement_has_the_term_that_it_had(upgraded):
    problems = read_file(upgraded)
    assert [each.name for each in problems] == list(READ)
    for problem in problems:
        old = READ[problem.name]
        classes = {name: formulas.read(count, None) for name, count in old["classes"].items()}
        for statement, text in zip(problem.statements, old["statements"], strict=True):
            for before, after in RENAMED.items():
                text = text.replace(before, after)
            term = formulas.read(text, None, classes, {"phi": (), "phi_prime": ()})
            assert meaning(statement.term) == meaning(term), statement.name


def test_nothing_is_refused_afterwards(upgraded, engine):
    for claim in load(upgraded):
        assert engine.check(claim, timeout=5).as_expected, claim.name


def test_comments_survive_in_their_places(upgraded):
    def comments(text):
        return re.findall(r"#[^\n\"]*", text)

    text = upgraded.read_text(encoding="utf-8")
    assert comments(text) == comments(OLD)
    assert '# A comment above a shared let.\n"risk(f_own)" = ' in text


def test_a_second_run_changes_nothing(upgraded, capsys):
    before = upgraded.read_bytes(), upgraded.stat().st_mtime_ns
    assert main(["upgrade", str(upgraded)]) == 0
    assert capsys.readouterr().out.endswith("no change\n")
    assert (upgraded.read_bytes(), upgraded.stat().st_mtime_ns) == before


def test_the_other_kept_files_need_no_change(tmp_path, capsys):
    kept = [each for each in KEPT.glob("format-*/*.toml") if each.stem != "misread"]
    for number, path in enumerate(kept):
        (tmp_path / f"{number}.claims.toml").write_bytes(path.read_bytes())
    assert main(["upgrade", str(tmp_path), "--json"]) == 0
    assert [row["changes"] for row in json.loads(capsys.readouterr().out)["results"]] == [[]] * len(
        kept
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_is_saved_as_it_was(tmp_path, capsys, encoding):
    old = '# η\r\nShow = "E(f(z)**2) >= 0"\r\n'
    (path := tmp_path / "old.toml").write_bytes(old.encode(encoding))
    path.chmod(0o640)
    mode = path.stat().st_mode
    assert main(["upgrade", str(path)]) == 0
    assert 'instances: added ["z"]' in capsys.readouterr().out
    assert path.read_bytes() == f'{old}instances = ["z"]\r\n'.encode(encoding)
    assert path.stat().st_mode == mode


@pytest.mark.parametrize(
    ("given", "step", "show"),
    [
        ("K > 0", "sum(1/K for k in range(K)) == 1", "1/K <= 1"),
        ("K == 1", "sum(ind(h(x) == k) for k in range(K)) == 1", "h(x) == h(x2)"),
    ],
)
def test_what_a_step_assumed_becomes_a_hypothesis(tmp_path, engine, given, step, show):
    (path := tmp_path / "old.toml").write_text(
        f'given = "{given}"\nsteps = "{step}"\nshow = "{show}"'
    )
    assert main(["upgrade", str(path)]) == 0
    (claim,) = load(path)
    assert (len(claim.given), engine.check(claim).verdict) == (2, "proved")


@pytest.mark.parametrize("word", ["tanh", "ln", "log2", "softplus", "Var", "Cov"])
def test_a_function_that_is_named_as_a_new_word_stays_any_function(tmp_path, word):
    (path := tmp_path / "old.toml").write_text(f'show = "E({word}(x)) >= 0"')
    assert main(["upgrade", str(path)]) == 0
    assert load(path)[0].show.term == formulas.read(f"E(my_{word}(x)) >= 0")


def test_a_new_word_in_its_new_sense_is_left_alone(tmp_path, capsys):
    (path := tmp_path / "new.toml").write_text('given = "v > 0"\nshow = "tanh(v) > 0"')
    assert main(["upgrade", str(path)]) == 0
    assert "no change" in capsys.readouterr().out


def test_no_file_is_written_if_one_cannot_be_upgraded(tmp_path, capsys):
    texts = {tmp_path / "a.toml": 'show = "f(z) > 0"', tmp_path / "b.toml": 'show = "f(z) >"'}
    for path, text in texts.items():
        path.write_text(text)
    assert main(["upgrade", *map(str, texts)]) == 2
    assert "b.toml" in capsys.readouterr().err
    assert {path: path.read_text() for path in tmp_path.iterdir()} == texts
