"""One random claim of one of seven families: drawn, checked, and held against its brute force."""

import re
import time
from collections.abc import Callable
from functools import cache
from random import Random
from typing import NamedTuple

from tests.theorems.soundness import heavy_claims, judge, mixed_claims
from tests.theorems.soundness import random_claims as general
from tests.theorems.soundness.analysis import claims as logarithms
from tests.theorems.soundness.classes import claims as classes
from tests.theorems.soundness.functions import claims as functions
from tests.theorems.soundness.functions import judge as function_judge
from tests.theorems.soundness.in_process import in_process
from tests.theorems.soundness.samples import claims as samples
from tests.theorems.soundness.samples import judge as sample_judge
from tests.theorems.tolerant import TolerantClaim
from theorems import recheck
from theorems.language.errors import ClaimError

SHARE_CERTIFIED = 0.05
TIME_FOR_A_LEMMA = 0.5
ALARMING_NOTES = ("internal error", "cannot follow")
# A witness with an irrational tie or an irrational value has no certificate.
IRRATIONAL = re.compile(
    "in the witness: (interval arithmetic cannot separate|.* is not a fraction)"
)


class Family(NamedTuple):
    share: int  # Of a hundred claims.
    patience: float  # What the time-out is multiplied by.
    draw: Callable
    assess: Callable  # Gives the fault or None, and whether the brute force had a say.
    judges_the_undecided: bool = False


def _general(drawn, result):
    fault, found = judge.assess(drawn, result)
    return fault, result.verdict != "proved" or "example" in found


def _logarithms(drawn, result):
    fault, had_a_say = _general(drawn, result)
    if result.verdict == "proved":
        fault = fault or logarithms.fault_on_a_fine_grid(drawn)
    return fault, had_a_say


def _functions(drawn, result):
    return function_judge.assess(drawn, result.to_dict())


FAMILIES = {
    "general": Family(57, 1, general.draw, _general),
    "classes": Family(8, 1.5, classes.draw, classes.assess),
    "logarithms": Family(6, 1.5, logarithms.draw, _logarithms),
    "functions": Family(17, 2, functions.draw, _functions),
    "mixed": Family(6, 3, mixed_claims.draw, mixed_claims.assess),
    "heavy": Family(6, 3, heavy_claims.draw, heavy_claims.assess),
    # Its claims take far longer, so it is run alone.
    "samples": Family(0, 3, samples.draw, sample_judge.assess, judges_the_undecided=True),
}


@cache
def _lemma(given, show):
    """The claim, and its proof if it is proved."""
    claim = TolerantClaim(name="lemma", **functions.Drawn(list(given), show).texts())
    result = in_process(claim, TIME_FOR_A_LEMMA, is_hurried=True)
    return claim, result.proof if result.verdict == "proved" else None


def checked(drawn, checker, **settings):
    uses, proofs = {}, ()
    if lemma := getattr(drawn, "lemma", None):
        cited, proof = _lemma(tuple(lemma.given), lemma.show)
        uses, proofs = {"uses": [{"claim": cited, **drawn.replacements}]}, (proof,)
    if checker is in_process:
        settings |= {"lemmas": proofs, "is_hurried": True}
    return checker(TolerantClaim(**drawn.texts(), **uses), **settings)


def _certificate_fault(result):
    try:
        verdict = recheck(result.certificate).verdict
    except Exception as error:
        return f"the certificate is rejected: {error!r}"
    return None if verdict == result.verdict else f"the certificate says {verdict}"


def _outcome(family, drawn, checker, certify, **settings):
    try:
        result = checked(drawn, checker, certify=certify, **settings)
    except ClaimError as error:
        # A replacement with a free instance may not land in an average, for one.
        may_be_refused = getattr(drawn, "may_be_refused", False)
        return {"verdict": "refused", "fault": None if may_be_refused else str(error)}
    entry = {"verdict": result.verdict}
    notes = [note for note in result.notes if not IRRATIONAL.search(note)]
    faults = [note for note in notes if any(word in note for word in ALARMING_NOTES)]
    if not faults and result.verdict not in ("tested", "unknown"):
        fault, entry["judged"] = family.assess(drawn, result)
        faults = [fault, result.certified and _certificate_fault(result)]
        entry |= {"certified": result.certified} if certify else {}
    elif not faults and family.judges_the_undecided:
        faults = [family.assess(drawn, result)[0]]
    elif not faults and result.atoms and family.assess is _general:
        faults = [judge.assess(drawn, result)[0]]  # "It holds on up to n atoms" can be wrong too.
    return entry | {"fault": next(filter(None, faults), None)}


def family_of(seed):
    shares = [each.share for each in FAMILIES.values()]
    return Random(f"family of {seed}").choices(list(FAMILIES), shares)[0]


def record(seed, timeout, checker, only=None, share_certified=SHARE_CERTIFIED):
    name, started = only or family_of(seed), time.process_time()
    certify = Random(f"certificate of {seed}").random() < share_certified
    family = FAMILIES[name]
    drawn = family.draw(seed)
    seconds = timeout * family.patience * getattr(drawn, "patience", 1) * (2 if certify else 1)
    try:
        entry = _outcome(family, drawn, checker, certify, timeout=seconds, seed=seed)
    except Exception as error:
        entry = {"verdict": "crashed", "fault": repr(error)[:300]}
    if fault := entry.pop("fault"):
        entry |= {"fault": fault, "claim": drawn.texts()}
        if lemma := getattr(drawn, "lemma", None):
            entry["uses"] = {"claim": lemma.texts(), **drawn.replacements}
    seconds = round(time.process_time() - started, 4)
    return {"seed": seed, "family": name, **entry, "seconds": seconds}
