"""Claims with draws and samples, and learners for them."""

import numpy as np

from theorems import Claim

AVERAGE = {"avg(S)": "mean(f(x) for x in S)"}
RISKS = {"R[k]": "E(loss[k](x))", "emp[k](S)": "mean(loss[k](x) for x in S)"}
MINIMISES = "all(emp[best(S)](S) <= emp[k](S) for k in range(H) for S in samples(n))"
DEFINITION_1 = {
    "y(x)": "1 if chance(eta(x)) else -1",
    "y_bar(x)": "-y(x) if chance(pos(x) if y(x) == 1 else neg(x)) else y(x)",
}
BY_A_MATRIX = {
    "y(x)": "choice(eta[k](x) for k in range(K))",
    "y_bar(x)": "choice(T[y(x), k] for k in range(K))",
}

LEMMA_1 = Claim(
    draw=DEFINITION_1,
    show="E(g(x)*ind(y_bar(x) == 1)) == E(g(x)*((1 - pos(x))*eta(x) + neg(x)*(1 - eta(x))))",
)
BACKWARD = Claim(
    draw=BY_A_MATRIX,
    given="sum(T[i, j]*U[j, k] for j in range(K)) == ind(i == k)",
    show="E(sum(U[y_bar(x), k]*L[k](x) for k in range(K))) == E(L[y(x)](x))",
)
VARIANCE = Claim(
    let=AVERAGE,
    given="0 <= f(x) <= 1",
    show="E((avg(S) - E(f(x)))**2 for S in samples(n)) == Var(f(x))/n",
)
HOEFFDING, TOO_SHARP = (
    Claim(
        let=AVERAGE,
        given=["0 <= f(x) <= 1", "t > 0"],
        show=f"P(avg(S) - E(f(x)) >= t for S in samples(n)) <= exp(-{factor}*n*t**2)",
    )
    for factor in (2, 9)
)
FINITE_CLASS, NO_UNION_BOUND = (
    Claim(
        let=RISKS,
        given={"bounded": "0 <= loss[k](x) <= 1", "positive": "t > 0", "minimises": MINIMISES},
        show=show,
    )
    for show in (
        "P(R[best(S)] > R[k] + 2*t for S in samples(n)) <= 2*H*exp(-2*n*t**2)",
        "P(R[best(S)] - emp[best(S)](S) >= t for S in samples(n)) <= exp(-2*n*t**2)",
    )
)
FLIPS = Claim(
    fix=["star"],
    draw={"y_bar(x)": "-h[star](x) if chance(rho) else h[star](x)"},
    let={
        "misses[k](S)": "sum(ind(h[k](x) != y_bar(x)) for x in S)",
        "error[k]": "P(h[k](x) != h[star](x))",
    },
    given=[
        "h[k](x) in {-1, 1}",
        "0 <= rho < 1/2",
        "eps > 0",
        "all(misses[best(S)](S) <= misses[k](S) for k in range(H) for S in samples(n))",
    ],
    show="P(error[best(S)] >= eps for S in samples(n)) <= H*exp(-n*eps**2*(1 - 2*rho)**2/2)",
)
SCORER = Claim(
    let={
        "eta_bar(x)": "noisy(eta(x), neg=rho(x), pos=rho(x))",
        "squared(S)": "E((s(S, x) - eta_bar(x))**2)",
        "regret(S)": "E(zero_one_regret(eta(x), 2*s(S, x) - 1))",
    },
    given=[
        "0 <= eta(x) <= 1",
        "0 <= rho(x) <= r < 1/2",
        "rate >= 0",
        "P(squared(S) > rate for S in samples(n)) <= delta",
    ],
    show="P(regret(S) > 2*sqrt(rate)/(1 - 2*r) for S in samples(n)) <= delta",
)


def minimiser(rows, loss):
    return loss[rows].mean(axis=0).argmin()


def fewest_misses(rows, y_bar, h):
    return np.argmin((h[rows] != y_bar[:, None]).sum(axis=0))
