"""Coq accepts proofs that between them use every rule of the kernel."""

import inspect
import re
from dataclasses import replace
from pathlib import Path
from typing import get_args

import pytest

from tests.theorems.coq.by_hand import Y, Z, by_logic, claim, given, shown, term
from tests.theorems.coq.running import complaint, in_one_file, needs_coq
from tests.theorems.coq.sampled import with_sample_axioms, with_sample_lemmas, with_sample_moves
from tests.theorems.kernel.writing import STORED
from tests.theorems.kernel.writing_5 import TIES
from theorems.certificates.rechecking import opened
from theorems.coq.files import coq_file
from theorems.kernel import rules
from theorems.kernel.analysis_rules import ANALYSIS_AXIOMS
from theorems.kernel.assumptions import Assumptions
from theorems.kernel.binding import instance
from theorems.kernel.certificate import verdict_of
from theorems.kernel.check import check, goals
from theorems.kernel.class_rules import CLASS_AXIOMS
from theorems.kernel.existence import EXISTENCE_AXIOMS
from theorems.kernel.proof import (
    Axiom,
    BySigns,
    Cases,
    Choose,
    Citation,
    Conjecture,
    Instantiate,
    Label,
    Lemma,
    Lift,
    Move,
    Part,
    Proof,
    Split,
    Use,
    WithProof,
)
from theorems.kernel.sample_rules import SAMPLE_AXIOMS
from theorems.kernel.substitution import Replacement, with_counts
from theorems.kernel.terms import Number
from theorems.kernel.writing_out import write_out

pytestmark = needs_coq
RELEASED = Path(__file__).parents[2].joinpath("release")
IDLE = "exp(a) > 0"  # A conclusion that needs no move. The closing still names each fact.
# It brings in these names, and the count K.
NAMES = "f(x) + g(x) + p[k] + T[j, k] + eta[h(x)](x) + phi(a) + b + near(x, x2) >= 0"
THREE = {term("K"): Number(3)}
AXIOMS = """
count: K
range: h(y)
whole: k; K
whole: -2; h(y)
indicator: ind(all(f(x) > 0 for x in instances))
congruence: E(f(x)*phi(a)); E(f(x)*phi(b)); a; b
congruence: all(p[k] > a for k in range(K)); all(p[k] > b for k in range(K)); a; b
congruence: -a/4 + abs(b); -1/2 + (b if b >= 0 else -b); a; 2
congruence: implies(a > 0, b > 0); not 1 > 0 or b > 0; a; 1
rearrange: sum(p[k]*ind(k == j) for k in range(K)); p[j]
root: a; 3
log: a
exp positive: a
exp value: 1/2
exp increasing: a; b
exp tangent: a; b
exp trapezoid: a; b
exp sum: a; b; 1
branches: a if a > b else b
same quotient: a/b + 1; (a + b)/b
log of product: a*b; a; 1; b; 1
log of power: a; 1/2
log of exp: a
exp of log: a; 2
exp of sum: a - b; a; 1; b; -1
log increasing: a; b
log tangent: a
log value: 3
box: exp(a) - a; a; -1; 1
exists: exists(E(f(x) - g(x)))
exists: exists(E(max(f(x), -abs(g(x))) if f(x) > 0 or not g(x) == 1 else a))
exists: exists(E(f(x)*g(x2)))
exists: exists(E(g(x2)*f(x)/a))
exists: exists(E(f(x)*(sign(g(x)) + sigmoid(phi(f(x)))**2 + h(x))))
exists: exists(E(f(x)**3*g(x))); E(f(x)); E(a + 0*0 for x in instances)
exists: exists(E(sum(eta[k](x)*p[k] for k in range(K))))
exists: exists(E(max(ind(any(eta[j](x) > p[k] for j in range(K))) for k in range(K))))
exists: exists(E(ind(iff(log(f(x))/g(x) <= sqrt(g(x)), implies(f(x)**g(x) != 2, a > 0)))))
exists: exists(E(ind(E(near(x, x2)*near(x2, y) for x2 in instances) > 0) for x in instances))
dominated: exists(E(eta[h(x)](x))); E(exp(f(x)))
dominated: exists(E(near(x, x2))); E(-2 for x in instances for x2 in instances)
"""
# Each is a total, and the variables at which it is opened.
TOTALS = [
    ("E(near(x, x2)) - E(near(x2, x) for x in instances for x2 in instances)", "y z; z y"),
    ("E(f(x))*E(g(x)) - 2*E(near(x, x2))*a + -b", "z; y; y z"),
    ("E(E(near(x, x2) for x2 in instances) for x in instances) - E(f(x))", "y z; z"),
    ("E(f(x2) for x in instances for x2 in instances) + E(a for x in instances)", "y z; y"),
    ("E(sum(eta[k](x) for k in range(K))) - sum(E(eta[k](x)) for k in range(K))", "y k; k y"),
    (
        "sum(sum(T[j, k] for j in range(K)) for k in range(K))"
        " - sum(p[j] for j in range(K))*E(sum(eta[k](x) for k in range(K)))",
        "k j; j; y k",
    ),
    ("sum(p[k] for k in range(K))*E(f(x)) - sum(1 for k in range(K))", "k; none; k"),
]


def idle(*moves, given=()):
    return claim(IDLE, NAMES, *given), shown(*moves)


def with_axioms():
    for name, _, arguments in (line.partition(": ") for line in AXIOMS.strip().splitlines()):
        move = Axiom("h", name, tuple(map(term, arguments.split("; "))))
        yield idle(move, given=[TIES])
        if name == "exists":
            yield idle(move)


def with_quantifiers():
    for word in ("all", "any"):
        over_reals = term(f"{word}(a**t - sigmoid(-t)/t > 0 for t in reals)")
        over_instances = term(f"{word}(f(x) > 0 for x in instances)")
        yield idle(Instantiate("i", over_reals, Number(-2)), Choose("c", over_reals, term("t")))
        yield idle(Instantiate("i", over_instances, Z), Choose("c", over_instances, Y))
    for word, body in zip(
        ("all", "any", "max", "min"), ["p[k] > 0"] * 2 + ["p[k]"] * 2, strict=True
    ):
        binder = term(f"{word}({body} for k in range(K))")
        yield idle(Instantiate("i", binder, term("h(y)")), Choose("c", binder, term("j")))


def with_liftings():
    """The hypothesis 0 > 1 gives each premise."""
    reason = by_logic(given(2), also=())
    for text, places in TOTALS:
        at = tuple(
            None
            if each == "none"
            else tuple(term(v) if v in "jk" else instance(v) for v in each.split())
            for each in places.split("; ")
        )
        exists = ["E(f(x)) + E(g(x)) + E(near(x, x2)) + E(eta[k](x)) > 0", TIES]
        for op, rows, more in ((">", 1, []), ("==", 2, exists), ("<", 1, exists)):
            yield idle(
                Lift("h", (term(text),) * rows, op, at * rows, reason), given=["0 > 1", *more]
            )


def written_out():
    """Each is its own hypothesis, at three classes."""
    for text in (
        "max(T[j, k] for k in range(K)) >= min(p[k] for k in range(K))*ind(j != 1)",
        "any(all(T[j, k] > 0 or j == k for j in range(K)) for k in range(K))",
        "E(eta[h(x)](x)*T[h(x), h(x2)] + (h(x) + 1 if j == 0 else 2)) > sum(2*k for k in range(K))",
        "E(ind(f(x) == f(x2))*(g(x2) if k == 0 else g(x))) > E(f(x) if k == 1 else a)",
        "sum(1/p[k] for k in range(K)) > 0 or True",
        "E(prod(eta[k](x) for k in range(K))) > prod(p[k] + 1 for k in range(K))",
    ):
        statement = with_counts(term(text), THREE)
        conjecture = Conjecture((statement, term("0 > 1")), (), statement)
        blocks = dict.fromkeys(goals(conjecture), by_logic(given(2), also=()))
        yield conjecture, Proof(blocks, written_out=True)
    entry = write_out(with_counts(term("exists(E(ind(eta[h(x)](x) > q(x))))"), THREE))
    conjecture, proof = idle(Axiom("h", "exists", (entry,)), given=[TIES])
    given_three = tuple(with_counts(each, THREE) for each in conjecture.given)
    yield replace(conjecture, given=given_three), replace(proof, written_out=True)


def with_lemmas():
    """The lemma needs its functions to be measurable, and an average to exist."""
    bounded = Axiom("h", "exists", (term("exists(E(ind(phi(f(x)) > eta[h(x)](x))))"),))
    lemma = claim("exp(E(g(x)) + 1/2) > 0", TIES, "phi(b) > eta[h(x)](x)")
    proof = shown(bounded)
    pairs = [("f(x)", "near(x, y)"), ("phi(t)", "-t*a"), ("b", "-1"), ("g(x)", "f(x)")]
    citation = Citation("n", lemma, tuple(Replacement(*map(term, pair)) for pair in pairs))
    blocks = shown(Use("h", Label(Part.LEMMA, 1), {"y": "z"})).blocks
    exists = {Label(Part.LEMMA, 1, definedness=True): by_logic(given(2), also=())}
    for more, first in (([], {}), ([TIES], exists)):
        conjecture = claim(IDLE, NAMES, "0 > 1", "E(f(x)) > 0", *more)
        yield conjecture, Proof(first | blocks, lemmas={1: Lemma(citation, proof)})


def stored():
    """Every certificate that a release wrote, in each format."""
    paths = sorted([*RELEASED.glob("*/certificates/*.json"), *RELEASED.glob("format-5/*.json")])
    readers = map(opened, [*STORED.values(), *(path.read_text("utf-8") for path in paths)])
    return [(each.conjecture, each.evidence) for each in readers]


GROUPS = [with_axioms, with_quantifiers, with_liftings, written_out, with_lemmas, stored]
GROUPS += [with_sample_axioms, with_sample_moves, with_sample_lemmas]


def examples(group):
    """Each has been checked by the kernel."""
    return stored() if group is stored else [(c, check(c, proof).proof) for c, proof in group()]


def rules_in(conjecture, evidence):
    yield verdict_of(evidence)
    if not isinstance(evidence, Proof):
        yield from ["a witness about the reals"] * bool(evidence.proofs)
        return
    kept = {"vacuous": evidence.vacuous, "written_out": evidence.written_out}
    yield "finite is enough" if Assumptions(conjecture, **kept).finite_is_enough else "it is not"
    yield from ["written out"] * evidence.written_out + ["lemma"] * bool(evidence.lemmas)
    yield from ("a lemma on samples" for each in evidence.lemmas.values() if each.citation.size)
    blocks = list(evidence.blocks.values())
    for block in blocks:  # The list grows as it is read.
        blocks += [move.proof for move in block.moves if isinstance(move, WithProof)]
        yield from (move.axiom if isinstance(move, Axiom) else type(move) for move in block.moves)
        trees = [block.closing]
        for tree in trees:
            trees += [tree.true, tree.false] if isinstance(tree, Split) else []
            yield type(tree)


def test_the_examples_use_every_rule():
    basic = re.findall(r'case "([a-z ]+)"', inspect.getsource(rules))
    axioms = {*basic, *ANALYSIS_AXIOMS, *CLASS_AXIOMS, *EXISTENCE_AXIOMS, "congruence", "indicator"}
    axioms |= SAMPLE_AXIOMS
    kinds = {*get_args(Move), *get_args(Cases), BySigns} - {Axiom}
    others = {"lemma", "written out", "finite is enough", "it is not", "a witness about the reals"}
    others |= {"a lemma on samples"}
    verdicts = {"proved", "vacuous", "refuted", "ill-defined"}
    used = {rule for group in GROUPS for pair in examples(group) for rule in rules_in(*pair)}
    assert used == axioms | kinds | others | verdicts


@pytest.mark.parametrize("group", GROUPS)
def test_coq_accepts_them_for_all_distributions(group):
    files = [coq_file("example", *each) for each in examples(group)]
    assert not any(each.only_finite for each in files)
    assert complaint(in_one_file(files)) is None
