"""Proofs as typed values: what no file can hold, and so only these tests can forge."""

import copy
import pickle
from fractions import Fraction
from itertools import product

import pytest

from tests.theorems.soundness.brute_force import Point
from tests.theorems.soundness.reading import tree_of
from theorems.kernel.check import Checker, Theorem, check
from theorems.kernel.evaluate import World
from theorems.kernel.formulas import read
from theorems.kernel.logic import conjuncts, negation, normal
from theorems.kernel.proof import (
    SHOW,
    Axiom,
    Block,
    Conjecture,
    Contradicts,
    Fact,
    Have,
    Label,
    Part,
    Proof,
    SolverSaidSo,
    Split,
    Use,
)
from theorems.kernel.rejection import Rejected
from theorems.kernel.terms import ONE, TRUE, BoundVariable, Sort, Unknown

SQUARE = Conjecture((read("b > 0 and b < 1"),), (), read("a*a >= 0"))
SUPPOSED = Fact("goal", read("a*a < 0"))
GIVEN = Use("h", Label(Part.GIVEN, 1), {})
LOOSE = Unknown("f", BoundVariable(0, Sort.INSTANCE))
TRIVIAL = Conjecture((), (), TRUE), Proof({SHOW: Block((), Contradicts("goal"))})


def by_solver(*facts, moves=()):
    return Proof({SHOW: Block(moves, SolverSaidSo(facts))})


def test_a_theorem_says_whether_it_rests_on_a_solver():
    asked = []
    proof = by_solver(SUPPOSED, Fact("h", read("b < 1")), moves=(GIVEN,))
    theorem = check(SQUARE, proof, lambda facts: asked.append(facts) or True)
    assert (theorem.conjecture, theorem.proof, theorem.rests_on_solver) == (SQUARE, proof, True)
    assert asked == [[read("a*a < 0"), read("b < 1")]]
    assert check(*TRIVIAL, lambda _: True).rests_on_solver is False


@pytest.mark.parametrize(
    ("proof", "oracle", "message"),
    [
        (by_solver(SUPPOSED), None, "rests on a solver's word"),
        (by_solver(SUPPOSED), lambda _: False, "finds no contradiction"),
        (by_solver(Fact("goal", read("1 < 0"))), lambda _: True, "underived fact"),
        (by_solver(Fact("h", read("b < 1"))), lambda _: True, "underived fact"),
        (by_solver(Fact("h", SUPPOSED.term), moves=(GIVEN,)), lambda _: True, "underived fact"),
        (by_solver(moves=("a move",)), lambda _: True, "follows no rule"),
        (by_solver(moves=(Axiom("h", "exp positive", (LOOSE,)),)), lambda _: True, "piece of a"),
        (by_solver(moves=(Have("h", ONE, None),)), lambda _: True, "wrong sort"),
        (Proof({SHOW: Block((), None)}), None, "closed by no rule"),
        (
            Proof({SHOW: Block((), Split(read("a > 0"), *[SolverSaidSo(())] * 2))}),
            lambda _: True,
            "closed by no rule",
        ),
        (Proof({}), None, "nothing shows 'show'"),
        (Proof({}, vacuous=True), None, "nothing shows 'contradiction'"),
    ],
)
def test_a_forged_proof_gives_no_theorem(proof, oracle, message):
    with pytest.raises(Rejected, match=message):
        check(SQUARE, proof, oracle)


@pytest.mark.parametrize("show", [ONE, read("0 < 1").with_operands([LOOSE, ONE])])
def test_a_conjecture_is_made_of_whole_conditions(show):
    with pytest.raises(Rejected, match="not a whole condition"):
        Checker(Conjecture((), (), show))


@pytest.mark.parametrize(
    "forge",
    [
        lambda theorem: Theorem(SQUARE, Proof({})),
        lambda theorem: type("Mine", (Theorem,), {}),
        lambda theorem: setattr(theorem, "conjecture", SQUARE),
        pickle.dumps,
        copy.copy,
    ],
)
def test_only_the_kernel_makes_a_theorem(forge):
    theorem = check(*TRIVIAL)
    with pytest.raises((TypeError, AttributeError)):
        forge(theorem)


def test_what_the_checker_knows_cannot_be_changed_from_outside():
    checker = Checker(SQUARE)
    with pytest.raises(TypeError):
        checker.known[SHOW] = TRUE
    with pytest.raises(TypeError):
        del checker.open_goals[SHOW]


@pytest.mark.parametrize(
    "text",
    [
        *[f"a {op} b" for op in ("<", "<=", "==", "!=", ">=", ">")],
        *["iff(a > 0, b > 0)", "implies(a > 0, not (b > 0 and a < b))", "True", "False"],
        *["a > 0 or (b > 0 or a < b) and not (a > b or b > 1)", "not iff(a > 0, not b < a)"],
    ],
)
def test_the_normal_form_keeps_the_truth(text):
    term = read(text)
    for a, b in product(map(Fraction, (-1, 0, 1, 2)), repeat=2):
        constants = {"a": a, "b": b}
        truth, world = Point(constants, [1], {}).value(tree_of(text), {}), World(constants, [], [])
        assert world.value(normal(term), {}) == truth != world.value(normal(term, False), {})
        assert all(world.value(part, {}) for part in conjuncts(negation(term))) != truth
