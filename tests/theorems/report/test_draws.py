"""Claims with draws and samples as statements: in text, LaTeX and TOML, and in the command."""

import shutil

import pytest

from tests.theorems.report.test_latex import compile_cleanly
from theorems import Bound, Claim, Result, load
from theorems.engine.findings import Finding
from theorems.interpret import as_result
from theorems.kernel.proof import Label, Part
from theorems.language.parser import parse
from theorems.report.as_toml import as_toml
from theorems.report.certified_claim import claim_lines
from theorems.report.explanation import Explanation
from theorems.report.latex import formula
from theorems.report.latex_document import document
from theorems.report.latex_theorem import as_theorem
from theorems.report.lines import Line
from theorems.report.terminal import as_text

NOISY = {"y(x)": "1 if chance(eta(x)) else -1", "y_bar(x)": "-y(x) if chance(rho) else y(x)"}
GIVEN = ["0 <= eta(x) <= 1", "0 <= rho < 1/2"]
FLIPS = Claim(name="flips", draw=NOISY, given=GIVEN, show="P(y(x) != y_bar(x)) < 1/2")
LEARNING = Claim(
    draw={"y(x)": "choice(eta[k](x) for k in range(K))"},
    let={"misses[j](S)": "mean(ind(j != y(x)) for x in S)"},
    given="all(misses[best(S)](S) <= misses[j](S) for j in range(K) for S in samples(n))",
    show="E(prod(f(S[i]) for i in range(n) for j in range(n) if i < j) for S in samples(n)) <= 1",
)


def test_a_proof_says_in_words_that_the_chances_are_a_distribution(engine):
    explanation = engine.explain(FLIPS)
    lines = [line.strip() for line in str(explanation).splitlines()]
    assert lines[1:7] == [
        "Draws",
        "y(x) := 1 if chance(eta(x)) else -1",
        "y_bar(x) := -y(x) if chance(rho) else y(x)",
        "Given",
        "(a)  0 <= eta(x) <= 1",
        "(b)  0 <= rho < 1/2",
    ]
    assert "P(y(x) != y_bar(x)) = E(eta(x)*rho + (1 - eta(x))*rho)" in lines
    assert lines[-3:-1] == [
        "the chances of y are a distribution, by (a)",
        "the chances of y_bar are a distribution, by (b)",
    ]
    assert "ind(" not in str(explanation)
    assert r"\mathbf{1}" not in explanation.latex()


def test_a_guard_with_no_proof_is_named_by_its_draw():
    number = 1 + [each.of_draw for each in FLIPS.given].index("y_bar")
    stuck = Finding("tested", stuck_on=Label(Part.GIVEN, number, definedness=True))
    note = "no proof was found that the chances of y_bar are a distribution"
    assert as_result(FLIPS, stuck).notes == (note,)


def test_weaken_drops_and_shows_no_guard(engine):
    weakening = engine.weaken(FLIPS)
    assert [(need.name, need.needed_for) for need in weakening.hypotheses] == [
        (GIVEN[0], "definedness"),
        (GIVEN[1], "conclusion"),
    ]
    assert "only those chances need it" in str(weakening)
    assert "ind(" not in str(weakening) + str(weakening.to_dict())


def test_a_claim_about_samples_can_be_checked_just_where_it_is_defined(engine):
    claim = Claim(show="E(f(S[0])/f(S[0]) for S in samples(1)) < 1").where_defined()
    assert engine.check(claim).verdict == "refuted"


def reread(toml, folder):
    (folder / "again.toml").write_text(toml, encoding="utf-8")
    return load(folder / "again.toml")[0]


@pytest.mark.parametrize("claim", [FLIPS, LEARNING])
def test_toml_reads_back_as_the_same_claim(claim, tmp_path):
    again = reread(as_toml(claim), tmp_path)
    assert again.conjecture == claim.conjecture
    assert again.draw == claim.draw


def test_the_claim_of_an_answer_keeps_its_draws_and_has_its_guards_last(engine, tmp_path):
    asked = Claim(draw=NOISY, given=[GIVEN[0], "0 <= rho <= 1"], show="P(y(x) != y_bar(x)) <= 1/2")
    answer = engine.when(asked, "rho")
    assert answer.theorem.own_given == answer.theorem.given[:3]
    assert reread(answer.toml(), tmp_path).conjecture == answer.theorem.conjecture


def test_a_bound_shows_the_outcomes_at_its_worst_case(engine):
    worst = engine.bound(Bound(draw=NOISY, given="0 <= eta(x) <= 3/4", maximize="E(y(x))"))
    assert "E(y(x)) = 1/4 * (-1) + 3/4 * 1 = 1/2, from:" in str(worst)


@pytest.mark.parametrize(
    ("written", "latex"),
    [
        ("1 if chance(p) else -1", r"1 \text{ with probability } p, \text{ else } {-}1"),
        (
            "choice(p[k] for k in range(K))",
            r"k \text{ with probability } {p}_{k}, \text{ for } k < K",
        ),
        (
            "P(g(S) > g(V) for S in samples(n) for V in samples(m))",
            r"\mathbb{P}_{S \sim \mathcal{D}^{n},\,V \sim \mathcal{D}^{m}}"
            r"\lbrack g(S) > g(V)\rbrack",
        ),
        (
            "Var(g(S) for S in samples(2))",
            r"\operatorname{Var}_{S \sim \mathcal{D}^{2}}\lbrack g(S)\rbrack",
        ),
        ("all(g(S) > 0 for S in samples(n))", r"\forall S \in \mathcal{X}^{n}\colon g(S) > 0"),
        ("mean(f(x) for x in S)", r"\frac{1}{\lvert S\rvert} \sum_{x \in S}\, f(x)"),
        ("mean(p[k] for k in range(K))**2", r"\Bigl(\frac{1}{K} \sum_{k < K}\, {p}_{k}\Bigr)^{2}"),
        (
            "mean(f(x) for x in S if g(x) > 0)",
            r"\operatorname*{mean}_{x \in S,\,g(x) > 0}\, f(x)",
        ),
        (
            "prod(1 - f(S[i]) for i in range(n) if i < j)",
            r"\prod_{i < n,\,i < j}\, (1 - f({S}_{i}))",
        ),
    ],
)
def test_latex(written, latex):
    assert formula(parse(written, "show")) == latex


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles(engine, tmp_path):
    results = (Result(LEARNING, "unknown"), engine.check(Claim(draw=NOISY, show="E(y_bar(x)) < 0")))
    bodies = [Explanation(each).latex(standalone=False) for each in results]
    theorems = [as_theorem(each, [Line(["by algebra"])]) for each in (FLIPS, LEARNING)]
    compile_cleanly(document("".join(bodies + theorems)), tmp_path)


def test_recheck_says_each_draw_once_and_calls_no_guard_a_hypothesis():
    coin = "draw(y_1, S[k], chance(eta(x) for x in instances))"
    claim = {
        "given": ["1/ind(0 <= eta(x) <= 1) > 0"],
        "steps": [],
        "show": f"E(sum({coin} for k in range(n)) for S in samples(n)) <= n",
    }
    assert [line.strip() for line in as_text(claim_lines(claim)).splitlines()] == [
        "draw   y_1(x) is 1 with chance eta(x), and otherwise 0",
        "needs  0 <= eta(x) <= 1   (not a hypothesis: the claim is ill-defined where this fails)",
        "show   E(sum(y_1(S[k]) for k in range(n)) for S in samples(n)) <= n",
    ]
    claim["steps"] = ["y_1(x) == 0"]  # A function of the same name.
    assert coin in as_text(claim_lines(claim))


@pytest.mark.parametrize(
    "claims",
    [
        'draw."y(x)" = "1 if chance(1/2) else -1"\nshow = "E(y(x)) <= tanh(t)"\n',
        'show = "E(f(S[0]) for S in samples(2)) <= tanh(t)"\n',
    ],
)
def test_upgrade_leaves_a_file_with_draws_or_samples_alone(run, claims, tmp_path):
    assert run("upgrade", "mine.toml", claims=claims)[:2] == (0, "mine.toml: no change\n")
    assert (tmp_path / "mine.toml").read_text() == claims


def test_upgrade_guesses_no_reading_for_a_claim_with_draws(run):
    claims = 'draw."c(x)" = "ind(chance(1/2))"\nshow = "E(y*c(x)) <= 1"\n'
    status, _, error = run("upgrade", "mine.toml", claims=claims)
    assert status == 2
    assert "y reads as the label of each instance" in error


def test_a_contradiction_names_only_hypotheses_that_were_written():
    everything = Finding("vacuous", contradictory=tuple(range(len(FLIPS.given))))
    assert len(FLIPS.given) > len(GIVEN)
    assert as_result(FLIPS, everything).hypotheses == tuple(e.name for e in FLIPS.own_given)
