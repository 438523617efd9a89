"""``explain`` on proofs about samples."""

import re
import shutil
from fractions import Fraction

import pytest

from tests.theorems.empirical.samples.claims import FLIPS
from tests.theorems.report.test_latex import compile_cleanly
from theorems import Claim
from theorems.kernel.evaluate import World
from theorems.language.printer import text
from theorems.report.calculations import shortfalls
from theorems.report.derivation import derivation_lines
from theorems.report.folding import Folder
from theorems.report.plainer import plainer
from theorems.report.terminal import as_text

BOUNDED = {"bounded": "0 <= f(x) <= c", "small": "c <= 1"}
MEAN = "E(mean(f(x) for x in S) for S in samples(n))"


def proof_of(explanation):
    assert explanation.result.verdict == "proved"
    return [line.strip() for line in as_text(derivation_lines(explanation.result)).splitlines()]


@pytest.fixture(scope="module")
def flips(engine):
    return engine.explain(FLIPS)


def test_a_proof_gives_the_textbook_argument_in_the_claims_lets(flips):
    proof = proof_of(flips)
    assert proof[1] == (
        "[1]  on every sample S,  if  error[best(S)] >= eps  then  "
        "any(error[j] >= eps and misses[j](S) <= misses[star](S) for j in range(H))   by (d)"
    )
    reasons = " ".join(line.rpartition("   by ")[2] for line in proof)
    assert re.search("chances of the draws.*Hoeffding's inequality.*the union bound", reasons)
    assert "the chances of y_bar are a distribution, by (b)" in proof


def test_it_has_no_glue_and_no_name_that_the_prover_made_up(flips):
    proof = "\n".join(proof_of(flips))
    assert not re.search(r"exists|is_star|y_bar_1|draw\(|\bu\d|general|1/ind|ind\(ind", proof)
    stated = re.findall(r"^\[(\d+)\]", proof, re.MULTILINE)
    cited = re.findall(r"(?<= )\[(\d+)\]", proof)
    assert set(cited) == set(stated)
    assert len(stated) <= 8


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_it_compiles(flips, tmp_path):
    assert r"\mathbb{P}_{S \sim \mathcal{D}^{n}}" in flips.latex()
    compile_cleanly(flips.latex(), tmp_path)


def test_a_line_of_a_written_proof_is_told_what_it_rests_on(engine):
    def written(reason):
        return Claim(given=BOUNDED, show=f"{MEAN} <= 1", proof=f"{MEAN} <= c {reason}\n<= 1")

    explanation = engine.explain(written(""))
    assert re.search(r"by linearity .* \(bounded\).* f\(x\) <= c$", proof_of(explanation)[2])
    claim, proof = written("by small"), explanation.result.proof
    ((_, lacking),) = shortfalls(claim, proof)
    assert list(map(claim.reference, lacking)) == ["(bounded)"]


def test_a_class_that_attains_an_extreme_is_named_once_and_no_other_gets_its_name(engine):
    event = "f[best(S)](S[0]) > max(p[k] for k in range(K))"
    claim = Claim(given="f[k](x) <= p[j]", show=f"P({event} for S in samples(2)) <= 0")
    _, choice, *proof = proof_of(engine.explain(claim))
    chosen = re.fullmatch(r"let (\w) be a class that attains max\(p\[(?!\1).*", choice)[1]
    assert f"p[{chosen}]" in proof[0]
    assert not re.search(rf"f\[{chosen}\]|for (every )?{chosen}\b", " ".join(proof))


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("exp(-2*a*(2*b)**2/(1 - -1)**2) > 0", "exp(-2*a*b**2) > 0"),
        ("exp(-(-a)**3/(4*b*a)) > 0/b", "exp(a**2/(4*b)) > 0"),
        ("exp(-a*b/b**(-1)) > 1", "exp(-a*b**2) > 1"),
        ("ind(ind(a > b) > 0) <= ind(a > 1)", "implies(a > b, a > 1)"),
        ("(a if 1 == 0 else b) < a", "b < a"),
    ],
)
def test_a_plainer_statement_has_the_same_value(written, plain):
    term = Claim(show=written).show.term
    simpler = plainer(term, lambda _: False)
    assert text(simpler) == plain
    for a, b in ((2, 3), (Fraction(1, 2), -1), (-3, 2)):
        world = World({"a": Fraction(a), "b": Fraction(b)}, [], [])
        assert world.value(simpler, {}) == world.value(term, {})


def test_a_let_is_found_at_another_class_and_a_loop_is_put_over_the_members():
    let = {"R[k]": "E(loss[k](x))"}
    claim = Claim(let=let, show="E(R[best(S)] for S in samples(n)) <= sum(p[k] for k in range(K))")
    other = Claim(
        show="E(ind(E(loss[j](x)) > sum(loss[j](V[i]) for i in range(n))/n) for V in samples(n))"
        " <= sum(p[k] for k in range(K))"
    )
    folded = Folder(claim).named(other.show.term.operands[0])
    assert text(folded) == "P(R[j] > mean(loss[j](x) for x in S) for S in samples(n))"
