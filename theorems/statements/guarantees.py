"""The clean score of a model, from its score on noisy labels and one assumption on the noise.

These are the formulas of ``learners.clean_score`` and ``learners.clean_difference``.
"""

from theorems.statements.class_setting import MATRIX, entry
from theorems.statements.robust_losses import INVERTIBLE
from theorems.statements.setting import Noise

# Any number of classes.
ACCURACY = {"accuracy(c)": "P(c(x) == y(x))"}
MEAN_RATE = Noise(ACCURACY, {"mean rate": "P(label(x) != y(x)) <= m"})
MAX_RATE = Noise(
    ACCURACY | {"close(p, c)": "0 <= p(x) <= 1 and abs(p(x) - ind(c(x) == y(x))) <= R"},
    {"largest rate": "close(as_h, h)", "admissible": "0 <= R < 1"},
)
LABELS = "y(x) is the true class and label(x) the given one."
CHANCES = (
    "y(x) is the true class, and as_h(x) the chance that the given one is h(x): at least 1 - R if "
    "h is right, and so at most R if it is wrong."
)
PAIRED = (
    "The classifiers h and g differ on a share d. On a share u only h has the given label, and on "
    "a share v only g. For the lower bound, they trade places."
)

# Two classes.
RATES = {"pi": "E(eta(x))", "pi_bar": "E(eta_bar(x))"}
BOTH_CLASSES = {"both classes occur": "0 < pi < 1"}
FLIPPED = RATES | {"eta_bar(x)": "eta(x) - lost(x) + gained(x)"}
FEW_FLIPS = Noise(
    FLIPPED,
    {
        "flips": "0 <= lost(x) <= eta(x) and 0 <= gained(x) <= 1 - eta(x)",
        "mean rate": "E(lost(x)) + E(gained(x)) <= m",
    }
    | BOTH_CLASSES,
)
RARE_FLIPS = Noise(
    FLIPPED,
    {
        "largest rate": "0 <= lost(x) <= R*eta(x) and 0 <= gained(x) <= R*(1 - eta(x))",
        "admissible": "0 < R < 1",
    }
    | BOTH_CLASSES,
)
FLIP_COUNTS = {
    "lost positives": "E(lost(x)) >= 0",
    "gained positives": "E(gained(x)) >= 0",
    "the base rates": "pi == pi_bar + E(lost(x)) - E(gained(x))",
}
FLIPS = (
    "lost(x) is the chance of a true positive that is given as negative, and gained(x) that of "
    "the reverse. For the upper bound, reverse the scorer s."
)
UNKNOWN_BASE_RATE = "The clean base rate pi is not known, so take the worst one that is allowed."
TABLE = {
    "q": "P(s(x) > 0)",
    "tp(p)": "E(p(x)*ind(s(x) > 0))",
    "tn(p)": "E((1 - p(x))*ind(s(x) <= 0))",
    "balanced": "(tp(eta)/pi + tn(eta)/(1 - pi))/2",
}
# A pair of two positives cancels its mirror image, so x2 may have either class.
PAIRS = {"lead(p)": "E(p(x)*sign(s(x) - s(x2)))", "auc": "1/2 + lead(eta)/(2*pi*(1 - pi))"}

ENTRIES = (
    entry(
        "accuracy-mean-rate",
        "Wrong labels move the accuracy by at most their share",
        noise=MEAN_RATE,
        let={"a": "P(h(x) == label(x))"},
        show="a - m <= accuracy(h) <= a + m",
        comment=f"{LABELS} a is the noisy accuracy of the classifier h.",
    ),
    entry(
        "accuracy-max-rate",
        "The clean accuracy, if no label is wrong with a chance above R",
        noise=MAX_RATE,
        let={"a": "E(as_h(x))"},
        show="(a - R)/(1 - R) <= accuracy(h) <= a/(1 - R)",
        comment=f"{CHANCES} a is the noisy accuracy of the classifier h.",
    ),
    entry(
        "accuracy-difference-mean-rate",
        "One classifier's clean lead over another, if few labels are wrong",
        noise=MEAN_RATE,
        let={
            "d": "P(h(x) != g(x))",
            "u": "P(h(x) == label(x) and h(x) != g(x))",
            "v": "P(g(x) == label(x) and h(x) != g(x))",
            "gap": "accuracy(h) - accuracy(g)",
        },
        show="gap <= d and gap <= u + m and gap <= u - v + 2*m",
        comment=f"{LABELS} {PAIRED}",
    ),
    entry(
        "accuracy-difference-max-rate",
        "One classifier's clean lead over another, if no label is wrong with a chance above R",
        noise=MAX_RATE,
        given={"the same for g": "close(as_g, g)"},
        let={
            "d": "P(h(x) != g(x))",
            "u": "E(as_h(x)*ind(h(x) != g(x)))",
            "v": "E(as_g(x)*ind(h(x) != g(x)))",
            "gap": "accuracy(h) - accuracy(g)",
        },
        show="gap <= d and (1 - R)*gap <= u and (1 - R)*gap <= u - v + R*d",
        comment=f"{CHANCES} {PAIRED}",
    ),
    entry(
        "balanced-accuracy-matrix",
        "The inverse noise matrix gives each class's clean recall",
        noise=MATRIX,
        given=INVERTIBLE | {"every class occurs": "E(eta[j](x)) > 0"},
        let={
            "corrected[j](x)": "sum(eta_bar[k](x)*U[k, j] for k in range(K))",
            "recall[j]": "E(eta[j](x)*gain[j](x))/E(eta[j](x))",
        },
        steps={"undo the noise": "corrected[j](x) == eta[j](x)"},
        show="recall[j] == E(corrected[j](x)*gain[j](x))/E(corrected[j](x))",
        comment="gain[j](x) is 1 where the classifier says j, and 0 elsewhere. To compare two "
        "classifiers, subtract their gains. The balanced accuracy is the mean of the recalls.",
    ),
    entry(
        "balanced-accuracy-mean-rate",
        "The least clean balanced accuracy of two classes, if few labels are wrong",
        noise=FEW_FLIPS,
        let=TABLE | {"least_tp": "max(0, pi + q - 1, tp(eta_bar) - (m + pi_bar - pi)/2)"},
        steps={
            **FLIP_COUNTS,
            "the four cells": "tn(eta) == tp(eta) + 1 - pi - q",
            "true positives": "tp(eta) >= 0",
            "true negatives": "tn(eta) >= 0",
            "false positives cost one each": "tp(eta) >= tp(eta_bar) - E(gained(x))",
            "the fewest true positives": "tp(eta) >= least_tp",
        },
        show="-m <= pi - pi_bar <= m and balanced >= 1/2 + (least_tp - pi*q)/(2*pi*(1 - pi))",
        comment=f"{FLIPS} {UNKNOWN_BASE_RATE}",
    ),
    entry(
        "balanced-accuracy-max-rate",
        "The least clean balanced accuracy of two classes, if no flip has a chance above R",
        noise=RARE_FLIPS,
        given={"both classes occur at the worst": "0 < worst_pi < 1"},
        let=TABLE
        | {
            "least_tp": "max(0, (tp(eta_bar) - R*q)/(1 - R))",
            "least_tn": "max(0, (tn(eta_bar) - R*(1 - q))/(1 - R))",
            "worst_pi": "least_tp + 1 - q - least_tn",
        },
        steps={
            "no negative share of positives": "tp(eta) >= 0",
            "no negative share of negatives": "tn(eta) >= 0",
            "among the predicted positives": "tp(eta) <= q",
            "among the predicted negatives": "tn(eta) <= 1 - q",
            "noisy positives": "tp(eta_bar) <= R*q + (1 - R)*tp(eta)",
            "noisy negatives": "tn(eta_bar) <= R*(1 - q) + (1 - R)*tn(eta)",
            "true positives": "0 <= least_tp <= tp(eta)",
            "true negatives": "0 <= least_tn <= tn(eta)",
            "the base rate": "pi == tp(eta) + 1 - q - tn(eta)",
            "recall of the positives": "tp(eta)/pi >= least_tp/worst_pi",
            "recall of the negatives": "tn(eta)/(1 - pi) >= least_tn/(1 - worst_pi)",
        },
        show="balanced >= (least_tp/worst_pi + least_tn/(1 - worst_pi))/2",
        comment=FLIPS,
    ),
    entry(
        "auc-matrix",
        "Class-conditional noise shrinks the AUC's lead over 1/2",
        given=BOTH_CLASSES | {"invertible": "k != 0"},
        let=RATES | PAIRS | {"k": "1 - neg - pos", "eta_bar(x)": "k*eta(x) + neg"},
        steps={
            "pairs of one class cancel": "lead(eta) == E(eta(x)*(1 - eta(x2))*sign(s(x) - s(x2)))",
            "the lead shrinks": "lead(eta_bar) == k*lead(eta)",
            "the base rates": "pi_bar == k*pi + neg",
        },
        show="pi == (pi_bar - neg)/k and auc == 1/2 + lead(eta_bar)/(2*k*pi*(1 - pi))",
        comment="lead(eta) is the chance that s puts a positive above a negative, less that of the "
        "reverse. The factor does not depend on s, so it also scales a difference of two AUCs.",
    ),
    entry(
        "auc-mean-rate",
        "The least clean AUC, if few labels are wrong",
        noise=FEW_FLIPS,
        given={"a share": "m <= 1"},
        let=PAIRS | {"cost": "m - (m**2 + (pi - pi_bar)**2)/2"},
        steps={
            **FLIP_COUNTS,
            "lost positives at the bottom": "lead(lost) >= -E(lost(x))*(1 - E(lost(x)))",
            "false positives at the top": "lead(gained) <= E(gained(x))*(1 - E(gained(x)))",
            "the leads": "lead(eta) == lead(eta_bar) + lead(lost) - lead(gained)",
            "the least lead": "lead(eta) >= lead(eta_bar) - cost",
        },
        show="-m <= pi - pi_bar <= m and auc >= 1/2 + (lead(eta_bar) - cost)/(2*pi*(1 - pi))",
        comment=f"{FLIPS} {UNKNOWN_BASE_RATE}",
    ),
    entry(
        "auc-max-rate",
        "The least clean AUC, if no flip has a chance above R",
        noise=RARE_FLIPS,
        let=PAIRS
        | {
            "stray(x)": "R*eta(x) - lost(x) + gained(x)",
            "excess": "pi_bar - (1 - R)*pi",
            "cost": "excess*(R - excess)/R",
        },
        steps={
            "stray positives at the top": "R*lead(stray) <= E(stray(x))*(R - E(stray(x)))",
            "the leads": "lead(eta_bar) == (1 - R)*lead(eta) + lead(stray)",
            "the base rates": "excess == E(stray(x))",
        },
        show="0 <= excess <= R and auc >= 1/2 + (lead(eta_bar) - cost)/(2*(1 - R)*pi*(1 - pi))",
        comment=f"{FLIPS} {UNKNOWN_BASE_RATE}",
    ),
    entry(
        "trusted-rows",
        "Noisy labels add no bias to a score from trusted rows, and no variance",
        given={"weight": "w == 0 or (0 < w and w*cov(seen, seen) <= cov(gain, seen))"},
        let={"cov(a, b)": "E(a(x)*b(x)) - E(a(x))*E(b(x))", "rest(x)": "gain(x) - w*seen(x)"},
        steps={
            "the mean": "E(rest(x)) == E(gain(x)) - w*E(seen(x))",
            "the mean square": "E(rest(x)*rest(x)) == E(gain(x)*gain(x)) - 2*w*E(gain(x)*seen(x))"
            " + w*w*E(seen(x)*seen(x))",
            "a variance": "cov(seen, seen) >= 0",
        },
        show="E(gain(x)) == w*E(seen(x)) + E(rest(x)) and cov(rest, rest) <= cov(gain, gain)",
        comment="gain(x) is what a row adds to the score with its true label, and seen(x) with the "
        "given one. All rows estimate the mean of seen, and the trusted ones that of the rest. "
        "Balanced accuracy and AUC are means only to first order.",
    ),
)
