"""Makes a witness easy to check by hand: fewest atoms, then small denominators."""

import math
from collections.abc import Iterator
from fractions import Fraction

from theorems.engine.finite import Layout, Point
from theorems.engine.sampling import repaired
from theorems.engine.search import Search, on_grid
from theorems.kernel.reals import Interval
from theorems.kernel.terms import ZERO
from theorems.language.exact import Number, enclose, world_of
from theorems.results import Witness

GRIDS = (1, 2, 3, 4, 5, 6, 8)
SIMPLE = [
    Fraction(text) for text in ["0", "1", "-1", "2", "1/2", "-1/2", "1/3", "2/3", "1/4", "3/4"]
]


def simplifications(search: Search, witness: Witness) -> Iterator[Witness]:
    """Ever simpler witnesses, so that the last one stands if time runs out."""
    yield witness
    yield (witness := _fewer_atoms(search, witness))
    layout = search.layout(len(witness.atoms))
    yield (witness := _polished(search, layout, witness))
    if search.polynomial:
        better = _on_a_grid(search, layout, witness) or _pinned_in_turn(search, layout, witness)
        yield _polished(search, layout, better)


def _point(layout: Layout, witness: Witness) -> Point:
    return layout.point(world_of(witness), range(layout.size))


def _fewer_atoms(search: Search, witness: Witness) -> Witness:
    size = len(witness.atoms)
    if size - 1 <= search.excluded:
        return witness
    layout, world = search.layout(size - 1), world_of(witness)
    for dropped in range(size):
        kept = [i for i in range(size) if i != dropped]
        for atoms in (kept, *([*kept[:i], dropped, *kept[i + 1 :]] for i in range(size - 1))):
            if smaller := search.quest.judge(layout.world(layout.point(world, atoms))):
                return _fewer_atoms(search, smaller)
    with search.solver.trying_harder():
        smaller = search.up_to(size - 1)
    return smaller if smaller and len(smaller.atoms) < size else witness


def _cost(value: Number) -> tuple[float, Fraction, bool]:
    if not isinstance(value, Fraction):
        return math.inf, Fraction(0), False
    return value.denominator, abs(value), value < 0


def _near(value: Number) -> Fraction:
    return Interval.around(enclose(value)).low


def _simpler(value: Number) -> list[Fraction]:
    near = _near(value)
    fine = [*range(1, 11), *(10**k for k in (2, 3, 4, 6, 9, 12, 15, 20, 30))]
    rounded = [Fraction(f(near * d), d) for d in fine for f in (math.floor, math.ceil)]
    halved = [Fraction(int(near) >> k) for k in range(1, min(int(near).bit_length(), 40))]
    options = {*SIMPLE, *rounded, *halved, *(near.limit_denominator(d) for d in fine)}
    return sorted((option for option in options if _cost(option) < _cost(value)), key=_cost)


def _polished(search: Search, layout: Layout, witness: Witness) -> Witness:
    """Simplify one value at a time, by exact evaluation alone."""
    point = _point(layout, witness)
    for variable in layout.variables * 2:
        for option in _simpler(point[variable]):
            search.solver.seconds_left()
            moved = repaired(layout, point | {variable: option})
            if moved[variable] != option or _total_cost(moved) > _total_cost(point):
                continue
            if (better := search.quest.judge(layout.world(moved))) and _zeros(better) <= _zeros(
                witness
            ):
                point, witness = moved, better
                break
    return witness


def _total_cost(point: Point) -> float:
    return sum(math.log(min(_cost(value)[0], 10**99)) for value in point.values())


def _zeros(witness: Witness) -> int:
    return sum(atom.weight == 0 for atom in witness.atoms)


def _on_a_grid(search: Search, layout: Layout, witness: Witness) -> Witness | None:
    """A witness whose values share the smallest denominator that we can find."""
    point = _point(layout, witness)
    worst = max((_cost(value)[0] for value in point.values()), default=1)
    positive = [(">", weight, ZERO) for weight in layout.weights]
    for denominator in GRIDS:
        if denominator >= worst and not _zeros(witness):
            return witness
        near = {v: math.floor(_near(value) * denominator) for v, value in point.items()}
        grid = [on_grid(v, denominator, near[v], near[v] + 1) for v in layout.variables]
        if better := search.witness(layout, search.ask(layout, extra=[*grid, *positive])):
            return better
    return witness if worst <= GRIDS[-1] else None


def _pinned_in_turn(search: Search, layout: Layout, witness: Witness) -> Witness:
    """Fix one value at a time, and let the solver move the others."""
    pinned: Point = {}
    positive = [] if _zeros(witness) else [(">", weight, ZERO) for weight in layout.weights]
    for variable in layout.variables:
        for option in _simpler(_point(layout, witness)[variable])[:14]:
            answer = search.ask(layout, pinned | {variable: option}, positive)
            better = search.witness(layout, answer)
            if better and _irrationals(layout, better) <= _irrationals(layout, witness):
                witness = better
                break
        if isinstance(value := _point(layout, witness)[variable], Fraction):
            pinned[variable] = value
    return witness


def _irrationals(layout: Layout, witness: Witness) -> int:
    return sum(not isinstance(value, Fraction) for value in _point(layout, witness).values())
