"""What the noisy labels reveal of the noise, if the true class is certain at some instances."""

from theorems.statements import class_setting
from theorems.statements.function_setting import CCN, PROBABILITY, entry
from theorems.statements.robust_losses import PATRINI

SCOTT = "Scott, Blanchard and Handy, 2013"
ANCHORED = {
    "has_anchor(e, value)": "any(e(x) == value for x in instances)",
    "anchored(e)": "has_anchor(e, 0) and has_anchor(e, 1)",
}
SECOND_MODEL = {
    "second probability": "0 <= eta2(x) <= 1",
    "the same noisy labels": "eta_bar(x) == noisy(eta2(x), neg=neg2, pos=pos2)",
}

ENTRIES = (
    entry(
        "anchor-points-range",
        "With an anchor point in each class, the extremes of the noisy probability give the rates",
        after="Liu and Tao, 2016",
        given=PROBABILITY | {"informative labels": "neg + pos < 1", "anchors": "anchored(eta)"},
        let={**CCN.let, **ANCHORED},
        show="neg <= eta_bar(x) <= 1 - pos"
        " and any(eta_bar(x2) == neg for x2 in instances)"
        " and any(eta_bar(x2) == 1 - pos for x2 in instances)",
        comment="An anchor point is an instance whose true class is certain.",
    ),
    entry(
        "anchor-points-identify",
        "Two models with anchor points in both classes and the same noisy labels are the same",
        after=SCOTT,
        given=PROBABILITY
        | SECOND_MODEL
        | {
            "informative labels": "neg + pos < 1 and neg2 + pos2 < 1",
            "anchors": "anchored(eta) and anchored(eta2)",
        },
        let={**CCN.let, **ANCHORED},
        show="neg == neg2 and pos == pos2 and eta(x) == eta2(x)",
    ),
    entry(
        "anchor-points-one-class",
        "An anchor point in one class is enough to identify both rates",
        noise=CCN,
        given=SECOND_MODEL
        | {
            "second rates": "neg2 >= 0 and pos2 >= 0 and neg2 + pos2 < 1",
            "anchors": "has_anchor(eta, 0) and has_anchor(eta2, 0)",
            "both classes occur": "pi > 0",
        },
        let=ANCHORED,
        show="neg == neg2 and pos == pos2",
        expect="refuted",
    ),
    class_setting.entry(
        "anchor-points-classes",
        "If the diagonal leads each column, a noisy probability that reaches it shows its row",
        after=PATRINI,
        noise=class_setting.MATRIX.without("noise matrix"),
        given={"the diagonal leads": "implies(j != i, T[j, i] < T[i, i])"},
        steps={
            "each class falls short": "eta[j](x)*(T[i, i] - T[j, i]) >= 0",
            "sum over the classes": "sum(eta[j](x)*(T[i, i] - T[j, i]) for j in range(K))"
            " == T[i, i] - eta_bar[i](x)",
            "so only an anchor point reaches it": "implies(eta_bar[i](x) >= T[i, i] and j != i,"
            " eta[j](x) == 0)",
        },
        show="eta_bar[i](x) <= T[i, i]"
        " and implies(eta_bar[i](x) >= T[i, i], eta_bar[k](x) == T[i, k])",
        comment="By anchor-point-row, an anchor point of class i does reach it. So if each class "
        "has one, the matrix can be read where each noisy probability is greatest.",
    ),
)
