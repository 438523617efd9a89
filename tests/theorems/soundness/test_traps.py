"""Claims on which a careless prover goes wrong. Each comment says why the verdict is right."""

import pytest

from tests.theorems.soundness.judge import witness_fault
from tests.theorems.soundness.random_claims import Drawn
from tests.theorems.soundness.reading import tree_of
from theorems import Claim

VARIES = "E(f(x)**2) > E(f(x))**2"
TIES = "E(ind(f(x) == f(x2)))"  # At least 1/n on n atoms, by Cauchy-Schwarz; uniform attains it.


@pytest.fixture
def verdict(engine):
    def judged(given, show, steps=(), timeout=60, instances=()):
        """The verdict, once any witness has passed the brute force's own evaluation."""
        claim = Claim(given=given, steps=steps, show=show, instances=instances)
        result = engine.check(claim, timeout=timeout)
        assert not [note for note in result.notes if note.startswith("internal error")]
        if result.witness:
            hypotheses = {text: tree_of(text) for text in given}
            drawn = Drawn("", hypotheses, list(map(tree_of, steps)), tree_of(show), {})
            assert witness_fault(drawn, result) is None
        return result.verdict

    return judged


@pytest.mark.parametrize(
    ("given", "show"),
    [
        ([], f"{TIES} >= 1/50"),
        ([], "E(ind(f(x) < f(x2))) <= 49/100"),
        ([f"{TIES} < 1/50"], "False"),
        (["0 <= f(x) <= 1", f"{TIES} < 1/50"], "E(f(x)) <= 1/2"),
    ],
)
def test_a_claim_that_holds_on_fifty_atoms_only_is_not_proved(verdict, given, show):
    assert verdict(given, show, timeout=0.5) in ("tested", "unknown", "refuted")


@pytest.mark.parametrize(
    "given",
    [
        [VARIES],
        ["f(x) == 0 or f(x) == 1", "E(f(x)) == 1/2"],
        ["f(x) != E(f(x))"],
        [f"{TIES} < 1"],
        ["E(f(x)*g(x)) < E(f(x))*E(g(x))"],
        ["E(f(x)) == 0", "E(abs(f(x))) == 1"],
    ],
)
def test_hypotheses_that_need_two_atoms_are_not_vacuous(verdict, given):
    assert verdict(given, "False") == "refuted"
    assert verdict(given, "a*a >= 0") == "proved"


@pytest.mark.parametrize(
    ("given", "show"),
    [
        # Careless lifting.
        ([], "f(x) <= E(f(x))"),
        ([], "implies(E(f(x)) > 0, E(f(x)**3) > 0)"),
        ([], "E(f(x)) >= 0 or E(f(x)**3) <= 0"),
        (["f(x) != 0"], "E(f(x)) != 0"),
        ([], "abs(E(f(x))) >= E(abs(f(x)))"),
        ([], "E(f(x))*E(f(x)) >= E(f(x)**2)"),
        ([], "E(f(x)*f(x2)) == E(f(x)*f(x))"),
        ([], "f(x)*E(f(x)) >= 0"),
        ([], "implies(f(x) >= 0, E(f(x)) >= 0)"),
        ([], "E(f(x)*(f(x) - E(f(x)))) == 0"),
        (["f(x) > 0"], "1/E(f(x)) >= E(1/f(x))"),
        (["a != 0", "f(x) >= 0"], "E(f(x))/a >= 0"),
        # Instances of probability zero, and equal instances.
        (["f(x) >= 0", "E(f(x)) == 0"], "f(x) == 0"),
        ([], "f(x) != f(x2)"),
        # Near misses, and a counterexample that is irrational.
        (["0 <= a <= 1"], "a*(1 - a) <= 1/4 - 1/10**30"),
        ([], "a*a != 2"),
        ([], "exp(a) > 1 + a"),
        ([], "sqrt(a**2) == a"),
        (["a > 0"], "a**(1/2) <= a"),
    ],
)
def test_a_false_claim_is_refuted(verdict, given, show):
    assert verdict(given, show) == "refuted"


def test_the_provers_own_names_for_fresh_instances_capture_nothing(verdict):
    show = "implies(f(y1) >= 0 and f(y2) >= 0, E(f(x)) >= 0)"
    assert verdict([], show, instances=["y1", "y2"]) == "refuted"


@pytest.mark.parametrize(
    ("given", "show"),
    [
        ([], "0*(1/a) == 0"),
        ([], "(1 - 2*r)*e/(1 - 2*r) == e"),
        ([], "1/a > 0 and a > 0 or True"),
        ([], "sqrt(a)**2 == a"),
        ([], "exp(log(a)) == a"),
        ([], "a**-1*a == 1"),
        (["b > 0"], "a**b >= 0"),
        (["a == -1", "b == 3"], "a**b >= 0"),
        (["a == 0", "b == 0"], "a**b == 1"),
        (["1/a > 0"], "a > 0"),
        (["1/a > 0", "1/(a*a) > 0"], "a != 0"),
        (["a == 0", "1/a == 1"], "False"),
        (["E(ind(f(x) == 0)) == 0"], "E(f(x)/f(x)) == 1"),
        (["E(1/f(x)) > 0"], "True"),
        (["f(x) >= 0"], "E(f(x)/E(f(x))) == 1"),
    ],
)
def test_a_term_without_a_value_is_found(verdict, given, show):
    assert verdict(given, show) == "ill-defined"


@pytest.mark.parametrize(
    ("given", "show"),
    [
        (["1/a > 1", "a > 0"], "a < 1"),
        ([], "a == 0 or a/a == 1"),
        ([], "implies(a > 0, log(a) < a)"),
        ([], "(1/a if a > 0 else 0) >= 0"),
        ([], "a**0 == 1"),
    ],
)
def test_a_guarded_term_is_proved(verdict, given, show):
    assert verdict(given, show) == "proved"


def test_a_false_step_proves_nothing(verdict):
    assert verdict([], "a >= 0", steps=["a > 0"]) == "refuted"
    assert verdict([], "a*a >= 0", steps=["a > 0"], timeout=0.5) in ("tested", "unknown")
    assert verdict([], "a*a >= 0", steps=["a/a == 1"]) == "ill-defined"


def test_contradictory_hypotheses_are_vacuous_before_anything_else(verdict):
    assert verdict(["f(x) < 0", "E(f(x)) >= 0"], "1/0 > 0") == "vacuous"
