"""The two papers' results, carried over from two classes to any number."""

from theorems.statements import derivations
from theorems.statements.class_setting import MATRIX_AT_EACH, UNIFORM_AT_EACH, entry
from theorems.statements.setting import Noise

# As for two classes, an instance is a row. It has the label y(x), and p[j](x) from the classifier.
UPDATE = Noise(
    {
        "Q[k](x)": "sum(p[j](x)*omega[j, k] for j in range(K))",
        "S[j, k]": "N*E(ind(y(x) == k)*p[j](x)/Q[k](x))",
        "mass[j, k]": "omega[j, k]*(S[j, k] - alpha[j, k])",
        "printed[j, k]": "mass[j, k]/sum(mass[j, i] for i in range(K))",
        "shifted[j, k]": "mass[j, k] + omega[j, k]*max(alpha[j, i] for i in range(K))",
        "safe[j, k]": "shifted[j, k]/sum(shifted[j, i] for i in range(K))",
    },
    {"rows": "N >= 1 and simplex(p)", "noise matrix": "omega[j, k] > 0 and stochastic(omega)"},
)

ENTRIES = (
    entry(
        "lemma-1-classes",
        "The noisy class probabilities are an affine function of the clean ones",
        noise=MATRIX_AT_EACH,
        let={
            "lost[k](x)": "sum(T[k, j](x) for j in range(K) if j != k)",
            "gained[k](x)": "sum(eta[j](x)*T[j, k](x) for j in range(K) if j != k)",
        },
        proof=derivations.LEMMA_1_CLASSES,
        show="eta_bar[k](x) == (1 - lost[k](x))*eta[k](x) + gained[k](x) and simplex(eta_bar)",
        comment="Lemma 1 for any number of classes. T[j, k](x) is the chance that true class j "
        "is given as k at x.",
    ),
    entry(
        "proposition-3-classes",
        "The clean risk is the noisy risk of a corrected loss",
        noise=MATRIX_AT_EACH,
        given={"invertible": "sum(T[j, k](x)*U[k, i](x) for k in range(K)) == ind(j == i)"},
        let={"corrected[k](x)": "sum(U[k, i](x)*L[i](x) for i in range(K))"},
        proof=derivations.backward_correction("(x)"),
        show="risk(eta, L) == risk(eta_bar, corrected)",
        comment="Proposition 3 for any number of classes. L[k](x) is the loss at x for label k.",
    ),
    entry(
        "theorem-1-classes",
        "Under uniform noise at any rate for each instance, noisy regret bounds clean regret",
        noise=UNIFORM_AT_EACH,
        given={
            "symmetric loss": "symmetric(L) and symmetric(best)",
            "best scorer": "sum(eta[k](x)*(L[k](x) - best[k](x)) for k in range(K)) >= 0",
        },
        let={
            "reg": "risk(eta, L) - risk(eta, best)",
            "reg_bar": "risk(eta_bar, L) - risk(eta_bar, best)",
        },
        proof=derivations.THEOREM_1_CLASSES,
        show="reg <= reg_bar/(1 - rho_max*K/(K - 1))",
        comment="Theorem 1 for any number of classes. L holds the losses of any scorer, and best "
        "those of one that is at least as good at every instance.",
    ),
    entry(
        "theorem-1-classes-zero-one",
        "The same for the errors of any classifier",
        noise=UNIFORM_AT_EACH,
        let={"regret(p)": "E(max(p[k](x) for k in range(K)) - p[h(x)](x))"},
        proof=derivations.THEOREM_1_CLASSES_ZERO_ONE,
        show="regret(eta) <= regret(eta_bar)/(1 - rho_max*K/(K - 1))",
    ),
    entry(
        "update-classes-counts",
        "The update shares every row out among the true classes",
        noise=UPDATE,
        show="sum(omega[j, k]*S[j, k] for j in range(K)) == N*P(y(x) == k)",
        comment="S[j, k] is the slope of the log-likelihood in omega[j, k].",
    ),
    entry(
        "update-classes-fixed-point",
        "A stationary noise matrix of any size is a fixed point of the printed update",
        noise=UPDATE,
        given={
            "stationary": "S[j, k] - alpha[j, k] == multiplier[j]",
            "non-zero multiplier": "multiplier[j] != 0",
        },
        steps={"the multiplier": "sum(mass[j, k] for k in range(K)) == multiplier[j]"},
        show="printed[j, k] == omega[j, k]",
        comment="Eqs. 29 to 33 of Bootkrajang and Chaijaruwanich for any number of classes.",
    ),
    entry(
        "update-classes-simplex",
        "The safe update keeps a noise matrix of any size stochastic",
        noise=UPDATE,
        given={"the safe update is defined": "sum(shifted[j, k] for k in range(K)) != 0"},
        steps={"S is non-negative": "S[j, k] >= 0"},
        show="stochastic(safe)",
    ),
)
