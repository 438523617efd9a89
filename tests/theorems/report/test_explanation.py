from html.parser import HTMLParser

import pytest

from theorems import Claim, Result, catalogue, explain
from theorems.kernel.logic import negation
from theorems.kernel.proof import SHOW, Axiom, Block, Have, Label, Part, Proof, SolverSaidSo, Use
from theorems.report.explanation import Explanation


@pytest.fixture(scope="module")
def explanation():
    claim = Claim(
        title="Noise moves the base rate little",
        let={"moved": "E(noisy(eta(x), neg=rho(x), pos=rho(x)))", "unused": "7"},
        given=["0 <= eta(x) <= 1", "0 <= rho(x) <= r", "q > 0"],
        show="moved <= E(eta(x)) + r",
    )
    return explain(claim)


def test_the_statement_stands_as_written_with_the_definitions_it_uses(explanation):
    lines = [line.strip() for line in str(explanation).splitlines()]
    assert lines[lines.index("Given") + 1] == "(a)  0 <= eta(x) <= 1"
    assert lines[lines.index("Where") + 1 : lines.index("Proof")] == [
        "moved := E(noisy(eta(x), neg=rho(x), pos=rho(x)))",
        "noisy(e, neg=neg, pos=pos) := (1 - pos)*e + neg*(1 - e)",
        *("Assumed to exist", "moved", "E(eta(x))"),
    ]


def test_a_lifting_names_only_the_hypotheses_that_it_uses(explanation):
    proof = str(explanation).partition("Proof")[2]
    assert [line.strip() for line in proof.splitlines()[2:4]] == [
        "for every x,  noisy(eta(x), neg=rho(x), pos=rho(x)) <= r + eta(x)   by (a), (b)",
        "averaging gives  moved <= r + E(eta(x)), and the statement follows by algebra",
    ]


def test_the_three_renderings_hold_the_same_content(explanation):
    for rendered in (str(explanation), explanation.latex(), explanation._repr_html_()):
        assert "Noise moves the base rate little" in rendered
        assert "averaging gives" in rendered
    assert explanation.latex().startswith(r"\documentclass")
    assert explanation.latex(standalone=False) in explanation.latex()
    assert "document" not in explanation.latex(standalone=False)


def test_steps_cases_axioms_and_definedness_are_each_given_their_rule():
    claim = Claim(given={"big": "a > 1"}, steps={"sign": "a > 0"}, show="log(a) > 0")
    given, step = Label(Part.GIVEN, 1), Label(Part.STEP, 1)

    def block(*moves):
        return Block(moves, SolverSaidSo(()))

    case = Have("case", negation(claim.given[0].term), block(Axiom("axiom", "log increasing", ())))
    blocks = {
        step: block(Use("h", given, {})),
        SHOW.of_definedness: block(Use("h", step, {})),
        SHOW: block(Use("h", SHOW.of_definedness, {}), case),
    }
    proof = str(Explanation(Result(claim, "proved", proof=Proof(blocks)))).partition("Proof")[2]
    assert [line.strip() for line in proof.splitlines()[1:-1]] == [
        "(sign)  a > 0",
        "by (big)",
        "(show)  log(a) > 0",
        "[1]  a <= 1",
        "by log being increasing",
        "so it holds by [1]",
        "every term is defined, by (sign)",
    ]


def test_a_refuted_claim_is_explained_by_its_witness():
    shown = str(explain(Claim(given="0 <= a <= 1", show="a < 1")))
    assert "Proof" not in shown
    assert shown.endswith("a = 1   is not <   1")


def test_markup_stays_text_in_html():
    markup = '<script>alert("$1$")</script> &amp; <b>'
    claim = Claim(name=markup, title=markup, given={markup: "a < b"}, show="b > a")
    result = Result(claim, "vacuous", hypotheses=(markup,), notes=(markup,))
    for value in (claim, result, Explanation(result)):
        tags, texts, parser = set(), [], HTMLParser()
        parser.handle_starttag = lambda tag, _, tags=tags: tags.add(tag)
        parser.handle_data = texts.append
        parser.feed(value._repr_html_())
        assert tags == {"div", "strong", "code"}
        assert "".join(texts).count(markup) >= 3


def proof_lines(**parts):
    lines = str(explain(Claim(**parts))).partition("Proof\n")[2].splitlines()
    return [line.strip() for line in lines[1:-1]]


def test_an_identity_is_one_calculation_and_its_side_condition_one_line():
    assert proof_lines(given="g(x) > 0", show="E((f(x) + g(x))/g(x)) == E(f(x)/g(x) + 1)") == [
        "for every x,  (f(x) + g(x))/g(x) == f(x)/g(x) + 1   by algebra",
        "averaging gives the statement",
        "every term is defined, by (a)",
    ]


def test_a_let_keeps_its_name_at_other_instances():
    let = {"cost(y)": "f(y)**3 + g(y)"}
    lines = proof_lines(let=let, instances=["z"], show="E(cost(z))**2 <= E(cost(z)**2)")
    assert "cost(z)*cost(x)" in lines[0]
    assert "g(" not in " ".join(lines)


def test_what_leans_on_the_supposition_is_never_stated_as_a_fact():
    lines = proof_lines(given="f(x) >= 0", show="implies(E(f(x)) == 0, E(f(x)**2) == 0)")
    supposed = [line for line in lines if "suppose not" in line or "is ruled out" in line]
    assert supposed
    assert not any(line.endswith("]  E(f(x)**2) <= 0") for line in lines)


def test_a_calculation_is_escaped_in_html():
    claim = Claim(given={"<b>": "a > 1"}, show="a > 0", proof="a > 1 by <b>\n> 0")
    html = explain(claim)._repr_html_()
    assert "<table>" in html
    assert "<b>" not in html
    assert "by (&lt;b&gt;)" in html


def test_a_quantifier_over_classes_is_not_shown_in_the_kernels_encoding():
    claim = Claim(
        given=["simplex(p)", "stochastic(T)"],
        let={"q[k]": "sum(p[j]*T[j, k] for j in range(K))"},
        show="simplex(q)",
    )
    derivation = str(explain(claim))
    assert "[1]  all(sum(p[j]*T[j, k] for j in range(K)) >= 0 for k in range(K))" in derivation
    assert "choose k1 so that this fails" in derivation
    assert "ind(" not in derivation


def test_a_lemmas_conclusion_is_stated_for_every_instance():
    derivation = str(explain(catalogue["section-4-3"]))
    assert "[1]  for every x2, x3,  implies(z(x2) == z(x3), eta_bar(x2) ==" in derivation
    assert "in instances" not in derivation
