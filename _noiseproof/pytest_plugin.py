"""Collects ``*.claims.toml``, one test per claim.

Every pytest run loads this module, so it must not disturb a project. Claims are read and checked
in a worker process, and nothing of ``theorems`` is imported here.
"""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from _noiseproof.options import DEFAULT_SECONDS, SUFFIX, seconds
from _noiseproof.workers import Outcome, Workers

WORKERS = pytest.StashKey[Workers]()
OUTCOMES = pytest.StashKey[dict[str, Outcome]]()  # By key, so that a lemma is proved once.
Packed = tuple[str, bytes, list[Any]]  # A claim's key, the claim, and its lemmas likewise.


class ClaimWarning(UserWarning):
    """A claim may not say what its writer meant."""


class UnexpectedVerdict(AssertionError):
    """Its message is the report on the claim."""


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("noiseproof", f"claims in *{SUFFIX}")
    group.addoption(
        "--claim-timeout",
        type=seconds,
        default=DEFAULT_SECONDS,
        metavar="SECONDS",
        help="the time for each claim (default: 30)",
    )
    group.addoption(
        "--claim-seed", type=int, default=0, metavar="N", help="for the random search (default: 0)"
    )


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> "ClaimFile | None":
    if file_path.name.lower().endswith(SUFFIX):
        return ClaimFile.from_parent(parent, path=file_path)
    return None


def _workers(config: pytest.Config) -> Workers:
    if WORKERS not in config.stash:
        config.stash[WORKERS] = Workers()
        config.add_cleanup(config.stash[WORKERS].close)
    return config.stash[WORKERS]


class ClaimFile(pytest.File):
    def collect(self) -> Iterator["ClaimTest"]:
        task = "theorems.pytest_tasks:collect"
        found, mishap, _ = _workers(self.config).run(task, str(self.path), seconds=math.inf)
        if mishap or found["error"]:
            raise self.CollectError(mishap or found["error"])
        for name, claim in found["claims"].items():
            # Given as text, the id is split at any "[" just as it is when --lf reads it back.
            nodeid = f"{self.nodeid}::{name}"
            yield ClaimTest.from_parent(self, name=name, nodeid=nodeid, claim=claim)


class ClaimTest(pytest.Item):
    def __init__(self, *, claim: Packed, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._claim = claim  # Only a worker can open it.

    def _check(self, packed: Packed) -> Outcome:
        key, claim, lemmas = packed
        outcomes = self.config.stash.setdefault(OUTCOMES, {})
        earlier = [outcomes.get(lemma[0]) or self._check(lemma) for lemma in lemmas]
        findings = [each.last["finding"] if each.last else b"" for each in earlier]
        timeout, seed = self.config.option.claim_timeout, self.config.option.claim_seed
        outcome = _workers(self.config).run(
            "theorems.pytest_tasks:check", claim, findings, timeout, seed, seconds=timeout
        )
        outcomes[key] = outcome.after(earlier)
        return outcomes[key]

    def runtest(self) -> None:
        outcome = self._check(self._claim)
        report, mishap, _ = outcome
        if report is None:
            raise UnexpectedVerdict(mishap)
        for warning in report["warnings"]:
            self.warn(ClaimWarning(warning))
        if report["failure"]:
            note = f"\n  note: {mishap}" if mishap else ""
            raise UnexpectedVerdict(report["failure"] + note)
        if outcome.crash:
            raise UnexpectedVerdict(outcome.crash)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, UnexpectedVerdict):
            return str(excinfo.value)
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name
