"""Stored certificates, and the parts for writing one by hand, honest or forged."""

import json
from pathlib import Path

import pytest

from theorems.certificates.rechecking import recheck

LINES = Path(__file__).with_name("certificates.jsonl").read_text(encoding="utf-8").splitlines()
STORED = {json.loads(line)["name"]: line for line in LINES}


def certificate(verdict, show, given=(), steps=(), **evidence):
    claim = {"given": given, "steps": steps, "show": show}
    return json.dumps({"format": 1, "name": "n", "verdict": verdict, "claim": claim, **evidence})


def proof(show, *goals, given=(), steps=(), identities=None, verdict="proved"):
    return certificate(verdict, show, given, steps, proof=goals, identities=identities or {})


def block(cases, *moves):
    return {"moves": moves, "cases": cases}


def goal(label, cases, *moves):
    return {"goal": label, **block(cases, *moves)}


def against(label):
    return {"contradicts": label}


def split(comparison, true, false):
    return {"split": comparison, "true": true, "false": false}


def clash(comparison, name="h", assumed="goal"):
    """Two cases: where the comparison holds the assumption fails, and elsewhere the fact does."""
    return split(comparison, against(assumed), against(name))


def use(label, name="h", **at):
    return {"name": name, "use": label, "at": at}


def summand(coefficient, *factors):
    """Each factor is an average followed by its instances."""
    drawn = [{"average": average, "at": at} for average, *at in factors]
    return {"coefficient": coefficient, "factors": drawn}


def lifting(summands, inner, strict=False, name="h"):
    return {"name": name, "lift": [summands], "strict": strict, "proof": inner}


def witness(verdict, show, constants=(), atoms=(("1", {}),), given=(), steps=(), **more):
    listed = [{"weight": weight, "values": values} for weight, values in atoms]
    found = {"constants": dict(constants), "atoms": listed, **more}
    return certificate(verdict, show, given, steps, witness=found)


def assert_rejected(content, message):
    with pytest.raises(ValueError, match=message):
        recheck(content)
