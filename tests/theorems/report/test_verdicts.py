"""Reports on results that are built by hand, so that each number can be checked by eye."""

from fractions import Fraction as F

import pytest
import sympy

from theorems import Bound, Claim, Result, Witness
from theorems.results import Atom, BoundResult, Need, Weakening

HALF = F(1, 2)


def witness(problem, constants=None, atoms=((1, {}),), at=None, undefined=None):
    atoms = tuple(Atom(F(weight), values) for weight, values in atoms)
    return Witness(constants or {}, atoms, at or {}, problem, undefined)


def refuted(claim, *arguments, **keywords):
    return Result(claim, "refuted", witness(claim, *arguments, **keywords))


def lines(value):
    return [line.strip() for line in str(value).splitlines()]


def test_a_refutation_can_be_checked_with_a_pencil():
    claim = Claim(
        name="noise of half the probability keeps order",
        let={"corrupt(e, neg, pos)": "(1 - pos)*e + neg*(1 - e)"},
        given="0 <= a < b <= 1",
        show="corrupt(a, a/2, a/2) < corrupt(b, b/2, b/2)",
    )
    assert str(refuted(claim, {"a": HALF, "b": F(1)})) == (
        "refuted  noise of half the probability keeps order\n"
        "  a = 1/2, b = 1   satisfies 0 <= a < b <= 1\n"
        "  corrupt(a, a/2, a/2) = 1/2   is not <   corrupt(b, b/2, b/2) = 1/2\n"
        "  'noiseproof when --solve-for NAME' looks for the values of a constant for which it holds"
    )


@pytest.mark.parametrize(
    ("show", "expected"),
    [
        ("0 <= a < b < 2", ["b = 2   is not <   2"]),
        ("a > 0 and b > 2 and b > 3", ["b = 2   is not >   2"]),
        ("a > 1 or b > 2", ["a = 1   is not >   1", "b = 2   is not >   2"]),
        ("implies(a < b, 2*a < b)", ["a = 1   is <   b = 2", "2*a = 2   is not <   b = 2"]),
        ("iff(a > 1, b > 1)", ["a = 1   is not >   1", "b = 2   is >   1"]),
        ("not (a > 1 or b > 1)", ["b = 2   is >   1"]),
        ("not implies(a > 1, 1/(a - 1) > 0)", ["a = 1   is not >   1"]),
        (
            "a > 5 if b < 0 else a > 7",
            ["b = 2   is not <   0", "a = 1   is not >   7", "it fails by 6"],
        ),
        ("below(b, a + 1)", ["b = 2   is not <   a + 1 = 2"]),
        ("a < b and False", ["False is false"]),
    ],
)
def test_the_working_descends_to_the_comparisons_that_decide(show, expected):
    claim = Claim(let={"below(a, b)": "a < b"}, show=show)
    assert lines(witness(claim, {"a": F(1), "b": F(2)}))[1:] == expected


def test_averages_and_functions_are_worked_out():
    claim = Claim(
        let={"sq(x)": "f(x)**2", "mean": "E(f(x))", "spread": "E(sq(x)) - mean**2"},
        given={"small": "f(x) <= 3"},
        show="spread <= f(x)",
    )
    atoms = [(F(1, 4), {"f": F(3)}), (F(3, 4), {"f": F(-1)})]
    assert lines(witness(claim, atoms=atoms, at={"x": 1})) == [
        "atom 1, weight 1/4:  f = 3",
        "atom 2, weight 3/4:  f = -1",
        "satisfies small",
        "with x at atom 2",
        "sq(x) = 9 at atom 1, 1 at atom 2",
        "E(sq(x)) = 1/4 * 9 + 3/4 * 1 = 3",
        "mean = 1/4 * 3 + 3/4 * (-1) = 0",
        "spread = 3   is not <=   f(x) = -1",
        "it fails by 4",
    ]


def test_an_average_in_a_branch_that_is_not_reached_is_left_out():
    claim = Claim(show="(E(1/f(x)) if E(f(x)) > 0 else 0) > 1")
    assert lines(witness(claim, atoms=[(1, {"f": F(0)})]))[1:] == [
        "E(f(x)) = 0",
        "(E(1/f(x)) if E(f(x)) > 0 else 0) = 0   is not >   1",
        "it fails by 1",
    ]


def test_a_number_too_long_to_print_is_described():
    shown = lines(witness(Claim(show="a**1000 < 1"), {"a": F(10**5)}))
    assert shown[-2] == "a**1000 = (a number of over 4,000 digits) = 1e+5000   is not <   1"


def test_irrational_numbers_stay_exact():
    claim = Claim(show="a*a*a < 1")
    shown = lines(witness(claim, {"a": sympy.sqrt(2)}))
    assert shown[-2] == "a*a*a = 2*sqrt(2) = 2.82842...   is not <   1"
    root = sympy.CRootOf(sympy.Symbol("t") ** 5 - sympy.Symbol("t") - 1, 0)
    assert "CRootOf" in lines(witness(claim, {"a": root}))[0]


def test_an_undefined_term_is_shown_with_its_point():
    claim = Claim(let={"k(x)": "1 - 2*rho(x)"}, given=["rho(x) >= 0", "1/k(x) > 0"], show="True")
    atoms = [(HALF, {"rho": F(0)}), (HALF, {"rho": HALF})]
    found = witness(claim, atoms=atoms, undefined=claim.given[1].term.operands[0])
    assert lines(found)[2:] == [
        "satisfies rho(x) >= 0",
        "with x at atom 2",
        "1/k(x)   is undefined, as k(x) = 0",
    ]


def test_a_vacuous_claim_shows_the_minimal_set_alone():
    claim = Claim(given={"up": "a > 1", "other": "b > 0", "down": "a < 0"}, show="a == b")
    result = Result(claim, "vacuous", hypotheses=("up", "down"))
    assert lines(result)[2:] == ["up:  a > 1", "down:  a < 0"]


def test_a_proof_says_its_scope_and_what_it_rests_on():
    claim = Claim(show="a <= a")
    assert "(for all distributions; rests on Z3)" in str(Result(claim, "proved"))
    assert "(for all distributions; certified)" in str(Result(claim, "proved", certificate="{}"))


def test_a_tested_claim_shows_what_was_tried_and_its_false_step():
    claim = Claim(steps="a > 0", show="a*a >= 0")
    step = witness(claim.revised(show=claim.steps[0]), {"a": F(0)})
    shown = lines(Result(claim, "tested", cases=1200, atoms=3, step_witness=step))
    assert "1,200 valid cases" in shown[1]
    assert "up to 3 atoms" in shown[1]
    assert shown[-1] == "a = 0   is not >   0"


@pytest.mark.parametrize(
    ("given", "show", "expect", "note"),
    [
        ("rho_max > 0", "rho_mx > 0", "proved", "typo; did you mean 'rho_max'?"),
        ("rho_max > 0", "rho_mx > 0", "refuted", "typo; did you mean 'rho_max'?"),
        ("rho_max > 0", "s > 0", "proved", "'s', so it may be a typo"),
        ("rho_max > 0", "s > 0", "refuted", None),
        ("rho_max > 0", "rho_max > 1", "proved", None),
        ((), "s > 0", "proved", None),
    ],
)
def test_a_name_that_no_hypothesis_mentions_is_noted(given, show, expect, note):
    claim = Claim(given=given, show=show, expect=expect)
    result = refuted(claim, {"rho_max": F(1), "rho_mx": F(0), "s": F(0)})
    if note:
        assert str(result).endswith(note)
        assert result.to_dict()["notes"][0].endswith(note)
    else:
        assert "typo" not in str(result) + str(result.to_dict())


@pytest.mark.parametrize(
    ("direction", "lower", "upper", "expected"),
    [
        ("maximize", HALF, HALF, ["closed", "a <= 1/2   for all", "maximum"]),
        ("minimize", HALF, HALF, ["closed", "a >= 1/2   for all", "minimum"]),
        ("maximize", HALF, F(1), ["open", "a <= 1   for all", "between 1/2 and 1"]),
        ("minimize", F(0), HALF, ["open", "a >= 0   for all", "between 0 and 1/2"]),
        ("maximize", HALF, None, ["open", "no upper bound was proved", "the worst found"]),
    ],
)
def test_a_bound_keeps_the_proved_end_apart_from_the_attained(direction, lower, upper, expected):
    problem = Bound(**{direction: "a"})
    shown = lines(BoundResult(problem, lower, upper, witness(problem, {"a": HALF})))
    assert all(part in line for part, line in zip(expected, shown, strict=False))
    assert shown[-1] == "a = 1/2"


def test_a_weakening_says_which_hypotheses_are_needed():
    claim = Claim(given={"one": "a > 0", "two": "a < 9", "three": "a < 8"}, show="a > 0")
    without = refuted(claim.revised(given=claim.given[1:]), {"a": F(0)})
    results = [without, Result(claim, "proved"), Result(claim, "unknown")]
    shown = lines(Weakening(results[1], tuple(map(Need, claim.given, results))))
    assert shown[1:6] == [
        "needed   one   (without it: refuted)",
        "a = 0   satisfies two; three",
        "a = 0   is not >   0",
        "not needed  two   (without it: proved for all distributions)",
        "undecided  three   (without it: unknown)",
    ]


def test_control_and_direction_characters_are_spelt_out():
    claim = Claim(name="a\x1b[2J\u202eb\nproved  c", show="a > 0")
    for rendered in (str(Result(claim, "unknown")), claim._repr_html_()):
        assert r"a\x1b[2J\u202eb\nproved  c" in rendered
