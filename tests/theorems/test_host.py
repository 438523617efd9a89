"""noiseproof inside other people's projects and processes."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from theorems import Claim, check

ROOT = Path(__file__).parents[2]
BIN = Path(sys.executable).parent
CLAIMS = '[[claim]]\nshow = "a*a >= 0"\n[[claim]]\nshow = "a > 0"\nexpect = "refuted"\n'
# Only the Hypothesis search can try cases here, and the false step ends it after one round.
SAMPLED = "Claim(given='0 <= f(x) <= 1', steps='f(x) > 0', show='E(exp(f(x))) <= 3')"


@pytest.fixture
def project(tmp_path):
    """Writes files into a folder, and runs a command there with that folder first on the path."""

    def run(files, *command):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(content)
        environment = os.environ | {"PYTHONPATH": str(tmp_path)}
        options = {"cwd": tmp_path, "env": environment, "capture_output": True, "text": True}
        return subprocess.run(list(map(str, command)), timeout=120, **options)

    return run


@pytest.mark.parametrize(
    ("file", "module"),
    [
        ("theorems.py", "theorems"),
        ("theorems/__init__.py", "theorems"),
        ("theorems/mine.py", "theorems.mine"),
    ],
)
def test_a_project_may_have_its_own_theorems(project, file, module):
    files = {
        file: "MINE = 1\n",
        "test_mine.py": f"from {module} import MINE\ndef test_mine(): assert MINE == 1\n",
        "mine.claims.toml": CLAIMS,
    }
    assert "3 passed" in project(files, sys.executable, "-m", "pytest").stdout
    assert "all as expected" in project({}, BIN / "noiseproof", "check", "mine.claims.toml").stdout


def test_the_worker_does_not_see_the_projects_folder(tmp_path, monkeypatch):
    for name in ("z3", "fractions", "theorems", "_noiseproof"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    assert check(Claim(show="a*a >= 0")).verdict == "proved"


@pytest.mark.parametrize("file", ["samplers.py", "samplers/__init__.py"])
def test_a_projects_own_samplers_are_named_as_a_clash(project, file):
    run = project({file: ""}, sys.executable, "-c", "import theorems; theorems.audit")
    assert f"{file} hides noiseproof's package 'samplers'; rename yours" in run.stderr


def test_a_projects_own_learners_stop_only_what_needs_ours(project):
    files = {"learners.py": "", "mine.toml": CLAIMS}
    run = project(files, BIN / "noiseproof", "reproduce", "--quick")
    assert run.returncode == 2
    assert "learners.py hides noiseproof's package 'learners'" in run.stderr
    assert project({}, sys.executable, "-m", "theorems", "check", "mine.toml").returncode == 0


@pytest.mark.parametrize(
    ("package", "statement"),
    [("samplers", "import samplers.mine"), ("learners", "from learners import mine")],
)
def test_a_folder_that_loses_to_ours_is_named_as_a_clash(project, package, statement):
    script = f"import {package}; print({package}.__all__[0]); {statement}"
    run = project({f"{package}/mine.py": ""}, sys.executable, "-c", script)
    assert run.stdout  # Ours still works.
    assert re.search(f"package '{package}' hides the folder .* no __init__.py", run.stderr)


def test_the_readmes_script_needs_no_fork_and_no_guard(project):
    (script,) = re.findall(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
    without_fork = (
        "import multiprocessing, os\nmultiprocessing.set_start_method('spawn')\ndel os.fork\n"
    )
    run = project({"script.py": without_fork + script}, sys.executable, "script.py")
    assert (run.returncode, run.stderr) == (0, "")


def test_a_search_is_killed_inside_a_daemonic_pool(project):
    script = """
from multiprocessing import Pool
from _noiseproof.workers import Workers
from theorems import Claim, check

def hung(_):
    run = Workers.run
    Workers.run = lambda self, _, *a, **k: run(self, "tests.theorems.mishaps:unlucky", *a, **k)
    return [check(Claim(show=f"{name} <= {name}"), timeout=2) for name in ("hung", "a")]

if __name__ == "__main__":
    with Pool(1) as pool:
        print([(result.verdict, *result.notes) for result in pool.map(hung, [0])[0]])
"""
    run = project({"script.py": script}, sys.executable, "script.py")
    assert run.stdout == "[('unknown', 'the time ran out'), ('proved',)]\n"


@settings(max_examples=1)
@given(st.integers(1, 3))
def test_check_works_inside_a_hypothesis_test(power):
    claim = Claim(given="0 <= f(x) <= 1", steps="f(x) > 0", show=f"E(exp(f(x))**{power}) <= 99")
    result = check(claim, timeout=120)
    assert (result.verdict, len(result.notes)) == ("tested", 1)
    assert result.cases > 50


def test_the_same_seed_gives_the_same_cases_whatever_is_imported(project):
    script = f"""
import json, sys
if sys.argv[1:]:
    import hypothesis, mine
from theorems import Claim, Engine
with Engine() as engine:
    if sys.argv[1:]:
        engine.check(Claim(show="exp(a) >= 1 + a + a*a/2"), certify=True)
    seeds = [2] if sys.argv[1:] else [1, 2]
    print(json.dumps([engine.check({SAMPLED}, seed=s, timeout=100).cases for s in seeds]))
"""
    files = {"script.py": script, "mine.py": f"NUMBERS = {list(range(100, 1000, 7))}\n"}
    alone, beside = (
        json.loads(project(files, sys.executable, "script.py", *more).stdout)
        for more in ([], ["1"])
    )
    assert alone[1:] == beside
    assert 1 < alone[0] != alone[1]
