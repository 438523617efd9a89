"""Claims that the brute force knows to be false, given to an engine that cannot refute them.

In a usual check the witness comes first, and so hides a rule that would have proved the claim.
"""

import time
from unittest.mock import patch

from tests.theorems.soundness.families import FAMILIES, family_of
from tests.theorems.soundness.families import record as usual_record
from theorems import Claim, Result
from theorems.engine.investigation import Investigation

REFUTERS = ("refute", "refute_in_a_hurry", "refute_step", "try_enough_cases")
REFUTERS += ("look_for_example", "look_for_contradiction")  # These would only use up the time.


def without_refuters():
    return patch.multiple(Investigation, **dict.fromkeys(REFUTERS, lambda *_, **__: iter(())))


def record(seed, timeout, checker, only=None, **rest):
    """A claim that may be true is ``skipped``. The honest verdict on the others is ``unknown``."""
    name, started = only or family_of(seed), time.process_time()
    family = FAMILIES[name]
    would_be_wrong, _ = family.assess(family.draw(seed), Result(Claim(show="True"), "proved"))
    entry = {"seed": seed, "family": name, "verdict": "skipped"}
    if would_be_wrong:
        with without_refuters():
            entry = usual_record(seed, timeout, checker, name, **rest)
    return entry | {"seconds": round(time.process_time() - started, 4)}
