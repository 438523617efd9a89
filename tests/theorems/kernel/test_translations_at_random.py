"""Citing a lemma and writing classes out keep the value of a statement, and its lack of one."""

from collections import Counter
from random import Random

import pytest

from tests.theorems.kernel.models import GridWorld, Replaced, finite_world
from tests.theorems.kernel.random_citations import Statements, citations, read
from theorems.kernel.citing import cited
from theorems.kernel.definedness import defined
from theorems.kernel.evaluate import Undefined
from theorems.kernel.names import names_in
from theorems.kernel.reals import Undecided
from theorems.kernel.rejection import Rejected
from theorems.kernel.substitution import with_counts
from theorems.kernel.terms import Number, Variable
from theorems.kernel.writing_out import write_out


def truth(world, statement):
    """At all its instances and classes; None if it has no value at one."""
    try:
        return all([world.value(statement, at) for at in world.placements(statement)])  # noqa: C419
    except Undefined:
        return None


def meaning(citation, world, at):
    """Of the lemma, with its names looked up. None if a replacement has no value somewhere."""
    own = Replaced(world, citation.replacements, at)
    for hypothesis in citation.lemma.given:
        if not (holds := truth(own, hypothesis)):
            return None if holds is None else True
    return truth(own, citation.lemma.show)


def compare_citations(seed):
    outcomes, world = Counter(), finite_world(Random(seed))
    for citation in citations(seed):
        try:
            statement = cited(citation)
        except Rejected:
            outcomes["refused"] += 1
            continue
        bodies = [body for _, body in citation.replacements]
        assert names_in([statement]) <= names_in([*citation.lemma.terms, *bodies])
        for at in ({"z": z, "j": 0} for z in range(2)):
            try:
                found = world.value(statement, at)
            except Undefined:
                found = None
            except Undecided:
                continue
            try:
                expected = meaning(citation, world, at)
            except Undecided:
                continue
            assert (
                found == expected or expected is None
            )  # A replacement may drop an undefined term.
            outcomes[expected] += 1
    return outcomes


@pytest.mark.parametrize("batch", range(4))
def test_several_citations_of_a_lemma_say_what_it_does_of_their_replacements(batch):
    outcomes = sum((compare_citations(seed) for seed in range(batch, 400, 4)), Counter())
    assert min(outcomes[True], outcomes[False]) > outcomes.total() / 8


def compare_written_out(seed):
    random = Random(seed)
    statement, world = read(Statements(random).statement(), h="K"), finite_world(random)
    fixed = with_counts(statement, {Variable("K"): Number(world.constants["K"])})
    others = {name: value for name, value in world.constants.items() if name != "K"}
    without_count = GridWorld(others, world.weights, world.values, world.on_reals)
    try:
        expected = truth(world, statement)
        assert truth(without_count, fixed) == expected
        assert truth(without_count, write_out(defined(fixed))) == (expected is not None)
        assert expected is None or truth(without_count, write_out(fixed)) == expected
    except Undecided:
        return "undecided"
    return expected


@pytest.mark.parametrize("batch", range(2))
def test_a_count_is_set_and_written_out_in_exponents_and_under_quantifiers(batch):
    outcomes = Counter(map(compare_written_out, range(batch, 600, 2)))
    assert min(outcomes[True], outcomes[False]) > outcomes.total() / 8
    assert outcomes[None]
