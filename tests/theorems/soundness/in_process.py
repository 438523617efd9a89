"""``check`` without a worker, for runs in which many thousands of claims are checked."""

from theorems import Result
from theorems.engine import tasks
from theorems.interpret import as_result


def in_process(claim, timeout, seed=0, certify=False):
    try:
        *_, finding = tasks.check(claim.conjecture, timeout, seed, claim.name if certify else None)
    except Exception as error:
        return Result(claim, "unknown", notes=(f"internal error: {error!r}"[:300],))
    return as_result(claim, finding)
