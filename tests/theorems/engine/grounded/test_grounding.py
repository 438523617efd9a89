"""A grounding against the kernel, which goes through every sample in every order."""

from fractions import Fraction
from random import Random

import pytest

from theorems import Claim
from theorems.engine.findings import Example
from theorems.engine.grounded.exchanging import is_exchangeable
from theorems.engine.grounded.extents import Extent, Extents
from theorems.engine.grounded.grounding import Grounding
from theorems.engine.refute.target import Sought
from theorems.kernel.binding import closed
from theorems.kernel.evaluate import Undefined
from theorems.kernel.names import symbols

DRAWS = {
    "z(x)": "ind(chance(eta(x)))",
    "c(x)": "choice(w[k]/sum(w[j] for j in range(K)) for k in range(K))",
}
# For each: whether the order within a sample is of no account.
TERMS = {
    "E(max(f(x) for x in S)*mean(z(x) for x in S) ~)": True,
    "E(prod(f(x) + z(x) for x in S)**2 ~) + E(f(x))**n": True,
    "E(sum(f(S[i])*g(S[j]) for i in range(n) for j in range(n) if i != j) ~)": True,
    "E(sum(L[c(x)](x) for x in S)*w[best(S)] ~)": True,
    "E(E(s(S, x)*f(x))*mean(s(S, x) for x in S) ~)": True,
    "E(mean(f(x) for x in S)*min(g(x) for x in V) ~ for V in samples(n))": True,
    "P(any(f(x) > E(f(x2)) for x in S) ~)": True,
    "E(sum(f(S[i])*g(S[j]) for i in range(n) for j in range(n) if i < j) ~)": False,
    "E(sum(a[i]*f(S[i]) for i in range(n))**2 ~)": False,
    "E(max(f(S[i]) - g(V[i]) for i in range(n)) ~ for V in samples(n))": False,
    "sum(E(f(S[i])**2*max(g(x) for x in S) ~)**2 for i in range(n))": False,
    "E(f(S[pick(S)]) ~)": False,
}


def conjecture_of(show):
    return Claim(draw=DRAWS, show=show.replace("~", "for S in samples(n)")).conjecture


def grounded(conjecture, size, sought=Sought.COUNTEREXAMPLE):
    extents = Extents(conjecture)
    classes = (2,) * len(extents.in_turn[0].classes)
    return Grounding(conjecture, extents, Extent((size,), 2, classes), sought)


def at_random(grounding, random):
    """Each value is a chance, unless a hypothesis lists the classes that it may be."""
    lists = [each.operands for each in grounding.conjecture.given if each.op == "or"]
    names, _ = symbols(grounding.conjecture.terms)
    values = {name: Fraction(random.randrange(1, 97), 97) for name in names}
    for constant, value in (random.choice(ways).operands for ways in lists):
        values[constant.name] = value.value
    return Example(values, [Fraction(1)], [{}])


@pytest.mark.parametrize("text", TERMS)
def test_a_term_has_the_kernels_value(text):
    conjecture, random = conjecture_of(f"{text} <= bound"), Random(0)
    assert is_exchangeable(closed(conjecture.show)) == TERMS[text]
    for size in (1, 2) if "c(x)" in text else (1, 2, 4 - ("V" in text)):
        grounding = grounded(conjecture, size)
        found = at_random(grounding, random)
        expected = grounding.restored(found).world().value(conjecture.show.operands[0], {})
        assert found.world().value(grounding.conjecture.show.operands[0], {}) == expected


def test_a_large_sample_is_written_by_counts():
    grounding = grounded(conjecture_of("P(mean(f(x) for x in S) >= t ~) <= 1/2"), 12)
    assert len({part for part in grounding.conjecture.show.parts if part.op == "ind"}) == 13


def test_a_power_by_the_sample_size_has_no_negative_base():
    grounding = grounded(conjecture_of("b**n <= E(mean(f(x) for x in S) ~)"), 2)
    world = Example({"b": Fraction(-1)}, [Fraction(1)], [{}]).world()
    with pytest.raises(Undefined):
        world.value(grounding.conjecture.show.operands[0], {})


def test_chances_that_are_no_distribution_count_as_in_the_kernel():
    conjecture = conjecture_of("E(sum(z(x) + f(x) for x in S) ~) <= bound")
    grounding = grounded(conjecture, 2, Sought.UNDEFINED_TERM)
    found = at_random(grounding, Random(0))
    found.constants[next(name for name in found.constants if name.startswith("eta"))] = Fraction(3)
    world = grounding.restored(found).world()
    assert not world.is_lawful
    expected = world.value(conjecture.show.operands[0], {})
    assert found.world().value(grounding.conjecture.show.operands[0], {}) == expected


def test_only_a_grounding_that_restricts_its_learners_is_incomplete():
    conjecture = conjecture_of("E(s(S) ~) <= 1")
    assert [grounded(conjecture, size).is_complete for size in (3, 4)] == [True, False]
