"""Labels as the random things that they are, and what a sample of size n can tell."""

from theorems.standard_lemmas import SAMPLE_LEMMAS, linked
from theorems.statements.convexity import LIBRARY as GENERAL_LIBRARY
from theorems.statements.entries import Entry
from theorems.statements.setting import BCN, BOTH_CLASSES, LIN, PIN, WORST_RATE, entry
from theorems.statements.single_index import RANKING_CHAIN

CLEAN = {"y(x)": "1 if chance(eta(x)) else -1"}
PROBABILITY = {"probability": "0 <= eta(x) <= 1"}
DEFINITION_1 = CLEAN | {
    "y_bar(x)": "-y(x) if chance(rho_pos(x) if y(x) == 1 else rho_neg(x)) else y(x)"
}
CLASS_CONDITIONAL = CLEAN | {"y_bar(x)": "-y(x) if chance(pos if y(x) == 1 else neg) else y(x)"}
SYMMETRIC = CLEAN | {"y_bar(x)": "-y(x) if chance(rho) else y(x)"}
MODELS = {"models": "h[k](x) in {-1, 1}"}
FEWEST_MISSES = {
    "fewest misses": "all(misses[best(S)](S) <= misses[k](S) for k in range(H) for S in samples(n))"
}
MISSES = {"misses[k](S)": "sum(ind(h[k](x) != y_bar(x)) for x in S)"}

# In Theorem 3, s(S, x) is the estimate of the noisy class probability that is learnt from S.
LEARNT = {
    "squared(S)": "E((s(S, x) - eta_bar(x))**2)",
    "rate": "(d*W**2/n)**(1/3)*log(W*n/delta)**(1/3)",
}
PROPOSITION_6 = {
    "sizes": "d >= 1 and W >= 1 and 0 < delta < 1",
    "Proposition 6": "P(squared(S) <= rate for S in samples(n)) >= 1 - delta",
}
CITED = (
    "Proposition 6, which the paper cites from Kakade et al., is a hypothesis. It is taken for the "
    "iterate that the proof picks, with W the weights' norm times the noisy link's Lipschitz "
    "constant."
)

DRAWN_LABELS = (
    entry(
        "lemma-1-from-definition-1",
        "A label that is drawn and then flipped is positive with the chance of Eq. 4",
        at="Lemma 1, from Definition 1",
        noise=LIN,
        draw=DEFINITION_1,
        show="E(g(x)*ind(y_bar(x) == 1)) == E(g(x)*eta_bar(x))",
        comment="That this holds for every g is what it means for eta_bar to be the chance at x.",
    ),
    entry(
        "proposition-3-from-definition-1",
        "The risk on clean labels is a weighted average over the noisy labels",
        at="Proposition 3, from Definition 1",
        noise=LIN,
        draw=DEFINITION_1,
        functions="loss",
        let={"positive(x)": "ind(y_bar(x) == 1)"},
        show="E(loss(y(x), s(x))) == E(((positive(x) - rho_neg(x))*loss(1, s(x))"
        " + (1 - positive(x) - rho_pos(x))*loss(-1, s(x)))/k(x))",
        comment="The paper has the noisy probability where this has the noisy label's indicator. "
        "By Lemma 1 the two agree, and this form can be estimated from a sample.",
    ),
)

LEARNING = (
    entry(
        "theorem-3-classification-at-n",
        "With high probability, the thresholded estimate has small clean zero-one regret",
        at="Theorem 3, at each sample size",
        noise=PIN,
        given=PROPOSITION_6,
        let=LEARNT | {"regret(S)": "E(zero_one_regret(eta(x), 2*s(S, x) - 1))"},
        show="P(regret(S) <= 2*sqrt(rate)/(1 - 2*rho_max) for S in samples(n)) >= 1 - delta",
        comment=CITED,
    ),
    entry(
        "theorem-3-ranking-at-n",
        "With high probability, the estimate has small clean ranking regret",
        at="Theorem 3, at each sample size",
        noise=BCN,
        given=WORST_RATE | BOTH_CLASSES | PROPOSITION_6,
        let=LEARNT
        | {
            "regret(S)": "E(pair_regret(eta(x), eta(x'), s(S, x) - s(S, x')))/(pi*(1 - pi))",
        },
        uses=[{"claim": RANKING_CHAIN, "s(x)": "s(S, x)"}],
        show="P(regret(S) <= sqrt(rate)/(pi*(1 - pi)*(1 - 2*rho_max)) for S in samples(n))"
        " >= 1 - delta",
        comment=CITED,
    ),
    Entry(
        name="finite-class-random-flips",
        title="Under random flips, the model with the fewest misses is probably nearly right",
        source="after Angluin and Laird, 1988; our statement",
        fix="star",
        draw={"y_bar(x)": "-h[star](x) if chance(rho) else h[star](x)"},
        let=MISSES | {"error[k]": "P(h[k](x) != h[star](x))"},
        given=MODELS
        | FEWEST_MISSES
        | {
            "admissible": "0 <= rho < 1/2",
            "aims": "eps > 0 and 0 < delta < 1",
            "sample size": "n >= 2*log(H/delta)/(eps**2*(1 - 2*rho)**2)",
        },
        show="P(error[best(S)] >= eps for S in samples(n)) <= delta",
    ),
    Entry(
        name="finite-class-corrected-loss",
        title="Minimising the corrected loss on noisy labels nearly minimises the clean risk",
        source="after Natarajan, Dhillon, Ravikumar and Tewari, 2013; our statement",
        draw=CLASS_CONDITIONAL,
        let={
            "loss[k](x, label)": "on_pos[k](x) if label == 1 else on_neg[k](x)",
            "rate(label)": "pos if label == 1 else neg",
            "corrected[k](x, label)": "((1 - rate(-label))*loss[k](x, label)"
            " - rate(label)*loss[k](x, -label))/(1 - pos - neg)",
            "risk[k]": "E(loss[k](x, y(x)))",
            "seen[k](S)": "mean(corrected[k](x, y_bar(x)) for x in S)",
        },
        given=PROBABILITY
        | {
            "bounded losses": "0 <= on_pos[k](x) <= 1 and 0 <= on_neg[k](x) <= 1",
            "admissible": "0 <= neg <= pos and neg + pos < 1",
            "least corrected loss": "all(seen[best(S)](S) <= seen[k](S)"
            " for k in range(H) for S in samples(n))",
            "aim": "eps > 0",
        },
        show="P(risk[best(S)] >= min(risk[k] for k in range(H)) + eps for S in samples(n))"
        " <= H*exp(-n*eps**2*(1 - pos - neg)**2/8)",
    ),
    Entry(
        name="noisy-validation-choice",
        title="The model that is best on a noisy validation set is nearly best on clean labels",
        draw=SYMMETRIC,
        let=MISSES | {"error[k]": "P(h[k](x) != y(x))"},
        given=PROBABILITY
        | MODELS
        | FEWEST_MISSES
        | {"admissible": "0 <= rho < 1/2", "confidence": "0 < delta < 1"},
        show="P(error[best(S)] <= min(error[k] for k in range(H))"
        " + sqrt(2*log(H/delta)/n)/(1 - 2*rho) for S in samples(n)) >= 1 - delta",
        comment="Noise costs a factor 1/(1 - 2 rho)**2 in the size of the validation set.",
    ),
    Entry(
        name="noise-rate-sampling-error",
        title="The share of wrong labels among n checked rows is near the true share",
        draw=DEFINITION_1,
        let={"wrong": "P(y_bar(x) != y(x))", "found(S)": "mean(ind(y_bar(x) != y(x)) for x in S)"},
        given=PROBABILITY
        | {
            "flip probabilities": "0 <= rho_neg(x) <= 1 and 0 <= rho_pos(x) <= 1",
            "confidence": "0 < delta < 1",
        },
        show="P(abs(found(S) - wrong) <= sqrt(log(2/delta)/(2*n)) for S in samples(n))"
        " >= 1 - delta",
    ),
    Entry(
        name="noise-rate-variance",
        title="That share is unbiased, and has a coin's variance over n",
        draw=DEFINITION_1,
        let={"wrong": "P(y_bar(x) != y(x))", "found(S)": "mean(ind(y_bar(x) != y(x)) for x in S)"},
        given=PROBABILITY | {"flip probabilities": "0 <= rho_neg(x) <= 1 and 0 <= rho_pos(x) <= 1"},
        show="E(found(S) for S in samples(n)) == wrong"
        " and Var(found(S) for S in samples(n)) == wrong*(1 - wrong)/n",
    ),
)

_LEMMAS = linked(SAMPLE_LEMMAS, {each.name: each for each in GENERAL_LIBRARY}, Entry)
LIBRARY = tuple(_LEMMAS[each["name"]] for each in SAMPLE_LEMMAS)
