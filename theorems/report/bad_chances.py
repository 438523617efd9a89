"""Finds where the chances of a draw are no distribution, on a witness that is ill-defined."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from theorems.kernel.draws import chances_of, in_order, is_lawful
from theorems.kernel.evaluate import At, Undefined
from theorems.kernel.reals import Undecided
from theorems.kernel.terms import Draw
from theorems.language.definitions import used_by
from theorems.language.draws import draw_of
from theorems.language.exact import Exact, tidy
from theorems.plain import BadChances, PlainWitness
from theorems.report.drawn import HERE, DrawnWorld, coins_in, draw_terms


def bad_chances(witness: PlainWitness) -> BadChances | None:
    """Those of the earliest such draw, as a later one may only inherit the fault."""
    if not witness.undefined:
        return None
    terms = draw_terms(witness.problem)
    for coin in in_order({each for term in terms.values() for each in coins_in(term)}):
        whole = terms[draw_of(coin)]
        with suppress(Undecided):
            places = witness.problem.points.placements(witness.world(), whole, witness.at)
            for at in (each for each in places if each.pop(HERE.name, 0) == 0):
                for found in _failures(DrawnWorld(witness, at), coin, at):
                    return found
    return None


def _failures(world: DrawnWorld, coin: Draw, at: At) -> Iterator[BadChances]:
    name, needed = draw_of(coin), set(coins_in(coin.law))
    named, terms = (
        used_by([world.problem.let[name].body], world.problem.let),
        draw_terms(world.problem),
    )
    earlier = [each for each in named if each in terms and needed & set(coins_in(terms[each]))]
    # An outcome that can happen makes the better example.
    for drawn in sorted(world.members, key=lambda each: world.members[each] == 0):
        here = {**at, HERE.name: drawn}
        with suppress(Undefined):  # Then a term in the chances is what has no value.
            if not world.value(is_lawful(coin), here):
                given = {k: value for k, value in world.draws_of(drawn).items() if k in earlier}
                chances = _chances(world, coin, here)
                yield BadChances(name, drawn.atom, given, at, chances, bool(coin.count))


def _chances(world: DrawnWorld, coin: Draw, at: At) -> tuple[Exact, ...]:
    if not coin.count:
        return (tidy(world.value(chances_of(coin), at)),)
    (each,) = chances_of(coin).operands
    return tuple(tidy(world.value(each, at, (Fraction(k),))) for k in world.classes(coin.count))
