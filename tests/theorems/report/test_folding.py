from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.theorems.tolerant import TolerantClaim
from theorems import Claim
from theorems.kernel.evaluate import World
from theorems.kernel.terms import SIGNS, ZERO, Apply, Number, Variable
from theorems.language.printer import text
from theorems.report.folding import Folder
from theorems.report.written import opened

CLAIM = Claim(let={"k": "1 - 2*a", "risk(f)": "E(f(x)) - b"}, show="k*risk(g) <= b")
FOLDER = Folder(CLAIM)
NUMBERS = st.fractions(-2, 2, max_denominator=2)
LEAVES = [*CLAIM.show.term.operands[0].operands, Variable("a"), Variable("b")]
TERMS = st.recursive(
    st.sampled_from(LEAVES) | NUMBERS.map(Number),
    lambda inner: (
        st.builds(Apply, st.sampled_from(["+", "-", "*", "min"]), inner, inner)
        | st.builds(Apply, st.just("neg"), inner)
    ),
    max_leaves=10,
)


@given(TERMS, st.sampled_from(sorted(SIGNS)), NUMBERS, NUMBERS, NUMBERS)
def test_tidying_keeps_the_meaning(term, op, a, b, g):
    world = World({"a": a, "b": b}, [Fraction(1)], [{"g": g}])
    assert world.value(CLAIM.expand(FOLDER.tidied(term)), {}) == world.value(term, {})
    for condition in [Apply(op, term, ZERO), Apply("not", Apply(op, term, ZERO))]:
        tidied = CLAIM.expand(FOLDER.tidied(condition))
        assert world.value(tidied, {}) == world.value(condition, {})


@pytest.mark.parametrize(
    ("cluttered", "tidy"),
    [
        ("0 + 1*E(g(x)) + (-1)*b >= 0", "b <= E(g(x))"),
        ("0 + (1/2)*E(g(x)) + (1/2)*E(g(x)) > 0", "E(g(x)) > 0"),
        ("0 + (-1 + a)*(E(g(x)) - b) + 1*b >= 0", "(1 - a)*risk(g) <= b"),
        ("not (1 - 2*a > b)", "k <= b"),
    ],
)
def test_clutter_goes_and_names_return(cluttered, tidy):
    assert text(FOLDER.tidied(Claim(show=cluttered).show.term)) == tidy


def test_a_let_is_not_opened_where_that_would_capture_a_name():
    claim = TolerantClaim(let={"above(v)": "E(f(x)*v) > 0"}, given="above(2)", show="above(g(x))")
    assert text(opened(claim, claim.given[0].written)) == "E(f(x)*2) > 0"
    assert opened(claim, claim.show.written) is None


def test_a_long_sum_stays_shallow_enough_to_print():
    long = Claim(show=" + ".join(f"c{i}" for i in range(1100)) + " > 0").show.term
    assert text(FOLDER.tidied(long)).count("+") == 1099
