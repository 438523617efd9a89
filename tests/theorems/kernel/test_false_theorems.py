"""Forged certificates of false claims, each beside an honest one that differs in that alone."""

import json

import pytest

from tests.theorems.kernel.test_citing import citing, is_accepted, tautology
from tests.theorems.kernel.writing import (
    against,
    assert_rejected,
    goal,
    proof,
    split,
    summand,
    witness,
)
from tests.theorems.kernel.writing_4 import by_logic, certificate, claim, use
from theorems import Claim, recheck
from theorems.kernel.exponents import with_fixed_exponents
from theorems.kernel.formulas import read
from theorems.kernel.rejection import Rejected
from theorems.kernel.terms import (
    ZERO,
    Apply,
    Average,
    Binder,
    BoundVariable,
    Number,
    Sort,
    Unknown,
    Variable,
    entry,
)

PARETO = "all(implies(t >= 1, t*E(ind(f(x) >= t*t)) >= 1) for t in reals)"


def test_two_citations_with_other_counts_share_no_name(engine):
    lemma = Claim(functions="phi", show="phi(K) == phi(sum(1 for k in range(K)))")
    uses = [{"claim": lemma, "phi(v)": "2**v", "K": count} for count in "23"]
    show = "2**sum(1 for k in range(2)) == 2**sum(1 for k in range(3))"
    assert engine.check(Claim(show=show, uses=uses)).verdict == "refuted"


@pytest.mark.parametrize(
    ("statement", "head", "body"),
    [
        ("phi(E(f(x))) == 0", "phi(t)", "0"),
        ("all(phi(E(exp(t*f(x)))) == 0 for t in reals)", "phi(t)", "1"),
        ("all(phi(t, E(exp(t*f(x)))) > 0 for t in reals)", "phi(t, u)", "u if t < 0 else 1"),
    ],
)
def test_an_average_must_exist_though_a_replacement_drops_or_guards_it(statement, head, body):
    def given(*more):
        return citing(tautology(statement), [(head, body)], "exp(a) > 0", given=[PARETO, *more])

    guarded = "all((E(exp(t*f(x))) if t < 0 else 1) > 0 for t in reals)"
    assert is_accepted(given("E(f(x)) > 0", "all(E(exp(t*f(x))) > 0 for t in reals)"))
    assert_rejected(given(guarded), "not known to exist")


def test_heavy_tails_are_not_ruled_out_through_a_lemma(engine):
    show = "any(all(t*P(f(x) >= t) <= c for t in reals) for c in reals)"
    markov = Claim(given="f(x) >= 0", show="all(t*P(f(x) >= t) <= E(f(x)) for t in reals)")
    weak = Claim(functions="phi", given=["f(x) >= 0", "phi(E(f(x))) == 0"], show=show, uses=markov)
    assert engine.check(weak).verdict == "proved"
    result = engine.check(
        Claim(given="f(x) >= 0", show=show, uses={"claim": weak, "phi(v)": "0"}), timeout=2
    )
    assert result.verdict in ("tested", "unknown")


def let(name, value, fact="named"):
    return {"name": fact, "let": name, "be": value}


def test_an_entry_of_the_claim_is_no_new_name_once_it_is_written_out():
    def naming(name):
        content = claim(
            "exp(p[0]) > 0", use("given 1", "goal"), let(name, "1"), given=["exp(a) < 0"]
        )
        return json.dumps(content | {"written_out": True, "lemmas": []})

    assert is_accepted(naming("p[1]"))
    assert_rejected(naming("p[0]"), "not fresh")


def test_a_fact_that_loses_its_name_keeps_its_variables_taken():
    def naming(name):
        return certificate("exp(a) > 0", let("t", "1"), let("u", "2"), let(name, "3"))

    assert is_accepted(naming("v"))
    assert_rejected(naming("t"), "not fresh")


@pytest.mark.parametrize("exponent", ["1 + 1", "2*1", "abs(-2)", "max(1, 2)", "2**1", "3 - 1/1"])
def test_a_power_is_not_ill_defined_for_how_its_exponent_is_spelt(exponent):
    assert_rejected(
        witness("ill-defined", f"a**({exponent}) >= 0", {"a": "-1"}), "every term is defined"
    )
    variable = witness("ill-defined", f"a**({exponent} + b) >= 0", {"a": "-1", "b": "0"})
    assert recheck(variable).verdict == "ill-defined"


def test_nor_is_a_hypothesis_contradictory_for_that():
    def vacuous(exponent):
        uses = [use("given 1", "zero"), use("given 2", "power")]
        block = goal("contradiction", split("a == 0", against("power"), against("zero")), *uses)
        return proof("a > 0", block, given=["a == 0", f"a**({exponent}) == 1"], verdict="vacuous")

    assert recheck(vacuous("b - b")).verdict == "vacuous"
    assert_rejected(vacuous("1 - 1"), "does not contradict")


@pytest.mark.parametrize(
    "exponent",
    ["1 + 1", "2**(0 - 2)", "0**2", "4**(1/2)", "1/(1 - 1)", "sign(2)", "min(1, 2)*b", "-(1 + 2)"],
)
def test_the_kernel_fixes_just_the_exponents_that_the_language_does(exponent):
    text = f"a**({exponent}) > 2**(a**({exponent}))"
    assert with_fixed_exponents(read(text)) == Claim(show=text).show.term


def test_a_vacuous_proof_may_not_use_the_averages_of_the_conclusion():
    zero = [summand("0", ("E(f(x))", "y"))]
    lifting = {"name": "h", "lift": [zero], "strict": False, "proof": by_logic(also=["h"])}

    def vacuous(*more):
        content = claim("E(f(x)) > 1", given=["exp(a) < 0", PARETO, *more])
        blocks = [{"goal": "contradiction", **by_logic(lifting, use("given 1"))}]
        return json.dumps(content | {"verdict": "vacuous", "proof": blocks, "lemmas": []})

    assert recheck(vacuous("E(f(x)) > 0")).verdict == "vacuous"
    assert_rejected(vacuous(), "not known to exist")


K = Variable("K")
OF_AN_INSTANCE = Unknown("f", BoundVariable(0, Sort.INSTANCE))
OF_A_CLASS = entry("p", BoundVariable(0, Sort.CLASS, K))


@pytest.mark.parametrize(
    "make",
    [
        lambda: Average(1, BoundVariable(0, Sort.NUMBER)),
        lambda: Average(2, OF_A_CLASS),
        lambda: Binder("sum", Sort.CLASS, K, OF_AN_INSTANCE),
        lambda: Binder("sum", Sort.CLASS, Number(3), OF_A_CLASS),
        lambda: Binder("all", Sort.NUMBER, None, Apply(">", OF_AN_INSTANCE, ZERO)),
        lambda: Binder(
            "sum",
            Sort.CLASS,
            K,
            Binder("sum", Sort.CLASS, K, Unknown("f", BoundVariable(1, Sort.INSTANCE))),
        ),
    ],
)
def test_a_binder_ranges_over_the_sort_of_its_variable(make):
    with pytest.raises(Rejected, match="another sort than its binder"):
        make()
