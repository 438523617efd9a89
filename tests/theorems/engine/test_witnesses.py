"""Witnesses are exact and small, whichever search finds them."""

from fractions import Fraction

import pytest
import sympy

from theorems import Claim, check, recheck
from theorems.engine.finite import Quest
from theorems.engine.sampling import Sampler
from theorems.engine.smt import Solver


def witness_of(given, show):
    result = check(Claim(given=given, show=show))
    assert result.verdict == "refuted"
    return result.witness


def test_a_sliver_is_found_at_its_simplest_point():
    witness = witness_of("0 <= e <= 1", "e*(3/2 - e) <= 9/16 - 1e-14")
    assert witness.constants == {"e": Fraction(3, 4)}


def test_a_narrow_window_gets_a_small_denominator():
    value = witness_of("0.141 < a < 0.143", "a < 0").constants["a"]
    assert value == Fraction(1, 7)


def test_a_large_whole_number_is_shrunk():
    # 4*exp(4) is 218 and 5*exp(5) is 742.07, so 5 is the least whole witness.
    assert witness_of([], "exp(a)*a <= 742").constants == {"a": 5}


def test_an_irrational_witness_is_exact():
    witness = witness_of("a*a == 2", "a < 0")
    assert witness.constants["a"] == sympy.sqrt(2)
    assert witness.to_dict()["constants"] == {"a": "sqrt(2)"}


def test_a_root_without_a_formula_is_exact():
    root = witness_of("a**5 + a == 3", "a < 0").constants["a"]
    assert abs((root**5 + root - 3).evalf(40)) < 1e-30


def test_a_defining_equation_is_met_exactly():
    (atom,) = witness_of(["eta(x) == sigmoid(z(x))", "z(x) > 0"], "eta(x) < 0.9").atoms
    assert sympy.simplify(atom.values["eta"] - 1 / (1 + sympy.exp(-atom.values["z"]))) == 0
    assert atom.values["eta"] >= sympy.Rational(9, 10)


def test_a_variable_exponent():
    values = witness_of(["0 < t < 1", "a > 0", "b > 0"], "a**t*b**(1 - t) < max(a, b)").constants
    assert values["a"] == values["b"]


def test_an_instance_of_probability_zero():
    witness = witness_of("E(f(x)**2) == 0", "f(x) == 0")
    atom = witness.atoms[witness.at["x"]]
    assert atom.weight == 0
    assert atom.values["f"] != 0


def test_a_saved_witness_rechecks():
    result = check(Claim(show="exp(a) >= 1 + a + a*a/2"), certify=True)
    assert result.witness.constants["a"] < 0
    assert recheck(result.certificate).verdict == "refuted"


@pytest.mark.parametrize("seed", range(3))
def test_the_hypothesis_search_finds_a_witness_without_the_solver(seed):
    claim = Claim(given=["0 <= f(x) <= c", "c < 1/2"], show="E(f(x)**2) <= E(f(x))**2")
    found = [
        Sampler(claim, seed).run([Quest(claim, "counterexample")], 50, Solver(60)) for _ in "12"
    ]
    assert found[0] == found[1]
    atoms = [(atom.weight, atom.values["f"]) for atom in found[0].atoms]
    assert all(w >= 0 and 0 <= f <= found[0].constants["c"] < Fraction(1, 2) for w, f in atoms)
    assert sum(w * f**2 for w, f in atoms) > sum(w * f for w, f in atoms) ** 2


def test_the_hypothesis_search_counts_valid_cases():
    claim = Claim(given=["0 <= f(x) <= 1"], show="E(f(x)) <= 1")
    sampler = Sampler(claim, 0)
    assert sampler.run([Quest(claim, "counterexample")], 20, Solver(60)) is None
    assert sampler.cases > 50
