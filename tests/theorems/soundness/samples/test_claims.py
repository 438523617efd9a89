"""A short form of the long run, for claims with draws and samples, and its judge."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction

import pytest

from tests.theorems.soundness.in_process import in_process
from tests.theorems.soundness.long_run import main
from tests.theorems.soundness.resuming import entries
from tests.theorems.soundness.samples.claims import assembled, draw
from tests.theorems.soundness.samples.judge import assess
from tests.theorems.soundness.samples.noise_models import COIN
from tests.theorems.soundness.samples.values import compare
from tests.theorems.tolerant import TolerantClaim
from theorems import Result
from theorems.kernel.evaluate import World


def claim_of(drawn):
    return TolerantClaim(**drawn.texts())


def test_no_verdict_disagrees_with_the_brute_force(tmp_path):
    log = tmp_path / "log"
    main([str(log), "--family=samples", "--claims=6", "--timeout=0.1"])
    assert [entry for entry in entries(log) if "fault" in entry] == []
    counts = Counter(entry["verdict"] for entry in entries(log))
    assert min(counts["proved"], counts["refuted"]) >= 1


def test_the_kernel_gives_terms_the_values_of_the_brute_force():
    outcomes = [compare(each, claim_of(each), worlds=3) for each in map(draw, range(100, 130))]
    assert [difference for difference, _ in outcomes if difference] == []
    assert sum(compared for _, compared in outcomes) > 500


def test_a_kernel_that_skips_samples_of_chance_zero_is_caught(monkeypatch):
    every = World.samples
    monkeypatch.setattr(World, "samples", lambda *both: [s for s in every(*both) if s[1]])
    drawn = assembled("any(z(x) == 1 ~ for x in S)", {"z(x)": "ind(chance(0))"})
    assert "in the kernel" in assess(drawn, Result(claim_of(drawn), "unknown"))[0]


@pytest.mark.parametrize(
    ("text", "lie", "fault"),
    [
        ("E(sum(z(x) for x in S) ~) == p", {"verdict": "proved"}, "counterexample"),
        ("E(1/sum(z(x) for x in S) ~) > 0", {"verdict": "proved"}, "undefined"),
        ("E(z(x)) > 1/2 => p < 0", {"verdict": "vacuous", "hypotheses": ("h0", "h1")}, "example"),
        ("E(sum(z(x) for x in S) ~) == p", {"proved_for": ({"n": 1}, {"n": 2})}, "counterexample"),
    ],
)
def test_the_judge_catches_a_wrong_proof(text, lie, fault):
    drawn = assembled(text, COIN)
    assert assess(drawn, replace(Result(claim_of(drawn), "unknown"), **lie))[0].startswith(fault)


def test_the_judge_catches_a_wrong_witness():
    drawn = assembled("E(theta(S)*z(S[i]) ~) == p*E(theta(S) ~)", COIN)
    result = in_process(claim_of(drawn), 20)
    assert (result.verdict, assess(drawn, result)) == ("refuted", (None, True))
    certain = replace(result.witness, constants={**result.witness.constants, "p": Fraction(1)})
    for lie in ({"verdict": "ill-defined"}, {"witness": certain}):
        assert assess(drawn, replace(result, **lie))[0].startswith("invalid witness")
