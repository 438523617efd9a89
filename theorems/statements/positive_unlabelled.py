"""Known ways to write the risk with positive and unlabelled examples alone.

``on_positives(g)`` is the mean of g over the positives, and ``E`` is that over unlabelled examples.
"""

from theorems.statements.function_setting import LINEAR_ODD, SYMMETRIC, entry

LET = {
    "on_positives(g)": "E(eta(x)*g(x))/pi",
    "as_positive(x)": "phi(s(x))",
    "as_negative(x)": "phi(-s(x))",
}
POSITIVES = {"positives occur": "pi > 0"}

ENTRIES = (
    entry(
        "positive-unlabelled-unbiased",
        "Positive and unlabelled examples give the risk of any loss, if the base rate is known",
        after="du Plessis, Niu and Sugiyama, 2015",
        given=POSITIVES,
        let=LET,
        show="risk(eta)"
        " == pi*(on_positives(as_positive) - on_positives(as_negative)) + E(as_negative(x))",
    ),
    entry(
        "positive-unlabelled-symmetric",
        "With a symmetric loss, it is enough to take unlabelled for negative and weight positives",
        after="du Plessis, Niu and Sugiyama, 2014",
        given=POSITIVES | SYMMETRIC,
        let=LET,
        show="risk(eta) == 2*pi*on_positives(as_positive) + E(as_negative(x)) - pi*C",
    ),
    entry(
        "positive-unlabelled-linear-odd",
        "With a linear-odd loss, the positives enter the risk only through their mean score",
        after="du Plessis, Niu and Sugiyama, 2015",
        given=POSITIVES | LINEAR_ODD,
        let=LET,
        show="risk(eta) == a*pi*on_positives(s) + E(as_negative(x))",
    ),
    entry(
        "positive-unlabelled-non-negative",
        "The negatives' loss, written with positive and unlabelled examples, is never below 0",
        after="Kiryo, Niu, du Plessis and Sugiyama, 2017",
        given=POSITIVES
        | {"probability": "eta(x) <= 1", "non-negative loss": "all(phi(v) >= 0 for v in reals)"},
        let=LET,
        show="E(as_negative(x)) - pi*on_positives(as_negative) >= 0",
        comment="Its estimate from a sample can be, which is the reason to clip that at 0.",
    ),
)
