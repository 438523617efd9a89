"""When noise keeps the order of class probabilities: Proposition 1, its lemmas and Appendix C."""

from sympy import Abs, And, Eq, Equivalent, Function, Implies, Max, Min, Piecewise, symbols

from theorems.notation import ind, noisy, sigmoid
from theorems.statements import derivations
from theorems.statements.setting import (
    BCN,
    BOUNDARY,
    KEEPS_ORDER,
    LIN,
    Expr,
    entry,
    equal,
    eta,
    eta_bar,
    flipping,
    half,
    inside,
    k,
    peaked,
    rho,
    rho_neg,
    rho_pos,
    x,
    x2,
    z,
    z0,
)

a, u = symbols("a u")
f, g = symbols("f g", cls=Function)
PRESERVES = Implies(f(x) < f(x2), g(x) < g(x2))
CONTRAPOSITIVE = Implies(g(x) <= g(x2), f(x) <= f(x2))
IS_A_FUNCTION = And(Implies(Eq(g(x), g(x2)), Eq(f(x), f(x2))), Implies(g(x) < g(x2), f(x) <= f(x2)))
RECONSTRUCTED = (
    "Reconstructed: our copy of Definition 4 lacks the formula for the peak z_0, which we take to "
    "be where the class probability crosses 1/2."
)
# The logistic link is increasing, so z <= 0 is eta <= 1/2, as the entry logistic-link proves.
step = a * ind(eta(x) <= half)
STEP = {"logistic range": inside(0, eta(x), 1), "height": inside(0, a, 1)}
HALF_THE_PROBABILITY = flipping(neg=eta(x) / 2, pos=eta(x) / 2, given={"admissible": eta(x) < 1})


def _gap(pick: Expr) -> Expr:
    bound = pick(k(x), k(x2)) * (eta(x) - eta(x2))
    return Implies(z(x) <= z(x2), eta_bar(x) - eta_bar(x2) <= bound)


LEMMA_5 = entry(
    "lemma-5",
    "Boundary-consistent noise shrinks a gap by no more than the worse of its two ends",
    at="Lemma 5",
    noise=BCN,
    proof=derivations.LEMMA_5,
    show=And(_gap(Min), Implies(Eq(z(x), z(x2)), Eq(eta_bar(x), eta_bar(x2)))),
    is_reconstructed=True,
    comment=RECONSTRUCTED,
)


def _swapped_link(left_factor: Expr) -> Expr:
    link = Piecewise((left_factor * sigmoid(u), u <= 0), (sigmoid(u), True))
    return equal(noisy(sigmoid(u), neg=0, pos=a * ind(u <= 0)), link)


ENTRIES = (
    entry(
        "lemma-2",
        "If g keeps the order of f, then f is a non-decreasing function of g",
        at="Lemma 2",
        given={"order is kept": PRESERVES},
        show=CONTRAPOSITIVE,
        comment="Equal g gives equal f, so the conclusion defines the function on the range of g. "
        "lemma-2-function writes it down.",
    ),
    entry(
        "corollary-2",
        "The same, from the contrapositive",
        at="Corollary 2",
        given={"order is reflected": CONTRAPOSITIVE},
        show=IS_A_FUNCTION,
    ),
    entry(
        "lemma-3",
        "Equal g gives equal f, and greater g gives no smaller f",
        at="Lemma 3",
        given={"order is kept": PRESERVES},
        show=IS_A_FUNCTION,
    ),
    LEMMA_5,
    entry(
        "lemma-5-as-printed",
        "Lemma 5 with max in place of min",
        true_form="lemma-5",
        at="Lemma 5",
        noise=BCN,
        show=_gap(Max),
        expect="refuted",
        comment="The proof shows that one of two bounds holds. Both are negative, so the weaker "
        "is the one with the smaller factor. With min the lemma is true, and that is all that "
        "Proposition 1, Corollary 3 and Theorem 2 need.",
    ),
    entry(
        "corollary-3",
        "Under boundary-consistent noise, the noisy probability is monotone in the score",
        at="Corollary 3",
        noise=BCN,
        uses=LEMMA_5,
        show=Implies(z(x) <= z(x2), eta_bar(x) <= eta_bar(x2)),
    ),
    entry(
        "proposition-1",
        "Boundary-consistent noise keeps the order of class probabilities",
        at="Proposition 1",
        noise=BCN,
        uses=LEMMA_5,
        proof=derivations.PROPOSITION_1,
        show=KEEPS_ORDER,
        is_reconstructed=True,
        comment=RECONSTRUCTED,
    ),
    *(
        entry(
            f"proposition-1-only-{side}",
            f"Given condition (c), it is enough that rho_{side} meets condition (b)",
            noise=BCN.without("condition (b)"),
            given={"half of condition (b)": peaked(flip)},
            show=KEEPS_ORDER,
        )
        for side, flip in (("neg", rho_neg), ("pos", rho_pos))
    ),
    entry(
        "order-criterion",
        "Exactly when noise keeps the order of two instances",
        noise=LIN,
        show=Equivalent(
            eta_bar(x) < eta_bar(x2),
            k(x2) * (eta(x2) - eta(x))
            > (rho_neg(x) - rho_neg(x2)) * (1 - eta(x)) + (rho_pos(x2) - rho_pos(x)) * eta(x),
        ),
        comment="The paper's conclusion asks for conditions under which order is kept. This one "
        "is necessary as well as sufficient.",
    ),
    entry(
        "example-1",
        "Annotator noise on a separable problem is boundary-consistent",
        at="Example 1",
        given={
            "noise falls away from the boundary": Implies(
                Abs(z(x)) <= Abs(z(x2)), rho(x) >= rho(x2)
            )
        },
        let={"eta(x)": ind(z(x) > 0)},
        show=And(BCN.given["condition (a)"], BOUNDARY.subs(z0, 0), peaked(rho, at=0)),
        comment="Condition (c) is immediate, as the two flip functions are the same.",
    ),
    entry(
        "logistic-link",
        "The logistic link keeps order, and is at most 1/2 exactly for scores up to 0",
        show=And(
            Equivalent(u < a, sigmoid(u) < sigmoid(a)),
            Equivalent(u <= 0, sigmoid(u) <= half),
            inside(0, sigmoid(u), 1),
        ),
        comment="This is why Examples 8 and 9 can be stated on the class probability alone.",
    ),
    entry(
        "example-8",
        "Flipping negatives below the boundary keeps order",
        at="Example 8",
        noise=flipping(neg=step, pos=0, given=STEP).without("probability"),
        show=KEEPS_ORDER,
        expect="refuted",
        comment="The paper offers this noise, which breaks condition (c), as a counterexample. "
        "The witness confirms it.",
    ),
    entry(
        "example-8-every-height",
        "Example 8 breaks order for every height of the step",
        noise=flipping(neg=step, pos=0, given=STEP).without("probability"),
        show=Implies(
            And(Eq(eta(x), half), inside(half, eta(x2), (1 + a) / 2)), eta_bar(x) > eta_bar(x2)
        ),
    ),
    entry(
        "example-9",
        "Flipping positives below the boundary keeps order",
        at="Example 9",
        noise=flipping(neg=0, pos=step, given=STEP).without("probability"),
        show=KEEPS_ORDER,
    ),
    entry(
        "example-9-link",
        "The noisy link of Example 9",
        at="Example 9",
        given={"height": inside(0, a, 1)},
        show=_swapped_link(1 - a),
    ),
    entry(
        "example-9-as-printed",
        "The noisy link of Example 9, with a in place of 1 - a",
        true_form="example-9-link",
        at="Example 9",
        given={"height": inside(0, a, 1)},
        show=_swapped_link(a),
        expect="refuted",
        comment="The branch for scores up to 0 should read (1 - a) sigmoid(z), as the line above "
        "it in the paper does. The example's conclusion stands.",
    ),
    entry(
        "example-10",
        "Label-independent noise of half the class probability keeps order",
        at="Example 10",
        noise=HALF_THE_PROBABILITY,
        show=KEEPS_ORDER,
        expect="refuted",
        comment="The paper offers this noise, which breaks condition (b), as a counterexample. "
        "The witness confirms it. At class probability 1 the noise would not be admissible.",
    ),
    entry(
        "example-10-region",
        "Example 10 keeps a pair's order if and only if the probabilities sum to less than 3/2",
        noise=HALF_THE_PROBABILITY,
        show=Implies(
            eta(x) < eta(x2), Equivalent(eta_bar(x) < eta_bar(x2), eta(x) + eta(x2) < 3 * half)
        ),
    ),
)
