"""Single-index models under noise: links, and the inequalities behind Theorem 3."""

from typing import Any

from sympy import (
    Abs,
    And,
    Equivalent,
    Function,
    Implies,
    Max,
    Ne,
    Piecewise,
    Symbol,
    exp,
    sqrt,
    symbols,
)

from theorems.notation import E, ind, pair_regret, sigmoid, zero_one_regret
from theorems.statements import derivations
from theorems.statements.order import LEMMA_5
from theorems.statements.ranking import BOTH_NOISY_CLASSES, GAPS_SHRINK, noisy_pair
from theorems.statements.setting import (
    BCN,
    BOTH_CLASSES,
    LIN,
    PIN,
    WORST_RATE,
    Expr,
    Noise,
    between,
    entry,
    equal,
    eta,
    eta_bar,
    flipping,
    half,
    inside,
    peaked,
    pi,
    pi_bar,
    reg_rank,
    reg_rank_bar,
    rho,
    rho_max,
    rho_neg,
    rho_pos,
    s,
    x,
    x2,
    z,
)

L, L_neg, L_pos, gamma, alpha, u, v, reg_sq = symbols("L L_neg L_pos gamma alpha u v reg_sq")
link, error = symbols("link error", cls=Function)
distance, change = Abs(z(x) - z(x2)), Abs(eta_bar(x) - eta_bar(x2))
LIPSCHITZ = {
    name: And(constant >= 0, Abs(function(x) - function(x2)) <= constant * distance)
    for name, function, constant in (
        ("Lipschitz link", eta, L),
        ("Lipschitz rho_neg", rho_neg, L_neg),
        ("Lipschitz rho_pos", rho_pos, L_pos),
    )
}
TRIANGLE = {
    "triangle inequality on Lemma 4": change
    <= Abs(eta(x) - eta(x2))
    + (1 - eta(x)) * Abs(rho_neg(x) - rho_neg(x2))
    + eta(x) * Abs(rho_pos(x) - rho_pos(x2))
}
SHARP_LIPSCHITZ = change <= (L + Max(L_neg, L_pos)) * distance
SEPARABLE = {"eta(x)": ind(z(x) > 0)}
# In Theorem 3, the scorer s is an estimate of the noisy class probability.
ESTIMATE = Noise({}, {"probability": between(0, eta_bar(x), 1)})
SQUARE = {"error(x)": Abs(s(x) - eta_bar(x)), "reg_sq": 4 * E(error(x) ** 2)}
JENSEN = {"Jensen": between(0, 2 * E(error(x)), sqrt(reg_sq))}
MISRANKED = {"a misranked pair is within the two errors": 2 * noisy_pair <= error(x) + error(x2)}
thresholded, thresholded_bar = (E(zero_one_regret(e(x), 2 * s(x) - 1)) for e in (eta, eta_bar))
MISCLASSIFIED = {"a wrong sign is within the error": thresholded_bar <= 2 * E(error(x))}
SCALE = (
    "reg_sq is the regret of the square loss (1 - y v)**2 at v = 2 s - 1, which is four times "
    "the mean squared error that Proposition 6 defines."
)

CHANGES_ADD_UP = entry(
    "lemma-4-bound",
    "The noisy probability moves no further than the clean one and the two rates together",
    given={
        "probability": "0 <= e <= 1",
        "rates": "neg2 >= 0 and pos2 >= 0 and neg2 + pos2 <= 1",
        "change of probability": "-d <= e - e2 <= d",
        "change of rates": "-d_neg <= neg - neg2 <= d_neg and -d_pos <= pos - pos2 <= d_pos",
    },
    let={
        "change": "noisy(e, neg=neg, pos=pos) - noisy(e2, neg=neg2, pos=pos2)",
        "total": "d + d_neg + d_pos",
    },
    steps={
        "the rates' terms in Lemma 4": "-d_neg <= (1 - e)*(neg - neg2) <= d_neg"
        " and -d_pos <= e*(pos - pos2) <= d_pos",
        "the probability's term": "-d <= (1 - neg2 - pos2)*(e - e2) <= d",
    },
    show="-total <= change <= total",
)


def changes_add_up(
    link: str, neg: str, pos: str, *, at: tuple[str, str], distance: str
) -> dict[str, Any]:
    """Cites that bound for three Lipschitz functions, at two places."""
    use: dict[str, Any] = {"claim": CHANGES_ADD_UP}
    for name, function in (("e", link), ("neg", neg), ("pos", pos)):
        use |= {name: f"{function}({at[0]})", f"{name}2": f"{function}({at[1]})"}
    return use | {f"d{end}": f"L{end}*{distance}" for end in ("", "_neg", "_pos")}


def _slope_of_noisy_link() -> Expr:
    """Differentiates Eq. 14, and names the values and slopes of its three functions at a point."""
    curves = {name: Function(name)(v) for name in ("u", "f_neg", "f_pos")}
    slope = ((1 - curves["f_pos"]) * curves["u"] + curves["f_neg"] * (1 - curves["u"])).diff(v)
    for name, curve in curves.items():
        slope = slope.subs(curve.diff(v), Symbol(f"{name}'")).subs(curve, Symbol(name))
    return slope


f_neg, f_pos, du, df_neg, df_pos = symbols("f_neg f_pos u' f_neg' f_pos'")

RANKING_CHAIN = entry(
    "theorem-3-ranking-chain",
    "An estimate of the noisy probability has small clean ranking regret",
    at="proof of Theorem 3",
    noise=BCN,
    given=WORST_RATE | BOTH_CLASSES,
    let=SQUARE,
    uses=LEMMA_5,
    steps={
        **GAPS_SHRINK,
        **MISRANKED,
        "on average": (1 - 2 * rho_max) * E(pair_regret(eta(x), eta(x2), s(x) - s(x2)))
        <= E(error(x)),
        **JENSEN,
    },
    show=reg_rank <= sqrt(reg_sq) / (pi * (1 - pi) * (1 - 2 * rho_max)) / 2,
    comment=SCALE,
)

ENTRIES = (
    entry(
        "example-2",
        "A margin gives a monotone link with Lipschitz constant 1/(2 gamma)",
        at="Example 2, Eq. 13",
        given={"margin": gamma > 0},
        let={
            "link(v)": Piecewise((1, v > gamma), (0, v < -gamma), ((v + gamma) / (2 * gamma), True))
        },
        show=And(
            Implies(u <= v, between(0, link(v) - link(u), (v - u) / (2 * gamma))),
            Implies(Abs(v) >= gamma, equal(link(v), ind(v > 0))),
        ),
    ),
    entry(
        "example-3",
        "The logistic link is monotone and 1-Lipschitz",
        at="Example 3",
        given={"two scores": u < v},
        show=between(0, sigmoid(v) - sigmoid(u), v - u),
    ),
    entry(
        "example-3-sharp",
        "The logistic link is 1/4-Lipschitz",
        given={"two scores": u < v},
        show=sigmoid(v) - sigmoid(u) <= (v - u) / 4,
    ),
    entry(
        "example-5",
        "On a separable problem, the noisy link is the flip probability or its complement",
        at="Example 5",
        noise=PIN.without("probability"),
        let=SEPARABLE,
        show=equal(eta_bar(x), Piecewise((1 - rho(x), z(x) > 0), (rho(x), True))),
    ),
    entry(
        "example-5-logistic",
        "Logistic noise on a separable problem gives a logistic regression model",
        at="Example 5",
        noise=flipping(neg=rho(x), pos=rho(x)).without("probability"),
        let=SEPARABLE | {"rho(x)": sigmoid(-Abs(z(x)))},
        show=And(equal(eta_bar(x), sigmoid(z(x))), Equivalent(rho(x) < half, Ne(z(x), 0))),
        comment="The flip probability touches 1/2 on the boundary, so it is not admissible.",
    ),
    CHANGES_ADD_UP,
    entry(
        "proposition-2",
        "The noisy link is monotone and (L + L_neg + L_pos)-Lipschitz",
        at="Proposition 2",
        noise=BCN,
        given=LIPSCHITZ,
        uses=[
            LEMMA_5,
            changes_add_up(
                "eta", "rho_neg", "rho_pos", at=("x", "x'"), distance="abs(z(x) - z(x'))"
            ),
        ],
        proof=derivations.PROPOSITION_2,
        show=And(
            Implies(z(x) <= z(x2), eta_bar(x) <= eta_bar(x2)),
            change <= (L + L_neg + L_pos) * distance,
        ),
    ),
    entry(
        "proposition-2-sharp",
        "The noisy link is (L + max(L_neg, L_pos))-Lipschitz",
        noise=LIN,
        given=LIPSCHITZ,
        steps=TRIANGLE,
        show=SHARP_LIPSCHITZ,
    ),
    entry(
        "proposition-2-attained",
        "The noisy link's slope stays strictly below L + max(L_neg, L_pos)",
        noise=BCN,
        given=LIPSCHITZ | {"the noise varies": And(L_neg > 0, L_pos > 0)},
        show=Implies(z(x) < z(x2), change < (L + Max(L_neg, L_pos)) * distance),
        expect="refuted",
        comment="The witness attains the constant.",
    ),
    entry(
        "link-slope",
        "The slope of a smooth noisy link",
        show=equal(
            _slope_of_noisy_link(), (1 - f_neg - f_pos) * du + df_neg * (1 - u) - df_pos * u
        ),
        comment="The left side is SymPy's derivative of Eq. 14. A slope that is never negative "
        "gives a non-decreasing link, which is less than strict order.",
    ),
    entry(
        "theorem-3-ranking",
        "Square-loss regret bounds ranking regret",
        at="proof of Theorem 3",
        noise=ESTIMATE,
        given=BOTH_NOISY_CLASSES,
        let=SQUARE,
        steps=MISRANKED | {"on average": E(noisy_pair) <= E(error(x))} | JENSEN,
        show=reg_rank_bar <= sqrt(reg_sq) / (pi_bar * (1 - pi_bar)) / 2,
        comment=SCALE,
    ),
    entry(
        "theorem-3-classification",
        "Square-loss regret bounds zero-one regret",
        at="proof of Theorem 3",
        noise=ESTIMATE,
        let=SQUARE,
        steps=MISCLASSIFIED | JENSEN,
        show=thresholded_bar <= sqrt(reg_sq),
        comment=SCALE,
    ),
    entry(
        "theorem-3-classification-as-printed",
        "The same bound with Proposition 6's definition of square-loss regret",
        true_form="theorem-3-classification",
        at="proof of Theorem 3, with Proposition 6",
        noise=ESTIMATE,
        given={"estimate": between(0, s(x), 1)},
        let=SQUARE,
        show=thresholded_bar <= sqrt(E(error(x) ** 2)),
        expect="refuted",
        comment="The proof uses the loss (1 - y v)**2, whose regret is four times the mean squared "
        "error of Proposition 6. The factor does not affect consistency, so Theorem 3 stands.",
    ),
    RANKING_CHAIN,
    entry(
        "theorem-3-classification-chain",
        "Under label-independent noise, the thresholded estimate has small clean zero-one regret",
        at="proof of Theorem 3",
        noise=PIN,
        let=SQUARE,
        steps={"Theorem 1": (1 - 2 * rho_max) * thresholded <= thresholded_bar}
        | MISCLASSIFIED
        | JENSEN,
        show=thresholded <= sqrt(reg_sq) / (1 - 2 * rho_max),
        comment=SCALE,
    ),
    entry(
        "section-7-2",
        "The flip function alpha sigmoid(-z**2) meets condition (b)",
        at="Section 7.2",
        given={"strength": inside(0, alpha, half)},
        let={"rho(x)": alpha * sigmoid(-(z(x) ** 2))},
        show=peaked(rho, at=0),
    ),
    entry(
        "section-7-2-as-printed",
        "The flip function alpha sigmoid(z**2) meets condition (b)",
        true_form="section-7-2",
        at="Section 7.2",
        given={"strength": inside(0, alpha, half)},
        let={"rho(x)": alpha * sigmoid(z(x) ** 2)},
        show=peaked(rho, at=0),
        expect="refuted",
        comment="This function grows away from the boundary. The text describes errors on easily "
        "confused digits, which fits a minus sign.",
    ),
    entry(
        "section-7-2-gaussian",
        "The flip function exp(-z**2/4)/2 is admissible",
        at="Section 7.2",
        show=exp(-(z(x) ** 2) / 4) / 2 < half,
        expect="refuted",
        comment="It touches 1/2 on the boundary, where the noisy link is flat, so Eq. 11 has no "
        "finite constant for that experiment.",
    ),
)
