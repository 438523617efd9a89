"""The words that people type, against plain Python on one distribution."""

import math
from fractions import Fraction

import numpy as np
import pytest

from theorems import Bound, Claim
from theorems.kernel.evaluate import Undefined, World
from theorems.kernel.reals import Interval

W, F, G = np.array([0.5, 0.25, 0.25]), np.array([1, -2, 3]), np.array([0, 1, 1])
P = [-5, -7, -2]
WORLD = World(
    {"a": Fraction(3, 2), "K": Fraction(3)} | {f"p[{k}]": Fraction(v) for k, v in enumerate(P)},
    list(map(Fraction, W)),
    [{"f": Fraction(int(f)), "g": Fraction(int(g))} for f, g in zip(F, G, strict=True)],
)


def value(formula, **keys):
    found = WORLD.value(Bound(maximize=formula, **keys).objective.term, {"x": 1, "j": 2})
    return float(Interval.around(found).low)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("tanh(a)", math.tanh(1.5)),
        ("ln(a) + log2(a)", math.log(1.5) + math.log2(1.5)),
        ("softplus(-a)", math.log1p(math.exp(-1.5))),
        ("Var(f(x))", np.cov(F, aweights=W, ddof=0)),
        ("Cov(f(x), g(x))", np.cov(F, G, aweights=W, ddof=0)[0, 1]),
        ("Var(f(x) | g(x) == 1)", np.var([-2, 3])),
        ("Cov(f(x), 2*f(x) | g(x) == 1)", 2 * np.var([-2, 3])),
        ("P(f(x) in {1, -2})", 0.75),
        ("P(f(x) not in {-1,0,1})", 0.5),
        ("P(f(x) ∈ {3}) + P(f(x) ∉ {3, 1})", 0.5),
        ("E(abs(f(x) - f(x2)) for x2 in instances)", W @ abs(F[1] - F)),
        ("P(f(z) > f(x) for z in instances)", 0.75),
        ("E(f(z)*f(x) for z in instances if g(z) == 1)", -2 * 0.5),
        ("E(f(x)*E(f(x) - f(x2) for x2 in instances))", W @ (F * (F - W @ F))),
        ("E(f(x)*g(z) for x in instances for z in instances)", (W @ F) * (W @ G)),
        ("max(p[k] for k in range(K) if k != j)", -5),
        ("min(-p[k] for k in range(K) if p[k] < -3)", 5),
        ("max(p[i] - p[k] for i in range(K) for k in range(K) if p[i] < p[k])", -2),
        ("max(1/(p[k] + 2) for k in range(K) if k != j)", -1 / 5),
    ],
)
def test_a_word_has_its_usual_value(formula, expected):
    assert value(formula) == pytest.approx(expected)


@pytest.mark.parametrize(
    "formula",
    [
        "max(p[k] for k in range(K) if p[k] > 0)",
        "hinge_loss(g(x) - 1, a)",
        "ln(-a)",
        "square_loss(0, a)",
    ],
)
def test_outside_its_domain_it_has_none(formula):
    with pytest.raises(Undefined):
        value(formula)


def test_a_let_may_keep_its_parameter_out_of_an_average():
    let = {"rank(x)": "P(f(x2) < f(x) for x2 in instances)"}
    assert value("E(rank(x2))", let=let) == W @ [0.25, 0, 0.75]


@pytest.mark.parametrize("given", ["y(x) in {-1, 1}", "abs(y(x)) == 1", "y(x)**4 == 1"])
def test_a_loss_is_defined_just_where_its_label_is_one(engine, given):
    claim = Claim(given=given, show="E(hinge_loss(y(x), s(x))) >= 0")
    (need,) = engine.weaken(claim).hypotheses
    assert (need.result.verdict, need.needed_for) == ("ill-defined", "definedness")


def test_a_label_that_is_plainly_one_costs_nothing():
    given = "y(x) == 1 or y(x) == -1"
    loss, plain = (
        Claim(given=given, show=f"{e} > 0") for e in ("unhinged_loss(-y(x), v)", "1 - (-y(x))*v")
    )
    assert loss.conjecture == plain.conjecture


@pytest.mark.parametrize(
    ("given", "show"),
    [
        ([], "-1 <= tanh(v) <= 1 and softplus(v) > 0 and log2(4) == 2"),
        ([], "Var(f(x)) >= 0 and Cov(f(x), g(x)) == Cov(g(x), f(x))"),
        (["y(x) in {0, 1}"], "P(y(x) == 0) + P(y(x) == 1) == 1"),
        (["K >= 2", "simplex(p)"], "max(p[k] for k in range(K) if k != j) <= 1 - p[j]"),
        (
            [],
            "E(f(z)**2 for z in instances) >= P(f(z) > 0 for z in instances) - 1",
        ),
    ],
)
def test_it_is_proved_certified_and_typeset(engine, given, show):
    explanation = engine.explain(Claim(given=given, show=show))
    assert (explanation.result.verdict, explanation.result.certified) == ("proved", True)
    assert r"\begin{proof}" in explanation.latex()


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("a in {0, 1)", "closes nothing"),
        ("a in {}", "cannot read|missing|chain"),
        ("0 < a in {0, 1}", "list the values"),
        ("E(p[k] for k in range(K)) > 0", "instances or samples alone"),
        ("E(f(x) for z in instances) > 0", "does not use z"),
        ("Var(f(x), g(x)) > 0", r"write Var\(f\(x\)\)"),
        ("tanh(a, b) > 0", r"write tanh\(a\)"),
    ],
)
def test_a_wrong_use_gets_a_remedy(formula, message):
    with pytest.raises(ValueError, match=message):
        Claim(show=formula)
