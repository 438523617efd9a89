"""The folder that ``check --certificates`` writes to."""

import json
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from theorems.kernel.formats.formulas import read
from theorems.kernel.proof import Conjecture
from theorems.language.claim import PlainClaim
from theorems.plain import PlainResult
from theorems.report.files import write_whole
from theorems.report.lines import distinct

LONGEST_NAME = 80
DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)  # Not files on Windows.


class CertificateFolder:
    """Gives each claim a file of its own, whatever its name and whichever others are checked."""

    def __init__(self, path: Path, claims: Iterable[PlainClaim]) -> None:
        try:
            path.mkdir(parents=True, exist_ok=True)
            TemporaryDirectory(dir=path).cleanup()
        except OSError as error:
            problem = f"cannot write to {path} ({error.strerror}); name another folder"
            raise ValueError(f"--certificates: {problem}") from None
        self._files: dict[PlainClaim, Path] = {}
        # A file that is named twice, as with FILE::NAME, is read twice. Its claims are the same.
        by_content: dict[object, Path] = {}
        taken: dict[str, int] = {}
        for claim in claims:
            content = (claim.name, claim.conjecture)
            if content not in by_content:
                by_content[content] = path / f"{distinct(_stem(claim.name), taken)}.json"
            self._files[claim] = by_content[content]

    def save(self, result: PlainResult) -> PlainResult:
        """Write the result's certificate. Without one, remove that of another claim, and say so."""
        file = self._files[result.claim]
        if result.certificate is not None:
            write_whole(file, result.certificate.encode())
        elif _certifies_another(file, result.claim):
            file.unlink()
            note = f"the stale certificate {file} was removed: it was for another claim"
            return replace(result, notes=(*result.notes, note))
        return result


def _stem(name: str) -> str:
    stem = re.sub(r"[^A-Za-z0-9_]+", "-", name)[:LONGEST_NAME].strip("-") or "claim"
    return f"claim-{stem}" if DEVICES.fullmatch(stem) else stem


def _certifies_another(file: Path, claim: PlainClaim) -> bool:
    try:
        held = json.loads(file.read_bytes())["claim"]
        given, steps = (tuple(map(read, held[key])) for key in ("given", "steps"))
        return Conjecture(given, steps, read(held["show"])) != claim.conjecture
    except (OSError, ValueError, LookupError, TypeError, SyntaxError, RecursionError):
        return False  # It is no certificate, and so not ours to remove.
