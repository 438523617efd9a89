"""Coq accepts what the kernel does of a witness with samples and draws, and nothing else."""

from fractions import Fraction
from functools import partial

import pytest

from tests.theorems.coq.running import complaint, in_one_file, with_coq
from tests.theorems.coq.sample_worlds import WEIGHTS, claim_of, exported, with_its_value, world_for
from tests.theorems.coq.test_witnesses import REFUSED, accepted, as_the_kernel_has_it
from tests.theorems.soundness.in_process import in_process
from tests.theorems.soundness.samples.claims import draw
from tests.theorems.tolerant import TolerantClaim
from theorems.coq.scope import NotExported
from theorems.coq.task import translated
from theorems.kernel.rejection import Rejected

TWO_ATOMS = WEIGHTS[:2]
TERMS = [
    "prod(q[k] for k in range(K)) + E(prod(f(x) + t for x in S) ~)",
    "E(sum(near(S[i], S[j]) for i in range(n) for j in range(n) if i < j) ~)",
    "E(gap(S, V)*f(V[l])*g(S[i]) + score(V) - score(S) ~ for V in samples(m))",
    "E(max(L[best(S)](x) + q[best(S)] for x in S) + E(s(S, x2)*f(x2)) + f(S[pick(S)]) ~)",
    "E(sum(fit(f(x), x, S)*v[k](S)*q[k] for x in S for k in range(H)) ~)",
    "ind(any(all(f(x) == f(x0) for x in S) ~)) + 2*ind(all(f(S[i]) != f(x0) ~))",
    "E(sum(y_bar(x)*s(S, x) + y(x) for x in S) ~) + E(y_bar(x2)*f(x2))",
    "E(L[c_bar(S[0])](S[0])*ind(c(S[0]) < c_bar(S[0])) for S in samples(1))",
    "ind(any(y(S[i]) == -1 and y_bar(S[i]) == 1 ~))",
    "E(exp(logistic(S[0])) for S in samples(1))",
    "E(prod(often(x) + 1 for x in S) ~)",
]
PLACES = {"i": 1, "l": 2, "x0": 2}  # That atom has no weight.


@with_coq
def test_a_term_has_the_value_that_the_kernel_gives_it():
    files = [exported(*with_its_value(text, PLACES), PLACES) for text in TERMS]
    assert complaint(in_one_file(files)) is None


@with_coq
def test_a_learner_has_a_class_at_each_of_hundreds_of_samples():
    text = "E(mean(L[best(S)](x) for x in S) + max(q[k] for k in range(H)) ~)"
    assert complaint(exported(*with_its_value(text, n=8, weights=TWO_ATOMS)).text) is None


ON_REALS = [
    "all(E((sum(y(x)*f(x) for x in S) - u)**2 ~) >= E(y(x2)*u) + E(u*f(x2)) for u in reals)",
    "any(all(prod(u + f(x) for x in S) > q[best(S)]*sum(q[k] for k in range(H)) ~) for u in reals)",
    "all(any(fit(u, S[i], S)/(1 + u*u) > L[c(S[i])](S[i]) ~) for u in reals)",
    "P(all(u*u >= sum(y(x) for x in S) for u in reals) ~) >= 1/2",
    "E(sum(decided(x) for x in S) ~) == 1",
]


@with_coq
@pytest.mark.parametrize("answer", [True, False])
def test_a_statement_about_the_reals_is_matched_with_the_kernel_s(answer):
    goals = []
    for conjecture in (claim_of(text).conjecture for text in ON_REALS):
        world = world_for(conjecture, TWO_ATOMS, K=2)
        world.truth_of = partial(_told, world.on_reals.truths, answer)
        goals.append(as_the_kernel_has_it(conjecture.show, world))
    accepted(goals)


def _told(truths, answer, statement):
    return truths.setdefault(statement, answer)


ILL_DEFINED = [
    ("E(1/sum(y(x) for x in S) ~) > 0",),
    ("E(log(1 - ind(y(S[i]) < y_bar(S[i]))) ~) <= 0",),  # At an outcome of chance 0 alone.
    ("E(too_sure(S[i]) ~) <= 1", "E(sum(too_sure(x) + y(x) for x in S) ~) <= 2*n"),
    ("E(unknowable(S[i]) ~) <= 1", "all(unknowable(S[i]) <= 1 ~)"),
    ("E(too_sure(x)) <= 1",),
]


@with_coq
def test_a_term_or_a_draw_may_have_no_value():
    claims = [claim_of(*each) for each in ILL_DEFINED]
    files = [
        exported(c, world_for(c.conjecture, TWO_ATOMS), PLACES, ill_defined=True) for c in claims
    ]
    assert {each.theorem for each in files} == {"it_is_ill_defined"}
    assert complaint(in_one_file(files)) is None


FOUND = [
    (
        "P(E(L[best(S)](x)) > mean(L[best(S)](x) for x in S) ~) <= 1/2",
        "all(sum(L[best(S)](x) - L[k](x) for x in S) <= 0 for k in range(H) ~)",
    ),
    ("P(mean(f(x) for x in S) - E(f(x)) >= t ~) <= exp(-3*n*t**2)", "0 <= f(x) <= 1", "t > 0"),
    (
        "E(y(x)) <= 0",
        "0 < eta(x) < 1",
        "all(P(sum(y(x) for x in S) > u ~) <= 1 + u*u*E(eta(x)) for u in reals)",
    ),
]


@with_coq
def test_what_the_search_finds():
    results = [in_process(claim_of(*each), 30, certify=True) for each in FOUND]
    assert {each.verdict for each in results} == {"refuted"}
    drawn = (TolerantClaim(**draw(seed).texts()) for seed in range(30, 50))
    tried = (in_process(each, 0.4, certify=True, is_hurried=True) for each in drawn)
    results += [r for r in tried if r.verdict in ("refuted", "ill-defined") and r.certificate]
    assert len(results) >= len(FOUND) + 4
    files = [[*translated(each.certificate, each.claim)][-1].file for each in results]
    assert complaint(in_one_file(files)) is None


def another_chance(world):
    world.values[0]["eta"] = Fraction(1, 2)


def another_value_at_one_sample(world):
    world.on_reals.functions["score[1:1 0:0]"] += world.on_reals.functions["score[0:0 0:0]"]


def no_class(world):
    world.constants["H"] = Fraction(1)


@with_coq
@pytest.mark.parametrize("forge", [another_chance, another_value_at_one_sample, no_class])
def test_a_wrong_witness_is_rejected(forge):
    text = "E(y(S[0])*score(S) + 0*q[best(S)]*sum(q[k] for k in range(H)) for S in samples(2))"
    claim, true_world = with_its_value(text, weights=TWO_ATOMS)
    exported(claim, true_world)
    world = world_for(claim.conjecture, TWO_ATOMS, **true_world.constants)
    forge(world)
    with pytest.raises(Rejected):
        exported(claim, world)
    assert REFUSED in complaint(exported(claim, world, is_checked=False).text)


@with_coq
def test_a_claim_is_not_refuted_by_chances_that_are_no_distribution():
    claim = claim_of("E(too_sure(S[0]) for S in samples(1)) > 5")
    assert REFUSED in complaint(exported(claim, world_for(claim.conjecture), is_checked=False).text)


@pytest.mark.parametrize(
    ("show", "changes", "reason"),
    [
        ("E(exp(sum(f(x) for x in S)) ~) < 0", {"n": 14}, "too many or too long"),
        ("E(sum(logistic(x) for x in S) ~) < 0", {"n": 6}, "too many or too long"),
        ("E(sum(f(x) for x in S) ~) < 0", {"n": 20_000, "weights": [1]}, "too many or too long"),
        ("E(score(S) ~) < 0", {"n": 13}, "gives score more than 5,000 values"),
    ],
)
def test_a_witness_that_coq_would_take_too_long_over_is_refused(show, changes, reason):
    claim = claim_of(show)
    world = world_for(claim.conjecture, **{"weights": TWO_ATOMS} | changes)
    with pytest.raises(NotExported, match=reason):
        exported(claim, world, is_checked=False)


def test_samples_are_not_weighed_by_a_chance_that_has_no_value():
    claim = claim_of("t > 0", "E(sum(unknowable(x) for x in S) ~) == 0")
    with pytest.raises(NotExported, match="a chance has no value"):
        exported(claim, world_for(claim.conjecture), ill_defined=True)
