"""A certificate file: the claim it holds, and whether its proof or witness stands."""

import json
import re
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from theorems.kernel.rules import Checker
from theorems.kernel.terms import Rejected, read, require
from theorems.kernel.worlds import World

FORMAT = 1


@dataclass(frozen=True)
class Rechecked:
    """What a certificate was found to show. The name is a label; the claim is what counts."""

    name: str
    verdict: str
    given: tuple[str, ...]
    steps: tuple[str, ...]
    show: str


def recheck(certificate: str | bytes) -> Rechecked:
    """Check a certificate, given as the content of its JSON file.

    Raises
    ------
    ValueError
        If it does not show its verdict. The message names the step that fails.
    """
    try:
        return _recheck(json.loads(certificate))
    except Rejected:
        raise
    except json.JSONDecodeError as error:
        raise Rejected(f"not JSON, or cut short: {error}") from None
    except Exception as error:  # Whatever stops the check, the certificate is not accepted.
        raise Rejected(f"malformed: {type(error).__name__} {str(error)[:200]}") from None


def _recheck(file: Any) -> Rechecked:
    require(file["format"] == FORMAT, f"format {file['format']!r} needs a newer noiseproof")
    claim, verdict = file["claim"], file["verdict"]
    found = Rechecked(
        str(file["name"]), verdict, tuple(claim["given"]), tuple(claim["steps"]), claim["show"]
    )
    given, steps = ([read(text, "c") for text in texts] for texts in (found.given, found.steps))
    show = read(found.show, "c")
    if verdict in ("proved", "vacuous"):
        checker = Checker(given, steps, show)
        if verdict == "vacuous":
            checker.expect_contradiction()
        checker.follow(file["proof"], file["identities"])
        return found
    require(verdict in ("refuted", "ill-defined"), f"{verdict!r} is not a verdict with evidence")
    world = _world(file["witness"])
    valid = world.satisfies(given, where_defined=verdict == "ill-defined")
    require(valid, "in the witness: a hypothesis fails, or the weights are not a distribution")
    if verdict == "refuted":
        at = file["witness"].get("at", {})
        require(not world.truth(show, at), "in the witness: the conclusion holds")
    else:
        undefined = world.first_undefined([*given, *steps, show])
        require(undefined is not None, "in the witness: every term is defined")
    return found


def _world(witness: Any) -> World:
    def exact(text: str) -> Fraction:
        require(re.fullmatch(r"-?\d+(/\d+)?", text), f"in the witness: {text!r} is not a fraction")
        return Fraction(text)

    return World(
        {name: exact(text) for name, text in witness["constants"].items()},
        [exact(atom["weight"]) for atom in witness["atoms"]],
        [{name: exact(text) for name, text in atom["values"].items()} for atom in witness["atoms"]],
    )
