"""One claim's file, and the library and the project file that go beside it."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from theorems.coq.identifiers import commented, identifier
from theorems.coq.layout import WIDTH, wrapped
from theorems.coq.measurability import NeedsFinite
from theorems.coq.statement import stated
from theorems.coq.theorem import UNFOLD, Arguer
from theorems.kernel.certificate import Counterexample, verdict_of
from theorems.kernel.proof import Conjecture, Proof
from theorems.language.claim import PlainClaim

ROOT = "Noiseproof"  # The logical name of an exported folder.
_LIBRARY = Path(__file__).with_name("library")
_TRUSTED = ("Spec.v", "Sampling.v")  # They define the words of the statements.
_ENDINGS = {"vacuous": "_is_vacuous", "refuted": "_is_false", "ill-defined": "_is_ill_defined"}
_OUTCOMES = {
    "proved": "The theorem says that the statement holds.",
    "vacuous": "The theorem says that the hypotheses contradict each other.",
    "refuted": "The theorem says that the statement is false.",
    "ill-defined": "The theorem says that the hypotheses leave some term without a value.",
}
_EVEN_IF_FINITE = " That is so even if the distribution is finite."
_MARKED = "The fixed {0} is any point at which {1} is positive."


@dataclass(frozen=True)
class CoqFile:
    """The ``statement`` is all that has to be read. It ends with the line of the theorem."""

    theorem: str
    statement: str
    proof: str
    only_finite: str | None = None  # Why it is only for finite distributions, if it is.

    @property
    def text(self) -> str:
        return f"{self.statement}\n{self.proof}"


def coq_file(
    name: str,
    conjecture: Conjecture,
    evidence: Proof | Counterexample,
    claim: PlainClaim | None = None,
) -> CoqFile:
    """The evidence is not checked here. The ``claim`` gives the names. May raise NotExported."""
    verdict, only_finite = verdict_of(evidence), None
    theorem = identifier(name) + _ENDINGS.get(verdict, "")
    if isinstance(evidence, Counterexample):
        claimed, setting, script = Arguer().refuted(conjecture, evidence)
    else:
        try:
            claimed, setting, script = Arguer().proved(conjecture, evidence)
        except NeedsFinite as why:
            theorem, only_finite = f"{theorem}_for_finite_distributions", str(why)
            claimed, setting, script = Arguer(only_finite=True).proved(conjecture, evidence)
    module, variables, definitions = stated(claimed, setting, claim)
    always = " ".join(["Claim.statement", *variables])
    always = f"forall {' '.join(variables)}, {always}" if variables else always
    goal = always if isinstance(evidence, Proof) else f"~ ({always})"
    lines = [
        _heading(name, verdict, claim, even_if_finite=setting.is_finite and not only_finite),
        "",
        f"From {ROOT} Require Import Spec{' Sampling' * setting.has_samples}.",
        "",
        *module,
        "",
        f"From {ROOT}.Support Require All.",  # Only the proof imports it, and sees its names.
        "",
        *wrapped(f"Theorem {theorem} : {goal}."),
    ]
    unfolded = " ".join(f"Claim.{each}" for each in ["statement", *definitions])
    proof = [line.replace(UNFOLD, f"cbv beta delta [{unfolded}]") for line in script]
    body = "".join(f"  {line}\n" for line in ["Import All.", *proof])
    return CoqFile(theorem, "\n".join(lines), f"Proof.\n{body}Qed.\n", only_finite)


def _heading(name: str, verdict: str, claim: PlainClaim | None, *, even_if_finite: bool) -> str:
    about = [name, *([claim.title, claim.source] if claim else [])]
    about.append(_OUTCOMES[verdict] + _EVEN_IF_FINITE * even_if_finite)
    if claim:
        about += [
            _MARKED.format(point.name, mark.name) for point, mark in claim.points.marks.items()
        ]
    lines = [line for each in about for line in textwrap.wrap(commented(each), WIDTH - 7)]
    return "(** " + "\n    ".join(lines) + " *)"


def library() -> Iterator[tuple[str, str]]:
    """The path and the text of each file that every export shares."""
    for path in (*_TRUSTED, "Bridge.v", *_files_in("Support"), *_files_in("Measure")):
        yield path, (_LIBRARY / path).read_text(encoding="utf-8")


@cache
def _files_in(folder: str) -> tuple[str, ...]:
    return tuple(sorted(f"{folder}/{each.name}" for each in (_LIBRARY / folder).glob("*.v")))


def project(claims: Sequence[str]) -> str:
    """``_CoqProject``, for these files. It leaves out the bridge, which needs more than Coq."""
    return _project("Support", claims)


def bridge_project() -> str:
    return _project("Measure", ["Bridge.v"])


def _project(folder: str, last: Sequence[str]) -> str:
    lines = (f"-Q . {ROOT}", *_TRUSTED, *_files_in(folder), *last)
    return "".join(f"{line}\n" for line in lines)
