"""The values that the reader and the kernel give to a claim's terms, against the brute force's."""

from contextlib import suppress
from fractions import Fraction
from random import Random

from tests.theorems.soundness.brute_force import COMPARE, TIE, NoValue, TooClose, inexact
from tests.theorems.soundness.samples.entries import Entries
from tests.theorems.soundness.samples.meaning import TooMuchWork
from tests.theorems.soundness.samples.worlds import random_world
from theorems.kernel import evaluate
from theorems.kernel.reals import Interval, Undecided
from theorems.kernel.terms import Number

WORLDS, WORK = 6, 4000


class _Table(dict):
    """It has every key."""

    def __init__(self, look_up):
        self._look_up = look_up

    def __contains__(self, _):
        return True

    def __missing__(self, key):
        return self._look_up(key)


def _twin(world, entries):
    """The kernel's world with the same tables, which whichever reads them first fills."""
    fill, values = world.look_up, {}

    def shared(_, *entry):
        key = entries.key(*entry)
        if key not in values:
            values[key] = fill(world, *entry)
        return values[key]

    def by_key(key, *atom):
        name, _, places = key.removesuffix("]").partition("[")
        places = [int(each) if each.isdigit() else each for each in places.split(",") if each]
        return Fraction(shared(world, name, *places, *atom))

    world.look_up = shared
    atoms = [_Table(lambda key, atom=atom: by_key(key, atom)) for atom in range(len(world.weights))]
    on_reals = evaluate.OnReals(_Table(lambda key: Number(by_key(key))), draws=entries.draws)
    return evaluate.World(_Table(by_key), world.weights, atoms, on_reals)


def _pairs(tree, term):
    """The statement, and the two sides of each comparison at its top, as each has them."""
    if tree[0] in (*COMPARE, "and") and (term.op, len(term.operands)) == (tree[0], 2):
        for pair in zip(tree[1:], term.operands, strict=True):
            yield from _pairs(*pair) if tree[0] == "and" else [pair]
    yield tree, term


def _are_equal(ours, theirs):
    if isinstance(theirs, Interval) and ours is not None:
        slack = TIE * max(1, abs(inexact(ours)))
        return inexact(theirs.low) - slack <= inexact(ours) <= inexact(theirs.high) + slack
    if None in (ours, theirs) or isinstance(ours, bool | int | Fraction):
        return ours == theirs
    return abs(ours - inexact(theirs)) < TIE


def _difference(world, twin, tree, term, at):
    ours = theirs = None
    with suppress(NoValue):
        ours = world.value(tree, at)
    with suppress(evaluate.Undefined):
        theirs = twin.value(term, {name: getattr(e, "atom", e) for name, e in at.items()})
    return None if _are_equal(ours, theirs) else f"is {ours}, and {theirs} in the kernel, at {at}"


def _differences(world, twin, claim):
    """None for each value on which the two agree."""
    texts, terms = [*world.drawn.given, world.drawn.show], claim.conjecture.terms
    guards = terms[len(texts) - 1 : -1]
    is_lawful = False
    with suppress(NoValue):
        is_lawful = bool(world.chances())
    agree = is_lawful == (twin.first_undefined(guards) is None)
    yield None if agree else f"the kernel's view of the chances is not that they are {is_lawful}"
    for text, term in zip(texts, [*terms[: len(texts) - 1], terms[-1]], strict=True):
        statement = world.reading.tree_of(text)
        for at in world.placements(statement) if is_lawful else ():
            for pair in _pairs(statement, term):
                with suppress(Undecided):
                    difference = _difference(world, twin, *pair, at)
                    yield difference and f"a value in {text!r} {difference}"


def compare(drawn, claim, worlds=WORLDS):
    """The first difference or None, and how many values were compared."""
    random, entries, compared = Random(0), Entries(drawn, claim.conjecture), 0
    for _ in range(worlds):
        world = random_world(drawn, random, WORK)
        with suppress(TooClose, TooMuchWork):
            for difference in _differences(world, _twin(world, entries), claim):
                if difference:
                    return f"{difference}, in {world}", compared
                compared += 1
    return None, compared
