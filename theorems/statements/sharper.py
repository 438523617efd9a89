"""Regret bounds that go beyond the paper: the mean noise rate, and unequal rates."""

from sympy import Abs, Eq, Equivalent, Implies, Max, Or, Rational, symbols

from theorems.notation import E, ind, zero_one_regret
from theorems.statements.classification import SHRINKS
from theorems.statements.setting import (
    LIN,
    PIN,
    SYMMETRIC_LOSS,
    WORST_RATE,
    B,
    Expr,
    Noise,
    between,
    entry,
    eta,
    eta_bar,
    excess,
    flipping,
    k,
    reg,
    reg_01,
    reg_01_bar,
    reg_bar,
    rho,
    rho_max,
    rho_neg,
    rho_pos,
    s,
    x,
)

t, K, r, p, q = symbols("t K r p q")
EXCESS_BOUNDED = {"the loss bounds the excess risk": excess(x) <= B}
clean_cost, noisy_cost = (zero_one_regret(e(x), s(x)) for e in (eta, eta_bar))
skew = Abs(rho_pos(x) - rho_neg(x))
high, percent = Rational(49, 100), Rational(1, 100)
RARE_NOISE = {
    "two rates": Or(Eq(rho(x), 0), Eq(rho(x), high)),
    "the high rate is rare": E(ind(Eq(rho(x), high))) <= percent,
    "small noisy regret": reg_01_bar <= percent,
}
ANY_RATE = flipping(neg=rho(x), pos=rho(x))


def _spread(probability: Expr) -> Expr:
    return (1 - r) * probability + r * (1 - probability) / (K - 1)


ENTRIES = (
    entry(
        "sharp-bound",
        "A regret bound in which rare high noise costs little",
        noise=PIN,
        given=SYMMETRIC_LOSS | {"level": t > 0},
        steps=SHRINKS | EXCESS_BOUNDED,
        show=reg <= reg_bar / t + B * E(Max(0, 1 - k(x) / t)),
        comment="This is what Eq. 7 is after. At t = 1 - 2 rho_max it is Eq. 6.",
    ),
    entry(
        "sharp-bound-zero-one",
        "The mean noise rate enters the zero-one regret additively",
        noise=PIN,
        show=reg_01 <= reg_01_bar + 2 * E(rho(x)),
        comment="The sharp bound at t = 1.",
    ),
    entry(
        "sharp-bound-every-level",
        "For every marginal, flip function and t, the sharp bound for zero-one loss is attained",
        noise=Noise(PIN.let, {"admissible": "0 <= rho(x) < 1/2"}),
        given={"level": "t > 0", "share": "0 <= w <= 1"},
        let={
            "lost(x)": "ind(k(x) < t) + w*ind(k(x) == t)",
            "eta(x)": "(1 + lost(x))/2",
            "s(x)": -1,
        },
        show="0 <= eta(x) <= 1 and reg_01 == reg_01_bar/t + E(max(0, 1 - k(x)/t))"
        " and reg_01_bar == E(k(x)*ind(k(x) < t)) + w*E(k(x)*ind(k(x) == t))",
        comment="The scorer is wrong where the noise is highest. As w runs from 0 to 1, the noisy "
        "regret takes every value at which this t is the best. For a symmetric loss with lo above "
        "0, B exceeds the greatest excess risk, and the bound has slack.",
    ),
    entry(
        "sharp-bound-square",
        "The squared regret is bounded through the mean of 1/(1 - 2 rho)",
        noise=PIN,
        given=SYMMETRIC_LOSS,
        steps={
            **SHRINKS,
            **EXCESS_BOUNDED,
            "Cauchy-Schwarz": reg**2 <= E(excess(x) / k(x)) * reg_bar,
            "bound the first factor": E(excess(x) / k(x)) <= B * E(1 / k(x)),
            "the second is non-negative": reg_bar >= 0,
        },
        show=reg**2 <= B * E(1 / k(x)) * reg_bar,
    ),
    entry(
        "sharp-bound-example",
        "With 1% of the mass at rate 0.49, a noisy regret of 1/100 means at most 99/5000",
        noise=ANY_RATE,
        given=RARE_NOISE,
        show=reg_01 <= Rational(99, 5000),
        comment="Eq. 6 gives 1/2.",
    ),
    entry(
        "sharp-bound-attained",
        "In the same example, the clean regret stays below 99/5000",
        noise=ANY_RATE,
        given=RARE_NOISE,
        show=reg_01 < Rational(99, 5000),
        expect="refuted",
        comment="The witness attains the bound.",
    ),
    entry(
        "unequal-rates",
        "Unequal flip probabilities cost at most their difference",
        noise=LIN,
        show=k(x) * clean_cost <= noisy_cost + skew,
    ),
    entry(
        "unequal-rates-favourable",
        "Unequal flip probabilities cost nothing where they favour the likelier class",
        noise=LIN,
        show=Implies(
            (rho_neg(x) - rho_pos(x)) * (2 * eta(x) - 1) >= 0, k(x) * clean_cost <= noisy_cost
        ),
    ),
    entry(
        "unequal-rates-regret",
        "With unequal flip probabilities, Theorem 1 for zero-one loss holds up to their difference",
        noise=LIN,
        given=WORST_RATE,
        show=reg_01 <= reg_01_bar / (1 - 2 * rho_max) + E(skew / k(x)),
        comment="With equal rates the last term is zero, and this is Eq. 6.",
    ),
    entry(
        "wrong-positives",
        "The share of positive labels that are wrong, from the base rate and the worst flip rate",
        noise=PIN,
        given={"positives occur": "pi > 0"},
        steps={
            "the base rate is a probability": "pi <= 1",
            "wrong positives": "E((1 - eta(x))*rho(x)) <= rho_max*(1 - pi)",
            "right positives": "pi_bar - E((1 - eta(x))*rho(x)) >= (1 - rho_max)*pi",
        },
        show="E((1 - eta(x))*rho(x))/pi_bar"
        " <= rho_max*(1 - pi)/noisy(pi, neg=rho_max, pos=rho_max)",
        comment="Found by bound, which also shows that a constant rate attains it. "
        "With 1% positives and rates up to 10%, 11 of 12 positive labels can be wrong.",
    ),
    entry(
        "many-classes",
        "Symmetric noise on K classes keeps their order if and only if r < (K - 1)/K",
        given={"classes": K >= 2, "rate": between(0, r, 1), "two class probabilities": p < q},
        show=Equivalent(_spread(p) < _spread(q), r < (K - 1) / K),
    ),
)
