"""Runs the command in this process."""

from contextlib import nullcontext
from types import SimpleNamespace

import pytest

from _noiseproof.workers import Workers
from theorems.cli import main

TRUE = '[[claim]]\nname = "true"\ngiven = "0 <= a <= 1"\nshow = "a*a <= a"\n'


@pytest.fixture(scope="session")
def command_workers():
    """Spares each command the start of a solver. ``test_processes.py`` tests that start."""
    with Workers() as shared:
        yield SimpleNamespace(run=shared.run, start=lambda *_, **__: None, close=lambda: None)


@pytest.fixture
def run(tmp_path, monkeypatch, capsys, command_workers):
    """Runs the command in a folder whose ``mine.toml`` holds ``claims``."""
    monkeypatch.chdir(tmp_path)
    for module in ("starting", "rechecking"):
        monkeypatch.setattr(f"theorems.cli.{module}.Workers", lambda: nullcontext(command_workers))

    def command(*arguments, claims=TRUE):
        (tmp_path / "mine.toml").write_text(claims, encoding="utf-8")
        status = main(arguments)
        return status, *capsys.readouterr()

    return command
