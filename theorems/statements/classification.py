"""Classification regret under label-independent noise: Theorem 1 and the statements around it."""

from collections.abc import Callable
from typing import Any

from sympy import (
    Abs,
    And,
    Eq,
    Equivalent,
    Function,
    Le,
    Max,
    Min,
    Symbol,
    sqrt,
    symbols,
)

from theorems.notation import (
    E,
    discord,
    exponential_regret,
    hinge_regret,
    ind,
    logistic_regret,
    square_regret,
    zero_one_loss,
    zero_one_regret,
    zero_one_risk,
)
from theorems.statements import derivations
from theorems.statements.convexity import GEOMETRIC_MEAN
from theorems.statements.setting import (
    BOTH_CLASSES,
    CCN,
    LIN,
    NO_NOISE,
    PIN,
    SYMMETRIC_LOSS,
    WORST_RATE,
    B,
    Expr,
    Q,
    between,
    entry,
    equal,
    eta,
    eta_bar,
    excess,
    excess_bar,
    flipping,
    half,
    hi,
    inside,
    k,
    lo,
    neg,
    pi,
    pi_bar,
    pos,
    reg,
    reg_01,
    reg_01_bar,
    reg_bal,
    reg_bal_bar,
    reg_bar,
    rho_max,
    risk,
    s,
    x,
)

alpha, r, worst, average = symbols("alpha r worst average")
rival = Function("rival")  # The loss of a second scorer, as ell is the first one's.
RIVAL = {"a second scorer": between(lo, rival(x), hi)}
SHRINKS = {
    "noise shrinks the excess risk": equal(excess_bar(x), k(x) * excess(x)),
    "excess risk is non-negative": excess(x) >= 0,
}
TWO_BOUNDS = {"worst": reg_bar / (1 - 2 * rho_max), "average": B * E(1 / k(x))}
MEAN = {"exponent": inside(0, alpha, 1)}
THEOREM_1_FOR_ZERO_ONE = {"Theorem 1": (1 - 2 * rho_max) * reg_01 <= reg_01_bar}


def _square(probability: Expr) -> Expr:
    return E(square_regret(probability(x), s(x)))


def _balanced_error(score: Expr) -> Expr:
    misses = E(eta(x) * zero_one_loss(1, score)) / pi
    return misses / 2 + E((1 - eta(x)) * zero_one_loss(-1, score)) / (1 - pi) / 2


def _below_both(value: str) -> dict[str, Any]:
    return {"claim": GEOMETRIC_MEAN, "r": value, "a": "worst", "b": "average"}


def _by_half_the_square(regret: Callable[..., Expr]) -> dict[str, Any]:
    """Eq. 8 for a loss whose Psi is at least half the square."""
    cost, surrogate = zero_one_regret(eta_bar(x), s(x)), regret(eta_bar(x), s(x))
    return {
        "noise": PIN,
        "steps": {
            **THEOREM_1_FOR_ZERO_ONE,
            "Psi is at least half the square": E(cost**2) <= 2 * E(surrogate),
            "Jensen": reg_01_bar**2 <= E(cost**2),
        },
        "show": reg_01 <= sqrt(2 * E(surrogate)) / (1 - 2 * rho_max),
        "comment": "With the inverse of Psi, as in equation-8.",
    }


ENDS_OF_EQUATION_7 = entry(
    "equation-7-ends",
    "The regret is below both the worst-rate and the mean-rate bound",
    at="Theorem 1, Eq. 7",
    noise=PIN,
    given=SYMMETRIC_LOSS,
    let=TWO_BOUNDS,
    steps=SHRINKS | {"the loss bounds the excess risk": excess(x) <= B},
    show="0 <= reg <= worst and reg <= B <= average",
    comment="This is Eq. 7 at alpha = 0 and at alpha = 1.",
)

ENTRIES = (
    entry(
        "section-2-1-2",
        "The zero-one regret, derived from the risk",
        at="Section 2.1.2",
        noise=NO_NOISE,
        steps={
            "the Bayes classifier attains the least risk": equal(
                zero_one_risk(eta(x), 2 * eta(x) - 1), Min(eta(x), 1 - eta(x))
            )
        },
        show=equal(reg_01, E(Abs(2 * eta(x) - 1) * discord(2 * eta(x) - 1, s(x)))),
        comment="A score of zero costs half the gap.",
    ),
    entry(
        "section-2-1-2-as-printed",
        "The zero-one regret without a term for ties",
        true_form="section-2-1-2",
        at="Section 2.1.2",
        noise=NO_NOISE,
        show=equal(reg_01, E(Abs(2 * eta(x) - 1) * ind((2 * eta(x) - 1) * s(x) < 0))),
        expect="refuted",
        comment="The paper's loss charges 1/2 for a score of zero, which this formula leaves out. "
        "It holds for scorers that are never zero, and no theorem depends on it.",
    ),
    entry(
        "corollary-1",
        "Clean and noisy risk have the same minimisers",
        at="Corollary 1",
        noise=PIN,
        given=SYMMETRIC_LOSS,
        steps=SHRINKS,
        show=Equivalent(Eq(reg, 0), Eq(reg_bar, 0)),
    ),
    entry(
        "theorem-1",
        "Label-independent noise inflates regret by at most 1/(1 - 2 rho_max)",
        at="Theorem 1, Eq. 6",
        noise=PIN,
        given=SYMMETRIC_LOSS,
        proof=derivations.THEOREM_1,
        show=reg <= reg_bar / (1 - 2 * rho_max),
        comment="A symmetric loss charges ell(x) on a positive and C - ell(x) on a negative, with "
        "ell anywhere between lo and hi. That covers every such loss and every scorer at once. "
        "The unhinged loss is one only with bounded scores.",
    ),
    entry(
        "theorem-1-constant-rate",
        "For a constant flip probability, Theorem 1 is an equality",
        noise=flipping(neg=r, pos=r, given={"admissible": And(Le(0, r), r < half)}),
        given=SYMMETRIC_LOSS,
        steps=SHRINKS,
        show=equal(reg, reg_bar / (1 - 2 * r)),
    ),
    entry(
        "theorem-1-restricted-class",
        "Theorem 1 with regret measured against a class of two scorers",
        noise=PIN,
        given=SYMMETRIC_LOSS | RIVAL,
        show=risk(eta) - risk(eta, rival)
        <= Max(0, risk(eta_bar) - risk(eta_bar, rival)) / (1 - 2 * rho_max),
        expect="refuted",
        comment="The theorem needs a class that holds the Bayes-optimal scorer.",
    ),
    entry(
        "theorem-1-square-loss",
        "Theorem 1 for the square loss, which is not symmetric",
        noise=PIN,
        show=_square(eta) <= _square(eta_bar) / (1 - 2 * rho_max),
        expect="refuted",
    ),
    entry(
        "theorem-1-unequal-rates",
        "Theorem 1 when the two classes are flipped at different rates",
        noise=LIN,
        given=WORST_RATE,
        show=reg_01 <= reg_01_bar / (1 - 2 * rho_max),
        expect="refuted",
    ),
    ENDS_OF_EQUATION_7,
    entry(
        "equation-7",
        "The regret is at most a geometric mean of the worst-rate and the mean-rate bound",
        at="Theorem 1, Eq. 7",
        noise=PIN,
        given=SYMMETRIC_LOSS | MEAN,
        let=TWO_BOUNDS,
        uses=[ENDS_OF_EQUATION_7, _below_both("reg")],
        show=reg <= worst ** (1 - alpha) * average**alpha,
        comment="Proved for every alpha strictly between 0 and 1. equation-7-ends has 0 and 1.",
    ),
    entry(
        "equation-7-no-gain",
        "Eq. 7 is never below the smaller of Eq. 6 and the trivial bound B",
        noise=PIN,
        given=SYMMETRIC_LOSS | MEAN,
        let=TWO_BOUNDS | {"least": Min(worst, B)},
        uses=[ENDS_OF_EQUATION_7, _below_both("least")],
        show=Symbol("least") <= worst ** (1 - alpha) * average**alpha,
        comment="So no choice of alpha lets the mean noise rate improve on the worst. "
        "sharp-bound does that.",
    ),
    entry(
        "equation-8",
        "Noisy square-loss regret bounds clean zero-one regret",
        at="Eq. 8",
        noise=PIN,
        let={"gap(x)": Abs(s(x) - (2 * eta_bar(x) - 1))},
        steps={
            **THEOREM_1_FOR_ZERO_ONE,
            "square regret is a squared distance": equal(
                _square(eta_bar), E(Function("gap")(x) ** 2)
            ),
            "a wrong sign costs at most that distance": between(
                0, reg_01_bar, E(Function("gap")(x))
            ),
            "Jensen": E(Function("gap")(x)) ** 2 <= E(Function("gap")(x) ** 2),
        },
        show=reg_01 <= sqrt(_square(eta_bar)) / (1 - 2 * rho_max),
        comment="Bartlett, Jordan and McAuliffe's Psi for the square loss is the square. The "
        "bound needs its inverse.",
    ),
    entry(
        "equation-8-as-printed",
        "Eq. 8 with Psi in place of its inverse, for the square loss",
        true_form="equation-8",
        at="Eq. 8",
        noise=PIN,
        show=reg_01 <= _square(eta_bar) ** 2 / (1 - 2 * rho_max),
        expect="refuted",
        comment="The cited definition gives Psi(zero-one regret) <= surrogate regret, so Eq. 8 "
        "needs the inverse of Psi. For the hinge loss, the paper's example, the two agree.",
    ),
    entry(
        "equation-8-hinge",
        "Noisy hinge regret bounds clean zero-one regret",
        at="Eq. 8",
        noise=PIN,
        steps={
            **THEOREM_1_FOR_ZERO_ONE,
            "Psi is the identity": reg_01_bar <= E(hinge_regret(eta_bar(x), s(x))),
        },
        show=reg_01 <= E(hinge_regret(eta_bar(x), s(x))) / (1 - 2 * rho_max),
    ),
    entry(
        "equation-8-logistic",
        "Noisy logistic regret bounds clean zero-one regret",
        at="Eq. 8",
        **_by_half_the_square(logistic_regret),
    ),
    entry(
        "equation-8-exponential",
        "Noisy exponential regret bounds clean zero-one regret",
        at="Eq. 8",
        **_by_half_the_square(exponential_regret),
    ),
    entry(
        "theorem-4",
        "In any class, the noisy minimiser's clean risk is within 1/(1 - 2 rho_max) of the best",
        at="Theorem 4",
        noise=PIN,
        given=SYMMETRIC_LOSS
        | RIVAL
        | {"no worse on noisy labels": risk(eta_bar) <= risk(eta_bar, rival)},
        show=risk(eta) <= risk(eta, rival) / (1 - 2 * rho_max),
        is_reconstructed=True,
        comment="Reconstructed: the conclusion is missing from our copy of the paper.",
    ),
    entry(
        "balanced-regret",
        "The regret for balanced error, derived from the risk",
        noise=NO_NOISE,
        given=BOTH_CLASSES,
        show=equal(_balanced_error(s(x)) - _balanced_error(eta(x) - pi), reg_bal),
        comment="The right side is never negative, so thresholding at the base rate is optimal.",
    ),
    entry(
        "section-3-3-balanced-error",
        "A scorer with no noisy regret for balanced error has no clean regret",
        noise=PIN,
        given=BOTH_CLASSES | {"optimal for noisy labels": (eta_bar(x) - pi_bar) * s(x) > 0},
        show=equal(reg_bal, 0),
        expect="refuted",
        comment="The witness confirms Section 3.3: balanced error is not consistent under "
        "label-independent noise.",
    ),
    entry(
        "balanced-error-ccn",
        "Class-conditional noise rescales the regret for balanced error",
        noise=CCN,
        given=BOTH_CLASSES,
        steps={
            "the noisy base rate": equal(pi_bar, (1 - neg - pos) * pi + neg),
            "both noisy classes occur": inside(0, pi_bar, 1),
            "distances to the base rate shrink alike": equal(
                eta_bar(x) - pi_bar, k(x) * (eta(x) - pi)
            ),
        },
        show=equal(reg_bal, Q / (1 - neg - pos) * reg_bal_bar),
    ),
)
