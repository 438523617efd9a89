"""From claims and certificates to a Coq project: the library, and a file for each of them."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from _noiseproof.workers import Workers
from theorems.coq.files import bridge_project, library, project
from theorems.coq.identifiers import identifier
from theorems.coq.task import Translation
from theorems.language.claim import PlainClaim
from theorems.language.errors import quote
from theorems.plain import UNDECIDED, Fault, NoTruthValue, PlainResult
from theorems.report.files import DEVICES, write_whole

PROJECT = "_CoqProject"
NONE_IN_TIME = "no certificate: none was found in time"
Source = PlainClaim | PlainResult | str | bytes | Path  # The last three are a certificate.


@dataclass(frozen=True)
class Exported(NoTruthValue):
    """What became of one claim or certificate.

    Attributes
    ----------
    verdict
        As for ``check``, or "rejected" for a certificate that the kernel does not accept.
    path
        Its file, or None if it was not exported.
    reason
        Why it was not.
    theorem
        The name of the theorem in Coq.
    statement
        The part of the file that has to be read.
    only_finite
        Why the theorem is only for finite distributions, if it is.
    faults
        As in a ``Result``.
    """

    name: str
    verdict: str
    path: Path | None = None
    reason: str | None = None
    theorem: str | None = None
    statement: str | None = field(default=None, repr=False)
    only_finite: str | None = None
    faults: tuple[Fault, ...] = ()

    _what_to_test = "test .path is not None"


def as_sources(what: Any) -> list[Source]:
    """One or several. The catalogue stands for its claims."""
    several = what.values() if isinstance(what, Mapping) else what
    sources = (
        list(several) if isinstance(what, Iterable) and not isinstance(what, Source) else [what]
    )
    for each in sources:
        is_a_name = isinstance(each, str) and not each.lstrip("\ufeff \t\r\n").startswith("{")
        if is_a_name or not isinstance(each, Source):
            raise TypeError(
                f"what: cannot export {quote(each)}; pass a Claim, catalogue[NAME], load(FILE), "
                "a Result, or the text or the Path of a certificate"
            )
    return sources


class Exporter(NamedTuple):
    """``certify`` checks a claim, and asks for its certificate."""

    certify: Callable[[Any], PlainResult]
    workers: Workers
    seconds: float

    def translation(self, source: Source) -> tuple[Translation, tuple[Fault, ...]]:
        if isinstance(source, PlainResult) and not source.certificate:
            source = source.claim
        if isinstance(source, PlainClaim):
            source = self.certify(source)
        if not isinstance(source, PlainResult):
            content = source.read_bytes() if isinstance(source, Path) else source
            label = str(source) if isinstance(source, Path) else "certificate"
            return self._translated(content, None, Translation(label, "unknown"))
        known = Translation(source.claim.name, source.verdict)
        if not source.certificate:
            notes = (note for note in source.notes if note.startswith("no certificate"))
            reason = (
                "it is not decided" if source.verdict in UNDECIDED else next(notes, NONE_IN_TIME)
            )
            return known._replace(reason=reason), source.faults
        found, faults = self._translated(source.certificate, source.claim, known)
        return found, source.faults + faults

    def _translated(
        self, certificate: str | bytes, claim: PlainClaim | None, known: Translation
    ) -> tuple[Translation, tuple[Fault, ...]]:
        """A file can be written to keep the kernel busy, so this runs where it can be ended."""
        task = "theorems.coq.task:translated"
        outcome = self.workers.run(task, certificate, claim, seconds=self.seconds)
        found = outcome.last or known
        found = found._replace(name=found.name or known.name, reason=found.reason or outcome.mishap)
        return found, (Fault("crash", outcome.crash),) if outcome.crash else ()


class CoqFolder:
    """It is a whole project after each claim, and keeps what earlier exports wrote."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        if not isinstance(path, str | os.PathLike) or not os.fspath(path):
            raise TypeError(f"coq must be the path of a folder, got {quote(path)}")
        self.path = Path(path)
        # With what each is for.
        self._stems: dict[str, object] = dict.fromkeys(("spec", "sampling", "bridge"))
        try:
            self._listed = self._earlier_files()
            for name, text in (*library(), (f"{PROJECT}.bridge", bridge_project())):
                (self.path / name).parent.mkdir(parents=True, exist_ok=True)
                self._write(name, text)
        except OSError as error:
            problem = f"cannot write to {self.path} ({error.strerror}); name another folder"
            raise ValueError(f"coq: {problem}") from None
        self._write(PROJECT, project(sorted(self._listed)))

    def _earlier_files(self) -> set[str]:
        file, ours = self.path / PROJECT, project([]).splitlines()
        lines = file.read_text("utf-8", "replace").splitlines() if file.exists() else []
        others = (any(self.path.glob(f"{each}*.v")) for each in ("", "Support/", "Measure/"))
        if lines[:1] != ours[:1] and (lines or any(others)):
            raise ValueError(
                f"coq: {self.path} holds Coq files that no export wrote; name another folder"
            )
        own = (each for each in lines if each.endswith(".v") and "/" not in each)
        return {each for each in own if each not in ours and (self.path / each).exists()}

    def _write(self, name: str, text: str) -> None:
        """An unchanged file keeps its date, so that ``make`` does not check it again."""
        path, content = self.path / name, text.encode()
        if not path.is_file() or path.read_bytes() != content:
            write_whole(path, content)

    def file_for(self, name: str, content: object) -> str:
        """Safe, and distinct in any case of letters from that for any other content."""
        first = identifier(name.replace("'", "_"))
        if first.startswith("_") or DEVICES.fullmatch(first):
            first = f"n_{first}"
        stem, number = first, 1
        while self._stems.setdefault(stem.lower(), (name, content)) != (name, content):
            number += 1
            stem = f"{first}_{number}"
        return f"{stem}.v"

    def add(self, source: Source, found: Translation, faults: tuple[Fault, ...]) -> Exported:
        """Writes the file. Without one, an older file for that claim is left out of the project."""
        name, verdict, file, reason = found
        claim = getattr(source, "claim", source)
        if isinstance(claim, PlainClaim):
            own = self.file_for(name, claim.conjecture)
            self._listed.discard(own)
        elif file:
            own = self.file_for(name, file.statement)
        if file:
            self._write(own, file.text)
            self._listed.add(own)
        self._write(PROJECT, project(sorted(self._listed)))
        if not file:
            return Exported(name, verdict, reason=reason, faults=faults)
        parts = file.theorem, file.statement, file.only_finite
        return Exported(name, verdict, self.path / own, None, *parts, faults)
