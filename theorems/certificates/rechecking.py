"""Hands a certificate of any format to the kernel, and says what it was found to show."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field

from theorems.certificates.older import OlderReader, with_newest_keys
from theorems.certificates.reading import FORMAT, Reader
from theorems.kernel.certificate import Json, confirm
from theorems.kernel.existence import assumed_by
from theorems.kernel.names import classes_in, unknowns
from theorems.kernel.rejection import Rejected, require
from theorems.kernel.terms import Sort
from theorems.language.printer import as_written, free_names, text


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
    reader = _read(json.loads(certificate))
    file, claim = reader.part, reader.part["claim"]
    conjecture = confirm(file, reader.evidence, reader.conjecture.mentioned)
    assuming = {
        "proved": conjecture.assuming,
        "vacuous": (*conjecture.given, *conjecture.mentioned),
    }
    taken, functions = free_names(conjecture.terms), unknowns(conjecture.terms)
    assumed = assumed_by(assuming.get(file["verdict"], ()))
    return Rechecked(
        str(file["name"]),
        file["verdict"],
        tuple(claim["given"]),
        tuple(claim["steps"]),
        claim["show"],
        classes_in(conjecture.terms),
        tuple(functions),
        {
            f: tuple(s.value for s in sorts)
            for f, sorts in functions.items()
            if {*sorts} != {Sort.NUMBER}
        },
        tuple(text(as_written(each, taken)) for each in assumed),
    )


def _read(file: Json) -> Reader:
    number = file["format"]
    require(number in range(1, FORMAT + 1), f"format {number!r} needs a newer noiseproof")
    lemmas: list[Reader] = []

    def read(part: Json) -> Reader:
        if number == FORMAT:
            return Reader(part, lemmas)
        return OlderReader(with_newest_keys(part, number), lemmas)

    for lemma in file["lemmas"] if number >= 4 else ():
        lemmas.append(read(lemma))
    return read(file)
