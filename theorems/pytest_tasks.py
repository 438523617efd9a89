"""What the pytest plugin asks of its worker. The answers hold nothing but built-in types."""

import pickle
from collections.abc import Iterator, Sequence
from functools import cache
from hashlib import sha256
from itertools import chain
from typing import Any

from theorems.claims import Claim
from theorems.engine.findings import Finding
from theorems.interpret import as_result
from theorems.language.claim import PlainClaim
from theorems.language.files import read_file
from theorems.language.silence import collapse_error, collapse_question
from theorems.report.lines import distinct, printable, printable_lines
from theorems.report.notes import warnings
from theorems.report.terminal import as_text
from theorems.report.verdicts import content, surprise

# A key that only equal claims share, the pickled claim, and the same for each lemma that it uses.
Packed = tuple[str, bytes, list[Any]]


def collect(path: str) -> Iterator[dict[str, Any]]:
    """The file's claims by the names of their tests, or else why it cannot be read."""
    try:
        problems = read_file(path, Claim)
    except ValueError as error:
        yield {"claims": {}, "error": printable_lines(str(error))}
        return
    claims = {}
    taken: dict[str, int] = {}
    packed: dict[PlainClaim, Packed] = {}
    for claim in problems:
        if isinstance(claim, PlainClaim):
            # pytest would read "::" in a test's name as a step down into it.
            name = printable(claim.name).replace("::", ": :") or "claim"
            claims[distinct(name, taken)] = _packed(claim, packed)
    yield {"claims": claims, "error": ""}


def _packed(claim: PlainClaim, done: dict[PlainClaim, Packed]) -> Packed:
    if claim not in done:
        lemmas = [_packed(use.claim, done) for use in claim.uses]
        replacements = [use.citation.replacements for use in claim.uses]
        statements = (claim.conjecture.given, claim.conjecture.steps, claim.conjecture.show)
        identity = repr((statements, claim.outline, replacements, [key for key, _, _ in lemmas]))
        done[claim] = sha256(identity.encode()).hexdigest(), pickle.dumps(claim), lemmas
    return done[claim]


def check(
    pickled: bytes, lemmas: Sequence[bytes], seconds: float, seed: int
) -> Iterator[dict[str, Any]]:
    """For each finding: the warnings, and the report if the result is not as expected.

    It also gives the finding itself, to be among the ``lemmas`` of another claim.
    """
    from theorems.engine import tasks

    claim = pickle.loads(pickled)
    found = [pickle.loads(each) if each else Finding() for each in lemmas]
    proofs = [each.lemma_proof for each in found]
    findings = tasks.check(claim.conjecture, seconds, seed, None, claim.outline, proofs)

    @cache
    def refusal_of_a_proof() -> str:
        question = collapse_question(claim)
        collapse = question and next(tasks.collapse(*question, seconds))
        return printable_lines(str(collapse_error(claim, *collapse))) if collapse else ""

    for finding in chain([Finding()], findings):
        result = as_result(claim, finding, found)
        failure = "" if result.as_expected else as_text([*content(result), *surprise(result)])
        if finding.verdict == "proved" and (refusal := refusal_of_a_proof()):
            failure = refusal
        named = [printable(f"{claim.name}: {warning}") for warning in warnings(result)]
        yield {"warnings": named, "failure": failure, "finding": pickle.dumps(finding)}
