"""Each side condition of the rules for samples and draws, with a certificate that breaks it."""

import json
from fractions import Fraction

import pytest

from tests.theorems.coq.by_hand import Y, by_logic
from tests.theorems.coq.sampled import DRAWS, axiom, cited, claim, idle, lemma_about, term
from tests.theorems.kernel.writing import assert_rejected
from theorems import recheck
from theorems.certificates.writing import Contents, write
from theorems.engine.certify.certificate import _speller
from theorems.kernel.assumptions import Assumptions
from theorems.kernel.check import Checker, any_axiom, goals
from theorems.kernel.evaluate import OnReals, World
from theorems.kernel.proof import SHOW, Conjecture, Instantiate, Lift, Proof, Use
from theorems.kernel.rejection import Rejected
from theorems.kernel.witness import check_witness

SEES_MORE = "sees more of its sample"
OTHER_COIN = "draw(Y, x, chance(1/3 for u in instances))"


def certificate(conjecture, proof):
    spell = _speller(conjecture.terms)
    return json.dumps(write(Contents("it", conjecture, proof), lambda each, _: spell(each)))


def following(show, *moves, given=()):
    """By logic from the moves, the hypotheses, and the averages that the claim assumes."""
    conjecture = claim(show, *given)
    sources = [*Assumptions(conjecture).statements, *conjecture.statements][:-1]
    uses = [Use(str(each), each, {}) for each in sources]
    blocks = dict.fromkeys(goals(conjecture), by_logic(*uses)) | {SHOW: by_logic(*uses, *moves)}
    return certificate(conjecture, Proof(blocks))


def assert_only_the_first_stands(honest, forged, message):
    assert recheck(honest).verdict == "proved"
    assert_rejected(forged, message)


def said_by(name, *arguments):
    return any_axiom(name, [*map(term, arguments)], [])


@pytest.mark.parametrize(
    ("name", "honest", "forged", "message"),
    [
        ("independent", "E(prod(f(S[i]) #) @)", "E(prod(f(S[i])*score(S) #) @)", SEES_MORE),
        ("independent", "E(prod(f(V[i2]) + i #) @)", "E(prod(f(S[i2]) + i #) @)", SEES_MORE),
        ("independent", "E(prod(f(S[i]) #) @)", "E(sum(f(S[i]) #) @)", "not an axiom"),
        (
            "independent",
            "E(prod(f(S[i]) #) @)",
            "E(prod(f(S[i])*p[k] for k in range(K)) @)",
            "position is not one of a sample's",
        ),
        ("members", "E(s(V, S[i]) @)", "E(s(S, S[i]) @)", SEES_MORE),
        ("members", "E(f(S[pick(V[i])]) @)", "E(f(S[pick(S[i])]) @)", SEES_MORE),
        ("members", "E(f(S[i])*sum(f(V[i]) #) @)", "E(f(S[i])*sum(f(S[i]) #) @)", SEES_MORE),
        ("members", "E(f(S[i]) @)", "E(score(S) @)", "no member of its sample"),
        ("sample sum", "E(sum(L[best(V)](S[i]) #) @)", "E(sum(L[best(S)](S[i]) #) @)", SEES_MORE),
        ("sample sum", "E(sum(f(S[i]) #) @)", "E(sum(r[i](S[i]) #) @)", "not one function"),
        (
            "exchange",
            "E(E(ind(s(S, x) > 0) for x in instances) @); 1",
            "E(E(ind(all(phi(t) > s(S, x) for t in reals)) for x in instances) @); 1",
            "holds a quantifier",
        ),
        (
            "exists",
            "exists(E(ind(all(f(S[i]) > 0 #)) @))",
            "exists(E(ind(all(score(V) > score(S) for V in samples(n))) @))",
            "holds a quantifier",
        ),
        (
            "exists",
            "exists(E(score(S) @)); E(score(S) @); E(score(V) @)",
            "exists(E(score(S) @)); E(score(S) @); E(score(S) @)",
            "bound depends on the instance",
        ),
        ("draws", "E(Y<x>)", "E(Y<S[i]> @)", "not an axiom"),
        ("draws", "E(Y<x>)", f"E({OTHER_COIN})", "draw is not one of the claim's"),
        (
            "product",
            "prod(f(S[i]) #); sum(g(S[i]) #)",
            "prod(f(S[i]) #); sum(p[k] for k in range(K))",
            "another count",
        ),
        (
            "rearrange",
            "E(f(S[i])*g(S[i]) @); E(f(S[i])*g(S[i]) @)",
            "E(f(S[i])*g(S[i]) @); E(f(S[i]) @)*E(g(S[i]) @)",
            "different normal forms",
        ),
    ],
)
def test_an_axiom_is_refused_for_other_arguments(name, honest, forged, message):
    both = (idle(axiom(name, *each.split("; ")), more=[DRAWS]) for each in (honest, forged))
    assert_only_the_first_stands(*(certificate(*each) for each in both), message)


@pytest.mark.parametrize(
    ("name", "arguments", "statement"),
    [
        (
            "independent",
            ["E(prod(r[i](S[i]) #) @)"],
            "implies(all(exists(E(r[i](x))) #), exists({0}) and {0} == prod(E(r[i](x)) #))",
        ),
        (
            "sample sum",
            ["E(sum(f(S[i]) #) @)"],
            "implies(exists({0}) or exists(E(f(x))), "
            "exists(E(f(x))) and (exists({0}) and {0} == n*E(f(x))))",
        ),
        (
            "exchange",
            ["E(E(s(S, x) for x in instances) @)", "a"],
            "implies(all(all(-a <= s(S, x) <= a for x in instances) @), "
            "exists(E(E(s(S, x) @) for x in instances)) "
            "and (exists({0}) and {0} == E(E(s(S, x) @) for x in instances)))",
        ),
        (
            "draws",
            ["E(phi(Y<x>))"],
            "implies(all(0 <= eta(x) <= 1 for x in instances) and exists({0}), "
            "exists(E(eta(x)*phi(1) + (1 - eta(x))*phi(0))) "
            "and {0} == E(eta(x)*phi(1) + (1 - eta(x))*phi(0)))",
        ),
        (
            "product",
            ["prod(r[i] #)", "sum(u[i] #)"],
            "implies(all(0 <= r[i] <= exp(u[i]) #), 0 <= {0} <= exp({1})) "
            "and implies(all(r[i] >= exp(u[i]) #), {0} >= exp({1})) "
            "and implies(any(r[i] == 0 #), {0} == 0)",
        ),
    ],
)
def test_an_axiom_has_its_premises(name, arguments, statement):
    assert said_by(name, *arguments) == term(statement.format(*arguments))


def test_one_member_is_not_two_instances():
    average, joint = "E(f(S[i])*g(S[i2]) @)", "E(f(x)*g(x2))"
    shows = (f"implies(i {op} i2, {average} == {joint})" for op in ("!=", "=="))
    both = (following(s, axiom("members", average), given=[f"{joint} < a"]) for s in shows)
    assert_only_the_first_stands(*both, "show")


def test_a_product_of_integrable_factors_need_not_be_integrable():
    def premises(word):
        return said_by("exists", f"exists(E({word}(L[k](x) for k in range(K))))").operands[0]

    assert premises("sum").operands == (term("all(exists(E(L[k](x))) for k in range(K))"),)
    assert premises("prod").operands == (term("exists(E(prod(L[k](x) for k in range(K))))"),)


def test_chances_must_be_shown_to_be_a_distribution():
    show = "exp(E(Y<S[i]> @)) > 0"
    assert_only_the_first_stands(
        following(show, given=["0 <= eta(x) <= 1"]),
        following(show, given=["0 <= eta(x)"]),
        "show is defined",
    )


@pytest.mark.parametrize(
    ("draws", "message"),
    [
        (f"Y<x> + {OTHER_COIN}", "two laws"),
        ("draw(Y, x, chance(p[k] for u in instances))", "more than its instance"),
        ("draw(Y, x, chance(near(u, y) for u in instances))", "more than its instance"),
        ("draw(Y, x, chance(score(S) for u in instances))", "more than its instance"),
        ("draw(Y, x, chance(E(B<v> for v in instances) for u in instances))", "other instances'"),
    ],
)
def test_the_draws_of_a_claim_say_what_comes_with_one_instance(draws, message):
    with pytest.raises(Rejected, match=message):
        Checker(claim(f"{draws} >= 0"))


def test_a_sample_stands_only_for_one_of_its_size():
    every = term("all(score(S) > 0 @)")
    both = (certificate(*idle(Instantiate("i", every, term(each)))) for each in "VW")
    assert_only_the_first_stands(*both, "another count")


def test_an_average_over_samples_is_not_lifted_at_an_instance():
    def lifted(average):
        move = Lift("h", (term(average),), ">=", ((Y,),), by_logic(also=["h"]))
        return certificate(*idle(move, more=[f"{average} > 0"]))

    assert_only_the_first_stands(lifted("E(f(x)**2)"), lifted("E(score(S)**2 @)"), "each total")


def test_richters_theorem_is_not_used_beside_samples():
    assert Assumptions(claim("E(f(x)) > 0")).finite_is_enough
    assert not Assumptions(claim("E(f(x)) > score(S)")).finite_is_enough
    plain = claim("exp(E(f(x))) > 0")
    moves = [axiom("members", "E(f(W[0]) for W in samples(2))")]
    assert_rejected(certificate(plain, Proof({SHOW: by_logic(*moves)})), "claim has no samples")


PLAIN = lemma_about("f(x)", "for x in instances")
SAMPLING = lemma_about("f(S[i])", "@")
DRAWING = lemma_about("f(S[i])*Y<S[i]>", "@", DRAWS)


@pytest.mark.parametrize(
    ("honest", "forged", "message"),
    [
        (cited(PLAIN, size="n"), cited(PLAIN, size="a"), "count is not the claim's"),
        (cited(PLAIN, size="2"), cited(PLAIN, size="0"), "count"),
        (cited(SAMPLING), cited(SAMPLING, size="n"), "samples of samples"),
        (cited(DRAWING), cited(lemma_about("Y<S[i]>", "@")), "draws are not the claim's"),
        (cited(DRAWING), cited(DRAWING, ("eta(x)", "g(x)")), "draws are not the claim's"),
        (
            cited(DRAWING, ("f(x)", "Y<V[i]>*g(x)")),
            cited(DRAWING, ("f(x)", "Y<x>")),
            "would depend on its draws",
        ),
        (
            cited(SAMPLING, ("f(x)", "Y<x>")),
            cited(SAMPLING, ("f(x)", OTHER_COIN)),
            "draw is not one of the claim's",
        ),
    ],
)
def test_a_lemma_is_cited_only_where_it_applies(honest, forged, message):
    def citing(lemma):
        conjecture, proof = idle(more=[DRAWS], lemmas=[lemma])
        uses = Conjecture(conjecture.given, (), conjecture.show, (lemma.citation,))
        return certificate(uses, proof)

    assert_only_the_first_stands(citing(honest), citing(forged), message)


def test_a_witness_has_chances_that_are_a_distribution():
    conjecture = claim("E(Y<S[i]> @) > 5")
    draws = Checker(conjecture).draws

    def check(eta, draws=draws):
        atoms = [{"eta": Fraction(eta)}]
        world = World({"n": Fraction(1)}, [Fraction(1)], atoms, OnReals({}, {}, {}, draws))
        check_witness(conjecture, world, {"i": 0}, ill_defined=False)

    check(1)
    with pytest.raises(Rejected, match="not a distribution"):
        check(2)
    with pytest.raises(Rejected, match="draws are other ones"):
        check(1, draws=[])
