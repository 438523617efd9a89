"""What label noise does to the class probability, to thresholds and to risks."""

from sympy import And, Eq, Equivalent, Function, Implies, Ne, Piecewise, symbols

from theorems.notation import E, conditional_risk, symmetric_risk
from theorems.statements import derivations
from theorems.statements.setting import (
    CCN,
    KEEPS_ORDER,
    LIN,
    PIN,
    SYMMETRIC_LOSS,
    C,
    Expr,
    ell,
    entry,
    equal,
    eta,
    eta_bar,
    half,
    k,
    neg,
    pos,
    rho,
    rho_neg,
    rho_pos,
    risk,
    x,
    x2,
)

y, label, t = symbols("y label t")
joint, loss_neg, loss_pos = symbols("joint loss_neg loss_pos", cls=Function)
flip = Piecewise((rho_pos(x), Eq(y, 1)), (rho_neg(x), True))


def _difference(at: Expr, other: Expr) -> Expr:
    """The right side of Lemma 4, with the weights taken at one of the two instances."""
    return (
        k(other) * (eta(x) - eta(x2))
        + (rho_neg(x) - rho_neg(x2)) * (1 - eta(at))
        + (rho_pos(x2) - rho_pos(x)) * eta(at)
    )


ENTRIES = (
    entry(
        "lemma-1",
        "The noisy class probability is an affine function of the clean one",
        at="Lemma 1, Eq. 4",
        noise=LIN,
        let={
            "joint(x, y, label)": Piecewise((eta(x), Eq(y, 1)), (1 - eta(x), True))
            * Piecewise((1 - flip, Eq(label, y)), (flip, True))
        },
        proof=derivations.LEMMA_1,
        show=equal(joint(x, 1, 1) + joint(x, -1, 1), k(x) * eta(x) + rho_neg(x)),
        comment="joint(x, y, label) is the chance of true label y and observed label `label` at x.",
    ),
    entry(
        "lemma-4",
        "The difference between two noisy probabilities",
        at="Lemma 4",
        noise=LIN.without("admissible"),
        show=And(
            equal(eta_bar(x) - eta_bar(x2), _difference(x, x2)),
            equal(eta_bar(x) - eta_bar(x2), _difference(x2, x)),
        ),
    ),
    entry(
        "example-4",
        "Class-conditional noise rescales the link",
        at="Example 4",
        noise=CCN,
        show=equal(eta_bar(x), (1 - pos - neg) * eta(x) + neg),
    ),
    entry(
        "example-6",
        "Class-conditional noise shrinks every difference by one factor",
        at="Example 6",
        noise=CCN,
        show=And(
            equal(eta_bar(x) - eta_bar(x2), (1 - pos - neg) * (eta(x) - eta(x2))), KEEPS_ORDER
        ),
    ),
    entry(
        "example-7",
        "The difference between two noisy probabilities under label-independent noise",
        at="Example 7",
        noise=PIN,
        show=And(
            *(
                equal(
                    eta_bar(x) - eta_bar(x2),
                    k(other) * (eta(x) - eta(x2)) + (rho(x) - rho(x2)) * (1 - 2 * eta(at)),
                )
                for at, other in ((x, x2), (x2, x))
            )
        ),
    ),
    entry(
        "proposition-3",
        "The clean risk of any loss, from the noisy distribution",
        at="Proposition 3",
        noise=LIN,
        proof=derivations.PROPOSITION_3,
        show=equal(
            E(conditional_risk(eta(x), neg=loss_neg(x), pos=loss_pos(x))),
            E(
                (
                    (eta_bar(x) - rho_neg(x)) * loss_pos(x)
                    + (1 - eta_bar(x) - rho_pos(x)) * loss_neg(x)
                )
                / k(x)
            ),
        ),
        comment="The proposition lists LIN's two flip functions in the opposite order to "
        "Definition 1. Its formula is right when the subscripts are followed.",
    ),
    entry(
        "proposition-4",
        "For a symmetric loss, the clean risk is a weighted noisy risk plus a constant",
        at="Proposition 4",
        noise=PIN,
        given=SYMMETRIC_LOSS,
        proof=derivations.PROPOSITION_4,
        show=equal(
            risk(eta),
            E(symmetric_risk(eta_bar(x), ell(x), total=C) / k(x)) - C * E(rho(x) / k(x)),
        ),
    ),
    entry(
        "proposition-5",
        "Where a threshold on the clean probability lies on the noisy one",
        at="Proposition 5",
        noise=LIN,
        show=Equivalent(eta(x) > t, eta_bar(x) > k(x) * t + rho_neg(x)),
    ),
    entry(
        "section-3-3",
        "Every threshold other than 1/2 moves with the noise rate",
        at="Section 3.3",
        noise=PIN,
        show=Equivalent(eta(x) > t, eta_bar(x) > t + rho(x) * (1 - 2 * t)),
    ),
    entry(
        "section-5-4-1",
        "A known clean link reveals the flip probability",
        at="Section 5.4.1",
        noise=PIN,
        given={"off the boundary": Ne(eta(x), half)},
        show=equal(rho(x), (eta_bar(x) - eta(x)) / (1 - 2 * eta(x))),
        comment="Where the clean probability is 1/2, the formula divides by zero and the flip "
        "probability cannot be recovered.",
    ),
    entry(
        "section-7-1",
        "Label-independent noise has no effect where the class probability is 1/2",
        at="Section 7.1",
        noise=PIN,
        show=Implies(Eq(eta(x), half), equal(eta_bar(x), eta(x))),
        comment="The experiment puts its largest flip probability on exactly that atom, so "
        "rho_max does not change its noisy distribution.",
    ),
    entry(
        "loss-correction",
        "The corrected loss is unbiased",
        paper='Natarajan, Dhillon, Ravikumar and Tewari, "Learning with noisy labels"',
        at="Lemma 1",
        noise=LIN,
        let={
            "corrected_pos(x)": ((1 - rho_neg(x)) * loss_pos(x) - rho_pos(x) * loss_neg(x)) / k(x),
            "corrected_neg(x)": ((1 - rho_pos(x)) * loss_neg(x) - rho_neg(x) * loss_pos(x)) / k(x),
        },
        show=equal(
            E(
                conditional_risk(
                    eta_bar(x), neg=Function("corrected_neg")(x), pos=Function("corrected_pos")(x)
                )
            ),
            E(conditional_risk(eta(x), neg=loss_neg(x), pos=loss_pos(x))),
        ),
        comment="Stated here for flip probabilities that depend on the instance.",
    ),
)
