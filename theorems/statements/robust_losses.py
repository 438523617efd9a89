"""Known results on losses that tolerate noise, or are corrected for it, with any number of classes.

``L[k](x)`` and ``M[k](x)`` are what two scorers lose at x if the label is k.
"""

from theorems.statements import derivations
from theorems.statements.class_setting import (
    CLEAN,
    MATRIX,
    SEVERAL,
    UNIFORM,
    UNIFORM_AT_EACH,
    entry,
)

GHOSH = "Ghosh, Kumar and Sastry, 2017"
PATRINI = "Patrini, Rozza, Menon, Nock and Qu, 2017"
BOTH_SYMMETRIC = {"symmetric loss": "symmetric(L) and symmetric(M)"}
INVERTIBLE = {"invertible": "sum(T[j, k]*U[k, i] for k in range(K)) == ind(j == i)"}
COMPLEMENTARY = {"other[k](x)": "(1 - eta[k](x))/(K - 1)"}
SMOOTHED = {"smoothed[k](x)": "(1 - a)*L[k](x) + a/K*sum(L[j](x) for j in range(K))"}

SYMMETRIC_LOSSES = (
    entry(
        "symmetric-loss-affine-risk",
        "Under uniform noise, a symmetric loss's noisy risk is affine in its clean risk",
        after=GHOSH,
        noise=UNIFORM,
        given={"symmetric loss": "symmetric(L)"},
        proof=derivations.SYMMETRIC_LOSS_AFFINE_RISK,
        show="risk(eta_bar, L) == C*r/(K - 1) + (1 - r*K/(K - 1))*risk(eta, L)",
    ),
    entry(
        "symmetric-loss-same-order",
        "Under uniform noise, a symmetric loss orders scorers as it does without noise",
        after=GHOSH,
        noise=UNIFORM,
        given=BOTH_SYMMETRIC,
        show="iff(risk(eta_bar, L) <= risk(eta_bar, M), risk(eta, L) <= risk(eta, M))",
    ),
    entry(
        "symmetric-loss-varying-rate",
        "A scorer with no clean loss stays best when the rate varies with the instance",
        after=GHOSH,
        noise=UNIFORM_AT_EACH,
        given=BOTH_SYMMETRIC
        | {"non-negative": "L[k](x) >= 0 and M[k](x) >= 0", "no clean loss": "risk(eta, L) == 0"},
        show="risk(eta_bar, L) <= risk(eta_bar, M)",
    ),
    entry(
        "symmetric-loss-dominant-diagonal",
        "A bounded symmetric loss tolerates any noise matrix whose diagonal dominates",
        after=GHOSH,
        given=SEVERAL
        | {
            "noise matrix": "stochastic(T) and T[j, k] <= T[j, j]",
            **BOTH_SYMMETRIC,
            "bounded": "0 <= L[k](x) <= C/(K - 1) and 0 <= M[k](x) <= C/(K - 1)",
            "no clean loss": "L[y(x)](x) == 0",
        },
        let={"seen[k](x)": "T[y(x), k]"},
        steps={
            "at each instance": "sum(seen[k](x)*L[k](x) for k in range(K))"
            " <= sum(seen[k](x)*M[k](x) for k in range(K))"
        },
        show="risk(seen, L) <= risk(seen, M)",
        comment="y(x) is the true class.",
    ),
    entry(
        "absolute-error-symmetric",
        "The absolute error of predicted probabilities is a symmetric loss",
        after=GHOSH,
        given={"prediction": "simplex(p)"},
        let={"loss[k]": "sum(abs(ind(j == k) - p[j]) for j in range(K))"},
        show="sum(loss[k] for k in range(K)) == 2*K - 2",
    ),
    entry(
        "normalised-loss-symmetric",
        "Any positive loss becomes symmetric when it is divided by its sum over the labels",
        after="Ma, Huang, Wang, Romano, Erfani and Bailey, 2020",
        given={"positive": "L[k](x) > 0"},
        let={"normalised[k](x)": "L[k](x)/sum(L[j](x) for j in range(K))"},
        show="sum(normalised[k](x) for k in range(K)) == 1",
    ),
    entry(
        "reverse-cross-entropy-symmetric",
        "The reverse cross-entropy is a symmetric loss",
        after="Wang, Ma, Chen, Luo, Yi and Bailey, 2019",
        given={"prediction": "simplex(p)"},
        let={"loss[k]": "-sum(p[j]*(0 if j == k else A) for j in range(K))"},
        show="sum(loss[k] for k in range(K)) == -A*(K - 1)",
        comment="A stands in for the logarithm of 0.",
    ),
    entry(
        "nearly-symmetric-loss",
        "If a loss's sum over the labels varies little, uniform noise costs little",
        after="Zhang and Sabuncu, 2018",
        noise=UNIFORM,
        given={
            "bounded sum": "within(L) and within(M)",
            "better under noise": "risk(eta_bar, L) <= risk(eta_bar, M)",
        },
        let={
            "within(loss)": "lo <= sum(loss[k](x) for k in range(K)) <= hi",
            "total(loss)": "E(sum(loss[k](x) for k in range(K)))",
            "affine(loss)": "(K - 1)*risk(eta_bar, loss)"
            " == r*total(loss) + (K - 1 - r*K)*risk(eta, loss)",
        },
        steps={
            "noise mixes in the sum over the labels": "affine(L) and affine(M)",
            "those sums are close": "total(M) - total(L) <= hi - lo",
        },
        show="risk(eta, L) - risk(eta, M) <= r*(hi - lo)/(K - 1 - r*K)",
    ),
)

CORRECTIONS = (
    entry(
        "backward-correction-unbiased",
        "A loss that is multiplied by the inverse noise matrix is unbiased",
        after=PATRINI,
        noise=MATRIX,
        given=INVERTIBLE,
        let={"corrected[k](x)": "sum(U[k, i]*L[i](x) for i in range(K))"},
        proof=derivations.backward_correction(""),
        show="risk(eta_bar, corrected) == risk(eta, L)",
    ),
    entry(
        "forward-correction-identifies",
        "A prediction that fits the noisy labels through an invertible matrix is the clean one",
        after=PATRINI,
        noise=MATRIX,
        given=INVERTIBLE | {"fits": "sum(q[j](x)*T[j, k] for j in range(K)) == eta_bar[k](x)"},
        show="q[k](x) == eta[k](x)",
    ),
    entry(
        "anchor-point-row",
        "Where the true class is certain, the noisy probabilities are a row of the matrix",
        after=PATRINI,
        noise=MATRIX,
        show="implies(eta[j](x) == 1, eta_bar[k](x) == T[j, k])",
    ),
    entry(
        "importance-weights-unbiased",
        "Weighting each noisy label by its clean over its noisy probability is unbiased",
        after="Liu and Tao, 2016",
        noise=MATRIX,
        given={"every label can occur": "T[j, k] > 0"},
        let={"weighted[k](x)": "eta[k](x)/eta_bar[k](x)*L[k](x)"},
        show="risk(eta_bar, weighted) == risk(eta, L)",
    ),
    entry(
        "peer-loss-invariant",
        "Uniform noise only scales a risk from which that on mismatched labels is taken away",
        after="Liu and Guo, 2020",
        noise=UNIFORM,
        let={"peer(p)": "risk(p, L) - E(sum(p[k](x2)*L[k](x) for k in range(K)))"},
        show="peer(eta_bar) == (1 - r*K/(K - 1))*peer(eta)",
    ),
    entry(
        "complementary-labels-unbiased",
        "Labels that name a wrong class at random give an unbiased risk, for any loss",
        after="Ishida, Niu, Menon and Sugiyama, 2019",
        noise=CLEAN,
        given=SEVERAL,
        let=COMPLEMENTARY | {"corrected[k](x)": "sum(L[j](x) for j in range(K)) - (K - 1)*L[k](x)"},
        show="risk(other, corrected) == risk(eta, L)",
        comment="other[k](x) is the chance of being told that x is not of class k.",
    ),
    entry(
        "complementary-labels-symmetric",
        "With a symmetric loss, it is enough to maximise the loss on such labels",
        after="Ishida, Niu, Hu and Sugiyama, 2017",
        noise=CLEAN,
        given=SEVERAL | {"symmetric loss": "symmetric(L)"},
        let=COMPLEMENTARY,
        show="risk(eta, L) == C - (K - 1)*risk(other, L)",
    ),
    entry(
        "label-smoothing-adds-noise",
        "Smoothing the labels is, on average, adding uniform noise",
        after="Lukasik, Bhojanapalli, Menon and Kumar, 2020",
        noise=UNIFORM,
        let=SMOOTHED | {"a": "r*K/(K - 1)"},
        show="risk(eta, smoothed) == risk(eta_bar, L)",
    ),
    entry(
        "negative-smoothing-removes-noise",
        "Smoothing at the right negative rate undoes uniform noise",
        after="Wei, Liu, Liu, Niu, Sugiyama and Liu, 2022",
        noise=UNIFORM,
        let=SMOOTHED | {"a": "-r*K/(K - 1 - r*K)"},
        show="risk(eta_bar, smoothed) == risk(eta, L)",
    ),
)
