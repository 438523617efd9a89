"""Known results on symmetric and linear-odd losses for two classes.

A margin loss charges ``phi(v)`` for the score v on a positive, and ``phi(-v)`` on a negative.
"""

from theorems.statements.function_setting import CCN, LINEAR_ODD, RATES, SYMMETRIC, entry

CHAROENPHAKDEE = "Charoenphakdee, Lee and Sugiyama, 2019"
NATARAJAN = "Natarajan, Dhillon, Ravikumar and Tewari, 2013"
PATRINI = "Patrini, Nielsen, Nock and Carioni, 2016"

DENSITIES = {"densities": "E(f(x)) == 1 and E(g(x)) == 1"}
CONTAMINATED = {"f_bar(x)": "(1 - a)*f(x) + a*g(x)", "g_bar(x)": "b*f(x) + (1 - b)*g(x)"}
MIXTURES = (
    "f and g are the densities of the positives and of the negatives. A share a of the sample of "
    "positives is negative, and a share b of the sample of negatives is positive."
)
LABEL_FREE = {"label_free": "E(phi(s(x)) + phi(-s(x)))/2"}
CORRECTED = {"corrected(v)": "((1 - neg)*phi(v) - pos*phi(-v))/(1 - neg - pos)"}
INFORMATIVE = {"informative labels": "neg + pos < 1"}
ON_A_POSITIVE = (
    "corrected is the loss that loss-correction charges on a noisy positive. For a negative, neg "
    "and pos trade places."
)

ENTRIES = (
    entry(
        "contamination-balanced-risk",
        "Under mutual contamination, a symmetric loss's balanced risk is affine in the clean one",
        after=CHAROENPHAKDEE,
        given=SYMMETRIC | DENSITIES,
        let=CONTAMINATED | {"balanced(p, n)": "E(p(x)*phi(s(x)) + n(x)*phi(-s(x)))/2"},
        steps={
            "the loss sums to C on each stray example": "balanced(f_bar, g_bar)"
            " == (1 - a - b)*balanced(f, g) + C*(a*E(g(x)) + b*E(f(x)))/2"
        },
        show="balanced(f_bar, g_bar) == (1 - a - b)*balanced(f, g) + C*(a + b)/2",
        comment=f"{MIXTURES} For the zero-one loss, the balanced risk is the balanced error.",
    ),
    entry(
        "contamination-auc-risk",
        "Under mutual contamination, a symmetric loss's risk on pairs is affine in the clean one",
        after=CHAROENPHAKDEE,
        given=SYMMETRIC | DENSITIES,
        let=CONTAMINATED | {"pairs(p, n)": "E(p(x)*n(x2)*phi(s(x) - s(x2)))"},
        steps={
            "the loss sums to C on a pair and its reverse": "pairs(f_bar, g_bar)"
            " == (1 - a - b)*pairs(f, g)"
            " + C/2*((1 - a)*b*E(f(x))**2 + 2*a*b*E(f(x))*E(g(x)) + a*(1 - b)*E(g(x))**2)"
        },
        show="pairs(f_bar, g_bar) == (1 - a - b)*pairs(f, g) + C*(a + b)/2",
        comment=f"{MIXTURES} For the zero-one loss, the risk on pairs is one minus the AUC.",
    ),
    entry(
        "contamination-hinge",
        "Mutual contamination keeps the order of two scorers by their balanced hinge risk",
        given=DENSITIES
        | {"non-negative": "f(x) >= 0 and g(x) >= 0", "shares": "a >= 0 and b >= 0 and a + b < 1"},
        let=CONTAMINATED
        | {"balanced(p, n, s)": "E(p(x)*hinge_loss(1, s(x)) + n(x)*hinge_loss(-1, s(x)))/2"},
        show="implies(balanced(f, g, s) < balanced(f, g, r),"
        " balanced(f_bar, g_bar, s) <= balanced(f_bar, g_bar, r))",
        expect="refuted",
        comment="The hinge loss is not symmetric.",
    ),
    entry(
        "convex-symmetric-loss",
        "A loss that is both convex and symmetric is affine",
        after="van Rooyen, Menon and Williamson, 2015",
        given=SYMMETRIC | {"convex": "convex(phi)"},
        show="implies(0 <= t <= 1, phi(t*a + (1 - t)*b) == t*phi(a) + (1 - t)*phi(b))",
        comment="The unhinged loss, 1 - v, is one.",
    ),
    entry(
        "linear-odd-factorisation",
        "A linear-odd loss sees the labels only through the mean of label times score",
        after=PATRINI,
        given=LINEAR_ODD,
        let=LABEL_FREE,
        show="risk(eta) == label_free + a/2*E((2*eta(x) - 1)*s(x))",
        comment="For a linear scorer, that mean is the weights times the mean operator.",
    ),
    entry(
        "linear-odd-noise-correction",
        "For a linear-odd loss, shifting and scaling the noisy labels recovers the clean risk",
        after=PATRINI,
        given=LINEAR_ODD | INFORMATIVE,
        let={**CCN.let, **LABEL_FREE},
        show="risk(eta) == label_free + a/2*E((2*eta_bar(x) - 1 + pos - neg)*s(x))/(1 - neg - pos)",
        comment="2*eta_bar(x) - 1 is the mean of the noisy label at x.",
    ),
    entry(
        "linear-odd-examples",
        "The logistic and the square loss are linear-odd",
        after=PATRINI,
        show="logistic_loss(1, v) - logistic_loss(-1, v) == -v"
        " and square_loss(1, v) - square_loss(-1, v) == -4*v",
    ),
    entry(
        "linear-odd-hinge",
        "The hinge loss is linear-odd",
        show="any(all(hinge_loss(1, v) - hinge_loss(-1, v) == a*v for v in reals) for a in reals)",
        expect="refuted",
    ),
    entry(
        "corrected-loss-convex",
        "A convex linear-odd loss stays convex when it is corrected for noise",
        after=NATARAJAN,
        given=LINEAR_ODD | INFORMATIVE | {"convex": "convex(phi)"},
        let=CORRECTED,
        steps={
            "the correction is linear": "all(corrected(v) == phi(v) + pos*a*v/(1 - neg - pos)"
            " for v in reals)"
        },
        show="convex(corrected)",
        comment=ON_A_POSITIVE,
    ),
    entry(
        "corrected-hinge-convex",
        "The hinge loss stays convex when it is corrected for noise",
        functions=(),
        given=RATES,
        let=CORRECTED | {"phi(v)": "hinge_loss(1, v)"},
        show="2*corrected((a + b)/2) <= corrected(a) + corrected(b)",
        expect="refuted",
    ),
    entry(
        "corrected-loss-lipschitz",
        "Correction for noise multiplies a loss's Lipschitz constant by at most 2/(1 - neg - pos)",
        after=NATARAJAN,
        given=RATES | {"Lipschitz loss": "lipschitz(phi, L)"},
        let=CORRECTED,
        show="lipschitz(corrected, 2*L/(1 - neg - pos))",
        comment=ON_A_POSITIVE,
    ),
)
