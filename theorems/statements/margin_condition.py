"""Regret and disagreement with the Bayes classifier, when few instances are near the boundary."""

from theorems.statements.function_setting import PIN, entry

TSYBAKOV = "Tsybakov, 2004"
LET = {"wrong": "P((2*eta(x) - 1)*s(x) < 0)", "near(e, t)": "P(abs(2*e(x) - 1) <= t)"}
MARGIN = {"margin condition": "all(near(eta, t) <= c*t for t in reals if t >= 0)"}

ENTRIES = (
    entry(
        "margin-condition",
        "Under the margin condition with exponent 1, regret bounds the squared disagreement",
        after=TSYBAKOV,
        given=MARGIN | {"constant": "c > 0"},
        let=LET,
        steps={
            "a mistake away from the boundary costs t": "all(reg_01 >= t*(wrong - near(eta, t))"
            " for t in reals if t >= 0)",
            "a probability": "wrong >= 0",
            "the best t": "near(eta, wrong/(2*c)) <= wrong/2",
        },
        show="wrong**2 <= 4*c*reg_01",
        comment="wrong is the chance that the scorer and the Bayes classifier have opposite signs.",
    ),
    entry(
        "margin-condition-noisy",
        "Label-independent noise keeps that margin condition, with the constant c/(1 - 2 rho_max)",
        noise=PIN.without("probability"),
        given=MARGIN | {"width": "t >= 0"},
        let=LET,
        steps={"noise narrows the margin": "near(eta_bar, t) <= near(eta, t/(1 - 2*rho_max))"},
        show="near(eta_bar, t) <= c*t/(1 - 2*rho_max)",
    ),
    entry(
        "hard-margin",
        "If no instance is near the boundary, noisy regret bounds the disagreement itself",
        after="Massart and Nédélec, 2006",
        noise=PIN.without("probability"),
        given={"hard margin": "abs(2*eta(x) - 1) >= h"},
        let=LET,
        show="h*(1 - 2*rho_max)*wrong <= reg_01_bar",
        comment="With no noise, rho_max is 0 and this is the known bound.",
    ),
)
