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
from theorems.cli import main
from theorems.engine import api

pytestmark = pytest.mark.skipif(os.name != "posix", reason="uses signals and fork")

ROOT = Path(theorems.__file__).parents[1]
# The real command, in which each search reports its process and then never ends.
STUCK = """
import os, sys, time
from theorems.cli import main
from theorems.engine import api

def stuck(*_):
    os.write(1, b"%d\\n" % os.getpid())
    time.sleep(600)
    yield

api.investigate = stuck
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


@contextmanager
def stuck_command(claims):
    """The command in a process group of its own, and the processes of its two searches."""
    with subprocess.Popen(
        [sys.executable, "-c", STUCK, "check", claims, "--jobs", "2", "--timeout", "600"],
        cwd=ROOT,
        text=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as command:
        try:
            yield command, [int(command.stdout.readline()) for _ in range(2)]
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
    with stuck_command(claims) as (command, _):
        command.kill()
        # The searches hold the pipes open, so this returns only once they have ended.
        assert command.communicate(timeout=60) == ("", "")


@pytest.mark.parametrize(
    ("mishap", "note"),
    [
        (lambda: os.kill(os.getpid(), signal.SIGKILL), "the solver's process died"),
        (lambda: time.sleep(600), "the time ran out"),
    ],
    ids=["killed", "hung"],
)
def test_a_lost_solver_costs_only_its_own_claim(claims, monkeypatch, capsys, mishap, note):
    investigate, parent = api.investigate, os.getpid()

    def unlucky(claim, *rest):
        if claim.name == "b" and os.getpid() != parent:
            mishap()
        yield from investigate(claim, *rest)

    monkeypatch.setattr(api, "investigate", unlucky)
    assert main(["check", claims, "--json", "--jobs", "2", "--timeout", "2"]) == 3
    results = json.loads(capsys.readouterr().out)["results"]
    assert [r["verdict"] for r in results] == ["proved", "unknown", *["proved"] * 4]
    assert results[1]["notes"] == [note]
