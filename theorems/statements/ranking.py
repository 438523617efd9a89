"""Ranking regret under noise: Theorem 2 and the statements around it."""

from sympy import Abs, And, Eq, Equivalent, Implies, symbols

from theorems.notation import E, pair_regret, pair_risk
from theorems.statements import derivations
from theorems.statements.order import LEMMA_5
from theorems.statements.setting import (
    BCN,
    BOTH_CLASSES,
    CCN,
    KEEPS_ORDER,
    LIN,
    NO_NOISE,
    WORST_RATE,
    C,
    Expr,
    Q,
    between,
    entry,
    equal,
    eta,
    eta_bar,
    inside,
    k,
    neg,
    pi,
    pi_bar,
    pos,
    reg_rank,
    reg_rank_bar,
    rho_max,
    s,
    x,
    x2,
)

a, b, a_bar, b_bar, swapped = symbols("a b a_bar b_bar swapped")
clean_pair, noisy_pair = (pair_regret(e(x), e(x2), s(x) - s(x2)) for e in (eta, eta_bar))
BOTH_NOISY_CLASSES = {"both noisy classes occur": inside(0, pi_bar, 1)}
CLASSES_SURVIVE = {
    "positives survive": pi_bar >= (1 - 2 * rho_max) * pi,
    "negatives survive": 1 - pi_bar >= (1 - 2 * rho_max) * (1 - pi),
} | BOTH_NOISY_CLASSES
GAPS_SHRINK = {
    "gaps shrink by at most 1 - 2 rho_max": Implies(
        eta(x) < eta(x2), (1 - 2 * rho_max) * (eta(x2) - eta(x)) <= eta_bar(x2) - eta_bar(x)
    ),
    "pair by pair": (1 - 2 * rho_max) * clean_pair <= noisy_pair,
}


def _ranking_risk(scorer: Expr) -> Expr:
    return E(pair_risk(eta(x), eta(x2), scorer(x) - scorer(x2))) / (pi * (1 - pi))


ENTRIES = (
    entry(
        "ranking-regret",
        "The ranking regret, derived from the risk",
        at="proof of Theorem 2",
        noise=NO_NOISE,
        given=BOTH_CLASSES,
        show=And(equal(_ranking_risk(s) - _ranking_risk(eta), reg_rank), reg_rank >= 0),
        comment="The ranking risk is one minus the area under the ROC curve. The regret is never "
        "negative, so the class probability is an optimal ranker.",
    ),
    entry(
        "theorem-2",
        "If order is kept and gaps shrink by at most C, ranking regret grows by at most C Q",
        at="Theorem 2, Eq. 12",
        noise=NO_NOISE,
        given={
            "noisy probability": between(0, eta_bar(x), 1),
            "Eq. 10": KEEPS_ORDER,
            "Eq. 11": And(C >= 0, Abs(eta(x) - eta(x2)) <= C * Abs(eta_bar(x) - eta_bar(x2))),
            **BOTH_CLASSES,
            **BOTH_NOISY_CLASSES,
        },
        proof=derivations.THEOREM_2,
        show=reg_rank <= C * Q * reg_rank_bar,
        comment="For an arbitrary noisy distribution, that both noisy classes occur has to be "
        "assumed. Under admissible noise it follows.",
    ),
    entry(
        "theorem-2-bcn",
        "Boundary-consistent noise inflates ranking regret by at most Q/(1 - 2 rho_max)",
        at="Theorem 2",
        noise=BCN,
        given=WORST_RATE | BOTH_CLASSES,
        uses=LEMMA_5,
        steps=CLASSES_SURVIVE,
        proof=derivations.THEOREM_2_BCN,
        show=reg_rank <= Q * reg_rank_bar / (1 - 2 * rho_max),
        is_reconstructed=True,
        comment="Reconstructed: our copy lacks the definition of rho_max here. We take it to be "
        "the supremum of the mean of the two flip probabilities.",
    ),
    entry(
        "theorem-2-ccn",
        "Under class-conditional noise, Theorem 2 is an equality",
        noise=CCN,
        given=BOTH_CLASSES,
        steps=BOTH_NOISY_CLASSES | {"pair by pair": equal(noisy_pair, k(x) * clean_pair)},
        show=equal(reg_rank, Q * reg_rank_bar / (1 - neg - pos)),
    ),
    entry(
        "theorem-2-best-constant",
        "On each pair, clean regret is noisy regret times the ratio of the two gaps",
        noise=LIN,
        show=Implies(
            And(eta(x) < eta(x2), eta_bar(x) < eta_bar(x2)),
            equal(clean_pair, (eta(x2) - eta(x)) / (eta_bar(x2) - eta_bar(x)) * noisy_pair),
        ),
        comment="So the largest such ratio serves as C in Theorem 2. "
        "theorem-2-least-constant shows that no smaller one does.",
    ),
    entry(
        "theorem-2-least-constant",
        "A scorer that swaps two neighbours meets Eq. 12 only if C is at least their ratio of gaps",
        given={
            "Eq. 10": "implies(eta(x) < eta(x2), eta_bar(x) < eta_bar(x2))",
            "neighbours": "a_bar < b_bar and not a_bar < eta_bar(x) < b_bar",
            "their clean probabilities": "implies(eta_bar(x) == a_bar, eta(x) == a)"
            " and implies(eta_bar(x) == b_bar, eta(x) == b)",
            "both occur": "P(eta_bar(x) == a_bar) > 0 and P(eta_bar(x) == b_bar) > 0",
            **BOTH_CLASSES,
            **BOTH_NOISY_CLASSES,
        },
        let={
            "s(x)": "b_bar if eta_bar(x) == a_bar"
            " else a_bar if eta_bar(x) == b_bar else eta_bar(x)",
            "swapped": "P(eta_bar(x) == a_bar)*P(eta_bar(x) == b_bar)",
        },
        steps={
            "clean regret": equal(E(clean_pair), (b - a) * swapped),
            "noisy regret": equal(E(noisy_pair), (b_bar - a_bar) * swapped),
        },
        show="iff(reg_rank <= C*Q*reg_rank_bar, C >= (b - a)/(b_bar - a_bar))",
        comment="s ranks by the noisy probability, but swaps its two values a_bar and b_bar. On a "
        "finite distribution, the largest ratio is that of two neighbours, by "
        "theorem-2-neighbours. It is therefore the least C that serves for every scorer.",
    ),
    entry(
        "theorem-2-neighbours",
        "The ratio of gaps across three probabilities is at most that of one of the two parts",
        let={"ratio(x, x2)": "(eta(x2) - eta(x))/(eta_bar(x2) - eta_bar(x))"},
        show="implies(eta_bar(x) < eta_bar(x2) < eta_bar(x3),"
        " ratio(x, x3) <= max(ratio(x, x2), ratio(x2, x3)))",
    ),
    entry(
        "section-4-3",
        "A ranker that is optimal for noisy labels is optimal for clean ones",
        at="Section 4.3",
        noise=BCN,
        given=WORST_RATE | BOTH_CLASSES,
        uses=LEMMA_5,
        steps={
            **CLASSES_SURVIVE,
            **GAPS_SHRINK,
            "regret is not negative": E(clean_pair) >= 0,
            "on average": (1 - 2 * rho_max) * E(clean_pair) <= E(noisy_pair),
        },
        show=Implies(Eq(reg_rank_bar, 0), Eq(reg_rank, 0)),
    ),
    entry(
        "section-4-3-as-printed",
        "The optimal rankers for clean and for noisy labels coincide",
        true_form="section-4-3",
        at="Section 4.3",
        noise=BCN,
        given=BOTH_CLASSES,
        show=Equivalent(Eq(reg_rank_bar, 0), Eq(reg_rank, 0)),
        expect="refuted",
        comment="Noise can separate instances with the same clean probability, so a ranker can be "
        "optimal for clean labels only. Consistency needs just the other direction, which holds.",
    ),
)
