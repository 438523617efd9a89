import re
import shutil
import subprocess

import pytest

from theorems import Claim, Engine, Result, catalogue
from theorems.language.parser import parse
from theorems.language.printer import as_written
from theorems.report.explanation import Explanation
from theorems.report.latex import display, formula, formula_lines, visible_width
from theorems.report.latex_document import document
from theorems.report.latex_names import name_latex

MARKUP = r"[red]<b>$x$ & 100% #1 ^_~ {\input{missing} ../ Natarájan η 漢 " + "\x1b\u202e\n\n"


@pytest.mark.parametrize(
    ("name", "latex"),
    [
        ("x", "x"),
        ("x2", "x_{2}"),
        ("Gamma", r"\Gamma"),
        ("rho_max", r"\rho_{\mathrm{max}}"),
        ("eta_bar'", r"\bar{\eta}'"),
        ("rho_neg_hat", r"\hat{\rho}_{\mathrm{neg}}"),
        ("s_tilde_0", r"\tilde{s}_{0}"),
        ("noisy_regret", r"\mathrm{noisy\_regret}"),
        ("reg_rank_bar", r"\overline{\mathrm{reg\_rank}}"),
        ("a_", r"\mathrm{a\_}"),
    ],
)
def test_names(name, latex):
    assert name_latex(name) == latex


@pytest.mark.parametrize(
    ("written", "latex"),
    [
        ("0 <= a < 1/2", r"0 \le a < \tfrac{1}{2}"),
        ("a - (b - c)", "a - (b - c)"),
        ("a - -b", "a - (-b)"),
        ("(-a)**2 + -a**2", "(-a)^{2} + (-{a}^{2})"),
        ("(a**b)**c", "({a}^{b})^{c}"),
        ("(a/b)**2", r"\Bigl(\frac{a}{b}\Bigr)^{2}"),
        ("c*(1 - a/b)", r"c \cdot \Bigl(1 - \frac{a}{b}\Bigr)"),
        ("exp(-2*a*b) - -2*a*b", r"\exp(-2\,a\,b) - (-2\,a\,b)"),
        ("2*a*3", r"2\,a \cdot 3"),
        ("a*(b + c)", r"a \cdot (b + c)"),
        ("(a + b)*c", r"(a + b)\,c"),
        ("E(abs(f(x)))", r"\mathbb{E}\lbrack \lvert f(x)\rvert \rbrack"),
        ("f(e, neg=a)", r"f(e, \mathrm{neg}{=}a)"),
        ("implies(implies(p, q), r)", r"(p \implies q) \implies r"),
        ("p and (q or r)", r"p \text{ and } (q \text{ or } r)"),
        ("not a < b", r"\lnot (a < b)"),
        ("1 + (a if p else b)", r"1 + (a \text{ if } p \text{ else } b)"),
    ],
)
def test_formulas_keep_the_brackets_that_matter(written, latex):
    assert formula(parse(written, "show")) == latex


def test_a_term_reads_the_same_written_and_expanded():
    show = Claim(show="implies(E(abs(f(x))) > 0, sqrt(a) <= max(ind(a > 0), exp(-a)))").show
    assert formula(show.written) == formula(as_written(show.term))


def test_a_long_formula_breaks_outside_brackets_and_loses_nothing():
    side = " + ".join(f"(a_{i} + b_{i})*(c - d)" for i in range(6))
    term = parse(f"({side})/(1 - r) <= sqrt({side})", "show")
    lines = formula_lines(term, 50)
    assert all(visible_width(line) <= 50 for line in lines)
    assert "".join(lines).replace(" ", "") == formula(term).replace(" ", "")
    assert all(line.count("{") == line.count("}") for line in lines)
    assert all(line.startswith("+ (a_") for line in formula_lines(parse(side, "show"), 50)[1:])
    assert display(term).startswith(r"\begin{aligned}")
    assert display(parse("a", "show")) == "a"


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_catalogue_and_hostile_names_compile_and_fit_the_page(tmp_path):
    hostile = Claim(
        name=MARKUP,
        title=MARKUP,
        given={MARKUP: "ж_1' > 0", "[b]": "a__b''**2 > é"},
        show="(a_b_c'**2)**x2' >= 1",
    )
    claims = [hostile, *catalogue.values()]
    bodies = (Explanation(Result(claim, "unknown")).latex(standalone=False) for claim in claims)
    compile_cleanly(document("".join(bodies)), tmp_path)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_a_proof_can_be_pasted_into_a_paper_with_or_without_its_own_environments(tmp_path):
    name = MARKUP.replace("#", "").replace("\n", "") + "}"  # An open bracket joins two lines.
    hostile = Claim(
        name=MARKUP,
        title=MARKUP,
        given={name: "0 <= a <= 1"},
        show="a*a <= 1",
        proof=f"{re.sub('[<>]', '', name)}:\na*a <= a by {name}\n<= 1",
    )
    with Engine() as engine:
        claims = (hostile, catalogue["theorem-1"], catalogue["loss-correction"])
        bodies = [engine.explain(claim).latex(standalone=False) for claim in claims]
    for body in bodies:
        assert all(rf"\begin{{{each}}}" in body for each in ("theorem", "proof", "align*"))
    whole = document("".join(bodies))
    for packages in ("amssymb}", "amssymb,amsthm}", r"amssymb,amsthm}\newtheorem{theorem}{Satz}"):
        compile_cleanly(whole.replace("amssymb,amsthm}", packages), tmp_path)


def compile_cleanly(source, folder):
    (folder / "all.tex").write_text(source, encoding="ascii")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-draftmode", "all.tex"]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert run.returncode == 0, run.stdout[-1500:]
    assert not re.findall(r"Overfull \\hbox \(\d\d.*", run.stdout)
