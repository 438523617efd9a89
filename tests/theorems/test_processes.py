"""The command as a process: what it imports, and how it ends."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

import theorems
from _noiseproof.workers import Workers
from theorems.cli import main

pytestmark = pytest.mark.skipif(os.name != "posix", reason="uses signals")

ROOT = Path(theorems.__file__).parents[1]
# The real command, in which no search ever ends.
STUCK = """
import sys
from _noiseproof.workers import Workers
from theorems.cli import main

run = Workers.run
Workers.run = lambda self, _, *a, **k: run(self, "tests.theorems.mishaps:stuck", *a, **k)
sys.exit(main(sys.argv[1:]))
"""


@pytest.fixture
def claims(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text("".join(f'[[claim]]\nname = "{n}"\nshow = "a <= a"\n' for n in "abcdef"))
    return str(path)


def bare_python(*arguments, **options):
    """Runs the command where nothing but the standard library can be imported."""
    command = [sys.executable, "-S", "-E", "-m", "theorems", *arguments]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    return subprocess.run(command, cwd=ROOT, text=True, timeout=120, **options)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def has_ended(process):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(process)], capture_output=True).stdout
    return not state.strip() or b"Z" in state


@contextmanager
def stuck_command(claims):
    """The command in a process group of its own, and the processes of its two searches."""
    folder = Path(claims).with_name("processes")
    folder.mkdir()
    with subprocess.Popen(
        [sys.executable, "-c", STUCK, "check", claims, "--jobs", "2", "--timeout", "600"],
        cwd=ROOT,
        text=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=os.environ | {"PROCESSES": str(folder)},
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as command:
        try:
            wait_until(lambda: len(list(folder.iterdir())) == 2)
            yield command, [int(path.name) for path in folder.iterdir()]
        finally:
            with suppress(ProcessLookupError):
                os.killpg(command.pid, signal.SIGKILL)


def test_help_needs_only_the_standard_library():
    run = bare_python("--help")
    assert (run.returncode, run.stderr) == (0, "")
    assert "recheck" in run.stdout


def test_recheck_needs_only_the_standard_library(claims, tmp_path):
    assert main(["check", claims, "--certificates", str(tmp_path / "out")]) == 0
    controller, terminal = os.openpty()
    try:
        run = bare_python("recheck", str(tmp_path / "out"), stdout=terminal)
        assert (run.returncode, run.stderr) == (0, "")
        assert b"show   a <= a" in os.read(controller, 4096)
    finally:
        os.close(controller)
        os.close(terminal)


def test_a_closed_pipe_ends_the_command_quietly(tmp_path):
    (tmp_path / "a.json").write_text("{}")
    reader, writer = os.pipe()
    os.close(reader)
    run = bare_python("recheck", str(tmp_path), stdout=writer)
    os.close(writer)
    assert (run.returncode, run.stderr) == (141, "")


@pytest.mark.parametrize("send", [os.killpg, os.kill], ids=["terminal", "parent-only"])
def test_ctrl_c_leaves_no_process_behind(claims, send):
    with stuck_command(claims) as (command, _):
        send(command.pid, signal.SIGINT)
        err = command.communicate(timeout=60)[1]
        assert (command.returncode, err) == (130, "noiseproof: interrupted\n")
        with pytest.raises(ProcessLookupError):
            os.killpg(command.pid, 0)


def test_the_searches_end_when_the_command_is_killed(claims):
    with stuck_command(claims) as (command, searches):
        assert not any(map(has_ended, searches))
        command.kill()
        wait_until(lambda: all(map(has_ended, searches)))


@pytest.mark.parametrize(
    ("mishap", "verdict", "notes"),
    [
        ("killed", "unknown", ["the solver's process died"]),
        ("hung", "unknown", ["the time ran out"]),
        ("faulty", "unknown", ["internal error, please report it: KeyError: 'faulty'"]),
        ("talkative", "proved", None),
    ],
)
def test_a_lost_solver_costs_only_its_own_claim(
    tmp_path, monkeypatch, capsys, mishap, verdict, notes
):
    path, run = tmp_path / "mine.toml", Workers.run
    path.write_text("".join(f'[[claim]]\nshow = "{n} <= {n}"\n' for n in ("a", mishap, "b", "c")))
    task = "tests.theorems.mishaps:unlucky"
    monkeypatch.setattr(Workers, "run", lambda self, _, *a, **k: run(self, task, *a, **k))
    main(["check", str(path), "--json", "--jobs", "1", "--timeout", "3"])
    results = json.loads(capsys.readouterr().out)["results"]
    assert [r["verdict"] for r in results] == ["proved", verdict, "proved", "proved"]
    assert results[1].get("notes") == notes


def test_an_easy_claim_loads_no_slow_library(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text(
        '[[claim]]\ngiven = "0 <= f(x) <= 1"\nshow = "E(f(x)**2) <= E(f(x))"\n'
        '[[claim]]\nshow = "E(f(x)**2) <= E(f(x))**2"\nexpect = "refuted"\n'
    )
    # In development mode the worker shares stderr, so its imports are listed as well.
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1", "PYTHONDEVMODE": "1"}
    command = [sys.executable, "-m", "theorems", "check", str(path)]
    run = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "z3" in loaded
    assert not loaded & {"sympy", "scipy", "numpy", "hypothesis", "joblib", "rich", "pytest"}
    assert "ResourceWarning" not in run.stderr


def test_a_closed_engine_says_so():
    with theorems.Engine() as engine:
        pass
    with pytest.raises(ValueError, match="is closed"):
        engine.check(theorems.Claim(show="a <= a"))
