from fractions import Fraction
from itertools import product
from math import prod

import pytest

from tests.theorems.kernel.writing import against, assert_rejected, goal, proof, split, use
from tests.theorems.soundness.brute_force import NoValue, Point
from tests.theorems.soundness.reading import tree_of
from theorems.certificates.rechecking import recheck
from theorems.kernel.algebra import multiply, normalise, scale
from theorems.kernel.cases import Expansion, Unsettled, has_sign
from theorems.kernel.formulas import read
from theorems.kernel.rejection import Rejected
from theorems.kernel.terms import Sort

VALUES = [Fraction(n) for n in ("-3", "-1/2", "0", "1", "2")]
X = (((0,), 1),)


def at_point(algebra, ask, constants):
    """The answer in the case that holds the point, and a function for a polynomial's value."""

    def evaluate(polynomial):
        values = [constants[variable.name] for variable in algebra.variables]
        return sum(c * prod(values[v] for v in m) for m, c in dict(polynomial).items())

    case = {}
    for _ in range(30):
        try:
            return ask(case), evaluate
        except Unsettled as question:
            key = question.key
            case[key] = {(evaluate(key) > 0) - (evaluate(key) < 0)}
    raise AssertionError("the splitting does not end")


@pytest.mark.parametrize(
    "text",
    [
        *["(a - 2*b/3)**3 - -a", "a**0 + a**1 + 0*b", "a/(-3/2)", "(a/b)**0", "(a/b)**3", "b**-2"],
        *["1/a - b/(a - 3*b)", "(a/(2*b))/(-b/a)", "1/a**2 + 1/a", "1/a*(1/a) + 1/a", "a/(2/b)"],
        *["2*abs(a) + min(a, b)*max(a, 1)", "sign(a*b) + ind(a < 1/b)", "-(1/abs(a))", "(a/b)/2"],
    ],
)
def test_a_quotient_has_the_terms_value_in_every_case(text):
    algebra, term = (
        Expansion(),
        read(text, Sort.NUMBER),
    )  # One algebra, so a stale expansion would show.
    for a, b in product(VALUES, repeat=2):
        constants = {"a": a, "b": b}
        (above, below), evaluate = at_point(algebra, lambda c: algebra.quotient(term, c), constants)
        factors = [evaluate(key) for key in below.elements()]
        assert all(factor > 0 for factor in factors)
        try:
            expected = Point(constants, [1], {}).value(tree_of(text), {})
        except NoValue:
            continue
        assert evaluate(above) == expected * prod(factors)


@pytest.mark.parametrize(
    "text",
    [
        *[f"-2*a {op} b" for op in ("<", "<=", "==", "!=", ">=", ">")],
        *[f"a - a {op} 0" for op in ("<", "<=", "==", "!=", ">=", ">")],
        *["a > 0 and not b > 0", "a > 0 or b > 0", "implies(a > 0, b > 0)", "iff(a > 0, b > 0)"],
        *["True", "False", "1 < 2", "2 < 1"],
    ],
)
def test_a_condition_has_its_truth_in_every_case(text):
    algebra, term = Expansion(), read(text)
    for a, b in product(VALUES, repeat=2):
        truth, _ = at_point(algebra, lambda case: algebra.truth(term, case), {"a": a, "b": b})
        assert truth == Point({"a": a, "b": b}, [1], {}).value(tree_of(text), {})


def test_one_settled_part_can_settle_the_whole():
    assert Expansion().truth(read("a > 0 or 1 > 0"), {}) is True
    assert Expansion().truth(read("a > 0 and 1 < 0"), {}) is False
    with pytest.raises(Unsettled) as question:
        Expansion().truth(read("a > 0 or b < 0"), {})
    assert (question.value.key, question.value.signs) == (X, {1})


def test_a_quotient_by_zero_counts_as_zero():
    assert Expansion().truth(read("a/0 == 0"), {})


def test_nothing_is_known_of_a_new_polynomial():
    for signs in ({-1}, {0}, {1}, {-1, 0}, {0, 1}, {-1, 1}):
        with pytest.raises(Unsettled):
            has_sign(dict(X), signs, {})
    assert has_sign(dict(X), {-1, 0, 1}, {})


def test_multiples_of_a_polynomial_share_a_key():
    p, key = {(): Fraction(-2, 3), (0,): Fraction(4, 9)}, (((), -3), ((0,), 2))
    assert normalise(p) == (key, Fraction(2, 9))
    assert normalise(scale(p, -9)) == (key, -2)
    assert scale(p, 0) == {}


def term(weight, *facts, **square):
    return {"weight": weight, "facts": facts, **square}


def by_identity(facts, *summands):
    """A certificate that the facts contradict each other."""
    cases = {"identity": "i"}
    for number, fact in reversed(list(enumerate(facts, 1))):
        cases = split(fact, cases, against(f"h{number}"))
    uses = [use(f"given {number}", f"h{number}") for number in range(1, len(facts) + 1)]
    identities = {"i": {"facts": facts, "sum": summands}}
    return proof("False", goal("show", cases, *uses), given=facts, identities=identities)


@pytest.mark.parametrize(
    "content",
    [
        by_identity(["a > 0", "b >= 0", "-a - b >= 0"], term("1", 0), term("1", 1), term("1", 2)),
        by_identity(["-a*a > 0"], term("1/2", 0), term("1/2", square="-a")),
        by_identity(["a == 0", "a*b > 0"], term("-b", 0), term("1", 1)),
        by_identity(["a == 0", "b != 0", "a*b > 0"], term("-1", 0, 1), term("1", 2)),
        by_identity(["a > 0", "b > 0", "-a*b >= 0"], term("1", 0, 1), term("1", 2)),
        by_identity(["-1 - a*a >= 0"], term("1", 0), term("1", square="a"), term("1")),
    ],
)
def test_an_identity_closes_a_case(content):
    assert recheck(content).verdict == "proved"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (by_identity(["a > 0"], term("1", 0), term("-1", 0)), "'i': a weight is not positive"),
        (by_identity(["a > 0"], term("1/2", 0), term("-1/2", 0)), "a weight is not positive"),
        (by_identity(["a > 0"], term("0", 0)), "a weight is not positive"),
        (by_identity(["a > 0", "-a*b > 0"], term("b", 0), term("1", 1)), "weight is not positive"),
        (by_identity(["-a >= 0"], term("1 + a"), term("1", 0)), "a weight is not positive"),
        (by_identity(["a > 0", "-a < 0"], term("1", 0), term("1", 1)), "a fact may be negative"),
        (by_identity(["a > 0", "-a != 0"], term("1", 0), term("1", 1)), "a fact may be negative"),
        (by_identity(["a > 0", "-1 <= 0"], term("1", 0, 1), term("1", 0)), "may be negative"),
        (by_identity(["a >= 0", "-a >= 0"], term("1", 0), term("1", 1)), "no summand is strictly"),
        (by_identity(["a == 0"], term("1", 0), term("-1", 0)), "no summand is strictly"),
        (by_identity(["-a*a >= 0"], term("1", 0), term("1", square="a")), "no summand is strictly"),
        (by_identity(["a > 0"], term("1", 0, square="0")), "no summand is strictly"),
        (by_identity(["a > 0", "0 >= 0"], term("1", 0, 1)), "no summand is strictly"),
        (by_identity(["a > 0"]), "no summand is strictly"),
        (by_identity(["a > 0", "1 - a > 0"], term("1", 0), term("1", 1)), "the sum is not zero"),
        (by_identity(["a > 0"], term("1", -1)), "names no fact"),
        (by_identity(["a > 0"], term("1", 1)), "names no fact"),
        (by_identity(["a > 0 and b > 0"], term("1", 0)), "not one comparison"),
        (by_identity(["abs(a) > 0"], term("1", 0)), "not a polynomial"),
    ],
)
def test_a_forged_identity_is_rejected(content, message):
    assert_rejected(content, message)


IMPOSSIBLE = {"i": {"facts": ["a > 0", "-a >= 0"], "sum": [term("1", 0), term("1", 1)]}}
USE_IT, GOAL = {"identity": "i"}, against("goal")


@pytest.mark.parametrize(
    ("show", "cases", "message"),
    [
        ("a <= 0", split("a > 0", USE_IT, GOAL), "'show': identity 'i' is used where it does not"),
        ("a > 0", USE_IT, "in 'show': a case is left open"),
        ("a > 0", GOAL, "in 'show': a case is left open"),
        ("a > 0", split("a > 0", GOAL, GOAL), "a case does not contradict 'goal'"),
        ("a <= 0", split("a > 0", GOAL, GOAL), "a case does not contradict 'goal'"),
        ("a > 0", split("-a < 0", GOAL, GOAL), "a case does not contradict 'goal'"),
        *[
            (f"a {op} 0", split("a < 0", GOAL, split("a > 0", GOAL, GOAL)), "does not contradict")
            for op in ("!=", "<=", ">=")
        ],
        ("a > 0", split("a - a > 0", GOAL, GOAL), "compares a term with itself"),
        ("a > 0", {"identity": "j"}, "there is no identity 'j'"),
        ("a > 0", {"split": "a > 0", "true": GOAL}, "malformed"),
    ],
)
def test_forged_cases_are_rejected(show, cases, message):
    assert_rejected(proof(show, goal("show", cases), identities=IMPOSSIBLE), message)


def test_splits_on_one_polynomial_add_up():
    cases = split("a >= 0", split("-2*a >= 0", GOAL, GOAL), GOAL)
    assert recheck(proof("a == 0 or a > 0 or a < 0", goal("show", cases))).verdict == "proved"


@pytest.mark.parametrize(
    ("show", "message"),
    [
        ("a**1001 == 0", "an exponent is over 1,000"),
        ("(1/a)**1000*(1/a) == 1", "a denominator is too large"),
        ("((10**1000)**100)**2 == 0", "a polynomial is too large"),
        ("((a**1000)**10)**2 == 0", "a polynomial is too large"),
    ],
)
def test_work_beyond_the_limits_is_refused(show, message):
    assert_rejected(proof(show, goal("show", split("a > 0", GOAL, GOAL))), message)


def test_work_at_the_limits_is_done():
    assert Expansion().truth(read("(1/a)**1000 > 0"), {X: {1}})
    assert Expansion().truth(read("(10**1000)**20*(10**1000)**20 > 0"), {})


@pytest.mark.parametrize(
    "large", [{(v,): 1 for v in range(1001)}, {(0,) * 9999: 1}, {(): 9**40_000}]
)
def test_many_monomials_high_degrees_and_long_numbers_all_count_as_size(large):
    with pytest.raises(Rejected, match="too large"):
        multiply(large, {(v,): 1 for v in range(1000)})
