"""Tells the learners and noise samplers that a user passes from the numbers."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from theorems.claims import Claim
from theorems.empirical.case_names import names_of, require_a_claim, without_lets
from theorems.empirical.samples.labels import labels_of, with_draws
from theorems.empirical.samples.numbers import learners_in
from theorems.empirical.samples.options import Fitted, MadeUp, Noisy, Sampling, is_code
from theorems.kernel.terms import Sort
from theorems.language.errors import quote, unknown

DEFAULT = Sampling()


class Passed(NamedTuple):
    claim: Claim  # With the further draws of the sampling.
    sampling: Sampling
    numbers: dict[str, Any]  # Also formulas and places.
    code: dict[str, Any]


def read_passed(claim: Claim, sampling: Sampling | None, named: Mapping[str, Any]) -> Passed:
    """Raises ValueError unless code stands for just the learners and the draws."""
    require_a_claim(claim)
    for name in (name for name, each in named.items() if isinstance(each, Sampling)):
        raise TypeError(f"a Sampling goes by position, before the names; leave out {name}=")
    if not isinstance(sampling, Sampling | None):
        raise TypeError(f"sampling must be a Sampling, got {quote(sampling)}; pass values by name")
    sampling = sampling or DEFAULT
    claim = with_draws(claim, sampling)
    lets = [name for name in claim.let if is_code(named.get(name)) and name not in claim.draw]
    learners = _learners_without(claim, lets) if lets else names_of(claim).learners
    code = {name: each for name, each in named.items() if name in (*learners, *claim.draw)}
    for name, each in code.items():
        if name in claim.draw:
            _require_a_sampler(claim, name, each)
        elif not (callable(each) or isinstance(each, Fitted | MadeUp)):
            raise ValueError(
                f"{name} is a function of a sample, got {quote(each)}; pass a function of the "
                "drawn rows, or Fitted(estimator, X, y)"
            )
    for name in (each for each in lets if each not in learners):
        raise ValueError(
            f"{claim.name}: a function for the let {name} would have no effect, as the hypotheses "
            "and the conclusion give it no sample; pass numbers, or leave it out"
        )
    for name in (each for each in sampling.within if each not in learners):
        raise ValueError(f"within: {unknown('function of a sample', name, learners)}")
    return Passed(claim, sampling, {n: e for n, e in named.items() if n not in code}, code)


def _learners_without(claim: Claim, lets: list[str]) -> list[str]:
    measured = without_lets(claim, lets)
    written = (each.written for each in (*claim.own_given, claim.show))
    return list(learners_in([measured.expand(each, Sort.CONDITION) for each in written]))


def _require_a_sampler(claim: Claim, name: str, passed: Any) -> None:
    if not (callable(passed) or isinstance(passed, Noisy)):
        raise ValueError(
            f"{name} is drawn at random, got {quote(passed)}; leave it out, or pass its sampler: a "
            "function of the drawn rows and rng, or Noisy(noise, X, y)"
        )
    if name not in labels_of(claim):
        raise ValueError(f"{name} differs with a class, so it has no one sampler; fix that class")
