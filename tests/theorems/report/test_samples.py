"""Witnesses with draws and samples. Each is built by hand, and the kernel must accept it."""

import json
from fractions import Fraction
from itertools import product
from math import comb

import pytest
from matplotlib.figure import Figure

from theorems import Claim
from theorems.engine.findings import Example, Finding
from theorems.engine.refute.target import Sought, Target
from theorems.interpret import as_result
from theorems.kernel.draws import draws_in
from theorems.kernel.evaluate import OnReals
from theorems.kernel.terms import BoundVariable, Number, Sort
from theorems.kernel.witness import check_witness

HALF, THIRD = Fraction(1, 2), Fraction(1, 3)
LABEL = {"y(x)": "1 if chance(eta(x)) else -1"}
NOISY = LABEL | {"y_bar(x)": "-y(x) if chance(pos if y(x) == 1 else neg) else y(x)"}
COIN = {"y(x)": "1 if chance(1/3) else -1"}
RISKS = {"R[k]": "E(loss[k](x))", "emp[k](S)": "mean(loss[k](x) for x in S)"}


def by_hand(claim, constants=(), atoms=((1, {}),), learners=(), at=(), *, is_defined=True):
    def exact(values):
        return {name: Fraction(value) for name, value in dict(values).items()}

    conjecture = claim.conjecture
    tables = {k: v if hasattr(v, "sort") else Number(v) for k, v in dict(learners).items()}
    example = Example(
        exact(constants),
        [Fraction(weight) for weight, _ in atoms],
        [exact(values) for _, values in atoms],
        dict(at),
        on_reals=OnReals(tables, draws=draws_in(conjecture.terms)),
    )
    check_witness(conjecture, example.world(), example.at, ill_defined=not is_defined)
    if not is_defined:
        example = Target(conjecture, Sought.UNDEFINED_TERM).judge(example)
    return as_result(claim, Finding("refuted" if is_defined else "ill-defined", witness=example))


def lines(result):
    return [line.strip() for line in str(result).splitlines()]


@pytest.fixture(scope="module")
def overfitting():
    claim = Claim(
        let=RISKS,
        given="all(emp[best(S)](S) <= emp[k](S) for k in range(H) for S in samples(n))",
        show="P(R[best(S)] - emp[best(S)](S) >= 1/2 for S in samples(n)) <= 1/4",
    )
    atoms = [(THIRD, {"loss[0]": 1, "loss[1]": 0}), (1 - THIRD, {"loss[0]": 0, "loss[1]": 1})]
    return by_hand(claim, {"H": 2, "n": 1}, atoms, {"best[0]": 1, "best[1]": 0})


def test_a_row_shows_the_sample_its_chance_and_what_the_learner_gives(overfitting):
    assert lines(overfitting)[1:] == [
        "H = 2, n = 1",
        "atom 1, weight 1/3:  loss = [1, 0]",
        "atom 2, weight 2/3:  loss = [0, 1]",
        "satisfies the hypothesis",
        "R = [1/3, 2/3]",
        "P(R[best(S)] - emp[best(S)](S) >= 1/2 for S in samples(n)) = 1/3, from:",
        "S = (atom 1), chance 1/3:  best(S) = 1, R[best(S)] = 2/3, emp[best(S)](S) = 0, "
        "R[best(S)] - emp[best(S)](S) = 2/3",
        "P(R[best(S)] - emp[best(S)](S) >= 1/2 for S in samples(n)) = 1/3   is not <=   1/4",
        "it fails by 1/12",
    ]
    assert "<code>best(S)</code>" in overfitting._repr_html_()


def test_the_data_has_the_samples_that_the_text_leaves_out(overfitting):
    witness = overfitting.witness
    assert witness.functions == {}
    assert witness.learners == {"best(sample1)": "1", "best(sample2)": "0"}
    assert [(s.name, s.members[0].atom, s.chance) for s in witness.samples] == [
        ("sample1", 0, THIRD),
        ("sample2", 1, 2 * THIRD),
    ]
    (average,) = witness.averages
    assert [each.value for each in average.summands] == [True, False]
    data = json.loads(json.dumps(overfitting.to_dict()))["witness"]
    assert data["learners"] == witness.learners
    assert data["samples"][1] == {
        "name": "sample2",
        "members": [{"atom": 1, "values": {}, "coins": [], "chance": "2/3"}],
        "chance": "2/3",
    }
    assert data["averages"][0]["summands"][1] == {
        "at": {"S": "sample2"},
        "chance": "2/3",
        "value": False,
        "parts": {
            "R[best(S)]": "1/3",
            "emp[best(S)](S)": "0",
            "R[best(S)] - emp[best(S)](S)": "1/3",
        },
    }


def test_outcomes_are_in_the_values_of_the_draws():
    claim = Claim(draw=NOISY, show="P(y(x) == 1 | y_bar(x) == 1) >= 3/4")
    result = by_hand(claim, {"pos": HALF, "neg": Fraction(1, 4)}, [(1, {"eta": THIRD})])
    assert lines(result)[2:10] == [
        "atom 1, weight 1:  eta = 1/3",
        "with y = -1, y_bar = -1, chance 1/2",
        "with y = -1, y_bar = 1, chance 1/6",
        "with y = 1, y_bar = 1, chance 1/6",
        "with y = 1, y_bar = -1, chance 1/6",
        "P(y(x) == 1 | y_bar(x) == 1) = (1/6) / (1/3) = 1/2, from:",
        "x at atom 1 with y = 1, y_bar = 1, chance 1/6",
        "the condition has chance 1/3",
    ]
    assert "ind(" not in str(result)
    assert {(e.values["y"], e.values["y_bar"]): e.chance for e in result.witness.outcomes} == {
        (-1, -1): HALF,
        (-1, 1): HALF / 3,
        (1, 1): HALF / 3,
        (1, -1): HALF / 3,
    }


def test_orders_are_merged_and_the_smallest_rows_are_cut():
    size = 10
    claim = Claim(
        draw={"y(x)": "ind(chance(1/2))"},
        show=f"E(sum(y(x) for x in S) for S in samples({size})) <= 1",
    )
    rows = [line for line in lines(by_hand(claim)) if line.startswith(("S =", "and", "the"))]
    assert rows[3] == (
        f"S = (5 of atom 1 with y = 0; 5 of atom 1 with y = 1) in any of {comb(size, 5)} orders, "
        f"chance {Fraction(comb(size, 5), 2**size)}:  sum(y(x) for x in S) = 5"
    )
    # One label of 1 and ten add the least.
    assert rows[8:] == [
        "and 11 more samples, with chance 11/1024",
        "the other samples, with chance 1/1024, add nothing",
    ]


def test_orders_stay_apart_where_a_learner_tells_them_apart():
    claim = Claim(draw=COIN, show="P(g(S) + mean(y(x) for x in S) > -1 for S in samples(2)) <= 1/2")
    keys = [f"g[0:{a} 0:{b}]" for a, b in product("01", repeat=2)]
    result = by_hand(claim, learners=zip(keys, [1, 2, 3, -5], strict=True))
    assert [e.partition(", mean")[0] for e in lines(result) if e.startswith("S =")] == [
        "S = (2 of atom 1 with y = -1), chance 4/9:  g(S) = 1",
        "S = (atom 1 with y = -1; atom 1 with y = 1), chance 2/9:  g(S) = 2",
        "S = (atom 1 with y = 1; atom 1 with y = -1), chance 2/9:  g(S) = 3",
    ]


def test_coins_are_shown_only_where_nothing_else_tells_two_samples_apart():
    draw = {"y(x)": "ind(chance(1/2)) + ind(chance(1/2))"}
    claim = Claim(draw=draw, show="E(g(S)*y(S[0]) for S in samples(1)) <= 0")
    keys = [f"g[0:{a}:{b}]" for a, b in product("01", repeat=2)]
    alike, apart = (
        str(by_hand(claim, learners=zip(keys, values, strict=True)))
        for values in ([0, 1, 1, 0], [0, 1, 2, 0])
    )
    assert "S = (atom 1 with y = 1), chance 1/2:  g(S) = 1" in alike
    assert "S = (atom 1 with y = 1 from the coins [1, 0]), chance 1/4:  g(S) = 2" in apart


def test_a_sample_with_a_test_point_that_has_a_draw_of_its_own():
    claim = Claim(draw=COIN, show="P(s(S, x) != y(x) for S in samples(1) for x in instances) < 1/2")
    result = by_hand(claim, learners={"s[0,0]": 1})
    row = "S = (atom 1) and x at atom 1 with y = -1, chance 2/3:  s(S, atom1) = 1"
    assert row in lines(result)


def test_a_variance_and_an_average_for_each_class():
    show = "Var(mean(f[k](x) for x in S) for S in samples(2))"
    claim = Claim(show=f"sum({show} for k in range(K)) <= 0")
    atoms = [(HALF, {"f[0]": 0, "f[1]": 0}), (HALF, {"f[0]": 1, "f[1]": 2})]
    result = by_hand(claim, {"K": 2}, atoms)
    working = "1/4 * 0**2 + 1/2 * (1/2)**2 + 1/4 * 1**2 - (1/2)**2 = 1/8"
    assert f"with k = 0,  {show} = {working}, from:" in lines(result)
    assert [(e.at, e.value) for e in result.witness.averages] == [
        ({"k": 0}, HALF / 4),
        ({"k": 1}, HALF),
    ]
    assert "when" not in str(result)


def test_a_quantifier_names_the_sample_and_the_member_that_settle_it():
    show = "all(y(x) <= mean(y(x2) for x2 in S) for S in samples(2) for x in S)"
    assert lines(by_hand(Claim(draw=COIN, show=show)))[-3:-1] == [
        f"{show} is false with S = (atom 1 with y = -1; atom 1 with y = 1), x at atom 1 with y = 1",
        "y(x) = 1   is not <=   mean(y(x2) for x2 in S) = 0",
    ]


def test_a_sample_that_cannot_occur_is_said_to_count():
    claim = Claim(draw={"y(x)": "ind(chance(1))"}, show="all(y(S[0]) == 1 for S in samples(1))")
    assert "S = (atom 1 with y = 0) of chance 0, which counts too" in str(by_hand(claim))


def test_a_class_that_an_if_picks_has_its_value():
    draw = {"c(x)": "choice(1/2 for _ in range(2))", "c_bar(x)": "h(x) if chance(1/3) else c(x)"}
    show = "all(c_bar(x) == c(x) for S in samples(1) for x in S)"
    said = lines(by_hand(Claim(draw=draw, show=show), atoms=[(1, {"h": 1})]))
    assert said[2:5] == [
        "with c = 0, c_bar = 0, chance 1/3",
        "with c = 0, c_bar = 1, chance 1/6",
        "with c = 1, c_bar = 1, chance 1/2",
    ]
    assert "c_bar(x) = 1   is not ==   c(x) = 0" in said


def test_a_coin_with_no_chance_is_named_with_the_draws_before_it():
    claim = Claim(draw=NOISY, given="0 <= eta(x) <= 1", show="E(y_bar(x)) <= 1")
    atoms = [(1, {"eta": HALF})]
    result = by_hand(claim, {"pos": 2, "neg": 0}, atoms, is_defined=False)
    assert lines(result)[-3:] == [
        "satisfies 0 <= eta(x) <= 1",
        f"y_bar(x) := {NOISY['y_bar(x)']}",
        "the chances of y_bar are no distribution at atom 1 with y = 1:  2 is not between 0 and 1",
    ]
    data = result.to_dict()["witness"]
    assert data["undefined"] == "y_bar(x)"
    assert (data["bad_chances"]["given"], data["bad_chances"]["chances"]) == ({"y": "1"}, ["2"])
    assert result.witness.outcomes == ()


@pytest.mark.parametrize(
    ("chances", "fault"),
    [((2, -1), "[2, -1] has a negative entry"), ((HALF, 1), "[1/2, 1] sums to 3/2, not 1")],
)
def test_a_choice_that_is_no_distribution(chances, fault):
    draw = {"y(x)": "choice(p[k](x) for k in range(2))"}
    claim = Claim(draw=draw, show="P(y(S[0]) == 0 for S in samples(1)) <= 1")
    atoms = [(HALF, {"p[0]": 1, "p[1]": 0}), (HALF, {"p[0]": chances[0], "p[1]": chances[1]})]
    result = by_hand(claim, atoms=atoms, is_defined=False)
    assert lines(result)[-1] == f"the chances of y are no distribution at atom 2:  {fault}"
    assert result.witness.bad_chances.chances == chances


def test_an_undefined_term_is_shown_with_its_draws():
    result = by_hand(Claim(draw=COIN, show="E(1/(y(x) + 1)) <= 1"), is_defined=False)
    assert lines(result)[-2:] == [
        "with x at atom 1 with y = -1",
        "1/(y(x) + 1)   is undefined, as y(x) + 1 = 0",
    ]


def test_an_undefined_term_is_shown_on_its_sample():
    let = {"total(S)": "sum(y(x) for x in S)"}
    claim = Claim(draw=COIN, let=let, show="E(1/total(V) for V in samples(2)) <= 1")
    result = by_hand(claim, is_defined=False)
    assert lines(result)[-2:] == [
        "with S = (atom 1 with y = -1; atom 1 with y = 1)",
        "1/total(S)   is undefined, as total(S) = 0",
    ]
    data = result.to_dict()["witness"]
    assert (data["undefined"], data["at"]) == ("1/total(S)", {"S": "sample2"})


def test_a_learner_of_a_number_is_plotted_where_the_claim_evaluates_it():
    claim = Claim(functions="g", draw=COIN, show="E(g(y(S[0]), S) for S in samples(1)) <= -1")
    t = BoundVariable(0, Sort.NUMBER)
    witness = by_hand(claim, learners={"g[0:0]": t * t, "g[0:1]": t + t}).witness
    axes = witness.plot(Figure().add_subplot())
    labels = [each.get_text() for each in axes.get_legend().get_texts()]
    assert labels == ["g(t, sample1) = t*t", "g(t, sample2) = t + t"]
    assert [dots.get_xydata().tolist() for dots in axes.lines[1::2]] == [[[-1, 1]], [[1, 2]]]
