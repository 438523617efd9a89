"""Results in the form that ``--json`` prints. Later releases only add keys."""

from collections.abc import Mapping
from typing import Any

from theorems.language.exact import number_text
from theorems.language.printer import text
from theorems.plain import (
    PlainBoundResult,
    PlainResult,
    PlainWeakening,
    PlainWhenResult,
    PlainWitness,
    Solution,
)
from theorems.report.answers import family_dict
from theorems.report.as_toml import as_toml
from theorems.report.notes import notes


def to_dict(value: object) -> dict[str, Any]:
    faults = [fault._asdict() for fault in getattr(value, "faults", ())]
    return _own_keys(value) | _present(faults=faults)


def _own_keys(value: object) -> dict[str, Any]:
    match value:
        case PlainWitness():
            atoms = [
                {"weight": number_text(atom.weight), "values": _numbers(atom.values)}
                for atom in value.atoms
            ]
            found: dict[str, Any] = {"constants": _numbers(value.constants), "atoms": atoms}
            undefined = text(value.undefined) if value.undefined else None
            return found | _present(
                functions=value.functions, at=dict(value.at), undefined=undefined
            )
        case PlainResult():
            tried = {"cases": value.cases, "atoms": value.atoms}
            return {
                "name": value.claim.name,
                "verdict": value.verdict,
                "expected": value.claim.expect,
                "certified": value.certified,
                "seconds": round(value.seconds, 4),
                **_present(
                    witness=_witness(value.witness),
                    hypotheses=list(value.hypotheses),
                    step_witness=_witness(value.step_witness),
                    gaps=[{"line": line, "witness": to_dict(at)} for line, at in value.gaps],
                    missing_case=_witness(value.missing_case),
                    stopped_at=value.left and str(value.left.statement),
                    stopped_at_witness=value.left and _witness(value.left.witness),
                    proved_for=[dict(sizes) for sizes in value.proved_for],
                    notes=notes(value),
                ),
                **(tried if value.cases else {}),
            }
        case PlainBoundResult():
            return {
                "name": value.bound.name,
                "lower": None if value.lower is None else number_text(value.lower),
                "upper": None if value.upper is None else number_text(value.upper),
                "witness": _witness(value.witness),
                "seconds": round(value.seconds, 4),
                **_present(notes=list(value.notes)),
                **(
                    {"formula": value.formula, "attained": value.attained}
                    if value.bound.in_terms_of
                    else {}
                ),
                **_solution(value.solution),
            }
        case PlainWhenResult():
            return {
                "name": value.claim.name,
                "solve_for": value.claim.solve_for,
                "condition": value.condition,
                "exact": value.exact,
                "seconds": round(value.seconds, 4),
                **_present(witness=_witness(value.witness), notes=list(value.notes)),
                **_solution(value.solution),
            }
        case PlainWeakening():
            hypotheses = [
                {
                    "name": need.name,
                    "needed": need.needed,
                    "witness": _witness(need.witness),
                    "verdict": need.result.verdict,
                    "needed_for": need.needed_for,
                    **_present(where_defined=_outcome(need.where_defined)),
                }
                for need in value.hypotheses
            ]
            whole = value.result
            found = {"name": whole.claim.name, "verdict": whole.verdict, "hypotheses": hypotheses}
            return found | _present(notes=notes(whole))
    raise TypeError(f"{type(value).__name__} has no JSON form")


def _outcome(result: PlainResult | None) -> dict[str, Any] | None:
    if result is None:
        return None
    return {"verdict": result.verdict, "witness": _witness(result.witness)}


def _solution(solution: Solution) -> dict[str, Any]:
    return {"certified": solution.certificate is not None} | _present(
        guess=solution.unproved,
        claim=solution.theorem and as_toml(solution.theorem),
        families=[family_dict(*case) for case in solution.cases],
    )


def _numbers(values: Mapping[str, Any]) -> dict[str, str]:
    return {name: number_text(value) for name, value in values.items()}


def _witness(witness: PlainWitness | None) -> dict[str, Any] | None:
    return to_dict(witness) if witness else None


def _present(**keys: object) -> dict[str, Any]:
    return {key: value for key, value in keys.items() if value}
