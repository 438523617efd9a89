"""False claims that a careless rule would prove. The prover alone is tried, with no witness."""

from fractions import Fraction
from math import comb

import pytest

from tests.theorems.soundness.in_process import in_process
from tests.theorems.soundness.prover_alone import without_refuters
from tests.theorems.soundness.samples.claims import LETS, assembled, late
from tests.theorems.soundness.samples.meaning import World
from tests.theorems.soundness.samples.noise_models import CLASS, COIN, LATE, LATE_TAILS, OTHER
from tests.theorems.soundness.samples.templates import GHOST
from tests.theorems.soundness.samples.worlds import search
from tests.theorems.tolerant import TolerantClaim

SECONDS = 0.2  # About what the true neighbour of a trap takes, unless it is Hoeffding's bound.
LET = {head: body.format("loss[k](x)") for head, body in LETS.items()}
LATE_FAILURES = dict.fromkeys(LATE, 21) | LATE_TAILS


class FairCoins(World):
    """For claims that ignore the order of a sample: one sample for each number of heads."""

    def __init__(self, drawn, size):
        super().__init__(drawn, [Fraction(1)], lambda *_: Fraction(size))

    def samples(self, chances, size):
        tails, heads = chances
        return [
            ((heads,) * k + (tails,) * (size - k), Fraction(comb(size, k), 2**size))
            for k in range(size + 1)
        ]


def verdict_of_the_prover(drawn, seconds=SECONDS):
    with without_refuters():
        result = in_process(TolerantClaim(**drawn.texts()), seconds, is_hurried=True)
    assert not [note for note in result.notes if note.startswith("internal error")]
    return result.verdict


@pytest.mark.parametrize(("template", "size"), LATE_FAILURES.items())
def test_a_bound_that_fails_only_beyond_twenty_is_not_proved(template, size):
    drawn = late(template, 20)
    holds = [FairCoins(drawn, n).of(drawn.show) for n in [*range(1, 21), size]]
    assert holds == [True] * 20 + [False]
    assert verdict_of_the_prover(drawn) == "unknown"


def either_way(template, wrong, right, draw=()):
    """The claim with a slip in it, and without."""
    return [assembled(template.replace("?", each), draw, LET) for each in (wrong, right)]


LEARNERS = [
    either_way("E(emp[?](S) ~) == E(R[?] ~)", "best(S)", "k"),
    either_way(f"E((R[best(S)] - emp[best(S)](?))**2 {GHOST}) <= 1/(4*n)", "S", "V"),
    either_way(f"E(mean(s(S, x) for x in ?) {GHOST}) == E(E(s(S, x)) ~)", "S", "V"),
    either_way(f"E(theta(S)*f(?[i]) {GHOST}) == E(theta(S) ~)*E(f(x))", "S", "V"),
    either_way(f"E(prod(s(S, x) for x in ?) {GHOST}) == E(E(s(S, x))**n ~)", "S", "V"),
]
COINS = [
    either_way("E(z(x)*?) == p**2", "z(x)", "w(x)", COIN | OTHER),
    either_way("E(z(x)*?) == p**2", "w(x)", "w(x2)", COIN | {"w(x)": "z(x)"}),
    either_way("E(z(x)*?) == p", "w(x)", "z(x)", COIN | OTHER),
    either_way("E(z(S[i])*?(S[i]) ~) == p**2", "z", "w", COIN | OTHER),
    either_way("implies(i ? i2, E(z(S[i])*z(S[i2]) ~) == p**2)", "<=", "!=", COIN),
    either_way("E(prod(z(x)*?(x) for x in S) ~) == (p**2)**n", "z", "w", COIN | OTHER),
    either_way("P(c(x) == c(?)) == sum(E(post[j](x))**2 for j in range(K))", "x", "x2", CLASS),
]


@pytest.mark.parametrize(("wrong", "right"), LEARNERS + COINS, ids=lambda drawn: drawn.show)
def test_what_depends_is_not_taken_for_independent(wrong, right):
    assert "counterexample" in search(wrong, enough=["counterexample"])
    assert set(search(right, work=10_000)) == {"example"}
    assert verdict_of_the_prover(wrong) == "unknown"


def test_hoeffdings_bound_is_not_proved_of_a_chosen_model():
    wrong = assembled("t > 0 => P(R[best(S)] - emp[best(S)](S) >= t ~) <= exp(-2*n*t**2)", let=LET)
    assert "counterexample" in search(wrong, enough=["counterexample"])
    assert verdict_of_the_prover(wrong, seconds=2.5) == "unknown"
