"""``check``, ``bound`` and ``weaken``: for one problem, or for many side by side."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

from joblib import Parallel, delayed

from theorems.engine.extremes import extremes
from theorems.engine.inquiry import investigate
from theorems.engine.worker import Workers
from theorems.language.claim import Bound, Claim
from theorems.language.errors import quote
from theorems.results import UNDECIDED, BoundResult, Need, Result, Weakening


@dataclass(frozen=True)
class Run:
    """The settings that the problems of one run share."""

    workers: Workers
    timeout: float = 30
    seed: int = 0
    certify: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.timeout, Real) or not 0 < self.timeout < math.inf:
            raise ValueError(f"timeout must be a positive number of seconds, got {self.timeout!r}")
        if not isinstance(self.seed, Integral):
            raise TypeError(f"seed must be a whole number, got {self.seed!r}")

    def check(self, claim: Claim) -> Result:
        _require(claim, Claim, "Claim(given=..., show=...), or an entry of the catalogue")
        arguments = (claim, self.timeout, int(self.seed), self.certify)
        return self.workers.last_result(Result(claim, "unknown"), investigate, *arguments)

    def bound(self, problem: Bound) -> BoundResult:
        _require(problem, Bound, "Bound(given=..., maximize=...)")
        arguments = (problem, self.timeout, int(self.seed))
        return self.workers.last_result(BoundResult(problem), extremes, *arguments)

    def weaken(self, claim: Claim) -> Weakening:
        whole = self.check(claim)
        if whole.verdict not in ("proved", *UNDECIDED):
            return Weakening(whole, ())
        needs = []
        for position, hypothesis in enumerate(claim.given):
            weaker = claim.revised(given=claim.given[:position] + claim.given[position + 1 :])
            # The steps may lean on the hypothesis even where the conclusion does not.
            result = self.check(weaker.revised(steps=()))
            if result.verdict in UNDECIDED and claim.steps:
                with_steps = self.check(weaker)
                result = with_steps if with_steps.verdict == "proved" else result
            needs.append(Need(hypothesis, result))
        return Weakening(whole, tuple(needs))


def each(task: Callable[[Any], Any], problems: Iterable[Any], jobs: int) -> Iterator[Any]:
    """The task's results, in order. Threads suffice, as each search has its own process."""
    parallel = Parallel(n_jobs=jobs, prefer="threads", return_as="generator")
    return parallel(delayed(task)(problem) for problem in problems)


def check(claim: Claim, *, timeout: float = 30, seed: int = 0, certify: bool = False) -> Result:
    """Prove the claim for all distributions, or find its smallest counterexample.

    Parameters
    ----------
    timeout
        Seconds. The call returns within twice this time.
    seed
        For the Hypothesis search. The same seed gives the same verdict and witness.
    certify
        Also look for a certificate, which ``recheck`` can check without Z3 or SymPy.
    """
    with Workers() as workers:
        return Run(workers, timeout, seed, certify).check(claim)


def bound(problem: Bound, *, timeout: float = 30, seed: int = 0) -> BoundResult:
    """The worst case over all distributions: a proved bound, and a distribution that nears it."""
    with Workers() as workers:
        return Run(workers, timeout, seed).bound(problem)


def weaken(claim: Claim, *, timeout: float = 30, seed: int = 0) -> Weakening:
    """Drop each hypothesis in turn, to see whether it is needed. ``timeout`` is for each try."""
    with Workers() as workers:
        return Run(workers, timeout, seed).weaken(claim)


def _require(value: object, kind: type, remedy: str) -> None:
    if not isinstance(value, kind):
        raise TypeError(f"expected a {kind.__name__}, got {quote(value)}; pass {remedy}")
