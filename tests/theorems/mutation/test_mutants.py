"""A seeded sample of the mutants. ``long_run.py`` decides them all."""

from fractions import Fraction
from random import Random

import pytest

from tests.theorems.mutation.mutants import KINDS, mutants, proved_entries
from tests.theorems.mutation.verdicts import SETTLED, decide, is_certified, tree, witness_stands
from theorems import Claim, catalogue
from theorems.kernel.names import has_samples
from theorems.language.printer import text
from theorems.results import Atom, Witness

TIMEOUT = 30
EVERY = {mutant.name: mutant for claim in proved_entries() for mutant in mutants(claim)}


def sample(per_kind):
    """Each name seeds its own place, so a new entry does not redraw the whole sample."""
    shuffled = sorted(EVERY, key=lambda name: Random(name).random())
    for kind in KINDS:
        yield from [name for name in shuffled if EVERY[name].kind == kind][:per_kind]


@pytest.mark.parametrize("name", list(sample(2)))
def test_a_mutant_is_refuted_or_true_as_well(engine, name):
    result = decide(engine, EVERY[name], TIMEOUT)
    assert result.verdict in SETTLED, result.notes
    assert result.verdict == "proved" or witness_stands(EVERY[name], result.verdict, result.witness)


@pytest.mark.parametrize(
    "name",
    [
        "theorem-1/tighten-1",  # A constant rate attains the bound.
        "theorem-2/flip-1",
        "example-9/swap-6",  # This is Example 8.
        "positive-unlabelled-symmetric/constant-1",  # Its witness has a formula for the loss.
    ],
)
def test_a_mutant_known_to_be_false_is_refuted(engine, name):
    result = decide(engine, EVERY[name], TIMEOUT)
    assert result.verdict == "refuted"
    assert witness_stands(EVERY[name], "refuted", result.witness)


def test_a_mutant_known_to_be_true_is_certified(engine):
    """Lemma 1 with the classes' names traded throughout is Lemma 1."""
    assert is_certified(engine, next(EVERY["lemma-1/swap-1"].claims()), TIMEOUT)


def test_every_proved_entry_without_samples_has_mutants():
    covered = {mutant.original.name for mutant in EVERY.values()}
    proved = {name for name, claim in catalogue.items() if claim.expect == "proved"}
    assert all(has_samples(catalogue[name].conjecture.terms) for name in proved - covered)


def test_each_kind_makes_the_change_it_names():
    claim = Claim(let={"k": "2*neg"}, steps="k <= pos", show="k <= pos")
    found = {mutant.name: mutant for mutant in mutants(claim)}
    assert {name: text(mutant.show) for name, mutant in found.items()} == {
        "claim/tighten-1": "2*neg <= 99/100*pos",
        "claim/constant-1": "19/10*neg <= pos",
        "claim/strict-1": "2*neg < pos",
        "claim/flip-1": "2*neg >= pos",
        "claim/swap-1": "2*pos <= neg",
        "claim/swap-2": "2*pos <= pos",
        "claim/swap-3": "2*neg <= neg",
    }
    steps = [[str(step) for step in tried.steps] for tried in found["claim/flip-1"].claims()]
    assert steps == [["2*neg <= pos"], ["2*neg >= pos"], []]


@pytest.mark.parametrize(
    ("verdict", "a", "weight", "stands"),
    [
        ("refuted", 0, 1, True),
        ("refuted", 1, 1, False),  # The conclusion holds.
        ("refuted", -1, 1, False),  # The hypothesis fails.
        ("refuted", 0, 2, False),
        ("ill-defined", 0, 1, False),
    ],
)
def test_only_a_real_witness_stands(verdict, a, weight, stands):
    claim = Claim(given="f(x) >= 0", show="E(f(x)) >= 0")
    strict = next(mutant for mutant in mutants(claim) if mutant.kind == "strict")
    witness = Witness({}, (Atom(Fraction(weight), {"f": Fraction(a)}),), {}, claim)
    assert witness_stands(strict, verdict, witness) == stands


@pytest.mark.parametrize("name", ["a'", "lambda"])
def test_the_judge_reads_a_name_that_python_would_not(name):
    assert tree(Claim(show=f"{name} > 0").show.term) == (">", name, 0)
