"""Results in the form that ``--json`` prints. Later releases only add keys."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from theorems.language.exact import number_text
from theorems.language.printer import text
from theorems.plain import (
    Breakdown,
    Outcome,
    PlainBoundResult,
    PlainResult,
    PlainWeakening,
    PlainWhenResult,
    PlainWitness,
    Sample,
    Solution,
    Summand,
)
from theorems.report.answers import family_dict
from theorems.report.as_toml import as_toml
from theorems.report.bad_chances import bad_chances
from theorems.report.breakdowns import breakdowns
from theorems.report.drawn import DrawnWorld, world_of
from theorems.report.folding import Folder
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
            plain = _present(functions=value.functions, at=dict(value.at), undefined=undefined)
            world = world_of(value)
            return found | plain | (_present(**_drawn_keys(value, world)) if world else {})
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


def _drawn_keys(witness: PlainWitness, world: DrawnWorld) -> dict[str, Any]:
    samples = world.named_samples
    keys = {
        "at": {name: samples[e].name if e in samples else e for name, e in witness.at.items()},
        "outcomes": list(map(_as_data, world.outcomes.values())),
        "samples": [_fields(each) for each in samples.values()],
        "learners": world.learners,
    }
    if bad := bad_chances(witness):
        undefined = text(witness.problem.let[bad.draw].head)
        return keys | {"undefined": undefined, "bad_chances": _fields(bad)}
    if witness.undefined:
        return keys | {"undefined": text(Folder(witness.problem).named(witness.undefined))}
    return keys | {"averages": list(map(_as_data, breakdowns(world)))}


def _fields(record: Any) -> dict[str, Any]:
    return {each.name: _as_data(getattr(record, each.name)) for each in fields(record)}


def _as_data(value: Any) -> Any:
    """A position stays a whole number, a value becomes text, and a sample goes by its name."""
    match value:
        case None | int() | str():
            return value
        case Sample():
            return value.name
        case Outcome() | Summand() | Breakdown():
            return _fields(value)
        case tuple():
            return list(map(_as_data, value))
        case Mapping():
            return {key: _as_data(each) for key, each in value.items()}
    return number_text(value)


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
