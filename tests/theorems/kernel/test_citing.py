"""Each side condition on a lemma, with a forged certificate that breaks it."""

import pytest

from tests.theorems.kernel.writing import assert_rejected
from tests.theorems.kernel.writing_4 import by_logic, certificate, claim, use
from theorems import recheck
from theorems.kernel import formulas
from theorems.kernel.check import Checker, check
from theorems.kernel.citing import cited
from theorems.kernel.proof import SHOW, Block, BySigns, Citation, Conjecture, Proof
from theorems.kernel.rejection import Rejected
from theorems.kernel.substitution import Replacement
from theorems.kernel.terms import Variable

CLASSES = {"k": "K", "j": "K", "n": "d", "m": "d", "h": "K"}
POSITIVE = claim("p*p > 0", use("given 1"), given=["p > 0"])
AT_LEAST_ONE = claim(
    "K >= 1", {"name": "h", "axiom": "count", "of": ["K"]}, given=["q[k] > 0"], classes=CLASSES
)


def citing(lemma, replacements, show, *moves, given=(), position=0):
    tables = {"classes": CLASSES, "functions": ["phi"]}
    listed = [{"replace": head, "by": body, **tables} for head, body in replacements]
    uses = [{"number": 1, "lemma": position, "with": listed}]
    return certificate(
        show, use("lemma 1"), *moves, given=given, classes=CLASSES, lemmas=[lemma], uses=uses
    )


def is_accepted(content):
    return recheck(content).verdict == "proved"


def tautology(statement):
    """A lemma that mentions the statement, and is proved by logic."""
    return claim("exp(p) > 0", given=[statement], classes=CLASSES)


def test_a_lemma_gives_its_conclusion_only_under_its_hypotheses():
    assert is_accepted(
        citing(POSITIVE, [("p", "f(x) - 1")], "implies(f(x) - 1 > 0, (f(x) - 1)*(f(x) - 1) > 0)")
    )
    assert_rejected(citing(POSITIVE, [("p", "b")], "b*b > 0"), "no contradiction")


def test_a_lemma_must_be_proved():
    assert_rejected(citing(claim("p > 0"), [], "p > 0"), "in 'lemma 1'.*no contradiction")
    assert_rejected(citing(claim("p > 0") | {"proof": []}, [], "p > 0"), "nothing shows 'show'")
    witness = {"constants": {"p": "0"}, "atoms": [{"weight": "1", "values": {}}]}
    refuted = claim("p > 0") | {"verdict": "refuted", "witness": witness}
    assert_rejected(citing(refuted, [], "p > 0"), "not proved")


def test_a_vacuous_lemma_is_not_one():
    """That verdict passes over the points at which a hypothesis has no value."""
    proof = [{"goal": "contradiction", **by_logic(use("given 1"))}]
    vacuous = claim("p > 0", given=["exp(p) < 0"]) | {"verdict": "vacuous", "proof": proof}
    assert_rejected(citing(vacuous, [], "exp(a) > 0"), "not proved")


@pytest.mark.parametrize("position", [0, -1, 1])
def test_a_lemma_cannot_rest_on_itself(position):
    circular = claim("p > 0", use("lemma 1"), uses=[{"number": 1, "lemma": position, "with": []}])
    assert_rejected(citing(circular, [], "p > 0"), "before it is proved")


def test_a_theorem_is_cited_only_for_its_own_conjecture():
    true, false = (Conjecture((), (), formulas.read(text)) for text in ("exp(p) > 0", "p > 0"))
    theorem = check(true, Proof({SHOW: Block((), BySigns(("goal",)))}))
    checker = Checker(false)
    with pytest.raises(Rejected, match="not proved"):
        checker.cite(1, Citation("n", false), theorem)
    checker.cite(1, Citation("n", true), theorem)
    with pytest.raises(Rejected, match="one number"):
        checker.cite(1, Citation("n", true), theorem)


def test_a_hypothesis_of_the_lemma_is_needed_at_all_instances():
    lemma = claim("f(z) > 0", use("given 1", x="z"), given=["f(x) > 0"])
    closed = "implies(all(f(x) > 0 for x in instances), all(f(x) > 0 for x in instances))"
    assert is_accepted(citing(lemma, [], closed))
    assert_rejected(citing(lemma, [], "implies(f(x) > 0, f(z) > 0)"), "no contradiction")


def statement_of(show, *replacements, given=()):
    def read(text):
        return formulas.read(
            text, None, {name: Variable(n) for name, n in CLASSES.items()}, {"phi": ()}
        )

    lemma = Conjecture(tuple(map(read, given)), (), read(show))
    pairs = tuple(Replacement(read(head), read(body)) for head, body in replacements)
    return cited(Citation("n", lemma, pairs)), read


@pytest.mark.parametrize(
    ("show", "replacements", "expected"),
    [
        ("a < b", [("a", "b"), ("b", "a")], "b < a"),
        ("f(x) > p", [("p", "f(x)")], "all(f(z) > f(x) for z in instances)"),
        ("q[k] > p", [("p", "q[k]")], "all(q[j] > q[k] for j in range(K))"),
        ("all(t*t >= p for t in reals)", [("p", "t")], "all(u*u >= t for u in reals)"),
        (
            "all(phi(t) > 0 for t in reals)",
            [("phi(u)", "ind(any(t > u for t in reals))")],
            "all(ind(any(v > t for v in reals)) > 0 for t in reals)",
        ),
        ("E(f(x)) > 0", [("f(z)", "g(z) - E(g(x))")], "E(g(x) - E(g(z))) > 0"),
        ("a**p > 0", [("p", "2")], "a**(2 + 0) > 0"),
        ("sum(a**K for k in range(K)) > K", [("K", "2")], "sum(a**(2 + 0) for k in range(2)) > 2"),
        (
            "sum(q[k] for k in range(K)) > d",
            [("K", "d"), ("d", "K"), ("q[n]", "r[n]*K")],
            "sum(r[n]*K for n in range(d)) > K",
        ),
        ("phi(p) > 0", [("phi(t)", "log(t)")], "log(p) > 0"),
        ("E(f(x)) > p", [("f(z)", "1/g(z)"), ("p", "1/g(z)")], "E(1/g(x)) > 1/g(z)"),
        ("E(p*f(x)) > 0", [("p", "f(x)")], "E(f(x)*f(z) for z in instances) > 0"),
    ],
)
def test_names_are_replaced_at_once_and_nothing_is_captured(show, replacements, expected):
    statement, read = statement_of(show, *replacements)
    assert statement == read(expected)


def test_a_count_stays_whole():
    show = "implies(all(q[n] > 0 for n in range(d)), d >= 1)"
    assert is_accepted(citing(AT_LEAST_ONE, [("K", "d")], show))
    assert is_accepted(citing(AT_LEAST_ONE, [("K", "2")], "exp(a) > 0"))
    for count in ("1/2", "0", "d + 1"):
        assert_rejected(
            citing(AT_LEAST_ONE, [("K", count)], show), "not the claim's|what is not one"
        )
    assert_rejected(citing(AT_LEAST_ONE, [("K", "a")], show), "not the claim's")


def test_a_count_that_only_a_step_has_stays_whole_too():
    """Nothing in what the lemma says would show that its K is a count."""
    step = "sum(1 for k in range(K)) == sum(1 for k in range(K))"
    lemma = claim("K >= 1", {"name": "h", "axiom": "count", "of": ["K"]}, steps=[step])
    lemma["proof"] = [{"goal": "step 1", **by_logic(also=["goal"])}, *lemma["proof"]]
    assert is_accepted(citing(lemma, [], "K >= 1", given=["q[k] > 0"]))
    assert_rejected(citing(lemma, [], "K >= 1"), "not the claim's")


@pytest.mark.parametrize(
    ("statement", "replacements", "message"),
    [
        ("p > 0", [("p", "k")], "another sort"),
        ("p > 0", [("p", "a > 0")], "another sort"),
        ("q[h(x)] > 0", [("h(x)", "f(x)")], "another sort"),
        ("q[h(x)] > 0", [("h(x)", "n")], "another sort"),
        ("q[h(x)] > 0", [("h(x)", "k"), ("K", "d")], "another count"),
        ("q[k] > 0", [("q[n]", "r[n]")], "another count"),
        ("T[j, k] > 0", [("T[k, k]", "1")], "not a name"),
        ("phi(p) > 0", [("phi(0)", "1")], "not a name"),
        ("q[k] > 0", [("k", "j")], "not a name"),
        ("phi(p) > 0", [("phi(K)", "sum(1 for k in range(K))")], "used as a count"),
        ("p > 0", [("p", "a"), ("p", "b")], "replaced twice"),
        ("p > 0", [("p", "sum(1 for k in range(e))")], "not one of the claim's"),
    ],
)
def test_a_replacement_keeps_its_sort(statement, replacements, message):
    given = ["q[k] > 0", "r[n] > 0"]
    assert is_accepted(citing(tautology(statement), [], "exp(a) > 0", given=given))
    assert_rejected(citing(tautology(statement), replacements, "exp(a) > 0", given=given), message)


PARETO = "all(implies(t >= 1, E(ind(f(x) >= t)) >= t) for t in reals)"
MOMENTS = "all(implies(t > 0, E(exp(t*f(x))) <= 2) for t in reals)"
GUARDED_ELSEWHERE = "all(implies(f(z) > 0, E(exp(t*f(x))) <= 2) for t in reals)"


@pytest.mark.parametrize(
    ("statement", "given", "exists"),
    [
        ("E(f(x)**2) > 0", ["a > 0"], True),
        ("E(f(x)**2) > 0", [PARETO], False),
        ("E(f(x)**2) > 0", ["E(ind(f(x) == f(z))) > 0"], False),
        ("E(f(x)**2) > 0", [PARETO, "E(f(x)**2) < 5"], True),
        ("E(p*ind(f(x) > 0)) > 0", [PARETO], True),
        (PARETO, [MOMENTS], True),
        (MOMENTS, [MOMENTS], True),
        (MOMENTS, [PARETO], False),
        (MOMENTS.replace("t > 0", "t > -1"), [MOMENTS], False),
        (GUARDED_ELSEWHERE.replace("> 0", "> -1"), [GUARDED_ELSEWHERE], False),
    ],
)
def test_the_averages_of_a_lemma_must_exist(statement, given, exists):
    content = citing(tautology(statement), [], "exp(a) > 0", given=given)
    if exists:
        assert is_accepted(content)
    else:
        assert_rejected(content, "not known to exist")


def test_so_must_those_that_a_replacement_makes():
    content = citing(
        tautology("E(f(x)) > 0"), [("f(x)", "f(x)**2")], "E(f(x))*0 == 0", given=[PARETO]
    )
    assert_rejected(content, "not known to exist")
