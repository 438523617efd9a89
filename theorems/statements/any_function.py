"""The paper's results for any loss, link, flip function and calibration function.

Each of those is an unknown function of numbers, as it is in the paper.
"""

from theorems.statements.convexity import CONVEX_FROM_0_TO_1, JENSEN_FOR_A_BOUND, RISING_FROM_0_TO_1
from theorems.statements.function_setting import PIN, entry
from theorems.statements.order import RECONSTRUCTED
from theorems.statements.single_index import changes_add_up

LOSS = {
    "cost(e, v)": "e*loss(1, v) + (1 - e)*loss(-1, v)",
    "is_best(e, v)": "all(cost(e, v) <= cost(e, w) for w in reals)",
    "regret(e)": "E(cost(e(x), s(x)) - cost(e(x), best(x)))",
}
EQUATION_5 = {"Eq. 5": "all(loss(1, v) + loss(-1, v) == C for v in reals)"}

LINKS = ("u", "f_neg", "f_pos")
NOISY_LINK = {
    "u_bar(v)": "noisy(u(v), neg=f_neg(v), pos=f_pos(v))",
    "skew(v)": "f_pos(v) - f_neg(v)",
    "peaked(f)": "all(implies(a <= b <= z_0, f(a) <= f(b)) and implies(z_0 <= a <= b, f(a) >= f(b))"
    " for a in reals for b in reals)",
}
ADMISSIBLE = {
    "admissible": "all(f_neg(v) >= 0 and f_pos(v) >= 0 and f_neg(v) + f_pos(v) < 1 for v in reals)"
}

ENTRIES = (
    entry(
        "corollary-1-any-loss",
        "For any symmetric loss, a score is best for noisy labels just when it is for clean ones",
        at="Corollary 1",
        functions=("loss",),
        noise=PIN.without("probability"),
        given=EQUATION_5,
        let=LOSS,
        show="iff(is_best(eta(x), v), is_best(eta_bar(x), v))",
        comment="cost(e, v) is the mean loss of the score v where the class probability is e. A "
        "scorer minimises the risk if its score is best at almost every instance.",
    ),
    entry(
        "theorem-1-any-loss",
        "Theorem 1 for any symmetric loss of the label and the score",
        at="Theorem 1, Eq. 6",
        functions=("loss",),
        noise=PIN.without("probability"),
        given=EQUATION_5 | {"Bayes-optimal scorer": "is_best(eta(x), best(x))"},
        let=LOSS,
        show="regret(eta) <= regret(eta_bar)/(1 - 2*rho_max)",
        comment="By corollary-1-any-loss, best is optimal for the noisy labels too, so the right "
        "side is the noisy regret. The loss need not be bounded or non-negative. For a loss that "
        "has no best score, see theorem-1.",
    ),
    entry(
        "equation-8-any-calibration",
        "Eq. 8 for any loss and any convex calibration function",
        at="Eq. 8",
        functions=("phi", "loss", "least"),
        noise=PIN,
        given=CONVEX_FROM_0_TO_1
        | RISING_FROM_0_TO_1
        | {
            "calibration": "all(phi(zero_one_regret(e, v)) <= cost(e, v) - least(e)"
            " for e in reals for v in reals if 0 <= e <= 1)"
        },
        let=LOSS | {"excess_bar(x)": "cost(eta_bar(x), s(x)) - least(eta_bar(x))"},
        uses={
            "claim": JENSEN_FOR_A_BOUND,
            "c": "(1 - 2*rho_max)*reg_01",
            "f(x)": "zero_one_regret(eta_bar(x), s(x))",
            "g": "excess_bar",
        },
        show="phi((1 - 2*rho_max)*reg_01) <= E(excess_bar(x))",
        comment="phi is the paper's Psi. With least(e) the infimum of cost(e, v) over the scores, "
        "the right side is the noisy regret. Inverting phi gives the true form of Eq. 8.",
    ),
    entry(
        "lemma-2-function",
        "If g keeps the order of f, then f is u of g, where u is non-decreasing on the range of g",
        at="Lemma 2",
        functions=("f", "g", "h"),
        given={
            "order is kept": "all(g(a) < g(b) for a in reals for b in reals if f(a) < f(b))",
            "h picks a preimage": "all(g(h(g(a))) == g(a) for a in reals)",
        },
        let={"u(t)": "f(h(t))"},
        show="f(a) == u(g(a)) and implies(g(a) <= g(b), u(g(a)) <= u(g(b)))",
        comment="Every g has such an h, which only serves to write u down.",
    ),
    entry(
        "lemma-2-range",
        "The u of Lemma 2 need not extend to a non-decreasing function on all the reals",
        functions=("u",),
        given={"non-decreasing": "increasing(u)"},
        let={"f(a)": "a", "g(a)": "a/(1 + abs(a))"},
        steps={"g stays below 1": "u(g(u(1) + 1)) <= u(1)"},
        show="implies(f(a) < f(b), g(a) < g(b)) and any(u(g(a)) != f(a) for a in reals)",
        comment="Here g is bounded and f is not. The paper does not name the domain of u, and "
        "applies the lemma to a bounded f.",
    ),
    entry(
        "proposition-2-monotone-link",
        "For any link and boundary-consistent flip functions, the noisy link is non-decreasing",
        at="Proposition 2",
        functions=LINKS,
        given=ADMISSIBLE
        | {
            "monotone link": "increasing(u)",
            "boundary": "all(implies(u(v) < 1/2, v <= z_0) and implies(u(v) > 1/2, v >= z_0)"
            " for v in reals)",
            "condition (b)": "peaked(f_neg) and peaked(f_pos)",
            "condition (c)": "decreasing(skew)",
        },
        let=NOISY_LINK,
        show="increasing(u_bar)",
        is_reconstructed=True,
        comment=RECONSTRUCTED,
    ),
    entry(
        "proposition-2-lipschitz-link",
        "Any Lipschitz link and flip functions give an (L + L_neg + L_pos)-Lipschitz noisy link",
        at="Proposition 2",
        functions=LINKS,
        given=ADMISSIBLE
        | {
            "link": "all(0 <= u(v) <= 1 for v in reals)",
            "Lipschitz link": "lipschitz(u, L)",
            "Lipschitz flip functions": "lipschitz(f_neg, L_neg) and lipschitz(f_pos, L_pos)",
        },
        let=NOISY_LINK,
        uses=changes_add_up(*LINKS, at=("a", "b"), distance="abs(a - b)"),
        show="abs(u_bar(a) - u_bar(b)) <= (L + L_neg + L_pos)*abs(a - b)",
        comment="This half of the proposition does not need the noise to be boundary-consistent.",
    ),
)
