"""Which of the catalogue's claims apply to audited rows, and the constants that they give there."""

from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from theorems.claims import Claim, catalogue
from theorems.engine.numeric.rows import Rows
from theorems.engine.rewriting import rewrite
from theorems.kernel.names import names_in
from theorems.kernel.terms import ONE, ZERO, Term
from theorems.language.reader import Statement
from theorems.language.syntax import Name

FOR_ANY_NOISE = "lemma-1"  # It is an identity.
EQUAL_RATES, UNEQUAL_RATES = "theorem-1", "unequal-rates-regret"
AUDITED = (
    FOR_ANY_NOISE,
    "proposition-3",
    "corollary-1",
    EQUAL_RATES,
    UNEQUAL_RATES,
    "proposition-1",
    "theorem-2",
    "theorem-2-bcn",
)
ABOUT_THE_LOSS = "symmetric loss"  # The user's choice of loss meets this hypothesis, not the noise.
# The catalogue's names for regrets. With "_bar", each is the same for the noisy labels.
REGRETS = {"reg": "regret", "reg_01": "zero-one regret", "reg_rank": "ranking regret"}


class Guarantee(NamedTuple):
    """A regret bound says ``clean <= factor*noisy + offset``. Any other claim has no factor."""

    meaning: str
    factor: float | None = None
    offset: float = 0.0


def find_guarantees(
    known: Mapping[str, Any], *, admissible: bool, on_pairs: Mapping[str, bool]
) -> dict[str, Guarantee]:
    """``known`` has values for the claims' names. ``on_pairs`` settles, by their names, the
    hypotheses that would take quadratic time."""

    rows = Rows(np.ones(len(known["eta"])), known)

    @cache
    def is_true(term: Term) -> bool:
        return names_in([term]) - {*term.instances} <= {*known} and rows.first_failure(term) is None

    def is_met(hypothesis: Statement) -> bool:
        if hypothesis.name in on_pairs:
            return on_pairs[hypothesis.name]
        return hypothesis.name == ABOUT_THE_LOSS or is_true(hypothesis.term)

    met = [name for name in AUDITED if admissible and all(map(is_met, catalogue[name].given))]
    return {name: _guarantee(catalogue[name], rows) for name in met or [FOR_ANY_NOISE]}


def worth_listing(found: Mapping[str, Guarantee]) -> dict[str, Guarantee]:
    """The bound for unequal rates holds for equal ones too, but adds nothing there."""
    needless = UNEQUAL_RATES if EQUAL_RATES in found else None
    return {name: each for name, each in found.items() if name != needless}


def _guarantee(claim: Claim, rows: Rows) -> Guarantee:
    bound = _as_regret_bound(claim)
    if bound is None:
        return Guarantee(claim.title)
    offset = rows.value(bound.at_zero, {})
    factor = rows.value(bound.at_one, {}) - offset
    meaning = f"clean {bound.regret} <= {factor:.6g} x noisy {bound.regret}"
    if offset:
        meaning += f" + {offset:.6g}"
    if any(each.name == ABOUT_THE_LOSS for each in claim.given):
        meaning += ", for any symmetric loss"
    return Guarantee(meaning, factor, offset)


class _RegretBound(NamedTuple):
    """It is affine in the noisy regret, so its values at 0 and at 1 give it."""

    regret: str
    at_zero: Term
    at_one: Term


@cache
def _as_regret_bound(claim: Claim) -> _RegretBound | None:
    show = claim.show.term
    for name, words in REGRETS.items():
        if show.op == "<=" and name in claim.let and show.operands[0] == claim.expand(Name(name)):
            noisy = claim.expand(Name(f"{name}_bar"))
            at_zero, at_one = (rewrite(show.operands[1], {noisy: n}.get) for n in (ZERO, ONE))
            return _RegretBound(words, at_zero, at_one)
    return None
