"""Claims, files and surroundings that are unusual, and must not end in an internal error."""

import decimal
import os
import stat
import subprocess
import sys
from fractions import Fraction

import pytest
import tomli

from _noiseproof.workers import Workers
from tests.theorems.conftest import TRUE
from theorems import Claim, Engine, load, recheck
from theorems.engine.prove.analysis.ratios import outer_atoms
from theorems.report.files import write_whole
from theorems.report.values import with_decimals

# One thread opens an answer while another is part of the way through SymPy's first import.
RACE = """
import sys, threading, time
from theorems import Claim, Engine

class Slow:
    def find_spec(self, name, *_):
        if name == "sympy.core":
            started.set()
            time.sleep(1.5)

with Engine() as engine:
    claim, started = Claim(given="a*a == 2", show="a < 0"), threading.Event()
    engine.check(Claim(show="exp(1) > 2"))
    engine._workers.run("tests.theorems.mishaps:with_sympy", seconds=60)
    assert "sympy" not in sys.modules
    sys.meta_path.insert(0, Slow())
    found = []
    other = threading.Thread(target=lambda: started.wait() and found.append(engine.check(claim)))
    other.start()
    import sympy
    other.join()
print(found[0].witness.constants["a"] == sympy.sqrt(2))
"""


def test_an_answer_may_arrive_while_another_thread_imports_sympy():
    run = subprocess.run([sys.executable, "-c", RACE], capture_output=True, text=True, timeout=120)
    assert (run.stdout, run.stderr) == ("True\n", "")


@pytest.mark.parametrize(
    ("show", "verdict"),
    [
        ("any(j != k for j in range(K))", "refuted"),
        ("K == 1 or any(j != k for j in range(K))", None),
        ("any(h(x) != k for k in range(K))", "refuted"),
    ],
)
def test_a_class_may_be_all_that_is_summed(engine, show, verdict):
    result = engine.check(Claim(show=show), timeout=2)
    assert not result.faults
    assert result.verdict in ([verdict] if verdict else ["proved", "tested", "unknown"])


def test_the_truth_of_a_quantifier_is_not_taken_for_a_logarithm():
    term = Claim(show="ind(all(log(t*t + 1) >= a for t in reals)) + log(a) > 0").show.term
    assert [atom.op for atom in outer_atoms(term)] == ["log"]


def test_a_witness_may_have_thousands_of_digits(engine):
    result = engine.check(Claim(given=["a == 1e900", "b == a**5"], show="b < 0"), certify=True)
    assert result.witness.constants["b"] == 10**4500
    assert result.to_dict()["witness"]["constants"]["b"] == "1" + "0" * 4500
    assert "1e+4500" in str(result) and "1e+4500" in result._repr_html_()
    assert recheck(result.certificate).verdict == "refuted"


def test_so_may_an_irrational_one():
    import sympy

    shown = with_decimals(10**4500 * sympy.sqrt(2))
    assert shown[0].endswith("over 1,000 digits)") and shown[-1] == "1.41421...e+4500"


@pytest.mark.parametrize("value", ["9" * 5000, "0x" + "f" * 5000], ids=["decimal", "hexadecimal"])
@pytest.mark.parametrize("key", ["let.a", "format", "name"])
def test_a_long_whole_number_in_a_file_gets_our_message(tmp_path, key, value):
    (path := tmp_path / "mine.toml").write_text(f'{key} = {value}\nshow = "a > 0"')
    with pytest.raises(ValueError) as error:
        load(path)
    assert "set_int_max_str_digits" not in str(error.value) and len(str(error.value)) < 300


def test_python_may_print_as_it_starts(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text("print('hello', end='', flush=True)")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with Engine() as engine:
        assert engine.check(Claim(show="a*a >= 0")).verdict == "proved"


def test_a_worker_reads_its_tasks_from_no_standard_input():
    with Workers() as workers:
        assert workers.run("tests.theorems.mishaps:reading", seconds=10).last == b""


def test_the_callers_decimal_settings_play_no_part(engine, monkeypatch):
    from learners import clean_score

    claim = {"given": "a == 1/3", "show": "exp(a) + b <= 1", "let": {"b": 0.1}}
    expected = str(engine.check(Claim(**claim))), str(clean_score([0, 1], [0, 1], max_rate=0.1))
    traps = dict.fromkeys(decimal.DefaultContext.traps, True)
    for name, value in {"traps": traps, "prec": 2, "Emax": 1, "Emin": -1}.items():
        monkeypatch.setattr(decimal.DefaultContext, name, value)
    with decimal.localcontext(decimal.DefaultContext):
        result = engine.check(Claim(**claim), certify=True)
        assert (str(result), str(clean_score([0, 1], [0, 1], max_rate=0.1))) == expected
        assert recheck(result.certificate).verdict == "refuted"
    assert result.witness.constants["a"] == Fraction(1, 3)


def test_a_high_power_of_several_unknowns_is_still_read():
    assert Claim(show="a**1000*a*b**1000*c**1000 > 0").show.term.size == 15


@pytest.mark.parametrize("command", ["eta", "epsilon", "exp"])
def test_latex_gets_its_advice_under_toml_1_1(tmp_path, monkeypatch, command):
    monkeypatch.setattr("theorems.language.toml.tomllib", tomli)
    (path := tmp_path / "mine.toml").write_text(f'show = "\\{command} > 0"')
    with pytest.raises(ValueError, match=rf"cannot read \\{command}; write it without LaTeX"):
        load(path)


@pytest.mark.skipif(os.name != "posix", reason="reads permissions")
def test_a_file_is_drafted_in_its_own_folder(tmp_path, monkeypatch):
    """On Windows, one that is moved out of a temporary folder stays readable by its owner alone."""
    drafts, replace = [], os.replace
    monkeypatch.setattr(os, "replace", lambda old, new: drafts.append(old) or replace(old, new))
    write_whole(tmp_path / "mine", b"text")
    (tmp_path / "plain").touch()
    assert [os.path.dirname(each) for each in drafts] == [str(tmp_path)]  # noqa: PTH120
    assert len({stat.S_IMODE(each.stat().st_mode) for each in tmp_path.iterdir()}) == 1
    assert len(list(tmp_path.iterdir())) == 2


@pytest.mark.parametrize(("target", "found"), [("paper", 2), (".", 2), ("paper/*.claims.toml", 1)])
def test_a_folder_or_a_pattern_stands_for_its_claim_files(run, tmp_path, target, found):
    files = {"a.claims.toml": TRUE, "more/b.claims.toml": TRUE, "c.toml": "not claims"}
    files |= {".hidden/d.claims.toml": "no", "more/e.claims.toml": '[[bound]]\nmaximize = "0"'}
    for name, content in files.items():
        (tmp_path / "paper" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "paper" / name).write_text(content)
    status, out, _ = run("check", target, "--certificates", "out")
    assert (status, out.count("proved   true")) == (0, found)
    assert run("recheck", "out/*.json")[0] == 0


def test_the_command_gives_its_version(run):
    from importlib.metadata import version

    assert run("--version")[:2] == (0, f"noiseproof {version('noiseproof')}\n")
