"""Writes the certificate for a result. One is handed out only after the kernel has accepted it."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from theorems.engine.proofs import Replay, derivation, trim
from theorems.engine.smt import OutOfTime
from theorems.engine.splitting import NoCertificate, Splitter
from theorems.kernel.certificate import FORMAT, recheck
from theorems.kernel.terms import Rejected
from theorems.language.printer import text
from theorems.results import Result


def certified(result: Result, proof: Replay) -> Iterator[Result]:
    """The result with its proof trimmed, and then with a certificate if one is found."""
    if result.witness:
        yield _with_certificate(result, {"witness": result.witness.to_dict()})
    elif result.verdict in ("proved", "vacuous"):
        splitter = Splitter(proof.solver)
        try:
            blocks = {goal: trim(block, proof.solver) for goal, block in proof.blocks.items()}
            yield (result := replace(result, derivation=derivation(proof.proved, blocks)))
            goals = [
                {"goal": goal, **block.to_json(text, lambda inner: splitter.cases(inner.core))}
                for goal, block in blocks.items()
            ]
        except (NoCertificate, OutOfTime, Rejected, RecursionError):
            yield _without_certificate(result, "none was found, so the verdict rests on Z3")
        else:
            yield _with_certificate(result, {"proof": goals, "identities": splitter.identities})


def _with_certificate(result: Result, evidence: dict[str, Any]) -> Result:
    claim = result.claim
    file = {
        "format": FORMAT,
        "name": claim.name,
        "verdict": result.verdict,
        "claim": {
            "given": [text(statement.term) for statement in claim.given],
            "steps": [text(statement.term) for statement in claim.steps],
            "show": text(claim.show.term),
        },
    }
    content = json.dumps(file | evidence, indent=1) + "\n"
    try:
        recheck(content)
    except Rejected as why:
        return _without_certificate(result, f"the checker cannot follow this one ({why})")
    return replace(result, certificate=content)


def _without_certificate(result: Result, why: str) -> Result:
    return replace(result, notes=(*result.notes, f"no certificate: {why}"))
