"""With a side condition switched off, the kernel accepts a false claim. Coq does not.

Each forged proof has an honest twin, which both accept.
"""

from fractions import Fraction
from functools import partial
from importlib import import_module

import pytest

from tests.theorems.coq import sampled
from tests.theorems.coq.by_hand import Y, Z, by_logic, claim, given, shown, term
from tests.theorems.coq.running import complaint, needs_coq
from tests.theorems.kernel.writing_5 import TIES
from tests.theorems.soundness.in_process import in_process
from theorems import Claim
from theorems.certificates.rechecking import opened
from theorems.coq.files import coq_file
from theorems.kernel.assumptions import Assumptions
from theorems.kernel.binding import closed, instance
from theorems.kernel.certificate import Counterexample
from theorems.kernel.check import check, goals
from theorems.kernel.draws import draws_at, draws_in, is_lawful
from theorems.kernel.evaluate import World
from theorems.kernel.existence import assumed_by
from theorems.kernel.proof import (
    SHOW,
    Axiom,
    Choose,
    Citation,
    Conjecture,
    Generalise,
    Instantiate,
    Label,
    Lemma,
    Lift,
    Part,
    Proof,
    Use,
)
from theorems.kernel.rejection import Rejected, require
from theorems.kernel.substitution import Replacement

pytestmark = needs_coq
SEES_MORE = "a term sees more of its sample"


def choosing(is_honest):
    """Two instances that exist are taken for one."""
    first, second = "any(f(x) > 0 for x in instances)", "any(g(x) > 0 for x in instances)"
    other, outer_g, inner_g = ("z", "x2", "x2") if is_honest else ("y", "x", "y")
    both = f"any(any(f(x) > 0 and g({outer_g}) > 0 for x2 in instances) for x in instances)"
    inner = f"any(f(y) > 0 and g({inner_g}) > 0 for x2 in instances)"
    moves = [
        given(1),
        given(2),
        Choose("f", term(first), Y),
        Choose("g", term(second), instance(other)),
    ]
    moves += [
        Instantiate("inner", term(inner), instance(other)),
        Instantiate("outer", term(both), Y),
    ]
    return claim(both, first, second), shown(*moves)


def generalising(is_honest):
    """What holds at one instance is taken to hold at all."""
    some = "any(f(x) > 0 for x in instances)"
    moves = [] if is_honest else [given(1), Choose("f", term(some), Y)]
    reason = by_logic(given(1, x="y"), also=["general 1"])
    if not is_honest:
        reason = by_logic(also=["general 1", "given 1", "f"])
    moves += [Generalise(1, term("f(y) > 0"), reason), Use("h", Label(Part.GENERAL, 1), {"y": "x"})]
    return claim("f(x) > 0", "f(x) > 0" if is_honest else some), shown(*moves)


def lifting_a_product(is_honest):
    """Two averages are multiplied at one instance."""
    other = Z if is_honest else Y
    premise = "f(x)*g(x2) > 0" if is_honest else "f(x)*g(x) > 0"
    reason = by_logic(given(1, x="y", x2=other.name), also=["h"])
    move = Lift("h", (term("E(f(x))*E(g(x))"),), ">", ((Y,), (other,)), reason)
    return claim("E(f(x))*E(g(x)) > 0", premise), shown(move)


def lifting_a_sum(is_honest):
    """A constant beside a sum is counted once, where it should be for each class."""
    k, bound = term("k"), "sum(1 for k in range(K))" if is_honest else "1"
    total = term(f"sum(p[k] for k in range(K)) - {bound}")
    move = Lift("h", (total,), "<=", ((k,),) * (1 + is_honest), by_logic(given(1), also=["h"]))
    return claim(f"sum(p[k] for k in range(K)) <= {bound}", "p[k] <= 1"), shown(move)


def rearranging(is_honest):
    sides = "E(f(x))*E(g(x))", "E(f(x)*g(x2))" if is_honest else "E(f(x)*g(x))"
    return claim(" == ".join(sides)), shown(Axiom("h", "rearrange", tuple(map(term, sides))))


def replacing_equals(is_honest):
    sides = "phi(a)", "phi(b)" if is_honest else "phi(b + 1)"
    move = Axiom("h", "congruence", tuple(map(term, (*sides, "a", "b"))))
    return claim(" == ".join(sides), "a == b"), shown(given(1), move)


def citing_with_a_count(is_honest):
    """The lemma takes K for a count, and a constant is put in its place."""
    lemma = claim("K >= 1", steps=["exp(p[k]) > 0"])
    step = {Label(Part.STEP, 1): by_logic()}
    proof = Proof({**step, SHOW: by_logic(Axiom("h", "count", (term("K"),)))})
    size = "2" if is_honest else "0"
    citation = Citation("n", lemma, (Replacement(term("K"), term(size)),))
    blocks = shown(Use("h", Label(Part.LEMMA, 1), {})).blocks
    return claim(f"{size} >= 1"), Proof(blocks, lemmas={1: Lemma(citation, proof)})


def following(show, *moves, hypotheses=(), lemmas=()):
    """About samples or draws. The moves see each hypothesis, and that the averages exist."""
    statements = [*map(sampled.term, hypotheses), sampled.term(show)]
    lawful = list(map(is_lawful, draws_in(statements)))
    conjecture = Conjecture((*lawful, *map(closed, lawful), *statements[:-1]), (), statements[-1])
    sources = [*Assumptions(conjecture).statements, *conjecture.statements][:-1]
    block = by_logic(*(Use(str(each), each, {}) for each in sources))
    blocks = dict.fromkeys(goals(conjecture), block) | {SHOW: by_logic(*block.moves, *moves)}
    return conjecture, Proof(blocks, lemmas=dict(enumerate(lemmas, 1)))


def members_at_one_position(is_honest):
    """One member is taken for two instances."""
    average, joint = "E(f(S[i])*g(S[i2]) @)", "E(f(x)*g(x2))"
    show = f"implies(i {'!=' if is_honest else '=='} i2, {average} == {joint})"
    return following(show, sampled.axiom("members", average), hypotheses=[f"{joint} < a"])


def a_factor_that_sees(shared, is_honest):
    """What the factors share of their sample is taken for a constant."""
    other, loop = "S1_2", "for i in range(2)"  # The kernel opens the average at that name.
    inside = shared.replace("W", other) if is_honest else shared
    average = f"E(prod(r[i](W[i])*{inside} {loop}) for W in samples(2))"
    factors = f"prod(E(r[i](x)*{shared.replace('W', other)}) {loop})"
    show = f"{average} == {factors}"
    at_any = (each for each in assumed_by([sampled.term(show)]) if each.op == "all over")
    moves = (Instantiate(each.key, each, sampled.term(other)) for each in at_any)
    return following(show, *moves, sampled.axiom("independent", average))


def summing_out(is_honest):
    """The first coin is summed out while the second, which depends on it, is left in."""
    second = "(a if {0} == 1 else 1/3)"
    at_both = f"({second}*({{1}}*1) + (1 - {second})*({{1}}*0))".format

    def over_the_first(heads, tails):
        return f"(eta(x)*{heads} + (1 - eta(x))*{tails})"

    if is_honest:
        mean = over_the_first(at_both(1, 1), at_both(0, 0))
    else:
        either = [over_the_first(f"(1*{each})", f"(0*{each})") for each in (1, 0)]
        last = f"({second}*{either[0]} + (1 - {second})*{either[1]})".format
        mean = over_the_first(last(1), last(0))
    return following(f"E(Y<x>*F<x>) == E({mean})", sampled.axiom("draws", "E(Y<x>*F<x>)"))


def citing_with_a_draw(is_honest):
    """The lemma's function ignores the coin, and the coin is put in its place."""
    shape = "E({0}*Y<x>) == E(eta(x)*({0}*1) + (1 - eta(x))*({0}*0))".format
    lemma = following(shape("f(x)"), sampled.axiom("draws", "E(f(x)*Y<x>)"))
    body = "g(x)" if is_honest else "Y<x>"
    citation = sampled.cited(lemma, ("f(x)", body))
    return following(shape(body), Use("h", Label(Part.LEMMA, 1), {}), lemmas=[citation])


@pytest.mark.parametrize(
    ("forge", "module", "condition"),
    [
        (choosing, "quantifier_rules", "a variable is not fresh"),
        (generalising, "quantifier_rules", "a variable is not fresh"),
        (lifting_a_product, "lifting", "the factors of a product share a variable"),
        (lifting_a_sum, "lifting", "two terms are not summed over the same classes"),
        (rearranging, "class_rules", "two terms have different normal forms"),
        (replacing_equals, "congruence", "two terms differ in more than the pairs"),
        (citing_with_a_count, "citing", "a lemma's count is not the claim's"),
        (partial(a_factor_that_sees, "g(W[0])"), "sample_rules", SEES_MORE),
        (partial(a_factor_that_sees, "score(W)"), "sample_rules", SEES_MORE),
        (citing_with_a_draw, "citing", "a function of a lemma would depend on its draws"),
    ],
)
def test_coq_rejects_what_a_broken_kernel_accepts(monkeypatch, forge, module, condition):
    honest, forged = forge(True), forge(False)
    check(*honest)
    assert complaint(coq_file("honest", *honest).text) is None
    with pytest.raises(Rejected, match=condition):
        check(*forged)
    monkeypatch.setattr(
        import_module(f"theorems.kernel.{module}"),
        "require",
        lambda holds, message: require(holds or message == condition, message),
    )
    check(*forged)
    assert complaint(coq_file("forged", *forged).text)


@pytest.mark.parametrize(
    ("forge", "names", "broken"),
    [
        (members_at_one_position, ["kernel.sample_rules.combinations"], lambda *_: ()),
        (
            summing_out,
            ["kernel.draws.draws_at", "coq.samples.draws_at"],
            lambda *arguments: draws_at(*arguments)[::-1],
        ),
    ],
)
def test_coq_rejects_what_a_broken_axiom_says(monkeypatch, forge, names, broken):
    honest, forged = forge(True), forge(False)
    check(*honest)
    assert complaint(coq_file("honest", *honest).text) is None
    with pytest.raises(Rejected):
        check(*forged)
    for name in names:
        monkeypatch.setattr(f"theorems.{name}", broken)
    check(*forged)
    assert complaint(coq_file("forged", *forged).text)


def test_coq_rejects_a_lemma_whose_average_may_not_exist(monkeypatch):
    """Markov's inequality would rule out heavy tails."""
    show = "any(all(t*P(f(x) >= t) <= c for t in reals) for c in reals)"
    markov = Claim(given="f(x) >= 0", show="all(t*P(f(x) >= t) <= E(f(x)) for t in reals)")
    proofs = [in_process(markov, 10).proof]

    def exported(*more):
        citing = Claim(given=["f(x) >= 0", *more], show=show, uses=markov)
        certificate = in_process(citing, 5, certify=True, lemmas=proofs).certificate
        reader = opened(certificate)
        return coq_file("tails", reader.conjecture, reader.evidence).text

    assert complaint(exported("E(f(x)) >= 0")) is None
    monkeypatch.setattr(Assumptions, "lacking_for", lambda *_: [])
    assert complaint(exported())


def test_coq_rejects_a_lifting_whose_average_may_not_exist(monkeypatch):
    """An average that does not exist counts as 0, so a positive one would have to."""
    reason = by_logic(also=["h"])
    move = Lift("h", (term("E(exp(f(x)))"),), ">", ((Y,),), reason)

    def proof(*more):
        step = Label(Part.STEP, 1)
        conjecture = claim("exp(a) > 0", TIES, *more, steps=["E(exp(f(x))) > 0"])
        blocks = {step: by_logic(move), SHOW: by_logic()}
        return conjecture, check(conjecture, Proof(blocks)).proof

    assert complaint(coq_file("honest", *proof("E(exp(f(x))) < 2")).text) is None
    with pytest.raises(Rejected, match="not known to exist"):
        proof()
    monkeypatch.setattr(Assumptions, "lacking", lambda *_: [])
    assert complaint(coq_file("forged", *proof()).text)


@pytest.mark.parametrize(("a", "is_one"), [(-1, True), (1, False), (0, False)])
def test_coq_rejects_a_witness_that_is_none(a, is_one):
    """At 0 the conclusion is false in Coq, but only as a quotient by zero is 0 there."""
    witness = Counterexample(World({"a": Fraction(a)}, [Fraction(1)], [{}]), {}, ill_defined=False)
    assert (complaint(coq_file("n", claim("1/a > 0"), witness).text) is None) == is_one
