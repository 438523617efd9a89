"""The claim in a certificate, and whether some evidence shows its verdict.

The evidence may come from anywhere, so the code that reads it from the file is not trusted.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from theorems.kernel import formulas
from theorems.kernel.check import check
from theorems.kernel.evaluate import At, World
from theorems.kernel.existence import assumed_by
from theorems.kernel.exponents import with_fixed_exponents
from theorems.kernel.names import classes_in, counts_in, unknowns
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


@dataclass(frozen=True)
class Rechecked:
    """What a certificate was found to show. The name is a label; the claim is what counts."""

    name: str
    verdict: str
    given: tuple[str, ...]
    steps: tuple[str, ...]
    show: str
    # For each name in the claim that is a free class or a classifier: its count.
    classes: Mapping[str, str] = field(default_factory=dict)
    functions: tuple[str, ...] = ()  # The claim's unknown functions, other than of one instance.
    # For those among them that take more than numbers: the sort of each argument.
    takes: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    assumes: tuple[str, ...] = ()  # For a proof: which averages it takes to exist, and where.


def verdict_of(evidence: Proof | Counterexample) -> str:
    """What it would show."""
    if isinstance(evidence, Proof):
        return "vacuous" if evidence.vacuous else "proved"
    return "ill-defined" if evidence.ill_defined else "refuted"


def confirm(
    file: Json,
    evidence: Proof | Counterexample,
    mentioned: Sequence[Term],
    spell: Callable[[Term], str],
) -> Rechecked:
    """What the evidence shows of the file's claim, if the ``mentioned`` averages exist too."""
    conjecture, verdict = replace(claim_in(file), mentioned=tuple(mentioned)), verdict_of(evidence)
    require(file["verdict"] == verdict, "the evidence is for another verdict")
    if isinstance(evidence, Proof):
        check(conjecture, evidence)
        assumed = assumed_by(conjecture.assuming(vacuous=evidence.vacuous))
    else:
        world, at, proofs, assumed = evidence.world, evidence.at, evidence.proofs, []
        check_witness(conjecture, world, at, ill_defined=evidence.ill_defined, proofs=proofs)
    claim, terms = file["claim"], conjecture.terms
    texts = tuple(claim["given"]), tuple(claim["steps"]), claim["show"]
    tables = classes_in(terms), tuple(unknowns(terms)), takes_in(unknowns(terms))
    return Rechecked(str(file["name"]), verdict, *texts, *tables, tuple(map(spell, assumed)))


def takes_in(functions: formulas.Functions) -> dict[str, tuple[str, ...]]:
    """The key ``takes``, which leaves out the functions of numbers alone."""
    mixed = {name: sorts for name, sorts in functions.items() if {*sorts} != {Sort.NUMBER}}
    return {name: tuple(sort.value for sort in sorts) for name, sorts in mixed.items()}


def statement_texts(file: Json) -> list[str]:
    """The hypotheses, the steps and the conclusion."""
    claim = file["claim"]
    return [*claim["given"], *claim["steps"], claim["show"]]


def tables_in(file: Json) -> tuple[formulas.Classes, formulas.Functions]:
    """What is declared under ``classes``, ``functions`` and ``takes``."""
    classes = {name: formulas.declared(count) for name, count in file["classes"].items()}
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
