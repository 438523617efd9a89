"""The claim in a certificate, and whether some evidence shows its verdict.

The evidence may come from anywhere, so the code that reads it from the file is not trusted.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from theorems.kernel import formulas
from theorems.kernel.check import check
from theorems.kernel.evaluate import At, World
from theorems.kernel.exponents import with_fixed_exponents
from theorems.kernel.names import counts_in
from theorems.kernel.proof import Conjecture, Proof
from theorems.kernel.rejection import require
from theorems.kernel.terms import Sort, Term, Unknown, Variable
from theorems.kernel.witness import check_witness

Json = Any


@dataclass(frozen=True)
class Counterexample:
    """A distribution on which the conclusion is false ``at``, or else some term has no value."""

    world: World
    at: At
    ill_defined: bool
    proofs: Mapping[Term, Proof] = field(default_factory=dict)  # Of the world's truths.


def verdict_of(evidence: Proof | Counterexample) -> str:
    """What it would show."""
    if isinstance(evidence, Proof):
        return "vacuous" if evidence.vacuous else "proved"
    return "ill-defined" if evidence.ill_defined else "refuted"


def confirm(file: Json, evidence: Proof | Counterexample, mentioned: Sequence[Term]) -> Conjecture:
    """The file's claim, once the evidence is seen to show its verdict."""
    conjecture = replace(claim_in(file), mentioned=tuple(mentioned))
    require(file["verdict"] == verdict_of(evidence), "the evidence is for another verdict")
    if isinstance(evidence, Proof):
        check(conjecture, evidence)
    else:
        world, at, proofs = evidence.world, evidence.at, evidence.proofs
        check_witness(conjecture, world, at, ill_defined=evidence.ill_defined, proofs=proofs)
    return conjecture


def statement_texts(file: Json) -> list[str]:
    """The hypotheses, the steps and the conclusion."""
    claim = file["claim"]
    return [*claim["given"], *claim["steps"], claim["show"]]


def tables_in(file: Json) -> tuple[formulas.Classes, formulas.Functions]:
    """What is declared under ``classes``, ``functions`` and ``takes``."""
    classes = {name: formulas.read(count, Sort.NUMBER) for name, count in file["classes"].items()}
    takes = {name: tuple(map(Sort, file["takes"].get(name, ()))) for name in file["functions"]}
    return classes, takes


def claim_in(file: Json) -> Conjecture:
    """Of a certificate, or of one of its lemmas."""
    texts, (classes, functions) = statement_texts(file), tables_in(file)
    terms = tuple(formulas.read(text, Sort.CONDITION, classes, functions) for text in texts)
    _require_one_role(texts, terms, functions)
    # Elsewhere a**(2 + 0) has a variable exponent, and so fewer values than the text seems to say.
    # That only makes a proof or a counterexample show more, but these two verdicts less.
    if file["verdict"] in ("vacuous", "ill-defined"):
        terms = tuple(map(with_fixed_exponents, terms))
    hypotheses = len(file["claim"]["given"])
    return Conjecture(terms[:hypotheses], terms[hypotheses:-1], terms[-1])


def _require_one_role(
    texts: Sequence[str], terms: Sequence[Term], functions: formulas.Functions
) -> None:
    """The claim is printed for a reader to judge, so each name must mean one thing."""
    roles: dict[str, object] = {}
    for text in texts:
        roles |= dict.fromkeys(formulas.instance_names(text, functions), "instance")
    for name in set().union(*(formulas.looping_over("reals", text) for text in texts)):
        require(name not in roles, f"in the claim: {name!r} has two meanings")
    for part in (*(part for term in terms for part in term.parts), *counts_in(terms)):
        if isinstance(part, Variable | Unknown):
            shape = (part.sort, part.takes if isinstance(part, Unknown) else ())
            role = "instance" if part.sort is Sort.INSTANCE else shape
            is_its_only_role = roles.setdefault(part.name, role) == role
            require(is_its_only_role, f"in the claim: {part.name!r} has two meanings")
