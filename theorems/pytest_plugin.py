"""Collects ``*.claims.toml``, one test per claim.

Every pytest run loads this module, so it imports the rest only once it has found such a file.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from theorems.cli.arguments import seconds
from theorems.report.lines import distinct, printable, printable_lines

if TYPE_CHECKING:
    from theorems.language.claim import Claim

SUFFIX = ".claims.toml"


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("noiseproof", f"claims in *{SUFFIX}")
    group.addoption(
        "--claim-timeout",
        type=seconds,
        default=30.0,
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


class ClaimFile(pytest.File):
    def collect(self) -> Iterator["ClaimTest"]:
        from theorems.language.claim import Claim
        from theorems.language.files import read_file

        try:
            problems = read_file(self.path)
        except ValueError as error:
            raise self.CollectError(printable_lines(str(error))) from None
        taken: dict[str, int] = {}
        for claim in (problem for problem in problems if isinstance(problem, Claim)):
            # pytest would read "::" in a test's name as a step down into it.
            name = printable(claim.name).replace("::", ": :") or "claim"
            yield ClaimTest.from_parent(self, name=distinct(name, taken), claim=claim)


class UnexpectedVerdict(AssertionError):
    """Its message is the report on the claim."""


class ClaimTest(pytest.Item):
    def __init__(self, *, claim: "Claim", **arguments: Any) -> None:
        super().__init__(**arguments)
        self.claim = claim

    def runtest(self) -> None:
        from theorems.engine.api import check
        from theorems.report.terminal import as_text
        from theorems.report.verdicts import content, surprise

        options = self.config.option
        result = check(self.claim, timeout=options.claim_timeout, seed=options.claim_seed)
        if not result.as_expected:
            raise UnexpectedVerdict(as_text([*content(result), *surprise(result)]))

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, UnexpectedVerdict):
            return str(excinfo.value)
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name
