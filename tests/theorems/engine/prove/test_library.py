"""The prover cites the standard lemmas by itself, and only where their hypotheses hold."""

import pytest

from tests.theorems.engine.prove.alone import PATIENT, claim_of, theorem_of
from theorems import Claim, catalogue, recheck
from theorems.engine.prove import library
from theorems.engine.prove.prover import Depth
from theorems.standard_lemmas import SAMPLE_LEMMAS, STANDARD_LEMMAS

MOMENT = "E(exp(t*z(x))) <= exp(t*t*c*c/2)"
CHANGE = "E(u(x)*g(x)) <= E(u(x)*log(u(x))) + log(E(exp(g(x))))"
POWERS = "0 < r <= 1; sum(w[k]**r for k in range(K)) <= K**(1 - r)"
# For each lemma: a claim that needs it, and a false one that differs in a hypothesis.
TWINS = {
    "hoeffding-lemma": (
        f"abs(z(x)) <= c; E(z(x)) == 0; {MOMENT}",
        f"z(x) <= c; E(z(x)) == 0; {MOMENT}",
    ),
    "donsker-varadhan": (f"u(x) > 0; E(u(x)) == 1; {CHANGE}", f"u(x) > 0; E(u(x)) <= 1; {CHANGE}"),
    "power-mean": (f"simplex(w); {POWERS}", f"w[k] >= 0; {POWERS}"),
    "markov": (
        "g(x) >= 0; E(g(x)) <= 2; P(g(x) >= 1e9) <= 2e-9",
        "E(g(x)) <= 2; P(g(x) >= 1e9) <= 2e-9",
    ),
}


@pytest.mark.parametrize("lemma", TWINS)
def test_a_cited_lemma_is_named_and_certified(engine, lemma):
    explanation = engine.explain(claim_of(TWINS[lemma][0]), timeout=PATIENT)
    assert recheck(explanation.result.certificate).verdict == "proved"
    assert f"({lemma})" in str(explanation)
    assert lemma in explanation.latex()


@pytest.mark.parametrize("lemma", TWINS)
def test_a_lemma_whose_hypothesis_fails_proves_nothing(lemma):
    assert theorem_of(claim_of(TWINS[lemma][1]), depth=Depth.FIRST_LOOK) is None


def test_a_lemma_is_restated_for_a_fixed_exponent():
    assert theorem_of(claim_of("simplex(w); sum(w[k]**(2/5) for k in range(K)) <= K**(3/5)"))


def test_bounds_that_hold_almost_surely_will_do():
    assert theorem_of(claim_of(f"P(-c <= z(x) <= c) == 1; E(z(x)) == 0; {MOMENT}"))


def test_a_line_of_a_written_proof_need_not_cite_a_standard_lemma(engine):
    claim = Claim(
        given={"signed": "g(x) >= 0", "small": "E(g(x)) <= 2"},
        show="P(g(x) >= 9) <= 2/9",
        proof="P(g(x) >= 9) <= 2/9   by (signed), (small)",
    )
    result = engine.check(claim)
    assert [lemma.citation.name for lemma in result.proof.lemmas.values()] == ["markov"]
    assert result.as_expected


def test_a_false_entry_of_the_library_is_never_believed(monkeypatch):
    false = Claim(show="E(f(x)**3) <= E(f(x))")
    monkeypatch.setattr(library, "_general_lemmas", lambda: {"false": false})
    assert theorem_of(claim_of("E(g(x)**3) <= E(g(x)) + 1"), depth=Depth.FIRST_LOOK) is None


@pytest.mark.parametrize("lemma", STANDARD_LEMMAS + SAMPLE_LEMMAS, ids=lambda lemma: lemma["name"])
def test_each_is_an_entry_of_the_catalogue(lemma):
    assert catalogue[lemma["name"]].conjecture == library.standard_lemmas()[lemma["name"]]
