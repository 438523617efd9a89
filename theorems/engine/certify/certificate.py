"""Writes the certificate for a finding. One is handed out only after the kernel has accepted it."""

import json
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from theorems.certificates.rechecking import recheck
from theorems.certificates.writing import Contents, write
from theorems.engine.certify.trimming import trimmed
from theorems.engine.findings import Caveat, Example, Finding, NoCertificate
from theorems.engine.solvers.smt import OutOfTime, Solver
from theorems.kernel.certificate import Counterexample
from theorems.kernel.check import check
from theorems.kernel.proof import Conjecture, Lemma, Proof
from theorems.kernel.rejection import Rejected
from theorems.language.printer import as_written, free_names, text


def certified(
    name: str, conjecture: Conjecture, finding: Finding, solver: Solver
) -> Iterator[Finding]:
    """The finding with its proof trimmed, and then with a certificate if one is found."""
    evidence: Proof | Counterexample
    try:
        if finding.witness:
            evidence = _evidence(finding.witness, solver)
        elif finding.proof:
            shorter = check(conjecture, trimmed(finding.proof, solver), solver.refutes_again).proof
            finding = replace(finding, proof=shorter)
            yield finding
            evidence = _without_solver(shorter, solver, {})
        else:
            return
    except (NoCertificate, OutOfTime, Rejected, RecursionError):
        yield replace(finding, caveats=(*finding.caveats, Caveat.NO_CERTIFICATE_FOUND))
    else:
        yield _with_certificate(finding, Contents(name, conjecture, evidence))


def _without_solver(proof: Proof, solver: Solver, done: dict[Conjecture, Proof]) -> Proof:
    """Of a trimmed proof, and of its lemmas. Those that are ``done`` are not worked on again."""
    from theorems.engine.certify.splitting import without_solver

    lemmas = {}
    for number, (citation, its_proof) in proof.lemmas.items():
        if citation.lemma not in done:
            done[citation.lemma] = _without_solver(trimmed(its_proof, solver), solver, done)
        lemmas[number] = Lemma(citation, done[citation.lemma])
    return replace(without_solver(proof, solver), lemmas=lemmas)


def _evidence(witness: Example, solver: Solver) -> Counterexample:
    proofs = {
        statement: _without_solver(trimmed(proof, solver), solver, {})
        for statement, proof in witness.proofs.items()
    }
    return Counterexample(witness.world(), witness.at, witness.undefined is not None, proofs)


def _with_certificate(finding: Finding, contents: Contents) -> Finding:
    taken = cache(free_names)
    file = write(contents, lambda term, claim: text(as_written(term, taken(tuple(claim)))))
    certificate = json.dumps(file, indent=1) + "\n"
    try:
        recheck(certificate)
    except Rejected as why:
        return replace(finding, rejection=str(why))
    return replace(finding, certificate=certificate)
