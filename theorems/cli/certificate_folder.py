"""The folder that ``check --certificates`` writes to."""

import json
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from theorems.cli.claim_files import files_for
from theorems.kernel import formulas
from theorems.kernel.certificate import tables_in
from theorems.kernel.proof import Conjecture
from theorems.language.claim import PlainClaim
from theorems.plain import PlainResult
from theorems.report.files import write_whole


class CertificateFolder:
    def __init__(self, path: Path, claims: Iterable[PlainClaim]) -> None:
        self._files = files_for(claims, path, ".json", "--certificates")

    def save(self, result: PlainResult) -> PlainResult:
        notes = save_certificate(self._files[result.claim], result.claim, result.certificate)
        return replace(result, notes=(*result.notes, *notes))


def save_certificate(file: Path, claim: PlainClaim | None, certificate: str | None) -> list[str]:
    """Without one, remove that of another claim, and return a note that says so."""
    if certificate is not None:
        write_whole(file, certificate.encode())
    elif _certifies_another(file, claim):
        file.unlink()
        return [f"the stale certificate {file} was removed: it was for another claim"]
    return []


def _certifies_another(file: Path, claim: PlainClaim | None) -> bool:
    try:
        content = json.loads(file.read_bytes())
        tables = {"classes": {}, "functions": [], "takes": {}} | content  # Older ones lack some.
        held, (classes, functions) = content["claim"], tables_in(tables)
        read = partial(formulas.read, classes=classes, functions=functions)
        given, steps = (tuple(map(read, held[key])) for key in ("given", "steps"))
        return Conjecture(given, steps, read(held["show"])) != (claim and claim.conjecture)
    except (
        OSError,
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        SyntaxError,
        RecursionError,
    ):
        return False  # It is no certificate, and so not ours to remove.
