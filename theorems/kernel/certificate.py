"""A certificate file: the claim that it holds, and whether its proof or witness stands."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from types import MappingProxyType

from theorems.kernel.check import check
from theorems.kernel.formats import format_1, format_2, format_3, format_4
from theorems.kernel.proof import Proof
from theorems.kernel.rejection import Rejected, require
from theorems.kernel.terms import unknowns
from theorems.kernel.witness import check_witness

READERS = MappingProxyType({1: format_1.read, 2: format_2.read, 3: format_3.read, 4: format_4.read})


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
    functions: tuple[str, ...] = ()  # The claim's unknown functions of numbers.


def recheck(certificate: str | bytes) -> Rechecked:
    """Check a certificate, given as the content of its JSON file.

    Raises
    ------
    ValueError
        If it does not show its verdict. The message names the step that fails.
    """
    try:
        return _recheck(certificate)
    except Rejected:
        raise
    except json.JSONDecodeError as error:
        raise Rejected(f"not JSON, or cut short: {error}") from None
    except Exception as error:  # Whatever stops the check, the certificate is not accepted.
        raise Rejected(f"malformed: {type(error).__name__} {str(error)[:200]}") from None


def _recheck(certificate: str | bytes) -> Rechecked:
    """Read the file in its own format, and check its evidence against the claim in it."""
    file = json.loads(certificate)
    require(file["format"] in READERS, f"format {file['format']!r} needs a newer noiseproof")
    contents, texts = READERS[file["format"]](file)
    conjecture, evidence = contents.conjecture, contents.evidence
    if isinstance(evidence, Proof):
        check(conjecture, evidence)
    else:
        check_witness(
            conjecture,
            evidence.world,
            evidence.at,
            ill_defined=evidence.ill_defined,
            proofs=evidence.proofs,
        )
    classes = format_2.classes_in(conjecture.terms)
    functions = tuple(unknowns(conjecture.terms))
    hypotheses = len(conjecture.given)
    given, steps = tuple(texts[:hypotheses]), tuple(texts[hypotheses:-1])
    return Rechecked(contents.name, contents.verdict, given, steps, texts[-1], classes, functions)
