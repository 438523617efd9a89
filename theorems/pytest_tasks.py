"""What the pytest plugin asks of its worker. The answers hold nothing but built-in types."""

import pickle
from collections.abc import Iterator
from itertools import chain
from typing import Any

from theorems.engine.findings import Finding
from theorems.interpret import as_result
from theorems.language.claim import PlainClaim
from theorems.language.files import read_file
from theorems.report.lines import distinct, printable, printable_lines
from theorems.report.notes import warnings
from theorems.report.terminal import as_text
from theorems.report.verdicts import content, surprise


def collect(path: str) -> Iterator[dict[str, Any]]:
    """The file's claims by the names of their tests, or else why it cannot be read."""
    try:
        problems = read_file(path)
    except ValueError as error:
        yield {"claims": {}, "error": printable_lines(str(error))}
        return
    claims = {}
    taken: dict[str, int] = {}
    for claim in problems:
        if isinstance(claim, PlainClaim):
            # pytest would read "::" in a test's name as a step down into it.
            name = printable(claim.name).replace("::", ": :") or "claim"
            claims[distinct(name, taken)] = pickle.dumps(claim)
    yield {"claims": claims, "error": ""}


def check(pickled: bytes, seconds: float, seed: int) -> Iterator[dict[str, Any]]:
    """For each finding: the warnings, and the report if the verdict is not the expected one."""
    from theorems.engine import tasks

    claim = pickle.loads(pickled)
    for finding in chain([Finding()], tasks.check(claim.conjecture, seconds, seed)):
        result = as_result(claim, finding)
        failure = "" if result.as_expected else as_text([*content(result), *surprise(result)])
        named = [printable(f"{claim.name}: {warning}") for warning in warnings(result)]
        yield {"warnings": named, "failure": failure}
