"""Text, terms and SymPy keep their meaning on the way into each other."""

import operator
from contextlib import suppress
from fractions import Fraction
from random import Random

import pytest
import sympy

from tests.theorems.soundness.brute_force import TooClose, points
from tests.theorems.soundness.random_claims import draw, spell
from tests.theorems.soundness.reading import tree_of
from tests.theorems.tolerant import TolerantClaim
from theorems import Bound, Claim, catalogue, notation
from theorems.kernel.evaluate import World
from theorems.kernel.formulas import read
from theorems.kernel.names import classes_in, symbols, unknowns
from theorems.kernel.terms import Sort
from theorems.language.printer import as_written, text

IN_SYMPY = {
    **{"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv},
    **{"**": operator.pow, "neg": operator.neg, "abs": sympy.Abs, "sign": sympy.sign},
    **{"<": sympy.Lt, "<=": sympy.Le, "==": sympy.Eq, "!=": sympy.Ne, ">=": sympy.Ge},
    **{">": sympy.Gt, "and": sympy.And, "or": sympy.Or, "not": sympy.Not, "exp": sympy.exp},
    **{"implies": sympy.Implies, "iff": sympy.Equivalent, "min": sympy.Min, "max": sympy.Max},
    **{"E": notation.E, "ind": notation.ind, "sigmoid": notation.sigmoid},
    **{"sqrt": sympy.sqrt, "log": sympy.log},
    "if": lambda test, a, b: sympy.Piecewise((a, test), (b, True)),
}


def in_sympy(tree):
    if not isinstance(tree, tuple):
        return sympy.Symbol(tree, real=True) if isinstance(tree, str) else sympy.Rational(tree)
    if tree[0] == "at":
        return sympy.Function(tree[1], real=True)(sympy.Symbol(tree[2]))
    return IN_SYMPY[tree[0]](*map(in_sympy, tree[1:]))


def assert_same_meaning(tree, other):
    for point in points([tree, other], {}, Random(0), [1, 2] * 4):
        with suppress(TooClose):
            assert point.outcomes(tree) == point.outcomes(other), (spell(tree), spell(other))


def test_random_claims_are_printed_as_they_were_read():
    for seed in range(150):
        drawn = draw(seed)
        show = TolerantClaim(show=spell(drawn.show)).show
        assert read(text(show.term)) == show.term
        assert TolerantClaim(show=str(show)).show.term == show.term
        assert_same_meaning(drawn.show, tree_of(text(show.term)))


def test_random_claims_keep_their_meaning_through_sympy():
    compared = 0
    for seed in range(60):
        drawn = draw(seed)
        if drawn.uses("/", "sqrt", "log", "E"):  # SymPy may cancel a term, or a whole integrand.
            continue
        show = TolerantClaim(given=[in_sympy(drawn.show)], show="True").given[0]
        assert_same_meaning(drawn.show, tree_of(text(show.term)))
        compared += 1
    assert compared > 15


def test_the_catalogue_is_printed_as_the_kernel_reads_it():
    for claim in catalogue.values():
        terms = claim.conjecture.terms
        classes = {name: read(count, None) for name, count in classes_in(terms).items()}
        functions = unknowns(terms)
        taken = {*classes, *functions, *(name for names in symbols(terms) for name in names)}
        for term in terms:
            printed = text(as_written(term, taken))
            assert read(printed, classes=classes, functions=functions) == term


@pytest.mark.parametrize(
    "number",
    [
        *["a - (b - a)", "a/(b/a)", "a/(b*a)", "a/(1/2)", "a*(-1/2)", "1/2/a", "-(a*b)", "-(-a)"],
        *["(-a)**2", "-a**2", "(-2)**2", "(1/2)**a", "(a**2)**3", "a**2**3", "a**-2", "a - -1"],
        *["(a if a < b else b) if b > 0 else 1", "(1 if a < b else b) + 1", "min(a, b, 1, -a, 3)"],
        *["ind(not (a < b and b < 1))", "ind((a < b or b < 1) and a > 0)", "ind(not a < b < 1)"],
        pytest.param(" - ".join(["a", "b + 1", "2*a"] * 40), id="long sum"),
    ],
)
def test_precedence_is_pythons(number):
    constants = {"a": Fraction(2), "b": Fraction(-3, 7)}
    names = {"__builtins__": {}, "min": min, "ind": int}
    objective = Bound(maximize=number).objective
    assert read(text(objective.term), Sort.NUMBER) == objective.term
    expected = eval(number, names, constants)
    for term in (objective.term, Bound(maximize=str(objective)).objective.term):
        assert float(World(constants, [], []).value(term, {})) == pytest.approx(expected)


def test_a_choice_between_conditions():
    term = Claim(show="1/a > 0 if a != 0 else b > 0").show.term
    for a, b in [(1, -1), (-1, 1), (0, 1), (0, -1)]:
        found = World({"a": Fraction(a), "b": Fraction(b)}, [], []).value(term, {})
        assert found == (1 / a > 0 if a != 0 else b > 0)
